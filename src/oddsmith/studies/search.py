"""One search for the smallest change that meets some bounds.

Candidates come in tiers, smallest first. Those that are sampled get a short look, and a longer one
only while they are too close to call. The winners can then be judged again, on a fresh seed.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product
from math import inf
from typing import Generic, NamedTuple, TypeVar

C = TypeVar("C", bound=Hashable)
T = TypeVar("T")


class Miss(NamedTuple):
    """How far a candidate is over its bounds; if negative, under them; and if 0, it meets them.

    It `is_settled` unless more samples could change that. Of two that miss alike, the one with the
    lower `cost` is better.
    """

    by: float
    is_settled: bool = True
    cost: float = 0.0


class Bounds(NamedTuple):
    least: float = -inf
    most: float = inf

    def miss(self, value: float, margin: float = 0.0) -> Miss:
        """How a value misses these bounds, if it is known to within a margin."""
        is_settled = all(abs(value - bound) >= margin for bound in self)
        return Miss(value - min(max(value, self.least), self.most), is_settled)


class Search(Generic[C]):
    """`judge` takes some candidates and the number of the look, from 0, and keeps to one seed.

    `judge_afresh` has the last word on a winner. Exact judges need neither it nor further looks.
    """

    def __init__(
        self,
        judge: Callable[[Sequence[C], int], Iterable[Miss]],
        looks: int = 1,
        judge_afresh: Callable[[Sequence[C]], Iterable[Miss]] | None = None,
    ) -> None:
        self._judge, self._looks, self._judge_afresh = judge, looks, judge_afresh
        self._confirmed: set[C] = set()
        # All that has been tried, in order.
        self.misses: dict[C, Miss] = {}

    def smallest(self, tiers: Iterable[Sequence[C]], wanted: int = 1) -> list[C]:
        """Up to so many that meet the bounds, best first. No tier is tried that is not needed."""
        found: list[C] = []
        for tier in tiers:
            self._look_at(tier)
            met = sorted((each for each in tier if not self.misses[each].by), key=self._rank)
            while met and (room := wanted - len(found)):
                self._confirm(met[:room])
                found += (each for each in met[:room] if not self.misses[each].by)
                met = met[room:]
            if len(found) == wanted:
                break
        return found

    def nearest(self) -> C:
        """The best of all that have been tried, whether or not it meets the bounds."""
        best = min(self.misses, key=self._rank)
        self._confirm([best])
        return best

    def crossings(self, lines: Sequence[Sequence[C]]) -> list[C]:
        """On each line that reaches the bounds, the first candidate to meet them, or the nearest.

        Along a line, the measure is taken to keep rising or to keep falling, so most of it is
        never judged.
        """
        self._look_at([end for line in lines for end in (line[0], line[-1])])
        spans = [
            (line, 0, len(line) - 1)
            for line in lines
            if self._side(line[0]) and self._side(line[-1]) != self._side(line[0])
        ]
        while middles := [line[(low + high) // 2] for line, low, high in spans if high - low > 1]:
            self._look_at(middles)
            spans = [(line, *self._halved(line, low, high)) for line, low, high in spans]
        return [min(line[high], line[low], key=self._rank) for line, low, high in spans]

    def _halved(self, line: Sequence[C], low: int, high: int) -> tuple[int, int]:
        middle = (low + high) // 2
        is_short = self._side(line[middle]) == self._side(line[0])
        return (middle, high) if is_short else (low, middle)

    def _side(self, candidate: C) -> int:
        by = self.misses[candidate].by
        return (by > 0) - (by < 0)

    def _rank(self, candidate: C) -> tuple[float, float]:
        return abs(self.misses[candidate].by), self.misses[candidate].cost

    def _look_at(self, candidates: Sequence[C]) -> None:
        unsettled = [each for each in dict.fromkeys(candidates) if each not in self.misses]
        for look in range(self._looks):
            if unsettled:
                self.misses.update(zip(unsettled, self._judge(unsettled, look), strict=True))
            unsettled = [each for each in unsettled if not self.misses[each].is_settled]

    def _confirm(self, candidates: Sequence[C]) -> None:
        new = [each for each in candidates if each not in self._confirmed]
        if new and self._judge_afresh:
            self.misses.update(zip(new, self._judge_afresh(new), strict=True))
        self._confirmed.update(new)


def by_number_changed(knobs: Sequence[Sequence[T]]) -> Iterator[list[tuple[T, ...]]]:
    """Tiers of changes: none, then any one, then any two, and so on. A knob has its changes."""
    for count in range(len(knobs) + 1):
        yield [changes for some in combinations(knobs, count) for changes in product(*some)]
