"""A hash table for kernels. A record's key is its own first three cells."""

from typing import NamedTuple

from oddsmith.lab.kernels.source import Array, inlined, wrapped

KEY = 3
_TAG_MIXER, _MIXER, _SCATTERER = 0x61C88647, 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


class Index(NamedTuple):
    """A slot holds where a record starts in `cells`. It is 0 if empty, so none is found at 0."""

    slots: Array
    last: int  # the last slot; their number is a power of 2
    cells: Array


@inlined
def has_key(cells: Array, at: int, tag: int, x: int, y: int) -> bool:
    return not (cells[at] ^ tag) | (cells[at + 1] ^ x) | (cells[at + 2] ^ y)


@inlined
def scattered(tag: int, x: int, y: int) -> int:
    """A key's hash, of 26 bits."""
    return wrapped(x ^ wrapped(y, _MIXER, tag * _TAG_MIXER), _SCATTERER, 0) >> 37


@inlined
def slot_of(index: Index, tag: int, x: int, y: int) -> int:
    """The slot that has this key, or the empty one where it belongs."""
    slots, last, cells = index
    slot = scattered(tag, x, y) & last
    while not has_key(cells, slots[slot], tag, x, y) and slots[slot]:
        slot = (slot + 1) & last
    return slot


@inlined
def record_of(index: Index, tag: int, x: int, y: int) -> int:
    """Where the record with this key starts, or 0."""
    at: int = index.slots[slot_of(index, tag, x, y)]
    return at


@inlined
def enter(index: Index, at: int) -> None:
    cells = index.cells
    index.slots[slot_of(index, cells[at], cells[at + 1], cells[at + 2])] = at
