"""Whether its game could have produced an imported fight.

Steps are not replayed, since a rule may have been corrected after they were played.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf

from oddsmith import registry
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import acts, referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Blow, Parts, Reach, Side
from oddsmith.engine.fight import MOST_A_SIDE, Fight, Fighter, Pending
from oddsmith.engine.rules import Rules
from oddsmith.engine.saving.codec import Foreign, is_same
from oddsmith.engine.saving.record_types import fields_of
from oddsmith.errors import UnreadableError, located, within
from oddsmith.games.abilities.conditions import Affliction
from oddsmith.games.abilities.effects import Afflict
from oddsmith.games.ogres.rules.backfires import counted_rows
from oddsmith.games.ogres.signatures import is_ogres
from oddsmith.table import changes, records
from oddsmith.table.actions import MOST_IDLE_TURNS
from oddsmith.table.live import DiceInput, Live, TableDice
from oddsmith.table.overrides import LONGEST_NOTE, MOST_NOTES
from oddsmith.table.records import Export, State, Step
from oddsmith.words import fold, look_up, quoted

LARGEST_PART = 1_000_000
_LARGEST_BUILT_IN = 10_000

# A stat's folded name, and a number that the game master typed for it.
Setting = tuple[str, int]


def check_steps(rules: Rules, export: Export) -> None:
    """Refuse an import in which any step is impossible, since any can be undone to."""
    coded = export.fight.coded
    for rule in coded:
        look_up(rule, rules.originals, f"{rules.game.name} rule")
    # Other people's rules may take a part where `override` would not, such as below 0.
    built_in = not coded and rules.game in registry.built_in()
    typed: set[Setting] = set()
    # A blow may outlast its owner's place in the fight.
    everyone: dict[tuple[str, Side], Fighter] = {}
    before: State | None = None
    for number, (step, state) in enumerate(changes.replayed(changes.shortened(export.steps)), 1):
        typed.update(_settings(step))
        # Whatever a step leaves alone is the very same record as before it.
        passed = set(map(id, (*before.fighters, *before.pending))) if before else set()
        before = state
        with located(f"Step {number} is impossible"), _failures_refused():
            live = records.restored(rules, state, lacks_code=bool(coded))
            _check_table(live, number)
            both = zip(state.fighters, live.fight.fighters, strict=True)
            changed = {(it.stats, it.side, it.name): f for it, f in both if id(it) not in passed}
            for (stats, side, _), fighter in changed.items():
                everyone[stats, side] = fighter
                with located(fighter.name):
                    _check_parts(rules, fighter, built_in, typed)
            for fighter in changed.values() if built_in else ():
                _check_grips(rules, fighter, everyone.values())
            for fighter in () if coded else changed.values():
                _try_creature(rules, live.fight, fighter)
            if built_in:
                _check_clock(rules, live)
            for saved, pending in zip(state.pending, live.fight.pending, strict=True):
                if not coded and id(saved) not in passed:
                    _check_blow(rules, live, pending, built_in)
                    if built_in:
                        _check_riders(rules, live.fight, pending, everyone.values())
            can_try = not coded or (number == len(export.steps) and not _needs_code(live.fight))
            if live.fight.winner is None and can_try and not live.is_a_scene:
                referee.end_turn(rules, live.fight, _dice(rules, live))


@contextmanager
def _failures_refused() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UnreadableError(f"{error}.") from None
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError) as error:
        raise UnreadableError(f"the game cannot play on from it ({error}).") from None


def _settings(step: Step) -> list[Setting]:
    what = str(step.action.get("what")) if step.action.get("kind") == "set" else ""
    found = re.findall(r"(?<![^\W\d])([^\W\d]+)[ =]+\+?(\d{1,12})", what)
    return [(fold(stat), int(value)) for stat, value in found]


def _check_table(live: Live, steps: int) -> None:
    """What holds in every game."""
    fight = live.fight
    assert fight.clock is not None
    within(fight.round, 0, steps * (MOST_IDLE_TURNS + 1), "The round")
    _check_size(fight.clock.memory, "The clock's memory")
    for side in Side:
        within(len(fight.places(side)), 0, MOST_A_SIDE, "The size of a side")
    if len({place for place in fight.waiting if fight.fighters[place].in_play}) < len(
        fight.waiting
    ):
        raise UnreadableError("somebody is waiting to move twice, or while out of play.")
    for fighter in fight.fighters:
        if not fighter.name.strip():
            raise UnreadableError("a creature has no name.")
        if fighter.fled and fighter.parts.out:
            raise UnreadableError(f"{fighter.name} has fled, but is out.")
        if fighter.benched and not fighter.team:
            raise UnreadableError(f"{fighter.name} is on the bench, but has no team.")
        within(fighter.marks, 0, LARGEST_PART, f"{fighter.name}'s marks")
        notes = live.notes[fighter.name]
        within(len(notes), 0, MOST_NOTES, "The number of notes")
        within(max(map(len, notes), default=0), 0, LONGEST_NOTE, "The length of a note")


def _check_parts(rules: Rules, fighter: Fighter, built_in: bool, typed: set[Setting]) -> None:
    fresh = rules.start(fighter.creature, fighter.side)
    is_ours = rules.game in registry.built_in()
    for name, value in fighter.parts._asdict().items():
        first = getattr(fresh, name, None)
        same_kind = type(value) is type(first)
        if is_same(value, first) or (same_kind and isinstance(value, bool)):
            continue
        if not built_in:
            _check_size(value, name)
            is_sound = not is_ours or first is None or isinstance(value, type(first) | Foreign)
        else:
            is_sound = same_kind
        if not is_sound:
            raise _impossible(fighter, name)
    if built_in and (part := rules.game.impossible_part(rules, fighter, typed)):
        raise _impossible(fighter, part)


def _check_grips(rules: Rules, fighter: Fighter, anyone: Iterable[Fighter]) -> None:
    """A condition's own damage each turn must come of somebody's words, or of a backfire."""
    held = (it for it in fighter.parts.conditions if isinstance(it, Affliction))
    if grips := [(it.name, it.each_turn) for it in held if it.each_turn is not None]:
        backfires = counted_rows(rules).values() if is_ogres(rules) else ()
        words = _within((*(each.creature for each in anyone), *backfires))
        known = [(it.condition, it.grip) for it in words if isinstance(it, Afflict)]
        for grip in grips:
            if not any(is_same(grip, each) for each in known):
                raise UnreadableError(f"{fighter.name} is in a grip that nobody could give.")


def _impossible(fighter: Fighter, part: str) -> UnreadableError:
    return UnreadableError(f"{part} cannot be {quoted(str(getattr(fighter.parts, part)))}.")


def _within(value: object) -> Iterator[object]:
    """The value and all that it holds."""
    yield value
    held = [getattr(value, name) for name in fields_of(type(value)) or ()]
    for item in value if isinstance(value, tuple | frozenset) else held:
        yield from _within(item)


def _check_size(value: object, what: str) -> None:
    for item in _within(value):
        if isinstance(item, int | float) and not (abs(item) <= LARGEST_PART or abs(item) == inf):
            raise UnreadableError(f"{what} cannot hold {quoted(str(item))}.")


def _needs_code(fight: Fight) -> bool:
    held = (fight.clock, fight.pending, *(fighter.parts for fighter in fight.fighters))
    return any(isinstance(item, Foreign) for item in _within(held))


def _try_creature(rules: Rules, fight: Fight, fighter: Fighter) -> None:
    rules.status(fighter.parts)
    if not fighter.in_play:
        return
    acts.health(rules, fighter.parts)
    assert fight.clock is not None
    acts.begin(rules, fight.clock, fighter.parts, SeededDice(0))
    for place in fight.in_play(fighter.side.other)[:1]:
        foe = fight.fighters[place]
        for actor, target in ((fighter, foe), (foe, fighter)):
            for move in actor.moves:
                if move.usable and move.reach == Reach.FOE:
                    acts.aim(rules, move, actor.parts, target.parts)


def _check_clock(rules: Rules, live: Live) -> None:
    """A built-in game begins in round 1, and remembers only flags and counts."""
    fight = live.fight
    assert fight.clock is not None
    memory, first = fight.clock.memory, rules.open_fight(SeededDice(0)).memory
    counts = (each for each in memory if isinstance(each, int))
    if list(map(type, memory)) != list(map(type, first)) or not all(
        0 <= count <= MOST_A_SIDE for count in counts
    ):
        raise UnreadableError(f"the clock's memory cannot be {quoted(str(memory))}.")
    if not (fight.round or live.is_a_scene):
        raise UnreadableError("it comes before round 1.")


def _check_blow(rules: Rules, live: Live, pending: Pending, built_in: bool) -> None:
    actor, target, blow = pending
    most = _LARGEST_BUILT_IN if built_in else LARGEST_PART
    within(blow.rank, 1, most, "A pending blow's rank")
    within(blow.harm, 0, most, "A pending blow's harm")
    for effect in (*blow.on_target, *blow.backlash):
        _check_size(effect.amount, "A pending blow")
    if not built_in:
        dice = _dice(rules, live)
        dice.acting(actor, target)
        acts.land(rules, blow.on_target, live.fight.fighters[target].parts, dice)


def _check_riders(rules: Rules, fight: Fight, pending: Pending, anyone: Iterable[Fighter]) -> None:
    """Each effect of a built-in game is a number that does no good, or part of somebody's move."""
    target = fight.fighters[pending.target]
    fresh = rules.start(target.creature, target.side)
    foes = [each for each in anyone if each.side != target.side]
    possible = list(_possible_blows(rules, foes, fresh))
    if pending.blow.backlash and not any(
        is_same(pending.blow.backlash, it.backlash) for it in possible
    ):
        raise UnreadableError("a pending blow has a backlash that its target could not give.")
    for effect in pending.blow.on_target:
        if type(effect.amount) is int and abs(effect.amount) <= _LARGEST_BUILT_IN:
            after, _ = acts.land(rules, (effect,), fresh, SeededDice(0))
            if acts.health(rules, after) > acts.health(rules, fresh):
                raise UnreadableError("a pending blow would heal its target.")
            if part := rules.game.impossible_part(rules, target._replace(parts=after), ()):
                raise UnreadableError(f"a pending blow would spoil its target's {part}.")
        elif not any(is_same(effect, each) for blow in possible for each in blow.on_target):
            raise UnreadableError(f"a pending blow cannot hold {quoted(str(effect.amount))}.")


def _possible_blows(rules: Rules, foes: Iterable[Fighter], target: Parts) -> Iterator[Blow]:
    for foe in foes:
        actor = rules.start(foe.creature, foe.side)
        for move in foe.moves:
            if move.usable and move.reach == Reach.FOE:
                yield from (
                    blow for blow, _ in chances_of(rules).prospect(move, actor, target).blows
                )


def _dice(rules: Rules, live: Live) -> TableDice:
    return TableDice(rules.game, live, DiceInput(seed=0))
