"""The layout of the tables, and how to look a row up.

A creature's state is one integer: its kind, six flags, and a code for each part. A row is keyed
by states masked down to the parts that its rule reads. A change is the bits to flip.
"""

from typing import NamedTuple

from oddsmith.engine import fates
from oddsmith.lab.kernels.source import Array, inlined
from oddsmith.lab.tables.index import KEY, Index, has_key, record_of, scattered

KIND, BENCHED = 1023, 1 << 11
OUT, DEAD, DYING, FLED = fates.OUT, fates.DEAD, fates.DYING, fates.FLED
FATE = OUT | DEAD | DYING | FLED
# One who has not come to this fight is OUT as well, and does not count among its side.
AWAY, FIRST_FREE_BIT = 1 << 13, 16
ABSENT = OUT | BENCHED

# A row's tag is its topic, plus TOPICS times the number of its clock, move or landing.
OPEN, BEGIN, IDLE, BLOW, LAND, CLOSE, HEALTH, SETUP = range(1, 9)
STARTING, KEEP, ENDING, AVAILABLE, PAY, PROMISE, PRICE, NERVE, WITHDRAW, TRIGGER = range(9, 19)
WOUND, FLEE = 19, 20
TOPICS = 32

# Places in `masks`. CHANGING has the parts that have been seen to change. UPKEEP is 0 while nothing
# can happen to anyone as a turn starts or ends, and TRIGGERS while nobody has a trigger. A
# landing's mask is at LANDINGS plus its number. PROMISES_AT has the place of the first move's mask.
BEGINNER, ACTOR, TARGET, LEADER, HEALTHY, SURVIVOR, SCHEMER = range(7)
STARTER, KEEPER, ENDER, USER, PAYER, PRICED, NERVY, WITHDRAWN, TRIGGERER = range(7, 16)
WOUNDABLE, FLEER, CHANGING, UPKEEP, TRIGGERS, PROMISES_AT, VERSION, LANDINGS = range(16, 24)

# A clock's number is 4 * its index, plus its side, plus NEW_ROUND if it begins a round. In place
# of a clock there may be one of the others.
NEW_ROUND = 2
A_WON, B_WON, UNOPENED = -1, -2, -3

# A row is its key, the count of its outcomes and one answer; then the outcomes, WIDTH cells each.
# At the same places, `reals` holds the row's worth and each outcome's chance.
COUNT, ANSWER, HEADER, WIDTH = KEY, KEY + 1, KEY + 2, 4
SPREADS = IS_IDLE = SETUP_MOVE = IS_SPENT = IS_WOUNDED = LANDING = FLIPS = ANSWER
# In `reals`, a BLOW row says here whether only the highest of such blows lands.
COMPETES = 1
# An outcome's first cell is for the alias method: its share of its column, and who has the rest.
ALIAS, SHARE_BITS, ALIAS_BITS = 0, 40, 22
NEXT_CLOCK = 1  # OPEN and CLOSE
CHANGE, MAY_ACT, MARKS, NEXT_LANDING = 1, 2, 2, 3  # BEGIN and LAND
LOSES_TURN = IS_AWAY = 1  # KEEP and FLEE
ON_TARGET, ON_ACTOR, RANK = 1, 2, 3  # BLOW and TRIGGER
# A CLOSE row's key has how many are standing; above these bits, how many are away; and above as
# many again, the VERSION of the fight from `masks`, since no other row differs between versions.
STANDING_BITS = 8
# An elaborate move's blow has its harm in the same cell as its rank, above these bits.
RANK_BITS = 32
# A blow has its backlash in the same cell as its landing on the actor, above these bits.
LANDING_BITS = 32

MOST_LACKS = 2048
# In one landing. It bounds the draws that a phase can make.
MOST_EFFECTS = 64


class Book(NamedTuple):
    rows: Index
    reals: Array
    masks: Array
    # How many look-ups have failed, then MOST_LACKS places for their keys. A key's place is its
    # hash, so that it is listed once. One that is overwritten will be asked for again.
    lacks: Array


@inlined
def find(book: Book, topic: int, number: int, x: int, y: int) -> int:
    """Look a row up. A missing one is noted in `lacks`, and row 0, which does nothing, is given."""
    tag = topic + TOPICS * number
    row = record_of(book.rows, tag, x, y)
    if row == 0:
        lacks, at = book.lacks, 1 + KEY * (scattered(tag, x, y) & (MOST_LACKS - 1))
        lacks[at], lacks[at + 1], lacks[at + 2] = tag, x, y
        lacks[0] += 1
    return row


@inlined
def is_row(book: Book, row: int, topic: int, number: int, x: int, y: int) -> bool:
    return has_key(book.rows.cells, row, topic + TOPICS * number, x, y)
