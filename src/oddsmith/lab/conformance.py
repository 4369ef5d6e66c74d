"""The checks that any game must pass."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import sqrt

from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import SeededDice, TypedDice
from oddsmith.engine import referee
from oddsmith.engine.fight import Fight, Member, line_up
from oddsmith.engine.policies import Plans, plans_for
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.simulator.sampler import RefereePlayer, play_turn, sample
from oddsmith.lab.tally import Tally

# A sound game strays further than five standard errors about once in two million comparisons.
_ERRORS_ALLOWED = 5


def check_rules(rules: Rules, stat_lines: Sequence[str], fights: int = 300) -> None:
    """Raise RuleError at the first check that fails. Neighbours in the list fight each other."""
    members = [Member(rules.game.read(line, rules)) for line in stat_lines]
    _require(len(members) > 1, "The suite needs at least two stat lines")
    for creature, _, _ in members:
        again = rules.game.read(rules.game.write(creature), rules)
        same = replace(again, name=creature.name, not_counted=creature.not_counted) == creature
        _require(same, f"{creature.name} does not read back as it was written")
    plans = plans_for(rules, ["random", "random"])
    duels = [line_up(rules, [a], [b]) for a, b in pairwise(members)]
    for duel in duels:
        _check_turns(rules, duel, plans, fights)
    for fight in (*duels, line_up(rules, members[::2], members[1::2])):
        _check_replay(rules, fight, plans)
        compare_with_referee(Judge(rules, fight, Method(["random"] * 2, seed=1)), fights)


def compare_with_referee(judge: Judge, fights: int) -> None:
    """The solver or the kernel must agree with fights that the referee plays one by one."""
    expected = judge.tally()
    played = sample(RefereePlayer(judge.rules, judge.fight, judge.plans, 1), judge.fight, fights)
    samples = 1 / (1 / fights + (1 / expected.fights if expected.fights else 0))
    for (name, wanted), got in zip(
        _shares(expected).items(), _shares(played).values(), strict=True
    ):
        _require_near(got, wanted, samples, f"The referee and the tables disagree on {name}")


def _shares(tally: Tally) -> dict[str, float]:
    shares = {"wins": tally.win, "losses": tally.loss, "losing nobody": tally.nobody_down[0]}
    for place, (down, marks) in enumerate(zip(tally.down, tally.marks, strict=True), 1):
        shares |= {f"creature {place} going down": down, f"marks on {place}": min(marks, 1)}
    return shares


def _check_turns(rules: Rules, duel: Fight, plans: Plans, tries: int) -> None:
    dice = SeededDice(1)
    fight = referee.open_fight(rules, duel, dice)
    for _ in range(3):
        if fight.winner is not None:
            return

        def turn(dice: Dice, fight: Fight = fight) -> Hashable:
            after = play_turn(rules, fight, plans, dice)
            return after.clock, after.winner, tuple(fighter.parts for fighter in after.fighters)

        exact = outcomes(turn)
        _require(sum(exact.values()) == 1, "A turn's chances do not total 1")
        seen = Counter(turn(dice) for _ in range(tries))
        _require(seen.keys() <= exact.keys(), "Seeded play reached a state that enumeration missed")
        for result, chance in exact.items():
            message = "Seeded play and enumeration disagree"
            _require_near(seen[result] / tries, float(chance), tries, message)
        fight = play_turn(rules, fight, plans, dice)


def _check_replay(rules: Rules, fight: Fight, plans: Plans) -> None:
    player = RefereePlayer(rules, fight, plans, 1)
    for seed in range(3):
        rolled = _SeededFaces(seed)
        ending = player.play(rolled)
        typed = TypedDice(rolled.faces, seed)
        _require(player.play(typed) == ending, "The same faces gave a different fight")
        typed.finish()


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
