"""O.G.R.E.S. sheets, in TOML and as a player types them."""

import contextlib
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith import registry
from oddsmith.errors import LimitError, OddsmithError, UnreadableError
from oddsmith.rosters.bundled import CHARACTERS
from oddsmith.rosters.ogres.sheet_lines import sheet_length
from oddsmith.rosters.ogres.toml_sheets import read_sheet
from oddsmith.rosters.ogres.typed_sheets import read_typed_sheet
from oddsmith.toml_text import parse_toml

OGRES = registry.preset("ogres")
ILSE = next(CHARACTERS.glob("ilse*")).read_text("utf-8")
MARA = "Mara Quill\nLevel 6\nVitality 20\nAC 5\nAttack +11\nStealth 45%"
MARAS_LINE = "20 Vitality, AC 5, attack +11, damage +0, level 6, Stealth 45%"


def refusal(read, *arguments):
    with pytest.raises(OddsmithError) as caught:
        read(*arguments)
    return str(caught.value)


def typed(text, first_line=1):
    lines = text.split("\n")
    assert sheet_length(lines, 0) == len(lines)
    return read_typed_sheet(lines, first_line)


def sheets_in(text):
    lines, at, found = text.split("\n"), 0, []
    while at < len(lines):
        length = sheet_length(lines, at)
        found += ["\n".join(lines[at : at + length])] if length else []
        at += length or 1
    return found


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Stealth: 45", "Use = in place"),
        ("b = { bonus: 2 }", "Use = in place"),
        ("Stealth 45", "It has no ="),
        ("b = True", "small letters"),
        ("b = yes", "true or false"),
        ("a = 2", "name is given twice"),
        ("[t]", "table is given twice"),
        ("[my saves]", "one word in brackets"),
        ("[saves", "bracket is not closed"),
        ("b = Mara O'Hara", "Put text in quotes"),
        ("b = 2d6", "Put text in quotes"),
        ("b = [rope, lamp]", "Put text in quotes"),
        ("b = { bonus = 2, tier = Primary }", "Put text in quotes"),
        ('b = "Mara', "quote is not closed"),
        ("b = 'Mara", "quote is not closed"),
        ('b = """Mara', "quote is not closed"),
        ('b = ["rope",', "bracket is not closed"),
        ("b = { bonus = 2", "bracket is not closed"),
        ('b = ["rope" "lamp"]', "Put a comma"),
        ("b = { bonus = 2 score = 3 }", "Put a comma"),
        ('b = "rope", "lamp"', "list in brackets"),
        ("b =", "Put a value"),
        ("b = 05", "without a 0"),
        ("b = 5,", "last comma"),
        ('b = "C:\\maps"', "backslash"),
        ("Hide & Seek = 45", "name in quotes"),
        ('name = "Ilse" level = 4', "line breaks"),
    ],
)
def test_a_toml_error_gives_its_line_and_its_own_fix(line, fix):
    message = refusal(parse_toml, f'[t]\na = "“x”"\n{line}\nz = 1\n', "me.toml", 11)
    assert message.startswith(f"me.toml, line 13: '{line}' ")
    assert fix in message


def test_a_fault_inside_a_list_of_several_lines():
    assert "line 3: 'lamp,' is" in refusal(parse_toml, 'a = [\n"rope",\nlamp,\n]', "x")
    assert "comma" in refusal(parse_toml, 'a = [\n"rope"\n"lamp"\n]', "x")
    assert "on one line" in refusal(parse_toml, "a = {\nb = 1\n}", "x")


@pytest.mark.parametrize(
    "text", ["a." * 10**5 + "a = 1", "a = " + "[" * 10**5, "a = " + "9" * 9999], ids=len
)
def test_toml_past_a_limit(text):
    with pytest.raises(LimitError):
        parse_toml(text, "x")


