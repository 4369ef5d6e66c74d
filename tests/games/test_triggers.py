"""Triggers, grips, circumstances, weapons' kinds and spells by name, worked from the rules."""

from dataclasses import replace
from functools import cache
from itertools import product

import pytest
from helpers import Scripted, lined_up

from oddsmith import OddsmithError, kit, registry
from oddsmith.chance.rolled import TypedDice
from oddsmith.engine import referee
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Member, line_up
from oddsmith.lab.judge import Judge, Method

HERO = "Hero: 9 HP, 1 Armor, 10 STR, 10 DEX, 10 WIL, sword (d8)"
FOE = "Foe: 9 HP, 10 STR, 10 DEX, 10 WIL, bite (d6)"
PUFF = "Puff: 1 HP, 1 STR, puff (1)"
MARA = "Mara: 10 Vitality, AC 7, attack +1, casting 65%"
WISP = "Wisp: 6 Vitality, AC 7, attack +2"


def fight_of(a, b, faces=(), **options):
    return Scripted(a, b, "odd", faces, **options)


def conditions(parts):
    return [str(each) for each in parts.conditions]


def opened(a, b, faces=(), teams=("", ""), rules="odd", **options):
    """A scripted fight in which `first` is not set, and a side may be one trainer's team."""
    script = Scripted.__new__(Scripted)
    rules = script.rules = registry.find_rules(rules, options)
    sides = (
        [Member(rules.game.read(line, rules), team) for line in lines]
        for lines, team in zip((a, b), teams, strict=True)
    )
    dice = TypedDice(faces)
    script.fight, script.story = referee.open_fight(rules, line_up(rules, *sides), dice), []
    dice.finish()
    return script


def lose_turn(script, *faces):
    """End a turn in which nobody may move."""
    assert not script.fight.waiting
    return script._with(faces, lambda dice: referee.end_turn(script.rules, script.fight, dice))


def odds(a, b, rules="oddish", fights=None, **options):
    rules = registry.find_rules(rules, options)
    return Judge(rules, lined_up(rules, a, b), Method(fights=fights, seed=1)).tally()


def test_a_backlash_follows_the_targets_save_and_armor_counts():
    fight = fight_of(HERO, "Foe: 2 HP, 10 STR, when struck: d4").move(0, 0, 1, 5, 7, 4)
    assert (fight[1].strength, fight[1].out, fight[0].hp) == (7, False, 9 - (4 - 1))


def test_a_backlash_on_a_score_passes_armor_and_calls_for_a_save():
    fight = fight_of(HERO, f"{FOE}, when struck: d4 STR").move(0, 0, 1, 1, 2, 8)
    assert (fight[0].hp, fight[0].strength, fight[0].out) == (9, 8, False)


def test_a_hit_that_armor_stops_is_answered():
    fight = fight_of(HERO, f"{FOE}, 3 Armor, when struck: 3").move(0, 0, 1, 2)
    assert (fight[1].hp, fight[0].hp) == (9, 7)


def test_a_backlash_comes_after_what_is_critical_and_before_drain():
    hero = "Hero: 9 HP, 10 STR, claws (d8, critical: d6 STR, drain)"
    fight = fight_of(hero, ["Foe: 0 HP, 10 STR, when struck: d6", FOE]).move(0, 0, 1, 4, 20, 2, 5)
    assert (fight[1].strength, fight[1].out, fight[0].hp) == (10 - 4 - 2, True, 9 - 5 + 2)


def test_a_backlash_is_never_boosted_or_answered():
    hero = f"{HERO}, weak to all, when struck: dead"
    fight = fight_of(hero, f"{FOE}, when struck: d4").move(0, 0, 1, 1, 4)
    assert (fight[0].hp, fight[1].out) == (6, False)


