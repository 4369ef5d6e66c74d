"""Abilities in the Odd family: duels against a solver written by hand, and groups die for die."""

from random import Random

import pytest
from by_hand_abilities import (
    CONDITIONS,
    PRESETS,
    Condition,
    Duelist,
    Effect,
    Move,
    Rules,
    TooLargeError,
    Trait,
    solve,
    some_duelist,
)
from helpers import Scripted
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith import OddsmithError, registry
from oddsmith.chance.rolled import TypedDice
from oddsmith.engine import acts, referee
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Member, line_up

WALL = "50 HP, 10 STR, tap (d4)"
FRAIL = "1 HP, 1 STR, tap (d4)"
SWORD, BITE = Move("sword", "d8"), Move("bite", "d6")
HERO = Duelist(5, 9, 11, 8, (SWORD,), armor=1)
FOE = Duelist(6, 8, 9, 12, (BITE,))
SMALL = Duelist(3, 4, 6, 8, (BITE,))


def using(who, *moves, **changes):
    return who._replace(moves=moves, **changes)


def biting(who, *effects):
    return using(who, BITE._replace(effects=effects))


def agrees(a, b, first, preset, expected, **options):
    edge, opening = expected
    verdict = oddsmith.fight(a.line(), b.line(), first="ab"[first], rules=preset, options=options)
    found = [verdict.edge, *(each.edge for each in verdict.opening)]
    assert found == pytest.approx([edge, *opening], abs=1e-7), (a.line(), b.line(), first)


def shown(text, **options):
    return oddsmith.show(text, options=options).creatures[0]


def edge_of(a, b="6 HP, 8 STR, bite (d6)", **arguments):
    return oddsmith.fight(a, b, **{"first": "a", **arguments}).edge


def conditions(parts):
    return [each.name for each in parts.conditions]


def lost_turn(fight, *faces):
    assert not fight.fight.waiting
    return fight._with(faces, lambda dice: referee.end_turn(fight.rules, fight.fight, dice))


# Duels


@pytest.mark.parametrize(
    ("foe", "preset", "edge"),
    [
        (FOE._replace(traits=(Trait("resists", ("mundane",)),)), "odd", 0.14044441796352608),
        (biting(FOE, Effect("poisoned", ends=2, chance="50%")), "oddish", 0.5360739693114894),
        (biting(FOE, Effect("paralyzed", save="STR")), "odd", -0.004219066526209944),
        (FOE._replace(regenerates=2), "oddish", 0.4383065283969062),
    ],
)
def test_the_solver_by_hand_gives_figures_worked_out_elsewhere(foe, preset, edge):
    assert solve(HERO, foe, rules=PRESETS[preset])[0] == pytest.approx(edge, abs=1e-9)


@pytest.mark.parametrize("preset", PRESETS)
def test_generated_duels(preset):
    random, compared = Random(preset), 0
    while compared < 15:
        a, b, first = some_duelist(random), some_duelist(random), random.randrange(2)
        try:
            expected = solve(a, b, first, PRESETS[preset], most_states=1000)
        except TooLargeError:
            continue
        agrees(a, b, first, preset, expected)
        compared += 1


@pytest.mark.parametrize(
    ("condition", "preset"), [*((name, "odd") for name in CONDITIONS), ("paralyzed", "oddish")]
)
@pytest.mark.parametrize(
    "bearer",
    [
        SMALL,
        SMALL._replace(WIL=0, type="electric", traits=(Trait("immune to", ("cold", "poison")),)),
        SMALL._replace(type="steel", traits=(Trait("immune to", ("fire", "sleep", "charm")),)),
    ],
    ids=["anyone", "mindless", "steel"],
)
def test_each_condition_and_whom_it_spares(condition, preset, bearer):
    giver = biting(SMALL, Effect(condition))
    agrees(giver, bearer, 0, preset, solve(giver, bearer, 0, PRESETS[preset]))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        pytest.param(SMALL._replace(HP=11), using(SMALL, Move("maul", "d12")), id="scar row 11"),
        pytest.param(using(SMALL, Move("maul", "d12")), SMALL._replace(HP=11), id="no scar for B"),
        pytest.param(biting(SMALL, Effect("WIL", 3)), SMALL, id="morale on the WIL that is left"),
        pytest.param(SMALL, SMALL._replace(WIL=0), id="the mindless never flee"),
    ],
)
def test_morale_and_scars(a, b):
    agrees(a, b, 1, "cairn", solve(a, b, 1, PRESETS["cairn"]))


