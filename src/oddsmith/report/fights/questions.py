"""How sure a result is, and the open questions that it rests on."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten
from typing import TypedDict

from oddsmith.engine.contract import Creature, OpenQuestion
from oddsmith.engine.fight import Attendance
from oddsmith.engine.rules import Rules
from oddsmith.front import Argument, Command, hint
from oddsmith.report.blocks import Ask, Block, Text
from oddsmith.report.result import Fields
from oddsmith.rosters.library.answers import id_of, lettered
from oddsmith.rosters.meetings import NOBODY
from oddsmith.studies.questions import SLIGHT, UNSURE, Doubts, Odds, Weighed
from oddsmith.words import counted, percent, some_of

_MOST_ASKED, _LONGEST_QUOTE, _MOST_NAMED = 3, 240, 4
IGNORE_IT = "ignore it"


class Sureness(TypedDict):
    """The fields that every verdict and row has on how far its figures can be trusted."""

    unsure: bool
    questions: list[Fields]
    win_range: tuple[float, float]


def sureness(rules: Rules, doubts: Doubts) -> Sureness:
    return Sureness(
        unsure=doubts.are_grave,
        questions=[_weighed_fields(rules, each) for each in doubts.questions],
        win_range=(doubts.lowest.win, doubts.highest.win),
    )


def question_fields(rules: Rules, creature: Creature, question: OpenQuestion) -> Fields:
    """A question as JSON has it, with all that `library.answer` needs."""
    return Fields(
        id=id_of(creature, question),
        creature=creature.name,
        number=question.number,
        asks=question.asks,
        text=question.text,
        guess=question.readings[0],
        readings=[Fields(letter=letter, words=it) for letter, it in lettered(question).items()],
        line=rules.game.write(creature),
        rules=rules.preset,
    )


def attendance_fields(rules: Rules, asked: Attendance) -> Fields:
    """The question of who is in a room as JSON has it, with all that `library.answer` needs."""
    question = asked.question
    return Fields(
        id=asked.name,
        adventure=asked.adventure,
        asks=question.asks,
        text=question.text,
        guess=question.readings[0],
        readings=[Fields(letter=letter, words=it) for letter, it in lettered(question).items()],
        creatures=list(asked.known),
        rules=rules.preset,
    )


def _weighed_fields(rules: Rules, weighed: Weighed) -> Fields:
    owner, question, _ = weighed.asked
    if isinstance(owner, Attendance):
        fields = attendance_fields(rules, owner)
    else:
        fields = question_fields(rules, owner, question)
    for reading, odds in zip(fields.readings, weighed.odds, strict=True):
        reading.update(odds._asdict())
    return Fields(fields, matters=weighed.matters, swing=weighed.swing)


def opening(rules: Rules, doubts: Doubts, headline: str, party: str, verb: str) -> list[Block]:
    """A result's headline; or if it is unsure, its range and its questions ahead of that."""
    if not doubts.are_grave:
        return [Text(headline, "lead")]
    return [
        Text(_lead(party, verb, doubts), "lead"),
        *asking(rules, doubts.questions),
        Text("On our best guesses", "heading"),
        Text(headline),
    ]


def _lead(party: str, verb: str, doubts: Doubts) -> str:
    """The first sentences of an unsure result: its range, and its gravest question."""
    (low, few, deadliest), (high, many, safest) = doubts.lowest, doubts.highest
    if high - low > UNSURE:
        told = f"{party} {verb} from {percent(low)} to {percent(high)} of the time."
    elif safest - deadliest > UNSURE:
        told = f"Somebody dies from {percent(1 - safest)} to {percent(1 - deadliest)} of the time."
    elif many - few > UNSURE:
        told = f"{party} loses nobody from {percent(few)} to {percent(many)} of the time."
    else:
        told = (
            f"{party} {verb} {percent(low)} of the time, but only if we leave out something grave."
        )
    return f"Unsure: {told} {_with_owner(doubts.questions[0])}"


def _with_owner(weighed: Weighed) -> str:
    name, asks = weighed.asked.owner.name, weighed.asked.question.asks
    return f"{name}: {asks}" if name else asks


def asking(rules: Rules, questions: Sequence[Weighed], most: int = _MOST_ASKED) -> Iterator[Block]:
    """The first few questions that matter, each with its readings and their odds."""
    grave = [each for each in questions if each.matters]
    for weighed in grave[:most]:
        fields = _weighed_fields(rules, weighed)
        none = NOBODY if isinstance(weighed.asked.owner, Attendance) else IGNORE_IT
        shows_deaths = rules.is_deadly and not weighed.moves_only_falls
        choices = {
            it.letter: _choice(it.words or none, odds, not at, shows_deaths)
            for at, (it, odds) in enumerate(zip(fields.readings, weighed.odds, strict=True))
        }
        quote = shorten(fields.text, _LONGEST_QUOTE, placeholder="…")
        yield Ask(f"{fields.id.rstrip('.')}. {fields.asks}", quote, choices, fields)
    if more := grave[most:]:
        yield Text(f"After these there will be {counted(len(more), 'more question')} at most.")
    if grave:
        owner, question, _ = grave[0].asked
        example = Argument("answers", ({id_of(owner, question): "a"},))
        yield from map(
            Text, filter(None, [hint("Answer with {}, or in your own words. It is kept.", example)])
        )


def _choice(words: str, odds: Odds, is_the_guess: bool, shows_deaths: bool) -> str:
    guess = " (our guess)" if is_the_guess else ""
    cost = f"nobody lost {percent(odds.nobody_lost)}"
    if shows_deaths:
        cost = f"somebody dies {percent(1 - odds.nobody_dies)}"
    return f"{words}{guess}: wins {percent(odds.win)}, {cost}"


def small_print(questions: Iterable[Weighed]) -> str:
    """What is said of the questions that leave a result sure: the guesses that it rests on."""
    minor = [each for each in questions if not each.matters]
    if not minor:
        return ""
    swing = max(each.swing for each in minor)
    owners = some_of(
        list(dict.fromkeys(it.asked.owner.name or "a creature" for it in minor)), _MOST_NAMED
    )
    effect = (
        f"moves the odds by over {100 * swing:.0f} points" if swing >= SLIGHT else "changes much"
    )
    way = hint(" See {}.", Command("show"))
    return f"Guessed: {counted(len(minor), 'question')} on {owners}, where no answer {effect}.{way}"
