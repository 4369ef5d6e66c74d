"""What users may rely on. Names and arguments can be added here, but never taken away."""

import inspect
import os
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pytest
import skirmish

import oddsmith
from oddsmith import kit

RULED, ROLLED = "rules options", "roll faces seed rules options"
SWEPT = "roster policy fights seed running"
MODULES = ("library", "ogres", "sweep")
CALLS = {
    "attack": f"die boost threshold accuracy evasion armor {ROLLED}",
    "compare": "expressions dialect view seed",
    "delve": f"party encounters rest {RULED} roster first policy fights seed progress answers",
    "prep": f"adventure party {RULED} roster first policy fights seed progress answers",
    "roll_up": f"count seed {RULED}",
    "dex": f"query limit {RULED}",
    "fight": f"a b {RULED} roster first policy fights seed story faces progress answers",
    "goals": f"source mend {RULED} seed running",
    "handout": f"characters {RULED} roster",
    "results": "fights rules",
    "tune": f"a b want hold {RULED} roster first policy seed running answers",
    "odds": "expression dialect view seed",
    "party": "fight rest",
    "roll": "expression times dialect faces seed",
    "rules": "name options",
    "show": f"things {RULED} roster answers",
    "stat_blocks": f"things {RULED} roster",
    "library.add": f"things vs name replace {RULED} roster to",
    "library.answer": "question reply rules",
    "library.entries": "",
    "library.export": "file",
    "library.import_": "file replace",
    "library.keep_party": "fight name rest replace",
    "library.remove": "names",
    "library.rest": "name week",
    "ogres.attack": f"entry ac bonus damage_bonus sheet {ROLLED}",
    "ogres.audit": f"{RULED} against",
    "ogres.backfire": ROLLED,
    "ogres.calibrate": f"die min_bonus max_bonus max_dice table {RULED}",
    "ogres.cast": f"level percent sheet {ROLLED}",
    "ogres.chance": f"times out_of {ROLLED}",
    "ogres.check": f"entry sheet bonus percent penalty booms {ROLLED}",
    "ogres.convert": f"sheets ac {RULED}",
    "ogres.playtest": f"party encounters nights seed progress {RULED}",
    "ogres.rule_of_2": ROLLED,
    "sweep.Running": "workers scheduler fresh progress",
    "sweep.compare": f"a b then {RULED} against {SWEPT}",
    "sweep.playtest": f"things {RULED} goals running",
    "sweep.round_robin": f"things {RULED} {SWEPT}",
    "sweep.vary": f"a b dials until {RULED} {SWEPT}",
}
KIT = (
    "Blow Changes Clock Column Creature Dice Effect Game HouseRules Move Option Reach Rules Shot "
    "Side Troop check_game reads Ability Help Rider Use Victim Words by_chance effects_of help_for "
    "read_rider worth_of"
)
# In these signatures, ... stands for a default that is not a plain value.
KIT_CALLS = {
    "Blow": "on_target=(), on_actor=(), harm=0, rank=0",
    "Clock": "side, new_round=True, memory=()",
    "Clock.start": "first, dice",
    "Clock.passed": "",
    "Column": "headers, template, number=False, optional=False",
    "Creature": "*, name='', not_counted=(), warnings=()",
    "Dice.roll": "sides, why=''",
    "Dice.between": "sides, low, high, why=''",
    "Dice.repeat": "times, throw, combine, why=''",
    "Dice.face": "faces, why=''",
    "Dice.highest": "times, throw, why=''",
    "Dice.lowest": "times, throw, why=''",
    "Dice.total": "times, throw, why=''",
    "Dice.top": "keep, times, throw, why=''",
    "Dice.settle": "throw",
    "Dice.pick": "count",
    "Dice.invoke": "effect, on",
    "Dice.claim": "effect",
    "Dice.say": "text",
    "Dice.about": "subject, actor=''",
    "Dice.rolled_by": "role",
    "Dice.acting": "actor, target",
    "Effect": "rule, amount",
    "Game": (
        "*, name, rules, read, write, options=(), presets=..., is_stat_line=..., "
        "describe=..., columns=(), starters=(), marked='marked', circumstances=()"
    ),
    "HouseRules": "extends='oddish', **options",
    "HouseRules.option": "name, default, meaning, *, choices=(), span=(0, 100)",
    "HouseRules.replace": "name",
    "HouseRules.rules": "name='house rules'",
    "Move": "*, name, reach=..., attack=True, usable=True",
    "Option": (
        "name, default, meaning, standing='ours', choices=(), span=(0, 100), read=None, example=''"
    ),
    "Option.value_of": "given",
    "Rules": "game, preset, settings=None, replaced=None, name=''",
    "Rules.option": "name",
    "Rules.with_options": "settings",
    "Rules.declared": "rule, role",
    "Rules.view": "rule, role, parts",
    "Shot": "*, spreads=False",
    "Troop": "size, standing",
    "check_game": "game, stat_lines=(), fights=300",
    "reads": "*, through=(), **parts",
}
DEFAULT_RULES = {
    "open_fight": "rules, dice",
    "begin": "rules, clock, me, dice",
    "close": "rules, clock, troop, leader, dice",
    "nerve": "rules, me",
    "check_options": "rules",
    "left": "rules, me",
    "warnings": "rules, creature",
    "status": "rules, me",
    "override": "rules, me, stat, value",
    "adjust": "rules, move, circumstance",
    "withdraw": "rules, me",
    "carry": "rules, me, rest",
    "gets_away": "rules, me, dice",
    "is_dying": "rules, me",
    "is_wounded": "rules, me",
    "last_resort": "rules, creature",
    "perish": "rules, me",
    "written_down": "rules, creature, me",
    "attempt": "rules, creature, me, task, dice",
    "roll_up": "rules, creature, dice",
}
ODD_RULES = {
    "start": "rules, creature, side",
    "moves": "rules, creature",
    "health": "rules, me",
    "shaken": "rules, troop, leader",
    "aim": "rules, move, actor, target",
    "roll": "rules, shot, dice",
    "boosts": "rules, move, actor, target",
    "boosted": "rules, damage, boost",
    "roll_damage": "rules, pool, why, dice",
    "shift_attack": "rules, me, by, dice",
    "shift_defense": "rules, me, by, dice",
    "lower_accuracy": "rules, me, steps, dice",
    "raise_evasion": "rules, me, steps, dice",
    "thresholds": "rules, actor, target",
    "misses": "rules, roll, result",
    "save": "rules, score, why, dice",
    "after_armor": "rules, roll, armor",
    "wound": "rules, me, damage, dice",
    "scar": "rules, me, hp_lost, dice",
}
ODD_OPTIONS = (
    "boosts miss threshold accuracy_chain evasion_chain armor_cap stage_cap first gang_up"
    " morale scars scar_table type_chart dex_conversion targets targets_a targets_b "
    "active switching switching_a switching_b"
)
OGRES_RULES = {
    "check": "rules, bonus, booms=1",
    "ability": "rules, percent, penalty=0, booms=1",
    "spell": "rules, percent, level",
    "attack": "rules, bonus, ac",
    "bonus_dice": "rules, bonus",
    "percent_dice": "rules, percent",
    "booms": "rules, pool, why, dice",
    "roll_task": "rules, task, dice",
    "damage": "rules, booms, bonus, dice",
    "backfires": "rules, task, booms",
    "backfire": "rules, dice",
    "rule_of_2": "rules, dice",
    "chance": "rules, times, out_of, dice",
    "start": "rules, creature, side",
    "moves": "rules, creature",
    "aim": "rules, move, actor, target",
    "roll": "rules, shot, dice",
    "hurt": "rules, me, damage, dice",
    "health": "rules, me",
}
OGRES_OPTIONS = (
    "mode die target bonus_per_die percent_per_die base_dice ac_per_die ac_rounding "
    "flat_damage dice_by_bonus booms_by_level empty_pool backfire_on backfire_minimum "
    "backfire_table rule_of_2 chances spell_penalty first targets targets_a targets_b "
    "active switching switching_a switching_b"
)
# What a built-in game's rules are passed. Tuples can be unpacked, so order matters.
PASSED = {
    "oddish": {
        "creature": ("name not_counted warnings hp armor strength dex wil types moves detachment"),
        "parts": (
            "hp strength dex wil armor types detachment player full_strength out attack defense "
            "accuracy accuracy_steps evasion evasion_steps"
        ),
        "move": (
            "name reach attack usable damage type riders blast ignores_armor enhanced impaired"
        ),
        "shot": "spreads pool why immune thresholds armor on_target on_actor",
        "pool": "damage times keep_highest",
        "damage": "throws bonus",
        "threshold": "effect on result die",
    },
    "ogres": {
        "creature": "name not_counted warnings vitality ac attacks entries level",
        "parts": "vitality ac out",
        "move": "name reach attack usable bonus damage times",
        "shot": "spreads task damage times",
        "task": "kind number booms how rulings",
    },
}


