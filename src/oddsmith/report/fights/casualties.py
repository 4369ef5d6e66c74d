"""What becomes of each creature in a fight."""

from collections.abc import Iterator, Sequence

from oddsmith.engine.contract import Side
from oddsmith.lab.judge import Judge
from oddsmith.lab.tally import Tally
from oddsmith.report.blocks import Bar, Block, Chart, Table
from oddsmith.report.result import Fields
from oddsmith.words import percent

_MOST_ROWS = 24


def members_of(judge: Judge, tally: Tally) -> Iterator[Fields]:
    for place, fighter in enumerate(judge.fight.fighters):
        marks = dict.fromkeys((judge.rules.game.marked, "marked"), tally.marks[place])
        dead = tally.dead[place] if judge.rules.knows_death else None
        yield Fields(
            name=fighter.name,
            side=fighter.side.letter,
            comes=tally.comes[place],
            down=tally.down[place],
            dead=dead,
            **marks,
        )


def marks_can_repeat(judge: Judge) -> bool:
    """Whether anyone can be marked twice, as by healing, so that the mean is no chance."""
    return any(judge.rules.game.abilities(each.creature) for each in judge.fight.fighters)


def casualties(judge: Judge, tally: Tally, of_side: Side) -> list[Block]:
    """Who of one side goes down, as a table and then as a chart."""
    fighters = judge.fight.fighters
    crowded = len(fighters) > _MOST_ROWS
    keys = [
        (f.side.name, f.creature.counted_name if crowded or f.creature.head_count else f.name)
        for f in fighters
    ]
    rolled = {key for key, each in zip(keys, fighters, strict=True) if each.creature.head_count}
    counts = dict.fromkeys(keys, 0.0)
    for key, comes in zip(keys, tally.comes, strict=True):
        counts[key] += comes
    columns = {"Goes down": tally.down}
    if judge.rules.knows_death:
        columns["Dies"] = tally.dead
    count = judge.rules.game.marks.title() if marks_can_repeat(judge) else None
    if any(tally.marks):
        columns[count or judge.rules.game.marked.title()] = tally.marks
    sums = {key: [0.0] * len(columns) for key in counts}
    for key, comes, *chances in zip(keys, tally.comes, *columns.values(), strict=True):
        share = comes / counts[key]
        sums[key] = [a + b * share for a, b in zip(sums[key], chances, strict=True)]

    def who(side: str, name: str) -> str:
        if (side, name) in rolled:
            return f"{name} (each)"
        return f"{name} (each of {counts[side, name]:.0f})" if counts[side, name] > 1 else name

    own = {who(*key): means for key, means in sums.items() if key[0] == of_side.name}
    shown = [at for at in range(len(columns)) if not at or any(it[at] for it in own.values())]
    titles = list(columns)

    def cell(at: int, mean: float) -> str:
        return f"{mean:.2f}" if titles[at] == count else percent(min(mean, 1))

    rows: list[Sequence[str | Bar]] = [
        (name, *(cell(at, means[at]) for at in shown), Bar(min(means[0], 1)))
        for name, means in own.items()
    ]
    series = {
        title: [(name, means[at]) for name, means in own.items()]
        for at, title in enumerate(titles[: 1 + judge.rules.knows_death])
    }
    return [
        Table((f"Side {of_side.name}", *(titles[at] for at in shown), ""), rows),
        Chart(f"Who of side {of_side.name} goes down", "", "Chance", series, "ranking"),
    ]
