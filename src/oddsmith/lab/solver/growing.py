"""Grow a duel's graph: run the expanding kernels, fill the rows they lack, and enlarge arrays."""

import numpy as np

from oddsmith.lab.kernels.running import Runner, stays_plain
from oddsmith.lab.kernels.source import Array, Kernel
from oddsmith.lab.solver import graph as layout
from oddsmith.lab.solver.expand import MOST_PUT_OFF, Agenda, expand_all
from oddsmith.lab.solver.graph import (
    BRANCHES,
    CHANCES,
    CHOICES,
    EXPANDED,
    FRONTIER,
    FULL,
    MEMO_CELLS,
    MEMO_RECORDS,
    NODES,
    PATHS,
    RECORDS,
    STATES,
    WIDEST,
    Graph,
    Growth,
    Links,
    enter_records,
)
from oddsmith.lab.solver.outcomes import Lister
from oddsmith.lab.step.board import new_board
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.luck import new_odometer
from oddsmith.lab.step.moments import PAGE, PHASES, RECORD, Atlas
from oddsmith.lab.step.weigh import usable_moves
from oddsmith.lab.tables.book import UNOPENED
from oddsmith.lab.tables.codes import OverBudgetError
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tables.index import KEY, Index

PLAIN_STATE_BUDGET = 150_000
_SECONDS_A_NODE, _SECONDS_A_PATH = 4e-5, 4e-5  # in plain Python
# Between calls Ctrl-C is heard, and plain Python can hand over to machine code.
_FEWEST_A_CALL, _MOST_A_CALL = 500, 100_000
_FIRST_ROOM = 4096
_OVERESTIMATE = 1.2
# The entries allowed in each array for one state of the budget, and their names in messages.
_A_STATE = {
    NODES: 1,
    RECORDS: 1 / 2,
    CHOICES: 3,
    BRANCHES: 16,
    CHANCES: 4,
    MEMO_CELLS: 4,
    MEMO_RECORDS: 1 / 4,
}
_CALLED = {
    NODES: "states",
    RECORDS: "pages of states",
    CHOICES: "choices",
    BRANCHES: "branches",
    CHANCES: "distinct branches",
}
SOLVER = Runner()


class Grower:
    def __init__(self, tables: Tables, cast: Cast, budget: int) -> None:
        self._tables, self._budget = tables, budget
        most_choices = max(int(usable_moves(cast, place)[1]) for place in (0, 1))
        room = np.zeros(layout.COUNTS, np.int64)
        for what in _A_STATE:
            room[what] = min(self._most(what), _A_STATE[what] * _FIRST_ROOM)
        self.growth = first_growth(room, cast)
        self._lister = Lister(
            cast=cast._replace(only_moves=cast.only_moves.copy()),
            board=new_board(cast, watched=True),
            odometer=new_odometer(cast),
            probe=new_odometer(cast),
            states=cast.states.copy(),
            memo=self.growth.atlas.directory,
            reads=np.zeros(2 * 2 * PHASES * most_choices, np.int64),
            most_choices=most_choices,
        )
        self._forget_lists()

    @property
    def expanded(self) -> int:
        return int(self.growth.used[EXPANDED])

    @property
    def nodes(self) -> int:
        return int(self.growth.used[NODES])

    @property
    def widest(self) -> int:
        return int(self.growth.used[WIDEST])

    @property
    def keys(self) -> Array:
        """For each node, its moment and both states."""
        return self.growth.keys.reshape(-1, KEY)

    @property
    def budget(self) -> int:
        return min(self._budget, PLAIN_STATE_BUDGET) if stays_plain() else self._budget

    @property
    def likely_size(self) -> int:
        """An estimate of the whole graph's nodes: each state seen of A with each of B's."""
        return 2 * int(self.growth.used[STATES]) * int(self.growth.used[STATES + 1])

    def snapshot(self) -> Graph:
        """The graph as it stands, which further growth leaves as it is."""
        graph, nodes = self.growth.graph, self.growth.used[NODES]
        links = graph.links._replace(
            first_choice=graph.links.first_choice[:nodes].copy(),
            choice_count=graph.links.choice_count[:nodes].copy(),
        )
        return graph._replace(links=links)

    def grow_evenly(self, more: int) -> None:
        """Expand so many nodes of the frontier, the oldest first."""
        quota = self.expanded + more
        while self.expanded < quota and len(frontier := self._frontier()):
            self._expand(frontier[: quota - self.expanded][::-1], goes_deep=False)

    def grow_whole(self) -> None:
        self._expand(self._frontier(), goes_deep=True)

    def _frontier(self) -> Array:
        return np.flatnonzero(self.growth.graph.links.first_choice[: self.nodes] == FRONTIER)

    def _expand(self, nodes: Array, goes_deep: bool) -> None:
        put_off = np.zeros(MOST_PUT_OFF, np.int32)
        agenda = Agenda(nodes.astype(np.int32), np.array([len(nodes)]), put_off, goes_deep)
        while agenda.height[0]:
            if len(agenda.stack) < self.growth.room[NODES]:
                stack = agenda.stack[: agenda.height[0]]
                agenda = agenda._replace(stack=resized(stack, self.growth.room[NODES]))
            self.run(expand_all, agenda)
            if goes_deep and self.likely_size > _OVERESTIMATE * self.budget:
                raise OverBudgetError("it has too many states")

    def run(self, kernel: Kernel, *arguments: object) -> int:
        """Call a kernel that expands nodes, then supply any rows or room that it lacked."""
        if self._version != self._tables.codes.version:
            self._forget_lists()
        book, before, used = self._tables.book(), self.expanded, self.growth.used
        quota = before + min(max(_FEWEST_A_CALL, before), _MOST_A_CALL)
        result = SOLVER.run(kernel, book, self._lister, self.growth, *arguments, quota)
        paths, used[PATHS] = int(used[PATHS]), 0
        SOLVER.expect((self.expanded - before) * _SECONDS_A_NODE + paths * _SECONDS_A_PATH)
        if book.lacks[0]:
            self._tables.fill([book])
        full, used[FULL] = int(used[FULL]), 0
        if full:
            self._make_room(full)
        return result

    def _most(self, what: int) -> int:
        budget = self.budget if what == NODES else max(self.budget, 25 * _FIRST_ROOM)
        return int(_A_STATE[what] * budget)

    def _make_room(self, what: int) -> None:
        room = self.growth.room
        if what in _CALLED and room[what] >= self._most(what):
            raise OverBudgetError(f"it is past the budget of {room[what]:,} {_CALLED[what]}")
        room[what] = max(room[what], min(4 * room[what], self._most(what)))
        if what in (MEMO_CELLS, MEMO_RECORDS):
            self._forget_lists()
        else:
            self.growth = enlarged(self.growth, what)

    def _forget_lists(self) -> None:
        used, room = self.growth.used, self.growth.room
        memo = new_index(room[MEMO_RECORDS], np.zeros(room[MEMO_CELLS], np.int64))
        self._lister = self._lister._replace(memo=memo)
        self._lister.reads[:] = 0
        used[MEMO_CELLS], used[MEMO_RECORDS] = 1, 0
        self._version = self._tables.codes.version


