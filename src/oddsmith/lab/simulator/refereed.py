"""Sample fights with the referee, which is slow but needs no tables."""

import numpy as np

from oddsmith.chance.dice import Dice
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Parts, Side
from oddsmith.engine.fates import fate_of
from oddsmith.engine.fight import Fight
from oddsmith.engine.roll_line_up import roll_line_up
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import Plans
from oddsmith.engine.tactics.switching import make_moves
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.simulator.sampler import MOST_ROUNDS
from oddsmith.lab.simulator.stalemate import Stalemates
from oddsmith.lab.simulator.starts import Endings, Starts, rolled_starts
from oddsmith.lab.simulator.totals import STALEMATE, UNFINISHED, LineUp, add_fight, new_totals
from oddsmith.lab.tables.book import A_WON, AWAY, B_WON, OUT
from oddsmith.lab.tables.filling import Numbered

_BETWEEN_REPORTS = 50  # fights
_BETWEEN_STALEMATE_CHECKS = 12  # rounds


class RefereePlayer:
    def __init__(self, rules: Rules, fight: Fight, plans: Plans, seed: int) -> None:
        self._rules, self._fight, self._plans, self._seed = rules, fight, plans, seed
        self._stalemates = Stalemates(chances_of(rules), plans)

    def __call__(self, first: int, count: int, planned: int) -> Array:
        count = min(count, _BETWEEN_REPORTS)
        starts = rolled_starts(self._rules, self._fight, self._seed, first, count)
        return self.follow(first, starts).totals

    def follow(self, first: int, starts: Starts) -> Endings:
        count, size = starts.comes.shape
        first_b = len(self._fight.places(Side.A))
        totals, ends = new_totals(size), np.zeros(count, np.int64)
        marks, fates, states = np.zeros((3, count, size), np.int64)
        left = Numbered[Parts]([self._fight.fighters[0].parts])
        for number, comes in enumerate(starts.comes):
            start = starts.line_up(self._fight, number)
            fight, ends[number] = self._play(start, SeededDice(f"{self._seed} {first + number}"))
            both = zip(fight.fighters, start.fighters, strict=True)
            marks[number, comes] = [now.marks - before.marks for now, before in both]
            states[number, comes] = [left.number(each.parts) for each in fight.fighters]
            line = LineUp(self._flags(start, comes), 0, first_b, size)
            rounds = fight.round - start.round
            fates[number] = self._flags(fight, comes)
            add_fight(totals, line, ends[number], rounds, fates[number], marks[number])
        return Endings(totals, ends, marks, fates, states, left.items.__getitem__)

    def play(self, dice: Dice) -> tuple[Fight, int]:
        """One fight, as it stood at its end, and how it ended."""
        return self._play(roll_line_up(self._rules, self._fight, dice), dice)

    def _play(self, start: Fight, dice: Dice) -> tuple[Fight, int]:
        rules = self._rules
        fight = referee.open_fight(rules, start, dice) if start.clock is None else start
        while fight.winner is None:
            if fight.round - start.round > MOST_ROUNDS:
                return fight, STALEMATE if self._stalemates.holds(fight) else UNFINISHED
            assert fight.clock is not None
            is_due = fight.clock.new_round and fight.round % _BETWEEN_STALEMATE_CHECKS == 0
            if is_due and self._stalemates.holds(fight):
                return fight, STALEMATE
            fight = play_turn(rules, fight, self._plans, dice)
        return fight, B_WON if fight.winner else A_WON

    def _flags(self, fight: Fight, comes: Array) -> Array:
        flags = np.full(len(comes), AWAY | OUT)
        flags[comes] = [fate_of(self._rules, fighter) for fighter in fight.fighters]
        return flags


def play_turn(rules: Rules, fight: Fight, plans: Plans, dice: Dice) -> Fight:
    assert fight.clock is not None
    fight = make_moves(chances_of(rules), fight, plans[fight.clock.side], dice)
    return referee.end_turn(rules, fight, dice)
