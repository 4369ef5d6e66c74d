import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

import oddsmith

FEN = [
    ("König Frosch", "6 HP, 12 STR, 9 DEX, 8 WIL, tongue (d8, blast)"),
    ("Eel", "2 HP, 1 Armor, 6 STR, 14 DEX, 3 WIL, bite (d4)"),
]
ROWS = [
    ["Name", "HP", "Armor", "STR", "DEX", "WIL", "Attack"],
    ["König Frosch", 6, "", 12, 9, 8, "tongue (d8, blast)"],
    ["Eel", 2, 1, 6, 14, 3, "bite (d4)"],
]
PASTE = """\
=== [gen9ou] Box/Sleepers ===

Big (Nap) (Snorlax) (M) @ Leftovers  
Ability: As One (Glastrier)
EVs: 252 HP / 4 Def
Careful Nature
~ Tackle
~ Stealth Rock

Gastrodon-East (F)
- Hidden Power [Ice]

=== [gen9ou] Solo ===

Type: Null @ Eviolite
- Swords Dance
"""  # noqa: W291


def saved(text, name="file.txt", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def lines(*things, **how):
    return [(each.name, each.line) for each in oddsmith.show(*things, **how).creatures]


def joined(rows, separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_spreadsheets_as_people_save_them(separator, encoding):
    header = [" monster", "Hit_Points", "ARMOUR", "Str.", "Dexterity", "will", "Attacks"]
    rows = [["Monsters of the fen", ""], [], header, ROWS[1], [""] * 7, ROWS[2]]
    assert lines(saved(joined(rows, separator).replace("\n", "\r\n"), "fen.dat", encoding)) == FEN


@pytest.mark.parametrize(
    "text",
    [
        "Name,Stat line\n" + "".join(f'{name},"{line}"\n' for name, line in FEN),
        "".join(f'"{name}";"{line}"\n' for name, line in FEN),
        "The fen\n" + joined(FEN, "\t"),
        joined(FEN, ": "),
        joined([row[::-1] for row in FEN], "\t"),
        "```csv\n" + joined([*ROWS, ["Total", 8, 1, 18, 23, 11]], ";") + "```\n",
        joined(FEN, ": ")
        .replace("(", "（")
        .replace(")", "）")
        .replace("Eel", "\x1b[32mEel\x1b[0m"),
        "# Fen\n\n" + "".join(f"| {line} |\n" for line in joined(ROWS, " | ").splitlines()),
        "".join(f"{name}\n{line.replace('STR, ', 'STR,' + chr(10))}\n\n" for name, line in FEN),
    ],
)
def test_other_layouts(text):
    assert lines(saved(text)) == FEN


@pytest.mark.parametrize(
    ("name", "attack", "encoding"),
    [
        ("Łucznik", "łuk", "cp1250"),
        ("Жук", "жвалы", "cp1251"),
        ("Kožich", "bite", "cp1252"),
        ("Géant", "massue", "cp1252"),
        ("Élise", "club", "cp1252"),
        ("ゴブリン", "こん棒", "cp932"),
    ],
)
def test_an_old_encoding_is_read_and_named(name, attack, encoding):
    text = f"Name;HP;STR;DEX;WIL;Attack\n{name};4;11;12;9;{attack} (d8)\n"
    shown = oddsmith.show(saved(text, encoding=encoding))
    assert (shown.creatures[0].name, shown.creatures[0].moves[0].name) == (name, attack)
    assert "was read as" in shown.warnings[0]


def test_a_workbook():
    book = openpyxl.Workbook()
    for row in [["The fen"], [], *ROWS]:
        book.active.append(row)
    book.save("fen.xlsx")
    assert lines("fen.xlsx") == FEN
    book.active["C5"] = "=1+1"
    book.save("fen.xlsx")
    assert "row 5: Armor must be a whole number" in oddsmith.show("fen.xlsx").warnings[0]


def test_an_ogres_spreadsheet():
    text = "Name,Vitality,Defense Value,Attack,Damage\nImp,7,-2,+3,1\n"
    assert lines(saved(text)) == [("Imp", "7 Vitality, AC -2, attack +3, damage +1")]


def test_what_is_too_large_is_refused(cli):
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("xl/worksheets/sheet1.xml", b" " * 30_000_000)
    assert "unpacks to" in cli.refusal("show", "bomb.xlsx")
    assert "16 MB" in cli.refusal("show", saved("x" * 17_000_000))


def test_an_adventure():
    Path("mill").mkdir()
    text = """\
# The Drowned Mill

Rain falls on 3 wheels. The water heals 2 HP, but a STR save is needed.

## Miller's Shade

It weeps.

8 HP, 6 STR, 12 DEX, 15 WIL, cold hand (d8)

- Flees from **salt**.
- Critical Damage: the target loses d4 WIL.

## Cellar

**Pike**
3 HP, 10 STR, bite (d6)
"""
    saved(text, "mill/mill.md")
    saved("buy snacks", "mill/notes.txt")
    assert [name for name, _ in lines("mill")] == ["Miller's Shade", "Pike"]
    verdict = oddsmith.fight("millers shade", "Pike", roster="mill")
    assert "Flees from salt" in verdict.not_counted[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,HP,STR\nRat,2,5\nWolf,six,9\n", "HP must be a whole number"),
        ("Name,HP,STR\nRat,2,5\nWolf,1,000,9\n", "4 cells"),
        ("Rat: 2 HP, 5 STR\n\nWolf: 6 HP, X STR\n", "STR must be"),
        ("Rat: 2 HP, 5 STR\n\nWolf: 6 PH, bite (d8)\n", "no HP"),
        ("Rat\t2 HP, 5 STR\n\nWolf\tsee page 9\n", "no HP"),
    ],
)
def test_a_partly_read_file_never_fights(cli, text, cause):
    name = saved(text)
    for arguments in ([name, "vs", "Pikachu"], ["Wolf", "vs", "Rat", "--roster", name]):
        message = cli.refusal("fight", *arguments)
        assert "file.txt, line 3" in message
        assert cause in message
    assert len(cli.json("show", name)["creatures"]) == 1


def test_a_cell_may_hold_line_breaks():
    text = 'Name,HP,Notes\n"Old\nRat",2,"Bites.\n\nHides."\nBat,1,\n'
    assert [name for name, _ in lines(saved(text))] == ["Old Rat", "Bat"]


def test_an_unclosed_quote_is_not_a_long_cell(cli):
    text = 'Name,HP,Attack\nRat,2,"bite (d4)\nWolf,6,bite (d8)\n'
    assert "line 2" in cli.refusal("fight", saved(text), "vs", "Wolf")


def test_a_repeated_name_is_pointed_out():
    shown = oddsmith.show(saved("Rat: 2 HP, 5 STR\nRAT: 3 HP, 5 STR\n"))
    assert "repeats the name Rat" in shown.warnings[-1]


def test_the_dex_follows_the_conversion_table():
    snorlax, charizard = oddsmith.show("snorlax", "Charizard[Flamethrower, thundershock]").creatures
    assert (snorlax.hp, snorlax.str, snorlax.dex, snorlax.wil, snorlax.armor) == (16, 16, 8, 16, 1)
    assert [move.damage for move in charizard.moves] == ["d10", "d6"]
    odd = "Mew[Low Kick, Shell Smash, Explosion, Hydro Pump, Swagger]"
    assert lines(odd)[0][1].endswith(
        "Low Kick (d6, fighting), Shell Smash (attack +2, defense -1, self), "
        "Explosion (d12, normal, unusable), Hydro Pump (d10, water), "
        "Swagger (85% attack +2, foe, 85% confused), struggles"
    )
    assert (
        oddsmith.show("Snorlax", options={"dex_conversion": {"hp_divisor": 20}}).creatures[0].hp
        == 8
    )


def test_names_in_the_dex():
    species = {
        "farfetch'd": "Farfetch’d",
        "FLABEBE": "Flabe\u0301be\u0301",
        "nidoran♀": "Nidoran-F",
        "mr mime": "Mr. Mime",
        "Alolan Vulpix": "Vulpix-Alola",
        "Unown-B": "Unown",
    }
    assert [name for name, _ in lines(list(species))] == list(species.values())
    assert oddsmith.dex("ghost dragon").creatures[0].name == "Giratina"
    with pytest.raises(oddsmith.OddsmithError):
        oddsmith.show("Syclant")


def test_a_backup_of_teams():
    shown = oddsmith.show(saved(PASTE))
    assert [(each.name, each.team) for each in shown.creatures] == [
        ("Big (Nap)", "Sleepers"),
        ("Gastrodon-East", "Sleepers"),
        ("Type: Null", "Solo"),
    ]
    assert len(shown.warnings) == 1
    verdict = oddsmith.fight("Sleepers", "Solo", roster="file.txt", fights=50, story=True, seed=1)
    assert "Held item: Leftovers" in verdict.not_counted[0]
    assert not any(line.startswith("Gastrodon") for line in verdict.story[:4])


def test_a_kettlewright_export():
    items = [
        {"name": "Axe, notched", "tags": ["d8", "bulky"], "location": 0},
        {"name": "Shield", "tags": ["1 Armor"], "location": 0},
        {"name": "Mail", "tags": ["2 Armor"], "location": 1},
        {"name": "Rope", "tags": None, "location": 0},
    ]
    scores = {"hp": 4, "strength": 12, "dexterity": 9, "willpower": 14}
    export = saved(json.dumps({"name": "Wren", "armor": "3", "items": items, **scores}))
    assert lines(export) == [("Wren", '4 HP, 1 Armor, 12 STR, 9 DEX, 14 WIL, "Axe, notched" (d8)')]


@pytest.mark.parametrize("things", [[], ["file.txt", "2x Wolf"], ["Sable the Sorcerer", "Ghoul"]])
def test_our_toml_reads_back_the_same(cli, things):
    saved(PASTE)
    saved(cli.text("show", *things, "--toml"), "again.toml")
    assert cli.json("show", "again.toml")["creatures"] == cli.json("show", *things)["creatures"]


def test_an_encounter_file(cli):
    how = ["2x Poacher", "vs", "Wolf", "--rules", "cairn", "--set", "first=b"]
    saved(cli.text("show", *how, "--toml"), "written.toml")
    typed = 'rules = "cairn"\na = ["2x Poacher"]\nb = ["Wolf"]\n[options]\nfirst = "b"\n'
    sampled = ["--fights", "200", "--seed", "1"]
    expected = cli.json("fight", *how, *sampled)
    assert cli.json("fight", "written.toml", *sampled) == expected
    assert cli.json("fight", saved(typed), *sampled) == expected


WYRM = "12 HP, 14 STR, 9 DEX, 12 WIL"


@pytest.mark.parametrize(
    "attack", ["\n\n**Attacks:** bite (d12)", "\n\n- bite (d12)", ", bite\n(d12)", "\n- bite (d12)"]
)
def test_an_attack_set_apart_from_its_scores(attack):
    assert lines(saved(f"### Wyrm\n{WYRM}{attack}\n")) == [("Wyrm", f"{WYRM}, bite (d12)")]


def test_dice_in_prose_are_never_dropped_in_silence():
    text = f"### Wyrm\n{WYRM}\n\nIt is old.\n\nIt bites (d12) hard.\n\n- Flies\n\n## Loot\n- Gold\n"
    shown = oddsmith.show(saved(text + "- Potion: restores 6 HP\n"))
    (wyrm,) = shown.creatures
    assert wyrm.not_counted == ["It is old.", "It bites (d12) hard.", "Flies"]
    assert [each.text for each in wyrm.questions] == ["It bites (d12) hard."]


def test_a_quoted_title_is_a_plain_name():
    assert lines(saved(f"> **Wyrm**\n> {WYRM}\n")) == [("Wyrm", WYRM)]


@pytest.mark.parametrize(
    "text",
    [
        f"3x Wyrm: {WYRM}\n",
        f"## 3x Wyrm\n{WYRM}\n",
        "Name,Qty,HP,STR,DEX,WIL\nWyrm,3,12,14,9,12\n",
        f"3x Wyrm\t{WYRM}\n",
    ],
)
def test_a_head_count_in_a_file(text):
    assert lines(saved(text)) == [("Wyrm", WYRM)] * 3


@pytest.mark.parametrize(
    "name", ["3 Wyrms:", "Wyrms x3:", "**Wyrms** (3)", "Wyrms (x3) -", "## Wyrms\n(3)"]
)
def test_a_head_count_as_adventures_print_it(name):
    assert lines(f"{name} {WYRM}") == [("Wyrms", WYRM)] * 3
    assert str(oddsmith.show(f"{name} {WYRM}")).startswith("3x Wyrms")


@pytest.mark.parametrize(
    "text", ["7 Samurai:", "Seven Sisters:", "2-8 Wyrms:", "## 3 Kitchen\n## 4 Stairs\n"]
)
def test_a_number_that_may_be_no_head_count_is_asked_about(text):
    shown = oddsmith.show(f"{text} {WYRM}")
    assert len(shown.creatures) == 1
    assert "read as one creature" in shown.warnings[0]


def test_a_name_from_a_roster_points_out_its_head_count():
    shown = oddsmith.show("Wyrm", roster=saved(f"3x Wyrm: {WYRM}\n"))
    assert len(shown.creatures) == 1
    assert "write 3x Wyrm" in shown.warnings[0]


def test_our_toml_takes_a_name_as_it_is_written():
    text = f'[[creatures]]\nname = "6 Skeletons"\nstats = "{WYRM}"\n'
    assert lines(saved(text)) == [("6 Skeletons", WYRM)]


@pytest.mark.parametrize("header", ["Max HP,Current HP", "HP (max),HP (current)", "HP max,HP"])
def test_the_current_score_is_the_one_that_fights(header):
    (wyrm,) = oddsmith.show(saved(f"Name,{header},Max STR\nWyrm,12,7,14\n")).creatures
    assert (wyrm.hp, wyrm.str, wyrm.full["hp"]) == (7, 14, 12)


def test_a_mistyped_move_gets_its_own_line():
    paste = saved(PASTE.replace("Stealth Rock", "Stelth Rock"))
    shown = oddsmith.show(paste)
    assert "line 8: There is no move called 'Stelth Rock'" in shown.warnings[0]
    assert [move.name for move in shown.creatures[0].moves] == ["Tackle"]
