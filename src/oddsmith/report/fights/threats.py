"""An adventure ranked against a party, deadliest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from oddsmith.engine.answers import with_guesses
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.lab.tally import Cost
from oddsmith.report.blocks import Figures
from oddsmith.report.company import company
from oddsmith.report.fights import costs, questions
from oddsmith.report.fights.omissions import weighty_notes
from oddsmith.report.fights.prep_page import danger, page
from oddsmith.report.result import Fields, Result
from oddsmith.rosters.adventure import Met
from oddsmith.rosters.counts import says_several
from oddsmith.studies.questions import Doubts, Weighed
from oddsmith.studies.threats import Threat

# A fight is trivial if, even at its worst and with no routs, these are the party's least chances.
_SURE_TO_WIN, _SURE_TO_LOSE_NOBODY = 0.95, 0.7
_SELDOM_DEADLY, _A_FEW = 0.05, 4
_COLUMNS = (
    *("room", "name", "number", "win", "nobody_lost", "win_without_routs", "can_take", "unsure"),
    *("can_take_without_routs", "trivial", *Cost._fields),
)

Foes = tuple[Member, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Prep(Result):
    """An adventure ranked, with the party's chances. `unread` is what could not be judged."""

    title: str
    creatures: list[Fields]
    rooms: list[Fields]
    unread: list[str]
    party: list[str]
    rules: str
    seed: int
    # The label and creatures of each fight on the page, deadliest first.
    _foes: list[tuple[str, Sequence[Member]]]


def to_be_judged(meetings: Iterable[Met]) -> list[Foes]:
    """All who are met together, and each kind among them by itself."""
    every = (foes for each in meetings for foes in (each.members, *_kinds(each.members)))
    return list(dict.fromkeys(every))


def _kinds(members: Foes) -> Iterator[Foes]:
    return (tuple(run) for _, run in groupby(members, lambda it: it.team or it.creature))


def prep(
    title: str,
    rules: Rules,
    party: Sequence[Member],
    meetings: Sequence[Met],
    judged: Mapping[Foes, Threat],
    unread: list[str],
    seed: int,
    warnings: list[str],
) -> Prep:
    unread = unread + [f"{_name(foes)}: {it.error}" for foes, it in judged.items() if it.error]
    sound = {foes: threat for foes, threat in judged.items() if not threat.error}
    meetings = [each for each in meetings if each.members in sound]
    outside = {each.members for each in meetings if not each.room}
    alone = {
        foes: _row(rules, foes, threat)
        for foes, threat in sound.items()
        if foes in outside or len(list(_kinds(foes))) == 1
    }
    in_rooms = [
        (_row(rules, each.members, sound[each.members], each), each.members)
        for each in meetings
        if each.room
    ]
    outside -= {foes for _, foes in in_rooms}
    fights = [*in_rooms, *((row, foes) for foes, row in alone.items() if foes in outside)]
    fights.sort(key=lambda fight: _danger(rules, fight[0]))
    creatures = sorted(alone.values(), key=partial(_danger, rules))
    rooms = [row for row, _ in fights if row.room]
    _tell_apart([*creatures, *rooms])
    asked = _gravest(doubts for _, foes in fights if (doubts := sound[foes].doubts))
    return Prep(
        title=title,
        creatures=creatures,
        rooms=rooms,
        unread=unread,
        party=[each.creature.name for each in party],
        rules=rules.title,
        seed=seed,
        warnings=[*warnings, *(warning for each in judged.values() for warning in each.warnings)],
        _title=f"Prep: {title}",
        _foes=[(row.label, foes) for row, foes in fights],
        _blocks=page(title, rules, party, [row for row, _ in fights], asked, unread, seed),
        _sheet=Figures(_COLUMNS, [[row[key] for key in _COLUMNS] for row in (*creatures, *rooms)]),
    )


