"""Format 6 of a saved fight. Whatever this has written must always open: docs/reference.md."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field, JsonValue, field_validator

from oddsmith.engine.added_parts import widened
from oddsmith.engine.contract import Blow, Clock, Creature, Effect, Side
from oddsmith.engine.fight import MOST_A_SIDE, Fight, Fighter, Member, Pending, enlist
from oddsmith.engine.rules import Rules
from oddsmith.engine.saving.codec import decoded, encoded, is_same
from oddsmith.errors import within
from oddsmith.games.stat_lines import LONGEST_LINE
from oddsmith.table.live import Live
from oddsmith.table.story import Told, quoting
from oddsmith.words import fold, quoted

FORMAT = 6
T = TypeVar("T")
_MOST_ASIDES = 20
LONGEST_REMARK, MOST_REMARKS = 1000, 200


class SavedFighter(BaseModel):
    """A fighter as it is stored. `parts` has only those that differ from the game's `start`."""

    name: str
    side: Side
    creature: str
    stats: str
    not_counted: list[str]
    team: str
    benched: bool
    marks: int
    parts: dict[str, JsonValue]
    owners: dict[str, str]
    notes: list[str]
    fled: bool = False


class SavedBlow(BaseModel):
    actor: int
    target: int
    effects: list[tuple[str, JsonValue]]
    harm: int = Field(ge=0, lt=2**31)
    rank: int = Field(ge=0, lt=2**31)
    backlash: list[tuple[str, JsonValue]] = []


class _Turn(BaseModel):
    turn: Side
    new_round: bool
    # A list, unless the game's memory is a record.
    memory: JsonValue
    round: int
    winner: Side | None


class State(_Turn):
    fighters: list[SavedFighter] = Field(max_length=2 * MOST_A_SIDE)
    waiting: list[int]
    pending: list[SavedBlow]


class Splice(BaseModel, Generic[T]):
    """A change to a list: from place `at`, so many entries give way to these."""

    at: int
    drop: int
    add: list[T]


class Changes(_Turn):
    fighters: list[Splice[SavedFighter]]
    waiting: list[Splice[int]]
    pending: list[Splice[SavedBlow]]


class Roll(BaseModel):
    """A roll that could succeed or fail, with its chance, and that under the game's baseline."""

    kind: str
    side: Side
    succeeded: bool
    chance: float = Field(ge=0, le=1)
    baseline: float | None = Field(default=None, ge=0, le=1)


class Count(BaseModel):
    """So many of one of the game's `counts`, such as misses."""

    what: str
    detail: str = ""
    amount: int = Field(default=1, ge=0, lt=2**31)


class Counted(BaseModel):
    """What a step adds to a playtest's results. Some rolls may be of `unknown` chance."""

    rolls: list[Roll] = []
    counts: list[Count] = []
    unknown: int = Field(default=0, ge=0, lt=2**31)


class Remark(BaseModel):
    """What somebody thought of the rules."""

    by: str
    text: str = Field(max_length=LONGEST_REMARK)


class Step(BaseModel):
    """One step of a fight: the choice, the dice and their result, since rules may be corrected.

    That is a whole `state`, or the `changes` to the one before. `asides` tell of whatever was
    undone or called off since the step before. `by` is the device of the player who made it, or
    None for the game master. Before format 6, nothing was `counted`.
    """

    action: dict[str, str | list[str]]
    faces: list[int]
    invoked: list[bool]
    events: list[Told]
    state: State | None = None
    changes: Changes | None = None
    asides: list[Told] = []
    by: str | None = None
    counted: Counted | None = None

    def gist(self, template: str = "{}") -> Told:
        """A few words for what it did, put into a template."""
        if self.action.get("kind") == "auto":
            side = self.action.get("target")
            whom = f"side {side}".title() if side else "both sides"
            return Told(text=template.replace("{}", f"the lab's play of {whom}"), concerns=[])
        return quoting(template, self.events[:1], "a step")

    def stored(self) -> dict[str, JsonValue]:
        unused = {name for name in ("state", "changes", "asides", "by") if not getattr(self, name)}
        fields = self.model_dump(mode="json", exclude={*unused, "counted"})
        if self.counted:
            fields["counted"] = self.counted.model_dump(mode="json", exclude_defaults=True)
        return fields


