"""The creature whose notes are being read, the words that its rules know, and what is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.games.abilities.prose.grammar import Tree, parse, words_of

# In prose these are ordinary words: "steel weapons" are not moves of the steel type.
_NOT_KINDS_IN_PROSE = frozenset(
    {"normal", "fighting", "flying", "ground", "bug", "rock", "ghost", "dragon", "dark", "steel"}
    | {"fairy", "grass"}
)
_PLURALS = (("", "s"), ("", "es"), ("s", ""), ("f", "ves"), ("y", "ies"), ("man", "men"))


class Vocabulary(NamedTuple):
    """The types, tags and conditions of the rules in force, and each spell's name and move."""

    kinds: frozenset[str]
    conditions: frozenset[str]
    spells: Mapping[str, str] = {}


@dataclass
class Subject:
    """A creature, as far as the meaning of its notes depends on it.

    `dice` has each attack's name and damage, and `other_moves` the names of the rest. It
    `is_warded` if it already shrugs off ordinary weapons, and its `ways_in` are the kinds that are
    known to hurt it. `described` has the labels of its notes.
    """

    name: str
    dice: Mapping[str, str]
    vocabulary: Vocabulary
    main_attack: str = ""
    other_moves: frozenset[str] = frozenset()
    armor: int = 0
    is_warded: bool = False
    ways_in: Sequence[str] = ()
    described: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        self.attacks = {attack.lower(): attack for attack in self.dice}
        self.own_words = frozenset(words_of(" ".join([self.name, *self.dice])))
        self.kinds = self.vocabulary.kinds | {"mundane", "melee", "all"}
        self.conditions, self.spells = self.vocabulary.conditions, self.vocabulary.spells
        kinds = frozenset(map(words_of, self.vocabulary.kinds - _NOT_KINDS_IN_PROSE)) - {()}
        self._phrases = {
            "NAME": _names(self.name) - kinds,
            "ATTACK": frozenset(map(words_of, self.dice)) - {()},
            "KIND": kinds,
            "CONDITION": frozenset(map(words_of, self.conditions)) - {()},
        }

    def attack_named(self, text: str) -> str:
        """The first of its attacks that a lower-case text mentions by its last word, or ""."""
        text = text.replace("stung", "stings")
        for name, attack in self.attacks.items():
            for noun in re.findall(r"([a-z]{3,}?)(?:e?s|e)?(?=$| and | or |, )", name):
                if re.search(rf"\b{noun}(?:e|e?s|e?d|ing|ten)?\b", text):
                    return attack
        return ""

    def parse(self, rule: str, sentence: str) -> Tree | None:
        return parse(rule, sentence, self._phrases)

    def kind(self, sort: Tree) -> str:
        """The kind that a `sort` names, or "" if the rules have none such."""
        named = sort.parts[0]
        kind = " ".join(named.words) if named.rule == "KIND" else named.rule
        if kind == "cold" and kind not in self.kinds:
            kind = "ice"
        return kind if kind in self.kinds else ""


def _names(name: str) -> frozenset[tuple[str, ...]]:
    """The ways that notes may name a creature: a Frost Giant is also "giant" or "Frost Giants"."""
    words = words_of(re.split(r"[,(]| the | of ", name)[0])[-6:]
    if not words:
        return frozenset()
    last = words[-1]
    endings = [last.removesuffix(old) + new for old, new in _PLURALS if last.endswith(old)]
    return frozenset(
        (*words[start:-1], ending) for start in range(len(words)) for ending in (last, *endings)
    )


class Reading(NamedTuple):
    """Some text as written, the stat-line words made of it, and what of it is not counted.

    `harmful` has the kinds of attack that it says get through, such as silver.
    """

    text: str
    words: tuple[str, ...]
    rest: str
    harmful: tuple[str, ...] = ()
