"""CSV, TSV and Markdown tables, with a column for each stat or one for a stat line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from oddsmith.engine.contract import Column
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.games.scores import unmarked
from oddsmith.rosters.columns import LINE, NAME, Columns
from oddsmith.rosters.roster import Roster
from oddsmith.words import fold, tidy

Rows = Iterable[tuple[str, list[str]]]

_SEPARATORS = "\t;,|"
_SUMS = ("total", "totals", "sum", "average", "grandtotal")
_ROWS_ABOVE_HEADER = 60


def read_delimited(text: str, source: str, rules: Rules) -> Roster | None:
    """None if the text is no spreadsheet."""
    columns = Columns(rules)
    start = "\n".join(
        line[:5000] for line in text.split("\n", _ROWS_ABOVE_HEADER)[:_ROWS_ABOVE_HEADER]
    )
    rows_by = {separator: _loose_rows(start, separator) for separator in _SEPARATORS}

    def header_size(separator: str) -> int:
        for cells in rows_by[separator]:
            if separator == "|" and cells[:1] == [""]:
                break  # a Markdown table, which is part of an adventure
            if columns.is_header(cells) and (len(cells) > 1 or cells == rows_by[separator][0]):
                return sum(columns.named(cell) is not None for cell in cells)
        return 0

    separator = max(_SEPARATORS, key=header_size)
    if header_size(separator):
        return read_rows(_rows(text, separator, source), source, rules, separator)
    for separator in "\t;,":
        if _has_stat_line_column(rows_by[separator], start, separator, rules):
            return read_rows(_rows(text, separator, source), source, rules, separator)
    return None


def read_rows(rows: Rows, source: str, rules: Rules, separator: str = ",") -> Roster:
    """Rows above the header, or above the first stat line if there is none, are titles."""
    roster, columns = Roster(source), Columns(rules)
    headers: list[str] = []
    layout: list[Column | None] = []
    for place, raw in rows:
        cells = [cell.strip() for cell in raw]
        while cells and not tidy(cells[-1]):
            cells.pop()
        if not cells or (cells[0].startswith("#") and not cells[1:]):
            continue
        if (not layout or cells[0] == headers[0] or columns.named(cells[0])) and columns.is_header(
            cells
        ):
            headers, layout = (
                [tidy(cell) for cell in cells],
                [columns.named(cell) for cell in cells],
            )
            if NAME not in layout and None in layout:
                named = [at for at, column in enumerate(layout) if column is None]
                layout[next((at for at in named if headers[at]), named[-1])] = NAME
            continue
        if not layout:
            layout = _layout_around_stat_line(cells, rules)
            headers = [""] * len(layout)
        if layout:
            name = cells[layout.index(NAME)] if NAME in layout[: len(cells)] else ""
            if fold(name) in _SUMS:
                roster.warnings.append(f"{source}, {place}: the {name} row is passed over.")
                continue
            with roster.row(place, name):
                fitted = _fitted(cells, layout, separator)
                columns.add(roster, list(zip(headers, layout, fitted, strict=False)))
    return roster


def _layout_around_stat_line(cells: Sequence[str], rules: Rules) -> list[Column | None]:
    at = next((at for at, cell in enumerate(cells) if rules.game.is_stat_line(cell)), None)
    if at is None:
        return []
    if at:
        return [*[None] * (at - 1), NAME, LINE]
    return [LINE, NAME] if len(cells) == 2 else [LINE]


def _fitted(cells: list[str], layout: Sequence[Column | None], separator: str) -> list[str]:
    """A last cell that holds the separator but was not quoted is put together again."""
    last = len(layout) - 1
    if len(cells) <= len(layout):
        return cells
    if (column := layout[last]) and (column.number or column == NAME):
        raise UnreadableError(
            f"The row has {len(cells)} cells, but the header has {len(layout)}. "
            f"Put quotes around any cell that holds '{separator}'."
        )
    return [*cells[:last], ", ".join(cells[last:])]


def _has_stat_line_column(rows: list[list[str]], text: str, separator: str, rules: Rules) -> bool:
    """Commas and semicolons also fill plain stat lines, so they count only beside quotes."""
    if separator != "\t" and not re.search(
        rf'(?:^|{separator} ?)"[^"\n]*\d[^"\n]*"{separator}*$', text, re.M
    ):
        return False
    filled = [cells for cells in rows if any(cells)]

    def has_one(cells: list[str]) -> bool:
        marks = [rules.game.is_stat_line(cell) for cell in cells]
        # Tabs also indent a plain stat line, or stand between its scores.
        return any(marks) and (
            separator != "\t" or (bool(cells[0]) and (len(cells) == 2 or not marks[0]))
        )

    found = sum(map(has_one, filled))
    return 2 * found >= len(filled) > 0


def _loose_rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        return [[cell.strip() for cell in cells] for cells in islice(reader, _ROWS_ABOVE_HEADER)]
    except csv.Error:
        return []


def _rows(text: str, separator: str, source: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    line = 1
    try:
        for cells in reader:
            # A quote that is never closed would swallow the rows below it without a word.
            if any(_looks_like_rows(cell, separator, len(cells)) for cell in cells if "\n" in cell):
                raise csv.Error("a quotation mark is never closed")
            yield f"line {line}", cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(
            f"{source}, line {line}: {error}. Check its quotation marks."
        ) from None


def _looks_like_rows(cell: str, separator: str, width: int) -> bool:
    below = cell.split("\n")[1:]
    return cell.endswith("\n") or any(
        re.search(rf"\{separator}\d", line) and line.count(separator) >= width - 1 for line in below
    )


def markdown_tables(text: str, source: str, rules: Rules) -> tuple[Roster, str]:
    """The creatures in a document's tables, and the document with those tables blanked out."""
    roster, columns, lines = Roster(source), Columns(rules), text.split("\n")
    at = 0
    while at < len(lines):
        end = at
        while end < len(lines) and lines[end].lstrip().startswith("|"):
            end += 1
        rows = [
            (
                f"line {number + 1}",
                [unmarked(cell) for cell in lines[number].strip().split("|")[1:]],
            )
            for number in range(at, end)
            if lines[number].strip("|-: \t")
        ]
        if rows and columns.is_header(rows[0][1]):
            roster.include(read_rows(rows, source, rules, "|"))
            lines[at:end] = [""] * (end - at)
        at = end + 1
    return roster, "\n".join(lines)
