"""Put a move of Showdown's data into our words. The amounts in braces are `dex_conversion`'s."""

from collections.abc import Iterator
from typing import Any

from oddsmith.games.odd.dex.facts import BY_LEVEL

Entry = dict[str, Any]

UNUSABLE = "unusable"
HEALS = "heals {%s},{heal_uses} uses"
GUARD = "defense +{guard_stages},once"
HAZARD = "{hazard_damage} damage,ignores armor,blast,once"
BARBED = "King's Shield, Spiky Shield, Baneful Bunker, Burning Bulwark, Obstruct"
SOMETIMES = "{sometimes_percent}% "


def each_of(names: str, words: str) -> dict[str, str]:
    return dict.fromkeys(names.split(", "), words)


# Our rulings on common moves whose working is code in Showdown, and not data. For a status move
# they are all that it does, and for an attack they come after what the data says.
RULINGS = {
    **each_of("Protect, Detect, Endure, Substitute, Reflect, Light Screen, Aurora Veil", GUARD),
    **each_of(f"{BARBED}, Silk Trap, Max Guard", GUARD),
    **each_of("Stealth Rock, Spikes", HAZARD),
    **each_of("Moonlight, Morning Sun, Synthesis, Shore Up, Wish", HEALS % "half"),
    **each_of("Heal Pulse, Floral Healing", "heals {half},ally,{heal_uses} uses"),
    **each_of("Fake Out, First Impression", "once"),
    **each_of("Roar, Whirlwind, Dragon Tail, Circle Throw", SOMETIMES + "stunned"),
    **each_of("U-turn, Volt Switch, Flip Turn", SOMETIMES + "defense +{guard_stages}"),
    **each_of("Outrage, Thrash, Petal Dance, Raging Fury", SOMETIMES + "confused,self"),
    "Toxic Spikes": "poisoned,blast,once",
    "Leech Seed": "{seed_damage} damage,ignores armor,drain",
    "Rest": "heals {all},asleep for {rest_turns} turns,self,{heal_uses} uses",
    "Yawn": SOMETIMES + "asleep,{sleep_uses} uses",
    **each_of("Meteor Beam, Electro Shot", "attack +1,self"),
    "Skull Bash": "defense +1,self",
    "Parting Shot": "attack -1",
    "Strength Sap": "attack -1," + HEALS % "half",
}
# These fail unless something is so that the lab does not keep track of.
NEEDS = {
    **each_of("Dream Eater", "needs a sleeping foe"),
    **each_of("Snore", "needs its user to be asleep"),
    **each_of("Belch", "needs a berry"),
    **each_of("Last Resort", "needs every other move to have been used"),
    **each_of("Spit Up", "needs Stockpile"),
    **each_of("Steel Roller", "needs terrain"),
    **each_of("Synchronoise", "needs a foe of its user's type"),
    **each_of("Aurora Veil", "needs snow"),
    **each_of("Venom Drench", "needs a poisoned foe"),
    **each_of("Fling, Natural Gift", "needs an item"),
}
# Showdown's flags that abilities ask about.
FLAGS = ("contact", "bite", "punch", "pulse", "slicing", "sound")
# The rest of these moves needs weather, terrain or an item, so it never comes up.
NEVER_ARISES = (
    "Blizzard, Thunder, Hurricane, Bleakwind Storm, Sandsear Storm, Wildbolt Storm, Growth, "
    "Solar Beam, Solar Blade, Weather Ball, Terrain Pulse, Expanding Force, Rising Voltage, "
    "Psyblade, Grassy Glide, Ice Spinner, Knock Off, Thief, Covet, Bug Bite, Pluck, Incinerate"
)
# Their code only sets their type.
TYPED = "Ivy Cudgel, Judgment, Multi-Attack, Techno Blast, Revelation Dance, Hidden Power"
# The rest of these is about the order of moves within a round.
ONLY_SPEED = "Sticky Web, Tailwind, Trick Room, Speed Swap, After You, Quash, Autotomize, Roost"
UNDERSTOOD = {*RULINGS, *f"{NEVER_ARISES}, {TYPED}, {ONLY_SPEED}".split(", ")}
# What they need is nearly always so when sides alternate.
ANSWERS = ("Counter", "Mirror Coat", "Metal Burst", "Comeuppance")
# Their code weakens them, though its name does not show that.
WEAKENED = (
    "Eruption, Water Spout, Dragon Energy, Burn Up, Double Shock, False Swipe, Hold Back, Uproar, "
    "Glaive Rush, Focus Punch, Shell Trap, Bide, Fling, Natural Gift, Present, Rollout, Ice Ball"
)

