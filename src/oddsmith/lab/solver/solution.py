"""What the solver found: bounds on a duel's edge, the best moves and, if solved, the odds."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from oddsmith.engine.contract import Move, Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.tactics.policies import Plans, choosable, suggested, usable
from oddsmith.lab.kernels.running import plain
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.solver.bounds import edges
from oddsmith.lab.solver.graph import FRONTIER
from oddsmith.lab.solver.knots import COLUMNS, LOSS, WIN
from oddsmith.lab.solver.openings import next_moves, opening_nodes, successors
from oddsmith.lab.solver.results import tally_of
from oddsmith.lab.solver.search import CLOSED, Search
from oddsmith.lab.solver.solving import with_moves
from oddsmith.lab.step.cast import Advice, cast_of
from oddsmith.lab.step.moments import BEGINNING, MOVING, PASSING, known_node, moment_of
from oddsmith.lab.tables.codes import OverBudgetError
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import SOLVED, Basis, Opening, Tally, Tip, Valued

# Where the bounds are so far apart and no move secures much, a rule of thumb is a better guide.
_TOO_VAGUE, _NOTHING_SECURED = 0.5, -0.95


class Solution:
    """A duel, searched. `tally` is None unless solved. May raise OverBudgetError."""

    def __init__(self, tables: Tables, plans: Plans, budget: int, value_openings: bool) -> None:
        self._tables, self._plans = tables, plans
        self._usable = [usable(fighter.moves) for fighter in tables.fight.fighters]
        favourites = [self._suggested(tables.fight, side, "damage") for side in Side]
        self._search = Search(tables, cast_of(tables, plans), budget, favourites)
        self._search.run(value_openings)
        self._found = self._search.bounds
        self.bounds = self._found.after(0, 0)
        self.shortfall = self._search.shortfall or "its moves could not be settled"
        self.tally: Tally | None = None
        self._moves = self._found.safe_moves()
        if self.bounds[1] - self.bounds[0] <= 2 * SOLVED:
            try:
                self._choose_play()
            except OverBudgetError as error:
                self.shortfall = str(error)

    def advice(self) -> Advice:
        moves = np.full(self._search.grower.nodes, -1, np.int16)
        moves[: self._found.nodes] = np.where(self._is_sure(slice(None)), self._moves, -1)
        moves[0] = -1  # the start, which also stands for any node that is not known
        return Advice(self._search.grower.growth.atlas, moves)

    def best_move(self, fight: Fight) -> Move | None:
        assert fight.clock is not None
        node = self._node(fight, MOVING)
        if not (node and self._is_sure(node)):
            return None
        return self._as_played(fight, fight.clock.side, int(self._moves[node]))

    def never_ends(self, fight: Fight, begun: bool) -> bool:
        assert fight.clock is not None
        mover, chances = fight.fighters[fight.clock.side].parts, self._tables.chances
        if begun:
            phase = MOVING if fight.waiting else PASSING
        elif chances.begins_idly(fight.clock, mover) and not chances.needs_upkeep(mover):
            phase = MOVING
        else:
            phase = BEGINNING
        node = self._node(fight, phase)
        return bool(node and self._endless[node])

    def openings(self) -> Iterator[Opening]:
        for side, (node, chance) in self._opening_nodes().items():
            if self._plans[side].policy != "best":
                continue
            places = iter(range(len(self._usable[side])))
            fight, moves = self._fight_at(node), []
            for move in fight.fighters[side].moves:
                bounds = self._found.after(node, next(places)) if move.usable else None
                is_open = move in choosable(self._tables.chances, fight, side)
                moves.append(Valued(move.name, bounds if is_open else None))
            yield Opening(side, chance, moves, self._tip(side, node))

    def reply(self, side: Side) -> Tip | None:
        """The likeliest answer to the other's opening, for a side that never moves first."""
        graph = self._found.graph
        tips: dict[Tip, float] = defaultdict(float)
        for node, _ in self._opening_nodes().values():
            after = successors(graph, node, self._move_at(side.other, node))
            found = next_moves(graph, self._search.grower.keys[:, 0], after).get(side, {})
            for reply, chance in found.items():
                tips[self._tip(side, reply)] += chance
        return max(tips, key=tips.__getitem__, default=None)

    @cached_property
    def _endless(self) -> Array:
        """The nodes from which our moves lead to no end, and to no doubt about what to play."""
        graph = with_moves(self._found.graph, self._moves)
        vague = (self._found.graph.links.choice_count > 1) & ~self._is_sure(slice(None))
        graph.links.first_choice[vague], graph.links.choice_count[vague] = FRONTIER, 0
        try:
            everywhere = self._search.sorted(graph, np.flatnonzero(graph.links.choice_count))
            (play,) = everywhere.best_plays([(WIN, self._moves[:0])])
        except OverBudgetError:
            return np.zeros(self._found.nodes, bool)
        return play.worth[WIN::COLUMNS] + play.worth[LOSS::COLUMNS] == 0

    def _node(self, fight: Fight, phase: int) -> int:
        """The node for a fight in this phase, or 0 if the search has not been there."""
        assert fight.clock is not None
        a, b = (self._tables.codes.state(side, fight.fighters[side].parts) for side in Side)
        if a is None or b is None:
            return 0
        moment = moment_of(self._tables.clocks.number(fight.clock), phase)
        node = known_node(plain(self._search.grower.growth.atlas), moment, a, b)
        return node if node < self._found.nodes else 0

    def _is_sure(self, nodes: int | slice) -> Array:
        low, high = edges(self._found.low, nodes), edges(self._found.high, nodes)
        secured = np.where(self._found.graph.chooser[: self._found.nodes][nodes], -high, low)
        return (high - low <= _TOO_VAGUE) | (secured > _NOTHING_SECURED)

    def _opening_nodes(self) -> dict[Side, tuple[int, float]]:
        return opening_nodes(self._found.graph, self._search.grower.keys[:, 0])

    def _tip(self, side: Side, node: int) -> Tip:
        move = self._move_at(side, node)
        basis = Basis.FOUND if self._is_sure(node) else Basis.TACTICAL
        hopes, fears = [], []
        for each in range(self._found.graph.links.choice_count[node]):
            low, high = self._found.after(node, each)
            hopes.append(-low if side else high)
            fears.append(-high if side else low)
        if all(fears[move] >= hope - 2 * SOLVED for hope in hopes[:move] + hopes[move + 1 :]):
            basis = Basis.BEST
        return Tip(self._as_played(self._fight_at(node), side, move).name, basis)

    def _move_at(self, side: Side, node: int) -> int:
        if self._is_sure(node) or self._found.graph.links.choice_count[node] == 1:
            return int(self._moves[node])
        return self._suggested(self._fight_at(node), side, "tactical")

    def _fight_at(self, node: int) -> Fight:
        _, a, b = self._search.grower.keys[node].tolist()
        return Fight(self._tables.fighters_at((a, b)))

    def _as_played(self, fight: Fight, side: Side, choice: int) -> Move:
        """The move for a node's choice. If it is used up, the first available one stands in."""
        move, moves = self._usable[side][choice], choosable(self._tables.chances, fight, side)
        return move if move in moves else moves[0]

    def _suggested(self, fight: Fight, side: Side, policy: str) -> int:
        move = suggested(self._tables.chances, fight, policy, side, side.other).move
        return self._usable[side].index(move)

    def _choose_play(self) -> None:
        """Tally optimistic play, which never dawdles, or safe play, which stays in the graph."""
        least = SOLVED
        for moves in (self._found.optimistic_moves(), self._moves):
            tally = tally_of(self._tables, self._search, moves)
            if tally and tally.error is not None and tally.error <= least:
                self.tally, self._moves, least = tally, moves, tally.error
                if least <= max(2 * CLOSED, (self.bounds[1] - self.bounds[0]) / 2 + CLOSED):
                    return
