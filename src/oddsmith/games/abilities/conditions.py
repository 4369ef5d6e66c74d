"""Conditions on a creature: how they land, cost it turns, and end."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Changes, Effect, Parts, reads
from oddsmith.games.abilities.condition_table import ALWAYS
from oddsmith.games.abilities.phrases import Chance, Ending, chance_in_words, ending_in_words
from oddsmith.games.abilities.signatures import AbilityRules
from oddsmith.games.damage import Damage


class Affliction(NamedTuple):
    """A condition on a creature. If it `is_new`, the turn now going on does not count for it.

    What lands `each_turn` takes the place of the condition's own damage.
    """

    name: str
    ends: Ending
    is_new: bool = False
    each_turn: Effect | None = None

    def __str__(self) -> str:
        return f"{self.name} {ending_in_words(self.ends)}" if self.ends else self.name


def with_conditions(rules: AbilityRules, afflictions: Iterable[Affliction]) -> Changes:
    """The changes that leave a creature with these conditions, and their `hindrance`."""
    table = rules.conditions()
    ordered = tuple(sorted(afflictions, key=lambda each: list(table).index(each.name)))
    return {"conditions": ordered, "hindrance": -sum(table[each.name].boost for each in ordered)}


@reads(me="conditions hindrance")
def afflict(rules: AbilityRules, me: Parts, affliction: Affliction, dice: Dice) -> Changes:
    """Give a condition, unless the creature has it. Any dice for its turns are rolled now."""
    if any(each.name == affliction.name for each in me.conditions):
        dice.announce(f"is {affliction.name} already")
        return {}
    if isinstance(affliction.ends, Damage):
        affliction = affliction._replace(ends=max(1, dice.by_actor(affliction.ends.roll)))
    dice.say(f"is {affliction}", f"is {affliction.name}")
    return with_conditions(rules, (*me.conditions, affliction))


@reads(me="conditions hindrance")
def cure(rules: AbilityRules, me: Parts, name: str, dice: Dice) -> Changes:
    """End a condition."""
    dice.announce(f"is no longer {name}")
    return with_conditions(rules, (each for each in me.conditions if each.name != name))


@reads(me="conditions hindrance")
def count_down(rules: AbilityRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """A turn passes for each condition that did not land in it."""
    kept = []
    for each in me.conditions:
        if each.is_new or isinstance(each.ends, str) or not each.ends:
            kept.append(each._replace(is_new=False))
        elif each.ends > 1:
            kept.append(each._replace(ends=each.ends - 1))
        else:
            dice.announce(f"is no longer {each.name}")
    return with_conditions(rules, kept)


def by_chance(rules: AbilityRules, me: Parts, chance: Chance, dice: Dice) -> Changes:
    """Roll a chance, and pass over the next effect unless it comes up."""
    times, out_of = chance
    why = f"a {chance_in_words(chance)} chance"

    def comes_up(dice: Dice) -> bool:
        return dice.between(out_of, 1, times, why)

    happens = dice.by_actor(lambda dice: dice.attempt("Chance of an effect", comes_up))
    return {} if happens else {"avoid": 1}


@reads(me="conditions hindrance")
def take_hold(rules: AbilityRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """Conditions that were set before this turn began are no longer new, so the turn counts."""
    return with_conditions(rules, (each._replace(is_new=False) for each in me.conditions))


@reads(me="traits conditions")
def as_turn_starts(rules: AbilityRules, me: Parts) -> tuple[Effect, ...]:
    """What lands on a creature as its turn starts: regeneration, then conditions' damage."""
    effects = [
        Effect("restore", (it.score, it.amount)) if it.score else Effect("heal", it.amount)
        for it in me.traits
        if it.regenerates
    ]
    if any(each.is_new for each in me.conditions):
        effects.append(Effect("take_hold", None))
    for each in me.conditions:
        if each.each_turn:
            effects += Effect("suffer", each.name), each.each_turn
        elif rules.conditions()[each.name].damage:
            effects.append(Effect("fester", each.name))
    return tuple(effects)


def suffer(rules: AbilityRules, me: Parts, condition: str, dice: Dice) -> Changes:
    """Tell which condition the damage that follows comes from."""
    dice.announce(f"suffers from being {condition}")
    return {}


@reads(me="conditions")
def keeps_turn(rules: AbilityRules, me: Parts, dice: Dice) -> bool:
    """A condition may cost its bearer the turn. No die is rolled if one is sure to."""
    table = rules.conditions()
    risks = {each.name: risk for each in me.conditions if (risk := table[each.name].loses_turn)}
    for name in sorted(risks, key=lambda name: risks[name] != ALWAYS):
        shakes_off = partial(_shakes_off, name, risks[name])
        times, out_of = risks[name]
        if times == out_of or not dice.attempt("Roll to keep a turn", shakes_off):
            dice.announce(f"is {name}, and loses the turn")
            return False
    return True


def _shakes_off(condition: str, risk: Chance, dice: Dice) -> bool:
    times, out_of = risk
    why = f"{condition}: {chance_in_words(risk)} loses the turn"
    return not dice.between(out_of, 1, times, why)


@reads(me="conditions")
def as_turn_ends(rules: AbilityRules, me: Parts) -> tuple[Effect, ...]:
    """Timers count down, and then each save that would end a condition is rolled."""
    effects = []
    if any(is_new or (ends and isinstance(ends, int)) for _, ends, is_new, _ in me.conditions):
        effects.append(Effect("count_down", None))
    for name, ends, is_new, _ in me.conditions:
        if isinstance(ends, str) and not is_new:
            effects += [Effect("save_to_end", ends), Effect("cure", name)]
    return tuple(effects)
