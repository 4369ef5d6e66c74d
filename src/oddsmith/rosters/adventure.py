"""An adventure's meetings as creatures to fight, after any answers of the user's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from oddsmith.engine.contract import HeadCount, OpenQuestion
from oddsmith.engine.fight import Attendance, Member, Numbers
from oddsmith.errors import UnreadableError
from oddsmith.rosters.meetings import NOBODY, Foes, LineUp, Meeting, in_words
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.headings import key_and_name
from oddsmith.rosters.text.names import Find
from oddsmith.words import fold, listed, quoted, suggestion, tidy

_NOBODY = (NOBODY, "none", "empty", "noone", "nothing", "no", "0")


class Met(NamedTuple):
    """A meeting's creatures. Any that are `missing` are spoken of, but could not be read."""

    meeting: Meeting
    members: tuple[Member, ...]
    missing: tuple[str, ...] = ()

    @property
    def room(self) -> str:
        return self.meeting.name if self.meeting.is_a_room else ""


def title_for_answers(roster: Roster) -> str:
    """What an adventure's answers are kept under, whether it is a file, a paste or kept itself."""
    first = next((member.creature.name for member in roster.members), "")
    return roster.title or f"the adventure with {first}"


def names_of(meeting: Meeting) -> list[str]:
    """What a user may call it: `3. Wheel room`, `Wheel room`, `room 3` or `3`."""
    key, name = key_and_name(meeting.name) if meeting.is_a_room else ("", "")
    keyed = [name, key, f"room {key}", f"area {key}"] if key else []
    return [each for each in (meeting.name, *keyed) if each]


def room_named(roster: Roster, name: str) -> Meeting | None:
    """The room of this name, which must not be several rooms' unless only one has anybody in it."""
    key = fold(name)
    rooms = [it for it in roster.meetings if it.is_a_room and key in map(fold, names_of(it))]
    exact = [each for each in rooms if fold(each.name) == key]
    found = exact[:1] or [each for each in rooms if each.foes] or rooms
    if found[1:]:
        raise UnreadableError(f"Say which {name}: {listed((it.name for it in found), 'or')}.")
    return found[0] if found else None


def met(roster: Roster, meeting: Meeting, elsewhere: Find) -> Met:
    """A meeting's creatures: the adventure's own, or else any that are found `elsewhere`."""
    doubt = attendance(roster, meeting) if meeting.others else None
    members, missing = list[Member](), []
    for foes in meeting.foes:
        one = roster.one(foes.name, foes.which)
        is_unreadable = fold(foes.name) in roster.unreadable
        found = [one] if one else [] if is_unreadable else roster.named(foes.name)
        found = found or ([] if is_unreadable else elsewhere(foes.name))
        missing += [] if found else [foes.name]
        for member in found:
            members += so_many_of(member._replace(attendance=doubt), foes.heads)
    return Met(meeting, tuple(members), tuple(missing))


def so_many_of(member: Member, heads: int | HeadCount) -> list[Member]:
    rolled = heads if isinstance(heads, HeadCount) else None
    one = member._replace(creature=replace(member.creature, head_count=rolled))
    return [one] * (heads if isinstance(heads, int) else 1)


def by_themselves(roster: Roster, meetings: Sequence[Meeting]) -> Iterator[Met]:
    """Each creature or team that is in none of these meetings, in the number written for it."""
    elsewhere = {(fold(foes.name), foes.which) for each in meetings for foes in each.foes}
    runs = (tuple(run) for _, run in groupby(roster.members, lambda it: it.team or id(it)))
    for members, foes in zip(runs, roster.foes_among(roster.members), strict=True):
        if (fold(foes.name), foes.which) not in elsewhere:
            yield Met(Meeting(foes.name, False, (foes,)), members)


def attendance(roster: Roster, meeting: Meeting) -> Attendance:
    """The question of who is met there. It can be answered even if we have no doubt."""
    line_ups = (meeting.foes, *meeting.others)
    changed = {it.name for other in meeting.others for it in set(meeting.foes) - set(other)}
    asks = "Who is there?" if meeting.is_a_room else "Who is met?"
    if len(changed) == 1 and all(len(other) == len(meeting.foes) for other in meeting.others):
        asks = f"{changed.pop()}: how many?" if meeting.is_a_room else "How many come?"
    return Attendance(
        meeting.name,
        title_for_answers(roster),
        OpenQuestion(0, meeting.text, asks, tuple(map(in_words, line_ups))),
        numbers_of(line_ups),
        tuple(dict.fromkeys(roster.names())),
    )


def numbers_of(line_ups: Iterable[LineUp]) -> tuple[Numbers, ...]:
    return tuple(tuple((it.name, it.heads) for it in line_up) for line_up in line_ups)


def with_foes(meeting: Meeting, foes: LineUp) -> Meeting:
    """The meeting as the user has it. A name that it had already means the same creature."""
    which = {each.name: each.which for each in meeting.foes}
    kept = tuple(each._replace(which=which.get(each.name, 0)) for each in foes)
    return meeting._replace(foes=kept, others=(), is_answered=True)


def read_line_up(reply: str, asked: Attendance, elsewhere: Find) -> LineUp:
    """Who a user says is there: "Miller and 3 Curs", "nobody", or a number for the one in doubt."""
    from oddsmith.rosters.text.mentions import NUMBER, Bestiary, figure

    reply, (best, *others) = tidy(reply).rstrip("."), asked.numbers
    if fold(reply) in _NOBODY:
        return ()
    bestiary = Bestiary(asked.known)
    if number := figure(reply.removesuffix("x")):
        doubted = {it[0] for other in others for it in set(best) - set(other)} or dict(best).keys()
        if len(doubted) != 1:
            raise UnreadableError(f"Say {reply} of what, and name everybody who is there.")
        return tuple(Foes(name, number if name in doubted else str(n)) for name, n in best)

    def one(text: str) -> Foes | None:
        found = re.fullmatch(rf"({NUMBER})(?: ?x)? (.+)|(.+) x ?(\d+)", text, re.I)
        count, name = (found[1] or found[4], found[2] or found[3]) if found else ("1", text)
        for its_name, its_count in ((name, figure(count)), (text, "1")):
            known = bestiary.called(its_name) or ([its_name] if elsewhere(its_name) else [])
            if known and its_count:
                return Foes(its_name if its_name in known else known[0], its_count)
        return None

    line_up = []
    for piece in reply.split(";"):
        whole = one(piece.strip())
        for text in [] if whole else re.split(r", (?:and )?| and | & | \+ ", piece.strip()):
            if not (foes := one(text)):
                near = suggestion(re.sub(rf"^{NUMBER}x? ", "", text), asked.known)
                advice = near or ' Write it like "Miller and d6 Curs", or "nobody".'
                raise UnreadableError(f"The adventure has no {quoted(text)}.{advice}")
            line_up.append(foes)
        line_up += [whole] if whole else []
    return tuple(line_up)
