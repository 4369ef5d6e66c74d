"""Characters exported from Kettlewright, the Cairn character keeper."""

import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from oddsmith.errors import UnreadableError
from oddsmith.games.odd.creature import Creature, new_move
from oddsmith.games.odd.damage import DAMAGE, read_damage
from oddsmith.games.odd.statline import MOST_HP, MOST_MOVES, MOST_SCORE
from oddsmith.rosters.faults import faults
from oddsmith.rosters.roster import Roster
from oddsmith.words import tidy

# As in Kettlewright's app/models/character.py.
_CARRIED, _MOST_ARMOR, _SLOTS = 0, 3, 10


def _list(given: Any) -> Any:
    """Its database holds lists as JSON text, and an empty one as null."""
    return json.loads(given) if isinstance(given, str) else given or []


class _Item(BaseModel):
    name: str = ""
    tags: Annotated[list[str], BeforeValidator(_list)] = []
    location: int | None = _CARRIED


class _Character(BaseModel):
    name: str = ""
    custom_name: str | None = None
    hp: Annotated[int, Field(ge=0, le=MOST_HP)]
    strength: Annotated[int, Field(ge=1, le=MOST_SCORE)]
    dexterity: Annotated[int, Field(ge=0, le=MOST_SCORE)]
    willpower: Annotated[int, Field(ge=0, le=MOST_SCORE)]
    items: Annotated[list[_Item], BeforeValidator(_list)] = []
    panicked: bool | None = False
    deprived: bool | None = False


def is_export(document: Any) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    return isinstance(first, dict) and not first.keys().isdisjoint({"strength", "willpower"})


def read_export(document: Any, source: str) -> Roster:
    roster = Roster(source)
    for number, entry in enumerate(document if isinstance(document, list) else [document], 1):
        with roster.row(f"character {number}"):
            try:
                roster.add(_creature(_Character.model_validate(entry)))
            except ValidationError as error:
                raise UnreadableError(faults(error, "Export the character again")) from None
    return roster


def _creature(character: _Character) -> Creature:
    carried = [item for item in character.items if item.location == _CARRIED]
    moves, notes = [], []
    for item in carried:
        name = tidy(item.name).replace('"', "'")[:60] or "weapon"
        dice = [tag for tag in item.tags if re.fullmatch(DAMAGE, tag.strip().lower())]
        if dice:
            blast = "blast" in map(str.lower, item.tags)
            moves.append(new_move(name, read_damage(dice[0].strip()), blast=blast))
            if {"uses", "charges"} & set(item.tags):
                notes.append(f"{name}: limited uses")
        elif re.search("spell|scroll", name, re.I):
            notes.append(name)
    slots = sum(2 if "bulky" in item.tags else 1 for item in carried if "petty" not in item.tags)
    if slots >= _SLOTS:
        notes.append("a full inventory, for which Kettlewright shows 0 HP")
    if character.panicked:
        notes.append("panicked, for which Kettlewright shows 0 HP")
    if character.deprived:
        notes.append("deprived")
    armor = sum(n for item in carried for n in (1, 2, 3) if f"{n} Armor" in item.tags)
    custom = character.name.lower() in ("", "custom") and character.custom_name
    return Creature(
        name=custom or character.name,
        hp=character.hp,
        armor=min(armor, _MOST_ARMOR),
        strength=character.strength,
        dex=character.dexterity,
        wil=character.willpower,
        moves=tuple(moves[:MOST_MOVES]),
        not_counted=(*notes, *(move.name for move in moves[MOST_MOVES:])),
    )
