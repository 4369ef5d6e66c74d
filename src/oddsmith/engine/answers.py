"""Settle a creature's questions: by a user's answer, or for one fight by the best guesses."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from oddsmith.engine.contract import OpenQuestion
from oddsmith.engine.rules import AnyCreature, Rules

# What a sentence is said to be counted as, if the answer is to ignore it.
NOTHING = "nothing"


def answered(
    rules: Rules, creature: AnyCreature, question: OpenQuestion, words: str
) -> AnyCreature:
    """The creature with these abilities, or with "" none, in place of one of its questions."""
    able = _with_words(rules, creature, words)
    # Plain English is read into our words.
    told = [each for _, each in able.readings[len(creature.readings) :]] or [words or NOTHING]
    notes = (note.replace(question.text, "").strip() for note in creature.not_counted)
    return replace(
        able,
        not_counted=tuple(filter(None, notes)),
        readings=(*creature.readings, (question.text, ", ".join(told))),
        questions=tuple(each for each in creature.questions if each != question),
    )


def with_guesses(rules: Rules, creature: AnyCreature) -> AnyCreature:
    """The creature with the best guess at each of its questions, and notes that say so."""
    return _with_guesses(rules, creature) if creature.questions else creature


@lru_cache(maxsize=256)
def _with_guesses(rules: Rules, creature: AnyCreature) -> AnyCreature:
    able, notes = creature, creature.not_counted
    for _, text, _, (guess, *_), _ in creature.questions:
        able = _with_words(rules, able, guess)
        if guess:
            notes = tuple(
                it.replace(text, f"{text} (Played as {guess}, on a guess.)") for it in notes
            )
    return replace(able, not_counted=notes, questions=())


def guesses_played(creatures: Iterable[AnyCreature]) -> list[str]:
    """A warning for each of these creatures that enters a fight with abilities that are guessed."""
    warnings = []
    for creature in {each.name: each for each in creatures}.values():
        if words := [each.readings[0] for each in creature.questions if each.readings[0]]:
            name = creature.name or "A creature"
            warnings.append(f"{name} is played with {', '.join(words)}, on a guess at its notes.")
    return warnings


def _with_words(rules: Rules, creature: AnyCreature, words: str) -> AnyCreature:
    add = rules.game.add_abilities
    able: AnyCreature = add(creature, words, rules) if add and words else creature
    return able