def test_the_public_names_are_pinned_and_documented():
    modules = {"": oddsmith} | {f"{name}.": getattr(oddsmith, name) for name in MODULES}
    public = {
        prefix + name: getattr(m, name) for prefix, m in modules.items() for name in m.__all__
    }
    assert public.keys() - CALLS.keys() == {"OddsmithError", "Result", "kit", *MODULES}
    assert {name: " ".join(inspect.signature(public[name]).parameters) for name in CALLS} == CALLS
    assert set(KIT.split()) <= set(kit.__all__)
    manual = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    assert [name for name in [*public, *kit.__all__] if f"`{name}" not in manual] == []


def parameters(call):
    return [each for each in inspect.signature(call).parameters.values() if each.name != "self"]


def released(signature):
    return parameters(eval(f"lambda {signature}: None"))


def breaks(old, new):
    """The parameters by which a call that fitted `old` may fail, or mean something else."""
    now = {each.name: each for each in new}

    def is_kept(place, was):
        if was.name not in now or now[was.name].kind != was.kind:
            return False
        if was.kind == was.POSITIONAL_OR_KEYWORD and new.index(now[was.name]) != place:
            return False
        default = now[was.name].default
        return (
            default is not was.empty if was.default is ... else was.default in (was.empty, default)
        )

    required = {each.name for each in new if each.default is each.empty}
    changed = {each.name for place, each in enumerate(old) if not is_kept(place, each)}
    return sorted(changed | required - {each.name for each in old})


