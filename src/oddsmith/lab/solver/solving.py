"""Work back from the end of a duel's graph for the best moves, then forward for its outcomes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oddsmith.lab.kernels.running import Array, cores, run, run_all
from oddsmith.lab.solver.components import Sorting, sort_graph
from oddsmith.lab.solver.evaluate import COLUMNS, LARGEST_CYCLE, Ledger
from oddsmith.lab.solver.graph import CHOICES, NODES, Graph
from oddsmith.lab.solver.strategy import Notes, solve_components
from oddsmith.lab.solver.visits import count_visits
from oddsmith.lab.tables.codes import OverBudgetError

_PLAIN_SECONDS = 8e-5  # a node
# Work is the sum of the squared sizes of components. One call's is bounded, for Ctrl-C.
_WORTH_SHARING, _WORK_A_CALL = 30_000, 2_000_000


class Solved(NamedTuple):
    worth: Array  # a row for each node
    chosen: Array
    visits: Array
    marks: Array  # the mean for each side


def solve(graph: Graph) -> Solved:
    nodes = int(graph.counts[NODES])
    seconds = nodes * _PLAIN_SECONDS
    sorting = Sorting(*(np.zeros(nodes, np.int32) for _ in Sorting._fields))
    levels = np.zeros(nodes, np.int32)
    has_levels = run(sort_graph, graph, sorting, levels, seconds=seconds)
    starts = np.flatnonzero(sorting.size > 0)
    if has_levels:
        starts = starts[np.argsort(levels[starts], kind="stable")]
    sizes = sorting.size[starts]
    room = min(int(sizes.max()), LARGEST_CYCLE)
    seconds += room**2 * _PLAIN_SECONDS
    worth = np.zeros(nodes * COLUMNS)
    tied = np.zeros(graph.counts[CHOICES], np.int8)
    notes = Notes(tied, np.zeros(nodes, np.int8), np.zeros(nodes, np.int32), np.zeros(nodes))

    def ledger() -> Ledger:
        return Ledger(worth, np.empty(room * room), np.empty(room))

    for spans in _stages(sizes, levels[starts] if has_levels else None):
        jobs = [(graph, sorting, ledger(), notes, starts[span], sizes[span]) for span in spans]
        if not all(run_all(solve_components, jobs, seconds)):
            raise OverBudgetError(f"it has a cycle of over {LARGEST_CYCLE:,} states")
    visits, marks = np.zeros(nodes), np.zeros(2)
    visits[0] = 1
    starts = np.flatnonzero(sorting.size > 0)[::-1].copy()
    for (span,) in _stages(sorting.size[starts], None):
        run(count_visits, graph, sorting, ledger(), visits, marks, starts[span], seconds=seconds)
    return Solved(worth.reshape(nodes, COLUMNS), sorting.chosen, visits, marks)


def _stages(sizes: Array, levels: Array | None) -> Iterator[list[slice]]:
    """Components in order: a wide level cut up among the cores, the rest run one after another."""
    work = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(np.square(sizes, dtype=np.int64), out=work[1:])

    def cut(first: int, last: int, threads: int) -> Iterator[list[slice]]:
        calls = threads * (1 + int(work[last] - work[first]) // (threads * _WORK_A_CALL))
        shares = [work[first] + (work[last] - work[first]) * i // calls for i in range(calls + 1)]
        spans = [slice(a, b) for a, b in pairwise(work.searchsorted(shares).tolist()) if a < b]
        return (spans[at : at + threads] for at in range(0, len(spans), threads))

    done = 0
    if levels is not None:
        bounds = np.flatnonzero(np.diff(levels, prepend=-1, append=-1))
        for wide in np.flatnonzero(np.diff(work[bounds]) >= _WORTH_SHARING):
            first, last = bounds[wide : wide + 2]
            yield from cut(done, first, 1)
            yield from cut(first, last, cores())
            done = last
    yield from cut(done, len(sizes), 1)
