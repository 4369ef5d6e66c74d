"""Trainers switch. Damage is flat wherever it can be, so that each answer is plain arithmetic."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import oddsmith
from oddsmith import registry
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.fight import Member, Switch, line_up
from oddsmith.engine.tactics.policies import plans_for
from oddsmith.engine.tactics.switching import make_switches
from oddsmith.errors import IllegalMoveError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.simulator.refereed import RefereePlayer
from oddsmith.lab.simulator.sampler import sample
from oddsmith.lab.simulator.stalemate import Stalemates

WIGHT = "Wight: 3 HP, 1 STR, immune to mundane except silver, touch (1)"
PAGE = "Page: 1 HP, 1 STR, normal type, stick (2)"
KNIGHT = "Knight: 9 HP, 9 STR, blade (4, silver)"
GHOST = "Ghost: 3 HP, 1 STR, immune to mundane except silver, lick (1, ghost)"
OGRE = "Ogre: 29 HP, 3 STR, club (4)"
SOFT = "Soft: 0 HP, 1 STR, jab (2)"
HARD = "Hard: 99 HP, 9 STR, 3 Armor, jab (2)"
PASTE = "Blissey\n- Pound\n\nTyranitar\n- Knock Off\n"


def met(a, b, **options):
    """A list is a team."""
    rules = registry.find_rules("oddish", {"first": "a", "morale": "off", **options})

    def side(lines):
        team, lines = ("", [lines]) if isinstance(lines, str) else ("team", lines)
        return [Member(rules.game.read(line, rules), team) for line in lines]

    return rules, line_up(rules, side(a), side(b))


def opened(a, b, **options):
    rules, fight = met(a, b, **options)
    return rules, referee.open_fight(rules, fight, SeededDice(1))


def who_plays(a, b, policy="tactical", **options):
    """The chance of each of side A being in play once its trainer has decided."""
    rules, fight = opened(a, b, **options)

    def decided(dice):
        plan = plans_for(rules, [policy] * 2)[0]
        after = make_switches(chances_of(rules), fight, plan, dice)
        return after.fighters[after.in_play(0)[0]].name

    return dict(outcomes(decided))


@pytest.fixture(params=["simulator", "referee"])
def tally(request):
    def played(a, b, fights=20, **options):
        rules, fight = met(a, b, **options)
        judge = Judge(rules, fight, Method(fights=fights, seed=1))
        if request.param == "simulator":
            return judge.tally()
        return sample(RefereePlayer(rules, fight, judge.plans, 1), fight, fights)

    return played


def test_a_switch_costs_the_move_and_clears_stages():
    rules, fight = opened([PAGE, KNIGHT], WIGHT)
    page = fight.fighters[0].parts
    fight = fight.with_fighter(0, parts=page._replace(attack=2, defense=-1, hp=0))
    after = referee.switch(rules, fight, Switch(0, 1), SeededDice(1))
    assert after.fighters[0].parts == page._replace(hp=0)
    assert (after.in_play(0), after.waiting) == ([1], ())


@pytest.mark.parametrize("incoming", [0, 2, 3, 4])
def test_only_one_standing_on_its_own_bench_can_step_in(incoming):
    rules, fight = opened([PAGE, KNIGHT, SOFT], [WIGHT, OGRE])
    fight = fight.with_fighter(2, parts=fight.fighters[2].parts._replace(out=True))
    with pytest.raises(IllegalMoveError, match="not standing on Page's bench"):
        referee.switch(rules, fight, Switch(0, incoming), SeededDice(1))


@pytest.mark.parametrize("policy", ["tactical", "damage", "random"])
def test_every_policy_leaves_a_hopeless_match(policy):
    assert who_plays([PAGE, SOFT, KNIGHT], WIGHT, policy) == {"Knight": 1}
    assert who_plays([PAGE, SOFT], WIGHT, policy) == {"Page": 1}


def test_a_switch_that_pays_is_made_three_times_in_four():
    # The ogre's health is 30. Soft would take 4 for 15 turns, and Hard 1 for 16.
    assert who_plays([SOFT, HARD], OGRE) == {"Hard": Fraction(3, 4), "Soft": Fraction(1, 4)}
    assert who_plays([SOFT, HARD], OGRE, "damage") == {"Soft": 1}


@pytest.mark.parametrize(
    ("benched", "foe"),
    [
        (HARD, "0 HP, 3 STR, club (4)"),  # 4 for half a turn, against 1 for one and a half
        ("9 HP, 2 Armor, jab (2)", OGRE),  # 60 against 32, which is over half
        ("9 HP, 1 Armor, jab (30)", OGRE),  # 60 against 6, but 4 a turn against 3
    ],
)
def test_a_small_gain_is_not_worth_a_switch(benched, foe):
    assert who_plays([SOFT, benched], foe) == {"Soft": 1}


def test_the_best_of_the_bench_steps_in():
    quick = "Quick: 9 HP, 3 Armor, jab (10)"
    assert who_plays([SOFT, HARD, quick, HARD], OGRE).keys() == {"Soft", "Quick"}


@pytest.mark.parametrize(
    ("options", "switches"),
    [
        ({}, True),
        ({"switching": "off"}, False),
        ({"switching_a": "off"}, False),
        ({"switching_b": "off"}, True),
        ({"switching": "off", "switching_a": "on"}, True),
    ],
)
def test_a_hopeless_match_from_start_to_end(tally, options, switches):
    # The knight needs one blow. It gets there after a switch, or after the page has taken two.
    found = tally([PAGE, KNIGHT], WIGHT, **options)
    assert (found.win, found.rounds, found.down[0]) == ((1, 2, 0) if switches else (1, 3, 1))


def test_side_b_has_its_own_option(tally):
    assert tally(WIGHT, [PAGE, KNIGHT], first="b", switching_a="off").down[1] == 0
    assert tally(WIGHT, [PAGE, KNIGHT], first="b", switching_b="off").down[1] == 1


def test_one_who_is_left_in_goes_down_one_time_in_four(tally):
    # Four standard errors of 400 fights.
    assert tally([SOFT, HARD], OGRE, 400).down[0] == pytest.approx(0.25, abs=0.087)


def circle(damage):
    """Each of the four is proof against one foe, or nearly, and open to the other."""
    a = [
        f"9 HP, normal type, hit (4, normal){damage}",
        f"9 HP, ground type, hit (4, ground){damage}",
    ]
    b = [
        f"9 HP, ghost type, hit (4, electric){damage}",
        f"9 HP, flying type, hit (4, ghost){damage}",
    ]
    return a, b


def test_trainers_who_could_answer_each_other_for_ever_do_not(tally):
    assert who_plays(*circle(", poke (1)")).keys() == {"A 1", "A 2"}
    found = tally(*circle(", poke (1)"), 50)
    assert (found.stalemate, found.unfinished) == (0, 0)


def test_a_circle_of_hopeless_matches_is_a_stalemate(tally):
    assert tally(*circle("")).stalemate == 1
    assert tally(*circle(""), switching_b="off").stalemate == 0


@pytest.mark.parametrize(
    ("a", "options", "holds"),
    [
        ([PAGE, KNIGHT], {}, False),
        ([PAGE, KNIGHT], {"switching": "off"}, True),
        ([PAGE, SOFT], {}, True),
    ],
)
def test_a_fight_that_a_switch_could_end_is_no_stalemate(tally, a, options, holds):
    rules, fight = opened(a, GHOST, **options)
    assert Stalemates(chances_of(rules), plans_for(rules, ["tactical"] * 2)).holds(fight) == holds
    found = tally(a, GHOST, **options)
    assert (found.stalemate, found.unfinished) == (holds, 0)


def test_a_switch_that_cannot_end_the_fight_leaves_it_a_stalemate(tally):
    troll = "9 HP, immune to mundane except silver, regenerates 2, lick (1, ghost)"
    assert tally([PAGE, "9 HP, normal type, pin (1, silver)"], troll).stalemate == 1


def test_a_bench_makes_tactical_the_default():
    assert oddsmith.fight(PASTE, "Wolf", fights=20, seed=1).policy == "tactical"
    at_once = oddsmith.fight(PASTE, "Wolf", options={"active": 2}, fights=20, seed=1)
    assert at_once.policy == "damage"


def test_a_story_tells_of_a_switch():
    told = oddsmith.fight(PASTE, "Gengar[Growl]", first="a", fights=20, seed=1, story=True).story
    assert told[:2] == ["Round 1", "Blissey goes to the bench, and Tyranitar steps in"]


@pytest.mark.parametrize(
    ("a", "b", "active", "line"),
    [
        (PASTE, "6x Wolf", 1, "Side A fights one at a time (set active=2 for all at once)."),
        ("Wolf", PASTE, 1, "Side B fights one at a time"),
        (PASTE, PASTE, 1, "Each side fights one at a time"),
        ([PASTE, "Wolf"], "Wolf", 1, "A team of side A fights one at a time"),
        (PASTE + "\nEevee\n- Tackle\n", "Wolf", 2, "Side A fights 2 at a time (set active=3"),
        (PASTE, "6x Wolf", 2, None),
        ("2x Wolf", "Wolf", 1, None),
    ],
)
def test_a_verdict_says_who_fights_one_at_a_time(a, b, active, line):
    text = str(oddsmith.fight(a, b, options={"active": active}, fights=20, seed=1))
    assert line in text if line else "at a time" not in text


def advice(cli, name):
    return cli.json("play", "odds", name, "--fights", "20", "--seed", "1")["best_move"]


def test_the_table_is_advised_to_switch(cli):
    cli.text("play", "new", "on", PASTE, "vs", "Gengar[Growl]", "--first", "a")
    assert advice(cli, "on") == "switch to Tyranitar"
    assert cli.json("play", "switch", "on", "Blissey", "Tyranitar")["waiting"] == ["Gengar"]


def test_a_fight_of_format_1_is_simulated_without_switching_but_the_next_is_not(cli):
    cli.text("play", "new", "new", PASTE, "vs", "Gengar[Growl]", "--first", "a")
    saved = cli.json("play", "export", "new") | {"format": 1}
    options = saved["fight"]["options"]
    saved["fight"]["options"] = {key: options[key] for key in options if "switching" not in key}
    Path("old.json").write_text(json.dumps(saved))
    cli.text("play", "import", "old.json", "old")
    assert advice(cli, "old") == "Struggle"
    cli.text("play", "new", "next", "--from", "old", "vs", "Gengar[Growl]", "--first", "a")
    assert advice(cli, "next") == "switch to Tyranitar"
    assert cli.json("play", "switch", "old", "Blissey", "Tyranitar")["waiting"] == ["Gengar"]