class Question(BaseModel):
    """A step that has stopped, with all that it needs to go on. `asks` names a creature, if any.

    `thrown` has the sides and face of each die so far, and `spare` the typed faces yet to be used.
    The other fields are those of the step's `DiceInput`, and who made it.
    """

    id: str
    text: Told
    asks: str
    wants_a_die: bool
    events: list[Told]
    action: dict[str, str | list[str]]
    target: str
    turn: str
    thrown: list[tuple[int, int]]
    spare: list[int]
    own_dice: bool
    invoked: list[bool]
    seed: int | None
    by_hand: list[str] = []
    typed_for: str | None = None
    by: str | None = None
    # For a step of the lab's, who was in play and who was to move.
    among: list[str] = []


class Shown(BaseModel):
    """What the game master has opened to players.

    They see the numbers of these `creatures`, and may play those `offered`. Once any has been
    offered, the fight `has_rivals`. One that `is_prepared` is not yet open to them at all. All of
    this goes by name, so no newcomer may take a name that has `departed`.
    """

    creatures: list[str] = []
    offered: list[str] = []
    has_rivals: bool = False
    is_prepared: bool = False
    departed: list[str] = []


class TakenSeat(BaseModel):
    """The creatures that a player has chosen, and whether they throw those creatures' dice."""

    plays: list[str]
    own_dice: bool = False


class Desk(BaseModel):
    """The fight now, and all that is no step and cannot be undone. `seats` are keyed by device."""

    state: State
    questions: list[Question] = []
    notice: list[Told] = []
    asides: list[Told] = []
    shown: Shown = Shown()
    seats: dict[str, TakenSeat] = {}
    next_fight: str = ""
    remarks: list[Remark] = []

    @field_validator("notice", mode="before")
    @classmethod
    def _from_format_3(cls, notice: object) -> object:
        return list(filter(None, [notice])) if isinstance(notice, str) else notice

    def move_to(self, state: State) -> None:
        """Take the fight's new state, and remember the names that are no longer in it."""
        names = {each.name for each in state.fighters}
        known = [*self.shown.departed, *(each.name for each in self.state.fighters)]
        self.state, self.shown.departed = state, [name for name in known if name not in names]

    def announce(self, notice: list[Told]) -> None:
        """Show something now, and keep it in the story with the next step."""
        self.notice, self.asides = notice, [*self.asides, *notice][-_MOST_ASIDES:]


class Heading(BaseModel):
    """A fight's name and rules. `coded` lists those replaced in Python, which is never stored."""

    name: str
    created: str
    preset: str
    rules_name: str
    options: dict[str, JsonValue]
    set_options: list[str]
    coded: list[str]


class Export(BaseModel):
    format: int = Field(ge=1)
    fight: Heading
    steps: list[Step] = Field(min_length=1)
    shown: Shown = Shown()
    remarks: list[Remark] = Field(default=[], max_length=MOST_REMARKS)


def _stat_line(rules: Rules, fighter: Fighter) -> str:
    """One that is too long to be read back would leave a fight that cannot be opened."""
    line: str = rules.game.write(fighter.creature)
    within(len(line), 0, LONGEST_LINE, f"The number of characters in {fighter.name}'s stat line")
    return line


def saved(rules: Rules, live: Live) -> State:
    fight = live.fight
    assert fight.clock is not None
    return State(
        fighters=[
            SavedFighter(
                name=each.name,
                side=each.side,
                creature=each.creature.name,
                stats=_stat_line(rules, each),
                not_counted=list(each.creature.not_counted),
                team=each.team,
                benched=each.benched,
                marks=each.marks,
                fled=each.fled,
                parts=_saved_parts(rules, each),
                owners=dict(live.owners.get(each.name, {})),
                notes=list(live.notes.get(each.name, ())),
            )
            for each in fight.fighters
        ],
        turn=fight.clock.side,
        new_round=fight.clock.new_round,
        memory=encoded(rules, fight.clock.memory),
        round=fight.round,
        waiting=list(fight.waiting),
        pending=[
            SavedBlow(
                actor=a,
                target=t,
                effects=_saved_effects(rules, b.on_target),
                backlash=_saved_effects(rules, b.backlash),
                harm=b.harm,
                rank=b.rank,
            )
            for a, t, b in fight.pending
        ],
        winner=fight.winner,
    )


