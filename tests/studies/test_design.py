"""`tune` and `goals`. Their figures are checked against `fight`, or against arithmetic."""

import math
from itertools import product
from pathlib import Path

import pytest

import oddsmith
from oddsmith.studies import sweep

PARTY = "3x Knight: 6 HP, 1 Armor, 12 STR, 10 DEX, 10 WIL, sword (d8)"
OGRE = "Ogre: 6 HP, 12 STR, 10 DEX, 10 WIL, club (d10)"
JAB, DOOM = "0 HP, 1 STR, jab (d6)", "Doom: 2 HP, 1 STR, doom (out)"


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(sweep, "_WORTH_SHARING", math.inf)


@pytest.mark.parametrize(
    ("a", "b", "rules", "measure", "target"),
    [
        (PARTY, OGRE, "cairn", "nobody_lost", 0.5),
        (PARTY, [OGRE, "Wolf"], "odd", "somebody_dies", 0.2),
        ("2x Hunter", "Night Hound", "ogres", "win", 0.7),
    ],
)
def test_proposals_hold_up_in_a_fight_of_their_own(a, b, rules, measure, target):
    found = oddsmith.tune(a, b, rules=rules, want={measure: target})
    assert len({str(each.b) for each in found.proposals}) == len(found.proposals) > 1
    sizes = [len(each.changes) for each in found.proposals]
    assert sizes == sorted(sizes)
    for each in found.proposals:
        verdict = oddsmith.fight(a, each.b, rules=rules, fights=10_000, seed=77)
        assert getattr(verdict, measure) == pytest.approx(target, abs=0.04)


def test_the_first_proposal_is_the_smallest():
    """Side A has one blow of a d6, which must beat the HP and the Armor: so a third needs 4."""
    found = oddsmith.tune(JAB, DOOM, first="a", want="win=1/3", hold="count")
    changes = [[(it.what, it.now) for it in each.changes] for each in found.proposals]
    assert changes == [[("Armor", 2)], [("HP", 4)], [("Armor", 1), ("HP", 3)]]
    assert found.proposals[0].win == pytest.approx(1 / 3)


def test_what_is_held_stays_and_the_nearest_is_given(cli):
    command = ("tune", JAB, "vs", DOOM, "--first", "a", "--want", "win=5%", "--hold", "count,hp")
    found = cli.json(*command)
    assert (found["proposals"], found["nearest"]["in_words"]) == ([], "3 Armor (was 0)")
    assert found["nearest"]["win"] == pytest.approx(1 / 6)
    assert "No change to one or two things comes within 3 points" in " ".join(
        cli.text(*command).split()
    )


def test_a_fight_that_is_right_is_left_alone():
    (proposal,) = oddsmith.tune(JAB, DOOM, first="a", want="win=65%").proposals
    assert proposal.changes == []


def test_a_species_is_tuned_by_its_level():
    hold = "count, HP, die, Armor, WIL, attacks"
    a, b = "Poacher + 9 HP", "Rattata L5[Tackle]"
    before = oddsmith.fight(a, "Rattata L60[Tackle]").win
    (change,) = oddsmith.tune(a, b, want={"win": before}, hold=hold).proposals[0].changes
    assert (change.what, 45 <= change.now <= 60) == ("level", True)


def test_a_proposal_is_kept_and_played(cli):
    cli.text("tune", JAB, "vs", DOOM, "--first", "a", "--want", "win=1/3", "--keep", "Lair")
    assert cli.json("fight", "Lair")["win"] == pytest.approx(1 / 3)
    assert cli.json("play", "new", "tonight", "Lair")["creatures"][1]["name"] == "Doom"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--want", "wins=50%"], "Did you mean win"),
        (["--want", "win=50"], "is no share"),
        (["--want", "half"], "one measure and its target"),
        (["--want", "win=50%", "--hold", "armour"], "Did you mean Armor"),
        (["--want", "win=50%", "--hold", "Wolf"], "nothing to tune"),
    ],
)
def test_a_bad_order_is_refused(cli, flags, words):
    assert words in cli.refusal("tune", "Poacher", "vs", "Wolf", *flags)


