"""Use every library once, as a user would. CI runs this with the oldest versions that we allow."""

import subprocess
from pathlib import Path

import openpyxl
from pages import check_pages


def run(*arguments: str, code: int = 0) -> str:
    done = subprocess.run(["oddsmith", *arguments], capture_output=True, text=True)
    printed = done.stdout + done.stderr
    assert done.returncode == code and "Traceback" not in printed, (arguments, printed)
    return printed


book = openpyxl.Workbook()
for row in (["Name", "HP", "STR", "Attack"], ["Ada", 4, 11, "axe (d8)"]):
    book.active.append(row)
book.save("party.xlsx")
Path("giant.md").write_text("---\nname: Géant\nhp: 9\nstr: 15\n---\n- Immune to fire.\n", "cp1252")
Path("imp.pdf").write_text(
    "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj\n"
    "4 0 obj<</Length 86>>stream\n50 400 3 3 re f "
    "BT /Helv 9 Tf 60 400 Td (Imp: 2 HP, 5 STR, immune to fire) Tj ET\nendstream endobj\n"
    "trailer<</Root 1 0 R>>\n%%EOF\n"
)

assert "12.24" in run("odds", "4d6kh3", "--plot", "odds.png", "--html", "odds.html")
assert Path("odds.png").read_bytes().startswith(b"\x89PNG")
assert "10.5" in run("odds", "output 3d6")
assert "Géant" in run("library", "add", "party.xlsx", "giant.md")
assert "fire" in run("show", "imp.pdf")
assert "Solved" in run("fight", "Ada", "vs", "Géant")
assert "Sampled" in run("fight", "4x Wolf", "vs", "4x Poacher", "--fights", "50")
assert "ranks first" in run("sweep", "round-robin", "Wolf", "Poacher", "--workers", "2")
assert "Round 1" in run("play", "new", "cave", "Ada", "vs", "Wolf", "--first", "a")
assert "extends" in run("rules", "--new", "mine.toml") + Path("mine.toml").read_text()
assert "Did you mean Wolf" in run("show", "Wolff", code=2)
assert "Missing argument" in run("play", "show", code=2)
assert "Usage" in run("play", "move", "--help")
check_pages()
print("The oldest libraries work.")
