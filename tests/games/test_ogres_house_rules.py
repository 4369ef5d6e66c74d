"""An O.G.R.E.S. rule replaced in Python reaches every place that rolls it or words it."""

from fractions import Fraction

import pytest
from helpers import Scripted

import oddsmith
from oddsmith import kit, ogres
from oddsmith.chance.rolled import TypedDice

HUNTER = "Hunter: 12 Vitality, AC 5, attack +2, damage +2"
DUMMY = "Dummy: 50 Vitality, AC 0, attack +0"


def housed(name, rule, **options):
    house = kit.HouseRules("ogres", **options)
    house.replace(name)(rule)
    return house.rules()


def attempt(rules, task, faces):
    dice = TypedDice(faces)
    passed = rules.attempt(rules.game.read(f"{HUNTER}, casting 20%", rules), None, task, dice)
    dice.finish()
    return passed, dice.events[-1].text


def test_a_harder_task_is_harder_everywhere():
    def two_booms(rules, percent, penalty=0, booms=1):
        return rules.original.ability(percent, penalty, booms + 1)

    rules = housed("ability", two_booms, backfire_on="failure")
    assert ogres.check(percent=20, rules=rules).success == Fraction(1, 100)
    assert ogres.cast(percent=20, level=1, rules=rules).backfire == Fraction(99, 100)
    for faces, success in (([10, 1], False), ([10, 10], True)):
        assert ogres.check(percent=20, faces=faces, rules=rules).success is success
        assert attempt(rules, "20%", faces)[0] is success
    assert attempt(rules, "spell 1", [10, 1, 3, 4]) == (False, "suffers a backfire: row 7")


def test_other_damage_is_dealt_everywhere():
    rules = housed("damage", lambda rules, booms, bonus, dice: booms * (dice.roll(4) + 10 * bonus))
    odds = ogres.attack(bonus=2, ac=0, damage_bonus=2, rules=rules)
    assert odds.outcomes == {0: Fraction(9, 10), **dict.fromkeys(range(21, 25), Fraction(1, 40))}
    assert ogres.attack(bonus=2, ac=0, damage_bonus=2, faces=[10, 3], rules=rules).damage == 23
    assert attempt(rules, "attack on AC 0", [10, 3]) == (True, "deals 23")
    assert Scripted(HUNTER, DUMMY, rules).move(0, 0, 1, 10, 3)[1].vitality == 27
    audited = {row.task: row.value for row in ogres.audit(rules=rules).damage.rows}
    assert audited["an attack at +4 on AC 0"] == Fraction(1, 2)


def test_a_hit_that_deals_nothing_is_still_a_hit():
    rules = housed("damage", lambda rules, booms, bonus, dice: 0)
    assert ogres.attack(bonus=2, ac=0, faces=[10], rules=rules).success
    assert attempt(rules, "attack on AC 0", [10]) == (True, "deals 0")


@pytest.mark.parametrize(
    ("rule", "bonus", "label"),
    [
        (None, 2, "d6+2"),
        (None, 0, "d6"),
        (None, -9, "d6-9"),
        (lambda rules, booms, bonus, dice: dice.roll(8) + bonus, 2, "d8+2"),
        (lambda rules, booms, bonus, dice: dice.total(2, 6) + bonus, 2, "4 to 14"),
        (lambda rules, booms, bonus, dice: max(3, dice.roll(6)), 0, "3 to 6"),
        (lambda rules, booms, bonus, dice: 4 + bonus, 2, "6"),
    ],
)
def test_the_damage_that_a_creature_is_shown_with(rule, bonus, label):
    rules = housed("damage", rule) if rule else "ogres"
    line = f"9 Vitality, AC 5, attack +1, damage {bonus:+}"
    shown = oddsmith.show(line, rules=rules, options={"mode": "classic"})
    assert shown.creatures[0].moves[0].damage == label


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ({}, "Roll d10s. Each 10 or more is a Boom. Most tasks need one."),
        ({"die": 6, "target": 1}, "Roll d6s. Each 1 or more is a Boom. Most tasks need one."),
        ({}, "A percentile penalty removes one die for each full 10%."),
        (
            {"percent_per_die": 100, "empty_pool": "one-die"},
            "A percentile penalty removes one die for each full 100%.",
        ),
        ({}, "A spell backfires on no Booms (our ruling). Roll 2d10."),
        (
            {"backfire_on": "failure", "backfire_minimum": "on"},
            "A spell backfires on failure (house rule). Roll 2d10, "
            "and on a double 1 a third d10: 1 to 5 is row 1.",
        ),
    ],
)
def test_the_screen_follows_options(options, line):
    assert line in ogres.convert(HUNTER, options=options).screen


def sixes(rules, pool, why, dice):
    return dice.total(pool, lambda dice: int(dice.roll(6) >= 5))


def exploding(rules, pool, why, dice):
    def one_die(dice):
        booms = 0
        while booms < 3 and dice.between(10, 10, 10):
            booms += 1
        return booms

    return dice.total(pool, one_die)


def ones_cancel(rules, pool, why, dice):
    return max(0, dice.total(pool, lambda dice: dice.face([-1, *[0] * 8, 1])))


def half_penalty(rules, percent, penalty=0, booms=1):
    return rules.original.ability(percent, penalty // 2, booms)


def capped_penalty(rules, percent, penalty=0, booms=1):
    return rules.original.ability(percent, min(penalty, 20), booms)


@pytest.mark.parametrize(
    ("name", "rule", "words"),
    [
        ("booms", sixes, "Roll d6s. Each 5 or more is a Boom. Most"),
        ("booms", exploding, "Booms by face. 1 to 9: 0, 10: 1 to 3 with more dice. Most"),
        ("booms", ones_cancel, "a house rule counts several together"),
        ("check", lambda rules, bonus, booms=1: rules.original.check(bonus, 2), "tasks need 2."),
        ("ability", half_penalty, "removes one die for each full 20%."),
        ("ability", capped_penalty, "from 100%. 1 to 9: 0, 10 to 19: 1, 20 to 100: 2."),
        ("backfires", lambda rules, task, booms: booms < 2, "on 0 or 1 Booms (house rule)"),
        ("backfires", lambda rules, task, booms: False, "A spell never backfires"),
        ("backfires", lambda r, task, b: task.booms > 5 and not b, "5: never, 6 to 9: on no Booms"),
        ("backfire", lambda rules, dice: dice.total(3, 6), "Roll 3d6."),
        (
            "backfire",
            lambda r, dice: dice.highest(2, 8),
            "2d8 as the house rule says, for row 1 to 8",
        ),
        ("backfire", lambda r, dice: dice.total(9, 20), "as the house rule says, for row 9 to 180"),
        ("backfire", lambda r, dice: dice.total(2, 50), "as the house rule says, for row 2 to 100"),
        ("backfire", lambda rules, dice: 7, "Roll nothing, for row 7."),
        ("rule_of_2", lambda rules, dice: True, "The Rule of 2. No roll (100%)."),
    ],
)
def test_the_screen_follows_code(name, rule, words):
    assert words in " ".join(ogres.convert(HUNTER, rules=housed(name, rule)).screen)


def test_a_sheet_shows_the_dice_that_are_rolled():
    assert "5d6" in str(ogres.convert(HUNTER, rules=housed("booms", sixes)))
