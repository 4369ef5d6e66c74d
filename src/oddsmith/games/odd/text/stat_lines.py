"""Stat lines of the Odd family: read as adventures print them, and written in one regular form."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from oddsmith.engine.contract import Column
from oddsmith.errors import OddsmithError, OtherGameError, UnreadableError, within
from oddsmith.games.abilities.phrases import MOST_USES
from oddsmith.games.abilities.trait_words import read_traits, split_circumstance, with_traits_whole
from oddsmith.games.abilities.traits import FEARLESS, STRUGGLES, Trait
from oddsmith.games.damage import DAMAGE
from oddsmith.games.odd.creature import SCORES, USUAL_SCORE, Creature, Move
from oddsmith.games.odd.dex.conversion import MOST_LEVEL
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.armor import with_armor_summed, without_armor
from oddsmith.games.odd.text.move_details import words_of
from oddsmith.games.odd.text.moves import read_moves, write_move
from oddsmith.games.odd.text.spell_lists import spell_move, with_spells_written
from oddsmith.games.stat_lines import Scores, StatLine
from oddsmith.words import listed, one_of

MOST_HP, MOST_SCORE, MOST_MOVES = 10_000, 100, 24

PRINTED_SCORES = Scores(
    {
        "HP": "hp|hit points?|hit protection",
        "Armor": "armou?r",
        "STR": "strength|str",
        "DEX": "dexterity|dex",
        "WIL": "willpower|will?|charisma|cha|ctrl",
    }
)
_TYPES = re.compile(r"(\w+(?: ?/ ?\w+)*)[ -]types?|types?:? (\w+(?: ?/ ?\w+)*)", re.I)
_LEVEL = re.compile(r"L(\d{1,9})")
_UNARMORED = re.compile(r"\b(?:no|without) armou?r\b(?=\s*(?:[,;.|]|$))", re.I)
# A spreadsheet's Type may be fire, which is a rule, or undead, which is a note.
_PERHAPS_TYPE = "Type? "

COLUMNS = (
    Column("HP|Hit points|Hit protection|Health", "{} HP", number=True),
    Column("Armor|Armour|Arm", "{} Armor", number=True, optional=True),
    Column("STR|Strength", "{} STR", number=True),
    Column("DEX|Dexterity", "{} DEX", number=True),
    Column("WIL|Will|Willpower|CHA|Charisma|CTRL", "{} WIL", number=True),
    Column("Types|Elemental type", "{} type"),
    Column("Type", _PERHAPS_TYPE + "{}"),
    Column("Attack|Attacks|Atk|Weapon|Weapons|Move|Moves", "{}"),
    Column("Damage|Dmg|Die|Damage die", "({})"),
    Column("Detachment", "detachment"),
)


class Pieces(NamedTuple):
    """All of a stat line but its name and scores. `worn` is the Armor of the gear that it lists."""

    types: list[str]
    traits: list[Trait]
    moves: list[Move]
    detachment: bool
    worn: int
    asides: list[str]
    level: int


def whole_pieces(pieces: Iterable[str], rules: OddRules) -> list[str]:
    """The pieces between commas, joined where they are one trait, and with spells as moves."""

    def is_a_rule(piece: str) -> bool:
        is_gear = without_armor(piece).armor and not spell_move(piece, rules)
        return bool(
            _traits(piece, rules) or _TYPES.fullmatch(piece) or _is_a_crowd(piece) or is_gear
        )

    return with_spells_written(with_traits_whole(pieces, words_of(rules)), rules, is_a_rule)


def read_pieces(pieces: Iterable[str], rules: OddRules) -> Pieces:
    chart = rules.options.type_chart
    types: list[str] = []
    traits, others, special, detachment, worn = [], [], [], False, 0
    level = 0
    for piece in whole_pieces(pieces, rules):
        if piece.startswith(_PERHAPS_TYPE):
            names = piece.removeprefix(_PERHAPS_TYPE).lower().replace(" ", "").split("/")
            if all(name in chart for name in names):
                types += names
            else:
                others.append(piece.replace("?", ":", 1))
        elif typed := _TYPES.fullmatch(piece):
            types += (one_of(name, chart, "type") for name in (typed[1] or typed[2]).split("/"))
        elif leveled := _LEVEL.fullmatch(piece):
            level = within(int(leveled[1]), 1, MOST_LEVEL, "A level")
        elif _is_a_crowd(piece):
            detachment = True
        elif found := _traits(piece, rules):
            traits += found
        elif moves := _in_a_circumstance(piece, rules):
            special += moves
        else:
            armor, rest = without_armor(piece)
            worn += armor
            others += [rest] if rest else []
    moves, asides = read_moves(others, rules)
    moves = _with_uses_pooled(moves + special)
    within(len(moves), 0, MOST_MOVES, "The number of moves")
    within(len(traits), 0, MOST_MOVES, "The number of traits")
    return Pieces(types, traits, moves, detachment, worn, asides, level)


def _is_a_crowd(piece: str) -> bool:
    return piece.lower().strip("()") in ("detachment", "a detachment")


def _in_a_circumstance(piece: str, rules: OddRules) -> list[Move]:
    """The moves of a piece such as `if mounted: lance (d10)`, if all of it is understood."""
    circumstance, rest = split_circumstance(piece)
    moves, asides = read_moves([rest], rules) if circumstance else ([], [])
    return [] if asides else [replace(move, circumstance=circumstance) for move in moves]


def _with_uses_pooled(moves: list[Move]) -> list[Move]:
    """Uses are counted by a move's name, so two bombs are one bomb with two uses."""
    pooled: list[Move] = []
    for move in moves:
        namesake = next((each for each in pooled if each.uses and each.name == move.name), None)
        if not (move.uses and namesake):
            pooled.append(move)
        elif replace(move, uses=namesake.uses, spent=namesake.spent) == namesake:
            uses = within(namesake.uses + move.uses, 1, MOST_USES, "The number of uses")
            pooled[pooled.index(namesake)] = replace(
                move, uses=uses, spent=namesake.spent + move.spent
            )
        else:
            raise UnreadableError(f"Two limited moves are called {move.name}. Rename one.")
    return pooled


