"""The facts about moves and species are those of Showdown's data, converted as in the manual."""

import json
import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith import registry
from oddsmith.games.odd.dex.conversion import Conversion
from oddsmith.games.odd.dex.facts import all_species
from oddsmith.rosters.odd import dex

RULES = registry.find_rules("oddish", {})


def only(thing, **how):
    (creature,) = oddsmith.show(thing, **how).creatures
    return creature


def words(move, species="Mew", **how):
    return re.search(r"\((.*)\)", only(f"{species}[{move}]", **how).line)[1]


def lost_by(move):
    return [note for note in only(f"Mew[{move}]").not_counted if note != "Ability: Synchronize"]


def pasted(text):
    Path("team.txt").write_text(text, "utf-8")
    return only("team.txt")


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ("Flamethrower", "d10, fire, 10% burned"),
        ("Thunder", "d10, electric, 30% paralyzed"),
        ("Will-O-Wisp", "85% burned"),
        ("Spore", "asleep, 2 uses"),
        ("Meteor Beam", "d12, rock, must rest, attack +1"),
        ("Air Slash", "d8, flying, 30% stunned"),
        ("Fire Fang", "d8, fire, 10% burned, 10% stunned"),
        ("Recover", "heals d8, 2 uses"),
        ("Roost", "heals d8, 2 uses"),
        ("Giga Drain", "d8, grass, drain"),
        ("Brave Bird", "d12, flying, recoil"),
        ("Close Combat", "d12, fighting, defense -1, self"),
        ("Crunch", "d10, dark, 20% defense -1"),
        ("Hyper Beam", "d12, normal, must rest"),
        ("Dig", "d10, ground, must rest"),
        ("Dragon Rage", "4, dragon, ignores armor"),
        ("Seismic Toss", "5, fighting, ignores armor"),
        ("Double Kick", "d8, fighting"),
        ("Bullet Seed", "d10, grass"),
        ("Earthquake", "d10, ground, blast"),
        ("Quick Attack", "d6, normal"),
        ("Screech", "85% defense -2"),
        ("Dynamic Punch", "d6, fighting, 50% confused"),
        ("Zap Cannon", "d8, electric, 50% paralyzed"),
        ("Protect", "defense +1, once"),
        ("Leech Seed", "2, ignores armor, drain"),
        ("Rest", "heals d12, asleep for 2 turns, self, 2 uses"),
        ("Stealth Rock", "2, blast, ignores armor, once"),
        ("U-turn", "d8, bug, 50% defense +1"),
    ],
)
def test_a_move_is_counted_whole(move, expected):
    assert words(move) == expected
    assert lost_by(move) == []


@pytest.mark.parametrize(
    ("move", "note"),
    [
        ("Taunt", "unusable"),
        ("Explosion", "unusable"),
        ("Dream Eater", "needs a sleeping foe"),
        ("Aurora Veil", "needs snow"),
        ("Fissure", "cannot touch"),
        ("Spiky Shield", "attacker"),
        ("Gyro Ball", "varying power"),
        ("Sucker Punch", "a special rule"),
        ("Gigavolt Havoc", "placeholder"),
        ("Max Lightning", "placeholder"),
    ],
)
def test_what_a_move_loses_is_named(move, note):
    (lost,) = lost_by(move)
    assert lost.startswith(f"{move}: ")
    assert note in lost


@pytest.mark.parametrize(
    ("species", "move", "kind"),
    [
        ("Ogerpon", "Ivy Cudgel", "grass"),
        ("Ogerpon-Wellspring", "Ivy Cudgel", "water"),
        ("Arceus-Ghost", "Judgment", "ghost"),
        ("Oricorio-Sensu", "Revelation Dance", "ghost"),
        ("Genesect-Douse", "Techno Blast", "water"),
        ("Tauros-Paldea-Blaze", "Raging Bull", "fire"),
        ("Mew", "Judgment", "normal"),
    ],
)
def test_a_moves_type_follows_the_forme(species, move, kind):
    assert words(move, species).split(", ")[1] == kind


@pytest.mark.parametrize(
    ("setting", "move", "expected"),
    [
        ({"heal_dice": [2, 6, 20], "heal_uses": 3}, "Recover", "heals d6, 3 uses"),
        ({"fixed_divisor": 5}, "Dragon Rage", "8, dragon, ignores armor"),
        ({"guard_stages": 2}, "Substitute", "defense +2, once"),
        ({"hazard_damage": 3}, "Spikes", "3, blast, ignores armor, once"),
        ({"seed_damage": 1}, "Leech Seed", "1, ignores armor, drain"),
        ({"sometimes_percent": 25}, "Yawn", "25% asleep, 2 uses"),
    ],
)
def test_amounts_are_settings(setting, move, expected):
    assert words(move, options={"dex_conversion": setting}) == expected


def test_the_manual_names_every_setting():
    page = (Path(__file__).parents[2] / "docs/oddish.md").read_text("utf-8")
    assert [name for name in Conversion._fields if f"`{name}`" not in page] == []


