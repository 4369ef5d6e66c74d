import csv
from pathlib import Path

import pytest

import oddsmith
from oddsmith.api import prep as api
from oddsmith.studies import threats

HERO = "Hero: 5 HP, 1 Armor, 12 STR, sword (d8)"
PARTY = ["3x Caravan Guard"]
ODD = {"rules": "odd", "first": "a", "seed": 1}
CAVE = """\
# The Cave

## 1. Kennel
3x Cur: 3 HP, 8 STR, bite (d6)
Keeper: 4 HP, 10 STR, whip (d6)

## 2. Den
- Wolf x2
- d4 Bats

## Wandering monsters
1. Rat: 1 HP, 3 STR, nip (d4)
2. Toad: 1 HP, 3 STR, lick (d4)

## Bestiary

### Wolf
9 HP, 16 STR, bite (d10)
- Its howl calls 2d6 more wolves.

### Bat
1 HP, 2 STR, bite (d4)

### Wraith
d6+6 HP, 12 STR, touch (d8)
"""


@pytest.fixture
def cave():
    Path("cave.md").write_text(CAVE, "utf-8")
    return oddsmith.prep("cave.md", PARTY, **ODD)


def test_a_lone_hero_gets_solved_odds_deadliest_first():
    """The figures are from the acceptance cases' own solver."""
    text = "## Cur\n3 HP, 8 STR, bite (d6)\n\n## Bear\n6 HP, 13 STR, claws (d8)\n"
    rows = oddsmith.prep(text, HERO, **ODD).creatures
    assert [(each.name, each.method) for each in rows] == [("Bear", "solved"), ("Cur", "solved")]
    assert [each.win for each in rows] == pytest.approx([0.6624349362694953, 0.9686876743105503])


def test_each_creature_is_met_in_the_number_written(cave):
    met = {(each.name, each.number) for each in cave.creatures}
    ones = {(name, "1") for name in ("Keeper", "Rat", "Toad")}
    assert met == {("Cur", "3"), ("Wolf", "2"), ("Bat", "d4"), *ones}
    assert [each.win for each in cave.creatures] == sorted(each.win for each in cave.creatures)


def test_rooms_are_judged_together_but_not_lists_or_tables(cave):
    rooms = {each.room: each for each in cave.rooms}
    assert {room: each.name for room, each in rooms.items()} == {
        "1. Kennel": "3x Cur and Keeper",
        "2. Den": "2x Wolf and d4x Bat",
    }
    den = ["2x Wolf: 9 HP, 16 STR, bite (d10)", "d4x Bat: 1 HP, 2 STR, bite (d4)"]
    assert rooms["2. Den"].win == pytest.approx(oddsmith.fight(PARTY, den, **ODD).win, abs=0.02)


def test_what_is_unread_or_uncounted_is_named(cave):
    (unread,) = cave.unread
    assert "cave.md, line 25" in unread
    assert "d4x Bat* " in repr(cave)
    assert "d4x Bat: Its howl calls 2d6 more wolves." in repr(cave)


@pytest.mark.parametrize("foe", ["Wolf", "Footpad", "Bridge Troll", "Pike Company"])
def test_how_many_the_party_can_take(foe):
    (row,) = oddsmith.prep(foe, PARTY, **ODD).creatures

    def wins(count):
        return oddsmith.fight(PARTY, f"{count}x {foe}", fights=10_000, **ODD).win if count else 1

    assert wins(row.can_take) > 0.78
    assert wins(row.can_take + 1) < 0.82


def test_what_makes_a_foe_deadly_is_said():
    ranking = oddsmith.prep("Ghost: 3 HP, touch (d6), immune to mundane", PARTY, **ODD)
    assert (ranking.creatures[0].win, ranking.creatures[0].can_take) == (0, 0)
    assert "- Ghost: immune to mundane." in repr(ranking)


def test_one_mistyped_creature_does_not_hide_its_room():
    ranking = oddsmith.prep("## Cave\n- Zubat L5\n- Zubat L90\n- Zubta L9\n", PARTY, fights=50)
    assert [each.label for each in ranking.creatures] == ["Zubat (20 HP)", "Zubat (3 HP)"]
    assert (ranking.rooms[0].room, "Zubta" in ranking.unread[0]) == ("Cave", True)


def test_of_an_encounter_only_the_foes_are_ranked():
    ranking = oddsmith.prep('a = ["Poacher"]\nb = ["Wolf"]\n', PARTY, fights=50)
    assert [each.name for each in ranking.creatures] == ["Wolf"]


def test_the_count_stops_at_a_stated_number():
    assert repr(oddsmith.prep("Moth: 1 HP, 1 STR, brush (1)", PARTY, **ODD)).count("20+") == 1


