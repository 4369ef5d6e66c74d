"""A simulated turn: whether the side runs, when its trainers switch, and then its moves."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from oddsmith.chance.dice import Dice
from oddsmith.engine import acts, referee
from oddsmith.engine.chances import Chances
from oddsmith.engine.fates import is_running
from oddsmith.engine.fight import Fight, Fighter, Switch
from oddsmith.engine.tactics.policies import Plan, best_harm, declare

# A trainer stays one time in four even when a switch pays, or two of them could answer each
# other's switches for ever.
SWITCHES_PER_STAY = 3
# A newcomer must take this many times less harm, both each turn and in all. The estimate overlooks
# the foes still to come, and a trainer who acts on a smaller gain wins no more for it.
MARGIN = 2
# Of those whom the foes cannot hurt, the quickest to win should still come first.
LEAST_HARM = 1e-3


class Wish(NamedTuple):
    """A switch that a trainer would make. It `is_forced` if the one in play can hurt no foe."""

    switch: Switch
    is_forced: bool


def make_moves(chances: Chances, fight: Fight, plan: Plan, dice: Dice) -> Fight:
    """Play a simulated side's turn: everyone who is waiting flees, switches or moves."""
    if is_running(chances.rules, fight, plan.retreat):
        for actor in fight.waiting:
            fight = dice.settle(partial(referee.flee, chances.rules, fight, actor))
        return fight
    fight = make_switches(chances, fight, plan, dice)
    for choice in declare(chances, fight, plan, dice.pick):
        if choice.actor in fight.waiting:
            fight = dice.settle(partial(referee.step, chances.rules, fight, choice))
    return fight


def make_switches(chances: Chances, fight: Fight, plan: Plan, dice: Dice) -> Fight:
    """Make a side's switches, which come first so that moves are chosen for those in play."""
    for actor in fight.waiting:
        wish = wished(chances, fight, plan, actor)
        if wish and (wish.is_forced or dice.pick(1 + SWITCHES_PER_STAY)):
            fight = referee.switch(chances.rules, fight, wish.switch, dice)
    return fight


def wished(chances: Chances, fight: Fight, plan: Plan, actor: int) -> Wish | None:
    """The switch to whoever would take the least harm in putting the foes out, if it pays."""
    me = fight.fighters[actor]
    bench = fight.bench_of(actor) if plan.switching else []
    if not bench:
        return None
    foes = [fight.fighters[place] for place in fight.in_play(me.side.other)]
    own_toll, own_risk = _outlook(chances, me, foes, 0)
    is_forced = own_toll == inf
    if not is_forced and plan.policy != "tactical":
        return None
    found, least = None, own_toll / MARGIN
    for place in bench:
        toll, risk = _outlook(chances, fight.fighters[place], foes, 1)
        if toll < least and (is_forced or risk * MARGIN <= own_risk):
            found, least = Wish(Switch(actor, place), is_forced), toll
    return found


def may_resort(chances: Chances, fight: Fight, actor: int) -> bool:
    """Whether neither a fighter nor any of its bench can harm a foe in play with a usual move."""
    foes = [fight.fighters[at].parts for at in fight.in_play(fight.fighters[actor].side.other)]
    team = (fight.fighters[place] for place in (actor, *fight.bench_of(actor)))
    return not any(best_harm(chances, each, foe) for each in team for foe in foes)


def _outlook(
    chances: Chances, me: Fighter, foes: Sequence[Fighter], turns_lost: int
) -> tuple[float, float]:
    """The mean harm that it takes until the foes are out, endless if it hurts none; and a turn."""
    deal = risk = health = 0.0
    for foe in foes:
        deal = max(deal, best_harm(chances, me, foe.parts))
        risk += best_harm(chances, foe, me.parts)
        health += acts.health(chances.rules, foe.parts)
    risk = max(risk, LEAST_HARM)
    return risk * (health / deal + turns_lost) if deal > 0 else inf, risk
