"""Who wins a fight."""

from collections.abc import Callable, Sequence

from oddsmith.api.reading import Answers, gather
from oddsmith.chance.rolled import Event, Faces, rolled
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import advised
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.simulator.refereed import RefereePlayer
from oddsmith.lab.simulator.sampler import MOST_ROUNDS
from oddsmith.lab.simulator.totals import STALEMATE, UNFINISHED
from oddsmith.registry import Options, RulesLike
from oddsmith.report.fights.verdicts import Verdict, verdict
from oddsmith.rosters.resolve import Things


def fight(
    a: Things,
    b: Things | None = None,
    *,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    first: str | None = None,
    policy: str | Sequence[str | None] | None = None,
    fights: int | None = None,
    seed: int | None = None,
    story: bool = False,
    faces: Faces | None = None,
    progress: Callable[[int, int], None] | None = None,
    answers: Answers = None,
) -> Verdict:
    """The odds of side A against side B. A duel is solved; groups are sampled.

    A side is a name, stat line or file, or a list of them. `policy` is one for both sides, or a
    pair. `fights` forces sampling. `story` also narrates one fight, from `seed` or `faces`.
    `progress` is called with the fights played and the fights planned. `answers` settles the
    questions of an earlier verdict, as in `{"Ghost Q1": "b"}`, and they are kept in the library.
    """
    met = gather(a, b, rules, options, roster, first, answers=answers)
    policies = (policy, policy) if policy is None or isinstance(policy, str) else policy
    judge = Judge(met.rules, met.line_up(), Method(policies, fights, seed, progress=progress))
    told = _story(judge, faces) if story or faces is not None else None
    return verdict(judge, met.warnings, told, (met.a, met.b))


def first_moves(rules: Rules, fight: Fight) -> str:
    """A sentence that says what the first of each side opens with, by rule of thumb."""

    def opener(side: Side) -> str:
        actor = fight.in_play(side)[0]
        move = advised(chances_of(rules), fight._replace(waiting=(actor,)))[0].move
        return f"{fight.fighters[actor].name} opens with {move.name}"

    return f"By rule of thumb, {opener(Side.A)}, and {opener(Side.B)}."


def _story(judge: Judge, faces: Faces | None) -> list[Event]:
    player = RefereePlayer(judge.rules, judge.fight, judge.plans, judge.seed)
    (_, end), events = rolled(player.play, faces, judge.seed)
    endings = {
        STALEMATE: "Stalemate: this fight can never end",
        UNFINISHED: f"Cut off after {MOST_ROUNDS:,} rounds",
    }
    return events + ([Event("", endings[end])] if end in endings else [])
