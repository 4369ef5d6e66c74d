"""Live fights, through the commands."""

import io
import json
from pathlib import Path

import pytest

import oddsmith

TEAM = "Snorlax\n- Tackle\n- Amnesia\n\nGengar\n- Lick\n- Taunt\n"


@pytest.fixture
def play(cli):
    return lambda command, *arguments: cli.json("play", command, "demo", *arguments)


@pytest.fixture
def sanded(play):
    """The post's example, up to Pikachu's attack."""
    play("new", "Pikachu", "vs", "Spearow", "--first", "b")
    play("move", "Spearow", "sand attack", "--faces", "1")
    play("move", "Pikachu", "growl")
    return play("move", "Spearow", "sand attack", "--faces", "3")


def test_the_posts_example_and_undo(play, sanded):
    assert sanded["creatures"][0]["accuracy"] == {"steps": 2, "result": 3, "owner": "Spearow"}
    assert play("move", "Pikachu", "thundershock", "--faces", "1,2,5,20")["winner"] == "a"
    assert play("undo")["creatures"] == sanded["creatures"]
    assert play("undo", "3")["creatures"][0]["accuracy"]["steps"] == 0


def test_the_owner_is_reminded_and_may_forget(play, sanded):
    invoked = play("move", "Pikachu", "thunder shock", "--faces", "1,2,3")
    assert invoked["creatures"][1]["hp"] == 4
    assert "Spearow can invoke the accuracy effect on Pikachu" in invoked["events"][2]
    play("undo")
    assert play("move", "Pikachu", "1", "--faces", "1,2,3", "--forget")["creatures"][1]["hp"] == 1


def test_the_owner_is_whoever_rolled_the_standing_result(play):
    play("new", "Pikachu", "vs", "3x Spearow", "--first", "b")
    for number, face in ((1, 2), (3, 5), (2, 5)):
        now = play("move", f"Spearow {number}", "sand attack", "--faces", face)
    assert now["creatures"][0]["accuracy"]["owner"] == "Spearow 3"
    assert play("remove", "Spearow 3")["creatures"][0]["accuracy"]["owner"] == "Spearow 3"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["move", "demo", "Pikachu", "thunder shock", "--faces", "1,2"], "Too few"),
        (["move", "demo", "Pikachu", "growl", "--faces", "1"], "Too many"),
        (["move", "demo", "Spearow", "peck"], "not Spearow's turn"),
        (["move", "demo", "Pikachu", "thundershok"], "thunder shock"),
        (["move", "demo", "Pikachu", "growl", "Pikachu"], "within reach"),
        (["set", "demo", "Pikachu", "hp=1", "luck=3"], "luck"),
        (["set", "demo", "Pikachu", "hp=-1"], "from 0"),
        (["undo", "demo", "9"], "from 1 to 3"),
        (["new", "Demo", "Wolf", "vs", "Wolf"], "already"),
        (["show", "dmeo"], "demo"),
        (["show", "../"], "name"),
    ],
)
def test_a_refused_step_changes_nothing(cli, play, sanded, arguments, words):
    assert words in cli.refusal("play", *arguments)
    assert play("show") == sanded


def test_pending_blows_follow_their_target_through_overrides(play):
    play("new", "2x Wolf", "vs", "Bridge Troll", "--rules", "cairn", "--faces", "1,2")
    assert play("move", "Wolf 2", "bite", "--enhanced", "--faces", "11")["pending"]
    assert play("add", "a", "Wolf")["creatures"][2]["name"] == "Wolf 3"
    now = play("skip")
    assert (now["creatures"][3]["hp"], now["waiting"]) == (2, ["Bridge Troll"])
    assert play("turn", "Wolf 3")["waiting"] == ["Wolf 3", "Bridge Troll"]


def test_the_game_master_can_end_and_reopen_a_fight(play, sanded):
    assert play("note", "Spearow", "on", "fire")["creatures"][1]["notes"] == ["on fire"]
    assert play("set", "Spearow", "str=0")["winner"] == "a"
    assert play("set", "Spearow", "str=5", "out=no")["waiting"] == ["Spearow"]
    assert play("test", "Spearow", "DEX", "--faces", "13")["events"][-1] == "Spearow fails at DEX"


def test_the_bench(play):
    Path("team.txt").write_text(TEAM)
    play("new", "team.txt", "vs", "Wolf", "--first", "a")
    assert play("move", "Snorlax", "Amnesia")["creatures"][0]["defense"] == 2
    play("skip")
    now = play("switch", "Snorlax", "Gengar")
    assert (now["creatures"][0]["defense"], now["waiting"]) == (0, ["Wolf"])
    play("skip")
    assert "game master" in play("move", "Gengar", "Taunt")["events"][0]
    play("set", "Gengar", "out=yes")
    assert play("skip")["waiting"] == ["Snorlax"]


