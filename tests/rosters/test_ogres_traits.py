"""An O.G.R.E.S. character keeps its traits wherever it is written down."""

from pathlib import Path

import pytest

from oddsmith import registry
from oddsmith.api import editing

TRAITS = [
    "when struck by melee: 2 damage",
    "rises once",
    "when it falls: save or held, 2 each turn",
    "each turn: blinded, self",
    "ambush",
    "if moonlight: regenerates 2",
]
SCORES = "6 Vitality, AC 7, attack +2, damage +0"
WISP = f"Wisp: {SCORES}, casting 50%, dart (level 1, 5 damage), {', '.join(TRAITS)}"
RULES = registry.preset("ogres")


def shown(cli, *words):
    return cli.text("show", *words, "--rules", "ogres", "--given", "moonlight")


@pytest.mark.parametrize("form", ["toml", "markdown", "html"])
def test_traits_come_back_from_each_written_form(cli, form):
    name = f"wisp.{'md' if form == 'markdown' else form}"
    if form == "html":
        shown(cli, WISP, "--html", name)
    else:
        Path(name).write_text(shown(cli, WISP, f"--{form}"))
    assert shown(cli, name).strip() == WISP


def test_a_stat_block_has_traits_apart_from_spells(cli):
    block = shown(cli, WISP, "--markdown")
    assert "**Spells:** dart (level 1, 5 damage)\n" in block
    assert "**Traits:** when struck" in block


def test_the_library_and_its_form_keep_each_trait_on_a_line(cli):
    editing.keep_paste(RULES, WISP, None, False)
    kept = editing.original("Wisp")
    fields = editing.fields_of(kept.rules, kept.creature)
    assert fields["rest"].splitlines()[-len(TRAITS) :] == TRAITS
    editing.keep_edited(kept.rules, fields | {"vitality": "9"}, "Wisp", kept.version, False)
    assert shown(cli, "Wisp").strip() == WISP.replace("6 Vitality", "9 Vitality")


@pytest.mark.parametrize(
    "lines", [f"Traits: {', '.join(TRAITS)}", "\n".join(TRAITS).replace("ambush", "Traits: Ambush")]
)
def test_a_typed_sheet_has_traits(cli, lines):
    Path("wisp.txt").write_text(f"Wisp\nVitality 6\nAC 7\n{lines}\nAttack +2\n")
    assert shown(cli, "wisp.txt").strip() == f"Wisp: {SCORES}, {', '.join(TRAITS)}"


def test_what_is_no_trait_on_a_sheet_is_a_note(cli):
    Path("wisp.txt").write_text("Wisp\nVitality 6\nAC 7\nAmbush 30%\nTraits: shy, rises once\n")
    line, *notes = shown(cli, "wisp.txt").splitlines()
    assert line.endswith("Ambush 30%, rises once")
    assert "traits: shy" in " ".join(notes)


def test_a_toml_sheet_has_traits_and_names_the_line_of_a_bad_one(cli):
    sheet = cli.text("ogres", "sheet")
    Path("ilse.toml").write_text(f"traits = {TRAITS}\n{sheet}")
    assert ", ".join(TRAITS) in shown(cli, "ilse.toml")
    Path("ilse.toml").write_text(f"\ntraits = 'when struck: dead'\n{sheet}")
    assert "line 2: O.G.R.E.S. has no 'dead'" in cli.refusal(
        "show", "ilse.toml", "--rules", "ogres"
    )
