"""What a result has to show, apart from where it is shown."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from oddsmith.words import percent


class Text(NamedTuple):
    """A paragraph. `lead` is the answer, `note` the small print, and `exact` keeps its spacing."""

    text: str
    style: Literal["plain", "lead", "heading", "note", "exact"] = "plain"


class Bar(NamedTuple):
    share: float


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Bar]]
    title: str = ""

    def numeric_columns(self) -> list[bool]:
        def numeric(cell: str | Bar) -> bool:
            if not isinstance(cell, str):
                return False
            return not cell.replace(" to ", "").strip("0123456789+-<>.,%*/?() ")

        return [all(numeric(row[at]) for row in self.rows) for at in range(len(self.columns))]


class Chart(NamedTuple):
    """A chart, in which each series is a list of points. A terminal leaves charts out."""

    title: str
    x: str
    y: str
    series: Mapping[str, Sequence[tuple[str | float, float]]]
    kind: Literal["bars", "lines", "ranking"] = "bars"
    percent: bool = True


class Figures(NamedTuple):
    """The figures themselves, unrounded, for CSV."""

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


class Ask(NamedTuple):
    """An open question: its name and words, the text behind it, and what each letter would mean.

    `question` is what `library.answer` takes, for a front that can have it answered on the spot.
    """

    title: str
    quote: str
    choices: Mapping[str, str]
    question: Mapping[str, object]


Block = Text | Table | Chart | Ask


def headline(blocks: Sequence[Block]) -> str:
    """The sentence that gives the answer."""
    return next((it.text for it in blocks if isinstance(it, Text) and it.style == "lead"), "")


def notes(*texts: str) -> list[Block]:
    return [Text(text, "note") for text in texts if text]


def distribution(title: str, label: str, outcomes: Mapping[int, Fraction]) -> list[Block]:
    tallest = max(outcomes.values())
    rows = [(str(v), percent(float(p)), Bar(float(p / tallest))) for v, p in outcomes.items()]
    points = [(value, float(chance)) for value, chance in outcomes.items()]
    return [Table((label, "Chance", ""), rows), Chart(title, label, "Chance", {"": points})]