def test_workers_give_the_same_ranking(cave, monkeypatch):
    monkeypatch.setattr(threats, "_WORTH_SHARING", -1)
    monkeypatch.setenv("ODDSMITH_THREADS", "2")
    done = []
    shared = oddsmith.prep("cave.md", PARTY, progress=lambda *pair: done.append(pair), **ODD)
    assert shared.to_json() == cave.to_json()
    assert done[-1] == (8, 8)


def test_ogres_creatures_are_prepared_too():
    ranking = oddsmith.prep(["Ghoul", "Imp: 1 Vitality, AC 9, attack +0"], "Sable the Sorcerer")
    assert (ranking.rules, [each.name for each in ranking.creatures]) == ("ogres", ["Ghoul", "Imp"])


def test_the_page_and_the_sheet_keep_names_as_text(cli):
    foe = "=Imp <i: 2 HP, 5 STR, claw (d4)"
    cli.text("prep", foe, "--html", "page.html", "--csv", "rows.csv", "--fights", 100)
    page = Path("page.html").read_text("utf-8")
    assert 'class="chart"' in page
    assert "Imp <i" not in page
    (row,) = csv.DictReader(Path("rows.csv").read_text("utf-8").splitlines())
    assert row["name"].startswith("'=")


def test_too_large_an_adventure_is_refused(cli, monkeypatch):
    monkeypatch.setattr(api, "MOST_MEETINGS", 2)
    assert "the limit is 2" in cli.refusal("prep", "Wolf", "Poacher", "Footpad")


def test_every_real_adventure_is_ranked(outside_data, monkeypatch):
    monkeypatch.setattr(threats, "most_counted", lambda party: 1)
    for path in sorted((outside_data / "cairn-adventures").iterdir()):
        ranking = oddsmith.prep(path, "2x Poacher", rules="cairn", fights=20, seed=1)
        shown = {each.name for each in oddsmith.show(path, rules="cairn").creatures}
        assert {each.name for each in ranking.creatures if each.line} == shown


@pytest.mark.parametrize(
    ("adventure", "party", "told"),
    [
        (CAVE, "Hunter", "'Hunter' is for other rules. Choose ogres"),
        (CAVE, "Mara: Vitality 12, AC 5, attack +4", "Choose ogres"),
        ("Imp: Vitality 9, AC 5, attack +2\n", HERO, "'book.md' is for other rules. Choose ogres"),
        (CAVE, "Poachre", "Did you mean Poacher"),
    ],
    ids=["name", "stat line", "file", "only a slip"],
)
def test_a_party_and_an_adventure_of_two_games_are_told_so(adventure, party, told):
    Path("book.md").write_text(adventure, "utf-8")
    with pytest.raises(oddsmith.OddsmithError, match=told):
        oddsmith.prep("book.md", party)


def test_wins_that_are_really_routs_are_told_so():
    wolf = "Wolf: 4 HP, 8 STR, 14 DEX, 3 WIL, bite (d6)"
    ranking = oddsmith.prep(wolf, PARTY, rules="cairn", seed=1)
    (steadfast,) = oddsmith.prep(
        wolf, PARTY, rules="cairn", options={"morale": "off"}, seed=1
    ).creatures
    (row,) = ranking.creatures
    assert row.can_take > row.can_take_without_routs == steadfast.can_take
    assert f"({steadfast.can_take})" in repr(ranking)
    swept = oddsmith.sweep.vary(
        PARTY, wolf, {"b.count": range(1, 13)}, until=0.2, rules="cairn", seed=1
    )
    assert f"If nobody flees, it loses so often at b.count = {steadfast.can_take + 1}." in " ".join(
        repr(swept).split()
    )


def test_the_page_has_its_name_then_questions_then_dangers_then_a_line_of_trifles(cli):
    moths = "".join(f"## Moth {letter}\n1 HP, 1 STR, brush (1)\n" for letter in "ABCDEF")
    ghost = "## Ghost\n3 HP, 8 STR, touch (d6)\n- Immune to normal weapons while in the water.\n"
    Path("a.md").write_text(f"# The Attic\nA dusty place, to be cleared.\n{moths}{ghost}")
    text = cli.text("prep", "a.md", "--party", *PARTY, "--html", "a.html", "--seed", 1)
    assert text.index("The Attic") < text.index("Ghost Q1") < text.index("0-100%?")
    table, trivial = text.partition("Can take")[2].split("Trivial")
    assert ("Moth" in table, "Ghost" in trivial, trivial.count("Moth")) == (False, False, 6)
    assert "<title>Prep: The Attic</title>" in Path("a.html").read_text("utf-8")
