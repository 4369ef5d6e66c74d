"""A handout says what the rules in force do, and nothing that would bias a player."""

import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith import kit

EXAMPLES = Path(__file__).parents[2] / "examples"
MARA = "Mara: 10 Vitality, AC 7, attack +4, Stealth 45%, casting 70%, dart (level 2, 5 damage)"


def said(*characters, **how):
    return " ".join(str(oddsmith.handout(*characters, **how)).split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "record the highest result so far.*"),
        (
            {"threshold": "whole-chain"},
            "roll all the dice taken so far, and use the highest result. ",
        ),
        ({"miss": "below"}, "A damage roll below the result misses,"),
        ({"accuracy_chain": [6, 12]}, "take the next of d6, d12."),
        ({}, "With same type, roll 2d6, keep highest."),
        ({"threshold": "whole-chain", "accuracy_chain": [6]}, "roll all the dice taken so far"),
        ({"boosts": "swap"}, "Any die becomes -2 d4 -1 d4 +1 d12"),
        ({"boosts": "step"}, "With same type, roll d8."),
    ],
)
def test_an_oddish_handout_follows_the_options(options, words):
    assert words in said("Pikachu", options=options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Stealth 5d10"),
        ({}, "Dart: 7d10 for 2 Booms"),
        ({"percent_per_die": 5}, "Stealth 9d10"),
        ({"empty_pool": "one-die"}, "A pool with no dice gets one (house rule)"),
        ({"mode": "classic"}, "Stealth 45%"),
        ({"mode": "classic"}, "A spell backfires on failure"),
        ({"mode": "percentile"}, "Attack: +4 before AC"),
        ({}, "A hit deals at least 1."),
    ],
)
def test_an_ogres_handout_follows_the_options(options, words):
    assert words in said(MARA, rules="ogres", options=options)


def test_a_scale_is_a_table():
    (rolling,) = (it for it in oddsmith.handout(rules="ogres").rules if it.heading == "Rolling")
    at = rolling.lines.index("Bonus up to | 0 | 2 | 4 | 6 | 8 | 10 | 12 | 14 | 16 | 18")
    assert rolling.lines[at + 1] == "Dice | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9"


def test_a_rule_in_python_is_told_in_its_own_words_or_asked_for():
    def save(rules, score, why, dice):
        """A save is a coin toss."""
        return dice.roll(2, why) == 1

    house = kit.HouseRules("odd")
    house.replace("save")(save)
    told = said(rules=house.rules())
    assert ("A save is a coin toss." in told, "at or under" in told) == (True, False)
    save.__doc__ = None
    assert "no docstring" in oddsmith.handout(rules=house.rules()).warnings[0]


@pytest.mark.parametrize(
    ("rules", "who"), [("oddish", "Spearow"), ("cairn", "Wolf"), ("ogres", MARA)]
)
def test_it_gives_no_odds_and_no_comparison(rules, who):
    assert not re.search(r"\(\d+(\.\d)?%\)|classic|average|wins|better", said(who, rules=rules))


def test_a_page_is_not_passed_off_as_a_pdf(cli):
    assert ".html" in cli.refusal("handout", "Pikachu", "--html", "handout.pdf")


def test_a_detachment_and_its_limited_move_are_told_as_they_play():
    told = said("Legion: 9 HP, spears (d8), volley (d10, once), detachment", rules="cairn")
    assert "attacks individuals enhanced" in told
    assert "Spears: d8. - Volley: d10, 1 use until a week's rest." in told


def test_a_random_party_is_refused(cli):
    assert "roll-up" in cli.refusal("handout", "random party", "--rules", "cairn")


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_each_example_of_a_house_rule_describes_itself(cli, example):
    assert cli.json("handout", "--rules", example)["warnings"] == []


def test_too_many_characters_are_refused():
    with pytest.raises(oddsmith.OddsmithError, match="24"):
        oddsmith.handout([f"Rat {n}: {n} HP" for n in range(1, 26)])