CONDITIONS = {
    "psn": "poisoned",
    "tox": "poisoned",
    "brn": "burned",
    "par": "paralyzed",
    "slp": "asleep",
    "frz": "frozen",
    "confusion": "confused",
    "flinch": "stunned",
}
STAGES = {"attack": ("atk", "spa"), "defense": ("def", "spd")}
TARGETS = {"self": "self", "allies": "self", "adjacentAlly": "ally", "adjacentAllyOrSelf": "ally"}
LOST = {
    "selfSwitch": "switching",
    "damageCallback": "varying power",
    "basePowerCallback": "varying power",
    "onBasePower": "varying power",
}
CODE = ("on", "condition", "before", "ignore", "override", "breaks", "steals", "pseudoWeather")
# These change nothing here, or belong to something that has words.
IDLE = ("overrideDefensiveStat", "ignoreAbility", "onPrepareHit", "onMoveFail")
RECOILS = ("recoil", "mindBlownRecoil", "chloroblastRecoil", "struggleRecoil", "hasCrashDamage")
# Of moves that hit two to five times, 35% hit twice, 35% three times, 15% four and 15% five.
MEAN_OF_TWO_TO_FIVE = 3.1
# A critical hit is half as strong again. It comes one time in 24, or in 8 for a keen move.
KEEN, ALWAYS_CRITICAL = (1 + 0.5 / 8) / (1 + 0.5 / 24), 1.5
# Three G-Max moves always have this power. The rest list a placeholder.
OWN_MAX_POWER = 160
WEAK, INACCURATE = 60, 80


def move_row(move: Entry) -> list[object]:
    is_status = move["category"] == "Status"
    accuracy = 100 if move["accuracy"] is True else move["accuracy"]
    onto = TARGETS.get(move["target"], "foe")
    words = list(words_of(move, accuracy, onto))
    lost = list(dict.fromkeys(lost_of(move)))
    if move["name"] in NEEDS:
        words, lost = [*words, UNUSABLE], [NEEDS[move["name"]]]
    elif move.get("selfdestruct"):
        words = [
            *(stages(move.get("boosts"), onto) if is_status else ["{die}", "{type}"]),
            UNUSABLE,
        ]
        lost = [UNUSABLE]
    elif not words:
        lost = [UNUSABLE] if lost or not is_about_speed(move) else []
    power = move["basePower"] * accuracy / 100
    return [
        move["name"],
        move["type"].lower(),
        move["category"].lower(),
        ",".join(words) or UNUSABLE,
        f"{power * mean_hits(move):g}",
        BY_LEVEL if move.get("damage") == "level" else move.get("damage", 0),
        ",".join(lost),
        "drawback" if has_a_lost_drawback(move) else "",
        ",".join(flags_of(move, accuracy)),
    ]


def flags_of(move: Entry, accuracy: int) -> Iterator[str]:
    yield from (flag for flag in FLAGS if move["flags"].get(flag))
    if isinstance(move.get("multihit"), list):
        yield "volley"
    if 0 < move["basePower"] <= WEAK:
        yield "weak"
    if accuracy <= INACCURATE:
        yield "inaccurate"


def words_of(move: Entry, accuracy: int, onto: str) -> Iterator[str]:
    words = list(described(move, accuracy, onto))
    if move["name"] in RULINGS:
        words.append(RULINGS[move["name"]])
    yield from words
    if words and move["target"].startswith("allAdjacent"):
        yield "blast"


def described(move: Entry, accuracy: int, onto: str) -> Iterator[str]:
    if move.get("ohko"):
        yield f"{accuracy}% out"
    elif move.get("damage"):
        yield "{fixed} damage,{type},ignores armor"
    elif move["category"] != "Status":
        yield "{die},{type}"
    yield from stages(move.get("boosts"), onto, accuracy)
    yield from conditions(move, accuracy)
    # Upper Hand's sure flinch needs a foe's move with priority.
    for effect in () if move["name"] == "Upper Hand" else side_effects(move):
        chance = accuracy if effect["chance"] == 100 else effect["chance"]
        yield from conditions(effect, chance)
        yield from stages(effect.get("boosts"), "foe", chance)
        yield from stages(effect.get("self", {}).get("boosts"), "self", chance)
    for own in own_effects(move):
        yield from stages(own.get("boosts"), "self", own.get("chance", 100))
    if move.get("status") == "slp":
        yield "{sleep_uses} uses"
    if share := move.get("heal"):
        yield HEALS % ("half" if share[1] == 2 * share[0] else "quarter")
    if move.get("drain"):
        yield "drain"
    if any(move.get(key) for key in RECOILS):
        yield "recoil"
    if move["flags"].get("charge") or move["flags"].get("recharge"):
        yield "must rest"


