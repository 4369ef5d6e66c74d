"""Short stat lines: `Hunter: 12 Vitality, AC 5, attack +4, damage +2`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from oddsmith.engine.contract import Column
from oddsmith.errors import OddsmithError, OtherGameError, UnreadableError, within
from oddsmith.games.ogres.character import (
    MOST_AC,
    Attack,
    Character,
    Entry,
    checked_bonus,
    checked_percent,
)
from oddsmith.games.ogres.rules.tasks import damage_as_a_die, damage_in_words
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.facts import COMBAT
from oddsmith.games.ogres.text.spellbook import LISTED, spells_noted, with_piece, written
from oddsmith.games.ogres.text.spells import is_spell, write_spell
from oddsmith.games.ogres.text.traits import with_attacks_counted, without_traits
from oddsmith.games.ogres.vocabulary import (
    ABILITIES,
    CONDITION,
    FIELDS,
    NAME,
    SCORES,
    STORY,
    reach_of,
    save_name,
    written_name,
)
from oddsmith.games.stat_lines import StatLine, hide
from oddsmith.toml_text import LOST_LINE_BREAKS
from oddsmith.words import fold, plain_dashes, quoted, tidy

MOST_VITALITY, MOST_ATTACKS = 10_000, 10
NO_ATTACK = "has no attack bonus; +0 is used"

_ATTACK = re.compile(rf"{NAME} ?\(attack ([-+]?\d{{1,9}})(?:, damage ([-+]?\d{{1,9}}))?\)", re.I)
_ENTRY = re.compile(rf"{NAME}:? (?:(\d{{1,9}})%|([-+]\d{{1,9}}))")
_NAMED_SAVE = re.compile(
    r"(?<=[,;] )saves?:? ([-+]\d{1,9}) (?:to|vs\.?|versus|against) (?!all\b)([a-z ]{1,40}+)", re.I
)
_AT_TIMES = re.compile(
    rf"(?<=[,;] )(?:attack|damage):? [-+]\d{{1,9}} (?:{CONDITION})\b[^,;()\"]*+(?![()])", re.I
)
_TOML = re.compile(r"""\bname ?= ?["“']|\[(?:tier_bonuses|abilities)\]""", re.I)
_LEVEL_LAST = re.compile(r"(.*?)[, ]{0,2}level ?[:=]? ?(\d{1,3})", re.I)
# Some boxes join lines with no space, as in MaraSTR 16.
_WORD_START = r"(?:\b|(?-i:(?=[A-Z])))"
# What a sheet gives a line of its own, and no name holds.
_SHEET_LINE = re.compile(
    rf"=|\d%|(?<!\w)[-+]\d|{_WORD_START}(?:name|skills|gear|notes|{'|'.join(STORY)}):"
    rf"|\s(?:class|race)\s|.level:? ?(?:\d|$)|{_WORD_START}(?:{'|'.join(ABILITIES)}):? \d",
    re.I,
)
_ONE_SKILL = re.compile(r"(?!(?:class|race|melee|ranged)\b)[^\d:=]+:? (?:\d+%|[-+]\d+)", re.I)

COLUMNS = (
    Column("Vitality|Vit|HP|Hit points", "{} Vitality", number=True),
    Column("AC|Armor Class|Armour Class|Defense Value|Defence Value|DV", "AC {}", number=True),
    Column("Attack|Attack bonus|To hit", "attack {}", number=True, optional=True),
    Column("Damage|Damage bonus|Dmg", "damage {}", number=True, optional=True),
    Column("Saves|Save", "saves {}", number=True, optional=True),
    Column("Attacks|Number of attacks", "attacks {}", number=True, optional=True),
    Column("Casting", "casting {}%", number=True, optional=True),
    Column("Level", "level {}", number=True, optional=True),
    Column("Spells|Spell", "spells ({})"),
)

# The ability whose bonus Melee Combat, or Ranged Combat, adds to damage.
DAMAGE_FROM = {"melee": "strength", "ranged": "dexterity"}


