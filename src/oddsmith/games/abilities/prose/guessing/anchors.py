"""What the loose reader looks for in any sentence, and what it makes of a find."""

import re
from functools import cache
from typing import NamedTuple

from oddsmith.games.abilities.prose.subject import Subject

DICE = r"\b\d{0,2}d\d{1,3}(?:\+\d{0,2}d\d{1,3})?(?:\+\d\b)?"
AMOUNT = rf"(?:{DICE}|\b\d{{1,2}}\b)"
SCORE = r"(?:str|dex|wil)\b"
EACH_TURN = r"(?:(?:\b(?:per|each|every|a|start of) |/ ?)(?:\w+ )?(?:round|turn)\b)"
LONG_AFTER = r"""
    minutes? hours? days? weeks? months? years? nights? nightfall moon dawn dusk sunrise sunset
    midnight morning later eventually slowly overnight watch
"""
COUNTS = {"a": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "thrice": 3, "four": 4}

# Each is replaced in turn, so that later patterns have one spelling to look for.
_SPELLINGS = (
    (r"[’‘`]", "'"),
    (r"[–—]", " - "),
    (r"[*_“”\"]", ""),
    (r"\b1d(?=\d)", "d"),
    (r"(?<=\d) \+ (?=d?\d)", "+"),
    (r"\barmour", "armor"),
    (r"\bdmg\b", "damage"),
    (r"\bhit (?:points?|protection)\b", "hp"),
    (r"\b(?:can't|cant|can not|can never|unable to|impossible to)\b", "cannot"),
    (r"\b(?:does|do|will|is|are) not\b|\b(?:doesn|don|won|isn|aren)'?t\b", "not"),
    (r"\bnon[- ]?magic(?:al)?\b|\bun-?(?:enchanted|magical)\b", "mundane"),
    (r"\b(?:strength|constitution|con)\b(?= ?(?:sav|check|test|damage|loss))", "str"),
    (r"(?<=\d )strength\b", "str"),
    (r"\bdexterity\b", "dex"),
    (r"\b(?:willpower|charisma|cha|wis)\b|\bwill(?= (?:sav|check|test|damage))", "wil"),
    (r"\bsaving throws?\b", "save"),
    (rf"\b({SCORE}) (?:saves?|checks?|tests?|rolls?)\b", r"\1 save"),
    (rf"\b(?:saves?|tests?|checks?|rolls?) (?:vs\.? |versus |with |against |under |on )?({SCORE})",
     r"\1 save"),
    (rf"\bsaves? \(({SCORE})\)", r"\1 save"),
    (rf"(?<!\d )(?<!or )(?<!and )\b({SCORE}) or (?!{SCORE})", r"\1 save or "),
    (r"\s+", " "),
)  # fmt: skip

_KINDS = {
    "slashing": r"slash\w* cut(?:s|ting) edge[ds]? blade[ds]? swords? axes sharp\sweapons",
    "piercing": r"pierc\w+ stab\w* point(?:s|ed|y) spears? thrust\w* punctur\w+ sharp\sweapons",
    "blunt": r"blunt bludgeon\w* crushing hammers? maces? clubs? smashing",
    "ranged": r"ranged missiles? arrows? projectiles? bolts bullets? bows thrown shot",
    "melee": r"melee close\s(?:combat|quarters) hand-to-hand",
    "magic": r"magic\w* enchant\w+ spells?",
    "silver": r"silver\w*",
    "iron": r"iron",
    "holy": r"holy blessed consecrated",
    "fire": r"fire flames? heat burning torch(?:es)?",
    "cold": r"cold(?![-\s](?:iron|steel)) frost ice",
    "electric": r"electri\w+ lightning",
    "acid": r"acid",
    "poison": r"poisons? venom toxins?",
}
_ORDINARY = r"""
    mundane normal(?!ly) ordinary conventional physical\w* common regular standard mortal metal steel
"""
_ANY_BLOW = r"weapons? attacks? blows? damage harm hits strikes everything anything else"
# What follows one of these is true only at times, and more often than not, it is not.
_AT_TIMES = r"""
    if when(?:ever)? while(?!\s\w+ing\b\s\w) during form sometimes at\s(?:night|will) should
    can\s(?:\w+\s)?(?:become|turn|go|phase|shift|curl|retreat|withdraw|hide|transform)
    in\s(?:the\s|its\s|her\s|his\s|their\s|total\s|deep\s)?(?:water|dark\w*|shadows?|lair|\w*light)
    underwater \d-?\s?in-?\s?\d against\s(?:ships|boats|undead|dwarves|elves)
"""
# These hold until somebody does something about them.
_UNTIL_UNDONE = r"""
    (?:as|so)\slong\sas while\s.{0,40}\b(?:intact|remains?|un\w+(?:ed|en)|lives?|alive|stands?|burns?
    |lit|exists?|wear\w+|holds?|beats?|worn|whole)
"""


class Find(NamedTuple):
    """A question, and its readings in stat-line words, best guess first. "" is to ignore it."""

    asks: str
    readings: tuple[str, ...]


def find(asks: str, *readings: str, is_likely: bool = True) -> Find:
    """A find whose guess is its first reading; or unless it `is_likely`, to ignore the text."""
    return Find(asks, (*readings, "") if is_likely else ("", *readings))


def plainer(text: str) -> str:
    """The text in lower case, with one spelling for each thing that is looked for."""
    text = text.lower()
    for spelling, usual in _SPELLINGS:
        text = re.sub(spelling, usual, text)
    return text.strip()


@cache
def any_of(words: str) -> re.Pattern[str]:
    """A pattern for any of these patterns, which have white space between them and none within."""
    return re.compile(rf"\b(?:{'|'.join(words.replace(chr(10) + '    |', '|').split())})(?!\w)")


def has(words: str, text: str) -> bool:
    return any_of(words).search(text) is not None


def is_at_times(text: str) -> bool:
    """Whether the text names a circumstance that an ordinary fight will lack."""
    return has(_AT_TIMES, text) and not has(_UNTIL_UNDONE, text)


def number_in(word: str) -> int:
    return COUNTS.get(word) or int(word)


def kinds_in(text: str, subject: Subject) -> list[str]:
    """The kinds of attack that a text names, other than ordinary weapons as a whole."""
    return [kind for kind, words in _KINDS.items() if kind in subject.kinds and has(words, text)]


def means_ordinary_weapons(text: str) -> bool:
    return has(_ORDINARY, text)


def means_any_blow(text: str) -> bool:
    return has(_ANY_BLOW, text)
