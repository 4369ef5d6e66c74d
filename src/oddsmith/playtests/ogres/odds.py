"""Exact odds of O.G.R.E.S. tasks, from the enumerator."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from oddsmith.chance.enumerator import outcomes
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.rules.tasks import classic_of, strike
from oddsmith.games.ogres.signatures import OgresRules

Known = dict[tuple[object, ...], dict[int, Fraction]]


class TaskChances:
    """Exact odds of tasks under one set of rules. Its variants share the rolls `known`."""

    def __init__(self, rules: OgresRules, known: Known | None = None) -> None:
        self.rules = rules
        self._known: Known = {} if known is None else known
        self._damage: Known = {}

    @cached_property
    def classic(self) -> "TaskChances":
        return TaskChances(classic_of(self.rules), None if self.rules.replaced else self._known)

    def under(self, options: Mapping[str, object]) -> "TaskChances":
        return TaskChances(self.rules.with_options(options), self._known)

    def booms(self, task: Task) -> dict[int, Fraction]:
        options = self.rules.options
        # A house rule may roll a task by anything about it.
        rolled = task if "roll_task" in self.rules.replaced else (task.kind, task.number)
        key = (rolled, options.die, options.target)
        if key not in self._known:
            self._known[key] = outcomes(lambda dice: self.rules.roll_task(task, dice))
        return self._known[key]

    def success(self, task: Task) -> Fraction:
        return 1 - sum(
            (p for booms, p in self.booms(task).items() if not task.succeeds(booms)), Fraction()
        )

    def backfire(self, task: Task) -> Fraction:
        found = self.booms(task).items()
        return sum((p for booms, p in found if self.rules.backfires(task, booms)), Fraction())

    def damage(self, task: Task, bonus: int) -> dict[int, Fraction]:
        key = (task.kind, task.number, task.booms, bonus)
        if key not in self._damage:
            found = outcomes(lambda dice: strike(self.rules, task, bonus, dice)[1])
            self._damage[key] = dict(sorted(found.items()))
        return self._damage[key]

    def mean_damage(self, task: Task) -> Fraction:
        return sum((value * p for value, p in self.damage(task, 0).items()), Fraction())