def test_ogres_at_the_table(play):
    play("new", "Sable the Sorcerer", "vs", "Ghoul", "--first", "b")
    assert play("move", "Ghoul", "attack", "--faces", "10,10,1,1,1,1")["creatures"][0]["hp"] == 15
    checked = play("test", "Sable the Sorcerer", "arcana -45", "--faces", "10,1")
    assert "succeeds" in checked["events"][-1]
    cast = play("test", "Sable the Sorcerer", "spell", "2", "--faces", "1," * 9 + "4,5")
    assert "row 9" in cast["events"][-2]


def test_odds_from_here_are_those_of_the_same_fight_begun_there(play):
    play("new", "Wolf", "vs", "Poacher", "--first", "a")
    play("move", "Wolf", "bite", "--faces", "4")
    here = play("odds")
    fresh = oddsmith.fight("Wolf", "1 HP, 1 Armor, 10 STR, longbow (d8)", first="b")
    assert (here["win"], here["best_move"]) == (pytest.approx(fresh.win), "longbow")
    play("add", "b", "Pilgrim")
    assert play("odds", "--fights", "200")["method"] == "sampled"


@pytest.mark.parametrize(
    ("rest", "after"), [([], (1, 7)), (["--rest"], (4, 7)), (["--week"], (4, 10))]
)
def test_a_party_carries_on(cli, play, rest, after):
    play("new", "Poacher", "Pilgrim", "vs", "Wolf", "--rules", "cairn", "--first", "a")
    play("set", "Poacher", "hp=1", "str=7")
    play("set", "Pilgrim", "str=0")
    second = cli.json("play", "new", "next", "--from", "demo", *rest, "vs", "Footpad")
    poacher, pilgrim, _ = second["creatures"]
    assert ((poacher["hp"], poacher["str"]), pilgrim["out"], second["rules"]) == (
        after,
        True,
        "cairn",
    )
    sampled = cli.json("fight", "--from", "demo", *rest, "Footpad", "--seed", "1")
    alone = "{} HP, 1 Armor, {} STR, 14 DEX, bow (d8)".format(*after)
    assert sampled["win"] == pytest.approx(
        oddsmith.fight(alone, "Footpad", rules="cairn").win, abs=0.01
    )


def test_export_import_log_list_and_delete(cli, play, sanded):
    cli.text("play", "export", "demo", "demo.json")
    assert "Spearow rolls d6: the accuracy chain -> 3" in cli.text("play", "log", "demo")
    play("delete")
    assert cli.json("play", "list")["fights"] == []
    assert cli.json("play", "import", "demo.json") | {"identity": sanded["identity"]} == sanded
    assert play("undo", "2")["creatures"][0]["accuracy"]["result"] == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda export: export.update(format=7),
        lambda export: export.update(steps=[]),
        lambda export: export["fight"].update(preset="rules.py"),
        lambda export: export["steps"][0]["state"].update(waiting=[7]),
        lambda export: export["steps"][-1]["changes"].update(memory=[]),
        lambda export: export["steps"][0]["state"]["fighters"][0]["parts"].update(hp="3"),
    ],
)
def test_a_spoiled_export_is_refused(cli, play, sanded, spoil):
    export = play("export")
    spoil(export)
    Path("bad.json").write_text(json.dumps(export))
    assert "bad.json" in cli.refusal("play", "import", "bad.json", "other")
    assert len(cli.json("play", "list")["fights"]) == 1


def test_the_prompt_asks_the_owner(cli, play, sanded, monkeypatch):
    typed = "thunder shock on spearow: 1,2,3\nn\nnonsense\nnote spearow very cross\nquit\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert "Invoke? [Y/n]" in cli.text("play", "prompt", "demo")
    spearow = play("show")["creatures"][1]
    assert (spearow["hp"], spearow["notes"]) == (1, ["very cross"])


def test_the_prompt_mends_a_move_and_knows_who_switches(cli, monkeypatch):
    team = "Snorlax @ Leftovers\n- Tackle\n\nEevee\n- Tackle\n"
    cli.text("play", "new", "duo", team, "vs", "Poacher", "--first", "a")
    monkeypatch.setattr("sys.stdin", io.StringIO("switch eevee\npoacher bow eevee\n"))
    _, out, err = cli.run("play", "prompt", "duo")
    assert "Eevee steps in" in out
    assert "Did you mean longbow?" in err