def test_one_who_can_only_stall_draws():
    staller = using(SMALL, Move("hold", 1, (Effect("stunned"),)), Move("jab", "d4"), HP=1)
    foe = SMALL._replace(armor=2, regenerates=2)
    expected = solve(staller, foe)
    assert expected[0] == pytest.approx(0, abs=1e-9)
    agrees(staller, foe, 0, "oddish", expected)


# House rules


@pytest.mark.parametrize(
    ("name", "entries", "condition"),
    [
        ("bleeding", {"damage": 2, "ends": "3 turns"}, Condition(damage=2, ends=3)),
        ("dazed", {"boost": -2, "ends": "DEX save"}, Condition(boost=-2, ends="DEX")),
        ("slowed", {"loses_turn": "1 in 4"}, Condition(loses_turn=1 / 4)),
        ("held", {"loses_turn": True, "ends": "STR save"}, Condition(loses_turn=1, ends="STR")),
        ("rusted", {"damage": 2, "spares": ["fire"]}, Condition(2, spares_types=("fire",))),
        ("poisoned", {"ends": "1 turn"}, Condition(damage=1, ends=1)),
    ],
)
def test_house_conditions(name, entries, condition):
    a, b = biting(SMALL, Effect(name)), SMALL._replace(type="fire")
    expected = solve(a, b, rules=Rules({name: condition}))
    agrees(a, b, 0, "oddish", expected, conditions={name: entries})


@pytest.mark.parametrize("stake", ["stake (d6, wooden)", "wooden stake (d6)"])
def test_house_tags(stake):
    vampire = "6 HP, 8 STR, bite (d6), only hurt by wooden"
    options = {"tags": ["wooden"]}
    assert edge_of(f"5 HP, {stake}", vampire, options=options) == edge_of("5 HP, stake (d6)")
    assert edge_of("5 HP, stake (d6)", vampire, options=options) == pytest.approx(-1)


# Groups, die for die


def test_dice_of_a_move_come_target_by_target_with_a_chance_or_save_before_its_amount():
    move = "spit (d6, blast, 30% d4 DEX, WIL save or d4 STR)"
    fight = Scripted(f"9 HP, {move}", ["2 HP", "9 HP"])
    first = (3, 9, 30, 2, 11, 4, 5)  # die, STR save, chance, DEX, WIL save, STR, STR save
    fight.move(0, 0, 1, *first, 6, 31, 10)
    assert (fight[1].hp, fight[1].strength, fight[1].dex, fight[1].out) == (0, 5, 8, False)
    assert (fight[2].hp, fight[2].strength, fight[2].dex) == (3, 10, 10)


def test_dice_of_a_turn_come_in_listed_order():
    troll = "3 HP, 9 STR, regenerates d4"
    fight = Scripted("50 HP, fog (3, blast, confused, burned, poisoned)", [troll, troll])
    # The first regains 1, so its burn calls for a save. Then each rolls for confusion.
    fight.move(0, 0, 1, 1, 8, 3, 4, 2)
    assert [(fight[n].hp, fight[n].strength) for n in (1, 2)] == [(0, 8), (1, 9)]
    assert fight.fight.waiting == (1,)
    fight.move(1, 0, 0, 4, 2, 11, 10)
    assert fight[0].hp == 48
    assert conditions(fight[1]) == ["poisoned", "burned", "confused"]
    assert conditions(fight[2]) == ["poisoned", "burned"]


