"""A fight's verdict, for a game master who is no statistician."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from oddsmith.chance.rolled import Event
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight, Member
from oddsmith.engine.rules import Rules
from oddsmith.front import Setting, hint
from oddsmith.lab.judge import Judge
from oddsmith.lab.simulator.sampler import MOST_ROUNDS
from oddsmith.lab.tally import NEGLIGIBLE, NO_BOUNDS, Tally
from oddsmith.report.blocks import Bar, Block, Chart, Figures, Table, Text, more, notes
from oddsmith.report.company import company
from oddsmith.report.fights import costs, questions
from oddsmith.report.fights.casualties import casualties, marks_can_repeat, members_of
from oddsmith.report.fights.first_moves import advice_for, points
from oddsmith.report.fights.omissions import omissions
from oddsmith.report.fights.targets import on_targets
from oddsmith.report.result import Fields, Result
from oddsmith.studies.questions import doubts_of
from oddsmith.words import counted, label, listed, percent, some_of

_A_FEW_POINTS, _MOST_NAMED = 0.03, 4


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Result):
    """Who wins. Chances are side A's."""

    method: str
    win: float
    loss: float
    stalemate: float
    edge: float
    error: float | None
    bounds: tuple[float, float] | None
    rounds: float | None
    interval: tuple[float, float] | None
    unfinished: float
    opening: list[Fields] | None
    openings: list[Fields]
    best_move: str | None
    first_moves: Fields
    left: Fields | None
    members: list[Fields]
    nobody_lost: float
    somebody_dies: float | None
    all_die: float | None
    deaths: float | None
    escaped: float
    retreats: list[Fields]
    routed: float
    win_without_routs: float | None
    targeting: list[Fields]
    rules: str
    policy: str
    fights: int | None
    states: int | None
    seed: int | None
    story: list[str] | None
    not_counted: list[str]
    may_matter: list[str]
    unsure: bool
    questions: list[Fields]
    win_range: tuple[float, float]
    unused_moves: list[Fields]


def verdict(
    judge: Judge,
    warnings: list[str],
    story: Sequence[Event] | None = None,
    sides: tuple[Sequence[Member], Sequence[Member]] = ((), ()),
) -> Verdict:
    """The verdict on a judge's fight. Its questions are those of the `sides` that made it."""
    tally, targeting = judge.tallies()
    doubts = doubts_of(judge, *sides, tally)
    fight, sampled = judge.fight, bool(tally.fights)
    names = side_names(fight)
    left_out = omissions(judge.rules, fight.fighters, doubts.questions)
    ends = [(f"{names[0]} wins", tally.win), (f"{names[1]} wins", tally.loss)]
    undecided = (("Stalemate", tally.stalemate), ("Unfinished", tally.unfinished))
    ends += [(end, chance) for end, chance in undecided if chance]
    advice = advice_for(judge, names)
    steadfast = judge.win_without_routs(tally)
    retreats = costs.retreats(judge, tally, names[0])
    headline = _headline(names, tally, fight)
    if judge.rules.is_deadly and tally.stalemate < 1:
        down, is_alone = 1 - tally.nobody_down[Side.A], len(fight.places(Side.A)) == 1
        who = names[0] if is_alone else "side A"
        cost = costs.in_a_sentence(tally.cost, down, who, is_alone, "fights")
        headline = f"{cost} {headline}"
    opening = [
        *(_story(story, judge.seed) if story is not None else ()),
        *questions.opening(judge.rules, doubts, headline, names[0], "wins"),
        *left_out.blocks,
    ]
    picture = _endings(names, tally, ends) if fight.is_duel else casualties(judge, tally, Side.A)
    blocks: list[Block] = [
        *opening,
        *map(Text, _routs(names[0], tally, steadfast)),
        *picture,
        more("Plans, moves and method"),
        *map(Text, _details(judge, names, tally, targeting)),
        *retreats.blocks,
        *advice.blocks,
        *([] if fight.is_duel else [casualties(judge, tally, Side.B)[0]]),
        *notes(
            _method(judge, tally), questions.small_print(doubts.questions), left_out.small_print
        ),
    ]
    who_fights = " against ".join(map(company, sides) if sides[0] else names)
    return Verdict(
        method="sampled" if sampled else "solved",
        win=tally.win,
        loss=tally.loss,
        stalemate=tally.stalemate,
        edge=tally.win - tally.loss,
        error=tally.error,
        bounds=judge.bounds,
        rounds=tally.rounds,
        interval=tally.interval if sampled else None,
        unfinished=tally.unfinished,
        opening=advice.opening,
        openings=advice.openings,
        best_move=advice.best_move,
        first_moves=advice.first_moves,
        left=None if sampled else Fields(a=Fields(tally.left[0]), b=Fields(tally.left[1])),
        members=list(members_of(judge, tally)),
        **costs.of_a_fight(judge.rules, tally),
        retreats=retreats.rows,
        routed=tally.routed,
        win_without_routs=steadfast,
        targeting=[Fields(a=a, b=b, win=each.win) for (a, b), each in targeting.items()],
        rules=judge.rules.title,
        policy=policy_of(judge),
        fights=tally.fights or None,
        states=tally.states or None,
        seed=judge.seed if sampled or story is not None else None,
        story=None if story is None else [str(event) for event in story],
        not_counted=left_out.not_counted,
        may_matter=left_out.may_matter,
        **questions.sureness(judge.rules, doubts),
        unused_moves=[
            Fields(side=it.side.letter, creature=it.owner, move=it.move.name) for it in judge.unused
        ],
        warnings=[*warnings, *judge.warnings],
        _title=f"{who_fights}, under {judge.rules.title}",
        _blocks=blocks,
        _sheet=Figures(("outcome", "chance"), ends),
    )


