"""The commands' contract: JSON, warnings, and refusals that name the cause."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["attack", "d6", "--faces", "7"], "Face 1 is 7"),
        (["attack", "d6", "--boost", "1", "--faces", "2"], "Too few"),
        (["attack", "d6", "--faces", "2,3"], "Too many"),
        (["attack", "d6", "--faces", "two"], "not a face"),
        (["attack", "d6", "--set", "mis=below"], "Did you mean miss?"),
        (["attack", "d6", "--set", "miss=never"], "at-or-below or below"),
        (["attack", "d6", "--set", "miss"], "miss=below"),
        (["attack", "d0"], "from 1 to 100"),
        (["attack", "sword"], "not a damage roll"),
        (["fight", "Pikachoo", "vs", "Spearow"], "Pikachu"),
        (["fight", "Pikachu", "Spearow"], "vs"),
        (["fight", "Pikachu", "vs"], "vs"),
        (["fight", "Pikachu", "vs", "Spearow", "--policy", "bset"], "best"),
        (["fight", "Pikachu", "vs", "Spearow", "--rules", "carin"], "cairn"),
        (["fight", "Pikachu", "vs", "Spearow", "--fights", "0"], "from 1"),
        (["fight", "99999999x Pikachu", "vs", "Spearow"], "200"),
        (["fight", "150x Pikachu", "150x Wolf", "vs", "Spearow"], "200"),
        (["show", "lost.txt"], "no file lost.txt"),
    ],
)
def test_refusals(cli, arguments, words):
    assert words in cli.refusal(*arguments)


def test_a_warning_goes_to_standard_error_and_into_the_json(cli):
    _, out, err = cli.run("fight", "Tank: 3 HP, 5 Armor, 9 STR", "vs", "Wolf", "--json")
    assert "Tank has 5 Armor, of which 3 counts" in err
    assert "Tank has 5 Armor" in out


def test_a_verdict_says_what_was_not_counted(cli):
    text = cli.text("fight", "Gnome: 4 HP, crossbow (d8, bulky), flies", "vs", "Wolf")
    assert text.splitlines()[1:3] == ["Not counted, and may matter:", "- Gnome, side A: flies."]
    assert text.endswith("under the headline, and 1 note of flavour.\n")


def test_a_seed_repeats_a_story(cli):
    stories = [
        cli.json("fight", "2x Wolf", "vs", "Poacher", "--story", "--seed", s) for s in (4, 4, 5)
    ]
    assert stories[0] == stories[1]
    assert stories[0]["story"] != stories[2]["story"]


def test_a_story_from_real_dice(cli):
    verdict = cli.json("fight", "Wolf", "vs", "Pilgrim", "--first", "a", "--faces", "8,20")
    assert verdict["story"][-2:] == ["Pilgrim fails, and is out", "Side A wins"]


def test_rules_gives_every_option_a_standing(cli):
    options = {each["name"]: each for each in cli.json("rules", "--rules", "cairn")["options"]}
    assert options["gang_up"]["value"] == "highest"
    assert {each["standing"] for each in options.values()} == {"post", "base", "ours"}


def test_a_house_rules_file(cli):
    Path("mine.toml").write_text('extends = "oddish"\n[options]\nboosts = "swap"\nmorale = true\n')
    assert cli.json("attack", "d6", "--boost", "1", "--rules", "mine.toml")["mean"] == 6.5


def test_a_pasted_bullet_is_not_a_flag(cli):
    assert cli.json("show", "- Rat: 2 HP, bite (d4)")["creatures"][0]["name"] == "Rat"


def test_the_usual_rules_can_be_set_once(cli, monkeypatch):
    monkeypatch.setenv("ODDSMITH_RULES", "cairn")
    duel = ("fight", "Wolf", "vs", "Poacher")
    assert [cli.json(*duel)["rules"], cli.json(*duel, "--rules", "odd")["rules"]] == [
        "cairn",
        "odd",
    ]
    monkeypatch.setenv("ODDSMITH_RULES", "carin")
    assert "ODDSMITH_RULES" in cli.refusal(*duel)
