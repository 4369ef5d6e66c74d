"""Read a goals file. docs/design.md gives the format."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from math import inf
from typing import NamedTuple

from oddsmith.engine.options import entries_of, items_of, whole
from oddsmith.engine.tactics.policies import POLICIES
from oddsmith.errors import UnreadableError, located, within
from oddsmith.studies.dials import read_dial
from oddsmith.studies.goals.goal import (
    GAP,
    MEASURES,
    OF_A_MOVE,
    OF_ROLLS,
    USEFULNESS,
    Goal,
    Things,
)
from oddsmith.studies.search import Bounds
from oddsmith.toml_text import key_lines, parse_toml
from oddsmith.words import look_up, one_of, tidy

MOST_GOALS, MOST_FIGHTS, LARGEST_FILE = 100, 500, 2**20
_KEYS = ("rules", "options", "roster", "goal", "may_change")
_KEYS_OF_A_GOAL = (
    *("name", "measure", "at_least", "at_most", "every"),
    *("fights", "roster", "move", "rolls", "at", "first", "options", "policy"),
)
# In a fight that is one text, this stands between the creatures of a side.
AND = " & "
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s", re.I)

Path = tuple[str | int, ...]


class Choices(NamedTuple):
    """The values to try for an option, and where they were written."""

    option: str
    values: Sequence[object]
    place: str


class GoalsFile(NamedTuple):
    source: str
    rules: str | None
    options: Mapping[str, object]
    roster: Things
    goals: Sequence[Goal]
    may_change: Sequence[Choices]


def from_text(text: str, source: str) -> GoalsFile:
    document, lines, seen = parse_toml(text, source), {}, Counter[str]()
    for path, line in key_lines(text):
        seen[path[0]] += len(path) == 1
        # Each [[goal]] has the same path, so its number is put in.
        numbered = (path[0], seen[path[0]] - 1) if path[0] in ("goal", "goals") else path[:1]
        lines[(*numbered, *path[1:])] = line
    return from_document(document, source, lines)


def from_document(
    document: Mapping[str, object], source: str, lines: Mapping[Path, int]
) -> GoalsFile:
    """The goals in parsed TOML, or in a dict like it. `lines` has the line of each key."""
    top = _Table(document, _KEYS, (), source, lines)
    goals = top.given.get("goal", [])
    with top.at("goal"):
        goals = [goals] if isinstance(goals, dict) else goals
        if not (goals and isinstance(goals, list)):
            raise UnreadableError("It has no goals. Start each with a line that says [[goal]].")
        within(len(goals), 1, MOST_GOALS, "The number of goals")
        tables = list(map(entries_of, goals))
    with top.at("options"):
        options = entries_of(top.given.get("options", {}))
    with top.at("may_change"):
        changes = entries_of(top.given.get("may_change", {}))
    with top.at("roster"):
        roster = _things(top.given.get("roster", []))
    return GoalsFile(
        source,
        str(top.given["rules"]) if "rules" in top.given else None,
        options,
        roster,
        [
            _goal(_Table(table, _KEYS_OF_A_GOAL, ("goal", number), source, lines), number)
            for number, table in enumerate(tables)
        ],
        list(_choices(changes, top, ("may_change",))),
    )


class _Table:
    """A table with only known keys, which can say on what line each of them stands."""

    def __init__(
        self,
        table: Mapping[str, object],
        keys: Sequence[str],
        path: Path,
        source: str,
        lines: Mapping[Path, int],
    ) -> None:
        self._path, self._source, self._lines = path, source, lines
        self.given: dict[str, object] = {}
        for key, value in table.items():
            with self.at(key):
                self.given[one_of(key, keys, "key")] = value

    def place(self, *keys: str | int) -> str:
        path = (*self._path, *keys)
        near = (
            self._lines.get(it) for n in range(len(path), 0, -1) for it in (path[:n], (*path, 0))
        )
        if line := next(filter(None, near), None):
            return f"{self._source}, line {line}"
        return f"Goal {int(self._path[1]) + 1}" if self._path else self._source

    def at(self, *keys: str) -> AbstractContextManager[None]:
        return located(self.place(*keys))


def _goal(table: _Table, number: int) -> Goal:
    given = table.given
    with table.at("measure"):
        if "measure" not in given:
            raise UnreadableError('The goal has no measure. Add one, such as measure = "win".')
        measure = look_up(str(given["measure"]), MEASURES, "measure")
    bounds = []
    for key, usual in (("at_least", -inf), ("at_most", inf)):
        with table.at(key):
            bounds.append(measure.read(given[key]) if key in given else usual)
    with table.at("every"):
        if not isinstance(every := given.get("every", measure in (GAP, USEFULNESS)), bool):
            raise UnreadableError("every must be true or false, with no quotes.")
    with table.at("fights"):
        fights = [_fight(each) for each in _as_a_list(given.get("fights", []))]
        within(len(fights), 0, MOST_FIGHTS, "The number of fights")
    with table.at("roster"):
        roster = _things(given.get("roster", []))
    with table.at("at"):
        at = [whole(each, -100, 100, "at") for each in items_of(given.get("at", []), 100)]
    with table.at("options"):
        options = entries_of(given.get("options", {}))
    with table.at("policy"):
        policy = one_of(str(given["policy"]), POLICIES, "policy") if "policy" in given else None
    goal = Goal(
        name=tidy(str(given.get("name", ""))) or f"Goal {number + 1}",
        measure=measure,
        bounds=Bounds(*bounds),
        place=table.place(),
        every=every,
        fights=fights,
        roster=roster,
        move=str(given.get("move", "")),
        rolls=str(given.get("rolls", "")),
        at=at,
        options=options | ({"first": given["first"]} if "first" in given else {}),
        policy=policy,
    )
    with table.at():
        _check(goal)
    return goal


def _check(goal: Goal) -> None:
    name, is_of_rolls = goal.measure.name, goal.measure in OF_ROLLS
    if goal.bounds == Bounds():
        raise UnreadableError("The goal has no bounds. Give it at_least, at_most or both.")
    if goal.bounds.least > goal.bounds.most:
        raise UnreadableError("Its at_least is more than its at_most. Swap them.")
    if is_of_rolls and (not goal.rolls or goal.fights or goal.roster):
        raise UnreadableError(f'{name} is for rolls, not fights. Give rolls = "checks".')
    if not is_of_rolls and (goal.rolls or not (goal.fights or goal.roster)):
        raise UnreadableError(f'{name} is for fights. Give fights = [["Wolf", "Poacher"]].')
    if goal.measure in OF_A_MOVE and not goal.move:
        raise UnreadableError(f'{name} needs a move. Name one, as in move = "growl".')
    if goal.move and goal.measure not in OF_A_MOVE:
        raise UnreadableError(f"{name} takes no move. Measure best_move or worth, or remove it.")


def _fight(given: object) -> tuple[Things, Things]:
    sides = [it.split(AND) for it in _VERSUS.split(given)] if isinstance(given, str) else given
    if not (isinstance(sides, list | tuple) and len(sides) == 2 and all(sides)):
        raise UnreadableError('Write each fight as ["Wolf", "Poacher"], or as "Wolf vs Poacher".')
    return _things(sides[0]), _things(sides[1])


def _things(given: object) -> Things:
    things = _as_a_list(given)
    if not all(isinstance(each, str) for each in things):
        raise UnreadableError("Give each creature as text: a name, a stat line or a file.")
    return tuple(str(each).strip() for each in things)


def _as_a_list(given: object) -> Sequence[object]:
    return given if isinstance(given, list | tuple) else [given]


def _choices(table: Mapping[str, object], top: _Table, path: tuple[str, ...]) -> Iterator[Choices]:
    for key, values in table.items():
        option, place = ".".join((*path[1:], key)), top.place(*path, key)
        if isinstance(values, dict):
            yield from _choices(values, top, (*path, key))
        elif isinstance(values, str):
            with located(place):
                listed = read_dial(option, values).values
            yield Choices(option, [int(it) if it.isdecimal() else it for it in listed], place)
        else:
            yield Choices(option, _as_a_list(values), place)
