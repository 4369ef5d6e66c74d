"""Change a character: add a spell, as in `Cultist + hex (level 1, blinded)`, or set damage."""

import re
from collections.abc import Collection
from dataclasses import replace

from oddsmith.engine.options import whole
from oddsmith.errors import UnreadableError, within
from oddsmith.games.damage import read_amount
from oddsmith.games.ogres.character import CASTING, MOST_BONUS, Character, Entry, checked_percent
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spellbook import learned
from oddsmith.games.ogres.text.spells import EXAMPLE, read_spell, words_of
from oddsmith.games.ogres.text.stat_lines import MOST_ATTACKS
from oddsmith.games.ogres.text.traits import with_attacks_counted, with_traits, without_traits
from oddsmith.games.stat_lines import split
from oddsmith.words import fold, listed, quoted, tidy

_CASTING = re.compile(r"casting:? (\d{1,9}) ?%", re.I)


def add_words(character: Character, text: str, rules: OgresRules) -> Character:
    """A casting percentage, or a spell of a name that it knows, replaces the one that it has."""
    traits, pieces = without_traits(filter(None, split(with_attacks_counted(tidy(text)))), rules)
    character = with_traits(character, traits)
    for piece in sorted(pieces, key=lambda piece: not _CASTING.fullmatch(piece)):
        if casting := _CASTING.fullmatch(piece):
            entry = Entry(CASTING, checked_percent(int(casting[1])), True)
            old = None if character.casting is None else character.entry(CASTING)
            others = (each for each in character.entries if each != old)
            character = replace(character, entries=(*others, entry))
        elif found := re.fullmatch(r"attacks (\d{1,9})", piece, re.I):
            times = within(int(found[1]), 1, MOST_ATTACKS, "The number of attacks")
            attacks = tuple(replace(each, times=times) for each in character.attacks)
            character = replace(character, attacks=attacks)
        elif spell := read_spell(piece, words_of(rules)):
            kept = tuple(each for each in character.spells if fold(each.name) != fold(spell.name))
            character = learned(replace(character, spells=kept), spell)
        else:
            raise UnreadableError(
                f"{quoted(piece)} is no spell or trait. "
                f"Write it like {EXAMPLE}, casting 65% or when struck: 2 damage."
            )
    return character


def with_damage(
    character: Character, moves: Collection[str], text: str, rules: OgresRules
) -> Character:
    """Spells change only if no attack is among the moves, since a bonus is not an amount."""
    if any(attack.name in moves for attack in character.attacks):
        bonus = whole(text, -MOST_BONUS, MOST_BONUS, "An attack's damage is a bonus, so it")
        attacks = (
            replace(each, damage=bonus) if each.name in moves else each
            for each in character.attacks
        )
        return replace(character, attacks=tuple(attacks))
    chosen = [spell for spell in character.spells if spell.name in moves and spell.damage]
    if not chosen:
        raise UnreadableError(f"There is no damage in {listed(moves, 'or')}. Name an attack.")
    spells = (
        replace(each, damage=read_amount(text)) if each in chosen else each
        for each in character.spells
    )
    return replace(character, spells=tuple(spells))
