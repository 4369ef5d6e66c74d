"""What is kept is found by name, and is never lost in silence."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import open_old_library

import oddsmith
from oddsmith import catalogue, files, library
from oddsmith.api.keeping import entries_of
from oddsmith.front import asking
from oddsmith.rosters.bundled import CHARACTERS
from oddsmith.web.api_requests import FightQuestion, ShowQuestion
from oddsmith.web.wording import Browser

FIXTURES = Path(__file__).parents[1] / "fixtures"
ADA = "Ada: 4 HP, 11 STR, 12 DEX, 9 WIL, axe (d8)"
BO = "Bo: 6 HP, 1 Armor, 13 STR, 8 DEX, 10 WIL, flail (d10)"
MARA = "Mara: 12 Vitality, AC 5, attack +4, damage +2, Stealth 45%"
WIGHT = "## Wight\n8 HP, 12 STR, 9 DEX, 14 WIL, claw (d8)\n- Immune to cold.\n- Hates song.\n"
GRIM = '# No mercy.\nextends = "cairn"\n[options]\nmorale = "off"\n'
TEAM = "Pikachu\n- Thunder Shock\n\nGengar\n- Hypnosis\n- Shadow Ball\n"


def shown(*things, **ruled):
    return oddsmith.show(*things, **ruled).to_json()["creatures"]


def names():
    return [entry.name for entry in library.entries().entries]


def altered(statement):
    with closing(sqlite3.connect(files.library_path())) as database, database:
        database.execute(statement)


def python(code, **arguments):
    return subprocess.Popen([sys.executable, "-c", code], text=True, **arguments)


def test_a_name_is_found_after_rosters_and_before_the_starters():
    library.add("Wolf: 9 HP, bite (d4)")
    Path("own.txt").write_text("Wolf: 2 HP, bite (d4)")
    assert (shown("wolf")[0]["hp"], shown("Wolf", roster="own.txt")[0]["hp"]) == (9, 2)
    library.remove("WOLF")
    assert shown("Wolf")[0]["hp"] == 5


def test_a_name_works_wherever_a_starters_does(cli):
    cli.text("library", "add", ADA, BO)
    assert shown("3x Ada", "2 Adas\nBo") == 5 * shown(ADA) + shown(BO)
    assert shown("d6x Ada")[0]["head_count"] == "d6"
    assert shown("Ada + fearless")[0]["abilities"] == ["fearless"]
    assert "Did you mean Ada?" in cli.refusal("show", "Adda")
    cli.text("play", "new", "night", "Ada", "vs", "Wolf")
    added = cli.json("play", "add", "night", "a", "Bo")
    assert [each["name"] for each in added["creatures"]] == ["Ada", "Bo", "Wolf"]
    assert ShowQuestion(creatures="Ada").answer().creatures[0].hp == 4


def test_a_long_list_finds_a_name_at_its_end():
    library.add(ADA)
    text = "\n\n".join(f"It rains on day {day}." for day in range(400))
    assert shown(f"{text}\n\n2x Ada\n") == shown(f"2x {ADA}")


@pytest.mark.parametrize("when_kept", ["on", "off"])
@pytest.mark.parametrize("when_used", ["on", "off"])
def test_notes_count_as_they_would_from_the_file(when_kept, when_used):
    library.add(WIGHT, options={"abilities": when_kept})
    options = {"abilities": when_used}
    assert shown("Wight", options=options) == shown(WIGHT, options=options)
    assert bool(shown("Wight", options=options)[0]["abilities"]) == (when_used == "on")


def test_every_outside_monster_is_kept_whole(outside_data):
    folder = outside_data / "cairn-monsters"
    original = shown(folder)
    assert len(library.add(folder).added) == len(original)
    assert shown([each["name"] for each in original]) == original


@pytest.mark.parametrize("sheet", sorted(CHARACTERS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_sheet_is_kept_whole(sheet):
    Path("mine.toml").write_text(sheet.read_text("utf-8").replace('name = "', 'name = "My '))
    [name] = library.add("mine.toml").added
    assert shown(name) == shown("mine.toml")
    assert repr(oddsmith.ogres.convert(name)) == repr(oddsmith.ogres.convert("mine.toml"))


def test_a_name_of_the_other_game_selects_it(cli):
    library.add([MARA, MARA.replace("Mara", "Wolf")])
    assert cli.json("fight", "Mara", "vs", "Cultist", "--fights", 20)["rules"] == "ogres"
    assert shown("2x Wolf")[0]["vitality"] == 12
    assert "for other rules. Choose ogres" in cli.refusal("show", "Mara", "--rules", "cairn")
    assert "is Oddsmith's own" in oddsmith.show("Wolf", rules="cairn").warnings[0]


def test_a_party_keeps_its_head_counts_teams_and_additions():
    library.add(WIGHT)
    party = [f"2x {ADA}", "2d4x Wolf", TEAM, "Wight + fearless"]
    before = shown(party)
    library.add(party, name="The Band")
    library.remove("Wight")
    assert shown("the band") == before


def test_an_encounter_keeps_its_rules(cli):
    sides, ruled = ["2x", ADA, "vs", "d4x", "Wolf"], ["--rules", "cairn", "--set", "first=b"]
    cli.text("library", "add", *sides, *ruled, "--as", "Ambush")
    sampled = ["--fights", 30, "--seed", 1]
    assert cli.json("fight", "ambush", *sampled) == cli.json("fight", *sides, *ruled, *sampled)
    assert FightQuestion(a="Ambush", b="").encounter().rules.title == "cairn (first=b)"
    Path("ford.toml").write_text(cli.text("show", "Ambush", "--toml"))
    assert library.add("ford.toml").added == ["ford"]
    assert shown("ford") == shown("Ambush")


def test_house_rules_go_by_name(cli):
    Path("grim.toml").write_text(GRIM)
    Path("plain.toml").write_text('mode = "classic"\n')
    assert cli.json("library", "add", "grim.toml", "plain.toml")["added"] == ["grim", "plain"]
    Path("grim.toml").unlink()
    assert cli.json("rules", "--rules", "Grim")["name"] == "grim (morale=off)"
    assert oddsmith.rules("plain").name == "plain (mode=classic)"
    assert FightQuestion(a="Wolf", b="Wolf", rules="grim").encounter().rules.name == "grim"
    assert "Did you mean grim?" in cli.refusal("rules", "--rules", "grimm")
    assert "Give it with --rules" in cli.refusal("show", "grim")
    assert library.export().library[0].text == GRIM


def test_the_browsers_menu_offers_house_rules(client_of_this_process):
    library.add(GRIM, name="Grim")
    assert ">Grim</option>" in client_of_this_process.get("/table").text


def test_a_taken_name_needs_replace(cli):
    library.add(ADA)
    assert library.add(ADA, rules="cairn").unchanged == ["Ada"]
    stronger = ADA.replace("4 HP", "7 HP")
    assert "--replace" in cli.refusal("library", "add", BO, stronger)
    assert (names(), shown("Ada")[0]["hp"]) == (["Ada"], 4)
    assert cli.json("library", "add", stronger, "--replace")["replaced"] == ["Ada"]
    assert shown("Ada")[0]["hp"] == 7


def test_namesakes_are_numbered():
    change = library.add([ADA, ADA.replace("4 HP", "7 HP")])
    assert change.added == ["Ada", "Ada 2"]
    assert "Ada 2" in change.warnings[0]


def test_head_counts_and_teams_are_kept():
    Path("foes.txt").write_text(f"3x {ADA}\nd4x {BO}\n")
    Path("Red.txt").write_text(TEAM)
    library.add(["foes.txt", "Red.txt"])
    assert [each.name for each in oddsmith.show("Ada").creatures] == ["Ada"] * 3
    assert oddsmith.show("Bo").creatures[0].head_count == "d4"
    assert [each.team for each in oddsmith.show("Red").creatures] == ["Red"] * 2
    assert oddsmith.show("Gengar").creatures[0].moves[0].name == "Hypnosis"


def test_a_name_in_windows_latin_is_kept_as_it_was_spelt():
    Path("foes.txt").write_text("Géant: 6 HP, 12 STR, 10 DEX, 10 WIL, club (d8)\n", "cp1252")
    assert library.add("foes.txt").added == ["Géant"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "random party", "--as", "Us"], "roll-up"),
        (["add", "random party"], "roll-up"),
        (["add", "4 HP, axe (d8)"], "has no name"),
        (["add", ADA, "vs", BO], "needs a name"),
        (["add", ADA, "--as", "3x Us"], "head count"),
        (["add", ADA, "--as", " "], "from 1 to 200"),
        (["add", ADA, "Bo: d6 HP, 9 STR, axe (d8)"], "HP"),
        (["add", "code.py"], "never keeps or runs"),
        (["add", "cairn.toml"], "a preset"),
        (["add", "cairn.toml", ADA, "--as", "Us"], "by themselves"),
        (["import", "cairn.toml"], "not a library"),
        (["remove", "Ada"], "nothing called 'Ada'"),
    ],
)
def test_a_refusal_leaves_no_library(cli, arguments, message):
    Path("code.py").write_text("raise SystemExit(9)")
    Path("cairn.toml").write_text(GRIM)
    assert message in cli.refusal("library", *arguments)
    assert not Path("home").exists()


def test_looking_makes_no_library(cli):
    assert cli.json("library", "list")["entries"] == cli.json("library", "export")["library"] == []
    assert shown("Wolf")
    assert not Path("home").exists()


def test_a_form_never_names_a_file():
    Path("ada.txt").write_text(ADA)
    Path("grim.toml").write_text(GRIM)
    for name in ("ada.txt", "grim.toml"):
        with asking(Browser()), pytest.raises(oddsmith.OddsmithError, match="no creature called"):
            entries_of(name)
    with asking(Browser()):
        assert entries_of(GRIM, name="Grim")[0][0].kind == "house rules"


def test_the_limit_changes_nothing(cli, monkeypatch):
    monkeypatch.setattr(catalogue, "MOST_ENTRIES", 1)
    library.add(ADA)
    assert "at most" in cli.refusal("library", "add", BO)
    assert names() == ["Ada"]


@pytest.mark.parametrize("way", ["file", "export"])
def test_format_1_opens(way):
    open_old_library(1, way)
    assert shown("Wight")[0]["abilities"] == ["immune to cold"]
    assert [each["head_count"] for each in shown("The Band")] == [None, None, "2d4", *[None] * 3]
    assert oddsmith.fight("Ambush", fights=5).rules == "cairn (first=b)"
    assert oddsmith.rules("Grim").name == "Grim (morale=off)"
    assert shown("Mara")[0]["entries"] == {"Stealth": "45%"}


def test_an_export_imports_whole(cli, monkeypatch):
    library.import_(FIXTURES / "library-format-1.json")
    cli.text("library", "export", "all.json")
    assert cli.text("library", "export") == Path("all.json").read_text("utf-8")
    before = library.export()
    monkeypatch.setenv("ODDSMITH_HOME", "other")
    library.add("Wight: 1 HP, claw (d4)")
    assert "--replace" in cli.refusal("library", "import", "all.json")
    assert names() == ["Wight"]
    cli.text("library", "import", "all.json", "--replace")
    assert library.export() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 99', "newer Oddsmith"),
        ("8 HP", "d8 HP", "Ambush: HP must"),
        ('"kind": "encounter"', '"kind": "party"', "its kind"),
        ('"rules": "cairn"', '"rules": "code.py"', "no rules called"),
        ('"count": 2', '"count": 200', "size of a side"),
        ('"name": "Grim"', '"name": "Wight"', "Two entries"),
        ("No mercy", "No \\ud800", "not a library|valid"),
    ],
)
def test_a_spoiled_export_adds_nothing(old, new, message):
    text = (FIXTURES / "library-format-1.json").read_text("utf-8")
    Path("bad.json").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(oddsmith.OddsmithError, match=message):
        library.import_("bad.json")
    assert names() == []


@pytest.mark.parametrize("fault", ["damaged", "newer Oddsmith"])
def test_a_library_that_cannot_be_opened_stops_only_what_needs_it(cli, fault):
    library.add(ADA)
    path = files.library_path()
    if fault == "damaged":
        path.write_bytes(b"Not what it was. " * 100)
    else:
        altered("PRAGMA user_version = 99")
    before = path.read_bytes()
    [warning] = cli.json("show", "Wolf", "Poacher", "--rules", "cairn")["warnings"]
    refused = [("show", "Ada"), ("library", "list"), ("library", "add", BO)]
    for message in (warning, *(cli.refusal(*command).strip() for command in refused)):
        assert (str(path) in message, fault in message, "\n" in message) == (True, True, False)
    assert path.read_bytes() == before


def test_one_spoiled_entry_spares_the_others(cli):
    library.add([ADA, "Wolf: 9 HP, bite (d4)"])
    altered("UPDATE entries SET entry = replace(entry, '9 HP', '8 HP')")
    assert "'Wolf' is not as it was written" in cli.refusal("show", "Wolf")
    Path("foes.txt").write_text("Ada\n2x Wolf\n", "utf-8")
    told = cli.refusal("fight", "Ada", "vs", "foes.txt")
    assert f"line 2: {files.library_path()} is damaged: 'Wolf' is not" in told
    exported = library.export()
    assert ([each.name for each in exported.library], len(exported.warnings)) == (["Ada"], 1)
    assert library.add("Wolf: 9 HP, bite (d4)", replace=True).replaced == ["Wolf"]


def test_no_output_replaces_the_library(cli):
    library.add(ADA)
    shutil.copy(path := files.library_path(), "backup.db")
    for target in (path, f"{path}-journal", "backup.db"):
        assert "the library" in cli.refusal("library", "export", target)
        assert "the library" in cli.refusal("show", "Ada", "--html", target)
    assert names() == ["Ada"]


# It waits to be killed just before its commit, when SQLite has already written to the file.
STOPS_AT_COMMIT = """
import sqlite3, sys, oddsmith
class Stopping(sqlite3.Connection):
    def execute(self, statement, *values):
        if statement == "BEGIN IMMEDIATE":
            super().execute("PRAGMA cache_size = 1")
        if statement == "COMMIT" and self.total_changes:
            print("written", flush=True)
            sys.stdin.read()
        return super().execute(statement, *values)
