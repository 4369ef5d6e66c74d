"""What a page or a script may ask. No field is ever taken for the name of a file."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue

import oddsmith
from oddsmith import registry
from oddsmith.api.fights import judged
from oddsmith.api.reading import Encounter, in_whichever_game
from oddsmith.chance.rolled import rolled
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.games.ogres.character import Character
from oddsmith.games.ogres.signatures import OgresRules, is_ogres
from oddsmith.lab.judge import Judge
from oddsmith.playtests.ogres import conversions, pools
from oddsmith.playtests.ogres.odds import Odds
from oddsmith.report import listings
from oddsmith.report.odds import Comparison
from oddsmith.report.verdicts import Verdict
from oddsmith.rosters.shelf import Shelf, warnings_about
from oddsmith.web import work
from oddsmith.web.work import field

R = TypeVar("R", bound=Rules)
Short = Annotated[str, Field(max_length=2000)]
Pasted = Annotated[str, Field(max_length=50_000)]
Seed = Annotated[int | None, Field(ge=-(10**18), le=10**18)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RollQuestion(Question):
    expression: Short
    dialect: Short | None = None
    times: Annotated[int, Field(le=100)] = 1
    faces: Short | None = None
    seed: Seed = None

    def answer(self) -> oddsmith.Result:
        with field("expressions"):
            return oddsmith.roll(**self.model_dump())


class OddsQuestion(Question):
    expressions: Annotated[list[Short], Field(max_length=4)]
    dialect: Short | None = None
    view: Short = "exactly"

    def answer(self) -> Comparison:
        with field("expressions"):
            return oddsmith.compare(*self.expressions, dialect=self.dialect, view=self.view)


class Ruled(Question):
    """`rules` names a preset. `house_rules` is the text of a TOML file, which wins over it."""

    rules: Short | None = None
    house_rules: Pasted = ""
    options: dict[str, JsonValue] = {}

    def base(self, default: str = registry.DEFAULT) -> Rules:
        with field("rules"):
            preset = registry.preset(self.rules or default)
        with field("house_rules"):
            text = self.house_rules.strip()
            return registry.from_text(text, "house rules", preset.preset) if text else preset

    def in_force(self, base: R) -> R:
        with field("options"):
            return base.with_options(self.options)


class ShowQuestion(Ruled):
    creatures: Pasted

    def answer(self) -> listings.Creatures:
        rules = self.in_force(self.base())
        shelf = Shelf(rules, open_files=False)
        members = shelf.typed_side(self.creatures)
        return listings.creatures(members, rules, shelf.warnings + warnings_about(members, rules))


class Sides(Ruled):
    """Each side is pasted text, or a name or stat line on each line."""

    a: Pasted
    b: Pasted

    def encounter(self, party: list[Member] | None = None, base: Rules | None = None) -> Encounter:
        def read(found: Rules) -> Encounter:
            rules = self.in_force(found)
            shelf = Shelf(rules, open_files=False)
            with field("a"):
                a = shelf.side(party or [])
                a += shelf.typed_side(self.a) if self.a.strip() or not party else []
            with field("b"):
                b = shelf.typed_side(self.b)
            return Encounter(rules, a, b, shelf.warnings + warnings_about([*a, *b], rules))

        return in_whichever_game(
            self.base() if self.rules or self.house_rules else base, None, read
        )


class FightQuestion(Sides):
    policy: Short | None = None
    fights: Annotated[int | None, Field(ge=1, le=work.MOST_FIGHTS)] = None
    seed: Seed = None

    def answer(self) -> Verdict:
        met = self.encounter()
        method = work.bounded([self.policy] * 2, self.fights, self.seed)
        return judged(Judge(met.rules, met.line_up(), method), met.warnings)


class OgresQuestion(Ruled):
    def ogres(self) -> OgresRules:
        with field("house_rules"):
            rules = self.base("ogres")
            if not is_ogres(rules):
                raise UnreadableError("These are not O.G.R.E.S. rules.")
        return self.in_force(rules)

    def answer(self) -> oddsmith.Result:
        return oddsmith.ogres.audit(rules=self.ogres())


class SheetQuestion(OgresQuestion):
    sheet: Pasted

    def characters(self) -> list[Character]:
        with field("sheet"):
            members = Shelf(self.ogres(), open_files=False).typed_side(self.sheet)
            if len(members) > 8:
                raise UnreadableError("Enter 8 characters at most.")
        return [member.creature for member in members]

    def answer(self) -> conversions.Conversion:
        return conversions.conversion(
            self.characters(), Odds(self.ogres()), conversions.USUAL_AC, []
        )


class SheetRollQuestion(SheetQuestion):
    """`roll` is as at the table: Stealth, stealth -20, spell 3, melee on AC 7."""

    roll: Short
    faces: Short | None = None
    seed: Seed = None

    def throw(self) -> pools.TaskRoll:
        rules, character = self.ogres(), self.characters()[0]
        with field("roll"):
            passed, events = rolled(
                lambda dice: rules.attempt(character, None, self.roll, dice), self.faces, self.seed
            )
        return pools.task_roll(events, int(passed))
