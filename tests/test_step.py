"""The step against the referee: the whole distribution of a turn, exactly."""

import inspect
import random
from functools import cache

import pytest
import skirmish

from oddsmith import registry
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.options import TARGETING
from oddsmith.engine.policies import declare, plans_for
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError
from oddsmith.lab.conformance import compare_turn
from oddsmith.lab.step import board, choose, luck, turn

# Small dice keep a turn's outcomes few enough to list.
ATTACKS = (
    "jab (d2)",
    "stab (d3)",
    "spark (d2, electric)",
    "quake (d2, blast)",
    "lunge (d2, defense -1, self)",
    "nip (d2, attack -1)",
)
TRICKS = (
    "hone (attack +2)",
    "growl (attack -1)",
    "sand (accuracy -1)",
    "dodge (evasion +1)",
    "ward (defense +1, ally)",
    "roar (attack -1, blast)",
)


def odd_line(luck):
    scores = f"{luck.choice([0, 1, 2, 9])} HP, {luck.randint(1, 3)} STR, {luck.randint(5, 15)} DEX"
    extras = luck.choice([[], [], ["1 Armor"], ["water type"], ["ground type"], ["detachment"]])
    moves = luck.sample(ATTACKS, luck.randint(1, 2)) + luck.sample(TRICKS, luck.randint(0, 1))
    return ", ".join([scores, f"{luck.randint(3, 17)} WIL", *extras, *moves])


def ogres_line(luck):
    second = luck.choice(["", f", claw (attack +{luck.randint(0, 5)}, damage +1)"])
    scores = f"{luck.randint(1, 5)} Vitality, AC {luck.randint(-2, 4)}"
    return f"{scores}, attack +{luck.randint(0, 4)}{second}"


def skirmish_line(luck):
    tricks = luck.choice(["", ", venom", ", salve", ", venom, salve"])
    return f"{luck.randint(1, 4)} life, guard {luck.randint(3, 12)}, d2{tricks}"


GAMES = {
    "odd": (registry.preset("oddish").game, odd_line),
    "ogres": (registry.preset("ogres").game, ogres_line),
    "skirmish": (skirmish.GAME, skirmish_line),
}
FIGHTS = {"odd": 120, "ogres": 25, "skirmish": 40}


def generated(name, seed):
    luck, (game, line) = random.Random(seed), GAMES[name]
    options = {each.name: luck.choice(each.choices) for each in game.options if each.choices}
    options |= {f"targets_{side}": luck.choice(TARGETING) for side in "ab"}
    if name == "odd":
        options |= {"accuracy_chain": [2, 2], "evasion_chain": [2], "boosts": "pool"}
    rules = Rules(game, game.name, options)

    def side():
        team = luck.choice(["", "", "team"])
        return [Member(game.read(line(luck), rules), team) for _ in range(luck.randint(1, 3))]

    policies = [luck.choice(["damage", "random", "tactical"]) for _ in "ab"]
    return rules, line_up(rules, side(), side()), plans_for(rules, policies)


@cache
def moments(name):
    """Fights as they stand before they open, as turns begin, and in the middle of turns."""
    found = []
    for seed in range(FIGHTS[name]):
        rules, fight, plans = generated(name, seed)
        found.append((rules, fight, plans))
        dice = SeededDice(seed)
        fight = referee.open_fight(rules, fight, dice)
        while fight.winner is None and fight.round <= 3:
            for choice in declare(chances_of(rules), fight, plans[fight.clock.side], dice):
                if choice.actor in fight.waiting:
                    if len(fight.waiting) <= 2:
                        found.append((rules, fight, plans))
                    fight = referee.step(rules, fight, choice, dice)
            fight = referee.end_turn(rules, fight, dice)
    return found


@pytest.mark.parametrize("game", GAMES)
def test_a_turn_has_the_referees_distribution(game):
    outcomes = [len(compare_turn(*moment)) for moment in moments(game)]
    assert len(outcomes) > 3 * FIGHTS[game]
    assert max(outcomes) > 10


BREAKS = {
    "effects on the actor never land": (turn._strike, "if cells[blow + ON_ACTOR]:", "if False:"),
    "the worst WIL leads": (turn.close, "range(high - 1, low - 1, -1)", "range(low, high)"),
    "morale miscounts": (turn.close, "LEADER), standing)", "LEADER), high - low)"),
    "the wrong side wins": (turn.close, "B_WON if side else A_WON", "A_WON"),
    "the last blow lands, not the highest": (turn._strike, "rank > board.ranks[target]", "True"),
    "pending blows never land": (turn._strike, "board.sums[PENDING] = 1", "pass"),
    "blows from before are forgotten": (turn.resume, "cast.pending_ranks[place]", "0"),
    "a fallen target is struck": (turn._strike, "if board.states[target] & OUT:", "if False:"),
    "a blast spares its last foe": (turn._act, "range(foes)", "range(foes - 1)"),
    "a blast reaches those it should not": (turn._act, "if cells[row + SPREADS]:", "if True:"),
    "scars are not counted": (turn._land, "board.marks[place] +=", "_ ="),
    "a failed DEX save is ignored": (turn.begin, "cells[outcome + MAY_ACT]", "1"),
    "poison does nothing": (turn.begin, "cells[outcome + CHANGE]", "0"),
    "the whole bench steps in": (turn._fill_places, "fielded[teams[place]] += 1", "pass"),
    "play goes on when a side is gone": (turn.move, "break", "pass"),
    "the bench is in play": (board.in_play, "& ABSENT", "& OUT"),
    "the fallen are not counted": (board.change, "-= flips & OUT != 0", "-= 0"),
    "a stale row is used": (board.recalled_blow_row, "if not is_row", "if not row and not is_row"),
    "focus picks the last of the weakest": (choose._weakest, "health < least", "health <= least"),
    "spread does not spread": (choose.declare, "attackers += 1", "pass"),
    "an ally's help goes to its user": (choose.declare, "== ALLY and", "== ALLY and False and"),
    "a tie goes to the last attack": (choose._most_harmful, "harm > most", "harm >= most"),
    "a blast is judged by one foe": (choose._most_harmful, "if cells[row + SPREADS]", "if False"),
    "tactics never attack": (choose._candidates, "found[1 + i]", "found[0] = found[1 + i]"),
    "choices are not shared out": (luck.pick, "luck.chance[0] /= count", "pass"),
}  # fmt: skip


@pytest.mark.parametrize("fault", BREAKS)
def test_a_broken_step_is_caught(fault, monkeypatch):
    function, old, new = BREAKS[fault]
    source = inspect.getsource(function).partition("\n")[2]
    assert source.count(old) == 1
    names = dict(function.__globals__)
    exec(source.replace(old, new), names)
    monkeypatch.setattr(function, "__code__", names[function.__name__].__code__)
    with pytest.raises(RuleError, match="The referee gives"):
        for game in ("skirmish", "odd") if fault == "poison does nothing" else ("odd",):
            for moment in moments(game):
                compare_turn(*moment)
