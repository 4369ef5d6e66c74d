"""Stat blocks to print, as a result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.files import PathLike
from oddsmith.report.listings import Creatures, creatures
from oddsmith.rosters.formats import printing
from oddsmith.rosters.roster import Unused


@dataclass(frozen=True, kw_only=True, repr=False)
class StatBlocks(Creatures):
    """The creatures as `show` gives them, and as Markdown."""

    markdown: str
    _printed: Sequence[printing.StatBlock] = field(compare=False)
    _mark: str = field(compare=False)

    def save_html(self, path: PathLike, title: str = "Stat blocks") -> None:
        """Save them as one page that needs no network, and prints with no block split."""
        super().save_html(path, title)

    def _page(self, title: str = "") -> str:
        from oddsmith.report.output.html import environment

        page = environment().get_template("stat_blocks.html")
        return page.render(title=title, mark=self._mark, blocks=self._printed)


def printed(
    written: Sequence[Member],
    counted: Sequence[Member],
    rules: Rules,
    warnings: list[str],
    unused: Sequence[Unused],
) -> StatBlocks:
    """Stat blocks, each with its notes as they were `written` and not as they were counted."""
    blocks = printing.stat_blocks(written, rules)
    return StatBlocks(
        **vars(creatures(counted, rules, warnings, unused)),
        markdown=printing.as_markdown(blocks, rules),
        _printed=blocks,
        _mark=printing.mark(rules),
    )
