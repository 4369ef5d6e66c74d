"""O.G.R.E.S. characters as a player types them, one fact a line, in a paste or in the form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from oddsmith.errors import UnreadableError, located
from oddsmith.games.ogres.character import (
    CASTING,
    MOST_AC,
    MOST_LEVEL,
    MOST_PERCENT,
    MOST_SHEET_BONUS,
    Attack,
    Character,
    Entry,
)
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text import stat_lines
from oddsmith.games.ogres.text.fact_lines import TALENTS
from oddsmith.games.ogres.text.facts import ATTACKS, Fact
from oddsmith.games.ogres.text.spellbook import spells_noted, with_listed
from oddsmith.games.ogres.text.spells import is_spell
from oddsmith.games.ogres.text.stat_lines import (
    DAMAGE_FROM,
    MOST_ATTACKS,
    MOST_VITALITY,
    NO_ATTACK,
    plain_attacks,
)
from oddsmith.games.ogres.text.tiers import tiers_of
from oddsmith.games.ogres.text.traits import lists_traits, with_listed_traits, without_traits
from oddsmith.games.ogres.vocabulary import ABILITIES, FIELDS, TIER_MARKS, reach_of
from oddsmith.games.stat_lines import split
from oddsmith.rosters.ogres.sheet_lines import checked_length, lines_with_facts
from oddsmith.rosters.roster import with_name
from oddsmith.words import fold, is_slip_for, quoted, tidy

_NAMED_BY_TEXT = ("skill", "bonus", "weapon", "tier")
_VITALITIES = ("vitality", "current_vitality", "full_vitality")
_RANGES = {
    "level": (0, MOST_LEVEL),
    **dict.fromkeys(_VITALITIES, (1, MOST_VITALITY)),
    "hit_dice": (0, MOST_SHEET_BONUS),
    "ac": (-MOST_AC, MOST_AC),
    "per_round": (1, MOST_ATTACKS),
    "skill": (0, MOST_PERCENT),
    CASTING: (0, MOST_PERCENT),
}


def read_typed_sheet(
    lines: Sequence[str], first_line: int, rules: OgresRules | None = None
) -> Character:
    given: dict[str, Fact] = {}
    places: dict[str, int] = {}
    notes: list[str] = []
    lists: list[tuple[int, Fact]] = []
    checked_length(len(lines), first_line)
    read = dict(lines_with_facts(lines, 0))
    for at, line in enumerate(lines):
        with located(f"line {first_line + at}"):
            for key, fact in _keyed(read.get(at) or [Fact("note", line)]):
                if fact.field in ("note", "score", "conditional"):
                    notes.append(tidy(fact.text))
                elif fact.field in ("spell", "traits"):
                    lists.append((first_line + at, fact))
                elif key in given and not _repeats(fact, given[key]):
                    what = "The name" if key == "name" else fact.text
                    raise UnreadableError(
                        f"{what} is given twice, here and on line {places[key]}. Keep one."
                    )
                else:
                    given[key], places[key] = _checked(fact), first_line + at
    with located(f"line {first_line}"):
        character = character_of(given, [note for note in notes if note])
    for number, listed in lists:
        with located(f"line {number}"):
            if listed.field == "traits":
                character = with_listed_traits(character, listed.text, rules)
            else:
                character = with_listed(character, [listed.text], rules, listed.value)
    return character


def _repeats(fact: Fact, earlier: Fact) -> bool:
    """Whether a fact harmlessly repeats another, as when two classes list one ability."""
    return fact.field in TALENTS and fact.value == earlier.value


def _keyed(facts: Iterable[Fact]) -> Iterator[tuple[str, Fact]]:
    """Each fact under a key that it alone may have. Damage goes with an attack on its line."""
    attack = ""
    for fact in facts:
        key = f"{fact.field} {fact.text.casefold()}" if fact.field in _NAMED_BY_TEXT else fact.field
        if fact.field in ATTACKS:
            attack = key
        if fact.field not in ("heading", "story"):
            yield f"{attack} damage" if attack and key == "damage" else key, fact


def _checked(fact: Fact) -> Fact:
    if fact.field == "unsure":
        label = fold(fact.text.rstrip("0123456789"))
        if near := [word for word in FIELDS if len(word) > 3 and is_slip_for(label, word)]:
            raise UnreadableError(f"{quoted(fact.text)} is not understood. Did you mean {near[0]}?")
        raise UnreadableError(
            f"{quoted(fact.text)} has no % or sign. Write a skill like 45% and a bonus like +3, "
            "or start the line with 'Notes:'."
        )
    if fact.field == "unreadable":
        raise UnreadableError(f"{quoted(fact.text)} needs a whole number, as in 'AC 5'.")
    if fact.mark.isalpha() and fact.mark.lower() not in TIER_MARKS:
        raise UnreadableError(
            f"{quoted(fact.mark)} after {fact.text} is no tier. Write P, S or T, or A, N or D."
        )
    least, most = _RANGES.get(fact.field, (-MOST_SHEET_BONUS, MOST_SHEET_BONUS))
    if not least <= fact.value <= most:
        raise UnreadableError(f"{fact.text} must be from {least} to {most:,}, not {fact.value:,}.")
    return fact


def character_of(given: dict[str, Fact], notes: list[str]) -> Character:
    """The character that a sheet's facts make. A field that is given only once is its own key."""
    name = tidy(given["name"].text) if "name" in given else ""
    healths = [given[key].value for key in _VITALITIES if key in given]
    if not healths:
        advice = "Roll its Hit Dice, and add" if "hit_dice" in given else "Add"
        raise UnreadableError(
            f"{name or 'The sheet'} has no Vitality. {advice} a line like 'Vitality 20'."
        )
    if "ac" not in given:
        raise UnreadableError(f"{name or 'The sheet'} has no AC. Add a line like 'AC 5'.")
    if dice := given.get("hit_dice"):
        if "level" in given:
            notes.append(f"{dice.text} {dice.value}")
        else:
            given = _by_hit_dice(given, dice.value)
    tiers = _tiers(given)
    # Without its tier's bonus, an ability's check would have too few dice.
    lacking = {field: tier for field, tier in tiers.items() if tier not in given}
    notes += [
        f"{field.title()} checks, as no bonus is given for the {tier} tier"
        for field, tier in lacking.items()
    ]
    bonuses = {field: given[tier].value for field, tier in tiers.items() if tier in given}
    entries = list(_entries((f for f in given.values() if f.field not in lacking), bonuses))
    return Character(
        name=name,
        level=given["level"].value if "level" in given else 0,
        vitality=min(healths),
        ac=given["ac"].value,
        attacks=tuple(_attacks(given)),
        entries=tuple(entries),
        not_counted=(*spells_noted(entries), *notes, *_without_effect(given)),
        warnings=() if any(fact.field in ATTACKS for fact in given.values()) else (NO_ATTACK,),
    ).with_full({"vitality": max(healths)})


