"""How a party fares through a night of encounters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oddsmith.engine.fight import Member
from oddsmith.lab.night import Night
from oddsmith.lab.tally import Cost, wilson
from oddsmith.report.blocks import Bar, Block, Chart, Figures, Table, Text, notes
from oddsmith.report.company import company
from oddsmith.report.fights import costs, questions
from oddsmith.report.fights.omissions import omissions
from oddsmith.report.fights.verdicts import conduct, policy_of
from oddsmith.report.result import Fields, Result
from oddsmith.studies.questions import doubts_by_encounter
from oddsmith.words import counted, percent

_COLUMNS = (
    "name",
    "reached",
    "cleared",
    "lost",
    "stalemate",
    "unfinished",
    "routed",
    "fallen",
    "room",
    *Cost._fields,
)


@dataclass(frozen=True, kw_only=True, repr=False)
class Delve(Result):
    """Whether the party gets through the night. Chances and means are over all nights."""

    method: str
    win: float
    interval: tuple[float, float]
    nobody_lost: float
    somebody_dies: float | None
    all_die: float | None
    deaths: float | None
    escaped: float
    marks: float
    encounters: list[Fields]
    members: list[Fields]
    rest: str
    rules: str
    policy: str
    fights: int
    seed: int
    not_counted: list[str]
    may_matter: list[str]
    unsure: bool
    questions: list[Fields]
    win_range: tuple[float, float]


def delve(
    night: Night,
    party: Sequence[Member],
    foes: Sequence[Sequence[Member]],
    warnings: list[str],
    rooms: Sequence[str] = (),
) -> Delve:
    """`rooms` has the name of each encounter's room, or ""."""
    game, nights = night.rules.game, night.nights
    encounters = [
        Fields(
            name=company(members),
            room=room or None,
            **{key: n / nights for key, n in vars(stop).items()},
        )
        for members, room, stop in zip(foes, rooms or [""] * len(foes), night.stops, strict=True)
    ]
    *_, doubts = each_doubts = doubts_by_encounter(night, party, foes)
    for encounter, so_far in zip(encounters, each_doubts, strict=True):
        cost = Cost(*(encounter[figure] for figure in Cost._fields))
        paid = costs.cost_fields(night.rules, cost, encounter.nobody_lost)
        encounter.update(paid, **questions.sureness(night.rules, so_far))
    win, nobody_lost = encounters[-1].cleared, encounters[-1].nobody_lost
    marks, members = sum(each.marks for each in encounters), list(_members(night))
    low, high = wilson(win, nights)
    policy = " or ".join(dict.fromkeys(map(policy_of, night.judges)))
    fighters = (fighter for judge in night.judges for fighter in judge.fight.fighters)
    left_out = omissions(night.rules, fighters, doubts.questions)
    steps = [
        (f"{each.room}: {each.name}" if each.room else f"{n}. {each.name}", each.cleared)
        for n, each in enumerate(encounters, 1)
    ]
    headline = (
        f"The party gets through about {percent(win)} of the time, "
        f"and with nobody lost {percent(nobody_lost)}."
    )
    if night.rules.is_deadly:
        is_alone, down = len(members) == 1, night.somebody_down / nights
        who = members[0].name if is_alone else "the party"
        headline = costs.in_a_sentence(cost, down, who, is_alone, "nights")
        headline += f" The party gets through about {percent(win)} of the time."
    blocks: list[Block] = [
        *questions.opening(night.rules, doubts, headline, "The party", "gets through"),
        *left_out.blocks,
        *map(Text, _details(encounters)),
        *([Text(f"A night brings {marks:.2f} {game.marks} on average.")] if marks else []),
        Table(
            ("Encounter", "Lost here", "Falls", "Cleared", ""),
            [
                (name, percent(each.lost), f"{each.fallen:.2f}", percent(cleared), Bar(cleared))
                for (name, cleared), each in zip(steps, encounters, strict=True)
            ],
        ),
        Chart("How far the party gets", "Encounter", "Cleared so far", {"": steps}, "ranking"),
        _casualties(members),
        *notes(
            "Lost here is the share of all nights that end in defeat there. Falls is how many of "
            "the party go down there, on average.",
            f"{conduct(night.rules, policy)}Rest: {night.rest}. Sampled from "
            f"{counted(nights, 'night')} with seed {night.seed}; the 95% interval for getting "
            f"through is {low:.1%} to {high:.1%}.",
            questions.small_print(doubts.questions),
            left_out.small_print,
        ),
    ]
    return Delve(
        method="sampled",
        win=win,
        interval=(low, high),
        **paid,
        marks=marks,
        encounters=encounters,
        members=members,
        rest=night.rest,
        rules=night.rules.title,
        policy=policy,
        fights=nights,
        seed=night.seed,
        not_counted=left_out.not_counted,
        may_matter=left_out.may_matter,
        **questions.sureness(night.rules, doubts),
        warnings=[*warnings, *(warning for judge in night.judges for warning in judge.warnings)],
        _blocks=blocks,
        _sheet=Figures(_COLUMNS, [[each[column] for column in _COLUMNS] for each in encounters]),
    )


def _details(encounters: Sequence[Fields]) -> Iterator[str]:
    number, worst = max(enumerate(encounters, 1), key=lambda pair: pair[1].lost)
    if worst.lost and encounters[1:]:
        where = worst.room or f"encounter {number}"
        yield f"More parties are lost at {where}, {worst.name}, than at any other."
    if escaped := encounters[-1].escaped:
        yield f"{percent(escaped)} of nights end with somebody running away."
    if stuck := sum(each.stalemate + each.unfinished for each in encounters):
        yield f"{percent(stuck)} of nights stop at a fight that does not end."
    if routs := sum(each.routed for each in encounters):
        yield f"A rout ends {percent(routs / sum(each.reached for each in encounters))} of fights."


def _members(night: Night) -> Iterator[Fields]:
    for place, fighter in enumerate(night.party):
        came = max(1, int(night.came[place]))
        yield Fields(
            name=fighter.name,
            down=int(night.down[place]) / came,
            dead=int(night.dead[place]) / came if night.rules.knows_death else None,
            marks=int(night.marks[place]) / came,
        )


def _casualties(members: Sequence[Fields]) -> Table:
    if members[0].dead is None:
        return Table(("Who", "Goes down"), [(each.name, percent(each.down)) for each in members])
    rows = [(each.name, percent(each.down), percent(each.dead)) for each in members]
    return Table(("Who", "Goes down", "Dies"), rows)
