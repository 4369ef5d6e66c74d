"""The Oddish playtest, with findings in plain words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean

from oddsmith.engine.rules import Rules
from oddsmith.playtests.oddish.study import BOOSTS, DESIGNS, EXTRA_HP, READINGS, Playtest, Trial
from oddsmith.report.blocks import Block, Chart, Table, Text, notes
from oddsmith.report.result import Fields, Result
from oddsmith.report.sweeps import methods
from oddsmith.words import counted, percent

Part = tuple[list[str], list[Block]]
_NOTICEABLE = 1e-4


@dataclass(frozen=True, kw_only=True, repr=False)
class PlaytestReport(Result):
    """The findings, and the figures behind those on accuracy."""

    findings: list[str]
    tricks: list[Fields]
    shut_out: dict[int, list[Fraction]]


def playtest_report(found: Playtest, rules: Rules, warnings: list[str]) -> PlaytestReport:
    parts = [_boosts(found), _tricks(found), _shut_outs(found), _ambiguities(found)]
    findings = [finding for said, _ in parts for finding in said]
    blocks = [
        Text("What the playtest found", "lead"),
        *(Text(f"- {finding}") for finding in findings),
        *(block for _, section in parts for block in section),
        *notes(
            f"Rules: {rules.title}. Stat lines, the netting of boosts and the readings of the two "
            "ambiguities are our rulings, not the designer's. Special abilities are not counted."
        ),
    ]
    tricks = [
        Fields(
            user=trial.trick.user.name,
            move=trial.trick.move.name,
            hp=trial.trick.user.hp,
            gain=trial.gain,
            foe_wins_attacking=trial.foe_wins_attacking,
            foe_wins_best=trial.foe_wins_best,
        )
        for trials in found.trials
        for trial in trials
    ]
    return PlaytestReport(
        findings=findings, tricks=tricks, shut_out=found.shut_out, warnings=warnings, _blocks=blocks
    )


def _lines(
    places: Iterable[int], series: Mapping[str, Sequence[Fraction]]
) -> dict[str, list[tuple[str | float, float]]]:
    at = list(places)
    return {
        name: list(zip(at, map(float, values), strict=False)) for name, values in series.items()
    }


def _boosts(found: Playtest) -> Part:
    rows, findings = [], []
    for name, outcomes in found.designs.items():
        changes = [
            abs(now.win - was.win)
            for now, was in zip(outcomes, found.designs[DESIGNS[0]], strict=True)
        ]
        rounds = fmean([each.rounds for each in outcomes if each.rounds] or [0])
        stalemates = fmean(each.stalemate for each in outcomes)
        rows.append((name, f"{rounds:.2f}", percent(stalemates), f"{100 * fmean(changes):.1f}"))
        if name != DESIGNS[0]:
            most = changes.index(max(changes))
            (a, b), was = found.pairs[most], found.designs[DESIGNS[0]][most]
            change = f"{was.win:.0%} to {outcomes[most].win:.0%}"
            is_noticeable = max(changes) > _NOTICEABLE
            example = f", most for {a} against {b}: {change}" if is_noticeable else ""
            findings.append(
                f"Boosts by {name} in place of pool move a duel's odds by "
                f"{100 * fmean(changes):.1f} points on average{example}."
            )
    every = [each for outcomes in found.designs.values() for each in outcomes]
    return findings, [
        Text("The three boost designs", "heading"),
        Chart(
            "A boosted d6",
            "Net boost",
            "Mean damage",
            _lines(BOOSTS, found.mean_damage),
            "lines",
            False,
        ),
        Table(("Design", "Mean rounds", "Stalemates", "Points from pool"), rows),
        *notes(f"The chart is exact. The table is of the roster's duels: {methods(every)}."),
    ]


def _tricks(found: Playtest) -> Part:
    series: dict[str, list[tuple[str | float, float]]] = {}
    rows = []
    for trials in found.trials:
        user, move, _ = trials[0].trick
        name = f"{user.name}'s {move.name}"
        solved = zip(EXTRA_HP, trials, strict=True)
        series[name] = [
            (extra, 100 * trial.gain) for extra, trial in solved if trial.gain is not None
        ]
        rows += [
            (
                name,
                f"{trick.foe.hp} / {trick.user.hp}",
                "sampled" if gain is None else f"{100 * gain:+.1f}",
                percent(without),
                percent(with_it),
            )
            for trick, gain, without, with_it in trials
        ]
    columns = ("Move", "HP, foe / user", "Gain", "Foe wins, attacks only", "Foe wins, best play")
    return list(map(_about_trick, found.trials)), [
        Text("When an accuracy or evasion move beats attacking", "heading"),
        Chart(
            "Opening with the move, against attacking",
            "Extra HP on both sides",
            "Gain in wins less losses, in points",
            series,
            "lines",
            False,
        ),
        Table(columns, rows),
        *notes("Solved, with the move's user going first."),
    ]


def _about_trick(trials: Sequence[Trial]) -> str:
    def at(trial: Trial) -> str:
        return f"{trial.trick.foe.hp} and {trial.trick.user.hp} HP"

    user, move, foe = trials[0].trick
    subject = f"For {user.name} against {foe.name}, opening with {move.name}"
    solved = [trial for trial in trials if trial.gain is not None]
    good = [trial for trial in solved if (trial.gain or 0) > _NOTICEABLE]
    if not solved:
        return f"{subject} could not be judged: the duel is too large to solve."
    if not good:
        return f"{subject} gains nothing from {at(solved[0])} up to {at(solved[-1])}."
    best = max(good, key=lambda trial: trial.gain or 0)
    start = (
        "pays from the start"
        if good[0] is solved[0]
        else f"does not pay at {at(solved[0])}, but does from {at(good[0])}"
    )
    return (
        f"{subject} {start}. At {at(best)} best play takes {foe.name}'s wins from "
        f"{best.foe_wins_attacking:.0%}, with attacks only, to {best.foe_wins_best:.0%}."
    )


def _shut_outs(found: Playtest) -> Part:
    series = {f"d{sides}": chances for sides, chances in found.shut_out.items()}
    steps = range(1, len(series["d6"]) + 1)
    if not steps:
        return [], []
    finding = (
        f"{counted(steps[-1], 'Sand Attack')} shut a d6 move out for good "
        f"{float(series['d6'][-1]):.0%} of the time, and a d8 move {float(series['d8'][-1]):.0%}."
    )
    rows = [(name, *(percent(float(each)) for each in chances)) for name, chances in series.items()]
    return [finding], [
        Text("Shut out for good", "heading"),
        Chart(
            "The move can never hit again",
            "Steps of lowered accuracy",
            "Chance",
            _lines(steps, series),
            "lines",
        ),
        Table(("Damage", *(counted(step, "step") for step in steps)), rows),
        *notes("Exact."),
    ]


def _ambiguities(found: Playtest) -> Part:
    user, _, foe = found.contested
    wins = {reading: outcome.win for reading, outcome in found.readings.items()}
    ours, afresh, below = (wins[reading] for reading in READINGS[:3])
    finding = (
        f"The post's two ambiguities: at {foe.hp} and {user.hp} HP, {foe.name} beats {user.name} "
        f"{ours:.0%} of the time as we read it, {below:.0%} if a tie hits, and {afresh:.0%} if the "
        "die is rolled at each attack."
    )
    series = {", ".join(reading): chances for reading, chances in found.hits.items()}
    rows = [
        (*key, percent(each.win), percent(each.stalemate)) for key, each in found.readings.items()
    ]
    return [finding], [
        Text("The post's two ambiguities", "heading"),
        Chart(
            "A d6 attack under each reading",
            "Steps of lowered accuracy",
            "Chance to hit",
            _lines(range(1, 99), series),
            "lines",
        ),
        Table(("miss", "threshold", f"{foe.name} wins", "Stalemate"), rows),
        *notes(f"The chart is exact. The table: {methods(found.readings.values())}."),
    ]
