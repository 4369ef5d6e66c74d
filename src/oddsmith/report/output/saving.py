"""Results as files: CSV, SVG, PNG and HTML."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from oddsmith import files
from oddsmith.errors import OddsmithError
from oddsmith.report.blocks import Block, Chart, Figures

_MOST_CHARTS, _LONGEST_NAME = 12, 50


def as_csv(sheet: Figures | None) -> str:
    if sheet is None:
        raise OddsmithError("This result has no figures for a CSV file. Ask for odds, not a roll.")
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell, row) for row in (sheet.columns, *sheet.rows))
    text = out.getvalue()
    # Excel needs the mark to read accents, and other readers are better off without it.
    return text if text.isascii() else f"\ufeff{text}"


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return float(value) if isinstance(value, Fraction) else value


def check_names(plot: files.PathLike | None, *others: files.PathLike | None) -> None:
    """Refuse a name that cannot be saved before the work is done, not after."""
    if plot and Path(plot).suffix.lower() not in (".svg", ".png"):
        raise OddsmithError(f"A plot's name must end in .svg or .png, unlike {plot}.")
    for path in filter(None, (plot, *others)):
        if Path(path).suffix.lower() == ".pdf":
            raise OddsmithError(f"{path} would be no PDF. Save a page as .html, and print that.")
        if not files.exists(str(Path(path).parent)):
            raise OddsmithError(f"{path} cannot be written: its folder does not exist.")


def check_folder(folder: files.PathLike) -> None:
    if files.exists(str(folder)) and not files.is_folder(str(folder)):
        raise OddsmithError(f"{folder} is a file. Name a folder for the charts.")
    check_names(None, folder)


def save_charts(blocks: Sequence[Block], folder: files.PathLike, suffix: str = ".png") -> None:
    check_folder(folder)
    pictures: dict[Path, Chart] = {}
    seen: Counter[str] = Counter()
    for chart in _charts_of(blocks):
        name = "-".join(re.findall(r"[^\W_]+", chart.title.lower()))[:_LONGEST_NAME] or "chart"
        seen[name] += 1
        stem = f"{name}_{seen[name]}" if seen[name] > 1 else name
        pictures[Path(folder, stem + suffix)] = chart
    files.will_write(*pictures)
    # If it cannot be made, the first write says so.
    with suppress(OSError):
        files.expanded(folder).mkdir(exist_ok=True)
    for path, chart in pictures.items():
        files.write(path, as_picture([chart], suffix))


def as_picture(blocks: Sequence[Block], suffix: str = ".png", title: str = "") -> str | bytes:
    charts = _charts_of(blocks)[:_MOST_CHARTS]
    from oddsmith.report.output.charts import as_png, as_svg

    return as_png(charts, title) if suffix == ".png" else as_svg(charts, title=title)


def _charts_of(blocks: Sequence[Block]) -> list[Chart]:
    charts = [block for block in blocks if isinstance(block, Chart)]
    if not charts:
        raise OddsmithError("This result has nothing to plot. Ask for odds, not a roll.")
    return charts
