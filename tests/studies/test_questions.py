"""Which questions matter, what an unsure result says, and how answers are kept."""

import json
import os
import pty
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import FIXTURES, open_old_library

import oddsmith
from oddsmith import OddsmithError, catalogue, files, library
from oddsmith.studies import questions

HERO = "Hero: 5 HP, 1 Armor, 9 STR, 11 DEX, sword (d8)"
KNIGHTS = "3x Knight: 8 HP, 1 Armor, 13 STR, sword (d8)"
LINE = "6 HP, 8 STR, bite (d6)"
WARD = "Steel goes right through it."
HOW = {"rules": "odd", "first": "a", "seed": 1}


def ghost(*notes, name="Ghost"):
    return "\n- ".join([f"## {name}\n{LINE}", *notes])


def win_against(words):
    return oddsmith.fight(HERO, f"Ghost: {LINE}, {words}", **HOW).win


def test_each_reading_has_the_odds_of_the_stat_line_that_it_stands_for():
    verdict = oddsmith.fight(HERO, ghost("Blows glance off its hide."), **HOW)
    (question,) = verdict.questions
    wins = [win_against(each.words) for each in question.readings]
    assert [each.win for each in question.readings] == pytest.approx(wins)
    assert verdict.win == pytest.approx(wins[0])
    assert verdict.win_range == pytest.approx((min(wins), max(wins)))
    assert verdict.unsure


def test_a_question_on_who_wins_comes_before_one_on_who_goes_down():
    asked = questions.Asked(None, None, False)
    odds = questions.Odds(win=1, nobody_lost=0.9, nobody_dies=1)
    falls = questions.Weighed(asked, (odds, odds._replace(nobody_lost=0.2)), 0.7)
    wins = questions.Weighed(asked, (odds, odds._replace(win=0.8)), 0.2)
    assert sorted([falls, wins], key=lambda each: each.rank) == [wins, falls]


def test_an_unsure_verdict_leads_with_its_range_and_its_question():
    text = " ".join(repr(oddsmith.fight(KNIGHTS, ghost(WARD), **HOW)).split())
    assert text.startswith("Unsure: Side A wins from 0% to 100% of the time. Ghost: Is it immune")


def test_a_question_that_changes_nothing_is_only_counted():
    verdict = oddsmith.fight(HERO, ghost("Fire is no use against this one."), **HOW)
    assert (verdict.unsure, [each.matters for each in verdict.questions]) == (False, [False])
    assert "Guessed: 1 question on Ghost" in repr(verdict)
    assert "Fire" not in repr(verdict)


def test_a_verdict_with_no_questions_is_sure():
    verdict = oddsmith.fight(HERO, ghost("Collects buttons."), **HOW)
    assert (verdict.unsure, verdict.questions) == (False, [])
    assert verdict.win_range == (verdict.win, verdict.win)


def test_what_sounds_grave_and_has_no_reading_is_unsure():
    verdict = oddsmith.fight(HERO, ghost("The third verse is instant death."), **HOW)
    assert verdict.unsure
    assert [each.words for each in verdict.questions[0].readings] == [""]


def test_two_guesses_that_hide_each_other_are_both_asked():
    verdict = oddsmith.fight(HERO, ghost(WARD, "Swords are useless, mostly."), **HOW)
    assert [each.matters for each in verdict.questions] == [True, True]
    assert verdict.win_range == pytest.approx((0, win_against("")))


def test_the_cost_grows_with_the_questions_and_not_with_their_combinations(monkeypatch):
    judged, judge = [], questions.Judge
    monkeypatch.setattr(questions, "Judge", lambda *how: judged.append(1) or judge(*how))
    kinds = ("Fire", "Acid", "Frost", "Lightning", "Silver", "Venom")
    notes = [f"{kind} is no use against this one." for kind in kinds]
    assert len(oddsmith.fight(HERO, ghost(*notes), **HOW).questions) == 6
    assert len(judged) <= 1 + 6 + 2


def test_a_circumstance_is_a_question_until_it_is_given(cli):
    foe = f"Foe: {LINE}, if sunlight: weak to all"
    (question,) = cli.json("fight", HERO, "vs", foe, "--first", "a")["questions"]
    given = cli.json("fight", HERO, "vs", foe, "--first", "a", "--given", "Sunlight")
    assert given["questions"] == []
    assert given["win"] == pytest.approx(question["readings"][1]["win"])
    slip = cli.json("fight", HERO, "vs", foe, "--given", "sunlite")
    assert "Did you mean sunlight" in " ".join(slip["warnings"])


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("a", "immune to mundane"),
        ("yes", "immune to mundane"),
        ("B", ""),
        ("no", ""),
        ("resists melee", "resists melee"),
        ("It takes half damage from normal weapons", "resists mundane"),
    ],
)
def test_an_answer_is_used_and_never_asked_again(cli, reply, words):
    Path("ghost.md").write_text(ghost(WARD))
    fight = ("fight", HERO, "vs", "ghost.md", "--rules", "odd", "--first", "a")
    for flags in (("--answer", f"ghost q1={reply}"), ()):
        verdict = cli.json(*fight, *flags)
        assert (verdict["unsure"], verdict["questions"]) == (False, [])
        assert verdict["win"] == pytest.approx(win_against(words))
    assert Path("ghost.md").read_text() == ghost(WARD)


