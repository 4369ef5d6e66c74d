import random
from dataclasses import replace

import pytest
import skirmish

from oddsmith import registry
from oddsmith.engine.contract import Blow, Effect
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError
from oddsmith.kit import check_game
from oddsmith.lab.conformance import check_rules


@pytest.mark.parametrize(("preset", "start"), [("oddish", 0), ("odd", 7), ("cairn", 15)])
def test_the_odd_family_conforms(preset, start):
    rules = registry.find_rules(preset, {"stage_cap": 1})
    check_rules(rules, rules.game.starters[start : start + 5], fights=150)


@pytest.mark.parametrize("mode", ["pool", "classic", "d20", "percentile"])
def test_ogres_conforms(mode):
    rules = registry.find_rules("ogres", {"mode": mode})
    check_rules(rules, rules.game.starters, fights=100)


def test_the_toy_game_conforms():
    check_game(skirmish.GAME)


def test_the_suite_catches_a_rule_with_dice_of_its_own():
    luck = random.Random(1)

    def roll(rules, shot, dice):
        return Blow((Effect("hurt", luck.randint(1, 6)),))

    game = replace(skirmish.GAME, rules=[*skirmish.GAME.rules, roll])
    with pytest.raises(RuleError):
        check_rules(Rules(game, "skirmish"), game.starters)


def test_the_suite_catches_a_creature_that_is_written_wrongly():
    game = replace(skirmish.GAME, write=lambda creature: "1 life, guard 1, d4")
    with pytest.raises(RuleError, match="read back"):
        check_rules(Rules(game, "skirmish"), game.starters)
