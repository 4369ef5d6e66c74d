"""The cast: a fight's creatures, moves and policies, as arrays for kernels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.engine import acts
from oddsmith.engine.contract import Side
from oddsmith.engine.fates import fate_of
from oddsmith.engine.options import RETREATS, TARGETING
from oddsmith.engine.tactics import policies
from oddsmith.engine.tactics.policies import Plans
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.step.moments import PAGE, RECORD, Atlas
from oddsmith.lab.tables.book import BENCHED, UNOPENED
from oddsmith.lab.tables.filling import Numbered, Tables
from oddsmith.lab.tables.index import Index

MENU = 3


class Advice(NamedTuple):
    """The moves that the solver found best, for the moments of a duel that it is sure of."""

    atlas: Atlas
    moves: Array  # for each node: a place in its creature's usable moves, or -1


class Cast(NamedTuple):
    """The line-up and the moment to start from. Side A's places come first."""

    states: Array
    first_b: int
    size: int
    teams: Array
    active: int  # 0 if nobody is on a bench
    switching: Array  # for each side, whether it has a bench and may switch
    leaders: Array
    # For each place, MENU offsets into `moves`: its attacks, its usable moves, and their end.
    menus: Array
    moves: Array
    only_moves: Array  # for each place, the move that its policy must take, or -1
    schemers: Array  # for each place, whether it has a plain status move
    ambushes: Array  # for each place
    has_ambush: bool
    has_last_resorts: bool
    # For each move.
    reaches: Array
    blows: Array
    is_attack: Array
    is_elaborate: Array
    is_last_resort: Array
    policies: Array
    targeting: Array
    retreat: int  # side A's plan, or 0 if it never runs
    advice: Advice
    clock: int
    waiting: Array
    pending_ranks: Array
    pending_landings: Array
    pending_backlashes: Array
    pending_strikers: Array
    pending_harms: Array


def cast_of(tables: Tables, plans: Plans, advice: Advice | None = None) -> Cast:
    fight, size = tables.fight, len(tables.fight.fighters)
    menus: list[int] = []
    moves: list[int] = []
    only_moves = []
    for fighter in fight.fighters:
        attacks, usable = policies.attacks(fighter.moves), policies.usable(fighter.moves)
        for menu in (attacks, usable):
            menus.append(len(moves))
            moves += map(tables.moves.number, menu)
        menus.append(len(moves))
        policy = plans[fighter.side].policy
        first, *others = attacks if policy == "damage" else usable
        picks_target = policy == "tactical" and not fight.is_duel
        only_moves.append(-1 if others or picks_target else tables.moves.number(first))
    ranks, landings, backlashes, strikers, harms = ([0] * size for _ in range(5))
    for striker, target, blow in fight.highest_blows():
        ranks[target], landings[target] = blow.rank, tables.number_of(blow.on_target)
        backlashes[target], strikers[target] = tables.number_of(blow.backlash), striker
        harms[target] = blow.harm
    ambushes = [acts.ambushes(tables.rules, each.parts) for each in fight.fighters]
    teams = Numbered[tuple[Side, str]]()
    benched = [fighter.benched for fighter in fight.fighters]
    with_a_bench = {fighter.side for fighter in fight.fighters if fighter.in_reserve}
    return Cast(
        states=_ints([tables.codes.start(place) for place in range(size)])
        | BENCHED * _ints(benched)
        | _ints([fate_of(tables.rules, each) for each in fight.fighters]),
        first_b=len(fight.places(Side.A)),
        size=size,
        teams=_ints([teams.number((each.side, each.team)) for each in fight.fighters]),
        active=tables.rules.options.active if any(benched) else 0,
        switching=_ints([plans[side].switching and side in with_a_bench for side in Side]),
        leaders=_ints(fight.by_nerve(Side.A) + fight.by_nerve(Side.B)),
        menus=_ints(menus),
        moves=_ints(moves),
        only_moves=_ints(only_moves),
        schemers=_ints([bool(policies.plain_tricks(each.moves)) for each in fight.fighters]),
        ambushes=_ints(ambushes),
        has_ambush=any(ambushes),
        has_last_resorts=any(each.moves[-1].is_last_resort for each in fight.fighters),
        blows=_ints([move.blows for move in tables.moves.items]),
        is_attack=_ints([move.attack for move in tables.moves.items]),
        is_elaborate=_ints([move.elaborate for move in tables.moves.items]),
        is_last_resort=_ints([move.is_last_resort for move in tables.moves.items]),
        reaches=_ints([move.reach for move in tables.moves.items]),
        policies=_ints([policies.POLICIES.index(plan.policy) for plan in plans]),
        targeting=_ints([TARGETING.index(plan.targets) for plan in plans]),
        retreat=RETREATS.index(plans[Side.A].retreat),
        advice=advice or _no_advice(),
        clock=UNOPENED if fight.clock is None else tables.clocks.number(fight.clock),
        waiting=_ints([place in fight.waiting for place in range(size)]),
        pending_ranks=_ints(ranks),
        pending_landings=_ints(landings),
        pending_backlashes=_ints(backlashes),
        pending_strikers=_ints(strikers),
        pending_harms=_ints(harms),
    )


def _no_advice() -> Advice:
    directory = Index(np.zeros(1, np.int32), 0, _ints([0] * RECORD))
    return Advice(Atlas(directory, np.zeros(PAGE, np.int32)), np.full(1, -1, np.int16))


def _ints(values: Sequence[int]) -> Array:
    return np.array(values, dtype=np.int64)