def _traits(piece: str, rules: OddRules) -> list[Trait]:
    if piece.endswith(")") != piece.startswith("("):
        return []
    table = rules.conditions()
    protections = (each for condition in table.values() for each in condition.spares)
    spared = [*table, *(each.removeprefix("immune to ") for each in protections)]
    return read_traits(piece, words_of(rules), spared)


def read(text: str, rules: OddRules) -> Creature:
    line = PRINTED_SCORES.take_apart(with_armor_summed(_UNARMORED.sub("0 Armor", text)))
    line.check()
    if "HP" not in line.scores:
        raise OtherGameError("The line gives no HP. Write it like '6 HP, 12 STR, bite (d8)'.")
    types, traits, moves, detachment, worn, asides, level = read_pieces(line.pieces, rules)
    # Among creatures without types, the word more likely means venom.
    for move in () if types else moves:
        if move.type == "poison" and not move.riders:
            asides.append(f"{move.name}: poison is taken for a type, so nobody is poisoned")
    name, grouped = re.subn(r"\s*\(detachment\)", "", line.name, flags=re.I)
    missing = [score for score in ("STR", "DEX", "WIL") if score not in line.scores]
    warnings = [f"has no {listed(missing, 'or')}; {USUAL_SCORE} is used"] if missing else []
    warnings += line.warnings

    def score(label: str, least: int = 0) -> int:
        return within(line.scores.get(label, USUAL_SCORE), least, MOST_SCORE, label)

    creature = Creature(
        name=name,
        hp=within(line.scores["HP"], 0, MOST_HP, "HP"),
        armor=within(line.scores.get("Armor", worn), 0, MOST_SCORE, "Armor"),
        strength=score("STR", 1),
        dex=score("DEX"),
        wil=score("WIL"),
        types=tuple(dict.fromkeys(types)),
        moves=tuple(moves),
        detachment=detachment or bool(grouped) or names_a_detachment(name),
        traits=tuple(dict.fromkeys(traits)),
        level=level,
        not_counted=tuple(asides),
        warnings=tuple(warnings),
    )
    return creature.with_full(full_scores(line))


