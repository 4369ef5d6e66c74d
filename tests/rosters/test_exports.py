"""Cairn characters exported from Kettlewright and from Foundry VTT."""

import json
from functools import partial
from pathlib import Path

import pytest

import oddsmith
from oddsmith import registry
from oddsmith.errors import OddsmithError
from oddsmith.games.damage import read_damage
from oddsmith.rosters.odd import foundry, kettlewright
from oddsmith.rosters.odd.foundry import is_actor
from oddsmith.rosters.odd.kettlewright import is_character

CAIRN = registry.preset("cairn")
write = CAIRN.game.write
read_actor = partial(foundry.read_actor, rules=CAIRN)
read_character = partial(kettlewright.read_character, rules=CAIRN)
SCORES = "11 STR, 12 DEX, 9 WIL"


def shown(export):
    """With its notes read for abilities."""
    Path("export.json").write_text(json.dumps(export))
    (creature,) = oddsmith.show("export.json", rules="cairn").creatures
    return creature


def character(*items, **fields):
    scores = {"hp": 4, "strength": 11, "dexterity": 12, "willpower": 9}
    return {"name": "Wren", **scores, "items": list(items), **fields}


def tagged(name, *tags, **fields):
    return {"name": name, "tags": list(tags), "location": 0, **fields}


def actor(*items, kind="character", key="system", **fields):
    abilities = {"STR": {"value": "11"}, "DEX": {"value": None, "max": 12}, "WIL": {"value": 9}}
    system = {"hp": {"value": 4, "max": 6}, "abilities": abilities, "armor": None, **fields}
    held = [{"name": name, "type": sort, key: gear} for name, sort, gear in items]
    return {"name": "Wren", "type": kind, key: system, "items": held}


def test_each_export_is_told_from_the_other():
    entries = [character(), actor(), actor(key="data"), {"species": "Mew"}, {"data": 1}, [], None]
    assert [each for each in entries if is_character(each)] == entries[:1]
    assert [each for each in entries if is_actor(each)] == entries[1:3]


@pytest.mark.parametrize(
    ("item", "counted", "note"),
    [
        (tagged("Pot", "d12", "blast", "uses", uses=2), ", Pot (d12, blast, 2 uses)", None),
        (tagged("Wand", "d6", "charges", charges="3", max_charges=5), ", Wand (d6, 3 uses)", None),
        (tagged("Dart", "use", "d6"), ", Dart (d6, once)", None),
        (tagged("Axe", "d8", uses=0), ", Axe (d8)", None),
        (tagged("Wand", "d6", "charges", charges=0, max_charges=5), "", "Wand: no uses left"),
        (tagged("Chalk", "uses", "petty", uses=3), "", None),
        (tagged("Trap", "d6 STR"), ", Trap (d6 STR, once)", None),
        (tagged("Knife (old)", "silver", "d6"), ', "Knife (old)" (d6, silver)', None),
        (tagged("Pike", "d10", "long", "bulky"), ", Pike (d10)", "Pike: long"),
        (tagged("Rope", description="Frayed."), "", "Rope: Frayed."),
        (tagged("Mail", "2 Armor", location=1), "", "Mail: not carried"),
        (tagged("Mail", "2 Armor", armor_active=False), "", "Mail: 2 Armor, not in use"),
        (tagged("Sloth-Tarp", "1 Armor"), "", "Sloth-Tarp: 1 Armor, not in use"),
        (tagged("Spellbook of Mist"), "", "Spellbook of Mist"),
    ],
)
def test_a_kettlewright_item_is_counted_or_noted(item, counted, note):
    wren = read_character(character(item, tagged("Sack", description=None)))
    assert write(wren) == f"4 HP, {SCORES}{counted}"
    assert wren.not_counted == ((note,) if note else ())


def test_armor_adds_up_however_it_is_tagged():
    worn = [tagged("Crown", "+1 Armor"), tagged("Shield", "1 Armor", "bonus defense")]
    wren = read_character(character(*worn))
    assert (wren.armor, wren.not_counted) == (2, ())
    assert read_character(character(*worn, tagged("Plate", "3 Armor"))).armor == 3


def test_two_bombs_pool_their_uses():
    bombs = [tagged("Bomb", "d12", "uses", uses=n) for n in (1, 2)]
    assert write(read_character(character(*bombs))).endswith("WIL, Bomb (d12, 3 uses)")


