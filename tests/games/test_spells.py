"""O.G.R.E.S. spells, against odds and dice that are worked out here."""

import random
from functools import cache
from pathlib import Path

import pytest
from helpers import Scripted, lined_up

import oddsmith
from oddsmith import registry
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.options import TARGETING
from oddsmith.engine.tactics.policies import declare, plans_for, suggested
from oddsmith.errors import OddsmithError
from oddsmith.games.ogres.options import MODES
from oddsmith.lab.conformance import compare_turn
from oddsmith.rosters.bundled import CHARACTERS

RULES = registry.preset("ogres")
MARA = "Mara: 10 Vitality, AC 7, attack +1, casting 65%"
GHOUL = "Ghoul: 14 Vitality, AC 7, attack +3, saves +4"
DART, MEND = "dart (level 1, 5 damage)", "mend (level 2, heals 6, ally, 2 uses)"
HOLD = "hold (level 2, stunned for 2 turns)"
ILSE = (CHARACTERS / "ilse.toml").read_text("utf-8")
# Faces in classic: a d100 for a spell, and a d20 for an attack or a save.
WORKS, FAILS, MISSES = 1, 100, 1


def shown(text, **options):
    return oddsmith.show(text, rules="ogres", options=options).creatures[0]


def classic(spells, foes=GHOUL, **options):
    return Scripted(f"{MARA}, {spells}", foes, "ogres", mode="classic", **options)


@pytest.mark.parametrize(
    "spell",
    [
        *(DART, MEND, HOLD),
        "fireball (level 3, 2d6 damage, 30% burned, blast, once)",
        "leech (level 2, d6+1 damage, drain, recoil)",
        "doom (level 5, save or out, must rest)",
        "lull (level 1, asleep until WIL save, 1 in 6 blinded for the fight)",
        "pact (level 1, 9 damage, 2 damage, self)",
        '"Hob\'s saves" (level 1, save or d8 damage)',
    ],
)
def test_a_spell_writes_back_to_its_words(spell):
    creature = shown(f"{MARA}, {spell}")
    assert creature.line.endswith(f"casting 65%, {spell}")
    assert creature.not_counted == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", f'casting = 65\nspells = ["{DART}", "{MEND}", "Light"]\n{ILSE}'),
        ("a.toml", f'casting = 65\nspells = "{DART}, Light, {MEND}"\n{ILSE}'),
        ("a.txt", f"Mara\nVitality 10, AC 7\nSpells: {DART}, {MEND}, Light\nCasting 65%"),
        ("a.txt", f"Mara\nVitality 10, AC 7\nCasting 65%\nSpells:\n- {DART}\n- {MEND}\n- light"),
        ("a.txt", f"Mara\nVitality 10, AC 7\nCasting 65%, {DART}\nSpells: {MEND}\nSpells: Light"),
        ("a.csv", f'Name,Vitality,AC,Casting,Spells\nMara,10,7,65,"{DART}; {MEND}; Light"'),
    ],
)
def test_every_kind_of_sheet_has_the_same_words(name, text):
    Path(name).write_text(text)
    creature = shown(name)
    assert creature.line.endswith(f"{DART}, {MEND}")
    assert [note.lower()[-5:] for note in creature.not_counted] == ["light"]
    without = shown(name, abilities="off")
    assert (without.spells, without.not_counted[0]) == ([], "spells")
    assert DART in " ".join(without.not_counted)


def test_gear_and_prose_are_not_spells():
    sheet = f"Mara\nVitality 10, AC 7\nCasting 65%\nSpells: Fog (level 1, hides us)\nGear:\n{DART}"
    result = oddsmith.show(sheet, rules="ogres")
    assert result.creatures[0].not_counted == ["spells", DART, "spells: Fog (level 1, hides us)"]
    assert any("no effect in the words" in warning for warning in result.warnings)


