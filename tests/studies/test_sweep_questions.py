"""What a sweep can vary, and what it says of unused moves, stalemates and luck."""

import csv
import math
from pathlib import Path
from statistics import NormalDist

import pytest

import oddsmith
from oddsmith import sweep
from oddsmith.studies import noise
from oddsmith.studies.bouts import Outcome
from oddsmith.web.forms.form import Form
from oddsmith.web.pages import playtest, rules

# Bob's blow always kills, so Ann wins only if her one blow deals 5 or more.
ANN, BOB = "Ann: 0 HP, 1 STR, jab (d6)", "Bob: 4 HP, 1 STR, club (d4)"
SANDY = "Sandy: 0 HP, 1 STR, peck (d4), sand (accuracy -1)"
# Only a 4 gets through the other's Armor, and that kills.
WALL, DOOR = (f"{name}: 0 HP, 3 Armor, 1 STR, tap (d4)" for name in ("Wall", "Door"))
FIRST = {"options": {"first": "a"}}


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr("oddsmith.studies.sweep._WORTH_SHARING", math.inf)


def wins(found):
    return [each.win for each in found.fights]


def said(found):
    return " ".join(str(found).split())


def doubts(found):
    return [each for each in found.warnings if " has no STR" not in each and " DEX" not in each]


@pytest.mark.parametrize(
    ("dials", "expected"),
    [
        ({"Ann.damage": "d6..d12"}, [2 / 6, 4 / 8, 6 / 10, 8 / 12]),
        ({"a.jab.damage": "2d4, d6+1"}, [10 / 16, 3 / 6]),
        ({"Ann.ability": "axe (d10, ignores armor)", "b.armor": "1"}, [1 / 6, 6 / 10]),
        ({"b.ability": "immune to melee"}, [2 / 6, 0]),
    ],
)
def test_one_blow_is_varied(dials, expected):
    assert wins(sweep.vary(ANN, BOB, dials, **FIRST)) == pytest.approx(expected)


def test_one_entry_of_a_table_of_options_is_varied():
    duel, how = ["Rattata L5[Tackle]"] * 2, {"policy": "damage"}
    found = sweep.vary(*duel, {"dex_conversion.hp_least": "1,9"}, **how)
    expected = [
        oddsmith.fight(*duel, options={"dex_conversion": {"hp_least": least}}, **how).win
        for least in (1, 9)
    ]
    assert wins(found) == pytest.approx(expected)
    assert abs(expected[0] - expected[1]) > 0.01


def test_both_sides_are_varied_together():
    duel = "Ann: {} HP, 6 STR, axe (d8)", "Bob: {} HP, 9 STR, club (d4)"
    found = sweep.vary(*(each.format(1) for each in duel), {"both.hp": "2,7"}, **FIRST)
    alone = (oddsmith.fight(*(each.format(hp) for each in duel), first="a") for hp in (2, 7))
    assert wins(found) == pytest.approx([each.win for each in alone], abs=1e-6)


def test_a_move_that_it_has_is_taken_away():
    found = sweep.vary(f"{ANN}, axe (d10)", BOB, {"a.ability": "axe"}, **FIRST)
    assert {each["a.ability"]: each.win for each in found.fights} == pytest.approx(
        {"none": 2 / 6, "axe": 6 / 10}
    )


@pytest.mark.parametrize(("given", "moves"), [("Zubat L30", ""), ("Zubat[Bite]", "[Bite]")])
def test_a_level_is_as_the_dex_gives_it(given, moves):
    found = sweep.vary(ANN, given, {"Zubat.level": "3,60"}, policy="damage")
    typed = [oddsmith.fight(ANN, f"Zubat{moves} L{level}", policy="damage") for level in (3, 60)]
    assert wins(found) == pytest.approx([each.win for each in typed])
    assert typed[0].win > typed[1].win


def test_ogres_damage_is_a_bonus():
    line, foe = "Ann: 3 Vitality, AC 5, attack +4, damage +{}", "4 Vitality, AC 5, attack +2"
    found = sweep.vary(line.format(0), foe, {"a.damage": "0,3"})
    assert wins(found) == pytest.approx([oddsmith.fight(line.format(n), foe).win for n in (0, 3)])
    assert found.fights[0].win < found.fights[1].win


@pytest.mark.parametrize(
    ("dial", "words"),
    [
        ("Wolf.dammage=d6", "Did you mean damage?"),
        ("Wolf.bit.damage=d6", "Did you mean bite?"),
        ("Wolf.damage=big", "not a damage roll"),
        ("a.growl.damage=d6", "Name an attack"),
        ("Wolf.ability=fearles", "Did you mean fearless?"),
        ("Wolf.ability=gaze (WIL save", "Close each one"),
        ("Wolf.level=5", "no species"),
        ("a.level=0", "from 1 to 100"),
        ("a.hp=-1", "not -1"),
        ("hp=1..3", "as in b.hp"),
    ],
)
def test_a_faulty_dial_gets_one_line(cli, dial, words):
    (line,) = cli.refusal("sweep", "vary", "Pikachu", "vs", "Wolf", "--vary", dial).splitlines()
    assert words in line