@pytest.mark.parametrize(("uses", "ending"), [(2, "(blast, WIL save or out, 2 uses)"), (0, "WIL")])
def test_what_a_description_does_has_the_items_uses(uses, ending):
    text = "Anyone nearby must make a WIL save or flee."
    assert shown(character(tagged("Horn", "uses", uses=uses, description=text))).line.endswith(
        ending
    )


def test_panic_leaves_no_hp_and_impairs_every_attack():
    sword = ("Sword", "weapon", {"damageFormula": "d8"})
    for export in (character(tagged("Sword", "d8"), panicked=True), actor(sword, panicked=True)):
        assert shown(export).line == f"0 HP, {SCORES}, Sword (d8, impaired)"
    assert shown(character(panicked=True)).line == f"0 HP, {SCORES}, unarmed (d4, impaired)"


@pytest.mark.parametrize(
    ("more", "fields", "hp"),
    [
        (tagged("Ring", "petty"), {"gold": 99}, 4),
        (tagged("Rope", location=1), {}, 4),
        (tagged("Fatigue"), {}, 0),
        (tagged("Ring", "petty"), {"gold": 100}, 0),
        (tagged("Rope"), {"containers": [{"id": 1, "slots": 2}, {"id": 0, "slots": "12"}]}, 4),
    ],
)
def test_a_full_inventory_leaves_no_hp(more, fields, hp):
    nine_slots = [*[tagged("Log", "bulky")] * 4, tagged("Sack")]
    assert read_character(character(*nine_slots, more, **fields)).hp == hp


def test_a_kettlewright_sheets_own_text_is_read():
    wren = shown(character(notes="Owes Odo.\r\nImmune to fire.", pets=[{"name": "Pip"}]))
    assert wren.line.endswith("immune to fire")
    assert wren.not_counted == ["Owes Odo.", "Pip: a pet, not in the fight"]


def test_kettlewright_text_is_unescaped():
    items = json.dumps([tagged("Hook &amp; Line", "d6", "blast")])
    wren = read_character(character(name="Custom", custom_name="Salt &amp; Ash", items=items))
    assert (wren.name, wren.moves[0].name, wren.moves[0].blast) == (
        "Salt & Ash",
        "Hook & Line",
        True,
    )


@pytest.mark.parametrize("key", ["system", "data"])
def test_a_foundry_character(key):
    items = [
        ("Sword", "weapon", {"damageFormula": "1d8", "equipped": True, "armor": None}),
        ("Bomb", "item", {"damageFormula": "d12", "blast": True, "uses": {"max": "1"}}),
        ("Mail", "armor", {"armor": "2", "equipped": True}),
        ("Shield", "armor", {"armor": 1, "equipped": False}),
        ("Mist", "spellbook", {"description": "<p>Fog&nbsp;<b>rises</b>.</p>"}),
        ("Rope", "item", {"damageFormula": "", "description": "Long."}),
    ]
    wren = read_actor(actor(*items, key=key, armor=3, deprived=True))
    assert write(wren) == f"4/6 HP, 2 Armor, {SCORES}, Sword (d8), Bomb (d12, blast, once)"
    notes = ("Shield: 1 Armor, not worn", "Mist: Fog rises.", "Rope: Long.", "deprived")
    assert wren.not_counted == notes


def test_a_foundry_monster():
    items = [
        ("Bite*", "weapon", {"damageFormula": "d6", "criticalDamage": "<p>It holds on.</p>"}),
        ("Stare", "item", {"equipped": True}),
        ("Hide", "item", {"armor": 1, "equipped": True}),
    ]
    about = "<ul>\n<li>Can&#39;t\nswim.<br></li><li>Fears @UUID[Actor.a1]{geese}.</li></ul>"
    beast = read_actor(actor(*items, kind="npc", armor="2", description=about))
    assert write(beast) == f"4/6 HP, 2 Armor, {SCORES}, Bite (d6)"
    bite = "Critical damage (Bite): It holds on."
    assert beast.not_counted == ("Can't swim.", "Fears geese.", bite, "Stare")


