"""The results of real play, against sums by hand and brute force."""

import json
import shutil
from itertools import product
from math import prod
from pathlib import Path

import pytest
from helpers import at_least
from hypothesis import given
from hypothesis import strategies as st

from oddsmith.chance.streaks import chance_of_such_a_gap
from oddsmith.table import journal

FIXTURES = Path(__file__).parents[1] / "fixtures"
SUMS = ("rolls", "successes", "expected")
MARA = "Mara: 10 Vitality, AC 7, attack +4, casting 70%, dart (level 1, 5 damage)"


@pytest.fixture
def play(cli):
    return lambda command, *more: cli.json("play", command, "t", *more)


@pytest.fixture
def scene(play):
    play("new", "Hunter", "--rules", "ogres")
    play("test", "Hunter", "+4", "--faces", "10,3")
    play("test", "Hunter", "40%", "--faces", "1,2,3,4")


@given(st.lists(st.sampled_from([0, 0.1, 0.19, 0.5, 0.9, 1]), max_size=7), st.integers(0, 7))
def test_the_test_for_luck_is_exact(chances, successes):
    totals = [0.0] * 8
    for throw in product((0, 1), repeat=len(chances)):
        totals[sum(throw)] += prod(p if it else 1 - p for p, it in zip(chances, throw, strict=True))
    expected = sum(each for each in totals if each <= totals[successes] * (1 + 1e-9))
    assert chance_of_such_a_gap(chances, successes) == pytest.approx(expected, abs=1e-12)


def test_a_long_run_agrees_with_the_binomial():
    assert chance_of_such_a_gap([0.5] * 400, 220) == pytest.approx(2 * at_least(220, 400, 0.5))


def test_a_scene_is_summed_by_kind_and_beside_classic(play, scene):
    results = play("results")
    assert [results[key] for key in SUMS] == [2, 1, pytest.approx(2 - 0.9**2 - 0.9**4)]
    assert {each["kind"]: each["classic"] for each in results["kinds"]} == {
        "Check or save": pytest.approx(0.25),
        "Percentile ability": pytest.approx(0.4),
    }


def test_an_undone_roll_is_left_out_until_it_is_redone(play, scene):
    play("undo")
    assert play("results")["rolls"] == 1
    play("redo")
    assert play("results")["rolls"] == 2


def test_loaded_dice_are_not_put_down_to_luck(cli, play, scene):
    for _ in range(4):
        play("test", "Hunter", "+1", "--faces", "10")
    assert not play("results")["could_be_luck"]
    assert "hard to put down to luck" in cli.text("play", "results")


def test_attacks_spells_and_backfires_count_for_their_sides(play):
    play("new", MARA, "vs", "Rat: 50 Vitality, AC 0, attack +2", "--rules", "ogres", "--first", "a")
    play("move", "Mara", "dart", "--faces", "1,1,1,1,1,1,1,5,5")
    play("move", "Rat", "1", "--faces", "10,1,1,1,1")
    results = play("results")
    assert [[side[key] for key in SUMS] for side in results["sides"]] == [
        [1, 0, pytest.approx(1 - 0.9**7)],
        [1, 1, pytest.approx(1 - 0.9**5)],
    ]
    assert results["counts"] == {"backfires": 1}


@pytest.mark.parametrize(("flags", "misses", "forgotten"), [((), 1, 0), (("--forget",), 0, 1)])
def test_oddish_counts_boosts_misses_and_effects_forgotten(play, flags, misses, forgotten):
    play("new", "Pikachu", "vs", "Spearow", "--first", "b")
    play("move", "Spearow", "sand attack", "--faces", "3")
    play("move", "Pikachu", "thunder shock", "--faces", "1,2,3", *flags)
    results = play("results")
    # The best of three d6 beats a 3 seven times in eight.
    assert [results[key] for key in (*SUMS, "classic")] == [1, 0, 7 / 8, None]
    assert results["counts"] == {
        "boosts": 2,
        "setbacks": 0,
        "misses": misses,
        "forgotten": forgotten,
    }