@pytest.mark.parametrize(
    ("new", "broken"),
    [
        ("a, b=1, d=0, *, e=0, c=2", []),
        ("a, *, c=2", ["b"]),
        ("a, d=0, b=1, *, c=2", ["b"]),
        ("a, b=0, *, c", ["b", "c"]),
        ("a, b=1, *, c=2, d", ["d"]),
    ],
)
def test_the_pins_allow_only_additions(new, broken):
    assert breaks(released("a, b=1, *, c=2"), released(new)) == broken


@pytest.mark.parametrize("name", KIT_CALLS)
def test_the_kits_fields_and_signatures(name):
    assert breaks(released(KIT_CALLS[name]), parameters(attrgetter(name)(kit))) == []


def test_the_kits_other_attributes():
    assert (kit.Side.A, kit.Side.B, kit.Side.A.other, kit.Side.B.letter) == (0, 1, 1, "b")
    assert (kit.Reach.FOE, kit.Reach.SELF, kit.Reach.ALLY) == (0, 1, 2)
    # A further abstract method would break dice that a user wrote.
    assert kit.Dice.__abstractmethods__ == {"roll", "between", "repeat"}
    game = kit.HouseRules("cairn").rules().game
    rules = kit.Rules(game, "cairn", {"armor_cap": 1}, {"after_armor": lambda *_: 9}, "mine")
    assert game.preset_names[:3] == ["oddish", "odd", "cairn"]
    assert (rules.game, rules.preset, rules.name) == (game, "cairn", "mine")
    assert rules.title == "mine (armor_cap=1, own after_armor)"
    assert rules.options.armor_cap == rules.settings["armor_cap"] == rules.given["armor_cap"] == 1
    assert (rules.after_armor(4, 3), rules.original.after_armor(4, 3)) == (9, 3)
    assert list(rules.replaced) == ["after_armor"]
    assert isinstance(kit.HouseRules("ogres").rules().with_options({"die": 12}), kit.Rules)