def test_morale_comes_between_the_end_of_a_turn_and_the_start_of_the_next():
    troll = "9 HP, 5 WIL, regenerates d4"
    fight = Scripted("9 HP, axe (d8)", [FRAIL, troll, troll], morale="on").move(0, 0, 1, 8, 5, 4, 4)
    assert fight.fight.waiting == (2, 3)


def test_a_timer_covers_the_bearers_next_turns_and_is_not_renewed():
    fight = Scripted("9 HP, spores (asleep for 2 turns)", WALL).move(0, 0, 1)
    lost_turn(lost_turn(fight).move(0, 0, 1))
    assert conditions(fight[1]) == []
    assert fight.move(0, 1, 1, 1).fight.waiting == (1,)


def test_a_blast_is_paid_for_once():
    drake = "9 HP, breath (d6, blast, attack -1, self, 2 WIL, self, must rest, 2 uses)"
    fight = Scripted(drake, [WALL] * 3).move(0, 0, 1, 1, 2, 3)
    assert [fight[n].hp for n in (1, 2, 3)] == [49, 48, 47]
    assert (fight[0].attack, fight[0].wil, fight[0].spent) == (-1, 8, (("breath", 1),))
    assert conditions(fight[0]) == ["stunned"]


def test_the_user_pays_though_the_target_is_immune():
    fight = Scripted("9 HP, beam (d12, blinded, must rest, once)", f"{WALL}, immune to all")
    fight.move(0, 0, 1)
    assert (conditions(fight[0]), conditions(fight[1])) == (["stunned"], [])
    assert not acts.available(fight.rules, fight.fight.fighters[0].moves[0], fight[0])


