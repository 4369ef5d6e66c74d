"""What keeps a table sound through an evening, tried through its JSON API and its commands."""

import json
import random

import pytest
from helpers import lined_up

from oddsmith import registry
from oddsmith.table import exchange, session
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput

SHOCK = {"kind": "move", "who": "Pikachu", "what": "thunder shock", "holds": True}
MARA = "Mara Quill: 10 Vitality, AC 7, attack +2, Stealth 40%"


class Table:
    def __init__(self, client):
        self.client = client

    def new(self, a, b, name="t", **more):
        fight = {"name": name, "a": a, "b": b, "options": {"first": "a"}, **more}
        return self.client.post("/api/fights", json=fight).json()

    def post(self, route="steps", **body):
        return self.client.post(f"/api/fights/t/{route}", json=body).json()

    def answer(self, now, **reply):
        return self.post("answers", question=now["questions"][0]["id"], **reply)


@pytest.fixture
def table(client_of_this_process):
    return Table(client_of_this_process)


@pytest.fixture
def sanded(table):
    """Pikachu is to move, and no roll of its can beat the accuracy result that Spearow owns."""
    table.new("Pikachu\nPoacher", "Spearow\nWolf", options={"first": "b"})
    table.post(kind="move", who="Spearow", what="sand attack", target="Pikachu", faces="4")
    table.post(kind="set", who="Pikachu", what="accuracy=6")
    table.post(kind="set", who="Spearow", what="hp=50")
    table.post(kind="skip")
    return table


@pytest.fixture
def play(cli):
    return lambda command, *more: cli.json("play", command, "t", *more)


def test_a_change_with_an_id_is_made_once_even_after_an_undo(table):
    table.new("Poacher", "Wolf")
    hurt = {"kind": "hurt", "who": "Wolf", "what": "2", "id": "one"}
    assert [table.post(**hurt)["creatures"][1]["hp"] for _ in "12"] == [3, 3]
    table.post(kind="note", who="Wolf", what="lame")
    assert [table.post("undo", id="two")["steps"] for _ in "12"] == [2, 2]
    table.post("undo")
    assert table.post(**hurt)["creatures"][1]["hp"] == 5


def test_a_move_is_for_one_turn_of_one_fight(table):
    first = table.new("Poacher", "Wolf")
    terms = {"turn": first["turn_id"], "identity": first["identity"]}
    table.post(kind="skip")
    table.post(kind="skip")
    assert "turn that has ended" in table.post(kind="skip", who="Poacher", **terms)["error"]
    assert "error" not in table.post(kind="note", who="Poacher", what="late", **terms)
    table.client.delete("/api/fights/t")
    table.new("Poacher", "Wolf")
    assert "earlier fight" in table.post(kind="skip", who="Poacher", **terms)["error"]


def test_the_owner_is_asked_and_the_roll_stands(sanded):
    asked = sanded.post(**SHOCK, target="Spearow")
    (question,) = asked["questions"]
    assert (question["asks"], asked["waiting"]) == ("Spearow", ["Pikachu", "Poacher"])
    assert "must be finished first" in sanded.post(**SHOCK, target="Wolf")["error"]
    assert "must be finished first" in sanded.post(kind="skip", who="Pikachu")["error"]
    assert "stands" in sanded.answer(asked, call_off=True)["error"]
    sanded.post(kind="note", who="Wolf", what="wet")
    sanded.post(kind="move", who="Poacher", what="knife", target="Spearow", faces="1")
    done = sanded.answer(asked, invoke=False)
    assert done["events"][:2] == question["events"]
    assert done["creatures"][2]["hp"] == 49 - max(json.loads(f"[{done['events'][1][-7:]}]"))
    assert "answered already" in sanded.answer(asked, invoke=True)["error"]


def test_a_question_that_cannot_be_finished_is_called_off_in_sight(sanded):
    sanded.post(**SHOCK, target="Wolf")
    now = sanded.post(kind="set", who="Wolf", what="out=yes")
    assert now["questions"] == []
    assert now["notice"].startswith("Called off: Pikachu uses thunder shock on Wolf; Pikachu rolls")


@pytest.mark.parametrize("invoke", [True, False])
def test_typed_dice_suit_either_answer(sanded, invoke):
    now = sanded.post(**SHOCK, target="Wolf", own_dice=True, faces="6,6,1")
    now = sanded.answer(now, invoke=invoke)
    assert (now["questions"], now["creatures"][3]["hp"]) == ([], 5 if invoke else 0)
    assert now["warnings"] == (["These dice were not needed: 1."] if invoke else [])