@given(st.text("ab1 =:,.[]{}\"'\\#\n“%", max_size=30))
@settings(max_examples=250)
def test_any_text_is_toml_or_refused_with_a_line(text):
    try:
        assert isinstance(parse_toml(text, "x"), dict)
    except UnreadableError as error:
        assert str(error).startswith("x, line ")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("ac = 5", "DV = 500", 5, "ac is '500'"),
        ("ac = 5", "ac = 5\nDV = 4", 6, "given twice"),
        ("melee_combat", "melee_combt", 6, "Did you mean melee_combat?"),
        ('13, bonus = 1, tier = "Secondary"', '13, bonus = 1, tier = "Main"', 16, "'Main'"),
        ("primary = 4", "", 9, "primary is missing"),
        ("vitality = 26", "", 1, "vitality is missing"),
        ("per_round = 1", "casting = 55", 28, "out of place"),
        ("Tracking = 45", 'Move Silently = "well"', 31, "Move Silently"),
    ],
)
def test_a_bad_field_gets_its_line(old, new, line, words):
    message = refusal(read_sheet, ILSE.replace(old, new), "me.toml", 101)
    assert message.startswith(f"me.toml, line {100 + line}: ")
    assert words in message


def test_the_wasted_lands_tiers():
    text = ILSE
    for ours, theirs in [
        ("rimary", "Aspect"),
        ("econdary", "Normal"),
        ("ertiary", "Disadvantaged"),
    ]:
        for word in {line for line in text.replace('"', " ").split() if line.endswith(ours)}:
            text = text.replace(word, theirs)
    assert read_sheet(text, "x") == read_sheet(ILSE, "x")


def test_an_unknown_field_is_a_note():
    sheet = read_sheet(f'fate_points = 3\ngp = 9\ngame = "Night"\nclass = "Sage"\n{ILSE}', "x")
    assert sheet.not_counted == ("fate points: 3", "gp: 9", "game: Night")


@pytest.mark.parametrize("text", [f"Spellcasting = 55\n{ILSE}", f"{ILSE}Spellcasting = 55"])
def test_spellcasting_is_casting(text):
    sheet = read_sheet(text, "x")
    assert sheet.entry("casting") == sheet.entry("Spellcasting") == ("casting", 55, True)
    assert sheet.not_counted == ("spells",)


def test_the_exact_name_of_an_entry_wins(cli):
    skills = {"Agility": 10, "Con": 20, "Pick": 30, "Pick-2": 40, "Check Traps": 50, "Traps": 60}
    skills["Spell 1"] = 70
    Path("me.toml").write_text(ILSE + "".join(f"{n} = {p}\n" for n, p in skills.items()))
    cli.text("play", "new", "night", "me.toml", "vs", "Ghoul")
    for name, percent in skills.items():
        assert cli.json("ogres", "check", name, "--sheet", "me.toml")["dice"] == percent // 10
        assert f"{percent}% is" in cli.text(
            "play", "test", "night", "Ilse the Warden", name.lower()
        )
    for roll, words in [("Pick-2 +10", "50% is"), ("Pick -2", "30% is"), ("dex", "+3 is")]:
        assert words in cli.text("play", "test", "night", "Ilse the Warden", roll)


@pytest.mark.parametrize(
    "text",
    [
        MARA,
        MARA.replace("Stealth", "Class: Thief, Stealth"),
        "Name: Mara Quill\nClass: Spy, ex\nLevel: 6\nHP: 20\nDV: 5\nAttack: +11\nStealth: 45%",
        "Name = Mara Quill\nLevel = 6\nVitality = 20\nAC = 5\nAttack = 11\nStealth = 45%",
        "Player: Sam\nName: Mara Quill, Level: 6\nVitality 20/20 AC5\n+11 to hit\nStealth (45%)",
        "Mara Quill\n\nLevel 6 Thief\n\n20 Vitality, AC 5, Attack +11\n\nSkills:\n\nStealth – 45 %",
        "Mara Quill, Level 6\nXP 1,200\nVitality 20, AC 5\nAttack bonus +11\nSkills: Stealth 45%",
    ],
)
def test_a_typed_sheet(text):
    mara = typed(text)
    assert (mara.name, OGRES.game.write(mara)) == ("Mara Quill", MARAS_LINE)
    assert mara.not_counted == mara.warnings == ()


