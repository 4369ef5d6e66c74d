"""Read the traits and triggers that a character's notes, or a user, give in plain English."""

from functools import partial
from typing import TYPE_CHECKING

from oddsmith.games.abilities.english import English, circumstances_of, questions_on, with_questions
from oddsmith.games.ogres.character import Character
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.edits import add_words

if TYPE_CHECKING:
    from oddsmith.games.abilities.prose import Subject


def read_notes(character: Character, rules: OgresRules) -> Character:
    """The character with a question for each circumstance that is not given.

    A sheet's notes are left unread, since they speak of this game's own rolls and powers.
    """
    waiting = circumstances_of(character.traits, rules.options.given)
    return with_questions(character, questions_on(waiting))


def add_abilities(character: Character, text: str, rules: OgresRules) -> Character:
    """The character with more spells or traits. A trait may be given in plain English."""
    return _english(rules).add_typed(character, text)


def _english(rules: OgresRules) -> English[Character]:
    return English(partial(add_words, rules=rules), partial(_subject, rules))


def _subject(rules: OgresRules, character: Character) -> "Subject":
    from oddsmith.games.abilities import prose

    words = prose.Vocabulary(frozenset(("magic", "ranged")), frozenset(rules.conditions()))
    dice = {attack.name: "" for attack in character.attacks}
    return prose.Subject(character.name, dice, words, main_attack=character.attacks[0].name)
