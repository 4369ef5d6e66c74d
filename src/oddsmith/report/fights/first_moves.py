"""What each side of a duel should play first, and how sure that is."""

from typing import NamedTuple

from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Side
from oddsmith.engine.tactics.policies import usable
from oddsmith.lab.judge import Judge
from oddsmith.lab.tally import NO_BOUNDS, Basis, Opening, Tip, Valued
from oddsmith.report.blocks import Block, Table, Text
from oddsmith.report.result import Fields

_OPENS = {
    Basis.BEST: "{name} should play {move}",
    Basis.FOUND: "the best move found for {name}, not proved, is {move}",
    Basis.TACTICAL: "a rule of thumb has {name} play {move}",
}
_ANSWERS = {
    Basis.BEST: "{name}'s best answer is most often {move}.",
    Basis.FOUND: "The best answer found for {name}, not proved, is most often {move}.",
    Basis.TACTICAL: "A rule of thumb has {name} start with {move}.",
}


class Advised(NamedTuple):
    """Advice on first moves: the blocks to show, and the fields for a verdict."""

    blocks: list[Block]
    opening: list[Fields] | None
    openings: list[Fields]
    best_move: str | None
    first_moves: Fields


def advice_for(judge: Judge, names: list[str]) -> Advised:
    openings, tips = judge.openings, judge.first_moves()
    blocks: list[Block] = [
        _table(opening, names[opening.side], judge.fight.clock is not None)
        for opening in openings
        if len(opening.moves) > 1
    ]
    for side in tips.keys() - {opening.side for opening in openings}:
        if len(usable(judge.fight.fighters[side].moves)) > 1:
            blocks.append(Text(_told(_ANSWERS, names[side], tips[side])))
    certain = next((each for each in openings if each.chance == 1), None)
    first = certain.tip if certain else None
    if judge.bounds is None and (side_first := _side_first(judge)) is not None:
        first = tips.get(side_first)
    return Advised(
        blocks=blocks,
        opening=_fields(certain) if certain else None,
        openings=[
            Fields(side=o.side.letter, best=o.tip.move, basis=str(o.tip.basis), moves=_fields(o))
            for o in openings
        ],
        best_move=first.move if first else None,
        first_moves=Fields(
            {side.letter: Fields(move=tip.move, basis=str(tip.basis)) for side, tip in tips.items()}
        ),
    )


def points(edge: float) -> str:
    # Adding 0 turns -0.0 into 0.0.
    return f"{round(100 * edge, 1) + 0:+.1f}"


def _side_first(judge: Judge) -> Side | None:
    if judge.fight.clock:
        return judge.fight.clock.side
    first, *others = {clock.side for clock, _ in chances_of(judge.rules).openings()}
    return None if others else first


def _told(sentences: dict[Basis, str], name: str, tip: Tip) -> str:
    return sentences[tip.basis].format(name=name, move=tip.move)


def _fields(opening: Opening) -> list[Fields]:
    return [Fields(move=each.move, edge=each.edge, error=each.error) for each in opening.moves]


def _table(opening: Opening, name: str, is_under_way: bool) -> Block:
    when = "Moving first" if opening.chance == 1 else "If it moves first"
    title = f"{'Now' if is_under_way else when}, {_told(_OPENS, name, opening.tip)}"
    if all(each.error is None or 2 * each.error > NO_BOUNDS for each in opening.moves):
        return Text(f"{title}.")
    rows = [(each.move, _worth(each, opening.side)) for each in opening.moves]
    return Table(("Move", "Its wins less losses, in points"), rows, title)


def _worth(move: Valued, side: Side) -> str:
    if move.bounds is None:
        return "unusable"
    low, high = sorted(-edge if side else edge for edge in move.bounds)
    return points(low) if points(low) == points(high) else f"{points(low)} to {points(high)}"
