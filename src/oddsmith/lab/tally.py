"""What the lab found out about a fight, by whichever method."""

from dataclasses import dataclass, field
from math import sqrt

from oddsmith.engine.contract import Side

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Opening:
    """A side's first move of the fight: each of its moves with A's edge after it."""

    side: Side
    chance: float
    edges: list[tuple[str, float | None]]
    best: str


@dataclass(frozen=True, kw_only=True)
class Tally:
    """Chances are side A's. `down` and `marks` are means for each place in the fight."""

    win: float
    loss: float
    stalemate: float
    rounds: float | None
    down: list[float]
    marks: list[float]
    nobody_down: tuple[float, float]
    unfinished: float = 0.0
    fights: int = 0  # none when solved
    states: int = 0
    left: tuple[dict[str, float], dict[str, float]] = field(default_factory=lambda: ({}, {}))
    openings: list[Opening] = field(default_factory=list)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.win, self.fights) if self.fights else (self.win, self.win)


def wilson(share: float, tries: int) -> tuple[float, float]:
    """The 95% interval, in a form that stays honest near 0 and 1."""
    spread = Z_95**2 / tries
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(share * (1 - share) * spread + spread**2 / 4) / (1 + spread)
    return (middle - half if share else 0.0), (middle + half if share < 1 else 1.0)