@pytest.mark.parametrize(
    ("move", "trait", "faces", "is_answered"),
    [
        ("thorn (2)", "when struck: 2", (), True),
        ("clap (1 DEX)", "when struck: 2", (), False),
        ("growl (attack -1)", "when struck: 2", (), False),
        ("torch (d6)", "immune to fire, when struck: 2", (), False),
        ("longbow (d6)", "when struck by melee: 2", (1,), False),
        ("mace (d6)", "when struck by melee: 2", (1,), True),
        ("mace (d6)", "when struck by slashing or piercing: 2", (1,), False),
        ("silver axe (d6)", "when struck by melee except silver: 2", (1,), False),
    ],
)
def test_only_a_hit_of_the_right_kind_is_answered(move, trait, faces, is_answered):
    fight = fight_of(f"Hero: 9 HP, {move}", f"{FOE}, {trait}").move(0, 0, 1, *faces)
    assert fight[0].hp == (7 if is_answered else 9)


def test_a_miss_is_not_answered():
    fight = Scripted(HERO, "Foe: 9 HP, dodge (evasion +1), when struck: 3").move(0, 0, 1, 1)
    assert fight.move(1, 0, 1, 4).move(0, 0, 1, 4)[0].hp == 7


def test_a_condition_from_a_backlash_covers_the_attackers_next_turn():
    fight = fight_of(HERO, f"{FOE}, when struck: 30% stunned").move(0, 0, 1, 1, 30)
    lose_turn(fight.move(1, 0, 0, 1))
    assert fight.move(1, 0, 0, 1).fight.waiting == (0,)
    assert not conditions(
        fight_of(HERO, f"{FOE}, when struck: 30% stunned").move(0, 0, 1, 1, 31)[0]
    )


def test_being_struck_may_rouse_the_target_itself():
    fight = fight_of(HERO, f"{FOE}, when struck: attack +1").move(0, 0, 1, 1)
    assert (fight[0].attack, fight[1].attack) == (0, 1)


@pytest.mark.parametrize("trigger", ["when struck", "each turn", "at the start"])
@pytest.mark.parametrize(
    ("hero", "effect"),
    [
        ("9 HP, immune to poison", "30% poisoned"),
        ("9 HP, 0 WIL", "WIL save or out"),
        ("9 HP, 0 WIL", "d4 WIL"),
        ("9 HP, 0 WIL", "asleep"),
    ],
)
def test_one_who_is_spared_rolls_nothing_and_takes_the_rest(trigger, hero, effect):
    fight = fight_of(f"{hero}, jab (1)", f"{FOE}, {trigger}: {effect} and 2").move(0, 0, 1)
    assert (fight[0].hp, fight[0].out, conditions(fight[0])) == (7, False, [])


@pytest.mark.parametrize(("rolls", "hps"), [((2, 5), (9, 6)), ((5, 2), (6, 9)), ((5, 5), (6, 9))])
def test_only_the_highest_blow_is_answered(rolls, hps):
    fight = fight_of([HERO, HERO], f"{FOE}, when struck: d4", gang_up="highest")
    fight.move(0, 0, 2, rolls[0]).move(1, 0, 2, rolls[1], 4)
    assert (fight[0].hp, fight[1].hp, fight[2].hp) == (*hps, 4)


def test_one_felled_by_a_backlash_has_still_spent_its_use():
    fight = fight_of(["Ann: 9 HP, bomb (3, once)", HERO], f"{FOE}, when struck: out").move(0, 0, 2)
    assert (fight[0].out, fight[0].spent) == (True, (("bomb", 1),))


def test_a_burst_follows_the_backlash_and_reaches_each_foe_in_play():
    puff = f"{PUFF}, when it falls: d6, when struck: d4"
    fight = opened([HERO] * 3, [puff, FOE], teams=("team", ""), active=2, first="a")
    fight.move(0, 0, 3, 8, 3, 6, 2)
    assert [fight[place].hp for place in (0, 1, 2, 4)] == [9 - 2 - 5, 9 - 1, 9, 9]


@pytest.mark.parametrize("move", ["gaze (out)", "doom (dead)", "sap (20 DEX)", "jab (9)"])
def test_any_way_of_going_out_sets_a_burst_off(move):
    fight = fight_of(f"Hero: 9 HP, {move}", [f"{PUFF}, when it falls: 2", FOE]).move(0, 0, 1)
    assert fight[0].hp == 7


def test_a_rout_sets_no_burst_off():
    foes = [PUFF, f"{FOE}, when it falls: dead"]
    fight = fight_of(HERO, foes, morale="on").move(0, 0, 1, 8, 20)
    assert (fight.fight.winner, fight[0].out) == (Side.A, False)


