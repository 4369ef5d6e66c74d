"""Creatures' parts as integers. A part takes bits only as it takes new values."""

from collections.abc import Hashable, Iterable

from oddsmith.engine.chances import Difference
from oddsmith.engine.contract import Parts
from oddsmith.engine.fight import Fighter
from oddsmith.lab.tables.book import FIRST_FREE_BIT, KIND, OUT

_LAST_BIT = 62


class OverBudgetError(Exception):
    """The job is too large for this method; the caller falls back on another."""


class Codes:
    """A kind is a fighter as it starts, and code 0 is its starting value of each part."""

    def __init__(self, fighters: Iterable[Fighter]) -> None:
        self.kinds: list[Fighter] = []
        self.starts: list[int] = []
        known: dict[object, int] = {}
        for fighter in fighters:
            fresh = fighter.parts._replace(out=False)
            kind = known.setdefault((fighter.side, fresh, fighter.moves), len(known))
            if kind == len(self.kinds):
                self.kinds.append(fighter._replace(parts=fresh))
            self.starts.append(kind | OUT * fighter.parts.out)
        self._names: tuple[str, ...] = self.kinds[0].parts._fields
        self._fields = [OUT if name == "out" else 0 for name in self._names]
        self._changing = [self._names.index("out")]
        self._next_bit = FIRST_FREE_BIT
        self._codes = [[{value: 0} for value in kind.parts] for kind in self.kinds]
        self._values = [[{0: value} for value in kind.parts] for kind in self.kinds]
        self._decoded: dict[int, Parts] = {}

    def mask(self, names: Iterable[str]) -> int:
        return KIND | sum(self._fields[self._names.index(name)] for name in set(names)) & ~OUT

    @property
    def bits_used(self) -> int:
        return self._next_bit

    def parts(self, state: int) -> Parts:
        parts = self._decoded.get(state)
        if parts is None:
            fresh, values = self.kinds[state & KIND].parts, self._values[state & KIND]
            changed = list(fresh)
            for place in self._changing:
                changed[place] = values[place].get(state & self._fields[place], True)
            parts = self._decoded[state] = fresh._make(changed)
        return parts

    def flips(self, state: int, difference: Difference) -> int:
        """The bits to flip to make a difference to a state."""
        flips = 0
        for place, value in difference:
            flips |= self._code(state & KIND, place, value) ^ (state & self._fields[place])
        return flips

    def state(self, place: int, parts: Parts) -> int:
        kind = self.starts[place] & KIND
        return kind | self.flips(kind, tuple(enumerate(parts)))

    def _code(self, kind: int, place: int, value: Hashable) -> int:
        codes = self._codes[kind][place]
        code = codes.get(value)
        if code is None:
            if len(codes) >> self._fields[place].bit_count():
                self._widen(place)
            field = self._fields[place]
            # The next larger number that uses only this field's bits.
            code = codes[value] = (next(reversed(codes.values())) - field) & field
            self._values[kind][place][code] = value
        return code

    def _widen(self, place: int) -> None:
        if self._next_bit > _LAST_BIT:
            raise OverBudgetError("its creatures have too many parts that change")
        if not self._fields[place]:
            self._changing.append(place)
        self._fields[place] |= 1 << self._next_bit
        self._next_bit += 1
