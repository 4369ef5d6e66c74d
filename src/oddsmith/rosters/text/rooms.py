"""Work out who is in each of an adventure's rooms, and in what numbers the others are met."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from oddsmith.engine.answers import with_guesses
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.games.abilities.prose.splitting import single_sentences
from oddsmith.rosters.counts import says_several
from oddsmith.rosters.meetings import Foes, LineUp, Meeting, in_words
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.blocks import Entry, Part, line_of
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.rosters.text.mentions import (
    A_FEW,
    MANY,
    Bestiary,
    Mention,
    figure,
    usual_number,
)
from oddsmith.rosters.text.sections import Role, Section, sections_of, title_of
from oddsmith.rosters.text.stat_blocks import are_one_crowd

# A heading over more entries than this is a chapter. The second is for entries with headings.
_MOST_IN_A_ROOM, _MOST_WITH_HEADINGS = 8, 3
_MOST_OTHERS, _MOST_QUOTED = 4, 3
_ROLL = re.compile(r"(\d{1,3})(?: ?[-–] ?(\d{1,3}))?\+?[.:)]?(\t| )")
_WITH_IT = re.compile(r"\b(?:accompanied|attended|guarded|escorted|flanked) by|\btravels with")
# One of a band by name, with a weapon: "Affa & Isso feud. Club (d10)."
_ONE_BY_NAME = re.compile(r"([A-Z][a-z]+(?:(?:, | & | and )[A-Z][a-z]+)*)[ :,].*\(\d?d\d")

# The creatures that each part of a text gave, by its index.
Placed = Mapping[int, Sequence[Member]]
# A creature's name, and which of that name.
_Kind = tuple[str, int]


class _Said(NamedTuple):
    kind: _Kind
    mention: Mention


def find_meetings(
    roster: Roster, rules: Rules, parts: Sequence[Part], placed: Placed, names: Container[int]
) -> None:
    """Give a roster its title and its meetings. `names` has the lines that head a creature."""
    roster.title = title_of(parts, names)
    reader = _Reader(roster, rules, parts, placed)
    sections = sections_of(parts, names, roster.title, reader.bestiary)
    has_keys = any(each.role == Role.ROOM for each in sections)
    roster.meetings += (it for each in sections for it in reader.meetings_in(each, has_keys))
    has_prose = any(len(each.text.split()) > 3 for each in roster.unused)
    has_a_bestiary = sum(map(_has_a_heading, parts)) > 1
    roster.is_an_adventure = roster.has_rooms or bool(roster.title and has_prose and has_a_bestiary)
    met = {(foes.name, foes.which) for each in roster.meetings for foes in each.foes}
    roster.meetings += reader.by_themselves(met, roster.is_an_adventure)


class _Reader:
    def __init__(self, roster: Roster, rules: Rules, parts: Sequence[Part], placed: Placed) -> None:
        self._roster, self._rules, self._parts = roster, rules, parts
        self._written = {
            at: list(roster.foes_among(members)) for at, members in placed.items() if members
        }
        # Where each kind is first given. One that could not be read may still be spoken of.
        self._at: dict[_Kind, int] = {}
        for at, part in enumerate(parts):
            if isinstance(part, Entry) and part.name and not placed.get(at):
                self._written[at] = [Foes(part.name)]
            for foes in self._written.get(at, ()):
                self._at.setdefault((foes.name, foes.which), at)
        self._kinds: dict[str, list[_Kind]] = {}
        for kind in self._at:
            self._kinds.setdefault(kind[0], []).append(kind)
        self._described = sum(isinstance(part, Entry) for part in parts)
        marked = sum(isinstance(part, Line) and part.kind == Kind.HEADING for part in parts)
        self._has_many_sections = marked > _MOST_WITH_HEADINGS
        self.bestiary = Bestiary(filter(None, self._kinds))

    def meetings_in(self, section: Section, has_numbered_rooms: bool) -> Iterator[Meeting]:
        """The section as a room, if it is one, and then each row of it that is rolled for."""
        rolls = self._rolls(section)
        stays = [at for at in section.parts if at not in rolls]
        entries = [at for at in stays if self._written.get(at) and not self._is_a_line(at)]
        have_headings = all(_has_a_heading(self._parts[at]) for at in entries)
        is_weak = section.role == Role.PLACE
        is_the_bestiary = len(entries) == self._described and self._has_many_sections
        is_like_a_list = is_weak and (have_headings or is_the_bestiary)
        most = _MOST_WITH_HEADINGS if is_like_a_list else _MOST_IN_A_ROOM
        if section.role in (Role.ROOM, Role.PLACE) and len(entries) <= most:
            said = [it for at in stays for it in self._said(at)]
            if not is_weak or any(_is_telling(it.mention, has_numbered_rooms) for it in said):
                yield self._meeting(section.name, True, section.place, said)
            # Only a shared heading says that these fight together.
            if is_weak and entries[1:] and have_headings:
                yield from (self._row(at, self._said(at)) for at in entries)
        else:
            rolls |= {at: "" for at in stays if self._is_a_line(at) and self._is_an_encounter(at)}
        for at, text in sorted(rolls.items()):
            if said := self._said(at, text):
                sure = [it._replace(mention=it.mention._replace(is_doubtful=False)) for it in said]
                yield self._row(at, sure)

    def by_themselves(self, met: Container[_Kind], is_an_adventure: bool) -> Iterator[Meeting]:
        """For each creature that is met nowhere, what its own entry says of its number."""
        for kind, at in self._at.items():
            entry = self._parts[at]
            if kind in met or not isinstance(entry, Entry):
                continue
            said = self._said(at)
            if is_an_adventure:
                notes = filter(_WITH_IT.search, (*entry.introduction, *entry.notes))
                said += (it for note in notes for it in self._in(note, at) if it.kind != kind)
            meeting = self._meeting(kind[0], False, entry.place, said, alone=not is_an_adventure)
            if meeting.others or meeting.foes != tuple(self._written[at]):
                yield meeting

    def _is_a_line(self, at: int) -> bool:
        return isinstance(self._parts[at], Line)

    def _is_an_encounter(self, at: int) -> bool:
        """Whether a line outside any room is only names, or rolls for how many come."""
        mentions = (each.mention for each in self._said(at))
        return at in self._written or any("d" in it.number and not it.is_vague for it in mentions)

    def _rolls(self, section: Section) -> dict[int, str]:
        """The parts that are rows of a table to roll on, each with any text after its roll."""
        rows, expected = {}, 1
        for at in section.parts:
            if not (line := line_of(self._parts[at])):
                continue
            roll = _ROLL.match(line.text) if line.kind != Kind.NUMBERED else None
            is_in_a_table = section.role == Role.TABLE
            if roll and (roll[3] == "\t" or (is_in_a_table and int(roll[1]) in (expected, 2))):
                rows[at], expected = line.text[roll.end() :], int(roll[2] or roll[1]) + 1
            elif is_in_a_table or (line.kind == Kind.NUMBERED and section.role != Role.ROOM):
                rows[at] = ""
        return {} if section.role == Role.TALK or section.depth % 1 else rows

    def _said(self, at: int, text: str = "") -> list[_Said]:
        part = self._parts[at]
        if text and isinstance(part, Line) and (after_its_roll := self._in(text, at)):
            return after_its_roll
        if at in self._written:
            is_inline = isinstance(part, Entry) and part.is_in_a_sentence
            is_counted = is_inline or isinstance(part, Line)
            said = [
                _Said((name, which), Mention(n if n != "1" or is_counted else "", ""))
                for name, n, which in self._written[at]
            ]
            around = self._in(line.text, at) if is_inline and (line := line_of(part)) else []
            return [*said, *(each for each in around if each.kind != said[0].kind)]
        return self._in(part.text, at) if isinstance(part, Line) and not text else []

    def _in(self, text: str, at: int) -> list[_Said]:
        """The mentions in a text. Of several creatures that one may mean, it is the nearest."""
        said = []
        for sentence in single_sentences(text):
            for names, mention in self.bestiary.mentions(sentence):
                kinds = (kind for name in names for kind in self._kinds[name])
                said.append(_Said(min(kinds, key=lambda it: abs(self._at[it] - at)), mention))
        return said

    def _row(self, at: int, said: list[_Said]) -> Meeting:
        part = self._parts[at]
        meeting = self._meeting("", False, "" if isinstance(part, Roster) else part.place, said)
        return meeting._replace(name=in_words(it._replace(number="1") for it in meeting.foes))

    def _meeting(
        self, name: str, is_a_room: bool, place: str, said: list[_Said], alone: bool = False
    ) -> Meeting:
        """With `alone`, a creature is one unless its entry plainly gives a number."""
        order = list(dict.fromkeys(each.kind for each in said))
        ways, quoted = [], []
        for kind, its in groupby(
            sorted(said, key=lambda it: order.index(it.kind)), lambda it: it.kind
        ):
            mentions = _with_lists_summed([each.mention for each in its])
            own = self._of_its_own(kind, is_a_room and all(it.number != "1" for it in mentions))
            numbers = self._numbers(
                kind, [*mentions, *(it for it in own if not (alone and it.is_vague))]
            )
            numbers += [""] if all(each.is_doubtful for each in mentions) else []
            ways.append([Foes(kind[0], number, kind[1]) for number in numbers])
            quoted += [each.sentence for each in (*mentions, *own) if numbers[1:]]
        best = tuple(each[0] for each in ways)
        changes = [[_with(best, at, foes) for foes in its[1:]] for at, its in enumerate(ways)]
        others = [each for each in chain(*zip_longest(*changes)) if each is not None]
        text = " ".join(list(dict.fromkeys(filter(None, quoted)))[:_MOST_QUOTED])
        return Meeting(name, is_a_room, best, place, tuple(others[:_MOST_OTHERS]), text)

    def _of_its_own(self, kind: _Kind, may_be_several: bool) -> list[Mention]:
        """What a creature's name and notes say of how many there are, for want of anything else."""
        entry, name = self._parts[self._at[kind]], kind[0]
        if not isinstance(entry, Entry):
            return []
        told = (it for text in (name, *entry.introduction) for it in self._in(text, self._at[kind]))
        found = [
            it.mention._replace(is_vague=it.mention.sentence == name)
            for it in told
            if it.kind == kind and it.mention.number not in ("", "1") and not it.mention.is_vague
        ]
        for note in (*entry.introduction, *entry.notes):
            found += [Mention(n, note, is_vague=True)] if (n := usual_number(note)) else []
        if not says_several(name):
            return found
        by_name = list(filter(None, map(_ONE_BY_NAME.match, entry.notes)))
        if by_name[1:] and "(" not in entry.stats:
            heads = sum(len(re.findall("[A-Z]", each[1])) for each in by_name)
            found.append(Mention(str(heads), " ".join(it.string for it in by_name), True))
        unnumbered = Mention(A_FEW, f"{name}, with no number given.", is_vague=True)
        return found or ([unnumbered] if may_be_several else [])

    def _numbers(self, kind: _Kind, mentions: Sequence[Mention]) -> list[str]:
        """How many there may be, likeliest first."""
        stated = [each for each in mentions if each.number and not each.is_vague]
        several = [each.number for each in stated if each.number != "1"]
        guesses = [each.number for each in mentions if each.is_vague]
        if stated[1:] and stated[-1].is_more and all(it.number.isdecimal() for it in stated):
            found = [figure(str(sum(int(it.number) for it in stated))) or stated[0].number]
        elif several or not guesses or any(each.starts_it or not each.sentence for each in stated):
            found = sorted(several, key=_most, reverse=True) or ["1"]
        else:
            found = [next((it for it in guesses if it != A_FEW), A_FEW), MANY, "1", A_FEW]
        if found != ["1"] and self._is_a_crowd(kind):
            return found[:1] if several and not are_one_crowd(_most(found[0])) else ["1"]
        return list(dict.fromkeys(found))[:3]

    def _is_a_crowd(self, kind: _Kind) -> bool:
        """Whether many of it fight as one, by its stat line or by our guess at its notes."""
        if not (member := self._roster.one(*kind)):
            return False
        noted = self._rules.game.read_notes(member.creature, self._rules)
        return bool(with_guesses(self._rules, noted).is_a_crowd)


