"""Running away, and who dies of a lost fight. The referee, the table and the lab all ask here."""

from collections.abc import MutableSequence

from oddsmith.engine import acts
from oddsmith.engine.contract import Parts, Side
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.engine.options import RETREATS
from oddsmith.engine.rules import Rules

# A creature's fate is these flags. One who is OUT may also be DEAD, DYING unless it is helped, or
# have FLED. The lab packs them into a creature's state, which is why they are high bits.
OUT, DEAD, DYING, FLED = 1 << 10, 1 << 12, 1 << 14, 1 << 15
WOUNDED, FIRST_DOWN, HALF_DOWN = map(RETREATS.index, ("wounded", "first-down", "half-down"))


def runs(plan: int, size: int, down: int, wounded: int) -> bool:
    """Whether a side runs, by its plan's place in RETREATS. Those who have fled are `wounded`."""
    if plan == WOUNDED:
        return down + wounded > 0
    return (plan == FIRST_DOWN and down > 0) or (plan == HALF_DOWN and 2 * down >= size)


def abandon(fates: MutableSequence[int], low: int, high: int) -> None:
    """The dying of a side that has lost die, but each who has fled carries one off, in order."""
    carriers = 0
    for place in range(low, high):
        carriers += fates[place] & FLED != 0
    for place in range(low, high):
        if fates[place] & (DYING | DEAD) == DYING:
            fates[place] |= 0 if carriers > 0 else DEAD
            carriers -= 1


def fate_of_parts(rules: Rules, me: Parts) -> int:
    if not me.out:
        return 0
    return OUT | (DEAD if acts.is_dead(rules, me) else DYING if acts.is_dying(rules, me) else 0)


def fate_of(rules: Rules, fighter: Fighter) -> int:
    return OUT | FLED if fighter.fled else fate_of_parts(rules, fighter.parts)


def the_dead(rules: Rules, fight: Fight) -> set[int]:
    """The places of those who are dead, with any whom a lost fight has left to die."""
    fates = [fate_of(rules, each) for each in fight.fighters]
    if fight.winner is not None:
        losers = fight.places(fight.winner.other)
        abandon(fates, losers[0], losers[-1] + 1)
    return {place for place, fate in enumerate(fates) if fate & DEAD}


def is_running(rules: Rules, fight: Fight, plan: str) -> bool:
    """Whether side A's plan of retreat tells it to run now."""
    if plan == "never":
        return False
    ours = [fight.fighters[place] for place in fight.places(Side.A)]
    down = sum(each.parts.out for each in ours)
    hurt = (it.fled or (it.standing and acts.is_wounded(rules, it.parts)) for it in ours)
    return runs(RETREATS.index(plan), len(ours), down, sum(hurt))
