"""Aiming a move and rolling it."""

from dataclasses import replace
from functools import partial

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Blow, Effect, Reach, reads
from oddsmith.games.abilities.riders import effects_of
from oddsmith.games.abilities.triggers import when_struck
from oddsmith.games.damage import Damage
from oddsmith.games.odd.creature import Move, Parts
from oddsmith.games.odd.rules.accuracy import results_to_beat
from oddsmith.games.odd.rules.effects import use_of
from oddsmith.games.odd.rules.tactics import later_harm
from oddsmith.games.odd.shots import Pool, Shot, Threshold
from oddsmith.games.odd.signatures import OddRules


@reads(
    actor="detachment",
    target="armor detachment traits",
    through=["is_immune", "is_spared", "boosts", "thresholds"],
)
def aim(rules: OddRules, move: Move, actor: Parts, target: Parts) -> Shot:
    """Everything about a move that is known before a die is rolled."""
    # An elaborate move's effects on its user land when it is paid for.
    own = () if move.elaborate else [rider for rider in move.riders if rider.onto != move.reach]
    on_actor = effects_of(own)
    overruns = move.attack and actor.detachment and not target.detachment
    spreads = (move.blast or overruns) and move.reach == Reach.FOE
    if rules.is_immune(move, target):
        return Shot(spreads=spreads, immune=True, on_actor=on_actor)
    shot = Shot(spreads=spreads, on_actor=on_actor)
    riders = [rider for rider in move.riders if rider.onto == move.reach]
    if target.traits and (move.damage or move.flat):
        roused, backlash = when_struck(rules, target, rules.kinds_of(move))
        riders, shot = riders + roused, replace(shot, backlash=backlash)
    if riders:
        spared = [rider for rider in riders if rules.is_spared(rider, target)]
        shot = replace(
            shot,
            on_target=effects_of((r for r in riders if r not in spared), use_of(rules, move)),
            spared=tuple(map(str, spared)),
            later_harm=later_harm(rules, move, target),
        )
    armor = 0 if move.ignores_armor else target.armor
    if not move.damage:
        return replace(shot, pool=Pool(Damage((), move.flat)), armor=armor) if move.flat else shot
    reasons = rules.boosts(move, actor, target)
    return replace(
        shot,
        pool=rules.boosted(move.damage, sum(size for _, size in reasons)),
        why=", ".join(_told(reason, size) for reason, size in reasons),
        boosts=tuple(reasons),
        thresholds=rules.thresholds(actor, target),
        armor=armor,
    )


def roll(rules: OddRules, shot: Shot, dice: Dice) -> Blow:
    """There is no roll to hit: just roll the damage.

    Then see whether accuracy or evasion spoils it.
    """
    if shot.immune:
        dice.say("does nothing: the target is immune", "does nothing")
    for words in shot.spared:
        dice.say(f"finds the target proof against '{words}'")
    if not shot.pool:
        return Blow(shot.on_target, shot.on_actor)
    for reason, size in shot.boosts:
        dice.count("boosts" if size > 0 else "setbacks", reason, abs(size))
    rolled, unbeaten = _thrown(rules, shot.pool, shot, dice)
    if shot.thresholds:
        again = partial(_thrown, rules, shot.pool, shot)
        dice.attempted("Beating accuracy or evasion", not unbeaten, lambda it: not again(it)[1])
    for effect, on, result, _ in unbeaten:
        if dice.invoke(effect, on):
            dice.count("misses", effect)
            dice.say(f"misses: {rolled} against an {effect} result of {result}", "misses")
            return Blow(on_actor=shot.on_actor)
        dice.count("forgotten", effect)
    harm = rules.after_armor(rolled, shot.armor)
    hits = f"hits for {rolled}"
    dice.say(f"{hits}, {harm} after Armor" if harm != rolled else hits, hits)
    rank = rolled if rules.options.gang_up == "highest" else 0
    return Blow((Effect("wound", harm), *shot.on_target), shot.on_actor, harm, rank, shot.backlash)


def _told(reason: str, size: int) -> str:
    return f"{reason} {size:+}" if abs(size) > 1 or reason.endswith(("stage", "levels")) else reason


def _thrown(rules: OddRules, pool: Pool, shot: Shot, dice: Dice) -> tuple[int, list[Threshold]]:
    """The damage roll, and each accuracy or evasion result that it fails to beat."""
    results = results_to_beat(shot.thresholds, dice)
    why = f"{pool}: {shot.why}" if shot.why else str(pool)
    rolled = rules.roll_damage(pool, why, dice) if pool.damage.throws else pool.damage.bonus
    return rolled, [each for each in results if rules.misses(rolled, each.result)]