def test_bursts_set_each_other_off_once_each():
    burst = f"{PUFF}, when it falls: 2"
    fight = fight_of([HERO, burst], [burst, burst, FOE]).move(0, 0, 2, 8)
    assert [fight[place].out for place in (1, 2, 3)] == [True] * 3
    assert (fight[0].hp, fight[4].hp) == (9 - 1 - 1, 9 - 2)


@pytest.mark.parametrize("trait", ["when it falls: dead", "when struck: dead"])
def test_when_both_sides_fall_the_one_whose_turn_it_is_wins(trait):
    assert fight_of(HERO, f"{PUFF}, {trait}").move(0, 0, 1, 8).fight.winner == Side.A
    fight = fight_of(f"{PUFF}, {trait}", FOE, first="b").move(1, 0, 0, 6)
    assert (fight[0].out, fight[1].out, fight.fight.winner) == (True, True, Side.B)


def test_an_aura_follows_regeneration_and_poison_even_in_a_lost_turn():
    hero = "Hero: 9 HP, sting (5, poisoned, stunned)"
    fight = fight_of(hero, f"{FOE}, each turn: d6, regenerates d4").move(0, 0, 1, 2, 5)
    assert (fight[1].hp, fight[0].hp, fight.fight.waiting) == (9 - 5 + 2 - 1, 4, ())


def test_one_whom_poison_fells_has_no_aura():
    fight = fight_of("Hero: 9 HP, sting (1, poisoned)", [f"{PUFF}, each turn: dead", FOE])
    assert (fight.move(0, 0, 1)[1].out, fight[0].out) == (True, False)


def test_a_stun_from_an_aura_costs_the_very_next_turn():
    fight = fight_of(HERO, f"{FOE}, each turn: 50% stunned").move(0, 0, 1, 1, 50)
    lose_turn(fight.move(1, 0, 0, 1), 51)
    assert fight.move(1, 0, 0, 1).fight.waiting == (0,)


def test_an_opening_effect_lands_once_before_the_dex_saves():
    fight = fight_of([HERO, HERO], f"{FOE}, at the start: d4 DEX", (1, 4, 9, 7), first="dex")
    assert (fight[0].dex, fight[1].dex, fight.fight.waiting) == (9, 6, (0,))
    assert fight.move(0, 0, 2, 1).move(2, 0, 0, 1)[0].dex == 9


def test_one_on_the_bench_makes_its_entrance_when_it_steps_in():
    team = [PUFF, f"{FOE}, at the start: attack -1, each turn: 2"]
    fight = opened([HERO], team, teams=("", "team"), first="a")
    assert (fight[0].attack, fight[0].hp) == (0, 9)
    assert (fight.move(0, 0, 1, 8)[0].attack, fight[0].hp) == (-1, 8)


def test_wounds_put_one_who_rises_out_only_the_second_time():
    hero = "Hero: 9 HP, claws (d12, critical: dead)"
    fight = fight_of(hero, "Foe: 2 HP, 6 STR, nip (1), rises once, when it falls: 3")
    fight.move(0, 0, 1, 4, 20)
    assert (fight[1].hp, fight[1].strength, fight[1].out, fight[0].hp) == (2, 6, False, 9)
    assert fight.move(1, 0, 0).move(0, 0, 1, 4, 20).fight.winner == Side.A


@pytest.mark.parametrize(
    ("move", "rises"),
    [
        ("ram (25 damage)", True),
        ("clap (10 STR)", True),
        ("gaze (out)", False),
        ("sap (10 WIL)", False),
    ],
)
def test_only_wounds_are_risen_from(move, rises):
    assert fight_of(f"9 HP, {move}", f"{FOE}, rises once").move(0, 0, 1)[1].out is not rises


def test_two_attacks_are_two_blows_and_one_use():
    hero = "Hero: 9 HP, axe (d8, 2 uses), attacks twice"
    fight = fight_of(hero, f"{FOE}, 2 Armor, when struck: d4").move(0, 0, 1, 5, 1, 6, 2)
    assert (fight[1].hp, fight[0].hp, fight[0].spent) == (9 - 3 - 4, 9 - 1 - 2, (("axe", 1),))


