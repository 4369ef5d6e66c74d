"""Put a creature's English through the readers, in any game: its notes, and what a user types."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Generic, NamedTuple

from oddsmith.engine.contract import OpenQuestion
from oddsmith.engine.rules import AnyCreature
from oddsmith.errors import OddsmithError, UnreadableError
from oddsmith.games.abilities.traits import Trait
from oddsmith.games.stat_lines import split
from oddsmith.words import quoted

if TYPE_CHECKING:
    from oddsmith.games.abilities.prose import Reading, Subject

MOST_QUESTIONS = 12
_UNGUESSED = "What does this do in a fight?"


class Circumstance(NamedTuple):
    """A trait or move that holds only `where` something is given. `words` leave that out."""

    where: str
    words: str


class _Meaning(NamedTuple):
    words: str
    is_plain: bool


class English(NamedTuple, Generic[AnyCreature]):
    """A game's side of reading: it adds exact words to a creature, and describes one."""

    add: Callable[[AnyCreature, str], AnyCreature]
    subject: Callable[[AnyCreature], "Subject"]

    def read_plainly(self, creature: AnyCreature) -> tuple[AnyCreature, list["Reading"]]:
        """The creature with what its notes plainly say, and what was made of each sentence."""
        if not creature.not_counted or creature.readings or creature.questions:
            return creature, []
        from oddsmith.games.abilities import prose

        found = prose.read_notes(creature.not_counted, self.subject(creature))
        able, readings, left = creature, [], []
        for text, words, rest, _ in found:
            try:
                able = self.add(able, ", ".join(words)) if words else able
            except OddsmithError:
                words, rest = (), text  # such as a number past a limit
            readings += [(text, ", ".join(words))] if words else []
            left += [rest] if rest else []
        if readings:
            able = replace(able, not_counted=tuple(left), readings=tuple(readings))
        return able, found

    def add_typed(self, creature: AnyCreature, text: str) -> AnyCreature:
        """The creature with more abilities, given in our words or else in plain English."""
        try:
            return self.add(creature, text)
        except UnreadableError:
            for words, is_plain in self._meanings(creature, text):
                if words and (able := self._tried(creature, words)):
                    doubt = "" if is_plain else ", which is a guess"
                    told = f"has {quoted(text)} read as {words}{doubt}"
                    readings = (*able.readings, (text, words))
                    return replace(able, readings=readings, warnings=(*able.warnings, told))
            raise

    def _meanings(self, creature: AnyCreature, text: str) -> Iterator[_Meaning]:
        """What a typed text may come to: as a list of abilities, or else as one passage."""
        whole = self._meaning(creature, text)
        listed = [] if whole.is_plain else [self._meaning(creature, it) for it in split(text)]
        if all(it.words for it in listed) and any(it.is_plain for it in listed):
            yield _Meaning(", ".join(it.words for it in listed), all(it.is_plain for it in listed))
        yield whole

    def _meaning(self, creature: AnyCreature, text: str) -> _Meaning:
        from oddsmith.games.abilities import prose

        if self._tried(creature, text):
            return _Meaning(text, is_plain=True)
        subject = self.subject(creature)
        plain = prose.read_notes([text], subject)
        words = [word for reading in plain for word in reading.words]
        for rest in (reading.rest for reading in plain if reading.rest):
            guessed = (next(filter(None, it.readings), "") for it in prose.guesses(rest, subject))
            words += (self._plainest(creature, each) for each in guessed if each)
        return _Meaning(", ".join(words), all(it.words and not it.rest for it in plain))

    def questions_on_notes(self, creature: AnyCreature) -> Iterator[OpenQuestion]:
        """A question, not yet numbered, for each note that may change a fight."""
        notes = [note for note in creature.not_counted if not _is_a_scrap(note, creature.readings)]
        if not notes:
            return
        from oddsmith.games.abilities import prose

        subject, guessed = self.subject(creature), creature
        for text, asks, found in (it for note in notes for it in prose.guesses(note, subject)):
            readings = tuple(self._plainest(guessed, words) for words in found)
            tried = {words: self._tried(guessed, words) for words in readings}
            sound = tuple(it for it, able in tried.items() if able and (able != guessed or not it))
            if sound[1:]:
                guessed = tried[sound[0]] or guessed
                yield OpenQuestion(0, text, asks, sound)
            elif prose.sounds_grave(text) and not any(tried[it] for it in readings if it):
                yield OpenQuestion(0, text, _UNGUESSED, sound, is_grave=True)

    def _plainest(self, creature: AnyCreature, words: str) -> str:
        """The words without the quotation marks around a move's name, unless it needs them."""
        plain = words.replace('"', "")
        is_the_same = plain == words or self._tried(creature, plain) == self._tried(creature, words)
        return plain if is_the_same else words

    def _tried(self, creature: AnyCreature, words: str) -> AnyCreature | None:
        """The creature with these words, or None if these rules have no such words."""
        with suppress(OddsmithError):
            return self.add(creature, words) if words else creature
        return None


def with_questions(creature: AnyCreature, found: Iterable[OpenQuestion]) -> AnyCreature:
    """The creature with those of these questions that it has not been asked, each with a number."""
    questions = list(creature.questions)
    known = {each.text for each in questions} | {text for text, _ in creature.readings}
    for question in found:
        if question.text not in known and len(questions) < MOST_QUESTIONS:
            number = max((each.number for each in questions), default=0) + 1
            questions.append(question._replace(number=number))
            known.add(question.text)
    return replace(creature, questions=tuple(questions)) if questions else creature


def circumstances_of(traits: Iterable[Trait], given: Collection[str]) -> Iterator[Circumstance]:
    """Those of these traits that wait on a circumstance."""
    for trait in traits:
        if trait.circumstance not in ("", *given):
            yield Circumstance(trait.circumstance, str(trait._replace(circumstance="")))


def _is_a_scrap(note: str, readings: Sequence[tuple[str, str]]) -> bool:
    """Whether a note is only the end of a sentence that was read, and means nothing alone."""
    is_a_sentence = (note[:1].isupper() and note.endswith((".", "!"))) or note.startswith("its ")
    return not is_a_sentence and any(note.partition(";")[0] in text for text, _ in readings)


def questions_on(circumstances: Iterable[Circumstance]) -> Iterator[OpenQuestion]:
    """A question, not yet numbered, for each circumstance. The guess is that it does not hold."""
    by_place: dict[str, list[str]] = {}
    for where, words in circumstances:
        by_place.setdefault(where, []).append(words)
    for where, some in by_place.items():
        text = ", ".join(f"if {where}: {words}" for words in some)
        yield OpenQuestion(0, text, f"Is '{where}' true of this fight?", ("", ", ".join(some)))
