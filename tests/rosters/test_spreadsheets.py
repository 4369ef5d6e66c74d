"""Tables and workbooks are read as their authors see them."""

import re
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

import oddsmith

HEADER = ["Name", "HP", "Armor", "STR", "DEX", "WIL", "Attack"]
RAT, EEL = ["Rat", 2, 1, 5, 12, 6, "bite (d4)"], ["Eel", 3, None, 7, 14, 4, "jolt (d6)"]
RAT_LINE = "Rat: 2 HP, 1 Armor, 5 STR, 12 DEX, 6 WIL, bite (d4)"
EEL_LINE = "Eel: 3 HP, 7 STR, 14 DEX, 4 WIL, jolt (d6)"


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows or (HEADER, RAT, EEL):
        sheet.append(row)
    return sheet


def show(table, rules="cairn"):
    if isinstance(table, str):
        Path("table.txt").write_text(table)
        return oddsmith.show("table.txt", rules=rules)
    table.parent.save("table.xlsx")
    return oddsmith.show("table.xlsx", rules=rules)


def lines(shown):
    return [f"{each.name}: {each.line}" for each in shown.creatures]


def test_a_merged_score_is_in_every_cell_that_it_covers():
    sheet = sheet_of()
    sheet.merge_cells("C2:C3")
    sheet.merge_cells("D3:E3")
    assert lines(show(sheet)) == [RAT_LINE, "Eel: 3 HP, 1 Armor, 7 STR, 7 DEX, 4 WIL, jolt (d6)"]


def test_merged_titles_banners_and_headers():
    above = ["Name", "HP", "Armor", "Scores", None, None, "Attacks"]
    below = [None, None, None, "STR", "DEX", "WIL"]
    sheet = sheet_of(["The fen"], above, below, ["Vermin"], [*RAT, "claw (d6)", "Shy"])
    for cells in ("A1:H1", "A2:A3", "B2:B3", "C2:C3", "D2:F2", "G2:H3", "A4:H4"):
        sheet.merge_cells(cells)
    sheet["I3"] = "Notes"
    shown = show(sheet)
    assert lines(shown) == [f"{RAT_LINE}, claw (d6)"]
    assert all("no creature uses" in warning for warning in shown.warnings)


def test_a_creature_merged_over_its_attacks_is_one_creature():
    sheet = sheet_of(HEADER, RAT, [*[None] * 6, "claw (d6)"], EEL)
    for column in "ABCDEF":
        sheet.merge_cells(f"{column}2:{column}3")
    assert lines(show(sheet)) == [f"{RAT_LINE}, claw (d6)", EEL_LINE]


def test_what_is_hidden_is_left_out_and_named():
    sheet = sheet_of()
    sheet.row_dimensions[3].hidden = True
    sheet.column_dimensions.group("C", "C", hidden=True)
    sheet.parent.copy_worksheet(sheet).sheet_state = "hidden"
    shown = show(sheet)
    assert lines(shown) == [RAT_LINE.replace("1 Armor, ", "")]
    for words in ("1 hidden row left out: 3 (Eel)", "column left out: C (Armor)", "it is hidden"):
        assert words in " ".join(shown.warnings)


