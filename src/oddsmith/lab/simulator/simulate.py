"""Play fights with seeded luck: the referee's turn, over tables."""

from typing import NamedTuple

from oddsmith.lab.kernels.running import Array, helper, inlined, wrapped
from oddsmith.lab.step.choose import (
    ALLY,
    FOCUS,
    FOE,
    SPREAD,
    TACTICAL,
    Cast,
    candidates,
    only_move,
)
from oddsmith.lab.tables.book import (
    ACTOR,
    ALIAS,
    ALIAS_BITS,
    BENCHED,
    COUNT,
    FIRST,
    FLAG,
    HEALTHY,
    MOST_LACKS,
    NEW_ROUND,
    OPEN,
    OUT,
    SECOND,
    SHARE_BITS,
    TARGET,
    THIRD,
    WIDTH,
    Book,
    begin_row,
    begins_idly,
    blow_row,
    close_row,
    find,
    health_of,
    land_row,
)

# A fight ends on a negative clock, or is cut off on the clock that it had reached, or is one of:
A_WON, B_WON, UNPLAYED = -1, -2, -3
ABSENT = OUT | BENCHED
# Places in `Scratch.sums`: the bits flipped in this turn, whether a blow is pending, and how many
# are standing on each side.
CHANGED, PENDING, STANDING, SUMS = 0, 1, 2, 4
RECENT = 4


class Scratch(NamedTuple):
    """One fight's working memory, an entry for each place."""

    states: Array
    marks: Array
    actors: Array
    foes: Array
    moves: Array
    targets: Array
    ranks: Array
    landings: Array
    fielded: Array
    found: Array
    recent: Array  # RECENT entries for each place: the key of its last blow, and that row
    sums: Array


class Record(NamedTuple):
    """How each fight ended. `states` and `marks` have an entry for each place in each fight."""

    ends: Array
    rounds: Array
    states: Array
    marks: Array


def simulate(
    book: Book,
    cast: Cast,
    work: Scratch,
    record: Record,
    seed: int,
    first: int,
    patience: int,
    most_rounds: int,
) -> int:
    """Play each unplayed fight of the record, which starts at fight number `first`.

    One that lacks a row stays unplayed. One is cut off after `patience` turns in which nobody's
    health changes. Returns how many look-ups failed.
    """
    size = len(cast.states)
    for fight in range(len(record.ends)):
        if record.ends[fight] != UNPLAYED or book.lacks[0] >= MOST_LACKS:
            continue
        end, rounds = _play(book, cast, work, _stream(seed, first + fight), patience, most_rounds)
        record.ends[fight], record.rounds[fight] = end, rounds
        for place in range(size):
            record.states[fight * size + place] = work.states[place]
            record.marks[fight * size + place] = work.marks[place]
    lacked: int = book.lacks[0]
    return lacked


@inlined
def _play(
    book: Book, cast: Cast, work: Scratch, luck: int, patience: int, most_rounds: int
) -> tuple[int, int]:
    states, size, lacked = work.states, len(cast.states), book.lacks[0]
    for place in range(size):
        states[place], work.marks[place] = cast.states[place], 0
        work.ranks[place] = cast.pending_ranks[place]
        work.landings[place] = cast.pending_landings[place]
    clock, resumed = cast.clock, cast.clock >= 0
    if not resumed:
        outcome, luck = _draw(book, find(book, OPEN, 0, 0), luck)
        clock = book.cells[outcome + FIRST]
    rounds = quiet = 0
    for i in range(SUMS):
        work.sums[i] = 0
    for place in range(size):
        work.sums[STANDING + (place >= cast.first_b)] += not states[place] & OUT
    while book.lacks[0] == lacked:
        if clock < 0 or quiet >= patience or (clock & NEW_ROUND and rounds >= most_rounds):
            return clock, rounds
        rounds += (clock & NEW_ROUND != 0) and not resumed
        side = clock & 1
        low, high = (cast.first_b, size) if side else (0, cast.first_b)
        foe_low, foe_high = (0, cast.first_b) if side else (cast.first_b, size)
        work.sums[CHANGED], work.sums[PENDING] = 0, resumed
        actors, luck = _begin(book, cast, work, clock, low, high, resumed, luck)
        resumed = False
        foes = _in_play(states, foe_low, foe_high, work.foes)
        if foes:
            luck = _declare(book, cast, work, clock, low, high, actors, foes, luck)
            for i in range(actors):
                luck = _move(book, cast, work, i, foes, luck)
        for place in range(size if work.sums[PENDING] else 0):
            if work.ranks[place]:
                work.ranks[place] = 0
                luck = _land(book, cast, work, work.landings[place], place, luck)
        if cast.active:
            _fill_places(cast, work)
        quiet = (quiet + 1) * (not work.sums[CHANGED] & (book.masks[HEALTHY] | OUT))
        standing = work.sums[STANDING + 1 - side]
        if not standing:
            clock = A_WON - side
        elif not work.sums[STANDING + side]:
            clock = B_WON + side
        else:
            leader = 0
            for at in range(foe_high - 1, foe_low - 1, -1):
                state = states[cast.leaders[at]]
                leader = leader if state & OUT else state
            outcome, luck = _draw_if_open(book, close_row(book, clock, leader, standing), luck)
            clock = book.cells[outcome + FIRST]
    return UNPLAYED, 0


