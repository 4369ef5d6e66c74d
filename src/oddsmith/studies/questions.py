"""Learn which of a fight's open questions matter, by playing each of their readings.

One answer is changed at a time, and then all together for the worst case and for the best, so the
cost grows with the number of readings and not with their combinations.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple

from oddsmith.engine.answers import answered
from oddsmith.engine.contract import Creature, OpenQuestion, Side
from oddsmith.engine.fight import Attendance, Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.night import Night
from oddsmith.lab.tally import Tally
from oddsmith.rosters.adventure import so_many_of

# A verdict is unsure if an answer could move one of its odds by more than this.
UNSURE = 0.1
# A question that moves them by less than this changes nothing.
SLIGHT = 0.03
_FIGHTS, _FEWEST_FIGHTS, _CREATURES_IN_ALL = 2000, 400, 80_000
_STATES_FOR_A_DUEL = 200_000

# The party, and then its foes in each encounter.
Sides = Sequence[Sequence[Member]]


class Odds(NamedTuple):
    """The figures that an answer may move. They are side A's, and the higher the better for it."""

    win: float
    nobody_lost: float
    nobody_dies: float

    def distance(self, other: "Odds") -> float:
        return max(abs(ours - theirs) for ours, theirs in zip(self, other, strict=True))


_NO_FIGHT = Odds(1, 1, 1)


class Asked(NamedTuple):
    """A question, and whose it is."""

    owner: Creature | Attendance
    question: OpenQuestion
    is_of_side_a: bool


class Weighed(NamedTuple):
    """A question with the odds under each reading. `swing` is the most that it can move them."""

    asked: Asked
    odds: tuple[Odds, ...]
    swing: float

    @property
    def matters(self) -> bool:
        return self.swing > UNSURE or self.asked.question.is_grave

    @property
    def moves_only_falls(self) -> bool:
        """Whether it matters for who goes down, but neither for who wins nor for who dies."""
        guessed = self.odds[0]
        rest = (guessed.distance(it._replace(nobody_lost=guessed.nobody_lost)) for it in self.odds)
        return max(rest) <= UNSURE < max(map(guessed.distance, self.odds))

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Sorts the gravest first."""
        return not self.matters, self.moves_only_falls, -self.swing


class Doubts(NamedTuple):
    """A fight's questions, gravest first, and each of its odds at its `lowest` and `highest`."""

    questions: Sequence[Weighed]
    lowest: Odds
    highest: Odds

    @property
    def are_grave(self) -> bool:
        return any(each.matters for each in self.questions)


def odds_of(tally: Tally) -> Odds:
    return Odds(tally.win, tally.nobody_down[Side.A], 1 - tally.cost.somebody_dies)


def doubts_of(judge: Judge, a: Sequence[Member], b: Sequence[Member], tally: Tally) -> Doubts:
    """The doubts about one fight, which this judge has tallied on the best guesses."""
    method = for_trials(judge.method, judge.seed, len(judge.fight.fighters))
    method = replace(method, fights=None) if judge.fight.is_duel else method

    def play(sides: Sides) -> Odds:
        if not sides[Side.B]:
            return _NO_FIGHT
        like = judge if sides is guessed else None
        return odds_of(Judge(judge.rules, line_up(judge.rules, *sides), method, like).tally())

    guessed = a, b
    return weigh(judge.rules, guessed, play, odds_of(tally))


def doubts_by_encounter(night: Night, party: Sequence[Member], foes: Sides) -> list[Doubts]:
    """For each encounter of a night that has been played, the doubts about getting past it."""
    size = max(len(judge.fight.fighters) for judge in night.judges)
    method = for_trials(night.judges[0].method, night.seed, size)

    @cache
    def played(sides: tuple[tuple[Member, ...], ...]) -> list[Odds]:
        odds = [_NO_FIGHT]
        if fought := list(filter(None, sides[1:])):
            trial = Night(night.rules, sides[0], fought, night.rest, method)
            trial.play()
            odds += _odds_by_encounter(trial)
        # An answer may have emptied a room, which leaves the party as it was.
        return [odds[so_far] for so_far in accumulate(int(bool(each)) for each in sides[1:])]

    def doubts(number: int, guessed: Odds) -> Doubts:
        def play(sides: Sides) -> Odds:
            return played(tuple(map(tuple, (*sides, *foes[number + 1 :]))))[number]

        return weigh(night.rules, (party, *foes[: number + 1]), play, guessed)

    return [doubts(number, odds) for number, odds in enumerate(_odds_by_encounter(night))]