def test_two_attacks_compete_when_only_the_highest_lands():
    fight = fight_of(f"{HERO}, attacks twice", FOE, gang_up="highest").move(0, 0, 1, 3, 5)
    assert fight[1].hp == 4


@pytest.mark.parametrize("first", [PUFF, f"{FOE}, when struck: out"])
def test_a_second_attack_is_lost_if_either_is_out(first):
    fight = fight_of([f"{HERO}, attacks twice", HERO], [first, FOE]).move(0, 0, 2, 8)
    assert fight[3].hp == 9


def test_a_move_that_is_no_attack_is_made_once():
    assert fight_of("9 HP, growl (attack -1), attacks twice", FOE).move(0, 0, 1)[1].attack == -1


@pytest.mark.parametrize(
    ("a", "b", "options", "faces", "waiting"),
    [
        ([HERO], [FOE, f"{FOE}, ambush"], {}, (), (1, 2)),
        ([HERO, f"{HERO}, ambush"], [FOE], {}, (), (0, 1)),
        ([HERO, f"{HERO}, ambush"], [f"{FOE}, ambush"], {}, (10, 11), (0,)),
        ([HERO], [f"{FOE}, ambush"], {"first": "a"}, (), (0,)),
        ([HERO], [f"{FOE}, ambush"], {"first": "dex"}, (10,), (0,)),
        ([HERO], [FOE, f"{FOE}, ambush"], {"teams": ("", "team")}, (10,), (0,)),
        ([HERO], [f"{FOE}, if night: ambush"], {}, (10,), (0,)),
        ([HERO], [f"{FOE}, if night: ambush"], {"given": ["at night"]}, (), (1,)),
        ([MARA], [f"{WISP}, ambush"], {"rules": "ogres"}, (), (1,)),
    ],
)
def test_who_moves_first_with_an_ambush(a, b, options, faces, waiting):
    assert opened(a, b, faces, **options).fight.waiting == waiting


def test_str_regenerates_up_to_its_full_value():
    fight = fight_of("9 HP, clap (3 STR), wait (1)", f"{FOE}, regenerates 2 STR").move(0, 0, 1, 1)
    assert fight[1].strength == 9
    assert (fight.move(1, 0, 0, 1).move(0, 1, 1)[1].strength, fight[1].hp) == (10, 8)


def test_armor_falls_after_the_damage_and_is_back_for_the_next_fight():
    fight = fight_of("Rust: 9 HP, bite (d6, armor -2)", f"{FOE}, 3 Armor").move(0, 0, 1, 5)
    assert (fight[1].hp, fight[1].armor) == (7, 1)
    assert (fight.move(1, 0, 0, 1).move(0, 0, 1, 5)[1].hp, fight[1].armor) == (3, 0)
    assert {fight.rules.carry(fight[1], rest)["armor"] for rest in fight.rules.game.rests} == {3}


def test_a_grip_wounds_past_armor_until_a_str_save():
    fight = fight_of("Snake: 9 HP, coil (d6, DEX save or held, d4 each turn), hiss (1 DEX)", HERO)
    lose_turn(fight.move(0, 0, 1, 2, 11, 3), 11)
    assert (fight[1].hp, conditions(fight[1])) == (9 - 1 - 3, ["held until STR save"])
    lose_turn(fight.move(0, 1, 1, 4), 10)
    assert (fight[1].hp, conditions(fight[1]), fight.fight.waiting) == (1, [], (0,))


def test_a_grips_damage_replaces_that_of_its_condition():
    fight = fight_of("9 HP, sting (poisoned, 2 STR each turn)", HERO).move(0, 0, 1, 8)
    assert (fight[1].hp, fight[1].strength) == (9, 8)


@pytest.mark.parametrize("word", ["weakened", "prone", "disarmed"])
def test_weakened_impairs_one_turn(word):
    fight = fight_of(f"9 HP, trip ({word}), jab (1)", HERO).move(0, 0, 1).move(1, 0, 0, 4)
    assert any("rolls d4" in line for line in fight.story)
    assert fight.move(0, 1, 1).move(1, 0, 0, 5)[0].hp == 0


