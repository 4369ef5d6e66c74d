"""Actors exported from the Cairn system for Foundry VTT."""

import html
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from oddsmith.errors import OtherGameError, UnreadableError, located, within
from oddsmith.games.damage import DAMAGE
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.stat_lines import MOST_HP, MOST_SCORE
from oddsmith.rosters.formats.validation import faults
from oddsmith.rosters.odd.inventory import SLOTS, Inventory
from oddsmith.rosters.text.blocks import described
from oddsmith.words import quoted, tidy

# Foundry 10 renamed `data` to `system`.
_SYSTEM = AliasChoices("system", "data")
_BREAK = re.compile(r"</?(?:p|li|br|div|tr|h\d)\b[^<>]*+>", re.I)
_TAG = re.compile(r"</?[a-z][^<>]*+>", re.I)
_STRUCK = re.compile(r"<(s|del|strike)\b[^<>]*+>(?:(?!</?\1\b).)*+</\1>", re.I | re.S)
_INLINE_ROLL = re.compile(r"\[\[(?:/\w++ )?([^\[\]]*+)\]\]")
_LINK = re.compile(r"@\w++\[[^\[\]]*+\]\{([^{}]*+)\}")


class _Part(BaseModel, coerce_numbers_to_str=True):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        """A box left empty is saved as null or as empty text."""
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value not in (None, "")}


class _Meter(_Part):
    value: int | None = None
    max: int | None = None


class _Abilities(_Part):
    STR: _Meter
    DEX: _Meter
    WIL: _Meter


class _Gear(_Part):
    description: str = ""
    equipped: bool = False
    bulky: bool = False
    weightless: bool = False
    slots: float | None = None
    quantity: Annotated[float, Field(le=10**9)] = 1
    armor: int = 0
    damage: Annotated[str, Field(alias="damageFormula")] = ""
    critical_damage: Annotated[str, Field(alias="criticalDamage")] = ""
    blast: bool = False
    uses: _Meter = _Meter()
    number_of_uses: Annotated[int, Field(alias="numberOfUses")] = 0


class _Item(_Part):
    name: str = ""
    type: str = "item"
    system: Annotated[_Gear, Field(validation_alias=_SYSTEM)] = _Gear()


class _Feature(_Part):
    name: str = ""
    description: str = ""


class _Scores(_Part):
    hp: _Meter
    abilities: _Abilities
    armor: int = 0
    slots: _Meter | int = 0
    description: str = ""
    biography: str = ""
    notes: str = ""
    features: list[_Feature] = []
    panicked: bool = False
    deprived: bool = False


class _Actor(_Part):
    name: str = ""
    type: str = "character"
    system: Annotated[_Scores, Field(validation_alias=_SYSTEM)]
    items: list[_Item] = []


def is_actor(entry: object) -> bool:
    """A container is an actor too, which `read_actor` refuses by name."""
    if not isinstance(entry, dict):
        return False
    system = entry.get("system") or entry.get("data")
    return isinstance(system, dict) and (
        entry.get("type") == "container" or not system.keys().isdisjoint({"hp", "abilities"})
    )


def read_actor(entry: object, rules: OddRules) -> Creature:
    if isinstance(entry, dict) and entry.get("type") == "container":
        raise OtherGameError(f"{quoted(str(entry.get('name')))} is a container, not a creature.")
    try:
        actor = _Actor.model_validate(entry)
    except ValidationError as error:
        raise UnreadableError(faults(error, "Export an actor of the Cairn system")) from None
    system = actor.system
    hp = _score(system.hp, 0, MOST_HP, "HP")
    scores = {
        "STR": _score(system.abilities.STR, 1, MOST_SCORE, "STR"),
        "DEX": _score(system.abilities.DEX, 0, MOST_SCORE, "DEX"),
        "WIL": _score(system.abilities.WIL, 0, MOST_SCORE, "WIL"),
    }
    inventory = Inventory(rules, panicked=system.panicked)
    for markup in (system.description, system.biography, system.notes):
        inventory.notes += _paragraphs(markup)
    for feature in system.features:
        text = " ".join(_paragraphs(feature.description))
        inventory.notes.append(described(feature.name, text) or feature.name)
    for item in actor.items:
        with located(quoted(item.name)):
            _carry(item, inventory, scores)
    inventory.notes += ["deprived"] if system.deprived else []
    # As in the system's module/actor/actor.js, only a character is slowed by a load.
    if actor.type == "character":
        limit = system.slots if isinstance(system.slots, int) else system.slots.value
        inventory.is_full = sum(_slots(item.system) for item in actor.items) >= (limit or SLOTS)
    else:
        inventory.armor = max(inventory.armor, system.armor)
    meters = (system.abilities.STR, system.abilities.DEX, system.abilities.WIL)
    full = [min(system.hp.max or 0, MOST_HP), *(min(it.max or 0, MOST_SCORE) for it in meters)]
    return inventory.carried_by(actor.name, [hp, *scores.values()], full)