@inlined
def _begin(
    book: Book, cast: Cast, work: Scratch, clock: int, low: int, high: int, resumed: bool, luck: int
) -> tuple[int, int]:
    """List those who may act."""
    present = _in_play(work.states, low, high, work.actors)
    if not resumed and begins_idly(book, clock):
        return present, luck
    actors = 0
    for i in range(present):
        place = work.actors[actors] = work.actors[i]
        if resumed:
            actors += cast.waiting[place]
            continue
        outcome, luck = _draw_if_open(book, begin_row(book, clock, work.states[place]), luck)
        actors += book.cells[outcome + FIRST]
        if book.cells[outcome + SECOND]:
            _change(cast, work, place, book.cells[outcome + SECOND])
    return actors, luck


@inlined
def _declare(
    book: Book,
    cast: Cast,
    work: Scratch,
    clock: int,
    low: int,
    high: int,
    actors: int,
    foes: int,
    luck: int,
) -> int:
    policy, targeting = cast.policies[clock & 1], cast.targeting[clock & 1]
    foe, attackers = work.foes[0], 0
    if targeting == FOCUS:
        foe = _weakest(book, work.states, foe, work.foes[foes - 1] + 1)
    for i in range(actors):
        actor = work.actors[i]
        if targeting == SPREAD:
            foe = work.foes[attackers % foes]
        elif targeting != FOCUS:
            luck = _advance(luck)
            foe = work.foes[_below(foes, luck)]
        move = only_move(cast, policy, actor)
        if move < 0:
            count = candidates(
                book, cast, policy, clock, work.states, actor, foe, work.foes, foes, work.found
            )
            luck = _advance(luck)
            move = work.found[_below(count, luck)]
        work.moves[i], work.targets[i] = move, actor
        if cast.reaches[move] == FOE:
            work.targets[i] = foe
            attackers += 1
        elif cast.reaches[move] == ALLY and policy != TACTICAL:
            work.targets[i] = _weakest(book, work.states, low, high)
    return luck


@inlined
def _move(book: Book, cast: Cast, work: Scratch, i: int, foes: int, luck: int) -> int:
    actor, move, target = work.actors[i], work.moves[i], work.targets[i]
    me = work.states[actor]
    if me & OUT:
        return luck
    row = _recalled_blow(book, work.recent, actor, move, me, work.states[target])
    if not (book.cells[row + FLAG] and cast.reaches[move] == FOE):
        return _strike(book, cast, work, row, actor, target, luck)
    for other in range(foes):
        target = work.foes[other]
        row = blow_row(book, move, me, work.states[target])
        if book.cells[row + FLAG]:
            luck = _strike(book, cast, work, row, actor, target, luck)
    return luck


@inlined
def _recalled_blow(book: Book, recent: Array, actor: int, move: int, me: int, target: int) -> int:
    """It is mostly the same as last time, so the processor can go on before the target is known."""
    at, me, target = RECENT * actor, me & book.masks[ACTOR], target & book.masks[TARGET]
    differs = (recent[at] ^ move) | (recent[at + 1] ^ me) | (recent[at + 2] ^ target)
    if differs or not recent[at + 3]:
        recent[at], recent[at + 1], recent[at + 2] = move, me, target
        recent[at + 3] = blow_row(book, move, me, target)
    row: int = recent[at + 3]
    return row


