"""The total of some of several like dice, chosen by rank, without listing the rolls."""

from collections.abc import Callable
from itertools import accumulate
from math import comb, lcm
from typing import Any

from flint import fmpz_poly

from oddsmith.chance import budget
from oddsmith.chance.distribution import Distribution, Value, certain, from_polynomial

Worth = Callable[[Value], Distribution]


def kept(die: Distribution, dice: int, ranks: range, worth: Worth | None = None) -> Distribution:
    """The total of the dice at these ranks, the highest being rank 0.

    `worth` gives what a kept die adds for each value, if that is not the value itself.
    """
    if not ranks:
        return certain(0)
    if worth is None and ranks.start == 0:
        return die.repeated(dice) if len(ranks) == dice else _highest(die, dice, len(ranks))
    if worth is None and ranks.stop == dice:
        return -_highest(-die, dice, len(ranks))
    return _by_rank(die, dice, ranks, worth or certain)


def _highest(die: Distribution, dice: int, keep: int) -> Distribution:
    """Condition on the lowest kept face. The dice above it are then a power of a polynomial."""
    faces, bits = len(die._values), dice * die._total.bit_length()
    budget.spend_on_steps(faces * (keep + 10), 1 << min(bits, 10**6))
    budget.spend_on_polynomial(keep * die._span(), bits)
    if keep == 1:
        powers = [below**dice for below in die._below]
        return Distribution({v: powers[i + 1] - powers[i] for i, v in enumerate(die._values)})
    # The first costs faces * keep^2, and the second faces^2 * keep.
    if faces == die._span() == die._total and keep < 10 * faces:
        budget.spend(faces * keep * keep * (120 + bits // 12 + bits * keep // 3000))
        total = _sum_for_plain_die(_ways_by_face(die, dice, keep))
    else:
        budget.spend(faces * die._span() * keep * (20 + bits // 3))
        total = _sum_for_any_die(die, _ways_by_face(die, dice, keep))
    return from_polynomial(total, keep * die._values[0], die._total**dice)


def _ways_by_face(die: Distribution, dice: int, keep: int) -> list[list[int]]:
    """For each lowest kept face, and each number of dice above it, the ways that the rest fall."""
    spare = dice - keep
    ways_to_pick = [comb(dice, above) for above in range(keep)]
    ways_to_spare = [comb(spare + level, spare) for level in range(keep)]
    found = []
    for weight, below in zip(die._weights, die._below, strict=False):
        # `rest` weighs the other dice being at or under the face, with at most `spare` under it.
        rest, crowded = (weight + below) ** spare, below ** (spare + 1)
        ways = []
        for level in range(keep):
            rest = rest * (weight + below) - ways_to_spare[level] * crowded
            crowded *= weight
            ways.append(rest * ways_to_pick[keep - 1 - level])
        found.append(ways[::-1])
    return found


def _sum_for_any_die(die: Distribution, ways_by_face: list[list[int]]) -> Any:
    faces, total = die._polynomial(), fmpz_poly()
    for face, ways in zip(die._values, ways_by_face, strict=True):
        place = int(face - die._values[0])
        above = faces.right_shift(place + 1).left_shift(1)
        # Powers of `above` have small coefficients, so this beats composing with the large `ways`.
        power, part = fmpz_poly([1]), fmpz_poly(ways[:1])
        for each in ways[1:]:
            power *= above
            part += power * each
        total += part.left_shift(len(ways) * place)
    return total


def _sum_for_plain_die(ways_by_face: list[list[int]]) -> Any:
    """The m faces above one are x(1 - x^m)/(1 - x).

    Powers of the top have few terms, and dividing by the bottom is a running total.
    """
    faces, keep = len(ways_by_face), len(ways_by_face[0])
    total = [0] * (keep * faces)
    for above in reversed(range(keep)):
        total = list(accumulate(total))
        signs = [(-1) ** i * comb(above, i) for i in range(above + 1)]
        for place, ways in enumerate(ways_by_face):
            at, step, weight = keep * place + above, faces - 1 - place, ways[above]
            for sign in signs:
                total[at] += sign * weight
                at += step
    return fmpz_poly(total)


def _by_rank(die: Distribution, dice: int, ranks: range, worth: Worth) -> Distribution:
    """Go down the faces, with a polynomial for each number of dice that have been placed."""
    worths = [worth(value) for value in die._values]
    lowest = min(each._values[0] for each in worths)
    common = lcm(*{each._total for each in worths})
    span = len(ranks) * int(max(each._values[-1] for each in worths) - lowest + 1)
    bits = dice * die._total.bit_length() + len(ranks) * common.bit_length()
    budget.spend(len(worths) * ranks.stop**2 * (2000 + span * (10 + bits // 20)))
    budget.spend_on_polynomial(span, bits)
    placed: list[Any] = [fmpz_poly([1])] + [fmpz_poly()] * (ranks.stop - 1)
    total = fmpz_poly()
    for weight, below, each in reversed(list(zip(die._weights, die._below, worths, strict=False))):
        one = each._polynomial().left_shift(int(each._values[0] - lowest)) * (common // each._total)
        powers = [one**count for count in range(len(ranks) + 1)]
        for before in reversed(range(ranks.stop)):
            free, first = dice - before, max(before, ranks.start)
            finishing = (weight + below) ** free
            for count in range(ranks.stop - before):
                ways = comb(free, count) * weight**count
                finishing -= ways * below ** (free - count)
                if count:
                    placed[before + count] += (
                        placed[before] * ways * powers[max(0, before + count - first)]
                    )
            total += placed[before] * finishing * powers[ranks.stop - first]
    return from_polynomial(total, len(ranks) * lowest, die._total**dice * common ** len(ranks))
