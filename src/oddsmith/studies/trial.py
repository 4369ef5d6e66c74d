"""Run a sweep, and warn of any move, option or value that made no difference to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

from oddsmith.engine.rules import Rules
from oddsmith.engine.stacking import replacements
from oddsmith.engine.tactics.policies import attacks, usable
from oddsmith.errors import OddsmithError
from oddsmith.front import Argument, hint
from oddsmith.lab.judge import Method
from oddsmith.studies.bouts import Outcome
from oddsmith.studies.dials import Dial, along
from oddsmith.studies.plans import SweepPlan
from oddsmith.studies.sweep import Running, run
from oddsmith.words import some_of

_FIGHTS_AT_RANDOM, _MOST_NAMED = 2000, 4

# Bouts, by their numbers, that differ in only one thing.
Pairs = Sequence[tuple[int, int]]
_Figures = tuple[float, float, float]


def one_policy(plan: SweepPlan, method: Method, is_about_moves: bool) -> Method:
    """The method with one policy for all rows: `best` (`tactical` in a group) if moves matter.

    Left to itself, a group plays for damage, which passes over status moves; but only in those
    rows where nobody has an ability, so that two rows would differ in their policy too.
    """
    creatures = plan.creatures()
    is_able = any(rules.counts_abilities(each) for rules in plan.rules for each in creatures)
    if not any(method.policies) and (is_able or (is_about_moves and _status_moves(plan))):
        return replace(method, policies=("best", "best"))
    return method


def each_undone(old: Rules, new: Rules) -> Iterator[tuple[str, Rules]]:
    """If several things were changed, the new rules with each in turn put back, by its name."""
    changed = [
        name
        for name in new.known_options
        if name in old.known_options and getattr(old.options, name) != getattr(new.options, name)
    ]
    is_recoded = replacements(old) != replacements(new)
    if len(changed) + is_recoded < 2:
        return
    for name in changed:
        if any(each.key_of(name) in each.settings for each in (old, new)):
            with suppress(OddsmithError):  # it makes no sense without another of the changes
                yield name, new.with_options({name: old.as_given(name)})
    if is_recoded:
        yield "the coded rules", Rules(new.game, new.preset, new.settings, old.replaced)


class Trial:
    """A plan's outcomes, and warnings of whatever had no part in them."""

    def __init__(self, plan: SweepPlan, method: Method, running: Running) -> None:
        self._plan, self._method, self._running = plan, method, running
        self.outcomes = run(plan, method, running)

    def unused_moves(self) -> Iterator[str]:
        """Warn of moves that the damage policy passed over, unless that policy was asked for."""
        is_played = any(each.policy == "damage" for each in self.outcomes)
        if is_played and not any(self._method.policies) and (moves := _status_moves(self._plan)):
            yield (
                f"The damage policy only attacks, so it never used "
                f"{some_of(moves, _MOST_NAMED, 'or')}."
                + hint(" Try {}.", Argument("policy", ("tactical",)))
            )

    def idle_dials(self, dials: Sequence[Dial]) -> Iterator[str]:
        for dial in dials:
            ties = self._ties(dial, along(dial, dials, self.outcomes))
            for where, pairs in islice(ties, _MOST_NAMED):
                finding = f"Varying {dial.label} changed nothing{where}"
                yield self._explained(finding, pairs) if dial.is_about_moves else f"{finding}."

    def idle_changes(self, undone: Sequence[str]) -> Iterator[str]:
        """Warn of changes that did nothing. The plan has old rules, new, and then `each_undone`."""
        size = self._plan.size // len(self._plan.rules)

        def idle(which: int) -> Pairs:
            pairs = [(size + bout, which * size + bout) for bout in range(size)]
            judged = [pair for pair in pairs if not any(self.outcomes[n].error for n in pair)]
            return judged if _are_tied(self.outcomes, judged) else []

        if pairs := idle(0):
            yield self._explained("Changing the rules did nothing", pairs)
            return
        for which, name in enumerate(undone, 2):
            if pairs := idle(which):
                yield self._explained(f"Changing {name} did nothing", pairs)

    def _ties(self, dial: Dial, lines: Mapping[str, list[int]]) -> Iterator[tuple[str, Pairs]]:
        """Where a dial makes no difference: anywhere, between some values, or in some lines."""
        if len(dial.values) == 1:
            return
        flat = {
            name: line for name, line in lines.items() if _are_tied(self.outcomes, pairwise(line))
        }
        if flat:
            where = "" if flat == lines else f" ({some_of(list(flat), 2, 'or')})"
            yield where, [pair for line in flat.values() for pair in pairwise(line)]
        if flat == lines:
            return
        alike: dict[tuple[_Figures, ...], list[int]] = {}
        for at, bouts in enumerate(zip(*lines.values(), strict=True)):
            alike.setdefault(tuple(_figures(self.outcomes[n]) for n in bouts), []).append(at)
        for same in alike.values():
            if len(same) > 1:
                values = some_of([dial.shown(dial.values[at]) for at in same], _MOST_NAMED)
                pairs = [(line[a], line[b]) for line in lines.values() for a, b in pairwise(same)]
                yield f" between {values}", pairs

    def _explained(self, finding: str, pairs: Pairs) -> str:
        if _are_tied(self._at_random, pairs):
            return f"{finding}, even with every move played: it has no part here."
        return f"{finding}: nobody used a move that it bears on." + hint(
            " Try {}, which plays every move.", Argument("policy", ("random",))
        )

    @cached_property
    def _at_random(self) -> list[Outcome]:
        plan = self._plan
        has_choice = any(len(usable(moves)) > 1 for moves in plan.move_sets())
        if not has_choice or set(self._method.policies) == {"random"}:
            return self.outcomes
        # Outcomes that were solved may be equal for a reason that samples would not share.
        fights = _FIGHTS_AT_RANDOM if any(each.fights for each in self.outcomes) else None
        method = replace(self._method, policies=("random", "random"), fights=fights)
        return run(plan, method, self._running)


def _are_tied(outcomes: Sequence[Outcome], pairs: Iterable[tuple[int, int]]) -> bool:
    """Sampled fights share their seed, so a change that never comes into play changes no digit."""
    return all(_figures(outcomes[one]) == _figures(outcomes[other]) for one, other in pairs)


def _figures(outcome: Outcome) -> _Figures:
    """Less the last digits, in which two solutions of one fight may differ."""
    return round(outcome.win, 6), round(outcome.loss, 6), round(outcome.rounds or 0, 5)


def _status_moves(plan: SweepPlan) -> list[str]:
    passed_over = (
        move.name
        for moves in plan.move_sets()
        for move in usable(moves)
        if move not in attacks(moves)
    )
    return list(dict.fromkeys(passed_over))