def read(text: str, rules: OgresRules) -> Character:
    if _TOML.search(text):
        raise UnreadableError(f"This is a TOML sheet. {LOST_LINE_BREAKS}")
    # A bonus that is only for some rolls must not be taken for the score of that name.
    text = _NAMED_SAVE.sub(
        lambda it: f"{save_name(it[2])} {it[1]}", _AT_TIMES.sub(r'"\g<0>"', text)
    )
    line = SCORES.take_apart(with_attacks_counted(text))
    name, level = _name_and_level(text, line)
    line.check()
    meant_for_us = "AC" in line.scores or "vitality" in text.lower()
    for score in ("Vitality", "AC"):
        if score not in line.scores:
            raise (UnreadableError if meant_for_us else OtherGameError)(
                f"The line gives no {score}. Write it like '12 Vitality, AC 5, attack +4'."
            )
    times = within(line.scores.get("attacks", 1), 1, MOST_ATTACKS, "The number of attacks")

    def attack(name: str, bonus: int, damage: int) -> Attack:
        return Attack(
            name=name, bonus=checked_bonus(bonus), damage=checked_bonus(damage), times=times
        )

    attacks, asides, spells = [], [], []
    entries = (
        [Entry("saves", checked_bonus(line.scores["saves"]))] if "saves" in line.scores else []
    )
    damages = dict.fromkeys(DAMAGE_FROM, line.scores.get("damage", 0))
    bare: list[Entry] = []
    traits, pieces = without_traits(line.pieces, rules)
    for piece in pieces:
        if found := _ATTACK.fullmatch(piece):
            attacks.append(attack(found[1] or found[2], int(found[3]), int(found[4] or 0)))
        elif found := re.fullmatch(r"level (\d{1,3})", piece, re.I):
            level = int(found[1])
        elif found := _ENTRY.fullmatch(piece):
            value = checked_bonus(int(found[4])) if found[4] else checked_percent(int(found[3]))
            entry = Entry(found[1] or found[2], value, not found[4])
            field = FIELDS.get(fold(found[2])) if found[2] and found[4] else None
            if field in DAMAGE_FROM:
                bare.append(entry._replace(name=field))
            elif field in ("melee_damage", "ranged_damage"):
                damages[reach_of(entry.name)] = value
            else:
                entries.append(entry)
        elif LISTED.fullmatch(piece) or is_spell(piece):
            spells.append(piece)
        elif re.fullmatch(r"(?:damage|attacks?|saves?):? \S+", piece, re.I):
            raise UnreadableError(f"{quoted(piece)} needs a whole number, as in 'damage +2'.")
        else:
            asides.append(piece)
    if "damage" not in line.scores:
        for piece, reach, bonus in list(_trained(asides, entries)):
            damages[reach] = damages[reach] or bonus
            asides.remove(piece)
    has_plain = "attack" in line.scores or not (bare or (attacks and "damage" not in line.scores))
    attacks[:0] = [attack(each.name, each.value, damages[each.name]) for each in bare]
    if has_plain:
        named = [each.name for each in attacks]
        plain = plain_attacks(line.scores.get("attack", 0), damages, named, times)
        attacks[:0] = [attack(each.name, each.bonus, each.damage) for each in plain]
    unarmed = has_plain and "attack" not in line.scores
    full = within(line.full.get("Vitality", 0), 0, MOST_VITALITY, "Full Vitality")
    character = Character(
        name=name,
        vitality=within(line.scores["Vitality"], 0 if full else 1, MOST_VITALITY, "Vitality"),
        ac=within(line.scores["AC"], -MOST_AC, MOST_AC, "AC"),
        attacks=tuple(attacks),
        entries=tuple(entries),
        level=level,
        traits=traits,
        not_counted=(*asides, *spells_noted(entries)),
        warnings=(NO_ATTACK,) if unarmed else (),
    )
    for piece in spells:
        character = with_piece(character, piece, rules)
    return character.with_full({"vitality": full})


def _trained(pieces: Iterable[str], entries: Iterable[Entry]) -> Iterator[tuple[str, str, int]]:
    """Each piece that is Melee or Ranged Combat, with its reach and its ability's bonus."""
    bonuses = {ABILITIES.get(fold(each.name)): each.value for each in entries if not each.percent}
    for piece in pieces:
        found = COMBAT.fullmatch(piece)
        if found and not found[2] and DAMAGE_FROM[reach := found[1].lower()] in bonuses:
            yield piece, reach, bonuses[DAMAGE_FROM[reach]]


