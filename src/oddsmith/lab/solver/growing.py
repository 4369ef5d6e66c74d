"""Build a duel's graph, fetching rows and making room as the kernel asks."""

import numpy as np

from oddsmith.engine.policies import SETUPS_PER_ATTACK
from oddsmith.lab.kernels.running import is_native, run
from oddsmith.lab.solver.explore import explore
from oddsmith.lab.solver.graph import (
    CHOOSING,
    COUNTS,
    FULL,
    PAGE,
    TODO,
    UNOPENED,
    Graph,
    is_crowded,
    node_of,
)
from oddsmith.lab.step.choose import Cast
from oddsmith.lab.tables.codes import OverBudgetError
from oddsmith.lab.tables.filling import Tables

_FIRST_ROOM = 4096
_EDGES_A_STATE, _CHOICES_A_STATE, _STATES_A_PAGE = 24, 5, 4
# Nodes a call. Between calls Ctrl-C is heard, and plain Python can hand over to machine code.
_PLAIN_STEPS, _NATIVE_STEPS = 200, 200_000
_PLAIN_SECONDS = 8e-5  # a node


def graph_of(tables: Tables, cast: Cast, budget: int) -> Graph:
    """Every state that the duel can reach. Node 0 is its start."""
    scratch = [np.zeros(len(cast.moves) + SETUPS_PER_ATTACK, np.int64) for _ in range(3)]
    graph = _empty(min(budget, _FIRST_ROOM))
    moment = UNOPENED if cast.clock < 0 else 2 * cast.clock + CHOOSING
    node_of(Graph(*(array.data for array in graph)), moment, *cast.states.tolist())
    outgrown = nothing = graph.directory[:0]
    while graph.counts[TODO]:
        book, steps = tables.book(), _NATIVE_STEPS if is_native(explore) else _PLAIN_STEPS
        seconds = graph.counts[TODO] * _PLAIN_SECONDS
        if run(explore, book, cast, graph, *scratch, outgrown, steps, seconds=seconds):
            tables.fill([book])
        outgrown = nothing
        if graph.counts[FULL] and is_crowded(graph.counts, graph.directory):
            outgrown = graph.directory
            graph = graph._replace(directory=np.zeros(4 * len(outgrown), np.int64))
        elif graph.counts[FULL]:
            graph = _roomier(graph, budget)
        graph.counts[FULL] = 0
    return graph


def _roomier(graph: Graph, budget: int) -> Graph:
    """Memory costs nothing until it is touched, so the second size is the last."""
    if len(graph.first_choice) == budget:
        raise OverBudgetError(f"it is past the budget of {budget:,} states")
    larger = _empty(budget)._replace(directory=graph.directory)
    for old, new in zip(graph, larger, strict=True):
        new[: len(old)] = old
    return larger


def _empty(room: int) -> Graph:
    choices, edges = _CHOICES_A_STATE * room, _EDGES_A_STATE * room
    return Graph(
        counts=np.zeros(COUNTS, np.int64),
        keys=np.empty(3 * room, np.int64),
        directory=np.zeros(_FIRST_ROOM, np.int64),
        pages=np.zeros(PAGE * (512 + room // _STATES_A_PAGE), np.int32),
        todo=np.empty(room, np.int32),
        first_choice=np.empty(room, np.int32),
        choice_count=np.empty(room, np.int16),
        chooser=np.empty(room, np.int8),
        begins_round=np.empty(room, np.int8),
        first_edge=np.empty(choices, np.int32),
        marks=np.empty(2 * choices),
        leads_to=np.empty(edges, np.int32),
        chance=np.empty(edges),
    )
