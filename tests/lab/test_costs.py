"""Who dies, and running away. Figures are worked by hand, or come from a separate exact solver."""

import pytest

import oddsmith
from oddsmith.lab.tables.codes import OverBudgetError

PARTY = [
    "A0: 4 HP, 1 Armor, 9 STR, 12 DEX, blow (d8)",
    "A1: 2 HP, 0 Armor, 8 STR, 9 DEX, blow (d6)",
    "A2: 5 HP, 1 Armor, 11 STR, 14 DEX, blow (d6)",
]
OGRE = "B0: 10 HP, 1 Armor, 14 STR, 10 DEX, blow (d10)"
PLAIN = {"targets": "random", "morale": "off", "scars": "off"}
FIGURES = ("win", "escaped", "somebody_dies", "all_die", "deaths")
SOLVED = {
    "never": (0.8612, 0.0, 0.2432, 0.1388, 0.5225),
    "wounded": (0.0795, 0.9106, 0.3410, 0.0099, 0.3624),
    "first-down": (0.2293, 0.7561, 0.3806, 0.0146, 0.4133),
    "half-down": (0.6438, 0.2738, 0.4137, 0.0824, 0.5803),
}
# It cannot be hurt, and each blow takes 1 STR.
WRAITH = "Wraith: 1 HP, 10 STR, 10 DEX, 10 WIL, chill (1, ignores armor), immune to mundane"
ADA = "Ada: 0 HP, 3 STR, 10 DEX, 10 WIL"


def test_each_plan_of_retreat_costs_what_an_exact_solver_says():
    verdict = oddsmith.fight(PARTY, OGRE, rules="cairn", options=PLAIN, first="a", seed=1)
    assert [getattr(verdict, it) for it in FIGURES] == pytest.approx(SOLVED["never"], abs=0.02)
    for row in verdict.retreats:
        assert [row[it] for it in FIGURES] == pytest.approx(SOLVED[row.retreat], abs=0.025)
    told = " ".join(repr(verdict).split())
    assert told.startswith("Somebody of side A goes down in ")
    assert "Running at the first wound cuts a wipe-out from 1" in told


def test_the_referee_counts_the_same_cost(monkeypatch):
    def too_large(*_):
        raise OverBudgetError("it is a test")

    monkeypatch.setattr("oddsmith.lab.judge.KernelPlayer", too_large)
    monkeypatch.setattr("oddsmith.lab.judge._FOR_A_COMPARISON", 5)
    options = PLAIN | {"retreat": "first-down"}
    verdict = oddsmith.fight(
        PARTY, OGRE, rules="cairn", options=options, first="a", fights=1500, seed=1
    )
    assert [getattr(verdict, it) for it in FIGURES] == pytest.approx(SOLVED["first-down"], abs=0.04)


def test_one_who_loses_alone_dies_but_in_oddish_only_at_0_str():
    assert oddsmith.fight(ADA, WRAITH, rules="odd").somebody_dies == pytest.approx(1)
    # She passes the saves at 2 STR and at 1.
    assert oddsmith.fight(ADA, WRAITH).somebody_dies == pytest.approx(2 / 20 * 1 / 20)


def test_a_duel_with_flight_is_solved():
    verdict = oddsmith.fight(ADA, WRAITH, rules="odd", first="a", options={"retreat": "wounded"})
    away = 0.5 + 0.5 * 0.1 * (0.5 + 0.5 * 0.05 * 0.5)
    assert verdict.method == "solved"
    assert (verdict.escaped, verdict.nobody_lost) == pytest.approx((away, away))
    assert verdict.all_die == pytest.approx(1 - away)


def test_the_routed_leave_their_wounded_to_die_and_the_winners_do_not():
    slayer = "Ada: 9 HP, 10 STR, 10 DEX, 10 WIL, axe (1)"
    foes = ["Imp: 0 HP, 2 STR, 1 DEX, 1 WIL, nip (1)", "Wall: 99 HP, 1 WIL, nip (1), resists all"]
    how = {"rules": "cairn", "first": "a", "options": {"targets": "focus"}, "seed": 1}
    verdict = oddsmith.fight(slayer, foes, **how)
    imp = verdict.members[1]
    assert imp.dead == pytest.approx(verdict.win, abs=0.01)
    assert imp.down > imp.dead + 0.02
    assert verdict.win > 0.9


