"""The Odd family: Into the Oddish, Into the Odd and Cairn."""

from oddsmith.engine.contract import Game
from oddsmith.games.abilities import conditions, triggers, uses
from oddsmith.games.abilities.at_the_table import count_uses, set_uses
from oddsmith.games.abilities.riders import RIDER_HELP, help_for
from oddsmith.games.abilities.traits import TRAIT_HELP
from oddsmith.games.odd import knobs, starters
from oddsmith.games.odd.options import OPTIONS, PRESETS
from oddsmith.games.odd.rules import (
    accuracy,
    attacks,
    boosts,
    effects,
    kinds,
    start,
    table,
    tactics,
    turns,
    wounds,
)
from oddsmith.games.odd.starters import STARTERS
from oddsmith.games.odd.text import edits, notes, stat_lines, warnings

GAME = Game(
    name="odd",
    rules=(
        *(kinds.check_options, start.start, start.moves, start.health, start.left),
        *(start.last_resort, starters.roll_up),
        *(turns.open_fight, turns.begin, turns.close, turns.rally, turns.shaken, turns.nerve),
        *(attacks.aim, attacks.roll),
        *(boosts.boosts, boosts.boosted, boosts.roll_damage),
        *(boosts.shift_attack, boosts.shift_defense),
        *(accuracy.lower_accuracy, accuracy.raise_evasion, accuracy.thresholds, accuracy.misses),
        *(wounds.save, wounds.after_armor, wounds.wound, wounds.scar, warnings.warnings),
        *(kinds.conditions, kinds.kinds_of, kinds.is_immune, kinds.is_spared),
        *(conditions.by_chance, effects.save_against, effects.strike, effects.pierce, effects.sap),
        *(effects.heal, effects.restore, effects.dent, effects.put_out, effects.kill),
        *(effects.if_felled, effects.counts_as_dead, table.written_down),
        *(wounds.is_dying, wounds.perish, wounds.is_wounded, wounds.gets_away),
        *(conditions.afflict, conditions.as_turn_starts, effects.fester, conditions.keeps_turn),
        *(conditions.as_turn_ends, conditions.count_down, effects.save_to_end, conditions.cure),
        *(uses.available, effects.pay, uses.spend, tactics.promise, tactics.price),
        *(conditions.take_hold, conditions.suffer, count_uses, set_uses),
        *(triggers.ambushes, triggers.triggered, triggers.enter, effects.unless_spared),
        *(
            table.status,
            table.override,
            table.adjust,
            table.withdraw,
            table.carry,
            table.attempt,
        ),
    ),
    options=OPTIONS,
    presets=PRESETS,
    read=stat_lines.read,
    write=stat_lines.write,
    is_stat_line=stat_lines.is_stat_line,
    describe=stat_lines.describe,
    abilities=stat_lines.abilities,
    ability_help=help_for("odd", (*TRAIT_HELP, *RIDER_HELP)),
    without_abilities=edits.without_abilities,
    add_abilities=notes.add_abilities,
    with_damage=edits.with_damage,
    knobs=knobs.knobs,
    read_notes=notes.read_notes,
    depends_on=lambda it: {each.circumstance for each in (*it.moves, *it.traits)} - {""},
    may_matter=notes.may_matter,
    left_out=notes.left_out,
    columns=stat_lines.COLUMNS,
    starters=STARTERS,
    recruits=starters.RECRUITS,
    without_routs={"morale": "off"},
    counts={
        "boosts": "Boosts gathered",
        "setbacks": "Boosts against an attack",
        "misses": "Misses caused",
        "forgotten": "Effects forgotten",
    },
    wound="wound",
    marked="scarred",
    marks="scars",
    marks_last=True,
    word_move=table.word_move,
    word_out=table.word_out,
    impossible_part=table.impossible_part,
    checks=table.checks,
    circumstances=table.CIRCUMSTANCES,
    shown_if_changed=("dex", "wil"),
    word_part=accuracy.word_part,
    word_invocation=accuracy.word_invocation,
)
