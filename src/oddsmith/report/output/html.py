"""Blocks as HTML. Templates escape everything, so users' words stay text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from oddsmith.report.blocks import Block, Chart, is_a_fold

TEMPLATES = Path(__file__).parent / "templates"
_PHONE_WIDTH = 260


@cache
def environment(*folders: Path) -> Environment:
    loader = FileSystemLoader([*folders, TEMPLATES])
    found = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.globals["kind"] = lambda block: type(block).__name__
    return found


def as_fragment(
    blocks: Sequence[Block],
    chart_width: int | None = 560,
    phone_width: int | None = None,
    takes_answers: bool = False,
) -> Markup:
    """Blocks as part of a page. Charts are images, which run no script; with no width, none.

    With a `phone_width`, a narrow screen gets a drawing of its own, whose words do not shrink.
    On a page that `takes_answers`, the choices of a question are buttons.
    """

    def image(chart: Chart, width: int) -> str:
        from base64 import b64encode

        from oddsmith.report.output.charts import as_svg

        svg = as_svg([chart], width)
        return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"

    shown = [block for block in blocks if chart_width or not isinstance(block, Chart)]
    shown = [block for block in shown if not is_a_fold(block)]
    template = environment().get_template("blocks.html")
    widths = {"wide": chart_width, "narrow": phone_width}
    return Markup(template.render(blocks=shown, image=image, buttons=takes_answers, **widths))


def as_page(title: str, blocks: Sequence[Block], is_one_sheet: bool = False) -> str:
    """One self-contained page. One that is to fit a sheet of paper is printed in two columns."""
    body = as_fragment(blocks, phone_width=_PHONE_WIDTH)
    template = environment().get_template("page.html")
    return template.render(title=title, body=body, is_one_sheet=is_one_sheet)