def test_scar_row_11_is_a_critical_wound():
    sides = "Ada: 11 HP, 10 STR, 10 DEX, 10 WIL", "Giant: 99 HP, stomp (11, critical: dead)"
    assert oddsmith.fight(*sides, rules="cairn", first="b").all_die == 1
    saved = {"fallen": "live"}
    assert oddsmith.fight(*sides, rules="cairn", first="b", options=saved).all_die == 0


def test_ogres_has_no_deaths_but_can_run():
    options = {"retreat": "first-down"}
    verdict = oddsmith.fight(
        "2x 5 Vitality, AC 9, attack +1, saves +6",
        "Night Hound",
        rules="ogres",
        options=options,
        seed=1,
    )
    assert (verdict.somebody_dies, verdict.all_die, verdict.deaths) == (None, None, None)
    assert verdict.escaped > 0


def test_one_who_can_run_is_in_no_stalemate():
    ghost = "Ghost: 0 HP, 10 STR, 1 DEX, 10 WIL, immune to mundane"
    how = {"rules": "odd", "fights": 200, "seed": 1}
    assert oddsmith.fight([ghost] * 2, ghost, **how).stalemate == 1
    assert oddsmith.fight([ghost] * 2, ghost, options={"retreat": "wounded"}, **how).escaped == 1


def test_a_night_of_one_fight_costs_what_the_fight_does_and_flight_ends_it():
    options = PLAIN | {"retreat": "half-down"}
    night = oddsmith.delve(PARTY, [OGRE, WRAITH], rules="cairn", options=options, first="a", seed=1)
    first = night.encounters[0]
    paid = [first.cleared, *(first[it] for it in FIGURES[1:])]
    assert paid == pytest.approx(SOLVED["half-down"], abs=0.015)
    assert night.encounters[1].reached == first.cleared
    assert night.win == 0
    assert night.escaped + night.all_die == pytest.approx(1)


def test_those_who_fell_earlier_die_with_a_party_that_is_wiped_out():
    night = oddsmith.delve(PARTY, [OGRE, WRAITH], rules="cairn", options=PLAIN, fights=2000, seed=1)
    assert (night.all_die, night.deaths) == (1, 3)


def test_prep_ranks_by_deaths_where_wins_are_all_alike():
    foes = ["Brute: 1 HP, 1 STR, 1 WIL, maul (d12+8), ambush", "Slog: 12 HP, 9 STR, poke (d4)"]
    ranked = oddsmith.prep(foes[::-1], "4x Poacher", rules="odd", seed=1).creatures
    assert [(row.name, round(row.win, 2)) for row in ranked] == [("Brute", 1), ("Slog", 1)]
    # With 4 HP, 1 Armor and 10 STR, a Poacher dies on a d12 of 7 or more.
    assert ranked[0].somebody_dies == pytest.approx(0.5, abs=0.05)


def test_a_sweep_has_the_cost_of_each_row():
    sweep = oddsmith.sweep.vary(ADA, WRAITH, {"fallen": ["live", "die"]})
    assert [row.somebody_dies for row in sweep.fights] == pytest.approx([0.005, 1])


def test_prep_never_calls_a_foe_safe_because_it_beats_the_party_without_killing():
    gorgon = "Gorgon: 99 HP, 18 STR, gaze (blast, out), fearless"
    ranking = oddsmith.prep(["Wolf", gorgon], "2x Poacher", rules="odd", seed=1)
    assert (ranking.creatures[0].name, ranking.creatures[0].somebody_dies) == ("Gorgon", 0)
    assert "The deadliest is Gorgon (the party wins 0%)" in " ".join(repr(ranking).split())