def test_own_dice_are_asked_for_one_by_one(table):
    table.new("Pikachu", "Spearow")
    now = table.post(**SHOCK, own_dice=True)
    now = table.answer(now, faces="1, 2")
    assert now["questions"][0]["text"].startswith("Pikachu needs a d6, throw 3 of 3, after 1 and 2")
    assert "A d6 cannot show 9" in table.answer(now, faces="9")["error"]
    now = table.answer(now, faces="5")
    assert now["questions"][0]["text"] == "Spearow needs a d20 (STR save, against 10)."
    assert (now["questions"][0]["asks"], now["questions"][0]["mover"]) == ("Spearow", "Pikachu")
    assert table.answer(now)["creatures"][1]["str"] == 10


def test_dex_saves_can_be_typed_and_the_rest_are_rolled(table):
    now = table.new("3x Poacher", "Wolf", options={}, faces="1, 20", holds=True)
    assert now["waiting"][0] == "Poacher 1"
    assert "Poacher 2" not in now["waiting"]


def test_the_lab_asks_a_player_before_it_invokes_for_them(table):
    table.new("Spearow", "Gnat: 3 HP, sting (d2)")
    table.post(kind="move", who="Spearow", what="sand attack", faces="4")
    asked = table.post(kind="auto", target="b", holds=True)
    assert asked["questions"][0]["asks"] == "Spearow"
    now = table.answer(asked, invoke=True)
    assert (now["creatures"][0]["hp"], now["waiting"]) == (4, ["Spearow"])


def test_the_lab_plays_one_side_as_one_step(play):
    play("new", "2x Poacher", "vs", "3x Cur: 50 HP, nip (1)", "--rules", "odd", "--first", "a")
    assert play("auto", "--side", "b")["steps"] == 1
    now = play("auto", "--side", "a", "--seed", 1)
    assert (now["steps"], now["turn"], now["round"]) == (2, "b", 1)
    assert sum(" uses longbow on " in event for event in now["events"]) == 2
    assert play("undo")["notice"] == "Undone by the game master: the lab's play of Side A."
    assert play("redo")["creatures"] == now["creatures"]
    assert play("auto")["winner"] == "a"


def test_the_lab_stops_a_fight_that_goes_on_for_ever(play):
    play("new", "A: 5 HP, 3 Armor, poke (d2)", "vs", "B: 5 HP, 3 Armor, poke (d2)")
    assert "after 100 rounds" in play("auto")["warnings"][0]


def test_a_new_step_ends_what_could_be_redone(cli, play):
    play("new", "Poacher", "vs", "Wolf")
    for hp in (1, 2, 3):
        play("set", "Poacher", f"hp={hp}")
    assert play("undo", 2)["redo"] == "Poacher has hp set to 2"
    assert play("redo")["creatures"][0]["hp"] == 2
    play("note", "Wolf", "lame")
    assert "- Undone by the game master: Poacher has hp set to 3, and 1 step" in cli.text(
        "play", "log", "t"
    )
    assert "nothing to redo" in cli.refusal("play", "redo", "t")


@pytest.mark.parametrize(
    ("setting", "stat", "value"),
    [
        ("hp-=3", "hp", 1),
        ("hp -= 30", "hp", 0),
        ("hp+=2", "hp", 6),
        ("hp +2", "hp", 6),
        ("hp−1", "hp", 3),
        ("hp=+2", "hp", 2),
        ("str-=2 str-=1", "str", 7),
        ("attack -1", "attack", -1),
        ("attack-=2", "attack", -2),
    ],
)
def test_a_change_and_a_value(play, setting, stat, value):
    play("new", "Poacher", "vs", "Wolf")
    assert play("set", "Poacher", setting)["creatures"][0][stat] == value


def test_settings_that_are_refused_or_questioned(cli, play):
    play("new", "Sly Fox: 4 HP, potion (heals d6, 2 uses)", "vs", "2x Wolf")
    assert "from 0 to 100" in cli.refusal("play", "set", "t", "Sly", "str=10000")
    assert "no number" in cli.refusal("play", "set", "t", "Sly", "poisoned+=1")
    assert "Wolf 1 or Wolf 2" in cli.refusal("play", "set", "t", "Wolf", "hp=1")
    assert play("set", "Sly", "potion-=1")["creatures"][0]["moves"][0]["uses_left"] == 1
    play("set", "Wolf 1", "hp=0 out=yes")
    assert "out=no" in play("set", "Wolf 1", "hp=2")["warnings"][0]