def test_a_typed_sheet_says_all_that_a_toml_one_does():
    text = """Ilse the Warden
        Level 4
        Vitality 26
        AC 5
        Melee Combat
        Ranged Combat: yes
        Primary +4, Secondary +2, Tertiary +1
        Abilities
        STR 16 (+2) Primary
        Agility: 13 (+1), Normal
        Toughness +1 (Secondary)
        INT 9 (+0) Tertiary, WIS +0 Tertiary
        Charisma 8 (−1) Disadvantaged
        Saving throws:
        Constitution +5
        Attacks:
        Melee +6, Ranged +5
        Attacks per round: 1
        Tracking 45%"""
    assert typed(text) == read_sheet(ILSE, "x")


def test_attacks_saves_and_casting():
    sheet = typed(
        "HP 9\nAC -2\nMelee +6 (damage +3)\nRanged +5\nDamage: d6+1\nAttacks: 2\nAttacks: whip +2\n"
        "Saves +3\nSave vs magic +7\nSpellcasting 55\nAgility 30%\nPick-2 40%"
    )
    assert OGRES.game.write(sheet) == (
        "9 Vitality, AC -2, melee (attack +6, damage +3), ranged (attack +5, damage +1), "
        "whip (attack +2, damage +1), attacks 2, saves +3, Magic save +7, casting 55%, "
        'Agility 30%, "Pick-2" 40%'
    )


def test_what_is_not_counted_is_a_note():
    notes = ["STR 16", "Gear: rope, 3 torches", "Fate points 3", "Owes: Bram", "She hates ghouls."]
    sheet = typed("\n".join([MARA, *notes, "Equipment:", "sword +1", "lamp"]))
    assert sheet.not_counted == (*notes, "sword +1", "lamp")
    assert OGRES.game.write(sheet) == MARAS_LINE
    sheet = typed("Bo\nLevel 2\nThief\nHP 9\nAC 5 (leather)\nSTR +2 Primary\nMelee Combat")
    assert sheet.not_counted == (
        "AC 5 (leather)",
        "Strength checks, as no bonus is given for the primary tier",
    )
    assert (sheet.entries, sheet.attacks[0].damage) == ((), 2)
    assert sheet.warnings == ("has no attack bonus; +0 is used",)


@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        ("45%", "45", "line 16: 'Stealth 45' has no % or sign"),
        ("AC 5", "AC 5\nDV 4", "line 15: DV is given twice, here and on line 14"),
        ("45%", "45%\nstealth 50%", "line 17: stealth is given twice"),
        ("Vitality 20\n", "", "line 11: Mara Quill has no Vitality"),
        ("AC 5\n", "", "line 11: Mara Quill has no AC"),
        ("AC 5", "AC: five", "line 14: 'AC: five' needs a whole number"),
        ("Vitality", "Vitalty", "line 13: 'Vitalty 20' is not understood. Did you mean vitality?"),
        ("Vitality 20", "Vitality 0", "line 13: Vitality must be from 1"),
    ],
)
def test_a_typed_sheets_error_gives_its_line_and_cause(old, new, start):
    with pytest.raises(UnreadableError) as caught:
        typed(MARA.replace(old, new), 11)
    assert str(caught.value).startswith(start)


OTHERS = [
    "Ghoul",
    "2x Cultist",
    "Imp: 4 Vitality",
    "Zombie (3)",
    "Hunter: 12 Vitality, AC 5, attack +4",
    "Hunter\n12 Vitality, AC 5, attack +4",
    "Wolf: 6 HP, 12 STR, bite (d8)",
    "Ogre\nHP: 9\nSTR: 15\nArmor: 2\nAttack: club (d10)",
    "Pikachu @ Light Ball\nAbility: Static\nLevel: 50\nEVs: 252 HP / 4 Def\nThunderbolt",
    "Name,Vitality,AC\nImp,7,2",
    ILSE.partition("\n")[2].strip(),
]
SHEETS = [
    MARA,
    "Name: Bram\nHP: 12\n\nAC: 7\nGear: rope",
    "Guard 2\nVitality 5\nAC 9",
    "Tam - Level 3 Sage\nVitality 8, AC 9\nLore 60%",
]


