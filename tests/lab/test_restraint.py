"""One more move never makes a tactical side weaker."""

import random

import pytest
from helpers import lined_up

from oddsmith import registry
from oddsmith.engine.contract import Side
from oddsmith.lab.judge import Judge, Method

# Sampling error in 8,000 fights, and a few points.
ALLOWED = 0.05
ODD_MOVES = (
    "song (blast, WIL save or charmed)",
    "lull (WIL save or asleep)",
    "spores (asleep for 1 turn)",
    "mend (heals d4, ally)",
    "potion (heals d6, once)",
    "coil (DEX save or held, 1 each turn)",
    "puff (d4, blast)",
    "mist (1, blast)",
    "dart (d4, 2 uses)",
    "tackle (d12, recoil)",
    "beam (d12, must rest)",
    "growl (attack -1)",
    "harden (defense +1)",
)
SPELLS = (
    "song (level 1, blast, save or charmed)",
    "lull (level 2, save or asleep)",
    "mend (level 1, heals 3, ally)",
    "snare (level 2, save or held, 1 each turn)",
    "puff (level 1, 1 damage, blast)",
    "bolt (level 2, 8 damage, once)",
    "blaze (level 2, 9 damage, recoil)",
)


def judged(preset, a, b):
    rules = registry.preset(preset)
    return Judge(rules, lined_up(rules, a, b), Method(["tactical"] * 2, 8000, seed=1))


def setback(preset, sides, side, owner, move):
    """By how much a move lowers its side's wins, or raises the other's chance to lose nobody."""
    more = list(sides)
    more[side] = [f"{line}, {move}" if line == owner else line for line in sides[side]]
    old, new = (judged(preset, *each).tally() for each in (sides, more))
    fewer_wins = old.loss - new.loss if side == Side.B else old.win - new.win
    return max(fewer_wins, new.nobody_down[side.other] - old.nobody_down[side.other])


def scores(preset, luck):
    roll = luck.randint
    if preset == "ogres":
        fighting = f"{roll(4, 14)} Vitality, AC {roll(4, 9)}, attack +{roll(1, 5)}"
        return f"{fighting}, saves +{roll(0, 6)}, casting {luck.choice([40, 65, 90])}%"
    return (
        f"{roll(2, 9)} HP, {luck.choice([0, 0, 1, 2])} Armor, {roll(6, 14)} STR, "
        f"{roll(6, 14)} DEX, {roll(5, 15)} WIL, hit (d{luck.choice([4, 6, 8, 10])})"
    )


GENERATED = [
    (preset, move)
    for preset, moves in (("cairn", ODD_MOVES), ("oddish", ODD_MOVES), ("ogres", SPELLS))
    for move in moves
]


@pytest.mark.parametrize("seed", range(len(GENERATED)))
def test_one_more_move_never_weakens_a_generated_group(seed):
    luck, (preset, move), side = random.Random(seed), GENERATED[seed], Side(seed % 2)
    others = [it for it in (SPELLS if preset == "ogres" else ODD_MOVES) if it != move]

    def line(name):
        own = [luck.choice(others)] if luck.random() < 0.3 else []
        return ", ".join([f"{name}: {scores(preset, luck)}", *own])

    a = [line(name) for name in ("Ann", "Bo", "Cy")[: luck.randint(2, 3)]]
    b = [line("Boss")] * luck.randint(0, 1) + [line("Mook")] * luck.randint(1, 3)
    assert setback(preset, (a, b), side, luck.choice((a, b)[side]), move) < ALLOWED


HERO = "Hero: 5 HP, 10 STR, 10 DEX, 6 WIL, sword (d8)"
IMP = "Imp: 4 HP, 10 STR, 10 DEX, 10 WIL, claw (d6)"


@pytest.mark.parametrize(
    ("preset", "foes", "move"),
    [
        ("cairn", 1, "song (blast, WIL save or charmed)"),
        ("cairn", 1, "mist (1, blast)"),
        ("oddish", 3, "lull (WIL save or asleep)"),
    ],
)
def test_a_poor_move_is_left_unused(preset, foes, move):
    judge = judged(preset, [HERO] * 4, [f"{IMP}, {move}"] * foes)
    assert [each.move.name for each in judge.unused] == [move.split()[0]]


def test_a_good_move_is_kept_when_a_poor_one_goes():
    imp = f"{IMP}, harden (defense +1), bomb (d12, blast, once)"
    judge = judged("cairn", [HERO] * 4, [imp] * 3)
    assert [each.move.name for each in judge.unused] == ["harden"]


def test_a_poor_move_does_not_take_a_good_one_with_it():
    a = ["8 HP, 1 Armor, 7 STR, 6 DEX, 11 WIL, hit (d10)", "7 HP, 8 STR, 8 DEX, 10 WIL, hit (d10)"]
    siren = "7 HP, 2 Armor, 7 STR, 6 DEX, 6 WIL, hit (d6), song (blast, WIL save or charmed)"
    assert setback("cairn", (a, [siren] * 3), Side.B, siren, "lull (WIL save or asleep)") < ALLOWED
