"""Guess a creature's other traits: how it heals, holds its ground, and uses its attacks."""

import re
from collections.abc import Iterator

from oddsmith.games.abilities.prose.guessing.anchors import (
    AMOUNT,
    EACH_TURN,
    LONG_AFTER,
    SCORE,
    Find,
    find,
    has,
    number_in,
)
from oddsmith.games.abilities.prose.subject import Subject

_HEALS = (
    r"regenerat\w+ regrow\w* regains? recovers? heals? knits? mends? repairs? closes? restores?"
)
_RISES = r"""
    (?:rise|get|stand|come|climb|spring|rear)s?\s(?:\w+\s)?(?:again|back|up) reanimat\w+ re-?form\w*
    reassembl\w+ returns?\sto\s(?:life|full) (?:pulls?|puts?|knits?)\s\w+\s(?:back\s)?together revives?
    (?:killed|slain|defeated|destroyed)\stwice second\s(?:life|wind)
"""
_HAS_FALLEN = r"""
    killed slain dies death destroyed defeated drop\w* down falls? felled 0 twice first\stime critical
"""
_AT_ONCE = r"rounds? turn immediately first\stime once twice moments?"
_FEARLESS = r"""
    fearless (?:no|without|never|not|ignores?|immune|passes|succeeds?)\s(?:[\w-]+\s){0,4}morale
    (?:never|not|cannot)\s(?:\w+\s(?:or|and)\s)?(?:flees?|retreats?|runs?\saway|routs?|breaks?(?=\W*$))
    fights?\s(?:\w+\s){0,2}(?:to\sthe\s(?:death|last|end)|until\s(?:destroyed|slain|dead|killed))
    (?:no|immune\sto|without)\sfear morale\s(?:\w+\s)?(?:never|not)
"""
_FIGHTS_ON = r"""
    (?:ignores?|immune\sto|no|never|not)\s(?:\w+\s){0,3}crit\w*
    (?:fight|go|com|attack)\w*\s(?:\w+\s){0,3}(?:until|till)\s(?:\w+\s){0,3}(?:0\sstr|str\s(?:\w+\s)?0)
    (?:never|not|no)\s(?:\w+\s){0,2}str\ssave
"""
_FIRST = r"""
    (?:always|automatically)\s(?:\w+\s)?(?:first|surprises?|ambush\w*|initiative)
    (?:acts?|attacks?|goes|go|strikes?)\s(?:first(?=\W*$|[.,;]|\sin\b)|before\s(?:the\sp|any))
    no\sdex\ssave
"""
_MAY_AMBUSH = r"^ambush\w*(?=:) surpris\w+\s(?:\w+\s){0,3}\d-?\s?in"
_A_CROWD = r"detachment warband"
_OF_SEVERAL = r"more groups? packs? together numbers \d\+ always\stravels never part\sof own for\sa"
_OF_ANOTHER = r"""
    leaders? captain chief one\sof ignor\w+ reduc\w+ destroy\w* lose\w* corrod\w+ degrad\w+ bypass\w*
    wearer loot worth targets? victims? made craft\w* grants? pierc\w+
"""
_ON_IT = r"against\s(?:it|him|her|them) your? weapons"
_COUNT = r"(?:two|three|four|[2-6])"
_MANY_ATTACKS = re.compile(
    rf"\b(?:attack|strike|act|bite|swing|hit|shoot|fire|lashe|stab)s? (?:out )?(twice|thrice|{_COUNT}(?= times))"
    rf"|\b({_COUNT}) (?:\w+ )?(?:attacks|actions)\b|\b(?:double|extra|second) attack"
)
_SEVERAL_TARGETS = rf"""
    (?:attack|hit|strike|target)s?\s(?:up\sto\s)?(?:{_COUNT}|\d+|several|multiple)\s(?:\w+\s)?
    |(?:targets|foes|opponents|people|enemies|creatures)
""".replace("\n    |", "")


