"""O.G.R.E.S. character sheets in TOML."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from oddsmith.errors import UnreadableError, located
from oddsmith.front import Command, hint
from oddsmith.games.ogres.character import (
    CASTING,
    MOST_AC,
    MOST_LEVEL,
    MOST_PERCENT,
    MOST_SHEET_BONUS,
    Character,
)
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.facts import Fact
from oddsmith.games.ogres.text.spellbook import with_listed
from oddsmith.games.ogres.text.stat_lines import MOST_ATTACKS, MOST_VITALITY
from oddsmith.games.ogres.text.traits import with_listed_traits
from oddsmith.games.ogres.vocabulary import EVERY_SAVE, FIELDS, STORY, TIER_MARKS, save_name
from oddsmith.rosters.formats.validation import MOST_TOLD, in_words
from oddsmith.rosters.ogres.typed_sheets import character_of
from oddsmith.toml_text import key_lines, parse_toml
from oddsmith.words import fold, is_slip_for, plain_dashes, tidy

_FIELDS = {
    **FIELDS,
    **TIER_MARKS,
    **dict.fromkeys(["percentileabilities", "classabilities", "skills"], "percentile"),
    **dict.fromkeys(
        ["tierbonuses", "tiers", "tierbonus", "checkbonus", "checkbonuses"], "tier_bonuses"
    ),
    **dict.fromkeys(["attack", "attackbonus", "attackbonuses"], "attacks"),
    "attributes": "abilities",
}


class _KeyFault(ValueError):
    """A fault in one key. pydantic places it at the table, so the key is kept to find the line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def _field(key: str) -> str:
    return _FIELDS.get(fold(key), fold(key))


def _tier(word: object) -> object:
    return TIER_MARKS.get(fold(str(word)), word)


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a whole number")
    return plain_dashes(value).strip().removesuffix("%") if isinstance(value, str) else value


Whole = Annotated[int, BeforeValidator(_number)]
Bonus = Annotated[Whole, Field(ge=-MOST_SHEET_BONUS, le=MOST_SHEET_BONUS)]
Percent = Annotated[Whole, Field(ge=0, le=MOST_PERCENT)]
Tier = Annotated[Literal["primary", "secondary", "tertiary"], BeforeValidator(_tier)]


class _Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _any_spelling(cls, given: object, info: ValidationInfo) -> dict[str, object]:
        """Match keys to fields in any spelling. Each unknown key adds a note to the context."""
        if not isinstance(given, dict):
            raise ValueError(f"give a table with {', '.join(cls.model_fields)}")
        assert isinstance(info.context, list)
        absent = cls.model_fields.keys() - map(_field, given)
        found = {}
        for key, value in given.items():
            name = _field(key)
            if name in found:
                raise _KeyFault(key, f"{name} is given twice, once as '{key}'. Keep one")
            if name in cls.model_fields:
                found[name] = value
            elif name not in STORY:
                _refuse_a_typo(key, absent)
                info.context.append(_as_a_note(key, value))
        return found


def _refuse_a_typo(key: str, absent: Collection[str]) -> None:
    if _field(key) in _Sheet.model_fields.keys() - {"notes"}:
        raise _KeyFault(key, f"'{key}' is out of place. Move it above the first [table]")
    if _field(key) in _Attacks.model_fields:
        raise _KeyFault(key, f"'{key}' is out of place. Move it under [attacks]")
    for word in (*_FIELDS, *absent):
        # Short words are all one letter apart: gp is no typo for hp.
        if _field(word) in absent and len(word) > 3 and is_slip_for(fold(key), word):
            raise _KeyFault(key, f"a sheet has no field '{key}'. Did you mean {_field(word)}?")


def _as_a_note(key: str, value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name} {each}" for name, each in value.items()]
    told = ", ".join(map(str, value)) if isinstance(value, list) else value
    return f"{key.replace('_', ' ')}: {told}"


class _Ability(_Part):
    bonus: Bonus
    tier: Tier
    score: Whole | None = None


class _Abilities(_Part):
    strength: _Ability
    dexterity: _Ability
    constitution: _Ability
    intelligence: _Ability
    wisdom: _Ability
    charisma: _Ability


class _Tiers(_Part):
    primary: Bonus
    secondary: Bonus
    tertiary: Bonus


