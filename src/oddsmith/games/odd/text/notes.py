"""Count what a creature's notes say, where they say it plainly."""

from collections.abc import Iterable
from dataclasses import replace

from oddsmith.errors import OddsmithError
from oddsmith.games.abilities.traits import BROAD_KINDS, Is, Trait
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.rules.kinds import tags_of
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text import stat_lines
from oddsmith.games.odd.text.edits import add_abilities


def read_notes(creature: Creature, rules: OddRules) -> Creature:
    # A name from a heading or a column was no part of the stat line.
    if stat_lines.names_a_detachment(creature.name):
        creature = replace(creature, detachment=True)
    if not creature.not_counted or creature.readings:
        return creature
    from oddsmith.games.odd.text import prose

    kinds = frozenset((*rules.options.type_chart, *tags_of(rules)))
    vocabulary = prose.Vocabulary(kinds, frozenset(rules.conditions()))
    attacks = [move.name for move in creature.moves if move.attack]
    found = prose.read_notes(creature.not_counted, creature.name, attacks, vocabulary)
    able, readings, left = creature, [], []
    for text, words, rest, _ in found:
        try:
            able = add_abilities(able, ", ".join(words), rules) if words else able
        except OddsmithError:
            words, rest = (), text  # such as a number past a limit
        readings += [(text, words)] if words else []
        left += [rest] if rest else []
    harmful = [kind for reading in found for kind in reading.harmful]
    told = [trait for trait in able.traits if trait not in creature.traits]
    traits = {str(trait): _with_ways_in(trait, harmful, told) for trait in able.traits}
    if not readings and tuple(traits.values()) == creature.traits:
        return creature
    return replace(
        able,
        traits=tuple(dict.fromkeys(traits.values())),
        not_counted=tuple(left),
        readings=tuple(
            (text, ", ".join(str(traits.get(word, word)) for word in words))
            for text, words in readings
        ),
    )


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


def may_matter(note: str) -> list[str]:
    from oddsmith.games.odd.text import prose

    return [sentence for sentence in prose.sentences(note) if prose.may_matter(sentence)]
