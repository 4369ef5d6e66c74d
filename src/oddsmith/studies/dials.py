"""One fight with something varied: an option, or something about a side or a creature."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, located, within
from oddsmith.rosters.formats.columns import Columns
from oddsmith.rosters.odd.dex import at_level, has_levels
from oddsmith.studies import alterations
from oddsmith.studies.alterations import WITHOUT, pieces
from oddsmith.studies.bouts import Bout, Outcome
from oddsmith.studies.plans import SweepPlan, listed_plan
from oddsmith.words import fold, one_of, plain_dashes, quoted, suggestion

MOST_VALUES = 2000

Sides = tuple[list[Member], list[Member]]

# Dials are turned in this order, so that none undoes another. The blank is for scores.
_ORDER = ("level", "", "ability", "damage", "count")
_SPAN = re.compile(r"(-?\d{1,6})(?:\.\.|-)(-?\d{1,6})(?::([1-9]\d{0,5}))?")
_DICE_SPAN = re.compile(r"d(\d{1,3})\.\.d(\d{1,3})", re.I)
_BOTH = "both"
_DICE = (4, 6, 8, 10, 12, 20)


class Dial(NamedTuple):
    """A thing to vary, and its values. `key` is an option, `who.what` or `who.move.damage`."""

    key: str
    values: Sequence[str]
    label: str
    words: Mapping[str, str] = {}
    # Whether its key is `table.setting`, for one entry of an option that is a table.
    is_a_setting: bool = False

    def shown(self, value: str) -> str:
        return self.words.get(value, value)

    @property
    def is_an_option(self) -> bool:
        return self.is_a_setting or "." not in self.key

    @property
    def what(self) -> str:
        what = "" if self.is_an_option else fold(self.key.rpartition(".")[2])
        return {"abilities": "ability", "dmg": "damage"}.get(what, what)

    @property
    def is_about_moves(self) -> bool:
        """Whether it may matter only if the right move is used."""
        return self.is_an_option or self.what in ("ability", "damage")


def read_dial(key: str, given: str | Sequence[object], label: str = "") -> Dial:
    """A dial with these values, which as text are like `1..8`, `2..20:2`, `d4..d12` or `a,b`."""
    values = list(_values_in(given) if isinstance(given, str) else map(str, given))
    if not values:
        raise UnreadableError(f"{label or key} has no values. Write them like 1..8 or pool,step.")
    dial = Dial(key, list(dict.fromkeys(values)), label or key)
    if dial.what == "ability" and WITHOUT not in map(fold, values):
        return dial._replace(values=[WITHOUT, *dial.values])
    return dial


def _values_in(text: str) -> list[str]:
    values: list[str] = []
    for item in pieces(plain_dashes(text)):
        if span := _SPAN.fullmatch(item):
            first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
            way = 1 if first <= last else -1
            values += map(str, range(first, last + way, step * way))
        elif dice := _DICE_SPAN.fullmatch(item):
            least, most = sorted(map(int, dice.groups()))
            values += [f"d{n}" for n in sorted({least, most, *_DICE}) if least <= n <= most]
        elif item:
            values.append(item)
        within(len(values), 0, MOST_VALUES, "The number of values")
    return values


def rows_of(dials: Sequence[Dial]) -> list[tuple[str, ...]]:
    """Every combination of values, in the order of a plan's bouts."""
    size = prod(len(dial.values) for dial in dials)
    within(size, 1, MOST_VALUES, "The number of fights to vary over")
    return list(product(*(dial.values for dial in dials)))


def varied(rules: Rules, read: Callable[[Rules], Sides], dials: Sequence[Dial]) -> SweepPlan:
    """A plan with a fight for each row of values. Sides are read again as options change."""
    whose = {fold(each) for each in can_vary(rules)} - {fold(each) for each in rules.known_options}
    for dial in dials:
        if fold(dial.key) in whose:
            raise UnreadableError(f"Say whose {dial.key} to vary, as in b.{dial.key}.")
    read_under: dict[tuple[tuple[str, str], ...], tuple[int, Sides]] = {}
    every_rules, bouts = [], []
    for row in rows_of(dials):
        settings = sorted(zip(dials, row, strict=True), key=lambda each: _turn_of(each[0]))
        options = tuple((dial.key, value) for dial, value in settings if dial.is_an_option)
        if options not in read_under:
            every_rules.append(rules.with_options(dict(options)))
            read_under[options] = len(every_rules) - 1, read(every_rules[-1])
        which, sides = read_under[options]
        for dial, value in settings:
            if not dial.is_an_option:
                with located(dial.label):
                    sides = _turned(every_rules[which], sides, dial, value)
        bouts.append(Bout(which, sides[0], sides[1], is_also_without_routs=True))
    return listed_plan(every_rules, bouts)