def test_an_answer_can_be_changed_and_removed_and_is_its_creatures_alone():
    oddsmith.show(ghost(WARD), answers={"Ghost Q1": "a"})
    assert oddsmith.show(ghost(WARD), answers={"Ghost Q1": "b"}).creatures[0].abilities == []
    assert oddsmith.show(ghost(WARD)).creatures[0].questions == []
    assert oddsmith.show(ghost(WARD, name="Shade")).creatures[0].questions
    library.remove("Answers for Ghost")
    assert oddsmith.show(ghost(WARD)).creatures[0].questions


def test_answers_add_up_and_a_question_keeps_its_number():
    both = ghost(WARD, "Pops when slain: d6 to everyone")
    first, second = oddsmith.show(both).creatures[0].questions
    library.answer(json.loads(json.dumps(first)), "b")
    assert [each.id for each in oddsmith.show(both).creatures[0].questions] == [second.id]
    library.answer(second, "a")
    assert oddsmith.show(both).creatures[0].abilities == ["when it falls: d6 damage"]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"Ghost Q2": "a"}, "no question called 'Ghost Q2'. There is Ghost Q1"),
        ({"Ghost Q1": "z"}, "Answer a or b"),
        ({"Ghost Q1": "likes cheese"}, "no ability"),
        ({"Ghost Q1": "a", "Shade Q1": "a"}, "no question called 'Shade Q1'"),
    ],
)
def test_a_bad_answer_keeps_nothing(answers, cause):
    with pytest.raises(OddsmithError, match=cause):
        oddsmith.fight(HERO, ghost(WARD), answers=answers)
    assert library.entries().entries == []


def test_a_prompt_asks_and_gives_the_verdict_again():
    Path("ghost.md").write_text(ghost(WARD))
    ours, theirs = pty.openpty()
    os.write(ours, b"what\nb\n")
    command = [sys.executable, "-m", "oddsmith", "fight", HERO, "vs", "ghost.md", "--first", "a"]
    subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, check=True, timeout=120)
    os.write(theirs, b"END")
    text = b""
    while not text.endswith(b"END"):
        text += os.read(ours, 4096)
    for end in (ours, theirs):
        os.close(end)
    assert text.count(b"Unsure") == 1
    assert b"is no ability" in text
    assert b"Hero wins 87%" in text.partition(b"Kept: Ghost Q1 is counted as nothing")[2]


def test_prep_never_calls_an_unsure_foe_safe():
    notes = ghost("Immune to normal weapons while in the water.")
    ranking = oddsmith.prep([notes, "Bridge Troll"], KNIGHTS, **HOW)
    first, second = ranking.creatures
    assert (first.name, first.unsure, first.win_range[0], second.unsure) == (
        "Ghost",
        True,
        0,
        False,
    )
    assert first.win > 0.99
    assert repr(ranking).startswith("Unsure")


def test_a_night_is_unsure_from_the_encounter_that_has_the_question():
    night = oddsmith.delve(KNIGHTS, ["Wolf", ghost(WARD), "Wolf"], fights=500, **HOW)
    assert [each.unsure for each in night.encounters] == [False, True, True]
    assert night.win_range[0] == 0
    assert night.win_range[1] > 0.95


def test_a_sweep_weighs_each_fight():
    swept = oddsmith.sweep.vary(
        HERO, ghost(WARD), {"b.hp": [1, 6]}, rules="odd", options={"first": "a"}
    )
    assert [each.unsure for each in swept.fights] == [True, True]
    assert swept.fights[1].win_range == pytest.approx([0, win_against("")])
    assert [each.id for each in swept.fights[0].questions] == ["Ghost Q1"]
    assert repr(swept).startswith("Unsure")


def test_the_table_plays_the_guess_and_says_so(cli):
    Path("ghost.md").write_text(ghost(WARD))
    started = cli.json("play", "new", "crypt", HERO, "vs", "ghost.md", "--first", "a")
    assert "on a guess" in started["warnings"][0]
    joined = cli.json("play", "add", "crypt", "b", ghost(WARD, name="Shade"))
    assert "Shade is played with immune to mundane, on a guess" in " ".join(joined["warnings"])
    odds = cli.json("play", "odds", "crypt")
    assert odds["win"] == 0
    assert "on a guess" in odds["may_matter"][0]


@pytest.mark.parametrize("way", ["file", "export"])
def test_a_library_of_format_2_opens(way):
    open_old_library(2, way)
    assert oddsmith.show("Ghost").creatures[0].abilities == ["resists mundane"]


def test_a_library_of_format_1_takes_answers_and_loses_nothing():
    files.library_path().parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "library-format-1.sqlite3", files.library_path())
    before = library.export().library
    oddsmith.show(ghost(WARD), answers={"Ghost Q1": "a"})
    assert [each for each in library.export().library if each.kind != "answers"] == before
    with closing(sqlite3.connect(files.library_path())) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (catalogue.FORMAT,)
