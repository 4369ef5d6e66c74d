"""The prep page: a few questions, then the dangerous fights, then the trivial ones in a line."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten

from oddsmith.engine.fight import Member, distinct_names
from oddsmith.engine.rules import Rules
from oddsmith.front import Command, hint
from oddsmith.report.blocks import Block, Chart, Table, Text, more, notes
from oddsmith.report.company import company
from oddsmith.report.fights import questions
from oddsmith.report.fights.omissions import weighty_notes
from oddsmith.report.fights.verdicts import conduct, flight_decides
from oddsmith.report.result import Fields
from oddsmith.studies.questions import Weighed
from oddsmith.studies.threats import SAFE, most_counted
from oddsmith.words import counted, listed, percent, some_of

_MOST_CHARTED, _MOST_NAMED, _LONGEST_LABEL = 10, 3, 30
_MOST_EXPLAINED, _LONGEST_NOTE, _MOST_IN_A_LINE = 5, 110, 40
# With no more fights than this, the trivial ones are in the table too.
_FEW_FIGHTS = 6
_UNCOUNTED = "*"


def page(
    title: str,
    rules: Rules,
    party: Sequence[Member],
    rows: Sequence[Fields],
    asked: Sequence[Weighed],
    unread: Sequence[str],
    seed: int,
) -> list[Block]:
    """`rows` are the fights, deadliest first."""
    trivial = [row for row in rows if row.trivial and rows[_FEW_FIGHTS:]]
    shown = [row for row in rows if not (row.trivial and trivial)]
    most = most_counted(party)
    return [
        Text(_headline(rules, rows), "lead"),
        Text(f"{title}, under {rules.title} rules. The party is {_party(party)}."),
        *questions.asking(rules, asked),
        *([_table(rules, shown, most)] if shown else []),
        *([Text(_in_a_line(trivial, most))] if trivial else []),
        more("Why, what was left out, and the method"),
        *([_chart(rules, shown)] if shown else []),
        *_section("What makes them deadly", _reasons(rows)),
        *_section(f"{_UNCOUNTED} Not counted, and may matter", _left_out(rules, party, rows)),
        *_section("Not read, so not ranked", unread),
        *notes(questions.small_print(asked), *_small_print(rules, rows, shown, seed)),
    ]


def _headline(rules: Rules, rows: Sequence[Fields]) -> str:
    if not rows:
        return "Nothing could be ranked."
    deadly = [row for row in rows if _worst(row) < 0.5]
    unsure = sum(row.unsure for row in rows)
    of_all = counted(len(rows), "fight")
    doubt = f"Unsure: {unsure:,} of {of_all} may turn on the questions below. " if unsure else ""
    if rules.is_deadly:
        return doubt + _cost(rows, len(deadly))
    if not deadly:
        hardest = (
            f"The hardest is {rows[0].label}, which it beats {_wins(rows[0], '')} of the time."
        )
        is_sure = not any(row.missing or (row.unsure and not _has_a_range(row)) for row in rows)
        return f"{doubt}{'The party is likely to win each fight. ' if is_sure else ''}{hardest}"
    names = [f"{row.room or row.label} (the party wins {_wins(row, '')})" for row in deadly[:1]]
    names += (row.room or row.label for row in deadly[1:_MOST_NAMED])
    are = "may be" if any(row.win_range[1] >= 0.5 for row in deadly if row.unsure) else "are"
    worst = "deadliest are" if deadly[1:] else "deadliest is"
    share = f"{len(deadly):,} of {of_all}"
    return f"{doubt}The odds {are} against the party in {share}. The {worst} {listed(names)}."


def _cost(rows: Sequence[Fields], lost: int) -> str:
    """In how many fights somebody is likely to die, or the party to lose; and the worst of them."""
    worst, fights = rows[0], counted(len(rows), "fight")
    figure = f"somebody dies in {_dying(worst, '')}"
    if _worst_deaths(worst) < danger(worst):
        figure = f"the party wins {_wins(worst, '')}"
    first = f"{worst.room or worst.label} ({figure})"
    if not (grave := [row for row in rows if danger(row) >= 0.5]):
        is_sure = not any(row.missing or (row.unsure and not _has_a_range(row)) for row in rows)
        safe = "The party is likely to win each fight with no death. " if is_sure else ""
        return f"{safe}The deadliest is {first}."
    may = any(row.unsure for row in grave)
    told = []
    if deaths := sum(_worst_deaths(row) >= 0.5 for row in rows):
        told.append(f"somebody {'may well' if may else 'is likely to'} die in {deaths:,}")
    if lost:
        told.append(f"the odds {'may be' if may else 'are'} against a win in {lost:,}")
    names = [first, *(row.room or row.label for row in grave[1:_MOST_NAMED])]
    deadliest = f"The deadliest {'are' if grave[1:] else 'is'} {listed(names)}."
    return f"Of {fights}, {', and '.join(told)}. {deadliest}"


def danger(row: Fields) -> float:
    """The chance of a death, at worst; or if more, that of no win, as against a petrifying gaze."""
    return max(_worst_deaths(row), round(1 - _worst(row), 12))


def _worst_deaths(row: Fields) -> float:
    return round(float(row.somebody_dies_range[1] if row.unsure else row.somebody_dies), 12)


def _dying(row: Fields, mark: str = "?") -> str:
    return _span(row.somebody_dies_range, mark) if row.unsure else percent(row.somebody_dies)


def _going_down(row: Fields) -> str:
    least, most = row.nobody_lost_range
    return _span((1 - most, 1 - least), "?") if row.unsure else percent(1 - row.nobody_lost)


def _worst(row: Fields) -> float:
    return float(row.win_range[0] if row.unsure else row.win)


def _has_a_range(row: Fields) -> bool:
    """Unlike a row that is unsure because of something grave that we cannot play at all."""
    return all(len(each.readings) > 1 for each in row.questions)


def _party(party: Sequence[Member]) -> str:
    fresh = any(each.creature.is_rolled_up for each in party)
    return company(party) + (", with scores rolled afresh for each fight" if fresh else "")


def _marked(row: Fields) -> str:
    return f"{row.label}{_UNCOUNTED}" if _unasked(row) else row.label


def _unasked(row: Fields) -> list[str]:
    """What may matter of a row's creatures, but has no reading to try."""
    asked = {each.text for each in row.questions}
    missing = [f"{name} could not be read" for name in row.missing]
    return [*missing, *(note for note in row.may_matter if note not in asked)]


