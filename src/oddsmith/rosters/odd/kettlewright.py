"""Characters exported from Kettlewright, the Cairn character keeper."""

import html
import json
import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from oddsmith.errors import UnreadableError, located
from oddsmith.games.damage import DAMAGE
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.stat_lines import MOST_HP, MOST_SCORE
from oddsmith.rosters.formats.validation import faults
from oddsmith.rosters.odd.inventory import SLOTS, Inventory
from oddsmith.words import quoted

# As in Kettlewright's own source.
_CARRIED = 0
_GOLD_THAT_TAKES_A_SLOT = 100
_OFF_UNTIL_SWITCHED_ON = "Sloth-Tarp"
# "bonus defense" only puts a plus in front of the Armor.
_NO_REMARK = ("petty", "bulky", "bonus defense", "use", "uses", "charge", "charges")

_ARMOR = re.compile(r"\+?(\d) armou?r", re.I)
_DICE = re.compile(rf"\b{DAMAGE}\b", re.I)


def _list(given: object) -> object:
    """Its database holds lists as JSON text, and an empty one as null."""
    try:
        return json.loads(given) if isinstance(given, str) and given else given or []
    except RecursionError:
        raise ValueError("the list is nested too deeply") from None


def _unescaped(given: object) -> object:
    return html.unescape(given) if isinstance(given, str) else given or ""


_Text = Annotated[str, BeforeValidator(_unescaped)]
_FullScore = Annotated[int | None, Field(ge=0, le=MOST_SCORE)]
_Count = Annotated[int | None, BeforeValidator(lambda given: None if given == "" else given)]


class _Item(BaseModel):
    name: _Text = ""
    description: _Text = ""
    tags: Annotated[list[str], BeforeValidator(_list)] = []
    location: int | None = _CARRIED
    uses: _Count = None
    charges: _Count = None
    armor_active: bool | None = None


class _Container(BaseModel):
    id: int = _CARRIED
    slots: int = SLOTS


class _Pet(BaseModel):
    name: _Text = ""


class _Character(BaseModel):
    name: _Text = ""
    custom_name: _Text = ""
    hp: Annotated[int, Field(ge=0, le=MOST_HP)]
    strength: Annotated[int, Field(ge=1, le=MOST_SCORE)]
    dexterity: Annotated[int, Field(ge=0, le=MOST_SCORE)]
    willpower: Annotated[int, Field(ge=0, le=MOST_SCORE)]
    hp_max: Annotated[int | None, Field(ge=0, le=MOST_HP)] = None
    strength_max: _FullScore = None
    dexterity_max: _FullScore = None
    willpower_max: _FullScore = None
    items: Annotated[list[_Item], BeforeValidator(_list)] = []
    containers: Annotated[list[_Container], BeforeValidator(_list)] = []
    pets: Annotated[list[_Pet], BeforeValidator(_list)] = []
    gold: _Count = None
    panicked: bool | None = False
    deprived: bool | None = False
    description: _Text = ""
    background_table1_answer: _Text = ""
    background_table2_answer: _Text = ""
    traits: _Text = ""
    bonds: _Text = ""
    omens: _Text = ""
    scars: _Text = ""
    notes: _Text = ""

    def prose(self) -> list[str]:
        answers = (self.background_table1_answer, self.background_table2_answer)
        texts = (self.description, *answers, self.traits, self.bonds, self.omens, self.scars)
        return "\n".join([*texts, self.notes]).splitlines()


def is_character(entry: object) -> bool:
    return isinstance(entry, dict) and not entry.keys().isdisjoint({"strength", "willpower"})


def read_character(entry: object, rules: OddRules) -> Creature:
    if isinstance(entry, dict) and (entry.get("dead") or entry.get("strength") == 0):
        raise UnreadableError(f"{quoted(str(entry.get('name')))} is dead, and cannot fight.")
    try:
        character = _Character.model_validate(entry)
    except ValidationError as error:
        raise UnreadableError(faults(error, "Export the character again")) from None
    inventory = Inventory(rules, is_full=_is_full(character), panicked=bool(character.panicked))
    for item in character.items:
        with located(quoted(item.name)):
            _carry(item, inventory)
    inventory.notes += character.prose()
    inventory.notes += (f"{pet.name}: a pet, not in the fight" for pet in character.pets)
    inventory.notes += ["deprived"] if character.deprived else []
    custom = character.name.lower() in ("", "custom") and character.custom_name
    scores = (character.hp, character.strength, character.dexterity, character.willpower)
    full = (character.strength_max, character.dexterity_max, character.willpower_max)
    return inventory.carried_by(custom or character.name, scores, (character.hp_max, *full))


def _is_full(character: _Character) -> bool:
    carried = (item.tags for item in character.items if item.location == _CARRIED)
    used = sum(0 if "petty" in tags else 2 if "bulky" in tags else 1 for tags in carried)
    used += 1 if (character.gold or 0) >= _GOLD_THAT_TAKES_A_SLOT else 0
    return used >= next((each.slots for each in character.containers if each.id == _CARRIED), SLOTS)


def _carry(item: _Item, inventory: Inventory) -> None:
    tags = [
        tag for tag in dict.fromkeys(map(str.strip, item.tags)) if tag.lower() not in _NO_REMARK
    ]
    armor = sum(int(found[1]) for found in map(_ARMOR.fullmatch, tags) if found)
    tags = [tag for tag in tags if tag and not _ARMOR.fullmatch(tag)]
    attack = tags if any(map(_DICE.search, tags)) else []
    if item.location != _CARRIED:
        inventory.notes += [f"{item.name}: not carried"] if armor or attack else []
        return
    is_on = item.name != _OFF_UNTIL_SWITCHED_ON if item.armor_active is None else item.armor_active
    if is_on:
        inventory.armor += armor
    elif armor:
        inventory.notes.append(f"{item.name}: {armor} Armor, not in use")
    if tags and not attack:
        inventory.notes.append(f"{item.name}: {', '.join(tags)}")
    if not (armor or tags or item.description) and re.search("spell|scroll", item.name, re.I):
        inventory.notes.append(item.name)
    inventory.carry(item.name, attack, _uses(item), item.description)


def _uses(item: _Item) -> int | None:
    """A tag says which number counts. With no number, one use is all that is sure."""
    words = {tag.lower().removesuffix("s") for tag in item.tags}
    left = [n for word, n in (("use", item.uses), ("charge", item.charges)) if word in words]
    return min((1 if n is None else n for n in left), default=None)
