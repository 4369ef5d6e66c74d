"""What a page or a script may ask. No field is ever taken for the name of a file."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue

import oddsmith
from oddsmith import registry
from oddsmith.api.lineups import CardReader
from oddsmith.api.ogres import attempt, ogres_rules
from oddsmith.api.reading import Encounter, in_whichever_game, shown_from, with_declared
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, blamed
from oddsmith.report import listings
from oddsmith.report.dice.odds import Comparison
from oddsmith.report.fights.verdicts import Verdict
from oddsmith.web import workers

R = TypeVar("R", bound=Rules)
T = TypeVar("T")
Short = Annotated[str, Field(max_length=2000)]
Pasted = Annotated[str, Field(max_length=50_000)]
Seed = Annotated[int | None, Field(ge=-(10**18), le=10**18)]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RollQuestion(RequestBody):
    expression: Short
    dialect: Short | None = None
    times: Annotated[int, Field(le=100)] = 1
    faces: Short | None = None
    seed: Seed = None

    def answer(self) -> oddsmith.Result:
        with blamed("expressions"):
            return oddsmith.roll(**self.model_dump())


class OddsQuestion(RequestBody):
    expressions: Annotated[list[Pasted], Field(max_length=4)]
    dialect: Short | None = None
    view: Short = "exactly"

    def answer(self) -> Comparison:
        with blamed("expressions"):
            return oddsmith.compare(*self.expressions, dialect=self.dialect, view=self.view)


class Ruled(RequestBody):
    """A request with rules: a preset or kept name, or else `house_rules` as TOML."""

    rules: Short | None = None
    house_rules: Pasted = ""
    options: dict[str, JsonValue] = {}

    def base(self, default: str = registry.DEFAULT) -> Rules:
        with blamed("rules"):
            preset = registry.named(self.rules or default)
        with blamed("house_rules"):
            text = self.house_rules.strip()
            return registry.from_text(text, "house rules", preset.preset) if text else preset

    def in_force(self, base: R) -> R:
        with blamed("options"):
            return base.with_options(self.options)

    def reading(
        self, texts: list[str], read: Callable[[CardReader], T], base: Rules | None = None
    ) -> T:
        """Read under the rules that were chosen, or that the texts name, or that suit them."""
        chosen = base
        if self.rules or self.house_rules:
            chosen = self.base(base.preset if base else registry.DEFAULT)
        if base and chosen and not self.rules and chosen.preset == base.preset:
            chosen = base.with_options(chosen.settings)
        return in_whichever_game(
            *with_declared(chosen, None, texts),
            lambda found: read(CardReader(self.in_force(found))),
        )


class RulesQuestion(Ruled):
    def answer(self) -> oddsmith.Result:
        return oddsmith.rules(self.in_force(self.base()))


class ShowQuestion(Ruled):
    creatures: Pasted

    def answer(self) -> listings.Creatures:
        return self.reading([self.creatures], lambda reader: shown_from(reader, [self.creatures]))


class Sides(Ruled):
    """A request with two sides, each as any text about creatures. An encounter gives both."""

    a: Pasted
    b: Pasted

    def encounter(self) -> Encounter:
        return self.reading([self.a, self.b], lambda it: it.sides(self.a, self.b, None))


class FightQuestion(Sides):
    policy: Short | None = None
    fights: Annotated[int | None, Field(ge=1, le=workers.MOST_FIGHTS)] = None
    seed: Seed = None

    def answer(self) -> Verdict:
        rules, a, b, warnings = self.encounter()
        how = self.model_dump(include={"policy", "fights", "seed"})
        return oddsmith.fight(a, b, rules=rules, progress=workers.report, **how)._after(warnings)


class OgresQuestion(Ruled):
    def ogres(self) -> Rules:
        with blamed("house_rules"):
            rules = ogres_rules(self.base("ogres"))
        return self.in_force(rules)

    def answer(self) -> oddsmith.Result:
        return oddsmith.ogres.audit(rules=self.ogres())


class SheetQuestion(OgresQuestion):
    sheet: Pasted

    def characters(self) -> tuple[list[Member], list[str]]:
        """The characters on the sheet, and any warnings about them."""
        reader = CardReader(self.ogres())
        with blamed("sheet"):
            members = reader.side(self.sheet)
            if len(members) > 8:
                raise UnreadableError("Enter 8 characters at most.")
        return members, reader.warnings(members)

    def answer(self) -> oddsmith.Result:
        characters, warnings = self.characters()
        return oddsmith.ogres.convert(characters, rules=self.ogres())._after(warnings)


class SheetRollQuestion(SheetQuestion):
    """A request to roll from a sheet: Stealth, stealth -20, spell 3 or melee on AC 7."""

    roll: Short
    faces: Short | None = None
    seed: Seed = None

    def answer(self) -> oddsmith.Result:
        rules, ([character, *_], _) = self.ogres(), self.characters()
        with blamed("roll"):
            return attempt(character, self.roll, rules, self.faces, self.seed)