def _with_lists_summed(mentions: list[Mention]) -> list[Mention]:
    """A creature that is listed twice comes twice, unless one of those only gives its scores."""
    listed = [each for each in mentions if not each.sentence]
    numbers = [each.number for each in listed if each.number] or ["1"] * len(listed)
    if not (numbers[1:] and all(map(str.isdecimal, numbers))):
        return mentions
    total = figure(str(sum(map(int, numbers)))) or numbers[0]
    return [listed[0]._replace(number=total), *(each for each in mentions if each.sentence)]


def _most(number: str) -> int:
    heads = Foes("", number).heads
    return heads if isinstance(heads, int) else heads.most // 2 + 1


def _with(line_up: LineUp, at: int, foes: Foes) -> LineUp:
    return (*line_up[:at], *([foes] if foes.number else []), *line_up[at + 1 :])


def _is_telling(mention: Mention, has_numbered_rooms: bool) -> bool:
    """Whether a mention is enough to make a room of a heading that has no number."""
    is_counted = mention.number not in ("", "1") and not mention.is_vague
    signs = mention.starts_it, not mention.is_doubtful
    is_plain = all(signs) if has_numbered_rooms else any(signs)
    return is_counted or is_plain or not mention.sentence


def _has_a_heading(part: Part) -> bool:
    return isinstance(part, Entry) and part.title is not None and part.title.kind == Kind.HEADING