@pytest.mark.parametrize(
    "fields",
    [
        {"biography": "<p>Immune to <s>cold</s> fire.</p>"},
        {"notes": "<p>Immune to fire.</p>"},
        {"features": [{"name": "Stone skin", "description": "Immune to fire.", "armor": True}]},
    ],
)
def test_an_actors_text_is_read_for_abilities(fields):
    assert shown(actor(**fields)).line == f"4/6 HP, {SCORES}, immune to fire"


@pytest.mark.parametrize(
    "gear",
    [
        {"criticalDamage": "<p>The target loses [[/r d4]] STR.</p>"},
        {"description": "Long fangs. <b>Critical Damage</b>: The target loses d4 STR."},
    ],
)
def test_critical_damage_belongs_to_its_weapon(gear):
    items = [
        ("Bite", "weapon", {"damageFormula": "d6", **gear}),
        ("Claw", "weapon", {"damageFormula": "d8"}),
    ]
    assert shown(actor(*items)).line.endswith("Bite (d6, critical: d4 STR), Claw (d8)")


@pytest.mark.parametrize(
    ("gear", "uses"),
    [
        ({"uses": {"value": 2, "max": 3}}, [2]),
        ({"uses": {"value": 1, "max": 3}, "quantity": 3}, [7]),
        ({"uses": {"value": 0, "max": 3}}, []),
        ({"uses": {"value": 0, "max": 0}}, [0]),
        ({"numberOfUses": 4}, [4]),
        ({"quantity": 0}, []),
    ],
)
def test_foundrys_uses(gear, uses):
    wren = read_actor(actor(("Bomb", "item", {"damageFormula": "d12", **gear})))
    assert [move.uses for move in wren.moves] == uses


@pytest.mark.parametrize(
    ("formula", "damage"),
    [
        ("2d6k", "d6+d6"),
        ("2d8kh1", "d8+d8"),
        ("{1d6, d8}kh", "d6+d8"),
        ("d6 + d6", "d6+d6"),
        ("2d6", "2d6"),
        ("d8-1", "d8-1"),
        ("d8+2", "d8 min 2"),
        ("3 + 1d6[fire] + d4", "d6+d4 min 3"),
        ("d8+1", "d8"),
        ("d12+@STR", "d12 min 11"),
        ("3", "3"),
    ],
)
def test_foundry_keeps_the_highest_of_what_a_plus_joins(formula, damage):
    wren = read_actor(actor(("Claws", "weapon", {"damageFormula": formula})))
    assert write(wren).endswith(f"Claws ({damage})")
    assert CAIRN.game.read(write(wren), CAIRN).moves == wren.moves


def test_the_least_damage_holds_when_a_die_is_swapped():
    damage = read_damage("d8 min 2")
    assert damage.mean == (2 + 2 + 3 + 4 + 5 + 6 + 7 + 8) / 8
    assert CAIRN.boosted(damage, -1).damage.mean == (2 + 2 + 3 + 4) / 4


def test_a_formula_that_no_stat_line_can_say_is_a_note():
    wren = read_actor(actor(("Maul", "weapon", {"damageFormula": "d6*2"})))
    assert (wren.moves, wren.not_counted) == ((), ("Maul: damage d6*2",))


@pytest.mark.parametrize(
    ("fields", "hp"), [({}, 0), ({"kind": "npc"}, 4), ({"slots": {"value": 12}}, 4)]
)
def test_only_a_character_is_encumbered(fields, hp):
    assert read_actor(actor(("Log", "item", {"bulky": True, "quantity": 5}), **fields)).hp == hp


@pytest.mark.parametrize(
    ("read", "entry", "words"),
    [
        (read_character, character(hp=None), "hp is 'None'"),
        (read_character, character(items="[" * 10**5), "nested too deeply"),
        (read_character, character(dead=True), "'Wren' is dead"),
        (read_actor, actor(kind="container"), "'Wren' is a container"),
        (read_actor, actor(hp={"value": ""}), "HP is empty"),
        (read_actor, actor(hp={"value": "lots"}), "system.hp.value is 'lots'"),
        (read_actor, actor(abilities={"str": {"value": 9}}), "the Cairn system"),
        (read_actor, actor(("Axe", "weapon", {"damageFormula": "d999"})), "'Axe': The sides"),
    ],
)
def test_a_bad_export_is_refused_with_its_cause(read, entry, words):
    with pytest.raises(OddsmithError, match=words):
        read(entry)
