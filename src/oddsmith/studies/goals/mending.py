"""Test goals, and search the options that may change for the least that meets them all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from math import prod
from typing import NamedTuple

from oddsmith.engine.rules import Rules
from oddsmith.errors import LimitError, OddsmithError, UnreadableError, located
from oddsmith.studies.goals.goal import Goal, Test, Tested
from oddsmith.studies.goals.reading import Choices
from oddsmith.studies.judging import AFRESH, LOOKS, Judging
from oddsmith.studies.search import Miss, Search, by_number_changed

MOST_CHANGES, MOST_FIGHTS = 5000, 50_000
_MOST_IN_CONFLICT = 4

# Each option that is changed, by its number among the choices, with the number of its value.
Change = tuple[tuple[int, int], ...]


class Mend(NamedTuple):
    """The smallest change that meets every goal, or else the nearest, and how they then fare.

    Each of the `conflicts` is some goals that no change met together; or one that none met at all.
    """

    changes: dict[str, object]
    rules: Rules
    after: list[Tested]
    tried: int
    conflicts: list[tuple[Goal, ...]]


class Assessment(NamedTuple):
    """How some rules fare by each goal, and any mend that was looked for."""

    rules: Rules
    before: list[Tested]
    mend: Mend | None
    seed: int
    warnings: list[str]


class Tester:
    """`test_of` reads a goal's creatures or rolls under some rules."""

    def __init__(
        self,
        rules: Rules,
        goals: Sequence[Goal],
        test_of: Callable[[Goal, Rules], Test],
        judging: Judging,
    ) -> None:
        self._goals, self._test_of, self._judging = goals, test_of, judging
        self._rules: dict[Change, Rules] = {(): rules}
        self._tests: dict[Change, list[Test]] = {}

    def as_they_are(self) -> list[Tested]:
        return self._results([()], AFRESH)[0]

    def check(self, may_change: Sequence[Choices]) -> None:
        """Raise any mistake in what may change, even if no mend is asked for."""
        for number, choices in enumerate(may_change):
            self._real_changes(number, choices)

    def mend(self, may_change: Sequence[Choices]) -> Mend:
        """Refuses a search that is too large before any fight is played."""
        knobs = [self._real_changes(number, each) for number, each in enumerate(may_change)]
        self._check_size(prod(1 + len(each) for each in knobs))
        met: dict[Change, frozenset[int]] = {}

        def options(change: Change) -> dict[str, object]:
            return {may_change[at].option: may_change[at].values[value] for at, value in change}

        def tiers() -> Iterator[list[Change]]:
            for tier in by_number_changed(knobs):
                for change in filter(None, tier):
                    # Some values make no sense together, such as a target that no die shows.
                    with suppress(OddsmithError):
                        self._rules[change] = self._rules[()].with_options(options(change))
                yield [change for change in tier if change in self._rules]

        def judge(changes: Sequence[Change], look: int) -> Iterator[Miss]:
            for change, results in zip(changes, self._results(changes, look), strict=True):
                met[change] = frozenset(n for n, each in enumerate(results) if each.is_met)
                size = sum(self._distance(*each) for each in options(change).items())
                yield _together(results)._replace(cost=len(change) + size / (1 + size))

        search = Search(judge, LOOKS, lambda changes: judge(changes, AFRESH))
        best = (search.smallest(tiers()) or [search.nearest()])[0]
        after = self._results([best], AFRESH)[0]
        conflicts = [tuple(self._goals[n] for n in some) for some in self._conflicts(met)]
        return Mend(options(best), self._rules[best], after, len(met), conflicts)

    def _real_changes(self, number: int, choices: Choices) -> list[tuple[int, int]]:
        """An option's values other than the one in force. Each must make sense by itself."""
        rules, (option, values, place) = self._rules[()], choices
        name, _, inner = option.partition(".")
        with located(place):
            if not values:
                raise UnreadableError(f"{option} has no values to try. List some.")
            read = [
                rules.with_options({option: it}).value_of(option)
                if inner
                else rules.option(name).value_of(it)
                for it in values
            ]
        is_new = (it != rules.value_of(option) or it is None for it in read)
        return [(number, at) for at, new in enumerate(is_new) if new]

    def _distance(self, option: str, value: object) -> float:
        now = self._rules[()].value_of(option)
        if isinstance(now, int) and isinstance(value, int):
            return abs(value - now) / max(1, abs(now))
        return 1

    def _check_size(self, changes: int) -> None:
        fights = changes * sum(len(test.fights) for test in self._tests_under(()))
        if changes > MOST_CHANGES or fights > MOST_FIGHTS:
            raise LimitError(
                f"That is {changes:,} sets of rules and {fights:,} fights, and the limits are "
                f"{MOST_CHANGES:,} and {MOST_FIGHTS:,}. List fewer options, or fewer values."
            )

    def _tests_under(self, change: Change) -> list[Test]:
        if change not in self._tests:
            self._tests[change] = [self._test_of(it, self._rules[change]) for it in self._goals]
        return self._tests[change]

    def _results(self, changes: Sequence[Change], look: int) -> list[list[Tested]]:
        tests = [self._tests_under(change) for change in changes]
        fights = [fight for some in tests for test in some for fight in test.fights]
        outcomes = iter(self._judging.outcomes(fights, look))
        return [
            [test.result(list(islice(outcomes, len(test.fights)))) for test in some]
            for some in tests
        ]

    def _conflicts(self, met: dict[Change, frozenset[int]]) -> Iterator[tuple[int, ...]]:
        """The smallest sets of goals that were never met together."""
        together, left = set(met.values()), list(range(len(self._goals)))
        for size in range(1, _MOST_IN_CONFLICT + 1):
            if any(each.issuperset(left) for each in together):
                return
            for some in combinations(list(left), size):
                if set(some) <= set(left) and not any(it.issuperset(some) for it in together):
                    yield some
                    left = [each for each in left if each not in some]


def _together(results: Sequence[Tested]) -> Miss:
    """Fewer unmet goals are nearer, and then those that are unmet by less."""
    unmet = [abs(it.miss.by) / max(1, abs(it.value)) for it in results if not it.is_met]
    is_out = any(each.miss.is_settled and not each.is_met for each in results)
    by = len(unmet) + sum(unmet) / len(results)
    return Miss(by, is_out or all(each.miss.is_settled for each in results))
