"""Options: the dials of a game, each with its meaning and whose idea it is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oddsmith.errors import OddsmithError, UnreadableError, within
from oddsmith.words import listed, plain_dashes, quoted


@dataclass(frozen=True)
class Option:
    """A setting of a game, with `choices`, a `span` or a `read`.

    Its `standing` says whose idea it is: `post`, `base`, `ours` or `house`.
    """

    name: str
    default: object
    meaning: str
    standing: str = "ours"
    choices: tuple[str, ...] = ()
    span: tuple[int, int] = (0, 100)
    read: Callable[[Any], object] | None = None
    example: str = ""

    def value_of(self, given: object) -> object:
        """The value that rules see, from one typed on a command line or read from a file."""
        try:
            return self.parsed(given)
        except OddsmithError as error:
            example = f" For example: {self.name} = {self.example}" if self.example else ""
            raise type(error)(f"Option {self.name}: {error}{example}") from None

    def parsed(self, given: object) -> object:
        """Like `value_of`, but an error gives only the cause, and does not name the option."""
        if self.read:
            return self.read(_unpacked(given))
        return self._choice(given) if self.choices else whole(given, *self.span)

    def as_a_table(self, given: object) -> dict[str, Any]:
        if not isinstance(table := _unpacked(given), dict):
            raise UnreadableError(f"The option {self.name} has no settings of its own.")
        return table

    def _choice(self, given: object) -> str:
        word = str(given).strip().lower().replace("_", "-")
        if "on" in self.choices:
            word = {"true": "on", "yes": "on", "false": "off", "no": "off"}.get(word, word)
        if word not in self.choices:
            raise UnreadableError(f"choose {listed(self.choices, 'or')}, not {quoted(str(given))}.")
        return word


def whole(given: object, least: int, most: int, what: str = "the value") -> int:
    text = plain_dashes(str(given)).strip()
    if not re.fullmatch(r"[-+]?[0-9]{1,12}", text):
        raise UnreadableError(f"{what} must be a whole number, not {quoted(text)}.")
    return within(int(text), least, most, what)


def items_of(given: object, most: int) -> list[object]:
    """A list from a file, or its items with commas between them."""
    items = [item.strip() for item in given.split(",")] if isinstance(given, str) else given
    if isinstance(items, int):
        return [items]
    if not isinstance(items, list | tuple):
        raise UnreadableError("the value must be a list.")
    within(len(items), 0, most, "the length of the list")
    return [] if given == "" else list(items)


def entries_of(given: object) -> dict[str, Any]:
    """The keys and values of a TOML table."""
    if not isinstance(given, dict):
        raise UnreadableError("the value must be a table.")
    return {str(key): value for key, value in given.items()}


def rows_of(given: object, most: int) -> dict[int, str]:
    """A user's own table of text: a list from row 1, or a table by row or range of rows."""
    if not isinstance(given, dict):
        return {row: str(text) for row, text in enumerate(items_of(given, most), 1)}
    rows = {}
    for key, text in entries_of(given).items():
        first, _, last = plain_dashes(key).partition("-")
        low = whole(first, 1, most, "a row")
        for row in range(low, whole(last or first, low, most, "a row") + 1):
            if row in rows:
                raise UnreadableError(f"row {row} is given twice.")
            rows[row] = str(text)
    return rows


def merged(old: object, new: object) -> object:
    """A new value laid over an old one. Tables merge by key at any depth; all else is replaced."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    kept: dict[str, object] = {}
    for key, value in entries_of(old).items():
        rows = _rows_in(key)
        # A range is split into its rows only if the new table has some of them.
        left = [row for row in rows if not any(row in _rows_in(each) for each in new)]
        kept |= {key: value} if len(left) == len(rows) else dict.fromkeys(map(str, left), value)
    spellings = {key.lower(): key for key in kept}
    for key, value in entries_of(new).items():
        key = spellings.get(key.lower(), key)
        kept[key] = merged(kept[key], value) if key in kept else value
    return kept


def _rows_in(key: object) -> range:
    span = re.fullmatch(r"(\d{1,3})(?: ?- ?(\d{1,3}))?", plain_dashes(str(key)))
    return range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)


def _unpacked(given: object) -> object:
    """A list or table typed as text is written as in a rules file."""
    if not (isinstance(given, str) and given.lstrip().startswith(("[", "{"))):
        return given
    import tomllib

    try:
        return tomllib.loads(f"value = {given}")["value"]
    except (ValueError, RecursionError):
        raise UnreadableError(f"{quoted(given)} is not a list or a table.") from None


TARGETING = ("sensible", "random", "focus", "spread")
RETREATS = ("never", "wounded", "first-down", "half-down")
LAB_OPTIONS = (
    Option(
        "targets",
        "sensible",
        "Whom simulated creatures attack: the foe on whom a blow does most good, any standing foe, "
        "the one nearest to going out, or all evenly.",
        choices=TARGETING,
    ),
    Option("targets_a", "same", "Targeting for side A alone.", choices=("same", *TARGETING)),
    Option("targets_b", "same", "Targeting for side B alone.", choices=("same", *TARGETING)),
    Option(
        "retreat",
        "never",
        "When simulated side A runs away: once any of it is at 0 HP, down or away; once any is "
        "down; or once half are.",
        choices=RETREATS,
    ),
    Option("active", 1, "How many of a team are in play at once.", span=(1, 200)),
    Option(
        "switching",
        "on",
        "Whether simulated trainers switch when it pays, or when the one in play can hurt no foe.",
        choices=("on", "off"),
    ),
    Option("switching_a", "same", "Switching for side A alone.", choices=("same", "on", "off")),
    Option("switching_b", "same", "Switching for side B alone.", choices=("same", "on", "off")),
)