def _endings(names: list[str], tally: Tally, ends: list[tuple[str, float]]) -> list[Block]:
    """How a duel ends: each one's wins, by the state that they leave it in, if the game has one."""
    state = min(tally.left_chances, default="")
    split = [
        (f"{name} wins, {words}", wins * share)
        for name, wins, left in zip(names, (tally.win, tally.loss), tally.left, strict=True)
        if state in left
        for words, share in ((f"not {state}", 1 - left[state]), (state, left[state]))
    ]
    rows = [(end, percent(chance), Bar(chance)) for end, chance in split]
    chart = Chart(
        "How it ends", "", "Chance", {"": [*split, *ends[2:]] if split else ends}, "ranking"
    )
    return [Table(("", "", ""), rows), chart] if rows else [chart]


def side_names(fight: Fight) -> list[str]:
    def name(side: Side) -> str:
        fighters = [fight.fighters[place] for place in fight.places(side)]
        lone = len(fighters) == 1 and fighters[0].creature.name
        return fighters[0].name if lone else f"Side {side.name}"

    return [name(side) for side in Side]


def _story(events: Sequence[Event], seed: int) -> list[Block]:
    lines = [f"  {event}" if event.subject else str(event) for event in events]
    return [Text(f"One fight, from seed {seed}", "heading"), Text("\n".join(lines), "exact")]


def _headline(names: list[str], tally: Tally, fight: Fight) -> str:
    if tally.stalemate == 1:
        return "Nobody wins: this fight is always a stalemate."
    about, further = "about " if tally.fights else "", "more " if fight.clock else ""
    rounds = f", in {tally.rounds:.1f} {further}rounds on average" if tally.rounds else ""
    return (
        f"{names[0]} wins {about}{percent(tally.win)} of the time and "
        f"{names[1]} {percent(tally.loss)}{rounds}."
    )


def _routs(name: str, tally: Tally, steadfast: float | None) -> Iterator[str]:
    if steadfast is not None and flight_decides(tally.win, steadfast):
        yield (
            f"A rout ends {percent(tally.routed)} of fights. "
            f"If no foe flees, {name} wins {percent(steadfast)}."
        )


def flight_decides(win: float, win_without_routs: float) -> bool:
    return abs(win - win_without_routs) >= _A_FEW_POINTS


