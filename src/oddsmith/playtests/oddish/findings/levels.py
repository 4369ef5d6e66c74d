"""The finding on what types and stages are worth at each level, from the goals' own fights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from oddsmith.playtests.oddish.findings.wording import Finding
from oddsmith.report.blocks import Chart, Table, notes
from oddsmith.report.design import goals
from oddsmith.studies.goals.goal import Tested
from oddsmith.studies.goals.mending import Assessment
from oddsmith.words import listed, quoted

_HEADING = "What types and stages are worth at each level"


def by_level(found: Assessment) -> Finding | None:
    """None unless some goal that is a share of fights has fights at several levels."""
    after = found.mend.after if found.mend and found.mend.changes else ()
    now, mended = _lines(found.before), _lines(after)
    if not now:
        return None
    goal_of = {each.goal.name: each.goal for each in found.before}
    levels = sorted({level for line in now.values() for level in line})

    def row(name: str, label: str, line: dict[int, float]) -> list[str]:
        shown = (goal_of[name].measure.shown(line[at]) if at in line else "" for at in levels)
        return [label, goals.wanted(goal_of[name]), *shown]

    rows = []
    for name, line in now.items():
        rows.append(row(name, name, line))
        if name in mended and row(name, name, mended[name]) != rows[-1]:
            rows.append(row(name, "The same, mended", mended[name]))
    series = {name: [(at, value) for at, value in line.items()] for name, line in now.items()}
    measures = (f"{name}: {goal_of[name].measure.words.lower()}" for name in now)
    return Finding(
        _HEADING,
        " ".join(in_words(found)),
        Chart("Worth by level", "Level", "Share of fights", series, "lines"),
        [
            Table(("Aim", "Wanted", *(f"L{level}" for level in levels)), rows),
            *notes(f"Each figure is the mean of that level's fights. {'. '.join(measures)}."),
        ],
    )


def in_words(found: Assessment) -> Iterator[str]:
    """Each such goal level by level, since a mean that meets it may hide levels that do not."""
    tested = {each.goal.name: each for each in found.before}
    for name, line in _lines(found.before).items():
        goal = tested[name].goal
        figures = listed(f"{goal.measure.shown(it)} at L{at}" for at, it in line.items())
        short = [f"L{at}" for at, it in line.items() if goal.bounds.miss(it, 0).by]
        fails = "holds on average, but fails" if tested[name].is_met else "fails"
        verdict = f"{fails} at {listed(short)}" if short else "holds at every level"
        yield f"{quoted(name, 80)} {verdict}: {figures}."


def _lines(results: Sequence[Tested]) -> dict[str, dict[int, float]]:
    """For each such goal, its mean at each level. A fight's level is its first creature's."""
    lines = {}
    for each in (it for it in results if it.goal.measure.is_a_share):
        values = defaultdict[int, list[float]](list)
        for example in each.examples:
            if example.match and (level := example.match.a[0].creature.level):
                values[level].append(example.value)
        if len(values) > 1:
            lines[each.goal.name] = {level: fmean(values[level]) for level in sorted(values)}
    return lines
