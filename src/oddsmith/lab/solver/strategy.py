"""Best play within one component, by strategy iteration. Endless play is worth 0 to both."""

from typing import NamedTuple

from oddsmith.lab.kernels.running import Array, inlined
from oddsmith.lab.solver.components import Sorting
from oddsmith.lab.solver.evaluate import (
    COLUMNS,
    LOSS,
    ROUNDS,
    SOLVED,
    WIN,
    Ledger,
    evaluate,
    mean_worth,
)
from oddsmith.lab.solver.graph import Graph

_TIE = 1e-13
_REAL = 1e-11
_CERTAIN = 1 - 1e-14
_MOST_PASSES = 2000


class Notes(NamedTuple):
    tied: Array  # for each choice
    holds: Array  # these three, for each node
    former_choice: Array
    former_edge: Array


def solve_components(
    graph: Graph, sorting: Sorting, ledger: Ledger, notes: Notes, starts: Array, sizes: Array
) -> bool:
    """Solve components whose successors are already solved. False if one is beyond us."""
    for i in range(len(starts)):
        start, end = starts[i], starts[i] + sizes[i]
        loops = end - start > 1
        for at in range(start, end):
            node = sorting.order[at]
            win, loss, rounds, leaves = _choose_by_exits(graph, sorting, ledger.worth, node)
            loops = loops or leaves < _CERTAIN
            if not loops:
                mine = node * COLUMNS
                ledger.worth[mine + WIN], ledger.worth[mine + LOSS] = win, loss
                ledger.worth[mine + ROUNDS] = rounds + (win + loss) * graph.begins_round[node]
        if loops and not _play_best(graph, sorting, ledger, notes, start, end):
            return False
        for at in range(start, end):
            ledger.worth[sorting.order[at] * COLUMNS + SOLVED] = 1.0
    return True


@inlined
def _choose_by_exits(
    graph: Graph, sorting: Sorting, worth: Array, node: int
) -> tuple[float, float, float, float]:
    """Choose as if a node's component were sure to be left: a first guess, or for most, the answer.

    Returns that choice's worth, and the least chance that any choice has of leaving.
    """
    first, count = graph.first_choice[node], graph.choice_count[node]
    sorting.chosen[node] = first
    if not count:
        b_won = -1.0 - graph.keys[3 * node]
        return 1 - b_won, b_won, 0.0, 1.0
    sign, best, least = 1 - 2 * max(graph.chooser[node], 0), -2.0, 1.0
    won = lost = fewest = 0.0
    for choice in range(first, first + count):
        win, loss, rounds, leaves = mean_worth(graph, worth, choice)
        least = min(least, leaves)
        edge = sign * (win - loss) / leaves if leaves else -2.0
        if edge > best + _TIE or (
            edge >= best - _TIE and _is_sooner(win + loss, rounds, won + lost, fewest)
        ):
            sorting.chosen[node], best, won, lost, fewest = (
                choice,
                max(best, edge),
                win,
                loss,
                rounds,
            )
    return won, lost, fewest, least


@inlined
def _play_best(
    graph: Graph, sorting: Sorting, ledger: Ledger, notes: Notes, start: int, end: int
) -> bool:
    # B settles on a best reply before A changes anything: changing both at once can go in circles.
    settled = undone = False
    for passes_left in range(_MOST_PASSES, -1, -1):
        if not evaluate(graph, sorting, ledger, start, end):
            return False
        if undone:
            return True
        if not settled:
            changed = False
            for side in range(1, -1, -1):
                changed = changed or _improve(graph, sorting, ledger, notes, start, end, side)
                changed = changed or _stall(graph, sorting, ledger, notes, start, end, side)
            if changed:
                continue
            settled = True
            for at in range(start, end):
                node = sorting.order[at]
                notes.former_choice[node] = sorting.chosen[node]
                notes.former_edge[node] = _edge(ledger, node)
        if not (passes_left > 1 and _hasten(graph, sorting, ledger, notes, start, end)):
            undone = _undo_if_costly(sorting, ledger, notes, start, end)
            if not undone:
                return True
    return False


@inlined
def _undo_if_costly(sorting: Sorting, ledger: Ledger, notes: Notes, start: int, end: int) -> bool:
    """A move that ties to within rounding may still cost something if it is repeated for long."""
    drift = 0.0
    for at in range(start, end):
        node = sorting.order[at]
        drift = max(drift, abs(_edge(ledger, node) - notes.former_edge[node]))
    for at in range(start, end if drift > _REAL else start):
        sorting.chosen[sorting.order[at]] = notes.former_choice[sorting.order[at]]
    return drift > _REAL