def test_drain_is_summed_before_rounding():
    fight = Scripted("20 HP, swarm (d6, blast, drain)", ["9 HP, hit (10)", FRAIL], first="b")
    fight.move(1, 0, 0).move(2, 0, 0, 1).move(0, 0, 1, 3, 5)
    assert (fight[0].hp, fight[2].out) == (9 + (3 + 5) // 2, True)


def test_recoil_is_summed_before_rounding_and_passes_armor():
    fight = Scripted("9 HP, 3 Armor, roll (d6, blast, recoil)", [WALL, f"1 Armor, {WALL}"])
    assert fight.move(0, 0, 1, 5, 5)[0].hp == 9 - (5 + 4) // 3


def test_a_blow_that_is_not_the_highest_loses_its_effects():
    gang = ["5 HP, sting (d6, poisoned)", "5 HP, thorn (4, blinded)", "5 HP, clap (2 DEX)"]
    fight = Scripted(gang, WALL, gang_up="highest").move(2, 0, 3)
    assert fight[3].dex == 8
    assert conditions(fight.move(1, 0, 3)[3]) == []
    fight.move(0, 0, 3, 3)
    assert (fight[3].hp, conditions(fight[3])) == (46, ["blinded"])


@pytest.mark.parametrize("gang_up", ["each", "highest"])
@pytest.mark.parametrize("side", Side)
def test_when_both_sides_fall_the_one_whose_turn_it_is_wins(side, gang_up):
    rammer = "1 HP, 1 STR, ram (d12, recoil)"
    fight = Scripted(rammer, rammer, first=side.name.lower(), gang_up=gang_up)
    fight.move(int(side), 0, int(side.other), 12)
    assert (fight[0].out, fight[1].out, fight.fight.winner) == (True, True, side)


def test_the_bench_is_passed_over():
    fight = Scripted(WALL, WALL)
    spitter, troll = (
        fight.rules.game.read(line, fight.rules)
        for line in ("9 HP, spit (2, blast, poisoned for 2 turns)", "9 HP, regenerates d4")
    )
    lined_up = line_up(fight.rules, [Member(spitter)], [Member(troll, "team")] * 2)
    fight.fight = referee.open_fight(fight.rules, lined_up, TypedDice([]))
    fight.move(0, 0, 1, 1)
    assert (fight[1].hp, fight[2].hp, conditions(fight[2])) == (7, 9, [])
    hurt = fight[1]
    fight.fight = fight.fight.with_fighter(2, parts=hurt)
    fight.move(1, 0, 0, 1).move(0, 0, 1, 1)
    assert (fight[1].hp, fight[2]) == (5, hurt)


def test_healing_an_ally():
    medic = "9 HP, mend (heals d6, ally), knit (heals d4 STR, ally, 2 uses)"
    fight = Scripted([medic, "4 HP, 9 STR"], "50 HP, hit (6)", first="b").move(2, 0, 1, 1)
    assert fight.move(0, 0, 1, 3)[1].hp == 3
    fight.move(1, 0, 2, 1).move(2, 0, 0)
    assert fight.move(0, 1, 1, 4)[1].strength == 9
    fight.move(1, 0, 2, 1).move(2, 0, 1, 1)
    assert fight.move(0, 0, 0, 5)[0].hp == 8


def test_healing_raises_nobody():
    fight = Scripted(["9 HP, mend (heals 4, ally)", FRAIL], "50 HP, hit (6)", first="b")
    fight.move(2, 0, 1).move(0, 0, 1)
    assert (fight[1].hp, fight[1].out) == (0, True)


@pytest.mark.parametrize("leader", ["1 HP, 1 STR, 3 WIL, fearless", "1 HP, 1 STR, 0 WIL"])
def test_no_morale_save_while_one_who_is_fearless_stands(leader):
    fight = Scripted("50 HP, axe (8)", [FRAIL, leader, FRAIL, FRAIL], morale="on").move(0, 0, 1)
    fight.move(2, 0, 0, 1).move(3, 0, 0, 1).move(4, 0, 0, 1)
    assert fight.move(0, 0, 2, 11).fight.winner == Side.A


@pytest.mark.parametrize(("face", "winner"), [(9, None), (10, Side.A)])
def test_morale_passes_to_the_best_wil_that_is_left(face, winner):
    party = ["9 HP, leech (10 WIL)", "9 HP, gaze (out)"]
    fight = Scripted(party, ["9 HP, 15 WIL", "9 HP, 9 WIL", "9 HP, 18 WIL"], morale="on")
    assert fight.move(0, 0, 2).move(1, 0, 4, face).fight.winner == winner


@pytest.mark.parametrize(
    ("move", "faces", "out", "dead"),
    [
        ("d8", [4, 20], True, False),
        ("d8", [8], True, True),
        ("d8, critical: dead", [4, 20], True, True),
        ("d8, critical: dead", [4, 1], False, False),
        ("d8, critical: d6 STR", [4, 20, 3], True, False),
        ("d8, critical: d6 STR", [4, 20, 4], True, True),
        ("d8, d6 STR", [4, 20], True, False),
        ("critical: dead, 2 STR", [20], True, True),
        ("d8, out, critical: dead", [1], True, False),
        ("10 WIL, critical: dead", [], True, False),
        ("10 DEX", [], True, False),
        ("6 STR", [], True, True),
    ],
)
def test_who_counts_as_dead(move, faces, out, dead):
    fight = Scripted(f"9 HP, claws ({move})", "2 HP, 6 STR").move(0, 0, 1, *faces)
    assert (fight[1].out, acts.is_dead(fight.rules, fight[1])) == (out, dead)


def test_damage_after_a_save_can_ignore_armor():
    fight = Scripted("9 HP, breath (DEX save or d12, ignores armor)", "9 HP, 3 Armor")
    assert fight.move(0, 0, 1, 20, 5)[1].hp == 4


@pytest.mark.parametrize("bombs", ["bomb (d12, once), bomb (d12, once)", "bomb (d12, twice)"])
def test_two_bombs_are_two_uses(bombs):
    assert shown(f"5 HP, {bombs}").line.endswith("WIL, bomb (d12, 2 uses)")


def test_copies_of_a_potion_are_its_uses():
    assert shown("5 HP, 2x potion (heals d6, once)").line.endswith("potion (heals d6, 2 uses)")


@pytest.mark.parametrize(
    ("weapon", "kind", "counts"),
    [
        ("magic sword (d8, fire)", "magic", True),
        ("Magic Sword (d8)", "magic", True),
        ("crossbow (d8)", "ranged", True),
        ("elbow (d8)", "ranged", False),
        ("shard (d8, ice)", "cold", True),
        ("Magic Sword (d8, fire)", "magic", True),
        ("Longbow (d8, poison)", "ranged", True),
        ("non-magic sword (d8)", "magic", False),
        ("water type, Water Gun (d6, water)", "ranged", False),
    ],
)
def test_kinds_of_a_weapon(weapon, kind, counts):
    assert (oddsmith.fight(f"5 HP, {weapon}", f"5 HP, only hurt by {kind}").win > 0) == counts


# Words


@given(st.integers(0, 2**32))
def test_a_creature_reads_back_as_it_is_written(seed):
    rules = registry.find_rules("oddish", {})
    typed = some_duelist(Random(seed)).line()
    creature = shown(typed)
    assert all("taken for a type" in each for each in creature.not_counted)
    assert shown(creature.line).line == creature.line
    before, after = (rules.game.read(line, rules) for line in (typed, creature.line))
    assert (after.moves, after.traits) == (before.moves, before.traits)


@pytest.mark.parametrize(
    "words",
    [
        *("immune to fire", "immune to mundane except silver", "only hurt by fire or magic"),
        *("resists melee", "resists all", "weak to silver", "regenerates 2", "regenerates d4"),
        *("fights on", "fearless", "immune to sleep or charm", "bolt (d6, fire, magic)"),
        *("thorn (2)", "clap (4 STR)", "leech (d4 WIL)", "sting (d6, poisoned)", "gaze (out)"),
        *("spores (asleep for 2 turns)", "song (charmed until WIL save)", "bite (d6, drain)"),
        *("wail (blast, WIL save or out)", "breath (DEX save or d12 STR)", "jolt (1 in 6 stunned)"),
        *("scald (d10, 30% burned)", "claws (d8, critical: d6 STR)", "axe (d8, critical: dead)"),
        *("potion (heals d6, once)", "mend (heals d4 STR, ally)", "tackle (d12, recoil)"),
        *("beam (d12, must rest)", "bomb (d10, 3 uses)", "rage (d8, confused, self)"),
    ],
)
def test_each_word_is_written_back_the_same(words):
    creature = shown(f"5 HP, {words}")
    assert (creature.line, creature.not_counted) == (f"5 HP, 10 STR, 10 DEX, 10 WIL, {words}", [])


@pytest.mark.parametrize(
    ("added", "ending"),
    [
        ("fearless", "bite (d8), fearless"),
        ("gaze (WIL save or out)", "bite (d8), gaze (WIL save or out)"),
        ("bite (poisoned)", "bite (d8, poisoned)"),
        ("bite (d6+d6, drain)", "bite (d6+d6, drain)"),
        ("howl (attack +1) + regenerates 2", "bite (d8), howl (attack +1), regenerates 2"),
    ],
)
def test_adding_to_a_named_creature(added, ending):
    creature = shown(f"Wolf + {added}")
    assert (creature.name, creature.line) == ("Wolf", f"5 HP, 11 STR, 14 DEX, 7 WIL, {ending}")


def test_what_is_added_counts_for_every_copy():
    assert oddsmith.fight("Poacher", "2x Wolf + immune to all", fights=50, seed=1).win == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("5 HP, sting (d6, posioned)", "'posioned'.*Did you mean 'poisoned'"),
        ("5 HP, immune to firre", "firre is unknown. Did you mean fire"),
        ("5 HP, sting (d6, 150% poisoned)", "from 1 to 100, not 150"),
        ("5 HP, sting (d6, 7 in 6 poisoned)", "from 1 to 6, not 7"),
        ("5 HP, sting (d6, poisoned for 0 turns)", "turns must be from 1"),
        ("5 HP, bomb (d10, 0 uses)", "uses must be from 1"),
        ("5 HP, leech (d4 STR, drain)", "needs a damage die or flat damage"),
        ("5 HP, touch (d6, heals 2, ally)", "both a foe and an ally"),
        ("Wolf + fearles", "Did you mean fearless"),
        ("Wolf + resits fire", "Did you mean resists fire"),
        ("Wolf + bite (drian)", "Did you mean drain"),
        ("Wolf + gaze ()", "no ability"),
        ("Wolff + fearless", "Did you mean Wolf"),
        ("5 HP, bite (d6, critical: attack +1)", "befalls its foe"),
        ("5 HP, bomb (d6, once), bomb (d8, once)", "Rename one"),
    ],
)
def test_bad_text_gives_the_cause_and_the_nearest_words(text, said):
    with pytest.raises(OddsmithError, match=said):
        oddsmith.show(text)


