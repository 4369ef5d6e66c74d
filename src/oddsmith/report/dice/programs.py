"""The outputs of AnyDice programs, of which a loop may give dozens."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import ceil

from oddsmith.anydice.programs import DIALECT, Made
from oddsmith.chance.distribution import Distribution
from oddsmith.report.blocks import Bar, Block, Chart, Table, Text, notes
from oddsmith.report.dice.odds import MOST_COMPARED, Comparison, Odds, as_fraction
from oddsmith.words import listed, percent, some_of, tidy

_TOLD_IN_WORDS, _MOST_DRAWN, _MOST_NAMED = 3, 48, 3
_LONGEST_NAME, _ROOM_FOR_HEADINGS = 100, 48
_ROUNDED = (
    "Rounded: the fractions grew too long to keep whole. To keep them, start the program with: "
    'set "dyceum: calculation precision" to "exact"'
)


class Output(Odds):
    """One output's odds, `exact` or `rounded`. `stops` has each depth that may cut it short."""

    def __init__(self, made: Made, title: str, view: str) -> None:
        Comparison.__init__(self, [self], view)
        self.__dict__.update(vars(Distribution(made.weights)))
        self.expression, self.comment, self.stops = made.name, "", list(made.stops)
        self.cut, self.samples = bool(made.stops), 0
        self.method = "rounded" if made.is_rounded else "exact"
        self.dialects = [DIALECT]
        self._chart_title, self._line = title, made.line
        self._row_name, self._method_cell = title, "; ".join([self.method, *self.stops])
        self._method_fields = {"left_over": None if self.stops else 0, "stops": self.stops}

    @property
    def reading(self) -> str:
        return f"the output on line {self._line} of an AnyDice program"

    @property
    def _method(self) -> str:
        if self.method == "rounded":
            return f"As in AnyDice, {listed(self.stops)}. {_ROUNDED}" if self.stops else _ROUNDED
        return (
            f"Exact, except that {listed(self.stops)}, as in AnyDice." if self.stops else "Exact."
        )


def titles(outputs: Sequence[Made]) -> list[str]:
    """Names to show: plain, short and all different."""
    found: dict[str, None] = {}
    times = Counter[str]()
    for number, made in enumerate(outputs, 1):
        title = name = tidy(made.name)[:_LONGEST_NAME] or f"output {number}"
        while title in found:
            times[name] += 1
            title = f"{name} ({times[name] + 1})"
        found[title] = None
    return list(found)


class Outputs(Comparison):
    def as_fractions(self) -> "Outputs":
        return Outputs(self.results, self._view, True, self.warnings)

    @cached_property
    def _blocks(self) -> list[Block]:
        results = self.results
        if len(results) <= _TOLD_IN_WORDS:
            return [*self._in_full(), *self._methods()]
        if all(odds._values[0] >= 0 and odds._values[-1] <= 1 for odds in results):
            return [*self._chances(), *self._methods()]
        low, high = (pick(results, key=lambda odds: odds.mean) for pick in (min, max))
        lead = (
            f"{len(results):,} outputs, with averages from {float(low.mean):,.2f} "
            f"({low._chart_title}) to {float(high.mean):,.2f} ({high._chart_title})."
        )
        summary = self._summary()
        numbered = [(f"#{at} {row[0]}", *row[1:]) for at, row in enumerate(summary.rows, 1)]
        return [
            Text(lead, "lead"),
            *self._charts(),
            Table(summary.columns, numbered),
            *self._tables(),
            *self._beats_table(),
            *notes(self._left_out("charts and tables of chances")),
            *self._methods(),
        ]

    def _groups(self, most: int) -> list[tuple[int, Comparison]]:
        """Of even size, each with the number of its first output."""
        drawn = self.results[:_MOST_DRAWN]
        size = ceil(len(drawn) / ceil(len(drawn) / most))
        return [
            (at + 1, Comparison(drawn[at : at + size], self._view, self._fractions))
            for at in range(0, len(drawn), size)
        ]

    def _charts(self) -> list[Chart]:
        return [
            group._chart()._replace(title=f"Outputs {first} to {first + len(group.results) - 1}")
            for first, group in self._groups(MOST_COMPARED)
        ]

    def _tables(self) -> list[Table]:
        tables = []
        for first, group in self._groups(1 if self._fractions else MOST_COMPARED):
            table = group._table()
            if group.results[1:] and sum(map(len, table.columns[1:])) > _ROOM_FOR_HEADINGS:
                numbers = (f"#{first + at}" for at in range(len(group.results)))
                table = table._replace(columns=(table.columns[0], *numbers))
            tables.append(table)
        return tables

    def _beats_table(self) -> list[Table]:
        if len(self.results) > MOST_COMPARED:
            return []
        numbers = [f"#{at + 1}" for at in range(len(self.results))]
        rows = [
            (numbers[i], *("" if i == j else percent(float(p)) for j, p in enumerate(row)))
            for i, row in enumerate(self.beats)
        ]
        return [Table(("", *numbers), rows, "How often each row beats each column")]

    def _chances(self) -> list[Block]:
        """Outputs that are all yes or no."""
        chances = {odds._chart_title: odds.mean for odds in self.results}
        rows = [
            (title, as_fraction(p) if self._fractions else percent(float(p)), Bar(float(p)))
            for title, p in chances.items()
        ]
        points = [(title, float(p)) for title, p in chances.items()][:_MOST_DRAWN]
        low, high = (percent(float(pick(chances.values()))) for pick in (min, max))
        return [
            Text(f"{len(rows):,} outputs, which come up {low} to {high} of the time.", "lead"),
            Chart("How often each comes up", "", "Chance of a 1", {"": points}, "ranking"),
            Table(("", "Chance", ""), rows),
            *notes(self._left_out("bars of the chart")),
        ]

    def _left_out(self, what: str) -> str:
        if len(self.results) <= _MOST_DRAWN:
            return ""
        return f"The {what} are of the first {_MOST_DRAWN} outputs. The CSV file has them all."

    def _methods(self) -> list[Block]:
        by_method: dict[str, list[str]] = {}
        for odds in self.results:
            by_method.setdefault(odds._method, []).append(odds._chart_title)
        if len(by_method) == 1:
            return notes(*by_method)
        return notes(*(f"{some_of(its, _MOST_NAMED)}: {how}" for how, its in by_method.items()))
