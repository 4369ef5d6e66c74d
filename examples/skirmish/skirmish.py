"""Skirmish: a small game with a roll to hit, healing, poison, and an ability word of its own."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from oddsmith import OddsmithError
from oddsmith.kit import (
    Ability,
    Blow,
    Changes,
    Clock,
    Creature,
    Dice,
    Effect,
    Game,
    Help,
    Move,
    Option,
    Reach,
    Rider,
    Rules,
    Shot,
    Side,
    Use,
    Victim,
    Words,
    by_chance,
    effects_of,
    help_for,
    read_rider,
    reads,
)

TRICKS = {
    "venom": Move(name="venom"),
    "salve": Move(name="salve", reach=Reach.ALLY, attack=False),
}


class Sunder(Ability):
    word = "sunder"
    help = Help("A strike that hits lowers the target's guard by 2", skirmish=["1 in 2 sunder"])

    def effect(self, use: Use, onto: Reach) -> Effect:
        return Effect("lower_guard", 2)

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        return 1


@dataclass(frozen=True, kw_only=True)
class Strike(Move):
    name: str = "strike"
    riders: tuple[Rider, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Skirmisher(Creature):
    life: int
    guard: int
    die: int
    tricks: tuple[str, ...]
    riders: tuple[Rider, ...] = ()


class Parts(NamedTuple):
    life: int
    full_life: int
    guard: int
    die: int
    poison: int = 0
    out: bool = False


@dataclass(frozen=True, kw_only=True)
class Attempt(Shot):
    move: str
    guard: int
    die: int
    further: tuple[Effect, ...] = ()


def start(rules: Rules, creature: Skirmisher, side: Side) -> Parts:
    return Parts(creature.life, creature.life, creature.guard, creature.die)


def moves(rules: Rules, creature: Skirmisher) -> list[Move]:
    return [Strike(riders=creature.riders), *(TRICKS[trick] for trick in creature.tricks)]


@reads(me="life")
def health(rules: Rules, me: Parts) -> int:
    return me.life


@reads(me="poison", through=["hurt"])
def begin(rules: Rules, clock: Clock, me: Parts, dice: Dice) -> tuple[bool, Changes]:
    """Poison costs 1 life at the start of each turn, until it wears off."""
    if not me.poison:
        return True, {}
    return True, {**rules.hurt(me, 1, dice), "poison": me.poison - 1}


@reads(actor="die", target="guard")
def aim(rules: Rules, move: Move, actor: Parts, target: Parts) -> Attempt:
    further = effects_of(move.riders) if isinstance(move, Strike) else ()
    return Attempt(move=move.name, guard=target.guard, die=actor.die, further=further)


def roll(rules: Rules, shot: Attempt, dice: Dice) -> Blow:
    """An attack hits on a d20 at or above the target's guard."""
    if shot.move == "salve":
        return Blow((Effect("heal", dice.roll(4, "salve")),))
    why = f"to hit guard {shot.guard}"
    if not dice.attempt("Attack", lambda dice: dice.between(20, shot.guard, 20, why)):
        dice.say("misses")
        return Blow()
    if shot.move == "venom":
        turns = rules.options.poison_turns
        return Blow((Effect("poison", turns),), harm=turns)
    damage = dice.roll(shot.die, "damage")
    return Blow((Effect("hurt", damage), *shot.further), harm=damage)


@reads(me="life")
def hurt(rules: Rules, me: Parts, damage: int, dice: Dice) -> Changes:
    life = max(0, me.life - damage)
    dice.say(f"loses {damage} life: {life} left")
    return {"life": life, "out": not life}


@reads(me="life full_life")
def heal(rules: Rules, me: Parts, amount: int, dice: Dice) -> Changes:
    life = min(me.full_life, me.life + amount)
    dice.say(f"is back to {life} life")
    return {"life": life}


@reads(me="poison")
def poison(rules: Rules, me: Parts, turns: int, dice: Dice) -> Changes:
    dice.say(f"is poisoned for {turns} turns")
    return {"poison": max(me.poison, turns)}


@reads(me="guard")
def lower_guard(rules: Rules, me: Parts, amount: int, dice: Dice) -> Changes:
    guard = max(1, me.guard - amount)
    dice.say(f"is down to guard {guard}")
    return {"guard": guard}


def read(text: str, rules: Rules) -> Skirmisher:
    pattern = (
        r"(?:(.+): )?([1-9]\d?) life, guard (\d\d?), d([1-9]\d?)((?:, (?:venom|salve))*)(?:, (.+))?"
    )
    found = re.fullmatch(pattern, text.strip())
    rider = read_rider(found[6], Words([Sunder])) if found and found[6] else None
    if not found or (found[6] and not rider):
        raise OddsmithError("Write it like 'Adder: 6 life, guard 12, d4, venom'.")
    return Skirmisher(
        name=found[1] or "",
        life=int(found[2]),
        guard=int(found[3]),
        die=int(found[4]),
        tricks=tuple(found[5].split(", ")[1:]),
        riders=(rider,) if rider else (),
    )


def write(creature: Skirmisher) -> str:
    scores = f"{creature.life} life, guard {creature.guard}, d{creature.die}"
    return ", ".join([scores, *creature.tricks, *map(str, creature.riders)])


GAME = Game(
    name="skirmish",
    rules=[start, moves, health, begin, aim, roll, hurt, heal, poison, lower_guard, by_chance],
    options=[
        Option("first", "a", "Who acts first.", choices=("a", "b", "coin")),
        Option("poison_turns", 3, "How many turns poison lasts.", span=(1, 9)),
    ],
    read=read,
    write=write,
    ability_help=help_for("skirmish", [Sunder.help]),
    starters=[
        "Knight: 8 life, guard 13, d6",
        "Adder: 5 life, guard 11, d4, venom",
        "Friar: 7 life, guard 9, d4, salve",
    ],
)
