"""Search simple pool rules for the one closest to classic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import inf
from typing import NamedTuple

from oddsmith.errors import LimitError
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.ogres import audit
from oddsmith.playtests.ogres.audit import Section
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.studies.search import Miss, Search

DICE = (4, 6, 8, 10, 12, 20)
LARGEST_POOL = 100

Options = dict[str, object]

# Where every search starts.
PLAIN_POOLS: Options = {"mode": "pool", "dice_by_bonus": []}
# Each section that is mended after checks, in order, with the options that bear on it.
_MENDS: dict[str, tuple[Callable[[TaskChances], Section], list[str]]] = {
    "abilities": (audit.abilities, ["percent_per_die"]),
    "spells": (audit.spells, ["booms_by_level"]),
    "attacks": (audit.attacks, ["ac_per_die", "ac_rounding"]),
    "damage": (audit.damage, ["flat_damage"]),
    "backfire": (audit.backfire, ["backfire_minimum"]),
    "backfiring": (audit.backfiring, ["backfire_on"]),
    "rule_of_2": (audit.rule_of_2, ["rule_of_2"]),
    "chances": (audit.chances, ["chances"]),
}
_NUMBERS = {"percent_per_die": range(1, 51), "ac_per_die": range(1, 7), "flat_damage": range(1, 7)}


class Fit(NamedTuple):
    worst_gap: Fraction
    options: Options


class Calibration(NamedTuple):
    """The closest rules. `best` and `table` are two ways to do checks; `mends` build on one.

    `options` has every setting chosen, whether or not it is in force already.
    """

    best: Fit
    table: Fit
    mends: dict[str, Fit]
    options: Options


def changes(rules: OgresRules, options: Options) -> Options:
    """Those of the options that are not in force already."""
    return {
        name: value
        for name, value in options.items()
        if rules.option(name).value_of(value) != getattr(rules.options, name)
    }


class Calibrator:
    def __init__(self, odds: TaskChances, bonuses: Sequence[int], largest_pool: int) -> None:
        self._odds = odds.under(PLAIN_POOLS)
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
        options = PLAIN_POOLS | (table if use_table else best).options
        mends = {}
        for name, (section, dials) in _MENDS.items():
            settings = product(*(self._values(dial, options) for dial in dials))
            candidates = [dict(zip(dials, values, strict=True)) for values in settings]
            present = {dial: self._odds.rules.given[dial] for dial in dials}
            if fit := self._closest(options, [present, *candidates], section):
                mends[name] = fit
                options |= fit.options
        return Calibration(best, table, mends, options)

    def _closest(
        self,
        base: Options,
        candidates: Iterable[Options],
        section: Callable[[TaskChances], Section],
    ) -> Fit | None:
        """The candidate nearest classic; of equals, the one with least lost, then least changed."""
        listed = sorted(candidates, key=lambda each: len(changes(self._odds.rules, each)))
        gaps: dict[int, Fraction] = {}

        def judge(numbers: Sequence[int], look: int) -> Iterator[Miss]:
            for number in numbers:
                found = section(self._odds.under(base | listed[number]))
                if all((row.dice or 0) <= self._largest for row in found.rows):
                    gaps[number] = found.worst_gap
                yield Miss(float(gaps.get(number, inf)), cost=len(found.lost))

        search = Search(judge)
        search.smallest([range(len(listed))])
        best = search.nearest()
        return Fit(gaps[best], listed[best]) if best in gaps else None

    def _values(self, dial: str, base: Options) -> Sequence[object]:
        if dial == "booms_by_level":
            return [self._booms_by_level(base)]
        return _NUMBERS.get(dial) or self._odds.rules.option(dial).choices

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

    def _booms_by_level(self, base: Options) -> list[int]:
        """The best number of Booms for each spell level, never fewer than for the one before."""
        needed = [1]
        for level in audit.LEVELS:

            def gap(booms: int, level: int = level) -> Fraction:
                odds = self._odds.under(base | {"booms_by_level": {level: booms}})
                return audit.spells(odds, [level]).worst_gap

            needed.append(min(range(needed[-1], needed[-1] + 6), key=gap))
        return needed[1:]
