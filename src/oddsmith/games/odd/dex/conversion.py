"""Every number by which the dex becomes creatures and moves. All of them are our rulings."""

from typing import NamedTuple

from oddsmith.engine.options import entries_of, items_of, whole
from oddsmith.errors import UnreadableError
from oddsmith.games.damage import MOST_SIDES
from oddsmith.words import one_of

MOST_LEVEL = 100


class Conversion(NamedTuple):
    hp_divisor: int = 10
    hp_least: int = 1
    hp_most: int = 20
    score_base: int = 5
    score_divisor: int = 10
    score_most: int = 18
    # Armor is how many of these the mean of the two defenses reaches.
    armor_from: tuple[int, ...] = (70, 100, 130)
    # Each die serves up to the power at its place; the last serves for anything more.
    dice: tuple[int, ...] = (4, 6, 8, 10, 12)
    power_up_to: tuple[int, ...] = (25, 50, 75, 100)
    unfixed_die: int = 6
    # With a level, HP and its limit are multiplied by (level + level_bonus) / level_divisor.
    level_bonus: int = 10
    level_divisor: int = 20
    # A lead of so many levels over the target is one boost, and as many behind is one fewer.
    levels_per_boost: int = 20
    # For a species that is given no level, the level of moves such as Seismic Toss.
    usual_level: int = 50
    fixed_divisor: int = 10
    # For a move that restores a quarter, a half, and all of its user's health.
    heal_dice: tuple[int, ...] = (4, 8, 12)
    heal_uses: int = 2
    # A sleeper loses a turn even if it wakes, so unlimited sleep would be a lock.
    sleep_uses: int = 2
    # For the moves that the data does not describe.
    guard_stages: int = 1
    hazard_damage: int = 2
    seed_damage: int = 2
    rest_turns: int = 2
    sometimes_percent: int = 50
    # For species' abilities: Rough Skin and its kin, and Regenerator.
    barb_die: int = 4
    regeneration: int = 1


_RANGES = {
    **dict.fromkeys(("usual_level", "levels_per_boost"), (1, MOST_LEVEL)),
    "guard_stages": (1, 6),
    **dict.fromkeys(("dice", "unfixed_die", "heal_dice", "barb_die"), (1, MOST_SIDES)),
    **dict.fromkeys(("hp_divisor", "level_divisor", "score_divisor", "fixed_divisor"), (1, 1000)),
    **dict.fromkeys(("heal_uses", "sleep_uses", "rest_turns", "sometimes_percent"), (1, 100)),
    **dict.fromkeys(("hazard_damage", "seed_damage", "regeneration"), (1, 100)),
}


def read_conversion(given: object) -> Conversion:
    changes: dict[str, object] = {}
    for key, value in entries_of(given).items():
        field = one_of(key, Conversion._fields, "setting")
        least, most = _RANGES.get(field, (0, 1000))
        if isinstance(Conversion._field_defaults[field], tuple):
            changes[field] = tuple(
                sorted(whole(n, least, most, field) for n in items_of(value, 12))
            )
        else:
            changes[field] = whole(value, least, most, field)
    conversion = Conversion._make({**Conversion._field_defaults, **changes}.values())
    if len(conversion.dice) != len(conversion.power_up_to) + 1:
        raise UnreadableError("dice must have one more entry than power_up_to.")
    if len(conversion.heal_dice) != len(Conversion().heal_dice):
        raise UnreadableError("heal_dice must have three entries: a quarter, a half and all.")
    return conversion
