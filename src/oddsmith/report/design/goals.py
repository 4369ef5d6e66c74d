"""Which of a designer's goals are met, and the change that would meet them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from oddsmith import registry
from oddsmith.front import Argument, front, hint
from oddsmith.report.blocks import Block, Figures, Table, Text, more, notes
from oddsmith.report.result import Fields, Result
from oddsmith.report.sweeps.sweep import methods
from oddsmith.studies.goals.goal import BEST_MOVE, Goal, Tested
from oddsmith.studies.goals.mending import Assessment, Mend
from oddsmith.words import counted, listed, quoted

_COLUMNS = ("name", "met", "value", "margin", "at_least", "at_most", "method", "worst")


@dataclass(frozen=True, kw_only=True, repr=False)
class Goals(Result):
    """Whether all the `goals` are `met`; and if one was asked for, the `mend`."""

    met: bool
    goals: list[Fields]
    mend: Fields | None
    rules: str
    seed: int


def goals(found: Assessment) -> Goals:
    rules, before, mend, seed, warnings = found
    unmet = [each.goal for each in before if not each.is_met]
    lead = f"The rules meet {len(before) - len(unmet)} of {counted(len(before), 'goal')}."
    if mend and unmet:
        lead += f" {_mend_in_words(mend)}"
    elif unmet:
        lead += hint(
            " To look for a change that meets them all, add {}.", Argument("mend", (True,))
        )
    rows = [_fields(each) for each in before]
    blocks: list[Block] = [
        Text(lead, "lead"),
        *map(Text, _conflicts(mend) if mend and unmet else ()),
        *map(Text, _doubts(before)),
        table(found),
        more("Examples and method"),
        Text("The worst example of each", "heading"),
        *(Text(f"- {each.goal.name}: {_worst(each)}.") for each in before),
        *notes(method(found)),
    ]
    return Goals(
        met=not unmet,
        goals=rows,
        mend=mend and _mend_fields(mend),
        rules=rules.title,
        seed=seed,
        warnings=warnings,
        _title=f"Goals for {rules.title}",
        _blocks=blocks,
        _sheet=Figures(_COLUMNS, [[*map(row.get, _COLUMNS[:-1]), row.worst.label] for row in rows]),
    )


def _mend_in_words(mend: Mend) -> str:
    changes = listed(front().in_title(*each) for each in mend.changes.items())
    met = sum(each.is_met for each in mend.after)
    if met == len(mend.after):
        return f"The smallest change that meets them all is {changes}."
    if not mend.changes:
        return "No change that was tried does better."
    return f"No change meets them all. The nearest, which meets {met}, is {changes}."


def _conflicts(mend: Mend) -> Iterator[str]:
    for some in mend.conflicts:
        names = listed(quoted(goal.name) for goal in some)
        if some[1:]:
            yield f"These conflict, so that no change meets them together: {names}."
        else:
            yield f"No change meets {names}, even by itself."


def _doubts(results: Sequence[Tested]) -> Iterator[str]:
    for each in results:
        if asked := next((it.questions[0] for it in each.outcomes if it.unsure), None):
            yield f"Unsure: {quoted(each.goal.name)} rests on a guess. {asked[0]}: {asked[1]}"


def method(found: Assessment) -> str:
    """The small print: the rules, and how the figures were got."""
    every = [*found.before, *_mended(found)]
    outcomes = {id(it): it for each in every for it in each.outcomes}.values()
    said = [] if all(it.miss.is_settled for it in every) else ["?: too close to call."]
    said.append(f"Rules: {found.rules.title}.")
    if found.mend and not all(each.is_met for each in found.before):
        said.append(f"{counted(found.mend.tried, 'set')} of rules were tried.")
    if not all(each.outcomes for each in found.before):
        said.append("Rolls are exact.")
    if outcomes:
        said.append(f"{methods(outcomes)}. Seed {found.seed}.")
    return " ".join(said)


def _mended(found: Assessment) -> Sequence[Tested]:
    return found.mend.after if found.mend and found.mend.changes else ()


def table(found: Assessment) -> Table:
    before, after = found.before, _mended(found)

    def cells(each: Tested) -> tuple[str, str]:
        margin = f" ±{each.goal.measure.shown(each.margin)}" if _is_sampled(each) else ""
        doubt = "" if each.miss.is_settled else "?"
        return each.goal.measure.shown(
            each.value
        ) + margin, f"{'Yes' if each.is_met else 'No'}{doubt}"

    rows = [
        (now.goal.name, wanted(now.goal), *cells(now), *(cells(after[at]) if after else ()))
        for at, now in enumerate(before)
    ]
    return Table(("Goal", "Wanted", "Now", "Met", *(("Mended", "Met") if after else ())), rows)


def wanted(goal: Goal) -> str:
    (least, most), shown = goal.bounds, goal.measure.shown
    if least > -inf and most < inf:
        return f"{shown(least)} to {shown(most)}"
    return f"{shown(most)} at most" if most < inf else f"{shown(least)} at least"


def _worst(tested: Tested) -> str:
    label, value, *_ = tested.worst
    if tested.goal.measure == BEST_MOVE:
        return f"in {label}, {tested.goal.move} is {'' if value else 'not '}the best first move"
    return f"{label}, at {tested.goal.measure.shown(value)}"


def _is_sampled(tested: Tested) -> bool:
    return any(each.fights for each in tested.outcomes)


def _fields(tested: Tested) -> Fields:
    goal = tested.goal
    least, most = (None if abs(bound) == inf else bound for bound in goal.bounds)
    return Fields(
        name=goal.name,
        measure=goal.measure.name,
        value=tested.value,
        margin=tested.margin,
        at_least=least,
        at_most=most,
        met=tested.is_met,
        too_close=not tested.miss.is_settled,
        worst=Fields(label=tested.worst.label, value=tested.worst.value),
        method="sampled" if _is_sampled(tested) else "solved" if tested.outcomes else "exact",
        unsure=any(each.unsure for each in tested.outcomes),
    )


def _mend_fields(mend: Mend) -> Fields:
    return Fields(
        met=all(each.is_met for each in mend.after),
        changes=Fields(mend.changes),
        goals=[_fields(each) for each in mend.after],
        conflicts=[[goal.name for goal in some] for some in mend.conflicts],
        tried=mend.tried,
        house_rules=registry.as_toml(mend.rules.preset, mend.rules.settings),
    )