@pytest.mark.parametrize(
    ("rules", "own"),
    [
        (kit.HouseRules("oddish").rules(), ODD_RULES),
        (kit.HouseRules("ogres").rules(), OGRES_RULES),
        (kit.Rules(skirmish.GAME, "skirmish"), {}),
    ],
)
def test_no_rule_goes_or_changes_its_parameters(rules, own):
    """Even an optional parameter is a change: no released replacement takes it."""
    pinned = {name: released(signature) for name, signature in (DEFAULT_RULES | own).items()}
    assert {
        name: [each.replace(annotation=each.empty) for each in parameters(rules.originals[name])]
        for name in pinned
    } == pinned


@pytest.mark.parametrize(("preset", "names"), [("oddish", ODD_OPTIONS), ("ogres", OGRES_OPTIONS)])
def test_no_option_goes(preset, names):
    assert set(names.split()) <= kit.HouseRules(preset).rules().known_options.keys()


@pytest.mark.parametrize("preset", PASSED)
def test_what_rules_are_passed_keeps_its_fields(preset):
    rules = kit.HouseRules(preset).rules()
    creature = rules.game.read(rules.game.starters[0], rules)
    parts, move = rules.start(creature, kit.Side.A), rules.moves(creature)[0]
    shot = rules.aim(move, parts, parts)
    passed = {"creature": creature, "parts": parts, "move": move, "shot": shot}
    if preset == "ogres":
        passed["task"] = shot.task
    else:
        (threshold,) = rules.thresholds(parts._replace(accuracy=1), parts)
        passed |= {"pool": shot.pool, "damage": move.damage, "threshold": threshold}
    for name, value in passed.items():
        old, new = PASSED[preset][name].split(), [each.name for each in parameters(type(value))]
        if isinstance(value, tuple):
            assert new[: len(old)] == old
        else:
            assert set(old) <= set(new)


def test_results_display_in_a_notebook():
    shown = oddsmith.fight("<i>: 3 HP, 9 STR", "Wolf")._repr_html_()
    assert "&lt;i&gt; wins" in shown
    assert "<table>" in oddsmith.odds("2d6")._repr_html_()


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "utf-8"])
def test_output_survives_any_console(encoding):
    command = [sys.executable, "-m", "oddsmith", "fight", "König 蛙: 3 HP, 9 STR", "vs", "Wolf"]
    environment = {**os.environ, "PYTHONIOENCODING": encoding, "NO_COLOR": "1"}
    text = subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode(
        encoding
    )
    assert ("█" if encoding == "utf-8" else "#") in text
    assert "\x1b" not in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "oddsmith", "dex", "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "call",
    [
        lambda: oddsmith.roll(20),
        lambda: oddsmith.roll("d6", faces=3),
        lambda: oddsmith.fight("Wolf", 3),
        lambda: oddsmith.fight(oddsmith.show("Wolf"), "Wolf"),
        lambda: oddsmith.fight("Wolf", "Wolf", options="boosts=swap"),
        lambda: oddsmith.fight("Wolf", "Wolf", rules=oddsmith.kit.HouseRules()),
        lambda: oddsmith.attack(6),
        lambda: oddsmith.dex(25),
        lambda: oddsmith.compare(["d6", "d8"]),
        lambda: oddsmith.odds("d6") + "d8",
        lambda: oddsmith.odds("d6").repeated(-1),
    ],
)
def test_the_wrong_kind_of_argument_gets_our_error(call):
    with pytest.raises(oddsmith.OddsmithError, match=", not "):
        call()
