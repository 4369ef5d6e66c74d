"""The O.G.R.E.S. audit as a result: its findings, and each section's table and chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.ogres.audit import AuditRow, Section, Sections
from oddsmith.playtests.ogres.findings import findings, small_print, verdict
from oddsmith.report.blocks import Block, Chart, Figures, Table, Text, more
from oddsmith.report.result import Fields, Result
from oddsmith.words import listed, percent


@dataclass(frozen=True, kw_only=True, repr=False)
class Audit(Result):
    """The rules beside classic: each section has its `worst_gap` from classic, and its `rows`."""

    findings: list[str]
    checks: Fields
    abilities: Fields
    spells: Fields
    attacks: Fields
    damage: Fields
    backfire: Fields
    backfiring: Fields
    rule_of_2: Fields
    chances: Fields
    rules: str
    method: str = "exact"


def audit_result(sections: Sections, rules: OgresRules, before: Sections | None = None) -> Audit:
    found = [finding.text for finding in findings(sections)]
    blocks: list[Block] = [
        *([Text(what_changed(before, sections), "lead")] if before else []),
        Text(verdict(sections, rules.options.mode), "plain" if before else "lead"),
    ]
    if before:
        blocks += gaps_table(before, sections), more("Roll by roll")
    blocks += (Text(f"- {finding}") for finding in found)
    for key, section in sections.items():
        versions = {"before": before[key], "after": section} if before else {label(rules): section}
        blocks += section_blocks(versions)
    return Audit(
        findings=found,
        **{key: section_fields(section) for key, section in sections.items()},
        method="exact",
        warnings=[],
        rules=rules.title,
        _title=f"{rules.title} beside classic",
        _blocks=[*blocks, *small_print(rows_of(sections), rules)],
        _sheet=sheet_of({rules.options.mode: sections}),
    )


def gap_in_words(section: Section) -> str:
    gap = float(section.worst_gap)
    return f"{100 * gap:.1f} points" if section.is_chance else f"{gap:.2f} damage"


def gaps_table(before: Sections, after: Sections, title: str = "") -> Table:
    rows = [
        (before[key].title, gap_in_words(before[key]), gap_in_words(after[key])) for key in before
    ]
    return Table(("Worst gap from classic", "Before", "After"), rows, title)


def what_changed(before: Sections, after: Sections) -> str:
    """Whether a change of rules helped, by the worst gap of each kind of roll."""

    def those(sign: int) -> str:
        moved = (key for key in before if sign * (after[key].worst_gap - before[key].worst_gap) > 0)
        return listed(dict.fromkeys(before[key].title.partition(":")[0].lower() for key in moved))

    nearer, further = those(-1), those(1)
    if nearer and further:
        return f"Your change brings {nearer} nearer to classic, but takes {further} further away."
    if nearer or further:
        way = (
            f"helps: it brings {nearer} nearer to"
            if nearer
            else f"harms: it takes {further} further from"
        )
        return f"Your change {way} classic."
    return "Your change moves no worst gap from classic."


def label(rules: OgresRules) -> str:
    """What to call these rules beside classic."""
    return "yours" if rules.options.mode == "classic" else rules.options.mode


def rows_of(sections: Sections) -> list[AuditRow]:
    return [row for section in sections.values() for row in section.rows]


def section_fields(section: Section) -> Fields:
    rows = [
        Fields(task=r.subject, dice=r.dice, value=r.value, classic=r.classic, rulings=r.rulings)
        for r in section.rows
    ]
    return Fields(worst_gap=section.worst_gap, rows=rows)


def sheet_of(audits: Mapping[str, Sections]) -> Figures:
    rows = [
        (name, key, row.subject, row.dice, row.value, row.classic, "; ".join(row.rulings))
        for name, sections in audits.items()
        for key, section in sections.items()
        for row in section.rows
    ]
    return Figures(("rules", "section", "task", "dice", "value", "classic", "our rulings"), rows)


def section_blocks(versions: Mapping[str, Section]) -> list[Block]:
    """A section's chart and table. Only the first and last series are charted, for clarity."""
    first = next(iter(versions.values()))
    if not first.axis:
        return [section_table(versions)]
    ends = first.rows[0].series, first.rows[-1].series
    charted = {
        name: section._replace(rows=[row for row in section.rows if row.series in ends])
        for name, section in versions.items()
    }
    return [section_chart(charted), section_table(versions)]


def section_chart(versions: Mapping[str, Section]) -> Chart:
    """Each version beside classic: lines along numbers, or bars for rows that have names."""
    first = next(iter(versions.values()))
    is_one_series = len({row.series for row in first.rows}) == 1
    lines: dict[str, list[tuple[str | float, float]]] = {}
    for rows in zip(*(section.rows for section in versions.values()), strict=True):
        ours, *others, classic = zip([*versions, "classic"], _values(rows), strict=True)
        # Coming second, classic has the same colour in every chart.
        for name, value in (ours, classic, *others):
            line = lines.setdefault(name if is_one_series else f"{name}, {rows[0].series}", [])
            line.append((rows[0].at, value))
    series = first.rows[0].series
    title = f"{first.title}, {series}" if series and is_one_series else first.title
    measure = "Chance" if first.is_chance else "Mean damage of one attack"
    is_named = isinstance(first.rows[0].at, str)
    kind: Literal["ranking", "lines"] = "ranking" if is_named else "lines"
    return Chart(title, first.axis, measure, lines, kind, first.is_chance)


def section_table(versions: Mapping[str, Section]) -> Table:
    """A section as a table. With several series, a cell gives each version and then classic."""
    first = next(iter(versions.values()))
    series = list(dict.fromkeys(row.series for row in first.rows))
    names = [*versions, "classic"]
    cells: dict[int | str, list[str]] = {}
    for rows in zip(*(section.rows for section in versions.values()), strict=True):
        shown = [percent(value) if first.is_chance else f"{value:.1f}" for value in _values(rows)]
        if any(each.rulings for each in rows):
            shown[-1] += "*"
        cells.setdefault(rows[0].at, []).extend([" / ".join(shown)] if series[1:] else shown)
    if not first.axis:
        return Table([name.title() for name in names], list(cells.values()), first.title)
    title = f"{first.title} ({' / '.join(names)})" if series[1:] else first.title
    columns = [first.axis, *(name.capitalize() for name in (series if series[1:] else names))]
    return Table(columns, [(str(at), *row) for at, row in cells.items()], title)


def _values(versions: Sequence[AuditRow]) -> list[float]:
    return [*(float(row.value) for row in versions), float(versions[0].classic)]
