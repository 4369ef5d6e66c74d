"""Expand an unexplored node: give it its choices, and the branches that each leads to."""

from typing import NamedTuple

from oddsmith.lab.kernels.source import Array, helper, inlined
from oddsmith.lab.solver.graph import (
    BRANCHES,
    CHOICES,
    EXPANDED,
    FRONTIER,
    FULL,
    NODES,
    WIDEST,
    Growth,
    claim,
    node_of,
)
from oddsmith.lab.solver.outcomes import (
    FIRST_CHANCE,
    LENGTH,
    LISTED,
    OUTCOME,
    Lister,
    choices_at,
    outcomes_of,
)
from oddsmith.lab.step.moments import MOVING, PASSING, PHASES
from oddsmith.lab.tables.book import FATE, KIND, NEW_ROUND, OUT, SURVIVOR, Book
from oddsmith.lab.tables.index import KEY

MOST_PUT_OFF = 256


class Agenda(NamedTuple):
    stack: Array  # as long as there is room for nodes
    height: Array  # one cell
    put_off: Array
    goes_deep: bool  # whether new nodes join the stack


@helper
def expand_all(book: Book, lister: Lister, growth: Growth, agenda: Agenda, quota: int) -> int:
    """Expand up to `quota` nodes in all, or until rows or room run out. Returns how many wait.

    The newest goes first: its successors are mostly ones just seen, and so still in the cache.
    """
    used, stack, height, put_off = growth.used, agenda.stack, agenda.height[0], 0
    while height and used[EXPANDED] < quota and put_off < MOST_PUT_OFF and not used[FULL]:
        height -= 1
        node, first_new = stack[height], used[NODES]
        if not expand(book, lister, growth, node):
            agenda.put_off[put_off] = node
            put_off += 1
        for new in range(first_new, used[NODES] if agenda.goes_deep else first_new):
            stack[height] = new
            height += growth.graph.links.first_choice[new] == FRONTIER
    for i in range(put_off):
        stack[height + i] = agenda.put_off[put_off - 1 - i]
    left: int = height + put_off
    agenda.height[0] = left
    return left


@inlined
def expand(book: Book, lister: Lister, growth: Growth, node: int) -> bool:
    """Give a node its choices and branches. False if a row is missing or an array is full."""
    graph, used, keys = growth.graph, growth.used, growth.keys
    moment, a, b = keys[KEY * node], keys[KEY * node + 1], keys[KEY * node + 2]
    count, branches = choices_at(lister.cast, moment), used[BRANCHES]
    first = claim(growth, CHOICES, count)
    if first < 0:
        return False
    whole = True
    for i in range(count):
        # Going on after a failure finds all the rows that are lacking at once.
        listed = outcomes_of(book, lister, growth, moment, i, a, b)
        whole = whole and listed > 0
        if whole:
            whole = _add_branches(book, lister.memo.cells, growth, first + i, listed, a, b)
    if not whole:
        used[CHOICES], used[BRANCHES] = first, branches
        return False
    clock, phase = moment // PHASES, moment % PHASES
    moving = moment >= 0 and phase in (MOVING, PASSING)
    graph.links.first_choice[node], graph.links.choice_count[node] = first, count
    graph.chooser[node] = clock & 1 if moving else 0
    graph.begins_round[node] = moving and clock & NEW_ROUND != 0
    used[EXPANDED] += 1
    used[WIDEST] = max(used[WIDEST], used[BRANCHES] - branches)
    return True


@inlined
def _add_branches(
    book: Book, memo: Array, growth: Growth, choice: int, listed: int, a: int, b: int
) -> bool:
    links, length = growth.graph.links, memo[listed + LENGTH]
    first = claim(growth, BRANCHES, length)
    if first < 0:
        return False
    links.first_branch[choice + 1] = first + length
    growth.graph.first_chance[choice] = memo[listed + FIRST_CHANCE]
    for i in range(length):
        at = listed + LISTED + OUTCOME * i
        moment, new_a, new_b = memo[at], a ^ memo[at + 1], b ^ memo[at + 2]
        if moment < 0:
            new_a, new_b = _remains(book, new_a), _remains(book, new_b)
        links.leads_to[first + i] = node_of(growth, moment, new_a, new_b)
    return not growth.used[FULL]


@inlined
def _remains(book: Book, state: int) -> int:
    """All that matters of a creature once the fight is over."""
    kept: int = FATE if state & OUT else book.masks[SURVIVOR]
    return state & (KIND | kept)
