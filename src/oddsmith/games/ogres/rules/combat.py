"""Fights: attacks against AC, and Vitality."""

from dataclasses import replace

from oddsmith.chance.dice import Dice
from oddsmith.engine import defaults
from oddsmith.engine.contract import Blow, Changes, Effect, Side, reads
from oddsmith.engine.options import whole
from oddsmith.games.abilities.at_the_table import set_condition, shown_conditions, shown_traits
from oddsmith.games.abilities.riders import effects_of
from oddsmith.games.abilities.traits import RISES
from oddsmith.games.abilities.triggers import has_an_entrance, traits_in_force, when_struck
from oddsmith.games.abilities.uses import spent_by, spent_of
from oddsmith.games.ogres.character import MOST_AC, SAVES, Attack, Character, Parts, Spell
from oddsmith.games.ogres.rolls import Shot, SpellShot
from oddsmith.games.ogres.rules.casting import aim_spell, roll_spell
from oddsmith.games.ogres.rules.effects import use_of
from oddsmith.games.ogres.rules.tactics import menace_of
from oddsmith.games.ogres.rules.tasks import ask_for, dice_lost, strike
from oddsmith.games.ogres.signatures import AttackOrSpell, OgresRules
from oddsmith.games.ogres.text.spells import write_spell
from oddsmith.games.ogres.vocabulary import reach_of
from oddsmith.words import one_of

_BONUS_A_BOOST = 2


def start(rules: OgresRules, creature: Character, side: Side) -> Parts:
    """A character's parts as a fight begins."""
    traits = traits_in_force(creature.traits, rules.options.given)
    return Parts(
        creature.vitality,
        creature.ac,
        out=not creature.vitality,
        full_vitality=creature.full_of("vitality"),
        spent=spent_by(creature.spells),
        saves=creature.saves,
        menace=menace_of(creature),
        traits=traits,
        rises_with=(creature.full_of("vitality"),) if RISES in traits else (),
        has_entered=not has_an_entrance(traits),
    )


def moves(rules: OgresRules, creature: Character) -> tuple[Attack | Spell, ...]:
    """A character's attacks, and then its spells."""
    spells = (replace(each, percent=creature.casting or 0) for each in creature.spells)
    return (*creature.attacks, *spells)


@reads(actor="hindrance casting", target="ac traits")
def aim(rules: OgresRules, move: Attack | Spell, actor: Parts, target: Parts) -> Shot | SpellShot:
    """A spell's task, or an attack's against this AC. Each boost of a condition is +2 to attack."""
    kinds = {
        "all",
        *(("magic", "ranged") if isinstance(move, Spell) else ("mundane", reach_of(move.name))),
    }
    roused, backlash = when_struck(rules, target, kinds)
    struck = Blow(effects_of(roused, use_of(rules)), backlash=backlash)
    if isinstance(move, Spell):
        return aim_spell(rules, move, actor, struck)
    shift = -_BONUS_A_BOOST * actor.hindrance
    task = ask_for(rules, "attack", move.bonus + shift, target.ac)
    task = task.noting(f"conditions give {shift:+}") if shift else task
    return Shot(task=task, damage=move.damage, times=move.times, when_struck=struck)


def roll(rules: OgresRules, shot: Shot | SpellShot, dice: Dice) -> Blow:
    """A spell, or each of the move's attacks, all on one target."""
    if isinstance(shot, SpellShot):
        return roll_spell(rules, shot, dice)

    def dealt(dice: Dice) -> int:
        _, damage = strike(rules, shot.task, shot.damage, dice)
        return damage

    def strikes(times: int, dice: Dice) -> tuple[int, int]:
        """The harm of so many attacks, and how often they set the target's triggers off."""
        earlier, hits = dice.settle(lambda dice: strikes(times - 1, dice)) if times > 1 else (0, 0)
        harm = dice.settle(dealt)
        dice.announce(f"hits for {harm}" if harm else "misses")
        return earlier + harm, hits + bool(harm and shot.when_struck != Blow())

    harm, hits = strikes(shot.times, dice)
    on_target = (Effect("hurt", harm), *shot.when_struck.on_target * hits)
    return Blow(on_target, harm=harm, backlash=shot.when_struck.backlash * hits) if harm else Blow()