def test_the_turns_of_a_condition_are_rolled_after_its_save():
    fight = fight_of("9 HP, bash (d6, DEX save or stunned for d4 turns), jab (1)", FOE)
    fight.move(0, 0, 1, 1, 11, 3)
    for _ in range(3):
        lose_turn(fight).move(0, 1, 1)
    assert fight.fight.waiting == (1,)


@pytest.mark.parametrize(("given", "moves"), [([], ["sword"]), (["mounted"], ["sword", "lance"])])
def test_a_move_may_need_a_circumstance(given, moves):
    fight = fight_of(f"{HERO}, if mounted: lance (d10)", FOE, given=given).fight
    assert [move.name for move in fight.fighters[0].moves] == moves


def kinds(name, **options):
    rules = registry.find_rules("cairn", options)
    return rules.kinds_of(rules.game.read(f"1 HP, {name} (d6)", rules).moves[0])


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("slashing", ["sword", "longswords", "battle axe", "claws"]),
        ("piercing", ["spear", "arrows", "bite", "crossbow"]),
        ("blunt", ["mace", "club", "fists"]),
        ("", ["gaze", "elbow"]),
    ],
)
def test_a_weapons_name_gives_its_kind(kind, names):
    for name in names:
        assert kinds(name) & {"slashing", "piercing", "blunt"} == {kind} - {""}


def test_house_rules_move_a_weapon_and_add_a_kind():
    weapons = {"blunt": ["axe"], "wooden": ["stake"]}
    assert kinds("axe", weapons=weapons) & {"slashing", "blunt"} == {"blunt"}
    fight = fight_of("9 HP, stake (2), axe (2)", f"{FOE}, only hurt by wooden", weapons=weapons)
    assert fight.move(0, 1, 1).move(1, 0, 0, 1).move(0, 0, 1)[1].hp == 7


def test_a_named_spell_is_magic_and_can_be_cast_once():
    witch = "Witch: 9 HP, spells: sleep, magic missile, wish"
    fight = fight_of(witch, f"{FOE}, 3 Armor, only hurt by magic").move(0, 1, 1, 4)
    me = fight.fight.fighters[0]
    assert fight[1].hp == 5
    assert [fight.rules.count_uses(move, me.parts) for move in me.moves] == [(1, 1), (0, 1), (0, 0)]
    assert "wish" in me.creature.not_counted[0]


def test_house_rules_change_a_spell_and_add_one():
    spells = {"Sleep": "out", "zap": "3"}
    fight = fight_of("9 HP, spells: zap, sleep", FOE, spells=spells).move(0, 0, 1)
    assert fight[1].hp == 6
    assert fight.move(1, 0, 0, 1).move(0, 1, 1).fight.winner == Side.A


def test_every_usual_spell_is_wholly_counted():
    rules = registry.preset("cairn")
    for name in rules.options.spells:
        creature = rules.game.read(f"1 HP, spells: {name}", rules)
        assert (creature.moves[0].name, creature.not_counted) == (name, ())


def ogres_fight(a, b):
    """Its attacks and spells always come off, with no die, and its attacks deal 2."""
    house = kit.HouseRules("ogres")
    house.replace("roll_task")(lambda rules, task, dice: task.booms)
    house.replace("damage")(lambda rules, *_: 2)
    return Scripted(a, b, house.rules())


def test_an_ogres_spell_is_magic_and_ranged_to_one_who_is_struck():
    wisp = f"{WISP}, when struck by melee: 3 damage, when struck by magic: 1 damage"
    mara = f"{MARA}, dart (level 1, 1 damage)"
    assert [ogres_fight(mara, wisp).move(0, move, 1)[0].vitality for move in (0, 1)] == [7, 9]


def test_each_hit_of_an_ogres_attack_is_answered():
    fight = ogres_fight(f"{MARA}, attacks twice", f"{WISP}, when struck: d4").move(0, 0, 1, 1, 3)
    assert (fight[1].vitality, fight[0].vitality) == (2, 6)


