"""Look for the cues of `english.cues` in a text, and say what a find may mean."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from oddsmith.games.abilities.prose.subject import Subject
from oddsmith.words import is_slip_for

_KINDS = (
    *("slashing", "piercing", "blunt", "ranged", "melee", "magic", "silver", "iron", "holy"),
    *("fire", "cold", "electric", "acid", "poison"),
)
_COUNTS = {"a": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "thrice": 3, "four": 4}
# Words that carry a rule, and that no other word is one letter from.
_OFTEN_MISSPELT = ("detachment", "impaired", "paralyzed", "unconscious", "incorporeal", "immune")

# Each is replaced in turn, so that the cues have one spelling to look for.
_SPELLINGS = (
    (r"[’‘`]", "'"),
    (r"(?<=\d)–(?=\d)", "-"),
    (r"[–—→]|->", " - "),
    (r'[*_“”"]', ""),
    (r"\b1d(?=\d)|\b1-(?=(?:3|4|6|8|10|12|20) (?:points|damage|hp|rounds|turns))", "d"),
    (r"\b2-(8|12|16|20)(?= (?:points|damage|hp|rounds))", lambda it: f"2d{int(it[1]) // 2}"),
    (r"(?<=\d) \+ (?=d?\d)", "+"),
    (r"\barmour", "armor"),
    (r"\bdmg\b", "damage"),
    (r"\bea\.", "each"),
    (r"\bwpn", "weapon"),
    (r"\bsv\.", "save"),
    (r"\b(?:rnd|rd)(s?)\b", r"round\1"),
    (r"\b(?:till?|untill)\b", "until"),
    (r"\bhit (?:points?|protection)\b", "hp"),
    (r"\b(?:can'?t|can not|can never|unable to|impossible to)\b", "cannot"),
    (r"\b(?:does|do|will|is|are) not\b|\b(?:doesn|don|won|isn|aren)'?t\b", "not"),
    (r"\bnon[- ]?magic(?:al)?\b|\bun-?(?:enchanted|magical)\b", "mundane"),
    (r"\b(?:strength|constitution|con)\b(?= ?(?:sav|check|test|damage|loss))", "str"),
    (r"(?<=\d )strength", "str"),
    (r"\bdexterity\b", "dex"),
    (r"\b(?:willpower|charisma|cha|wis)\b|\bwill(?= (?:sav|check|test|damage))", "wil"),
    (r"\bsaving throws?\b", "save"),
    (r"\b(str|dex|wil) (?:saves?|checks?|tests?|rolls?)\b", r"\1 save"),
    (r"(?<= )(?:vs\.?|versus|against|under) (?=(?:str|dex|wil)\b)", ""),
    (r"\b(?:save|test|check|roll)s? (?:with )?(str|dex|wil)\b", r"\1 save"),
    (r"\bsaves? (?:\w+ ){0,2}\((str|dex|wil)\)", r"\1 save"),
    (r"(?<!\d )(?<!or )(?<!and )\b(str|dex|wil) or (?!str|dex|wil)", r"\1 save or "),
    (r"\s+", " "),
)  # fmt: skip


class Find(NamedTuple):
    """A question, and its readings in stat-line words, best guess first. "" is to ignore it."""

    asks: str
    readings: tuple[str, ...]


def find(asks: str, *readings: str, is_likely: bool = True) -> Find:
    """A find whose guess is its first reading; or unless it `is_likely`, to ignore the text.

    A "yes" to what it `asks` must mean that first reading.
    """
    return Find(asks, (*readings, "") if is_likely else ("", *readings))


@lru_cache(maxsize=4096)
def plainer(text: str) -> str:
    """The text in lower case, with one spelling for each thing that is looked for."""
    text = re.sub(r"\b(?:det|im|par|unc|inc)[a-z]{3,}", _mended, text.lower())
    for spelling, usual in _SPELLINGS:
        text = re.sub(spelling, usual, text)
    return text.strip()


def _mended(word: re.Match[str]) -> str:
    return next((right for right in _OFTEN_MISSPELT if is_slip_for(word[0], right)), word[0])


@cache
def _phrases() -> dict[str, list[str]]:
    text = Path(__file__).with_name("english.cues").read_text("utf-8")
    _, *pieces = re.split(r"(?m)^(\w[\w -]*) = ", re.sub(r"(?m)^#.*", "", text))
    bodies = (re.split(r" \| |\s*\n\s*", body.strip()) for body in pieces[1::2])
    return dict(zip(pieces[::2], bodies, strict=True))


@cache
def pattern(text: str) -> re.Pattern[str]:
    """A regular expression in which each <name> is a cue. Only its own brackets capture."""
    return re.compile(_expanded(text))


def _expanded(text: str) -> str:
    def phrases(name: re.Match[str]) -> str:
        either = re.sub(r"(?<!\\)\((?!\?)", "(?:", "|".join(_phrases()[name[1]]))
        return f"(?:{_expanded(either)})"

    return re.sub(r"(?<!\?P)<(\w[\w -]*)>", phrases, text.replace("~ ", r"(?:[\w'+-]+,? ){0,3}"))


def cue(name: str) -> re.Pattern[str]:
    return pattern(rf"(?<!\w)<{name}>(?!\w)")


def has(name: str, text: str) -> bool:
    """Whether a text has the cue of this name."""
    return cue(name).search(text) is not None


def is_at_times(text: str) -> bool:
    """Whether the text names a circumstance that an ordinary fight will lack."""
    return has("at times", text) and not has("until undone", text)


def number_in(word: str) -> int:
    return _COUNTS.get(word) or int(word)


def kinds_in(text: str, subject: Subject) -> list[str]:
    """The kinds of attack that a text names, other than ordinary weapons as a whole."""
    return [kind for kind in _KINDS if kind in subject.kinds and has(kind, text)]