def first_growth(room: Array, cast: Cast) -> Growth:
    nodes, choices = room[NODES], room[CHOICES]
    links = Links(
        first_choice=np.full(nodes, FRONTIER, np.int32),
        choice_count=np.zeros(nodes, np.int16),
        first_branch=np.zeros(choices, np.int32),
        leads_to=np.zeros(room[BRANCHES], np.int32),
    )
    graph = Graph(
        links,
        first_chance=np.zeros(choices, np.int32),
        chances=np.zeros(room[CHANCES]),
        chooser=np.zeros(nodes, np.int8),
        begins_round=np.zeros(nodes, np.int8),
    )
    keys = resized(np.array([UNOPENED, *cast.states]), KEY * nodes)
    directory = _directory(room[RECORDS], np.zeros(RECORD * room[RECORDS], np.int64), 1)
    atlas = Atlas(directory, np.zeros(PAGE * room[RECORDS], np.int32))
    used = np.zeros(layout.COUNTS, np.int64)
    used[NODES] = used[RECORDS] = 1
    return Growth(graph, keys, atlas, used, room)


def enlarged(growth: Growth, what: int) -> Growth:
    """The same graph, with the arrays for `what` lengthened to the size that `room` gives."""
    graph, keys, atlas, used, room = growth
    size = room[what]
    links = graph.links

    def larger(array: Array, cells: int = 1) -> Array:
        return resized(array[: cells * (used[what] + 1)], cells * size)

    if what == NODES:
        keys = larger(keys, KEY)
        links = links._replace(
            first_choice=larger(links.first_choice), choice_count=larger(links.choice_count)
        )
        graph = graph._replace(
            chooser=larger(graph.chooser), begins_round=larger(graph.begins_round)
        )
    elif what == RECORDS:
        directory = _directory(size, larger(atlas.directory.cells, RECORD), int(used[RECORDS]))
        atlas = Atlas(directory, larger(atlas.pages, PAGE))
    elif what == CHOICES:
        links = links._replace(first_branch=larger(links.first_branch))
        graph = graph._replace(first_chance=larger(graph.first_chance))
    elif what == BRANCHES:
        links = links._replace(leads_to=larger(links.leads_to))
    elif what == CHANCES:
        graph = graph._replace(chances=larger(graph.chances))
    return Growth(graph._replace(links=links), keys, atlas, used, room)


def _directory(room: int, cells: Array, records: int) -> Index:
    directory = new_index(room, cells)
    SOLVER.run(enter_records, directory, records)
    return directory


def new_index(records: int, cells: Array) -> Index:
    slots = 1 << int(4 * records - 1).bit_length()
    return Index(np.zeros(slots, np.int32), slots - 1, cells)


def resized(array: Array, size: int) -> Array:
    """A longer copy, padded with zeros, which cost no memory until they are touched."""
    larger = np.zeros(size, array.dtype)
    larger[: len(array)] = array
    return larger
