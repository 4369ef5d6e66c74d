"""Triggers and grips in a live fight: saved, undone, exported, and kept from players."""

import json
import re

import pytest

from oddsmith import OddsmithError
from oddsmith.table import changes, exchange
from oddsmith.table.records import Export
from oddsmith.table.snapshot import look

ANN = "Ann: 9 HP, 2 Armor, 10 STR, 10 DEX, 10 WIL, sword (d8)"
BO = "Bo: 9 HP, 10 STR, 10 DEX, 10 WIL, axe (d8)"
CY = "Cy: 9 HP, 10 STR, 10 DEX, 10 WIL, bow (d8)"
OOZE = (
    "Ooze: 3 HP, 4 STR, coil (1, held, d4 each turn), rust (1, armor -1), when struck: d6, "
    "rises once"
)
RULES = ("--rules", "cairn", "--set", "morale=off", "--first", "a")


@pytest.fixture
def play(cli):
    return lambda command, *words: cli.json("play", command, "t", *words)


@pytest.fixture
def tangled(play):
    """The Ooze has risen, Ann's Armor is dented, Bo is held, and Ann's blow is pending."""
    play("new", ANN, BO, CY, "vs", OOZE, *RULES)
    play("move", "Ann", "sword", "--faces", "8")
    play("skip", "--faces", "3")
    play("move", "Ooze", "rust", "Ann")
    play("skip")
    play("move", "Ooze", "coil", "Bo", "--faces", "2")
    play("move", "Ann", "sword", "--faces", "2")
    return look("t").live.fight


def test_a_fight_keeps_a_backlash_a_grip_a_rising_and_a_dent(cli, play, tangled):
    cli.text("play", "export", "t", "t.json")
    cli.text("play", "import", "t.json", "copy")
    play("skip", "--faces", "1,20")
    play("undo")
    for name in ("t", "copy"):
        assert look(name).live.fight == tangled
        cli.text("play", "skip", name, "--faces", "4,20")
        ann, bo, _, ooze = cli.json("play", "skip", name, "--faces", "3")["creatures"]
        assert (ann["armor"], ann["hp"], bo["hp"], ooze["hp"]) == (1, 9 - 1 - 3, 9 - 1 - 2 - 3, 1)
        assert "rises once" not in ooze["traits"]


def forged(edit):
    export = exchange.exported("t")
    replayed = changes.replayed(Export.model_validate(export).steps)
    steps = [step.model_copy(update={"state": state}).stored() for step, state in replayed]
    exchange.imported(json.dumps({**export, "steps": steps}), "honest")
    edit(steps[-1]["state"])
    return json.dumps({**export, "steps": steps})


def swapped(holder, key, old, new):
    text = json.dumps(holder[key])
    assert old in text
    holder[key] = json.loads(text.replace(old, new))


@pytest.mark.parametrize(
    "edit",
    [
        lambda state: swapped(state["pending"][0], "backlash", "6", "12"),
        lambda state: state["pending"][0].update(backlash=[["kill", None]]),
        lambda state: state["pending"][0].update(backlash=[["wound", -5]]),
        lambda state: state["pending"][0].update(backlash=[["health", 1]]),
        lambda state: swapped(state["fighters"][1]["parts"], "conditions", "4", "12"),
        lambda state: swapped(state["fighters"][1]["parts"], "conditions", "pierce", "heal"),
        lambda state: swapped(state["fighters"][1]["parts"], "conditions", "held", "frozen"),
        lambda state: state["fighters"][0]["parts"].update(rises_with=[99, 18]),
    ],
)
def test_a_forged_backlash_grip_or_rising_is_refused(tangled, edit):
    text = forged(edit)
    with pytest.raises(OddsmithError, match="is impossible"):
        exchange.imported(text, "copy")


def test_a_grip_outlasts_its_giver(cli, play, tangled):
    play("add", "b", "Wolf")
    play("remove", "Ooze")
    cli.text("play", "export", "t", "t.json")
    assert cli.json("play", "import", "t.json", "copy")["creatures"][1]["conditions"]


def test_nobody_pays_for_the_blow_of_one_who_has_left(play, tangled):
    play("remove", "Ann")
    assert play("skip", "--faces", "20")["creatures"][-1]["hp"] == 1


def test_a_caster_felled_by_its_own_spell_can_be_imported(cli, play):
    mara = "Mara: 10 Vitality, AC 7, attack +1, casting 500%, dart (level 1, 1 damage)"
    play(
        "new",
        mara,
        "vs",
        "Wisp: 6 Vitality, AC 7, when struck: out",
        "--rules",
        "ogres",
        "--first",
        "a",
    )
    assert play("move", "Mara", "dart", "--seed", "1")["creatures"][0]["out"]
    cli.text("play", "export", "t", "t.json")
    cli.text("play", "import", "t.json", "copy")


