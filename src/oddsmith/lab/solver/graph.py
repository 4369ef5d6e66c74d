"""A duel as nodes, each with choices, each with edges that have chances.

Finding a node by its key would cost a trip to main memory for every edge if keys were hashed. So
each creature's states are numbered, and nodes that differ only in the low bits of that number, for
the creature about to act, share a page. Only pages are hashed, and a move's outcomes share them.
"""

from typing import NamedTuple

from oddsmith.lab.kernels.running import Array, inlined
from oddsmith.lab.tables.book import SLOT, slot_of

# A node's key is its moment and both states. A moment is twice the clock, plus CHOOSING once
# `begin` has been rolled; or a winner, as in the book; or UNOPENED.
CHOOSING, UNOPENED = 1, -3
NOBODY = -1
# Places in `counts`. STATES has one for each side.
NODES, CHOICES, EDGES, TODO, PAGES, FULL, STATES, COUNTS = *range(7), 8
PAGE = 64
# In the directory: the tag of a creature's number, and what makes a moment a tag, which is never 0.
_NUMBER, _MOMENT = -1, 4


class Graph(NamedTuple):
    counts: Array
    keys: Array
    directory: Array  # slots, as in the book, for creatures' numbers and for where pages start
    pages: Array  # each node's number plus one
    todo: Array
    first_choice: Array
    choice_count: Array
    chooser: Array
    begins_round: Array
    first_edge: Array
    marks: Array  # for each choice, the mean marks that it gives A and B
    leads_to: Array
    chance: Array


def known_node(graph: Graph, moment: int, a: int, b: int) -> int:
    """The node with this key, or -1."""
    slots, side = graph.directory, moment >> 1 & 1
    acting, waiting = (b, a) if side else (a, b)
    numbered = slot_of(slots, _NUMBER, acting, side)
    page, line = divmod(slots[numbered + 3], PAGE)
    paged = slot_of(slots, moment + _MOMENT, waiting, page)
    if not (slots[numbered] and slots[paged]):
        return -1
    return int(graph.pages[slots[paged + 3] * PAGE + line]) - 1


@inlined
def node_of(graph: Graph, moment: int, a: int, b: int) -> int:
    """The node with this key, added if it is new."""
    counts, side = graph.counts, moment >> 1 & 1
    acting, waiting = (b, a) if side else (a, b)
    number = _entry(graph, _NUMBER, acting, side, STATES + side)
    page = _entry(graph, moment + _MOMENT, waiting, number // PAGE, PAGES)
    if counts[FULL]:
        return 0
    at = page * PAGE + number % PAGE
    if not graph.pages[at]:
        node = counts[NODES]
        if node == len(graph.first_choice):
            counts[FULL] = 1
            return 0
        graph.keys[3 * node], graph.keys[3 * node + 1], graph.keys[3 * node + 2] = moment, a, b
        graph.todo[counts[TODO]] = node
        counts[TODO] += 1
        graph.pages[at] = counts[NODES] = node + 1
    found: int = graph.pages[at] - 1
    return found


@inlined
def _entry(graph: Graph, tag: int, x: int, y: int, counter: int) -> int:
    """The number that the directory has for a key, or else the counter's next."""
    slots, counts = graph.directory, graph.counts
    at = slot_of(slots, tag, x, y)
    if not slots[at]:
        if is_crowded(counts, slots) or counts[PAGES] * PAGE == len(graph.pages):
            counts[FULL] = 1
            return 0
        slots[at], slots[at + 1], slots[at + 2], slots[at + 3] = tag, x, y, counts[counter]
        counts[counter] += 1
    number: int = slots[at + 3]
    return number


@inlined
def is_crowded(counts: Array, directory: Array) -> bool:
    entries: int = counts[PAGES] + counts[STATES] + counts[STATES + 1]
    return 2 * SLOT * entries >= len(directory)


@inlined
def move_entries(old: Array, new: Array) -> None:
    for at in range(0, len(old), SLOT):
        if old[at]:
            to = slot_of(new, old[at], old[at + 1], old[at + 2])
            for i in range(SLOT):
                new[to + i] = old[at + i]


@inlined
def add_choice(graph: Graph) -> None:
    choice = graph.counts[CHOICES]
    if choice + 2 >= len(graph.first_edge):
        graph.counts[FULL] = 1
        return
    graph.first_edge[choice] = graph.counts[EDGES]
    graph.marks[2 * choice] = graph.marks[2 * choice + 1] = 0.0
    graph.counts[CHOICES] = choice + 1


@inlined
def add_edge(graph: Graph, moment: int, side: int, me: int, foe: int, chance: float) -> None:
    edge = graph.counts[EDGES]
    if edge == len(graph.chance):
        graph.counts[FULL] = 1
        return
    a, b = (foe, me) if side else (me, foe)
    graph.leads_to[edge], graph.chance[edge] = node_of(graph, moment, a, b), chance
    graph.counts[EDGES] = edge + 1
