"""Charts as SVG or PNG, drawn with no network."""

import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt
import vl_convert

from oddsmith.report.blocks import Chart
from oddsmith.report.output.streams import open_closed_streams
from oddsmith.words import percent

# Okabe and Ito's colours, which stay distinct under colour blindness. Lines differ in dash too.
_COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
_DASHES = [[1, 0], [7, 3], [2, 3], [10, 3, 2, 3], [14, 5]]
_WIDTH, _HEIGHT, _BAR, _LINE = 560, 260, 15, 13
# In pixels: a letter of a title and of a label, roughly.
_TITLE_LETTER, _LABEL_LETTER = 8, 6
_MOST_ACROSS = 5
_LONGEST_TITLE, _MOST_DOTS, _SHORT_NAME, _MOST_LINES = 80, 40, 22, 4


def as_svg(charts: Sequence[Chart], width: int = _WIDTH, title: str = "") -> str:
    open_closed_streams()
    return vl_convert.vegalite_to_svg(_specification(charts, width, title), allowed_base_urls=[])


def as_png(charts: Sequence[Chart], title: str) -> bytes:
    open_closed_streams()
    return vl_convert.vegalite_to_png(
        _specification(charts, _WIDTH, title), scale=2, allowed_base_urls=[]
    )


def _specification(charts: Sequence[Chart], width: int, title: str) -> dict[str, Any]:
    stack = alt.vconcat(*(_drawn(chart, width) for chart in charts), spacing=36)
    if title:
        lines = textwrap.wrap(title, width // _TITLE_LETTER, max_lines=_MOST_LINES)
        stack = stack.properties(title=alt.Title(lines, fontWeight="normal", offset=16))
    # Long names often differ only at the end, so each gets a whole line.
    longest = max((len(name) for chart in charts for name in chart.series), default=0)
    across = min(_MOST_ACROSS, width // (longest * _LABEL_LETTER + 56))
    styled = (
        stack.resolve_scale(color="independent", strokeDash="independent")
        .configure_axis(labelFontSize=12, titleFontSize=12, gridColor="#e6e6e6")
        .configure_legend(
            labelFontSize=12,
            orient="top",
            columnPadding=28,
            labelLimit=width - 20,
            columns=1 if longest > _SHORT_NAME else max(1, across),
        )
        .configure_title(fontSize=15, anchor="start")
    )
    # A reader's font may be wider than the one that the labels were measured in.
    return {
        **styled.to_dict(validate=False),
        "padding": {"left": 24, "right": 12, "top": 5, "bottom": 5},
    }


def _without_gaps(places: list[Any]) -> list[Any]:
    """A value that cannot come up still gets its place on the axis."""
    if any(isinstance(place, str) for place in places):
        return places
    whole = all(isinstance(place, int) for place in places) and max(places) - min(places) < 200
    return list(range(min(places), max(places) + 1)) if whole else sorted(places)


def _drawn(chart: Chart, width: int) -> Any:
    title = textwrap.wrap(chart.title[:_LONGEST_TITLE], (width + 40) // _TITLE_LETTER) or ""
    draw = _ranking if chart.kind == "ranking" else _upright
    return draw(chart, width).properties(title=alt.Title(title))


def _points(chart: Chart) -> list[dict[str, Any]]:
    return [
        {"series": name, "x": x, "y": y} for name, each in chart.series.items() for x, y in each
    ]


def _legend(chart: Chart) -> alt.Legend | None:
    size = 400 if chart.kind == "lines" else 100
    return alt.Legend(title=None, symbolSize=size) if len(chart.series) > 1 else None


def _color(chart: Chart, legend: alt.Legend | None) -> alt.Color:
    scale = alt.Scale(domain=list(chart.series), range=_COLORS)
    return alt.Color("series:N", scale=scale, legend=legend)


def _measure(chart: Chart, ticks: int = 6) -> alt.Axis:
    return alt.Axis(
        format="~%" if chart.percent else "~f", title=chart.y, tickCount=ticks, labelFlush=False
    )


def _figure(chart: Chart, value: float) -> str:
    return percent(round(value, 6) or 0) if chart.percent else f"{value:z,.1f}"


def _ranking(chart: Chart, width: int) -> Any:
    """Names take their room from the bars, and a long one runs onto more lines."""
    letters = width * 2 // 5 // _LABEL_LETTER
    points = [
        {
            **each,
            "x": textwrap.fill(str(each["x"]), letters),
            "end": max(each["y"], 0),
            "figure": _figure(chart, each["y"]),
        }
        for each in _points(chart)
    ]
    names = [name.split("\n")[:_MOST_LINES] for name in {each["x"] for each in points}]
    indent = _LABEL_LETTER * max((len(line) for name in names for line in name), default=0)
    row = max(8 + _BAR * len(chart.series), 6 + _LINE * max(map(len, names), default=1))
    lines = f"slice(split(datum.value, '\\n'), 0, {_MOST_LINES})"
    down = alt.Axis(
        title=chart.x or None,
        labelExpr=lines,
        labelLimit=0,
        labelLineHeight=_LINE,
        labelOffset=alt.ExprRef(f"{-_LINE / 2} * (length({lines}) - 1)"),
    )
    base = alt.Chart({"values": points}).encode(
        y=alt.Y("x:N", sort=None, axis=down),
        yOffset=alt.YOffset("series:N", sort=list(chart.series)),
    )
    across = _measure(chart, ticks=width // 90)
    bars = base.mark_bar().encode(x=alt.X("y:Q", axis=across), color=_color(chart, _legend(chart)))
    # Without its figure, a bar of nothing would look like a bar that is missing.
    figures = base.mark_text(align="left", dx=3, fontSize=11).encode(
        x=alt.X("end:Q", axis=across),
        text=alt.Text("figure:N"),
    )
    return (bars + figures).properties(height=max(90, len(names) * row), width=width + 10 - indent)


def _upright(chart: Chart, width: int) -> Any:
    names, points, legend = list(chart.series), _points(chart), _legend(chart)
    places = list(dict.fromkeys(point["x"] for point in points))
    if chart.kind == "bars" or any(isinstance(place, str) for place in places):
        across = alt.Axis(title=chart.x, labelAngle=0, labelOverlap=True, labelSeparation=6)
        x = alt.X("x:O", axis=across, scale=alt.Scale(domain=_without_gaps(places)))
    else:
        across = alt.Axis(title=chart.x, tickMinStep=1, format="~f", labelFlush=False)
        x = alt.X("x:Q", axis=across, scale=alt.Scale(zero=False, nice=False))
    base = alt.Chart({"values": points}, width=width, height=_HEIGHT).encode(
        x=x, y=alt.Y("y:Q", axis=_measure(chart)), color=_color(chart, legend)
    )
    if chart.kind == "bars":
        return base.mark_bar().encode(xOffset=alt.XOffset("series:N", sort=names))
    dash = alt.StrokeDash("series:N", scale=alt.Scale(domain=names, range=_DASHES), legend=legend)
    lines = base.mark_line(point=len(places) <= _MOST_DOTS and len(names) == 1, strokeWidth=2.5)
    return lines.encode(strokeDash=dash)