connect = sqlite3.connect
sqlite3.connect = lambda *given, **named: connect(*given, **named, factory=Stopping)
oddsmith.library.add("\\n".join(f"Rat no{n}: 1 HP, bite (d4)" for n in range(400)))
"""


@pytest.mark.parametrize("before", [[], ["Ada"]])
def test_a_kill_in_the_midst_of_a_change_loses_only_that_change(before):
    if before:
        library.add(ADA)
    path = files.library_path()
    size = path.stat().st_size if before else 0
    with python(STOPS_AT_COMMIT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == "written\n"
        writer.kill()
        writer.wait()
    assert path.stat().st_size > size
    assert names() == before
    assert library.add(BO).added == ["Bo"]


WRITER = """
import sys, oddsmith
add = oddsmith.library.add
print("ready", flush=True)
hp = int(input())
for n in range(10):
    add(f"Rat {hp}no{n}: 1 HP, bite (d4)")
    try:
        print(*add(f"Prize no{n}: {hp} HP, bite (d4)").added, sep="")
    except oddsmith.OddsmithError as error:
        assert "replace=True" in str(error), error
"""


def test_two_writers_lose_nothing_and_one_wins_each_name():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with python(WRITER, **pipes) as one, python(WRITER, **pipes) as other:
        writers = {1: one, 2: other}
        assert [each.stdout.readline() for each in writers.values()] == ["ready\n"] * 2
        for hp, writer in writers.items():
            print(hp, file=writer.stdin, flush=True)
        won = [(name.strip(), hp) for hp, each in writers.items() for name in each.stdout]
    assert (one.returncode, other.returncode, len(names())) == (0, 0, 30)
    prizes = shown([f"Prize no{n}" for n in range(10)])
    assert sorted(won) == [(each["name"], each["hp"]) for each in prizes]