def test_a_spell_is_added_or_corrected():
    assert shown(f"Cultist + {DART} + casting 40%").line.endswith(f"casting 40%, {DART}")
    stronger = shown("Sable the Sorcerer + dart (level 1, 7 damage)")
    assert [each.words for each in stronger.spells] == [MEND, HOLD, "dart (level 1, 7 damage)"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"9 Vitality, AC 7, {DART}", "dart needs a casting percentage"),
        (f"Ghoul + {DART}", "dart needs a casting percentage"),
        ("Sable the Sorcerer + zap (5 damage)", r"zap \(level 1, 5 damage\)"),
        ("Sable the Sorcerer + fearless", "is no spell"),
        (f"{MARA}, zap (level 1, stuned for 2 turns)", "Did you mean 'stunned for 2 turns'"),
        (f"{MARA}, zap (level 1, stunned 2 turns)", "Did you mean 'stunned for 2 turns'"),
        (f"{MARA}, zap (levle 1, 5 damage)", "Did you mean 'level 1'"),
        (f"{MARA}, zap (level 1, 5 fire damage)", "Did you mean '5 damage'"),
        (f"{MARA}, zap (level 1, magic save or out)", "Did you mean 'save or out'"),
        (f"{MARA}, zap (level 1, 5 damage, far away)", "'far away' is no effect"),
        (f"{MARA}, zap (level 1, dead)", "has no 'dead'.*save or out"),
        (f"{MARA}, zap (level 10, out)", "from 1 to 9"),
        (f"{MARA}, zap (level 1, heals 3, blast)", "blast needs"),
        (f"{MARA}, zap (level 1, stunned, drain)", "drain needs"),
        (f"{MARA}, {DART}, {DART}", "Two moves are called dart"),
        (f'casting = 9\nspells = ["zap (level 1, 5 damge)"]\n{ILSE}', "line 2: In zap.*'5 damage'"),
        (f"Mara\nVitality 10, AC 7\nAttack +1\nSpells: {DART}", "line 4: The spell dart needs"),
    ],
)
def test_bad_words_get_the_cause(text, words):
    with pytest.raises(OddsmithError, match=words):
        shown(text)


@pytest.mark.parametrize(
    ("mode", "works", "backfires", "struck"),
    [
        ("pool", 1 - 0.9**7 - 0.7 * 0.9**6, 0.9**7, 1 - 0.9**6),
        *((mode, 0.55, 0.45, 0.55) for mode in ("classic", "d20", "percentile")),
    ],
)
def test_a_duel_of_one_blow_each_in_every_mode(mode, works, backfires, struck):
    caster = "1 Vitality, AC 7, attack -50, casting 65%, dart (level 2, 20 damage)"
    foe = "20 Vitality, AC -50, attack +3"
    verdict = oddsmith.fight(caster, foe, rules="ogres", first="a", options={"mode": mode})
    turns = 1 / (1 - (1 - works) * (1 - struck))
    assert verdict.win == pytest.approx(works * turns, abs=1e-6)
    assert verdict.members[0].backfired == pytest.approx(backfires * turns, abs=1e-5)


def test_best_play_with_limited_uses_and_a_backfire_that_hurts():
    @cache
    def wins(life, foe, uses):
        """Mara casts while she can, at 65%. The foe hits 55% of the time, and one hit fells her."""
        if foe <= 0 or life <= 0 or not uses:
            return float(foe <= 0)
        hit = 1 if foe <= 5 else 0.45 * wins(life, foe - 5, uses - 1)
        missed = (wins(life, foe, uses - 1) + wins(life - 2, foe, uses - 1)) / 2
        return 0.65 * hit + 0.35 * 0.45 * missed

    caster = "4 Vitality, AC 7, attack -50, casting 65%, dart (level 1, 5 damage, 4 uses)"
    options = {"mode": "classic", "backfire_table": {"1-10": "2 damage", "11-20": "Smoke"}}
    foe = "10 Vitality, AC 0, attack +3, damage +9"
    verdict = oddsmith.fight(caster, foe, rules="ogres", first="a", options=options)
    assert verdict.win == pytest.approx(wins(4, 10, 4), abs=1e-6)
    assert "rows 11 to 20 of the backfire table are not counted" in verdict.warnings[0]


