"""The figures of a fight that can be asked for by name, each with its margin."""

import re
from math import sqrt
from typing import NamedTuple

from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.lab.tally import Z_95
from oddsmith.studies.bouts import Bout, Outcome
from oddsmith.words import percent, plain_dashes, quoted


class Measure(NamedTuple):
    """A figure that a goal or a target names. Unless it `is_a_share`, it is a plain number."""

    name: str
    words: str
    is_a_share: bool = True

    def shown(self, value: float) -> str:
        if not self.is_a_share:
            return f"{round(value, 2):g}"
        return f"-{percent(-value)}" if value < 0 else percent(value)

    def read(self, given: object) -> float:
        """A value as people write it: 25%, 0.25, 1/4 or 1 in 4, or for rounds, 3."""
        text = plain_dashes(str(given)).strip()
        found = re.fullmatch(r"(-?\d*\.?\d+(?:e-\d+)?) ?(?:(%)|(?:/|in) ?([1-9]\d*))?", text)
        value = found and float(found[1]) / (100 if found[2] else int(found[3] or 1))
        if self.is_a_share and (value is None or abs(value) > 1):
            raise UnreadableError(f"{quoted(text)} is no share. Write it like 25%, 0.25 or 1/4.")
        if value is None or (not self.is_a_share and (value < 0 or "%" in text)):
            raise UnreadableError(f"{quoted(text)} is no number of {self.name}. Write it like 3.")
        return float(value)


OF_A_FIGHT = {
    each.name: each
    for each in (
        Measure("win", "Side A wins"),
        Measure("loss", "Side A loses"),
        Measure("somebody_down", "Somebody of side A goes down"),
        Measure("nobody_lost", "Nobody of side A goes down"),
        Measure("somebody_dies", "Somebody of side A dies"),
        Measure("all_die", "All of side A die"),
        Measure("deaths", "Deaths on side A", is_a_share=False),
        Measure("rounds", "Rounds", is_a_share=False),
        Measure("stalemate", "The fight can never end"),
        Measure("routed", "Side B flees"),
        Measure("escaped", "Side A loses, but somebody gets away"),
        Measure("win_without_routs", "Side A wins if no foe flees"),
        Measure("edge", "Side A's wins less its losses"),
        Measure("unfinished", "The fight is cut off"),
    )
}
_OF_DEATH = ("somebody_dies", "all_die", "deaths")


def check_known(measure: Measure, rules: Rules) -> None:
    if measure.name in _OF_DEATH and not rules.knows_death:
        raise UnreadableError(f"{rules.preset} has no rule for death. Measure somebody_down.")


def able_to_give(measure: Measure, bout: Bout) -> Bout:
    """The bout, with whatever more must be judged for this measure."""
    return bout._replace(is_also_without_routs=measure.name == "win_without_routs")


def figure(measure: Measure, outcome: Outcome) -> tuple[float, float]:
    """A measure's value, and half its 95% interval. A fight that never ends has 0 rounds.

    For a mean, only that is counted, so its margin takes fights to vary by as much as the mean.
    """
    value = float(getattr(outcome, measure.name) or 0)
    if not outcome.fights:
        return value, outcome.off_by
    if not measure.is_a_share:
        return value, Z_95 * max(value, sqrt(value)) / sqrt(outcome.fights)
    if measure.name == "edge":
        return value, outcome.margin + outcome.margin_of(outcome.loss)
    return value, outcome.margin_of(value)
