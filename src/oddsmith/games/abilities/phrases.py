"""How a chance, a condition's ending and a limit on uses are written and read."""

import re
from collections.abc import Collection

from oddsmith.errors import UnreadableError, within
from oddsmith.games.damage import DAMAGE, Damage, read_damage
from oddsmith.words import counted, quoted

MOST_TURNS, MOST_USES = 100, 100

# What ends a condition: so many turns, perhaps rolled; a save of this name; or with 0, the end of
# the fight.
Ending = int | Damage | str
Chance = tuple[int, int]

CHANCE = r"(\d{1,9}) ?%|(\d{1,9})[ -]in[ -](\d{1,9})"


def read_save(text: str, saves: Collection[str]) -> str | None:
    return next((save for save in saves if save.lower() == text), None)


def read_ending(text: str, saves: Collection[str]) -> Ending | None:
    text = text.strip().lower()
    if turns := re.fullmatch(r"(\d{1,9}) (?:turn|round)s?", text):
        return within(int(turns[1]), 1, MOST_TURNS, "The number of turns")
    if turns := re.fullmatch(rf"({DAMAGE}) (?:turn|round)s?", text):
        rolled = read_damage(turns[1])
        within(rolled.highest, 1, MOST_TURNS, "The number of turns")
        return rolled
    if text in ("the fight", "fight"):
        return 0
    return read_save(text, saves)


def ending_in_words(ends: Ending) -> str:
    if isinstance(ends, str):
        return f"until {ends}"
    if isinstance(ends, Damage):
        return f"for {ends} turns"
    return f"for {counted(ends, 'turn')}" if ends else "for the fight"


def read_chance(text: str) -> Chance:
    found = re.fullmatch(CHANCE, text.strip())
    if not found:
        raise UnreadableError(f'{quoted(text)} is no chance. Write it like "1 in 4" or "30%".')
    out_of = within(int(found[3] or 100), 1, 100, f"The die for '{text}'")
    return within(int(found[1] or found[2]), 1, out_of, f"The chance in '{text}'"), out_of


def chance_in_words(chance: Chance) -> str:
    times, out_of = chance
    return f"{times}%" if out_of == 100 else f"{times} in {out_of}"


def read_uses(text: str) -> int:
    """The number of uses in a text such as "once" or "3 uses", or 0 if it is no such text."""
    found = re.fullmatch(r"once|twice|(\d{1,9}) uses?", text.lower())
    if not found:
        return 0
    uses = int(found[1]) if found[1] else 1 if found[0] == "once" else 2
    return within(uses, 1, MOST_USES, "The number of uses")


def read_uses_left(text: str) -> tuple[int, int] | None:
    """The uses in all and those spent, in a text such as "once" or "1 of 3 uses"."""
    found = re.fullmatch(r"(\d{1,9})(?: of |/)(\d{1,9} uses?)(?: left)?", text.lower())
    if not (uses := read_uses(found[2] if found else text)):
        return None
    return uses, uses - within(int(found[1]), 0, uses, "The number of uses left") if found else 0


def uses_in_words(uses: int, spent: int = 0) -> str:
    if spent:
        return f"{uses - spent} of {counted(uses, 'use')}"
    return "once" if uses == 1 else f"{uses} uses"
