"""Get a fight's odds and best moves: by solving it where that is possible, or else by sampling."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.options import RETREATS
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import POLICIES, Plans, plans_for, suggested
from oddsmith.errors import within
from oddsmith.lab.kernels import running
from oddsmith.lab.restraint import Unused, unused_moves, without, without_needless_last_resorts
from oddsmith.lab.simulator.refereed import RefereePlayer
from oddsmith.lab.simulator.sampler import MARGIN, KernelPlayer, Progress, enough, sample
from oddsmith.lab.simulator.starts import Endings, Starts
from oddsmith.lab.solver.search import STATE_BUDGET
from oddsmith.lab.solver.solution import Solution
from oddsmith.lab.tables.codes import OverBudgetError, TooManyPartsError
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import Basis, Opening, Tally, Tip
from oddsmith.words import one_of

MOST_FIGHTS = 1_000_000_000
_FOR_A_COMPARISON = 10_000  # fights
# The fights that decide whether a move is left unused, and the most creatures in them all.
_FEWEST_IN_A_TRIAL, _MOST_IN_A_TRIAL, _TRIAL_BUDGET = 2000, 4000, 80_000


@dataclass(frozen=True)
class Method:
    """How to judge a fight: each side's policy, and how much to solve or sample.

    A policy of None is `best` in a duel. In a group it is `damage`, or `tactical` if anyone has an
    ability or a bench. `fights` forces sampling, where `if_sampled` leaves a duel to be solved.
    """

    policies: Sequence[str | None] = (None, None)
    fights: int | None = None
    seed: int | None = None
    margin: float = MARGIN
    state_budget: int = STATE_BUDGET
    progress: Progress | None = None
    value_openings: bool = True
    solves: bool = True
    sets_moves_aside: bool = True
    if_sampled: int | None = None

    def __post_init__(self) -> None:
        if self.fights is not None:
            within(self.fights, 1, MOST_FIGHTS, "The number of fights")
        named = tuple(policy and one_of(policy, POLICIES, "policy") for policy in self.policies)
        object.__setattr__(self, "policies", named)

    def settled_seed(self) -> int:
        return secrets.randbelow(10**9) if self.seed is None else self.seed


class Judge:
    """The odds of one fight. A duel is solved as this is made; sampling waits for `tally`.

    In a group, a tactical side leaves `unused` the moves that it does better without, and `fight`
    is the line-up less those.
    """

    def __init__(
        self, rules: Rules, fight: Fight, method: Method, like: "Judge | None" = None
    ) -> None:
        """A judge `like` this one has the same fight but for its numbers or its routs.

        Its unused moves stay unused, and its tables are used again where they can be.
        """
        fight = without_needless_last_resorts(rules, fight) if fight.is_duel else fight
        self.rules, self.method, self._whole = rules, method, fight
        self.fight = without(fight, like.unused) if like and like.unused else fight
        self.seed = method.settled_seed()
        self._warnings: list[str] = []
        self._tables: Tables | None = (like and like._to_lend(fight)) or Tables(rules, fight)
        self._solution: Solution | None = None
        self._follower: KernelPlayer | RefereePlayer | None = None
        self._may_solve = fight.is_duel and method.solves
        self.plans = self._plan()
        self.unused: list[Unused] = like.unused if like else self._find_unused_moves()

    @property
    def warnings(self) -> list[str]:
        return [*self._warnings, *running.notes()]

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The least and the most that the edge of a duel can be, if the solver was tried."""
        return self._solution.bounds if self._solution else None

    @property
    def plays_what_was_found(self) -> bool:
        """Whether the search for best play was cut short, so `tactical` fills its gaps."""
        return bool(self._solution and not self._solution.tally and "best" in self._wanted())

    def tally(self) -> Tally:
        return self._tally(self.method.progress)

    def tallies(self) -> tuple[Tally, dict[tuple[str, str], Tally]]:
        """The fight's odds; and by both sides' targeting, those with one side aiming at random."""
        own_a, own_b = own = self._targeting()
        careless = {Side.B: (own_a, "random"), Side.A: ("random", own_b)}
        has_a_choice = (side for side in careless if self.fight.in_play(side.other)[1:])
        others = [careless[side] for side in has_a_choice if careless[side] != own]
        if not others:
            return self.tally(), {}
        report = self.method.progress or (lambda done, planned: None)
        headline = self._tally(
            lambda done, planned: report(
                done, planned + len(others) * min(planned, _FOR_A_COMPARISON)
            )
        )
        each = min(headline.fights, _FOR_A_COMPARISON)
        found, played = {own: headline}, headline.fights
        for a, b in others:

            def advance(done: int, _: int, played: int = played) -> None:
                report(played + done, headline.fights + len(others) * each)

            plans = self.plans[0]._replace(targets=a), self.plans[1]._replace(targets=b)
            found[a, b] = self._sample(plans, each, advance)
            played += each
        return headline, found

    def retreats(self, tally: Tally) -> dict[str, Tally]:
        """The odds under each plan of retreat. `tally` has them under the plan in force."""
        method = replace(
            self.method,
            seed=self.seed,
            fights=min(tally.fights, _FOR_A_COMPARISON) or None,
            progress=None,
            value_openings=False,
            sets_moves_aside=False,
        )

        def under(plan: str) -> Tally:
            if plan == self.plans[Side.A].retreat:
                return tally
            if self.fight.is_duel:
                return Judge(self.rules.with_options({"retreat": plan}), self.fight, method).tally()
            plans = self.plans[Side.A]._replace(retreat=plan), self.plans[Side.B]
            return self._sample(plans, method.fights, None)

        # One who is alone and down cannot run.
        is_alone = len(self.fight.places(Side.A)) == 1
        found = {plan: under(plan) for plan in (RETREATS[:2] if is_alone else RETREATS)}
        return {plan: found.get(plan, found["never"]) for plan in RETREATS}

    def without_routs(self, tally: Tally) -> Tally | None:
        """The odds if no side ever flees, or None if the game cannot be played so."""
        if not tally.routed:
            return tally
        if not self.rules.game.without_routs:
            return None
        method = replace(
            self.method,
            seed=self.seed,
            fights=tally.fights or None,
            progress=None,
            value_openings=False,
        )
        steadfast = Judge(self.rules.without_routs, self._whole, method, like=self).tally()
        return None if steadfast.routed else steadfast

    def win_without_routs(self, tally: Tally) -> float | None:
        steadfast = self.without_routs(tally)
        return steadfast.win if steadfast else None

    def follow(self, first: int, starts: Starts) -> Endings:
        """Play one fight from each start, numbered from `first`, and say how each ended."""
        while True:
            try:
                self._own_tables()
                self._follower = self._follower or self._player(self.plans)
                return self._follower.follow(first, starts)
            except OverBudgetError as error:
                self._fall_back(error)

    @cached_property
    def openings(self) -> list[Opening]:
        return list(self._solution.openings()) if self._solution else []

    def first_moves(self) -> dict[Side, Tip]:
        """The best move for each side under `best`: its opening, or its likeliest reply."""
        tips = {opening.side: opening.tip for opening in self.openings}
        for side in Side:
            if side not in tips and self.fight.is_duel and self._wanted()[side] == "best":
                reply = self._solution.reply(side) if self._solution else None
                tips[side] = reply or self._rule_of_thumb(side)
        return dict(sorted(tips.items()))

    def _rule_of_thumb(self, side: Side) -> Tip:
        move = suggested(chances_of(self.rules), self.fight, "tactical", side, side.other).move
        return Tip(move.name, Basis.TACTICAL)

    def _targeting(self) -> tuple[str, str]:
        return self.plans[Side.A].targets, self.plans[Side.B].targets

    def _wanted(self) -> list[str]:
        creatures = {id(each.creature): each.creature for each in self.fight.fighters}.values()
        is_able = any(self.rules.counts_abilities(creature) for creature in creatures)
        has_bench = any(each.in_reserve for each in self.fight.fighters)
        default = "best" if self._may_solve else "tactical" if is_able or has_bench else "damage"
        return [policy or default for policy in self.method.policies]

    def _plan(self) -> Plans:
        policies = self._wanted()
        why_not = "only a duel can be solved"
        if self._may_solve and ("best" in policies or not self.method.fights):
            self._solution = self._solve(plans_for(self.rules, policies))
            if self._solution:
                return plans_for(self.rules, policies, self._solution)
            why_not = "this duel cannot be solved"
        if "best" in policies:
            self._warnings.append(f"The tactical policy stands in for best play: {why_not}.")
        return plans_for(self.rules, ["tactical" if p == "best" else p for p in policies])

    def _find_unused_moves(self) -> list[Unused]:
        sides = [side for side in Side if self.plans[side].policy == "tactical"]
        if self.fight.is_duel or not self.method.sets_moves_aside:
            return []
        whole, size = self.fight, len(self.fight.fighters)
        usual = self.method.fights or self.method.if_sampled or enough(0.5, self.method.margin)
        fights = min(max(usual // 10, _FEWEST_IN_A_TRIAL), _MOST_IN_A_TRIAL, _TRIAL_BUDGET // size)

        def play(fight: Fight) -> Tally:
            self.fight = fight
            return self._sample(self.plans, fights, None)

        unused = unused_moves(self.rules, whole, sides, play)
        self.fight = without(whole, unused) if unused else whole
        return unused

    def _to_lend(self, fight: Fight) -> Tables | None:
        """Its tables, unless the solver wants them, or a coded rule might mind about routs."""
        if self._solution or fight.is_duel or self.rules.replaced or not self._tables:
            return None
        return self._tables if self._tables.codes.knows(fight.fighters) else None

    def _own_tables(self) -> Tables | None:
        """Another judge may have used them since."""
        if self._tables:
            self._tables.turn_to(self.rules, self._whole, self.fight)
        return self._tables

    def _solve(self, plans: Plans) -> Solution | None:
        assert self._tables is not None
        self._own_tables()
        method, solution = self.method, None
        try:
            if self.fight.pending:
                raise OverBudgetError("a blow is pending")
            solution = Solution(self._tables, plans, method.state_budget, method.value_openings)
            shortfall = "" if solution.tally else solution.shortfall
        except OverBudgetError as error:
            shortfall = str(error)
        if shortfall:
            self._warnings.append(f"This duel is sampled, not solved: {shortfall}.")
        self._tables.forget_rows()
        return solution

    def _tally(self, progress: Progress | None) -> Tally:
        if self._solution and self._solution.tally and not self.method.fights:
            return self._solution.tally
        return self._sample(self.plans, self.method.fights or self.method.if_sampled, progress)

    def _sample(self, plans: Plans, fights: int | None, progress: Progress | None) -> Tally:
        while True:
            try:
                return sample(self._player(plans), self.fight, fights, self.method.margin, progress)
            except OverBudgetError as error:
                self._fall_back(error)

    def _player(self, plans: Plans) -> KernelPlayer | RefereePlayer:
        if tables := self._own_tables():
            advice = self._solution.advice() if self._solution else None
            return KernelPlayer(tables, plans, self.seed, advice)
        return RefereePlayer(self.rules, self.fight, plans, self.seed)

    def _fall_back(self, error: OverBudgetError) -> None:
        """Go on with tables that spend no bits on sharing rows, or failing that, with none."""
        assert self._tables is not None
        self._follower = None
        if isinstance(error, TooManyPartsError) and self._tables.shared_bits and not self._solution:
            self._tables = Tables(self.rules, self._whole, shared_bits=0)
        else:
            self._tables = None
            self._warnings.append(f"This fight is sampled by the slower referee: {error}.")
