"""Fill in a page's template."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastapi import Request
from fastapi.responses import HTMLResponse

from oddsmith import registry
from oddsmith.front import front
from oddsmith.report.blocks import Chart, at_a_glance
from oddsmith.report.output.html import as_fragment, environment
from oddsmith.report.result import Result, shortened
from oddsmith.web.wording import presets, setting
from oddsmith.words import fold

_CHART_WIDTH = 340
_HERE = Path(__file__).parent

_TEMPLATES = environment(_HERE / "templates", _HERE / "table" / "templates")
_TEMPLATES.globals["games"] = lambda: presets(registry.names())
_TEMPLATES.filters |= {"key": fold, "set_to": setting}


def game_of(request: Request) -> str:
    """The game that this browser has chosen, which `game.js` keeps."""
    return unquote(request.cookies.get("oddsmith-game", ""))


def page(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    usual = {"page": name, "errors": {}, "is_a_player": not front().sees_what_is_kept}
    text = _TEMPLATES.get_template(f"{name}.html").render(usual | values)
    return HTMLResponse(text.encode(errors="replace"), status)


def shown(result: Result, charts: bool = True) -> dict[str, Any]:
    """A result, ready for the `answer` macro. Drawing is slow, so do this in a worker."""
    first, fold, rest = at_a_glance(result._blocks)
    glance, folded = (
        as_fragment(blocks, _CHART_WIDTH if charts else None, takes_answers=True) if blocks else ""
        for blocks in (first, rest)
    )
    return {
        "glance": glance,
        "fold": fold,
        "folded": folded,
        "has_a_chart": any(isinstance(block, Chart) for block in result._blocks),
        "warnings": shortened(result.warnings),
    }