@pytest.mark.parametrize(
    ("conditions", "said"),
    [
        ({"bleeding": {"damge": 2}}, "Did you mean damage"),
        ({"poisond": {"damage": 2}}, "Did you mean poisoned"),
        ({"bleeding": {"ends": "CON save"}}, "\"STR save\".*not 'CON save'"),
        ({"bleeding": {"spares": ["gost"]}}, "ghost"),
        ({"drain": {"damage": 1}}, "one new word"),
    ],
)
def test_bad_house_conditions(conditions, said):
    with pytest.raises(OddsmithError, match=said):
        shown("5 HP", conditions=conditions)


@pytest.mark.parametrize("words", ["weak to sunlight", "gaze (asleep until woken)", "mindless"])
def test_what_is_not_understood_is_listed(words):
    assert shown(f"5 HP, {words}").not_counted == [words]


@pytest.mark.parametrize(
    ("words", "counted"),
    [
        ("immune to mundane, except silver", ", immune to mundane except silver"),
        ("only hurt by silver, magic or fire", ", only hurt by silver or magic or fire"),
        ("immune to fire, cold, or acid, bite (d6)", ", bite (d6), immune to fire or cold or acid"),
        ("immune to fire, fire breath (d8)", ", fire breath (d8), immune to fire"),
        ("resists melee, unless in sunlight", ""),
        ("sting (d6, STR save, poisoned)", ", sting (d6)"),
        ("sting (d6, poisoned, 30%)", ", sting (d6)"),
        ("regeneration (d6)", ""),
        ("gaze (WILL save or out)", ", gaze (WIL save or out)"),
    ],
)
def test_half_an_ability_is_not_counted(words, counted):
    before_any_guess = repr(oddsmith.show(f"5 HP, {words}")).partition("\n")[0]
    assert before_any_guess == f"5 HP, 10 STR, 10 DEX, 10 WIL{counted}"


