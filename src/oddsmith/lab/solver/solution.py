"""Solve a duel: explore its states, then work back from its end."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from oddsmith.engine import acts
from oddsmith.engine.contract import Move, Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.policies import Plans, usable
from oddsmith.lab.kernels.running import Array, can_compile
from oddsmith.lab.solver.evaluate import LOSS, ROUNDS, WIN
from oddsmith.lab.solver.graph import CHOOSING, NOBODY, Graph, known_node
from oddsmith.lab.solver.growing import graph_of
from oddsmith.lab.solver.solving import solve
from oddsmith.lab.tables.book import OUT
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import Opening, Tally

STATE_BUDGET = 2_000_000
PLAIN_STATE_BUDGET = 150_000
_ROUNDING = 1e-12


class Solution:
    """Raises OverBudgetError if the duel is too large."""

    def __init__(self, tables: Tables, plans: Plans, budget: int = STATE_BUDGET) -> None:
        # The tables will hold `best_move`. Holding them in turn would keep the graph in memory
        # until the next full garbage collection.
        self._rules, self._fighters = tables.rules, tables.fight.fighters
        self._codes, self._clocks, self._plans = tables.codes, tables.clocks, plans
        budget = budget if can_compile() else min(budget, PLAIN_STATE_BUDGET)
        self._graph: Graph = graph_of(tables, tables.cast(plans), budget)
        self._solved = solve(self._graph)

    def tally(self) -> Tally:
        worth, visits = self._solved.worth[0].tolist(), self._solved.visits
        win, loss = (min(1.0, worth[column]) for column in (WIN, LOSS))
        ends = np.flatnonzero(self._graph.choice_count[: len(visits)] == 0)
        keys = self._graph.keys.reshape(-1, 3)[ends].tolist()
        down = [0.0, 0.0]
        left: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]
        for (moment, *states), chance in zip(keys, visits[ends].tolist(), strict=True):
            winner = -1 - moment
            for side in Side:
                down[side] = min(1.0, down[side] + chance * bool(states[side] & OUT))
            if chance and (wins := (win, loss)[winner]):
                parts = self._codes.parts(states[winner])
                for name, amount in acts.left(self._rules, parts).items():
                    left[winner][name] += amount * chance / wins
        return Tally(
            win=win,
            loss=loss,
            stalemate=1 - win - loss if 1 - win - loss > _ROUNDING else 0.0,
            rounds=worth[ROUNDS] / (win + loss) if win + loss else None,
            down=down,
            marks=self._solved.marks.tolist(),
            nobody_down=(1 - down[0], 1 - down[1]),
            states=len(visits),
            left=(dict(left[Side.A]), dict(left[Side.B])),
            openings=list(self._openings()),
        )

    def best_move(self, fight: Fight) -> Move:
        """What to play in a state that this duel can reach."""
        assert fight.clock is not None
        graph = Graph(*(array.data for array in self._graph))
        a, b = (self._codes.state(side, fight.fighters[side].parts) for side in Side)
        moment = 2 * self._clocks.number(fight.clock)
        nodes = (known_node(graph, moment + i, a, b) for i in (CHOOSING, 0))
        return self._move_at(next(node for node in nodes if node >= 0))

    def _move_at(self, node: int) -> Move:
        moves = usable(self._fighters[self._graph.chooser[node]].moves)
        return moves[int(self._solved.chosen[node] - self._graph.first_choice[node])]

    def _edges(self, choice: int) -> tuple[Array, Array]:
        span = slice(*self._graph.first_edge[choice : choice + 2])
        return self._graph.leads_to[span], self._graph.chance[span]

    def _openings(self) -> Iterator[Opening]:
        """For each side that may get the first move, the likeliest state in which it does."""
        graph = self._graph
        reached = {0: 1.0}
        found: dict[Side, tuple[int, float]] = {}
        for _ in range(4):
            following: dict[int, float] = {}
            for node, chance in sorted(reached.items(), key=lambda item: -item[1]):
                if graph.chooser[node] != NOBODY:
                    found.setdefault(Side(graph.chooser[node]), (node, chance))
                elif graph.choice_count[node]:
                    for other, share in zip(*self._edges(graph.first_choice[node]), strict=True):
                        following[other] = following.get(other, 0) + chance * float(share)
            reached = following
        for side, (node, chance) in sorted(found.items()):
            if self._plans[side].policy == "best":
                choices = iter(range(graph.first_choice[node], len(graph.first_edge)))
                edges = [
                    (move.name, self._edge_after(next(choices)) if move.usable else None)
                    for move in self._fighters[side].moves
                ]
                yield Opening(side, chance, edges, self._move_at(node).name)

    def _edge_after(self, choice: int) -> float:
        nodes, chances = self._edges(choice)
        worth = self._solved.worth[nodes]
        return float(chances @ (worth[:, WIN] - worth[:, LOSS]))
