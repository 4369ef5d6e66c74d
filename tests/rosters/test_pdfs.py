"""PDFs, as Chromium prints them and as other tools lay them out; and text copied from one."""

import re
import textwrap
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from markdown_it import MarkdownIt

import oddsmith
from oddsmith import OddsmithError
from oddsmith.rosters.formats import pdf_pages

pytestmark = pytest.mark.xdist_group("pdfs")

BOOK = """# The Drowned Mill

The river turned against the mill in the spring, and nobody has ground a sack there since then.

## 1. Yard

Behind the broken cart and the heap of rotten sacks beside the gate lie three half-starved curs.

## 2. Wheel room

The Miller of the Grey Water sits here, and d4 curs sleep around the stone at his feet.

## Bestiary

### Cur

3 HP, 1 Armor, 8 STR, 9 DEX, 6 WIL, snapping bite (d6) or scrabbling claws (d4 + d4)

- They flee whenever they are reduced to 0 HP, and are back in the yard by morning.
- Immune to poison and to cold.

### Miller of the Grey Water

6 HP, 12 STR, 10 DEX, 10 WIL, threshing flail (d8)

- Cannot be harmed by normal weapons.
- **Howl**: Anyone nearby must make a WIL save or fall unconscious.
"""
STYLES = {
    "columns": "body{columns:2;font:13pt serif}",
    "justified": "body{columns:2;font:12pt/1.5 sans-serif;text-align:justify}h1{column-span:all}",
    "typed bullets": "body{columns:2;font:12pt serif}ul{list-style:'➤ '}h3{font-size:12pt}",
}


@pytest.fixture
def printed(browser):
    page = browser.new_page()

    def printed(markdown, style=STYLES["columns"], size="A6", **how):
        body = MarkdownIt("commonmark").enable("table").render(markdown)
        page.set_content(f"<!doctype html><title>The Book</title><style>{style}</style>{body}")
        margins = dict.fromkeys(("top", "bottom", "left", "right"), "14mm")
        Path("book.pdf").write_bytes(page.pdf(format=size, margin=margins, **how))
        return "book.pdf"

    yield printed
    page.close()


def read(thing):
    shown = oddsmith.show(thing, rules="cairn")
    rooms = [(each.name, each.who) for each in shown.rooms]
    return [(each.name, each.line) for each in shown.creatures], rooms


def laid_out(*lines, trailer=""):
    """A PDF of one page, with each (x, y, size, text) printed in the order given."""
    text = "".join(f"BT /F {size} Tf {x} {y} Td ({words}) Tj ET\n" for x, y, size, words in lines)
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    page = f"/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F{font}>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page{page}>>",
        f"<</Length {len(text)}>>stream\n{text}endstream",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    whole = f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n"
    Path("page.pdf").write_bytes(whole.encode("cp1252"))
    return "page.pdf"


@pytest.mark.parametrize("style", STYLES)
def test_a_printed_adventure_reads_as_its_markdown_does(printed, style):
    expected = read(BOOK)
    assert expected[1] == [
        ("1. Yard", "3x Cur"),
        ("2. Wheel room", "Miller of the Grey Water; d4x Cur"),
    ]
    assert read(printed(BOOK, STYLES[style], "A5", display_header_footer=True)) == expected


def test_warnings_and_rooms_cite_the_page(printed):
    pages = "h2{break-before:page}"
    shown = oddsmith.show(printed(BOOK.replace("6 HP, 12", "d6+6 HP, 12"), pages, "A4"))
    assert shown.warnings[0].startswith("book.pdf, page 4: HP must")
    assert [each.place for each in shown.rooms] == ["page 2", "page 3"]


def test_the_published_adventures_survive_two_columns(printed, outside_data):
    same = total = 0
    for path in (outside_data / "cairn-adventures").glob("*.md"):
        markdown = re.sub(r"\A---.*?\n---\n", "", path.read_text("utf-8"), flags=re.S)
        given = Counter(read(path)[0])
        same += (given & Counter(read(printed(markdown, size="A4"))[0])).total()
        total += given.total()
    assert same >= 0.97 * total > 200


def test_a_title_and_bullets_that_are_printed_last_go_where_they_stand():
    pdf = laid_out(
        (50, 680, 10, "6 HP, 9 STR, 9 DEX, 9 WIL, bite \\(d6\\), claws \\(d8\\)"),
        (62, 667, 10, "Hates the light of the moon and of stars"),
        (62, 654, 10, "Immune to fire"),
        (50, 700, 16, "Night Hound"),
        (50, 667, 10, "•"),
        (50, 654, 10, "•"),
    )
    (hound,) = oddsmith.show(pdf).creatures
    assert (hound.name, hound.abilities) == ("Night Hound", ["immune to fire"])


def test_a_table_of_scores_is_read_by_its_columns():
    rows = [
        ("Name", "HP", "STR", "Attack"),
        ("Old Tom", "4", "11", "axe \\(d8\\)"),
        ("Bo", "6", "9", "bow \\(d6\\)"),
    ]
    cells = [
        (50 + 90 * x, 700 - 14 * y, 10, cell)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    ]
    assert [(it.name, it.hp) for it in oddsmith.show(laid_out(*cells)).creatures] == [
        ("Old Tom", 4),
        ("Bo", 6),
    ]


def test_a_scan_a_locked_a_cut_off_and_too_long_a_file_are_refused(cli, printed, monkeypatch):
    whole = Path(printed(BOOK)).read_bytes()
    Path("cut.pdf").write_bytes(whole[: len(whole) * 9 // 10])
    assert "cut off" in cli.refusal("prep", "cut.pdf")
    Path("junk.pdf").write_bytes(b"%PDF-1.4 nothing else %%EOF")
    assert "damaged" in cli.refusal("prep", "junk.pdf")
    keys = f"/O<{'1' * 64}>/U<{'2' * 64}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/ID[<01><01>]"
    assert "locked" in cli.refusal("prep", laid_out((50, 700, 10, "Secret"), trailer=lock))
    scan = pypdfium2.PdfDocument.new()
    scan.new_page(600, 800)
    scan.save("scan.pdf")
    assert "as a scan does" in cli.refusal("prep", "scan.pdf")
    monkeypatch.setattr(pdf_pages, "MOST_PAGES", 1)
    with pytest.raises(OddsmithError, match="over 1 pages"):
        oddsmith.show("book.pdf")


def test_a_map_in_a_folder_is_passed_over():
    Path("notes").mkdir()
    Path(laid_out((50, 700, 10, "N"))).rename("notes/map.pdf")
    Path("notes/cur.md").write_text("Cur: 3 HP, 8 STR, 9 DEX, 6 WIL, bite (d6)")
    assert "map.pdf" in oddsmith.fight("Poacher", "notes").warnings[0]


@pytest.mark.parametrize("width", range(28, 64, 5))
def test_text_that_is_copied_from_a_column_is_joined_again(width):
    lines = (re.sub(r"^#+ |\*\*", "", line).replace("- ", "• ") for line in BOOK.splitlines())
    copied = "\n".join(textwrap.fill(line, width) for line in lines if line)
    assert read(copied) == read(BOOK)


@pytest.mark.parametrize(
    "text",
    [
        "Imp: 2 HP, 5 STR, 9 DEX, 9 WIL, claw (d4)\nimmune to fire\nweak to cold",
        "Imp: 2 HP, 5 STR, 9 DEX, 9 WIL, claw (d4), immune to fire\nweak to cold",
    ],
)
def test_short_notes_in_lower_case_stay_apart(text):
    assert oddsmith.show(text).creatures[0].abilities == ["immune to fire", "weak to cold"]
