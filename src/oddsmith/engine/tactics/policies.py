"""How simulated creatures choose their moves and targets."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple, Protocol

from oddsmith.engine import acts
from oddsmith.engine.chances import Chances, Prospect
from oddsmith.engine.contract import Move, Parts, Reach, Side
from oddsmith.engine.fight import Choice, Fight, Fighter
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics import targeting

POLICIES = ("damage", "random", "tactical", "best")
# A tactical creature attacks one time in four even when a status move looks better, or two of
# them could undo each other's work for ever.
SETUPS_PER_ATTACK = 3


class Strategy(Protocol):
    """What the solver found out about a duel."""

    def best_move(self, fight: Fight) -> Move | None:
        """The solver's move for this moment, or where it has none, the tactical policy's."""

    def never_ends(self, fight: Fight, begun: bool) -> bool:
        """Whether play from the start of this turn is known to go on for ever."""


class Plan(NamedTuple):
    policy: str
    targets: str
    strategy: Strategy | None = None
    switching: bool = False
    retreat: str = "never"


Plans = tuple[Plan, Plan]


def plans_for(rules: Rules, policies: Sequence[str], strategy: Strategy | None = None) -> Plans:
    def option(name: str, side: Side) -> str:
        own = getattr(rules.options, f"{name}_{side.letter}")
        return str(getattr(rules.options, name) if own == "same" else own)

    def plan(side: Side) -> Plan:
        switching = option("switching", side) == "on"
        retreat = rules.options.retreat if side == Side.A else "never"
        return Plan(policies[side], option("targets", side), strategy, switching, retreat)

    return plan(Side.A), plan(Side.B)


def usable(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.usable]


def available(rules: Rules, fighter: Fighter) -> list[Move]:
    """A fighter's usable moves that are not spent; or failing any, its first."""
    moves = [move for move in usable(fighter.moves) if not move.is_last_resort]
    return [move for move in moves if acts.available(rules, move, fighter.parts)] or moves[:1]


def choosable(chances: Chances, fight: Fight, actor: int) -> list[Move]:
    """A fighter's available moves, with its last resort if those can harm no foe in play."""
    me = fight.fighters[actor]
    moves, last = available(chances.rules, me), me.moves[-1]
    foes = (fight.fighters[place].parts for place in fight.in_play(me.side.other))
    if last.is_last_resort and not any(best_harm(chances, me, foe) for foe in foes):
        moves.append(last)
    return moves


def hostile(rules: Rules, fighter: Fighter) -> list[Move]:
    """The available moves that may harm a foe or cost it something, beyond a stage."""
    moves = (move for move in available(rules, fighter) if move.attack or move.elaborate)
    return [move for move in moves if move.reach == Reach.FOE]


def best_harm(chances: Chances, me: Fighter, target: Parts) -> float:
    """The highest mean harm among the moves that a fighter has left."""
    harms = (chances.prospect(move, me.parts, target).harm for move in hostile(chances.rules, me))
    return max(harms, default=0.0)


def plain_tricks(moves: Sequence[Move]) -> list[Move]:
    """The status moves that `setup` weighs."""
    return [move for move in usable(moves) if not (move.attack or move.elaborate)]


def attacks(moves: Sequence[Move]) -> list[Move]:
    """What the `damage` policy chooses among: the first usable move, if none is an attack."""
    return [move for move in usable(moves) if move.attack] or usable(moves)[:1]


def declare(chances: Chances, fight: Fight, plan: Plan, pick: Callable[[int], int]) -> list[Choice]:
    """A move and a target for everyone waiting, all chosen before any die is rolled.

    `pick` gives one of so many equal choices, from 0. The likeliest choice is always first.
    """
    foes = fight.in_play(fight.fighters[fight.waiting[0]].side.other) if fight.waiting else []
    aiming = (
        _Aiming(chances, fight, plan, foes) if plan.targets == "sensible" and foes[1:] else None
    )
    choices: list[Choice] = []
    for actor in fight.waiting if foes else ():
        if aiming:
            foe = aiming.best_foe(actor, pick)
        elif plan.targets == "focus":
            foe = weakest(chances.rules, fight, foes)
        elif plan.targets == "spread":
            foe = foes[sum(choice.move.reach == Reach.FOE for choice in choices) % len(foes)]
        else:
            foe = foes[pick(len(foes))]
        found = candidates(chances, fight, plan, actor, foe)
        choices.append(found[pick(len(found))])
        if aiming and choices[-1].move.reach == Reach.FOE:
            aiming.note(choices[-1])
    return choices