@reads(me="vitality rises_with")
def hurt(rules: OgresRules, me: Parts, damage: int, dice: Dice) -> Changes:
    """Take damage off Vitality. A creature at 0 is out."""
    vitality = max(0, me.vitality - damage)
    if not vitality and me.rises_with:
        dice.say(f"takes {damage}, falls, and rises again", "falls, and rises again")
        return {"vitality": me.rises_with[0], "rises_with": ()}
    if vitality:
        dice.say(f"takes {damage}: {vitality} Vitality left", "is hurt")
    else:
        dice.say(f"takes {damage}, and is out", "is out")
    return {"vitality": vitality, "out": not vitality}


@reads(me="vitality")
def health(rules: OgresRules, me: Parts) -> float:
    """The harm that would put a character out."""
    return me.vitality


@reads(me="vitality")
def left(rules: OgresRules, me: Parts) -> dict[str, float]:
    """What a winner has left."""
    return {"vitality": me.vitality}


def status(rules: OgresRules, me: Parts) -> dict[str, object]:
    """What the table shows of a creature."""
    shown = {"vitality": me.vitality, "ac": me.ac, "conditions": shown_conditions(me)}
    return {**shown, "traits": shown_traits(me)}


def override(rules: OgresRules, me: Parts, stat: str, value: str) -> Changes:
    """The game master sets a part. Vitality decides whether it is out."""
    if stat.lower() == "ac":
        return {"ac": whole(value, -MOST_AC, MOST_AC, "AC")}
    known = ("vitality", "ac", "out", *rules.conditions())
    name = "vitality" if stat.lower() == "hp" else one_of(stat, known, "stat")
    if (changes := set_condition(rules, me, name, value, SAVES)) is not None:
        return changes
    changes = defaults.override(rules, me, name, value)
    if changes == {"out": False}:
        return {**changes, "vitality": max(1, me.vitality)}
    return {**changes, "out": not changes["vitality"]} if "vitality" in changes else changes


def adjust(rules: OgresRules, move: AttackOrSpell, circumstance: str) -> AttackOrSpell:
    """A situational bonus joins an attack's total, or a casting percentage."""
    bonus = int(circumstance)
    if not isinstance(move, Spell):
        return replace(move, bonus=move.bonus + bonus)
    felt = bonus
    if bonus < 0 and rules.options.mode == "pool":
        # As for any percentage, only the part of a penalty that costs whole dice counts.
        felt = -dice_lost(rules, -bonus) * rules.options.percent_per_die
    rounded_off = move.rounded_off + felt - bonus
    return replace(move, percent=max(0, move.percent + felt), rounded_off=rounded_off)


def word_move(move: Attack | Spell) -> str:
    if isinstance(move, Spell):
        return write_spell(replace(move, uses=0)).rpartition(" (")[2].removesuffix(")")
    times = f", {move.times} attacks" if move.times > 1 else ""
    return f"{move.bonus:+}, damage {move.damage:+}{times}"


def carry(rules: OgresRules, me: Parts, rest: str) -> Changes:
    """Any rest restores the Vitality of those standing. A week restores uses, and the fallen."""
    rested = {"vitality": max(me.vitality, me.full_vitality), "ac": me.ac}
    if rest == "week":
        return {**rested, "out": False, "spent": ()}
    spent = {"spent": me.spent}
    if rest == "short" and not me.out:
        return {**spent, **rested}
    return {**spent, "vitality": me.vitality, "ac": me.ac, "out": me.out}


def written_down(rules: OgresRules, creature: Character, me: Parts) -> Character:
    """Its Vitality now and in full, its AC, and the uses that it has left."""
    spells = tuple(replace(each, spent=spent_of(each, me)) for each in creature.spells)
    worn = replace(creature, vitality=me.vitality, ac=me.ac, spells=spells)
    return worn.with_full({"vitality": me.full_vitality})


@reads(me="saves")
def gets_away(rules: OgresRules, me: Parts, dice: Dice) -> bool:
    """To flee takes a save. This is our ruling."""
    return rules.save(me.saves, dice)
