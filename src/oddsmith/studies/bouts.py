"""The fights of a sweep, and how a worker judges a batch of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cloudpickle

from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.restraint import Unused, without
from oddsmith.lab.tally import margin_of
from oddsmith.rosters.library.answers import id_of
from oddsmith.studies.questions import doubts_of

# Enough to keep a solved answer whole, and to hide the last bit, which machines may differ in.
_DIGITS = 12


class Bout(NamedTuple):
    """One fight of a sweep. `rules` is an index into the sweep's list of rules."""

    rules: int
    a: Sequence[Member]
    b: Sequence[Member]
    # Whether it is also judged with no routs, which may double its cost.
    is_also_without_routs: bool = False
    is_with_first_moves: bool = False
    weighs_questions: bool = True
    # A move that its owner must do without, and a policy in place of the sweep's.
    unused: Unused | None = None
    policy: str | None = None


class Outcome(NamedTuple):
    """A's chances; or, if the fight could not be judged, the `error`."""

    win: float = 0.0
    loss: float = 0.0
    stalemate: float = 0.0
    rounds: float | None = None
    fights: int = 0
    policy: str = ""
    error: str = ""
    off_by: float = 0.0  # if solved, but not to the last digit
    unfinished: float = 0.0
    routed: float = 0.0
    win_without_routs: float | None = None
    loss_without_routs: float | None = None
    nobody_lost: float = 0.0
    # These three are None in a game with no rule for death.
    somebody_dies: float | None = None
    all_die: float | None = None
    deaths: float | None = None
    escaped: float = 0.0
    unsure: bool = False
    # Where there are questions: the least and the most wins, and each one's name and words.
    win_range: Sequence[float] = ()
    questions: Sequence[Sequence[str]] = ()
    # If they were asked for, each side's best opening or likeliest reply.
    first_moves: Sequence[str] = ()

    @property
    def edge(self) -> float:
        return self.win - self.loss

    @property
    def somebody_down(self) -> float:
        return 1 - self.nobody_lost

    @property
    def method(self) -> str:
        return "failed" if self.error else "sampled" if self.fights else "solved"

    @property
    def margin(self) -> float:
        """Half the 95% interval of A's wins; or when solved, the most that the edge is off."""
        return self.margin_of(self.win)

    def margin_of(self, share: float) -> float:
        return margin_of(share, self.fights) or self.off_by


def packed(rules: Rules) -> bytes:
    """Rules in a form that another process can open, house rules in Python included."""
    return bytes(
        cloudpickle.dumps((rules.game, rules.preset, rules.settings, rules.replaced, rules.name))
    )


@lru_cache(maxsize=8)
def unpacked(rules: bytes) -> Rules:
    return Rules(*cloudpickle.loads(rules))


def judge_batch(bouts: Sequence[tuple[bytes, Bout]], method: Method) -> list[Outcome]:
    return [judge_bout(unpacked(rules), bout, method) for rules, bout in bouts]


def judge_bout(rules: Rules, bout: Bout, method: Method) -> Outcome:
    try:
        fight = line_up(rules, bout.a, bout.b)
        policies = (bout.policy, bout.policy) if bout.policy else method.policies
        method = replace(method, policies=policies, value_openings=bout.is_with_first_moves)
        judge = Judge(rules, without(fight, [bout.unused]) if bout.unused else fight, method)
        tally = judge.tally()
        doubts = doubts_of(judge, *((bout.a, bout.b) if bout.weighs_questions else ((), ())), tally)
        tips = judge.first_moves().values() if bout.is_with_first_moves else ()
        steadfast = judge.without_routs(tally) if bout.is_also_without_routs else None
    except OddsmithError as error:
        return Outcome(error=str(error))
    except Exception as error:  # one bad fight must not end a sweep, whatever went wrong with it
        return Outcome(error=f"{type(error).__name__}: {error}")
    asked = [each.asked for each in doubts.questions]
    wins = [round(each.win, _DIGITS) for each in (doubts.lowest, doubts.highest)]
    somebody_dies, all_die, deaths, escaped = (round(each, _DIGITS) for each in tally.cost)
    return Outcome(
        win=round(tally.win, _DIGITS),
        loss=round(tally.loss, _DIGITS),
        stalemate=round(tally.stalemate, _DIGITS),
        rounds=tally.rounds and round(tally.rounds, _DIGITS - 3),
        fights=tally.fights,
        policy="/".join(dict.fromkeys(plan.policy for plan in judge.plans)),
        off_by=round(tally.error or 0.0, _DIGITS - 3),
        unfinished=tally.unfinished,
        routed=round(tally.routed, _DIGITS),
        win_without_routs=round(steadfast.win, _DIGITS) if steadfast else None,
        loss_without_routs=round(steadfast.loss, _DIGITS) if steadfast else None,
        nobody_lost=round(tally.nobody_down[0], _DIGITS),
        somebody_dies=somebody_dies if rules.knows_death else None,
        all_die=all_die if rules.knows_death else None,
        deaths=deaths if rules.knows_death else None,
        escaped=escaped,
        unsure=doubts.are_grave,
        win_range=wins if asked else [],
        questions=[[id_of(owner, question), question.asks] for owner, question, _ in asked],
        first_moves=[tip.move for tip in tips],
    )
