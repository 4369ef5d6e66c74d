"""An adventure's rooms as they were understood."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import shorten

from oddsmith.engine.fight import Attendance
from oddsmith.engine.rules import Rules
from oddsmith.front import Argument, hint
from oddsmith.report.blocks import Text
from oddsmith.report.fights.questions import attendance_fields
from oddsmith.report.listings import Creatures
from oddsmith.report.result import Fields
from oddsmith.rosters.adventure import Met
from oddsmith.rosters.meetings import NOBODY, in_words
from oddsmith.rosters.written import ROOMS

_LONGEST_QUOTE = 160


def room_fields(rules: Rules, met: Met, asked: Attendance) -> Fields:
    """A room or another meeting as JSON has it. Its `question` takes a correction."""
    meeting = met.meeting
    standing = "by your answer" if meeting.is_answered else "our guess" if meeting.others else None
    return Fields(
        name=meeting.name,
        is_a_room=meeting.is_a_room,
        place=meeting.place or None,
        who=in_words(meeting.foes) or NOBODY,
        foes=[Fields(name=each.name, number=each.number) for each in meeting.foes],
        missing=list(met.missing),
        standing=standing,
        question=attendance_fields(rules, asked),
    )


def with_rooms(
    shown: Creatures, rules: Rules, meetings: Sequence[tuple[Met, Attendance]]
) -> Creatures:
    """The same listing, and then who is met where."""
    rows = [room_fields(rules, *each) for each in meetings]
    if not (told := [row for row in rows if row.foes or row.standing]):
        return replace(shown, rooms=rows)
    lines = [line for row in told for line in _who_is_there(row)]
    if empty := [row.name for row in rows if not (row.foes or row.standing)]:
        lines.append(f"  - Nobody is in: {'; '.join(empty)}")
    example = Argument("answers", ({told[0].name: told[0].who},))
    lines += filter(None, [hint("  - Correct one like {}. That is kept.", example)])
    blocks = [*shown._blocks, Text(ROOMS, "heading"), *(Text(line, "exact") for line in lines)]
    return replace(shown, rooms=rows, _blocks=blocks)


def _who_is_there(row: Fields) -> Iterator[str]:
    name = row.name if row.is_a_room else "In no room"
    place = f" ({row.place})" if row.place else ""
    yield f"  - {name}{place}: {', '.join(filter(None, [row.who, row.standing]))}"
    if others := row.question.readings[1:]:
        ways = " ".join(f"{each.letter}) {each.words or NOBODY}" for each in others)
        quote = shorten(row.question.text, _LONGEST_QUOTE, placeholder="…")
        yield f'    - Or {ways}: "{quote}"'
