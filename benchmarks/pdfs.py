"""How long a PDF of fifty pages takes to read, beside pypdfium2 giving only its bare text."""

import shutil
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from pypdfium2 import PdfDocument
from timing import HERE, ODDSMITH, agree, duration, output, table, timed

import oddsmith

PAGES = 50
ROOM = (
    "## {0}. Chamber\n\nWater drips from the vault into a row of cracked jars, and the air smells "
    "of old smoke. Beyond the fallen pillar, d4 hill clansmen wait with their backs to the only "
    "door.\n"
)
BARE = (
    "import sys, pypdfium2\n"
    "for page in pypdfium2.PdfDocument(sys.argv[1]): page.get_textpage().get_text_range()"
)


def printed(markdown: str, path: Path) -> int:
    browser = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        style = "<!doctype html><style>body{columns:2;font:10pt serif}</style>"
        page.set_content(style + MarkdownIt("commonmark").enable("table").render(markdown))
        page.pdf(path=path, margin=dict.fromkeys(("top", "bottom", "left", "right"), "15mm"))
    return len(PdfDocument(path))


def row(folder: Path) -> list[str]:
    books = (path.read_text("utf-8") for path in sorted((HERE / "monsters").glob("*.md")))
    markdown = "\n".join(book.split("\n---\n", 1)[-1] for book in books)
    pdf, text, pages, rooms = folder / "book.pdf", folder / "book.md", 0, 0
    while pages < PAGES:
        markdown += "".join(ROOM.format(rooms + n) for n in range(1, 51))
        pages, rooms = printed(markdown, pdf), rooms + 50
    text.write_text(markdown, "utf-8")
    ours, given = (oddsmith.show(path, rules="cairn").creatures for path in (pdf, text))
    same = len({(it.name, it.line) for it in ours} & {(it.name, it.line) for it in given})
    agree("the share of creatures that are read the same", same / len(given), 1, 0.1)
    seconds, _ = timed(lambda: output(ODDSMITH, "show", pdf, "--rules", "cairn"), 3)
    bare, _ = timed(lambda: output(sys.executable, "-c", BARE, pdf), 3)
    times = [duration(seconds), duration(bare), f"{seconds / bare:.0f}"]
    return [str(pages), str(rooms), f"{same} of {len(given)}", *times]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        columns = ("Pages", "Rooms", "Creatures as in Markdown", "`show`", "Bare text", "Times")
        table(columns, [row(Path(folder))])
