"""Detect a stalemate: prove that a fight can never end.

Whole fights have too many states to search, so this follows each creature by itself, turn by turn,
against every state that the others could be in. That allows more than could really happen: when
even so nobody can go out or flee, the fight is a stalemate. If a trainer might switch, each of its
team is followed as if it could be in play or on the bench at any time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import acts, referee
from oddsmith.engine.acts import Effects
from oddsmith.engine.chances import Chances, altered
from oddsmith.engine.contract import Blow, Clock, Move, Parts, Reach, Side, Trigger
from oddsmith.engine.fates import is_running
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.engine.tactics.policies import Plans, attacks, best_harm, plain_tricks, setup, usable
from oddsmith.engine.tactics.switching import wished

_MOST_STEPS, _STEPS_A_SETUP, _MOST_TURNS = 200_000, 10, 1000
# Creatures that are followed together: a side, and the moves that each of them has.
_Kind = tuple[Side, tuple[Move, ...]]
# A creature as a turn starts, and whether that turn has been begun.
_Start = tuple[_Kind, Parts, Clock, bool]


def _kind_of(fighter: Fighter) -> _Kind:
    return fighter.side, fighter.moves


@dataclass
class _Costs:
    """What its own moves may bring on a creature: for each target, or once a move."""

    of_striking: set[Effects] = field(default_factory=set)
    backlashes: set[Effects] = field(default_factory=set)
    pending_backlashes: set[Effects] = field(default_factory=set)
    of_moves: dict[Move, set[Effects]] = field(default_factory=lambda: defaultdict(set))
    most_targets: int = 1


class _MayEndError(Exception):
    """Somebody may go out or flee, or there are too many states to be sure."""


class Stalemates:
    """Finds stalemates for one line-up and one pair of plans, and remembers its proofs."""

    def __init__(self, chances: Chances, plans: Plans) -> None:
        self._chances, self._plans = chances, plans
        self._proved: list[tuple[object, set[_Start]]] = []
        self._judged: dict[object, bool] = {}

    def holds(self, fight: Fight, begun: bool = True) -> bool:
        assert fight.clock is not None
        if not all(fight.troop(side).standing for side in Side):
            return False
        if is_running(self._chances.rules, fight, self._plans[Side.A].retreat):
            return False
        # The search knows nothing of one who is about to step in from the bench.
        if referee.filled(self._chances.rules, fight, SeededDice(0)) is not fight:
            return False
        if (strategy := self._plans[Side.A].strategy) and strategy.never_ends(fight, begun):
            return True
        reserves = [f for f in fight.fighters if f.in_reserve and self._plans[f.side].switching]
        if reserves and _is_standoff(self._chances, self._plans, fight, begun):
            return True
        starts = frozenset(
            (_kind_of(each), each.parts, fight.clock, begun)
            for each in fight.fighters
            if each.in_play
        )
        standing = tuple(it.standing for it in fight.fighters), tuple(reserves), fight.waiting
        if (starts, standing) not in self._judged:
            self._judged[starts, standing] = any(
                standing == those and starts <= reached for those, reached in self._proved[-50:]
            ) or self._prove(fight, set(starts), standing, reserves)
        return self._judged[starts, standing]

    def _prove(
        self, fight: Fight, starts: set[_Start], standing: object, reserves: list[Fighter]
    ) -> bool:
        pairs = ((a, b) for a in starts for b in starts if a[0][0] != b[0][0])
        if any(self._wears_down(a[0][1], a[1], b[1]) for a, b in pairs):
            return False
        try:
            search = _Search(self._chances, self._plans, fight, starts, [])
            search.run()
            # Nobody is switched in who can hurt no foe.
            if any(map(search.can_hurt, reserves)):
                _Search(self._chances, self._plans, fight, set(starts), reserves).run()
        except _MayEndError:
            return False
        self._proved.append((standing, starts))
        return True

    def _wears_down(self, moves: tuple[Move, ...], actor: Parts, target: Parts) -> bool:
        """Whether the worst of one attack after another puts a foe out: a quick way to say no."""
        chances, health = self._chances, partial(acts.health, self._chances.rules)
        able = [move for move in moves if acts.available(chances.rules, move, actor)]
        hostile = [move for move in attacks(able) if move.reach == Reach.FOE]
        aura = acts.triggered(chances.rules, Trigger.TURN_STARTS, target)
        if not any(chances.may_keep_turn(me) for me, _ in chances.after(aura.on_target, actor)):
            return False
        for _ in range(_MOST_STEPS):
            before = health(target)
            blows = (b for m in hostile for b, _ in chances.prospect(m, actor, target).blows)
            worst = max(blows, key=lambda blow: blow.harm, default=Blow())
            starting = acts.as_turn_starts(chances.rules, target)
            for effects in (worst.on_target, starting, aura.on_actor):
                after = [parts for parts, _ in chances.after(effects, target)]
                if any(parts.out for parts in after):
                    return True
                target = min(after, key=health)
            if health(target) >= before:
                break
        return False


class _Search:
    """Adds each state that a creature may reach to `starts`, or raises _MayEndError."""

    def __init__(
        self,
        chances: Chances,
        plans: Plans,
        fight: Fight,
        starts: set[_Start],
        reserves: list[Fighter],
    ) -> None:
        self._chances, self._rules, self._plans = chances, chances.rules, plans
        self._fight, self._starts = fight, starts
        # For each place in play: its side, and the kinds that may fill it.
        self._places: list[tuple[Side, set[_Kind]]] = []
        self._switchers: set[_Kind] = set()
        for me in (each for each in fight.fighters if each.in_play):
            team = (me.side, me.team)
            mates = [
                each for each in fight.fighters if each.standing and (each.side, each.team) == team
            ]
            may_switch = any(each in reserves for each in mates)
            kinds = set(map(_kind_of, mates if may_switch else [me]))
            self._places.append((me.side, kinds))
            self._switchers |= kinds if may_switch else set()
        clocks = {(clock, begun) for _, _, clock, begun in starts}
        starts.update((_kind_of(each), each.parts, *at) for each in reserves for at in clocks)
        self._seen: dict[_Kind, set[Parts]] = defaultdict(set)
        for kind, parts, _, _ in starts:
            self._seen[kind].add(parts)
        self._steps = 0
        # By the kind that acts, the kind on which they land, and whether they wait as pending.
        self._effects: dict[tuple[_Kind, _Kind, bool], set[Effects]] = defaultdict(set)
        self._costs: dict[_Kind, _Costs] = defaultdict(_Costs)
        # Those that do not lose every turn.
        self._movers = {_kind_of(fight.fighters[place]) for place in fight.waiting}
        self._tricks_used: dict[_Kind, set[Move | None]] = defaultdict(set)
        # What each kind may set off at each moment.
        self._triggered: dict[tuple[_Kind, Trigger], set[Blow]] = defaultdict(set)

    def run(self) -> None:
        size = 0
        while size != self._size():
            size = self._size()
            for kind in list(self._seen):
                self._gather_effects(kind)
            turns: dict[tuple[_Kind, Clock, bool], set[Parts]] = defaultdict(set)
            for kind, parts, clock, begun in self._starts:
                turns[kind, clock, begun].add(parts)
            for (kind, clock, begun), states in turns.items():
                ends = self._turn(kind, states, clock, begun)
                for after in set(self._closings(clock)):
                    self._starts.update((kind, parts, after, False) for parts in ends)

    def can_hurt(self, reserve: Fighter) -> bool:
        """Whether it could hurt a foe in any state that the search has reached."""
        foes = (foe for kind, seen in self._seen.items() if kind[0] != reserve.side for foe in seen)
        return any(best_harm(self._chances, reserve, foe) > 0 for foe in foes)

    def _size(self) -> int:
        return len(self._starts) + len(self._movers) + sum(map(len, self._seen.values()))

    def _turn(self, kind: _Kind, states: set[Parts], clock: Clock, begun: bool) -> set[Parts]:
        is_own, at_first = kind[0] == clock.side, states
        if not begun:
            states = self._after_entrances(kind, states)
        if is_own and not begun:
            starting = partial(acts.as_turn_starts, self._rules)
            states = self._noted(kind, (p for me in states for p in self._after(starting(me), me)))
        if not begun:
            states = self._after_auras(kind, states, clock.side)
        if is_own and not begun:
            ways = ((me, way) for me in states for way, _ in self._chances.beginnings(clock, me))
            states = self._noted(kind, (altered(me, change) for me, (_, change) in ways))
        if is_own and not begun and any(map(self._chances.may_keep_turn, states)):
            self._movers.add(kind)
        benched: set[Parts] = set()
        if is_own and kind in self._switchers:
            benched = at_first | self._noted(
                kind, (acts.withdraw(self._rules, me) for me in states)
            )
            states = states | benched
        states = self._after_moves(kind, states, clock.side)
        if is_own:
            ending = partial(acts.as_turn_ends, self._rules)
            states = self._noted(kind, (p for me in states for p in self._after(ending(me), me)))
        return states | benched

    def _after_entrances(self, kind: _Kind, states: set[Parts]) -> set[Parts]:
        for side, owners in self._places:
            blows = self._blows_of(owners, Trigger.ENTERS)
            if side != kind[0]:
                states = self._perhaps(kind, states, {it.on_target for it in blows})
            elif kind in owners:
                states = self._perhaps(kind, states, {it.on_actor for it in blows})
        return states

    def _after_auras(self, kind: _Kind, states: set[Parts], side: Side) -> set[Parts]:
        """They are sure to land, except on one who may be on the bench."""
        land = self._perhaps if kind in self._switchers else self._surely
        if kind[0] == side:
            blows = self._blows_of([kind], Trigger.TURN_STARTS)
            return land(kind, states, {it.on_actor for it in blows})
        for owners in self._places_of(side):
            blows = self._blows_of(owners, Trigger.TURN_STARTS)
            states = land(kind, states, {it.on_target for it in blows})
        return states

    def _after_moves(self, kind: _Kind, states: set[Parts], side: Side) -> set[Parts]:
        places, costs = self._places_of(side), self._costs[kind]
        for movers in places:
            for _ in range(max(move.blows for _, moves in movers for move in moves)):
                for _ in range(costs.most_targets if kind in movers else 0):
                    states = self._perhaps(kind, states, costs.of_striking)
                    states = self._perhaps(kind, states, costs.backlashes)
                states = self._perhaps(kind, states, self._effects_of(movers, kind, pending=False))
            states = self._after_paying(kind, states) if kind in movers else states
        states = self._perhaps(kind, states, self._effects_of(chain(*places), kind, pending=True))
        for _ in range(costs.most_targets if kind[0] == side else 0):
            states = self._perhaps(kind, states, costs.pending_backlashes)
        return states

    def _after_paying(self, kind: _Kind, states: set[Parts]) -> set[Parts]:
        """Only where a move can still be made, or its uses would be spent without end."""
        paid = (
            self._perhaps(kind, {me for me in states if move in self._open_to(kind, me)}, costs)
            for move, costs in self._costs[kind].of_moves.items()
        )
        return states.union(*paid)

    def _open_to(self, kind: _Kind, me: Parts) -> list[Move]:
        moves = usable(kind[1])
        return [move for move in moves if acts.available(self._rules, move, me)] or moves[:1]

    def _places_of(self, side: Side) -> list[set[_Kind]]:
        return [kinds for its, kinds in self._places if its == side]

    def _blows_of(self, owners: Iterable[_Kind], when: Trigger) -> set[Blow]:
        return {blow for owner in owners for blow in self._triggered[owner, when]}

    def _effects_of(self, movers: Iterable[_Kind], kind: _Kind, pending: bool) -> set[Effects]:
        return {effects for mover in movers for effects in self._effects[mover, kind, pending]}

    def _perhaps(self, kind: _Kind, states: set[Parts], several: set[Effects]) -> set[Parts]:
        """The states, and each after any one of these effects."""
        return states | self._surely(kind, states, several - {()})

    def _surely(self, kind: _Kind, states: set[Parts], several: set[Effects]) -> set[Parts]:
        """Each state after any one of these effects."""
        if several == {()}:
            return states
        after = (each for me in states for effects in several for each in self._after(effects, me))
        return self._noted(kind, after)

    def _after(self, effects: Effects, me: Parts) -> Iterator[Parts]:
        self._count_a_step()
        return (parts for parts, _ in self._chances.after(effects, me))

    def _noted(self, kind: _Kind, states: Iterable[Parts]) -> set[Parts]:
        found = set(states)
        if any(parts.out for parts in found):
            raise _MayEndError
        is_timid = self._plans[kind[0]].retreat == "wounded"
        if is_timid and any(acts.is_wounded(self._rules, parts) for parts in found):
            raise _MayEndError
        self._seen[kind] |= found
        return found

    def _count_a_step(self, size: int = 1) -> None:
        self._steps += size
        if self._steps > _MOST_STEPS:
            raise _MayEndError

    def _gather_effects(self, kind: _Kind) -> None:
        for me in self._seen[kind]:
            for when in (Trigger.ENTERS, Trigger.TURN_STARTS):
                self._triggered[kind, when].add(acts.triggered(self._rules, when, me))
            for move in self._repertoire(kind, me) if kind in self._movers else ():
                self._gather_move(kind, me, move)

    def _gather_move(self, kind: _Kind, me: Parts, move: Move) -> None:
        costs, most_harm, targets = self._costs[kind], 0, 1
        for other, target in self._targets(kind, me, move):
            self._count_a_step()
            blows, _, spreads, _ = self._chances.prospect(move, me, target)
            targets = len(self._places_of(other[0])) if spreads else targets
            for blow, _ in blows:
                most_harm = max(most_harm, blow.harm)
                self._effects[kind, other, blow.rank > 0].add(blow.on_target)
                costs.of_striking.add(blow.on_actor)
                (costs.pending_backlashes if blow.rank else costs.backlashes).add(blow.backlash)
        for harm in range(most_harm * targets * move.blows + 1 if move.elaborate else 0):
            costs.of_moves[move].add(acts.pay(self._rules, move, me, harm))
        costs.most_targets = max(costs.most_targets, targets)

    def _targets(self, kind: _Kind, me: Parts, move: Move) -> list[tuple[_Kind, Parts]]:
        if move.reach == Reach.SELF:
            return [(kind, me)]
        side = kind[0].other if move.reach == Reach.FOE else kind[0]
        return [(k, parts) for k, seen in self._seen.items() if k[0] == side for parts in seen]

    def _repertoire(self, kind: _Kind, me: Parts) -> list[Move]:
        side, every = kind
        moves, policy = self._open_to(kind, me), self._plans[side].policy
        if policy == "damage":
            return attacks(moves)
        if policy != "tactical":
            return moves
        foes = ((foe, k[1]) for k, seen in self._seen.items() if k[0] != side for foe in seen)
        tricks, used = plain_tricks(every), self._tricks_used[kind]
        for foe in foes:
            if used.issuperset(tricks):
                break
            self._count_a_step(_STEPS_A_SETUP)
            used.add(setup(self._chances, me, every, *foe)[0])
        return attacks(moves) + [move for move in moves if move.elaborate or move in used]

    def _closings(self, clock: Clock) -> Iterator[Clock]:
        waits = clock.side.other
        leader = referee.leader_of(self._rules, self._fight, waits)
        leaders = {leader.parts, *self._seen.get((waits, leader.moves), ())}
        if self._rules.has_live_nerve:
            least = min(acts.nerve(self._rules, parts) for parts in leaders)
            others = (p for kind, seen in self._seen.items() if kind[0] == waits for p in seen)
            leaders.update(parts for parts in others if acts.nerve(self._rules, parts) >= least)
        for parts in leaders:
            for after, _ in self._chances.closings(clock, self._fight.troop(waits), parts):
                if isinstance(after, Side):
                    raise _MayEndError
                yield after


def _is_standoff(chances: Chances, plans: Plans, fight: Fight, begun: bool) -> bool:
    """Whether both trainers are forced to switch for ever, with no die to break the circle."""
    if fight.pending or not all(plan.switching for plan in plans):
        return False
    rules, unused, met = chances.rules, SeededDice(0), set()
    for _ in range(_MOST_TURNS):
        clock = fight.clock
        assert clock is not None
        if not begun:
            moment = clock, tuple((each.parts, each.benched) for each in fight.fighters)
            if moment in met:
                return True
            met.add(moment)
        for actor in fight.waiting if begun else fight.in_play(clock.side):
            me, wish = fight.fighters[actor].parts, wished(chances, fight, plans[clock.side], actor)
            is_left_alone = chances.begins_idly(clock, me) and not chances.needs_upkeep(me)
            if not (wish and wish.is_forced and is_left_alone):
                return False
            fight = referee.switch(rules, fight, wish.switch, unused)
        present = [fight.fighters[place].parts for place in fight.in_play(clock.side)]
        if any(map(chances.needs_upkeep, present)) or not all(map(fight.in_play, Side)):
            return False
        leader = referee.leader_of(rules, fight, clock.side.other).parts
        (after, _), *others = chances.closings(clock, fight.troop(clock.side.other), leader)
        if others or isinstance(after, Side):
            return False
        fight, begun = fight._replace(clock=after), False
    return False
