"""Follow the chosen moves forward from the start, to learn how often each node is visited.

Whatever does not bear on the choices, such as marks and what the winner has left, is a sum over
these visits. That spares every node a column for each of them, and skips nodes never reached.
"""

from oddsmith.lab.kernels.running import Array, inlined
from oddsmith.lab.solver.components import Sorting
from oddsmith.lab.solver.evaluate import Ledger, factorise
from oddsmith.lab.solver.graph import Graph


def count_visits(
    graph: Graph, sorting: Sorting, ledger: Ledger, visits: Array, marks: Array, starts: Array
) -> int:
    """Pass on the visits of the cycles at `starts`, which must have had all of theirs."""
    for i in range(len(starts)):
        start = starts[i]
        end, arrived = start + sorting.size[start], 0.0
        for at in range(start, end):
            arrived += visits[sorting.order[at]]
        if not arrived or not graph.choice_count[sorting.order[start]]:
            continue
        factorise(graph, sorting, ledger, start, end - start)
        _circulate(sorting.order, ledger.matrix, visits, start, end - start)
        for at in range(start, end):
            node = sorting.order[at]
            choice = sorting.chosen[node]
            marks[0] += visits[node] * graph.marks[2 * choice]
            marks[1] += visits[node] * graph.marks[2 * choice + 1]
            for edge in range(graph.first_edge[choice], graph.first_edge[choice + 1]):
                other = graph.leads_to[edge]
                if sorting.place[other] < start:
                    visits[other] += visits[node] * graph.chance[edge]
    return len(starts)


@inlined
def _circulate(order: Array, matrix: Array, visits: Array, start: int, size: int) -> None:
    """Turn arrivals from outside a cycle into visits: the transpose of working out its worth."""
    for i in range(size):
        visits[order[start + i]] *= matrix[i * size + i]
        for j in range(i + 1, size):
            visits[order[start + j]] += visits[order[start + i]] * matrix[i * size + j]
    for i in range(size - 1, 0, -1):
        for k in range(i):
            visits[order[start + k]] += visits[order[start + i]] * matrix[i * size + k]