def along(dial: Dial, dials: Sequence[Dial], outcomes: Sequence[Outcome]) -> dict[str, list[int]]:
    """The numbers of rows that differ only in this dial, by how the others stand.

    A line with a failure in it is left out.
    """
    lines: dict[str, list[int]] = {}
    for number, row in enumerate(rows_of(dials)):
        others = [each for each in zip(dials, row, strict=True) if each[0] is not dial]
        lines.setdefault(name_of(others), []).append(number)
    return {name: line for name, line in lines.items() if not any(outcomes[n].error for n in line)}


def name_of(settings: Iterable[tuple[Dial, str]]) -> str:
    return ", ".join(f"{dial.label}: {dial.shown(value)}" for dial, value in settings)


def _turn_of(dial: Dial) -> int:
    return _ORDER.index(dial.what if dial.what in _ORDER else "")


def _turned(rules: Rules, sides: Sides, dial: Dial, value: str) -> Sides:
    names = [*(member.creature.name for side in sides for member in side), "a", "b", _BOTH]
    who, move = dial.key.rpartition(".")[0], ""
    if dial.what == "damage" and "." in who and fold(who) not in map(fold, names):
        who, _, move = who.rpartition(".")
    who = one_of(who, names, "side or creature")
    a, b = (
        [each for each in side if who in (letter, _BOTH, each.creature.name)]
        for side, letter in zip(sides, "ab", strict=True)
    )
    if dial.what == "count":
        return with_count(sides[0], a, value), with_count(sides[1], b, value)
    chosen = dict.fromkeys((*a, *b))
    if move:
        moves = (each.name for member in chosen for each in rules.moves(member.creature))
        move = one_of(move, moves, "move")
    changed = {member: _changed(rules, member, dial, move, value) for member in chosen}
    return (
        [changed[each] if each in a else each for each in sides[0]],
        [changed[each] if each in b else each for each in sides[1]],
    )


def with_count(side: list[Member], chosen: list[Member], value: str) -> list[Member]:
    """The side with so many of the chosen creature."""
    if len({each.creature for each in chosen}) > 1:
        raise UnreadableError("The side is mixed. Name the creature to count.")
    places = [at for at, each in enumerate(side) if each in chosen]
    if not places:
        return side
    wanted = whole(value, len(places) == len(side), MOST_A_SIDE, "A head count")
    # Order decides who strikes and is struck first, so everybody keeps their place.
    counted = []
    for at, member in enumerate(side):
        if at in places[:wanted]:
            one = member._replace(creature=replace(member.creature, head_count=None))
            counted += [one] * (wanted - len(places) + 1 if at == places[-1] else 1)
        elif at not in places:
            counted.append(member)
    return counted


def _changed(rules: Rules, member: Member, dial: Dial, move: str, value: str) -> Member:
    creature = member.creature
    if dial.what == "ability":
        return member._replace(creature=alterations.with_only(rules, creature, dial.values, value))
    if dial.what == "damage" and rules.game.with_damage:
        return member._replace(creature=alterations.with_damage(rules, creature, move, value))
    if (column := Columns(rules).named(dial.what)) and column.number:
        return alterations.with_score(rules, member, column, value)
    if dial.what == "level":
        return member._replace(creature=at_level(creature, value, rules), carried=())
    near = suggestion(dial.what, map(str.lower, can_vary(rules)))
    raise UnreadableError(f"{quoted(dial.what)} cannot be varied.{near}")


def can_vary(rules: Rules) -> list[str]:
    """What can be varied about a side or a creature: its count, its stats and so on."""
    game = rules.game
    stats = [each.headers.partition("|")[0] for each in game.columns if each.number]
    others = {"damage": game.with_damage, "ability": game.add_abilities, "level": has_levels(rules)}
    unlisted = (name for name, works in others.items() if works and name not in map(fold, stats))
    return ["count", *stats, *unlisted]