def _wins(row: Fields, mark: str = "?") -> str:
    return _span(row.win_range, mark) if row.unsure else percent(row.win)


def _span(least_and_most: Sequence[float], mark: str) -> str:
    """A range in words; or with a `mark`, tightly, for a table."""
    low, high = (round(100 * each) for each in least_and_most)
    if low == high:
        return f"{low}%{mark}"
    return f"{low}-{high}%{mark}" if mark else f"{low}% to {high}%"


def _table(rules: Rules, rows: Sequence[Fields], most: int) -> Table:
    cost = {"Down": list(map(_going_down, rows))}
    if rules.is_deadly:
        cost["Death"] = list(map(_dying, rows))
        cost["All die"] = [percent(row.all_die) for row in rows]
    columns = {
        "Fight": list(map(_marked, rows)),
        **cost,
        "Wins": list(map(_wins, rows)),
        "No routs": list(map(_if_none_flee, rows)),
        "No end": [percent(row.stalemate) if row.stalemate >= 0.005 else "" for row in rows],
        "Can take": [_can_take(row, most) for row in rows],
    }
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    return Table(list(filled), list(zip(*filled.values(), strict=True)))


def _if_none_flee(row: Fields) -> str:
    decides = row.win_without_routs is not None and flight_decides(row.win, row.win_without_routs)
    return percent(row.win_without_routs) if decides else ""


def _takes_more_by_routs(row: Fields) -> bool:
    return row.can_take is not None and row.can_take > row.can_take_without_routs


