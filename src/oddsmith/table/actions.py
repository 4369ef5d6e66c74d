"""What players do at the table. Each action takes a live fight and gives the next."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import acts, referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Meant, Move, Reach, Side
from oddsmith.engine.fight import Choice, Fight, Switch
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.switching import may_resort
from oddsmith.errors import IllegalMoveError
from oddsmith.table.live import Live, TableDice
from oddsmith.words import listed, look_up, one_of, tidy

MOST_IDLE_TURNS, MOST_BONUS = 1000, 99
NO_FOE_YET = "This is a scene with no foe yet. Make a save or a check, or add a foe to side B."


class Action(NamedTuple):
    """Something done at the table. `what` is the move, roll, setting or note, by its `kind`."""

    kind: str
    who: str = ""
    what: str = ""
    target: str = ""
    circumstances: tuple[str, ...] = ()

    def stored(self) -> dict[str, str | list[str]]:
        fields = self._asdict().items()
        return {key: tidy(it) if isinstance(it, str) else list(it) for key, it in fields if it}

    @staticmethod
    def from_stored(fields: Mapping[str, str | list[str]]) -> "Action":
        kind, who, what, target = (str(fields.get(key, "")) for key in Action._fields[:4])
        return Action(kind, who, what, target, tuple(fields.get("circumstances", ())))


class _NoTargetError(IllegalMoveError):
    """Several foes are within reach, and none was named."""


Handler = Callable[[Rules, Live, Action, TableDice], Live]


def opened(rules: Rules, fight: Fight, dice: TableDice) -> Fight:
    """A fight at its first turn. With no foe it is a scene, which stays before round 1."""
    if fight.places(Side.B):
        return referee.open_fight(rules, fight._replace(clock=None, waiting=()), dice)
    # The game's own clock, though no turn will pass. Who goes first is rolled when a foe comes.
    return fight._replace(clock=rules.open_fight(SeededDice(0))._replace(side=Side.A))


def move(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    actor = waiting_place(live, action.who)
    fighter = live.fight.fighters[actor]
    moves = {str(number): each for number, each in enumerate(fighter.moves, 1)}
    named = {each.name: each for each in reversed(fighter.moves)}
    chosen = moves.get(action.what) or look_up(action.what, named, f"move of {fighter.name}")
    if not acts.available(rules, chosen, fighter.parts):
        raise IllegalMoveError(f"{fighter.name} has no more uses of {chosen.name}.")
    if chosen.is_last_resort and not may_resort(chances_of(rules), live.fight, actor):
        raise IllegalMoveError(
            f"{fighter.name} may use {chosen.name} only when it can damage no foe in play, and "
            "cannot switch to one that can."
        )
    for word in action.circumstances:
        chosen = rules.adjust(chosen, _circumstance(rules, word))
    choice = Choice(actor, chosen, _target(rules, live, actor, chosen, action.target))
    return live._replace(fight=referee.step(rules, live.fight, choice, dice))


def _circumstance(rules: Rules, word: str) -> str:
    """One of the game's words; or if it has situational bonuses, a number with its sign."""
    if rules.game.takes_bonuses and re.fullmatch(r"[-+−]?\d+", word):
        return f"{whole(word, -MOST_BONUS, MOST_BONUS, 'A bonus'):+}"
    return one_of(word, rules.game.circumstances, f"circumstance in {rules.preset}")


def side_named(letter: str) -> Side:
    return look_up(letter, {side.letter: side for side in Side}, "side")


