"""Spells by name, as in `spells: sleep, magic missile`."""

import re
from collections.abc import Callable, Iterable

from oddsmith.games.odd.signatures import OddRules
from oddsmith.words import fold

# A spell that has no ruling is noted like this.
UNKNOWN = "spell: {}"

_LIST = re.compile(r"spell(?:book)?s?(?:: ?(.+)| ?\((.+)\))", re.I)
_NAME = re.compile(r"[^\W\d_]+(?:[ '’/-][^\W\d_]+){0,3}")


def with_spells_written(
    pieces: Iterable[str], rules: OddRules, is_a_rule: Callable[[str], bool]
) -> list[str]:
    """The pieces of a stat line, with each listed spell as a move or as a note.

    Commas cut a list up, so it goes on until a piece is no name, or `is_a_rule` of its own.
    """
    written, is_listing = [], False
    for piece in pieces:
        found = _LIST.fullmatch(piece)
        names = names_in(found[1] or found[2]) if found else []
        if not found and is_listing and not is_a_rule(piece):
            names = names_in(piece)
        written += [spell_move(it, rules) or UNKNOWN.format(it) for it in names] or [piece]
        is_listing = bool(names) and not (found and found[2])
    return written


def names_in(text: str) -> list[str]:
    """The names in a list, or none if it holds anything else."""
    names = [name for name in re.split(r", (?:and )?| and | & ", text.removeprefix("and ")) if name]
    return names if all(map(_NAME.fullmatch, names)) else []


def spell_move(name: str, rules: OddRules) -> str:
    """A spell as a stat line's move, or "" if these rules have no ruling for it."""
    known = {fold(each): (each, words) for each, words in rules.options.spells.items()}
    name, words = known.get(fold(name), ("", ""))
    magic = ", magic" if "magic" in rules.options.tags else ""
    name = name if _NAME.fullmatch(name) else f'"{name}"'
    return f"{name} ({words}{magic}, once)" if words else ""
