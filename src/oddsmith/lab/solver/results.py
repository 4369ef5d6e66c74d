"""The odds of a duel in which both sides' moves are settled."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from oddsmith.engine import acts
from oddsmith.engine.contract import Side
from oddsmith.engine.fates import abandon
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.solver.graph import FRONTIER, MARKS_BEFORE
from oddsmith.lab.solver.knots import COLUMNS, LOSS, WIN
from oddsmith.lab.solver.search import Search
from oddsmith.lab.solver.solving import with_moves
from oddsmith.lab.tables.book import A_WON, B_WON, DEAD, FLED, OUT
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import SOLVED, Cost, Tally

_ROUNDING = 1e-12


def tally_of(tables: Tables, search: Search, moves: Array) -> Tally | None:
    """The duel's odds under these moves; None if too many fights leave the explored graph."""
    graph = with_moves(search.bounds.graph, moves)
    played = search.sorted(graph, np.zeros(1))
    visits, firsts, nodes = played.visits(), graph.links.first_choice, played.nodes
    ends = np.flatnonzero((firsts < 0) & (visits > 0))
    win, loss, beyond = (
        float(visits[ends[firsts[ends] == end]].sum()) for end in (A_WON, B_WON, FRONTIER)
    )
    if beyond > SOLVED:
        return None
    times = visits[nodes]
    rounds = times * graph.begins_round[nodes]
    endless = 1 - win - loss - beyond
    if endless > _ROUNDING:
        (play,) = played.best_plays([(None, nodes[:0])])
        rounds *= play.worth[WIN::COLUMNS][nodes] + play.worth[LOSS::COLUMNS][nodes]
    else:
        endless = 0.0
    whole = win + loss + endless
    marks = graph.first_chance[firsts[nodes]] - MARKS_BEFORE
    edge, (low, high) = (win - loss) / whole, search.bounds.after(0, 0)
    tally = Tally(
        win=win / whole,
        loss=loss / whole,
        stalemate=endless / whole,
        rounds=_more_rounds(tables, float(rounds.sum()) / (win + loss)) if win + loss else None,
        down=[],
        dead=[],
        marks=[float((times * graph.chances[marks + side]).sum()) for side in Side],
        nobody_down=(1, 1),
        states=search.bounds.nodes,
        error=max(high - edge, edge - low, _ROUNDING),
    )
    won = ends[firsts[ends] != FRONTIER]
    return _with_remains(tables, tally, search.grower.keys[won], visits[won] / whole)


def _more_rounds(tables: Tables, rounds: float) -> float:
    """The rounds still to come, without one that a fight in progress has already begun."""
    clock = tables.fight.clock
    return max(rounds - 1, 0.0) if clock and clock.new_round else rounds


def _with_remains(tables: Tables, tally: Tally, ends: Array, chances: Array) -> Tally:
    down, dead = [0.0, 0.0], [0.0, 0.0]
    left: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]
    yes_or_no, routed, escaped = set(), 0.0, 0.0
    for (moment, *states), chance in zip(ends.tolist(), chances.tolist(), strict=True):
        winner = A_WON - moment
        abandon(states, 1 - winner, 2 - winner)
        if not states[1 - winner] & OUT:
            routed = min(1.0, routed + chance)
        if winner == Side.B and states[Side.A] & FLED:
            escaped = min(1.0, escaped + chance)
        for side in Side:
            if states[side] & (OUT | FLED) == OUT:
                down[side] = min(1.0, down[side] + chance)
            if states[side] & DEAD:
                dead[side] = min(1.0, dead[side] + chance)
        # A winner may fall with its foe, and then has nothing left.
        parts = tables.codes.parts(states[winner])
        for name, amount in ({} if parts.out else acts.left(tables.rules, parts)).items():
            left[winner][name] += amount * chance / (tally.win, tally.loss)[winner]
            if isinstance(amount, bool):
                yes_or_no.add(name)
    return replace(
        tally,
        down=down,
        dead=dead,
        routed=routed,
        cost=Cost(dead[Side.A], dead[Side.A], dead[Side.A], escaped),
        nobody_down=(1 - down[0], 1 - down[1]),
        left=(dict(left[Side.A]), dict(left[Side.B])),
        left_chances=frozenset(yes_or_no),
    )
