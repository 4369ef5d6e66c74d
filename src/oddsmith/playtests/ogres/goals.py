"""Goals about O.G.R.E.S. rolls, which are tested exactly, by the audit."""

from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.games.ogres.signatures import is_ogres
from oddsmith.playtests.ogres import audit
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.studies.goals.goal import GAP, Example, Goal, Test
from oddsmith.words import listed, look_up

ROLLS = {
    "checks": audit.checks,
    "abilities": audit.abilities,
    "spells": audit.spells,
    "attacks": audit.attacks,
    "backfiring": audit.backfiring,
    "rule_of_2": audit.rule_of_2,
    "chances": audit.chances,
}


def in_rolls(goal: Goal, rules: Rules) -> Test:
    """The test of a goal's `gap` from classic, or its chance of `success`."""
    if not is_ogres(rules):
        raise UnreadableError(f'{goal.measure.name} is for O.G.R.E.S. Give rules = "ogres".')
    section = look_up(goal.rolls, ROLLS, "kind of roll")(TaskChances(rules))
    known = list(dict.fromkeys(row.at for row in section.rows))
    if unknown := [each for each in goal.at if each not in known]:
        raise UnreadableError(f"{goal.rolls} has no {unknown[0]}. It has {listed(known)}.")
    examples = [
        Example(row.subject, float(abs(row.gap) if goal.measure == GAP else row.value))
        for row in section.rows
        if not goal.at or row.at in goal.at
    ]
    return Test(goal, (), lambda outcomes: examples)
