"""A character's spells, from wherever they are written, and those that are not counted."""

import re
from collections.abc import Iterable
from dataclasses import replace

from oddsmith.errors import LimitError, UnreadableError, within
from oddsmith.games.ogres.character import CASTING, Character, Entry, Spell
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spells import EXAMPLE, read_spell, words_of, write_spell
from oddsmith.games.stat_lines import LONGEST_LINE, split
from oddsmith.words import fold, tidy

MOST_SPELLS = 24
# A saved fight keeps a character as one stat line, which needs room for its other scores too.
_LONGEST = LONGEST_LINE * 2 // 3
_SPELLS = "spells"
LISTED = re.compile(r"spells ?\((.*)\)|spells?: ?(.*\))", re.I)
# A library or a saved fight keeps such a list only as a note.
_BY_LEVEL = re.compile(r"level ([1-9]) spells: (.+)")
_MAY_COUNT = re.compile(r"\([^()]*+\)|\(level \d", re.I)


def spells_noted(entries: Iterable[Entry]) -> list[str]:
    """What is not counted of a caster, until it has a spell that is."""
    return [_SPELLS] if any(entry.name.lower() == CASTING for entry in entries) else []


def written(character: Character) -> list[str]:
    """Its spells and traits, in the words of a stat line."""
    return [*map(write_spell, character.spells), *map(str, character.traits)]


def every_spell(character: Character) -> list[Spell]:
    """Its spells; and as bare rolls, those that its notes only list under a level."""
    lists = filter(None, map(_BY_LEVEL.fullmatch, character.not_counted))
    named = [(name.partition(" (")[0], int(it[1])) for it in lists for name in split(it[2])]
    bare = [Spell(name=name, level=level) for name, level in named if name]
    return list({fold(each.name): each for each in (*character.spells, *bare)}.values())


def with_piece(character: Character, piece: str, rules: OgresRules) -> Character:
    """The character with a stat line's spell, or the list that a spreadsheet's cell becomes."""
    listed = LISTED.fullmatch(piece)
    if listed and not re.match(r"level \d", listed[1] or "", re.I):
        return with_listed(character, [listed[1] or listed[2] or ""], rules)
    spell = read_spell(piece, words_of(rules))
    return learned(character, spell) if spell else _with_note(character, piece, [piece])


def with_listed(
    character: Character, lists: Iterable[str], rules: OgresRules | None, level: int = 0
) -> Character:
    """Each text has a spell or several, perhaps of one `level`. Any prose makes one note."""
    prose = []
    for text in map(tidy, lists):
        pieces = list(split(text)) if _MAY_COUNT.search(text) else []
        spells = [(piece, read_spell(piece, words_of(rules), level)) for piece in pieces]
        if not any(spell for _, spell in spells):
            prose += [text] if text else []
            continue
        for piece, spell in spells:
            character = learned(character, spell) if spell else character
            prose += [piece] if piece and not spell else []
    note = f"{f'level {level} spells' if level else 'spells'}: {', '.join(prose)}"
    return _with_note(character, note, prose) if prose else character


def learned(character: Character, spell: Spell) -> Character:
    if character.casting is None:
        raise UnreadableError(
            f"The spell {spell.name} needs a casting percentage. Add one, such as 'casting 65%'."
        )
    if any(fold(each.name) == fold(spell.name) for each in (*character.attacks, *character.spells)):
        raise UnreadableError(f"Two moves are called {spell.name}. Rename one.")
    within(len(character.spells) + 1, 1, MOST_SPELLS, "The number of spells")
    notes = tuple(note for note in character.not_counted if note != _SPELLS)
    character = replace(character, spells=(*character.spells, spell), not_counted=notes)
    if len(", ".join(written(character))) > _LONGEST:
        raise LimitError(f"A character's spells may have {_LONGEST:,} characters in all.")
    return character


def without_abilities(character: Character) -> Character:
    """The character with its spells and traits noted as not counted."""
    notes = (*([_SPELLS] if character.spells else []), *written(character), *character.not_counted)
    return replace(character, spells=(), traits=(), not_counted=notes)


def _with_note(character: Character, note: str, prose: list[str]) -> Character:
    # Bare names were never meant to be counted.
    tried = any("," in each.partition("(")[2] for each in prose)
    advice = f"has a spell with no effect in the words of the rules. Write it like {EXAMPLE}"
    warnings = tuple(dict.fromkeys((*character.warnings, advice))) if tried else character.warnings
    return replace(character, not_counted=(*character.not_counted, note), warnings=warnings)