@pytest.mark.parametrize(
    "other", [*OTHERS, ILSE, "Weather\nRain 50%\nFog 20%", "Eevee\nLevel: 50\nShiny: Yes"]
)
def test_what_is_no_typed_sheet(other):
    assert sheets_in(other) == []


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_sheet_is_found_whatever_surrounds_it(gap):
    shuffler = random.Random(1)
    for _ in range(200):
        blocks = shuffler.sample([*SHEETS, *OTHERS], 5)
        assert sheets_in(gap.join(blocks)) == [each for each in blocks if each in SHEETS], blocks


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_sheets_with_no_names(gap):
    sheet = "Level 2\nVitality 5\nAC 9"
    assert sheets_in(gap.join([sheet, sheet, "12 Vitality, AC 5, attack +4"])) == [sheet, sheet]


def test_no_adventure_holds_a_sheet(outside_data):
    for path in outside_data.glob("cairn-*/**/*.md"):
        lines = (
            line.strip("#-> ") for line in path.read_text("utf-8").replace("*", "").split("\n")
        )
        assert sheets_in("\n".join(lines)) == [], path


@given(st.lists(st.sampled_from([*MARA.split(), *"\n\n\n :=,()%-", "Melee", "Saves:", "STR "])))
@settings(max_examples=250)
def test_any_typed_sheet_is_refused_or_reads_back(words):
    for text in sheets_in("Bo\nHP 5\nDV 3\n" + "".join(words)):
        sheet = None
        with contextlib.suppress(UnreadableError):
            sheet = read_typed_sheet(text.split("\n"), 1)
        if sheet:
            again = OGRES.game.read(OGRES.game.write(sheet), OGRES)
            assert (again.attacks, len(again.entries)) == (sheet.attacks, len(sheet.entries))


@pytest.mark.parametrize("joint", [" ", "", ", "])
def test_a_short_sheet_reads_the_same_on_one_line(joint):
    assert OGRES.game.read(MARA.replace("\n", joint), OGRES) == typed(MARA)


@pytest.mark.parametrize("joint", [" ", ""])
@pytest.mark.parametrize(
    "text",
    [
        ILSE,
        f"{MARA}\nClimbing 30%",
        "Name: Mara\nLevel: 6\nVitality: 20\nAC: 5",
        "Mara\nLevel 6\nClass: Thief\nVitality 20\nAC 5",
        "Mara\nSTR 16\nVitality 20\nAC 5",
        "Mara\nVitality 20\nAC 5\nMelee +6",
        "Mara\nVitality 20\nAC 5\nGear: rope\nAttack +11",
    ],
)
def test_a_sheet_that_lost_its_line_breaks_is_refused(text, joint):
    assert "line breaks" in refusal(OGRES.game.read, text.replace("\n", joint), OGRES)


@pytest.mark.parametrize("name", ["Level 3 Thief", "Guard 2", "Thief Level 3:", "Imp (level 3)"])
def test_a_name_may_hold_a_level(name):
    assert OGRES.game.read(f"{name} HP 9, AC 5", OGRES).name == name.rstrip(":")


