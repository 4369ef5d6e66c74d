"""Write the parts of a parsed move in stat-line words, or as "" where there are no such words."""

import re

from oddsmith.games.abilities.prose.grammar import Tree
from oddsmith.games.abilities.prose.subject import Subject

_OF_MAGIC = re.compile(r"\b(?:arcane|magic|magical|eldritch)\b")
_COUNTS = {"a": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "thrice": 3}
_SPELLINGS = {"paralysed": "paralyzed", "blind": "blinded", "frozen solid": "frozen"}
_ELEMENTS = ("fire", "ice", "cold", "acid", "poison")


def effect_of(tree: Tree, ending: Tree | None, subject: Subject) -> str:
    if named := tree.first("condition"):
        written = " ".join(named.words)
        synonym = named.first("held", "weakened")
        condition = synonym.rule if synonym else _SPELLINGS.get(written, written)
        known = condition in subject.conditions
        return f"{gate(tree)}{condition}{_lasting(ending)}" if known else ""
    if ending:
        return ""
    if tree.first("out"):
        return f"{gate(tree)}out"
    if direct := direct_damage(tree):
        return f"{gate(tree)}{direct}"
    if not rolls_damage(tree) or "armor" in tree.words:
        return ""
    return f"{gate(tree)}{_amount(tree)} damage" if gate(tree) else _amount(tree)


def rolls_damage(tree: Tree) -> bool:
    damage = tree.first("damage")
    return damage is not None and damage.first("score") is None


def direct_damage(tree: Tree) -> str:
    damage = tree.first("damage", "loss")
    if damage is None or not damage.first("score"):
        return ""
    amount = _amount(damage)
    return f"{amount} {_score(damage)}" if amount and "+" not in amount else ""


def _amount(tree: Tree) -> str:
    amount = tree.first("amount")
    return "".join(amount.words).replace("1d", "d").lstrip("0") if amount else ""


def _score(tree: Tree) -> str:
    return next(tree.each("score")).words[0][:3].upper()


def gate(tree: Tree) -> str:
    save = tree.first("save", outside=("ending",))
    return f"{_score(save)} save or " if save else ""


def _lasting(ending: Tree | None) -> str:
    if ending is None:
        return ""
    if ending.first("save"):
        return f" until {_score(ending)} save"
    turns = die.words[0].replace("1d", "d") if (die := ending.first("DIE")) else count(ending)
    return " for 1 turn" if turns == 1 else f" for {turns} turns"


def count(tree: Tree) -> int | None:
    number = tree.first("count", "rounds") or tree.first("times")
    if number is None or number.first("DIE"):
        return None
    return _COUNTS.get(number.words[0]) or int(number.words[0])


def uses(limit: Tree) -> str:
    times = count(limit)
    return "once" if times == 1 else f"{times} uses"


def is_blast(tree: Tree) -> bool:
    return tree.first("many", "blast") is not None


def kinds_of(tree: Tree, label: str, subject: Subject) -> list[str]:
    if not tree.first("damage", "loss"):
        return []
    stated = [subject.kind(sort) for sort in tree.each("sort")]
    named = [word for word in label.split() if word in _ELEMENTS and word in subject.kinds]
    kinds = [kind for kind in stated or named if kind not in ("", "mundane", "melee")][:1]
    if _OF_MAGIC.search(label) and "magic" in subject.kinds and "magic" not in kinds:
        kinds.append("magic")
    return kinds
