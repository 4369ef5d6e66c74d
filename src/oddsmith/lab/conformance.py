"""The checks that any game must pass."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import sqrt

from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import SeededDice, TypedDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Reach, Side
from oddsmith.engine.fight import Fight, Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.engine.saving.codec import decoded, encoded, is_same
from oddsmith.engine.tactics.policies import Plans, plans_for
from oddsmith.errors import RuleError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.kernels.running import plain
from oddsmith.lab.simulator.refereed import RefereePlayer, play_turn
from oddsmith.lab.step import turn
from oddsmith.lab.step.board import Board, new_board, set_up
from oddsmith.lab.step.cast import Cast, cast_of
from oddsmith.lab.step.flee import flee_if_planned
from oddsmith.lab.step.luck import Luck, first_path, new_odometer, next_path
from oddsmith.lab.step.switch import make_switches
from oddsmith.lab.tables.book import A_WON, UNOPENED, Book
from oddsmith.lab.tables.filling import Tables

_TURNS_CHECKED = 4
_FIGHTS_SAVED, _TURNS_SAVED = 10, 30
_ROUNDING = 1e-12
_SIMULATED = 20_000
# Two creatures' turn has about the square of one's outcomes.
_FEW_OUTCOMES = 60
# A sound game strays further than five standard errors about once in two million comparisons.
_ERRORS_ALLOWED = 5
# The clock, the states, the marks taken, and who may act.
_End = tuple[int, tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def check_rules(rules: Rules, stat_lines: Sequence[str], fights: int = 300) -> None:
    """Raise RuleError at the first check that fails. Neighbours in the list fight each other."""
    members = [Member(rules.game.read(line, rules)) for line in stat_lines]
    _require(len(members) > 1, "The suite needs at least two stat lines")
    for creature, *_ in members:
        again = rules.game.read(rules.game.write(creature), rules)
        same = replace(again, name=creature.name, not_counted=creature.not_counted) == creature
        _require(same, f"{creature.name} does not read back as it was written")
    plans = plans_for(rules, ["random", "random"])
    duels = [line_up(rules, [a], [b]) for a, b in pairwise(members)]
    widest = max(_check_turns(rules, duel, plans, fights) for duel in duels)
    if widest <= _FEW_OUTCOMES:
        _check_turns(rules, line_up(rules, members[:3:2], members[1:2]), plans, fights)
    for fight in (*duels, line_up(rules, members[::2], members[1::2])):
        _check_replay(rules, fight, plans)
        _check_saving(rules, fight, plans)
    for duel in duels:
        _check_simulator(rules, duel)


def compare_turn(rules: Rules, fight: Fight, plans: Plans) -> dict[Hashable, float]:
    """The chance of each outcome of one turn. Raises RuleError if step and referee differ."""
    exact = outcomes(partial(_next_turn, rules, fight, plans))
    wanted = _by_what_matters(exact.items())
    got = _by_what_matters(next_turns(Tables(rules, fight), plans))
    for result in wanted.keys() | got.keys():
        theirs, ours = wanted.get(result, 0), got.get(result, 0)
        _require(
            abs(theirs - ours) <= _ROUNDING,
            f"The referee gives a turn's outcome a chance of {theirs:.4g} and the tables "
            f"{ours:.4g}. Is every rule pure? The outcome is {result}",
        )
    return wanted


def _next_turn(rules: Rules, fight: Fight, plans: Plans, dice: Dice) -> Fight:
    if fight.clock is None:
        return referee.open_fight(rules, fight, dice)
    return play_turn(rules, fight, plans, dice)


def _what_matters(fight: Fight) -> Hashable:
    fighters = tuple((each.parts, each.benched, each.marks, each.fled) for each in fight.fighters)
    return fighters, (fight.clock, fight.waiting) if fight.winner is None else fight.winner


def _by_what_matters(fights: Iterable[tuple[Fight, Fraction | float]]) -> dict[Hashable, float]:
    chances: dict[Hashable, float] = defaultdict(float)
    for fight, chance in fights:
        chances[_what_matters(fight)] += float(chance)
    return chances


def _check_turns(rules: Rules, fight: Fight, plans: Plans, tries: int) -> int:
    """Compare the first few turns, and return the most outcomes that one had."""
    dice, widest = SeededDice(1), 0
    for _ in range(_TURNS_CHECKED):
        if fight.winner is not None:
            break
        exact = compare_turn(rules, fight, plans)
        seen = {_what_matters(_next_turn(rules, fight, plans, dice)) for _ in range(tries)}
        _require(seen <= exact.keys(), "Seeded play reached a state that enumeration missed")
        fight, widest = _next_turn(rules, fight, plans, dice), max(widest, len(exact))
    return widest


def _check_simulator(rules: Rules, duel: Fight) -> None:
    solved, sampled = (
        Judge(rules, duel, Method(["random"] * 2, fights, seed=1)).tally()
        for fights in (None, _SIMULATED)
    )
    for got, wanted in ((sampled.win, solved.win), (sampled.loss, solved.loss)):
        if not solved.fights:
            _require_near(got, wanted, _SIMULATED, "The simulator and the solver disagree")


def _check_replay(rules: Rules, fight: Fight, plans: Plans) -> None:
    player = RefereePlayer(rules, fight, plans, 1)
    for seed in range(3):
        rolled = _SeededFaces(seed)
        ending = player.play(rolled)
        typed = TypedDice(rolled.faces, seed)
        _require(player.play(typed) == ending, "The same faces gave a different fight")
        typed.finish()


def _check_saving(rules: Rules, fight: Fight, plans: Plans) -> None:
    """Whatever a saved fight would hold must come back from JSON as it was."""
    for value in {(type(each), each): each for each in _held(rules, fight, plans)}.values():
        again = decoded(rules, json.loads(json.dumps(encoded(rules, value))))
        _require(is_same(again, value), f"A saved fight would reload {value!r} as {again!r}")


def _held(rules: Rules, start: Fight, plans: Plans) -> Iterator[Hashable]:
    for seed in range(_FIGHTS_SAVED):
        fight, dice = start, SeededDice(seed)
        for _ in range(_TURNS_SAVED):
            fight = _next_turn(rules, fight, plans, dice)
            assert fight.clock is not None
            yield fight.clock.memory
            for fighter in fight.fighters:
                yield from fighter.parts
            if fight.winner is not None:
                break
            yield from _amounts_that_may_wait(rules, fight)


def _amounts_that_may_wait(rules: Rules, fight: Fight) -> Iterator[Hashable]:
    for actor in (fight.fighters[place] for place in fight.waiting):
        for move in (each for each in actor.moves if each.usable):
            side = actor.side.other if move.reach == Reach.FOE else actor.side
            for target in (fight.fighters[place] for place in fight.in_play(side)):
                for blow, _ in chances_of(rules).prospect(move, actor.parts, target.parts).blows:
                    waiting = (*blow.on_target, *blow.backlash) if blow.rank else ()
                    yield from (effect.amount for effect in waiting)


class _SeededFaces(SeededDice):
    """Keeps faces apart from choices, so that typed dice with the same seed choose alike."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._faces = SeededDice(f"faces {seed}")

    def next_face(self, sides: int, why: str) -> int:
        return self._faces.next_face(sides, why)


