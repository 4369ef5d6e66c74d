"""Levels, species' abilities and Struggle. The facts are those of the video games."""

import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

import oddsmith
from oddsmith import registry
from oddsmith.games.odd.dex.abilities import could_act, is_counted
from oddsmith.games.odd.dex.facts import all_abilities, all_species, level_up_list
from oddsmith.rosters.odd import dex

RULES = registry.find_rules("oddish", {})
DUMMY = "Dummy: 99 HP, 10 STR, 10 DEX, 10 WIL"


def only(thing):
    (creature,) = oddsmith.show(thing).creatures
    return creature


@pytest.mark.parametrize(
    ("species", "words"),
    [
        ("Koffing", "immune to ground"),
        ("Shedinja", "only hurt by fire or flying or rock or ghost or dark"),
        ("Snorlax + Thick Fat", "resists fire or ice"),
        ("Gyarados", "at the start: attack -1"),
        ("Pikachu[]", "when struck by melee: 30% paralyzed"),
        ("Pikachu[] + levitate", "immune to ground"),
        ("Slaking[Slash]", "Slash (d8, normal, must rest)"),
        ("Medicham[Ice Punch]", "Ice Punch (d8, ice, enhanced"),
        ("Medicham[Psychic]", "Psychic (d10, psychic, 10%"),
        ("Golem[Double-Edge]", "Double-Edge (d12, normal)"),
        ("Jirachi[Iron Head]", "60% stunned"),
        ("Serperior[Leaf Storm] + Contrary", "attack +2"),
    ],
)
def test_an_ability_is_put_into_our_words(species, words):
    assert words in only(species).line


def test_every_ability_is_counted_or_listed_and_raises_no_question():
    plain = only("Mew[Tackle, Bite, Ember]")
    for name in all_abilities().values():
        able = only(f"Mew[Tackle, Bite, Ember] + {name}")
        assert (f"Ability: {name}" in able.not_counted) != is_counted(name)
        assert is_counted(name) or able.line == plain.line
        assert not able.questions


@pytest.mark.parametrize(("move", "faces"), [("Tackle", "1,1"), ("Water Gun", "1")])
def test_static_answers_only_a_move_that_makes_contact(cli, move, faces):
    cli.text("play", "new", "t", f"Mew[{move}]", "vs", "Pikachu[Growl]", "--first", "a")
    mew = cli.json("play", "move", "t", "Mew", move, "--faces", faces)["creatures"][0]
    assert bool(mew["conditions"]) == (move == "Tackle")


@pytest.mark.parametrize(
    "text",
    [
        "Bronzong @ Leftovers\nAbility: Heatproof\n- Gyro Ball\n",
        "Bronzong\n[Heatproof] @ Leftovers\n- Gyro Ball\n",
        "Bronzong||leftovers|heatproof|gyroball|||||||\n",
        '[{"species": "Bronzong", "item": "Leftovers", "ability": "Heatproof", "moves": []}]',
    ],
)
def test_a_paste_has_its_own_ability_and_item_at_level_100(text):
    Path("team.txt").write_text(text, "utf-8")
    bronzong = only("team.txt")
    assert bronzong.hp == 37
    assert "resists fire" in bronzong.line
    assert "immune to ground" not in bronzong.line
    assert "held item: leftovers" in [note.lower() for note in bronzong.not_counted]


@pytest.mark.parametrize(
    ("first_line", "name", "types"),
    [
        ("Charizard @ Charizardite X", "Charizard-Mega-X", ["fire", "dragon"]),
        ("Sparky (Charizard) @ Charizardite Y", "Sparky", ["fire", "flying"]),
        ("Charizard @ Venusaurite", "Charizard", ["fire", "flying"]),
    ],
)
def test_its_own_mega_stone_makes_the_mega(first_line, name, types):
    creature = only(f"{first_line}\nAbility: Blaze\n- Ember\n")
    assert (creature.name, creature.types) == (name, types)
    assert ("Ability: Blaze" in creature.not_counted) == (name == "Charizard")


def test_most_abilities_of_real_teams_are_counted(outside_data):
    found = Counter()
    for each in oddsmith.show(sorted((outside_data / "teams").iterdir())).creatures:
        left = [note[9:] for note in each.not_counted if note.startswith("Ability: ")]
        found["counted" if not left else "listed" if could_act(left[0]) else "idle"] += 1
    assert found.total() == 60
    assert found["counted"] >= 0.6 * (found["counted"] + found["listed"])


