"""An adventure's rooms and head counts, as they are read, asked about, corrected and kept."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import FIXTURES, open_old_library

import oddsmith
from oddsmith import OddsmithError, files, library

CUR, MILLER = "3 HP, 8 STR, 9 DEX, 6 WIL, bite (d6)", "6 HP, 12 STR, 10 DEX, 10 WIL, flail (d8)"
BESTIARY = f"## Bestiary\n### Cur\n{CUR}\n### Miller\n{MILLER}\n"
MILL = f"""# The Mill
## 1. Yard
Several curs snap at the gate.
## 2. Loft
Empty but for sacks.
## 3. Wheel room
- Miller
- Cur
{BESTIARY}"""
PARTY = "2x Knight: 5 HP, 1 Armor, 11 STR, 10 DEX, 10 WIL, sword (d8)"
HOW = {"rules": "odd", "first": "a", "seed": 1}


def rooms(text, **how):
    return {each.name: each.who for each in oddsmith.show(text, **how).rooms if each.is_a_room}


def readings(prose):
    (room,) = oddsmith.show(f"## 1. Yard\n{prose}\n{BESTIARY}").rooms
    return [each.words for each in room.question.readings]


@pytest.fixture
def mill():
    Path("mill.md").write_text(MILL, "utf-8")
    return "mill.md"


@pytest.mark.parametrize(
    ("prose", "who"),
    [
        ("3 curs doze by the well.", "3x Cur"),
        ("Out of the straw come 2d4+1 mangy, half-blind Curs.", "2d4+1x Cur"),
        ("Seven curs fight over a bone.", "7x Cur"),
        ("The Miller waits with a pair of curs.", "Miller; 2x Cur"),
        ("Half a dozen curs.", "6x Cur"),
        ("2-12 curs.", "2d6x Cur"),
        ("10-14 curs.", "d5+9x Cur"),
        ("Curs (4), asleep.", "4x Cur"),
        ("Two curs guard the gate. Three more curs sleep within.", "5x Cur"),
        ("- Cur\n- Cur", "2x Cur"),
        ("A cur lurks under the cart.", "Cur"),
        ("| Who | Number |\n|---|---|\n| Curs | d6 |", "d6x Cur"),
        ("Three dead curs. Cur tracks lead north. A statue of the Miller.", ""),
        ("The key belongs to the Miller. It is the Miller's own.", ""),
        ("Noise brings the curs from room 4.", ""),
        ("A sign points to the Cur Tavern.", ""),
    ],
)
def test_a_plain_head_count_raises_no_question(prose, who):
    assert readings(prose) == [who]


@pytest.mark.parametrize(
    ("prose", "ways"),
    [
        ("Curs roam about.", ["d4+1x Cur", "2d6x Cur", "Cur"]),
        ("A pack of curs roams about.", ["2d6x Cur", "Cur", "d4+1x Cur"]),
        ("There is a 1-in-6 chance that d4 curs are here.", ["d4x Cur", ""]),
        ("Two curs sleep. At the bell, five curs attack.", ["5x Cur", "2x Cur"]),
    ],
)
def test_a_doubtful_one_is_a_question(prose, ways):
    assert readings(prose) == ways


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("# Crypt\nThe Miller and 2 curs live here.\n", {}),
        ("---\ntitle: Crypt\n---\n# Crypt\n## Rumours\nSix curs guard it.\n", {}),
        ("# Crypt\n## Great Hall\nSix curs guard it.\n", {"Great Hall": "6x Cur"}),
        (
            "## Key\n**A2. Den.** Two curs.\n\n**A3. Pit.** Dry.\n",
            {"A2. Den": "2x Cur", "A3. Pit": "nobody"},
        ),
        (
            "## Rooms\n1. **Den**: two curs.\n2. **Pit**: dry.\n",
            {"1. Den": "2x Cur", "2. Pit": "nobody"},
        ),
        ("## Area 4 - Den\n### The straw\nIt hides d4 curs.\n", {"Area 4 - Den": "d4x Cur"}),
    ],
)
def test_what_is_a_room(text, found):
    assert rooms(text + BESTIARY) == found


@pytest.mark.parametrize(
    "table",
    [
        "| d6 | Who |\n|---|---|\n| 1 | Rain |\n| 2 | Miller |\n| 3-6 | 2d4 Curs |",
        "1. Rain\n2. Miller\n3. 2d4 Curs",
        "1 Rain\n2 Miller\n3-6 2d4 Curs",
    ],
)
def test_a_roll_on_a_table_is_no_head_count_and_its_rows_are_met_apart(table):
    ranking = oddsmith.prep(f"## Random encounters\n{table}\n\n{BESTIARY}", PARTY, fights=50, **HOW)
    assert ranking.rooms == []
    assert {(it.name, it.number) for it in ranking.creatures} == {("Cur", "2d4"), ("Miller", "1")}


def test_scores_in_a_rooms_own_sentence_are_its_creatures():
    text = (
        f"## Inside\n**1. Gate.** A heap of earth. Three curs ({CUR}) are digging in it.\n\n"
        f"**2. Shed.** Dry.\n\n**3. Mill.** The Miller ({MILLER}) waits with a pair of curs.\n"
    )
    assert rooms(text) == {
        "1. Gate": "3x curs",
        "2. Shed": "nobody",
        "3. Mill": "The Miller; 2x curs",
    }


def test_a_band_that_is_listed_by_name_is_counted_and_armed():
    band = "- Orm leads. Club (d10).\n- Ask & Embla bicker. Club (d10).\n- Ull sulks. Club (d10)."
    text = f"## 1. Hall\nGiants feast here.\n## Giants\n10 HP, 17 STR, 6 DEX, 12 WIL\n{band}"
    (row,) = oddsmith.prep(text, PARTY, **HOW).creatures
    assert (row.number, row.line.endswith("club (d10)")) == ("4", True)


def test_a_room_has_the_odds_of_each_of_its_readings(mill):
    yard = next(each for each in oddsmith.prep(mill, PARTY, **HOW).rooms if "Yard" in each.room)
    (question,) = yard.questions
    ways = (f"{each.words}: {CUR}" for each in question.readings)
    wins = [oddsmith.fight(PARTY, way, **HOW).win for way in ways]
    assert [each.win for each in question.readings] == pytest.approx(wins, abs=0.03)
    assert yard.unsure
    assert oddsmith.fight(PARTY, "Yard", roster=mill, **HOW).unsure


@pytest.mark.parametrize(
    ("room", "reply", "who"),
    [
        ("1. Yard", "b", "2d6x Cur"),
        ("Yard", "three", "3x Cur"),
        ("room 1", "nobody", "nobody"),
        ("2", "the miller and d6 curs", "Miller; d6x Cur"),
        ("Wheel room", "Cur x2, Bridge Troll", "2x Cur; Bridge Troll"),
    ],
)
def test_a_correction_is_kept(mill, room, reply, who):
    before = rooms(mill)
    after = rooms(mill, answers={room: reply})
    assert [now for name, now in after.items() if now != before[name]] == [who]
    assert rooms(MILL) == after
    assert Path(mill).read_text("utf-8") == MILL


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"Yard": "2 Curz"}, "no '2 Curz'. Did you mean Cur"),
        ({"Wheel room": "3"}, "3 of what"),
        ({"Yard": "999 curs"}, "no '999 curs'"),
        ({"Yard": "2", "Cellar": "2"}, "no question called 'Cellar'"),
    ],
)
def test_a_bad_correction_keeps_nothing(mill, answers, cause):
    with pytest.raises(OddsmithError, match=cause):
        oddsmith.show(mill, answers=answers)
    assert library.entries().entries == []


def test_a_question_is_answered_from_its_json(mill):
    (question,) = oddsmith.delve(PARTY, [mill], fights=300, **HOW).questions
    library.answer(json.loads(json.dumps(question)), "2")
    assert rooms(mill)["1. Yard"] == "2x Cur"


def test_a_delve_walks_the_rooms_in_order_or_those_that_are_named(mill):
    oddsmith.show(mill, answers={"Yard": "2"})
    yard, wheel = f"2x Cur: {CUR}", [f"Miller: {MILLER}", f"Cur: {CUR}"]
    walked = oddsmith.delve(PARTY, [mill], fights=500, **HOW)
    assert [each.room for each in walked.encounters] == ["1. Yard", "3. Wheel room"]
    assert walked.win == oddsmith.delve(PARTY, [yard, wheel], fights=500, **HOW).win
    named = oddsmith.delve(PARTY, ["3", "Yard"], roster=mill, fights=500, **HOW)
    assert named.win == oddsmith.delve(PARTY, [wheel, yard], fights=500, **HOW).win
    with pytest.raises(OddsmithError, match=r"Nobody is in 2\. Loft"):
        oddsmith.delve(PARTY, ["Loft"], roster=mill)


def test_a_room_that_may_be_empty_leaves_the_party_as_it_was():
    text = f"## 1. Yard\nThe Miller may be here.\n## 2. Den\n- Cur\n{BESTIARY}"
    night = oddsmith.delve("Poacher", [text], **HOW)
    assert night.encounters[0].win_range[1] == 1
    assert night.win_range[1] == pytest.approx(
        oddsmith.fight("Poacher", CUR, policy="damage", **HOW).win, abs=0.03
    )


def test_an_adventure_is_kept_whole_and_its_parts_can_be_named(mill):
    oddsmith.show(mill, answers={"Yard": "4"})
    from_the_file = oddsmith.prep(mill, PARTY, **HOW)
    assert library.add(mill, name="Mill", rules="odd").added == ["Mill"]
    Path(mill).unlink()
    assert oddsmith.prep("Mill", PARTY, **HOW).to_json() == from_the_file.to_json()
    for name, roster in (("Miller", "Mill"), ("Miller in Mill", None), ("Miller", None)):
        assert oddsmith.show(name, roster=roster).creatures[0].line == MILLER
    assert len(oddsmith.show("Yard in Mill").creatures) == 4


def test_a_name_that_two_adventures_have_is_not_guessed_at(mill):
    for name in ("Mill", "Forge"):
        library.add(mill, name=name)
    with pytest.raises(OddsmithError, match="Miller in Forge or Miller in Mill"):
        oddsmith.show("Miller")


def test_an_unreadable_creature_or_a_taken_name_blocks_nothing_else():
    library.add("Cur: 9 HP, bite (d12)")
    change = library.add(MILL.replace("6 HP, 12 STR", "d6+6 HP, 12 STR") + "### Rat\n1 HP, 2 STR")
    assert change.added == ["The Mill", "Rat"]
    assert "write Cur in The Mill" in " ".join(change.warnings)
    ranking = oddsmith.prep("The Mill", PARTY, fights=50, **HOW)
    wheel = next(each for each in ranking.rooms if "Wheel" in each.room)
    assert (wheel.missing, wheel.trivial, len(ranking.unread)) == (["Miller"], False, 1)
    library.add(f"Miller: {MILLER}", to="The Mill")
    ranking = oddsmith.prep("The Mill", PARTY, fights=50, **HOW)
    assert ("Miller and Cur" in [each.name for each in ranking.rooms], ranking.unread) == (True, [])


def test_an_adventure_follows_a_correction_or_says_that_it_does_not(mill):
    library.add(mill)
    change = library.add("Cur: 9 HP, 8 STR, 9 DEX, 6 WIL, bite (d6)", replace=True)
    assert "The adventure The Mill keeps its own Cur" in change.warnings[0]
    library.add("Cur + fearless", to="The Mill")
    assert oddsmith.show("Wheel room in The Mill").creatures[1].line == f"{CUR}, fearless"


def test_one_joins_a_kept_party_or_takes_a_place_in_it():
    library.add(["Poacher", "Cutpurse"], name="Band")
    library.add(["Poacher + 2 Armor", "Hedge Witch"], to="Band")
    band = oddsmith.show("Band").creatures
    assert [(each.name, each.armor) for each in band][::2] == [("Poacher", 2), ("Hedge Witch", 0)]


def test_a_fight_with_an_adventure_of_one_room_has_its_numbers():
    verdict = oddsmith.fight(
        PARTY, f"## 1. Yard\nThree curs attack.\n### Cur\n{CUR}", fights=9, **HOW
    )
    assert len(verdict.members) == 2 + 3


@pytest.mark.parametrize("way", ["file", "export"])
def test_a_library_of_format_3_opens(way):
    open_old_library(3, way)
    assert rooms("Mill") == {
        "1. Yard": "d4+1x Cur",
        "2. Loft": "2x Cur",
        "3. Wheel room": "Miller; Cur",
    }


def test_a_library_of_format_2_takes_an_adventure_and_loses_nothing(mill):
    files.library_path().parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "library-format-2.sqlite3", files.library_path())
    before = library.export().library
    library.add(mill, name="Mill")
    assert [each for each in library.export().library if each.name != "Mill"] == before
