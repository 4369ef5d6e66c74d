"""Pick out the saves, damage and conditions in a text, and write them in stat-line words."""

import re
from typing import NamedTuple

from oddsmith.games.abilities.prose.guessing.cues import cue, has, number_in, pattern

_SAVE = r"\b(<score>) save\b|\bsaves? (?=or\b|vs|versus|against)|\bmust save\b"
# In each, one group is the amount and the other the score.
_TO_A_SCORE = (
    r"\b(<amount>) (?:\w+ )?(?:damage )?(?:direct\w* |straight )?(?:to|from) (?:\w+ )?(<score>)\b",
    r"\b(?:<loses> ~ (<amount>)|(<dice>)) (?:\w+ ){0,2}(<score>)\b(?! save)",
    r"\b(<amount>) (<score>) (?:damage|loss|drain|<each turn>)",
    r"\b(<score>) (?:\w+ )?by (<amount>)",
)
_TO_HP = r"\b<dice>(?= ?[^\w ]|$| <after damage dice>\b)|\b\d{1,2}(?= (?:\w+ ){0,2}damage)"
_TURNS = r"\b<lasts> (?:\w+ )?(<amount>|a|one|two|three|the|next) (?:full )?(round|turn)s?\b"
# What may befall a victim, each with the save that would usually avoid it.
_FATES = {
    **dict.fromkeys(("dead", "paralyzed", "frozen", "poisoned", "weakened"), "STR"),
    **dict.fromkeys(("out", "asleep", "charmed", "stunned", "confused"), "WIL"),
    **dict.fromkeys(("held", "blinded", "burned", "armor -1"), "DEX"),
}
# These have no duration, and need no save.
LESSER_FATES = ("poisoned", "burned", "armor -1")
# If one of these lasts long enough, its victim is out of the fight.
HELPLESS = ("paralyzed", "asleep", "frozen", "stunned", "charmed")


class Save(NamedTuple):
    at: int
    score: str


class Hurt(NamedTuple):
    """Damage in a text. `score` is "" if it is to HP."""

    at: int
    amount: str
    score: str
    is_each_turn: bool

    def __str__(self) -> str:
        return f"{self.amount} {self.score or 'damage'}"


class Fate(NamedTuple):
    """A condition or the like in a text, with any duration."""

    at: int
    name: str
    lasting: str = ""

    @property
    def usual_save(self) -> str:
        return _FATES[self.name]

    def __str__(self) -> str:
        return self.name + self.lasting


def save_in(text: str) -> Save | None:
    """The first save that avoids something, and not one that only ends it."""
    for found in pattern(_SAVE).finditer(text):
        if not pattern(r"until ~ (?:\w+ )?$").search(text[: found.start()]):
            return Save(found.start(), (found[1] or "").upper())
    return None


def hurt_in(text: str) -> Hurt | None:
    """The first damage in a text."""
    hurts = [(found, found[0], "") for found in pattern(_TO_HP).finditer(text)]
    for found in (found for way in _TO_A_SCORE for found in pattern(way).finditer(text)):
        amount, score = sorted(filter(None, found.groups()), key=str.isalpha)
        hurts.append((found, amount, score.upper()))
    for found, amount, score in sorted(hurts, key=lambda hurt: (hurt[0].start(), not hurt[2])):
        if not pattern(r"\b<before other dice>\W*$").search(text[: found.start()]):
            near = text[max(0, found.start() - 30) : found.end() + 40]
            return Hurt(found.start(), amount, score, has("each turn", near))
    return None


def fate_in(text: str, start: int = 0) -> Fate | None:
    """The first thing to befall a victim after this place in the text; or failing that, before."""
    for first in dict.fromkeys((start, 0)):
        signs = ((cue(name).search(text, first), name) for name in _FATES)
        # "Save against poison or die" is about death.
        for _, at, name in sorted(
            (name == "poisoned", it.start(), name) for it, name in signs if it
        ):
            rest = text[at:]
            is_slow = has("long after", rest) or pattern(r"\bin <amount>").search(rest)
            if name not in ("dead", "poisoned") or not is_slow:
                return _with_its_duration(Fate(at, name), rest)
    return None


def _with_its_duration(fate: Fate, rest: str) -> Fate:
    if fate.name in ("dead", *LESSER_FATES):
        return fate
    turns = pattern(_TURNS).search(rest)
    # In the games that monsters are converted from, a turn is ten minutes.
    is_long = bool(turns and turns[2] == "turn" and "d" in turns[1])
    if turns and not is_long:
        count = turns[1] if "d" in turns[1] else number_in(re.sub("the|next", "a", turns[1]))
        lasting = " for 1 turn" if count == 1 else f" for {count} turns"
        return Fate(fate.at, "stunned" if fate.name == "out" else fate.name, lasting)
    if fate.name == "out":
        return fate
    if ending := pattern(r"until ~ (?:\w+ )?(<score>) save").search(rest):
        return fate._replace(lasting=f" until {ending[1].upper()} save")
    if (
        is_long
        or has("for good", rest)
        or (fate.name == "weakened" and not has("knocked down", rest))
    ):
        return (
            Fate(fate.at, "out")
            if fate.name in HELPLESS
            else fate._replace(lasting=" for the fight")
        )
    return fate
