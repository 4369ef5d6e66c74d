import contextlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsmith
from oddsmith import registry
from oddsmith.games.odd.dex.facts import all_moves
from oddsmith.rosters.odd import dex

ODDISH, OGRES = registry.preset("oddish"), registry.preset("ogres")
WOLF = "6 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, bite (d8)"


def understood(text):
    (creature,) = oddsmith.show(text).creatures
    return creature


@pytest.mark.parametrize(
    "text",
    [
        "Wolf: HP 6, Armour 1, STR 12, DEX 14, WILL 8, bite (1d8)",
        "Wolf 6hp 1 armor 12str 14dex 8cha bite (D8)",
        "Wolf HP 6 Armor 1 STR 12 DEX 14 WIL 8, d8 bite",
        "- **Wolf** 14 DEX; 8 WIL; 12 STR; 1 Armor; 6 HP; _bite_ (d8). \\",
        "**Wolf:** **HP** 6, **Armor** 1, **STR** 12, **DEX** 14, **WIL** 8, **bite** (d8)",
        "* Wolf — HP: 6 | Armor: 1 | STR: 12 | DEX: 14 | WIL: 8 | bite d8",
        "Wolf (6\u00a0HP,\u200b 1 Armor, 12 STR, 14 DEX, 8 WIL, bite (d8))",
        "Wolf\t6 Hit Protection • 1 Armor • 12 STR • 14 DEX • 8 WIL • bite [d8 damage]",
        "1. Wolf - 6 HP / 1 Armor / 12 STR / 14 DEX / 8 WIL / bite (d8)",
        "Wolf: 6 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL,\tbite (d8)",
        "Wolf: 6 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL\tbite (d8)",
        "Wolf:\t6 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, bite (d8)",
        "6 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, bite (d8)\tWolf",
        "Wolf: STR 12,DEX 14,WIL 8,6HP,Armor 1,bite(d8)",
        "Wolf: 6 HP, bite (d8), 1 Armor, 12 STR, 14 DEX and 8 WIL",
    ],
)
def test_one_wolf_many_ways(text):
    creature = understood(text)
    assert (creature.name, creature.line, creature.not_counted) == ("Wolf", WOLF, [])


@pytest.mark.parametrize(
    ("text", "damages"),
    [
        ("hooks (d6 + d8)", ["d6+d8"]),
        ("dagger (2d4) or punch (d4−1)", ["2d4", "d4-1"]),
        ("2 x fists (d8)", ["d8+d8"]),
        ("2×claws (d6), bite (d10+1)", ["d6+d6", "d10+1"]),
        ("pikes, axes or swords (d8)", ["d8"]),
        ("d12 stone fist or d6 kick", ["d12", "d6"]),
        ("growl (attack -1)", [None, "d4"]),
        ("armor spikes (d6), will drain (d8)", ["d6", "d8"]),
        ("2d6 gold coins", ["d4"]),
        ("claw x2 (d6+d8)", ["d6+d8"]),
        ("2d6 silver", ["d4"]),
        ("silver sword (d8), gold-headed cane (d4)", ["d8", "d4"]),
        ("round shield (d4), pack saddle (d6)", ["d4", "d6"]),
        ("knife (d4), healing potion (d8)", ["d4"]),
        ("sword d8 two-handed", ["d8"]),
        ("rake (d8) and maul (d10)", ["d8+d10"]),
        ("2 claws (d6) & bite (d8, poisoned), or spit (d4)", ["d6+d6+d8", "d4"]),
        ("sword (d8) and bow (d6)", ["d8", "d6"]),
        ("bite (d8) and breath (d6, blast)", ["d8", "d6"]),
        ("club (d8) and silver knife (d6)", ["d8", "d6"]),
        ("two claws (d6), 3 javelins (d6)", ["d6+d6", "d6"]),
        ("claw/claw/bite (d4/d4/d8), horns (d6, d6)", ["d4+d4+d8", "d6+d6"]),
        ("nip (d4), Cluster of d8, d6 eggs, d8 tail", ["d4", "d8"]),
        ("d4 nip, swarm of d8", ["d4"]),
        ("nip (d4), young (d6 appear), web (d8 rounds), morale (d10)", ["d4"]),
        ("bite (d6). Critical damage: loses d4 STR", ["d6"]),
    ],
)
def test_attacks(text, damages):
    assert [move.damage for move in understood(f"6 HP, 9 STR, {text}").moves] == damages


