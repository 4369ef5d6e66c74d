"""What each node of a component is worth under the current choices, by direct elimination."""

from typing import NamedTuple

from oddsmith.lab.kernels.running import Array, inlined
from oddsmith.lab.solver.components import Sorting, sort_stretch
from oddsmith.lab.solver.graph import Graph

# The columns of a node's worth. ROUNDS counts only fights that end. SOLVED is 1 once the others
# are final; all are 0 until work on the node's component begins.
WIN, LOSS, ROUNDS, SOLVED, COLUMNS = range(5)
LARGEST_CYCLE = 2500
_WORTH_SORTING = 6


class Ledger(NamedTuple):
    worth: Array
    # One thread's room for a cycle's equations.
    matrix: Array
    leaving: Array


@inlined
def evaluate(graph: Graph, sorting: Sorting, ledger: Ledger, start: int, end: int) -> bool:
    """Fill in each node's worth. False if a cycle is too large."""
    if end - start > _WORTH_SORTING:
        sort_stretch(graph, sorting, start, end, True)
    while start < end:
        size = sorting.size[start]
        if size > LARGEST_CYCLE:
            return False
        factorise(graph, sorting, ledger, start, size)
        _sum_exits(graph, sorting, ledger.worth, start, size)
        for column in range(SOLVED):
            if column == ROUNDS:
                _count_rounds(graph, sorting, ledger, start, size)
            _substitute(sorting, ledger, start, size, column)
        start += size
    return True


@inlined
def factorise(graph: Graph, sorting: Sorting, ledger: Ledger, start: int, size: int) -> None:
    """Put the edges within a cycle in the matrix, and eliminate."""
    for i in range(size * size):
        ledger.matrix[i] = 0.0
    for i in range(size):
        choice, leaving = sorting.chosen[sorting.order[start + i]], 0.0
        for edge in range(graph.first_edge[choice], graph.first_edge[choice + 1]):
            j = sorting.place[graph.leads_to[edge]] - start
            if j >= 0:
                ledger.matrix[i * size + j] += graph.chance[edge]
            else:
                leaving += graph.chance[edge]
        ledger.leaving[i] = leaving
    _eliminate(ledger, size)


@inlined
def mean_worth(graph: Graph, worth: Array, choice: int) -> tuple[float, float, float, float]:
    """Each column, averaged over where a choice leads."""
    win = loss = rounds = solved = 0.0
    for edge in range(graph.first_edge[choice], graph.first_edge[choice + 1]):
        theirs, chance = graph.leads_to[edge] * COLUMNS, graph.chance[edge]
        win += chance * worth[theirs + WIN]
        loss += chance * worth[theirs + LOSS]
        rounds += chance * worth[theirs + ROUNDS]
        solved += chance * worth[theirs + SOLVED]
    return win, loss, rounds, solved


@inlined
def _sum_exits(graph: Graph, sorting: Sorting, worth: Array, start: int, size: int) -> None:
    """Set each node's worth to what it gets from the edges that leave its cycle."""
    for at in range(start, start + size):
        node = sorting.order[at]
        choice = sorting.chosen[node]
        win = loss = rounds = 0.0
        for edge in range(graph.first_edge[choice], graph.first_edge[choice + 1]):
            other = graph.leads_to[edge]
            chance = graph.chance[edge] if sorting.place[other] < start else 0.0
            win += chance * worth[other * COLUMNS + WIN]
            loss += chance * worth[other * COLUMNS + LOSS]
            rounds += chance * worth[other * COLUMNS + ROUNDS]
        mine = node * COLUMNS
        worth[mine + WIN], worth[mine + LOSS], worth[mine + ROUNDS] = win, loss, rounds


@inlined
def _eliminate(ledger: Ledger, size: int) -> None:
    """Grassmann, Taksar and Heyman's method.

    It never subtracts, so a way out of one in a trillion keeps its digits, and a cycle with no
    way out shows as an exact 0. The diagonal ends up holding 1 over each pivot, or that 0.
    """
    matrix, leaving = ledger.matrix, ledger.leaving
    for k in range(size):
        pivot = leaving[k]
        for j in range(k + 1, size):
            pivot += matrix[k * size + j]
        inverse = matrix[k * size + k] = 1 / pivot if pivot else 0.0
        for i in range(k + 1, size):
            chance = matrix[i * size + k]
            if chance:
                share = matrix[i * size + k] = chance * inverse
                leaving[i] += share * leaving[k] if pivot else chance
                for j in range(k + 1, size):
                    matrix[i * size + j] += share * matrix[k * size + j]


@inlined
def _count_rounds(graph: Graph, sorting: Sorting, ledger: Ledger, start: int, size: int) -> None:
    for at in range(start, start + size):
        if graph.begins_round[sorting.order[at]]:
            mine = sorting.order[at] * COLUMNS
            ledger.worth[mine + ROUNDS] += ledger.worth[mine + WIN] + ledger.worth[mine + LOSS]


@inlined
def _substitute(sorting: Sorting, ledger: Ledger, start: int, size: int, column: int) -> None:
    worth, order = ledger.worth, sorting.order
    for i in range(1, size):
        total = worth[order[start + i] * COLUMNS + column]
        for k in range(i):
            total += ledger.matrix[i * size + k] * worth[order[start + k] * COLUMNS + column]
        worth[order[start + i] * COLUMNS + column] = total
    for i in range(size - 1, -1, -1):
        total = worth[order[start + i] * COLUMNS + column]
        for j in range(i + 1, size):
            total += ledger.matrix[i * size + j] * worth[order[start + j] * COLUMNS + column]
        worth[order[start + i] * COLUMNS + column] = total * ledger.matrix[i * size + i]
