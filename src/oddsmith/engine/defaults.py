"""The rules that a game gets if it does not write its own."""

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import (
    Blow,
    Changes,
    Clock,
    Creature,
    Effect,
    Move,
    Parts,
    Rule,
    Side,
    Trigger,
    Troop,
    reads,
)
from oddsmith.engine.options import Option, whole
from oddsmith.engine.signatures import EngineRules
from oddsmith.errors import IllegalMoveError
from oddsmith.words import one_of


def last_resort(rules: EngineRules, creature: Creature) -> Move | None:
    """A move for a creature that can harm no foe in play with any other."""
    return None


def open_fight(rules: EngineRules, dice: Dice) -> Clock:
    """Decide who goes first."""
    return Clock.start(getattr(rules.options, "first", "a"), dice)


def ambushes(rules: EngineRules, me: Parts) -> bool:
    """Whether a creature's side moves first, where the option `first` has not been set."""
    return False


def triggered(rules: EngineRules, when: Trigger, me: Parts) -> Blow:
    """What lands on each foe in play at such a moment, and on the creature itself."""
    return Blow()


def begin(rules: EngineRules, clock: Clock, me: Parts, dice: Dice) -> tuple[bool, Changes]:
    """Everyone in play may act."""
    return True, {}


def as_turn_starts(rules: EngineRules, me: Parts) -> tuple[Effect, ...]:
    """What lands on a creature before it may act."""
    return ()


def keeps_turn(rules: EngineRules, me: Parts, dice: Dice) -> bool:
    """Nothing costs a creature its turn."""
    return True


def as_turn_ends(rules: EngineRules, me: Parts) -> tuple[Effect, ...]:
    """What lands on a creature once its side has moved."""
    return ()


def available(rules: EngineRules, move: Move, me: Parts) -> bool:
    """A move can be made any number of times."""
    return True


def pay(rules: EngineRules, move: Move, me: Parts, harm: int) -> tuple[Effect, ...]:
    """What lands on the user once a move is done, which did this much harm in all."""
    return ()


def promise(rules: EngineRules, move: Move, target: Parts) -> float:
    """What a move is worth to a tactician for what it does to a target, besides its harm."""
    return 0.0


def price(rules: EngineRules, move: Move, me: Parts) -> float:
    """What a tactician reckons that a move costs its user, in harm."""
    return 0.0


def if_felled(rules: EngineRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """The first effect to land on a creature that a blow has just put out."""
    return {}


def counts_as_dead(rules: EngineRules, me: Parts) -> bool:
    """Whether a creature that is out is dead."""
    return False


def is_dying(rules: EngineRules, me: Parts) -> bool:
    """Whether a creature that is out, and not dead, dies unless it is helped."""
    return False


def perish(rules: EngineRules, me: Parts) -> Changes:
    """What makes a creature count as dead, once it has been left to die."""
    return {}


def is_wounded(rules: EngineRules, me: Parts) -> bool:
    """Whether a creature that still stands is hurt enough for `retreat = wounded`."""
    return False


def gets_away(rules: EngineRules, me: Parts, dice: Dice) -> bool:
    """Whether a creature that spends its move to flee is away."""
    return True


def close(
    rules: EngineRules, clock: Clock, troop: Troop, leader: Parts, dice: Dice
) -> Clock | Side:
    """Sides alternate."""
    return clock.passed()


def rally(rules: EngineRules, clock: Clock, side: Side, troop: Troop, leader: Parts) -> Clock:
    """The clock when, at the table, a side that had lost has somebody standing again."""
    return clock


def nerve(rules: EngineRules, me: Parts) -> float:
    """The first listed who is standing leads."""
    return 0


@reads(through=["health"])
def left(rules: EngineRules, me: Parts) -> dict[str, float]:
    """What a winner has left."""
    return {"health": rules.health(me)}


def check_options(rules: EngineRules) -> None:
    """Refuse options that make no sense together."""


def warnings(rules: EngineRules, creature: Creature) -> list[str]:
    """What these options change about a creature."""
    return []


def status(rules: EngineRules, me: Parts) -> dict[str, object]:
    """What the table shows of a creature."""
    return {name: value for name, value in me._asdict().items() if type(value) is int}


def override(rules: EngineRules, me: Parts, stat: str, value: str) -> Changes:
    """The game master sets a part: a whole number, or yes or no."""
    settable = [name for name, now in me._asdict().items() if isinstance(now, int)]
    name = one_of(stat, settable, "stat")
    if isinstance(getattr(me, name), bool):
        return {name: Option(name, "off", "", choices=("on", "off")).value_of(value) == "on"}
    return {name: whole(value, 0, 10_000, name)}


def count_uses(rules: EngineRules, move: Move, me: Parts) -> tuple[int, int]:
    """A move's uses left and its limit, for the table. Both are 0 if it has no limit."""
    return 0, 0


def set_uses(rules: EngineRules, move: Move, me: Parts, value: str) -> Changes:
    """The game master says how many uses of a limited move are left."""
    raise IllegalMoveError(f"In the game {rules.game.name}, uses cannot be set.")


def adjust(rules: EngineRules, move: Move, circumstance: str) -> Move:
    """A move under one of the game's circumstances."""
    return move


def withdraw(rules: EngineRules, me: Parts) -> Changes:
    """What a creature sheds on going to the bench."""
    return {}


def carry(rules: EngineRules, me: Parts, rest: str) -> Changes:
    """What a creature takes to its next fight after a rest of `none`, `short` or `week`."""
    return {"out": me.out}


def written_down(rules: EngineRules, creature: Creature, me: Parts) -> Creature:
    """The creature with these wounds, growth and spent uses in its stat line, to be kept."""
    return creature


def roll_up(rules: EngineRules, creature: Creature, dice: Dice) -> Creature:
    """One of the game's `recruits`, with new scores and the same moves."""
    return creature


def attempt(rules: EngineRules, creature: Creature, me: Parts, task: str, dice: Dice) -> bool:
    """A save, check or spell that the game master calls for."""
    raise IllegalMoveError(f"The game {rules.game.name} has no saves or checks.")


RULES: tuple[Rule, ...] = (
    last_resort,
    open_fight,
    ambushes,
    triggered,
    begin,
    as_turn_starts,
    keeps_turn,
    as_turn_ends,
    available,
    pay,
    promise,
    price,
    if_felled,
    counts_as_dead,
    is_dying,
    perish,
    is_wounded,
    gets_away,
    close,
    rally,
    nerve,
    check_options,
    left,
    warnings,
    status,
    override,
    count_uses,
    set_uses,
    adjust,
    withdraw,
    carry,
    written_down,
    roll_up,
    attempt,
)