def advised(chances: Chances, fight: Fight, policy: str = "tactical") -> list[Choice]:
    """What everyone waiting is likeliest to do, with sensible targets."""
    return declare(chances, fight, Plan(policy, "sensible"), lambda count: 0)


class _Aiming:
    """One turn's sensible targets: each foe's threat, and the mean harm declared on it so far."""

    def __init__(self, chances: Chances, fight: Fight, plan: Plan, foes: list[int]) -> None:
        self._chances, self._fight, self._foes = chances, fight, foes
        self._with_promise = plan.policy != "damage"
        allies = fight.in_play(fight.fighters[foes[0]].side.other)
        sample = allies[:: targeting.sample_step(len(allies))]
        self._threats = {
            foe: sum(self._best_blow(foe, ally, len(allies))[0] for ally in sample) / len(sample)
            for foe in foes
        }
        pending = {each.target: each.blow.harm for each in fight.highest_blows()}
        self._declared = {foe: float(pending.get(foe, 0)) for foe in foes}

    def best_foe(self, actor: int, pick: Callable[[int], int]) -> int:
        def gain(foe: int) -> float:
            (harm, competes), declared = self._best_blow(actor, foe, 1), self._declared[foe]
            added = targeting.combined(declared, harm, competes) - declared
            health = acts.health(self._chances.rules, self._fight.fighters[foe].parts)
            return targeting.gain(self._threats[foe], health, declared, harm, added)

        foes = self._foes
        seen = targeting.foes_seen(len(self._fight.waiting), len(foes))
        first = pick(len(foes)) if seen < len(foes) else 0
        return max((foes[(first + at) % len(foes)] for at in range(seen)), key=gain)

    def note(self, choice: Choice) -> None:
        actor, move, target = choice
        spreads = self._blow(actor, move, target)[1].spreads
        self._threats[target] *= 1 if move.attack or spreads else targeting.IF_HINDERED
        for foe in self._foes if spreads else [target]:
            harm, prospect = self._blow(actor, move, foe)
            if prospect.spreads == spreads:
                self._declared[foe] = targeting.combined(
                    self._declared[foe], harm, prospect.competes
                )

    def _best_blow(self, actor: int, target: int, crowd: int) -> tuple[float, bool]:
        """The most harm that it can do, and whether that blow competes. A blast hits the crowd."""
        best = 0.0, False
        for move in hostile(self._chances.rules, self._fight.fighters[actor]):
            harm, prospect = self._blow(actor, move, target)
            harm *= crowd if prospect.spreads else 1
            if harm > best[0]:
                best = harm, prospect.competes
        return best

    def _blow(self, actor: int, move: Move, target: int) -> tuple[float, Prospect]:
        me, them = self._fight.fighters[actor].parts, self._fight.fighters[target].parts
        prospect = self._chances.prospect(move, me, them)
        promise = acts.promise(self._chances.rules, move, them) if self._with_promise else 0.0
        return max(prospect.harm + promise, 0.0), prospect


def weakest(rules: Rules, fight: Fight, places: Sequence[int]) -> int:
    return min(places, key=lambda place: acts.health(rules, fight.fighters[place].parts))


def candidates(chances: Chances, fight: Fight, plan: Plan, actor: int, foe: int) -> list[Choice]:
    """What a policy would do against a foe, each as likely as the others."""
    me = fight.fighters[actor]
    moves = choosable(chances, fight, actor)

    def aimed(move: Move) -> Choice:
        if move.reach == Reach.ALLY:
            return Choice(actor, move, weakest(chances.rules, fight, fight.in_play(me.side)))
        return Choice(actor, move, foe if move.reach == Reach.FOE else actor)

    if plan.policy == "random":
        return [aimed(move) for move in moves]
    if plan.policy == "damage":
        harm = partial(_against, chances, fight, actor, foe, with_promise=False)
        return [aimed(max(attacks(moves), key=harm))]
    if plan.policy == "best" and plan.strategy and (best := plan.strategy.best_move(fight)):
        return [aimed(best)]
    return _tactics(chances, fight, actor, foe, moves)