def test_a_level_never_opens_a_gap_in_a_set():
    """Whatever type it could hit, it still can, and an attack of its own type is never lost."""
    chart = RULES.options.type_chart
    for species in random.Random(1).sample(list(all_species().values()), 40):
        sets = []
        for level in sorted({max(at, 1) for at, _ in level_up_list(species)}):
            kinds = {
                it.type for it in dex.converted(RULES, species, level=level).moves if it.attack
            }
            sets.append({name for name in chart if kinds - chart[name].immune})
        assert all(before <= after for before, after in pairwise(sets)), species.name


def test_a_flat_point_of_damage_does_not_replace_a_die():
    before, after = (oddsmith.fight(f"Mankey L{level}", "Onix L12").win for level in (11, 12))
    assert after >= before - 1e-9


def test_ten_levels_and_a_type_advantage_both_tell():
    assert oddsmith.fight("Squirtle L20", "Squirtle L10", first="coin").win > 0.58
    assert oddsmith.fight("Squirtle L20", "Charmander L20", first="coin").win > 0.6


def test_two_who_cannot_touch_each_other_struggle():
    verdict = oddsmith.fight("Gastly L10[Lick]", "Rattata L10[Tackle]", first="a")
    assert (verdict.stalemate, verdict.best_move) == (0, "Struggle")
    by_hand = (
        "3 HP, 15 STR, 13 DEX, 8 WIL, flail (d4, recoil)",
        "3 HP, 10 STR, 12 DEX, 8 WIL, flail (d4, recoil)",
    )
    forced = oddsmith.fight("Gastly L10[Lick]", "Rattata L10[Tackle]", first="a", policy="damage")
    assert forced.win == pytest.approx(oddsmith.fight(*by_hand, first="a").win)


def test_struggle_is_no_opening_for_one_who_has_no_need_of_it():
    verdict = oddsmith.fight("Rattata L10[Tackle]", "Pidgey L10[Tackle]", first="a")
    assert [each.move for each in verdict.opening] == ["Tackle"]


@pytest.mark.parametrize(
    ("side", "foes", "may"),
    [
        ("Rattata[Tackle]", ["Gastly"], True),
        ("Rattata[Tackle]", ["Gastly", DUMMY], False),
        ("Rattata\n- Tackle\n\nSquirtle\n- Water Gun\n", ["Gastly"], False),
    ],
)
def test_at_the_table_only_the_helpless_may_struggle(cli, side, foes, may):
    rattata = cli.json("play", "new", "t", side, "vs", *foes, "--first", "a")["creatures"][0]
    assert ("Struggle" in [move["name"] for move in rattata["moves"]]) == may
    struggle = ("play", "move", "t", "Rattata", "Struggle", "Gastly", "--faces", "2")
    if may:
        assert cli.json(*struggle)["creatures"][1]["hp"] == 1
    else:
        assert "only when it can damage no foe" in cli.refusal(*struggle)


@pytest.mark.parametrize(("title", "name"), [("=== Red ===\n\n", "Red"), ("", "Rattata's team")])
def test_a_trainers_name_means_the_one_in_play(cli, title, name):
    team = f"{title}Rattata\n- Tackle\n\nSquirtle\n- Water Gun\n"
    cli.text("play", "new", "t", team, "vs", DUMMY, "--first", "a")
    assert (
        cli.json("play", "move", "t", name, "Tackle", "--faces", "2,3")["creatures"][2]["hp"] == 96
    )


@pytest.mark.parametrize(
    ("mine", "theirs", "boost"), [(", L50", ", L10", 2), (", L10", ", L49", -1), (", L90", "", 0)]
)
def test_twenty_levels_are_a_boost(mine, theirs, boost):
    """One blow of 6 wins, and anything less loses: so the wins are the chance of a 6."""
    a, b = f"0 HP, 1 STR, jab (d6){mine}", f"5 HP, 1 STR, doom (out){theirs}"
    dice = 1 + abs(boost)
    six = 1 - (5 / 6) ** dice if boost >= 0 else (1 / 6) ** dice
    assert oddsmith.fight(a, b, first="a").win == pytest.approx(six)


def test_a_legend_beats_four_starters_who_growl_at_it():
    four = [f"{name} L10" for name in ("Bulbasaur", "Charmander", "Squirtle", "Chikorita")]
    verdict = oddsmith.fight("Mewtwo L100", four, fights=2000, seed=1)
    assert verdict.win > 0.8
    assert not [warning for warning in verdict.warnings if "referee" in warning]


def test_what_a_move_has_lost_is_not_guessed_at():
    for name in ("Zacian[Sacred Sword]", "Metang[Hone Claws, Tackle]"):
        assert not only(name).questions
