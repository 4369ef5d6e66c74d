"""An adventure ranked against a party, deadliest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten

from oddsmith.engine.answers import with_guesses
from oddsmith.engine.fight import Member, distinct_names
from oddsmith.engine.rules import Rules
from oddsmith.files import PathLike
from oddsmith.report.blocks import Block, Chart, Figures, Table, Text, notes
from oddsmith.report.company import company
from oddsmith.report.fights import questions
from oddsmith.report.fights.omissions import cut_short, weighty_notes
from oddsmith.report.fights.verdicts import conduct, flight_decides
from oddsmith.report.result import Fields, Result
from oddsmith.rosters.text.rooms import Meeting
from oddsmith.studies.questions import Doubts, Weighed
from oddsmith.studies.threats import SAFE, Threat, most_counted
from oddsmith.words import counted, listed, percent

_MOST_CHARTED, _MOST_NAMED, _LONGEST_LABEL, _MOST_ASKED = 15, 3, 30, 5
_COLUMNS = (
    "room",
    "name",
    "number",
    "win",
    "nobody_lost",
    "win_without_routs",
    "can_take",
    "unsure",
)
_UNCOUNTED = "*"


@dataclass(frozen=True, kw_only=True, repr=False)
class Prep(Result):
    """An adventure ranked, with the party's chances. `unread` is what could not be judged."""

    creatures: list[Fields]
    rooms: list[Fields]
    unread: list[str]
    party: list[str]
    rules: str
    seed: int
    _title: str
    # Each row's label and creatures, deadliest first.
    _foes: list[tuple[str, Sequence[Member]]]

    def save_html(self, path: PathLike, title: str = "") -> None:
        super().save_html(path, title or self._title)


def prep(
    title: str,
    rules: Rules,
    party: Sequence[Member],
    judged: Sequence[tuple[Meeting, Threat]],
    unread: list[str],
    seed: int,
    warnings: list[str],
) -> Prep:
    unread = unread + [f"{_name(met)}: {threat.error}" for met, threat in judged if threat.error]
    ranked = [(_row(rules, met, threat), met) for met, threat in judged if not threat.error]
    ranked.sort(
        key=lambda pair: (
            pair[0].win_range[0] if pair[0].unsure else pair[0].win,
            pair[0].nobody_lost,
        )
    )
    rows = [row for row, _ in ranked]
    _tell_apart(rows)
    creatures = [row for row in rows if not row.room]
    rooms = [row for row in rows if row.room]
    able = [row for row in creatures if row.abilities and row.win < SAFE]
    asked = _gravest(threat.doubts for _, threat in judged if threat.doubts)
    blocks: list[Block] = [
        Text(_headline(rows), "lead"),
        Text(f"Under {rules.title} rules, the party is {_party(party)}."),
        *questions.asking(rules, asked, _MOST_ASKED),
        *_section("Not read, so not ranked", unread),
        *([_table(creatures, most_counted(party))] if creatures else []),
        *([_table(rooms, 0)] if rooms else []),
        *(Text(f"- {row.room}: {row.name}.") for row in rooms),
        *([_chart(rows)] if rows else []),
        *_section(
            "Counted, among the deadly", (f"{row.name}: {cut_short(row.abilities)}" for row in able)
        ),
        *_section(f"{_UNCOUNTED} Not counted, and may matter", _left_out(rules, party, creatures)),
        *notes(questions.small_print(asked), *_small_print(rules, rows, seed)),
    ]
    return Prep(
        creatures=creatures,
        rooms=rooms,
        unread=unread,
        party=[each.creature.name for each in party],
        rules=rules.title,
        seed=seed,
        warnings=[*warnings, *(warning for _, threat in judged for warning in threat.warnings)],
        _title=title,
        _foes=[(row.label, met.members) for row, met in ranked],
        _blocks=blocks,
        _sheet=Figures(_COLUMNS, [[row[key] for key in _COLUMNS] for row in (*creatures, *rooms)]),
    )


def _gravest(doubts: Iterable[Doubts]) -> list[Weighed]:
    """Each question once, as it was weighed in the fight that it moves most."""
    every = sorted((it for each in doubts for it in each.questions), key=lambda it: it.swing)
    once = {(each.asked.creature.name, each.asked.question): each for each in every}
    return sorted(once.values(), key=lambda each: (not each.matters, -each.swing))


def _name(meeting: Meeting) -> str:
    first = meeting.members[0]
    return company(meeting.members) if meeting.room else first.team or first.creature.name


def _row(rules: Rules, meeting: Meeting, threat: Threat) -> Fields:
    tally, members = threat.tally, meeting.members
    assert tally is not None
    assert threat.doubts is not None
    is_one_kind = not (meeting.room or members[0].team)
    distinct = {id(each.creature): each.creature for each in members}.values()
    played = [with_guesses(rules, each) for each in distinct]
    return Fields(
        name=_name(meeting) or "Unnamed",
        line=rules.game.write(played[0]) if is_one_kind else None,
        room=meeting.room or None,
        number=str(members[0].creature.head_count or len(members)) if is_one_kind else None,
        win=tally.win,
        loss=tally.loss,
        stalemate=tally.stalemate,
        nobody_lost=tally.nobody_down[0],
        routed=tally.routed,
        win_without_routs=threat.win_without_routs,
        can_take=threat.can_take,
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
        **questions.sureness(rules, threat.doubts),
    )


