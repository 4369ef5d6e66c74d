"""The referee's turn over tables, in three phases: `begin`, `move` and `close`."""

from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import (
    MISSING,
    PENDING,
    STANDING,
    Board,
    blow_row,
    change,
    in_play,
    is_decided,
    places_of,
    recalled_blow_row,
    seen,
)
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.choose import declare
from oddsmith.lab.step.landing import (
    ENTERS,
    TURN_STARTS,
    land,
    land_and_follow_up,
    land_what_is_due,
    pay,
    trigger,
)
from oddsmith.lab.step.luck import Luck, draw_if_open
from oddsmith.lab.step.weigh import FOE
from oddsmith.lab.tables.book import (
    A_WON,
    ABSENT,
    ACTOR,
    B_WON,
    BEGIN,
    BEGINNER,
    BENCHED,
    CHANGE,
    CHANGING,
    CLOSE,
    ENDER,
    ENDING,
    IDLE,
    IS_IDLE,
    KEEP,
    KEEPER,
    LANDING_BITS,
    LEADER,
    LOSES_TURN,
    MAY_ACT,
    NERVE,
    NERVY,
    NEXT_CLOCK,
    ON_ACTOR,
    ON_TARGET,
    OPEN,
    OUT,
    RANK,
    RANK_BITS,
    SPREADS,
    STANDING_BITS,
    STARTER,
    STARTING,
    TRIGGERS,
    UPKEEP,
    VERSION,
    Book,
    find,
)


@inlined
def open_fight(book: Book, cast: Cast, board: Board, luck: Luck) -> int:
    """Roll who goes first, and return the first clock."""
    ambushing = 0
    for place in range(cast.size if cast.has_ambush else 0):
        if cast.ambushes[place] and not board.states[place] & ABSENT:
            ambushing |= 1 << int(place >= cast.first_b)
    row = find(book, OPEN, ambushing, 0, 0)
    clock: int = book.rows.cells[draw_if_open(book, luck, row) + NEXT_CLOCK]
    return clock


@inlined
def resume(cast: Cast, board: Board) -> int:
    """Take up a turn that is under way, in place of `begin`. Returns how many may act."""
    actors = 0
    for place in range(cast.size):
        board.actors[actors] = place
        actors += cast.waiting[place]
        board.ranks[place] = cast.pending_ranks[place]
        board.landings[place] = cast.pending_landings[place]
        board.backlashes[place] = cast.pending_backlashes[place]
        board.strikers[place] = cast.pending_strikers[place]
        board.sums[PENDING] |= board.ranks[place]
    return actors


@inlined
def begin(book: Book, cast: Cast, board: Board, luck: Luck, clock: int) -> int:
    """Start a side's turn: list those who may act, and return how many there are."""
    cells, has_triggers = book.rows.cells, book.masks[TRIGGERS] != 0
    for place in range(cast.size if has_triggers else 0):
        trigger(book, cast, board, luck, ENTERS, place)
    present = in_play(cast, board, clock & 1, board.actors)
    as_they_started = not book.masks[BEGINNER] & book.masks[CHANGING]
    is_idle = as_they_started and cells[find(book, IDLE, clock, 0, 0) + IS_IDLE]
    if is_idle and not book.masks[UPKEEP]:
        return present
    actors = 0
    for i in range(present):
        place = board.actors[actors] = board.actors[i]
        if book.masks[UPKEEP] and not is_decided(board):
            land_what_is_due(book, cast, board, luck, STARTING, STARTER, place)
            if has_triggers:
                trigger(book, cast, board, luck, TURN_STARTS, place)
        may_act = not (board.states[place] & OUT or is_decided(board))
        if may_act and not is_idle:
            row = find(book, BEGIN, clock, seen(book, board, place, BEGINNER), 0)
            outcome = draw_if_open(book, luck, row)
            may_act = cells[outcome + MAY_ACT] != 0
            change(cast, board, place, cells[outcome + CHANGE])
        if may_act and book.masks[UPKEEP]:
            row = find(book, KEEP, 0, seen(book, board, place, KEEPER), 0)
            may_act = not cells[draw_if_open(book, luck, row) + LOSES_TURN]
        actors += may_act
        if has_triggers:
            land_and_follow_up(book, cast, board, luck, 0, place)
    return _without_the_fallen(board, actors) if has_triggers else actors


@inlined
def _without_the_fallen(board: Board, actors: int) -> int:
    left = 0
    for i in range(0 if is_decided(board) else actors):
        place = board.actors[left] = board.actors[i]
        left += not board.states[place] & OUT
    return left


@inlined
def move(book: Book, cast: Cast, board: Board, luck: Luck, clock: int, actors: int) -> None:
    """Everyone declares, then acts; then what is pending lands."""
    foes = in_play(cast, board, 1 - (clock & 1), board.foes)
    if foes:
        declare(book, cast, board, luck, clock, actors, foes)
        for i in range(actors):
            _act(book, cast, board, luck, i, foes)
            if is_decided(board):
                break
    if board.sums[PENDING]:
        board.sums[PENDING] = 0
        for place in range(cast.size):
            if board.ranks[place]:
                board.ranks[place] = 0
                landing, backlash = board.landings[place], board.backlashes[place]
                _land_blow(book, cast, board, luck, landing, place, backlash, board.strikers[place])


