"""The Odd family: Into the Oddish, Into the Odd and Cairn."""

from oddsmith.engine.contract import Game
from oddsmith.games.odd import accuracy, attacks, boosts, rulings, statline, turns, vitals, wounds
from oddsmith.games.odd.options import OPTIONS, PRESETS
from oddsmith.games.odd.starters import STARTERS

GAME = Game(
    name="odd",
    rules=(
        *(vitals.start, vitals.moves, vitals.health, vitals.left),
        *(turns.open_fight, turns.begin, turns.close, turns.shaken, turns.nerve),
        *(attacks.aim, attacks.roll),
        *(boosts.boosts, boosts.boosted, boosts.roll_damage),
        *(boosts.shift_attack, boosts.shift_defense),
        *(accuracy.lower_accuracy, accuracy.raise_evasion, accuracy.thresholds, accuracy.misses),
        *(wounds.save, wounds.after_armor, wounds.wound, wounds.scar, wounds.warnings),
        *(
            rulings.status,
            rulings.override,
            rulings.adjust,
            rulings.withdraw,
            rulings.carry,
            rulings.attempt,
        ),
    ),
    options=OPTIONS,
    presets=PRESETS,
    read=statline.read,
    write=statline.write,
    is_stat_line=statline.is_stat_line,
    describe=statline.describe,
    columns=statline.COLUMNS,
    starters=STARTERS,
    marked="scarred",
    circumstances=rulings.CIRCUMSTANCES,
    word_part=accuracy.word_part,
    word_invocation=accuracy.word_invocation,
)