@inlined
def _strike(
    book: Book, cast: Cast, work: Scratch, row: int, actor: int, target: int, luck: int
) -> int:
    if work.states[target] & OUT:
        return luck
    blow, luck = _draw(book, row, luck)
    if book.cells[blow + SECOND]:
        luck = _land(book, cast, work, book.cells[blow + SECOND], actor, luck)
    landing, rank = book.cells[blow + FIRST], book.cells[blow + THIRD]
    if not rank:
        return _land(book, cast, work, landing, target, luck)
    if rank > work.ranks[target]:
        work.ranks[target], work.landings[target] = rank, landing
        work.sums[PENDING] = 1
    return luck


@inlined
def _land(book: Book, cast: Cast, work: Scratch, landing: int, place: int, luck: int) -> int:
    outcome, luck = _draw(book, land_row(book, landing, work.states[place]), luck)
    _change(cast, work, place, book.cells[outcome + FIRST])
    work.marks[place] += book.cells[outcome + SECOND]
    return luck


@inlined
def _change(cast: Cast, work: Scratch, place: int, flips: int) -> None:
    work.states[place] ^= flips
    work.sums[CHANGED] |= flips
    work.sums[STANDING + (place >= cast.first_b)] -= flips & OUT != 0


@helper
def _fill_places(cast: Cast, work: Scratch) -> None:
    size = len(cast.states)
    for place in range(size):
        work.fielded[place] = 0
    for place in range(size):
        work.fielded[cast.teams[place]] += not work.states[place] & ABSENT
    for place in range(size):
        if work.states[place] & ABSENT == BENCHED and work.fielded[cast.teams[place]] < cast.active:
            work.states[place] ^= BENCHED
            work.fielded[cast.teams[place]] += 1


@inlined
def _in_play(states: Array, low: int, high: int, places: Array) -> int:
    count = 0
    for place in range(low, high):
        places[count] = place
        count += not states[place] & ABSENT
    return count


@helper
def _weakest(book: Book, states: Array, low: int, high: int) -> int:
    weakest, least = low, 1e300
    for place in range(low, high):
        if not states[place] & ABSENT:
            health = health_of(book, states[place])
            if health < least:
                weakest, least = place, health
    return weakest


@inlined
def _draw(book: Book, row: int, luck: int) -> tuple[int, int]:
    """One outcome of a row, by the alias method, which leaves no branch to be guessed."""
    luck = _advance(luck)
    spot = (luck >> (63 - SHARE_BITS)) * book.cells[row + COUNT]
    column = spot >> SHARE_BITS
    entry = book.cells[row + WIDTH * (column + 1) + ALIAS]
    keeps = spot & ((1 << SHARE_BITS) - 1) < entry >> ALIAS_BITS
    other = entry & ((1 << ALIAS_BITS) - 1)
    return row + WIDTH * (1 + other + keeps * (column - other)), luck


@inlined
def _draw_if_open(book: Book, row: int, luck: int) -> tuple[int, int]:
    """For rows that seldom have more than one outcome."""
    if book.cells[row + COUNT] == 1:
        return row + WIDTH, luck
    return _draw(book, row, luck)


@inlined
def _advance(luck: int) -> int:
    """A linear congruential step. Only the high bits, which are the good ones, decide anything."""
    return wrapped(luck, 6364136223846793005, 1442695040888963407)


@inlined
def _below(count: int, luck: int) -> int:
    return ((luck >> 23) * count) >> 40


@inlined
def _stream(seed: int, fight: int) -> int:
    """SplitMix on 63 bits: each fight has luck of its own, whoever plays it and when."""
    mixed = wrapped(fight, 0x1E3779B97F4A7C15, seed)
    mixed = wrapped(mixed ^ (mixed >> 30), 0x3F58476D1CE4E5B9, 0)
    mixed = wrapped(mixed ^ (mixed >> 27), 0x14D049BB133111EB, 0)
    return mixed ^ (mixed >> 31)
