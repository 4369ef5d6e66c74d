"""The loose reader: what it proposes for sentences that are not plain, and what it leaves alone."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith.games.abilities.prose import guessing
from oddsmith.games.abilities.prose.guessing import cues

LINE = "6 HP, 12 STR, 10 DEX, 10 WIL, bite (d6)"


def shown(*notes, line=LINE):
    text = "\n- ".join([f"## Thing\n{line}", *notes])
    return oddsmith.show(text, rules="cairn").creatures[0]


def readings(note):
    (question,) = shown(note).questions
    return [each.words for each in question.readings]


@pytest.mark.parametrize(
    ("note", "guess"),
    [
        ("Arrows glance off its scales", "resists ranged"),
        ("Steel goes right through her, though silver bites.", "immune to mundane except silver"),
        (
            "It is not harmed by anything short of magic or silver, they say.",
            "immune to mundane except silver",
        ),
        (
            "Wounds from anything but silver close at once, doing no damage.",
            "immune to mundane except silver",
        ),
        ("You need a +1 weapon to hit it.", "immune to mundane"),
        ("Shell: immune to all non-bludgeoning", "immune to mundane except blunt"),
        ("Spits tar at everyone nearby for d8, twice a day", "spit (d8, blast, 2 uses)"),
        (
            "Anybody it bites is pinned (save vs DEX), 1d4 dmg a round.",
            "bite (DEX save or held, d4 each turn)",
        ),
        ("Pops when slain: 1-6 points to the whole party", "when it falls: d6 damage"),
        ("Its reek costs everybody 1 STR at the top of each round", "each turn: 1 STR"),
        (
            "On first sight, WIL check or lose one round",
            "at the start: WIL save or stunned for 1 turn",
        ),
        ("The first time it is destroyed it simply stands back up", "rises once"),
        ("Thick hide, about as good as chainmail", "2 Armor"),
        ("Warband scale", "detachment"),
        ("Its bite bypasses HP altogether", "bite (only d6 STR)"),
        ("Knows the spells Sleep and Light", "sleep (WIL save or asleep, magic, once)"),
    ],
)
def test_a_sentence_that_is_not_plain_gets_a_guess(note, guess):
    assert readings(note)[0] == guess
    assert "" in readings(note)


@pytest.mark.parametrize(
    ("note", "reading"),
    [
        ("Immune to normal weapons while in the water.", "immune to mundane"),
        ("Curled up: attacks against it are impaired.", "resists all"),
        ("Its bite damages DEX instead", "bite (only d6 DEX)"),
        ("It cannot be bothered with swords, not at all.", "immune to mundane"),
    ],
)
def test_what_holds_only_at_times_is_offered_but_not_guessed(note, reading):
    assert readings(note)[:2] == ["", reading]


@pytest.mark.parametrize("reach", ["200ft range", "range 60'", "30 ft range", "long range"])
def test_a_range_makes_an_attack_ranged(reach):
    assert shown(line=f"6 HP, rock (d10, {reach})").line.endswith("rock (d10, ranged)")


def test_unbreakable_spaces_change_nothing():
    text = f"## Foe\n{LINE}\n- **Howl**: Anyone nearby must make a WIL save or flee."
    (creature,) = oddsmith.show(text.replace(" ", "\xa0")).creatures
    assert creature.abilities == ["howl (blast, WIL save or out)"]


def test_stress_is_a_question():
    (question,) = shown(line="6 HP, 9 STR, whisper (d6 stress)").questions
    assert "whisper (only d6 WIL)" in [each.words for each in question.readings]


@pytest.mark.parametrize(
    "note",
    [
        "Collects buttons, and hums while it sorts them.",
        "Ferocious hunters, attacking the most threatening foe first.",
        "Critical Damage: The wound festers, and the victim is deprived.",
        "If killed, it reforms at the next full moon.",
        "Treasure: d6 gems, and a sword (d8)",
        "He claims that he is immune to all weapons.",
        "spawn: 2 HP, 3 STR, nip (d4)",
        "Carries 2d6 coins.",
    ],
)
def test_flavour_and_aftermath_raise_no_doubt(note):
    creature = shown(note)
    assert (creature.questions, creature.may_matter, creature.line) == ([], [], LINE)


def test_what_no_word_can_say_may_matter_but_is_no_question():
    creature = shown("Summons the rest of its brood.")
    assert (creature.questions, creature.may_matter) == ([], ["Summons the rest of its brood."])


def test_a_guess_is_never_written_into_the_creature(cli):
    Path("thing.md").write_text(f"## Thing\n{LINE}\n- Arrows glance off its scales\n")
    text = cli.text("show", "thing.md")
    assert text.splitlines()[0] == f"Thing: {LINE}"
    assert "resists" not in cli.text("show", "thing.md", "--toml")
    Path("again.txt").write_text(text)
    assert cli.text("show", "again.txt") == text


@pytest.mark.parametrize(
    ("typed", "words", "is_a_guess"),
    [
        ("poisonous bite", "bite (d8, poisoned)", True),
        ("gaze (WIL save or petrified)", "gaze (WIL save or out)", False),
        ("gaze (WIL save or stone)", "gaze (WIL save or out)", False),
        ("Takes half damage from fire.", "resists fire", False),
    ],
)
def test_typed_english_is_read_and_shown_back(typed, words, is_a_guess):
    result = oddsmith.show(f"Wolf + {typed}", rules="cairn")
    assert result.creatures[0].abilities == [words]
    assert ("a guess" in result.warnings[0]) == is_a_guess


@pytest.mark.parametrize("between", [" + ", ", "])
def test_each_typed_ability_is_read_alone(between):
    typed = ["poisonous bite", "gaze (WIL save or petrified)", "fearless"]
    (creature,) = oddsmith.show(f"Wolf + {between.join(typed)}", rules="cairn").creatures
    assert creature.abilities == ["bite (d8, poisoned)", "gaze (WIL save or out)", "fearless"]


def test_ogres_takes_a_trait_in_english():
    result = oddsmith.show("Ghoul + Regains 2 HP each round.", rules="ogres")
    assert result.creatures[0].abilities == ["regenerates 2"]


def test_a_move_that_the_user_gives_settles_the_question_on_it():
    Path("thing.md").write_text(f"## Thing\n{LINE}\n- Gaze: turns a target to stone\n")
    (thing,) = oddsmith.show("thing.md + gaze (DEX save or stunned)").creatures
    assert (thing.questions, thing.abilities) == ([], ["gaze (DEX save or stunned)"])


def test_every_cue_that_is_looked_for_is_defined_and_every_one_defined_is_used():
    folder = Path(guessing.__file__).parent
    source = "".join(path.read_text("utf-8") for path in folder.glob("*.py"))
    defined = set(cues._phrases())
    assert set(re.findall(r'\b(?:has|cue)\("([^"]+)"', source)) <= defined
    every_use = source + (folder / "english.cues").read_text("utf-8")
    assert [it for it in defined if f'"{it}"' not in source and f"<{it}>" not in every_use] == []
    assert all(cues.cue(name).groups == 0 for name in defined)


PIECES = [
    "Gaze:",
    "immune to",
    "only",
    "WIL save or",
    "d6",
    "0",
    "99d99",
    "d0",
    "STR",
    "damage",
    "bite",
]
PIECES += [
    "each round",
    "for 0 rounds",
    "when killed",
    "held",
    "4 armor",
    "7 attacks",
    ",",
    ".",
    "(",
    '"',
]


@given(st.lists(st.sampled_from(PIECES) | st.text("aé\\[", max_size=3), max_size=9).map(" ".join))
def test_any_note_gives_readings_that_can_be_played(note):
    for question in shown(f"It {note}").questions:
        for words in filter(None, (each.words for each in question.readings)):
            oddsmith.show(f"Wolf + {words}", rules="cairn")
