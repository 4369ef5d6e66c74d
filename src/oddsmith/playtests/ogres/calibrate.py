"""Search simple pool rules for the one closest to classic."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from oddsmith.errors import LimitError
from oddsmith.playtests.ogres import audit
from oddsmith.playtests.ogres.audit import Section
from oddsmith.playtests.ogres.odds import Odds

DICE = (4, 6, 8, 10, 12, 20)
LARGEST_POOL = 100

Options = dict[str, object]


class Fit(NamedTuple):
    worst_gap: Fraction
    options: Options


class Calibration(NamedTuple):
    """`best` and `table` are two ways to do checks. Each mend builds on the chosen one."""

    best: Fit
    table: Fit
    mends: dict[str, Fit]
    options: Options


class Search:
    def __init__(self, odds: Odds, bonuses: Sequence[int], largest_pool: int) -> None:
        self._odds = odds.under({"mode": "pool", "dice_by_bonus": []})
        self._bonuses, self._largest = bonuses, largest_pool

    def run(self, dice: Sequence[int], use_table: bool) -> Calibration:
        simple: list[Options] = [
            {"die": die, "target": target, "bonus_per_die": step, "base_dice": base}
            for die in dice
            for target, step, base in product(range(die, 0, -1), range(1, 5), range(4))
        ]
        best = self._closest({}, simple, lambda odds: audit.checks(odds, self._bonuses))
        if best is None:
            raise LimitError(f"No simple rule keeps to {self._largest} dice. Allow a larger pool.")
        table = self._table(best.options)
        options = dict((table if use_table else best).options)
        mends = {}
        searches: tuple[tuple[str, Callable[[Options], Fit | None]], ...] = (
            ("abilities", self._abilities),
            ("spells", self._spells),
            ("attacks", self._attacks),
            ("damage", self._damage),
        )
        for name, search in searches:
            if fit := search(options):
                mends[name] = fit
                options |= fit.options
        return Calibration(best, table, mends, options)

    def _closest(
        self, base: Options, candidates: Iterable[Options], section: Callable[[Odds], Section]
    ) -> Fit | None:
        """Of equally close rules, the one that changes the fewest options."""
        now = self._odds.rules.given
        ranked: list[tuple[Fraction, int, int, Options]] = []
        for options in candidates:
            found = section(self._odds.under(base | options))
            if all((row.dice or 0) <= self._largest for row in found.rows):
                changes = sum(now[key] != value for key, value in options.items())
                ranked.append((found.worst_gap, changes, len(ranked), options))
        return Fit(min(ranked)[0], min(ranked)[3]) if ranked else None

    def _table(self, best: Options) -> Fit:
        base: Options = {"die": best["die"], "target": best["target"], "base_dice": 0}
        columns = [
            audit.checks(
                self._odds.under(base | {"dice_by_bonus": {self._bonuses[0]: n}}), self._bonuses
            )
            for n in range(self._largest + 1)
        ]
        # Going down from the largest pool, a tie between one die and none goes to the die.
        pools = range(self._largest, -1, -1)
        table = {
            str(bonus): min(pools, key=lambda n: abs(columns[n].rows[place].gap))
            for place, bonus in enumerate(self._bonuses)
        }
        options = base | {"dice_by_bonus": list(table.values()) if self._bonuses[0] == 0 else table}
        return Fit(audit.checks(self._odds.under(options), self._bonuses).worst_gap, options)

    def _abilities(self, base: Options) -> Fit | None:
        return self._closest(base, ({"percent_per_die": n} for n in range(1, 51)), audit.abilities)

    def _spells(self, base: Options) -> Fit:
        needed = [1]
        for level in audit.LEVELS:

            def gap(booms: int, level: int = level) -> Fraction:
                odds = self._odds.under(base | {"booms_by_level": {level: booms}})
                return audit.spells(odds, [level]).worst_gap

            needed.append(min(range(needed[-1], needed[-1] + 6), key=gap))
        options: Options = {"booms_by_level": needed[1:]}
        return Fit(audit.spells(self._odds.under(base | options)).worst_gap, options)

    def _attacks(self, base: Options) -> Fit | None:
        ways = product(range(1, 7), ("up", "down"))
        return self._closest(
            base, ({"ac_per_die": n, "ac_rounding": r} for n, r in ways), audit.attacks
        )

    def _damage(self, base: Options) -> Fit | None:
        return self._closest(base, ({"flat_damage": n} for n in range(1, 7)), audit.damage)
