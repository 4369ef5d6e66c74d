"""Prove that a fight can never end.

Whole fights have too many states to search, so this follows each creature by itself, against
every state that the others could be in. That allows more than could really happen: when even so
nobody can go out or flee, the fight is a stalemate.
"""

from collections.abc import Iterator
from functools import partial

from oddsmith.engine import acts
from oddsmith.engine.chances import Chances, altered
from oddsmith.engine.contract import Clock, Effect, Move, Parts, Reach, Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.policies import Plans, attacks, setup, usable

_MOST_STEPS = 200_000

_Actor = tuple[Side, tuple[Move, ...], Parts]


class Stalemates:
    """For one line-up and one pair of plans. What it proves once, it remembers."""

    def __init__(self, chances: Chances, plans: Plans) -> None:
        self._chances, self._plans = chances, plans
        self._proved: list[tuple[object, set[_Actor], set[Clock]]] = []
        self._judged: dict[object, bool] = {}

    def __contains__(self, fight: Fight) -> bool:
        assert fight.clock is not None
        if not all(fight.troop(side).standing for side in Side):
            return False
        if (strategy := self._plans[Side.A].strategy) and strategy.never_ends(fight):
            return True
        actors = frozenset((f.side, f.moves, f.parts) for f in fight.fighters if f.in_play)
        standing = tuple(fighter.standing for fighter in fight.fighters)
        key = (actors, standing, fight.clock)
        if key not in self._judged:
            self._judged[key] = any(
                standing == those and fight.clock in clocks and actors <= reached
                for those, reached, clocks in self._proved[-50:]
            ) or self._search(fight, set(actors), {fight.clock}, standing)
        return self._judged[key]

    def _search(
        self, fight: Fight, actors: set[_Actor], clocks: set[Clock], standing: object
    ) -> bool:
        if any(self._wears_down(a, b[2]) for a in actors for b in actors if a[0] != b[0]):
            return False
        steps, size = 0, 0
        while size != len(actors) + len(clocks):
            size = len(actors) + len(clocks)
            for found in self._next(fight, list(actors), list(clocks)):
                steps += 1
                if isinstance(found, Side) or steps > _MOST_STEPS:
                    return False
                if isinstance(found, Clock):
                    clocks.add(found)
                elif found[2].out:
                    return False
                else:
                    actors.add(found)
        self._proved.append((standing, actors, clocks))
        return True

    def _wears_down(self, actor: _Actor, target: Parts) -> bool:
        """Whether the worst of one attack after another puts a foe out: a quick way to say no."""
        chances, health = self._chances, partial(acts.health, self._chances.rules)
        moves = [move for move in attacks(actor[1]) if move.reach == Reach.FOE]
        for _ in range(_MOST_STEPS):
            blows = (b for m in moves for b, _ in chances.prospect(m, actor[2], target).blows)
            worst = max(blows, key=lambda blow: blow.harm, default=None)
            after = [parts for parts, _ in chances.after(worst.on_target if worst else (), target)]
            if any(parts.out for parts in after):
                return True
            before, target = target, min(after, key=health)
            if health(target) >= health(before):
                break
        return False

    def _next(
        self, fight: Fight, actors: list[_Actor], clocks: list[Clock]
    ) -> Iterator[_Actor | Clock | Side]:
        chances = self._chances
        for clock in clocks:
            for side, moves, me in actors:
                if side == clock.side:
                    for (_, change), _ in chances.beginnings(clock, me):
                        yield side, moves, altered(me, change)
            waits = clock.side.other
            order = (fight.fighters[place] for place in fight.by_nerve(waits))
            leader = next(fighter for fighter in order if fighter.standing)
            alike = [me for side, moves, me in actors if (side, moves) == (waits, leader.moves)]
            for parts in (leader.parts, *alike):
                for after, _ in chances.closings(clock, fight.troop(waits), parts):
                    yield after
        for side in Side:
            yield from self._moves_of(side, actors)

    def _moves_of(self, side: Side, actors: list[_Actor]) -> Iterator[_Actor]:
        chances = self._chances
        friends = [actor for actor in actors if actor[0] == side]
        foes = [actor for actor in actors if actor[0] != side]
        landed: set[tuple[tuple[Effect, ...], int]] = set()
        for actor in friends:
            for move in self._repertoire(actor, foes):
                reached = {Reach.FOE: foes, Reach.ALLY: friends, Reach.SELF: [actor]}[move.reach]
                for target in reached:
                    yield actor  # counts as a step, so that the budget bounds this loop
                    for blow, _ in chances.prospect(move, actor[2], target[2]).blows:
                        for effects, who in ((blow.on_actor, actor), (blow.on_target, target)):
                            if effects and (effects, id(who)) not in landed:
                                landed.add((effects, id(who)))
                                for parts, _ in chances.after(effects, who[2]):
                                    yield who[0], who[1], parts

    def _repertoire(self, actor: _Actor, foes: list[_Actor]) -> list[Move]:
        side, moves, me = actor
        policy = self._plans[side].policy
        if policy == "damage":
            return attacks(moves)
        if policy != "tactical":
            return usable(moves)
        setups = {setup(self._chances, me, moves, foe, theirs)[0] for _, theirs, foe in foes}
        return attacks(moves) + [move for move in moves if move in setups]