def suggested(chances: Chances, fight: Fight, policy: str, actor: int, foe: int) -> Choice:
    """What a policy is likeliest to do."""
    return candidates(chances, fight, Plan(policy, "focus"), actor, foe)[0]


def _tactics(
    chances: Chances, fight: Fight, actor: int, foe: int, moves: list[Move]
) -> list[Choice]:
    """The move that is worth most, against another foe if none is any use against this one."""
    me = fight.fighters[actor]
    worth, choice = _worthiest(chances, fight, actor, foe, moves)
    for other in fight.in_play(me.side.other) if worth <= 0 else ():
        its_worth, its_choice = _worthiest(chances, fight, actor, other, moves)
        if its_worth > worth:
            worth, choice, foe = its_worth, its_choice, other
    if choice.move.attack or not choice.move.elaborate:
        them = fight.fighters[foe]
        move, above = setup(chances, me.parts, me.moves, them.parts, them.moves)
        if move and acts.health(chances.rules, them.parts) > above:
            trick = Choice(actor, move, foe if move.reach == Reach.FOE else actor)
            return [trick] * SETUPS_PER_ATTACK + [choice]
    return [choice]


def _worthiest(
    chances: Chances, fight: Fight, actor: int, foe: int, moves: list[Move]
) -> tuple[float, Choice]:
    rules, me = chances.rules, fight.fighters[actor]
    best = -inf, Choice(actor, moves[0], foe if moves[0].reach == Reach.FOE else actor)
    for move in moves:
        if not (move.attack or move.elaborate):
            continue
        helps = move.elaborate and move.reach == Reach.ALLY
        targets = fight.in_play(me.side) if helps else [foe if move.reach == Reach.FOE else actor]
        for target in targets:
            if move.reach == Reach.FOE:
                worth = _against(chances, fight, actor, foe, move, with_promise=True)
            else:
                worth = acts.promise(rules, move, fight.fighters[target].parts)
            worth -= acts.price(rules, move, me.parts)
            if worth > best[0]:
                best = worth, Choice(actor, move, target)
    return best


def _against(
    chances: Chances, fight: Fight, actor: int, foe: int, move: Move, with_promise: bool
) -> float:
    """The mean harm of a move to all that it reaches, with or without its other worth."""
    me, total = fight.fighters[actor], 0.0
    spreads = chances.prospect(move, me.parts, fight.fighters[foe].parts).spreads
    for place in fight.in_play(me.side.other) if spreads else [foe]:
        target = fight.fighters[place].parts
        prospect = chances.prospect(move, me.parts, target)
        if prospect.spreads == spreads:
            total += prospect.harm
            total += acts.promise(chances.rules, move, target) if with_promise else 0.0
    return total


def setup(
    chances: Chances, me: Parts, mine: Sequence[Move], foe: Parts, theirs: Sequence[Move]
) -> tuple[Move | None, float]:
    """The most promising status move, and the foe's health above which it pays.

    It pays if it lowers the harm that I expect to take before the foe goes out. At `deal` a turn
    that takes health / deal turns, so the harm is health * suffer / deal. A status move costs one
    more turn of suffering, less any healing, and improves that ratio.
    """

    def most_harm(actor: Parts, moves: Sequence[Move], target: Parts) -> float:
        return max(chances.prospect(move, actor, target).harm for move in attacks(moves))

    # Foes that cannot hurt each other should still want to get there.
    least = 1e-3
    ratio = max(most_harm(foe, theirs, me), least) / max(most_harm(me, mine, foe), least)
    found: tuple[Move | None, float] = None, inf
    for move in plain_tricks(mine):
        deal = suffer = healed = 0.0
        for new_me, new_foe, chance in _futures(chances, move, me, foe):
            deal += chance * most_harm(new_me, mine, new_foe)
            suffer += chance * most_harm(new_foe, theirs, new_me)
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