# The layouts are those of The Other Side blog. The characters are our own.
NIGHT_SHIFT = """Ned Pike
3rd level Survivor (Human)
Archetype: Reporter

Strength: 9 (0)
Dexterity: 16 (+2) S
Constitution: 7 (-1)
Intelligence: 14 (+1) P
Wisdom: 13 (+1) S
Charisma: 11 (0)

HP: 12
Alignment: Light
AC: 8

Fate Points: 1d6

Check Bonus (P/S/T): +3/+1/0
Melee bonus: 0 Ranged bonus: +2
Saves: +3 to death saves. +1 to all others.

Survivor Abilities
Stealth skills; Danger Sense (1-3); Sneak Attack +4; Read Languages 70%

Survivor Skills (3rd level)

Open Locks: 25%

Skills
Driving
Research"""
WASTED_LANDS = """Oda Marsh
Oda Marsh

Class: Sorcerer/Warrior
Level: 6
Background: Sailor (p. 12)

Abilities
Strength: 16 (+2) N
Agility: 13 (+1)
Persona: 18 (+3) A

Fate Points: 1d8
Defense Value: 4
Vitality: 31 (d8)
Degeneracy: 2
Corruption: 1

Check Bonus (A/N/D): +4/+2/+1
Melee Bonus: +2 (base) +2 +1 Touchstones
Ranged Bonus: +2 (base)
Spell Attack: +3
Saves: +2 to all Saves, +3 to Spells (Sorcerer), +1 Touchstones

Arcane Abilities
Arcana, Spellcasting (80% base + bonus)

Warrior Abilities
Combat Expertise, Melee Combat, Supernatural Attacks, Extra Attacks (x2), Tracking (35%)

Spells
1st Level: Spark, Hush (Sage), dart (5 damage)
2nd Level: hold (stunned)

Heroic/Divine Touchstones
1st Level: +1 to melee attacks
2nd Level: Smite"""


def line_of(facts):
    """The stat line of a sheet with these facts, without its Vitality, AC or a bare attack."""
    line = OGRES.game.write(typed(f"Bo\nHP 9\nAC 8\n{facts}"))
    return line.removeprefix("9 Vitality, AC 8, ").removeprefix("attack +0, damage +0, ")


def test_a_night_shift_sheet():
    ned = typed(NIGHT_SHIFT)
    assert (ned.name, ned.warnings) == ("Ned Pike", ())
    assert OGRES.game.write(ned) == (
        "12 Vitality, AC 8, melee (attack +0, damage +0), ranged (attack +2, damage +0), level 3, "
        "saves +1, Strength +0, Dexterity +3, Constitution -1, Intelligence +4, Wisdom +2, "
        "Charisma +0, Death save +3, Read Languages 70%, Open Locks 25%"
    )


def test_a_wasted_lands_sheet():
    oda = typed(WASTED_LANDS)
    assert (oda.name, oda.warnings) == ("Oda Marsh", ())
    assert OGRES.game.write(oda) == (
        "31 Vitality, AC 4, melee (attack +5, damage +2), ranged (attack +2, damage +0), "
        "attacks 2, level 6, saves +3, Strength +4, Dexterity +2, Charisma +7, Spells save +6, "
        "casting 80%, Tracking 35%, dart (level 1, 5 damage), hold (level 2, stunned)"
    )
    assert {"level 1 spells: Spark, Hush (Sage)", "2nd Level: Smite"} < set(oda.not_counted)


def test_published_sheets_in_one_file_are_shown_and_read_back(cli):
    Path("party.txt").write_text(f"{NIGHT_SHIFT}\n\n{WASTED_LANDS}\n\n{MARA}\n")
    Path("out.txt").write_text(cli.text("show", "party.txt"))
    first, again = (
        [(each["name"], each["line"]) for each in cli.json("show", file)["creatures"]]
        for file in ("party.txt", "out.txt")
    )
    assert [name for name, _ in first] == ["Ned Pike", "Oda Marsh", "Mara Quill"]
    assert again == first


@pytest.mark.parametrize(
    "top",
    [
        "Nora\n4th level Female Witch (Supernatural)*",
        "4th level Witch\nNora",
        "Nora, 4th level Witch",
        "Nora (Witch 4)",
        "Nora\nWitch 4/Sage 2",
        "Witch 4\nNora",
        "Nora\nHuman Witch, 4th level",
        "Nora\nChosen One (Human)\nLevel 4",
        "Name: Nora Class: Witch Level: 4",
    ],
)
def test_a_class_line_is_no_name(top):
    nora = typed(f"{top}\nHP: 14\nAC: 8")
    assert (nora.name, nora.level, nora.not_counted) == ("Nora", 4, ())


