"""Change a creature: add an ability, as in `Basilisk + gaze (WIL save or out)`, or set damage."""

import re
from collections.abc import Collection
from dataclasses import replace

from oddsmith.errors import UnreadableError, within
from oddsmith.games.abilities.traits import STRUGGLES, Is, Trait
from oddsmith.games.damage import DAMAGE, read_damage
from oddsmith.games.odd.creature import SCORES, UNARMED, Creature, Move, with_riders
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.move_details import details_of
from oddsmith.games.odd.text.moves import write_move
from oddsmith.games.odd.text.stat_lines import (
    MOST_MOVES,
    MOST_SCORE,
    PRINTED_SCORES,
    full_scores,
    read_pieces,
    whole_pieces,
)
from oddsmith.games.odd.text.warnings import advice
from oddsmith.words import fold, listed, quoted

_FIELDS = {"HP": "hp", "Armor": "armor", **SCORES}


def add_words(creature: Creature, text: str, rules: OddRules) -> Creature:
    """The creature with more abilities, in our words.

    A move that it has gains the details given, or is replaced if they start with damage or `only`.
    """
    line = PRINTED_SCORES.take_apart(f"{creature.hp} HP, {text}")
    given = {"HP"}.intersection(line.repeated) | (line.scores.keys() - {"HP"})
    unchanged = {part: most for part, most in creature.full if part not in map(_FIELDS.get, given)}
    scores = {score: getattr(creature, field) for score, field in _FIELDS.items()} | line.scores
    checked = rules.game.read(", ".join(f"{n} {score}" for score, n in scores.items()), rules)
    creature = replace(creature, **{field: getattr(checked, field) for field in _FIELDS.values()})
    creature = creature.with_full(unchanged | full_scores(line))
    for piece in whole_pieces(line.pieces, rules):
        for each in _as_whole_moves(piece, creature):
            creature = _with_piece(creature, each, piece, rules)
    return creature


def _as_whole_moves(piece: str, creature: Creature) -> list[str]:
    if re.match(r"critical\b", piece, re.I):
        attacks = [move for move in creature.moves if move.attack] or [UNARMED]
        return [_with_details(move, piece) for move in attacks]
    found = re.fullmatch(r"([^()]+)\((.*)\)", piece)
    if found and found[2].startswith("only "):
        return [f"{found[1]}({found[2].removeprefix('only ')})"]
    if found and not re.match(rf"(?:{DAMAGE}|\d+)(?:,|$)", found[2], re.I):
        for move in creature.moves:
            if fold(move.name) == fold(found[1]):
                return [_with_details(move, found[2])]
    return [piece]


def _with_details(move: Move, details: str) -> str:
    return f"{write_move(move)[:-1]}, {details})"


def _with_piece(creature: Creature, piece: str, as_typed: str, rules: OddRules) -> Creature:
    types, traits, moves, detachment, worn, asides, level = read_pieces([piece], rules)
    if asides:
        raise UnreadableError(f"{quoted(asides[0])} is no ability.{advice(as_typed, rules)}")
    known = list(creature.moves)
    for move in moves:
        same = (at for at, each in enumerate(known) if _called(each) == _called(move))
        at = next(same, len(known))
        known[at : at + 1] = [move]
    within(len(known), 0, MOST_MOVES, "The number of moves")
    # A new amount takes the place of the old.
    amounts = {_sort_of(it) for it in traits if it.being in (Is.REGENERATING, Is.QUICK)}
    kept = [each for each in creature.traits if _sort_of(each) not in amounts]
    return replace(
        creature,
        armor=within(creature.armor + worn, 0, MOST_SCORE, "Armor"),
        types=tuple(dict.fromkeys((*creature.types, *types))),
        traits=tuple(dict.fromkeys((*kept, *traits))),
        moves=tuple(known),
        detachment=creature.detachment or detachment,
        level=level or creature.level,
    )


def _sort_of(trait: Trait) -> tuple[Is, str, str]:
    return trait.being, trait.score, trait.circumstance


def _called(move: Move) -> tuple[str, str]:
    return fold(move.name), move.circumstance


def with_damage(creature: Creature, moves: Collection[str], text: str, rules: OddRules) -> Creature:
    damage = read_damage(text)
    known = list(creature.moves)
    is_unarmed = any(move.name == UNARMED.name for move in rules.moves(creature))
    if is_unarmed and UNARMED not in known and UNARMED.name in moves:
        known.append(UNARMED)
    chosen = [move for move in known if move.name in moves and move.damage]
    if not chosen:
        raise UnreadableError(f"There is no damage die in {listed(moves, 'or')}. Name an attack.")
    changed = (replace(move, damage=damage) if move in chosen else move for move in known)
    return replace(creature, moves=tuple(changed))


def without_abilities(creature: Creature) -> Creature:
    """The creature with only its dice and stage changes. The rest is noted as not counted."""
    moves, notes = [], []
    for move in creature.moves:
        plain = _plain_part(move) if move.is_an_ability else move
        moves += [plain] if plain else []
        if plain is None:
            notes.append(write_move(move))
        elif lost := [each for each in details_of(move) if each not in details_of(plain)]:
            notes.append(f"{move.name}: {', '.join(lost)}")
    notes += [*(str(each) for each in creature.traits if each != STRUGGLES), *creature.not_counted]
    return replace(creature, moves=tuple(moves), traits=(), readings=(), not_counted=tuple(notes))


def _plain_part(move: Move) -> Move | None:
    shifts = tuple(rider for rider in move.riders if rider.sure_shift)
    if move.circumstance or not (move.damage or shifts):
        return None
    return with_riders(replace(move, flat=0, uses=0, spent=0), shifts)