def test_with_abilities_off_a_caster_only_attacks():
    def verdict(caster, **options):
        return oddsmith.fight(caster, "Ghoul", rules="ogres", options=options)

    plain = verdict("19 Vitality, AC 8, attack +2")
    off = verdict("Sable the Sorcerer", abilities="off")
    assert off.win == pytest.approx(plain.win)
    assert verdict("Sable the Sorcerer").win > plain.win + 0.1
    assert (DART in off.not_counted[0], off.warnings) == (True, [])


def test_one_roll_serves_a_blast_and_its_costs_are_paid_once():
    fight = classic("nova (level 1, d6 damage, blast, drain, 2 uses)", [GHOUL, GHOUL])
    fight.move(0, 1, 1, FAILS, 7).move(1, 0, 0, 20, 6).move(2, 0, 0, MISSES)
    assert (fight[0].vitality, fight.fight.fighters[0].marks) == (4, 1)
    fight.move(0, 1, 1, WORKS, 2, 3)
    assert [fight[place].vitality for place in range(3)] == [7, 12, 11]
    assert (fight[0].spent, fight[0].casting) == ((("nova", 2),), None)


def test_healing_needs_the_spell_to_work_and_stops_at_full():
    fight = classic("mend (level 1, heals 6)").move(0, 0, 1, MISSES).move(1, 0, 0, 20, 4)
    assert fight.move(0, 1, 0, FAILS, 3)[0].vitality == 6
    assert fight.move(1, 0, 0, MISSES).move(0, 1, 0, WORKS)[0].vitality == 10


def test_a_backfires_row_lands_on_the_caster():
    table = {"1-10": "d4 damage, 50% poisoned, stunned", "11-20": "Your hair is burned, 3 damage"}
    fight = classic(DART, backfire_table=table).move(0, 1, 1, FAILS, 15).move(1, 0, 0, MISSES)
    assert (fight[0].vitality, fight[0].conditions) == (10, ())
    fight.move(0, 1, 1, FAILS, 2, 3, 51)
    assert (fight[0].vitality, [each.name for each in fight[0].conditions]) == (7, ["stunned"])
    assert fight.move(1, 0, 0, MISSES).fight.waiting == ()


@pytest.mark.parametrize(
    ("saves", "needed"), [(", saves +4, Magic save +9", 16), (", Magic save +9", 11), ("", 20)]
)
def test_a_save_uses_saves_or_the_best_named_save_or_nothing(saves, needed):
    for face, is_out in ((needed - 1, True), (needed, False)):
        fight = classic("doom (level 1, save or out)", f"9 Vitality, AC 7{saves}")
        assert fight.move(0, 1, 1, WORKS, face)[1].out == is_out


def test_a_condition_burns_and_costs_two_points_of_attack():
    for face, left in ((11, 10), (12, 9)):
        fight = classic("sear (level 1, burned)").move(0, 1, 1, WORKS)
        fight.move(1, 0, 0, face, *[1] * (left < 10))
        assert (fight[0].vitality, fight[1].vitality) == (left, 13)


@pytest.mark.parametrize(
    ("casting", "ally", "spells", "chosen"),
    [
        (95, 20, f"{DART}, mend (level 1, heals 9, ally)", ("dart", 2)),
        (95, 2, f"{DART}, mend (level 1, heals 9, ally)", ("mend", 1)),
        (95, 20, HOLD, ("hold", 2)),
        (15, 2, f"{DART}, {MEND}, {HOLD}", ("attack", 2)),
    ],
)
def test_tactical_casts_when_it_pays(casting, ally, spells, chosen):
    rules = RULES.with_options({"mode": "classic"})
    side = [f"10 Vitality, AC 7, attack +1, casting {casting}%, {spells}", "20 Vitality, AC 5"]
    fight = lined_up(rules, side, "30 Vitality, AC 7, attack +5, damage +3")
    fight = fight.with_fighter(1, parts=fight.fighters[1].parts._replace(vitality=ally))
    choice = suggested(chances_of(rules), fight, "tactical", 0, 2)
    assert (choice.move.name, choice.target) == chosen


