"""What each node of a knot is worth under the chosen moves, and how often each is visited."""

from oddsmith.lab.kernels.source import inlined, merged
from oddsmith.lab.solver.cycles import (
    LARGEST_MATRIX,
    Cycle,
    circulate,
    eliminate,
    find_cycles,
    pose,
    substitute,
)
from oddsmith.lab.solver.knots import COLUMNS, EXIT, LOSS, ROUNDS, WIN, Knot
from oddsmith.lab.solver.relaxing import relax_back, relax_forward

_WORTH_RELAXING = 80
_MOST_LAPS = 100_000


@merged
def evaluate(knot: Knot, cycle: Cycle, size: int) -> bool:
    """Fill in each node's worth. False if that takes more effort than is left."""
    find_cycles(knot, size)
    order, place, worth = knot.cycles.order, knot.cycles.place, knot.worth
    start = 0
    while start < size:
        length, eliminated = knot.cycles.size[start], False
        pose(knot, cycle, start, length)
        for column in range(COLUMNS):
            for i in range(length):
                node = order[start + i]
                choice = knot.chosen[node]
                value = knot.exits[EXIT * choice + column]
                if start:
                    for branch in range(knot.first_branch[choice], knot.first_branch[choice + 1]):
                        other = knot.leads_to[branch]
                        if place[other] < start:
                            value += knot.chance[branch] * worth[COLUMNS * other + column]
                if column == ROUNDS and knot.begins_round[node]:
                    value += worth[COLUMNS * node + WIN] + worth[COLUMNS * node + LOSS]
                cycle.values[i] = value
            if not eliminated and not (
                length > _WORTH_RELAXING and relax_back(cycle, length, _patience(cycle, length))
            ):
                if not _eliminates(cycle, length):
                    return False
                eliminated = True
            if eliminated:
                substitute(cycle, length)
            for i in range(length):
                worth[COLUMNS * order[start + i] + column] = cycle.values[i]
        start += length
    return True


@merged
def count_visits(cycle: Cycle, size: int) -> bool:
    """Turn the arrivals at a cycle into visits. False if that takes more effort than is left."""
    if size > _WORTH_RELAXING and relax_forward(cycle, size, _patience(cycle, size)):
        return True
    if not _eliminates(cycle, size):
        return False
    circulate(cycle, size)
    return True


@inlined
def _patience(cycle: Cycle, size: int) -> int:
    """Laps may cost as much as elimination would."""
    laps: int = size**3 // (8 * cycle.first_branch[size])
    return _MOST_LAPS if size > LARGEST_MATRIX else laps


@merged
def _eliminates(cycle: Cycle, size: int) -> bool:
    if size > LARGEST_MATRIX or cycle.effort[0] < 0:
        return False
    cycle.effort[0] -= size**3 // 100
    eliminate(cycle, size)
    return True
