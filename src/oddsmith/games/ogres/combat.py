"""Fights: attacks against AC, and Vitality."""

from oddsmith.chance.dice import Dice
from oddsmith.engine import defaults
from oddsmith.engine.contract import Blow, Changes, Effect, Side, reads
from oddsmith.engine.options import whole
from oddsmith.games.ogres.character import MOST_AC, Attack, Character, Parts
from oddsmith.games.ogres.rolls import Shot
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.tasks import strike


def start(rules: OgresRules, creature: Character, side: Side) -> Parts:
    """A character's parts as a fight begins."""
    return Parts(creature.vitality, creature.ac)


def moves(rules: OgresRules, creature: Character) -> tuple[Attack, ...]:
    """Only attacks: spells have no effects in a simulated fight."""
    return creature.attacks


@reads(target="ac")
def aim(rules: OgresRules, move: Attack, actor: Parts, target: Parts) -> Shot:
    """The attack's task against this AC."""
    return Shot(task=rules.attack(move.bonus, target.ac), damage=move.damage, times=move.times)


def roll(rules: OgresRules, shot: Shot, dice: Dice) -> Blow:
    """Each of the move's attacks, all on one target."""

    def dealt(dice: Dice) -> int:
        _, damage = strike(rules, shot.task, shot.damage, dice)
        return damage

    def strikes(times: int, dice: Dice) -> int:
        earlier = dice.settle(lambda dice: strikes(times - 1, dice)) if times > 1 else 0
        harm = dice.settle(dealt)
        dice.say(f"hits for {harm}" if harm else "misses")
        return earlier + harm

    harm = strikes(shot.times, dice)
    return Blow((Effect("hurt", harm),), harm=harm) if harm else Blow()


@reads(me="vitality")
def hurt(rules: OgresRules, me: Parts, damage: int, dice: Dice) -> Changes:
    """A creature at 0 Vitality is out."""
    vitality = max(0, me.vitality - damage)
    dice.say(
        f"takes {damage}: {vitality} Vitality left" if vitality else f"takes {damage}, and is out"
    )
    return {"vitality": vitality, "out": not vitality}


@reads(me="vitality")
def health(rules: OgresRules, me: Parts) -> float:
    """The harm that would put it out."""
    return me.vitality


@reads(me="vitality")
def left(rules: OgresRules, me: Parts) -> dict[str, float]:
    """What a winner has left."""
    return {"vitality": me.vitality}


def status(rules: OgresRules, me: Parts) -> dict[str, object]:
    """What the table shows of a creature."""
    return {"vitality": me.vitality, "ac": me.ac}


def override(rules: OgresRules, me: Parts, stat: str, value: str) -> Changes:
    """The game master sets a part. Vitality decides whether it is out."""
    if stat.lower() == "ac":
        return {"ac": whole(value, -MOST_AC, MOST_AC, "AC")}
    changes = defaults.override(rules, me, "vitality" if stat.lower() == "hp" else stat, value)
    return {**changes, "out": not changes["vitality"]} if "vitality" in changes else changes


def carry(rules: OgresRules, me: Parts, rest: str) -> Changes:
    """Any rest restores the Vitality of those standing, and a week brings back those who fell."""
    if rest == "week" or (rest == "short" and not me.out):
        return {}
    return {"vitality": me.vitality, "out": me.out}
