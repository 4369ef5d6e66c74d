"""A user's answers: under a creature's name for each sentence, or an adventure's for each room."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from string import ascii_lowercase

from oddsmith import catalogue
from oddsmith.catalogue import ANSWERS, SpoiledEntryError, StoredEntry
from oddsmith.engine.answers import NOTHING, answered
from oddsmith.engine.contract import Creature, OpenQuestion
from oddsmith.engine.fight import Attendance
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError, located, of_kind
from oddsmith.rosters.adventure import (
    attendance,
    by_themselves,
    read_line_up,
    room_named,
    title_for_answers,
    with_foes,
)
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.meetings import Meeting, from_words, in_words
from oddsmith.rosters.roster import LONGEST_NAME, Roster
from oddsmith.rosters.text.names import Find
from oddsmith.words import fold, listed, quoted, tidy

_TO_IGNORE = ("no", "n", "ignore", "ignoreit", "none", NOTHING)


def id_of(owner: Creature | Attendance, question: OpenQuestion) -> str:
    """What a user calls a question: "Ghost Q2", or for who is in a room, the room's name."""
    return f"{owner.name} Q{question.number}".strip() if question.number else owner.name


def lettered(question: OpenQuestion) -> dict[str, str]:
    return dict(zip(ascii_lowercase, question.readings, strict=False))


def meaning(rules: Rules, creature: Creature, question: OpenQuestion, reply: str) -> str:
    """The ability words that a reply comes to: a letter, yes or no, our words, or plain English."""
    reply, letters = tidy(of_kind(reply, str, "an answer as text")), lettered(question)
    if fold(reply) in _TO_IGNORE:
        return ""
    if fold(reply) in letters:
        return letters[fold(reply)]
    if fold(reply) in ("yes", "y") and any(question.readings):
        return next(filter(None, question.readings))
    with located(id_of(creature, question)):
        if len(reply) < 4:
            raise UnreadableError(f"Answer {listed(letters, 'or')}, or say what it does.")
        return answered(rules, creature, question, reply).readings[-1][1]


def who_is_meant(asked: Attendance, reply: str, elsewhere: Find) -> str:
    """The line-up that a reply comes to: a letter, a number, or some names with their numbers."""
    reply, letters = of_kind(reply, str, "an answer as text"), lettered(asked.question)
    if fold(reply) in letters:
        return letters[fold(reply)]
    with located(asked.name):
        return in_words(read_line_up(reply, asked, elsewhere))


def keep(rules: Rules, answers: Mapping[tuple[str, str], str]) -> None:
    """Keep these words, each for a creature and a sentence, or for an adventure and a room."""
    from oddsmith.rosters.library.entries import Kept, from_row

    by_entry: dict[str, dict[str, str]] = {}
    for (name, text), words in answers.items():
        by_entry.setdefault(_entry_name(name), {})[text] = words
    new = [
        Kept(name=n, kind="answers", rules=rules.preset, answers=it) for n, it in by_entry.items()
    ]

    def merged(entry: Kept, held: StoredEntry | None) -> StoredEntry:
        if held and held.kind != ANSWERS:
            raise OddsmithError(
                f"Your library has a {held.kind} called {quoted(held.name)}. Rename it."
            )
        with suppress(SpoiledEntryError):
            entry.answers = (from_row(held).answers if held else {}) | entry.answers
        return entry.row()

    catalogue.put([each.row() for each in new], lambda held: list(map(merged, new, held)))


class Answers:
    """Settles questions with the answers in the library, and with any `given` now, by their ids."""

    def __init__(self, rules: Rules, library: Library, given: Mapping[str, str] | None) -> None:
        self._rules, self._library = rules, library
        self._given = dict(
            of_kind(given or {}, Mapping, "answers, by the names of their questions")
        )
        self._replies = {fold(str(key)): reply for key, reply in self._given.items()}
        self._taken: set[str] = set()
        self._met: dict[str, str] = {}
        self._new: dict[tuple[str, str], str] = {}

    def settled(self, creature: Creature) -> Creature:
        kept, replies = self._kept(creature.name) if creature.questions else {}, self._replies
        for question in creature.questions:
            called, words = id_of(creature, question), kept.get(question.text)
            # Of two creatures with one name, the first is meant.
            is_first = self._met.setdefault(called, question.text) == question.text
            if is_first and fold(called) in replies:
                words = meaning(self._rules, creature, question, replies[fold(called)])
                self._new[creature.name, question.text] = words
                self._taken.add(fold(called))
            # An answer in the words of other house rules leaves its question open under these.
            with suppress(OddsmithError):
                if words is not None:
                    creature = _as_the_users(answered(self._rules, creature, question, words))
        return creature

    def settled_meetings(self, roster: Roster, elsewhere: Find) -> list[Meeting]:
        """An adventure's meetings, with whoever the user has said is at each.

        They may also say how many there are of a creature that is met nowhere.
        """
        if not (roster.meetings or roster.is_an_adventure):
            return []
        title = title_for_answers(roster)
        said = dict(self._kept(title))
        alone = [each.meeting for each in by_themselves(roster, roster.meetings)]
        for key, reply in self._given.items():
            named = (it for it in (*roster.meetings, *alone) if fold(it.name) == fold(str(key)))
            if meeting := next(named, None) or room_named(roster, str(key)):
                words = who_is_meant(attendance(roster, meeting), reply, elsewhere)
                said[meeting.name] = self._new[title, meeting.name] = words
                self._taken.add(fold(str(key)))
        self._met |= {each.name: "" for each in roster.meetings if each.others}
        return [
            with_foes(each, from_words(said[each.name])) if each.name in said else each
            for each in (*roster.meetings, *(it for it in alone if it.name in said))
        ]

    def keep_given(self) -> None:
        """Keep the answers that were given, unless any of them is for no question that was met."""
        for key in self._given:
            if fold(str(key)) not in self._taken:
                known = (
                    f"There is {listed(list(self._met)[:12])}." if self._met else "None is open."
                )
                raise UnreadableError(f"There is no question called {quoted(str(key))}. {known}")
        if self._new:
            keep(self._rules, self._new)

    def _kept(self, owner: str) -> Mapping[str, str]:
        entry = self._library.entry(_entry_name(owner))
        return entry.answers if entry else {}


def _as_the_users(creature: Creature) -> Creature:
    *others, (text, words) = creature.readings
    return replace(creature, readings=(*others, (text, f"{words}, by your answer")))


def _entry_name(owner: str) -> str:
    return f"Answers for {owner or 'creatures with no name'}"[:LONGEST_NAME]
