"""Format 1 of a saved fight. Whatever this has written must always open: see docs/table.md."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, JsonValue

from oddsmith.engine.contract import Blow, Clock, Creature, Effect, Side
from oddsmith.engine.fight import MOST_A_SIDE, Fight, Fighter, Member, Pending, enlist
from oddsmith.engine.rules import Rules
from oddsmith.table.live import Live
from oddsmith.words import fold

FORMAT = 1


class SavedFighter(BaseModel):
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


class SavedBlow(BaseModel):
    actor: int
    target: int
    effects: list[tuple[str, JsonValue]]
    harm: int = Field(ge=0, lt=2**31)
    rank: int = Field(ge=0, lt=2**31)


class State(BaseModel):
    fighters: list[SavedFighter] = Field(max_length=2 * MOST_A_SIDE)
    turn: Side
    new_round: bool
    memory: list[JsonValue]
    round: int
    waiting: list[int]
    pending: list[SavedBlow]
    winner: Side | None


class Step(BaseModel):
    """The choice and the faces, and also the state that they led to: a rule may be corrected."""

    action: dict[str, str | list[str]]
    faces: list[int]
    invoked: list[bool]
    events: list[str]
    state: State


class Heading(BaseModel):
    """`coded` lists the rules that a Python file replaced. The file itself is never stored."""

    name: str
    created: str
    preset: str
    rules_name: str
    options: dict[str, JsonValue]
    set_options: list[str]
    coded: list[str]


class Export(BaseModel):
    format: int
    fight: Heading
    steps: list[Step] = Field(min_length=1)


def saved(rules: Rules, live: Live) -> State:
    fight = live.fight
    assert fight.clock is not None
    return State(
        fighters=[
            SavedFighter(
                name=each.name,
                side=each.side,
                creature=each.creature.name,
                stats=rules.game.write(each.creature),
                not_counted=list(each.creature.not_counted),
                team=each.team,
                benched=each.benched,
                marks=each.marks,
                parts={name: _listed(value) for name, value in each.parts._asdict().items()},
                owners=dict(live.owners.get(each.name, {})),
                notes=list(live.notes.get(each.name, ())),
            )
            for each in fight.fighters
        ],
        turn=fight.clock.side,
        new_round=fight.clock.new_round,
        memory=_listed(fight.clock.memory),
        round=fight.round,
        waiting=list(fight.waiting),
        pending=[
            SavedBlow(actor=a, target=t, effects=_listed(b.on_target), harm=b.harm, rank=b.rank)
            for a, t, b in fight.pending
        ],
        winner=fight.winner,
    )


def restored(rules: Rules, state: State) -> Live:
    """Raises ValueError if the state is not one that these rules could be in."""
    fighters = tuple(_fighter(rules, each) for each in state.fighters)
    pending = []
    for each in state.pending:
        effects = tuple(Effect(rule, _frozen(amount)) for rule, amount in each.effects)
        if not all(rules.declared(effect.rule, "me") for effect in effects):
            raise ValueError("a pending blow has an unknown effect")
        pending.append(Pending(each.actor, each.target, Blow(effects, (), each.harm, each.rank)))
    sides = [fighter.side for fighter in fighters]
    places = [*state.waiting, *(place for each in pending for place in each[:2])]
    sound = (
        sides == sorted(sides)
        and len(set(sides)) == 2
        and len({fold(fighter.name) for fighter in fighters}) == len(fighters)
        and all(0 <= place < len(fighters) for place in places)
        and bool(state.waiting) == (state.winner is None)
    )
    if not sound:
        raise ValueError("its creatures or turns do not add up")
    clock = Clock(state.turn, state.new_round, _frozen(state.memory))
    return Live(
        Fight(fighters, clock, tuple(state.waiting), tuple(pending), state.round, state.winner),
        {each.name: each.owners for each in state.fighters},
        {each.name: each.notes for each in state.fighters},
    )


def _fighter(rules: Rules, each: SavedFighter) -> Fighter:
    creature = replace(
        _read(rules, each.stats), name=each.creature, not_counted=tuple(each.not_counted)
    )
    fresh = rules.start(creature, each.side)._asdict()
    parts = {name: _frozen(value) for name, value in each.parts.items()}
    for name, value in parts.items():
        if name not in fresh or not (fresh[name] is None or isinstance(value, type(fresh[name]))):
            raise ValueError(f"{each.name} has an impossible {name}")
    fighter = enlist(rules, Member(creature, each.team, tuple(parts.items())), each.side, each.name)
    return fighter._replace(benched=each.benched, marks=each.marks)


@lru_cache(maxsize=1024)
def _read(rules: Rules, stats: str) -> Creature:
    creature: Creature = rules.game.read(stats, rules)
    return creature


def _listed(value: Any) -> Any:
    return [_listed(item) for item in value] if isinstance(value, tuple) else value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
