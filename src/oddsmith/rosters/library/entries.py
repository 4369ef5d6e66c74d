"""A library's entries, in format 3. What this wrote must always open: see docs/reference.md."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    model_validator,
)

from oddsmith import registry
from oddsmith.catalogue import HOUSE_RULES, StoredEntry, spoiled_entry
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError, located, within
from oddsmith.front import Argument, hint
from oddsmith.rosters import random_party
from oddsmith.rosters.adventure import title_for_answers
from oddsmith.rosters.counts import without_count
from oddsmith.rosters.meetings import Foes, Meeting
from oddsmith.rosters.roster import LONGEST_NAME, MOST_IN_AN_ADVENTURE, Roster
from oddsmith.rosters.written import read_back, runs
from oddsmith.words import fold, quoted, tidy

Kind = Literal["creature", "party", "encounter", "house rules", "answers", "adventure"]
Tidy = Annotated[str, AfterValidator(tidy)]

_FILLED: dict[Kind, set[str]] = {
    "creature": {"a"},
    "party": {"a"},
    "encounter": {"a", "b"},
    "house rules": {"text"},
    "answers": {"answers"},
    "adventure": {"adventure"},
}


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class KeptCreature(_Record):
    """Its notes are as they were written, so the rules in force decide what they count for.

    Only one that was added to after its notes were read has `readings`.
    """

    name: Tidy = ""
    stats: str
    notes: list[Tidy] = []
    team: Tidy = ""
    count: int = Field(default=1, ge=1, le=MOST_A_SIDE)
    readings: list[tuple[Tidy, Tidy]] = []
    # No longer written or used, but a stored library may have it.
    as_printed: str = ""

    def members(self, rules: Rules) -> list[Member]:
        creature = read_back(rules, self.name, self.stats, self.notes)
        if self.readings:
            creature = replace(creature, readings=tuple(self.readings))
        return [Member(creature, self.team)] * self.count


class KeptFoes(_Record):
    name: Tidy
    number: str = "1"
    which: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _has_a_head_count(self) -> Self:
        try:
            Foes(self.name, self.number).heads  # noqa: B018
        except (OddsmithError, ValueError):
            raise ValueError(f"its number is 1 to {MOST_A_SIDE}, or dice") from None
        return self


class KeptMeeting(_Record):
    """`readings` has who is there by our best guess, and then by any other reading."""

    name: Tidy
    is_a_room: bool = True
    place: Tidy = ""
    readings: list[list[KeptFoes]] = Field(min_length=1, max_length=26)
    text: Tidy = ""

    def meeting(self) -> Meeting:
        best, *others = (tuple(Foes(**dict(it)) for it in each) for each in self.readings)
        return Meeting(self.name, self.is_a_room, best, self.place, tuple(others), self.text)


class KeptAdventure(_Record):
    """`title` is what its answers are kept under. `unread` has each fault, by any name it has."""

    title: Tidy
    creatures: list[KeptCreature] = Field(min_length=1, max_length=MOST_IN_AN_ADVENTURE)
    meetings: list[KeptMeeting] = Field(default=[], max_length=MOST_IN_AN_ADVENTURE)
    unread: list[tuple[Tidy, Tidy]] = []


class Kept(_Record):
    """It was read under `rules` and `options`, which an encounter or an adventure keeps to."""

    name: Tidy
    kind: Kind
    rules: str
    options: dict[str, JsonValue] = {}
    a: list[KeptCreature] = Field(default=[], max_length=MOST_A_SIDE)
    b: list[KeptCreature] = Field(default=[], max_length=MOST_A_SIDE)
    text: str = ""
    # What the user said of each sentence of a creature's notes, or of each room of an adventure.
    answers: dict[Tidy, Tidy] = {}
    adventure: KeptAdventure | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        filled = {field for some in _FILLED.values() for field in some if getattr(self, field)}
        if filled != _FILLED[self.kind]:
            raise ValueError(f"its kind calls for just {' and '.join(sorted(_FILLED[self.kind]))}")
        if self.kind == "creature" and sum(each.count for each in self.a) > 1:
            raise ValueError("a creature is one, and several are a party")
        return self

    def its_rules(self) -> Rules:
        if self.kind == HOUSE_RULES:
            return registry.kept_rules(self.name, self.text, self.rules)
        return registry.preset(self.rules).with_options(self.options)

    def sides(self, rules: Rules) -> tuple[list[Member], list[Member]]:
        a, b = ([m for each in side for m in each.members(rules)] for side in (self.a, self.b))
        within(max(len(a), len(b)), 0, MOST_A_SIDE, "The size of a side")
        return a, b

    def roster(self, rules: Rules) -> Roster:
        """All of its creatures; and of an adventure, its rooms and what could not be read."""
        if not (kept := self.adventure):
            return Roster(self.name, [member for side in self.sides(rules) for member in side])
        faults = [(name, UnreadableError(fault)) for name, fault in kept.unread]
        return Roster(
            self.name,
            [member for each in kept.creatures for member in each.members(rules)],
            problems=[fault for _, fault in faults],
            unreadable={fold(name): fault for name, fault in faults if name},
            title=kept.title,
            meetings=[each.meeting() for each in kept.meetings],
            is_an_adventure=True,
        )

    def is_same(self, other: "Kept") -> bool:
        """A creature is the same under whichever preset of its game it was read."""
        passed_over = {"name"} if self.b or self.text else {"name", "rules", "options"}
        return self.model_dump(exclude=passed_over) == other.model_dump(exclude=passed_over)

    def row(self) -> StoredEntry:
        """Raises if it could not be found by its name, or read when found."""
        _check_name(self.name, self.kind)
        with located(self.name):
            rules = self.its_rules()
            self.roster(rules)
        entry = self.model_dump_json(exclude_defaults=True)
        return StoredEntry(self.name, self.kind, rules.game.name, entry)


class Export(_Record):
    format: int = Field(ge=1)
    library: list[Kept]


def from_row(row: StoredEntry) -> Kept:
    try:
        return Kept.model_validate_json(row.entry)
    except ValidationError:
        raise spoiled_entry(row.name) from None


def from_members(
    name: str, kind: Kind, rules: Rules, a: Sequence[Member], b: Sequence[Member] = ()
) -> Kept:
    return Kept(
        name=name,
        kind=kind,
        rules=rules.preset,
        options=_options_of(rules),
        a=list(written(a, rules)),
        b=list(written(b, rules)),
    )


def from_adventure(name: str, rules: Rules, roster: Roster) -> Kept:
    names = {id(fault): key for key, fault in roster.unreadable.items()}
    meetings = [
        KeptMeeting(
            name=each.name,
            is_a_room=each.is_a_room,
            place=each.place,
            readings=[
                [KeptFoes(**it._asdict()) for it in way] for way in (each.foes, *each.others)
            ],
            text=each.text,
        )
        for each in roster.meetings
    ]
    creatures = list(written(roster.members, rules))
    within(max(len(creatures), len(meetings)), 1, MOST_IN_AN_ADVENTURE, "The size of an adventure")
    adventure = KeptAdventure(
        title=title_for_answers(roster),
        creatures=creatures,
        meetings=meetings,
        unread=[(names.get(id(fault), ""), str(fault)) for fault in roster.problems],
    )
    options = _options_of(rules)
    return Kept(
        name=name, kind="adventure", rules=rules.preset, options=options, adventure=adventure
    )


def _options_of(rules: Rules) -> dict[str, JsonValue]:
    return dict(json.loads(json.dumps(rules.settings, default=str)))


def written(members: Sequence[Member], rules: Rules) -> Iterator[KeptCreature]:
    for (creature, team, *_), count in runs(members):
        yield KeptCreature(
            name=creature.counted_name,
            stats=rules.game.write(creature),
            notes=list(creature.not_counted),
            team=team,
            count=count,
            readings=list(creature.readings),
        )


def _check_name(name: str, kind: Kind) -> None:
    if not name or len(name) > LONGEST_NAME:
        raise UnreadableError(f"A name in the library has from 1 to {LONGEST_NAME} characters.")
    if kind == HOUSE_RULES:
        is_taken = name.lower().endswith(".py") or fold(name) in map(fold, registry.presets())
        meaning = "a preset or Python code" if is_taken else ""
    elif random_party.is_asked_for(name) or fold(name) in ("vs", "versus", "then"):
        meaning = "one of Oddsmith's own words"
    else:
        meaning = "a head count" if without_count(name) != name else ""
    if meaning:
        way = hint(" with {}", Argument("name"))
        raise UnreadableError(f"{quoted(name)} would be taken for {meaning}. Give another{way}.")
