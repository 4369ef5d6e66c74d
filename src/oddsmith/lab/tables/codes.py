"""Creatures' parts as integers. A part takes bits only as it takes new values."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from oddsmith.engine.chances import Difference
from oddsmith.engine.contract import Parts
from oddsmith.engine.fight import Fighter
from oddsmith.errors import RuleError
from oddsmith.lab.tables.book import FIRST_FREE_BIT, KIND, OUT
from oddsmith.words import suggestion

_LAST_BIT = 62
_MOST_DECODED = 100_000


class OverBudgetError(Exception):
    """The job is too large for this method; the caller falls back on another."""


class TooManyPartsError(OverBudgetError):
    """A creature's state does not fit one integer."""


class Codes:
    """Packs a creature's parts into one integer. Fighters that start alike are one kind.

    As far as `shared_bits` allow, and the `favoured` first, a part has the same codes for every
    kind, so that unlike creatures share the rows in which they are alike. For any other part, code
    0 is the kind's own starting value, and a rule that reads it must know the kind.
    """

    def __init__(
        self, fighters: Sequence[Fighter], favoured: Collection[str], shared_bits: int
    ) -> None:
        firsts = {_kind_of(each): each for each in reversed(fighters)}
        self._numbers = {kind: n for n, kind in enumerate(dict.fromkeys(map(_kind_of, fighters)))}
        self.kinds = [firsts[kind] for kind in self._numbers]
        self.line_up(fighters)
        self._names: tuple[str, ...] = self.kinds[0].parts._fields
        self._fields = [0] * len(self._names)
        self._next_bit = FIRST_FREE_BIT
        self._codes = [[{value: 0} for value in kind.parts] for kind in self.kinds]
        self._values = [[{0: value} for value in kind.parts] for kind in self.kinds]
        self._shared: set[str] = set()
        self._changing: set[int] = set()
        self._decoded: dict[int, Parts] = {}
        self._share(favoured, shared_bits)

    @property
    def version(self) -> tuple[int, int]:
        """A value that changes whenever masks must be worked out again."""
        return len(self._changing), self._next_bit

    @property
    def changing(self) -> int:
        return sum(self._fields[place] for place in self._changing)

    def knows(self, fighters: Iterable[Fighter]) -> bool:
        return all(_kind_of(each) in self._numbers for each in fighters)

    def line_up(self, fighters: Iterable[Fighter]) -> None:
        """Say who stands at each place. All must be of kinds that it `knows`."""
        self._kind_at = [self._numbers[_kind_of(each)] for each in fighters]

    def mask(self, names: Collection[str]) -> int:
        for name in set(names).difference(self._names):
            near = suggestion(name, self._names)
            raise RuleError(f"A rule declares '{name}', but creatures have no such part.{near}")
        fields = sum(self._fields[self._names.index(name)] for name in names) & ~OUT
        return fields if self._shared.issuperset(names) else fields | KIND

    def parts(self, state: int) -> Parts:
        parts = self._decoded.get(state)
        if parts is None:
            if len(self._decoded) > _MOST_DECODED:
                self._decoded.clear()
            coded = zip(self._values[state & KIND], self._fields, strict=True)
            parts = self.kinds[0].parts._make([values[state & field] for values, field in coded])
            self._decoded[state] = parts
        return parts

    def flips(self, state: int, difference: Difference) -> int:
        """The bits to flip to make a difference to a state."""
        flips = 0
        for place, value in difference:
            flips |= self._code(state & KIND, place, value) ^ (state & self._fields[place])
            self._changing.add(place)
        return flips

    def state(self, place: int, parts: Parts) -> int | None:
        """The state of the fighter at a place, or None if some part never had such a value."""
        state = kind = self._kind_at[place]
        for codes, value in zip(self._codes[kind], parts, strict=True):
            if value not in codes:
                return None
            state |= codes[value]
        return state

    def start(self, place: int) -> int:
        state = self.state(place, self.kinds[self._kind_at[place]].parts)
        assert state is not None
        return state

    def _share(self, favoured: Collection[str], shared_bits: int) -> None:
        starts = zip(*(kind.parts for kind in self.kinds), strict=True)
        seen = {
            name: list(dict.fromkeys(each)) for name, each in zip(self._names, starts, strict=True)
        }
        self._fields[self._names.index("out")] = OUT
        seen["out"] = [False, True]
        for name in sorted(seen, key=lambda name: (name not in favoured, len(seen[name]))):
            place, values = self._names.index(name), seen[name]
            bits = self._next_bit - FIRST_FREE_BIT + (len(values) - 1).bit_length()
            if bits <= shared_bits or name == "out":
                codes, decodes = {values[0]: 0}, {0: values[0]}
                for kind in range(len(self.kinds)):
                    self._codes[kind][place], self._values[kind][place] = codes, decodes
                for value in values:
                    self._code(0, place, value)
                self._shared.add(name)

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
            raise TooManyPartsError("its creatures have too many parts that change")
        self._fields[place] |= 1 << self._next_bit
        self._next_bit += 1


def _kind_of(fighter: Fighter) -> Hashable:
    return fighter.side, fighter.parts, fighter.moves