def test_fights_are_summed_once_each(cli, scene):
    cli.text("play", "new", "u", "Wolf: 3 HP, 12 STR")
    cli.text("play", "test", "u", "Wolf", "STR", "--faces", "12")
    results = cli.json("play", "results", "t", "u", "T")
    assert [results[key] for key in SUMS] == [3, 2, pytest.approx(0.19 + 0.3439 + 0.6)]
    assert results["classic"] is None
    assert cli.json("play", "results")["rolls"] == 3


def test_a_scene_has_no_turns_until_a_foe_comes(cli, play, scene):
    for refused in (("skip", "t"), ("auto", "t"), ("odds", "t"), ("move", "t", "Hunter", "1")):
        assert "foe" in cli.refusal("play", *refused)
    assert play("add", "b", "Ghoul", "--seed", "1")["round"] == 1
    assert play("undo")["round"] == 0


def test_remarks_outlast_an_undo_and_an_export_and_stay_text(cli, play, scene):
    play("remark", "<b>Slow</b>", "--by", "Hunter")
    play("remark", "Oops")
    play("remark", "--remove", "2")
    play("undo")
    play("export", "t.json")
    cli.text("play", "import", "t.json", "copy")
    results = cli.json("play", "results", "copy", "--html", "back.html")
    assert results["remarks"] == [{"fight": "copy", "by": "Hunter", "text": "<b>Slow</b>"}]
    assert results["rolls"] == 1
    assert "&lt;b&gt;Slow" in Path("back.html").read_text("utf-8")


@pytest.mark.parametrize("given", [(), ("x" * 1001,), ("--remove", "1"), ("a", "--remove", "1")])
def test_a_faulty_remark_is_refused(cli, scene, given):
    assert "remark" in cli.refusal("play", "remark", "t", *given)


def as_format_5(cli, change=lambda export: None):
    export = cli.json("play", "export", "t")
    for step in export["steps"]:
        step.pop("counted", None)
    change(export)
    Path("old.json").write_text(json.dumps({**export, "format": 5}))
    cli.text("play", "import", "old.json", "old")
    return cli.json("play", "results", "old")


@pytest.mark.parametrize(
    "sides", [("2x Pikachu", "vs", "3x Spearow"), ("Hunter", "vs", "Ghoul", "--rules", "ogres")]
)
def test_an_older_fight_counts_as_a_new_one_would(cli, play, sides):
    play("new", *sides, "--seed", "1")
    play("auto", "--seed", "2")
    new, old = play("results"), as_format_5(cli)
    assert new["rolls"] > 0
    assert [old[key] for key in (*SUMS, "counts", "left_out")] == [
        *(new[key] for key in (*SUMS, "counts")),
        [],
    ]


def test_an_older_step_that_goes_otherwise_now_is_left_out_with_the_reason(cli, play):
    play("new", "Hunter", "vs", "Ghoul", "--rules", "ogres", "--seed", "1")
    play("test", "Hunter", "+4", "--faces", "10,3")
    results = as_format_5(cli, lambda export: export["steps"][-1]["faces"].pop())
    assert results["rolls"] == 0
    assert "cannot be played again" in results["left_out"][0]


@pytest.mark.parametrize("number", range(1, 6))
def test_every_released_format_is_summed_and_left_untouched(cli, number):
    fixture = FIXTURES / f"format-{number}.sqlite3"
    name = json.loads(fixture.with_suffix(".json").read_text("utf-8"))["fight"]["name"]
    journal.path_of(name).parent.mkdir(parents=True)
    shutil.copy(fixture, journal.path_of(name))
    results = cli.json("play", "results", name)
    assert (results["fights"], results["left_out"]) == ([name], [])
    assert journal.path_of(name).read_bytes() == fixture.read_bytes()
