"""The report for the post's author: the answer first, and then each finding with its chart."""

from dataclasses import dataclass, replace
from pathlib import Path

from oddsmith.playtests.answer import answer
from oddsmith.playtests.ogres import audit
from oddsmith.playtests.ogres.audit import CASTERS, READINGS, Section
from oddsmith.playtests.ogres.findings import (
    Finding,
    chance_in_words,
    findings,
    small_print,
    verdict,
)
from oddsmith.playtests.ogres.night import Nights
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.playtests.ogres.report import (
    Audit,
    audit_result,
    gaps_table,
    label,
    rows_of,
    section_chart,
    section_fields,
    section_table,
)
from oddsmith.report.blocks import Block, Chart, Table, Text, more, notes
from oddsmith.report.result import Fields
from oddsmith.studies.goals.mending import Assessment
from oddsmith.words import listed, percent

AIMS = Path(__file__).with_name("aims.toml")
# The post's three chances for a character of first level, with the bonus that each stands for.
_POSTS_FIGURES = {"No bonus": (0, 0.05), "Primary": (2, 0.15), "Primary, and easy": (7, 0.4)}
_CASTER, _LEVEL = f"{CASTERS[1]}% caster", 2
_WAYS_TO_ROLL = {"rule-of-3": "1 to 3 on a d10", "7-10": "7 to 10", "3d10": "any 10 on 3d10"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Playtest(Audit):
    """The `answer` by the post's aims, and the `posts_figures` beside ours; the exact audit, with
    backfires under each of its `readings`; and a sampled `night`.
    """

    answer: Fields
    posts_figures: list[Fields]
    readings: Fields
    night: Fields


def playtest_report(odds: TaskChances, aims: Assessment, night: Nights) -> Playtest:
    rules, name = odds.rules, label(odds.rules)
    sections, readings = audit.audit(odds), _readings(odds)
    mended = odds.under(aims.mend.changes) if aims.mend and aims.mend.changes else None
    figures = _the_posts_figures(odds, mended)
    after = mended and audit.audit(mended)
    gravest = findings(sections)[:1]
    left = [it for it in findings(after) if gravest and it.key == gravest[0].key] if after else []
    evidence = [_figures_in_words(figures), *(_after("From classic", it) for it in gravest)]
    evidence.append(night.findings[0])
    unmended = _after("Even so, from classic", left[0]) if left else ""
    opening = answer(aims, evidence, are_the_posts=True, unmended=unmended)
    worded = {READINGS[each]: section for each, section in readings.items()}
    backfiring = worded or {name: sections["backfiring"]}
    backfire, backfire_chart = _backfire_finding(backfiring, bool(readings))
    found = [
        _charted(finding, sections[finding.key], odds)
        for finding in findings(sections)
        if finding.key != "backfiring"
    ]
    blocks: list[Block] = [
        *opening.blocks,
        *notes("A * marks what rests on a ruling of ours."),
        more("The mend beside the post, and each finding"),
        Text("The post's own figures", "heading"),
        _figures_table(figures, name),
        *([gaps_table(sections, after, "What our mend does")] if after else []),
        Text(verdict(sections, rules.options.mode)),
        Text(
            "Classic is the game as it is rolled with a d20 and percentile dice, and a chance "
            "falls or rises from there to the rules tested. A point is one chance in a hundred."
        ),
        Text("How often casters backfire", "heading"),
        Text("The post does not say when a spell backfires, in a pool or in classic."),
        Text(backfire, "lead"),
        backfire_chart,
        Text("Roll by roll", "heading"),
        Text("These are exact, and those that matter most come first."),
    ]
    for text, chart in found:
        blocks += [Text(text, "lead"), chart]
    blocks += Text("A party's night", "heading"), *night.blocks, Text("All the figures", "heading")
    for key, section in sections.items():
        blocks.append(section_table(backfiring if key == "backfiring" else {name: section}))
    how = f"The night is sampled, with seed {night.fields.seed}. All the rest is exact."
    told = replace(
        audit_result(sections, rules),
        findings=[*(text for text, _ in found), backfire, *night.findings],
        warnings=night.warnings,
        _blocks=[*blocks, *small_print(rows_of(sections), rules, how)],
    )
    return Playtest(
        **vars(told),
        answer=opening.fields,
        posts_figures=figures,
        readings=Fields({each: section_fields(section) for each, section in readings.items()}),
        night=night.fields,
    )


def _after(opening: str, finding: Finding) -> str:
    return f"{opening}, {finding.text[0].lower()}{finding.text[1:]}"


def _the_posts_figures(odds: TaskChances, mended: TaskChances | None) -> list[Fields]:
    def success(under: TaskChances | None, bonus: int) -> float | None:
        return float(under.success(under.rules.check(bonus))) if under else None

    return [
        Fields(
            check=name,
            bonus=bonus,
            post=stated,
            classic=success(odds.classic, bonus),
            value=success(odds, bonus),
            mended=success(mended, bonus),
        )
        for name, (bonus, stated) in _POSTS_FIGURES.items()
    ]


def _figures_in_words(figures: list[Fields]) -> str:
    def told(key: str) -> str:
        return listed(f"{each[key]:.0%}" for each in figures)

    mend = "" if figures[0].mended is None else f", and our mend {told('mended')}"
    return (
        f"The post gives a new character's chances as {told('post')}. These rules give "
        f"{told('value')}*{mend}."
    )


def _figures_table(figures: list[Fields], name: str) -> Table:
    columns = {"post": "The post", "classic": "Classic", "value": name.title(), "mended": "Mended"}
    keys = [key for key in columns if figures[0][key] is not None]
    rows = [(f"{it.check} ({it.bonus:+})", *(percent(it[key]) for key in keys)) for it in figures]
    return Table(("A check at first level", *(columns[key] for key in keys)), rows)


def _readings(odds: TaskChances) -> dict[str, Section]:
    """How often spells backfire under each `backfire_on`, with the one in force first."""
    if not audit.follows_options(odds.rules, "backfires"):
        return {}
    readings = _in_force_first(odds, "backfire_on")
    return {reading: audit.backfiring(each) for reading, each in readings.items()}


def _backfire_finding(versions: dict[str, Section], are_readings: bool) -> tuple[str, Chart]:
    lines = {name: each._replace(rows=each.line(_CASTER)) for name, each in versions.items()}
    rows = {name: line.rows[_LEVEL - 1] for name, line in lines.items()}
    first, *others = rows
    how_often = f"{float(rows[first].value):.0%} of the time"
    if are_readings:
        otherwise = (f"{float(rows[each].value):.0%} if it backfires {each}" for each in others)
        how_often += f" if it backfires {first} (used here) and {listed(otherwise)}"
    sentence = (
        f"A {_CASTER}'s level {_LEVEL} spell backfires {how_often}, against "
        f"{float(rows[first].classic):.0%} in classic*."
    )
    return sentence, section_chart(lines)


def _charted(finding: Finding, section: Section, odds: TaskChances) -> tuple[str, Chart]:
    if finding.key == "rule_of_2" and audit.follows_options(odds.rules, "rule_of_2"):
        return _rules_of_2(odds, section)
    chart = section_chart({label(odds.rules): section._replace(rows=finding.rows)})
    if finding.is_a_close_up:
        chart = chart._replace(title=f"{chart.title}: a closer look")
        chart = chart._replace(kind="bars") if chart.kind == "lines" else chart
    return finding.text, chart


def _rules_of_2(odds: TaskChances, section: Section) -> tuple[str, Chart]:
    ways = _in_force_first(odds, "rule_of_2")
    rows = [
        audit.rule_of_2(each).worst._replace(at=_WAYS_TO_ROLL[way]) for way, each in ways.items()
    ]
    ours, *others = (f"{chance_in_words(row.value)} as {row.at}" for row in rows)
    sentence = (
        f"The Rule of 2 is {chance_in_words(rows[0].classic)} in classic, and the post's ways to "
        f"roll it differ: {ours} (used here*), {listed(others)}."
    )
    return sentence, section_chart({"pool": section._replace(rows=rows)})


def _in_force_first(odds: TaskChances, option: str) -> dict[str, TaskChances]:
    """The odds under each of an option's choices."""
    choices = [getattr(odds.rules.options, option), *odds.rules.option(option).choices]
    return {choice: odds.under({option: choice}) for choice in choices}
