"""Verdicts on fights with abilities: what they own up to, and how groups are played."""

import pytest

import oddsmith

WIGHT = """\
## Wight
6 HP, 12 STR, 9 DEX, 11 WIL, claws (d6)
- Pale creatures that dwell in bogs.
- Immune to cold.
- Can teleport a victim to its barrow.
"""
SCORES = "10 STR, 10 DEX, 10 WIL"


def test_what_may_matter_stands_under_the_headline_and_flavour_is_only_counted():
    verdict = oddsmith.fight("Poacher", WIGHT)
    lines = str(verdict).splitlines()
    at = lines.index("Not counted, and may matter:")
    assert at <= 2
    assert lines[at + 1] == "- Wight, side B: Can teleport a victim to its barrow."
    assert "bogs" not in str(verdict)
    assert lines[-1].endswith("1 note of flavour.")
    assert verdict.may_matter == ["Wight (Can teleport a victim to its barrow)"]
    assert "bogs" in verdict.not_counted[0]


def test_show_gives_each_sentence_beside_its_reading():
    shown = oddsmith.show(WIGHT)
    assert 'Counted as immune to cold: "Immune to cold."' in str(shown)
    assert shown.creatures[0].abilities == ["immune to cold"]
    (plain,) = oddsmith.show(WIGHT, options={"abilities": "off"}).creatures
    assert (plain.abilities, plain.not_counted[0]) == ([], "immune to cold")


@pytest.mark.parametrize(
    ("attack", "dead"),
    [("jab (1)", 0), ("jab (1, critical: dead)", 1), ("jab (2)", 1), ("gaze (out)", 0)],
)
def test_death_is_told_from_going_down(attack, dead):
    """With 2 STR, one point of damage leaves a save that fails 19 times in 20, and two kill."""
    victim = "0 HP, 2 STR, 10 DEX, 10 WIL, growl (attack -1)"
    killer = f"9 HP, 3 Armor, {SCORES}, {attack}, immune to all"
    expected = dead or (0.05 if attack == "jab (1)" else 0)
    for how in ({}, {"fights": 4000, "seed": 1}):
        verdict = oddsmith.fight(killer, victim, first="a", policy="tactical", **how)
        fallen = verdict.members[1]
        assert (fallen.down, fallen.dead) == pytest.approx(
            (1, expected), abs=0.015 if how else 1e-9
        )


@pytest.mark.parametrize("policy", ["best", "damage", "tactical"])
def test_a_sampled_duel_that_regeneration_makes_endless_is_a_stalemate(policy):
    troll = f"5 HP, {SCORES}, nip (d2), regenerates 2"
    verdict = oddsmith.fight(troll, troll, policy=policy, fights=40, seed=1)
    assert (verdict.stalemate, verdict.unfinished) == (1, 0)


@pytest.mark.parametrize(("regained", "stalemate"), [(4, 1), (2, 0)])
def test_a_group_is_a_stalemate_only_if_it_regains_all_that_it_can_lose(regained, stalemate):
    trolls = f"2x 5 HP, {SCORES}, nip (d2), regenerates {regained}"
    verdict = oddsmith.fight(trolls, trolls, fights=30, seed=1)
    assert verdict.stalemate == stalemate


def test_tactical_is_the_default_with_abilities_and_avoids_an_immune_foe():
    foes = [f"Ghost: 3 HP, {SCORES}, immune to all", f"Rat: 30 HP, {SCORES}"]
    verdict = oddsmith.fight("Poacher", foes, fights=20, seed=1, story=True, first="a")
    attacks = [line for line in verdict.story if line.startswith("Poacher uses")]
    assert verdict.policy == "tactical"
    assert attacks
    assert all(line.endswith("on Rat") for line in attacks)
    assert oddsmith.fight("Poacher", "2x Wolf", fights=20).policy == "damage"


@pytest.mark.parametrize(
    ("text", "words"),
    [("gaze (WIL save or sleep)", "asleep"), ("regenerate 2", "regenerates 2")],
)
def test_a_near_miss_in_a_stat_line_gets_the_nearest_words(text, words):
    (question,) = oddsmith.show(f"5 HP, {SCORES}, {text}").creatures[0].questions
    assert words in question.guess


def test_varying_a_score_leaves_direct_damage_alone():
    wolf = "Wolf: 5 HP, {} STR, 10 DEX, 10 WIL, clap (3 STR)"
    swept = oddsmith.sweep.vary("Poacher", wolf.format(11), {"Wolf.str": [5]})
    assert swept.fights[0].win == pytest.approx(oddsmith.fight("Poacher", wolf.format(5)).win)
