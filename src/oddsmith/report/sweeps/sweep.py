"""What every sweep has: a row for each fight, its small print, and the fights that nobody won."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from oddsmith.front import Command, hint
from oddsmith.lab.tally import NEGLIGIBLE, Cost
from oddsmith.report.blocks import Block, Figures, Text, notes
from oddsmith.report.result import Fields, Result
from oddsmith.studies.bouts import Outcome
from oddsmith.studies.plans import SweepPlan
from oddsmith.words import counted, listed, percent, some_of

MOST_NAMED = 12
_A_FEW_ROUTS = 0.03
WITHIN_MARGIN = "within the margin, and may be no more than luck"
_FIGURES = (
    "win",
    "loss",
    "stalemate",
    "rounds",
    "method",
    "margin",
    "policy",
    "error",
    "unfinished",
    "unsure",
    "routed",
    "win_without_routs",
    "nobody_lost",
    *Cost._fields,
)
_UNDECIDED = {"stalemate": "Stalemate", "unfinished": "Unfinished"}

# What tells one fight of a sweep from the others.
Label = Mapping[str, str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Sweep(Result):
    """A sweep's result: a row for each of its `fights`, and any `ranking` or `threshold`."""

    fights: list[Fields]
    ranking: list[Fields] | None
    threshold: str | None
    failed: int


def sweep_of(
    plan: SweepPlan,
    rules: str,
    fought: Sequence[tuple[Label, Outcome]],
    blocks: Sequence[Block],
    warnings: Sequence[str],
    ranking: list[Fields] | None = None,
    threshold: str | None = None,
) -> Sweep:
    fights = [Fields(label, **_figures(outcome)) for label, outcome in fought]
    failures = [
        f"The fight with {told(label)} failed: {outcome.error}"
        for label, outcome in fought
        if outcome.error
    ]
    uncounted = (each.name or "a creature" for each in plan.creatures() if each.not_counted)
    left_out = some_of(list(dict.fromkeys(uncounted)), MOST_NAMED)
    guessed = list({each.name or "a creature": 0 for each in plan.creatures() if each.questions})
    small_print = notes(
        _routs([outcome for _, outcome in fought]),
        f"Guessed: the questions on {some_of(guessed, MOST_NAMED)}." if guessed else "",
        f"Rules: {rules}. {methods([outcome for _, outcome in fought])}.",
        hint("Not counted: what {} lists", Command("show")) + f" for {left_out}."
        if left_out
        else "Not counted: nothing.",
    )
    rows = zip(fights, fought, strict=True)
    return Sweep(
        fights=[Fields(fight, **_doubts(outcome)) for fight, (_, outcome) in rows],
        ranking=ranking,
        threshold=threshold,
        failed=len(failures),
        warnings=[*failures, *warnings],
        _blocks=[*_if_unsure([outcome for _, outcome in fought]), *blocks, *small_print],
        _sheet=Figures(list(fights[0]), [list(fight.values()) for fight in fights]),
    )


def _figures(outcome: Outcome) -> dict[str, object]:
    figures = {key: None if outcome.error else getattr(outcome, key) for key in _FIGURES}
    return figures | {"method": outcome.method, "error": outcome.error or None}


def _doubts(outcome: Outcome) -> dict[str, object]:
    return {
        "win_range": None if outcome.error else list(outcome.win_range or [outcome.win] * 2),
        "questions": [Fields(id=name, asks=asks) for name, asks in outcome.questions],
    }


def _routs(outcomes: Sequence[Outcome]) -> str:
    wins, routs = sum(each.win for each in outcomes), sum(each.routed for each in outcomes)
    if routs <= _A_FEW_ROUTS * wins or not wins:
        return ""
    return f"Routs: in {percent(min(1, routs / wins))} of side A's wins, side B only flees."


def _if_unsure(outcomes: Sequence[Outcome]) -> Iterator[Text]:
    if unsure := [each for each in outcomes if each.unsure]:
        widest = max(unsure, key=lambda each: each.win_range[1] - each.win_range[0])
        (name, asks), (low, high) = widest.questions[0], map(percent, widest.win_range)
        told = f"Unsure: {len(unsure):,} of {counted(len(outcomes), 'fight')} may turn on a guess"
        span = f", and in one side A wins from {low} to {high}" if low != high else ""
        way = hint(" For its readings, see {}.", Command("show"))
        yield Text(f"{told}{span}. {name}: {asks}{way}", "lead")


def methods(outcomes: Collection[Outcome]) -> str:
    counts = Counter((each.method, each.policy) for each in outcomes)
    how = listed(
        f"{counted(n, 'fight')} {method}" + (f" under the {policy} policy" if policy else "")
        for (method, policy), n in counts.most_common()
    )
    if widest := max((each.margin for each in outcomes if each.fights), default=0):
        how += f"; sampled wins are within {100 * widest:.1f} points (95%)"
    if (off_by := max((each.off_by for each in outcomes), default=0)) > NEGLIGIBLE:
        how += f"; solved wins less losses are within {100 * off_by:.1g} points"
    return how


def undecided(outcomes: Collection[Outcome]) -> dict[str, str]:
    """A column's figure and its title, for each way in which some fight here has no winner."""
    return {
        figure: title
        for figure, title in _UNDECIDED.items()
        if any(getattr(each, figure) for each in outcomes)
    }


def most_stalemates(named: Sequence[tuple[str, Outcome]]) -> Iterator[Text]:
    name, outcome = max(named, key=lambda each: each[1].stalemate)
    if outcome.stalemate:
        yield Text(f"Up to {percent(outcome.stalemate)} of fights can never end ({name}).")


def shares(row: object, figures: Collection[str]) -> list[str]:
    return [percent(getattr(row, figure)) for figure in figures]


def rounds(outcome: Outcome) -> str:
    return f"{outcome.rounds:.1f}" if outcome.rounds else "-"


def told(label: Label) -> str:
    return ", ".join(f"{key} = {value}" for key, value in label.items())