def test_with_abilities_off_a_move_keeps_its_die_and_stages():
    mew = only("Mew[Flamethrower, Toxic, Growl, Double Kick]", options={"abilities": "off"})
    assert mew.line.endswith(
        "Flamethrower (d10, fire), Growl (attack -1, blast), Double Kick (d8, fighting)"
    )
    assert mew.not_counted[0] == "Flamethrower: 10% burned"


@pytest.mark.parametrize(
    ("name", "hp"),
    [
        ("Charmander L5", 3),
        ("Charmander", 3),
        ("Charmander Lv. 100", 21),
        ("Snorlax level 25", 28),
        ("level 25 Snorlax", 28),
        ("Snorlax[Tackle] L25", 28),
        ("Snorlax L25[Tackle]", 28),
        ("Blissey", 20),
        ("Blissey L45", 55),
        ("Shedinja L100", 1),
    ],
)
def test_a_level_sets_hp(name, hp):
    assert only(name).hp == hp


def test_a_level_sets_the_moves_known():
    known = [move.name for move in only("Bulbasaur L5").moves]
    assert sorted(known) == ["Growl", "Tackle", "Vine Whip"]
    assert "Flamethrower" not in only("Charmander L23").line
    assert "Flamethrower" in only("Charmander L24").line


@pytest.mark.parametrize("name", ["Charmander L0", "Charmander L101"])
def test_a_level_past_the_limit_is_refused(cli, name):
    assert "from 1 to 100" in cli.refusal("fight", name, "vs", "Wolf")


@pytest.mark.parametrize(
    "text",
    [
        "Snorlax\nLevel: 25\nHidden Power: Water\n- Hidden Power\n",
        "Snorlax\nLevel: 25\n- Hidden Power [Water]\n",
        "Snorlax||||hiddenpower||||||25|,Water,,,,\n",
        json.dumps(
            [{"species": "Snorlax", "level": 25, "hpType": "Water", "moves": ["Hidden Power"]}]
        ),
    ],
)
def test_a_paste_gives_its_level_and_hidden_power(text):
    snorlax = pasted(text)
    assert snorlax.hp == 28
    assert "(d8, water)" in snorlax.line


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("Lando-T", "Landorus-Therian"),
        ("ttar", "Tyranitar"),
        ("alolan vulpix", "Vulpix-Alola"),
        ("Galarian Mr. Mime", "Mr. Mime-Galar"),
        ("Mega Charizard X", "Charizard-Mega-X"),
        ("zard y", "Charizard-Mega-Y"),
        ("Rotom-W", "Rotom-Wash"),
    ],
)
def test_other_names(said, name):
    assert only(said).name == oddsmith.dex(said).creatures[0].name == name


def test_an_ogre_is_not_kyogre(cli):
    assert "Ogre" in cli.refusal("fight", "Ogre", "vs", "Wolf")


@pytest.mark.parametrize("rules", ["odd", "cairn"])
def test_outside_oddish_a_species_must_be_asked_for(rules):
    with pytest.raises(oddsmith.OddsmithError, match=r"Golem\[\]"):
        oddsmith.show("Golem", rules=rules)
    for name in ("Golem[]", "Golem L30"):
        assert oddsmith.show(name, rules=rules).creatures[0].types == ["rock", "ground"]


@pytest.mark.parametrize("kind", ["ice", "fire"])
def test_a_search_by_type_puts_ordinary_species_first(kind):
    for found in oddsmith.dex(kind).creatures:
        assert kind in found.types
        assert not dex.species_named(found.name).is_a_forme


def test_the_whole_dex_can_fight():
    chart = RULES.options.type_chart
    helpless = {}
    for species in all_species().values():
        assert not any(dex.move_named(name).has_a_lost_drawback for name in species.moves)
        moves = dex.converted(RULES, species).moves
        assert all(move.usable for move in moves)
        kinds = {move.type for move in moves if move.attack}
        if immune := [name for name in chart if kinds <= chart[name].immune]:
            helpless[species.name] = immune if kinds else "all"
    assert helpless == {
        "Magikarp": ["ghost"],
        "Unown": ["ghost"],
        "Metapod": ["ground"],
        **dict.fromkeys(("Ditto", "Cosmog", "Cosmoem"), "all"),
    }


def test_a_default_set_has_each_type_and_a_status_move():
    line = only("Garchomp").line
    assert all(each in line for each in ("dragon)", "ground, blast)", "Swords Dance"))


def test_most_moves_of_real_teams_are_counted_whole(outside_data):
    creatures = oddsmith.show(sorted((outside_data / "teams").iterdir())).creatures
    slots = [
        move.usable and not any(note.startswith(f"{move.name}:") for note in each.not_counted)
        for each in creatures
        for move in each.moves
    ]
    assert sum(slots) >= 0.7 * len(slots) > 150


def test_a_verdict_on_real_teams_fits_on_a_screen(outside_data):
    teams = sorted((outside_data / "teams").iterdir())
    for a, b in zip(teams[::2], teams[1::2], strict=True):
        verdict = oddsmith.fight(a, b, fights=20, seed=1)
        assert len(verdict.members) == 12
        assert len(repr(verdict).splitlines()) <= 40
