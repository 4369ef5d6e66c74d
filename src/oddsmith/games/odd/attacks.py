"""Aiming a move and rolling it."""

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Blow, Effect, Reach, reads
from oddsmith.games.odd.creature import Move, Parts, Shift
from oddsmith.games.odd.shots import Shot
from oddsmith.games.odd.signatures import OddRules

_SHIFTS = {
    "attack": "shift_attack",
    "defense": "shift_defense",
    "accuracy": "lower_accuracy",
    "evasion": "raise_evasion",
}


@reads(actor="detachment", target="types armor detachment", through=["boosts", "thresholds"])
def aim(rules: OddRules, move: Move, actor: Parts, target: Parts) -> Shot:
    """Everything about a move that is known before a die is rolled."""
    on_target = tuple(effect_of(shift) for shift in move.shifts if shift.onto == move.reach)
    on_actor = tuple(effect_of(shift) for shift in move.shifts if shift.onto != move.reach)
    if not move.damage:
        spreads = move.blast and move.reach == Reach.FOE
        return Shot(spreads=spreads, on_target=on_target, on_actor=on_actor)
    spreads = move.blast or (actor.detachment and not target.detachment)
    if any(move.type in rules.options.type_chart[name].immune for name in target.types):
        return Shot(spreads=spreads, immune=True, on_actor=on_actor)
    reasons = rules.boosts(move, actor, target)
    return Shot(
        spreads=spreads,
        pool=rules.boosted(move.damage, sum(size for _, size in reasons)),
        why=", ".join(_told(reason, size) for reason, size in reasons),
        thresholds=rules.thresholds(actor, target),
        armor=0 if move.ignores_armor else target.armor,
        on_target=on_target,
        on_actor=on_actor,
    )


def roll(rules: OddRules, shot: Shot, dice: Dice) -> Blow:
    """There is no roll to hit: roll damage, and see whether accuracy or evasion spoils it."""
    if shot.immune:
        dice.say("does nothing: the target is immune")
    if not shot.pool:
        return Blow(shot.on_target, shot.on_actor)
    results = [
        (max(each.result, dice.roll(each.die, each.effect)) if each.die else each.result, each)
        for each in shot.thresholds
    ]
    why = f"{shot.pool}: {shot.why}" if shot.why else str(shot.pool)
    rolled = rules.roll_damage(shot.pool, why, dice)
    for result, each in sorted(results, key=lambda pair: -pair[0]):
        if rules.misses(rolled, result) and dice.invoke(each.effect, each.on):
            dice.say(f"misses: {rolled} against an {each.effect} result of {result}")
            return Blow(on_actor=shot.on_actor)
    harm = rules.after_armor(rolled, shot.armor)
    dice.say(f"hits for {rolled}" + (f", {harm} after Armor" if harm != rolled else ""))
    rank = rolled if rules.options.gang_up == "highest" else 0
    return Blow((Effect("wound", harm), *shot.on_target), shot.on_actor, harm, rank)


def effect_of(shift: Shift) -> Effect:
    return Effect(_SHIFTS[shift.stat], -shift.by if shift.stat == "accuracy" else shift.by)


def _told(reason: str, size: int) -> str:
    return f"{reason} {size:+}" if abs(size) > 1 or reason.endswith("stage") else reason
