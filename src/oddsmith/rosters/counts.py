"""Head counts, as people type them and as adventures print them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from oddsmith.engine.contract import HeadCount
from oddsmith.engine.fight import MOST_A_SIDE
from oddsmith.errors import LimitError, within
from oddsmith.words import plain_dashes, quoted

_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ROLLED = r"\d{0,2}d\d{1,3}(?: ?[-+] ?\d{1,2})?|\d{1,2}-\d{1,3}"
NUMBER = rf"(?:{_ROLLED}|\d{{1,3}}|{'|'.join(_WORDS)})"

_TIMES = re.compile(r"\s*+(\d{1,30}) ?(?:[xX](?:\s++|(?=[A-Z][a-z]))|×\s*+)(\S.*)", re.S)
_ROLLED_TIMES = re.compile(
    r"\s*+(\d{0,9})d(\d{1,9})(?: ?([-+]) ?(\d{1,9}))? ?(?:x\s++|×\s*+)(\S.*)", re.S | re.I
)
_TIMES_AFTER = re.compile(r"(.+?)(?: [x×] ?(\d{1,9})| ?[(\[](?:[x×] ?(\d+)|(\d+) ?[x×])[)\]])")
_BEFORE = re.compile(rf"(?P<number>{NUMBER})x? (?P<name>[^\W\d].*)", re.I)
_AFTER = re.compile(rf"(?P<name>.+?) ?\((?P<number>{_ROLLED}|\d{{1,3}})\)", re.I)
_NUMBER_FIRST = re.compile(r"(\d+) (\D+)")
# Past this, a number in brackets is more likely an age or a page.
_MOST_IN_BRACKETS = 20
_PLURALS = {
    "ves": ("f", "fe"),
    "ies": ("y",),
    "men": ("man",),
    "ice": ("ouse",),
    "eese": ("oose",),
    "ren": ("",),
    "es": ("",),
    "s": ("",),
}
_PLURAL = re.compile(r"\w*(?:[^su'’]s|men|folk|[lm]ice|geese|children|sheep|fish|people)", re.I)
_AFTER_THE_NOUN = re.compile(r" (?:of|with|in|on|from|at|-) | ?[,(]")


class Counted(NamedTuple):
    """`remark` says how a number was taken, unless it was written with an x.

    A rolled head count stays in front of the name, for `rolled_times`.
    """

    heads: int
    name: str
    remark: str = ""


def times(text: str) -> Counted:
    """`3x Wolf` is three of Wolf, and no other number is a count."""
    found = _TIMES.fullmatch(text)
    return Counted(checked(int(found[1])), found[2]) if found else Counted(1, text)


def rolled_times(text: str) -> tuple[HeadCount | None, str]:
    """`2d4x Wolf` is so many of Wolf."""
    if not (found := _ROLLED_TIMES.fullmatch(text)):
        return None, text
    dice, sides, sign, bonus, name = found.groups()
    count = HeadCount(int(dice or 1), int(sides), int(sign + bonus) if sign else 0)
    if not 1 <= count.dice + count.bonus < count.most <= MOST_A_SIDE:
        raise LimitError(
            f"A rolled head count must vary, and stay from 1 to {MOST_A_SIDE}, unlike {count}."
        )
    return count, name


def without_count(text: str) -> str:
    """`3x Wolf` and `d4x Wolf` are both of Wolf."""
    return rolled_times(times(text).name)[1]


def checked(count: int) -> int:
    return within(count, 1, MOST_A_SIDE, "A head count")


def head_count(text: str, *, certain: bool = False, doubtful: bool = False) -> Counted:
    """A number in a name is `certain` to count if the rest names a creature that we know.

    It is `doubtful` among names that are numbered to tell them apart.
    """
    if (plain := times(text)).name != text or _ROLLED_TIMES.fullmatch(text):
        return plain
    if found := _TIMES_AFTER.fullmatch(text):
        return Counted(checked(int(found[2] or found[3] or found[4])), found[1])
    before = _BEFORE.fullmatch(plain_dashes(text))
    if not (found := before or _AFTER.fullmatch(plain_dashes(text))):
        return plain
    number, name = found["number"].lower(), text[slice(*found.span("name"))]
    if re.fullmatch(_ROLLED, number):
        # A range may be a row of a table, and dice after a name may be its damage.
        if "d" in number and "-" not in number and (before or certain or is_plural(name)):
            rolled = f"{number.replace(' ', '')}x {name}"
            return Counted(1, rolled, f"{quoted(text)} is read as {rolled}.")
        advice = f"For a head count, write it like 3x {name} or 2d4x {name}"
        return Counted(1, name, f"{quoted(text)} is read as one creature. {advice}.")
    count = _WORDS.index(number) + 1 if number in _WORDS else int(number)
    fits = (count == 1 or is_plural(name)) if before else count <= _MOST_IN_BRACKETS
    likely = fits and number.isdecimal() and not doubtful
    if 1 <= count <= MOST_A_SIDE and (certain or likely):
        return Counted(count, name, f"{quoted(text)} is read as {count}x {name}.")
    question = f"Is its number a head count? If so, write {count}x {name}"
    return Counted(1, text, f"{quoted(text)} is read as one creature. {question}.")


def labels_among(names: Sequence[str], headings: Iterable[str]) -> set[str]:
    """Names whose number only tells them apart: "Guard (2)", "2 Silas", or a room's."""
    given = set(names)
    numbered = (found for name in names if (found := _AFTER.fullmatch(name)))
    labels = {it[0] for it in numbered if {f"{it['name']} (1)", f"{it['name']} (2)"} <= given}
    rooms = [found for heading in headings if (found := _NUMBER_FIRST.fullmatch(heading))]
    if any(room[1] != "1" and not is_plural(room[2]) for room in rooms):
        labels.update(room[0] for room in rooms)
    items = [found for name in names if (found := _NUMBER_FIRST.fullmatch(name))]
    counts_up = all(item[1] == str(place) for place, item in enumerate(items, 1))
    if counts_up and any(_may_be_one(item[2]) for item in items[1:]):
        labels.update(item[0] for item in items)
    return labels


def _may_be_one(name: str) -> bool:
    """Silas and Carlos only look plural."""
    return not is_plural(name) or name.endswith(("as", "is", "os"))


def looks_counted(text: str) -> bool:
    """Such as `3 Goblins` or `Goblin x3`, and unlike `10 feet tall`."""
    name = r"[A-Z][\w'’-]*+(?: [\w'’-]++){0,2}"
    return bool(re.fullmatch(rf"(?:\d++ ?x? {name}|{name} \(?x ?\d++\)?)(?: \(.*\))?,?", text))


def is_plural(name: str) -> bool:
    noun = _AFTER_THE_NOUN.split(name)[0].rpartition(" ")[2].rpartition("-")[2]
    return _PLURAL.fullmatch(noun) is not None


def says_several(name: str) -> bool:
    """Whether a name is surely plural, as Wolves is and Silas and Catfish are not."""
    return is_plural(name) and not re.search(r"(?:as|is|os|fish|sheep)$|\d", name.lower())


def singulars(name: str) -> Iterator[str]:
    """What a plural might be the plural of."""
    for ending, stems in _PLURALS.items():
        if name.lower().endswith(ending):
            yield from (name[: -len(ending)] + stem for stem in stems)