def test_a_search_resumes_and_gives_the_same_on_workers(monkeypatch):
    def tuned(**running):
        return oddsmith.tune(PARTY, OGRE, want="win=80%", running=oddsmith.sweep.Running(**running))

    def stop(done, planned):
        if done == 15:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tuned(progress=stop)
    judged, real = [], sweep.judge_bout
    monkeypatch.setattr(sweep, "judge_bout", lambda *how: judged.append(1) or real(*how))
    resumed, after_the_stop = tuned(), len(judged)
    assert tuned(fresh=True) == resumed == tuned(fresh=True, workers=2)
    assert len(judged) == 2 * after_the_stop + 15


def goal(**keys):
    return {"goal": [{"at_least": 0, **keys}]}


def test_a_goal_is_a_mean_or_holds_for_every_fight():
    fights = [[JAB, DOOM], f"{JAB} vs 4 HP, 1 STR, doom (out)"]
    keys = {"fights": fights, "first": "a", "measure": "win", "at_least": "45%"}
    (mean,) = oddsmith.goals(goal(**keys)).goals
    (every,) = oddsmith.goals(goal(**keys, every=True)).goals
    assert (mean.value, mean.met, mean.method) == (pytest.approx(1 / 2), True, "solved")
    assert (every.value, every.met) == (pytest.approx(1 / 3), False)
    assert "4 HP" in every.worst.label


def test_a_moves_worth_and_whether_it_is_best():
    """A d6 fells Doom four times in six, a d12 ten in twelve, and a d4 adds nothing."""
    keys = {"fights": [[f"Ann: {JAB}, axe (d12), pin (d4)", DOOM]], "first": "a"}

    def tested(measure, **more):
        return oddsmith.goals(goal(measure=measure, **keys, **more)).goals[0]

    assert tested("worth", move="axe").value == pytest.approx(10 / 12 - 4 / 6)
    assert [tested("best_move", move=it).value for it in ("axe", "jab")] == [1, 0]
    useless = tested("usefulness", at_least="1%")
    assert (useless.met, useless.value) == (False, pytest.approx(0))


def test_rolls_are_exact():
    checks = {"rules": "ogres", **goal(rolls="checks", measure="success", at=[4, 5])}
    assert oddsmith.goals(checks).goals[0].value == pytest.approx((0.19 + 0.271) / 2)


def test_a_mend_is_the_smallest_of_all_that_meet():
    choices = {
        "bonus_per_die": [1, 2, 3],
        "base_dice": [0, 1, 2, 3],
        "die": [8, 10],
        "target": [8, 10],
    }
    document = {"rules": "ogres", **goal(rolls="checks", measure="gap", at_most="20%")}
    usual, met = {"bonus_per_die": 2, "base_dice": 0, "die": 10, "target": 10}, []
    for values in product(*choices.values()):
        options = dict(zip(choices, values, strict=True))
        is_possible = options["target"] <= options["die"]
        if is_possible and oddsmith.ogres.audit(options=options).checks.worst_gap <= 0.2:
            met.append({key: it for key, it in options.items() if it != usual[key]})
    mend = oddsmith.goals(document | {"may_change": choices}, mend=True).mend
    assert mend.changes in met
    assert len(mend.changes) == min(map(len, met))