def test_an_ogres_creature_rises_and_then_bursts():
    wisp = f"{WISP}, rises once, when it falls: 4 damage, each turn: 1 damage"
    fight = ogres_fight(f"{MARA}, bolt (level 1, 9 damage)", wisp).move(0, 1, 1)
    assert (fight[1].vitality, fight[0].vitality) == (6, 9)
    assert (fight.move(1, 0, 0).move(0, 1, 1).fight.winner, fight[0].vitality) == (Side.A, 3)


def test_a_caster_felled_by_a_backlash_keeps_no_roll_for_its_next_spell():
    mara = f"{MARA}, dart (level 1, 1 damage, once)"
    fight = ogres_fight([mara, MARA], f"{WISP}, when struck: out").move(0, 1, 2)
    assert (fight[0].out, fight[0].casting, fight[0].spent) == (True, None, (("dart", 1),))


def test_a_coin_of_a_backlash_has_a_closed_form():
    """A hits three times to win, and the first two may each put it out."""
    foe = "2 HP, 1 STR, jab (1), when struck: 1 in 2 out"
    assert odds("9 HP, 1 Armor, jab (1)", foe, first="a").win == pytest.approx(1 / 4)


def test_an_aura_of_saves_has_a_closed_form():
    """A must hit three times, rise or no rise, and an ambush costs it a third save."""
    hero, foe = "9 HP, 1 Armor, 15 WIL, jab (1)", "2 HP, 1 STR, jab (1), each turn: WIL save or out"
    assert odds(hero, f"{foe}, ambush").win == pytest.approx(0.75**3)
    assert odds(hero, f"{foe}, rises once", first="a").win == pytest.approx(0.75**5)


def test_bursts_in_a_group_have_a_closed_form():
    """The last burst comes on A's own turn, so only the first two can lose it the fight."""
    puffs = [f"{PUFF}, when it falls: WIL save or out"] * 3
    tally = odds("90 HP, 10 WIL, horn (25)", puffs, fights=4000, first="a")
    assert tally.win == pytest.approx(1 / 4, abs=0.03)


def test_thorns_rising_and_two_attacks_match_a_solver_of_their_own():
    """With 1 STR, a creature is out once it takes more than its HP."""

    @cache
    def win(mine, theirs, rises, blows):
        if not blows:
            return sum(win(mine - d, theirs, rises, 2) for d in (1, 2, 3) if d <= mine) / 3
        total = 0
        for hit, thorn in product((1, 2, 3, 4), (1, 2)):
            if hit > theirs and not rises:
                total += 1
            elif thorn <= mine:
                left = (5, False) if hit > theirs else (theirs - hit, rises)
                total += win(mine - thorn, *left, blows - 1)
        return total / 8

    a, b = "11 HP, 1 STR, jab (d4), attacks twice", "5 HP, 1 STR, nip (d3), when struck: d2"
    assert 0.2 < win(11, 5, True, 2) < 0.8
    assert odds(a, f"{b}, rises once", first="a").win == pytest.approx(win(11, 5, True, 2))


@pytest.mark.parametrize(
    ("words", "win"),
    [
        ("bite (d6), when struck: d4", 0.6654534650352163),
        ("bite (d6), each turn: 1 STR", 0.3844207314417293),
        ("bite (d6), at the start: attack -1", 0.7050081593293371),
        ("bite (d6), resists slashing or piercing", 0.7050081593293371),
        ("bite (d6), rises once", 0.34173823306401774),
        ("bite (d6), attacks twice", 0.5652715683482045),
        ("bite (d6), regenerates 2 STR", 0.864656408012177),
        ("coil (d6, DEX save or held, d4 each turn)", 0.5221722205249706),
        ("bash (d6, DEX save or stunned for d4 turns)", 0.5551271076869123),
    ],
)
def test_duels_have_the_odds_that_another_solver_found(words, win):
    hero = "5 HP, 1 Armor, 9 STR, 11 DEX, sword (d8)"
    assert odds(hero, f"6 HP, 8 STR, {words}", first="a").win == pytest.approx(win, abs=1e-6)


