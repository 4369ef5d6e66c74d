"""What the journal promises, tried with real processes."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from oddsmith import registry
from oddsmith.database import address_of
from oddsmith.report import scenes
from oddsmith.table import journal
from oddsmith.table.migration import migrated
from oddsmith.table.records import Heading
from oddsmith.table.snapshot import look

FIXTURES = Path(__file__).parents[1] / "fixtures"
WRITER = """
import sys
from oddsmith.errors import IllegalMoveError
from oddsmith.table import session
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput

for number in range(int(sys.argv[2])):
    try:
        session.act("demo", Action(*sys.argv[1].format(number).split(",")), DiceInput())
        print(number, flush=True)
    except IllegalMoveError:
        pass
"""
# Put before WRITER, this stops its sixth move just short of a statement, until it is killed.
HOLD = """
import sqlite3
import sys

connect, number = sqlite3.connect, None

def holding(*arguments, **how):
    def trace(statement):
        if number == 5 and statement.startswith({statement!r}):
            print("held", flush=True)
            sys.stdin.read()

    database = connect(*arguments, **how)
    database.set_trace_callback(trace)
    return database

sqlite3.connect = holding
"""


def writer(action, times, prelude=""):
    command = [sys.executable, "-c", prelude + WRITER, action, str(times)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def in_a_process(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "oddsmith", *arguments], capture_output=True, text=True
    )


@pytest.fixture
def demo(cli):
    cli.text("play", "new", "demo", "Wolf", "vs", "Poacher", "--first", "a")
    return journal.path_of("demo")


def actions(cli):
    return [step["action"] for step in cli.json("play", "export", "demo")["steps"][1:]]


@pytest.mark.parametrize("statement", ["BEGIN", "INSERT", "UPDATE", "COMMIT"])
def test_an_acknowledged_move_survives_a_kill(cli, demo, statement):
    with writer("set,Wolf,hp={}", 6, HOLD.format(statement=statement)) as process:
        said = [process.stdout.readline().strip() for _ in range(6)]
        process.kill()
    assert said == ["0", "1", "2", "3", "4", "held"]
    assert [action["what"] for action in actions(cli)] == [f"hp={hp}" for hp in range(5)]
    assert cli.json("play", "skip", "demo")["creatures"][0]["hp"] == 4


def test_two_writers_lose_nothing(cli, demo):
    for process in [writer("set,Wolf,hp={}", 40), writer("set,Poacher,hp={}", 40)]:
        assert len(process.communicate()[0].split()) == 40
    assert len(actions(cli)) == 80
    assert [each["hp"] for each in cli.json("play", "show", "demo")["creatures"]] == [39, 39]


def test_two_writers_cannot_both_make_one_move(cli, demo):
    racers = [writer("skip,Wolf", 20) for _ in range(2)]
    assert sum(len(process.communicate()[0].split()) for process in racers) == 1
    assert len(actions(cli)) == 1


def newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 7")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (newer, "newer Oddsmith"),
        (lambda path: path.write_bytes(b"my shopping list" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"5 HP", b"6 HP")), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(cli, demo, spoil, words):
    spoil(demo)
    before = demo.read_bytes()
    refused = in_a_process("play", "skip", "demo")
    assert refused.returncode == 2
    assert words in refused.stderr
    assert words in cli.json("play", "list")["warnings"][0]
    cli.refusal("play", "new", "demo", "Wolf", "vs", "Wolf")
    assert demo.read_bytes() == before


def bring_in(cli, fixture, name):
    if fixture.endswith("json"):
        cli.text("play", "import", FIXTURES / fixture)
    else:
        journal.path_of(name).parent.mkdir(parents=True)
        shutil.copy(FIXTURES / fixture, journal.path_of(name))


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_1_still_opens(cli, kept_as):
    bring_in(cli, f"format-1.{kept_as}", "old")
    now = cli.json("play", "show", "old")
    pikachu, _, spearow = now["creatures"]
    assert pikachu["accuracy"] == {"steps": 1, "result": 3, "owner": "Spearow"}
    assert (spearow["notes"], now["pending"]) == (["soaked"], ["Poacher's 4 on Spearow"])
    assert cli.json("play", "move", "old", "Pikachu", "growl", "--faces", "20")["winner"] == "a"
    assert cli.json("play", "undo", "old", "4")["waiting"] == ["Spearow"]


def version_of(name):
    with closing(sqlite3.connect(journal.path_of(name))) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_a_format_1_file_is_untouched_until_a_step_is_made(cli):
    bring_in(cli, "format-1.sqlite3", "old")
    for command in ("show", "log", "export", "odds"):
        cli.text("play", command, "old")
    cli.refusal("play", "move", "old", "Pikachu", "dance")
    assert journal.path_of("old").read_bytes() == (FIXTURES / "format-1.sqlite3").read_bytes()
    before = cli.json("play", "export", "old")
    cli.text("play", "note", "old", "Pikachu", "wet")
    cli.text("play", "undo", "old")
    assert version_of("old") == before["format"] == 6
    assert cli.json("play", "export", "old") == before


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_1_goes_on_without_abilities(cli, kept_as):
    bring_in(cli, f"format-1-abilities.{kept_as}", "older")
    for _ in range(2):
        now = cli.json("play", "move", "older", "Adder", "fang", "--faces", "2")
        assert (now["creatures"][1]["hp"], now["creatures"][1]["conditions"]) == (7, [])
        assert "abilities=off" in now["rules"]
        cli.text("play", "undo", "older")
    cli.text("play", "export", "older", "older.json")
    assert "abilities=off" in cli.json("play", "import", "older.json", "copy")["rules"]


def test_the_fight_after_one_of_format_1_counts_abilities(cli):
    bring_in(cli, "format-1-abilities.sqlite3", "older")
    foe = "Troll: 9 HP, club (d8), regenerates 2"
    now = cli.json("play", "new", "next", "--from", "older", "vs", foe)
    assert now["creatures"][1]["traits"] == ["regenerates 2"]
    cli.text("play", "new", "chosen", "Wolf", "vs", "Wolf", "--set", "abilities=off")
    now = cli.json("play", "new", "last", "--from", "chosen", "vs", foe)
    assert now["creatures"][1]["traits"] == []


@pytest.mark.parametrize("preset", ["odd", "ogres"])
def test_abilities_are_turned_off_only_where_a_game_has_them(preset):
    blank = dict.fromkeys(("name", "created", "rules_name"), "")
    heading = Heading(**blank, preset=preset, options={}, set_options=[], coded=[])
    has_them = "abilities" in registry.preset(preset).known_options
    abilities = {"abilities": "off"} if has_them else {}
    fallen = {"fallen": "live"} if registry.preset(preset).knows_death else {}
    assert migrated(heading, 1).options == {"switching": "off", **abilities, **fallen}
    assert migrated(heading, 2).options == migrated(heading, 4).options == fallen
    assert migrated(heading, 5) == heading


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_2_still_opens(cli, kept_as):
    bring_in(cli, f"format-2.{kept_as}", "bog")
    now = cli.json("play", "show", "bog")
    witch, _, troll = now["creatures"]
    assert [(c["name"], c["ends"]) for c in troll["conditions"]] == [("bleeding", "2 turns")]
    assert [move["uses_left"] for move in witch["moves"][:2]] == [1, 0]
    assert (troll["hp"], now["pending"]) == (10, ["Witch's 5 on Troll"])
    # 5 lands, the 30% comes up, a DEX save fails for 3 STR, and a STR save passes. Then the troll
    # regains 1, and takes 1 from burning and 2 from bleeding.
    troll = cli.json("play", "skip", "bog", "--faces", "30,20,3,1")["creatures"][2]
    assert (troll["hp"], troll["str"]) == (3, 11)
    assert [each["name"] for each in troll["conditions"]] == ["burned", "bleeding"]


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_3_still_opens(cli, kept_as):
    bring_in(cli, f"format-3.{kept_as}", "ford")
    now = cli.json("play", "show", "ford")
    assert [(each["hp"], each["notes"]) for each in now["creatures"]] == [(2, ["wet"]), (4, [])]
    if kept_as == "sqlite3":
        assert (now["veiled"], now["redo"]) == (True, "Spearow is noted: cross")
        assert cli.json("play", "answer", "ford", "no")["creatures"][1]["hp"] == 2
        cli.text("play", "undo", "ford")
    assert cli.json("play", "undo", "ford", "2")["creatures"][0]["hp"] == 3


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_4_still_opens(cli, kept_as):
    bring_in(cli, f"format-4.{kept_as}", "gate")
    now = look("gate", story=-1)
    whole, players = (scenes.log(now, device) for device in (None, "anybody"))
    for line in ("Ogre takes 4: 73 HP left", "Ogre is noted: a queen", "Undone by the game master"):
        assert line in whole
    assert ("Ogre is hurt" in players, "73" in players, "queen" in players) == (True, False, False)
    assert "Imp takes 1: 5 HP left" in players
    if kept_as == "sqlite3":
        assert now.seat("phone").taken.plays == ["Ann"]
        assert cli.json("play", "answer", "gate", "3")["creatures"][0]["hp"] == 0


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_5_still_opens(cli, kept_as):
    bring_in(cli, f"format-5.{kept_as}", "ford")
    ada, bo, cy, _ = cli.json("play", "show", "ford")["creatures"]
    assert [each["state"] for each in (ada, bo, cy)] == ["critically wounded", "dead", "fled"]
    assert cli.json("play", "undo", "ford")["creatures"][2]["state"] == "in play"


@pytest.mark.parametrize("kept_as", ["sqlite3", "json"])
def test_format_6_still_opens(cli, kept_as):
    bring_in(cli, f"format-6.{kept_as}", "inn")
    results = cli.json("play", "results", "inn")
    assert (results["rolls"], results["successes"], results["classic"]) == (2, 1, 0.65)
    assert results["remarks"] == [{"fight": "inn", "by": "Hunter", "text": "Pools feel slow"}]
    assert cli.json("play", "add", "inn", "b", "Ghoul", "--seed", "1")["round"] == 1


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE fight SET heading = replace(heading, 'demo', CAST(x'ff' AS TEXT))",
        "UPDATE fight SET heading = '{}'",
        "UPDATE fight SET heading = replace(heading, 'oddish', 'chess')",
        "UPDATE fight SET heading = replace(heading, '\"pool\"', '[]')",
        "UPDATE fight SET revision = 'many'",
        "UPDATE desk SET desk = replace(desk, 'Wolf', 'Wulf')",
        "DELETE FROM desk",
        "UPDATE steps SET crc = CAST(x'ff' AS TEXT)",
        "UPDATE steps SET step = replace(step, 'Wolf', CAST(x'ff' AS TEXT))",
    ],
)
def test_one_damaged_fight_does_not_hide_the_others(cli, demo, change, client_of_this_process):
    cli.text("play", "new", "sound", "Wolf", "vs", "Poacher")
    with closing(sqlite3.connect(demo)) as database, database:
        database.execute(change)
    assert f"{demo} is damaged" in cli.refusal("play", "show", "demo")
    listed = cli.json("play", "list")
    assert [fight["name"] for fight in listed["fights"]] == ["sound"]
    assert f"{demo} is damaged" in listed["warnings"][0]
    page = client_of_this_process.get("/table").text
    assert "/table/sound" in page
    assert "is damaged" in page


def test_a_commit_asks_for_a_full_sync(demo):
    with journal.opened("demo", writing=True) as book:
        assert book._database.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_windows_share_is_addressed_without_a_host():
    assert address_of(PureWindowsPath(r"\\nas\my games\f")) == "file:////nas/my%20games/f"
    assert address_of(PureWindowsPath(r"C:\games\f")) == "file:///C:/games/f"
