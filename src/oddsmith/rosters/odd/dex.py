"""Every species and move of the video games, by name and at any level."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from oddsmith.engine import contract
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnknownNameError, UnreadableError, within
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.dex.conversion import MOST_LEVEL
from oddsmith.games.odd.dex.facts import (
    DexMove,
    Species,
    aliases,
    all_moves,
    all_species,
    level_up_list,
)
from oddsmith.games.odd.dex.movesets import kept
from oddsmith.games.odd.dex.species import creature_of
from oddsmith.games.odd.signatures import OddRules, is_odd
from oddsmith.games.odd.text.stat_lines import MOST_MOVES
from oddsmith.rosters import bundled
from oddsmith.words import fold, quoted, suggestion

_WITH_MOVES = re.compile(r"([^\[\]]+)\[(.*)\]")
_SAID = r"(?:l|lvl?\.?|level:?) ?(\d{1,9})"
_LEVEL = re.compile(rf"(?:,? | ?\(){_SAID}\)?(?= ?\[|$)|^{_SAID} ", re.I)


def find_species(name: str) -> Species | None:
    """By Showdown's name or alias, or as people say it: Lando-T, Alolan Vulpix."""
    key = fold(name)
    # "Golem A" is one of several, and no forme.
    if key not in all_species() and not re.fullmatch(r"\S+ [^xyzXYZ]", name):
        key = aliases("species").get(key, key)
    return all_species().get(key)


def species_named(name: str) -> Species:
    if species := find_species(name):
        return species
    near = suggestion(name, (species.name for species in all_species().values()))
    raise UnknownNameError(f"There is no species called {quoted(name)}.{near}")


def find_move(name: str) -> DexMove | None:
    return all_moves().get(fold(name)) or all_moves().get(aliases("move").get(fold(name), ""))


def move_named(name: str) -> DexMove:
    if move := find_move(name):
        return move
    near = suggestion(name, (move.name for move in all_moves().values()))
    raise UnknownNameError(f"There is no move called {quoted(name)}.{near}")


def converted(
    rules: OddRules,
    species: Species,
    moves: Sequence[str] = (),
    level: int | None = None,
    ability: str = "",
) -> Creature:
    within(len(moves), 0, MOST_MOVES, "The number of moves")
    if level is None:
        moves = moves or species.moves
    else:
        within(level, 1, MOST_LEVEL, "A level")
        learned = [move for at, move in level_up_list(species) if at <= level]
        moves = moves or kept(rules, species, learned, level)
    return creature_of(rules, species, [move_named(move) for move in moves], level, ability)


def knows_bare_names(rules: OddRules) -> bool:
    """Only in Into the Oddish is a plain name a species, so that Cairn's golem is no Pokémon."""
    return rules.preset == "oddish"


def look_up(text: str, rules: OddRules) -> Creature | None:
    """A `Species`, or a `Species[move, move]`, either with a level such as `L5`."""
    leveled = _LEVEL.search(text)
    level, name = leveled and int(leveled[1] or leveled[2]), _LEVEL.sub("", text, 1)
    listed = _WITH_MOVES.fullmatch(name)
    if not listed and (species := find_species(name)):
        is_meant = leveled or knows_bare_names(rules)
        return converted(rules, species, level=level) if is_meant else None
    if not listed or rules.game.is_stat_line(text):
        return None
    if listed[1].endswith(" ") and not find_species(listed[1].strip()):
        return None  # prose with a remark in brackets
    moves = [move.strip() for move in re.split(r"[,/](?!000)", listed[2]) if move.strip()]
    return converted(rules, species_named(listed[1].strip()), moves, level)


def has_levels(rules: Rules) -> bool:
    return is_odd(rules)


def at_level(creature: contract.Creature, level: str, rules: Rules) -> Creature:
    """As `Species L12` gives it. Moves that were chosen for it stay."""
    species = find_species(creature.name)
    if not (species and is_odd(rules) and isinstance(creature, Creature)):
        who = creature.name or "This creature"
        raise UnreadableError(f"{who} is no species of the dex, so it has no level. Vary its HP.")
    moves = _chosen_moves(creature, species, rules)
    leveled = converted(rules, species, moves, whole(level, 1, MOST_LEVEL, "A level"))
    return replace(leveled, head_count=creature.head_count)


@lru_cache(maxsize=64)
def _chosen_moves(creature: Creature, species: Species, rules: OddRules) -> Sequence[str]:
    """It refuses a creature that the dex cannot give, whose own changes would be lost."""
    write = rules.game.write
    line = write(creature)
    if any(write(each.creature) == line for each in bundled.starters(rules).named(species.name)):
        return ()
    own = [move.name for move in rules.moves(creature) if find_move(move.name)]
    for moves in ([], own):
        if write(converted(rules, species, moves, creature.level or None)) == line:
            return moves
    raise UnreadableError(
        f"{creature.name} is not as the dex gives it, and a new level would undo your changes. "
        "Give just its name, or its name and moves, and vary an ability as well."
    )