@pytest.mark.parametrize(
    ("text", "armor"),
    [
        (", chainmail (2 Armor, bulky), shield (+1 Armor)", 3),
        (", chainmail and a shield", 3),
        (", leather armor (1), helmet +1 Armor", 2),
        (", spiked shield (d4, +1 Armor)", 1),
        (", 2 Armor, chainmail (2 Armor)", 2),
        (", 0 Armor, shield (+1 Armor)", 0),
        (", Armor 2+1", 3),
        (", 1 Armor, +1 Armor (shield)", 2),
        (", 2 Armor, +1 sword (d8)", 2),
        (", cloak (+1 Armor against arrows), stone skin (+2 Armor, once)", 0),
        ("\n- Brigandine (1 Armor, bulky)\n- Rope\n- Shield (+1 Armor)", 2),
        ("\nGear: rope, plate (3 Armor)", 3),
        ("\nTreasure: plate (3 Armor)", 0),
    ],
)
def test_listed_armor_is_worn_unless_a_total_is_stated(text, armor):
    assert understood(f"Ada: 6 HP, 9 STR, axe (d8){text}").armor == armor


def test_armor_can_be_added_to_a_creature():
    assert understood("Poacher + shield (+1 Armor)").armor == 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("immune to normal weapons", ["immune to mundane"]),
        ("resists normal and silver attacks", ["resists mundane or silver"]),
        ("immune to non-magical weapons", ["immune to mundane"]),
        ("immune to normal", ["immune to normal"]),
        ("immune to steel weapons", ["immune to mundane"]),
    ],
)
def test_normal_weapons_are_no_type(typed, meant):
    assert understood(f"6 HP, 9 STR, {typed}").abilities == meant


@pytest.mark.parametrize(
    ("move", "kind", "is_of_it"),
    [
        ("flaming sword (d8)", "fire", True),
        ("Torch (d4)", "fire", True),
        ("firearm (d8)", "fire", False),
        ("icicle dagger (d6)", "cold", True),
        ("lightning spear (d8)", "electric", True),
        ("enchanted axe (d8)", "magic", True),
        ("longsword +1 (d8+1)", "magic", True),
        ("non-magical axe (d8)", "magic", False),
        ("cold iron mace (d8)", "iron", True),
        ("cold iron mace (d8)", "cold", False),
        ("Silver Fang (d8, normal)", "silver", True),
        ("Silver Wind (d8, bug)", "silver", False),
        ("iron head (d8, steel)", "iron", False),
    ],
)
def test_what_a_name_implies_does_not_depend_on_its_capitals(move, kind, is_of_it):
    (read,) = ODDISH.game.read(f"6 HP, normal type, {move}", ODDISH).moves
    assert (kind in ODDISH.kinds_of(read)) == is_of_it


@pytest.mark.parametrize(
    "scores",
    [
        "STR 14, DEX 9, WIL 10\nHP 3/6",
        "HP: 3 / 6\nSTR 14/15\nDEX 9/9\nWIL 10/10",
        "STR 14, DEX 9, WIL 10\n3 of 6 HP",
        "Max HP: 6\nCurrent HP: 3\nSTR 14, DEX 9, WIL 10",
        "STR 14, DEX 9, WIL 10\nMax HP: 3",
        "<del>9 HP</del> 3 HP, 14 STR, 9 DEX, 10 WIL, <s>axe (d8)</s>",
        "9\u0336 \u0336H\u0336P\u0336 3 HP, 14 STR, 9 DEX, 10 WIL",
    ],
)
def test_a_sheet_that_is_in_use(scores):
    creature = understood(f"# Gann\n{scores}")
    assert (creature.name, creature.hp, creature.str, creature.dex) == ("Gann", 3, 14, 9)
    assert creature.full["hp"] == (6 if "6" in scores else 3)