def _saved_effects(rules: Rules, effects: Sequence[Effect]) -> list[tuple[str, JsonValue]]:
    return [(rule, encoded(rules, amount)) for rule, amount in effects]


def _saved_parts(rules: Rules, fighter: Fighter) -> dict[str, JsonValue]:
    """Under rules in Python all are stored, since the fight must show without them."""
    fresh = {} if rules.replaced else rules.start(fighter.creature, fighter.side)._asdict()
    return {
        name: encoded(rules, value)
        for name, value in fighter.parts._asdict().items()
        if name not in fresh or not is_same(value, fresh[name])
    }


def restored(rules: Rules, state: State, lacks_code: bool = False) -> Live:
    """The fight in a stored state. ValueError if these rules could not be in it.

    If it `lacks_code`, it was played under house rules, which may add parts and types.
    """
    fighters = tuple(_fighter(rules, each, lacks_code) for each in state.fighters)
    pending = []
    for each in state.pending:
        effects, backlash = (
            tuple(Effect(rule, decoded(rules, amount, lacks_code)) for rule, amount in stored)
            for stored in (each.effects, each.backlash)
        )
        if not all(_can_land(rules, effect.rule) for effect in (*effects, *backlash)):
            raise ValueError("a pending blow has an unknown effect")
        blow = Blow(effects, (), each.harm, each.rank, backlash)
        pending.append(Pending(each.actor, each.target, blow))
    sides = [fighter.side for fighter in fighters]
    places = [*state.waiting, *(place for each in pending for place in each[:2])]
    is_a_scene = Side.B not in sides and not state.round and state.winner is None
    sound = (
        sides == sorted(sides)
        and Side.A in sides
        and len({fold(fighter.name) for fighter in fighters}) == len(fighters)
        and all(0 <= place < len(fighters) for place in places)
        and (is_a_scene or (Side.B in sides and bool(state.waiting) == (state.winner is None)))
    )
    if not sound:
        raise ValueError("its creatures or turns do not add up")
    memory: Any = decoded(rules, state.memory, lacks_code)
    clock = Clock(state.turn, state.new_round, memory)
    return Live(
        Fight(fighters, clock, tuple(state.waiting), tuple(pending), state.round, state.winner),
        {each.name: each.owners for each in state.fighters},
        {each.name: each.notes for each in state.fighters},
    )


def _can_land(rules: Rules, rule: str) -> bool:
    try:
        inspect.signature(rules.originals[rule]).bind("rules", "me", "amount", "dice")
    except (KeyError, TypeError):
        return False
    return True


def _fighter(rules: Rules, each: SavedFighter, lacks_code: bool) -> Fighter:
    return _fighter_from(rules, each.model_dump_json(), lacks_code)


@lru_cache(maxsize=8 * MOST_A_SIDE)
def _fighter_from(rules: Rules, text: str, lacks_code: bool) -> Fighter:
    """Most are the same from one step to the next."""
    each = SavedFighter.model_validate_json(text)
    creature = replace(
        _read(rules, each.stats), name=each.creature, not_counted=tuple(each.not_counted)
    )
    fighter = enlist(rules, Member(creature, each.team), each.side, each.name)
    fresh = fighter.parts
    stored = {name: decoded(rules, value, lacks_code) for name, value in each.parts.items()}
    for name in () if lacks_code else stored.keys() - set(fresh._fields):
        raise ValueError(f"{each.name} has a part {quoted(name)}, which these rules lack")
    parts = widened(fresh, stored)._replace(**stored)
    nerve = rules.nerve(parts)
    return fighter._replace(
        parts=parts, nerve=nerve, benched=each.benched, marks=each.marks, fled=each.fled
    )


@lru_cache(maxsize=1024)
def _read(rules: Rules, stats: str) -> Creature:
    creature: Creature = rules.game.read(stats, rules)
    return creature