def _require_near(got: float, wanted: float, samples: float, message: str) -> None:
    room = _ERRORS_ALLOWED * (sqrt(max(wanted * (1 - wanted), 0) / samples) + 1 / samples)
    _require(abs(got - wanted) <= room, f"{message}: {got:.3f} against {wanted:.3f}")


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise RuleError(f"{message}.")


def next_turns(tables: Tables, plans: Plans) -> list[tuple[Fight, float]]:
    """Each fight that one more turn can lead to, with its chance. The round is not kept."""
    arrays = cast_of(tables, plans)
    cast, board, luck = plain(arrays), plain(new_board(arrays)), plain(new_odometer(arrays))
    while True:
        lacking = tables.book()
        book = plain(lacking)
        found: dict[_End, float] = defaultdict(float)
        first_path(luck)
        while True:
            end = _one_path(book, cast, board, luck)
            found[end] += luck.chance[0]
            if not next_path(luck):
                break
        if not lacking.lacks[0]:
            return [(_fight(tables, *end), chance) for end, chance in found.items()]
        tables.fill([lacking])


def _one_path(book: Book, cast: Cast, board: Board, luck: Luck) -> _End:
    set_up(cast, board, cast.states, 0)
    lacked = book.lacks[0]
    if cast.clock == UNOPENED:
        clock = turn.open_fight(book, cast, board, luck)
    else:
        actors = turn.resume(cast, board)
        if cast.retreat and not cast.clock & 1:
            actors = flee_if_planned(book, cast, board, luck, actors)
        if cast.switching[cast.clock & 1]:
            actors = make_switches(book, cast, board, luck, cast.clock & 1, actors)
        turn.move(book, cast, board, luck, cast.clock, actors)
        clock = turn.close(book, cast, board, luck, cast.clock)
    goes_on = clock >= 0 and book.lacks[0] == lacked
    actors = turn.begin(book, cast, board, luck, clock) if goes_on else 0
    states, marks = tuple(board.states[: cast.size]), tuple(board.marks[: cast.size])
    return clock, states, marks, tuple(board.actors[:actors])


def _fight(
    tables: Tables,
    clock: int,
    states: tuple[int, ...],
    marks: tuple[int, ...],
    waiting: tuple[int, ...],
) -> Fight:
    fighters = tuple(
        fighter._replace(marks=fighter.marks + taken)
        for fighter, taken in zip(tables.fighters_at(states), marks, strict=True)
    )
    if clock < 0:
        return Fight(fighters, winner=Side(A_WON - clock))
    return Fight(fighters, tables.clocks[clock], waiting)
