"""Allocate the arrays of a growing graph, and replace those that it outgrows."""

import numpy as np

from oddsmith.lab.kernels.running import Runner
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.solver import graph as layout
from oddsmith.lab.solver.graph import (
    BRANCHES,
    CHANCES,
    CHOICES,
    FRONTIER,
    NODES,
    RECORDS,
    Graph,
    Growth,
    Links,
    enter_records,
)
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.moments import PAGE, RECORD, Atlas
from oddsmith.lab.tables.book import UNOPENED
from oddsmith.lab.tables.index import KEY, Index

SOLVER = Runner("solver")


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
    directory = new_index(room[RECORDS], np.zeros(RECORD * room[RECORDS], np.int64))
    atlas = Atlas(directory, np.zeros(PAGE * room[RECORDS], np.int32))
    used = np.zeros(layout.COUNTS, np.int64)
    used[NODES] = used[RECORDS] = 1
    return Growth(graph, keys, atlas, used, room)


def enlarged(growth: Growth, what: int) -> Growth:
    """With arrays as long as `room` now says for one thing."""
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
        directory = new_index(size, larger(atlas.directory.cells, RECORD))
        SOLVER.run(enter_records, directory, int(used[RECORDS]))
        atlas = Atlas(directory, larger(atlas.pages, PAGE))
    elif what == CHOICES:
        links = links._replace(first_branch=larger(links.first_branch))
        graph = graph._replace(first_chance=larger(graph.first_chance))
    elif what == BRANCHES:
        links = links._replace(leads_to=larger(links.leads_to))
    elif what == CHANCES:
        graph = graph._replace(chances=larger(graph.chances))
    return Growth(graph._replace(links=links), keys, atlas, used, room)


def new_index(records: int, cells: Array) -> Index:
    slots = 1 << int(4 * records - 1).bit_length()
    return Index(np.zeros(slots, np.int32), slots - 1, cells)


def resized(array: Array, size: int) -> Array:
    """Zeros cost no memory until they are touched."""
    larger = np.zeros(size, array.dtype)
    larger[: len(array)] = array
    return larger
