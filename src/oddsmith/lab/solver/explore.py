"""Find every state of a duel: the referee's turn, with each outcome followed."""

from oddsmith.lab.kernels.running import Array, inlined
from oddsmith.lab.solver.graph import (
    CHOICES,
    CHOOSING,
    EDGES,
    FULL,
    NOBODY,
    TODO,
    UNOPENED,
    Graph,
    add_choice,
    add_edge,
    move_entries,
)
from oddsmith.lab.step.choose import BEST, FOE, RANDOM, Cast, candidates, only_move
from oddsmith.lab.tables.book import (
    FIRST,
    KIND,
    NEW_ROUND,
    OPEN,
    OUT,
    SECOND,
    SURVIVOR,
    WIDTH,
    Book,
    begin_row,
    blow_row,
    close_row,
    end_of,
    find,
    land_row,
)

_LACKS_A_PASS = 512


def explore(
    book: Book,
    cast: Cast,
    graph: Graph,
    states: Array,
    foes: Array,
    found: Array,
    outgrown: Array,
    steps: int,
) -> int:
    """Expand up to `steps` nodes, putting off any that lack rows or room. Returns the lacks.

    The newest goes first: its successors are mostly ones just seen, and so still in the cache.
    `outgrown` is the graph's last directory, if it has just been given a new one.
    """
    move_entries(outgrown, graph.directory)
    counts, put_off = graph.counts, 0
    for _ in range(steps):
        if not counts[TODO] or book.lacks[0] >= _LACKS_A_PASS or counts[FULL]:
            break
        counts[TODO] -= 1
        node = graph.todo[counts[TODO]]
        lacked, choices, edges = book.lacks[0], counts[CHOICES], counts[EDGES]
        _expand(book, cast, graph, node, states, foes, found)
        graph.first_choice[node], graph.choice_count[node] = choices, counts[CHOICES] - choices
        if book.lacks[0] != lacked or counts[FULL]:
            counts[CHOICES], counts[EDGES] = choices, edges
            put_off += 1
            graph.todo[len(graph.todo) - put_off] = node
        graph.first_edge[counts[CHOICES]] = counts[EDGES]
    for i in range(put_off, 0, -1):
        graph.todo[counts[TODO]] = graph.todo[len(graph.todo) - i]
        counts[TODO] += 1
    missing: int = book.lacks[0]
    return missing


@inlined
def _expand(
    book: Book, cast: Cast, graph: Graph, node: int, states: Array, foes: Array, found: Array
) -> None:
    moment, lacked = graph.keys[3 * node], book.lacks[0]
    states[0], states[1] = graph.keys[3 * node + 1], graph.keys[3 * node + 2]
    clock = moment >> 1
    side = clock & 1
    graph.chooser[node] = NOBODY
    graph.begins_round[node] = moment >= 0 and not moment & CHOOSING and clock & NEW_ROUND != 0
    if moment == UNOPENED:
        add_choice(graph)
        row = find(book, OPEN, 0, 0)
        for at in range(row + WIDTH, end_of(book, row) if row else 0, WIDTH):
            add_edge(graph, 2 * book.cells[at + FIRST], 0, states[0], states[1], book.reals[at])
    if moment < 0:
        return
    me, foe = states[side], states[1 - side]
    if not moment & CHOOSING and _rolls_to_begin(book, graph, clock, me, foe, lacked):
        return
    graph.chooser[node] = side
    free = cast.policies[side] == BEST
    count, foes[0], found[0] = 1, 1 - side, only_move(cast, cast.policies[side], side)
    if found[0] < 0:
        policy = RANDOM if free else cast.policies[side]
        count = candidates(book, cast, policy, clock, states, side, 1 - side, foes, count, found)
    for i in range(count):
        if free or i == 0:
            add_choice(graph)
        _add_move(book, cast, graph, clock, found[i], me, foe, 1.0 if free else 1 / count, lacked)


@inlined
def _rolls_to_begin(book: Book, graph: Graph, clock: int, me: int, foe: int, lacked: int) -> bool:
    """Add the edges of `begin`, unless it does nothing: then this node can choose by itself."""
    row = begin_row(book, clock, me)
    only = row + WIDTH
    if book.reals[only] == 1 and book.cells[only + FIRST] and not book.cells[only + SECOND]:
        return False
    add_choice(graph)
    for at in range(only, end_of(book, row) if row else 0, WIDTH):
        begun = me ^ book.cells[at + SECOND]
        if book.cells[at + FIRST]:
            add_edge(graph, 2 * clock + CHOOSING, clock & 1, begun, foe, book.reals[at])
        else:
            _add_close(book, graph, clock, begun, foe, book.reals[at], lacked)
    return True


@inlined
def _add_move(
    book: Book,
    cast: Cast,
    graph: Graph,
    clock: int,
    move: int,
    me: int,
    foe: int,
    share: float,
    lacked: int,
) -> None:
    cells, reals, side = book.cells, book.reals, clock & 1
    on_foe = cast.reaches[move] == FOE
    marks = 2 * (graph.counts[CHOICES] - 1)
    blows = blow_row(book, move, me, foe if on_foe else me)
    for blow in range(blows + WIDTH, end_of(book, blows), WIDTH):
        recoils = land_row(book, cells[blow + SECOND], me)
        for recoil in range(recoils + WIDTH, end_of(book, recoils), WIDTH):
            actor = me ^ cells[recoil + FIRST]
            landings = land_row(book, cells[blow + FIRST], foe if on_foe else actor)
            for landed in range(landings + WIDTH, end_of(book, landings), WIDTH):
                chance = share * reals[blow] * reals[recoil] * reals[landed]
                if cells[recoil + SECOND] or cells[landed + SECOND]:
                    graph.marks[marks + side] += chance * cells[recoil + SECOND]
                    graph.marks[marks + (side ^ on_foe)] += chance * cells[landed + SECOND]
                change = cells[landed + FIRST]
                mine, theirs = (actor, foe ^ change) if on_foe else (actor ^ change, foe)
                _add_close(book, graph, clock, mine, theirs, chance, lacked)


@inlined
def _add_close(
    book: Book, graph: Graph, clock: int, me: int, foe: int, chance: float, lacked: int
) -> None:
    side, decided = clock & 1, (me | foe) & OUT
    row = 0 if decided else close_row(book, clock, foe, 1)
    # Row 0 may be standing in for one that is lacking, and must not lead to false nodes.
    for at in range(row + WIDTH, end_of(book, row) if book.lacks[0] == lacked else 0, WIDTH):
        after = book.cells[at + FIRST]
        if decided:
            after = -1 - (side if foe & OUT else 1 - side)
        moment, mine, theirs = 2 * after, me, foe
        if after < 0:
            moment, mine, theirs = after, _remains(book, me), _remains(book, foe)
        add_edge(graph, moment, side, mine, theirs, chance * book.reals[at])


@inlined
def _remains(book: Book, me: int) -> int:
    kept: int = KIND | OUT if me & OUT else book.masks[SURVIVOR]
    return me & kept
