"""Armor, HP, STR, saves and scars."""

from functools import partial

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Amount, Changes, reads
from oddsmith.games.abilities.traits import FIGHTS_ON
from oddsmith.games.odd.creature import Parts
from oddsmith.games.odd.signatures import OddRules

LAST_SCAR, _MORTAL_SCAR = 12, 11
# As `avoid`, this passes over every effect that is yet to land.
ALL_THE_REST = 1000


def save(rules: OddRules, score: int, why: str, dice: Dice) -> bool:
    """A save is a d20 at or under the score. A 1 always passes and a 20 always fails."""
    return dice.between(20, 1, min(max(score, 1), 19), f"{why}, against {score}")


def roll_save(rules: OddRules, score: int, why: str, dice: Dice) -> bool:
    """Make a save by the rule in force, and count it under `why`."""
    return dice.attempt(why, partial(rules.save, score, why))


def after_armor(rules: OddRules, roll: int, armor: int) -> Amount:
    """Armor, up to its cap, comes off the roll."""
    return max(0, roll - min(armor, rules.options.armor_cap))


@reads(me="hp strength traits spared rises_with", through=["scar"])
def wound(rules: OddRules, me: Parts, damage: int, dice: Dice) -> Changes:
    """Damage comes off HP, then off STR, which calls for a save against the new STR. One who fails
    it is out, and one with no STR left is dead.
    """
    if not damage:
        dice.announce("takes no damage")
        return {}
    if damage <= me.hp:
        dice.say(f"takes {damage}: {me.hp - damage} HP left", "is hurt")
        scarred = damage == me.hp and rules.scar(me, damage, dice)
        if scarred and damage == _MORTAL_SCAR:
            return {"hp": 0, "mark": True, **(_risen(me, dice) or _mortally_scarred(dice))}
        return {"hp": me.hp - damage, "mark": scarred}
    strength = max(0, me.strength - (damage - me.hp))
    dice.say(f"takes {damage}: 0 HP, and STR falls to {strength}", "is wounded")
    return {"hp": 0, **with_strength_lost(rules, me, strength, dice)}


def with_strength_lost(rules: OddRules, me: Parts, strength: int, dice: Dice) -> Changes:
    if not strength:
        if not me.rises_with:
            dice.announce("is dead")
        return _risen(me, dice) or {"strength": 0, "out": True}
    if FIGHTS_ON in me.traits:
        dice.say("needs no save, and fights on")
        return {"strength": strength}
    if roll_save(rules, strength, "STR save", dice):
        dice.announce("passes, and fights on")
        return {"strength": strength}
    dice.announce("fails" if me.rises_with else "fails, and is out")
    return _risen(me, dice) or {"strength": strength, "out": True}


def _mortally_scarred(dice: Dice) -> Changes:
    """It is critically wounded, but it failed no save, so nothing `critical` reaches it."""
    dice.announce("is critically wounded, and is out")
    return {"out": True, "avoid": ALL_THE_REST}


def _risen(me: Parts, dice: Dice) -> Changes:
    """The changes for one who stands again in place of going out, or none if it cannot."""
    if not me.rises_with:
        return {}
    hp, strength = me.rises_with
    dice.say(f"falls, and rises again with {hp} HP and {strength} STR", "falls, and rises again")
    return {"hp": hp, "strength": strength, "rises_with": ()}


@reads(me="player")
def scar(rules: OddRules, me: Parts, hp_lost: int, dice: Dice) -> bool:
    """One of the party who is taken to exactly 0 HP gets the scar in the row of the HP lost."""
    if rules.options.scars == "off" or not me.player:
        return False
    row = min(hp_lost, LAST_SCAR)
    text = rules.options.scar_table.get(row)
    dice.say(f"is scarred: row {row}" + (f", {text}" if text else " of the scar table"))
    return True


@reads(me="spared strength")
def is_dying(rules: OddRules, me: Parts) -> bool:
    """One who was put out by a wound, and has STR left, is critically wounded."""
    return bool(me.strength) and not me.spared


def perish(rules: OddRules, me: Parts) -> Changes:
    """The dead have 0 STR."""
    return {"strength": 0}


@reads(me="hp")
def is_wounded(rules: OddRules, me: Parts) -> bool:
    """At 0 HP, the next blow is to STR."""
    return not me.hp


@reads(me="dex")
def gets_away(rules: OddRules, me: Parts, dice: Dice) -> bool:
    """To flee takes a DEX save."""
    return roll_save(rules, me.dex, "DEX save to flee", dice)
