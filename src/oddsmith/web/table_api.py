"""The JSON API of the table."""

import json
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field, JsonValue

from oddsmith.api import play
from oddsmith.engine.rules import Rules
from oddsmith.report import scenes
from oddsmith.table import journal, session
from oddsmith.table.actions import Action
from oddsmith.table.live import ReminderError, Throwing
from oddsmith.web import work
from oddsmith.web.questions import Pasted, Question, Seed, Short, Sides
from oddsmith.web.work import field

router = APIRouter(prefix="/fights", tags=["table"])
Json = dict[str, Any]


class NewFight(Sides):
    """With `after`, side A is that fight's party, after a `rest` of none, short or week."""

    name: Short
    after: Short | None = None
    rest: Short = "none"
    faces: Short | None = None
    seed: Seed = None


class Step(Question):
    """`kind` is move, switch, test, set, note, add, remove, skip or turn, as in `oddsmith play`.

    With `ask`, a reminder comes back unsaved: send the step again with its `faces`, `then_roll`,
    and the answer added to `invoked`. With `seen`, it is refused if the revision has moved on.
    """

    kind: Short
    who: Short = ""
    what: Pasted = ""
    target: Short = ""
    circumstances: Annotated[tuple[Short, ...], Field(max_length=4)] = ()
    faces: Short | None = None
    then_roll: bool = False
    seed: Seed = None
    ask: bool = False
    invoked: tuple[bool, ...] = ()
    seen: int | None = None


class Undo(Question):
    steps: int = 1
    seen: int | None = None


class Import(Question):
    exported: str | dict[str, JsonValue]
    name: Short | None = None


@router.get("")
def list_fights() -> Json:
    """The saved fights."""
    return play.saved_fights().to_json()


@router.post("")
def new(fight: NewFight) -> Json:
    """Start a fight."""
    with field("after"):
        party = play.party(fight.after, fight.rest) if fight.after else None
        last = play.rules_after(fight.after, None) if fight.after else None
    met = fight.encounter(party, last if isinstance(last, Rules) else None)
    with field("a"):
        line_up = met.line_up()
    with field("name"):
        sitting = session.start(fight.name, met.rules, line_up, Throwing(fight.faces, fight.seed))
    return scenes.scene(sitting, met.warnings).to_json()


@router.post("/import")
def import_fight(given: Import) -> Json:
    """Bring in an exported fight."""
    text = given.exported if isinstance(given.exported, str) else json.dumps(given.exported)
    with field("exported"):
        return scenes.scene(session.imported(text, given.name)).to_json()


@router.get("/{name}")
def show(name: str) -> Json:
    """The fight now."""
    return scenes.scene(session.look(name)).to_json()


@router.post("/{name}/steps")
def step(name: str, step: Step) -> Json:
    """Make a move or an override."""
    action = Action(step.kind, step.who, step.what, step.target, step.circumstances)
    otherwise = None if step.ask else True
    throwing = Throwing(step.faces or None, step.seed, step.then_roll, step.invoked, otherwise)
    try:
        return scenes.scene(session.act(name, action, throwing, seen=step.seen)).to_json()
    except ReminderError as reminder:
        events = [str(event) for event in reminder.events]
        return {"reminder": reminder.question, "faces": reminder.faces, "events": events}


@router.post("/{name}/undo")
def undo(name: str, undo: Undo) -> Json:
    """Go back."""
    return scenes.scene(session.undo(name, undo.steps, undo.seen)).to_json()


@router.get("/{name}/odds")
async def odds(name: str) -> Json:
    """The odds from here, and the best move."""
    return await work.FIGHTS.run(lambda: play.odds_from_here(name, work.bounded()).to_json())


@router.get("/{name}/export")
def export(name: str) -> Json:
    """Every step, in the form that import takes."""
    return session.exported(name)


@router.delete("/{name}")
def delete(name: str) -> Json:
    """Delete a fight for good."""
    journal.delete(name)
    return {"deleted": name}