def switch(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Trade places with one of the team's bench, which costs the move."""
    choice = Switch(waiting_place(live, action.who), live.place_of(action.target))
    return live._replace(fight=referee.switch(rules, live.fight, choice, dice))


def flee(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Try to get away, which costs the move."""
    return live._replace(
        fight=referee.flee(rules, live.fight, waiting_place(live, action.who), dice)
    )


def attempt(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """A save or check, at any time; or a move, if the game takes the roll for one."""
    place = live.place_of(action.who)
    fighter = live.fight.fighters[place]
    dice.about(fighter.name)
    meant = rules.game.move_meant(fighter, action.what, place in live.fight.waiting, dice)
    if meant and not (live.is_a_scene and meant.move.reach == Reach.FOE and not meant.target):
        return _move_meant(rules, live, action, meant, dice)
    if meant:
        dice.say("only rolls, and spends no use, as there is no foe")
    bonuses = action.circumstances if rules.game.takes_bonuses else ()
    task = " ".join([action.what, *(_circumstance(rules, word) for word in bonuses)])
    passed = rules.attempt(fighter.creature, fighter.parts, task, dice)
    dice.say(f"{'succeeds' if passed else 'fails'} at {task}")
    return live


def _move_meant(rules: Rules, live: Live, asked: Action, meant: Meant, dice: TableDice) -> Live:
    chosen, target, circumstances = meant
    number = live.fight.fighters[live.place_of(asked.who)].moves.index(chosen) + 1
    action = asked._replace(
        what=str(number),
        target=target or asked.target,
        circumstances=(*asked.circumstances, *circumstances),
    )
    try:
        return move(rules, live, action, dice)
    except _NoTargetError as error:
        raise IllegalMoveError(f"{error} Write it like '{chosen.name} on NAME'.") from None


def waiting_place(live: Live, name: str) -> int:
    fight = live.fight
    if fight.winner is not None:
        raise IllegalMoveError(f"The fight is over: side {fight.winner.name} won. Undo to go back.")
    place = live.place_of(name)
    if place not in fight.waiting:
        waiting = listed([fight.fighters[each].name for each in fight.waiting], "or")
        raise IllegalMoveError(
            f"It is not {fight.fighters[place].name}'s turn: {waiting} must move. "
            "The game master can skip that move, or give this one its turn."
        )
    return place


def carried_on(rules: Rules, fight: Fight, dice: TableDice) -> Fight:
    """End turns until somebody has a move to make, or the fight is over."""
    if not fight.places(Side.B):
        fight = referee.filled(rules, fight, dice)
        return fight._replace(waiting=tuple(fight.in_play(Side.A)))
    for _ in range(MOST_IDLE_TURNS):
        if fight.waiting or fight.winner is not None:
            return fight
        fight = referee.end_turn(rules, fight, dice)
    raise IllegalMoveError(
        f"After this nobody could move for {MOST_IDLE_TURNS:,} turns: everyone loses every turn. "
        "Nothing was saved. Give what costs them their turns an ending, or end it with set."
    )


def _target(rules: Rules, live: Live, actor: int, chosen: Move, name: str) -> int:
    fighters = live.fight.fighters
    side = fighters[actor].side
    reached = {
        Reach.SELF: [actor],
        Reach.ALLY: [actor, *(place for place in live.fight.in_play(side) if place != actor)],
        Reach.FOE: live.fight.in_play(side.other),
    }[chosen.reach]
    if not chosen.usable:
        return actor
    if not reached:
        later = "No foe is in play until this turn ends. Use skip."
        raise IllegalMoveError(NO_FOE_YET if live.is_a_scene else later)
    options = listed([fighters[place].name for place in reached], "or")
    if name:
        place = live.place_of(name)
        if place not in reached:
            why = (
                ("has fled" if fighters[place].fled else "is out")
                if not fighters[place].standing
                else f"is not within reach of {chosen.name}"
            )
            raise IllegalMoveError(f"{fighters[place].name} {why}. Choose {options}, or use skip.")
        return place
    shots = (acts.aim(rules, chosen, fighters[actor].parts, fighters[foe].parts) for foe in reached)
    if reached[1:] and chosen.reach == Reach.FOE and not all(shot.spreads for shot in shots):
        raise _NoTargetError(f"Name the target of {chosen.name}: {options}.")
    return reached[0]