def _name_and_level(text: str, line: StatLine) -> tuple[str, int]:
    """Refuses a typed sheet that has run into one line, unless it reads the same that way."""
    name, level = line.name, 0
    text = plain_dashes(tidy(text))
    doubtful = [piece for piece in line.pieces if _runs_on(piece, text)]
    # A colon marks all before it as the name, unless it is the colon of a sheet's label.
    if f"{name}:" not in text or re.search(r"^name:|level$", name, re.I):
        if found := _LEVEL_LAST.fullmatch(name):
            name, level = found[1], int(found[2])
        doubtful.append(name)
    if any(_SHEET_LINE.search(hide(each, strict=False)) for each in doubtful):
        raise UnreadableError(f"This looks like a character sheet. {LOST_LINE_BREAKS}")
    return name, level


def _runs_on(piece: str, text: str) -> bool:
    """Whether it follows a score with no comma between, and is more than one skill."""
    before = text[: max(0, text.find(piece))].rstrip()
    one_skill = _ONE_SKILL.fullmatch(piece) and not SCORES.mentioned_in(piece.replace("save", ""))
    return (before[-1:].isalnum() or before.endswith(")")) and not one_skill


def is_stat_line(text: str) -> bool:
    if not SCORES.mentioned_in(text):
        return False
    try:
        line = SCORES.take_apart(text)
    except OddsmithError:
        return re.search(r"\d vitality|vitality:? \d", text, re.I) is not None
    named = {*line.scores, *line.faults}
    return bool(line.scores) and len(named) > 1 and not named.isdisjoint({"Vitality", "AC"})


def write(character: Character) -> str:
    pieces = [f"{character.out_of('vitality')} Vitality", f"AC {character.ac}"]
    pieces += map(written_attack, character.attacks)
    times = character.attacks[0].times
    if times > 1:
        pieces.append(f"attacks {times}")
    if character.level:
        pieces.append(f"level {character.level}")
    entries = sorted(character.entries, key=lambda entry: entry.name != "saves")
    return ", ".join([*pieces, *map(written_entry, entries), *written(character)])


def written_attack(attack: Attack) -> str:
    totals = f"attack {attack.bonus:+}, damage {attack.damage:+}"
    return (
        totals
        if attack.name == "attack"
        else f"{written_name(attack.name, is_attack=True)} ({totals})"
    )


def written_entry(entry: Entry) -> str:
    return f"{entry.name if entry.name == 'saves' else written_name(entry.name)} {entry}"


def describe(character: Character, rules: OgresRules) -> dict[str, object]:
    pool = rules.options.mode == "pool"

    def described(attack: Attack) -> dict[str, object]:
        die = None if pool else damage_as_a_die(rules, attack.damage)
        damage = die or damage_in_words(rules, 1, attack.damage)
        return {"name": attack.name, "damage": damage, "bonus": attack.bonus, "times": attack.times}

    return {
        "hp": character.vitality,
        "vitality": character.vitality,
        "full": {"vitality": character.full_of("vitality")},
        "ac": character.ac,
        "moves": [described(attack) for attack in character.attacks],
        "spells": [
            {"name": spell.name, "level": spell.level, "words": write_spell(spell)}
            for spell in character.spells
        ],
        "entries": {entry.name: str(entry) for entry in character.entries},
    }


def plain_attacks(
    bonus: int, damages: Mapping[str, int], others: Collection[str], times: int
) -> Iterator[Attack]:
    """One bonus for any weapon is two attacks, if melee and ranged damage differ.

    `damages` is by reach, and `others` names the attacks that have a bonus of their own.
    """
    reaches = [reach for reach in DAMAGE_FROM if reach not in others] or ["melee"]
    reaches.sort(key=lambda reach: not damages[reach])
    if len({damages[reach] for reach in reaches}) == 1:
        yield Attack(name="attack", bonus=bonus, damage=damages[reaches[0]], times=times)
    else:
        for reach in reaches:
            yield Attack(name=reach, bonus=bonus, damage=damages[reach], times=times)
