"""Matching top dice deal 2 extra damage."""

from oddsmith.kit import HouseRules

house = HouseRules("oddish")


@house.replace("roll_damage")
def matching_dice(rules, pool, why, dice):
    """If the two best dice of a boosted roll match, it deals 2 extra damage."""
    if pool.times < 2 or not pool.keep_highest:
        return rules.original.roll_damage(pool, why, dice)
    best, second = dice.top(2, pool.times, pool.damage.roll, why)
    return best + 2 if best == second else best
