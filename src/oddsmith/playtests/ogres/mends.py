"""A calibration as a result: what to change, and the audit before and after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from oddsmith import registry
from oddsmith.front import front
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.ogres.audit import Sections, audit
from oddsmith.playtests.ogres.calibrate import PLAIN_POOLS, Calibration, Fit, Options, changes
from oddsmith.playtests.ogres.findings import findings, small_print
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.playtests.ogres.report import (
    Audit,
    audit_result,
    gap_in_words,
    gaps_table,
    rows_of,
    section_blocks,
    sheet_of,
)
from oddsmith.report.blocks import Block, Text, more
from oddsmith.report.result import Fields, Result
from oddsmith.words import listed

_NAMES = {
    "backfiring": "how often spells backfire",
    "rule_of_2": "the Rule of 2",
    "chances": '"x in y" chances',
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Calibrated(Result):
    """The closest simple rule and table for checks, the mends, and all of it as `house_rules`.

    Wherever `options` state a whole rule, `changes` are those of them that are not in force yet.
    """

    best: Fields
    table: Fields
    mends: Fields
    options: Fields
    changes: Fields
    house_rules: str
    before: Audit
    after: Audit
    method: str = "exact"


def calibrated(found: Calibration, odds: TaskChances, bonuses: Sequence[int]) -> Calibrated:
    rules = odds.rules
    advice = changes(rules, found.options)
    mended = odds.under(advice)
    before, after = audit(odds, bonuses), audit(mended, bonuses)
    best, table = (_fields(rules, fit, PLAIN_POOLS) for fit in (found.best, found.table))
    mends = {name: _fields(rules, fit, {}) for name, fit in found.mends.items()}
    lead = (
        f"The closest simple rule for checks sets {_settings(best.changes)}. Its worst gap from "
        f"classic is {_points(best.worst_gap)}; yours is {gap_in_words(before['checks'])}."
        if best.changes
        else "Your rule for checks is the closest simple one already. Its worst gap from classic "
        f"is {_points(best.worst_gap)}."
    )
    blocks: list[Block] = [Text(lead, "lead")]
    if table.changes and table.worst_gap < best.worst_gap:
        blocks.append(
            Text(f"- A table gets to {_points(table.worst_gap)}: {_settings(table.changes)}.")
        )
    blocks += [
        *(Text(f"- {line}") for line in _mends_in_words(mends, before, after)),
        gaps_table(before, after, "With all of these changes")
        if advice
        else Text("No change to any other option comes closer."),
        more("What remains, and all the figures"),
        Text("What remains", "heading"),
        *(Text(f"- {finding.text}") for finding in findings(after)),
    ]
    for key in before:
        blocks += section_blocks({"before": before[key], "after": after[key]})
    return Calibrated(
        best=best,
        table=table,
        mends=Fields(mends),
        options=Fields(found.options),
        changes=Fields(advice),
        # The user's own settings stay, so that the file can stand alone.
        house_rules=registry.as_toml("ogres", rules.settings | advice),
        before=audit_result(before, rules),
        after=audit_result(after, mended.rules),
        _title=f"The closest mend of {rules.title}",
        _blocks=[*blocks, *small_print([*rows_of(before), *rows_of(after)], rules)],
        _sheet=sheet_of({"before": before, "after": after}),
    )


def _fields(rules: OgresRules, fit: Fit, base: Options) -> Fields:
    new = changes(rules, base | fit.options)
    return Fields(worst_gap=fit.worst_gap, options=Fields(fit.options), changes=Fields(new))


def _mends_in_words(mends: dict[str, Fields], before: Sections, after: Sections) -> Iterator[str]:
    for name, mend in mends.items():
        if not mend.changes:
            continue
        line = f"To mend {_NAMES.get(name, name)}: {_settings(mend.changes)}"
        # Such a mend would otherwise seem to do nothing.
        if after[name].worst_gap == before[name].worst_gap:
            still_lost = {row.subject for row in after[name].lost}
            if back := [row.subject for row in before[name].lost if row.subject not in still_lost]:
                line += f", which brings back {listed(back)}"
        yield f"{line}."


def _settings(options: Options) -> str:
    return ", ".join(front().in_a_file(name, value) for name, value in options.items())


def _points(gap: Fraction) -> str:
    return f"{100 * float(gap):.1f} points"