def test_a_level_does_not_undo_what_was_added():
    with pytest.raises(oddsmith.OddsmithError, match="would undo your changes"):
        sweep.vary(BOB, "Zubat + 2 Armor", {"b.level": "5"})


def test_a_group_plays_the_moves_in_question():
    zubats = "2x Zubat: 3 HP, 8 STR, bite (d4), supersonic (accuracy -1)"
    found = sweep.vary(
        "2x Cub: 6 HP, 10 STR, paw (d4)", zubats, {"miss": "at-or-below,below"}, fights=100
    )
    assert {each.policy for each in found.fights} == {"tactical"}
    assert found.fights[0].win < found.fights[1].win, "the Cubs gain if a tie hits"
    assert doubts(found) == []


@pytest.mark.parametrize(
    ("foe", "words"), [(SANDY, "nobody used a move that it bears on"), (ANN, "has no part here")]
)
def test_a_change_that_did_nothing_is_explained(foe, words):
    for found in (
        sweep.vary(BOB, foe, {"miss": "at-or-below,below"}, policy="damage"),
        sweep.compare(BOB, foe, options={"miss": "below"}, policy="damage"),
        sweep.compare([BOB, foe], options={"miss": "below"}, policy="damage"),
    ):
        [warning] = doubts(found)
        assert words in warning


def test_only_the_idle_part_of_a_change_is_named():
    [warning] = doubts(sweep.compare(ANN, BOB, options={"first": "b", "miss": "below"}))
    assert warning.startswith("Changing miss did nothing")
    # Armor is capped at 3; and if Bob goes first, Ann never strikes.
    found = sweep.vary(ANN, "0 HP, 1 STR, club (d4)", {"b.armor": "2..4", "first": "a,b"})
    assert doubts(found) == [
        "Varying b.armor changed nothing (first: b).",
        "Varying b.armor changed nothing between 3 and 4.",
    ]


def test_any_sweep_names_the_moves_that_its_policy_passed_over():
    teams = """Name;Team;HP;Attack
        Sandy;Red;3;peck (d4), sand (accuracy -1)
        Ann;Red;3;jab (d6)
        Bob;Blue;3;club (d4)"""
    for found in (
        sweep.vary([ANN, BOB], SANDY, {"b.hp": "3"}, fights=20),
        sweep.round_robin(teams, options={"active": 2}, fights=20),
    ):
        assert "never used sand" in doubts(found)[0]


@pytest.mark.parametrize(
    ("arguments", "row"),
    [
        (
            ("vary", WALL, "vs", DOOR, "--vary", "a.damage=d2", "--vary", "b.damage=d2"),
            "0% 0% 100%",
        ),
        (
            (
                "compare",
                WALL.replace("d4", "d3"),
                "vs",
                DOOR.replace("d4", "d3"),
                "--set",
                "armor_cap=2",
            ),
            "100% to 0%",
        ),
        (
            ("round-robin", WALL.replace("d4", "d2"), DOOR.replace("d4", "d2"), "9 HP, maul (d12)"),
            "Wall <0.1% 50%",
        ),
    ],
)
def test_stalemates_show_everywhere(cli, arguments, row):
    text = " ".join(cli.text("sweep", *arguments, "--csv", "t.csv", "--html", "t.html").split())
    assert "Up to 100% of fights can never end" in text
    assert row in text
    assert ">Stalemate</th>" in Path("t.html").read_text()
    assert (
        float(next(csv.DictReader(Path("t.csv").read_text("utf-8-sig").splitlines()))["stalemate"])
        == 1
    )


def test_a_small_difference_is_luck_only_if_it_was_sampled():
    # Ann's blow wins 97 or 96 times in 100.
    ann = ANN.replace("d6", "d100")
    assert "from 96% (b.hp: 4) to 97%" in said(sweep.vary(ann, BOB, {"b.hp": "3,4"}, **FIRST))
    sampled = sweep.vary(ann, BOB, {"b.hp": "3,4"}, fights=500, **FIRST)
    assert "within the margin" in said(sampled)
    clear = sweep.vary(ann, BOB, {"b.hp": "3,40"}, fights=500, **FIRST)
    assert "within the margin" not in said(clear)
    # Under a coin or a DEX save of 11, the first blow is side A's 50 or 55 times in 100.
    quick = f"{ann}, 11 DEX"
    assert "within margin" in said(sweep.compare(quick, BOB, options={"first": "coin"}, fights=99))
    ranked = sweep.round_robin([WALL, DOOR], options={"first": "coin"}, fights=50)
    assert "within the margin of each other" in said(ranked)


