"""Sensible targeting: where one more blow does most good, given what allies have declared.

These are rules of thumb, measured against exact best play in `benchmarks/targeting.py`. They are
plain arithmetic, so that the referee and the compiled step can both call them.
"""

# So that a harmless foe is still worth finishing, and one that cannot be hurt is still a target.
_LEAST_THREAT, _LEAST_HARM = 0.1, 1e-9
# What is left of a foe's threat once an ally has declared a status move on it.
IF_HINDERED = 0.5
_MOST_PAIRS, _FEWEST_SEEN, _MOST_SAMPLED = 144, 4, 4


def foes_seen(attackers: int, foes: int) -> int:
    """How many foes an attacker chooses among: all of them, or in a crowd, a few neighbours."""
    return min(foes, max(_FEWEST_SEEN, _MOST_PAIRS // attackers))


def sample_step(side_size: int) -> int:
    """A foe's threat is its mean harm to every so many of a side: to each, unless it is large."""
    return (side_size + _MOST_SAMPLED - 1) // _MOST_SAMPLED


def combined(declared: float, harm: float, competes: bool) -> float:
    """The mean harm to a target with one more blow. If blows compete, only the highest lands."""
    if not (competes and declared and harm):
        return declared + harm
    # This is right for two equal dice: the higher of two d6 averages 4.47.
    high, low = max(declared, harm), min(declared, harm)
    return high + low * low / (3.6 * high)


def gain(threat: float, health: float, declared: float, harm: float, added: float) -> float:
    """A foe's harm a turn, times the share of the blows that it still needs which this one removes.

    The blow does `harm` by itself, and has `added` that much to what was already `declared`.
    """
    health = max(health, _LEAST_HARM)
    spent = declared / health
    still_stands = 1 / (1 + spent * spent * spent * spent)
    # One who has stood through what was declared was hit lightly; and half a last blow is wasted.
    needed = max(health - declared, 0.75 * health) + harm / 2
    return (threat + _LEAST_THREAT) * still_stands * max(added, _LEAST_HARM) / needed