def _danger(rules: Rules, row: Fields) -> tuple[float, ...]:
    """The lower, the deadlier: by deaths where the rules count them, and an unsure row at worst."""
    wins = row.win_range[0] if row.unsure else row.win
    deaths = [-danger(row)] if rules.is_deadly else []
    return *deaths, wins, row.nobody_lost


def _gravest(doubts: Iterable[Doubts]) -> list[Weighed]:
    """Each question once, as it was weighed in the fight that it moves most."""
    every = sorted((it for each in doubts for it in each.questions), key=lambda it: it.swing)
    once = {(each.asked.owner.name, each.asked.question): each for each in every}
    return sorted(once.values(), key=lambda each: each.rank)


def _name(foes: Foes) -> str:
    is_mixed = len(list(_kinds(foes))) > 1
    return company(foes) if is_mixed else foes[0].team or foes[0].creature.name


def _row(rules: Rules, foes: Foes, threat: Threat, room: Met | None = None) -> Fields:
    tally, doubts, steadfast = threat.tally, threat.doubts, threat.win_without_routs
    assert tally is not None
    assert doubts is not None
    distinct = dict.fromkeys(each.creature for each in foes)
    is_one_kind = len(distinct) == 1 and not foes[0].team
    played = [with_guesses(rules, each) for each in distinct]
    least_win = min(doubts.lowest.win, 1 if steadfast is None else steadfast)
    is_easy = least_win >= _SURE_TO_WIN and doubts.lowest.nobody_lost >= _SURE_TO_LOSE_NOBODY
    # Those with a plural name come in numbers, though the text gives none.
    is_one_of_several = len(foes) == 1 and says_several(foes[0].creature.counted_name)
    if is_one_of_several and not foes[0].creature.head_count:
        is_easy = is_easy and (threat.can_take_without_routs or 0) >= _A_FEW
    dying = 1 - doubts.highest.nobody_dies, 1 - doubts.lowest.nobody_dies
    is_easy = is_easy and not (rules.is_deadly and dying[1] > _SELDOM_DEADLY)
    missing = list(room.missing) if room else []
    return Fields(
        name=(company(foes) if room and is_one_kind else _name(foes)) or "Unnamed",
        line=rules.game.write(played[0]) if is_one_kind else None,
        room=room.room if room else None,
        place=room.meeting.place if room else None,
        missing=missing,
        number=str(foes[0].creature.head_count or len(foes)) if is_one_kind else None,
        win=tally.win,
        loss=tally.loss,
        stalemate=tally.stalemate,
        **costs.of_a_fight(rules, tally),
        somebody_dies_range=dying if rules.knows_death else None,
        nobody_lost_range=(doubts.lowest.nobody_lost, doubts.highest.nobody_lost),
        routed=tally.routed,
        win_without_routs=steadfast,
        can_take=threat.can_take,
        can_take_without_routs=threat.can_take_without_routs,
        trivial=is_easy and not (doubts.are_grave or missing),
        method="sampled" if tally.fights else "solved",
        interval=tally.interval if tally.fights else None,
        policy=threat.policy,
        abilities=[
            each
            for one in played
            if rules.counts_abilities(one)
            for each in rules.game.abilities(one)
        ],
        may_matter=[note for each in distinct for note in weighty_notes(rules, each)],
        **questions.sureness(rules, doubts),
    )


def _tell_apart(rows: Sequence[Fields]) -> None:
    """Give each a `label`. Creatures that share a name but not a first score show that score."""
    scores: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        scores[row.name].add((row.line or "").partition(",")[0])
    for row in rows:
        label = row.name if row.number in (None, "1") else f"{row.number}x {row.name}"
        if row.number == "1" and says_several(row.name):
            label = f"1x {row.name}"
        if row.line and len(scores[row.name]) > 1:
            label += f" ({row.line.partition(',')[0]})"
        row["label"] = f"{row.room}: {row.name}" if row.room else label