@pytest.mark.parametrize("name", ["Living Armor", "Will-o-Wisp", "Guard 2", "Will", "König's Dog"])
@pytest.mark.parametrize("line", [": 4 HP, 9 STR", " 4 HP, 9 STR", ": HP 4, STR 9"])
def test_names_that_look_like_scores(name, line):
    creature = understood(name + line)
    assert (creature.name, creature.hp, creature.armor, creature.wil) == (name, 4, 0, 10)


def test_a_joiner_stays_in_an_emoji_but_not_in_a_score():
    (wizard,) = oddsmith.show("🧙\u200d♀ Bo: 1\u200d2 HP, 9 STR").creatures
    assert (wizard.name, wizard.hp) == ("🧙\u200d♀ Bo", 12)


@pytest.mark.parametrize("attack", ["bite (d8", "bite ( (d8)", "bite (d8))"])
def test_a_slip_in_the_brackets_is_read_and_pointed_out(attack):
    shown = oddsmith.show(WOLF.replace("bite (d8)", attack))
    assert shown.creatures[0].line == WOLF
    assert "brackets" in shown.warnings[0]


def test_a_score_out_of_its_full_value_is_the_current_one():
    creature = understood("3/5 HP, STR 6/14, (1 Armor), 11, DEX, WIL")
    assert creature.line == "3/5 HP, 1 Armor, 6/14 STR, 11 DEX, 10 WIL"
    assert (creature.hp, creature.full["hp"], creature.not_counted) == (3, 5, ["WIL"])


def test_poison_is_only_a_type():
    assert "nobody is poisoned" in understood("6 HP, bite (d6, poison)").not_counted[0]
    assert understood("6 HP, poison type, bite (d6, poison)").not_counted == []


def test_what_is_no_rule_is_named():
    creature = understood("6 HP (12 in water), 9 STR, bow (d6, bulky), flies")
    assert (creature.hp, creature.not_counted) == (6, ["HP: 12 in water", "bow: bulky", "flies"])
    assert "no DEX or WIL" in oddsmith.show("6 HP, 9 STR").warnings[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6 HP, X STR, 18 DEX, claws (d6)", "STR"),
        ("6 HP X STR 18 DEX", "STR"),
        ("X STR, 6 HP, 9 DEX", "STR"),
        ("d6 HP, 9 STR, 9 DEX", "HP"),
        ("2d6 HP, 9 STR, 9 DEX", "HP"),
        ("3-6 HP, 9 STR, 9 DEX", "HP"),
        ("6 HP, 12.5 STR", "STR"),
        ("6 HP, 1O STR", "STR"),
        ("6 HP, ? Armor, 9 STR", "Armor"),
        ("6 HP, -2 STR", "STR"),
        ("1,000 HP, 9 STR", "no label"),
        ("6 HP, 9 STR, 7 STR", "twice"),
        ("9 STR, 9 DEX, bite (d6)", "no HP"),
        ("6 HP, bite (d6, 9 STR, claw (d4)", "brackets"),
        ("6 HP, bite (dX)", "not a die"),
        ("6 HP, bite (d9999)", "sides"),
        ("6 HP, eletric type", "electric"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(oddsmith.OddsmithError, match=words):
        oddsmith.show(text)


def test_every_move_in_the_dex_reads_back_as_it_is_written():
    for move in all_moves().values():
        creature = dex.converted(ODDISH, dex.species_named("Mew"), [move.name])
        again = ODDISH.game.read(ODDISH.game.write(creature), ODDISH)
        assert again == replace(creature, name="", not_counted=())


WORDS = [
    *'()[],:;-+x"*|/ ',
    "6",
    "12",
    " HP",
    " STR",
    "AC ",
    " Vitality",
    "d6",
    "attack",
    "or",
    "%",
]


@given(st.lists(st.sampled_from(WORDS)).map("".join), st.sampled_from([ODDISH, OGRES]))
@settings(max_examples=250)
def test_any_text_is_refused_or_reads_back(text, rules):
    text = f"5 HP, AC 3, {text}"
    rules.game.is_stat_line(text)
    creature = None
    with contextlib.suppress(oddsmith.OddsmithError):
        creature = rules.game.read(text, rules)
    if creature:
        line = rules.game.write(creature)
        assert rules.game.write(rules.game.read(line, rules)) == line
