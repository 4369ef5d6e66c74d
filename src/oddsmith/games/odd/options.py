"""The options of the Odd family, and its three presets."""

from oddsmith.engine.options import Option, items_of, rows_of, whole
from oddsmith.games.abilities.condition_table import ABILITIES, conditions_option
from oddsmith.games.abilities.triggers import GIVEN
from oddsmith.games.damage import MOST_SIDES
from oddsmith.games.odd.creature import SAVES
from oddsmith.games.odd.dex.conversion import Conversion, read_conversion
from oddsmith.games.odd.dex.types import read_chart
from oddsmith.games.odd.rules.wounds import LAST_SCAR
from oddsmith.games.odd.rulings import SPELLS, WEAPONS, one_word


def _chain(given: object) -> tuple[int, ...]:
    dice = (str(die).lower().removeprefix("d") for die in items_of(given, 12))
    return tuple(whole(sides, 1, MOST_SIDES, "a die") for sides in dice)


def _tags(given: object) -> tuple[str, ...]:
    return tuple(one_word(tag, "a tag") for tag in items_of(given, 100))


OPTIONS = (
    Option(
        "boosts",
        "pool",
        "What a boost does: adds a roll and keeps the best, steps the die a size, or swaps it for "
        "d12 or d4. The post weighs all three and chooses pool; their edge cases are ours.",
        "post",
        ("pool", "step", "swap"),
    ),
    Option(
        "miss",
        "at-or-below",
        "Whether a tie with the accuracy result misses. The post's rule says below and its "
        "example says at or below; we follow the example.",
        "ours",
        ("at-or-below", "below"),
    ),
    Option(
        "threshold",
        "recorded",
        "When accuracy and evasion dice are rolled: once, and recorded; the latest die at each "
        "attack; or the whole chain so far at each attack, keeping the highest. The post can be "
        "read in all three ways, and the default is our ruling.",
        "ours",
        ("recorded", "each-attack", "whole-chain"),
    ),
    Option(
        "accuracy_chain",
        [4, 6, 8, 10],
        "The dice for lowering accuracy, in order.",
        "post",
        read=_chain,
        example="[4, 6, 8]",
    ),
    Option(
        "evasion_chain",
        [4, 6, 8, 10, 12],
        "The dice for raising evasion, in order. Allowing all five uses is our ruling.",
        "post",
        read=_chain,
        example="[4, 6, 8]",
    ),
    Option("armor_cap", 3, "The most Armor that counts.", "base"),
    Option("stage_cap", 6, "How far attack and defense stages go, up or down.", span=(0, 20)),
    Option(
        "first",
        "dex",
        "Who acts first. With dex, those of side A who pass a DEX save act before side B.",
        "base",
        ("dex", "a", "b", "coin"),
    ),
    Option(
        "gang_up",
        "each",
        "Several attacks on one target: each lands (ours), or only the highest (Cairn's).",
        "ours",
        ("each", "highest"),
    ),
    Option(
        "morale",
        "off",
        "Side B saves WIL or flees, at its first casualty and at half its number; a lone foe, at "
        "0 HP. One save a turn, on the best WIL, is our ruling.",
        "base",
        ("off", "on"),
    ),
    Option(
        "scars",
        "off",
        "A member of side A taken to exactly 0 HP is scarred.",
        "base",
        ("off", "on"),
    ),
    Option(
        "fallen",
        "live",
        "Whether the critically wounded of the losing side die, unless one who fled carries them "
        "off; or have only fainted.",
        choices=("live", "die"),
    ),
    Option(
        "scar_table",
        {},
        "Your own text for each row of the scar table.",
        read=lambda given: rows_of(given, LAST_SCAR),
        example='{ 1 = "A split lip", 2-12 = "A limp" }',
    ),
    Option(
        "type_chart",
        {},
        "Changes to the 18-type chart, by defending type. A new name adds a type.",
        read=read_chart,
        example='{ sound = { weak = ["ground"], resists = ["sound"] } }',
    ),
    ABILITIES,
    Option(
        "tags",
        ["magic", "silver", "iron", "holy", "acid", "cold", "ranged"],
        "The words that say what kind of attack a move is, besides types and kinds of weapons.",
        read=_tags,
        example='["magic", "silver", "wooden"]',
    ),
    WEAPONS,
    SPELLS,
    GIVEN,
    conditions_option(SAVES),
    Option(
        "paralysis",
        "at-times",
        "Whether paralysis costs one turn in four all fight, or every turn until a STR save.",
        choices=("at-times", "until-save"),
    ),
    Option(
        "dex_conversion",
        {},
        "Changes to how a species becomes a creature. The settings and their defaults: "
        + ", ".join(f"{name} {value}" for name, value in Conversion()._asdict().items())
        + ".",
        read=read_conversion,
        example="{ hp_divisor = 8, armor_from = [80, 120] }",
    ),
)

PRESETS: dict[str, dict[str, object]] = {
    "oddish": {},
    "odd": {"boosts": "swap", "fallen": "die", "paralysis": "until-save"},
    "cairn": {
        "boosts": "swap",
        "gang_up": "highest",
        "morale": "on",
        "scars": "on",
        "fallen": "die",
        "paralysis": "until-save",
    },
}
