"""Turn a species and its moves from the video games into a creature. All of this is our ruling."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from oddsmith.games.abilities.traits import STRUGGLES
from oddsmith.games.odd.creature import Creature, Move
from oddsmith.games.odd.dex.abilities import with_ability
from oddsmith.games.odd.dex.conversion import Conversion
from oddsmith.games.odd.dex.facts import BY_LEVEL, DexMove, Species
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.move_details import Details

# Moves that have the last type of these species, whatever the forme.
_OF_ITS_TYPE = {
    "Ivy Cudgel": "Ogerpon",
    "Judgment": "Arceus",
    "Multi-Attack": "Silvally",
    "Raging Bull": "Tauros",
}
_OF_ONE_FORME = {
    ("Aura Wheel", "Morpeko-Hangry"): "dark",
    ("Techno Blast", "Genesect-Burn"): "fire",
    ("Techno Blast", "Genesect-Chill"): "ice",
    ("Techno Blast", "Genesect-Douse"): "water",
    ("Techno Blast", "Genesect-Shock"): "electric",
}


def as_used_by(species: Species, move: DexMove) -> DexMove:
    """A move as one species uses it, since a few take their type from their user."""
    if move.name == "Revelation Dance":
        return move._replace(type=species.types[0])
    if _OF_ITS_TYPE.get(move.name) == species.name.partition("-")[0]:
        return move._replace(type=species.types[-1])
    return move._replace(type=_OF_ONE_FORME.get((move.name, species.name), move.type))


def creature_of(
    rules: OddRules,
    species: Species,
    moves: Sequence[DexMove],
    level: int | None = None,
    ability: str = "",
) -> Creature:
    """A species with these moves, and with this ability or else its first."""
    table = rules.options.dex_conversion

    def score(stat: int) -> int:
        return max(1, min(table.score_base + stat // table.score_divisor, table.score_most))

    converted = [move_of(rules, as_used_by(species, move), level) for move in moves]
    creature = Creature(
        name=species.name,
        hp=_hp(table, species, level),
        armor=bisect_right(table.armor_from, (species.defense + species.special_defense) // 2),
        strength=score(max(species.attack, species.special_attack)),
        dex=score(species.speed),
        wil=score(species.special_defense),
        types=species.types,
        level=level or 0,
        moves=tuple(move for move, _ in converted),
        not_counted=tuple(note for _, note in converted if note),
    )
    able = with_ability(creature, ability or species.ability, rules)
    return replace(able, traits=(*able.traits, STRUGGLES))


def _hp(table: Conversion, species: Species, level: int | None) -> int:
    if level is None:
        return min(max(species.hp // table.hp_divisor, table.hp_least), table.hp_most)
    times, over = level + table.level_bonus, table.level_divisor
    whole = table.hp_divisor * over
    rounded = (2 * species.hp * times + whole) // (2 * whole)
    return max(min(rounded, table.hp_most * times // over), table.hp_least)


def move_of(rules: OddRules, move: DexMove, level: int | None = None) -> tuple[Move, str]:
    """A dex move as one of ours, and a note of whatever it loses."""
    table = rules.options.dex_conversion
    level = level or table.usual_level
    details = Details(move.name, 1, rules)
    for detail in _in_words(table, move, level):
        details.read(detail)
    found = details.move()
    assert found is not None
    return found, move.note_of_loss


def _in_words(table: Conversion, move: DexMove, level: int) -> list[str]:
    sides = table.dice[bisect_left(table.power_up_to, move.power)]
    fixed = level if move.fixed_damage == BY_LEVEL else move.fixed_damage
    quarter, half, everything = table.heal_dice
    amounts = {
        **table._asdict(),
        "type": move.type,
        "die": f"d{sides if move.power else table.unfixed_die}",
        "fixed": max(1, fixed // table.fixed_divisor),
        "quarter": f"d{quarter}",
        "half": f"d{half}",
        "all": f"d{everything}",
    }
    return [detail.format_map(amounts) for detail in move.details]
