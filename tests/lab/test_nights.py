"""Rolled head counts, random parties, routs and whole nights."""

from dataclasses import replace
from statistics import mean

import pytest

import oddsmith
from oddsmith.kit import HouseRules
from oddsmith.lab.tables import filling

HERO = "Hero: 5 HP, 1 Armor, 12 STR, sword (d8)"
CUR, BEAR = "Cur: 3 HP, 8 STR, bite (d6)", "Bear: 6 HP, 13 STR, claws (d8)"
ODD = {"rules": "odd", "first": "a", "seed": 1}


def near(chance, fights):
    return pytest.approx(chance, abs=2 / fights**0.5)


@pytest.fixture(params=["kernel", "referee"])
def fights(request, monkeypatch):
    if request.param == "kernel":
        return 40_000
    monkeypatch.setattr(filling, "ROW_BUDGET", 5)
    # A verdict also tries other targets and fewer moves, which no test here reads.
    monkeypatch.setattr("oddsmith.lab.judge._FEWEST_IN_A_TRIAL", 100)
    monkeypatch.setattr("oddsmith.lab.judge._FOR_A_COMPARISON", 10)
    return 800


def test_a_rolled_head_count_is_the_mean_of_its_fights(fights, monkeypatch):
    """Under Cairn a band's morale turns on its size, so those who stay away must not count."""
    how = {"rules": "cairn", "seed": 1}
    rolled = oddsmith.fight(f"2x {HERO}", f"2d2x {CUR}", fights=fights, **how)
    monkeypatch.undo()
    fixed = [
        oddsmith.fight(f"2x {HERO}", f"{n}x {CUR}", fights=40_000, **how) for n in (2, 3, 3, 4)
    ]
    assert rolled.win == near(mean(each.win for each in fixed), fights)
    assert rolled.routed == near(mean(each.routed for each in fixed), fights)
    assert [each.comes for each in rolled.members[2:]] == near([1, 1, 0.75, 0.25], fights)
    assert rolled.members[-1].down == near(fixed[-1].members[-1].down, fights / 4)


def test_a_lone_foe_that_was_rolled_saves_as_a_lone_foe():
    how = {"rules": "cairn", "first": "a", "policy": "damage"}
    rolled = oddsmith.fight(HERO, f"d2x {BEAR}", fights=40_000, seed=1, **how)
    pair = oddsmith.fight(HERO, f"2x {BEAR}", fights=40_000, seed=1, **how)
    assert rolled.win == near((oddsmith.fight(HERO, BEAR, **how).win + pair.win) / 2, 40_000)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("d6x Wolf", "d6"),
        ("2d4+1× Wolf", "2d4+1"),
        ("d6 Wolves\nPoacher", "d6"),
        ("1d4 Rats: 2 HP, bite (d4)\nPoacher", "d4"),
        ("Rats (2d4): 2 HP, bite (d4)\nPoacher", "2d4"),
        ("1-3 Rats: 2 HP, bite (d4)\nPoacher", None),
    ],
)
def test_rolled_head_counts_are_read_and_written(cli, tmp_path, text, count):
    (tmp_path / "again.toml").write_text(cli.text("show", text, "--toml"), "utf-8")
    for thing in (text, "again.toml"):
        assert cli.json("show", thing)["creatures"][0]["head_count"] == count


@pytest.mark.parametrize("foes", ["d201x Wolf", "d6-1x Wolf", "d0x Wolf", "999999999d6x Wolf"])
def test_a_head_count_past_the_limit_is_refused(cli, foes):
    assert "from 1 to 200" in cli.refusal("fight", "Poacher", "vs", foes)


def test_the_table_rolls_who_comes(cli):
    scores = "1,2,3, 4,5,6, 6,6,6, 2"
    arguments = ("random party of 1", "vs", "d4x", "Wolf", "--first", "a")
    started = cli.json("play", "new", "den", *arguments, "--faces", f"{scores}, 3")
    fighter, *wolves = started["creatures"]
    assert (fighter["hp"], fighter["str"], len(wolves)) == (2, 6, 3)
    cli.text("play", "add", "den", "b", "2d2x Footpad", "--faces", "2,1")
    assert len(cli.json("play", "show", "den")["creatures"]) == 7


def test_a_story_rolls_who_comes():
    story = oddsmith.fight("Poacher", "d4x Wolf", fights=10, story=True, seed=1).story
    assert story[0].startswith("Wolf rolls d4 for their number")


def test_characters_are_rolled_up_with_3d6_and_d6():
    rolled = [each for seed in range(60) for each in oddsmith.roll_up(20, seed=seed).creatures]
    assert {each.hp for each in rolled} == {1, 2, 3, 4, 5, 6}
    for score in ("str", "dex", "wil"):
        # 3d6 comes to 9 to 12 in 104 ways of 216.
        assert mean(9 <= each[score] <= 12 for each in rolled) == near(104 / 216, len(rolled))


def test_a_rolled_up_party_is_repeatable_and_reads_back(cli):
    text = cli.text("roll-up", 5, "--seed", 7)
    assert cli.json("show", text)["creatures"] == cli.json("roll-up", 5, "--seed", 7)["creatures"]
    assert "none of its tables" in cli.refusal("roll-up", "--rules", "ogres")
    assert "from 1 to 20" in cli.refusal("roll-up", 21)


