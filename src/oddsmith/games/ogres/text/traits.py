"""The traits and triggers that have a meaning in O.G.R.E.S."""

import re
from collections.abc import Iterable

from oddsmith.errors import within
from oddsmith.games.abilities.trait_words import read_traits, with_traits_whole
from oddsmith.games.abilities.traits import Trait
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spells import checked, words_of

MOST_TRAITS = 12


def with_attacks_counted(text: str) -> str:
    """The text with `attacks twice` as this game writes it: `attacks 2`."""
    return re.sub(r"\battacks (?:twice|(\d) times)\b", lambda it: f"attacks {it[1] or 2}", text)


def without_traits(pieces: Iterable[str], rules: OgresRules) -> tuple[tuple[Trait, ...], list[str]]:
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
