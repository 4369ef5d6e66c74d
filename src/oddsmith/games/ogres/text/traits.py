"""The traits and triggers that have a meaning in O.G.R.E.S."""

import re
from collections.abc import Iterable
from dataclasses import replace

from oddsmith.errors import within
from oddsmith.games.abilities.trait_words import read_traits, with_traits_whole
from oddsmith.games.abilities.traits import Is, Trait
from oddsmith.games.ogres.character import Character
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spells import checked, words_of
from oddsmith.games.stat_lines import split
from oddsmith.words import tidy

MOST_TRAITS = 12

_TRIGGERS = "|".join(each.words for each in Is if each.takes == "an effect")
# Without the label, Ambush may be a name, a heading or a skill.
_UNMISTAKABLE = (
    rf"(?:{_TRIGGERS})(?: by [\w ]{{1,40}})?:|{Is.REGENERATING.words} d?\d|{Is.RISING.words}"
)
_LABEL = re.compile(r"traits?: ?", re.I)
_ON_A_SHEET = re.compile(
    rf"(?:if [^:]{{1,40}}: ?)?(?:{_UNMISTAKABLE})"
    rf"|{_LABEL.pattern}.*\b(?:{_UNMISTAKABLE}|{Is.AMBUSHING.words} ?(?:[,;]|$))",
    re.I,
)


def with_attacks_counted(text: str) -> str:
    """The text with `attacks twice` as this game writes it: `attacks 2`."""
    return re.sub(r"\battacks (?:twice|(\d) times)\b", lambda it: f"attacks {it[1] or 2}", text)


def lists_traits(line: str) -> bool:
    """Whether a line of a typed sheet starts with a trait, or has one after the label Traits."""
    return _ON_A_SHEET.match(line) is not None


def with_listed_traits(character: Character, text: str, rules: OgresRules | None) -> Character:
    """The character with the traits in a list. Whatever else it holds is noted as not counted."""
    listed = _LABEL.sub("", tidy(text), count=1)
    traits, others = without_traits(filter(None, split(listed)), rules)
    note = [f"traits: {', '.join(others)}"] if others else []
    return replace(with_traits(character, traits), not_counted=(*character.not_counted, *note))


def with_traits(character: Character, more: Iterable[Trait]) -> Character:
    traits = tuple(dict.fromkeys((*character.traits, *more)))
    within(len(traits), 0, MOST_TRAITS, "The number of traits")
    return replace(character, traits=traits)


def without_traits(
    pieces: Iterable[str], rules: OgresRules | None
) -> tuple[tuple[Trait, ...], list[str]]:
    """The traits among the pieces of a stat line, and the other pieces."""
    words = words_of(rules)
    traits: list[Trait] = []
    others = []
    for piece in with_traits_whole(pieces, words):
        found = read_traits(piece, words)
        if found and all("ogres" in trait.being.help.examples for trait in found):
            traits += (it._replace(rider=checked(it.rider)) if it.rider else it for it in found)
        else:
            others.append(piece)
    within(len(traits), 0, MOST_TRAITS, "The number of traits")
    return tuple(dict.fromkeys(traits)), others