def _odds_by_encounter(night: Night) -> list[Odds]:
    counts = ((it.cleared, it.nobody_lost, night.nights - it.somebody_dies) for it in night.stops)
    return [Odds(*(count / night.nights for count in each)) for each in counts]


def for_trials(method: Method, seed: int, size: int) -> Method:
    """A quick way to judge so many creatures, which is enough to tell a gap of a few points."""
    fights = max(_FEWEST_FIGHTS, min(_FIGHTS, _CREATURES_IN_ALL // size))
    budget = min(method.state_budget, _STATES_FOR_A_DUEL)
    return Method(method.policies, fights, seed, SLIGHT / 2, budget, value_openings=False)


def open_questions(sides: Sides) -> list[Asked]:
    found: dict[tuple[str, OpenQuestion], Asked] = {}
    for number, side in enumerate(sides):
        for creature, _, _, attendance in {id(each): each for each in side}.values():
            asked = [(attendance, attendance.question)] if attendance else []
            for owner, question in (*asked, *((creature, it) for it in creature.questions)):
                found.setdefault((owner.name, question), Asked(owner, question, number == 0))
    return list(found.values())


def weigh(rules: Rules, sides: Sides, play: Callable[[Sides], Odds], guessed: Odds) -> Doubts:
    """Try other answers than the best guesses, which gave these odds. `play` keeps to one seed."""
    questions = open_questions(sides)
    usual = play(sides) if any(each.question.readings[1:] for each in questions) else guessed

    def under(answers: Mapping[Asked, str]) -> Odds:
        # Two readings that cannot go together, as by passing a limit, tell us nothing.
        with suppress(OddsmithError):
            return _moved(guessed, usual, play(_with_answers(rules, sides, answers)))
        return guessed

    weighed = []
    for asked in questions:
        odds = (guessed, *(under({asked: words}) for words in asked.question.readings[1:]))
        weighed.append(Weighed(asked, odds, max(map(guessed.distance, odds))))
    reached = [guessed, *(odds for each in weighed for odds in each.odds)]
    for is_worst in (True, False):
        answers = {each.asked: _extreme(each, is_worst) for each in weighed}
        answers = {it: words for it, words in answers.items() if words != it.question.readings[0]}
        if len(answers) > 1:
            reached.append(under(answers))
            weighed = _with_joint_swing(weighed, answers, guessed.distance(reached[-1]))
    weighed.sort(key=lambda each: each.rank)
    return Doubts(weighed, *(Odds._make(map(it, zip(*reached, strict=True))) for it in (min, max)))


def _moved(guessed: Odds, usual: Odds, tried: Odds) -> Odds:
    """The verdict's own odds, moved as a trial moved them, so that the trial's luck cancels."""
    return Odds._make(
        now if now in (0, 1) and now != was else min(1.0, max(0.0, start + now - was))
        for start, was, now in zip(guessed, usual, tried, strict=True)
    )


def _extreme(weighed: Weighed, is_worst: bool) -> str:
    """The worst reading for side A, or the best. If none tells, an ability helps its owner."""
    readings = weighed.asked.question.readings
    if weighed.swing >= SLIGHT or isinstance(weighed.asked.owner, Attendance):
        pick = min if is_worst else max
        return pick(zip(map(sum, weighed.odds), readings, strict=True))[1]
    return "" if is_worst == weighed.asked.is_of_side_a else next(filter(None, readings), "")


def _with_joint_swing(
    weighed: list[Weighed], answers: Mapping[Asked, str], swing: float
) -> list[Weighed]:
    """Questions may matter only together, as when either of two guesses makes a foe unbeatable."""
    if swing <= UNSURE or any(each.matters for each in weighed if each.asked in answers):
        return weighed
    return [each._replace(swing=swing) if each.asked in answers else each for each in weighed]


def _with_answers(rules: Rules, sides: Sides, answers: Mapping[Asked, str]) -> Sides:
    said = {(asked.owner.name, asked.question): words for asked, words in answers.items()}

    def as_answered(member: Member, copies: int) -> list[Member]:
        creature, doubt = member.creature, member.attendance
        for question in member.creature.questions:
            if (words := said.get((creature.name, question))) is not None:
                creature = answered(rules, creature, question, words)
        member = member._replace(creature=creature)
        if not doubt or (words := said.get((doubt.name, doubt.question))) is None:
            return [member] * copies
        numbers = dict(doubt.numbers[doubt.question.readings.index(words)])
        return so_many_of(member, numbers.get(member.team or creature.name, 0))

    runs = (groupby(side, lambda each: (each, each.creature.questions)) for side in sides)
    return [
        [one for (member, _), copies in side for one in as_answered(member, len(list(copies)))]
        for side in runs
    ]
