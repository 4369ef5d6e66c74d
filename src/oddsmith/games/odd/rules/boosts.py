"""What boosts an attack, and the three designs for what a boost does to its dice."""

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Amount, Changes, reads
from oddsmith.games.abilities.traits import Is
from oddsmith.games.damage import Damage
from oddsmith.games.odd.creature import Move, Parts
from oddsmith.games.odd.rules.kinds import traits_against
from oddsmith.games.odd.shots import Pool
from oddsmith.games.odd.signatures import OddRules

SIZES = (4, 6, 8, 10, 12)


@reads(
    actor="types attack detachment hindrance level", target="types defense detachment traits level"
)
def boosts(rules: OddRules, move: Move, actor: Parts, target: Parts) -> list[tuple[str, int]]:
    """Each reason for a boost, with its size. They add up."""
    chart = rules.options.type_chart
    defenses = [chart[name] for name in target.types]
    outnumbers = actor.detachment and not target.detachment
    outnumbered = target.detachment and not actor.detachment and not move.blast
    lead = actor.level - target.level if actor.level and target.level else 0
    reasons = [
        ("same type", int(move.type in actor.types)),
        ("super effective", sum(move.type in each.weak for each in defenses)),
        ("resisted", -sum(move.type in each.resists for each in defenses)),
        ("levels", int(lead / rules.options.dex_conversion.levels_per_boost)),
        ("attack stage", actor.attack),
        ("defense stage", -target.defense),
        ("enhanced", int(move.enhanced or outnumbers)),
        ("impaired", -int(move.impaired or outnumbered)),
        ("a weakness", traits_against(rules, Is.WEAK, move, target)),
        ("a resistance", -traits_against(rules, Is.RESISTANT, move, target)),
        ("its conditions", -actor.hindrance),
    ]
    return [(reason, size) for reason, size in reasons if size]


def boosted(rules: OddRules, damage: Damage, boost: int) -> Pool:
    """The dice for a net boost, under the `boosts` option."""
    if rules.options.boosts == "pool" or not boost:
        return Pool(damage, 1 + abs(boost), boost >= 0)
    if rules.options.boosts == "swap":
        size = SIZES[-1] if boost > 0 else SIZES[0]
        return Pool(damage.resized({sides: size for _, sides in damage.throws}))
    last = len(SIZES) - 1
    steps = {size: SIZES[min(max(place + boost, 0), last)] for place, size in enumerate(SIZES)}
    return Pool(damage.resized(steps))


def roll_damage(rules: OddRules, pool: Pool, why: str, dice: Dice) -> Amount:
    """The kept damage roll, before Armor."""
    keep = dice.highest if pool.keep_highest else dice.lowest
    return keep(pool.times, pool.damage.roll, why)


@reads(me="attack")
def shift_attack(rules: OddRules, me: Parts, by: int, dice: Dice) -> Changes:
    """Move the attack stage, up to its cap."""
    return _shifted(rules, "attack", me.attack, by, dice)


@reads(me="defense")
def shift_defense(rules: OddRules, me: Parts, by: int, dice: Dice) -> Changes:
    """Move the defense stage, up to its cap."""
    return _shifted(rules, "defense", me.defense, by, dice)


def _shifted(rules: OddRules, stat: str, stage: int, by: int, dice: Dice) -> Changes:
    cap = rules.options.stage_cap
    new = min(max(stage + by, -cap), cap)
    told = f"is now at {stat} {new:+}" if new != stage else f"stays at {stat} {new:+}, the cap"
    dice.say(told, f"has its {stat} {'raised' if by > 0 else 'lowered'}")
    return {stat: new}