def habits_in(text: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    """A find for each such trait that a sentence may give it."""
    yield from _recovery(text, is_likely)
    yield from _armor(text, subject, is_likely)
    yield from _attacks(text, subject, is_likely)
    if has(_FEARLESS, text):
        yield find("Is it fearless?", "fearless", is_likely=is_likely)
    if has(_FIGHTS_ON, text):
        yield find("Does it fight on past critical damage?", "fights on", is_likely=is_likely)
    if has(_FIRST, text) or has(_MAY_AMBUSH, text):
        yield find("Does it strike first?", "ambush", is_likely=is_likely and has(_FIRST, text))
    if has(_A_CROWD, text) and not has(_OF_SEVERAL, text):
        yield find("Does it fight as a detachment?", "detachment", is_likely=is_likely)


def _recovery(text: str, is_likely: bool) -> Iterator[Find]:
    if has(LONG_AFTER, text) and not re.search(EACH_TURN, text):
        return
    amount = re.search(rf"({AMOUNT}) ?(?:(?:lost |points? of )?(str)|hp|(?={EACH_TURN}))", text)
    if has(_HEALS, text) and amount and (re.search(EACH_TURN, text) or has(r"regenerates?", text)):
        words = f"regenerates {amount[1]}" + (" STR" if amount[2] else "")
        yield find("Does it heal as it fights?", words, is_likely=is_likely)
    elif has(_RISES, text) and has(_HAS_FALLEN, text):
        yield find("Does it rise again in the fight?", "rises once", is_likely=has(_AT_ONCE, text))
    elif has(r"regenerat\w+", text) and not has(
        r"killed slain destroyed stop\w* prevents? when", text
    ):
        yield find("Does it heal as it fights?", "regenerates 2", is_likely=is_likely)


def _armor(text: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    found = re.search(
        r"(?<![\w-])(\+?[1-4]) (?:\w+ )?armor|\barmor(?::| of| is)? \(?(\+?[1-4])\b", text
    )
    if not found or has(_OF_ANOTHER, text):
        return
    figure = found[1] or found[2]
    armor = int(figure) + (subject.armor if figure.startswith("+") else 0)
    if armor > subject.armor:
        yield find(f"Has it {armor} Armor?", f"{armor} Armor", is_likely=is_likely)


def _attacks(text: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    attack = subject.attack_named(text) or subject.main_attack
    if not attack:
        return
    if has(_SEVERAL_TARGETS, text):
        yield find(f"Does its {attack} reach everyone?", f"{attack} (blast)", is_likely=is_likely)
    elif found := _MANY_ATTACKS.search(text):
        times = number_in(found[1] or found[2] or "2")
        words = "attacks twice" if times == 2 else f"attacks {times} times"
        is_in_its_dice = "+d" in subject.dice[attack]
        yield find(
            "Does it attack more than once a turn?",
            words,
            is_likely=is_likely and not is_in_its_dice,
        )
    is_of_its_attack = not re.search(AMOUNT, text) or subject.attack_named(text)
    if is_of_its_attack and subject.dice[attack] and (score := _score_struck(text)):
        words = f"{attack} (only {subject.dice[attack]} {score})"
        is_plain = is_likely and has(r"hp direct\w* straight", text)
        yield find(f"Does its {attack} go straight to {score}?", words, is_likely=is_plain)
    elif is_of_its_attack and has(r"(?:ignor|bypass|pierc)\w+\s(?:[\w-]+\s){0,2}armor", text):
        words = f"{attack} (ignores armor)"
        yield find(f"Does its {attack} ignore Armor?", words, is_likely=is_likely)
    elif has("enhanced", text) and not has(_ON_IT, text) and _is_its_own(text, subject):
        is_always = is_likely and not has(r"against first vs charg\w+", text)
        yield find(f"Is its {attack} enhanced?", f"{attack} (enhanced)", is_likely=is_always)


def _is_its_own(text: str, subject: Subject) -> bool:
    return bool(subject.attack_named(text)) or has(r"(?:its|his|her|their)\sattacks", text)


def _score_struck(text: str) -> str:
    """The score that an attack's own damage comes off, if the text says that it is not HP."""
    if has(r"stress sanity", text):
        return "WIL"
    found = re.search(
        rf"\b(?:direct(?:ly)?|straight|damages?|dealt|goes) (?:to |on )?({SCORE})(?! save)"
        rf"|({SCORE}) (?:damage )?(?:instead|directly|rather)|(?:ignor|bypass|skip)\w+ hp\b",
        text,
    )
    return (found[1] or found[2] or "str").upper() if found else ""