SHARED_WORDS = (
    "when struck: d2",
    "when struck by melee except magic: 50% stunned",
    "when it falls: WIL save or held, 1 each turn",
    "each turn: 1 in 4 blinded, self",
    "at the start: weakened and 1 damage",
    "rises once",
    "attacks twice",
    "ambush",
    "if in the dark: regenerates 1",
    "if dark: when struck: stunned for d2 turns",
)
WORDS = {
    "cairn": (
        *SHARED_WORDS,
        "regenerates 2 STR",
        "each turn: heals 1 DEX, at the start: attack -1",
        "bite (d2, armor -1)",
        "coil (DEX save or grabbed, d2 STR each turn)",
        "if dark: lance (3), resists slashing or blunt",
        "spells: sleep, web",
    ),
    "ogres": (*SHARED_WORDS, "casting 30%, snare (level 1, save or held, 2 each turn)"),
}
PLAIN = {"cairn": "2 HP, 1 Armor, 2 STR, axe (d3)", "ogres": "3 Vitality, AC 0, attack +2"}
EVERY_WORD = [(preset, words) for preset, some in WORDS.items() for words in some]


@pytest.mark.parametrize("preset", WORDS)
def test_any_two_words_are_counted_and_read_back(preset):
    rules = registry.preset(preset)
    for first, second in product(WORDS[preset], repeat=2):
        if first != second:
            creature = rules.game.read(f"{PLAIN[preset]}, {first}, {second}", rules)
            again = rules.game.read(rules.game.write(creature), rules)
            assert creature.not_counted == ()
            assert replace(again, warnings=()) == replace(creature, warnings=())


# In O.G.R.E.S., the number of attacks is the base game's own.
@pytest.mark.parametrize(
    ("preset", "words"), [each for each in EVERY_WORD if each != ("ogres", "attacks twice")]
)
def test_with_abilities_off_a_word_changes_nothing_and_is_listed(preset, words):
    plain, options = PLAIN[preset], {"abilities": "off", "given": ["dark"]}
    rules = registry.find_rules(preset, options)
    assert rules.as_played(rules.game.read(f"{plain}, {words}", rules)).not_counted
    with_it, without = (odds(plain, b, preset, **options) for b in (f"{plain}, {words}", plain))
    assert with_it.win == pytest.approx(without.win)


@pytest.mark.parametrize(("preset", "words"), EVERY_WORD)
def test_the_games_checks_pass_with_each_word(preset, words):
    rules = registry.find_rules(preset, {"given": ["dark"]})
    kit.check_game(rules, [PLAIN[preset], f"{PLAIN[preset]}, {words}"], fights=10)


@pytest.mark.parametrize(
    ("preset", "words", "advice"),
    [
        ("cairn", "when struck: drain", "needs a move"),
        ("cairn", "when it falls: critical: dead", "needs a move"),
        ("cairn", "each turn: heals 2, ally", "needs a move"),
        ("cairn", "when struck by meele: d4", "Did you mean melee?"),
        ("cairn", "attacks 99 times", "from 2 to 6"),
        ("cairn", "bite (d6, armor -0)", "from 1 to 100"),
        ("cairn", "bash (d6, stunned for 2d100 turns)", "from 1 to 100"),
        ("cairn", "each turn: 130% burned", "from 1 to 100"),
        ("ogres", "at the start: attack -1", "O.G.R.E.S. has no"),
        ("ogres", "when struck: dead", "O.G.R.E.S. has no"),
    ],
)
def test_bad_words_are_refused_with_advice(preset, words, advice):
    rules = registry.preset(preset)
    with pytest.raises(OddsmithError, match=advice):
        rules.game.read(f"{PLAIN[preset]}, {words}", rules)


@pytest.mark.parametrize("preset", WORDS)
@pytest.mark.parametrize("words", ["when struck: it screams", "each turn by fire: 2"])
def test_a_trigger_that_is_not_understood_is_listed(preset, words):
    rules = registry.preset(preset)
    creature = rules.game.read(f"{PLAIN[preset]}, {words}", rules)
    assert (creature.traits, creature.not_counted) == ((), (words,))


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"weapons": {"blunt": ["frying pan"]}}, "one word"),
        ({"weapons": {"very sharp": ["axe"]}}, "one word"),
        ({"weapons": ["axe"]}, "weapons"),
        ({"spells": "sleep"}, "spells"),
    ],
)
def test_bad_house_tables_are_refused(options, advice):
    with pytest.raises(OddsmithError, match=advice):
        registry.find_rules("cairn", options)
