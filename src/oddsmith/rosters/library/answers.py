"""A user's answers to a creature's questions. They are kept under its name, for each sentence."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from string import ascii_lowercase

from oddsmith import catalogue
from oddsmith.catalogue import ANSWERS, SpoiledEntryError, StoredEntry
from oddsmith.engine.answers import NOTHING, answered
from oddsmith.engine.contract import Creature, OpenQuestion
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError, located, of_kind
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.roster import LONGEST_NAME
from oddsmith.words import fold, listed, quoted, tidy

_TO_IGNORE = ("no", "n", "ignore", "ignoreit", "none", NOTHING)


def id_of(creature: Creature, question: OpenQuestion) -> str:
    """What a user calls a question, such as "Ghost Q2"."""
    return f"{creature.name} Q{question.number}".strip()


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


def keep(rules: Rules, answers: Mapping[tuple[str, str], str]) -> None:
    """Add to the library these words, each for a creature's name and a sentence of its notes."""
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
        self._met: dict[str, str] = {}
        self._new: dict[tuple[str, str], str] = {}

    def settled(self, creature: Creature) -> Creature:
        kept = self._kept(creature) if creature.questions else {}
        replies = {fold(str(key)): reply for key, reply in self._given.items()}
        for question in creature.questions:
            called, words = id_of(creature, question), kept.get(question.text)
            # Of two creatures with one name, the first is meant.
            is_first = self._met.setdefault(called, question.text) == question.text
            if is_first and fold(called) in replies:
                words = meaning(self._rules, creature, question, replies[fold(called)])
                self._new[creature.name, question.text] = words
            # An answer in the words of other house rules leaves its question open under these.
            with suppress(OddsmithError):
                if words is not None:
                    creature = _as_the_users(answered(self._rules, creature, question, words))
        return creature

    def keep_given(self) -> None:
        """Keep the answers that were given, unless any of them is for no question that was met."""
        for key in self._given:
            if fold(str(key)) not in map(fold, self._met):
                known = (
                    f"There is {listed(list(self._met)[:12])}." if self._met else "None is open."
                )
                raise UnreadableError(f"There is no question called {quoted(str(key))}. {known}")
        if self._new:
            keep(self._rules, self._new)

    def _kept(self, creature: Creature) -> Mapping[str, str]:
        entry = self._library.entry(_entry_name(creature.name))
        return entry.answers if entry else {}


def _as_the_users(creature: Creature) -> Creature:
    *others, (text, words) = creature.readings
    return replace(creature, readings=(*others, (text, f"{words}, by your answer")))


def _entry_name(creature: str) -> str:
    return f"Answers for {creature or 'creatures with no name'}"[:LONGEST_NAME]
