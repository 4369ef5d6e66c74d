"""A step that has stopped to ask: for a player's own die, or whether an effect is invoked.

Nothing of it counts until it is finished. It is then played from its start, with the dice that it
has thrown, so others may move in the meantime.
"""

import secrets
from collections.abc import Sequence

from oddsmith.chance.rolled import Faces
from oddsmith.errors import IllegalMoveError, UnreadableError, within
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput, Live, QuestionError, ReminderError, TableDice
from oddsmith.table.records import Question
from oddsmith.table.seats import Seat
from oddsmith.table.snapshot import Snapshot
from oddsmith.table.story import Told, quoting, told

SPEND_A_MOVE = ("move", "switch", "flee", "skip", "auto")
MOST_QUESTIONS = 50


def with_another(
    now: Snapshot,
    action: Action,
    dice_input: DiceInput,
    dice: TableDice,
    stop: QuestionError,
    by: str | None,
) -> list[Question]:
    """The open questions, and a new one for a step that has stopped."""
    within(len(now.desk.questions) + 1, 1, MOST_QUESTIONS, "The number of open questions")
    mover, sides = now.live.name_of(action.who) if action.who else "", now.live.sides
    is_aimed = action.kind == "move" and action.target
    if action.kind == "move" and not is_aimed:
        # A latecomer must not make it unclear whom the move was for.
        action = action._replace(target=dice.first_target)
    question = Question(
        id=secrets.token_hex(8),
        text=told(stop.question, sides),
        asks=stop.asks,
        wants_a_die=not isinstance(stop, ReminderError),
        events=[told(event, sides) for event in dice.events],
        action=action._replace(who=mover).stored(),
        target=now.live.name_of(action.target) if is_aimed else "",
        turn=now.live.turn,
        thrown=dice.thrown,
        spare=dice.spare,
        own_dice=not dice.rolls_on,
        invoked=dice.invoked,
        seed=dice_input.seed,
        by_hand=list(dice_input.by_hand),
        typed_for=dice_input.typed_for,
        by=by,
        among=list(dice_input.among) or _among(now.live) if action.kind == "auto" else [],
    )
    return [*now.desk.questions, question]


def resumed(asked: Question, reply: bool | Faces | None, seat: Seat) -> tuple[Action, DiceInput]:
    """The step that was asked about, with its dice so far and the reply.

    A reply of None has the rest rolled, but for the dice that other players throw themselves.
    """
    if asked.wants_a_die == isinstance(reply, bool):
        wanted = "Give the die, or have it rolled" if asked.wants_a_die else "Answer yes or no"
        raise UnreadableError(f"{seat.hears_asked(asked)} {wanted}.")
    going_on = DiceInput(
        faces=asked.spare,
        seed=asked.seed,
        then_roll=not asked.own_dice,
        invoked=asked.invoked,
        otherwise=None,
        holds=True,
        thrown=asked.thrown,
        by_hand=asked.by_hand,
        typed_for=asked.typed_for,
        among=asked.among,
    )
    if isinstance(reply, bool):
        going_on = going_on._replace(invoked=[*asked.invoked, reply])
    elif reply is not None:
        typed_for = None if seat.is_game_master else asked.asks
        going_on = going_on._replace(faces=reply, typed_for=typed_for)
    else:
        throwers = seat.live.sides if asked.own_dice and not seat.is_game_master else asked.by_hand
        others = [name for name in throwers if name != asked.asks]
        going_on = going_on._replace(then_roll=True, by_hand=others)
    return Action.from_stored(asked.action), going_on


def check_free(now: Snapshot, action: Action, seat: Seat) -> None:
    """Refuse a move from one whose last roll still waits for an answer."""
    if action.kind not in SPEND_A_MOVE:
        return
    mover = now.live.name_of(action.who) if action.who else ""
    for asked in now.desk.questions:
        held = Action.from_stored(asked.action)
        if held.kind in SPEND_A_MOVE and (held.who == mover or not (held.who and mover)):
            raise IllegalMoveError(
                f"A move is under way, and must be finished first: {seat.hears_asked(asked)}"
            )


def still_open(questions: Sequence[Question], live: Live) -> tuple[list[Question], list[Told]]:
    """The questions that can still be finished, and a line about each of the others."""
    kept = [asked for asked in questions if _can_be_finished(asked, live)]
    return kept, [called_off(asked) for asked in questions if asked not in kept]


def called_off(asked: Question) -> Told:
    return quoting("Called off: {}.", asked.events[-4:], "a roll")


def _among(live: Live) -> list[str]:
    fighters = live.fight.fighters
    names = [each.name for each in fighters if each.in_play]
    return [*names, *(fighters[place].name for place in live.fight.waiting)]


def _can_be_finished(asked: Question, live: Live) -> bool:
    action, fight = Action.from_stored(asked.action), live.fight
    places = {fighter.name: place for place, fighter in enumerate(fight.fighters)}
    if not places.keys() >= {action.who, asked.target} - {""}:
        return False
    if action.kind not in SPEND_A_MOVE:
        return True
    if action.kind == "auto":
        # One side's turn can be finished without its latecomers, but a whole fight cannot.
        there = [name for name in _among(live) if name in asked.among or not action.target]
        if there != asked.among:
            return False
    has_its_move = not action.who or places[action.who] in fight.waiting
    has_its_target = not asked.target or fight.fighters[places[asked.target]].in_play
    return asked.turn == live.turn and has_its_move and has_its_target
