"""What a game master sees and calls for: stats, saves on request, the bench, and rest."""

from collections.abc import Collection
from dataclasses import replace

from oddsmith.chance.dice import Dice
from oddsmith.engine import defaults
from oddsmith.engine.contract import Changes
from oddsmith.engine.fight import Fighter
from oddsmith.engine.options import whole
from oddsmith.errors import IllegalMoveError
from oddsmith.games.abilities import at_the_table
from oddsmith.games.abilities.at_the_table import set_condition, shown_conditions, shown_traits
from oddsmith.games.abilities.uses import spent_of
from oddsmith.games.odd.creature import SAVES, SCORES, Creature, Move, Parts
from oddsmith.games.odd.rules.accuracy import chain_of
from oddsmith.games.odd.rules.effects import score_for
from oddsmith.games.odd.rules.wounds import roll_save
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.move_details import details_of
from oddsmith.games.odd.text.stat_lines import MOST_SCORE
from oddsmith.words import fold, one_of

CIRCUMSTANCES = ("impaired", "enhanced")
_SCORES = {part: score for score, part in SCORES.items()}
_OTHER_NAMES = {"str": "strength", "full_str": "full_strength", "armour": "armor"}
_RESTORABLE = ("hp", "strength", "dex", "wil")
_ONCE_UNBOUNDED, _ONCE_THE_MOST = ("accuracy_steps", "evasion_steps", "full_strength"), 10_000
_LASTING = (
    *_RESTORABLE,
    *(f"full_{part}" for part in _RESTORABLE),
    *("detachment", "out", "spared"),
)


def status(rules: OddRules, me: Parts) -> dict[str, object]:
    """What the table shows of a creature."""
    return {
        "hp": me.hp,
        "str": me.strength,
        "dex": me.dex,
        "wil": me.wil,
        "armor": me.armor,
        "attack": me.attack,
        "defense": me.defense,
        "accuracy": {"steps": me.accuracy_steps, "result": me.accuracy},
        "evasion": {"steps": me.evasion_steps, "result": me.evasion},
        "spared": me.spared,
        "conditions": shown_conditions(me),
        "traits": shown_traits(me),
    }


def override(rules: OddRules, me: Parts, stat: str, value: str) -> Changes:
    """The game master sets a part or a condition. Steps stop at the end of their chain."""
    parts = [name for name, now in me._asdict().items() if isinstance(now, int)]
    known = [*parts, *rules.conditions()]
    name = one_of(_OTHER_NAMES.get(stat.lower(), stat.replace("lysed", "lyzed")), known, "stat")
    if name not in parts or name == "hindrance":
        return set_condition(rules, me, name, value, SAVES) or {}
    if name == "menace":
        raise IllegalMoveError("Menace follows from a creature's moves, and cannot be set.")
    if name in ("attack", "defense"):
        return {name: whole(value, -rules.options.stage_cap, rules.options.stage_cap, name)}
    if name in ("full_hp", "full_strength", "full_dex", "full_wil"):
        return {name: whole(value, 1, 10_000, name)}
    if name in _SCORES:
        whole(value, 0, MOST_SCORE, _SCORES[name])
    if name in ("accuracy_steps", "evasion_steps"):
        chain = chain_of(rules, name.removesuffix("_steps"))
        return {name: min(whole(value, 0, 10_000, name), len(chain))}
    changes = defaults.override(rules, me, name, value)
    return {**changes, **_what_follows(me, name, changes[name])}


def _what_follows(me: Parts, part: str, value: object) -> Changes:
    """STR 0 is death, so one who is brought back has 1. DEX or WIL at 0 puts it out, alive.

    Armor that is set is no longer owed what it lost in this fight.
    """
    if part == "armor":
        return {"armor_lost": 0}
    if part == "spared":
        return {"out": True} if value else {}
    if value:
        return {}
    if part == "strength":
        return {"out": True, "spared": False}
    if part == "out":
        return {"spared": False, "strength": max(1, me.strength)}
    is_sapped = part in ("dex", "wil") and getattr(me, part)
    return {"out": True, "spared": True} if is_sapped and not me.out else {}


def adjust(rules: OddRules, move: Move, circumstance: str) -> Move:
    """The game master may call an attack impaired or enhanced."""
    if circumstance == "impaired":
        return replace(move, impaired=True)
    return replace(move, enhanced=True)


def withdraw(rules: OddRules, me: Parts) -> Changes:
    """Going to the bench clears stages."""
    return {"attack": 0, "defense": 0}


def carry(rules: OddRules, me: Parts, rest: str) -> Changes:
    """A short rest restores HP, and a week's rest restores scores and uses. The dead stay dead.

    No rest lowers anything. Conditions and damage to Armor end with the fight. That a short rest
    brings back one who was put out alive, unless its HP, DEX or WIL is gone, is our ruling.
    """
    lasting: Changes = {part: getattr(me, part) for part in _LASTING}
    lasting = {**lasting, "armor": me.armor + me.armor_lost}
    if rest == "week" and me.strength:
        return {
            **lasting,
            **_restored(me, *_RESTORABLE),
            "out": False,
            "spared": False,
            "spent": (),
        }
    lasting = {**lasting, "spent": me.spent}
    nothing_is_gone = all(getattr(me, it) or not getattr(me, f"full_{it}") for it in _RESTORABLE)
    if rest == "short" and (not me.out or (me.spared and nothing_is_gone)):
        return {**lasting, **_restored(me, "hp"), "out": False, "spared": False}
    return lasting


def written_down(rules: OddRules, creature: Creature, me: Parts) -> Creature:
    """Its scores now and in full, its Armor, and the uses that it has left."""
    worn = replace(
        creature,
        **{part: getattr(me, part) for part in _RESTORABLE},
        armor=me.armor + me.armor_lost,
        detachment=me.detachment,
        moves=tuple(replace(move, spent=spent_of(move, me)) for move in creature.moves),
    )
    return worn.with_full({part: getattr(me, f"full_{part}") for part in _RESTORABLE})


def _restored(me: Parts, *parts: str) -> Changes:
    return {part: max(getattr(me, part), getattr(me, f"full_{part}")) for part in parts}


def word_move(move: Move) -> str:
    """A move's details for a card, without its uses, which are shown apart as they are spent."""
    blows = [f"{move.blows} blows"] if move.blows > 1 else []
    return ", ".join([*details_of(replace(move, uses=0)), *blows])


def word_out(me: Parts) -> str:
    return "out" if me.spared else "critically wounded"


def checks(creature: Creature) -> dict[str, str]:
    return {score: f"{score} save" for score in SCORES}


def attempt(rules: OddRules, creature: Creature, me: Parts, task: str, dice: Dice) -> bool:
    """A STR, DEX or WIL save."""
    name = one_of(task.lower().removesuffix("save"), SCORES, "save")
    return roll_save(rules, score_for(me, name), f"{name} save", dice)


def impossible_part(
    rules: OddRules, fighter: Fighter, typed: Collection[tuple[str, int]]
) -> str | None:
    """A part of an imported fighter that no play could have led to, if any."""
    me = fighter.parts
    if me.spared and not me.out:
        return "spared"
    # Saved fights hold numbers that `override` now trims or refuses, such as steps past a chain.
    as_typed = (it for it in _ONCE_UNBOUNDED if (fold(it), getattr(me, it)) in typed)
    scores = (it for it in _SCORES if 0 <= getattr(me, it) <= _ONCE_THE_MOST)
    return at_the_table.impossible_part(rules, fighter, [*as_typed, *scores])
