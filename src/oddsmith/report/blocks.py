"""What a result has to show, apart from where it is shown."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from oddsmith.words import percent


class Text(NamedTuple):
    """A paragraph. `lead` is the answer, `note` the small print, and `exact` keeps its spacing.

    `more` is not printed. In the browser it names the fold that holds all the blocks after it.
    """

    text: str
    style: Literal["plain", "lead", "heading", "note", "exact", "more"] = "plain"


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


def more(title: str) -> Text:
    return Text(title, "more")


def is_a_fold(block: Block) -> bool:
    return isinstance(block, Text) and block.style == "more"


def at_a_glance(blocks: Sequence[Block]) -> tuple[list[Block], str, list[Block]]:
    """What to show at once, the name of the fold, and what goes in it.

    Unless a result says where to fold, that is its opening words and its first picture.
    """
    for at, block in enumerate(blocks):
        if isinstance(block, Text) and block.style == "more":
            return list(blocks[:at]), block.text, list(blocks[at + 1 :])
    figures = [at for at, block in enumerate(blocks) if isinstance(block, Chart | Table)]
    if not figures:
        return list(blocks), "", []
    picture = next((at for at in figures if isinstance(blocks[at], Chart)), figures[0])
    rest = [block for at, block in enumerate(blocks) if at >= figures[0] and at != picture]
    return [*blocks[: figures[0]], blocks[picture]], "All the figures, and the method", rest


def notes(*texts: str) -> list[Block]:
    return [Text(text, "note") for text in texts if text]


def distribution(title: str, label: str, outcomes: Mapping[int, Fraction]) -> list[Block]:
    tallest = max(outcomes.values())
    rows = [(str(v), percent(float(p)), Bar(float(p / tallest))) for v, p in outcomes.items()]
    points = [(value, float(chance)) for value, chance in outcomes.items()]
    return [Table((label, "Chance", ""), rows), Chart(title, label, "Chance", {"": points})]
