"""Judge one party against each thing in an adventure."""

import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from oddsmith import processes
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import MOST_A_SIDE, Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.kernels.running import cores, on_one_core
from oddsmith.lab.simulator.sampler import Progress
from oddsmith.lab.tally import Tally
from oddsmith.studies.bouts import packed, unpacked
from oddsmith.studies.questions import Doubts, doubts_of
from oddsmith.studies.search import Miss, Search

# A party can take as many of a creature as it beats this often.
SAFE = 0.8
# Work that would take fewer seconds than this is not worth starting processes for.
_WORTH_SHARING, _FIRST_FEW = 2.5, 3
_BATCH, _SURELY_WORTH_SHARING = 2, 60
_AT_A_LOOK, _LOOKS = 1024, 4


class Threat(NamedTuple):
    """How a party fares against some foes, or an `error`. How many it can take needs one kind."""

    tally: Tally | None = None
    win_without_routs: float | None = None
    can_take: int | None = None
    can_take_without_routs: int | None = None
    policy: str = ""
    warnings: Sequence[str] = ()
    doubts: Doubts | None = None
    error: str = ""


def most_counted(party: Sequence[Member]) -> int:
    """The number of foes past which nobody counts how many this party can take."""
    return min(MOST_A_SIDE, max(20, 5 * sum(each.creature.most for each in party)))


def judge_all(
    rules: Rules,
    party: Sequence[Member],
    foes: Sequence[Sequence[Member]],
    method: Method,
    progress: Progress | None,
) -> list[Threat]:
    """Judge the party against each of the foes, with the same answers on any number of cores."""
    report = progress or (lambda done, planned: None)
    found: list[Threat] = []
    seconds: list[float] = []
    while len(found) < len(foes) and not _is_worth_sharing(seconds, len(foes) - len(found)):
        started = time.monotonic()
        found.append(_threat(rules, party, foes[len(found)], method))
        seconds.append(time.monotonic() - started)
        report(len(found), len(foes))
    if not (left := foes[len(found) :]):
        return found
    batches = [left[at : at + _BATCH] for at in range(0, len(left), _BATCH)]
    done: dict[int, list[Threat]] = {}
    with processes.pool(cores() - 1) as pool, on_one_core():
        job = partial(_in_a_worker, packed(rules), party, method)
        sent = [pool.submit(job, batch) for batch in batches]
        # This process is ready at once, so it takes batches from the far end.
        for number in reversed(range(len(batches))):
            if sent[number].cancel():
                done[number] = [_threat(rules, party, each, method) for each in batches[number]]
            else:
                done[number] = _result(sent[number])
            ready = (len(it) for at, it in enumerate(batches) if at in done or sent[at].done())
            report(len(found) + sum(ready), len(foes))
    return [*found, *(threat for number in sorted(done) for threat in done[number])]


def _result(sent: Future[list[Threat]]) -> list[Threat]:
    try:
        return sent.result()
    except BrokenExecutor:
        raise OddsmithError("A worker died, perhaps for lack of memory.") from None


def _is_worth_sharing(seconds: Sequence[float], left: int) -> bool:
    """The first is no guide, since it loads the kernels."""
    if cores() == 1 or len(seconds) < _FIRST_FEW:
        return cores() > 1 and left >= _SURELY_WORTH_SHARING
    return left * sum(seconds[1:]) / len(seconds[1:]) > _WORTH_SHARING


def _in_a_worker(
    rules: bytes, party: Sequence[Member], method: Method, batch: Sequence[Sequence[Member]]
) -> list[Threat]:
    return [_threat(unpacked(rules), party, foes, method) for foes in batch]


def _threat(
    rules: Rules, party: Sequence[Member], foes: Sequence[Member], method: Method
) -> Threat:
    try:
        judge = Judge(rules, line_up(rules, party, foes), method)
        tally = judge.tally()
        steadfast = judge.win_without_routs(tally)
        can_take = can_take_steadfast = _can_take(rules, party, foes, judge, tally.win)
        if can_take and steadfast is not None and rules.without_routs is not rules:
            can_take_steadfast = _can_take(rules.without_routs, party, foes, judge, steadfast)
        return Threat(
            tally,
            steadfast,
            can_take,
            can_take_steadfast,
            judge.plans[Side.A].policy,
            judge.warnings,
            doubts_of(judge, party, foes, tally),
        )
    except OddsmithError as error:
        return Threat(error=str(error))


def _can_take(
    rules: Rules, party: Sequence[Member], foes: Sequence[Member], judge: Judge, win: float
) -> int | None:
    """Any number of them is played with the moves that the `judge` of their own fight used."""
    if len({each.creature for each in foes}) > 1:
        return None
    is_alone = len(foes) == 1 and not foes[0].creature.head_count
    if is_alone and win < SAFE:
        return 0
    one = Member(replace(foes[0].creature, head_count=None))

    def misses(counts: Sequence[int], look: int) -> list[Miss]:
        nonlocal judge
        method = replace(judge.method, fights=(look + 1) * _AT_A_LOOK, solves=False, progress=None)
        judge = Judge(rules, line_up(rules, party, [one] * counts[0]), method, like=judge)
        tally = judge.tally()
        low, high = tally.interval
        return [Miss(float(tally.win >= SAFE), is_settled=not low < SAFE < high)]

    # Morale can make a larger band easier than a smaller, so no number is passed over.
    most = most_counted(party)
    counts = range(2 if is_alone else 1, most + 1)
    too_many = Search(misses, _LOOKS).smallest([count] for count in counts)
    return too_many[0] - 1 if too_many else most
