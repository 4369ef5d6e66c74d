"""Sampling: against the solver, the referee and a simulator written by hand."""

import random

import pytest
import skirmish
from helpers import Scripted, lined_up

import oddsmith
from oddsmith import registry
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import plans_for
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.simulator import sampler
from oddsmith.lab.simulator.refereed import RefereePlayer
from oddsmith.lab.tables import filling


def assert_alike(judge, fights):
    """Whole fights by the kernel and by the referee, to within four of the latter's errors."""
    ours = judge.tally()
    played = sampler.sample(
        RefereePlayer(judge.rules, judge.fight, judge.plans, 1), judge.fight, fights
    )
    for name in ("win", "loss", "down", "marks", "nobody_down"):
        assert getattr(ours, name) == pytest.approx(getattr(played, name), abs=2 / fights**0.5)
    assert ours.rounds == pytest.approx(played.rounds, abs=6 / fights**0.5)


def test_whole_fights_agree_with_the_referee():
    rules = registry.preset("cairn")
    party = ["2 HP, 6 STR, 9 DEX, axe (d8)", "3 HP, 4 STR, 15 DEX, lunge (d6, defense -1, self)"]
    foes = [f"2 HP, 5 STR, {wil} WIL, bite (d4)" for wil in (3, 16, 8)]
    assert_alike(Judge(rules, lined_up(rules, party, foes), Method(fights=100_000, seed=1)), 4000)


@pytest.mark.parametrize("policy", ["damage", "random", "tactical", "best"])
def test_sampling_agrees_with_solving(policy):
    duel = "8 HP, 6 STR, jab (d6), sand (accuracy -1)", "9 HP, 5 STR, bite (d6), howl (attack +2)"
    solved = oddsmith.fight(*duel, rules="cairn", policy=policy)
    sampled = oddsmith.fight(*duel, rules="cairn", policy=policy, fights=200_000, seed=1)
    assert (solved.method, sampled.method) == ("solved", "sampled")
    assert sampled.win == pytest.approx(solved.win, abs=0.005)
    assert sampled.rounds == pytest.approx(solved.rounds, rel=0.02)
    assert sampled.members[0].scarred == pytest.approx(solved.members[0].scarred, abs=0.005)


def four_against_four(luck):
    sides = [[[4, 11] for _ in range(4)], [[6, 12] for _ in range(4)]]
    side = 0
    while all(sides):
        for target in [luck.choice(sides[1 - side]) for _ in sides[side]]:
            past_hp = luck.randint(1, 8) - side - target[0]
            if target[1]:
                target[:] = max(0, -past_hp), max(0, target[1] - max(0, past_hp))
                if past_hp > 0 and luck.randint(1, 20) > target[1]:
                    target[1] = 0
        sides[1 - side] = [each for each in sides[1 - side] if each[1]]
        side = 1 - side
    return bool(sides[0])


def test_four_against_four_matches_a_simulator_written_by_hand():
    sides = "4x 4 HP, 1 Armor, 11 STR, a (d8)", "4x 6 HP, 12 STR, b (d8)"
    verdict = oddsmith.fight(*sides, first="a", options={"targets": "random"}, seed=1)
    luck, (low, high) = random.Random(1), verdict.interval
    wins = sum(four_against_four(luck) for _ in range(30_000)) / 30_000
    assert verdict.win == pytest.approx(wins, abs=0.012)
    assert high - low <= 0.01


def test_a_fight_is_sampled_from_the_middle_of_a_turn():
    played = Scripted(["5 HP, axe (d8)"] * 2, "9 HP, 3 STR, maul (d10)", gang_up="highest").move(
        0, 0, 2, 8
    )
    assert_alike(Judge(played.rules, played.fight, Method(seed=1)), 3000)


@pytest.mark.parametrize("policy", ["damage", "random", "tactical"])
def test_a_stalemate_is_not_unfinished(policy):
    wall = "2x 5 HP, ghost/normal type, tap (d6, normal), growl (attack -1), howl (attack +1)"
    verdict = oddsmith.fight(wall, wall, policy=policy, fights=200, options={"stage_cap": 2})
    assert (verdict.stalemate, verdict.unfinished, verdict.rounds) == (1, 0, None)


def test_a_fight_that_could_still_end_is_unfinished(monkeypatch):
    monkeypatch.setattr(sampler, "MOST_ROUNDS", 30)
    giant = "2x 9000 HP, tap (d2)"
    verdict = oddsmith.fight(giant, giant, fights=2)
    assert (verdict.stalemate, verdict.unfinished) == (0, 1)


def test_past_the_table_budget_the_referee_samples(monkeypatch):
    monkeypatch.setattr(filling, "ROW_BUDGET", 5)
    verdict = oddsmith.fight("2x Wolf", "Pilgrim", fights=50, seed=1)
    assert "referee" in verdict.warnings[0]
    assert verdict.win > 0.8


def test_tactics_use_a_status_move_where_it_pays():
    duel = "40 HP, claw (d6), hone (attack +1)", "40 HP, claw (d6)"
    wins = [oddsmith.fight(*duel, policy=policy).win for policy in ("damage", "tactical", "best")]
    assert wins[0] + 0.1 < wins[1] <= wins[2]


def test_two_hundred_a_side():
    verdict = oddsmith.fight("200x Wolf", "200x Wolf", first="coin", fights=400, seed=1)
    assert verdict.win == pytest.approx(0.5, abs=0.1)


def horde(size, first):
    return [
        f"C{n}: {2 + n % 11} HP, {n % 3} Armor, {6 + n * 7 % 13} STR, {5 + n * 5 % 14} DEX, "
        f"{4 + n * 3 % 17} WIL, weapon{chr(97 + n % 26)} (d{4 + n % 5 * 2})"
        for n in range(first, first + size)
    ]


def test_unlike_creatures_share_rows():
    def rows(size):
        rules = registry.preset("cairn")
        fight = lined_up(rules, horde(size, 0), horde(size, 500))
        tables = filling.Tables(rules, fight)
        player = sampler.KernelPlayer(tables, plans_for(rules, ["damage"] * 2), 1, None)
        sampler.sample(player, fight, 300)
        return len(tables._rows)

    assert rows(200) < 10 * rows(20)


def test_one_progress_bar_covers_every_sample_of_a_verdict():
    seen = []
    oddsmith.fight(horde(3, 0), horde(3, 9), seed=1, progress=lambda *both: seen.append(both))
    done = [done for done, _ in seen]
    assert done == sorted(set(done))
    assert [done == planned for done, planned in seen] == [False] * (len(seen) - 1) + [True]


def test_a_poisoned_duel_is_sampled_as_it_is_solved():
    rules = Rules(skirmish.GAME, "skirmish")
    duel = lined_up(rules, *rules.game.starters[1:])
    solved, sampled = (Judge(rules, duel, Method(fights=n, seed=1)).tally() for n in (None, 10**5))
    assert sampled.win == pytest.approx(solved.win, abs=0.006)
    assert sampled.rounds == pytest.approx(solved.rounds, rel=0.02)
