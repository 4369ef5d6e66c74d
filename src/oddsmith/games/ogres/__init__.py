"""O.G.R.E.S., with its dice pools and its three other modes."""

from oddsmith.engine.contract import Game
from oddsmith.games.abilities import conditions, triggers, uses
from oddsmith.games.abilities.at_the_table import count_uses, impossible_part, set_uses
from oddsmith.games.abilities.riders import RIDER_HELP, help_for
from oddsmith.games.abilities.traits import TRAIT_HELP
from oddsmith.games.ogres import knobs, options
from oddsmith.games.ogres.rules import (
    attempts,
    backfires,
    casting,
    combat,
    effects,
    luck,
    tactics,
    tasks,
)
from oddsmith.games.ogres.text import edits, notes, spellbook, stat_lines

GAME = Game(
    name="ogres",
    rules=(
        *(tasks.check, tasks.ability, tasks.spell, tasks.attack),
        *(tasks.bonus_dice, tasks.percent_dice, tasks.booms, tasks.roll_task, tasks.damage),
        *(luck.backfires, luck.backfire, luck.rule_of_2, luck.chance),
        *(combat.start, combat.moves, combat.aim, combat.roll, combat.hurt),
        *(combat.health, combat.left, combat.status, combat.override, combat.carry),
        *(combat.adjust, combat.written_down, combat.gets_away),
        *(conditions.take_hold, conditions.suffer, count_uses, set_uses),
        *(triggers.ambushes, triggers.triggered, triggers.enter, effects.unless_spared),
        *(casting.note_casting, uses.available, casting.pay, uses.spend),
        *(backfires.suffer_backfire, backfires.warnings, tactics.promise, tactics.price),
        *(conditions.by_chance, effects.save, effects.save_against),
        *(effects.strike, effects.pierce, effects.heal, effects.put_out),
        *(effects.conditions, conditions.afflict, conditions.as_turn_starts, effects.fester),
        *(conditions.keeps_turn, conditions.as_turn_ends, conditions.count_down),
        *(effects.save_to_end, conditions.cure),
        *(attempts.attempt, options.check_options),
    ),
    options=options.OPTIONS,
    read=stat_lines.read,
    write=stat_lines.write,
    is_stat_line=stat_lines.is_stat_line,
    describe=stat_lines.describe,
    abilities=spellbook.written,
    add_abilities=notes.add_abilities,
    knobs=knobs.knobs,
    read_notes=notes.read_notes,
    depends_on=lambda it: {each.circumstance for each in it.traits} - {""},
    with_damage=edits.with_damage,
    ability_help=help_for("ogres", (*TRAIT_HELP, *RIDER_HELP)),
    without_abilities=spellbook.without_abilities,
    counts={"backfires": "Backfires"},
    baseline="classic",
    wound="hurt",
    marked="backfired",
    marks="backfires",
    word_move=combat.word_move,
    impossible_part=lambda rules, fighter, typed: impossible_part(rules, fighter),
    checks=attempts.checks,
    move_meant=attempts.spell_meant,
    takes_bonuses=True,
    left_out=backfires.left_out,
    columns=stat_lines.COLUMNS,
    sample_setting="hp=3",
    starters=(
        "Hunter: 12 Vitality, AC 5, attack +4, damage +2",
        "Ghoul: 14 Vitality, AC 7, attack +3, damage +0",
        "Cultist: 5 Vitality, AC 9, attack +1, damage +0",
        "Night Hound: 16 Vitality, AC 4, attack +5, damage +1, attacks 2, saves +3",
    ),
)