def _details(
    judge: Judge, names: list[str], tally: Tally, targeting: dict[tuple[str, str], Tally]
) -> Iterator[str]:
    yield from _benches(judge)
    if judge.unused:
        moves = [f"{it.owner or it.side.name}'s {it.move.name}" for it in judge.unused]
        yield f"Not used, since their owners do better without: {some_of(moves, _MOST_NAMED)}."
    yield from on_targets(judge, names[0], targeting)
    if 0 < tally.stalemate < 1:
        yield f"{percent(tally.stalemate)} of fights are stalemates, which can never end."
    if tally.unfinished:
        yield f"{percent(tally.unfinished)} were cut off after {MOST_ROUNDS:,} rounds."
    if tally.fights and judge.bounds:
        yield _bounds(names[0], *judge.bounds)
    if tally.cost.escaped:
        yield f"{percent(tally.cost.escaped)} of fights are lost with somebody getting away."
    if not judge.fight.is_duel:
        if not judge.rules.is_deadly:
            yield f"{names[0]} loses nobody {percent(tally.nobody_down[0])} of the time."
        return
    if judge.rules.is_deadly:
        yield f"{names[1]} dies in {percent(tally.dead[Side.B])} of fights."
    elif any(tally.dead):
        a, b = map(percent, tally.dead)
        yield f"{names[0]} dies in {a} of fights, and {names[1]} in {b}."
    for name, left, marks in zip(names, tally.left, tally.marks, strict=True):
        if left:
            yield _left(name, left, tally.left_chances)
        if marks and marks_can_repeat(judge):
            yield f"{name} averages {marks:.2f} {judge.rules.game.marks} a fight."
        elif marks:
            yield f"{name} is {judge.rules.game.marked} in {percent(min(marks, 1))} of fights."


def _benches(judge: Judge) -> Iterator[str]:
    fighters, active = judge.fight.fighters, judge.rules.options.active
    sides = [side for side in Side if any(f.in_reserve and f.side == side for f in fighters)]
    if not sides:
        return
    who = "Each side" if sides[1:] else f"Side {sides[0].name}"
    teams = {(each.side, each.team) for each in fighters if each.side in sides}
    if len(teams) > len(sides):
        who = "Each team" if sides[1:] else f"A team of side {sides[0].name}"
    size = max(Counter((f.side, f.team) for f in fighters if f.team).values())
    at_once = "one" if active == 1 else active
    way = hint(" (set {} for all at once)", Setting("active", size))
    yield f"{who} fights {at_once} at a time{way}."


def _bounds(name: str, low: float, high: float) -> str:
    if high - low > NO_BOUNDS:
        return "The solver found no useful bounds."
    if points(low) == points(high):
        return f"Solved, {name}'s wins less losses are {points(low)} points."
    return (
        f"For certain, {name}'s wins less losses are from {points(low)} to {points(high)} points."
    )


def _left(winner: str, left: dict[str, float], yes_or_no: Collection[str]) -> str:
    amounts = [f"{mean:.1f} {label(name)}" for name, mean in left.items() if name not in yes_or_no]
    # The first is in the picture.
    others = sorted(yes_or_no)[1:]
    also = "".join(f", and is {name} {percent(left[name])} of the time" for name in others)
    return f"When {winner} wins, it averages {listed(amounts)} left{also}."


def policy_of(judge: Judge) -> str:
    a, b = (plan.policy for plan in judge.plans)
    return a if a == b else f"{a} for A, {b} for B"


def conduct(rules: Rules, policy: str) -> str:
    """The start of the small print: the rules, who went first, and the policy."""
    first = getattr(rules.options, "first", None)
    opening = f"First: {first}. " if first and "first" not in rules.settings else ""
    return f"Rules: {rules.title}. {opening}Policy: {policy}. "


def _method(judge: Judge, tally: Tally) -> str:
    how = conduct(judge.rules, policy_of(judge))
    if judge.fight.is_rolled:
        how += "Who comes is rolled afresh for each fight. "
    if tally.error is not None:
        is_fine = tally.error <= NEGLIGIBLE
        within = "" if is_fine else f" to within {100 * tally.error:.1g} points of wins less losses"
        return f"{how}Solved{within}, over {counted(tally.states, 'state')}."
    if judge.plays_what_was_found:
        how += "Each side plays the best moves found, and tactically where none was. "
    low, high = tally.interval
    return (
        f"{how}Sampled from {counted(tally.fights, 'fight')} with seed {judge.seed}; "
        f"the 95% interval for A's wins is {low:.1%} to {high:.1%}."
    )
