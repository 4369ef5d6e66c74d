"""Printed stat blocks read back as the same creatures."""

from pathlib import Path

import pytest
import skirmish
import tomli_w
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import oddsmith
from oddsmith import kit
from oddsmith.rosters.bundled import CHARACTERS

ODD = "4 HP, 11 STR, 12 DEX, 9 WIL, axe (d8)"
OGRES = "9 Vitality, AC 5, attack +4, attacks 2, Stealth 45%, Wisdom +2, saves +1, casting 20%"
AWKWARD = [
    *("4 Wolves", "7 Samurai", "Zombie (3)", "1. Rat", "Stats", "Wolf", "Team: Red", "Rat #"),
    *("<b>Bold</b>", "*Star* _of_ `ticks`", "[[Link]](x)", "A | B", "&amp;", "~~Gone~~", "- x"),
    *("<!-- x -->", "Back\\", "%%x%%", "Attack: bite (d6)", "Rat: 2 HP, bite (d4)", "---", "Zoë"),
]


def read_back(*things, **ruled):
    original = oddsmith.show(*things, **ruled).to_json()["creatures"]
    blocks = oddsmith.stat_blocks(*things, **ruled)
    Path("blocks.md").write_text(blocks.markdown, "utf-8")
    blocks.save_html("blocks.html")
    copies = [oddsmith.show(file, **ruled) for file in ("blocks.md", "blocks.html")]
    return [copy.to_json()["creatures"] for copy in copies], [original] * 2


def roster(*creatures):
    return tomli_w.dumps({"format": 1, "creatures": list(creatures)})


@pytest.mark.parametrize(
    "rules", ["oddish", "cairn", "ogres", kit.Rules(skirmish.GAME, "skirmish")]
)
def test_the_starters(rules):
    copies, originals = read_back(rules=rules)
    assert copies == originals


@pytest.mark.parametrize("things", [[CHARACTERS], ["3x Wolf", "2d4+1x Poacher", "Gengar L9", ODD]])
def test_sheets_head_counts_and_species(things):
    copies, originals = read_back(*things)
    assert copies == originals


@pytest.mark.parametrize("stats", [ODD, OGRES])
def test_awkward_words(stats):
    each = ({"name": word, "stats": stats, "notes": AWKWARD, "team": word} for word in AWKWARD)
    copies, originals = read_back(roster(*each))
    assert copies == originals
    page = MarkdownIt().enable("strikethrough").render(Path("blocks.md").read_text("utf-8"))
    for text in (page, Path("blocks.html").read_text("utf-8")):
        assert [
            tag for tag in ("<b>Bold", "<em>", "<code>", "<a ", "<s>", "<ol") if tag in text
        ] == []


WORDS = st.lists(st.sampled_from([*"\\`*_[]<>&#|:;.-+=()!'\"1xé ", *AWKWARD]), max_size=6).map(
    "".join
)
CREATURES = st.fixed_dictionaries(
    {
        "name": st.tuples(st.sampled_from(["", "", "d6x A", "2x 3x A"]), WORDS).map("".join),
        "notes": st.lists(WORDS, max_size=3),
        "team": st.just("") | WORDS,
        "count": st.integers(1, 3),
    }
)


@given(st.lists(CREATURES, min_size=1, max_size=4), st.sampled_from([ODD, OGRES]))
def test_any_names_notes_and_teams(creatures, stats):
    copies, originals = read_back(roster(*({**each, "stats": stats} for each in creatures)))
    assert copies == originals


@pytest.mark.parametrize("folder", ["cairn-monsters", "cairn-adventures", "teams"])
def test_other_peoples_files(outside_data, folder):
    for path in sorted((outside_data / folder).iterdir()):
        copies, originals = read_back(path)
        # A printed species has its ability's words, and no longer says where they came from.
        for creature in originals[0] if folder == "teams" else ():
            creature["readings"] = []
        assert copies == originals, path.name


def test_what_is_corrected_by_hand_counts(cli):
    Path("wolf.md").write_text(cli.text("show", "Wolf", "--markdown", "--html", "wolf.html"))
    for path in (Path("wolf.md"), Path("wolf.html")):
        path.write_text(path.read_text().replace("5 HP", "7 HP"))
        assert cli.json("show", path)["creatures"][0]["hp"] == 7


def test_markdown_that_has_grown_is_read_like_any_text():
    found = oddsmith.show(f"{oddsmith.stat_blocks('2x Wolf').markdown}\nAda: {ODD}\n")
    assert [each.name for each in found.creatures] == ["Wolf", "Wolf", "Ada"]
    assert "read like any text" in found.warnings[0]


def test_refusals(cli):
    cli.text("show", "Wolf", "--html", "wolf.html")
    page = Path("wolf.html").read_text()
    Path("cut.html").write_text(page[: page.index("</section>")])
    Path("new.html").write_text(page.replace("format 1", "format 2"))
    assert "cut short" in cli.refusal("show", "cut.html")
    assert "newer Oddsmith" in cli.refusal("show", "new.html")
    assert "Choose oddish, odd or cairn" in cli.refusal("show", "wolf.html", "--rules", "ogres")
    assert "would replace" in cli.refusal("show", "wolf.html", "--html", "wolf.html")
    assert "roll-up" in cli.refusal("show", "random party", "--markdown")
    assert "one at a time" in cli.refusal("show", "Wolf", "--markdown", "--toml")