def test_a_random_party_is_fresh_in_each_fight(fights, monkeypatch):
    house = HouseRules("odd", first="a")

    @house.replace("roll_up")
    def frail_or_hardy(rules, creature, dice):
        return replace(creature, hp=dice.face([1, 9]), strength=dice.face([4, 16]))

    played = oddsmith.fight("random party of 1", BEAR, rules=house.rules(), fights=fights, seed=1)
    monkeypatch.undo()
    each = (
        f"{hp} HP, 1 Armor, {strength} STR, sword (d8)" for hp in (1, 9) for strength in (4, 16)
    )
    assert played.method == "sampled"
    assert played.win == near(mean(oddsmith.fight(one, BEAR, **ODD).win for one in each), fights)


def test_the_odds_if_nobody_flees():
    """The figures are from the acceptance cases' own solver."""
    verdict = oddsmith.fight(HERO, BEAR, rules="cairn", first="a")
    assert verdict.win == pytest.approx(0.7669493413684815)
    assert verdict.win_without_routs == pytest.approx(0.6624349362679303)
    assert verdict.routed == pytest.approx(verdict.win - verdict.members[1].down)
    assert "If no foe flees, Hero wins 66.2%" in repr(verdict)
    steadfast = oddsmith.fight(HERO, BEAR, **ODD)
    assert (steadfast.routed, steadfast.win_without_routs) == (0, steadfast.win)
    assert "flees" not in repr(steadfast)


@pytest.mark.parametrize(
    ("rest", "foes", "cleared"),
    [
        ("short", [CUR, CUR, BEAR], [0.9686876743105503, 0.9381961143399831, 0.619345919581511]),
        ("none", [CUR, BEAR], [0.9686876743105503, 0.5516804950026928]),
    ],
)
def test_wounds_are_carried_through_a_night(fights, rest, foes, cleared):
    """The figures are from the acceptance cases' own solver."""
    night = oddsmith.delve(HERO, foes, rest=rest, fights=fights, **ODD)
    assert [each.cleared for each in night.encounters] == near(cleared, fights)
    assert night.win == night.nobody_lost == pytest.approx(1 - night.members[0].down)
    assert night.win + sum(each.lost for each in night.encounters) == pytest.approx(1)


def test_spent_uses_stay_spent():
    mage, ogre = (
        "Mage: 1 HP, 1 STR, bolt (50 damage, once)",
        "Ogre: 20 HP, 20 STR, club (50 damage)",
    )
    night = oddsmith.delve(mage, [ogre, ogre], fights=50, **ODD)
    assert [each.cleared for each in night.encounters] == [1, 0]


@pytest.mark.parametrize("team", ["", "Us"])
def test_the_fallen_stay_out_and_the_bench_steps_in(fights, tmp_path, team):
    """Each foe moves first and petrifies one of the party, and falls to the next."""
    rows = "".join(f"{name},90,10,axe (50 damage),{team}\n" for name in "ABC")
    (tmp_path / "party.csv").write_text(f"Name,HP,STR,Attack,Team\n{rows}")
    gorgon = "Gorgon: 1 HP, 1 STR, gaze (out)"
    night = oddsmith.delve("party.csv", [gorgon] * 3, rules="odd", first="b", fights=40, seed=1)
    assert [(each.cleared, each.fallen) for each in night.encounters] == [(1, 1), (1, 1), (0, 1)]
    assert [(each.down, each.dead) for each in night.members] == [(1, 0)] * 3


def test_a_stalemate_is_not_cleared():
    wall = "Wall: 5 HP, 3 Armor, 10 STR, nudge (d2)"
    night = oddsmith.delve("Tot: 5 HP, 3 Armor, poke (d2)", [wall, CUR], fights=30, **ODD)
    assert (night.win, night.encounters[0].stalemate, night.encounters[1].reached) == (0, 1, 0)


def test_a_random_party_keeps_its_own_scores_all_night():
    """A first fight that hurts nobody changes nothing."""
    harmless = "Post: 1 HP, 1 STR, stare (attack -1)"
    how = {"rules": "odd", "options": {"first": "a"}, "fights": 4000, "seed": 1}
    one = oddsmith.delve("random party of 2", [f"d3x {BEAR}"], **how)
    two = oddsmith.delve("random party of 2", [harmless, f"d3x {BEAR}"], **how)
    assert two.win == near(one.win, 2000)
    assert one.win == near(oddsmith.fight("random party of 2", f"d3x {BEAR}", **how).win, 2000)


def test_a_night_counts_backfires():
    """Two dice have no Boom 81% of the time, so each kill takes 81/19 backfires."""
    mara = "Mara: 900 Vitality, AC -9, attack -20, casting 20%, dart (level 1, 5 damage)"
    imp = "Imp: 1 Vitality, AC -9, attack -20"
    night = oddsmith.delve(mara, [imp] * 3, fights=20_000, seed=1)
    assert night.marks == pytest.approx(3 * 81 / 19, rel=0.02)
    assert f"A night brings {night.marks:.2f} backfires" in repr(night)


def test_a_seed_gives_one_night_on_any_number_of_cores(monkeypatch):
    def night(threads):
        monkeypatch.setenv("ODDSMITH_THREADS", threads)
        return oddsmith.delve("3x Poacher", ["d4x Wolf", "Bridge Troll"], fights=3000, seed=4)

    assert night("1").to_json() == night("3").to_json()


def test_bad_nights_are_refused(cli):
    assert "then between them" in cli.refusal("delve", "Poacher", "vs", "Wolf", "then")
    assert "then between them" in cli.refusal("delve", "Poacher")
    assert "short" in cli.refusal("delve", "Poacher", "vs", "Wolf", "--rest", "long")
    assert "from 1 to 50" in cli.refusal("delve", "Poacher", "vs", *["Wolf", "then"] * 50, "Wolf")
