"""One fight with something varied, as a trend."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from oddsmith.engine.rules import Rules
from oddsmith.lab.tally import NEGLIGIBLE, wilson
from oddsmith.report.blocks import Bar, Block, Chart, Table, Text, notes
from oddsmith.report.fights.verdicts import flight_decides
from oddsmith.report.sweeps.sweep import (
    WITHIN_MARGIN,
    Label,
    Sweep,
    most_stalemates,
    rounds,
    shares,
    sweep_of,
    told,
    undecided,
)
from oddsmith.studies import noise
from oddsmith.studies.bouts import Outcome
from oddsmith.studies.dials import Dial, along, name_of, rows_of
from oddsmith.studies.plans import SweepPlan
from oddsmith.words import listed, percent


class _Row(NamedTuple):
    """`label` has the dials and values as they were typed, and `shown` in the reader's words."""

    name: str
    label: Label
    shown: Label
    outcome: Outcome


def trend(
    plan: SweepPlan,
    rules: Rules,
    dials: Sequence[Dial],
    outcomes: Sequence[Outcome],
    until: float | None,
    warnings: Sequence[str],
) -> Sweep:
    """The result of varying a fight. `rules` are those that any option is varied from."""
    rows = [_row(dials, *each) for each in zip(rows_of(dials), outcomes, strict=True)]
    judged = [row for row in rows if not row.outcome.error]
    reached = next((told(row.label) for row in judged if until and row.outcome.loss >= until), None)
    blocks: list[Block] = []
    if judged:
        blocks = [
            Text(_limit(judged, until, reached) if until else _spread(judged), "lead"),
            *_if_none_flee(judged, until, reached),
            # Of a single dial, the lead has said this already.
            *(_doubts(dials, outcomes) if until or len(dials) > 1 else ()),
            *most_stalemates([(row.name, row.outcome) for row in judged]),
            _chart(judged),
            _table(judged, rules),
            *notes(_luck([row.outcome for row in judged])),
        ]
    options = listed(dial.label for dial in dials if dial.is_an_option)
    title = f"{rules.title}, varying {options}" if options else rules.title
    fought = [(row.label, row.outcome) for row in rows]
    return sweep_of(plan, title, fought, blocks, warnings, threshold=reached)


def _row(dials: Sequence[Dial], values: Sequence[str], outcome: Outcome) -> _Row:
    settings = list(zip(dials, values, strict=True))
    label = {dial.key: value for dial, value in settings}
    shown = {dial.label: dial.shown(value) for dial, value in settings}
    return _Row(name_of(settings), label, shown, outcome)


def _spread(rows: Sequence[_Row]) -> str:
    worst, best = (pick(rows, key=lambda row: row.outcome.win) for pick in (min, max))
    least, most = percent(worst.outcome.win), percent(best.outcome.win)
    if len(rows) == 1:
        return f"Side A wins {most} ({best.name})."
    if best.outcome.win - worst.outcome.win <= NEGLIGIBLE:
        return f"Side A wins {most} in every row."
    if not noise.any_differ([[row.outcome for row in rows]]):
        return f"Side A wins from {least} to {most}. That is {WITHIN_MARGIN}."
    return f"Side A wins from {least} ({worst.name}) to {most} ({best.name})."


def _limit(rows: Sequence[_Row], until: float, reached: str | None) -> str:
    def is_too_close(outcome: Outcome) -> bool:
        low, high = wilson(outcome.loss, outcome.fights) if outcome.fights else (0, 0)
        return low <= until <= high

    often = f"{percent(until)} of its fights"
    lead = (
        f"Side A first loses {often} at {reached}."
        if reached
        else f"Side A never loses {often} in this range."
    )
    close = [told(row.label) for row in rows if is_too_close(row.outcome)]
    return f"{lead} At {listed(close[:3])} it is too close to call." if close else lead


def _if_none_flee(rows: Sequence[_Row], until: float | None, reached: str | None) -> Iterator[Text]:
    if not (moved := [row for row in rows if _is_won_by_routs(row.outcome)]):
        return
    beaten = (row for row in rows if until and (row.outcome.loss_without_routs or 0) >= until)
    first = next((told(row.label) for row in beaten), None)
    if first and first != reached:
        yield Text(f"That counts on routs. If nobody flees, it loses so often at {first}.")
    else:
        name, _, _, its = max(moved, key=lambda row: row.outcome.routed)
        steadfast = percent(its.win_without_routs or 0)
        yield Text(f"Many wins are routs. If nobody flees, side A wins {steadfast} ({name}).")


def _is_won_by_routs(outcome: Outcome) -> bool:
    steadfast = outcome.win_without_routs
    return steadfast is not None and flight_decides(outcome.win, steadfast)


def _doubts(dials: Sequence[Dial], outcomes: Sequence[Outcome]) -> Iterator[Text]:
    for dial in dials:
        lines = [[outcomes[row] for row in line] for line in along(dial, dials, outcomes).values()]
        has_moved = any(abs(each.win - line[0].win) > NEGLIGIBLE for line in lines for each in line)
        if has_moved and not noise.any_differ(lines):
            yield Text(f"What {dial.label} does to side A's wins is {WITHIN_MARGIN}.")


def _luck(outcomes: Sequence[Outcome]) -> str:
    if len({each.win for each in outcomes}) == 1 or not any(each.fights for each in outcomes):
        return ""
    *_, one, other = sorted(outcomes, key=lambda each: each.margin)
    points = 100 * noise.between(one, other, comb(len(outcomes), 2))
    return f"Rows up to {points:.1f} points apart may differ only by luck."


def _chart(rows: Sequence[_Row]) -> Chart:
    dials = list(rows[0].shown)
    is_numeric = all(row.shown[dials[0]].removeprefix("-").isdecimal() for row in rows)
    series: dict[str, list[tuple[str | float, float]]] = {}
    for row in rows:
        x, *others = row.shown.values()
        point = int(x) if is_numeric else x, row.outcome.win
        series.setdefault(", ".join(others), []).append(point)
    title = f"Side A's wins by {listed(dials)}"
    if is_numeric:
        return Chart(title, dials[0], "Side A wins", series, "lines")
    return Chart(title, "", "Side A wins", series, "ranking")


def _table(rows: Sequence[_Row], rules: Rules) -> Table:
    outcomes = [row.outcome for row in rows]
    columns = {"win": "A wins", "loss": "B wins", **undecided(outcomes)}
    if rules.is_deadly:
        columns["somebody_dies"] = "One of A dies"
    is_known = all(each.win_without_routs is not None for each in outcomes)
    if is_known and any(map(_is_won_by_routs, outcomes)):
        columns["win_without_routs"] = "If none flee"
    cells: list[Sequence[str | Bar]] = [
        (*shown.values(), *shares(outcome, columns), rounds(outcome), Bar(outcome.win))
        for _, _, shown, outcome in rows
    ]
    return Table((*rows[0].shown, *columns.values(), "Rounds", ""), cells)