@inlined
def _edge(ledger: Ledger, node: int) -> float:
    edge: float = ledger.worth[node * COLUMNS + WIN] - ledger.worth[node * COLUMNS + LOSS]
    return edge


@inlined
def _improve(
    graph: Graph, sorting: Sorting, ledger: Ledger, notes: Notes, start: int, end: int, side: int
) -> bool:
    """Switch one side to strictly better moves, and note which moves tie with its current ones."""
    changed = False
    for at in range(start, end):
        node = sorting.order[at]
        if max(graph.chooser[node], 0) != side:
            continue
        here, best, current = _edge(ledger, node), _TIE, sorting.chosen[node]
        first = graph.first_choice[node]
        for choice in range(first, first + graph.choice_count[node]):
            gain = 0.0
            if choice != current:
                for edge in range(graph.first_edge[choice], graph.first_edge[choice + 1]):
                    gain += graph.chance[edge] * (_edge(ledger, graph.leads_to[edge]) - here)
                gain *= 1 - 2 * side
            notes.tied[choice] = gain >= -_TIE
            if gain > best:
                sorting.chosen[node], best, changed = choice, gain + _TIE, True
    return changed


@inlined
def _stall(
    graph: Graph, sorting: Sorting, ledger: Ledger, notes: Notes, start: int, end: int, side: int
) -> bool:
    """Switch a side that is behind to moves that hold play for ever, where it has them.

    No single such move looks better than losing, so `_improve` cannot find them. While B is
    replying, A's moves are fixed; when A's turn comes, B may use any move that ties.
    """
    held = 0
    for at in range(start, end):
        node = sorting.order[at]
        notes.holds[node] = _edge(ledger, node) * (1 - 2 * side) < -_REAL
        held += notes.holds[node]
    before = held + 1
    while 0 < held < before:
        before = held
        for at in range(start, end):
            node = sorting.order[at]
            if notes.holds[node]:
                keeps = _holding_choice(graph, sorting, notes, start, end, side, node)
                notes.former_choice[node] = keeps
                if keeps < 0:
                    notes.holds[node] = 0
                    held -= 1
    changed = False
    for at in range(start, end if held else start):
        node = sorting.order[at]
        if notes.holds[node] and notes.former_choice[node] != sorting.chosen[node]:
            sorting.chosen[node], changed = notes.former_choice[node], True
    return changed


@inlined
def _holding_choice(
    graph: Graph, sorting: Sorting, notes: Notes, start: int, end: int, side: int, node: int
) -> int:
    """The choice under which a node stays among those that hold, or -1."""
    current, first = int(sorting.chosen[node]), int(graph.first_choice[node])
    mine = graph.chooser[node] == side
    for choice in range(first, first + graph.choice_count[node]):
        if choice != current and not ((mine or side == 0) and notes.tied[choice]):
            continue
        stays = True
        for edge in range(graph.first_edge[choice], graph.first_edge[choice + 1]):
            other = graph.leads_to[edge]
            if not (start <= sorting.place[other] < end and notes.holds[other]):
                stays = False
                break
        if stays == mine:
            return choice if mine else -1
    return -1 if mine else current


@inlined
def _hasten(
    graph: Graph, sorting: Sorting, ledger: Ledger, notes: Notes, start: int, end: int
) -> bool:
    """Among tied moves, switch to those likelier to end the fight, then to those that do sooner."""
    worth, changed = ledger.worth, False
    for at in range(start, end):
        node = sorting.order[at]
        mine, first, current = node * COLUMNS, graph.first_choice[node], sorting.chosen[node]
        most = worth[mine + WIN] + worth[mine + LOSS]
        fewest = worth[mine + ROUNDS] - most * graph.begins_round[node]
        for choice in range(first, first + graph.choice_count[node]):
            if choice == current or not notes.tied[choice]:
                continue
            win, loss, rounds, _ = mean_worth(graph, worth, choice)
            if _is_sooner(win + loss, rounds, most, fewest):
                sorting.chosen[node], most, fewest, changed = choice, win + loss, rounds, True
    return changed


@inlined
def _is_sooner(ends: float, rounds: float, most: float, fewest: float) -> bool:
    return ends > most + _TIE or (ends >= most - _TIE and rounds < fewest * (1 - 1e-9) - 1e-9)
