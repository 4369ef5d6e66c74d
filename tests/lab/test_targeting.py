"""Sensible targeting, against exact best play from the benchmarks' separate solver."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import oddsmith

solver = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "benchmarks/group_solver.py"))
C = solver.Creature
GROUPS = {
    "the dangerous foe first": (
        [C(3, 1, 6, 6), C(3, 0, 6, 10)], [C(9, 2, 8, 6), C(2, 0, 6, 12)], "each"
    ),
    "only the highest lands": (
        [C(4, 1, 9, 8), C(2, 0, 8, 6)], [C(5, 0, 9, 8), C(2, 0, 6, 6)], "highest"
    ),
    "no blow is wasted": ([C(1, 0, 4, 8)] * 3, [C(1, 0, 4, 8)] * 3, "each"),
    "by type": (
        [C(3, 1, 5, 6, "water"), C(3, 1, 5, 6, "fire")],
        [C(3, 1, 5, 6, "grass"), C(3, 1, 5, 6, "fire")],
        "each",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", GROUPS)
def test_it_comes_close_to_best_play_where_random_targets_do_not(name):
    a, b, gang_up = GROUPS[name]
    group, options = solver.Group(a, b, gang_up), {"gang_up": gang_up, "targets_b": "random"}
    sides = ([str(each) for each in side] for side in (a, b))
    verdict = oddsmith.fight(*sides, first="a", options=options, fights=60_000, seed=1)
    best = group.wins(solver.best, solver.at_random)
    assert best - 0.03 < verdict.win < best + 0.01
    careless = verdict.targeting[1]
    assert (careless.a, careless.b) == ("random", "random")
    assert careless.win == pytest.approx(group.wins(solver.at_random, solver.at_random), abs=0.02)
    assert careless.win < best - 0.04


def test_the_table_advises_the_foe_that_a_move_is_good_against(cli):
    foes = "Poliwag L12", "Growlithe L12"
    cli.text("play", "new", "t", "Squirtle L12[Water Gun]", "vs", *foes, "--first", "a")
    advice = cli.text("play", "odds", "t", "--fights", "100")
    assert "use Water Gun on Growlithe." in " ".join(advice.split())


def test_a_verdict_says_whom_to_attack_and_what_careless_foes_would_change():
    party = ["Ada: 3 HP, 1 Armor, 8 STR, axe (d6)", "Bo: 3 HP, 8 STR, maul (d10)"]
    foes = ["Tank: 4 HP, 1 Armor, 6 STR, club (d4)", "Imp: 2 HP, 6 STR, fire (d12)"]
    told = " ".join(repr(oddsmith.fight(party, foes, first="a", seed=1)).split())
    assert "side A should go for Imp first. Aiming at random, Side A wins" in told
    mobbed = oddsmith.fight("4x Poacher", "4x Wolf", first="b", seed=1)
    assert mobbed.targeting[1].win > mobbed.win + 0.02
    assert "If its foes aim at random, Side A wins" in " ".join(repr(mobbed).split())
