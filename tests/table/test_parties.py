"""Fleeing and traps at the table, and a party that lives on in the library."""

import pytest

import oddsmith

ADA = "Ada: 6 HP, 12 STR, 10 DEX, 10 WIL, axe (d8), potion (heals 2, 3 uses)"
BO, CY = "Bo: 6 HP, 12 STR, 10 DEX, 10 WIL", "Cy: 4 HP, 9 STR, 10 DEX, 10 WIL"


@pytest.fixture
def play(cli):
    cli.text("library", "add", ADA, BO, CY, "--as", "Tuesday", "--rules", "cairn")
    cli.text("play", "new", "t", "Tuesday", "vs", "Wolf", "--first", "a", "--rules", "cairn")
    return lambda command, *more: cli.json("play", command, "t", *more)


def states(scene):
    return [each["state"] for each in scene["creatures"]]


def lines(name="Tuesday", rules="cairn"):
    return {each.name: each.line for each in oddsmith.show(name, rules=rules).creatures}


def test_a_wound_overflows_and_calls_for_a_save(play):
    ada = play("hurt", "Ada", "8", "--faces", "10")["creatures"][0]
    assert (ada["hp"], ada["str"], ada["out"]) == (0, 10, False)
    assert states(play("hurt", "Ada", "d4", "--faces", "2,9"))[0] == "critically wounded"


def test_each_who_flees_carries_off_one_of_the_wounded_in_order(play, cli):
    for name in ("Ada", "Bo"):
        play("hurt", name, "7", "--faces", "20")
    assert states(play("flee", "Cy", "--faces", "11"))[2] == "in play"
    play("skip")
    scene = play("flee", "Cy", "--faces", "10")
    assert (scene["winner"], states(scene)[:3]) == ("b", ["critically wounded", "dead", "fled"])
    assert "Dead, and no longer in it: Bo." in cli.text("play", "keep", "t")
    assert list(lines()) == ["Ada", "Cy"]
    next_fight = cli.json("play", "new", "u", "--from", "t", "--week", "vs", "Wolf", "--first", "a")
    assert states(next_fight)[:3] == ["in play", "dead", "in play"]


def test_one_who_has_fled_cannot_be_attacked_and_can_be_brought_back(play, cli):
    play("flee", "Ada", "--faces", "1")
    play("skip")
    assert "Ada has fled" in cli.refusal("play", "move", "t", "Wolf", "bite", "Ada")
    assert play("odds", "--seed", "1")["members"][0]["down"] == 0
    assert states(play("set", "Ada", "out=no"))[0] == "in play"


def test_a_kept_party_has_its_wounds_growth_scars_uses_and_notes(play, cli):
    play("move", "Ada", "potion")
    play("hurt", "Bo", "6")
    play("set", "Ada", "hp=2", "str=7", "full_hp=8", "armor=1")
    play("note", "Ada", "poisoned by the well")
    play("set", "Wolf", "out=yes")
    play("keep", "--as", "Tuesday")
    ada = "2/8 HP, 1 Armor, 7/12 STR, 10 DEX, 10 WIL, axe (d8), potion (heals 2, 2 of 3 uses)"
    assert lines()["Ada"] == ada
    scene = cli.json(
        "play", "new", "u", "Tuesday", "vs", "Wolf", "--first", "a", "--rules", "cairn"
    )
    first, second = scene["creatures"][:2]
    assert (first["notes"], first["moves"][1]["uses_left"]) == (["poisoned by the well"], 2)
    assert (second["hp"], second["marked"]) == (0, True)
    cli.text("library", "rest", "Tuesday")
    assert lines()["Ada"] == ada.replace("2/8", "8")
    cli.text("library", "add", "Ada + sword (d10)", "--to", "Tuesday")
    assert "7/12 STR" in lines()["Ada"]
    cli.text("library", "rest", "Tuesday", "--week")
    assert lines()["Ada"].endswith(
        " 12 STR, 10 DEX, 10 WIL, axe (d8), potion (heals 2, 3 uses), sword (d10)"
    )
    assert oddsmith.show("Bo in Tuesday").creatures[0].not_counted == ["Lasting scars: 1"]


def test_those_who_sat_a_fight_out_stay_in_the_party(cli):
    cli.text("library", "add", ADA, BO, "--as", "Tuesday")
    cli.text("play", "new", "t", "Bo in Tuesday", CY, "vs", "Wolf")
    cli.text("play", "keep", "t", "--as", "Tuesday")
    assert set(lines()) == {"Ada", "Bo", "Cy"}


def test_keeping_never_replaces_something_else_unasked(play, cli):
    cli.text("library", "add", "2x Wolf", "--as", "Pack")
    assert "--replace" in cli.refusal("play", "keep", "t", "--as", "Pack")
    for name in ("Ada", "Bo", "Cy"):
        play("hurt", name, "99")
    assert "Nobody of side A outlived" in cli.refusal("play", "keep", "t", "--as", "Tuesday")
    assert len(lines()) == 3


@pytest.mark.parametrize(
    "line", ["2/6 HP, 9/14 STR", "HP 2 (of 6), STR 9 of 14", "HP: 2, Max HP: 6, 9/14 STR"]
)
def test_a_wounded_stat_line_heals_to_full(cli, line):
    cli.text("play", "new", "t", f"Ada: {line}, potion (heals 9)", "vs", "Wolf", "--first", "a")
    assert cli.json("play", "move", "t", "Ada", "potion")["creatures"][0]["hp"] == 6
    after = cli.json("play", "new", "u", "--from", "t", "--week", "vs", "Wolf", "--first", "a")
    assert after["creatures"][0]["str"] == 14


def test_one_whose_wil_is_gone_is_out_until_a_week_has_passed(cli):
    cli.text("library", "add", "Ada: 6 HP, 12 STR, 10 DEX, 0/10 WIL", BO, "--as", "Tuesday")
    assert cli.json("play", "new", "t", "Tuesday", "vs", "Wolf")["creatures"][0]["out"]
    cli.text("library", "rest", "Tuesday", "--week")
    assert lines()["Ada"] == "6 HP, 12 STR, 10 DEX, 10 WIL"


def test_an_ogres_party_is_kept_and_rested(cli):
    mara = "Mara: 10 Vitality, AC 7, attack +1, casting 65%, dart (level 1, 5 damage, 2 uses)"
    cli.text("play", "new", "t", mara, "Hunter", "vs", "Ghoul", "--rules", "ogres", "--first", "a")
    cli.text("play", "set", "t", "Mara", "dart=1")
    cli.text("play", "hurt", "t", "Mara", "4")
    cli.text("play", "hurt", "t", "Hunter", "12")
    cli.text("play", "keep", "t", "--as", "Night")
    cli.text("library", "rest", "Night")
    kept = lines("Night", "ogres")
    assert kept["Mara"].startswith("10 Vitality") and "1 of 2 uses" in kept["Mara"]
    assert kept["Hunter"].startswith("0/12 Vitality")
    cli.text("library", "rest", "Night", "--week")
    assert lines("Night", "ogres")["Hunter"].startswith("12 Vitality")