def _can_take(row: Fields, most: int) -> str:
    if row.can_take is None:
        return ""
    steadfast = f" ({row.can_take_without_routs})" if _takes_more_by_routs(row) else ""
    return f"{_up_to(row.can_take, most)}{steadfast}"


def _up_to(number: int, most: int) -> str:
    return f"{most}+" if number == most else str(number)


def _in_a_line(trivial: Sequence[Fields], most: int) -> str:
    def named(row: Fields) -> str:
        if row.can_take is None:
            return _marked(row)
        return f"{_marked(row)} ({_up_to(min(row.can_take, row.can_take_without_routs), most)})"

    counts = any(row.can_take is not None for row in trivial)
    lead = "Trivial, with how many the party can take if none flee" if counts else "Trivial"
    return f"{lead}: {some_of(list(map(named, trivial)), _MOST_IN_A_LINE)}."


def _chart(rules: Rules, rows: Sequence[Fields]) -> Chart:
    shown = rows[:_MOST_CHARTED]
    # Two of one name would be drawn as one bar.
    names = distinct_names([shorten(row.label, _LONGEST_LABEL, placeholder="…") for row in shown])
    both = list(zip(names, shown, strict=True))
    series = {
        "Somebody goes down": [
            (name, 1 - (row.nobody_lost_range[0] if row.unsure else row.nobody_lost))
            for name, row in both
        ],
    }
    if rules.is_deadly:
        series["Somebody dies"] = [(name, _worst_deaths(row)) for name, row in both]
    series["The party does not win"] = [(name, 1 - _worst(row)) for name, row in both]
    title = f"The {len(shown)} deadliest" if rows[len(shown) :] else "The danger"
    at_worst = ", at worst" if any(row.unsure for row in shown) else ""
    return Chart(title + at_worst, "", "", series, "ranking")


def _section(heading: str, items: Iterable[str]) -> list[Block]:
    lines = [Text(f"- {item}") for item in dict.fromkeys(items)]
    return [Text(heading, "heading"), *lines] if lines else []


def _briefly(name: str, texts: Sequence[str]) -> str:
    joined = "; ".join(text.rstrip(".") for text in dict.fromkeys(texts))
    short = shorten(f"{joined}.", _LONGEST_NOTE, placeholder="…")
    return f"{name}: {short}"


def _is_costly(row: Fields) -> bool:
    return row.win < SAFE or (row.somebody_dies or 0) > 1 - SAFE


def _reasons(rows: Sequence[Fields]) -> list[str]:
    able = [row for row in rows if row.abilities and _is_costly(row)]
    return [_briefly(row.name, row.abilities) for row in able[:_MOST_EXPLAINED]]


def _left_out(rules: Rules, party: Sequence[Member], rows: Sequence[Fields]) -> list[str]:
    own = [(f"{each.creature.name}, of the party", each.creature) for each in party]
    found = [(name, weighty_notes(rules, creature)) for name, creature in own]
    found += [(row.name, _unasked(row)) for row in rows]
    lines = list(dict.fromkeys(_briefly(name, texts) for name, texts in found if texts))
    if more := lines[_MOST_EXPLAINED:]:
        way = hint(", which {} lists", Command("show"))
        lines[_MOST_EXPLAINED:] = [f"And {len(more):,} more{way}."]
    return lines


def _small_print(
    rules: Rules, rows: Sequence[Fields], shown: Sequence[Fields], seed: int
) -> Iterator[str]:
    if not rows:
        return
    if shown:
        death = " Death: how often somebody dies." if rules.is_deadly else ""
        yield f"Down: how often somebody of the party goes down.{death}"
    if any(row.can_take is not None for row in rows):
        told = f"Can take: the most of them at once that the party beats {SAFE:.0%} of the time."
        by_routs = " Those wins count on routs; in brackets is the most if none flee."
        yield told + (by_routs if any(map(_takes_more_by_routs, shown)) else "")
    if any(row.unsure for row in rows):
        yield "?: unsure, so it is ranked by its worst case. Its other figures are on our guesses."
    if any(map(_if_none_flee, shown)):
        yield "No routs: the party's wins if no foe flees, where that makes a difference."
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
