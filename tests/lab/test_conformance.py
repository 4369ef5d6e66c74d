import json
import random
import sys
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Flag, IntEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple

import pytest
import skirmish

from oddsmith import registry
from oddsmith.engine.contract import Blow, Effect
from oddsmith.engine.rules import Rules
from oddsmith.engine.saving.codec import decoded, encoded
from oddsmith.errors import RuleError
from oddsmith.games.abilities.traits import Is
from oddsmith.games.damage import die
from oddsmith.kit import HouseRules, check_game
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


FRAIL = ["1 HP, 2 STR, pin (d2)"] * 2


class Mood(Flag):
    CALM = 1
    WARY = 2


class Limb(IntEnum):
    NONE = 0
    ARM = 1


@dataclass(frozen=True, slots=True)
class Cut:
    where: Limb
    moods: frozenset


class Damage(NamedTuple):
    """It shares its name with a type of the game."""

    cuts: tuple
    share: object


def with_part(value):
    house = HouseRules("oddish")
    house.part("thing", value)
    return house.rules()


def test_nested_records_reload_as_the_same_types():
    cut = Cut(Limb.NONE, frozenset({Mood.CALM | Mood.WARY, (1, "a"), None}))
    value = Damage((cut, die(6), Is.WEAK), (Fraction(1, 3), inf, 0.5, b"x", True, Decimal("1.5")))
    rules = with_part(value)
    again = decoded(rules, json.loads(json.dumps(encoded(rules, value), allow_nan=False)))
    assert again == value
    assert list(map(type, (again, *again.cuts))) == [Damage, Cut, type(die(6)), Is]
    assert again.cuts[0].where is Limb.NONE
    check_game(rules, FRAIL, fights=20)


@pytest.mark.parametrize("name", ["this.Zen", "Cut", f"{__name__}.Cut", "pathlib.Path", "Rules"])
def test_a_file_cannot_name_a_type_that_the_rules_do_not(name):
    with pytest.raises(ValueError, match="no such"):
        decoded(registry.preset("odd"), {"type": name, "fields": {"where": 0, "moods": 0}})
    assert "this" not in sys.modules


def test_the_suite_catches_a_part_that_cannot_be_saved():
    rules = with_part(range(3))
    with pytest.raises(RuleError, match="cannot be saved with 'range"):
        check_game(rules, FRAIL, fights=20)