def full_scores(line: StatLine) -> dict[str, int]:
    """The full scores that a line gives beside its current ones, by their parts."""
    most = {"HP": MOST_HP, **dict.fromkeys(SCORES, MOST_SCORE)}
    given = (score for score in most if score in line.full)
    return {SCORES.get(it, "hp"): within(line.full[it], 0, most[it], f"Full {it}") for it in given}


def names_a_detachment(name: str) -> bool:
    return re.search(r"^(?:a )?detachment of |[ (]detachment\)?$", name, re.I) is not None


def is_stat_line(text: str) -> bool:
    """Prose may mention a score. A stat line gives two, or gives HP and little else."""
    if not PRINTED_SCORES.mentioned_in(text):
        return False
    try:
        line = PRINTED_SCORES.take_apart(text)
    except OddsmithError:
        return len(re.findall(r"\d ?(?:hp|str|dex|wil)|(?:hp|str|dex|wil):? ?\d", text, re.I)) > 1
    armed = any(
        re.search(rf"\({DAMAGE}|^{DAMAGE} |^\w+ {DAMAGE}$", piece, re.I)
        for piece in line.pieces[:2]
    )
    if line.in_a_sentence or re.search(r"(?<!\w)\+\d+ (?:hp|str|dex|wil)", text, re.I):
        return "HP" in line.scores and (len(line.scores) > 3 or (armed and len(line.scores) > 1))
    is_short = len(line.name.split()) <= 5
    if len(line.scores) > 1 or (line.scores and line.faults):
        return "HP" in {*line.scores, *line.faults} or is_short
    named = not line.name or re.search(r"[:\t]| [-–—] ", text) is not None
    if "HP" in line.scores:
        plain = not line.pieces and ":" not in line.name and is_short
        return (armed and (is_short or "(" in text[:-1])) or (named and plain)
    return armed and named and "HP" in line.faults


def write(creature: Creature) -> str:
    pieces = [f"{creature.out_of('hp')} HP"]
    if creature.armor:
        pieces.append(f"{creature.armor} Armor")
    pieces += (f"{creature.out_of(part)} {score}" for score, part in SCORES.items())
    if creature.types:
        pieces.append(f"{'/'.join(creature.types)} type")
    if creature.level:
        pieces.append(f"L{creature.level}")
    pieces += map(write_move, creature.moves)
    pieces += map(str, creature.traits)
    if creature.detachment:
        pieces.append("detachment")
    return ", ".join(pieces)


def abilities(creature: Creature) -> list[str]:
    moves = (write_move(move) for move in creature.moves if move.is_an_ability)
    mindless = [] if creature.full_of("wil") or FEARLESS in creature.traits else [str(FEARLESS)]
    return [*moves, *(str(each) for each in creature.traits if each != STRUGGLES), *mindless]


def describe(creature: Creature, rules: OddRules) -> dict[str, object]:
    def described(move: Move) -> dict[str, object]:
        damage = str(move.damage or move.flat) if move.damage or move.flat else None
        return {"name": move.name, "damage": damage, "usable": move.usable}

    return {
        "hp": creature.hp,
        "armor": creature.armor,
        "str": creature.strength,
        "dex": creature.dex,
        "wil": creature.wil,
        "full": {
            score.lower(): creature.full_of(it) for score, it in {"HP": "hp", **SCORES}.items()
        },
        "types": list(creature.types),
        "level": creature.level or None,
        "moves": [described(move) for move in rules.moves(creature)],
        "detachment": creature.detachment,
    }
