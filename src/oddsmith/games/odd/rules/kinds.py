"""The kinds of a move, and what a creature's traits and types make of them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from oddsmith.engine.contract import reads
from oddsmith.errors import located
from oddsmith.games.abilities.ability import Use
from oddsmith.games.abilities.condition_table import USUAL, Condition, amended
from oddsmith.games.abilities.effects import Afflict, Sap
from oddsmith.games.abilities.riders import Rider
from oddsmith.games.abilities.traits import MINDLESS, Is
from oddsmith.games.odd.creature import Move, Parts
from oddsmith.games.odd.dex.facts import makes_contact
from oddsmith.games.odd.signatures import OddRules
from oddsmith.words import one_of

# The words of a weapon's name that imply a kind, besides the kind's own name.
_IMPLYING = {
    kind: re.compile(words)
    for kind, words in {
        "ranged": r"(?!el|rain)\w*bows?|slings?(?:hots?)?|\w*guns?|(?:pistol|musket|rifle)s?",
        "fire": r"fire(?:ball|bolt|bomb|brand|pot)?s?|fiery|flam(?:e\w*|ing)|burning|blazing"
        r"|torch(?:es)?|lava|magma|molten",
        "cold": r"ice|icy|icicles?|frost\w*|frozen|freezing",
        "electric": r"electri\w+|lightning|thunderbolts?|shock(?:ing)?",
        "acid": r"acidic|corrosive|caustic",
        "magic": r"magical|enchanted|arcane|eldritch|\+\d",
        "holy": r"blessed|consecrated|hallowed",
        "silver": r"silvered",
    }.items()
}
# "Cold iron" is only iron.
_DENIED = re.compile(r"\b(?:non|not|anti)[- ]\w+|\bcold(?=[- ](?:iron|steel|forged))")
_COLD = {"cold", "ice"}
_PARALYZED_AT_TIMES = Condition(loses_turn=(1, 4), spares=("electric",))


def conditions(rules: OddRules) -> Mapping[str, Condition]:
    """The table of conditions in force."""
    return _table(rules)


@lru_cache(maxsize=16)
def _table(rules: OddRules) -> Mapping[str, Condition]:
    at_times = {"paralyzed": _PARALYZED_AT_TIMES} if rules.options.paralysis == "at-times" else {}
    return amended(USUAL | at_times, rules.options.conditions)


def check_options(rules: OddRules) -> None:
    """What a house condition spares must be a type or an immunity."""
    for name, entries in rules.options.conditions.items():
        for spared in entries.get("spares", ()):
            if not spared.startswith(Is.IMMUNE.words):
                with located(f"What {name} spares"):
                    one_of(spared, rules.options.type_chart, "type")


def kinds_of(rules: OddRules, move: Move) -> set[str]:
    """Its type, its tags, what its name implies, and `mundane`, `melee` or `all` as they apply.

    A move from the dex is `melee` only if it makes contact.
    """
    kinds = {move.type, *move.tags, "all"}
    name = "" if move.is_from_the_dex else _DENIED.sub("", move.name.lower())
    for word in re.findall(r"[a-z]+|\+\d", name):
        kinds.update({word}.intersection(tags_of(rules)))
        kinds.update(kind for kind, names in rules.options.weapons.items() if _is_one(word, names))
        kinds.update(kind for kind, words in _IMPLYING.items() if words.fullmatch(word))
    if kinds & _COLD:
        kinds |= _COLD
    if "magic" not in kinds:
        kinds.add("mundane")
    is_at_a_distance = move.is_from_the_dex and not makes_contact(move.name)
    if "ranged" not in kinds and not is_at_a_distance:
        kinds.add("melee")
    return kinds


def tags_of(rules: OddRules) -> tuple[str, ...]:
    """The words, besides types, that say what kind of attack a move is."""
    return (*rules.options.tags, *rules.options.weapons)


def _is_one(word: str, weapons: tuple[str, ...]) -> bool:
    """Whether a word is or ends in one of these names, as "longswords" does."""
    ends = tuple(name + plural for name in weapons for plural in ("", "s", "es"))
    return word.endswith(ends) and not word.startswith(("elbow", "rainbow"))


@reads(target="types traits")
def is_immune(rules: OddRules, move: Move, target: Parts) -> bool:
    """Whether a creature's types or traits stop a move. Only attacks can be stopped."""
    if not move.attack:
        return False
    if any(move.type in rules.options.type_chart[name].immune for name in target.types):
        return True
    return traits_against(rules, Is.IMMUNE, move, target) > 0


@reads(target="types traits")
def is_spared(rules: OddRules, rider: Rider, target: Parts) -> bool:
    """Whether a rider cannot touch a creature: it is immune to the condition, or it is mindless."""
    does = rider.does
    ends = does.ending(Use(rules.conditions())) if isinstance(does, Afflict) else 0
    saps_wil = isinstance(does, Sap) and does.score == "WIL"
    if MINDLESS in target.traits and (saps_wil or "WIL save" in (rider.save, ends)):
        return True
    if not isinstance(does, Afflict):
        return False
    immune = {kind for trait in target.traits if trait.being == Is.IMMUNE for kind in trait.kinds}
    if immune & _COLD:
        immune |= _COLD
    protections = {*target.types, *(f"immune to {kind}" for kind in immune)}
    spares = rules.conditions()[does.condition].spares
    return does.condition in immune or not protections.isdisjoint(spares)


def traits_against(rules: OddRules, being: Is, move: Move, target: Parts) -> int:
    """How many of a creature's immunities, resistances or weaknesses apply to a move."""
    traits = [trait for trait in target.traits if trait.being == being]
    kinds = rules.kinds_of(move) if traits else set()
    return sum(trait.covers(kinds) for trait in traits)