def test_the_dex_is_mended_and_house_rules_are_written(cli):
    Path("g.toml").write_text(
        '[[goal]]\nfights = ["Rattata L5[Tackle] vs Rattata L5[Tackle]"]\nmeasure = "rounds"\n'
        'at_least = 2\n[may_change]\ndex_conversion.hp_least = "1..9"\n'
    )
    least = cli.json("goals", "g.toml", "--write", "m.toml")["mend"]["changes"][
        "dex_conversion.hp_least"
    ]
    rounds = [
        oddsmith.fight(
            *["Rattata L5[Tackle]"] * 2, options={"dex_conversion": {"hp_least": n}}
        ).rounds
        for n in (least - 1, least)
    ]
    assert rounds[0] < 2 <= rounds[1]
    assert cli.json("goals", "g.toml", "--rules", "m.toml")["met"]


def test_goals_that_conflict_are_named():
    def checks(name, **bounds):
        return {"name": name, "rolls": "checks", "at": [4], "measure": "success", **bounds}

    goals = [checks("High", at_least=0.3), checks("Any", at_least=0), checks("Low", at_most=0.2)]
    goals.append(checks("Sure", at_least=1))
    document = {"rules": "ogres", "goal": goals, "may_change": {"bonus_per_die": [1, 2]}}
    mend = oddsmith.goals(document, mend=True).mend
    assert (mend.met, mend.conflicts) == (False, [["Sure"], ["High", "Low"]])


GOOD = '[[goal]]\nfights = ["Wolf vs Poacher"]\nmeasure = "win"\nat_least = 0.1\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD + GOOD.replace('"win"', '"stalmate"'), ["line 7", "Did you mean stalemate"]),
        (GOOD.replace("at_least", "at_lest"), ["line 4", "Did you mean at_least"]),
        (GOOD.replace("0.1", "75"), ["line 4", "is no share"]),
        (GOOD + GOOD.replace("Wolf", "Wolff"), ["line 5", "Did you mean Wolf"]),
        (GOOD.replace(" vs ", " "), ["line 2", "Wolf vs Poacher"]),
        (GOOD.replace("[[goal]]", "[[goals]]"), ["line 1", "Did you mean goal"]),
        (GOOD.replace("at_least = 0.1", ""), ["line 1", "no bounds"]),
        (GOOD + 'first = "c"', ["line 1", "first"]),
        (GOOD + "[may_change]\ntreshold = [1]", ["line 6", "Did you mean threshold"]),
        (GOOD + '[may_change]\nboosts = ["poool"]', ["line 6", "pool, step or swap"]),
        (
            GOOD + '[may_change]\nstage_cap = "0..20"\narmor_cap = "0..99"\nactive = "1..9"',
            ["limits"],
        ),
        (GOOD, ["lets nothing change"]),
        ("", ["no goals"]),
    ],
)
def test_a_mistake_gets_its_line_and_the_nearest_word(cli, text, words):
    Path("g.toml").write_text(text)
    refusal = cli.refusal("goals", "g.toml", *(["--mend"] if text == GOOD or ".." in text else []))
    assert [each for each in words if each not in refusal] == []


@pytest.mark.parametrize("rules", ["oddish", "ogres"])
def test_the_example_runs_and_never_replaces_a_file(cli, rules):
    cli.text("goals", "--new", "g.toml", "--rules", rules)
    assert {each["met"] for each in cli.json("goals", "g.toml")["goals"]} == {True, False}
    assert "is there already" in cli.refusal("goals", "--new", "g.toml")


def test_a_mend_that_was_only_tried_gives_no_warning():
    goal = {"name": "Fair", "fights": ["Caravan Guard vs Wolf"], "measure": "win", "at_most": "1%"}
    file = {"rules": "odd", "goal": [goal], "may_change": {"armor_cap": [1, 3]}}
    assert oddsmith.goals(file, mend=True).warnings == []
    assert "of which 1 counts" in oddsmith.goals(file, options={"armor_cap": 1}).warnings[0]


@pytest.mark.parametrize("rules", ["oddish", "odd", "cairn", "ogres"])
def test_each_game_has_goals_to_start_from(cli, rules):
    cli.text("goals", "--new", "goals.toml", "--rules", rules)
    assert cli.json("goals", "goals.toml")["rules"] == rules
