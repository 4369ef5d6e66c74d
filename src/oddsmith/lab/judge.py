"""Choose the method for a fight: solve it if we can, sample it if we must."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.options import TARGETING
from oddsmith.engine.policies import POLICIES, Plans, plans_for
from oddsmith.engine.rules import Rules
from oddsmith.errors import within
from oddsmith.lab.simulator.sampler import MARGIN, KernelPlayer, Progress, RefereePlayer, sample
from oddsmith.lab.solver.solution import STATE_BUDGET, Solution
from oddsmith.lab.tables.codes import OverBudgetError
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import Tally
from oddsmith.words import one_of

MOST_FIGHTS = 1_000_000_000
_FIGHTS_FOR_A_RANGE = 10_000


@dataclass(frozen=True)
class Method:
    """How to judge. A policy of None is `best` in a duel and `damage` in a group."""

    policies: Sequence[str | None] = (None, None)
    fights: int | None = None
    seed: int | None = None
    margin: float = MARGIN
    state_budget: int = STATE_BUDGET
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.fights is not None:
            within(self.fights, 1, MOST_FIGHTS, "The number of fights")
        named = tuple(policy and one_of(policy, POLICIES, "policy") for policy in self.policies)
        object.__setattr__(self, "policies", named)


class Judge:
    def __init__(self, rules: Rules, fight: Fight, method: Method) -> None:
        self.rules, self.fight, self.method = rules, fight, method
        self.seed = secrets.randbelow(10**9) if method.seed is None else method.seed
        self.warnings: list[str] = []
        self._tables: Tables | None = Tables(rules, fight)
        self._solution: Solution | None = None
        self.plans = self._plan()

    def tally(self) -> Tally:
        if self._solution and not self.method.fights:
            return self._solution.tally()
        return self._sample(self.plans, self.method)

    def across_targeting(self, headline: Tally) -> dict[tuple[str, str], Tally]:
        """The fight under each pair of targeting choices, for the sides that have a choice."""
        choices = [
            TARGETING if len(self.fight.in_play(side.other)) > 1 else (self.plans[side].targets,)
            for side in Side
        ]
        fewer = replace(self.method, fights=min(headline.fights, _FIGHTS_FOR_A_RANGE) or None)
        found = {}
        for a, b in product(*choices):
            plans = self.plans[0]._replace(targets=a), self.plans[1]._replace(targets=b)
            found[a, b] = headline if plans == self.plans else self._sample(plans, fewer)
        return found if len(found) > 1 else {}

    def _plan(self) -> Plans:
        default = "best" if self.fight.is_duel else "damage"
        policies = [policy or default for policy in self.method.policies]
        why_not = "only a duel can be solved"
        if self.fight.is_duel and ("best" in policies or not self.method.fights):
            assert self._tables is not None
            try:
                plans = plans_for(self.rules, policies)
                self._solution = Solution(self._tables, plans, self.method.state_budget)
                self._tables.strategy = self._solution.best_move
                return plans_for(self.rules, policies, self._solution.best_move)
            except OverBudgetError as error:
                self._tables = Tables(self.rules, self.fight)
                self.warnings.append(f"This duel is sampled, not solved: {error}.")
                why_not = "this duel cannot be solved"
        if "best" in policies:
            self.warnings.append(f"The tactical policy stands in for best play: {why_not}.")
        return plans_for(self.rules, ["tactical" if p == "best" else p for p in policies])

    def _sample(self, plans: Plans, method: Method) -> Tally:
        how = (self.fight, method.fights, method.margin, method.progress)
        if self._tables:
            try:
                return sample(KernelPlayer(self._tables, plans, self.seed), *how)
            except OverBudgetError as error:
                self._tables = None
                self.warnings.append(f"This fight is sampled by the slower referee: {error}.")
        return sample(RefereePlayer(self.rules, self.fight, plans, self.seed), *how)