@pytest.mark.parametrize(
    "abilities",
    [
        "STR 16 (+2) P\nDEX 13 (+1) S\nCON 9 (0) S\nINT 8 (-1)",
        "Str 16 (+2, A) Agility 13 (+1) N Con 9 (0) (N) Int 8 (-1) D",
        "STR 16 (+2)*, DEX 13 (+1)**, CON 9 (0)**, INT 8 (-1)",
        "STR 16** (+2)\nDEX*: 13 (+1)\nCON 9 (0) *\nINT 8 (-1)",
        "Primary: Strength\nSecondary: Dex and Con\nSTR +2\nDEX +1\nCON 0\nINT -1",
    ],
)
@pytest.mark.parametrize(
    "bonuses",
    [
        "Check Bonus (P/S/T): +5/+3/+1",
        "Checks (D/N/A) +1 / +3 / +5",
        "Check Bonus: +5 Primary, +3 Secondary, +1 Tertiary",
        "Primary check bonus: +5\nSecondary +3, Tertiary +1",
    ],
)
def test_tiers(abilities, bonuses):
    checks = "Strength +7, Dexterity +4, Constitution +3, Intelligence +0"
    assert line_of(f"{abilities}\n{bonuses}") == checks


def test_asterisks_are_tiers_and_not_markdown(cli):
    marked = "STR 16 (+2)*, DEX 13 (+1)**, CON 9 (0)**"
    Path("bo.md").write_text(f"# Bo\nHP 9\nAC 8\n{marked}\nCheck Bonus: +5/+3/+1")
    assert cli.json("show", "bo.md")["creatures"][0]["entries"]["Dexterity"] == "+4"


@pytest.mark.parametrize(
    ("facts", "words"),
    [("STR +2*\nDEX +1**", "Primary or Secondary"), ("Persona: 18 (+3) Z", "'Z' after Persona")],
)
def test_a_tier_that_cannot_be_told_is_refused(facts, words):
    assert words in refusal(line_of, facts)


@pytest.mark.parametrize(
    ("facts", "line"),
    [
        ("Saves: +3 to spells", "Spells save +3"),
        ("Saves: +2 (+4 vs magic)", "saves +2, Magic save +4"),
        ("Saves: +2 to all, +4 vs poison", "saves +2, Poison save +4"),
        ("Saves: Magic +7, all others +2", "saves +2, Magic save +7"),
        ("Saves: +3 vs. poison, fear, and death", "Poison save +3, Fear save +3, Death save +3"),
        ("Saves: +1, -2 to magic saves if far from home", "saves +1"),
        ("Saves +3, Attack +2, +1 damage", "attack +2, damage +1, saves +3"),
        ("Melee: +3 (base), +2 (STR)", "melee (attack +5, damage +0)"),
        ("Melee +3 (STR +2), +5 vs undead", "melee (attack +3, damage +0)"),
        ("Melee/Ranged: +3/+2", "melee (attack +3, damage +0), ranged (attack +2, damage +0)"),
        ("Attack: +3 ranged", "ranged (attack +3, damage +0)"),
        ("Attack +2\nDamage +2 vs undead", "attack +2, damage +0"),
        ("Attack +2\nSneak Attack +4, damage +6", "attack +2, damage +0"),
        ("Attack +2\nGear:\nsword +1, damage +1\nring (saves +2)", "attack +2, damage +0"),
        ("Pistol +3, damage +1", "Pistol (attack +3, damage +1)"),
        ("Pistol: +3 to hit, 1d8+1", "Pistol (attack +3, damage +1)"),
        ("Attacks:\nWhip +1\nInitiative +2", "Whip (attack +1, damage +0), Initiative +2"),
        ("Stealth 45%\nStealth +10% in woods", "Stealth 45%"),
        ("Melee +1\nAttack +2", "attack +2, damage +0, melee (attack +1, damage +0)"),
        ("Stealth*: 45%", "Stealth 45%"),
        ("Telepathy\nCasting: 55% + 5% (Int)", "casting 60%"),
        (
            "Attack +2\nStrength +2\nMelee Combat",
            "melee (attack +2, damage +2), ranged (attack +2, damage +0), Strength +2",
        ),
        (
            "Attacks: axe +1, longbow +3\nDexterity +1\nRanged Combat",
            "axe (attack +1, damage +0), longbow (attack +3, damage +1), Dexterity +1",
        ),
    ],
)
def test_each_bonus_reaches_only_its_own_roll(facts, line):
    assert line_of(facts) == line


