"""The lab plays a side, or both."""

from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import Plan, plans_for
from oddsmith.engine.tactics.switching import make_moves
from oddsmith.table.actions import Action, carried_on, side_named
from oddsmith.table.live import Live, TableDice
from oddsmith.words import one_of

POLICIES = ("tactical", "damage", "random")
MOST_ROUNDS = 100


def play(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Have the lab move side `target` until the other is to; or with no side, both to the end."""
    sides = [side_named(action.target)] if action.target else list(Side)
    plans = plans_for(rules, [one_of(action.what or POLICIES[0], POLICIES, "policy")] * 2)
    fight, last_round = live.fight, live.fight.round + MOST_ROUNDS
    dice.automatic = {each.name for each in fight.fighters if each.side in sides}
    while movers := [place for place in fight.waiting if fight.fighters[place].side in sides]:
        if fight.round >= last_round:
            dice.warnings.append(f"Nobody has won after {MOST_ROUNDS} rounds, so the lab stops.")
            break
        side = fight.fighters[movers[0]].side
        fight = carried_on(rules, _moved(rules, fight, side, plans[side], dice), dice)
    return live._replace(fight=fight)


def _moved(rules: Rules, fight: Fight, side: Side, plan: Plan, dice: TableDice) -> Fight:
    """After all of a side who are waiting have moved, even if it is out of turn."""
    clock = fight.clock
    assert clock is not None
    own = tuple(place for place in fight.waiting if fight.fighters[place].side == side)
    others = tuple(place for place in fight.waiting if place not in own)
    fight = fight._replace(waiting=own, clock=clock._replace(side=side))
    # A step that is taken up again must choose as it did, so those who came since stand aside.
    there, dice.among = dice.among, ()
    in_play = (at for each in Side for at in fight.in_play(each))
    late = [at for at in in_play if there and fight.fighters[at].name not in there]
    for place in late:
        fight = fight.with_fighter(place, benched=True)
    fight = make_moves(chances_of(rules), fight, plan, dice)
    for place in late:
        fight = fight.with_fighter(place, benched=False)
    return referee.without_the_fallen(fight._replace(waiting=others, clock=clock))