@pytest.mark.parametrize(("setting", "armor"), [("hp=9", 2), ("armor=2", 2), ("armor=0", 0)])
def test_dented_armor_is_back_for_the_next_fight_unless_it_was_set(
    cli, play, tangled, setting, armor
):
    play("set", "Ann", setting)
    assert (
        cli.json("play", "new", "next", "--from", "t", "vs", "Wolf")["creatures"][0]["armor"]
        == armor
    )


@pytest.mark.parametrize(
    ("a", "b", "waiting", "winner"),
    [
        ("at the start: stunned", "ambush", ["Ann"], None),
        ("at the start: stunned", "ambush, at the start: stunned for 2 turns", ["Imp"], None),
        ("fearless", "ambush, at the start: out", [], "b"),
        ("when it falls: dead", "ambush, at the start: out", [], "b"),
    ],
)
def test_an_opening_that_leaves_nobody_to_move_is_carried_on(play, a, b, waiting, winner):
    now = play("new", f"{ANN}, {a}", "vs", f"Imp: 3 HP, {b}")
    assert (now["waiting"], now["winner"]) == (waiting, winner)


@pytest.mark.parametrize("is_won", [False, True])
def test_a_latecomer_makes_its_entrance_once_as_it_joins(play, is_won):
    play("new", BO, "vs", "Imp: 3 HP", *RULES)
    if is_won:
        play("set", "Imp", "out=yes")
    assert play("add", "b", "Howler: 3 HP, at the start: 2")["creatures"][0]["hp"] == 7
    assert play("skip")["creatures"][0]["hp"] == 7


def test_a_latecomer_can_end_the_fight(play):
    play("new", BO, "vs", "Imp: 3 HP", *RULES)
    assert play("add", "a", "Gorgon: 3 HP, at the start: out")["winner"] == "a"


def test_the_game_master_is_told_that_a_setting_sets_no_burst_off(cli, play):
    play("new", BO, "vs", "Puff: 1 HP, when it falls: 3", "Wolf", *RULES)
    assert "when it falls" in play("set", "Puff", "out=yes")["warnings"][0]


def test_the_story_tells_only_of_triggers_that_reach_a_foe(play):
    imp = "Imp: 9 HP, each turn: heals 1, when struck: 30% stunned"
    play("new", BO, "vs", imp, *RULES)
    story = play("move", "Bo", "axe", "--faces", "2,31")["events"]
    assert "Imp reacts to the blow from Bo" in story
    assert not any("affects" in line for line in story)


@pytest.mark.parametrize(
    ("rules", "hero", "foe"),
    [
        (
            "odd",
            "Hero: 9 HP, 9 STR, 9 DEX, axe (9, armor -1, held, 1 each turn), when struck: 3",
            "Horror: 77 HP, 66 STR, 55 DEX, 44 WIL, 0 Armor, nip (1), regenerates 1 STR",
        ),
        (
            "ogres",
            "Hero: 9 Vitality, AC 7, attack +9, when struck: 3 damage",
            "Horror: 77 Vitality, AC 9, attack +1, saves +44, regenerates 1",
        ),
    ],
)
def test_players_are_told_none_of_a_foes_numbers(cli, play, rules, hero, foe):
    triggers = "rises once, ambush, when struck: 11% stunned, at the start: 12% blinded"
    more = "each turn: 13% weakened, each turn: heals 1, when it falls: 14% out"
    play(
        "new",
        f"{hero}, regenerates 9",
        "vs",
        f"{foe}, {triggers}, {more}",
        "--rules",
        rules,
        "--seed",
        "1",
    )
    play("set", "Horror", "hp=0" if rules == "odd" else "hp=1")
    play("set", "Hero", "hp=9")
    play("auto", "--seed", "1")
    steps = Export.model_validate(exchange.exported("t")).steps
    lines = [line for step in steps for line in step.events]
    heard = [str(line) for line in look("t").seat("phone").hears(lines)]
    for told in (
        "makes its entrance",
        "reacts to",
        "affects each foe",
        "rises again",
        "as it falls",
    ):
        assert any(told in line for line in heard)
    about_it = [line for line in heard if line.startswith("Horror") and "hits for" not in line]
    assert [line for line in about_it if re.search(r"\d", line)] == []
    assert [
        line for line in heard if re.search(r"\d\d%|(?<!Round )\b(?:77|66|55|44)\b", line)
    ] == []
