"""The Oddish playtest as one result: its findings in order, and its figures as fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.signatures import OddRules
from oddsmith.playtests.answer import answer
from oddsmith.playtests.oddish.findings import (
    boosts,
    dead_ends,
    duels,
    groups,
    levels,
    smallest_change,
)
from oddsmith.playtests.oddish.matches import READINGS, Compared, FightOdds, Trial
from oddsmith.playtests.oddish.search import Candidate
from oddsmith.playtests.oddish.study import Playtest
from oddsmith.report.blocks import Block, Figures, Text, more, notes
from oddsmith.report.design.goals import wanted
from oddsmith.report.fights.omissions import cut_short, weighty_notes
from oddsmith.report.result import Fields, Result
from oddsmith.studies.goals.mending import Assessment
from oddsmith.words import quoted

AIMS = Path(__file__).with_name("aims.toml")
_HOW_TO_READ = (
    "The post can be read in three ways on when accuracy and evasion dice are rolled.",
    "- Recorded: each die is rolled as the move is used, and the highest result stands.",
    "- Latest die: the latest die of the chain is rolled afresh at each attack.",
    "- Whole chain: every die so far is rolled at each attack, and the highest counts.",
    "An exact figure counts every roll of the dice. A solved one is worked out for a whole duel, "
    "with no sampling. A sampled one comes from playing many fights, and has a margin. A point is "
    "one fight in a hundred.",
)


@dataclass(frozen=True, kw_only=True, repr=False)
class PlaytestReport(Result):
    """The `answer` by the goals, the findings, and the figures behind those on accuracy."""

    answer: Fields
    findings: list[str]
    tricks: list[Fields]
    shut_out: dict[int, list[Fraction]]
    fights: list[Fields]
    changes: list[Fields]
    smallest_change: Fields | None


def playtest_report(
    found: Playtest, aims: Assessment, are_the_posts: bool, warnings: list[str]
) -> PlaytestReport:
    rules, by_level = found.rules, levels.by_level(aims)
    findings = [
        *filter(None, [by_level]),
        boosts.on_a_die(found.designs),
        boosts.in_duels(found.designs),
        duels_first := duels.openings(found),
        duels.readings(found),
        duels.ties(found),
        groups.parties(found),
        groups.bosses(found),
        groups.dex_duels(found, rules),
        groups.dex_parties(found, rules),
        dead_ends.shut_outs(found),
        dead_ends.stalemates(found),
        smallest_change.smallest_change(found),
    ]
    opening = answer(aims, [*_why_not(aims), *levels.in_words(aims)], are_the_posts)
    blocks: list[Block] = [*opening.blocks, more("Each finding, with its chart")]
    for heading, sentence, chart, details in findings:
        if chart is duels_first.chart:
            blocks += Text("Accuracy and evasion", "heading"), *map(Text, _HOW_TO_READ)
        blocks += [Text(heading, "heading"), Text(sentence), chart, *details]
    in_force = found.hindered[rules.options.threshold]
    fights = _fights(found)
    return PlaytestReport(
        answer=opening.fields,
        findings=[each.sentence for each in findings],
        tricks=[_trial(each) for trials in found.trials for each in trials],
        shut_out={sides: [each.shut_out for each in steps] for sides, steps in in_force.items()},
        fights=fights,
        changes=[*map(_change, found.search.tried)],
        smallest_change=found.search.best and _change(found.search.best),
        warnings=warnings,
        _sheet=Figures(list(fights[0]), [list(each.values()) for each in fights]),
        _blocks=[*blocks, *_small_print(rules, found.creatures)],
    )


def _why_not(aims: Assessment) -> Iterator[str]:
    """For each goal that is not met, its worst example."""
    for each in aims.before:
        if not each.is_met:
            goal, name = each.goal, quoted(each.goal.name, 80)
            figures = f"{goal.measure.shown(each.value)}, where the aim is {wanted(goal)}"
            yield f"{name} is not met: {figures}. The worst case is {each.worst.label}."


def _small_print(rules: OddRules, creatures: Sequence[Creature]) -> list[Block]:
    left_out = [f"{each.name}, {note}" for each in creatures for note in weighty_notes(rules, each)]
    return notes(
        f"Rules: {rules.title}, except for what a table varies. In the fights on accuracy, the "
        "side with the move goes first, nobody forgets to invoke it, and a duel is played at its "
        "best, or if it is too large to solve, is sampled with the best moves found. Oddsmith's "
        "own stat lines, the netting of boosts, and the defaults for the tie and the reading are "
        "our rulings, not the designer's.",
        f"Abilities are {'counted' if rules.options.abilities == 'on' else 'not counted'}.",
        f"Left out, and may matter: {cut_short(left_out)}" if left_out else "",
    )


def _trial(trial: Trial) -> Fields:
    return Fields(
        user=trial.trick.user.name,
        move=trial.trick.move.name,
        hp=trial.trick.user.hp,
        gain=trial.gain,
        foe_wins_attacking=trial.attacking.tally.win,
        foe_wins_best=trial.best.tally.win,
        foe=trial.trick.foe.name,
        lent=trial.trick.is_lent,
    )


def _fights(found: Playtest) -> list[Fields]:
    kinds: dict[str, Sequence[Compared]] = {
        "duel": found.duels,
        "party": found.parties,
        "boss": found.bosses,
        "dex duel": [each for level in found.dex_duels for each in level],
        "dex party": found.dex_parties,
        "twins": found.twins,
    }
    return [
        Fields(kind=kind, name=each.match.name, threshold=reading, **_fared(fared))
        for kind, compared in kinds.items()
        for each in compared
        for reading, fared in zip((None, *READINGS), each.every, strict=True)
    ]


def _fared(fared: FightOdds) -> Fields:
    return Fields(
        win=fared.wins.value,
        margin=fared.wins.margin,
        stalemate=fared.stalemate.value,
        method="sampled" if fared.tally.fights else "solved",
    )


def _change(candidate: Candidate) -> Fields:
    return Fields(
        options=candidate.options,
        shut_out=candidate.weakest.shut_out,
        hit=candidate.weakest.hit,
        worth=candidate.played and candidate.played.worth.value,
        moved=candidate.played and candidate.played.moved.value,
        qualifies=candidate.qualifies,
    )
