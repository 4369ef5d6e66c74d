"""The JSON API of the table."""

import json
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import Field, JsonValue
from starlette.concurrency import run_in_threadpool

from oddsmith.api import library, play
from oddsmith.errors import blamed
from oddsmith.report import scenes
from oddsmith.report.blocks import headline
from oddsmith.table import carry_over, exchange, session
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput
from oddsmith.table.playtest import remarks
from oddsmith.table.seats import Seat
from oddsmith.table.session import Terms
from oddsmith.table.snapshot import Snapshot, look, playable
from oddsmith.web import workers
from oddsmith.web.api_requests import Pasted, RequestBody, Seed, Short, Sides
from oddsmith.web.guard import device_of

router = APIRouter(prefix="/fights", tags=["table"])
Json = dict[str, Any]
Device = Annotated[str | None, Depends(device_of)]


class NewFight(Sides):
    """A fight to start. With `after`, side A is that fight's party, after a `rest`.

    With no `b` it is a scene, until a foe is added.
    If it `holds`, any dice after its `faces` are rolled, and spare faces are only warned of. One
    that is `prepared` is kept from players for now. With `trainers`, side B is for a player.
    """

    name: Short
    b: Pasted = ""
    prepared: bool = False
    trainers: bool = False
    after: Short | None = None
    rest: Short = "none"
    faces: Short | None = None
    seed: Seed = None
    holds: bool = False


class Change(RequestBody):
    """A change to a fight. It is made once for each `id`, so it is safe to send again.

    It is refused if the fight's `identity` is another, or its revision has moved on from `seen`.
    """

    id: Annotated[str, Field(max_length=100)] = ""
    identity: Short = ""
    seen: int | None = None

    def terms(self, device: str | None, turn: str = "") -> Terms:
        return Terms(self.id, self.identity, turn, self.seen, device)


class Step(Change):
    """`kind` is move, switch, flee, test, auto, set, hurt, note, add, remove, skip or turn, as in
    `oddsmith play`; or heal or unnote. A move is refused unless `turn` is the `turn_id` now.

    One that `holds` is saved among the fight's `questions` if it must ask: whether an effect is
    invoked, or for a die of one who throws their own. A player's step always holds.
    """

    kind: Short
    who: Short = ""
    what: Pasted = ""
    target: Short = ""
    circumstances: Annotated[tuple[Short, ...], Field(max_length=4)] = ()
    faces: Short | None = None
    seed: Seed = None
    turn: Short = ""
    holds: bool = False
    own_dice: bool = False


class Answer(Change):
    """A reply to a `question`: `invoke`, more `faces`, or `call_off`. Or none, to roll the rest."""

    question: Short
    invoke: bool | None = None
    faces: Short | None = None
    call_off: bool = False


class Undo(Change):
    steps: int = 1


class Settings(Change):
    """Whether players are kept from the numbers of `who`, or with no name of every foe.

    One of side B that is `offered` can be chosen by a player. False frees any creature's seat.
    With `in_play`, this becomes the fight that the players' link opens.
    """

    who: Short = ""
    veiled: bool | None = None
    offered: bool | None = None
    in_play: bool = False


class SeatChoice(Change):
    """Whether a player `plays` the creature `who`, and whether they throw their `own_dice`."""

    who: Short = ""
    plays: bool = True
    own_dice: bool | None = None


class Remarking(Change):
    """A remark on the rules, for the results; or the number of one to `remove`."""

    text: Pasted = ""
    by: Short = ""
    remove: int | None = None


class Keeping(Change):
    """Side A's survivors are to be kept in the library as this `party`, after a `rest`."""

    party: Short
    rest: Short = "none"


class Import(RequestBody):
    exported: str | dict[str, JsonValue]
    name: Short | None = None


@router.get("")
def list_fights() -> Json:
    """The saved fights."""
    return play.saved_fights().to_json()


