"""Solved duels against published values, icepool and brute force."""

from functools import cache
from itertools import product
from typing import NamedTuple

import icepool
import numpy as np
import pytest
from helpers import lined_up
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsmith
from oddsmith import registry
from oddsmith.engine.contract import Blow, Creature, Effect, Game, Move, Shot, Side, reads
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.lab.judge import Judge, Method

HERO = "4 HP, 2 Armor, 11 STR, 13 DEX, 10 WIL, blow (d8)"


@pytest.mark.parametrize(
    ("foe", "first", "win", "rounds"),
    [
        ("6 HP, 15 STR, blow (d8)", "a", 0.6370271492449813, 2.285034305718308),
        ("6 HP, 15 STR, blow (d8)", "b", 0.42477000232732065, 2.285034305718308),
        ("12 HP, 9 STR, blow (d8)", "a", 0.46078691300840213, 2.65688326449192),
    ],
)
def test_published_cairn_duels(foe, first, win, rounds):
    verdict = oddsmith.fight(HERO, foe, rules="cairn", first=first, options={"morale": "off"})
    assert verdict.method == "solved"
    assert (verdict.win, verdict.rounds) == pytest.approx((win, rounds), abs=1e-9)


@pytest.mark.parametrize(
    ("a", "b", "options", "edges"),
    [
        ("Pikachu", "Spearow", {"first": "b"}, [-0.2087727970, 0.3939744970]),
        (
            "4 HP, 3 STR, jab (d4), sand (accuracy -1)",
            "3 HP, 3 STR, jab (d4), dodge (evasion +1)",
            {},
            [0.4577731067, 0.2242856482],
        ),
        (
            "7 HP, 2 Armor, 6 STR, slash (d6), dance (attack +2)",
            "8 HP, 3 Armor, 6 STR, bite (d6), growl (attack -1)",
            {},
            [-0.2027867342, -0.0489821326],
        ),
        (
            "3 HP, 4 Armor, 1 STR, jab (d6), growl (attack -1)",
            "30 HP, 1 STR, bite (d8), howl (attack +1)",
            {"boosts": "swap", "armor_cap": 4},
            [-0.125, 0],
        ),
    ],
)
def test_openings_match_an_independent_solver(a, b, options, edges):
    verdict = oddsmith.fight(a, b, options={"first": "a", **options})
    assert [each.edge for each in verdict.opening] == pytest.approx(edges, abs=1e-9)


def icepool_duel(a, b):
    """The winner and what it has left. A creature is (hp, armor, str, die)."""

    def struck(life, armor, die):
        def land(roll, save):
            damage = max(0, roll - armor)
            strength = life[1] - max(0, damage - life[0])
            out = damage > life[0] and (strength <= 0 or save > strength)
            return (-1, -1) if out else (max(0, life[0] - damage), strength)

        return icepool.map(land, icepool.d(die), icepool.d20)

    @cache
    def play(mine, theirs):
        def after(new_mine, new_theirs):
            if new_theirs[0] < 0:
                return (1, *mine)
            if new_mine[0] < 0:
                return (0, *new_theirs)
            unchanged = (new_mine, new_theirs) == (mine, theirs)
            return icepool.Reroll if unchanged else play(new_mine, new_theirs)

        return icepool.map(after, struck(mine, a[1], b[3]), struck(theirs, b[1], a[3]), star=False)

    return play((a[0], a[2]), (b[0], b[2]))


creatures = st.tuples(st.integers(0, 4), st.integers(0, 3), st.integers(1, 5), st.just(6))


@given(creatures, creatures)
@settings(max_examples=15)
def test_wins_and_what_is_left_match_icepool(a, b):
    expected = icepool_duel(a, b)
    wins = expected.reroll(lambda end: not end[0], depth="inf", star=False)
    verdict = oddsmith.fight(
        *("{} HP, {} Armor, {} STR, a (d{})".format(*c) for c in (a, b)), first="a"
    )
    assert verdict.win == pytest.approx(float(expected.marginals[0].mean()), abs=1e-12)
    assert verdict.left.a.hp == pytest.approx(float(wins.marginals[1].mean()))
    assert verdict.left.a.str == pytest.approx(float(wins.marginals[2].mean()))
    assert verdict.left.a.wounded == pytest.approx(float(wins.marginals[2].probability("<", a[2])))


SPOTS = 3
A_WINS, B_WINS = SPOTS, SPOTS + 1


