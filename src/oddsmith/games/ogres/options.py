"""The options of O.G.R.E.S."""

from oddsmith.engine.options import Option, entries_of, items_of, rows_of, whole
from oddsmith.errors import UnreadableError
from oddsmith.games.abilities.condition_table import ABILITIES, conditions_option
from oddsmith.games.abilities.triggers import GIVEN
from oddsmith.games.ogres.character import MOST_BONUS, SAVES, SPELL_LEVELS
from oddsmith.games.ogres.signatures import OgresRules

MODES = ("pool", "classic", "d20", "percentile")


def _numbers(given: object, first: int, least: int, most: int, smallest: int) -> dict[int, int]:
    """A list that starts at `first`, or a table by key."""
    pairs = (
        entries_of(given).items()
        if isinstance(given, dict)
        else enumerate(items_of(given, most - first + 1), first)
    )
    return {whole(key, least, most, "a key"): whole(value, smallest, 100) for key, value in pairs}


def check_options(rules: OgresRules) -> None:
    """Refuse a target for Booms that is no face of the die."""
    die, target = rules.options.die, rules.options.target
    if target > die:
        raise UnreadableError(
            f"A d{die} never shows the target of {target}. Also set target={die}."
        )


OPTIONS = (
    Option(
        "mode",
        "pool",
        "How tasks are rolled. The post gives pool, and names d20 and percentile; converting those "
        "two at 5 points a pip is our ruling.",
        "post",
        MODES,
    ),
    Option("die", 10, "The sides of a pool's dice.", "post", span=(2, 100)),
    Option("target", 10, "The lowest face that is a Boom.", "post", span=(1, 100)),
    Option("bonus_per_die", 2, "The bonus, or part of it, that is one die.", "post", span=(1, 20)),
    Option(
        "percent_per_die",
        10,
        "The percentage, or part of it, that is one die; and the penalty that removes one.",
        "post",
        span=(1, 100),
    ),
    Option("base_dice", 0, "Dice added to every pool.", span=(0, 50)),
    Option("ac_per_die", 2, "The points of AC that add one die.", "post", span=(1, 20)),
    Option("ac_rounding", "up", "Up is toward positive: AC 7 adds 4.", choices=("up", "down")),
    Option("flat_damage", 3, "The damage of one Boom.", "post"),
    Option(
        "dice_by_bonus",
        [],
        "Dice for each bonus from +0, in place of bonus_per_die. A bonus that is not listed uses "
        "the entry below it.",
        read=lambda given: _numbers(given, 0, -MOST_BONUS, MOST_BONUS, 0),
        example="[1, 1, 2, 2, 3]",
    ),
    Option(
        "booms_by_level",
        [],
        "Booms needed for each spell level from 1, in place of the level itself.",
        read=lambda given: _numbers(given, 1, 1, SPELL_LEVELS, 1),
        example="[1, 1, 2, 2, 3]",
    ),
    Option("empty_pool", "fail", "What a pool of no dice does.", choices=("fail", "one-die")),
    Option("backfire_on", "no-booms", "When a spell backfires.", choices=("no-booms", "failure")),
    Option(
        "backfire_minimum",
        "off",
        "A double 1 rolls a third die, and 1 to 5 makes it row 1. The post lists 5 on both sides; "
        "giving it to row 1 is our ruling.",
        "post",
        ("off", "on"),
    ),
    Option(
        "backfire_table",
        {},
        "Your own text for each row of the backfire table. A row in the words of a spell, such as "
        "3 damage or stunned, lands on the caster.",
        read=lambda given: rows_of(given, 20),
        example='{ 1-10 = "Sparks", 11-20 = "Smoke" }',
    ),
    Option(
        "rule_of_2",
        "rule-of-3",
        "The post gives three ways that differ: 1 to 3 on a d10, 7 to 10, or any 10 on 3d10.",
        choices=("rule-of-3", "7-10", "3d10"),
    ),
    Option("chances", "d10", 'The dice for an "x in y" chance.', "post", ("d10", "percentile")),
    Option(
        "spell_penalty",
        10,
        "Outside pools, the points that casting loses for each level above the first. Not checked "
        "against the rulebook.",
    ),
    Option("first", "coin", "Who acts first in a fight.", choices=("coin", "a", "b")),
    ABILITIES,
    GIVEN,
    conditions_option(SAVES),
)
