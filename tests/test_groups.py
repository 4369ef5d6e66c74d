"""Sampling: the kernel against the referee, and against itself however it is run."""

import os
import subprocess
import sys

import pytest
import skirmish
from helpers import Scripted
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsmith
from oddsmith import registry
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.options import TARGETING
from oddsmith.engine.rules import Rules
from oddsmith.lab.conformance import compare_with_referee
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.kernels import running
from oddsmith.lab.simulator import sampler
from oddsmith.lab.tables import filling

GAMES = {
    "odd": registry.preset("oddish").game,
    "ogres": registry.preset("ogres").game,
    "toy": skirmish.GAME,
}


@st.composite
def encounters(draw, game):
    choices = {each.name: st.sampled_from(each.choices) for each in game.options if each.choices}
    choices |= dict.fromkeys(["targets_a", "targets_b"], st.sampled_from(TARGETING))
    rules = Rules(game, game.name, draw(st.fixed_dictionaries(choices)))
    members = st.builds(
        Member,
        st.sampled_from([game.read(line, rules) for line in game.starters]),
        st.sampled_from(["", "team"]),
        st.just(()),
    )
    a, b = (draw(st.lists(members, min_size=least, max_size=3)) for least in (2, 1))
    policies = [draw(st.sampled_from(["damage", "random", "tactical"])) for _ in "ab"]
    return Judge(rules, line_up(rules, a, b), Method(policies, fights=4000, seed=1))


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data())
@settings(max_examples=12)
def test_the_kernel_agrees_with_the_referee(game, data):
    compare_with_referee(data.draw(encounters(GAMES[game])), fights=300)


@pytest.mark.parametrize("policy", ["damage", "random", "tactical", "best"])
def test_sampling_agrees_with_solving(policy):
    duel = "8 HP, 6 STR, jab (d6), sand (accuracy -1)", "9 HP, 5 STR, bite (d6), howl (attack +2)"
    solved = oddsmith.fight(*duel, rules="cairn", policy=policy)
    sampled = oddsmith.fight(*duel, rules="cairn", policy=policy, fights=200_000, seed=1)
    assert (solved.method, sampled.method) == ("solved", "sampled")
    assert sampled.win == pytest.approx(solved.win, abs=0.005)
    assert sampled.rounds == pytest.approx(solved.rounds, rel=0.02)
    assert sampled.members[0].scarred == pytest.approx(solved.members[0].scarred, abs=0.005)


def test_four_against_four_matches_an_independent_simulator():
    verdict = oddsmith.fight(
        "4x 4 HP, 1 Armor, 11 STR, a (d8)", "4x 6 HP, 12 STR, b (d8)", first="a", seed=1
    )
    low, high = verdict.interval
    assert verdict.win == pytest.approx(0.7206, abs=0.01)
    assert high - low <= 0.01
    assert len(verdict.targeting) == 9


def test_a_fight_is_sampled_from_the_middle_of_a_turn():
    played = Scripted(["5 HP, axe (d8)"] * 2, "9 HP, 3 STR, maul (d10)", gang_up="highest").move(
        0, 0, 2, 8
    )
    compare_with_referee(Judge(played.rules, played.fight, Method(seed=1)), fights=600)


def in_a_new_process(code, threads=""):
    environment = {**os.environ, "ODDSMITH_THREADS": threads}
    command = [sys.executable, "-c", f"import sys, oddsmith; {code}"]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout


def test_one_seed_gives_one_answer_on_any_number_of_threads():
    code = (
        "print(oddsmith.fight('3x Pikachu', '3x Spearow', policy='random', fights=90_000, seed=7))"
    )
    assert in_a_new_process(code, "1") == in_a_new_process(code, "5")


def with_cache_in(folder):
    return (
        "import pathlib; from oddsmith.lab.kernels import native;"
        f"native._folders = lambda: [pathlib.Path({str(folder)!r})];"
    )


def test_small_jobs_need_no_compiler(tmp_path):
    in_a_new_process(
        with_cache_in(tmp_path)
        + "oddsmith.fight('2x Wolf', 'Poacher', fights=100); oddsmith.fight('Wolf', 'Poacher');"
        "assert 'numba' not in sys.modules"
    )


def test_machine_code_is_kept_and_replaced_if_damaged(tmp_path):
    code = (
        with_cache_in(tmp_path)
        + "print(oddsmith.fight('9x Wolf', '8x Wolf', fights=9000, seed=1).win);"
        "print('numba' in sys.modules)"
    )
    win, compiled = in_a_new_process(code).split()
    assert compiled == "True"
    assert in_a_new_process(code).split() == [win, "False"]
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-99])
    assert in_a_new_process(code).split() == [win, "True"]


def test_plain_and_compiled_kernels_give_the_same_answers(monkeypatch):
    duel = "3 HP, 2 STR, jab (d4), growl (attack -1)", "2 HP, 3 STR, bite (d4), howl (attack +1)"

    def answers():
        group = oddsmith.fight("2x Pikachu", "Spearow", policy="tactical", fights=300, seed=7)
        return group.to_json(), oddsmith.fight(*duel, seed=7).to_json()

    monkeypatch.setattr(running, "_WORTH_LOADING", 0)
    monkeypatch.setattr(running, "_WORTH_COMPILING", 0)
    compiled = answers()
    monkeypatch.setattr(running, "_native", lambda *_: None)
    assert answers() == compiled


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
    monkeypatch.setattr(filling, "TABLE_BUDGET", 5)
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
