"""O.G.R.E.S. character sheets in TOML."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from oddsmith.errors import UnreadableError
from oddsmith.games.ogres.character import (
    CASTING,
    MOST_AC,
    MOST_BONUS,
    MOST_PERCENT,
    SYNONYMS,
    Attack,
    Character,
    Entry,
)
from oddsmith.games.ogres.statline import MOST_ATTACKS, MOST_VITALITY, spells_of
from oddsmith.rosters.faults import faults
from oddsmith.words import fold, plain_dashes, suggestion, tidy

_OTHER_WORDS = {
    **SYNONYMS,
    **dict.fromkeys(["defensevalue", "defencevalue", "dv", "armorclass", "armourclass"], "ac"),
    **dict.fromkeys(["spellcasting", "castingpercentage", "castingpercent"], "casting"),
    **dict.fromkeys(["percentileabilities", "classabilities", "skills"], "percentile"),
    **dict.fromkeys(["tiers", "tierbonus"], "tier_bonuses"),
    **dict.fromkeys(["attack", "attackbonus", "attackbonuses"], "attacks"),
    "attributes": "abilities",
    "hp": "vitality",
}
# On many sheets, and of no account to any roll.
_STORY = ("class", "race", "species", "player", "background", "alignment", "age", "xp")


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a whole number")
    return plain_dashes(value).strip().removesuffix("%") if isinstance(value, str) else value


Whole = Annotated[int, BeforeValidator(_number)]
Bonus = Annotated[Whole, Field(ge=-MOST_BONUS // 2, le=MOST_BONUS // 2)]
Percent = Annotated[Whole, Field(ge=0, le=MOST_PERCENT)]
Tier = Annotated[
    Literal["primary", "secondary", "tertiary"], BeforeValidator(lambda tier: fold(str(tier)))
]


class _Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _any_spelling(cls, given: object) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise ValueError(f"give a table with {', '.join(cls.model_fields)}")
        fields = {fold(name): name for name in cls.model_fields}
        found = {}
        for key, value in given.items():
            name = fields.get(fold(key)) or _OTHER_WORDS.get(fold(key))
            if name not in cls.model_fields:
                near = suggestion(key, cls.model_fields) or " Remove it, or put it in notes = [...]"
                raise ValueError(f"a sheet has no field '{key}'.{near}")
            if name in found:
                raise ValueError(f"{name} is given twice, once as '{key}'. Keep one")
            found[name] = value
        return found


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


class _Sheet(_Part):
    name: Annotated[str, Field(min_length=1)]
    level: Annotated[Whole, Field(ge=0, le=999)] = 1
    vitality: Annotated[Whole, Field(ge=1, le=MOST_VITALITY)]
    ac: Annotated[Whole, Field(ge=-MOST_AC, le=MOST_AC)]
    melee_combat: bool = False
    ranged_combat: bool = False
    casting: Percent | None = None
    tier_bonuses: _Tiers
    abilities: _Abilities
    saves: Annotated[dict[str, Bonus], Field(max_length=20)] = {}
    attacks: _Attacks = _Attacks()
    percentile: Annotated[dict[str, Percent], Field(max_length=40)] = {}
    notes: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def _without_story(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in given.items() if fold(key) not in _STORY}


def read_sheet(document: Mapping[str, Any]) -> Character:
    try:
        sheet = _Sheet.model_validate(document)
    except ValidationError as error:
        raise UnreadableError(faults(error, "`oddsmith ogres sheet` prints an example")) from None
    abilities, attacks = sheet.abilities, sheet.attacks
    entries = [
        Entry(name.title(), ability.bonus + getattr(sheet.tier_bonuses, ability.tier))
        for name, ability in abilities
    ]
    for name, bonus in sheet.saves.items():
        entries.append(Entry(f"{tidy(name).lower().removesuffix(' save').title()} save", bonus))
    entries += [Entry(tidy(name), percent, True) for name, percent in sheet.percentile.items()]
    entries += [Entry(CASTING, sheet.casting, True)] if sheet.casting else []
    totals = (
        ("melee", attacks.melee, abilities.strength.bonus if sheet.melee_combat else 0),
        ("ranged", attacks.ranged, abilities.dexterity.bonus if sheet.ranged_combat else 0),
    )
    return Character(
        name=sheet.name,
        level=sheet.level,
        vitality=sheet.vitality,
        ac=sheet.ac,
        attacks=tuple(
            Attack(name=name, bonus=bonus, damage=damage, times=attacks.per_round)
            for name, bonus, damage in totals
        ),
        entries=tuple(entries),
        not_counted=(*spells_of(entries), *map(tidy, sheet.notes)),
    )
