"""Who acts first, and when foes flee."""

from math import inf
from typing import NamedTuple

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Changes, Clock, Side, Troop, reads
from oddsmith.games.abilities.traits import FEARLESS
from oddsmith.games.odd.creature import Parts
from oddsmith.games.odd.rules.wounds import roll_save
from oddsmith.games.odd.signatures import OddRules


class Memory(NamedTuple):
    """Whether this turn needs DEX saves, and how many causes for a morale save have been met."""

    dex_saves: bool
    shaken: int


def open_fight(rules: OddRules, dice: Dice) -> Clock:
    """Decide who goes first."""
    first = rules.options.first
    return Clock.start(first, dice)._replace(memory=(first == "dex", 0))


@reads(me="dex")
def begin(rules: OddRules, clock: Clock, me: Parts, dice: Dice) -> tuple[bool, Changes]:
    """Under `first = dex`, side A's members need a DEX save to act in the first turn."""
    if not _memory(clock).dex_saves:
        return True, {}
    quick = roll_save(rules, me.dex, "DEX save to act first", dice)
    dice.announce("passes, and may act" if quick else "fails, and loses the turn")
    return quick, {}


@reads(through=["shaken"], leader="wil traits")
def close(rules: OddRules, clock: Clock, troop: Troop, leader: Parts, dice: Dice) -> Clock | Side:
    """Foes make a WIL save or flee, at their first casualty and again with half of them gone. A
    lone foe makes it at 0 HP.

    They save once a turn at most, and `shaken` counts the causes.
    """
    shaken = _memory(clock).shaken
    if rules.options.morale == "on" and clock.side == Side.A and FEARLESS not in leader.traits:
        before, shaken = shaken, max(shaken, rules.shaken(troop, leader))
        if shaken > before:
            if not roll_save(rules, leader.wil, "WIL save for morale", dice):
                dice.announce("fails, and the side flees")
                return Side.A
            dice.announce("passes, and the side holds")
    return clock.passed()._replace(memory=(False, shaken))


def rally(rules: OddRules, clock: Clock, side: Side, troop: Troop, leader: Parts) -> Clock:
    """Latecomers make no morale save for what happened before they came. This is our ruling."""
    if side == Side.A:
        return clock
    return clock._replace(memory=(_memory(clock).dex_saves, rules.shaken(troop, leader)))


@reads(leader="hp")
def shaken(rules: OddRules, troop: Troop, leader: Parts) -> int:
    """Count the causes: a first casualty and half its number lost, or for a lone foe, 0 HP."""
    if troop.size == 1:
        return int(leader.hp == 0)
    return (troop.standing < troop.size) + (2 * troop.standing <= troop.size)


@reads(me="wil traits")
def nerve(rules: OddRules, me: Parts) -> float:
    """The best standing WIL saves for the side, unless somebody fearless leads it."""
    return inf if FEARLESS in me.traits else me.wil


def _memory(clock: Clock) -> Memory:
    return Memory._make(clock.memory)