def _tiers(given: dict[str, Fact]) -> dict[str, str]:
    """Each ability's tier. One with no mark is tertiary, if the sheet has a bonus for that."""
    marks = {
        field: given.get(f"tier {field}", fact).mark
        for field, fact in given.items()
        if field in ABILITIES.values()
    }
    return dict.fromkeys(marks if "tertiary" in given else (), "tertiary") | tiers_of(marks)


def _by_hit_dice(given: dict[str, Fact], dice: int) -> dict[str, Fact]:
    """The facts, with a monster's Hit Dice as its bonus for any attack or save that has none."""
    is_armed = any(fact.field in ATTACKS for fact in given.values())
    fields = ["saves"] if is_armed else ["attack", "saves"]
    return {field: Fact(field, field, dice) for field in fields} | given


def _entries(facts: Iterable[Fact], tier_bonuses: dict[str, int]) -> Iterator[Entry]:
    for field, text, value, _ in facts:
        if field in ABILITIES.values():
            yield Entry(field.title(), value + tier_bonuses.get(field, 0))
        elif field in ("skill", "bonus"):
            yield Entry(text, value, field == "skill")
        elif field in ("saves", CASTING):
            yield Entry(field, value, field == CASTING)


def _attacks(given: dict[str, Fact]) -> Iterator[Attack]:
    """The sheet's attacks. With no damage bonus given, Melee or Ranged Combat adds an ability's."""
    values = {key: fact.value for key, fact in given.items()}
    # As in a stat line, the plain attack comes first.
    keys = sorted(given, key=lambda key: key != "attack")
    listed = {key: given[key] for key in keys if given[key].field in ATTACKS}
    trained = {
        reach: values.get(ability, 0) if values.get(f"{reach}_combat") else 0
        for reach, ability in DAMAGE_FROM.items()
    }
    damages = {
        reach: values.get(f"{reach}_damage", values.get("damage", bonus))
        for reach, bonus in trained.items()
    }
    times = values.get("per_round", 1)
    for key, fact in (listed or {"attack": Fact("attack")}).items():
        name = fact.text if fact.field == "weapon" else key
        if f"{key} damage" in values:
            damage = values[f"{key} damage"]
            yield Attack(name=name, bonus=fact.value, damage=damage, times=times)
        elif key == "attack":
            yield from plain_attacks(fact.value, damages, listed.keys(), times)
        else:
            yield Attack(name=name, bonus=fact.value, damage=damages[reach_of(name)], times=times)


