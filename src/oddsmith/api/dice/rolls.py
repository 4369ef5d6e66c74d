"""Roll dice notation."""

from itertools import cycle, islice

from oddsmith.anydice.programs import DIALECT, SUFFIX, is_plainly_a_program
from oddsmith.api.dice.dialects import chosen, read_dice
from oddsmith.chance.rolled import Faces, QuietDice, TypedDice, read_faces
from oddsmith.errors import LimitError, UnreadableError, within
from oddsmith.front import Argument, Command, hint
from oddsmith.notation.limits import MOST_ROLLS, MOST_TIMES
from oddsmith.notation.roller import Roller
from oddsmith.report.dice.rolls import Roll, Rolled, roll_result


def roll(
    expression: str,
    *,
    times: int = 1,
    dialect: str | None = None,
    faces: Faces | None = None,
    seed: int | None = None,
) -> Roll:
    """Roll an expression: with the system's randomness, a `seed`, or `faces` that you rolled."""
    if isinstance(expression, str) and _is_a_program(expression):
        raise UnreadableError(
            "An AnyDice program has odds, but cannot be rolled." + hint(" Use {}.", Command("odds"))
        )
    if chosen(dialect) == DIALECT:
        raise UnreadableError(
            "AnyDice gives odds, and does not roll."
            + hint(
                " Dice such as 4d6kh3 can be rolled with {}.", Argument("dialect", ("oddsmith",))
            )
        )
    once = [each for each in read_dice(expression, dialect) for _ in range(each.times)]
    times = within(times, 1, MOST_TIMES, "The number of times")
    times = within(times * len(once), 1, MOST_TIMES, "The number of rolls")
    dice = QuietDice(seed) if faces is None else TypedDice(read_faces(faces))
    rolls, work = [], 0
    for done, parsed in enumerate(islice(cycle(once), times), 1):
        roller = Roller(dice)
        rolls.append(Rolled(parsed, roller.total(parsed.tree), roller.thrown))
        work += roller.rolls + len(parsed.text) // 8
        if work * times > 3 * MOST_ROLLS * max(done, min(times, 10)):
            raise LimitError(
                f"This takes over {3 * MOST_ROLLS:,} dice in all. Roll it fewer times."
            )
    dice.finish()
    return roll_result(rolls)


def _is_a_program(text: str) -> bool:
    return text.lower().endswith(SUFFIX) or is_plainly_a_program(text)
