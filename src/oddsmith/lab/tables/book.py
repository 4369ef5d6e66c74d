"""The layout of the tables, and how to look a row up.

A creature's state is one integer: its kind, two flags, and a code for each part that has changed.
A row is keyed by states masked down to the parts that its rule reads. A change is the bits to flip.
"""

from typing import NamedTuple

from oddsmith.lab.kernels.running import Array, inlined, wrapped

KIND, OUT, BENCHED, FIRST_FREE_BIT = 1023, 1 << 10, 1 << 11, 12

# A row's tag is one of these, plus TABLES times the number of its clock, move or landing.
OPEN, BEGIN, BLOW, LAND, CLOSE, HEALTH, SETUP, ADVICE, IDLE = range(1, 10)
TABLES = 16

# Places in `masks`. A landing's mask is at LANDINGS plus its number.
BEGINNER, ACTOR, TARGET, LEADER, HEALTHY, SCHEMER, SURVIVOR, LANDINGS = range(8)

# A clock's number is 4 * its index, plus its side, plus this if it begins a round. A negative one
# is -1 minus the winning side.
NEW_ROUND = 2

# A row in `cells` is a header and then its outcomes, WIDTH cells each. The header holds their
# count and a flag; an outcome holds its alias entry and three values. At the same
# places, `reals` holds the row's worth and each outcome's chance.
WIDTH = 4
COUNT, FLAG = 0, 1
ALIAS, FIRST, SECOND, THIRD = 0, 1, 2, 3
# An alias entry: the share of its column that an outcome keeps, then who gets the rest.
SHARE_BITS, ALIAS_BITS = 40, 22

SLOT = 4  # tag, x, y, row
MOST_LACKS = 2048


class Book(NamedTuple):
    slots: Array
    cells: Array
    reals: Array
    masks: Array
    # How many look-ups have failed, then the tag, x and y of each, while there is room.
    lacks: Array


@inlined
def scatter(tag: int, x: int, y: int) -> int:
    mixed = wrapped(y, 0x2545F4914F6CDD1D, wrapped(tag, 0x1B873593A3C59AC3, 0))
    return wrapped(x, 0x5851F42D4C957F2D, mixed) >> 38


@inlined
def slot_of(slots: Array, tag: int, x: int, y: int) -> int:
    """Where a key is, or the empty slot where it belongs."""
    last = len(slots) - SLOT
    at = scatter(tag, x, y) & last
    while (slots[at] ^ tag) | (slots[at + 1] ^ x) | (slots[at + 2] ^ y) and slots[at]:
        at = (at + SLOT) & last
    return at


@inlined
def find(book: Book, tag: int, x: int, y: int) -> int:
    """A row. One that is lacking is noted, and stood in for by row 0, in which nothing happens."""
    row: int = book.slots[slot_of(book.slots, tag, x, y) + 3]
    if row == 0:
        lacks = book.lacks
        if lacks[0] < MOST_LACKS:
            at = 1 + 3 * lacks[0]
            lacks[at], lacks[at + 1], lacks[at + 2] = tag, x, y
        lacks[0] += 1
    return row


@inlined
def begin_row(book: Book, clock: int, me: int) -> int:
    """Outcomes: whether it may act, and its change."""
    return find(book, BEGIN + TABLES * clock, me & book.masks[BEGINNER], 0)


@inlined
def begins_idly(book: Book, clock: int) -> bool:
    """Whether `begin` is known to let everyone act, unchanged."""
    if book.masks[BEGINNER] != KIND:
        return False
    return bool(book.cells[find(book, IDLE + TABLES * clock, 0, 0) + FLAG])


@inlined
def blow_row(book: Book, move: int, actor: int, target: int) -> int:
    """Flag: spreads. Worth: mean harm. Outcomes: landing on target, landing on actor, rank."""
    return find(book, BLOW + TABLES * move, actor & book.masks[ACTOR], target & book.masks[TARGET])


@inlined
def land_row(book: Book, landing: int, me: int) -> int:
    """Outcomes: its change, and the marks that it takes."""
    if landing == 0 or me & OUT:
        return 0
    return find(book, LAND + TABLES * landing, me & book.masks[LANDINGS + landing], 0)


@inlined
def close_row(book: Book, clock: int, leader: int, standing: int) -> int:
    """Outcomes: the next clock, or the winner."""
    return find(book, CLOSE + TABLES * clock, leader & book.masks[LEADER], standing)


@inlined
def health_of(book: Book, me: int) -> float:
    health: float = book.reals[find(book, HEALTH, me & book.masks[HEALTHY], 0)]
    return health


@inlined
def end_of(book: Book, row: int) -> int:
    """The place after a row's last outcome."""
    count: int = book.cells[row + COUNT]
    return row + WIDTH * (count + 1)