def _without_effect(given: dict[str, Fact]) -> Iterator[str]:
    attacks = [fact for fact in given.values() if fact.field in ATTACKS]
    for reach, ability in DAMAGE_FROM.items():
        has_one = not attacks or any(
            each.field == "attack" or reach_of(each.text) == reach for each in attacks
        )
        if (damage := given.get(f"{reach}_damage")) and not has_one:
            yield f"{damage.text} {damage.value:+}, as there is no {reach} attack"
        combat = given.get(f"{reach}_combat")
        if combat and combat.value and not (has_one and ability in given):
            yield f"{reach.title()} Combat, which needs a {reach} attack and a {ability} bonus"


def read_character(
    rules: OgresRules, name: str, numbers: Sequence[str], lines: Sequence[str], notes: Sequence[str]
) -> Character:
    """The form's character, read as a typed sheet. `numbers` are such as `AC 5`.

    A line may also be a spell or a trait by itself, or a piece of a card's stat line that no sheet
    has: an attack with its totals in brackets, or a name in quotes.
    """
    pieces = [line for line in lines if "(attack " in line or line.startswith('"')]
    pieces = [piece for piece in pieces if not is_spell(piece)]
    from_pieces = stat_lines.read(", ".join([*numbers, *pieces]), rules)
    # The box's lines start at 1, so that an error can name one. The headings keep the first from
    # being taken for a name, and the numbers out of any list that the box ends with.
    sheet = ["Skills:", *("" if it in pieces else _labelled(it, rules) for it in lines), "Stats:"]
    character = read_typed_sheet([*sheet, *numbers], 0, rules)
    if named := [attack for attack in from_pieces.attacks if attack.name != "attack"]:
        has_none = NO_ATTACK in character.warnings
        attacks = (*(() if has_none else character.attacks), *named)
        character = replace(character, attacks=attacks, warnings=())
    quoted = [each for each in from_pieces.entries if each not in character.entries]
    character = replace(character, entries=(*character.entries, *quoted))
    unread = [
        piece for piece in from_pieces.not_counted if piece not in spells_noted(character.entries)
    ]
    not_counted = [*notes, *character.not_counted, *unread]
    return with_name(replace(character, not_counted=()), name, not_counted)


def _labelled(line: str, rules: OgresRules) -> str:
    if not lists_traits(line) and without_traits(split(line), rules)[0]:
        return f"Traits: {line}"
    return f"Spells: {line}" if is_spell(line) and not line.lower().startswith("spell") else line
