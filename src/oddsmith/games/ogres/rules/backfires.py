"""Backfires in a fight, and the rows of the user's table that the rules can count."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import groupby

from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import outcomes
from oddsmith.engine.contract import Changes, reads
from oddsmith.games.abilities.riders import Rider, effects_of
from oddsmith.games.ogres.character import Character, Parts
from oddsmith.games.ogres.rules.casting import chances_of_casting
from oddsmith.games.ogres.rules.effects import use_of
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spells import read_row, words_of
from oddsmith.words import listed


def backfire_row(rules: OgresRules, row: int) -> str:
    text = rules.options.backfire_table.get(row)
    return f"row {row}, {text}" if text else f"row {row}"


def roll_backfire(rules: OgresRules, dice: Dice) -> int:
    row = rules.backfire(dice)
    dice.count("backfires")
    dice.say(f"suffers a backfire: {backfire_row(rules, row)}", "suffers a backfire")
    return row


@lru_cache(maxsize=16)
def counted_rows(rules: OgresRules) -> Mapping[int, tuple[Rider, ...]]:
    words = words_of(rules)
    rows = {row: read_row(text, words) for row, text in rules.options.backfire_table.items()}
    return {row: riders for row, riders in rows.items() if riders is not None}


@lru_cache(maxsize=16)
def chances_of_rows(rules: OgresRules) -> Mapping[int, float]:
    return {row: float(chance) for row, chance in outcomes(rules.backfire).items()}


@reads(through=["by_chance", "save_against", "strike", "heal", "afflict", "put_out"])
def suffer_backfire(rules: OgresRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """Roll the row, and mark the caster. A row in the words of a spell lands on it."""
    # The row's effects land within this one rule, so that the row itself is never state.
    riders = dice.settle(lambda dice: counted_rows(rules).get(roll_backfire(rules, dice), ()))
    effects = effects_of(riders, use_of(rules))
    changed: dict[str, Hashable] = {}
    while effects and not changed.get("out"):
        changes = dict(getattr(rules, effects[0].rule)(me, effects[0].amount, dice))
        effects = effects[1 + changes.pop("avoid", 0) :]
        me = me._replace(**{name: changes[name] for name in changes.keys() & me._fields})
        changed |= changes
    return {**changed, "mark": True}


def warnings(rules: OgresRules, creature: Character) -> list[str]:
    """Whether a caster risks backfires whose effects are not counted."""
    spells = creature.spells
    if not any(chances_of_casting(rules, creature.casting or 0, each.level)[1] for each in spells):
        return []
    rows = chances_of_rows(rules).keys()
    uncounted = sorted(rows - counted_rows(rules).keys())
    if len(uncounted) == len(rows):
        return [
            "can backfire, and the effects of that are not counted. To count them, write the rows "
            "of the backfire table like '3 damage' or 'stunned'"
        ]
    where = f"{'rows' if uncounted[1:] else 'row'} {listed(_runs(uncounted))} of the backfire table"
    return [f"can backfire, and the effects of {where} are not counted"] if uncounted else []


def left_out(creature: Character, rules: OgresRules) -> list[str]:
    return ["the effects of its backfires"] if warnings(rules, creature) else []


def _runs(rows: list[int]) -> Iterable[str]:
    for _, pairs in groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (row for _, row in pairs)
        yield f"{first} to {rest[-1]}" if rest else str(first)
