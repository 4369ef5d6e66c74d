"""What the lab found out about a fight, by whichever method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import sqrt
from typing import NamedTuple

from oddsmith.engine.contract import Side

Z_95 = 1.959963984540054
# The most by which the edge of a duel may be off, for it to be called solved.
SOLVED = 0.001
# Bounds on the edge that are further apart than this say nothing.
NO_BOUNDS = 1.99
# An error of this size or less is not worth a word.
NEGLIGIBLE = 1e-6


class Basis(StrEnum):
    """How a recommended move was found: proved best, best so far, or by rule of thumb."""

    BEST = "best"
    FOUND = "best found"
    TACTICAL = "tactical"


class Tip(NamedTuple):
    move: str
    basis: Basis


class Valued(NamedTuple):
    """A move, with the least and the most that A's edge can be after it; None if unusable."""

    move: str
    bounds: tuple[float, float] | None

    @property
    def edge(self) -> float | None:
        return self.bounds and (self.bounds[0] + self.bounds[1]) / 2

    @property
    def error(self) -> float | None:
        return self.bounds and abs(self.bounds[1] - self.bounds[0]) / 2


class Opening(NamedTuple):
    """The worth of each first move of a side, which moves first with this `chance`."""

    side: Side
    chance: float
    moves: list[Valued]
    tip: Tip


class Cost(NamedTuple):
    """What a fight or a night costs side A. It has `escaped` if it lost, and somebody got away."""

    somebody_dies: float = 0.0
    all_die: float = 0.0
    deaths: float = 0.0  # a mean
    escaped: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Tally:
    """A fight's odds for side A. A side is `routed` if it loses with some still standing.

    `down`, `dead` and `marks` are means for each creature, over the fights to which it `comes`.
    """

    win: float
    loss: float
    stalemate: float
    rounds: float | None
    down: list[float]
    dead: list[float]
    marks: list[float]
    nobody_down: tuple[float, float]
    comes: Sequence[float] = (1.0, 1.0)
    cost: Cost = Cost()  # noqa: RUF009
    routed: float = 0.0
    unfinished: float = 0.0
    fights: int = 0  # none when solved
    states: int = 0
    error: float | None = None  # when solved, the most by which the edge can be off
    left: tuple[dict[str, float], dict[str, float]] = field(default_factory=lambda: ({}, {}))
    left_chances: frozenset[str] = frozenset()  # the names in `left` that are a yes or no

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.win, self.fights) if self.fights else (self.win, self.win)


def margin_of(share: float, tries: int) -> float:
    """Half the 95% interval of a sampled share; or 0 if there were no tries."""
    low, high = wilson(share, tries) if tries else (0, 0)
    return (high - low) / 2


def wilson(share: float, tries: int) -> tuple[float, float]:
    """Wilson's 95% confidence interval for a sampled share, which holds near 0 and 1 too."""
    spread = Z_95**2 / tries
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(share * (1 - share) * spread + spread**2 / 4) / (1 + spread)
    return (middle - half if share else 0.0), (middle + half if share < 1 else 1.0)
