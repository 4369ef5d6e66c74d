"""Start a saved fight, and change it: a step, an answer, an undo or a redo."""

import json
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from oddsmith.chance.rolled import Faces
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.roll_line_up import roll_line_up
from oddsmith.engine.rules import Rules
from oddsmith.engine.stacking import replacements
from oddsmith.errors import IllegalMoveError, OddsmithError, within
from oddsmith.table import (
    actions,
    auto,
    carry_over,
    in_play,
    journal,
    overrides,
    questions,
    records,
    seats,
    set_stats,
)
from oddsmith.table.actions import Action, Handler
from oddsmith.table.journal import Journal
from oddsmith.table.live import DiceInput, Live, QuestionError, TableDice
from oddsmith.table.records import Count, Counted, Desk, Heading, Question, Roll, Shown, Step
from oddsmith.table.seats import Seat
from oddsmith.table.snapshot import Snapshot, look, playable, snapshot_of
from oddsmith.table.story import Told, told
from oddsmith.words import counted, fold, one_of, tidy

HANDLERS: dict[str, Handler] = {
    "move": actions.move,
    "switch": actions.switch,
    "flee": actions.flee,
    "test": actions.attempt,
    "auto": auto.play,
    "set": set_stats.set_stats,
    "hurt": set_stats.hurt,
    "heal": set_stats.heal,
    "note": overrides.note,
    "unnote": overrides.unnote,
    "add": overrides.add,
    "remove": overrides.remove,
    "skip": overrides.skip,
    "turn": overrides.turn,
}
_NEED_A_FOE = ("auto", "flee", "skip", "turn")


class StaleError(IllegalMoveError):
    """The fight changed after the mover last saw it."""


class Terms(NamedTuple):
    """What a change counts on. Any may be left out.

    A change whose `id` has been made before does nothing. `identity` is the fight's, `turn` the one
    that a move was meant for, and `seen` the revision, if that must still be the latest. It is the
    game master's, unless it comes from a player's `device`.
    """

    id: str = ""
    identity: str = ""
    turn: str = ""
    seen: int | None = None
    device: str | None = None


ANY_TERMS = Terms()
# Given the fight as it stands, it writes a change and returns any warnings.
Change = Callable[[Journal, Snapshot], list[str] | None]


def start(
    name: str,
    rules: Rules,
    fight: Fight,
    dice_input: DiceInput,
    last: Snapshot | None = None,
    *,
    is_prepared: bool = False,
    has_rivals: bool = False,
) -> Snapshot:
    """Open and save a new fight. `last` is any fight that its party has come from.

    One that `is_prepared` is kept from players for now. With `has_rivals`, side B is for a player.
    """
    live = Live(fight, {}, {})
    dice = TableDice(rules.game, live, dice_input)
    live = carry_over.with_kept_notes(live._replace(fight=roll_line_up(rules, fight, dice)))
    if last:
        live = carry_over.with_keepsakes(live, last)
        dice.warnings += carry_over.doubts(live, last)
    opened = live._replace(fight=actions.opened(rules, live.fight, dice))
    heading = Heading(
        name=tidy(name),
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        preset=rules.preset,
        rules_name=rules.name,
        options=json.loads(json.dumps(rules.given, default=str)),
        set_options=list(rules.settings),
        coded=replacements(rules),
    )
    step, _ = finished(rules, opened, opened, Action("new"), dice)
    shown = Shown(
        offered=[name for name, side in opened.sides.items() if has_rivals and side == Side.B],
        has_rivals=has_rivals or bool(last and last.desk.shown.has_rivals),
        is_prepared=is_prepared,
    )
    taken = carry_over.seats_of(last, opened) if last else {}
    journal.create(heading, [step], lambda state: Desk(state=state, shown=shown, seats=taken))
    if not is_prepared:
        in_play.point_to(name)
    return look(name)._replace(warnings=dice.warnings)


