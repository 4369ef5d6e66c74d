"""The table of conditions, which house rules can change and add to."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from oddsmith.engine.options import Option, entries_of, items_of, whole
from oddsmith.errors import UnreadableError, located, within
from oddsmith.games.abilities.phrases import Chance, Ending, read_chance, read_ending
from oddsmith.words import is_slip_for, listed, one_of, quoted

MOST_CONDITIONS = 26
_TAKEN = ("out", "dead", "blast", "drain", "recoil", "once", "twice", "self", "ally", "foe")
ALWAYS: Chance = (1, 1)


class Condition(NamedTuple):
    """What a condition does on its bearer's turns. It `spares` some types and immunities."""

    damage: int = 0
    boost: int = 0
    loses_turn: Chance | None = None
    ends: Ending = 0
    spares: tuple[str, ...] = ()


USUAL = {
    "poisoned": Condition(damage=1, spares=("poison", "steel", "immune to poison")),
    "burned": Condition(damage=1, boost=-1, spares=("fire", "immune to fire")),
    "blinded": Condition(boost=-1),
    "stunned": Condition(loses_turn=ALWAYS, ends=1),
    "asleep": Condition(loses_turn=ALWAYS, ends="WIL save", spares=("immune to sleep",)),
    "charmed": Condition(loses_turn=ALWAYS, ends="WIL save", spares=("immune to charm",)),
    "frozen": Condition(loses_turn=ALWAYS, ends="STR save", spares=("ice", "immune to cold")),
    "confused": Condition(loses_turn=(2, 6), ends="WIL save"),
    "paralyzed": Condition(loses_turn=ALWAYS, ends="STR save"),
    "held": Condition(loses_turn=ALWAYS, ends="STR save"),
    "weakened": Condition(boost=-1, ends=1),
}
# Other words for those, unless a house rule gives one a meaning of its own.
OTHER_NAMES = {
    **dict.fromkeys(("grabbed", "grappled", "swallowed", "webbed", "restrained"), "held"),
    **dict.fromkeys(("engulfed", "entangled", "constricted", "pinned"), "held"),
    **dict.fromkeys(("prone", "disarmed"), "weakened"),
}

# For each condition, the entries that a user gave.
Amendments = dict[str, dict[str, Any]]

ABILITIES = Option(
    "abilities",
    "on",
    "Whether traits, conditions, healing and the like are counted. When off, they are listed as "
    "not counted.",
    choices=("on", "off"),
)


def conditions_option(saves: Collection[str]) -> Option:
    return Option(
        "conditions",
        {},
        "Changes to the table of conditions. A new name adds one. Each may have "
        f"{listed(Condition._fields)}.",
        read=lambda given: _amendments(given, saves),
        example='{ bleeding = { damage = 2, ends = "3 turns" } }',
    )


def amended(usual: Mapping[str, Condition], amendments: Amendments) -> dict[str, Condition]:
    changed = {
        name: usual.get(name, Condition())._replace(**entries)
        for name, entries in amendments.items()
    }
    return {**usual, **changed}


def _amendments(given: object, saves: Collection[str]) -> Amendments:
    found = {}
    for name, entries in entries_of(given).items():
        name, entries = name.lower(), dict(entries_of(entries))
        _check_name(name, bool(entries.pop("new", False)))
        with located(name):
            named = {one_of(key, Condition._fields, "entry"): v for key, v in entries.items()}
            found[name] = {key: _entry(key, value, saves) for key, value in named.items()}
    within(len(found.keys() | USUAL.keys()), 0, MOST_CONDITIONS, "The number of conditions")
    return found


def _check_name(name: str, is_new: bool) -> None:
    if not name.isalpha() or name in _TAKEN:
        raise UnreadableError(f"a condition's name must be one new word, not {quoted(name)}.")
    for known in () if is_new or name in USUAL else USUAL:
        # Too many real words are one letter from a short name.
        if len(known) > 4 and is_slip_for(name, known):
            raise UnreadableError(
                f"Did you mean {known}? If {name} is a condition of your own, give it new = true."
            )


def _entry(key: str, value: object, saves: Collection[str]) -> object:
    if key == "damage":
        return whole(value, 0, 100, key)
    if key == "boost":
        return whole(value, -6, 6, key)
    if key == "spares":
        return tuple(str(each).lower() for each in items_of(value, 40))
    if key == "loses_turn":
        return (ALWAYS if value else None) if isinstance(value, bool) else read_chance(str(value))
    if (ends := read_ending(str(value), saves)) is None:
        choices = listed([f'"{each}"' for each in ("3 turns", *saves, "fight")], "or")
        raise UnreadableError(f"ends must be like {choices}, not {quoted(str(value))}.")
    return ends