def side_effects(move: Entry) -> list[Entry]:
    effects = move.get("secondaries") or [move.get("secondary")]
    return [{"chance": 100, **effect} for effect in effects if effect]


def own_effects(move: Entry) -> list[Entry]:
    return [move[key] for key in ("self", "selfBoost") if move.get(key)]


def conditions(effect: Entry, percent: int) -> Iterator[str]:
    for key in ("status", "volatileStatus"):
        if effect.get(key) in CONDITIONS:
            yield by_chance(percent, CONDITIONS[effect[key]])


def stages(boosts: Entry | None, onto: str, percent: int = 100) -> Iterator[str]:
    boosts = boosts or {}
    changes = {
        name: max((boosts.get(stat, 0) for stat in pair), key=abs) for name, pair in STAGES.items()
    }
    changes["accuracy"] = min(boosts.get("accuracy", 0), 0)
    changes["evasion"] = max(boosts.get("evasion", 0), 0)
    for name, by in changes.items():
        if by:
            yield by_chance(percent, f"{name} {by:+},{onto}")


def by_chance(percent: int, words: str) -> str:
    return f"{percent}% {words}" if percent < 100 else words


def mean_hits(move: Entry) -> float:
    """How many times its listed power it deals in all."""
    hits = move.get("multihit", 1)
    if move.get("multiaccuracy"):
        rises = "basePowerCallback" in move
        odds = move["accuracy"] / 100
        hits = sum(odds**before * (before + 1 if rises else 1) for before in range(hits))
    elif isinstance(hits, list):
        hits = MEAN_OF_TWO_TO_FIVE
    critical = ALWAYS_CRITICAL if move.get("willCrit") else KEEN if move.get("critRatio") else 1
    return float(hits * critical)


def lost_of(move: Entry) -> Iterator[str]:
    if move["name"] in BARBED.split(", "):
        yield "what it does to an attacker"
    if move.get("ohko"):
        yield "the foes that it cannot touch"
    if move["name"] in UNDERSTOOD:
        return
    if not move.get("multihit") or not move["basePower"]:
        yield from (text for key, text in LOST.items() if move.get(key))
    effects = [move, *side_effects(move), *own_effects(move)]
    for effect in effects:
        boosts = effect.get("boosts") or {}
        if boosts.get("accuracy", 0) > 0:
            yield "raised accuracy"
        if boosts.get("evasion", 0) < 0:
            yield "lowered evasion"
        if effect.get("volatileStatus") not in (None, "mustrecharge", *CONDITIONS):
            yield "a lasting effect"
    if move["target"] == "allies":
        yield "its allies"
    if has_placeholder_power(move):
        yield "its power is a placeholder"
    code = {key for each in effects for key, value in each.items() if value} - {*IDLE, *LOST}
    if move["flags"].get("charge"):
        code -= {"onTryMove", "condition"}
    if any(key.startswith(CODE) for key in code):
        yield "a special rule"
    if move["flags"].get("cantusetwice"):
        yield "not twice running"


def is_about_speed(move: Entry) -> bool:
    return move["name"] in UNDERSTOOD or "spe" in (move.get("boosts") or {})


def has_placeholder_power(move: Entry) -> bool:
    """Most Z-moves and Max moves take their power from the move that they are made from."""
    if move.get("isMax"):
        return move["basePower"] not in (0, OWN_MAX_POWER)
    return bool(move.get("isZ")) and move["basePower"] == 1


def has_a_lost_drawback(move: Entry) -> bool:
    if move["name"] in (*UNDERSTOOD, *ANSWERS):
        return False
    may_fail = any(key in move for key in ("onTry", "onTryImmunity", "onDisableMove"))
    is_weakened = move["name"] in WEAKENED.split(", ")
    return may_fail or is_weakened or "cantusetwice" in move["flags"]