def act(
    name: str,
    action: Action,
    dice_input: DiceInput,
    coded: Rules | None = None,
    terms: Terms = ANY_TERMS,
) -> Snapshot:
    action = action._replace(kind=one_of(action.kind, HANDLERS, "action"))
    is_play = terms.device is None and action.kind in questions.SPEND_A_MOVE

    def change(book: Journal, now: Snapshot) -> list[str]:
        now.seat(terms.device).check_action(action)
        if now.live.is_a_scene and action.kind in _NEED_A_FOE:
            raise IllegalMoveError(actions.NO_FOE_YET)
        if terms.turn and terms.turn != now.live.turn and action.kind in questions.SPEND_A_MOVE:
            raise StaleError("That was meant for a turn that has ended, so nothing was done.")
        questions.check_free(now, action, now.seat(terms.device))
        now.desk.shown.is_prepared &= not is_play
        dice = _at_this_table(now, action, dice_input, terms.device)
        return _try(book, playable(now, coded), action, dice, terms.device)

    after = _changed(name, terms, change)
    if is_play:
        in_play.point_to(name)
    return after


def _at_this_table(
    now: Snapshot, action: Action, asked: DiceInput, device: str | None
) -> DiceInput:
    """Players who throw their own dice are asked for them, and a player gives nobody else's."""
    by_hand = seats.by_hand(now.desk)
    if device is None:
        return asked._replace(by_hand=by_hand)
    mover = now.live.name_of(action.who)
    return DiceInput(
        asked.faces,
        then_roll=True,
        otherwise=None,
        holds=True,
        by_hand=by_hand if asked.faces is None else [*by_hand, mover],
        typed_for=mover,
    )


def answer(
    name: str,
    question: str,
    reply: bool | Faces | None,
    coded: Rules | None = None,
    terms: Terms = ANY_TERMS,
) -> Snapshot:
    """Invoke an effect or not; or give more of one's own dice, or with None have the rest rolled.

    With no `question` named, it is the first that is open.
    """

    def change(book: Journal, now: Snapshot) -> list[str]:
        asked, seat = _taken_up(now, question), now.seat(terms.device)
        seat.check_moves(asked.asks, "answer that")
        action, dice_input = questions.resumed(asked, reply, seat)
        return _try(book, playable(now, coded), action, dice_input, asked.by)

    return _changed(name, terms, change)


def call_off(name: str, question: str, terms: Terms = ANY_TERMS) -> Snapshot:
    """Give up a step that is waiting for somebody's own dice."""

    def change(book: Journal, now: Snapshot) -> None:
        asked = _taken_up(now, question)
        now.seat(terms.device).check_made(asked, "call that off")
        if not asked.wants_a_die:
            raise IllegalMoveError("That roll stands. Its owner must answer.")
        if asked.thrown:
            now.desk.announce([questions.called_off(asked)])
        book.save(now.desk)

    return _changed(name, terms, change)


def undo(name: str, steps: int = 1, terms: Terms = ANY_TERMS) -> Snapshot:
    def change(book: Journal, now: Snapshot) -> None:
        if now.steps == 1:
            raise IllegalMoveError("There is nothing to undo: the fight has only just begun.")
        seat = now.seat(terms.device)
        seat.check_made(now.latest[-1], "undo that step")
        if steps != 1:
            seat.check_is_game_master("undo several steps at once")
        within(steps, 1, now.steps - 1, "The number of steps to undo")
        more = f", and {counted(steps - 1, 'step')} before it" if steps > 1 else ""
        now.desk.move_to(book.take_back(steps))
        _save_rewound(book, now, now.latest[-1].gist(f"Undone by {seat.title}: {{}}{more}."))

    return _changed(name, terms, change)


def redo(name: str, terms: Terms = ANY_TERMS) -> Snapshot:
    def change(book: Journal, now: Snapshot) -> None:
        now.seat(terms.device).check_is_game_master("redo a step")
        if not now.redone:
            raise IllegalMoveError("There is nothing to redo.")
        now.desk.move_to(book.put_back())
        _save_rewound(book, now, now.redone.gist("Redone by the game master: {}."))

    return _changed(name, terms, change)


def arrange(name: str, edit: Callable[[Seat], None], terms: Terms = ANY_TERMS) -> Snapshot:
    """Change a seat or what is shown. That is no step, and cannot be undone."""

    def change(book: Journal, now: Snapshot) -> None:
        edit(now.seat(terms.device))
        book.save(now.desk)

    return _changed(name, terms, change)


def open_to_players(name: str) -> None:
    """Make a fight the one that the players' link opens, as the game master's next move would."""

    def edit(seat: Seat) -> None:
        seat.desk.shown.is_prepared = False

    arrange(name, edit)
    in_play.point_to(name)


