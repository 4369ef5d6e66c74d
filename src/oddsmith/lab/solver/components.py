"""Sort nodes into strongly connected components, those nearest the end of the fight first."""

from typing import NamedTuple

from oddsmith.lab.kernels.running import Array, helper, inlined
from oddsmith.lab.solver.graph import Graph

_SORTED = (1 << 31) - 1
_LARGE = 8


class Sorting(NamedTuple):
    """Sorting a stretch of `order` touches only that stretch, so threads can share all this."""

    order: Array
    place: Array  # of each node in `order`
    size: Array  # of the component that starts at each place, or 0
    chosen: Array  # each node's current choice
    low: Array  # 0 until a node is found
    numbers: Array  # these two, for each node on the path
    cursors: Array
    path: Array
    stack: Array
    found: Array


def sort_graph(graph: Graph, sorting: Sorting, levels: Array) -> bool:
    """Sort every node. True if components have been given levels, at their starts.

    Those of one level do not lead to each other, so threads can share them. But taking them by
    level scatters the reads, which pays only when most of the work is within large components.
    """
    nodes, tangled = len(sorting.order), 0
    for node in range(nodes):
        sorting.order[node] = node
    sort_stretch(graph, sorting, 0, nodes, False)
    for at in range(nodes):
        tangled += sorting.size[at] * (sorting.size[at] >= _LARGE)
    if 4 * tangled < nodes:
        return False
    start = 0
    while start < nodes:
        end, level = start + sorting.size[start], 0
        for at in range(start, end):
            first, last = _edges(graph, sorting, sorting.order[at], False)
            for edge in range(first, last):
                level = max(level, levels[sorting.place[graph.leads_to[edge]]])
        for at in range(start, end):
            levels[at] = level + 1
        start = end
    return True


@helper
def sort_stretch(graph: Graph, sorting: Sorting, start: int, end: int, chosen_only: bool) -> None:
    """Tarjan's method, over the edges that stay within a stretch of `order`.

    It takes a node's last edge first, as exploring did, and so reads the graph much as it lies.
    """
    order, low, path = sorting.order, sorting.low, sorting.path
    for at in range(start, end):
        low[order[at]] = sorting.size[at] = 0
    count, depth, top, done = 0, start, start, start
    for at in range(start, end):
        if not low[order[at]]:
            path[depth] = order[at]
            depth += 1
        while depth > start:
            node = path[depth - 1]
            first, edge = _edges(graph, sorting, node, chosen_only)
            lowest = low[node]
            if lowest:
                edge = sorting.cursors[depth - 1]
            else:
                count += 1
                lowest = low[node] = sorting.numbers[depth - 1] = count
                sorting.stack[top] = node
                top += 1
            while edge > first:
                other = graph.leads_to[edge - 1]
                if not chosen_only or start <= sorting.place[other] < end:
                    if not low[other]:
                        break
                    lowest = min(lowest, low[other])
                edge -= 1
            low[node] = lowest
            if edge > first:
                sorting.cursors[depth - 1], path[depth] = edge, graph.leads_to[edge - 1]
                depth += 1
                continue
            depth -= 1
            if lowest == sorting.numbers[depth]:
                first = done
                while low[node] != _SORTED:
                    top -= 1
                    sorting.found[done], low[sorting.stack[top]] = sorting.stack[top], _SORTED
                    done += 1
                sorting.size[first] = done - first
    for at in range(start, end):
        order[at] = sorting.found[at]
        sorting.place[order[at]] = at


@inlined
def _edges(graph: Graph, sorting: Sorting, node: int, chosen_only: bool) -> tuple[int, int]:
    first = sorting.chosen[node] if chosen_only else graph.first_choice[node]
    count = 1 if chosen_only else graph.choice_count[node]
    return int(graph.first_edge[first]), int(graph.first_edge[first + count])