def test_casting_at_the_table(cli):
    caster = f"{MARA}, dart (level 1, 5 damage, once), {MEND}, {HOLD}"
    rules = ("--rules", "ogres", "--set", "mode=classic", "--first", "a")
    cli.json("play", "new", "t", caster, "vs", "Ghoul", "Cultist", *rules)

    def cast(what, faces):
        return cli.json("play", "test", "t", "Mara", what, "--faces", faces)

    assert "'dart on NAME'" in cli.refusal("play", "test", "t", "Mara", "spell 1")
    for what, why in (("spell 2", "could mean mend or hold"), ("spell 3", "no spell of that")):
        rolled = cast(what, "1")
        assert (why in rolled["events"][0], rolled["waiting"]) == (True, ["Mara"])
    scene = cast("spell 1 on Ghoul", "65")
    assert (scene["creatures"][1]["hp"], scene["waiting"]) == (9, ["Ghoul", "Cultist"])


def test_only_a_week_restores_uses():
    parts = classic("dart (level 1, 5 damage, once)").move(0, 1, 1, WORKS)[0]
    kept = [RULES.carry(parts, rest).get("spent") for rest in ("none", "short", "week")]
    assert kept == [(("dart", 1),), (("dart", 1),), ()]


SPELLS = (
    "dart (level 1, 2 damage, once)",
    "nova (level 1, d2 damage, blast, drain)",
    "pact (level 2, 3 damage, recoil, 1 in 2 blinded, self)",
    "mend (level 1, heals 2, ally, 2 uses)",
    "knit (level 1, heals d2, must rest)",
    "hold (level 2, stunned for 2 turns)",
    "lull (level 1, asleep, blast)",
    "doom (level 1, save or out)",
    "sear (level 1, save or 1 damage, 50% burned)",
)
TABLES = ({}, {"1-8": "1 damage", "9-12": "save or confused, heals 1", "13-14": "out"})


def caster_line(luck):
    scores = f"{luck.randint(1, 5)} Vitality, AC {luck.randint(-2, 3)}, attack +1, saves +2"
    spells = luck.sample(SPELLS, luck.randint(1, 2))
    return ", ".join([scores, f"casting {luck.choice([30, 60, 90])}%", *spells])


@pytest.mark.parametrize("seed", range(40))
def test_the_step_and_the_referee_agree(seed):
    luck, dice = random.Random(seed), SeededDice(seed)
    options = {"mode": MODES[seed % 4], "backfire_table": luck.choice(TABLES)}
    options |= {"backfire_on": luck.choice(["no-booms", "failure"])}
    rules = RULES.with_options(options | {"targets": luck.choice(TARGETING)})
    fight = lined_up(rules, *([caster_line(luck) for _ in range(luck.randint(1, 2))] for _ in "ab"))
    plans = plans_for(rules, [luck.choice(["damage", "random", "tactical"]) for _ in "ab"])
    fight = referee.open_fight(rules, fight, dice)
    while fight.winner is None and fight.round <= 3:
        assert sum(compare_turn(rules, fight, plans).values()) == pytest.approx(1)
        for choice in declare(chances_of(rules), fight, plans[fight.clock.side], dice.pick):
            if choice.actor in fight.waiting:
                fight = referee.step(rules, fight, choice, dice)
        fight = referee.end_turn(rules, fight, dice)


def test_a_verdict_gives_the_mean_of_backfires_and_owns_up_to_their_effects():
    caster = "Mara: 10 Vitality, AC 7, casting 45%, dart (level 1, 5 damage)"
    verdict = oddsmith.fight(caster, "12 Vitality, AC 6, attack +2", rules="ogres")
    assert f"Mara averages {verdict.members[0].marked:.2f} backfires a fight." in str(verdict)
    assert verdict.may_matter == ["Mara (the effects of its backfires)"]