def link_to(name: str, next_fight: str) -> None:
    """Offer those who watch a fight the one that its party has gone on to, or with "", none."""

    def edit(seat: Seat) -> None:
        seat.desk.next_fight = next_fight

    arrange(name, edit)


def delete(name: str) -> None:
    """Delete a fight for good, and any link to it."""
    if in_play.fight() == fold(name):
        in_play.point_to("")
    journal.delete(name)
    for key in journal.keys():  # noqa: SIM118
        with suppress(OddsmithError):
            if fold(look(key).desk.next_fight) == fold(name):
                link_to(key, "")


def _changed(name: str, terms: Terms, change: Change) -> Snapshot:
    with journal.opened(name, writing=True) as book:
        now = snapshot_of(book)
        now.seat(terms.device)  # to a player, a prepared fight is not there
        if terms.identity not in ("", now.identity):
            raise StaleError("That was meant for an earlier fight of this name. Nothing was done.")
        if book.has_receipt(terms.id):
            return now
        if terms.seen not in (None, now.revision):
            raise StaleError("Somebody else has just changed the fight. Look again, then choose.")
        book.upgrade(now.heading)
        warnings = change(book, now)
        book.give_receipt(terms.id)
        after = snapshot_of(book)
        return after._replace(warnings=warnings or (), has_changed=after.revision > now.revision)


def _taken_up(now: Snapshot, question: str) -> Question:
    for asked in now.desk.questions:
        if question in ("", asked.id):
            now.desk.questions.remove(asked)
            return asked
    raise StaleError("That question has been answered already." if question else "Nobody is asked.")


def _try(
    book: Journal, now: Snapshot, action: Action, dice_input: DiceInput, by: str | None
) -> list[str]:
    """Save the step, or else the question that it stops at."""
    if dice_input.holds and dice_input.seed is None:
        # The lab's whims must fall the same way when the step is taken up again.
        dice_input = dice_input._replace(seed=secrets.randbits(60))
    desk, dice = now.desk, TableDice(now.rules.game, now.live, dice_input)
    try:
        before = now.live._replace(departed=desk.shown.departed)
        live = HANDLERS[action.kind](now.rules, before, action, dice)
        if action.kind == "auto" and not dice.events:
            return ["That side has no move to make now."]
        step, live = finished(now.rules, now.live, live, action, dice)
    except QuestionError as stop:
        if not dice_input.holds:
            raise
        desk.questions = questions.with_another(now, action, dice_input, dice, stop, by)
    else:
        step.by, step.asides, desk.asides = by, desk.asides, []
        desk.questions, called_off = questions.still_open(desk.questions, live)
        desk.announce(called_off)
        assert step.state is not None
        book.append(step, desk.state)
        desk.move_to(step.state)
    book.save(desk)
    return dice.warnings


def finished(
    rules: Rules, before: Live, live: Live, action: Action, dice: TableDice
) -> tuple[Step, Live]:
    """Go on from an action until somebody must move. Gives the step to save, and the fight."""
    dice.follow(live.fight)
    live = Live(actions.carried_on(rules, live.fight, dice), dice.owners, live.notes)
    dice.finish()
    sides = before.sides | live.sides
    step = Step(
        action=action.stored(),
        faces=dice.faces,
        invoked=dice.invoked,
        events=[told(event, sides) for event in dice.events],
        state=records.saved(rules, live),
        counted=_counted(dice, sides),
    )
    return step, live


def _counted(dice: TableDice, sides: Mapping[str, Side]) -> Counted:
    # A house rule may roll for nobody, which makes it the game master's roll.
    rolls = [Roll(**it._asdict(), side=sides.get(it.who, Side.B)) for it in dice.attempts]
    counts = [Count(what=what, detail=why, amount=n) for (what, why), n in dice.counts.items()]
    return Counted(rolls=rolls, counts=counts, unknown=dice.of_unknown_chance)


def _save_rewound(book: Journal, now: Snapshot, notice: Told) -> None:
    """Save the desk after an undo or a redo, calling off the questions that no longer fit."""
    live = records.restored(now.rules, now.desk.state, lacks_code=bool(now.heading.coded))
    now.desk.questions, called_off = questions.still_open(now.desk.questions, live)
    now.desk.announce([notice, *called_off])
    book.save(now.desk)