def maze(exits):
    """A game that is any small graph: exits[side][spot][move] lists equally likely next spots."""

    class Parts(NamedTuple):
        side: int
        spot: int = 0
        out: bool = False

    class Step(Shot):
        __eq__, __hash__ = object.__eq__, object.__hash__

    def start(rules, creature, side):
        return Parts(side)

    def moves(rules, creature):
        return [Move(name="0"), Move(name="1")]

    def health(rules, me):
        return 1

    @reads(actor="side spot")
    def aim(rules, move, actor, target):
        shot = Step()
        shot.__dict__["ways"] = exits[actor.side][actor.spot][int(move.name)]
        return shot

    def roll(rules, shot, dice):
        effects = (Effect("go", shot.ways[dice.pick(len(shot.ways))]),)
        return Blow(effects, effects)

    @reads(me="side spot")
    def go(rules, me, spot, dice):
        return {"spot": spot} if spot < SPOTS else {"out": me.side == (spot == A_WINS)}

    return Game(name="maze", rules=[start, moves, health, aim, roll, go], read=None, write=None)


def maximin(exits):
    """The value of the maze, by trying every pair of strategies."""

    def edge(strategies):
        chain = np.zeros((2 * SPOTS + 2,) * 2)
        chain[-1, -1] = chain[-2, -2] = 1
        for side, spot in product(Side, range(SPOTS)):
            ways = exits[side][spot][strategies[side][spot]]
            for way in ways:
                column = side.other * SPOTS + way if way < SPOTS else SPOTS + way
                chain[side * SPOTS + spot, column] += 1 / len(ways)
        ends = np.linalg.matrix_power(chain, 2**16)[0]
        return ends[-2] - ends[-1]

    strategies = list(product([0, 1], repeat=SPOTS))
    return max(min(edge((a, b)) for b in strategies) for a in strategies)


def exactly(count, items):
    return st.lists(items, min_size=count, max_size=count)


ways = st.lists(st.sampled_from([0, 1, 2, 0, 1, 2, A_WINS, B_WINS]), min_size=1, max_size=2)


@given(exactly(2, exactly(SPOTS, exactly(2, ways))))
@settings(max_examples=300)
def test_best_play_with_cycles_equals_trying_every_strategy(exits):
    rules = Rules(maze(exits), "maze")
    fight = line_up(rules, [Member(Creature())], [Member(Creature())])
    tally = Judge(rules, fight, Method()).tally()
    assert tally.win - tally.loss == pytest.approx(maximin(exits), abs=1e-9)


def test_a_tie_goes_to_ending_the_fight():
    verdict = oddsmith.fight("5 HP, 3 Armor, growl (attack -1), axe (d8)", "1 HP, 1 STR, tap (d2)")
    assert (verdict.win, verdict.stalemate) == pytest.approx((1, 0))
    assert verdict.openings[0].best == "axe"


def test_a_fight_that_cannot_end():
    verdict = oddsmith.fight(
        "5 HP, ghost type, lick (d6, ghost)", "5 HP, normal type, hit (d6, normal)"
    )
    assert (verdict.stalemate, verdict.rounds) == (1, None)


def test_threads_share_a_tangled_duel_without_changing_its_answer(monkeypatch):
    creature = "9 HP, 10 STR, claw (d6), growl (attack -1), howl (attack +1)"

    def solved(threads):
        monkeypatch.setenv("ODDSMITH_THREADS", threads)
        return oddsmith.fight(creature, creature, seed=1).to_json()

    assert solved("1") == solved("3")


def test_a_duel_past_the_budget_is_sampled_and_says_so():
    rules = registry.preset("oddish")
    fight = lined_up(rules, *rules.game.starters[:2])
    judge = Judge(rules, fight, Method(state_budget=500, seed=1, margin=0.05))
    assert judge.tally().fights
    assert judge.plans[0].policy == "tactical"
    assert "500 states" in judge.warnings[0]


def test_every_cairn_monster_gets_a_solved_duel(outside_data):
    monsters = oddsmith.show(outside_data / "cairn-bestiary.tsv").creatures
    assert len(monsters) == 145
    for monster in monsters:
        verdict = oddsmith.fight("4 HP, 2 Armor, 11 STR, sword (d8)", monster.line, rules="cairn")
        assert verdict.method == "solved"
        assert verdict.win + verdict.loss == pytest.approx(1)
