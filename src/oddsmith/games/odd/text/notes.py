"""Read a creature's notes, and abilities that are typed in plain English."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress
from typing import TYPE_CHECKING

from oddsmith.games.abilities.english import (
    Circumstance,
    English,
    circumstances_of,
    questions_on,
    with_questions,
)
from oddsmith.games.abilities.traits import BROAD_KINDS, Is, Trait
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.dex.abilities import (
    ABILITY,
    ability_named,
    could_act,
    is_from_the_games,
    with_ability,
)
from oddsmith.games.odd.dex.facts import all_moves
from oddsmith.games.odd.rules.kinds import tags_of
from oddsmith.games.odd.rulings import USUAL_SPELLS, USUAL_WEAPONS
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text import edits, stat_lines
from oddsmith.games.odd.text.moves import write_move
from oddsmith.games.odd.text.spell_lists import spell_move
from oddsmith.games.stat_lines import is_from_the_table
from oddsmith.words import fold

if TYPE_CHECKING:
    from oddsmith.games.abilities.prose import Subject, Vocabulary

_USUAL_KINDS = (*USUAL_WEAPONS, "magic", "silver", "ranged", "fire", "cold", "acid", "poison")
_HOW_IT_IS_CARRIED = (": bulky", ": petty")


def read_notes(creature: Creature, rules: OddRules) -> Creature:
    """The creature with what its notes plainly say, and with questions on what they may."""
    # A name from a heading or a column was no part of the stat line.
    if stat_lines.names_a_detachment(creature.name):
        creature = replace(creature, detachment=True)
    # What a move from the dex has lost is data, and no prose to guess at.
    in_the_dex = (all_moves().get(fold(move.name)) for move in creature.moves if creature.types)
    lost = [move.note_of_loss for move in in_the_dex if move]
    notes = tuple(
        note
        for note in creature.not_counted
        if is_from_the_games(note) or is_from_the_table(note) or note in lost
    )
    readings = tuple(each for each in creature.readings if is_from_the_games(each[0]))
    if not (notes or readings):
        return _with_prose_read(creature, rules)
    prose_only = replace(
        creature,
        not_counted=tuple(each for each in creature.not_counted if each not in notes),
        readings=tuple(each for each in creature.readings if each not in readings),
    )
    able = _with_prose_read(prose_only, rules)
    return replace(able, not_counted=able.not_counted + notes, readings=readings + able.readings)


def _with_prose_read(creature: Creature, rules: OddRules) -> Creature:
    english = _english(rules)
    able, found = english.read_plainly(creature)
    if found:
        able = _with_wards_opened(able, creature, [kind for it in found for kind in it.harmful])
    on_circumstances = questions_on(_circumstances(able, rules))
    return with_questions(able, [*english.questions_on_notes(able), *on_circumstances])


def add_abilities(creature: Creature, text: str, rules: OddRules) -> Creature:
    """The creature with more abilities. A move that a question guessed at is then settled."""
    ability = ability_named(text) if creature.types or rules.preset == "oddish" else None
    if ability:
        return with_ability(creature, ability, rules)
    able = _english(rules).add_typed(creature, text)
    new = [f"{it.name.lower()} (" for it in able.moves[len(creature.moves) :]]
    is_open = [not any(it.startswith(tuple(new)) for it in q.readings) for q in able.questions]
    settled = [
        (it.text, text) for it, stays in zip(able.questions, is_open, strict=True) if not stays
    ]
    return replace(
        able,
        questions=tuple(compress(able.questions, is_open)),
        readings=(*able.readings, *settled),
    )


def may_matter(note: str) -> list[str]:
    """The parts of a note that could change a fight, whoever has it."""
    if is_from_the_games(note):
        return [note] if could_act(note.removeprefix(ABILITY)) else []
    from oddsmith.games.abilities import prose

    words = prose.Vocabulary(frozenset(_USUAL_KINDS), frozenset(), dict.fromkeys(USUAL_SPELLS, "?"))
    return prose.may_matter(note, prose.Subject("", {"attack": "d6"}, words, main_attack="attack"))


def left_out(creature: Creature, rules: OddRules) -> list[str]:
    """The details of its moves that are no rule, such as what a move from the dex has lost."""
    labels = tuple(f"{move.name}: " for move in creature.moves)
    notes = (note for note in creature.not_counted if note.startswith(labels))
    return [note for note in notes if not note.endswith(_HOW_IT_IS_CARRIED)]


def _english(rules: OddRules) -> English[Creature]:
    return English(partial(edits.add_words, rules=rules), partial(_subject, rules))


def _subject(rules: OddRules, creature: Creature) -> "Subject":
    from oddsmith.games.abilities import prose
    from oddsmith.games.abilities.prose.splitting import labelled

    attacks = [move for move in creature.moves if move.attack and not move.is_from_the_dex]
    steady = [move for move in attacks if move.damage and not move.uses]
    main = max(steady, key=lambda move: move.damage.mean if move.damage else 0, default=None)
    weaknesses = (trait for trait in creature.traits if trait.being == Is.WEAK)
    labels = (found.label for found in map(labelled, creature.not_counted) if found)
    return prose.Subject(
        creature.name,
        {move.name: str(move.damage or "") for move in attacks},
        _vocabulary(rules),
        main_attack=main.name if main else "",
        other_moves=frozenset(it.name.lower() for it in creature.moves if it not in attacks),
        armor=creature.armor,
        is_warded=any(trait.wards_off_weapons for trait in creature.traits),
        ways_in=[kind for trait in weaknesses for kind in trait.kinds],
        described=frozenset(labels),
    )


@lru_cache(maxsize=16)
def _vocabulary(rules: OddRules) -> "Vocabulary":
    from oddsmith.games.abilities import prose

    kinds = frozenset((*rules.options.type_chart, *tags_of(rules)))
    spells = {name: spell_move(name, rules) for name in rules.options.spells}
    return prose.Vocabulary(kinds, frozenset(rules.conditions()), spells)


def _circumstances(creature: Creature, rules: OddRules) -> Iterator[Circumstance]:
    closed = ("", *rules.options.given)
    for move in creature.moves:
        if move.circumstance not in closed:
            yield Circumstance(move.circumstance, write_move(replace(move, circumstance="")))
    yield from circumstances_of(creature.traits, rules.options.given)


def _with_wards_opened(able: Creature, as_written: Creature, harmful: list[str]) -> Creature:
    told = [trait for trait in able.traits if trait not in as_written.traits]
    traits = {str(trait): _with_ways_in(trait, harmful, told) for trait in able.traits}
    readings = (
        (text, ", ".join(str(traits.get(word, word)) for word in words.split(", ")))
        for text, words in able.readings
    )
    return replace(able, traits=tuple(dict.fromkeys(traits.values())), readings=tuple(readings))


def _with_ways_in(trait: Trait, harmful: Iterable[str], told: Iterable[Trait]) -> Trait:
    """A ward against ordinary weapons, except for each kind that the notes say gets through.

    Besides the `harmful`, a weakness gets through; and what is only resisted, through an immunity.
    """
    if not trait.wards_off_weapons:
        return trait
    passing = (Is.WEAK, Is.RESISTANT) if trait.being == Is.IMMUNE else (Is.WEAK,)
    named = [*harmful, *(kind for each in told if each.being in passing for kind in each.kinds)]
    needless = (*BROAD_KINDS, "ranged", *trait.kinds, "magic" if "mundane" in trait.kinds else "")
    ways_in = (kind for kind in named if kind not in needless)
    return trait._replace(excepted=tuple(dict.fromkeys((*trait.excepted, *ways_in))))
