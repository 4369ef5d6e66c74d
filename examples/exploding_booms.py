"""Booms explode: each one earns another die."""

from oddsmith.kit import HouseRules

house = HouseRules("ogres")


@house.replace("booms")
def exploding_booms(rules, pool, why, dice):
    """Each Boom earns another die, and so on."""
    sides, target = rules.options.die, rules.options.target

    def one_die(dice):
        booms = 0
        while booms < 12 and dice.between(sides, target, sides):
            booms += 1
        return booms

    return dice.total(pool, one_die, why)
