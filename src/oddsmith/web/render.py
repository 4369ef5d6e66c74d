"""Fill in a page's template."""

from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse

from oddsmith.front import front
from oddsmith.report.output.html import as_fragment, environment
from oddsmith.report.result import Result, shortened
from oddsmith.web.wording import setting
from oddsmith.words import fold

_CHART_WIDTH = 340

_TEMPLATES = environment(Path(__file__).parent / "templates")
_TEMPLATES.filters |= {"key": fold, "set_to": setting}


def page(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    usual = {"page": name, "errors": {}, "is_a_player": not front().sees_what_is_kept}
    text = _TEMPLATES.get_template(f"{name}.html").render(usual | values)
    return HTMLResponse(text.encode(errors="replace"), status)


def shown(result: Result, charts: bool = True) -> dict[str, Any]:
    """A result, ready for the `answer` macro. Drawing is slow, so do this in a worker."""
    body = as_fragment(result._blocks, _CHART_WIDTH if charts else None, takes_answers=True)
    return {"body": body, "warnings": shortened(result.warnings)}
