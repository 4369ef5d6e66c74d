"""Sweeps: a ranking, a trend, or two sets of rules side by side."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from oddsmith.lab.tally import NEGLIGIBLE, wilson
from oddsmith.report.blocks import Bar, Block, Chart, Sheet, Table, Text, notes
from oddsmith.report.result import Fields, Result
from oddsmith.studies.bouts import Outcome
from oddsmith.studies.plans import Plan, pair_at
from oddsmith.words import counted, listed, percent

_MOST_CHARTED, _MOST_NAMED = 40, 12
_FIGURES = ("win", "loss", "stalemate", "rounds", "method", "margin", "policy", "error")


@dataclass(frozen=True, kw_only=True, repr=False)
class Sweep(Result):
    """Each fight says how it was got. One that failed has an `error`, and no figures."""

    fights: list[Fields]
    ranking: list[Fields] | None = None
    threshold: str | None = None
    failed: int


def ranking(
    plan: Plan, names: Sequence[str], outcomes: Sequence[Outcome], warnings: list[str]
) -> Sweep:
    wins: list[list[float]] = [[] for _ in names]
    labels = []
    for number, outcome in enumerate(outcomes):
        a, b = pair_at(number, len(names))
        labels.append({"a": names[a], "b": names[b]})
        if not outcome.error:
            wins[a].append(outcome.win)
            wins[b].append(outcome.loss)
    means = [(name, fmean(each)) for name, each in zip(names, wins, strict=True) if each]
    ranked = sorted(means, key=lambda entry: -entry[1])
    rows = [(str(n), name, percent(mean), Bar(mean)) for n, (name, mean) in enumerate(ranked, 1)]
    blocks: list[Block] = []
    if ranked:
        (first, most), (last, least) = ranked[0], ranked[-1]
        lead = (
            f"{first} ranks first, winning {percent(most)} of its fights. "
            f"{last} is last, with {percent(least)}."
        )
        title = "Round robin"
        if len(ranked) > _MOST_CHARTED:
            title += f": the top {_MOST_CHARTED}"
        chart = Chart(
            title,
            "Entrant",
            "Fights won, from either side",
            {"": ranked[:_MOST_CHARTED]},
            "ranking",
        )
        blocks = [Text(lead, "lead"), chart, Table(("Rank", "Entrant", "Wins", ""), rows)]
    fields = [Fields(name=name, win=mean) for name, mean in ranked]
    return _sweep(plan, labels, outcomes, blocks, warnings, ranked=fields)


def trend(
    plan: Plan,
    dials: Sequence[str],
    values: Sequence[tuple[str, ...]],
    outcomes: Sequence[Outcome],
    until: float | None,
    warnings: list[str],
) -> Sweep:
    labels = [dict(zip(dials, each, strict=True)) for each in values]
    judged = [
        (label, outcome)
        for label, outcome in zip(labels, outcomes, strict=True)
        if not outcome.error
    ]
    numeric = all(each[0].lstrip("-").isdigit() for each in values)
    series: dict[str, list[tuple[str | float, float]]] = {}
    for label, outcome in judged:
        at, *others = label.values()
        series.setdefault(", ".join(others), []).append((int(at) if numeric else at, outcome.win))
    blocks: list[Block] = []
    reached = next((_told(label) for label, each in judged if until and each.loss >= until), None)
    if judged:
        best, worst = (pick(judged, key=lambda each: each[1].win) for pick in (max, min))
        lead = (
            f"Side A wins from {percent(worst[1].win)}, at {_told(worst[0])}, "
            f"to {percent(best[1].win)}, at {_told(best[0])}."
        )
        if until:
            often = f"{percent(until)} of its fights"
            lead = (
                f"Side A first loses {often} at {reached}."
                if reached
                else f"Side A never loses {often} in this range."
            )
            close = [_told(label) for label, each in judged if _is_too_close(each, until)]
            if close:
                lead += f" At {listed(close[:3])} it is too close to call."
        rows: list[Sequence[str | Bar]] = [
            (*label.values(), *_shown(each), Bar(each.win)) for label, each in judged
        ]
        blocks = [
            Text(lead, "lead"),
            Chart(
                f"Side A's wins by {listed(dials)}",
                dials[0],
                "Side A wins",
                series,
                "lines" if numeric else "bars",
            ),
            Table((*dials, "A wins", "B wins", "Rounds", ""), rows),
        ]
    return _sweep(plan, labels, outcomes, blocks, warnings, threshold=reached)


def comparison(
    plan: Plan, pairs: Sequence[tuple[str, str]], outcomes: Sequence[Outcome], warnings: list[str]
) -> Sweep:
    """The first half of the outcomes is under the old rules, and the second under the new."""
    old, new = (rules.title for rules in plan.rules)
    labels = [{"rules": rules, "a": a, "b": b} for rules in (old, new) for a, b in pairs]
    both = zip(pairs, outcomes, outcomes[len(pairs) :], strict=False)
    judged = [
        (f"{a} vs {b}", was, now) for (a, b), was, now in both if not (was.error or now.error)
    ]
    judged.sort(key=lambda each: -abs(each[2].win - each[1].win))
    blocks: list[Block] = []
    if judged:
        name, was, now = judged[0]
        lead = (
            f"In {name}, the first wins {percent(now.win)} under {new}, "
            f"against {percent(was.win)} under {old}."
        )
        shift = 100 * fmean(abs(now.win - was.win) for _, was, now in judged)
        overall = f"That is the largest change of {len(judged):,}; the mean is {shift:.1f} points."
        top = judged[:_MOST_NAMED]
        rows = [(name, *_shown(was)[::2], *_shown(now)[::2]) for name, was, now in top]
        series = {
            "Before": [(name, was.win) for name, was, _ in top],
            "After": [(name, now.win) for name, _, now in top],
        }
        blocks = [
            Text(lead, "lead"),
            *([Text(overall)] if len(judged) > 1 else []),
            Chart(f"From {old} to {new}", "Fight", "The first named wins", series, "ranking"),
            Table(("Fight", "Wins before", "Rounds", "Wins after", "Rounds"), rows),
        ]
    return _sweep(plan, labels, outcomes, blocks, warnings)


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


def _is_too_close(outcome: Outcome, losses: float) -> bool:
    low, high = wilson(outcome.loss, outcome.fights) if outcome.fights else (0, 0)
    return low <= losses <= high


def _some_of(names: Sequence[str], most: int) -> str:
    return listed([*names[:most], "others"] if len(names) > most else names)


def _told(label: dict[str, str]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in label.items())


def _shown(outcome: Outcome) -> tuple[str, str, str]:
    return (
        percent(outcome.win),
        percent(outcome.loss),
        f"{outcome.rounds:.1f}" if outcome.rounds else "-",
    )


def _sweep(
    plan: Plan,
    labels: Sequence[dict[str, str]],
    outcomes: Sequence[Outcome],
    blocks: list[Block],
    warnings: list[str],
    ranked: list[Fields] | None = None,
    threshold: str | None = None,
) -> Sweep:
    fights, failures = [], []
    for label, outcome in zip(labels, outcomes, strict=True):
        known = ("method", "error") if outcome.error else _FIGURES[:-1]
        figures = {key: getattr(outcome, key) if key in known else None for key in _FIGURES}
        fights.append(Fields(label, **figures))
        if outcome.error:
            failures.append(f"The fight with {_told(label)} failed: {outcome.error}")
    creatures = (member.creature for side in plan.cast for member in side)
    left_out = list(
        dict.fromkeys(each.name or "a creature" for each in creatures if each.not_counted)
    )
    named = _some_of(left_out, _MOST_NAMED)
    titles = _some_of([rules.title for rules in plan.rules], 3)
    small_print = notes(
        f"Rules: {titles}. {methods(outcomes)}.",
        f"Not counted: what `oddsmith show` lists for {named}."
        if left_out
        else "Not counted: nothing.",
    )
    return Sweep(
        fights=fights,
        ranking=ranked,
        threshold=threshold,
        failed=len(failures),
        warnings=[*failures, *warnings],
        _blocks=[*blocks, *small_print],
        _sheet=Sheet(list(fights[0]), [list(fight.values()) for fight in fights]),
    )