class _Attacks(_Part):
    melee: Bonus = 0
    ranged: Bonus = 0
    per_round: Annotated[Whole, Field(ge=1, le=MOST_ATTACKS)] = 1
    damage: Bonus | None = None
    melee_damage: Bonus | None = None
    ranged_damage: Bonus | None = None


class _Sheet(_Part):
    name: Annotated[str, Field(min_length=1)]
    level: Annotated[Whole, Field(ge=0, le=MOST_LEVEL)] = 1
    vitality: Annotated[Whole, Field(ge=1, le=MOST_VITALITY)]
    ac: Annotated[Whole, Field(ge=-MOST_AC, le=MOST_AC)]
    melee_combat: bool = False
    ranged_combat: bool = False
    casting: Percent | None = None
    tier_bonuses: _Tiers
    abilities: _Abilities
    saves: Annotated[dict[str, Bonus], Field(max_length=20)] = {}
    attacks: _Attacks = _Attacks.model_construct()
    percentile: Annotated[dict[str, Percent], Field(max_length=40)] = {}
    notes: list[str] = []
    # For these two, anything but text or a list of it is a note.
    spells: object = None
    traits: object = None


def read_sheet(
    text: str, source: str, first_line: int = 1, rules: OgresRules | None = None
) -> Character:
    passed_over: list[str] = []
    try:
        sheet = _Sheet.model_validate(parse_toml(text, source, first_line), context=passed_over)
    except ValidationError as error:
        keys = list(key_lines(text, first_line))
        told = (
            f"{source}, line {_line_of(fault, keys) or first_line}: "
            + in_words(fault, hint("{} prints an example", Command("ogres sheet")) or "Add it")
            for fault in error.errors()[:MOST_TOLD]
        )
        raise UnreadableError("\n".join(told)) from None
    spells = _texts("spells", sheet.spells, passed_over)
    traits = _texts("traits", sheet.traits, passed_over)
    character = character_of(dict(_facts(sheet)), [*map(tidy, (*sheet.notes, *passed_over))])

    def place_of(field: str) -> str:
        lines = (line for key, line in key_lines(text, first_line) if _field(key[0]) == field)
        return f"{source}, line {next(lines, first_line)}"

    if spells:
        with located(place_of("spells")):
            character = with_listed(character, spells, rules)
    if traits:
        with located(place_of("traits")):
            character = with_listed_traits(character, ", ".join(traits), rules)
    return character


def _texts(field: str, given: object, notes: list[str]) -> list[str]:
    """A field's text, or its list of texts. Anything else is added to the notes."""
    texts = given if isinstance(given, list) else [given]
    if all(isinstance(each, str) for each in texts):
        return list(map(str, texts))
    notes += [] if given is None else [_as_a_note(field, given)]
    return []


def _line_of(fault: ErrorDetails, keys: list[tuple[tuple[str, ...], int]]) -> int | None:
    """The line of the field, or else of the nearest table that holds it."""
    path = [_field(str(part)) for part in fault["loc"]]
    if isinstance(cause := fault.get("ctx", {}).get("error"), _KeyFault):
        path.append(_field(cause.key))
    lines = {tuple(map(_field, key)): line for key, line in keys}
    while path and tuple(path) not in lines:
        path.pop()
    return lines.get(tuple(path))


def _facts(sheet: _Sheet) -> Iterator[tuple[str, Fact]]:
    """The facts that the same sheet would give if it were typed, each under a key of its own."""
    yield "name", Fact("name", sheet.name)
    for field, value in (*sheet, *sheet.tier_bonuses, *sheet.attacks):
        if isinstance(value, int) and field not in (CASTING, "spells", "traits"):
            yield field, Fact(field, field, value)
    for field, ability in sheet.abilities:
        yield field, Fact(field, field, ability.bonus, ability.tier)
    for name, bonus in sheet.saves.items():
        field = "saves" if fold(name) in EVERY_SAVE else "bonus"
        yield f"save {name}", Fact(field, save_name(name), bonus)
    casts = sheet.casting or CASTING in map(str.lower, sheet.percentile)
    for name, percent in sheet.percentile.items():
        field = CASTING if not casts and _field(name) == CASTING else "skill"
        yield f"skill {name}", Fact(field, tidy(name), percent)
    if sheet.casting:
        yield CASTING, Fact(CASTING, CASTING, sheet.casting)