def test_what_is_struck_through_is_left_out():
    sheet = sheet_of()
    sheet["A3"].font = sheet["C2"].font = Font(strike=True)
    sheet["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "9"), " 2")
    markdown = (
        f"| {' | '.join(HEADER)} |\n{'|-' * 7}|\n"
        "| Rat | ~~9~~ 2 | ~~1~~ | 5 | 12 | 6 | bite (d4) |\n"
        "| ~~Eel~~ | 3 | | 7 | 14 | 4 | jolt (d6) |\n"
    )
    for shown in map(show, (sheet, markdown)):
        assert lines(shown) == [RAT_LINE.replace("1 Armor, ", "")]
        assert "is struck through" in shown.warnings[0]


@pytest.mark.parametrize(
    ("cell", "value", "form", "words"),
    [
        ("B2", 4.5, "0", "5 HP"),
        ("B2", 0.1 * 3 * 20, "General", "6 HP"),
        ("B2", 7, '0 "HP"', "7 HP"),
        ("B2", 7, '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_)', "7 HP"),
        ("B2", date(2025, 3, 6), "m/d", "3/6 HP"),
        ("B2", date(2025, 6, 3), "d/m", "3/6 HP"),
        ("B2", "3 / 6", "@", "3/6 HP"),
        ("H2", 8, '"d"0', "bite (d8)"),
        ("I2", True, "General", "detachment"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(cell, value, form, words):
    sheet = sheet_of([*HEADER, "Damage", "Detachment"], [*RAT[:-1], "bite", "d4", False])
    sheet[cell] = value
    sheet[cell].number_format = form
    (line,) = lines(show(sheet))
    assert words in line
    assert ("detachment" in line) == (words == "detachment")


def test_a_percentage_and_a_negative_number():
    sheet = sheet_of(["Name", "Vitality", "AC", "Casting"], ["Hag", 9, -2, 0.45])
    sheet["C2"].number_format, sheet["D2"].number_format = "+0;\\-0", "0%"
    typed = "Hag: 9 Vitality, AC -2, casting 45%"
    assert lines(show(sheet, "ogres")) == lines(oddsmith.show(typed, rules="ogres"))


@pytest.mark.parametrize(
    ("cell", "value", "words"),
    [
        ("B3", date(2025, 3, 6), "HP is the date '2025-03-06'"),
        ("B3", "6-Mar", "HP is the date '6-Mar'"),
        ("H3", date(2025, 1, 4), "Count is the date"),
        ("H3", "2-8", "like d6+1 or 2d4"),
        ("G3", "#REF!", "Attack is '#REF!'"),
        ("G3", "=G2", "a formula with no result"),
    ],
)
def test_a_spreadsheets_accident_is_refused(cell, value, words):
    sheet = sheet_of([*HEADER, "Count"], RAT, EEL)
    sheet[cell] = value
    shown = show(sheet)
    assert lines(shown) == [RAT_LINE]
    assert words in shown.warnings[0]


def test_a_formula_whose_result_is_empty_is_a_blank():
    sheet = sheet_of()
    sheet["C3"] = '=""'
    sheet.parent.save("typed.xlsx")
    with zipfile.ZipFile("typed.xlsx") as typed, zipfile.ZipFile("worked.xlsx", "w") as worked:
        for name in typed.namelist():
            worked.writestr(name, re.sub(rb'<c r="C3"', rb'\g<0> t="str"', typed.read(name)))
    assert lines(oddsmith.show("worked.xlsx")) == [RAT_LINE, EEL_LINE]


@pytest.mark.parametrize(("count", "rolled"), [("2d4 + 1", "2d4+1x"), ("1-6", "d6x"), ("２", "2x")])
def test_a_count_is_a_number_or_dice(cli, count, rolled):
    Path("rats.csv").write_text(f"Name,Count,HP\nRat,{count},2\n")
    assert cli.text("show", "rats.csv").startswith(f"{rolled} Rat: 2 HP")


@pytest.mark.parametrize("kind", ["markdown", "tabs", "commas", "workbook"])
@pytest.mark.parametrize(
    ("last", "cell", "over", "ending", "notes"),
    [
        ("Attack", "bite (d4)", "claw (d6)", "bite (d4), claw (d6)", []),
        ("Detachment", "no", "Shy", "WIL", ["Shy"]),
    ],
)
def test_a_cell_past_the_header_is_used_or_named(kind, last, cell, over, ending, notes):
    rows = [["Name", "HP", last], ["Rat", "2", cell, over]]
    table = {
        "markdown": "| {} |\n|-|-|-|\n| {} |\n".format(*map(" | ".join, rows)),
        "tabs": "\n".join(map("\t".join, rows)),
        "commas": "\n".join(map(",".join, rows)),
        "workbook": sheet_of(*rows),
    }
    (rat,) = show(table[kind]).creatures
    assert rat.line.endswith(ending)
    assert rat.not_counted == notes


def test_words_past_the_last_score_are_a_note():
    (rat,) = show(sheet_of(["Name", "HP"], ["Rat", 2, *[None] * 300, "Shy"])).creatures
    assert rat.not_counted == ["Shy"]


def test_a_comma_in_brackets_needs_no_quotes():
    (rat,) = show("Name,Attack,HP\nRat,spit (d4, blast),2\n").creatures
    assert (rat.hp, rat.line.endswith("spit (d4, blast)")) == (2, True)
