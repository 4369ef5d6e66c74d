"""What a fight costs side A: who goes down, who dies, and what running away would trade."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from oddsmith.engine.contract import Side
from oddsmith.engine.rules import Rules
from oddsmith.front import Setting, hint
from oddsmith.lab.judge import Judge
from oddsmith.lab.tally import Cost, Tally
from oddsmith.report.blocks import Block, Table, Text
from oddsmith.report.result import Fields
from oddsmith.words import percent

# With deaths rarer than this, nobody needs to weigh running away.
_LIKELY = 0.05
_WORTH_A_WORD = 0.02
_PLANS = {
    "never": ("Never", "Standing firm"),
    "wounded": ("At the first wound", "Running at the first wound"),
    "first-down": ("When one is down", "Running when one is down"),
    "half-down": ("When half are down", "Running when half are down"),
}


class CostFields(TypedDict):
    """The fields that every verdict and row has on what side A pays."""

    nobody_lost: float
    somebody_dies: float | None
    all_die: float | None
    deaths: float | None
    escaped: float


def cost_fields(rules: Rules, cost: Cost, nobody_lost: float) -> CostFields:
    """Deaths are None in a game that has no rule for them."""
    counts = rules.knows_death
    return CostFields(
        nobody_lost=nobody_lost,
        somebody_dies=cost.somebody_dies if counts else None,
        all_die=cost.all_die if counts else None,
        deaths=cost.deaths if counts else None,
        escaped=cost.escaped,
    )


def of_a_fight(rules: Rules, tally: Tally) -> CostFields:
    return cost_fields(rules, tally.cost, tally.nobody_down[Side.A])


def in_a_sentence(cost: Cost, somebody_down: float, who: str, is_alone: bool, of: str) -> str:
    """How often somebody goes down, somebody dies and all die, in so many `of`, such as fights."""
    down, dies = percent(somebody_down), percent(cost.somebody_dies)
    if is_alone and down == dies:
        return f"{who} dies in {dies} of {of}."
    if is_alone:
        return f"{who} goes down in {down} of {of}, and dies in {dies}."
    return (
        f"Somebody of {who} goes down in {down} of {of}, somebody dies in {dies}, "
        f"and all die in {percent(cost.all_die)}."
    )


class Retreats(NamedTuple):
    rows: list[Fields]
    blocks: list[Block]


def retreats(judge: Judge, tally: Tally, name: str) -> Retreats:
    """The plans of retreat side by side, or nothing if deaths are unlikely."""
    own = judge.plans[Side.A].retreat
    if not judge.rules.is_deadly or (tally.cost.somebody_dies < _LIKELY and own == "never"):
        return Retreats([], [])
    tallies = judge.retreats(tally)
    rows = [
        Fields(retreat=plan, win=each.win, **of_a_fight(judge.rules, each))
        for plan, each in tallies.items()
    ]
    is_alone = len(judge.fight.places(Side.A)) == 1
    columns = {"Wins": "win", "Escapes": "escaped", "Dies": "all_die"}
    if not is_alone:
        columns = {"Wins": "win", "Somebody dies": "somebody_dies", "All die": "all_die"}
    cells = [
        (_PLANS[row.retreat][0], *(percent(row[figure]) for figure in columns.values()))
        for row in (rows[:2] if is_alone else rows)
    ]
    way = hint(" To judge by that plan, set {}.", Setting("retreat", _safest(tallies)))
    trade = _trade(tallies, name, is_alone, way if own == "never" else "")
    return Retreats(rows, [Text(trade), Table((f"{name} runs", *columns), cells)])


def _safest(tallies: Mapping[str, Tally]) -> str:
    """The plan that wins most, of those that come near to the fewest deaths."""
    fewest = min(each.cost.deaths for each in tallies.values())
    near = (plan for plan, each in tallies.items() if each.cost.deaths <= fewest + _WORTH_A_WORD)
    return max(near, key=lambda plan: tallies[plan].win)


def _trade(tallies: Mapping[str, Tally], name: str, is_alone: bool, way: str) -> str:
    firm, plan = tallies["never"], _safest(tallies)
    if firm.cost.all_die - tallies[plan].cost.all_die < _WORTH_A_WORD:
        plan = min(tallies, key=lambda plan: tallies[plan].cost.all_die)
    ran = tallies[plan]
    if firm.cost.all_die - ran.cost.all_die < _WORTH_A_WORD / 2:
        return "Running away would save no lives: the safest plan is to stand and fight."
    what = f"{name}'s chance of dying" if is_alone else "a wipe-out"
    told = f"{_PLANS[plan][1]} cuts {what} from {percent(firm.cost.all_die)} to "
    told += percent(ran.cost.all_die)
    if firm.win - ran.win >= _WORTH_A_WORD:
        told += f", but {name} wins only {percent(ran.win)}"
    if ran.cost.somebody_dies - firm.cost.somebody_dies >= _WORTH_A_WORD:
        told += f", and somebody dies more often, in {percent(ran.cost.somebody_dies)}"
    return f"{told}.{way if plan == _safest(tallies) else ''}"
