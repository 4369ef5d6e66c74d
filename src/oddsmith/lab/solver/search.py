"""Grow a duel's graph between two bounds on its edge, until they meet or a budget is spent."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from oddsmith.lab.kernels.source import Array
from oddsmith.lab.solver.bounds import Bounds
from oddsmith.lab.solver.graph import FRONTIER, Graph
from oddsmith.lab.solver.growing import Grower
from oddsmith.lab.solver.knots import LOSS, WIN
from oddsmith.lab.solver.narrow import HIGH, LOW
from oddsmith.lab.solver.openings import opening_nodes
from oddsmith.lab.solver.solving import Effort, SortedGraph
from oddsmith.lab.solver.steering import Steering
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.tables.codes import OverBudgetError
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import NO_BOUNDS, SOLVED

STATE_BUDGET = 3_000_000
# The gap at which the bounds have met; and in a large duel, whose last digits take half its time.
CLOSED, _CLOSED_IF_LARGE = 2e-10, 2e-6
_LARGE = 10_000  # expanded states

_THE_START = 0  # the start's only choice
_EFFORT = 480_000_000
_EFFORT_IN_VAIN = 25  # for each node of a graph that is thrown away
_FIRST_STATES, _FIRST_LOOK = 100, 1000
_STATES_FOR_OPENINGS, _FOR_A_CERTAIN_WIN, _FOR_TIES = 300_000, 300_000, 8000
_GAPS_FOR_OPENINGS = (0.1, 0.001, CLOSED)
_STUCK = 0.8  # the share of a gap that is left when passes seem stuck on cycles
_SMALL = 10_000  # expanded states
_THIN = 5  # nodes for each that is expanded
_DEARER = 8  # how much more a state costs in a search than when all are expanded


class Search:
    """The search of one duel. Each side tries its move in `favourites` until another is better."""

    bounds: Bounds

    def __init__(self, tables: Tables, cast: Cast, budget: int, favourites: Sequence[int]) -> None:
        self._tables, self._cast, self._budget = tables, cast, budget
        # Why it stopped before the bounds met.
        self.shortfall = ""
        self._has_tried_whole = False
        self._effort = Effort(_EFFORT)
        self.grower = Grower(tables, cast, budget)
        self._steering = Steering(self.grower, self._effort, favourites)
        self._is_stale = False

    def run(self, value_openings: bool) -> None:
        """Narrow `bounds`. Raises OverBudgetError if not even the first states can be solved."""
        has_no_choices = all(self._cast.only_moves >= 0)
        if not (has_no_choices and self._solve_whole(self._budget)):
            self.grower.grow_evenly(_FIRST_STATES)
            self._solve()
        try:
            self._close(_THE_START, CLOSED, 2 * self._budget)
        except OverBudgetError as error:
            self.shortfall = str(error)
        else:
            self._settle_ties()
        if value_openings and not self.shortfall:
            with suppress(OverBudgetError):
                self._value_openings()
        self._effort.renew()
        if self._is_stale:
            with suppress(OverBudgetError):
                self._solve()
            self._effort.renew()

    def sorted(self, graph: Graph, roots: Array) -> SortedGraph:
        return SortedGraph(graph, roots, self.grower.widest, self._effort)

    def _settle_ties(self) -> None:
        """Explore tied moves, since the bounds can meet before the quickest win is found.

        That is cheap to mend in a small graph, and worth more where the winner is certain.
        """
        if not self.bounds.is_whole:
            low, high = self._steering.bounds_of(_THE_START)
            most = _FOR_A_CERTAIN_WIN if max(low, -high) > 1 - SOLVED else _FOR_TIES
            if self.grower.likely_size <= most:
                self._solve_whole(min(most, self._budget))

    def _value_openings(self) -> None:
        """Bound every opening move: all of them roughly, before any of them finely."""
        graph, most = self.grower.growth.graph, self.grower.nodes + _STATES_FOR_OPENINGS
        choices = [
            int(graph.links.first_choice[node]) + move
            for node, _ in opening_nodes(graph, self.grower.keys[:, 0]).values()
            for move in range(graph.links.choice_count[node])
        ]
        for gap in _GAPS_FOR_OPENINGS:
            for choice in choices:
                self._close(choice, gap, most)

    def _close(self, choice: int, gap: float, most_nodes: int) -> None:
        def wanted() -> float:
            return max(gap, _CLOSED_IF_LARGE) if self.grower.expanded > _LARGE else gap

        def is_open() -> bool:
            if self.bounds.is_whole or self.grower.nodes >= most_nodes:
                return False
            return self._steering.gap_of(choice) > wanted()

        while is_open():
            grower, steering, self._is_stale = self.grower, self._steering, True
            expanded, was = grower.expanded, steering.gap_of(choice)
            most_expanded = max(_FIRST_LOOK, 2 * expanded)
            is_fruitful = steering.narrow(choice, wanted(), most_expanded, most_nodes)
            now = steering.gap_of(choice)
            if not is_open():
                return
            if (
                choice == _THE_START
                and self._whole_seems_quicker(now)
                and self._solve_whole(self._budget)
            ):
                return
            if now > NO_BOUNDS and grower.nodes > grower.budget // 6:
                raise OverBudgetError("it goes on too long")
            if not is_fruitful or (now > _STUCK * was and grower.expanded > _SMALL):
                if grower.expanded == expanded and now > was / 2:
                    grower.grow_evenly(expanded // 8 + _FIRST_STATES)
                self._solve()
                if is_open() and steering.gap_of(choice) < _STUCK * now:
                    steering.start_afresh(choice)

    def _whole_seems_quicker(self, gap: float) -> bool:
        """Whether to expand everything: much is done, or the fight is long with few moves."""
        grower = self.grower
        if self._has_tried_whole:
            return False
        if grower.expanded < _FIRST_LOOK or grower.likely_size > grower.budget:
            return False
        is_long = gap > NO_BOUNDS and grower.nodes < _THIN * grower.expanded
        return is_long or grower.likely_size < _DEARER * grower.expanded

    def _solve_whole(self, budget: int) -> bool:
        """Solve every state in a new graph. False, with the old kept, if that is too large."""
        self._has_tried_whole = True
        grower = Grower(self._tables, self._cast, budget)
        try:
            grower.grow_whole()
            graph = grower.snapshot()
            everywhere = SortedGraph(graph, np.zeros(1), grower.widest, self._effort)
            (play,) = everywhere.best_plays([(LOSS, np.zeros(0))])
        except OverBudgetError:
            self._effort.spend(grower.nodes * _EFFORT_IN_VAIN)
            return False
        self.grower, self.bounds, self._is_stale = grower, Bounds(graph, play, play), False
        return True

    def _solve(self) -> None:
        graph = self.grower.snapshot()
        starts = [(LOSS, self._steering.moves(LOW))]
        if FRONTIER in graph.links.first_choice:
            starts.append((WIN, self._steering.moves(HIGH)))
        # A node that was put off may have left successors that nothing leads to yet.
        plays = self.sorted(graph, np.flatnonzero(graph.links.choice_count)).best_plays(starts)
        self.bounds, self._is_stale = Bounds(graph, plays[0], plays[-1]), False
        if len(plays) > 1:
            self._steering.take(self.bounds)
