"""What each tool means by a modifier. docs/dice.md sets the differences side by side."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from oddsmith.errors import UnreadableError
from oddsmith.notation.tree import Clamp, Explode, Keep, Modifier, Rank, Reroll, Score, Test
from oddsmith.words import look_up


class Written(NamedTuple):
    """A modifier's argument: in `r2<3`, `most` is 2, `sign` is < and `number` is 3."""

    name: str
    most: int | None
    sign: str
    number: int | None

    def test(self, default: str = "") -> Test:
        if self.number is not None:
            return Test(self.sign or "=", self.number)
        if not default:
            raise UnreadableError(f"{self.name} needs a number, as in {self.name}2.")
        return Test(default)

    def pick(self) -> Test | Rank:
        return (
            Rank(self.sign == "h", self.test().number) if self.sign in ("h", "l") else self.test()
        )


class Margin(NamedTuple):
    test: Test


class Misses(NamedTuple):
    """Foundry's bare `df`: -1 for each die that the count before it failed."""


Meaning = Modifier | Score | Margin | Misses | None
Reader = Callable[[Written], Meaning]


def _keep(highest: bool, drops: bool = False) -> Reader:
    return lambda it: Keep((Rank(highest, 1 if it.number is None else it.number),), drops)


def _reroll(once: bool) -> Reader:
    return lambda it: Reroll((it.test("lowest"),), once, it.most)


def _explode(**how: bool) -> Reader:
    return lambda it: Explode((it.test("highest"),), most=it.most, **how)


def _score(way: Literal["counts", "off", "deducts", "negates"], default: str) -> Reader:
    return lambda it: Score(it.test(default), way)


def _clamp(is_floor: bool) -> Reader:
    return lambda it: Clamp(it.test().number, is_floor)


_KEEPS = {
    **dict.fromkeys(["k", "kh"], _keep(True)),
    **dict.fromkeys(["d", "dl"], _keep(False, drops=True)),
    "kl": _keep(False),
    "dh": _keep(True, drops=True),
}
_CLAMPS = {"min": _clamp(True), "max": _clamp(False)}
_BANGS: dict[str, Reader] = {
    "!": _explode(),
    "!!": _explode(compounds=True),
    "!p": _explode(penetrates=True),
    "!!p": _explode(compounds=True, penetrates=True),
    "r": _reroll(once=False),
    "ro": _reroll(once=True),
    "f": _score("off", "lowest"),
}
_NO_EFFECT: Reader = lambda it: None  # noqa: E731

_SIGN, _NUMBER = r"(?:[<>]=?|==?)", r"(?:\s*\d+)?"
# A comparison belongs to a modifier that it touches. After a space, it compares the total.
_CONDITION = rf"(?:{_SIGN}\s*-?\d+|\s*\d+)?"
_COUNTED = rf"(?:\s*{_SIGN}\s*-?\d+|\s*\d+)?"


class Dialect(NamedTuple):
    name: str
    modifiers: Mapping[str, Reader]
    condition: str = _CONDITION
    slash: str = "/"
    # Whether neighbours of a kind, as in r1r4, are one modifier with either condition.
    joins: bool = True

    def pattern(self) -> str:
        def argument(name: str) -> str:
            if self.name == "avrae":
                return self.condition
            if name in (*_KEEPS, *_CLAMPS):
                return _NUMBER
            if name in ("even", "odd", "s", "sa", "sd"):
                return ""
            return _COUNTED if name in ("cs", "cf", "f", "r", "rr", "ro") else self.condition

        def spelled(name: str) -> str:
            # After a space, x is times, and != is "not equal".
            guard = r"(?<!\s)" if name == "x" else r"(?!(?<=\s)!=)" if name == "!" else ""
            capped = r"(?:\d+(?=[<>=]))?" if self.name == "foundry" and name[0] in "rx" else ""
            return guard + re.escape(name) + capped + argument(name)

        return "|".join(map(spelled, sorted(self.modifiers, key=len, reverse=True)))

    def read(self, text: str) -> Meaning:
        text = "".join(text.lower().split())
        name = max((name for name in self.modifiers if text.startswith(name)), key=len)
        found = re.fullmatch(r"(?:(\d+)(?=[<>=]))?([<>=hl]*)(-?\d+)?", text[len(name) :])
        assert found
        most, sign, number = found.groups()
        written = Written(
            name, int(most) if most else None, self.sign(sign), int(number) if number else None
        )
        return self.modifiers[name](written)

    def sign(self, written: str) -> str:
        if self.name == "roll20" and written in ("<", ">"):
            return f"{written}="
        return "=" if written == "==" else written


OURS = Dialect(
    "oddsmith",
    {**_KEEPS, **_CLAMPS, **_BANGS, "rr": _reroll(once=False), "cs": _score("counts", "highest")},
    slash="÷",
)
ROLL20 = Dialect(
    "roll20",
    # Its cs and cf only colour critical rolls, and s only sorts.
    {**_KEEPS, **_BANGS, **dict.fromkeys(["cs", "cf", "s", "sa", "sd"], _NO_EFFECT)},
)
FOUNDRY = Dialect(
    "foundry",
    {
        **_KEEPS,
        **_CLAMPS,
        "r": _reroll(once=True),
        "rr": _reroll(once=False),
        "x": _explode(),
        "xo": _explode(once=True),
        "cs": _score("counts", "highest"),
        "cf": _score("counts", "lowest"),
        "df": lambda it: Misses() if it.number is None else Score(it.test(), "deducts"),
        "sf": _score("negates", "lowest"),
        "even": _score("counts", "even"),
        "odd": _score("counts", "odd"),
        "ms": lambda it: Margin(it.test()),
    },
    joins=False,
)
AVRAE = Dialect(
    "avrae",
    {
        "k": lambda it: Keep((it.pick(),)),
        "p": lambda it: Keep((it.pick(),), drops=True),
        "rr": lambda it: Reroll((it.pick(),)),
        "ro": lambda it: Reroll((it.pick(),), once=True),
        "ra": lambda it: Explode((it.pick(),), once=True, most=1),
        "e": lambda it: Explode((it.pick(),)),
        "mi": _clamp(True),
        "ma": _clamp(False),
    },
    condition=r"[hl<>]?\d+",
)
DIALECTS = {dialect.name: dialect for dialect in (OURS, ROLL20, FOUNDRY, AVRAE)}


def dialect_named(name: str | None) -> Dialect:
    return look_up(name or os.environ.get("ODDSMITH_DIALECT") or OURS.name, DIALECTS, "dialect")
