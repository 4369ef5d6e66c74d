"""Blocks as terminal text. Users' words are never read as markup."""

import io
import textwrap
from collections.abc import Sequence

from oddsmith.report.blocks import Ask, Bar, Block, Chart, Table, Text, is_a_fold
from oddsmith.words import without_control_codes

_BAR_WIDTH = 24
_STYLES = {"lead": "1", "heading": "1", "note": "2"}


def as_text(
    blocks: Sequence[Block], width: int = 80, color: bool = False, unicode: bool = True
) -> str:
    lines: list[str] = []
    previous = ""
    for block in blocks:
        if isinstance(block, Chart) or is_a_fold(block):
            continue
        kind = block.style if isinstance(block, Text) else "table"
        runs_on = (previous == kind != "table") or (previous, kind) == ("lead", "plain")
        if previous and not runs_on and previous != "heading":
            lines.append("")
        previous = kind
        if isinstance(block, Table):
            lines += _table(block, width, color, unicode)
        elif isinstance(block, Ask):
            lines += _asking(block, width, color)
        else:
            lines += (_styled(line, kind, color) for line in _wrapped(block, width))
    return "\n".join(lines)


def _asking(ask: Ask, width: int, color: bool) -> list[str]:
    lines = [_styled(line, "heading", color) for line in _wrapped(Text(ask.title), width)]
    for text in (f'"{ask.quote}"', *(f"{letter}) {it}" for letter, it in ask.choices.items())):
        text = without_control_codes(text)
        lines += textwrap.wrap(text, width, initial_indent="  ", subsequent_indent="     ")
    return lines


def _wrapped(block: Text, width: int) -> list[str]:
    text = without_control_codes(block.text)
    if block.style == "exact":
        return text.split("\n")
    indent = "  " if text.startswith("- ") else ""
    return textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False)


def _styled(line: str, style: str, color: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{line}\x1b[0m" if color and style in _STYLES else line


def _table(table: Table, width: int, color: bool, unicode: bool) -> list[str]:
    # Rich is slow to import, and a plain roll has no table.
    from rich import console, text
    from rich import table as rich_table

    def cell(value: str | Bar) -> text.Text:
        if isinstance(value, Bar):
            return text.Text(("█" if unicode else "#") * round(value.share * _BAR_WIDTH))
        return text.Text(without_control_codes(value))

    grid = rich_table.Table(box=None, pad_edge=False, show_header=any(table.columns))
    for column, numeric in zip(table.columns, table.numeric_columns(), strict=True):
        grid.add_column(cell(column), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(cell, row))
    out = io.StringIO()
    console.Console(file=out, width=width, color_system=None, force_jupyter=False).print(grid)
    title = _wrapped(Text(table.title), width)
    rows = [line.rstrip() for line in out.getvalue().splitlines()]
    return [_styled(line, "heading", color) for line in title] + rows
