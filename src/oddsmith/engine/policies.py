"""How simulated creatures choose their moves and targets."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Protocol

from oddsmith.chance.dice import Dice
from oddsmith.engine import acts
from oddsmith.engine.chances import Chances
from oddsmith.engine.contract import Move, Parts, Reach, Side
from oddsmith.engine.fight import Choice, Fight
from oddsmith.engine.rules import Rules

POLICIES = ("damage", "random", "tactical", "best")
# A tactical creature attacks one time in four even when a status move looks better, or two of
# them could undo each other's work for ever.
SETUPS_PER_ATTACK = 3


class Strategy(Protocol):
    """What the solver found out about a duel."""

    def best_move(self, fight: Fight) -> Move | None:
        """Where there is none, `tactical` stands in."""

    def never_ends(self, fight: Fight) -> bool:
        """Whether play from the start of this turn is known to go on for ever."""


class Plan(NamedTuple):
    policy: str
    targets: str
    strategy: Strategy | None = None


Plans = tuple[Plan, Plan]


def plans_for(rules: Rules, policies: Sequence[str], strategy: Strategy | None = None) -> Plans:
    def plan(side: Side) -> Plan:
        own = getattr(rules.options, f"targets_{side.letter}")
        return Plan(policies[side], rules.options.targets if own == "same" else own, strategy)

    return plan(Side.A), plan(Side.B)


def usable(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.usable]


def attacks(moves: Sequence[Move]) -> list[Move]:
    """What the `damage` policy chooses among: the first usable move, if none is an attack."""
    return [move for move in usable(moves) if move.attack] or usable(moves)[:1]


def declare(chances: Chances, fight: Fight, plan: Plan, dice: Dice) -> list[Choice]:
    """A move and a target for everyone waiting, all chosen before any die is rolled."""
    assert fight.clock is not None
    side = fight.clock.side
    foes = fight.in_play(side.other)

    choices: list[Choice] = []
    for actor in fight.waiting if foes else ():
        if plan.targets == "focus":
            foe = weakest(chances.rules, fight, foes)
        elif plan.targets == "spread":
            foe = foes[sum(choice.move.reach == Reach.FOE for choice in choices) % len(foes)]
        else:
            foe = foes[dice.pick(len(foes))]
        moves = candidates(chances, fight, plan, actor, foe)
        move = moves[dice.pick(len(moves))]
        if move.reach == Reach.ALLY and plan.policy != "tactical":
            choices.append(Choice(actor, move, weakest(chances.rules, fight, fight.in_play(side))))
        else:
            choices.append(Choice(actor, move, foe if move.reach == Reach.FOE else actor))
    return choices


def weakest(rules: Rules, fight: Fight, places: Sequence[int]) -> int:
    return min(places, key=lambda place: acts.health(rules, fight.fighters[place].parts))


def candidates(chances: Chances, fight: Fight, plan: Plan, actor: int, foe: int) -> list[Move]:
    """The moves that a policy would take against a foe, each as likely as the others."""
    me, target = fight.fighters[actor], fight.fighters[foe]
    if plan.policy == "random":
        return usable(me.moves)
    if plan.policy == "best" and plan.strategy and (best := plan.strategy.best_move(fight)):
        return [best]

    def harm(move: Move) -> float:
        prospect = chances.prospect(move, me.parts, target.parts)
        if not prospect.spreads:
            return prospect.harm
        others = (fight.fighters[other].parts for other in fight.in_play(target.side))
        every = (chances.prospect(move, me.parts, other) for other in others)
        return sum(each.harm for each in every if each.spreads)

    attack = max(attacks(me.moves), key=harm)
    if plan.policy != "damage":
        move, above = setup(chances, me.parts, me.moves, target.parts, target.moves)
        if move and acts.health(chances.rules, target.parts) > above:
            return [move] * SETUPS_PER_ATTACK + [attack]
    return [attack]


def suggested(chances: Chances, fight: Fight, policy: str, actor: int, foe: int) -> Move:
    """The move that a policy is likeliest to take."""
    return candidates(chances, fight, Plan(policy, "focus"), actor, foe)[0]


def setup(
    chances: Chances, me: Parts, mine: Sequence[Move], foe: Parts, theirs: Sequence[Move]
) -> tuple[Move | None, float]:
    """The most promising status move, and the foe's health above which it pays.

    It pays if it lowers the harm that I expect to take before the foe goes out. At `deal` a turn
    that takes health / deal turns, so the harm is health * suffer / deal. A status move costs one
    more turn of suffering, less any healing, and improves that ratio.
    """

    def best_harm(actor: Parts, moves: Sequence[Move], target: Parts) -> float:
        return max(chances.prospect(move, actor, target).harm for move in attacks(moves))

    # Foes that cannot hurt each other should still want to get there.
    least = 1e-3
    ratio = max(best_harm(foe, theirs, me), least) / max(best_harm(me, mine, foe), least)
    found: tuple[Move | None, float] = None, inf
    for move in usable(mine):
        if move.attack:
            continue
        deal = suffer = healed = 0.0
        for new_me, new_foe, chance in _futures(chances, move, me, foe):
            deal += chance * best_harm(new_me, mine, new_foe)
            suffer += chance * best_harm(new_foe, theirs, new_me)
            healed += chance * (acts.health(chances.rules, new_me) - acts.health(chances.rules, me))
        gain = ratio - max(suffer, least) / max(deal, least)
        if gain > 1e-9:
            above = (suffer - healed) / gain
        else:
            above = -inf if healed > suffer and gain > -1e-9 else inf
        if above < found[1]:
            found = move, above
    return found


def _futures(
    chances: Chances, move: Move, me: Parts, foe: Parts
) -> list[tuple[Parts, Parts, float]]:
    on_foe = move.reach == Reach.FOE
    futures = []
    for blow, rolled in chances.prospect(move, me, foe if on_foe else me).blows:
        mine = blow.on_actor if on_foe else blow.on_actor + blow.on_target
        for new_me, first in chances.after(mine, me):
            for new_foe, second in chances.after(blow.on_target if on_foe else (), foe):
                futures.append((new_me, new_foe, rolled * first * second))
    return futures