def test_healing_by_a_tap_stops_at_full(table):
    table.new("Poacher", "Wolf")
    table.post(kind="hurt", who="Wolf", what="2")
    assert table.post(kind="heal", who="Wolf", what="9")["creatures"][1]["hp"] == 5
    table.post(kind="set", who="Wolf", what="full_hp=8")
    assert table.post(kind="heal", who="Wolf", what="9")["creatures"][1]["hp"] == 8


@pytest.fixture
def routed(play):
    play("new", "Poacher", "vs", "4x Wolf", "--set", "morale=on", "--first", "a")
    play("set", "Wolf 1", "str=0")
    play("set", "Wolf 2", "out=yes")
    return play("skip", "--faces", "20")


def test_fled_dead_and_wounded_differ(routed):
    states = [each["state"] for each in routed["creatures"]]
    assert states == ["in play", "dead", "critically wounded", "fled", "fled"]


def test_a_latecomer_does_not_roll_the_old_morale_save(routed, play):
    now = play("add", "b", "Wolf")
    assert not any("morale" in event for event in now["events"])
    assert (now["winner"], now["waiting"]) == (None, ["Wolf 5"])


def test_a_blow_that_outlasts_its_owner_is_not_its_victims(play):
    play("new", "3x Poacher", "vs", "Wolf", "--rules", "cairn", "--first", "a")
    play("move", "Poacher 1", "knife", "--faces", "3")
    assert play("remove", "Poacher 1")["pending"] == ["a parting 3 on Wolf"]


def test_the_next_fight_keeps_rules_wounds_scars_and_notes(table):
    table.new("Poacher", "Wolf", rules="cairn", options={"first": "b", "armor_cap": 2})
    table.post(kind="move", who="Wolf", what="bite", faces="5")
    table.post(kind="note", who="Poacher", what="cursed")
    now = table.new("Poacher", "Footpad", "u", after="t", house_rules='boosts = "step"', holds=True)
    old, new, _ = now["creatures"]
    assert (old["hp"], old["marked"], old["notes"], new["notes"]) == (0, True, ["cursed"], [])
    assert now["rules"] == "cairn (boosts=step, armor_cap=2, first=a)"
    assert "'t' is not over" in now["warnings"][0]
    assert "already had Poacher" in now["warnings"][1]
    assert table.client.get("/api/fights/t").json()["next_fight"] == "u"


def test_a_name_that_is_too_like_another_names_it(cli):
    cli.text("play", "new", "Room 1.1", "Poacher", "vs", "Wolf")
    assert "'Room 1.1'" in cli.refusal("play", "new", "Room 11", "Poacher", "vs", "Wolf")


def test_ogres_bonuses_and_chances(play):
    play("new", MARA, "vs", "Ghoul", "--first", "a")
    assert play("test", "Mara", "1 in 8", "--faces", "10")["events"][-1].endswith(
        "succeeds at 1 in 8"
    )
    # +2 and +4 make three dice, and AC 7 adds four.
    now = play("move", "Mara", "attack", "--bonus", "4", "--faces", "1,1,1,1,1,1,10")
    assert now["creatures"][1]["hp"] == 11


@pytest.mark.parametrize("side", ["a", "b"])
@pytest.mark.parametrize("seed", range(4))
def test_the_labs_roll_stands_when_a_latecomer_joins(table, side, seed):
    table.new("Spearow\nOx: 50 HP, 9 STR", "Gnat: 3 HP, sting (d2)")
    table.post(kind="move", who="Spearow", what="sand attack", faces="4")
    table.post(kind="skip")
    asked = table.post(kind="auto", target="b", holds=True, seed=seed)["questions"][0]
    now = table.post(kind="add", what="3x Mite: 1 HP, 1 STR", target=side)
    assert now["questions"] == [asked]
    after = table.answer(now, invoke=False)
    assert after["events"][: len(asked["events"])] == asked["events"]
    assert [each["name"] for each in after["creatures"] if each["benched"]] == []


def test_a_move_with_one_foe_keeps_its_target_when_another_joins(table):
    table.new("Pikachu", "Ox: 50 HP")
    now = table.post(**SHOCK, own_dice=True)
    table.post(kind="add", what="Wolf", target="b")
    assert table.answer(now)["events"][0] == "Pikachu uses thunder shock on Ox"


