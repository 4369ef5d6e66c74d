"""The odds of expressions: exactly, at least and at most, alone or side by side."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, sqrt, ulp
from typing import Any

from flint import fmpq

from oddsmith.chance.distribution import Distribution, Value
from oddsmith.notation.in_words import in_words, shown
from oddsmith.notation.odds.methods import LEFT_OVER, Found
from oddsmith.notation.parsing.parser import Expression
from oddsmith.report.blocks import Bar, Block, Chart, Figures, Table, Text, notes
from oddsmith.report.result import Result, plain
from oddsmith.words import percent, quoted

VIEWS = ("exactly", "at-least", "at-most")
MOST_COMPARED = 8
PERCENTILES = (5, 25, 50, 75, 95)
_MOST_ROWS, _MOST_POINTS, _TAIL = 50, 300, 0.01
_A_PERCENTILE_DIE = 100


class Comparison(Result):
    """Several expressions. `beats[i][j]` is the chance that result i rolls higher than result j."""

    def __init__(
        self,
        results: Sequence["Odds"],
        view: str,
        fractions: bool = False,
        warnings: Sequence[str] = (),
    ) -> None:
        # Everything else is worked out when it is asked for, since a program may want just a mean.
        self.__dict__.update(results=list(results), _view=view, _fractions=fractions)
        self.__dict__.update(warnings=list(dict.fromkeys(warnings)))

    results: list["Odds"]
    _view: str
    _fractions: bool

    def as_fractions(self) -> "Comparison":
        """The same, but printed and put in JSON with exact fractions, such as 7/432."""
        return Comparison(self.results, self._view, True, self.warnings)

    @cached_property
    def beats(self) -> list[list[Fraction]]:
        return [[(one > other).mean for other in self.results] for one in self.results]

    def to_json(self) -> dict[str, Any]:
        fractions = self._fractions

        def number(top: int, bottom: int) -> str | float:
            # A chance too small for a float is still not a zero.
            return str(fmpq(top, bottom)) if fractions else top / bottom or (ulp(0) if top else 0.0)

        def fields(odds: Odds) -> dict[str, Any]:
            key = str if fractions else shown
            return {
                "expression": odds.expression,
                "reading": odds.reading,
                "dialects": odds.dialects,
                "comment": odds.comment,
                "method": odds.method,
                "samples": odds.samples or None,
                **odds._method_fields,
                "mean": number(*odds.mean.as_integer_ratio()),
                "deviation": odds.deviation,
                "percentiles": plain({each: odds.percentile(each) for each in PERCENTILES}),
                "outcomes": {key(value): number(w, odds._total) for value, w in odds._items()},
            }

        beats = (
            [[number(*p.as_integer_ratio()) for p in row] for row in self.beats]
            if 1 < len(self.results) <= MOST_COMPARED
            else None
        )
        results = list(map(fields, self.results))
        return {"results": results, "beats": beats, "warnings": list(self.warnings)}

    @cached_property
    def _blocks(self) -> list[Block]:
        return [*self._in_full(), *notes(*(odds._method for odds in self.results))]

    def _in_full(self) -> list[Block]:
        results = self.results
        blocks: list[Block] = []
        for odds in results:
            low, high = (shown(odds.percentile(each)) for each in (5, 95))
            usual = f"nine in ten rolls are {low if low == high else f'{low} to {high}'}"
            lead = f"{odds._chart_title} averages {float(odds.mean):,.2f}, and {usual}."
            if set(odds._values[:3]) == {0, 1}:
                lead = f"{odds._chart_title} comes up {percent(float(odds.mean))} of the time."
            elif list(odds._values) == [0] and re.search("[<>=]", odds.expression):
                lead = f"{odds._chart_title} never comes up."
            blocks.append(Text(lead, "lead"))
        for i, one in enumerate(results):
            for j, other in enumerate(results[i + 1 :], i + 1):
                wins, losses = self.beats[i][j], self.beats[j][i]
                shares = [percent(float(share)) for share in (wins, 1 - wins - losses, losses)]
                told = "{} beats {} {} of the time, ties {} and loses {}."
                blocks.append(Text(told.format(one._chart_title, other._chart_title, *shares)))
        return [*blocks, self._chart(), self._table(), self._summary()]

    def _summary(self) -> Table:
        rows = [
            (
                odds._chart_title,
                f"{float(odds.mean):.2f}",
                f"{odds.deviation:.2f}",
                *(shown(odds.percentile(each)) for each in PERCENTILES),
            )
            for odds in self.results
        ]
        return Table(("", "Mean", "Deviation", *(f"{each}%" for each in PERCENTILES)), rows)

    @cached_property
    def _sheet(self) -> Figures:
        rows = [
            (
                odds._row_name,
                value,
                *(_share(odds, view, value, value) for view in VIEWS),
                odds._method_cell,
            )
            for odds in self.results
            for value in odds._values
        ]
        return Figures(("expression", "value", "exactly", "at least", "at most", "method"), rows)

    @cached_property
    def _every_value(self) -> list[Value]:
        return sorted({value for odds in self.results for value in odds._values})

    def _spans(self, most: int) -> list[tuple[Value, Value]]:
        """A row for each value; or with too many, for each range, without the far tails."""
        values = self._every_value
        if len(values) > _A_PERCENTILE_DIE:
            low = min(odds.percentile(_TAIL) for odds in self.results)
            high = max(odds.percentile(100 - _TAIL) for odds in self.results)
            values = values[bisect_left(values, low) : bisect_right(values, high)]
        if len(values) <= most:
            return [(value, value) for value in values]
        width = ceil((values[-1] - values[0] + 1) / most)
        short = 1 if all(isinstance(value, int) for value in values) else Fraction(1, 10**9)
        return [
            (at, at + width - short) for at in range(floor(values[0]), floor(values[-1]) + 1, width)
        ]

    def _table(self) -> Table:
        if self._fractions:
            return self._fraction_table()
        # Each value has a row if it can, as each face of a d100 should.
        is_short, alone = len(self._every_value) <= _A_PERCENTILE_DIE, len(self.results) == 1
        spans = self._spans(_A_PERCENTILE_DIE if is_short else _MOST_ROWS)
        columns = [[_share(odds, self._view, *span) for span in spans] for odds in self.results]
        tallest = max(columns[0])
        rows: list[Sequence[str | Bar]] = [
            (
                self._label(*span),
                *(percent(share) if share else "" for share in shares),
                *([Bar(shares[0] / tallest)] if alone else []),
            )
            for span, *shares in zip(spans, *columns, strict=True)
        ]
        names = ["Chance", ""] if alone else [odds._chart_title for odds in self.results]
        return Table((self._view.replace("-", " ").capitalize(), *names), rows)

    def _fraction_table(self) -> Table:
        chances = [getattr(odds, self._view.replace("-", "_")) for odds in self.results]
        rows = [
            (str(value), *(as_fraction(chance(value)) for chance in chances))
            for value in self._every_value
        ]
        means = ("mean", *(as_fraction(odds.mean) for odds in self.results))
        names = [odds._chart_title for odds in self.results]
        return Table((self._view.replace("-", " ").capitalize(), *names), [*rows, means])

    def _label(self, low: Value, high: Value) -> str:
        if low == high or self._view != "exactly":
            return shown(high if self._view == "at-most" else low)
        return f"{shown(low)} to {shown(high)}"

    def _chart(self) -> Chart:
        spans = self._spans(_MOST_POINTS)
        places = [high if self._view == "at-most" else low for low, high in spans]
        series = {
            odds._chart_title: [
                (
                    at if isinstance(at, int) and abs(at) < 2**53 else float(at),
                    _share(odds, self._view, *span),
                )
                for at, span in zip(places, spans, strict=True)
            ]
            for odds in self.results
        }
        measure = f"Chance of {self._view.replace('-', ' ')} this"
        if spans[0][0] != spans[0][1]:
            measure += " range"
        many = len(spans) * len(series) > 60
        return Chart(" and ".join(series), "Total", measure, series, "lines" if many else "bars")


class Odds(Distribution, Comparison):
    """One expression's distribution. `method` is `exact` or `sampled`."""

    def __init__(self, expression: Expression, found: Found, view: str = VIEWS[0]) -> None:
        Comparison.__init__(self, [self], view)
        self.__dict__.update(vars(found.distribution))
        self.expression, self.comment = expression.text, expression.comment
        self.dialects = [each.name for each in expression.dialects]
        self._tree, self._read_as = expression.tree, expression.read_as
        self.cut, self.samples = found.cut, found.samples
        self.method = "sampled" if found.samples else "exact"
        self._chart_title = (
            f"{self.expression} ({self.comment})" if self.comment else self.expression
        )
        # For its rows of a CSV file, and for its JSON.
        self._row_name, self._method_cell = self.expression, self.method
        self._method_fields: dict[str, Any] = {"left_over": LEFT_OVER if self.cut else 0}

    @property
    def reading(self) -> str:
        return in_words(self._tree)

    __repr__ = Comparison.__repr__

    @property
    def _method(self) -> str:
        how = (
            f"Exact, with explosions followed until less than {LEFT_OVER} is left."
            if self.cut
            else "Exact."
        )
        if self.samples:
            margin = 1.96 * 50 / sqrt(self.samples)
            how = f"Sampled from {self.samples:,} rolls: give or take {margin:.1f} points (95%)."
        aside = f" {quoted(self.comment)} is only a comment." if self.comment else ""
        return f"{self.expression} is read {self._read_as}: {self.reading}.{aside} {how}"


def as_fraction(number: Fraction) -> str:
    """Unlike `str`, this has no limit on the number of digits."""
    return str(fmpq(*number.as_integer_ratio()))


def _share(odds: Distribution, view: str, low: Value, high: Value) -> float:
    start = 0 if view == "at-most" else bisect_left(odds._values, low)
    end = len(odds._values) if view == "at-least" else bisect_right(odds._values, high)
    return (odds._below[end] - odds._below[start]) / odds._total