@pytest.mark.parametrize("comparisons", [1, 10])
def test_the_margin_of_a_difference_is_the_textbook_one(comparisons):
    z = NormalDist().inv_cdf(1 - 0.05 / 2 / comparisons)
    error = math.sqrt((0.5 * 0.5 + 0.4 * 0.6) / 10_000)
    one, other = (Outcome(win, fights=10_000) for win in (0.5, 0.4))
    assert noise.between(one, other, comparisons) == pytest.approx(z * error, rel=1e-3)


def test_the_page_words_its_dials():
    def form(**more):
        return Form({"view": "vary", "a": ANN, "b": BOB, "set.first": "a", **more})

    offers = playtest.inputs(form(b=f"{BOB}\n{WALL}"))["offers"]
    labels = [offer.label for group in offers.values() for offer in group]
    assert {"Wall's head count", "Side A's damage die", "“A tie with accuracy”"} < set(labels)
    assert "Side B's head count" not in labels, "a mixed side has no one number"
    found = playtest.answer(form(dial="first")).result
    assert "33.3% (“Who goes first”: Side A)" in said(found)
    assert found.fights[1]["first"] == "a"
    found = playtest.answer(form(dial="b.HP", to="5", step="2")).result
    assert wins(found) == pytest.approx([5 / 6, 3 / 6, 1 / 6])
    with pytest.raises(oddsmith.OddsmithError, match="Choose what to vary"):
        playtest.answer(form(dial="Wall.count"))


def test_the_rules_page_shows_stalemates_and_idle_changes():
    sides = {"a": WALL.replace("d4", "d3"), "b": DOOR.replace("d4", "d3")}
    found = rules.answer(Form({**sides, "set.armor_cap": "2"})).result
    assert "Stalemate" in said(found)
    assert "100% to 0%" in said(found)
    assert "did nothing" not in " ".join(found.warnings)
    assert "did nothing" in rules.answer(Form({**sides, "set.miss": "below"})).result.warnings[0]


def test_the_rules_page_and_the_command_give_the_same_figures(cli):
    """Pikachu is read afresh under each set of rules. A duel is solved, and a group is sampled."""
    cards = {"b.1.text": "Spearow", "b.2.text": "Wolf", "b.2.count": "2", "b": "Footpad"}
    form = Form({"a": "Pikachu", **cards, "set.abilities": "off", "set.boosts": "swap"})
    on_the_page = rules.answer(form).result
    fights = ("Pikachu", "vs", "Spearow", "then", "2x Wolf", "then", "Footpad")
    asked = ("sweep", "compare", *fights, "--set", "boosts=swap", "--set", "abilities=off")
    assert on_the_page.to_json() == cli.json(*asked, "--seed", "1", "--fresh")
    assert str(on_the_page).split() == cli.text(*asked, "--seed", "1").split()
    assert [each.b for each in on_the_page.fights[:3]] == ["Spearow", "2x Wolf", "Footpad"]
    assert [each.method for each in on_the_page.fights[:2]] == ["solved", "sampled"]
    assert on_the_page.fights[0].win == pytest.approx(oddsmith.fight("Pikachu", "Spearow").win)


def test_further_foes_must_be_named(cli):
    asked = ("sweep", "compare", "Wolf", "vs", "Wolf", "then", "--set", "miss=below")
    assert "each side of then" in cli.refusal(*asked)
    with pytest.raises(oddsmith.OddsmithError, match="need a first fight"):
        sweep.compare(then=["Wolf"], options={"miss": "below"})


def test_rules_that_are_the_same_are_said_to_be():
    assert sweep.compare(ANN, BOB, against="oddish").warnings[0].endswith("are the same.")


def test_a_head_count_keeps_everybody_in_their_place():
    """The foe strikes the first listed, and only the mage can hurt it."""
    party = ["Wall: 50 HP, 3 Armor, 9 STR", "Mage: 1 HP, 1 STR, bolt (25 damage, magic)"]
    foe = "Shade: 5 HP, 9 STR, chill (3 damage), immune to mundane"
    options = {"first": "b", "targets": "spread"}
    found = sweep.vary(party, foe, {"Wall.count": "0..2"}, options=options, policy="damage")
    assert wins(found) == [0, 1, 1]


def test_a_score_is_varied_for_one_who_comes_from_a_fight(cli):
    cli.text("play", "new", "last", BOB, "vs", ANN, "--first", "a")
    cli.text("play", "set", "last", "Bob", "hp=1")
    found = sweep.vary(oddsmith.party("last"), ANN, {"Bob.hp": "0,3"}, options={"first": "b"})
    assert wins(found) == pytest.approx([0, 3 / 6])