# abilities = off.


@pytest.mark.parametrize(
    ("words", "plain"),
    [
        ("sting (d6, poisoned), regenerates 2", "sting (d6)"),
        ("leech (d6 WIL), clap (4 STR), fights on", "fist (d4)"),
        ("thorn (2), wail (WIL save or out)", "fist (d4)"),
        ("beam (d12, must rest, once), immune to all", "beam (d12)"),
        ("bite (d6, attack -1, 50% defense -1, drain)", "bite (d6, attack -1)"),
    ],
)
def test_without_abilities_only_dice_and_sure_stages_are_left(words, plain):
    off = edge_of(f"5 HP, 6 STR, {words}", options={"abilities": "off"})
    assert off == pytest.approx(edge_of(f"5 HP, 6 STR, {plain}"))
    assert off != pytest.approx(edge_of(f"5 HP, 6 STR, {words}"))


def test_without_abilities_0_wil_is_not_fearless():
    a, b = "11 HP, 6 STR, axe (d6)", "4 HP, 4 STR, 0 WIL, bite (d12)"
    how = {"first": "b", "rules": "cairn"}
    # A 1 always passes, so WIL 1 saves as WIL 0 would.
    timid = edge_of(a, b.replace("0 WIL", "1 WIL"), **how)
    assert edge_of(a, b, options={"abilities": "off"}, **how) == pytest.approx(timid)
    assert edge_of(a, b, **how) < timid
