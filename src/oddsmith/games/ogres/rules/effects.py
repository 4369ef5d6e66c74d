"""What a spell or a condition can do to a creature. All of it is our ruling."""

from collections.abc import Mapping
from functools import lru_cache

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Changes, reads
from oddsmith.games.abilities.ability import Use
from oddsmith.games.abilities.condition_table import USUAL, Condition, amended
from oddsmith.games.abilities.conditions import suffer
from oddsmith.games.abilities.riders import Rider
from oddsmith.games.damage import Damage
from oddsmith.games.ogres.character import Parts
from oddsmith.games.ogres.rules.tasks import ask_for, try_task
from oddsmith.games.ogres.signatures import OgresRules

_USUAL = {
    name: each._replace(ends="save") if isinstance(each.ends, str) else each
    for name, each in USUAL.items()
}


def conditions(rules: OgresRules) -> Mapping[str, Condition]:
    """The table of conditions in force."""
    return _table(rules)


@lru_cache(maxsize=16)
def _table(rules: OgresRules) -> Mapping[str, Condition]:
    return amended(_USUAL, rules.options.conditions)


def use_of(rules: OgresRules, harm: float = 0) -> Use:
    return Use(rules.conditions(), harm, wound="hurt")


@reads(through=["hurt"])
def fester(rules: OgresRules, me: Parts, condition: str, dice: Dice) -> Changes:
    """A condition's damage comes off Vitality."""
    suffer(rules, me, condition, dice)
    return rules.hurt(me, rules.conditions()[condition].damage, dice)


@reads(through=["hurt"])
def strike(rules: OgresRules, me: Parts, amount: Damage, dice: Dice) -> Changes:
    """Damage that follows a save or a chance."""
    return rules.hurt(me, dice.by_actor(amount.roll), dice)


@reads(through=["strike"])
def pierce(rules: OgresRules, me: Parts, amount: Damage, dice: Dice) -> Changes:
    """A grip's damage. Nothing here lessens damage, so it lands like any other."""
    return rules.strike(me, amount, dice)


def unless_spared(rules: OgresRules, me: Parts, rider: Rider, dice: Dice) -> Changes:
    """Nobody is proof against a trigger."""
    return {}


@reads(me="vitality full_vitality")
def heal(rules: OgresRules, me: Parts, amount: Damage, dice: Dice) -> Changes:
    """Healing restores Vitality, never past its full value."""
    gain = max(0, min(dice.by_actor(amount.roll), me.full_vitality - me.vitality))
    dice.say(f"regains {gain} Vitality: now {me.vitality + gain}" if gain else "is unhurt")
    return {"vitality": me.vitality + gain}


def put_out(rules: OgresRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """Put a creature out of the fight, whatever its Vitality."""
    dice.announce("is out of the fight")
    return {"out": True}


def save(rules: OgresRules, bonus: int, dice: Dice) -> bool:
    """A save in a fight is a check, in the mode in force."""
    task = ask_for(rules, "check", bonus).noting("a save")
    passes = dice.settle(lambda dice: task.succeeds(try_task(rules, task, dice)))
    dice.announce("passes its save" if passes else "fails its save")
    return passes


@reads(me="saves")
def save_against(rules: OgresRules, me: Parts, save: str, dice: Dice) -> Changes:
    """Roll a save against the next effect, which a pass avoids."""
    return {"avoid": int(rules.save(me.saves, dice))}


@reads(me="saves")
def save_to_end(rules: OgresRules, me: Parts, save: str, dice: Dice) -> Changes:
    """Roll a save to end a condition. The next effect, which ends it, needs a pass."""
    return {"avoid": int(not rules.save(me.saves, dice))}