def _tell_apart(rows: Sequence[Fields]) -> None:
    """Give each a `label`. Creatures that share a name but not a first score show that score."""
    scores: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        scores[row.name].add((row.line or "").partition(",")[0])
    for row in rows:
        label = row.name if row.number in (None, "1") else f"{row.number}x {row.name}"
        if row.line and len(scores[row.name]) > 1:
            label += f" ({row.line.partition(',')[0]})"
        row["label"] = row.room or label


def _marked(row: Fields) -> str:
    return f"{row.label}{_UNCOUNTED}" if _unasked(row) else row.label


def _unasked(row: Fields) -> list[str]:
    """What may matter of a row's creatures, but has no reading to try."""
    return [note for note in row.may_matter if all(note != each.text for each in row.questions)]


def _wins(row: Fields) -> str:
    low, high = map(percent, row.win_range)
    if not row.unsure:
        return percent(row.win)
    return f"{low} to {high}?" if low != high else f"{low}?"


def _chart(rows: Sequence[Fields]) -> Chart:
    shown = rows[:_MOST_CHARTED]
    # Two of one name would be drawn as one bar.
    names = distinct_names([shorten(row.label, _LONGEST_LABEL, placeholder="…") for row in shown])
    both = list(zip(names, shown, strict=True))
    series = {
        "Somebody goes down": [(name, 1 - row.nobody_lost) for name, row in both],
        "The party does not win": [(name, 1 - row.win) for name, row in both],
    }
    title = f"The {len(shown)} deadliest" if rows[len(shown) :] else "The danger"
    return Chart(title, "", "", series, "ranking")


def _headline(rows: Sequence[Fields]) -> str:
    if not rows:
        return "Nothing could be ranked."
    unsure = sum(row.unsure for row in rows)
    if unsure:
        told = (
            f"Unsure: {unsure:,} of {counted(len(rows), 'fight')} may turn on the questions below."
        )
        return f"{told} On our best guesses: {_on_guesses(sorted(rows, key=lambda row: row.win))}"
    return _on_guesses(rows)


def _on_guesses(rows: Sequence[Fields]) -> str:
    deadly = [row for row in rows if row.win < 0.5]
    if not deadly:
        return (
            f"The party is likely to win each fight. The hardest is {rows[0].label}, "
            f"which it beats {percent(rows[0].win)} of the time."
        )
    names = [f"{row.label} (the party wins {percent(row.win)})" for row in deadly[:1]]
    names += (row.label for row in deadly[1:_MOST_NAMED])
    share = f"{len(deadly):,} of {counted(len(rows), 'fight')}"
    worst = "deadliest are" if deadly[1:] else "deadliest is"
    return f"The odds are against the party in {share}. The {worst} {listed(names)}."


def _party(party: Sequence[Member]) -> str:
    fresh = any(each.creature.is_rolled_up for each in party)
    return company(party) + (", with scores rolled afresh for each fight" if fresh else "")


def _section(heading: str, items: Iterable[str]) -> list[Block]:
    lines = [Text(f"- {item}") for item in dict.fromkeys(items)]
    return [Text(heading, "heading"), *lines] if lines else []


def _table(rows: Sequence[Fields], most: int) -> Table:
    columns = {
        "Room" if rows[0].room else "Foe": list(map(_marked, rows)),
        "Party wins": list(map(_wins, rows)),
        "Loses nobody": [percent(row.nobody_lost) for row in rows],
        "If none flee": list(map(_if_none_flee, rows)),
        "No end": [percent(row.stalemate) if row.stalemate >= 0.005 else "" for row in rows],
        "Can take": [_can_take(row, most) for row in rows],
    }
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    return Table(list(filled), list(zip(*filled.values(), strict=True)))


def _if_none_flee(row: Fields) -> str:
    decides = row.win_without_routs is not None and flight_decides(row.win, row.win_without_routs)
    return percent(row.win_without_routs) if decides else ""


def _can_take(row: Fields, most: int) -> str:
    if row.can_take is None:
        return ""
    return f"{most}+" if row.can_take == most else str(row.can_take)


def _left_out(rules: Rules, party: Sequence[Member], rows: Sequence[Fields]) -> list[str]:
    own = [(f"{each.creature.name}, of the party", each.creature) for each in party]
    found = [(name, weighty_notes(rules, creature)) for name, creature in own]
    found += [(row.name, _unasked(row)) for row in rows]
    return [f"{name}: {cut_short(notes)}" for name, notes in found if notes]


def _small_print(rules: Rules, rows: Sequence[Fields], seed: int) -> Iterator[str]:
    if not rows:
        return
    if any(row.can_take is not None for row in rows):
        yield f"Can take: the most of them at once that the party beats {SAFE:.0%} of the time."
    if any(row.unsure for row in rows):
        yield "?: unsure, so it is ranked by its worst case. Its other figures are on our guesses."
    if any(map(_if_none_flee, rows)):
        yield "If none flee: the party's wins with no routs, where they make a difference."
    intervals = [row.interval for row in rows if row.interval]
    solved = len(rows) - len(intervals)
    how = conduct(rules, " or ".join(sorted({row.policy for row in rows})))
    if solved:
        how += f"{counted(solved, 'duel')} solved. "
    if intervals:
        margin = 50 * max(high - low for low, high in intervals)
        how += (
            f"{counted(len(intervals), 'fight')} sampled, with wins good to {margin:.1f} points. "
        )
    yield f"{how}How many the party can take is sampled. Seed {seed}."
