"""One goal, and how it fares under a set of rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight, Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import usable
from oddsmith.errors import UnreadableError
from oddsmith.lab.restraint import Unused
from oddsmith.studies.bouts import Bout, Outcome
from oddsmith.studies.measures import OF_A_FIGHT, Measure, able_to_give, check_known, figure
from oddsmith.studies.search import Bounds, Miss
from oddsmith.words import one_of

BEST_MOVE = Measure("best_move", "A move is its owner's best first move")
WORTH = Measure("worth", "What a move adds to its owner's wins")
USEFULNESS = Measure("usefulness", "The most that each move adds to its owner's wins")
GAP = Measure("gap", "A roll's gap from classic")
SUCCESS = Measure("success", "A roll succeeds")
OF_A_MOVE, OF_ROLLS = (BEST_MOVE, WORTH), (GAP, SUCCESS)
MEASURES = {**OF_A_FIGHT, **{it.name: it for it in (*OF_A_MOVE, USEFULNESS, *OF_ROLLS)}}

Things = tuple[str, ...]


class Goal(NamedTuple):
    """Bounds on a measure: on its mean over the examples, or if `every`, on each of them.

    Its examples come from `fights`, from each pair of a `roster`, or from a kind of `rolls`, of
    which `at` picks some. `place` says where it was written.
    """

    name: str
    measure: Measure
    bounds: Bounds
    place: str = ""
    every: bool = False
    fights: Sequence[tuple[Things, Things]] = ()
    roster: Things = ()
    move: str = ""
    rolls: str = ""
    at: Sequence[int] = ()
    options: Mapping[str, object] = {}
    policy: str | None = None


class Match(NamedTuple):
    label: str
    a: Sequence[Member]
    b: Sequence[Member]


class Example(NamedTuple):
    """One fight, move or roll, with the measure's value for it and half its 95% interval."""

    label: str
    value: float
    margin: float = 0.0
    match: Match | None = None


class Tested(NamedTuple):
    """How a goal fares. `outcomes` are the fights behind it, of which exact rolls have none."""

    goal: Goal
    value: float
    margin: float
    worst: Example
    examples: Sequence[Example]
    outcomes: Sequence[Outcome]

    @property
    def miss(self) -> Miss:
        return self.goal.bounds.miss(self.value, self.margin)

    @property
    def is_met(self) -> bool:
        return not self.miss.by


class Test(NamedTuple):
    """The fights that a goal needs under some rules, and what makes examples of their outcomes."""

    goal: Goal
    fights: Sequence[tuple[Rules, Bout]]
    examples: Callable[[Sequence[Outcome]], list[Example]]

    def result(self, outcomes: Sequence[Outcome]) -> Tested:
        examples, (least, most) = self.examples(outcomes), self.goal.bounds
        worst = max(examples, key=lambda each: max(least - each.value, each.value - most))
        if self.goal.every:
            return Tested(self.goal, worst.value, worst.margin, worst, examples, outcomes)
        # The margin does not shrink, since fights with one seed may err alike.
        value, margin = fmean(it.value for it in examples), fmean(it.margin for it in examples)
        return Tested(self.goal, value, margin, worst, examples, outcomes)


def in_fights(goal: Goal, rules: Rules, matches: Sequence[Match]) -> Test:
    """The test of a goal that is about fights or moves."""
    check_known(goal.measure, rules)
    if goal.measure == BEST_MOVE:
        return _as_a_first_move(goal, rules, matches)
    if goal.measure in (WORTH, USEFULNESS):
        return _with_and_without(goal, rules, matches)

    def examples(outcomes: Sequence[Outcome]) -> list[Example]:
        figures = (figure(goal.measure, each) for each in outcomes)
        return [
            Example(match.label, *it, match) for match, it in zip(matches, figures, strict=True)
        ]

    bouts = (able_to_give(goal.measure, Bout(0, a, b, policy=goal.policy)) for _, a, b in matches)
    return Test(goal, [(rules, bout) for bout in bouts], examples)


def _as_a_first_move(goal: Goal, rules: Rules, matches: Sequence[Match]) -> Test:
    uses = _uses(goal, rules, matches)
    for match, _ in uses:
        if not line_up(rules, match.a, match.b).is_duel:
            raise UnreadableError(f"best_move is for duels, and {match.label} is none. Use worth.")

    def examples(outcomes: Sequence[Outcome]) -> list[Example]:
        return [
            Example(match.label, float(outcome.first_moves[use.side] == use.move.name))
            for (match, use), outcome in zip(uses, outcomes, strict=True)
        ]

    bouts = (Bout(0, it.a, it.b, is_with_first_moves=True, policy="best") for it, _ in uses)
    return Test(goal, [(rules, bout) for bout in bouts], examples)


def _with_and_without(goal: Goal, rules: Rules, matches: Sequence[Match]) -> Test:
    uses = _uses(goal, rules, matches)

    def examples(outcomes: Sequence[Outcome]) -> list[Example]:
        best: dict[object, Example] = {}
        for (match, use), had, lacked in zip(uses, outcomes[::2], outcomes[1::2], strict=True):
            # Half a change in the edge is a change in wins, with a stalemate as half a win.
            gain = (had.edge - lacked.edge) / (-2 if use.side else 2)
            label = f"{use.owner}'s {use.move.name}, in {match.label}"
            example = Example(label, gain, had.margin + lacked.margin, match)
            key = (use.owner, use.move.name) if goal.measure == USEFULNESS else len(best)
            best[key] = max(best.get(key, example), example, key=lambda each: each.value)
        return list(best.values())

    bouts = (
        Bout(0, match.a, match.b, weighs_questions=not it, unused=it, policy=goal.policy or "best")
        for match, use in uses
        for it in (None, use)
    )
    return Test(goal, [(rules, bout) for bout in bouts], examples)


def _uses(goal: Goal, rules: Rules, matches: Sequence[Match]) -> list[tuple[Match, Unused]]:
    """Each match with each owner of the goal's move; or with no move named, of any move."""
    found = [(it, use) for it in matches for use in _spare_moves(line_up(rules, it.a, it.b))]
    if not found:
        raise UnreadableError("Nobody in these fights has a move that they could do without.")
    if not goal.move:
        return found
    name = one_of(goal.move, (use.move.name for _, use in found), "move to spare")
    return [(match, use) for match, use in found if use.move.name.lower() == name.lower()]


def _spare_moves(fight: Fight) -> Iterator[Unused]:
    """Every move but a creature's only attack."""
    kinds = {(each.side, each.creature.name): each.moves for each in fight.fighters}
    for (side, name), known in kinds.items():
        moves = [move for move in usable(known) if not move.is_last_resort]
        for move in moves:
            if any(other.attack and other != move for other in moves):
                yield Unused(Side(side), name, move)