def _score(meter: _Meter, least: int, most: int, name: str) -> int:
    value = meter.max if meter.value is None else meter.value
    if value is None:
        raise UnreadableError(f"{name} is empty. Fill it in, and export the actor again.")
    return within(value, least, most, name)


def _slots(gear: _Gear) -> float:
    size = 2 if gear.bulky else 0 if gear.weightless else 1 if gear.slots is None else gear.slots
    return size * gear.quantity


def _uses(gear: _Gear) -> int | None:
    """When one of several runs out, the system opens the next."""
    full = gear.uses.max or gear.number_of_uses
    if gear.quantity < 1 or not full:
        return 0 if gear.quantity < 1 else None
    left = gear.uses.value if gear.uses.max and gear.uses.value is not None else full
    return left + full * (int(gear.quantity) - 1)


def _carry(item: _Item, inventory: Inventory, scores: Mapping[str, int]) -> None:
    gear, name = item.system, item.name.rstrip("*")
    if gear.armor and gear.equipped and item.type in ("armor", "item"):
        inventory.armor += gear.armor
    elif gear.armor:
        inventory.notes.append(f"{name}: {gear.armor} Armor, not worn")
    damage = _as_rolled(gear.damage, scores)
    if gear.damage and not damage:
        inventory.notes.append(f"{name}: damage {gear.damage}")
    text = " ".join(_paragraphs(gear.description))
    if critical := " ".join(_paragraphs(gear.critical_damage)):
        text += f" Critical damage: {re.sub(r'(?i)^critical damage ?: ?', '', critical)}"
    # The monster packs keep abilities as equipped items with no die.
    if (gear.equipped or item.type == "spellbook") and not (gear.damage or gear.armor or text):
        inventory.notes.append(item.name)
    attack = [damage, "blast"] if gear.blast else [damage]
    inventory.carry(name, attack if damage else [], _uses(gear), text)


def _as_rolled(formula: str, scores: Mapping[str, int]) -> str:
    """In a stat line's words, or empty if they cannot say it.

    The system's module/utils.js keeps the highest of whatever a + joins, a plain number included.
    """
    plain = re.sub(
        r"@(?:abilities\.)?(STR|DEX|WIL)(?:\.value)?", lambda it: str(scores[it[1]]), formula
    )
    plain = re.sub(r"^\{(.*)\}kh?1?$", r"\1", re.sub(r"\s|\[[^\[\]]*+\]", "", plain.lower()))
    terms = re.split(r"[+,]", plain)
    numbers = [int(term) for term in terms if re.fullmatch(r"\d{1,9}", term)]
    dice = "+".join(
        re.sub(r"^([1-9]\d?)(d\d+)kh?1?$", lambda it: "+".join([it[2]] * int(it[1])), term)
        for term in terms
        if not re.fullmatch(r"\d{1,9}", term)
    )
    least = max(numbers, default=0)
    if not dice:
        return f"{least} damage" if least else ""
    rolled = f"{dice} min {least}" if least > 1 else dice
    # Our bonus is taken from the highest die, and theirs only from the last.
    is_alike = "+" not in dice or "-" not in dice
    return rolled if is_alike and re.fullmatch(DAMAGE, rolled) else ""


def _paragraphs(markup: str) -> list[str]:
    shown = _INLINE_ROLL.sub(r"\1", _LINK.sub(r"\1", _STRUCK.sub("", markup)))
    parts = (_TAG.sub("", part) for part in _BREAK.split(shown))
    return [text for part in parts if (text := tidy(html.unescape(part)))]
