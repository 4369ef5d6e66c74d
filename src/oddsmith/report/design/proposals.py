"""What `tune` found, as stat blocks to print."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from oddsmith.engine.contract import Creature, Knob
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.report.blocks import Block, Figures, Table, Text, more, notes
from oddsmith.report.company import company
from oddsmith.report.result import Fields, Result
from oddsmith.rosters.written import runs
from oddsmith.studies.bouts import Outcome
from oddsmith.studies.measures import OF_A_FIGHT, Measure, figure
from oddsmith.studies.tuning import COUNT, Proposal, Tuned, tolerance
from oddsmith.words import counted, listed, so_many

_ALSO_SHOWN = {"win": "Wins", "somebody_down": "Down", "somebody_dies": "Death", "rounds": "Rounds"}
_HEADINGS = {**_ALSO_SHOWN, "nobody_lost": "Nobody down"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Proposals(Result):
    """Changes to side B that meet a target, smallest first; or failing any, the `nearest`."""

    measure: str
    target: float
    before: Fields
    proposals: list[Fields]
    nearest: Fields | None
    tried: int
    rules: str
    seed: int
    _order: "Order" = field(compare=False)


class Order(NamedTuple):
    """What was asked for. `write` gives a side as arguments that read back as it."""

    rules: Rules
    a: Sequence[Member]
    b: Sequence[Member]
    measure: Measure
    target: float
    seed: int
    write: Callable[[Sequence[Member]], list[str]]


def proposals(order: Order, found: Tuned, warnings: list[str]) -> Proposals:
    rules, measure = order.rules, order.measure
    shown = [each for each in found.offered if each.turns]
    outcomes = [found.before, *(each.outcome for each in shown)]
    columns = [
        OF_A_FIGHT[name]
        for name in dict.fromkeys([measure.name, *_ALSO_SHOWN])
        if (name != "somebody_dies" or rules.is_deadly or name == measure.name)
        and (name, measure.name) != ("somebody_down", "nobody_lost")
    ]
    labels = ["As it is", *(f"{n}. {_in_words(order, each)}" for n, each in enumerate(shown, 1))]
    rows = [
        (label, *(it.shown(figure(it, outcome)[0]) for it in columns))
        for label, outcome in zip(labels, outcomes, strict=True)
    ]
    title = f"{company(order.a)} against {company(order.b)}"
    blocks: list[Block] = [
        Text(_lead(order, found), "lead"),
        *_doubts(outcomes),
        Table(("Change", *(_HEADINGS.get(it.name, it.words) for it in columns)), rows),
        *(block for n, each in enumerate(shown, 1) for block in _stat_blocks(rules, n, each)),
        more("How this was worked out"),
        *notes(
            f"{title}. Figures are side A's. Rules: {rules.title}. "
            f"{counted(found.tried, 'version')} of the fight were tried with seed {order.seed}, "
            f"and those shown were {_method(measure, outcomes)}."
        ),
    ]
    return Proposals(
        measure=measure.name,
        target=order.target,
        before=_measures(found.before),
        proposals=[_fields(order, each) for each in found.proposals],
        nearest=found.nearest and _fields(order, found.nearest),
        tried=found.tried,
        rules=rules.title,
        seed=order.seed,
        warnings=warnings,
        _order=order,
        _title=f"Tuning {title}, under {rules.title}",
        _blocks=blocks,
        _sheet=Figures(
            ("change", *OF_A_FIGHT),
            [
                (label, *(getattr(outcome, name) for name in OF_A_FIGHT))
                for label, outcome in zip(labels, outcomes, strict=True)
            ],
        ),
    )


def _lead(order: Order, found: Tuned) -> str:
    measure, best = order.measure, found.offered[0]
    wanted, now, then = map(
        measure.shown,
        (order.target, figure(measure, found.before)[0], figure(measure, best.outcome)[0]),
    )
    stands = f"{measure.words}: {now} now, and you want {wanted}."
    if found.proposals and not best.turns:
        return f"{stands} That is near enough, so change nothing."
    if found.proposals:
        return f"{stands} The smallest change is {_in_words(order, best)}, for {then}."
    near = _gap(measure, tolerance(measure, order.target))
    nearest = f"The nearest is {_in_words(order, best)}, for {then}."
    return f"{stands} No change to one or two things comes within {near}. " + (
        nearest if best.turns else "None comes nearer than the fight as it is."
    )


def _method(measure: Measure, outcomes: Sequence[Outcome]) -> str:
    policies = listed(dict.fromkeys(each.policy for each in outcomes), "or")
    if not (fights := max(each.fights for each in outcomes)):
        return f"solved under the {policies} policy"
    margin = max(figure(measure, each)[1] for each in outcomes)
    return (
        f"sampled afresh, {fights:,} times each under the {policies} policy, "
        f"to within {_gap(measure, margin)} (95%)"
    )


def _gap(measure: Measure, gap: float) -> str:
    return measure.shown(gap).replace("%", " points")


def _doubts(outcomes: Sequence[Outcome]) -> Iterator[Text]:
    if asked := next((each.questions[0] for each in outcomes if each.unsure), None):
        yield Text(f"Unsure: these figures rest on a guess. {asked[0]}: {asked[1]}")


def _in_words(order: Order, proposal: Proposal) -> str:
    is_mixed = len(set(order.b)) > 1
    return listed(_turn_in_words(*turn, is_mixed) for turn in proposal.turns)


def _turn_in_words(creature: Creature, knob: Knob, value: int, is_named: bool) -> str:
    if knob.name == COUNT:
        return f"{value}x {creature.name or 'Unnamed'} (was {knob.now})"
    words = knob.words.format(value).replace("1 attacks", "1 attack")
    was = f"d{knob.now}" if knob.name == "die" else knob.now
    return f"{words}{f' for {creature.name}' if is_named else ''} (was {was})"


def _stat_blocks(rules: Rules, number: int, proposal: Proposal) -> Iterator[Text]:
    yield Text(f"Proposal {number}", "heading")
    for (creature, *_), count in runs(proposal.b):
        name = so_many(count, creature.counted_name or "Unnamed")
        yield Text(f"{name}: {rules.game.write(creature)}")


def _fields(order: Order, proposal: Proposal) -> Fields:
    changes = [
        Fields(creature=creature.name, what=knob.name, was=knob.now, now=value)
        for creature, knob, value in proposal.turns
    ]
    return Fields(
        b=order.write(proposal.b),
        changes=changes,
        in_words=_in_words(order, proposal) or "no change",
        **_measures(proposal.outcome),
    )


def _measures(outcome: Outcome) -> Fields:
    figures = {name: getattr(outcome, name) for name in OF_A_FIGHT}
    return Fields(
        figures, method=outcome.method, fights=outcome.fights or None, unsure=outcome.unsure
    )
