"""The base of every answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

from oddsmith.files import PathLike, write
from oddsmith.report.blocks import Block, Figures, notes
from oddsmith.words import counted

_MOST_WARNINGS = 20


class Fields(dict[str, Any]):
    """A JSON object whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """An answer. Its attributes are the fields of `--json`, and it prints as the command does."""

    warnings: list[str] = field(default_factory=list)
    _blocks: Sequence[Block] = field(default=(), compare=False)
    _sheet: Figures | None = field(default=None, compare=False)
    # What a saved page or picture shows: its sides and its rules.
    _title: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        self.warnings[:] = dict.fromkeys(self.warnings)

    def _titled(self, title: str) -> Self:
        return replace(self, _title=title)

    def _after(self, warnings: Sequence[str]) -> Self:
        """The same answer, with these warnings ahead of its own."""
        return replace(self, warnings=[*warnings, *self.warnings])

    def to_json(self) -> dict[str, Any]:
        """The fields, as plain values that `json.dumps` takes."""
        names = [each.name for each in fields(self) if not each.name.startswith("_")]
        return {name: plain(getattr(self, name)) for name in [*names[1:], names[0]]}

    def save_csv(self, path: PathLike) -> None:
        """Save the figures, unrounded."""
        from oddsmith.report.output.saving import as_csv

        write(path, as_csv(self._sheet))

    def save_plot(self, path: PathLike) -> None:
        """Save the charts, as .svg or .png."""
        from oddsmith.report.output.saving import as_picture, check_names

        check_names(path)
        write(path, as_picture(self._blocks, Path(path).suffix.lower(), self._title))

    def save_charts(self, folder: PathLike) -> None:
        """Save each chart as a .png of its own, named after its title."""
        from oddsmith.report.output.saving import save_charts

        save_charts(self._blocks, folder)

    def save_html(self, path: PathLike, title: str = "") -> None:
        """Save it all as one page that needs no network."""
        write(path, self._page(title))

    def _page(self, title: str = "") -> str:
        from oddsmith.report.output.html import as_page

        return as_page(
            title or self._title or "Oddsmith", [*self._blocks, *notes(*shortened(self.warnings))]
        )

    def _repr_html_(self) -> str:
        from oddsmith.report.output.html import as_fragment

        return str(as_fragment([*self._blocks, *notes(*shortened(self.warnings))]))

    def __repr__(self) -> str:
        from oddsmith.report.output.terminal import as_text

        return as_text(self._blocks)


def shortened(warnings: Sequence[str]) -> list[str]:
    """The first warnings, as many as a page shows, and then a count of the rest."""
    first, rest = warnings[:_MOST_WARNINGS], warnings[_MOST_WARNINGS:]
    return [*first, f"And {counted(len(rest), 'more warning')}."] if rest else list(first)


def plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_json()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return float(value) if isinstance(value, Fraction) else value
