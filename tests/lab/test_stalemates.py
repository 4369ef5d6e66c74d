"""Stalemates among triggers, against a search of every state that a fight can reach."""

import random
from functools import partial

import pytest

import oddsmith
from oddsmith import registry
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.tactics.policies import plans_for
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.simulator.refereed import play_turn
from oddsmith.lab.simulator.stalemate import Stalemates

# Its blows do nothing to its like.
WALL = "3 HP, 1 STR, 2 Armor, jab (1)"
TRAITS = (
    *(f"when struck: {it}" for it in ("3", "armor -1", "stunned", "heals 1", "poisoned")),
    *(f"each turn: {it}" for it in ("2", "3", "stunned", "heals 1", "armor -1", "1 STR")),
    *(f"at the start: {it}" for it in ("3", "armor -1", "poisoned")),
    *("when it falls: dead", "rises once", "attacks twice", "regenerates 1", "regenerates 2"),
)
MOVES = ("1", "1", "1", "2", "1, blast", "1, held for 1 turn, 1 each turn", "1, armor -1")


def lined_up(rules, a, b, teams=("", "")):
    sides = zip((a, b), teams, strict=True)
    members = ([Member(rules.game.read(it, rules), team) for it in side] for side, team in sides)
    return line_up(rules, *members)


def can_end(rules, fight, plans):
    seen, todo = set(), [fight]
    while todo:
        for after in outcomes(partial(play_turn, rules, todo.pop(), plans)):
            if after.winner is not None:
                return True
            if (after := after._replace(round=0)) not in seen:
                seen.add(after)
                todo.append(after)
    return False


def is_called_a_stalemate(rules, fight, plans):
    return Stalemates(chances_of(rules), plans).holds(fight)


@pytest.mark.parametrize("gang_up", ["each", "highest"])
@pytest.mark.parametrize(
    ("a", "b", "ends"),
    [
        ("", "when struck: 2", False),
        ("", "when struck: 3", True),
        ("", "when struck: armor -1", True),
        ("regenerates 1", "when struck: 3", False),
        ("regenerates 1", "when struck: 4", True),
        ("regenerates 1, attacks twice", "when struck: 2", False),
        ("", "each turn: 2", False),
        ("", "each turn: 1 in 100 out", True),
        ("each turn: heals 1", "each turn: 3", False),
        ("each turn: heals 1", "each turn: 4", True),
        ("each turn: heals 1", "axe (3)", False),
        ("each turn: stunned", "axe (9)", False),
        ("each turn: 99% stunned", "axe (9)", True),
        ("", "at the start: 4", False),
        ("", "at the start: poisoned", True),
        ("", "when it falls: dead", False),
        ("rises once", "each turn: 3", True),
        ("regenerates 1", "coil (held, 1 each turn)", False),
        ("regenerates 1", "coil (held, 2 each turn)", True),
    ],
)
def test_a_stalemate_is_a_fight_that_no_trigger_can_end(a, b, ends, gang_up):
    rules = registry.find_rules("odd", {"first": "a", "gang_up": gang_up})
    fight = lined_up(rules, *([", ".join(filter(None, [WALL, it]))] for it in (a, b)))
    fight, plans = referee.open_fight(rules, fight, SeededDice(0)), plans_for(rules, ["random"] * 2)
    assert can_end(rules, fight, plans) == ends
    assert is_called_a_stalemate(rules, fight, plans) != ends


@pytest.mark.parametrize(("damage", "stalemate"), [(3, 1), (4, 0)])
def test_a_sampled_group_tells_a_stalemate_from_a_slow_loss(damage, stalemate):
    rules = registry.find_rules("odd", {"first": "a"})
    a = ["200 HP, 1 STR, 2 Armor, jab (1), each turn: heals 1"] * 2
    fight = lined_up(rules, a, [f"{WALL}, when struck: 2, each turn: {damage}"])
    tally = Judge(rules, fight, Method(fights=20, seed=1)).tally()
    assert (tally.stalemate, tally.loss) == (stalemate, 1 - stalemate)


def test_an_empty_place_that_the_bench_will_fill_is_no_stalemate():
    rules = registry.find_rules("odd", {"first": "a"})
    fight = lined_up(rules, [f"{WALL}, each turn: dead"], [WALL, WALL], ("", "team"))
    fight = referee.open_fight(rules, fight, SeededDice(0))
    assert not is_called_a_stalemate(rules, fight, plans_for(rules, ["tactical"] * 2))


def generated_line(luck):
    scores = f"{luck.randint(1, 4)} HP, {luck.choice([1, 3])} STR, {luck.choice([1, 2, 2])} Armor"
    traits = luck.sample(TRAITS, luck.randint(0, 2))
    return ", ".join([scores, f"jab ({luck.choice(MOVES)})", *traits])


def test_no_generated_fight_that_can_end_is_called_a_stalemate():
    called = 0
    for seed in range(300):
        luck, dice = random.Random(seed), SeededDice(seed)
        options = {"first": luck.choice("ab"), "gang_up": luck.choice(["each", "highest"])}
        rules = registry.find_rules("odd", options)
        sides = ([generated_line(luck) for _ in range(luck.choice([1, 1, 2]))] for _ in "ab")
        fight = lined_up(rules, *sides, [luck.choice(["", "", "team"]) for _ in "ab"])
        plans = plans_for(rules, [luck.choice(["damage", "tactical", "random"])] * 2)
        fight = referee.open_fight(rules, fight, dice)
        while fight.winner is None and fight.round < 3:
            if is_called_a_stalemate(rules, fight, plans):
                called += 1
                assert not can_end(rules, fight, plans), seed
            fight = play_turn(rules, fight, plans, dice)
    assert called > 100


def test_a_stalemate_is_proved_while_a_limited_move_is_still_in_hand():
    wall = "9 HP, 3 Armor, tap (d2), salve (heals d4, 2 uses)"
    verdict = oddsmith.fight([wall, wall], wall, fights=50, seed=1)
    assert (verdict.stalemate, verdict.unfinished) == (1, 0)