@router.post("")
def new(fight: NewFight) -> Json:
    """Start a fight."""
    with blamed("after"):
        last = playable(look(fight.after), None) if fight.after else None
        party = last and carry_over.party_of(last, fight.rest)
    met = fight.reading(
        [fight.a, fight.b],
        lambda it: it.sides(fight.a, fight.b, party, may_lack_foes=True),
        last and carry_over.next_rules(last),
    )
    with blamed("a"):
        line_up = met.line_up(may_lack_foes=True)
    dice_input = DiceInput(fight.faces, fight.seed, then_roll=fight.holds, holds=fight.holds)
    with blamed("name"):
        snapshot = session.start(
            fight.name,
            met.rules,
            line_up,
            dice_input,
            last,
            is_prepared=fight.prepared,
            has_rivals=fight.trainers,
        )
    if last and fight.holds and not fight.prepared:
        session.link_to(last.heading.name, snapshot.heading.name)
    return scenes.scene(snapshot, met.warnings_at_the_table()).to_json()


@router.post("/import")
def import_fight(given: Import) -> Json:
    """Bring in an exported fight."""
    text = given.exported if isinstance(given.exported, str) else json.dumps(given.exported)
    with blamed("exported"):
        return scenes.scene(exchange.imported(text, given.name)).to_json()


def _seen(snapshot: Snapshot, device: str | None) -> Json:
    return scenes.scene(snapshot, device=device).to_json()


@router.get("/{name}")
def show(name: str, device: Device) -> Json:
    """The fight now."""
    return _seen(look(name), device)


@router.post("/{name}/steps")
def step(name: str, step: Step, device: Device) -> Json:
    """Make a move or an override."""
    action = Action(step.kind, step.who, step.what, step.target, step.circumstances)
    faces = step.faces or (() if step.own_dice else None)
    dice = DiceInput(faces, step.seed, otherwise=None if step.holds else True, holds=step.holds)
    return _seen(session.act(name, action, dice, None, step.terms(device, step.turn)), device)


@router.post("/{name}/answers")
def answer(name: str, given: Answer, device: Device) -> Json:
    """Go on with a step that stopped to ask."""
    if given.call_off:
        return _seen(session.call_off(name, given.question, given.terms(device)), device)
    reply = given.faces if given.invoke is None else given.invoke
    return _seen(session.answer(name, given.question, reply, None, given.terms(device)), device)


@router.post("/{name}/undo")
def undo(name: str, undo: Undo, device: Device) -> Json:
    """Go back."""
    return _seen(session.undo(name, undo.steps, undo.terms(device)), device)


@router.post("/{name}/redo")
def redo(name: str, redo: Change, device: Device) -> Json:
    """Make again the step that was last undone."""
    return _seen(session.redo(name, redo.terms(device)), device)


@router.post("/{name}/settings")
def settings(name: str, given: Settings, device: Device) -> Json:
    """Change what players see and may play."""

    def edit(seat: Seat) -> None:
        if given.veiled is not None:
            seat.show(given.who, not given.veiled)
        if given.offered is not None:
            seat.offer(given.who, given.offered)

    if given.in_play:
        session.open_to_players(name)
    return _seen(session.arrange(name, edit, given.terms(device)), device)


@router.post("/{name}/keep")
def keep(name: str, given: Keeping) -> Json:
    """Keep the party in the library. `message` says so in a sentence."""
    change = library.keep_party(name, given.party, rest=given.rest)
    return {**change.to_json(), "message": headline(change._blocks)}


@router.post("/{name}/seat")
def take_a_seat(name: str, given: SeatChoice, device: Device) -> Json:
    """Choose whom a player's device plays."""

    def edit(seat: Seat) -> None:
        if given.who:
            seat.choose(given.who, given.plays)
        if given.own_dice is not None:
            seat.throw_own_dice(given.own_dice)

    return _seen(session.arrange(name, edit, given.terms(device)), device)


@router.post("/{name}/remarks")
def remark(name: str, given: Remarking, device: Device) -> Json:
    """Add a remark to the fight's results, or remove one."""
    edit = remarks.change(given.text, given.by, given.remove)
    return _seen(session.arrange(name, edit, given.terms(device)), device)


@router.get("/{name}/odds")
async def odds(request: Request, name: str, device: Device) -> Json:
    """The odds from here, and the best move."""
    (await run_in_threadpool(look, name)).seat(device).check_sees_odds()
    asked = partial(play.odds_from_here, name, progress=workers.report, device=device)
    return await workers.FIGHTS.run(request, lambda: asked().to_json())


@router.get("/{name}/export")
def export(name: str) -> Json:
    """Every step, in the form that import takes."""
    return exchange.exported(name)


@router.delete("/{name}")
def delete(name: str) -> Json:
    """Delete a fight for good."""
    session.delete(name)
    return {"deleted": name}
