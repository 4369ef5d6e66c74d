"""Follow chosen moves forward, to learn how often each node is visited.

That shows which of the frontier matters. And whatever does not bear on the choices, such as marks
and what the winner has left, is a sum over these visits.
"""

from oddsmith.lab.kernels.source import Array, helper
from oddsmith.lab.solver.components import Sorting
from oddsmith.lab.solver.cycles import Cycle
from oddsmith.lab.solver.evaluate import count_visits
from oddsmith.lab.solver.graph import Graph


@helper
def follow(graph: Graph, sorting: Sorting, nodes: int, visits: Array, cycle: Cycle) -> bool:
    """Pass on the visits, in a graph of one choice a node. False if the effort runs out."""
    first_choice, _, first_branch, leads_to = graph.links
    order, place, end = sorting.order, sorting.place, nodes
    for start in range(nodes - 1, -1, -1):
        if not sorting.size[start]:
            continue
        branches = 0
        for at in range(start, end):
            choice, leaving = first_choice[order[at]], 0.0
            offset = graph.first_chance[choice] - first_branch[choice]
            for branch in range(first_branch[choice], first_branch[choice + 1]):
                j, chance = place[leads_to[branch]] - start, graph.chances[offset + branch]
                if j >= 0:
                    cycle.leads_to[branches], cycle.chance[branches] = j, chance
                    branches += 1
                else:
                    leaving += chance
            i = at - start
            cycle.values[i], cycle.leaving[i] = visits[order[at]], leaving
            cycle.first_branch[i + 1] = branches
        if branches and not count_visits(cycle, end - start):
            return False
        for at in range(start, end):
            choice = first_choice[order[at]]
            offset = graph.first_chance[choice] - first_branch[choice]
            times = visits[order[at]] = cycle.values[at - start]
            for branch in range(first_branch[choice], first_branch[choice + 1]):
                if place[leads_to[branch]] < start:
                    visits[leads_to[branch]] += times * graph.chances[offset + branch]
        end = start
    return True
