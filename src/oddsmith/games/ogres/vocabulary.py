"""The words on a character sheet, folded, each with our name for what it means."""

import re

from oddsmith.games.stat_lines import Scores
from oddsmith.words import fold, tidy

SCORES = Scores(
    {
        "Vitality": "vitality|vit|hit points|hp",
        "AC": "ac|armou?r class|defen[sc]e value|dv",
        "attacks": "attacks",
        "attack": "attack bonus|attack|to hit",
        "damage": "damage bonus|damage",
        "saves": "saves?",
    }
)
# The name of an attack, entry or spell, in quotation marks or bare.
NAME = r'(?:"([^"]+)"|([^()"]+?))'

# The Wasted Lands has its own words for four abilities, and for the tiers.
ABILITIES = {
    **dict.fromkeys(["strength", "str"], "strength"),
    **dict.fromkeys(["dexterity", "dex", "agility"], "dexterity"),
    **dict.fromkeys(["constitution", "con", "toughness"], "constitution"),
    **dict.fromkeys(["intelligence", "int"], "intelligence"),
    **dict.fromkeys(["wisdom", "wis", "wits"], "wisdom"),
    **dict.fromkeys(["charisma", "cha", "persona"], "charisma"),
}
TIERS = {
    **dict.fromkeys(["primary", "aspect"], "primary"),
    **dict.fromkeys(["secondary", "normal"], "secondary"),
    **dict.fromkeys(["tertiary", "disadvantaged"], "tertiary"),
}
TIER_MARKS = {**TIERS, **{word[0]: tier for word, tier in TIERS.items()}}
FIELDS = {
    **ABILITIES,
    **TIERS,
    **dict.fromkeys(["name", "character", "charactername"], "name"),
    **dict.fromkeys(["level", "lvl"], "level"),
    **dict.fromkeys(["vitality", "vit", "vp", "vitalitypoints", "hp", "hitpoints"], "vitality"),
    **dict.fromkeys(["ac", "armorclass", "armourclass"], "ac"),
    **dict.fromkeys(
        ["dv", "defensevalue", "defencevalue", "defense", "defence", "acdv", "dvac"], "ac"
    ),
    **dict.fromkeys(["casting", "spellcasting", "castingpercentage", "castingpercent"], "casting"),
    **dict.fromkeys(["melee", "meleeattack", "meleebonus", "meleeattackbonus"], "melee"),
    **dict.fromkeys(["ranged", "rangedattack", "rangedbonus", "rangedattackbonus"], "ranged"),
    **dict.fromkeys(["perround", "attacksperround", "numberofattacks"], "per_round"),
    **dict.fromkeys(["noofattacks", "attacksround"], "per_round"),
    **dict.fromkeys(["castingchance", "spellcastingchance", "spellcastingpercentage"], "casting"),
    **dict.fromkeys(["meleetohit", "meleeattacks"], "melee"),
    **dict.fromkeys(["rangedtohit", "rangedattacks", "rangebonus", "missile"], "ranged"),
    **dict.fromkeys(["damage", "damagebonus", "dmg"], "damage"),
    **dict.fromkeys(["meleedamage", "meleedamagebonus"], "melee_damage"),
    **dict.fromkeys(["rangeddamage", "rangeddamagebonus"], "ranged_damage"),
    "meleecombat": "melee_combat",
    "rangedcombat": "ranged_combat",
}
# On many sheets, and of no account to any roll.
STORY = ("class", "race", "species", "player", "background", "alignment", "age", "xp", "archetype")
# Under a name, one of these is the character's class and not the next name.
CLASSES = (
    *("chosen one", "inventor", "psychic", "sage", "survivor", "theosophist", "veteran", "witch"),
    *("archer", "necromancer", "renegade", "sorcerer", "thief", "warlock", "warrior"),
    *("sorceress", "divine warrior", "mystic martial artist", "psychic gunslinger", "spirit rider"),
)
PEOPLES = ("human", "supernatural", "male", "female", "elf", "dwarf", "fey", "half")
# A bonus that one of these follows holds only at times.
CONDITION = "vs|versus|against|when|while|if|unless|per level|from behind"
EVERY_SAVE = ("all", "allsaves", "saves", "other", "others", "allothers", "allother", "base")
# What a save against a spell may be called.
AGAINST_SPELLS = re.compile(r"(?:spells?|magic|magical(?: effects?| attacks?)?) save", re.I)


def written_name(name: str, is_attack: bool = False) -> str:
    plain = re.fullmatch(r"[^\W\d_]+(?: [^\W\d_]+)*", name)
    unmistakable = plain and not SCORES.mentioned_in(name.removesuffix(" save"))
    unmistakable = unmistakable and (is_attack or FIELDS.get(fold(name)) not in ("melee", "ranged"))
    return name if unmistakable else '"{}"'.format(name.replace('"', "'"))


def save_name(against: str) -> str:
    return f"{tidy(against).lower().removesuffix(' saves').removesuffix(' save').title()} save"


_RANGED = re.compile(
    r"\b(?:ranged?|missile|thrown|throwing|\w*(?:bow|gun)|pistol|revolver|rifle|carbine|musket|smg"
    r"|firearm|blaster|sling|dart|javelin|shuriken|grenade|\d+ ?mm)s?\b",
    re.I,
)


def reach_of(weapon: str) -> str:
    return "ranged" if _RANGED.search(weapon) else "melee"
