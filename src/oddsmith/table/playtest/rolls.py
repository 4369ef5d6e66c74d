"""The rolls that a saved fight's steps counted. An older step is played again to learn them."""

from typing import NamedTuple

from oddsmith.engine.fight import Fight
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.table import actions, changes, records, session
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput, TableDice
from oddsmith.table.records import Counted, State, Step
from oddsmith.table.snapshot import Snapshot, look, playable
from oddsmith.words import counted, quoted


class Played(NamedTuple):
    """A saved fight, and what its steps counted. `left_out` says why any others did not."""

    snapshot: Snapshot
    steps: list[Counted]
    left_out: list[str]


def played(name: str, coded: Rules | None = None) -> Played:
    """Steps that were undone are no longer in the fight, so they do not count."""
    snapshot = look(name, story=-1)
    why = "they are the lab's whims, or the rules have been corrected since"
    try:
        rules: Rules | None = playable(snapshot, coded).rules
    except OddsmithError as error:
        rules, why = None, str(error).removesuffix(".")
    steps, lost, before = [], 0, None
    for step, after in changes.replayed(snapshot.latest):
        if found := step.counted or (rules and _played_again(rules, before, step, after)):
            steps.append(found)
        elif step.faces:
            lost += 1
        before = after
    left_out, title = [], quoted(snapshot.heading.name)
    if lost:
        left_out.append(
            f"Left out: the dice of {counted(lost, 'step')} in {title}. They were saved before "
            f"rolls were counted, and cannot be played again as they went: {why}."
        )
    if unknown := sum(each.unknown for each in steps):
        left_out.append(
            f"Left out: {counted(unknown, 'roll')} in {title}. A house rule gave them too many "
            "ways to fall for their chances to be worked out."
        )
    return Played(snapshot, steps, left_out)


def _played_again(rules: Rules, before: State | None, step: Step, after: State) -> Counted | None:
    """None unless the step takes the same dice to the same end."""
    action = Action.from_stored(step.action)
    try:
        start, end = records.restored(rules, before or after), records.restored(rules, after)
        dice = TableDice(rules.game, start, DiceInput(step.faces, seed=0, invoked=step.invoked))
        if before:
            live = session.HANDLERS[action.kind](rules, start, action, dice)
        else:
            live = start._replace(fight=actions.opened(rules, start.fight, dice))
        again, live = session.finished(rules, start, live, action, dice)
    except (OddsmithError, LookupError, ValueError):
        return None
    return again.counted if _standing(live.fight) == _standing(end.fight) else None


def _standing(fight: Fight) -> object:
    return [each.parts for each in fight.fighters], fight.waiting, fight.winner