@pytest.mark.parametrize(
    ("pieces", "line"),
    [
        ("Melee +11", "melee (attack +11, damage +0)"),
        ("attack +1, saves +3 vs magic", "attack +1, damage +0, Magic save +3"),
        ("attack +1, damage +2 vs undead", "attack +1, damage +0"),
        ("melee +1, STR +2, Melee Combat", "melee (attack +1, damage +2), STR +2"),
    ],
)
def test_so_does_each_bonus_of_a_stat_line(pieces, line):
    bo = OGRES.game.read(f"Bo: 9 Vitality, AC 8, {pieces}", OGRES)
    assert OGRES.game.write(bo) == f"9 Vitality, AC 8, {line}"


@pytest.mark.parametrize(
    ("saves", "bonus"),
    [("+1, +4 vs death", 1), ("+4 vs spells", 4), ("+2 to Wits", 2)],
)
def test_the_save_in_a_fight(saves, bonus):
    assert typed(f"Bo\nHP 9\nAC 8\nSaves: {saves}").saves == bonus


def test_a_percentage_is_no_bonus(cli):
    cli.text("play", "new", "night", "Ilse the Warden", "vs", "Ghoul")
    for roll in ("Strength -20%", "melee -20% on AC 7"):
        assert "percentage -20%" in cli.refusal("play", "test", "night", "Ilse the Warden", roll)


@pytest.mark.parametrize(
    "health",
    ["HP: 9/14", "Vitality 9 of 14", "Max HP: 14\nCurrent HP: 9", "HP: 14 (current 9)"],
)
def test_current_and_full_vitality(health):
    bo = typed(f"Bo\n{health}\nAlignment: Dark AC: 8")
    assert (bo.vitality, bo.ac, bo.full_of("vitality")) == (9, 8, 14)


def test_a_monster_adds_its_hit_dice():
    block = "Wight\nNo. Appearing: 1-6\nAC: 6\nHit Dice: 4 (18 hp)\nSpecial: 2 attacks, chill"
    line = "18 Vitality, AC 6, attack +4, damage +0, attacks 2, saves +4"
    assert OGRES.game.write(typed(block)) == line
    assert "Roll its Hit Dice" in refusal(typed, block.replace(" (18 hp)", ""))


def test_a_sheet_may_begin_with_a_whole_stat_line():
    bo = typed("Bo\nHP 9, AC 8, Attack +1\nStrength +2\nMelee Combat")
    assert (bo.name, bo.attacks[0].damage) == ("Bo", 2)


def test_a_sheet_of_over_300_lines():
    lines = ["Bo", "Vitality 9", "Attack +1", *["Gear: rope"] * 296, "AC 8"]
    assert typed("\n".join(lines)).ac == 8
    lines.insert(3, "Gear: lamp")
    assert "300 lines" in refusal(sheet_length, lines, 0)
    assert "300 lines" in refusal(read_typed_sheet, lines, 1)


def test_toml_takes_tier_letters_and_damage():
    text = ILSE.replace('"Primary"', '"P"').replace("per_round = 1", "ranged_damage = 4")
    ilse = read_sheet(text.replace("constitution = 5", "all = 2"), "x")
    assert [attack.damage for attack in ilse.attacks] == [2, 4]
    assert (ilse.entry("Strength").value, ilse.entry("poison save").value) == (6, 2)
    assert "under [attacks]" in refusal(read_sheet, f"melee = 6\n{ILSE}", "x")


def test_a_sheet_too_long_to_open_again_starts_no_fight(cli):
    skills = (f"Lore of {a}{b} 5%" for a in "abcdefghijklm" for b in "abcdefghijklm")
    Path("bo.txt").write_text("\n".join([MARA, *skills]))
    assert "2,000" in cli.refusal("play", "new", "night", "bo.txt", "vs", "Ghoul")
    assert "No fight" in cli.text("play", "list")
