"""Whether a run of rolls, each with a chance of its own, could be luck."""

from collections.abc import Iterable

# Totals less likely than this are dropped, so that thousands of rolls take a moment.
_NEGLIGIBLE = 1e-20


def chance_of_such_a_gap(chances: Iterable[float], successes: int) -> float:
    """How often fair dice give a number of successes that is no likelier than this one.

    It is the exact two-sided test on the Poisson binomial distribution, to within 1e-12.
    """
    fewest, likelihoods = 0, [1.0]
    for chance in chances:
        pairs = zip([*likelihoods, 0.0], [0.0, *likelihoods], strict=True)
        likelihoods = [same * (1 - chance) + one_less * chance for same, one_less in pairs]
        if likelihoods[-1] < _NEGLIGIBLE:
            likelihoods.pop()
        if likelihoods[0] < _NEGLIGIBLE:
            fewest, likelihoods = fewest + 1, likelihoods[1:]
    if not 0 <= successes - fewest < len(likelihoods):
        return 0.0
    # Totals that are equally likely may differ in their last digits.
    seen = likelihoods[successes - fewest] * (1 + 1e-9)
    return min(1.0, sum(each for each in likelihoods if each <= seen))