@inlined
def close(book: Book, cast: Cast, board: Board, luck: Luck, clock: int) -> int:
    """End each creature's turn, fill empty places, and return the next clock or the winner."""
    side = clock & 1
    if book.masks[UPKEEP] and not is_decided(board):
        for i in range(in_play(cast, board, side, board.actors)):
            land_what_is_due(book, cast, board, luck, ENDING, ENDER, board.actors[i])
    if cast.active:
        fill_places(cast, board)
    standing = board.sums[STANDING + 1 - side]
    if not standing:
        return B_WON if side else A_WON
    if not board.sums[STANDING + side]:
        return A_WON if side else B_WON
    low, high = places_of(cast, 1 - side)
    leader = 0
    for at in range(high - 1, low - 1, -1):
        leader = leader if board.states[cast.leaders[at]] & OUT else cast.leaders[at]
    if book.masks[NERVY] & book.masks[CHANGING] and standing > 1:
        leader = _boldest(book, board, low, high)
    troop = standing | board.sums[MISSING + 1 - side] << STANDING_BITS
    troop |= book.masks[VERSION] << 2 * STANDING_BITS
    row = find(book, CLOSE, clock, seen(book, board, leader, LEADER), troop)
    after: int = book.rows.cells[draw_if_open(book, luck, row) + NEXT_CLOCK]
    return after


@inlined
def _act(book: Book, cast: Cast, board: Board, luck: Luck, i: int, foes: int) -> None:
    actor, chosen, target = board.actors[i], board.moves[i], board.targets[i]
    cells, harm, struck = book.rows.cells, 0, False
    for _ in range(cast.blows[chosen]):
        if board.states[actor] & OUT:
            break
        me = seen(book, board, actor, ACTOR)
        row = recalled_blow_row(book, board, chosen, me, actor, target)
        if cells[row + SPREADS] and cast.reaches[chosen] == FOE:
            for other in range(foes):
                row = blow_row(book, board, chosen, me, board.foes[other])
                if cells[row + SPREADS] and not board.states[board.foes[other]] & OUT:
                    harm += _strike(book, cast, board, luck, row, actor, board.foes[other])
                    struck = True
                    me = seen(book, board, actor, ACTOR)
        elif not board.states[target] & OUT:
            harm += _strike(book, cast, board, luck, row, actor, target)
            struck = True
    if cast.is_elaborate[chosen] and struck:
        pay(book, cast, board, luck, chosen, harm, actor)


@inlined
def _strike(
    book: Book, cast: Cast, board: Board, luck: Luck, row: int, actor: int, target: int
) -> int:
    """Returns its harm, if the move is elaborate."""
    cells, blow = book.rows.cells, draw_if_open(book, luck, row)
    on_actor = cells[blow + ON_ACTOR] & ((1 << LANDING_BITS) - 1)
    if on_actor:
        land_and_follow_up(book, cast, board, luck, on_actor, actor)
    landing, backlash = cells[blow + ON_TARGET], cells[blow + ON_ACTOR] >> LANDING_BITS
    rank = cells[blow + RANK] & ((1 << RANK_BITS) - 1)
    if not rank:
        _land_blow(book, cast, board, luck, landing, target, backlash, actor)
    elif rank > board.ranks[target] or not board.ranks[target]:
        board.ranks[target], board.landings[target] = rank, landing
        board.backlashes[target], board.strikers[target] = backlash, actor
        board.sums[PENDING] = 1
    harm: int = cells[blow + RANK] >> RANK_BITS
    return harm


@inlined
def _land_blow(
    book: Book,
    cast: Cast,
    board: Board,
    luck: Luck,
    landing: int,
    target: int,
    backlash: int,
    actor: int,
) -> None:
    if not board.states[target] & OUT:
        land(book, cast, board, luck, landing, target)
        if backlash | book.masks[TRIGGERS]:
            land_and_follow_up(book, cast, board, luck, backlash, actor)


@helper
def _boldest(book: Book, board: Board, low: int, high: int) -> int:
    boldest, most = -1, 0.0
    for place in range(low, high):
        if not board.states[place] & OUT:
            nerve = book.reals[find(book, NERVE, 0, seen(book, board, place, NERVY), 0)]
            if nerve > most or boldest < 0:
                boldest, most = place, nerve
    return boldest


@helper
def fill_places(cast: Cast, board: Board) -> None:
    states, fielded, teams = board.states, board.fielded, cast.teams
    for place in range(cast.size):
        fielded[place] = 0
    for place in range(cast.size):
        fielded[teams[place]] += not states[place] & ABSENT
    for place in range(cast.size):
        if states[place] & ABSENT == BENCHED and fielded[teams[place]] < cast.active:
            states[place] ^= BENCHED
            fielded[teams[place]] += 1
