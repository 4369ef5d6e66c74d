"""A damage roll that is high enough deals more."""

from oddsmith.kit import HouseRules

house = HouseRules("oddish")
house.option("heavy_from", 6, "The lowest damage roll that is a heavy blow.", span=(1, 20))
house.option("heavy_bonus", 2, "What a heavy blow adds.")


@house.replace("roll_damage")
def heavy_blows(rules, pool, why, dice):
    """A damage roll that is high enough is a heavy blow, and deals more."""
    rolled = rules.original.roll_damage(pool, why, dice)
    return rolled + rules.options.heavy_bonus if rolled >= rules.options.heavy_from else rolled
