"""The game master's screen. Each line comes from trying the rules, so house rules show in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, product
from math import prod
from typing import NamedTuple

from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import chance_of, outcomes
from oddsmith.chance.loaded import Sequel, after_faces
from oddsmith.chance.rolled import SeededDice
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.rules.tasks import damage_in_words, range_in_words
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.ogres.audit import ARMOR_CLASSES, BONUSES, LEVELS
from oddsmith.report.blocks import Table
from oddsmith.words import listed, percent

_PERCENTS = range(1, 101)
_ONE_DIE = Task("pool", 1)
_ORDINALS = ("second", "third", "fourth")
_MOST_THROWS_TRIED, _MOST_EXCEPTIONS, _MOST_COLUMNS = 1000, 2, 10


class Scale(NamedTuple):
    """What a rule gives for each of some values. `heads` name the two rows of its table."""

    title: str
    heads: tuple[str, str]
    values: Iterable[int]
    result: Callable[[int], object]
    form: str = "{}"

    def __str__(self) -> str:
        return f"{self.title}. {_steps(self.values, self.result, self.form)}."

    def tables(self) -> Iterator[Table]:
        """Each run of values is a column, headed by its last. A long scale takes several tables."""
        runs = [(str([*run][-1]), str(found)) for found, run in groupby(self.values, self.result)]
        for at in range(0, len(runs), _MOST_COLUMNS):
            values, results = zip(*runs[at : at + _MOST_COLUMNS], strict=True)
            yield Table((self.heads[0], *values), [(self.heads[1], *results)])


def screen_lines(rules: OgresRules) -> list[str]:
    return [*map(str, pool_lines(rules)), *luck_lines(rules, with_odds=True)]


def pool_lines(rules: OgresRules) -> Iterator[str | Scale]:
    def by_bonus(bonus: int) -> int:
        return rules.check(bonus, 1).number

    def by_percent(percent: int) -> int:
        return rules.ability(percent, 0, 1).number

    def by_level(level: int) -> int:
        return rules.spell(100, level).booms

    def damage(booms: int) -> str:
        return damage_in_words(rules, booms, 0)

    def by_ac(ac: int) -> str:
        return f"{rules.attack(100, ac).number - rules.attack(100, 0).number:+}"

    needed = rules.check(10, 1).booms
    yield f"{_booms(rules)} Most tasks need {'one' if needed == 1 else needed}."
    yield Scale("Dice by total bonus", ("Bonus up to", "Dice"), BONUSES, by_bonus, "{:+}")
    yield Scale("Dice by percentage", ("Percent up to", "Dice"), _PERCENTS, by_percent)
    yield _penalty(rules)
    if not rules.with_options({"empty_pool": "fail"}).check(-100, 1).number:
        fate = "gets one" if rules.check(-100, 1).number else "fails"
        yield f"A pool with no dice {fate} ({_whose(rules, 'empty_pool')})."
    yield Scale(
        "Attack dice by the target's AC", ("AC down to", "Extra dice"), ARMOR_CLASSES, by_ac
    )
    yield Scale(
        "Damage by Booms, before the bonus", ("Booms up to", "Base damage"), range(1, 7), damage
    )
    yield Scale("Booms by spell level", ("Level up to", "Spell's Booms"), LEVELS, by_level)


def luck_lines(rules: OgresRules, with_odds: bool) -> Iterator[str]:
    whose = "house rule" if "backfires" in rules.replaced else _whose(rules, "backfire_on")
    yield f"A spell {_backfires(rules)} ({whose}). Roll {_backfire_dice(rules)}."
    yield f"The Rule of 2. {_told(rules.rule_of_2, with_odds)}."
    for out_of in (4, 6, 8, 12):
        yield f"A 1 in {out_of} chance. {_told(partial(rules.chance, 1, out_of), with_odds)}."


def _whose(rules: OgresRules, option: str) -> str:
    return "house rule" if option in rules.settings else "our ruling"


def pool_die(rules: OgresRules) -> int:
    """The sides of the dice that a pool really rolls."""
    return after_faces(partial(rules.roll_task, _ONE_DIE)).next_die or rules.options.die


def _booms(rules: OgresRules) -> str:
    sides, one_die = pool_die(rules), partial(rules.roll_task, _ONE_DIE)
    faces = {face: after_faces(one_die, [face]) for face in range(1, sides + 1)}
    target = sum(each.results == (0,) for each in faces.values()) + 1

    def worth(face: int) -> str:
        booms = range_in_words(faces[face].results)
        return f"{booms} with more dice" if faces[face].next_die else booms

    if target <= sides and all(each == (0, (face >= target,)) for face, each in faces.items()):
        counting = f"Each {target} or more is a Boom."
    else:
        counting = f"Booms by face. {_steps(faces, worth)}."
    two_dice = outcomes(partial(rules.roll_task, Task("pool", 2)))
    if two_dice != outcomes(lambda dice: dice.total(2, one_die)):
        counting += " That is for one die: a house rule counts several together."
    return f"Roll d{sides}s. {counting}"


def _penalty(rules: OgresRules) -> str:
    # The die that an empty pool may be given would hide the loss of the last one.
    strict = rules.with_options({"empty_pool": "fail"})
    full = strict.ability(100, 0, 1).number
    lost = {penalty: full - strict.ability(100, penalty, 1).number for penalty in _PERCENTS}
    step = next((penalty for penalty in _PERCENTS if lost[penalty]), None)
    if step is None:
        return "A percentile penalty removes no dice."
    if all(lost[penalty] == min(penalty // step, full) for penalty in _PERCENTS):
        return f"A percentile penalty removes one die for each full {step}%."
    return f"Dice that a penalty removes from 100%. {_steps(_PERCENTS, lost.get)}."


def _backfires(rules: OgresRules) -> str:
    spell = rules.spell(100, 1)
    tasks = {needed: spell._replace(booms=needed) for needed in LEVELS}
    counts = range(max(LEVELS) + 1)
    if spell.kind != "pool":
        tasks, counts = {1: spell}, range(2)
    fires = {n: [b for b in counts if rules.backfires(task, b)] for n, task in tasks.items()}

    def when(needed: int) -> str:
        if fires[needed] == [0]:
            return "on no Booms"
        return f"on {listed(fires[needed], 'or')} Booms" if fires[needed] else "never"

    if all(fires[n] == [b for b in counts if not task.succeeds(b)] for n, task in tasks.items()):
        return "backfires on failure"
    if not any(fires.values()):
        return "never backfires"
    if len(set(map(when, tasks))) == 1:
        return f"backfires {when(1)}"
    return f"backfires by the Booms that it needs. {_steps(tasks, when)}"


def _backfire_dice(rules: OgresRules) -> str:
    """The backfire roll in words: its dice and any exceptions, or else just its range of rows."""
    dice: list[int] = []
    throws: dict[tuple[int, ...], Sequel] = {(): after_faces(rules.backfire)}
    rows = f"for row {range_in_words(throws[()].results)}"
    trial = SeededDice(0)
    rules.backfire(trial)
    if len(trial.faces) > len(_ORDINALS) + 1:
        return f"as the house rule says, {rows}"
    while len(asked := {each.next_die for each in throws.values()}) == 1 and 0 not in asked:
        dice.append(asked.pop())
        if prod(dice) > _MOST_THROWS_TRIED:
            return f"as the house rule says, {rows}"
        every = product(*(range(1, sides + 1) for sides in dice))
        throws = {faces: after_faces(rules.backfire, faces) for faces in every}
    if not dice:
        return f"nothing, {rows}"
    named = " and ".join(f"{dice.count(sides)}d{sides}" for sides in dict.fromkeys(dice))
    unusual = {faces: each for faces, each in throws.items() if each != (0, (sum(faces),))}
    exceptions = [
        _one_more_die(rules, faces, each) for faces, each in [*unusual.items()][:_MOST_EXCEPTIONS]
    ]
    if len(unusual) > _MOST_EXCEPTIONS or "" in exceptions:
        return f"{named} as the house rule says, {rows}"
    return ", and ".join([named, *exceptions])


def _one_more_die(rules: OgresRules, faces: Sequence[int], sequel: Sequel) -> str:
    """How the next die changes the row from the sum of these faces; empty if it is not so plain."""
    last = {f: after_faces(rules.backfire, [*faces, f]) for f in range(1, sequel.next_die + 1)}
    if not last or any(each.next_die for each in last.values()) or len(faces) > len(_ORDINALS):
        return ""
    changes = [
        f"{range_in_words(list(run))} is row {row}"
        for row, run in groupby(last, lambda face: last[face].results[0])
        if row != sum(faces)
    ]
    throw = f"a double {faces[0]}" if len(faces) == 2 and len(set(faces)) == 1 else listed(faces)
    return f"on {throw} a {_ORDINALS[len(faces) - 1]} d{sequel.next_die}: {', '.join(changes)}"


def _steps(values: Iterable[int], result: Callable[[int], object], form: str = "{}") -> str:
    """Runs of values with the same result, in words such as `1 to 2: 1, 3: 2`."""
    steps = []
    for found, run in groupby(values, result):
        first, *rest = map(form.format, run)
        steps.append(f"{first} to {rest[-1]}: {found}" if rest else f"{first}: {found}")
    return ", ".join(steps)


def _told(rule: Callable[[Dice], bool], with_odds: bool) -> str:
    dice = SeededDice(0)
    rule(dice)
    how = dice.events[0].text.removeprefix("rolls ") if dice.events else "No roll"
    return f"{how} ({percent(float(chance_of(rule)))})" if with_odds else how
