"""Our own tables of weapons' kinds and of spells, which house rules can change and add to."""

from oddsmith.engine.options import Option, entries_of, items_of
from oddsmith.errors import UnreadableError, within
from oddsmith.words import quoted, tidy

_MOST_ENTRIES = 500

USUAL_WEAPONS = {
    "slashing": "sword axe claw talon blade scimitar sabre saber cutlass falchion scythe sickle "
    "cleaver hatchet glaive halberd machete whip nail",
    "piercing": "spear arrow bite bow dagger knife knives rapier pike lance javelin trident "
    "harpoon dart fang teeth jaw beak horn tusk sting stinger gun pistol musket rifle",
    "blunt": "mace club fist hammer staff staves cudgel maul flail sling slam punch kick hoof "
    "hooves stomp rock boulder unarmed",
}

# A name gives only the idea of a spell. Each is also magic, and can be cast once a fight.
USUAL_SPELLS = {
    "befuddle": "WIL save or confused",
    "blindness": "WIL save or blinded",
    "burning hands": "d6, fire, blast",
    "charm": "WIL save or charmed",
    "charm person": "WIL save or charmed",
    "command": "WIL save or stunned",
    "cone of cold": "d10, cold, blast",
    "confusion": "blast, WIL save or confused",
    "cure light wounds": "heals d4 STR, ally",
    "cure wounds": "heals d4 STR, ally",
    "darkness": "blast, blinded for 2 turns",
    "earthquake": "blast, DEX save or weakened",
    "entangle": "DEX save or held",
    "fear": "WIL save or out",
    "fireball": "d10, fire, blast",
    "flare": "DEX save or blinded for 1 turn",
    "frenzy": "WIL save or confused",
    "hatred": "WIL save or confused",
    "hold person": "WIL save or paralyzed",
    "hypnotize": "WIL save or charmed",
    "invisibility": "defense +1",
    "lightning bolt": "d10, electric, blast",
    "magic missile": "d6, ranged, ignores armor",
    "mirror image": "defense +1",
    "pacify": "WIL save or charmed",
    "phobia": "WIL save or out",
    "pit": "DEX save or held",
    "shield": "defense +1",
    "sleep": "WIL save or asleep",
    "thicket": "DEX save or held",
    "web": "DEX save or held",
}


def one_word(given: object, what: str) -> str:
    word = str(given).lower()
    if not word.isalpha():
        raise UnreadableError(f"{what} must be one word, not {quoted(word)}.")
    return word


def _weapons(given: object) -> dict[str, tuple[str, ...]]:
    table = {kind: tuple(names.split()) for kind, names in USUAL_WEAPONS.items()}
    for kind, names in entries_of(given).items():
        more = tuple(one_word(name, "a weapon") for name in items_of(names, _MOST_ENTRIES))
        table = {its: tuple(it for it in some if it not in more) for its, some in table.items()}
        table[one_word(kind, "a kind")] = (*table.get(kind.lower(), ()), *more)
        within(len(table), 0, 100, "The number of kinds")
    return table


def _spells(given: object) -> dict[str, str]:
    more = {tidy(name).lower(): tidy(str(words)) for name, words in entries_of(given).items()}
    within(len(more), 0, _MOST_ENTRIES, "The number of spells")
    return USUAL_SPELLS | more


WEAPONS = Option(
    "weapons",
    {},
    "More weapons' names for the kinds slashing, piercing and blunt, or for a new kind. A name "
    "counts at the end of any word of a move's name, and leaves the kind that it had.",
    read=_weapons,
    example='{ blunt = ["shovel"], wooden = ["stake"] }',
)
SPELLS = Option(
    "spells",
    {},
    "Changes to what the names after 'spells:' do, in the words of a move. A new name adds a "
    f"spell. We have rulings for {', '.join(USUAL_SPELLS)}.",
    read=_spells,
    example='{ sleep = "blast, WIL save or asleep", zap = "d8, electric" }',
)