@pytest.mark.parametrize(
    ("a", "b", "death", "stat"),
    [("Poacher", "Wolf", "str=0", "str"), ("Hunter", "Ghoul", "hp=0", "vitality")],
)
def test_one_who_is_brought_back_has_something_left(table, a, b, death, stat):
    table.new(f"{a}\n{a}", b)
    table.post(kind="set", who=f"{a} 1", what=death)
    now = table.post(kind="set", who=f"{a} 1", what="out=no")
    assert (now["creatures"][0][stat], now["events"]) == (1, [f"{a} 1 is back in the fight"])


def test_casters_share_one_warning_about_backfires(table):
    casters = "\n".join(
        f"{name}: 9 Vitality, AC 7, attack +1, casting 60%, dart (level 1, 5 damage)"
        for name in ("Mara", "Tom", "Una")
    )
    (warning,) = [each for each in table.new(casters, "Ghoul")["warnings"] if "backfire" in each]
    assert warning.startswith("Mara can backfire")
    assert warning.endswith("The same goes for Tom and Una.")


def test_the_labs_question_is_called_off_if_its_creatures_change(table):
    table.new("Spearow", "2x Gnat: 3 HP, sting (d2)")
    table.post(kind="move", who="Spearow", what="sand attack", target="Gnat 1", faces="4")
    assert table.post(kind="auto", target="b", holds=True)["questions"]
    assert table.post(kind="remove", who="Gnat 1")["questions"] == []


def test_a_step_is_as_large_as_what_it_changed():
    def sizes(count):
        rules, pick = registry.find_rules("cairn", {"first": "a"}), random.Random(1).choice
        sides = (["Guard: 900 HP, axe (d8)"] * count, ["Orc: 900 HP, axe (d8)"] * count)
        now = session.start(f"of {count}", rules, lined_up(rules, *sides), DiceInput())
        for _ in range(8):
            mover = now.live.fight.fighters[pick(now.live.fight.waiting)].name
            for action in (Action("move", mover, "axe", "Orc 9"), Action("hurt", "Orc 2", "1")):
                now = session.act(f"of {count}", action, DiceInput())
        export = exchange.exported(f"of {count}")
        assert exchange.imported(json.dumps(export), f"copy of {count}").live == now.live
        return max(len(json.dumps(step)) for step in export["steps"][1:])

    assert sizes(200) < sizes(10) + 20 < 800


def test_changes_that_do_not_fit_are_refused(cli, play, tmp_path):
    play("new", "Poacher", "vs", "Wolf")
    play("set", "Wolf", "hp=1")
    export = play("export")
    export["steps"][1]["changes"]["fighters"][0]["at"] = 7
    (tmp_path / "bad.json").write_text(json.dumps(export))
    assert "do not fit" in cli.refusal("play", "import", "bad.json", "copy")


@pytest.mark.parametrize(
    ("rest", "hp", "strength"), [([], 4, 7), (["--rest"], 9, 7), (["--week"], 9, 12)]
)
def test_what_a_character_has_gained_outlasts_rests_and_fights(cli, rest, hp, strength):
    cli.text("play", "new", "one", "Lu: 6 HP, 9 STR, 13 DEX, 14 WIL", "vs", "Wolf", "--first", "a")
    growth = ["full_hp=9", "hp=4", "full_str=12", "str=7", "dex=15", "armor=2"]
    cli.text("play", "set", "one", "Lu", *growth)
    cli.text("play", "new", "two", "--from", "one", "vs", "Wolf", "--first", "a")
    third = cli.json("play", "new", "three", "--from", "two", *rest, "vs", "Wolf", "--first", "a")
    lu = third["creatures"][0]
    assert (lu["hp"], lu["str"], lu["dex"], lu["armor"]) == (hp, strength, 15, 2)


@pytest.mark.parametrize("rest", ["--rest", "--week"])
def test_a_rest_lowers_nothing_in_ogres(cli, rest):
    cli.text("play", "new", "one", MARA, "vs", "Hunter", "--first", "a")
    cli.text("play", "set", "one", "Mara", "vitality=14", "ac=4")
    mara = cli.json("play", "new", "two", "--from", "one", rest, "vs", "Hunter")["creatures"][0]
    assert (mara["vitality"], mara["ac"]) == (14, 4)
