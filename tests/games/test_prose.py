"""Abilities stated in sentences: what is counted, and above all what is not."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith.games.abilities import prose
from oddsmith.games.abilities.prose import Reading, Subject, Vocabulary, read_notes, sentences

TYPES = {"normal", "steel", "fire", "water", "ice", "electric", "poison"}
TAGS = {"magic", "silver", "iron", "holy", "acid", "cold", "ranged"}
CONDITIONS = {"poisoned", "blinded", "stunned", "asleep", "charmed", "frozen", "paralyzed"}
VOCABULARY = Vocabulary(frozenset(TYPES | TAGS), frozenset(CONDITIONS))
GRAMMAR = Path(prose.__file__).with_name("english.grammar").read_text("utf-8")


def read(*notes, vocabulary=VOCABULARY):
    return read_notes(notes, Subject("Marsh Wolf", {"bite": "d8", "sting": "d4"}, vocabulary))


def words(*notes, vocabulary=VOCABULARY):
    return [word for reading in read(*notes, vocabulary=vocabulary) for word in reading.words]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("It is impervious to lightning and frost.", ["immune to electric or cold"]),
        (
            "Takes no damage from normal weapons, except silver.",
            ["immune to mundane except silver"],
        ),
        ("Magic has no effect on it.", ["immune to magic"]),
        ("Only silver can harm the wolf.", ["only hurt by silver"]),
        ("Ranged attacks against Marsh Wolves are impaired.", ["resists ranged"]),
        ("Stone Skin: Attacks against it are impaired.", ["resists all"]),
        ("Immune to acid but weak to cold iron.", ["immune to acid", "weak to iron"]),
        ("Immunities: fire, poison, sleep", ["immune to fire or poison", "immune to sleep"]),
        ("Cannot be charmed or blinded.", ["immune to charm", "immune to blinded"]),
        ("Immune to nonmagical and non-iron attacks.", ["immune to mundane except iron"]),
        ("Non-silver, non-magical weapons cannot harm it.", ["immune to mundane except silver"]),
        ("Ignores weapons that are not holy or magical.", ["immune to mundane except holy"]),
        ("Immune to normal weapons unless silvered.", ["immune to mundane except silver"]),
        ("Lightning heals it.", ["immune to electric"]),
        ("Takes half damage from cold.", ["resists cold"]),
        ("Fire deals double damage to it.", ["weak to fire"]),
        ("Breath: d8 fire damage, once per day.", ["breath (d8, fire, once)"]),
        ("Breath (once per day): d8 fire damage.", ["breath (d8, fire, once)"]),
        ("Breath: Once per day, deals d8 fire damage.", ["breath (d8, fire, once)"]),
        ("Regenerates 1d4 HP each round.", ["regenerates d4"]),
        ("Keeps fighting until 0 STR.", ["fights on"]),
        ("Ignores critical damage.", ["fights on"]),
        ("Never checks morale.", ["fearless"]),
        ("Howl: All who hear it must pass a WIL save or flee.", ["howl (blast, WIL save or out)"]),
        (
            "Glare: WIL save or be stunned for two rounds.",
            ["glare (WIL save or stunned for 2 turns)"],
        ),
        ("Breath: d8 fire damage.", ["breath (d8, fire)"]),
        ("Quake (3/day): Deals d4 DEX damage to all nearby.", ["quake (d4 DEX, blast, 3 uses)"]),
        ("Jolt: Deals 3 STR damage to one foe. Usable once per day.", ["jolt (3 STR, once)"]),
        (
            "Lull: A target falls asleep. STR save each round to wake.",
            ["lull (asleep until STR save)"],
        ),
        ("Sting: On a hit, STR save or be poisoned.", ["sting (STR save or poisoned)"]),
        ("Critical Damage: Shakes its prey (1d6 STR damage).", ["critical: d6 STR"]),
        ("Critical Damage: WIL save or die.", ["critical: WIL save or dead"]),
        ("Critical Damage (bite): The victim loses d8 STR.", ["bite (critical: d8 STR)"]),
        ("On critical damage, the target is slain.", ["critical: dead"]),
        ("Breath: DEX save or take d8 damage.", ["breath (DEX save or d8 damage)"]),
        (
            "glare (WIL save or be stunned for 1d4 rounds)",
            ["glare (WIL save or stunned for d4 turns)"],
        ),
        ("Sting attack: STR save or lose 2 DEX.", ["sting (STR save or 2 DEX)"]),
        ("Its bite hits everyone in a cone.", ["bite (blast)"]),
        ("Anyone who strikes it in melee takes d4 damage.", ["when struck by melee: d4"]),
        ("When killed, everyone nearby takes d6 damage.", ["when it falls: d6"]),
        ("Each round, all nearby lose 1 STR.", ["each turn: 1 STR"]),
        ("Regains 2 STR per round.", ["regenerates 2 STR"]),
        ("Attacks twice per round.", ["attacks twice"]),
        ("Always strikes first.", ["ambush"]),
        ("Treat as a detachment.", ["detachment"]),
        ("Damage from non magical weapons is halved.", ["resists mundane"]),
    ],
)
def test_a_plain_clause_is_counted_whole(note, expected):
    assert [reading[:3] for reading in read(note)] == [(note, tuple(expected), "")]


@pytest.mark.parametrize(
    "note",
    [
        "Immune to fire while submerged.",
        "Immune to fire and cold in its lair.",
        "In wolf form, immune to fire.",
        "Immune to fire. This ends at dawn.",
        "Not immune to fire.",
        "Its victims are immune to fire.",
        "Its attacks are impaired.",
        "Melee attacks are impaired.",
        "Immune to non-magical fire and cold.",
        "Immune to fire or cold spells.",
        "Immune to steel weapons.",
        "Can only be hurt by fire or blunt weapons.",
        "Immune to normal weapons unless in sunlight.",
        "Ward: Immune to fire. Usable once a day.",
        "Regenerates 3 HP per round unless burned.",
        "Mist Form: Immune to mundane attacks.",
        "Burrow: Attacks against it are impaired.",
        "Can curl into a ball. Attacks against it are impaired.",
        "Curse: Points at a foe. They are vulnerable to fire.",
        "Cowardly: WIL save or flee.",
        "Sunlight: d6 STR damage.",
        "Howl: WIL save or flee for d4 rounds.",
        "Howl: WIL save or flee. They return after an hour.",
        "Breath: d8 fire damage (blast). Recharges on a 6.",
        "Breath (when bloodied): d8 fire damage.",
        "Breath (0/day): d8 fire damage.",
        "Breath: A cone of flame, dealing d8 damage.",
        "Immune to fire, and it says that it is immune to cold.",
        "It is immune to fire, and is a liar when it suits.",
        "When it is angry, anyone who strikes it takes d4 damage.",
        "Swallow: Gulps a stunned target, dealing d8 STR damage.",
        "Bite: d8 damage.",
        "Bite: Critical Damage: target is paralyzed.",
        "Critical Damage: The wolf takes d6 STR damage.",
        "Critical Damage: It explodes, dealing d6 STR damage.",
        "Critical Damage: Target loses d6 STR per round.",
        "Critical Damage: Target loses d6 STR and dies.",
        "Immune to " + "fire and " * 5000 + "cold.",
        "",
    ],
    ids=lambda note: note[:60],
)
def test_what_is_in_doubt_is_handed_back_unchanged(note):
    assert read(note) == [Reading(note, (), note)]


def test_each_sentence_and_item_is_read_alone():
    assert read("Grey and lean. Unharmed by acid, gossip or sleep.") == [
        Reading("Grey and lean.", (), "Grey and lean."),
        Reading(
            "Unharmed by acid, gossip or sleep.", ("immune to acid", "immune to sleep"), "gossip"
        ),
    ]


def test_a_stray_clause_does_not_lose_the_plain_one():
    [reading] = read("It has a long grey beard, and can only be harmed by silver.")
    assert reading.words == ("only hurt by silver",)
    assert reading.rest == "It has a long grey beard"


def test_a_save_binds_one_effect_and_the_other_is_left():
    [reading] = read("Spores: Target must save STR or be poisoned and blinded.")
    assert reading.words == ("spores (STR save or poisoned)",)
    assert reading.rest == "and blinded"


@pytest.mark.parametrize(
    ("on_the_line", "notes", "abilities"),
    [
        (
            "",
            ["Immune to mundane attacks and cold.", "Fire damage is enhanced.", "Silver burns it."],
            ["immune to mundane except silver or fire", "immune to cold", "weak to fire"],
        ),
        (
            "",
            ["Only hurt by magic. Vulnerable to silver."],
            ["only hurt by magic or silver", "weak to silver"],
        ),
        (
            "",
            ["Ordinary weapons cannot harm it.", "It resists silver."],
            ["immune to mundane except silver", "resists silver"],
        ),
        ("", ["Resists mundane attacks. Resists fire."], ["resists mundane", "resists fire"]),
        (
            ", immune to normal weapons",
            ["Vulnerable to iron."],
            ["immune to mundane except iron", "weak to iron"],
        ),
        ("", ["Immune to mundane weapons. Bronze does it great harm."], ["immune to mundane"]),
        ("", ["Stony Hide: Immune to fire. It has no nerves to feel it."], ["immune to fire"]),
    ],
)
def test_sentences_bear_on_each_other_but_cancel_nothing(on_the_line, notes, abilities):
    text = "\n- ".join([f"## Warden\n6 HP, 9 STR, club (d6){on_the_line}", *notes])
    assert oddsmith.show(text).creatures[0].abilities == abilities


def test_only_the_words_of_the_rules_in_force_are_used():
    house = Vocabulary(frozenset({"sonic"}), frozenset({"bleeding"}))
    notes = ("Immune to sonic damage, fire and sleep.", "Sting: STR save or be bleeding.")
    assert words(*notes, vocabulary=house) == ["immune to sonic", "sting (STR save or bleeding)"]


def test_a_labelled_ability_stays_whole():
    assert sentences("Hates dogs (e.g. pugs). Gaze: Save vs. WIL. It hurts. Roar: Loud.") == [
        "Hates dogs (e.g. pugs).",
        "Gaze: Save vs. WIL. It hurts.",
        "Roar: Loud.",
    ]


def test_the_grammar_defines_every_rule_that_it_uses():
    rules = re.sub(r"(?m)^#.*", "", GRAMMAR)
    assert set(re.findall(r"<([a-z_]+)>", rules)) <= set(re.findall(r"(?m)^(\w+) *=", rules))


PIECES = ["Gaze:", "Critical Damage:", "Immune to", "WIL save or", "d6 STR damage", "fire", "flee"]
PIECES += ["target", "and", "except", "once", "0", "for 2 rounds", "asleep", ",", ".", "(", ")"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=10).map(" ".join))
def test_every_word_of_a_note_is_in_some_reading(note):
    assert " ".join(reading.text for reading in read(note)).split() == note.split()


def test_a_third_of_a_published_bestiary_gets_an_ability(outside_data):
    pages = [path.read_text("utf-8") for path in (outside_data / "cairn-monsters").glob("*.md")]
    counted = 0
    for page in pages:
        notes = re.findall(r"(?m)^- (.*)", re.sub(r"[*_]", "", page))
        name = re.search(r"(?m)^# (.*)", page)[1]
        counted += any(
            reading.words for reading in read_notes(notes, Subject(name, {}, VOCABULARY))
        )
    assert counted >= 0.35 * len(pages)
