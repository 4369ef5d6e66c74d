"""Sort nodes into strongly connected components, those nearest the end of the fight first."""

from typing import NamedTuple

import numpy as np

from oddsmith.lab.kernels.source import Array, helper, inlined
from oddsmith.lab.solver.graph import Links

SORTED = (1 << 31) - 1


class Sorting(NamedTuple):
    order: Array
    place: Array  # of each node in `order`
    size: Array  # of the component that starts at each place
    low: Array  # 0 for a node that is yet to be found; SORTED for one to be left out
    numbers: Array  # these two, for each node on the path
    cursors: Array
    path: Array
    stack: Array


def new_sorting(nodes: int) -> Sorting:
    return Sorting._make(np.zeros(nodes, np.int32) for _ in Sorting._fields)


@helper
def sort_from(links: Links, sorting: Sorting, roots: Array, root_count: int) -> int:
    """Tarjan's method, over all that the roots lead to. Returns how many nodes that is."""
    low, path, leads_to = sorting.low, sorting.path, links.leads_to
    count = depth = top = done = 0
    for root in range(root_count):
        if not low[roots[root]]:
            path[0], depth = roots[root], 1
        while depth:
            node = path[depth - 1]
            first, branch = _branches(links, node)
            lowest = low[node]
            if lowest:
                branch = sorting.cursors[depth - 1]
            else:
                count += 1
                lowest = low[node] = sorting.numbers[depth - 1] = count
                sorting.stack[top] = node
                top += 1
            while branch > first:
                theirs = low[leads_to[branch - 1]]
                if not theirs:
                    break
                lowest = theirs if theirs < lowest else lowest
                branch -= 1
            low[node] = lowest
            if branch > first:
                sorting.cursors[depth - 1], path[depth] = branch, leads_to[branch - 1]
                depth += 1
                continue
            depth -= 1
            if lowest == sorting.numbers[depth]:
                start = done
                while low[node] != SORTED:
                    top -= 1
                    member = sorting.stack[top]
                    sorting.order[done], sorting.place[member], low[member] = member, done, SORTED
                    sorting.size[done] = 0
                    done += 1
                sorting.size[start] = done - start
    return done


@inlined
def _branches(links: Links, node: int) -> tuple[int, int]:
    first = links.first_choice[node]
    return links.first_branch[first], links.first_branch[first + links.choice_count[node]]
