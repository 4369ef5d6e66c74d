"""What traits do by themselves: triggers, ambush, and holding only in a circumstance."""

from collections.abc import Collection, Iterable

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Blow, Changes, Effect, Parts, Reach, Trigger, reads
from oddsmith.engine.options import Option, items_of
from oddsmith.games.abilities.ability import Use
from oddsmith.games.abilities.riders import Rider, effects_of
from oddsmith.games.abilities.signatures import AbilityRules
from oddsmith.games.abilities.trait_words import circumstance_named
from oddsmith.games.abilities.traits import AMBUSH, Is, Trait
from oddsmith.words import tidy

_SET_OFF = {
    Trigger.ENTERS: Is.ENTERING,
    Trigger.TURN_STARTS: Is.RADIATING,
    Trigger.FALLS: Is.FALLING,
}


def _circumstances(given: object) -> tuple[str, ...]:
    return tuple(filter(None, (circumstance_named(tidy(str(it))) for it in items_of(given, 100))))


GIVEN = Option(
    "given",
    [],
    "The circumstances of this fight. A trait or move such as 'if sunlight: weak to all' holds "
    "only if its word is here.",
    read=_circumstances,
    example='["sunlight"]',
)


def traits_in_force(traits: Collection[Trait], given: Collection[str]) -> tuple[Trait, ...]:
    if not traits:
        return ()
    held = (each for each in traits if each.circumstance in ("", *given))
    return tuple(dict.fromkeys(each._replace(circumstance="") for each in held))


def has_an_entrance(traits: Iterable[Trait]) -> bool:
    return any(each.being == Is.ENTERING for each in traits)


@reads(me="traits")
def ambushes(rules: AbilityRules, me: Parts) -> bool:
    """Whether a creature's side moves first, where the option `first` has not been set."""
    return AMBUSH in me.traits


@reads(me="traits has_entered")
def triggered(rules: AbilityRules, when: Trigger, me: Parts) -> Blow:
    """What lands on each foe, and on the creature, as it enters, starts its turn or falls."""
    if when == Trigger.ENTERS and me.has_entered:
        return Blow()
    riders = [each.rider for each in me.traits if each.being == _SET_OFF[when]]
    entered = [Effect("enter", None)] if when == Trigger.ENTERS else []
    on_foes = _unaimed(rules, [each for each in riders if each.onto == Reach.FOE])
    on_itself = _unaimed(rules, [each for each in riders if each.onto == Reach.SELF])
    return Blow(on_foes, (*entered, *on_itself))


def when_struck(
    rules: AbilityRules, target: Parts, kinds: Collection[str]
) -> tuple[list[Rider], tuple[Effect, ...]]:
    """What a hit of these kinds sets off: riders on the one struck, and a backlash on the actor."""
    riders = [it.rider for it in target.traits if it.being == Is.STRUCK and it.covers(kinds)]
    roused = [each._replace(onto=Reach.FOE) for each in riders if each.onto == Reach.SELF]
    return roused, _unaimed(rules, [each for each in riders if each.onto == Reach.FOE])


def _unaimed(rules: AbilityRules, riders: Iterable[Rider]) -> tuple[Effect, ...]:
    """Effects for whoever they reach. It may be that creature's own turn, as with one on `self`."""
    effects: list[Effect] = []
    for rider in riders:
        effects.append(Effect("unless_spared", rider))
        effects += effects_of([rider._replace(onto=Reach.SELF)], Use(rules.conditions()))
    return tuple(effects)


@reads(me="has_entered")
def enter(rules: AbilityRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """Note that a creature has been in play, so that what it does at the start is done."""
    return {"has_entered": True}
