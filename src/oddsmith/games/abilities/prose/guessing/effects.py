"""Pick out the saves, damage and conditions in a text, and write them in stat-line words."""

import re
from typing import NamedTuple

from oddsmith.games.abilities.prose.guessing.anchors import (
    AMOUNT,
    DICE,
    EACH_TURN,
    LONG_AFTER,
    SCORE,
    any_of,
    has,
    number_in,
)

_SAVE = re.compile(rf"\b({SCORE}) save\b|\bsaves? (?=or\b|vs|versus|against)|\bmust save\b")
_LOSES = r"(?:los|drain|sap|steal|deal|tak|suffer|inflict|do|caus|leech|cost|for|or\b)\w*"
_TO_A_SCORE = re.compile(
    rf"(?P<a>{AMOUNT}) (?:\w+ )?(?:damage )?(?:direct\w* |straight )?(?:to|from) (?:\w+ )?(?P<s>{SCORE})"
    rf"|(?:{_LOSES} (?:\w+ ){{0,2}}(?P<b>{AMOUNT})|(?P<c>{DICE})) (?:\w+ ){{0,2}}(?P<t>{SCORE})(?! save)"
    rf"|(?P<d>{AMOUNT}) (?P<u>{SCORE}) (?:damage|loss|drain|{EACH_TURN})"
    rf"|(?P<v>{SCORE}) (?:\w+ )?by (?P<e>{AMOUNT})"
)
_AFTER_DAMAGE_DICE = r"""
    damage blast hp to each per every on and or in if with at against ignoring ranged automatic\w*
    fire cold acid poison electric lightning slashing piercing a\sround x\d
"""
_NO_DAMAGE_AFTER = r"""
    rolls? heals? regains? restores? regenerates? recovers? becomes in within every to instead\sof
    (?:impair|enhanc)\w*(?:\s\w+){0,2}
"""

# What may befall a victim: its word, the save that would usually avoid it, and the signs of it.
_FATES = (
    ("dead", "STR", r"die dies death(?!\sthroes) slain killed\s(?:instantly|outright) kills disintegrat\w+"),
    (
        "out",
        "WIL",
        r"""petrif\w+ (?:turn|chang|transform)\w*\s(?:\w+\s){0,2}(?:in)?to\s(?:stone|salt|glass|ice|a\s\w+)
        stone(?=\W*$) unconscious faints? flees? fleeing runs?\s(?:away|screaming|in) panic\w* banish\w*
        knocked\sout pass\w*\sout incapacitat\w+ catatonic possess(?:ed|es) teleport\w*\s(?:\w+\s)?(?:target|victim)""",
    ),
    ("asleep", "WIL", r"a?sleep slumber\w* doze\w*"),
    (
        "charmed",
        "WIL",
        r"""charm(?:s|ed)? hypnoti\w+ mesmeri\w+ entranced beguil\w+ obeys? enthrall\w* dominat\w+
        fascinat\w+ compell?(?:s|ed) dance\w* (?:walk|drawn|move)\w*\stowards? transfix\w+""",
    ),
    ("paralyzed", "STR", r"paraly\w+ rigid cannot\smove rooted immobili\w+ (?:frozen|freezes?)\sin"),
    (
        "held",
        "DEX",
        r"""grab\w* grappl\w+ swallow\w* engulf\w* web(?:s|bed)? constrict\w* entangl\w+ \w*snar\w+ pin(?:s|ned)
        stuck wrap\w* latch\w* coils? restrain\w* trapped held holds? bound envelop\w* seiz\w+ caught
        attach\w* drag(?:s|ged) hug\w* grip\w* netted squeez\w+ clamps? pulled""",
    ),
    ("frozen", "STR", r"frozen freezes?"),
    (
        "stunned",
        "WIL",
        r"""stun\w* dazed? (?:lose|miss|skip|spend|waste)s?\s(?:\w+\s){0,2}(?:turn|round|action)s?
        cannot\s(?:act|attack) do\snothing cowers? retch\w* kneel helpless""",
    ),
    ("confused", "WIL", r"confus\w+ befuddl\w+ randomly madness hallucinat\w+ attacks?\s(?:\w+\s){0,2}all(?:y|ies)"),
    ("blinded", "DEX", r"blind\w* dazzl\w+"),
    ("poisoned", "STR", r"poison(?:ed|ous|s)? venom\w*"),
    ("burned", "DEX", r"(?:catch\w*|on)\sfire ignit\w+ alight ablaze aflame"),
    (
        "weakened",
        "STR",
        r"""impair\w+ prone knock\w*\s(?:\w+\s)?(?:down|over|back|flat) disarm\w* trip(?:s|ped) nause\w+
        sicken\w* weaken\w* afraid frighten\w* drops?\s(?:\w+\s){0,2}weapons?""",
    ),
    (
        "armor -1",
        "DEX",
        r"""(?:corrod|dissolv|rust|destroy|reduc|eat|melt|ruin|degrad|lose)\w*\s(?:[\w']+\s){0,4}armor
        armor\s(?:\w+\s){0,3}(?:corrod|dissolv|rust|reduc|degrad|drop)\w* -1\sarmor armor\s-1""",
    ),
)  # fmt: skip
_LASTS = ("asleep", "charmed", "paralyzed", "held", "frozen", "stunned", "confused", "blinded")
_TURNS = re.compile(
    rf"\b(?:for|lasts?|loses?|miss(?:es)?|skips?|stunned|held|paralyzed) (?:\w+ )?({DICE}|\d{{1,2}}|a|one|two|three|the|next) (?:full )?(?:round|turn)s?\b"
)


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
    """A condition or the like in a text, with its duration, and the save that would suit it."""

    at: int
    name: str
    lasting: str
    usual_save: str

    def __str__(self) -> str:
        return self.name + self.lasting


