"""The results of real play: its rolls beside what was expected, its counts, and its remarks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import fsum

from oddsmith.chance.streaks import chance_of_such_a_gap
from oddsmith.engine.contract import Side
from oddsmith.report.blocks import Block, Figures, Table, Text, more, notes
from oddsmith.report.result import Fields, Result
from oddsmith.table.playtest.rolls import Played
from oddsmith.table.records import Roll
from oddsmith.words import counted, listed, percent

# A gap that fair dice give less often than this is not put down to luck.
_RARE = 0.05
_CERTAIN = 1 - 1e-9
_SIDES = {Side.A: "The party", Side.B: "Its foes"}
_COLUMNS = ("kind", "rolls", "successes", "expected", "p_value", "classic", "classic_p_value")


@dataclass(frozen=True, kw_only=True, repr=False)
class PlayResults(Result):
    """The sums over all `rolls` that succeed or fail, and the same for their `kinds` and `sides`.

    `p_value` is how often fair dice give such a gap from what was `expected`. `classic` is what
    was to be expected under the game's baseline, if every fight's game has one.
    """

    rolls: int
    successes: int
    expected: float
    p_value: float
    could_be_luck: bool
    classic: float | None
    classic_p_value: float | None
    kinds: list[Fields]
    sides: list[Fields]
    counts: Fields
    remarks: list[Fields]
    fights: list[str]
    left_out: list[str]
    method: str = "exact"


def play_results(fights: Sequence[Played], unopened: Sequence[str]) -> PlayResults:
    baselines = {each.snapshot.rules.game.baseline for each in fights}
    baseline = baselines.pop() if len(baselines) == 1 else ""
    rolls = [roll for each in fights for step in each.steps for roll in step.rolls]
    by_kind = defaultdict[str, list[Roll]](list)
    for roll in rolls:
        by_kind[roll.kind].append(roll)
    by_side = {name: [it for it in rolls if it.side == side] for side, name in _SIDES.items()}
    by_side = by_side if all(by_side.values()) else {}
    # With more rows, one of them is likelier to look odd by luck alone.
    rare = _RARE / max(1, len(by_kind) + len(by_side))
    commonest = sorted(by_kind.items(), key=lambda each: -len(each[1]))
    kinds = [Fields(kind=name, **_sums(some, baseline, rare)) for name, some in commonest]
    sides = [Fields(kind=name, **_sums(some, baseline, rare)) for name, some in by_side.items()]
    total = _sums(rolls, baseline, _RARE)
    counts, count_blocks = _counts(fights)
    remarks = [
        Fields(fight=each.snapshot.heading.name, by=it.by, text=it.text)
        for each in fights
        for it in each.snapshot.desk.remarks
    ]
    names = [each.snapshot.heading.name for each in fights]
    left_out = [*unopened, *(why for each in fights for why in each.left_out)]
    rules = dict.fromkeys(each.snapshot.rules.title for each in fights)
    blocks: list[Block] = [
        *_headline(total, [*kinds, *sides], baseline),
        *map(Text, left_out),
        *([_table([*kinds, *sides], baseline)] if rolls else []),
        *count_blocks,
        *([Text("What the players said", "heading")] if remarks else []),
        *(Text(f"- {each.by}, in {each.fight}: {each.text}") for each in remarks),
        more("The method"),
        *notes(
            f"Played: {listed(names)}. Rules: {listed(rules)}. Undone steps are left out.",
            "Expected is the sum of each roll's exact chance. The test for luck is exact too. "
            f"A row's gap could be luck unless it comes under {percent(rare)} of the time."
            if rolls
            else "",
            f"The figures for {baseline} rest on rulings of ours where the designer is silent."
            if rolls and baseline
            else "",
        ),
    ]
    rows = [*kinds, *sides, Fields(kind="All", **total)]
    return PlayResults(
        **total,
        kinds=kinds,
        sides=sides,
        counts=counts,
        remarks=remarks,
        fights=names,
        left_out=left_out,
        _title="The results of our playtest",
        _blocks=blocks,
        _sheet=Figures(_COLUMNS, [[row[name] for name in _COLUMNS] for row in rows]),
    )


def _sums(rolls: Sequence[Roll], baseline: str, rare: float) -> Fields:
    successes, chances = sum(each.succeeded for each in rolls), [each.chance for each in rolls]
    # A roll that has no chance of its own under the baseline is the same there.
    others = [each.chance if each.baseline is None else each.baseline for each in rolls]
    p_value = chance_of_such_a_gap(chances, successes)
    return Fields(
        rolls=len(rolls),
        successes=successes,
        expected=fsum(chances),
        p_value=p_value,
        could_be_luck=p_value >= rare,
        classic=fsum(others) if baseline else None,
        classic_p_value=chance_of_such_a_gap(others, successes) if baseline else None,
    )


def _headline(total: Fields, rows: Sequence[Fields], baseline: str) -> Iterator[Text]:
    if not total.rolls:
        yield Text("No roll that can succeed or fail has been counted yet.", "lead")
        return
    sums = f"{counted(total.rolls, 'roll')}, {counted(total.successes, 'success', 'successes')}"
    otherwise = f"; {baseline} would have given {total.classic:.1f}" if baseline else ""
    yield Text(f"{sums}, {total.expected:.1f} expected{otherwise}.", "lead")
    how_often = f"fair dice stray as far from what was expected {_so_often(total.p_value)}"
    if total.p_value > _CERTAIN:
        yield Text("No result was likelier than that.")
    elif total.could_be_luck:
        yield Text(f"That could be luck: {how_often}.")
    else:
        yield Text(f"That is hard to put down to luck: {how_often}. Check the dice and the rules.")
    if odd := [each.kind for each in rows if not each.could_be_luck]:
        yield Text(f"These rows stray further than luck explains: {'; '.join(odd)}.")
    if baseline and abs(total.classic - total.expected) > 1e-9:
        if total.classic_p_value < _RARE:
            rarely = _so_often(total.classic_p_value)
            yield Text(f"This differs from {baseline}, where so wide a gap comes {rarely}.")
        else:
            yield Text(f"This much play cannot yet be told from {baseline}.")


def _so_often(chance: float) -> str:
    return f"{percent(max(chance, 1e-9))} of the time"


def _table(rows: Sequence[Fields], baseline: str) -> Table:
    def cells(row: Fields) -> list[str]:
        otherwise = [f"{row.classic:.1f}"] if baseline else []
        luck = "Maybe" if row.could_be_luck else "Unlikely"
        return [
            row.kind,
            str(row.rolls),
            str(row.successes),
            f"{row.expected:.1f}",
            *otherwise,
            luck,
        ]

    compared = [baseline.capitalize()] if baseline else []
    columns = ("Roll", "Made", "Successes", "Expected", *compared, "Luck?")
    return Table(columns, [cells(row) for row in rows])


def _counts(fights: Sequence[Played]) -> tuple[Fields, list[Block]]:
    """The total of each of the games' counts; and if any is over 0, a line for each."""
    titles = {key: it for each in fights for key, it in each.snapshot.rules.game.counts.items()}
    found = defaultdict[str, Counter[str]](Counter, {key: Counter() for key in titles})
    for count in (it for each in fights for step in each.steps for it in step.counts):
        found[count.what][count.detail] += count.amount
    lines: list[Block] = []
    for what, details in found.items():
        parts = ", ".join(
            f"{detail} {amount}" for detail, amount in details.most_common() if detail
        )
        line = f"- {titles.get(what, what)}: {details.total()}"
        lines.append(Text(f"{line} ({parts})." if parts else f"{line}."))
    totals = Fields({what: details.total() for what, details in found.items()})
    return totals, lines if any(totals.values()) else []