def save_in(text: str) -> Save | None:
    """The first save that avoids something, and not one that only ends it."""
    for found in _SAVE.finditer(text):
        if not re.search(r"until (?:\w+ ){0,4}$", text[: found.start()]):
            return Save(found.start(), (found[1] or "").upper())
    return None


def hurt_in(text: str) -> Hurt | None:
    hurts = []
    if (found := _TO_A_SCORE.search(text)) and not _is_no_damage(text[: found.start()]):
        amount, score = (next(filter(None, map(found.group, it))) for it in ("abcde", "stuv"))
        hurts.append((found.start(), found.end(), amount, score.upper()))
    for found in re.finditer(rf"{DICE}|\b\d{{1,2}}(?= (?:\w+ ){{0,2}}damage)", text):
        before, after = text[: found.start()], text[found.end() :]
        is_damage = not re.match(r" ?\w", after) or re.match(r" (?:\w+ ){0,2}damage", after)
        is_damage = is_damage or any_of(_AFTER_DAMAGE_DICE).match(after.lstrip())
        if is_damage and not _is_no_damage(before):
            hurts.append((found.start(), found.end(), found[0], ""))
    if not hurts:
        return None
    at, end, amount, score = min(hurts, key=lambda hurt: (hurt[0], not hurt[3]))
    near = text[max(0, at - 30) : end + 40]
    return Hurt(at, amount, score, re.search(rf"(?<!once ){EACH_TURN}(?! to )", near) is not None)


def _is_no_damage(before: str) -> bool:
    """Whether the words that lead up to some dice show that they are for something else."""
    return re.search(rf"{any_of(_NO_DAMAGE_AFTER).pattern}\W*$", before) is not None


def fate_in(text: str, start: int = 0) -> Fate | None:
    """The first thing to befall a victim after this place in the text; or failing that, before."""
    for first in dict.fromkeys((start, 0)):
        found = [
            (it, name, save)
            for name, save, signs in _FATES
            if (it := any_of(signs).search(text, first))
        ]
        for sign, name, save in sorted(found, key=lambda each: each[0].start()):
            rest = text[sign.start() :]
            is_slow = has(LONG_AFTER, rest) or has(rf"in\s{AMOUNT}", rest)
            if name not in ("dead", "poisoned") or not is_slow:
                return _lasting(Fate(sign.start(), name, "", save), rest)
    return None


def _lasting(fate: Fate, rest: str) -> Fate:
    if fate.name not in (*_LASTS, "weakened", "out"):
        return fate
    turns = _TURNS.search(re.sub(rf"(?:once |{AMOUNT} (?:\w+ )?){EACH_TURN}", "", rest))
    if turns:
        count = turns[1] if "d" in turns[1] else number_in(re.sub("the|next", "a", turns[1]))
        lasting = " for 1 turn" if count == 1 else f" for {count} turns"
        return fate._replace(name=fate.name.replace("out", "stunned"), lasting=lasting)
    if fate.name == "out":
        return fate
    if ending := re.search(rf"until (?:\w+ ){{0,4}}({SCORE}) save", rest):
        return fate._replace(lasting=f" until {ending[1].upper()} save")
    is_long = has(LONG_AFTER, rest) or has(r"rest\sof remainder permanent\w*", rest)
    if is_long or (fate.name == "weakened" and not has(r"prone knock\w* disarm\w* trip\w*", rest)):
        takes_it_out = fate.name in ("paralyzed", "asleep", "frozen", "stunned")
        return (
            fate._replace(name="out") if takes_it_out else fate._replace(lasting=" for the fight")
        )
    return fate
