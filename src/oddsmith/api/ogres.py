"""O.G.R.E.S. rolls, sheets, the audit and calibration. Public as `oddsmith.ogres`.

Each roll gives its exact odds; or, with `roll` or `faces`, how it went.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from oddsmith import registry
from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import Faces, SeededDice, rolled
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError, within
from oddsmith.front import Argument, hint
from oddsmith.games.ogres.character import (
    CASTING,
    MOST_AC,
    MOST_PERCENT,
    SPELL_LEVELS,
    Character,
    Entry,
    checked_bonus,
    checked_percent,
)
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.rules.attempts import MOST_IN_A_CHANCE, task_of
from oddsmith.games.ogres.rules.tasks import strike
from oddsmith.games.ogres.signatures import OgresRules, is_ogres
from oddsmith.playtests.ogres import audit as auditing
from oddsmith.playtests.ogres import conversions, mends, pools, report
from oddsmith.playtests.ogres import roll_buttons as buttons
from oddsmith.playtests.ogres.calibrate import DICE, LARGEST_POOL, Calibrator
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.playtests.ogres.pools import Backfire, TaskOdds, TaskRoll
from oddsmith.registry import Options, RulesLike
from oddsmith.rosters import bundled
from oddsmith.rosters.resolve import Resolver, Thing, Things, listed_things
from oddsmith.words import look_up

if TYPE_CHECKING:
    from oddsmith.playtests.ogres.playtest import Playtest

__all__ = [
    "attack",
    "audit",
    "backfire",
    "calibrate",
    "cast",
    "chance",
    "check",
    "convert",
    "playtest",
    "rule_of_2",
]

Button = buttons.RollButton
RollSettings = buttons.RollSettings
AC_SPAN, USUAL_AC = (-MOST_AC, MOST_AC), conversions.USUAL_AC
_BONUS, _PERCENT, _SHEET = Argument("bonus"), Argument("percent"), Argument("sheet")


def check(
    entry: str | None = None,
    *,
    sheet: Thing | None = None,
    bonus: int | None = None,
    percent: int | None = None,
    penalty: int = 0,
    booms: int = 1,
    roll: bool = False,
    faces: Faces | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> TaskOdds | TaskRoll:
    """A check by `bonus`, by `percent`, or by a sheet's `entry`, to which `bonus` is then added."""
    found = ogres_rules(rules, options)
    within(penalty, 0, MOST_PERCENT, "The penalty")
    within(booms, 1, 100, "The number of Booms")
    if entry and sheet and percent is None:
        base, modifier = _character(found, sheet).entry(entry), checked_bonus(bonus or 0)
    elif (bonus is None) != (percent is None) and not (entry or sheet):
        value = checked_bonus(bonus or 0) if percent is None else checked_percent(percent)
        base, modifier = Entry("", value, percent is not None), 0
    else:
        raise UnreadableError(
            "A check needs one thing to roll on."
            + hint(" Give {}, {}, or an entry with its {}.", _BONUS, _PERCENT, _SHEET)
        )
    if penalty and not base.percent:
        raise UnreadableError(
            "A penalty is for percentages." + hint(" Take it off {} instead.", _BONUS)
        )

    def task(rules: OgresRules) -> Task:
        return task_of(rules, base, modifier, booms, penalty)

    if roll or faces is not None:
        count, events = rolled(lambda dice: found.roll_task(task(found), dice), faces, seed)
        return pools.task_roll(events, count, task(found))
    subject = f"{base.name} ({base})" if base.name else f"a check at {base}"
    if modifier != penalty:
        subject += f" with {modifier - penalty:+}"
    if booms > 1:
        subject += f", needing {booms} Booms,"
    return pools.task_odds(
        found, auditing.compared(TaskChances(found), task, subject), task(found).how
    )


def cast(
    *,
    level: int,
    percent: int | None = None,
    sheet: Thing | None = None,
    roll: bool = False,
    faces: Faces | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> TaskOdds | TaskRoll:
    """A spell, on a casting `percent` or on a sheet's. A backfire's faces follow the spell's."""
    found = ogres_rules(rules, options)
    within(level, 1, SPELL_LEVELS, "A spell's level")
    if (percent is None) == (sheet is None):
        raise UnreadableError(
            "A spell needs one casting chance." + hint(" Give {} or {}.", _PERCENT, _SHEET)
        )
    casting = (
        _character(found, sheet).entry(CASTING).value if sheet else checked_percent(percent or 0)
    )
    spell = found.spell(casting, level)
    if roll or faces is not None:
        return pools.cast_roll(found, spell, faces, seed)
    odds, subject = TaskChances(found), f"a level {level} spell at {casting}%"
    row = auditing.compared(odds, lambda rules: rules.spell(casting, level), subject)
    return pools.task_odds(found, row, spell.how, backfire=odds.backfire(spell))


def attack(
    entry: str | None = None,
    *,
    ac: int,
    bonus: int | None = None,
    damage_bonus: int = 0,
    sheet: Thing | None = None,
    roll: bool = False,
    faces: Faces | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> TaskOdds | TaskRoll:
    """One attack by `bonus`, or by a sheet's melee or ranged `entry` with the bonuses added."""
    found = ogres_rules(rules, options)
    within(ac, *AC_SPAN, "AC")
    to_hit, extra = checked_bonus(bonus or 0), checked_bonus(damage_bonus)
    if sheet:
        attacks = {move.name: move for move in _character(found, sheet).attacks}
        move = look_up(entry or next(iter(attacks)), attacks, "attack")
        to_hit, extra = to_hit + move.bonus, extra + move.damage
    elif bonus is None or entry:
        raise UnreadableError(
            "An attack needs a bonus." + hint(" Give {}, or an attack with its {}.", _BONUS, _SHEET)
        )
    task = found.attack(to_hit, ac)
    if roll or faces is not None:
        (count, damage), events = rolled(lambda dice: strike(found, task, extra, dice), faces, seed)
        return pools.task_roll(events, count, task, damage)
    odds, subject = TaskChances(found), f"an attack at {to_hit:+} on AC {ac}"
    row = auditing.compared(odds, lambda rules: rules.attack(to_hit, ac), subject)
    return pools.task_odds(found, row, task.how, odds.damage(task, extra))


def backfire(
    *,
    roll: bool = False,
    faces: Faces | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> Backfire:
    """The row of the backfire table."""
    found = ogres_rules(rules, options)
    if roll or faces is not None:
        return pools.backfire_roll(found, *rolled(found.backfire, faces, seed))
    return pools.backfire_odds(found, outcomes(found.backfire))


def rule_of_2(
    *,
    roll: bool = False,
    faces: Faces | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> TaskOdds | TaskRoll:
    """The Rule of 2."""
    found = ogres_rules(rules, options)
    return _luck(
        found, auditing.rule_of_2(TaskChances(found)).worst, found.rule_of_2, roll, faces, seed
    )


def chance(
    times: int,
    out_of: int,
    *,
    roll: bool = False,
    faces: Faces | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> TaskOdds | TaskRoll:
    """An "x in y" chance."""
    found = ogres_rules(rules, options)
    within(out_of, 1, MOST_IN_A_CHANCE, "Y, in an X in Y chance,")
    within(times, 0, out_of, f"X, in an X in {out_of} chance,")
    row = auditing.chance(TaskChances(found), times, out_of)
    return _luck(found, row, partial(found.chance, times, out_of), roll, faces, seed)


def convert(
    *sheets: Things,
    ac: int = USUAL_AC,
    rules: RulesLike = None,
    options: Options = None,
) -> conversions.Conversion:
    """Dice-pool sheets for files, folders or the examples. Attacks are shown against `ac`."""
    found = ogres_rules(rules, options)
    resolver = Resolver(found)
    given = [one for several in sheets for one in listed_things(several)]
    members = [] if given else list(bundled.example_characters().whole())
    for one in given:
        members += (
            resolver.side([one])
            if isinstance(one, Member)
            else resolver.find(os.fspath(one))[1].whole()
        )
    characters = [member.creature for member in members]
    within(len(characters), 1, 500, "The number of characters")
    within(ac, *AC_SPAN, "AC")
    return conversions.conversion(characters, TaskChances(found), ac, resolver.warnings([]))


def audit(
    *, rules: RulesLike = None, options: Options = None, against: RulesLike = None
) -> report.Audit:
    """The rules in force beside classic, with findings.

    House rules are also set beside those that they change: the post's, unless you give `against`.
    """
    found = ogres_rules(rules, options)
    if not against and (found.settings or found.replaced) and found.options.mode != "classic":
        against = "ogres"
    before = auditing.audit(TaskChances(ogres_rules(against))) if against else None
    return report.audit_result(auditing.audit(TaskChances(found)), found, before)


def calibrate(
    *,
    die: int | None = None,
    min_bonus: int = auditing.BONUSES[0],
    max_bonus: int = auditing.BONUSES[-1],
    max_dice: int = 40,
    table: bool = False,
    rules: RulesLike = None,
    options: Options = None,
) -> mends.Calibrated:
    """The simple pool rule closest to classic. With `table`, the mends build on `dice_by_bonus`."""
    odds = TaskChances(ogres_rules(rules, options))
    bonuses = range(within(min_bonus, -10, 40, "The lowest bonus"), max_bonus + 1)
    within(max_bonus, min_bonus, 40, "The highest bonus")
    dice = DICE if die is None else [within(die, 2, 100, "The die")]
    search = Calibrator(odds, bonuses, within(max_dice, 1, LARGEST_POOL, "The largest pool"))
    return mends.calibrated(search.run(dice, table), odds, bonuses)


def playtest(
    party: Things = (),
    encounters: Sequence[Things] = (),
    *,
    nights: int | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> "Playtest":
    """Whether the rules meet the post's aims, and a mend; the audit; and a sampled night.

    The night is for a `party` against some `encounters`. We have examples of both.
    """
    # The lab is slow to import, and no roll needs it.
    from oddsmith.api.design import assess_aims
    from oddsmith.api.prep import MOST_ENCOUNTERS
    from oddsmith.playtests.ogres import night
    from oddsmith.playtests.ogres.playtest import AIMS, playtest_report

    odds, method = TaskChances(ogres_rules(rules, options)), night.sampling(nights, seed, progress)
    within(len(encounters), 0, MOST_ENCOUNTERS, "The number of encounters")
    resolver = Resolver(odds.rules)
    heroes, foes = resolver.side(party) if party else [], [*map(resolver.side, encounters)]
    played = night.compare_nights(odds, method, heroes, foes)
    report = playtest_report(odds, assess_aims(AIMS, odds.rules), played)
    report = report._titled("Are O.G.R.E.S. dice pools statistically sound?")
    return report._after(resolver.warnings([*heroes, *(it for some in foes for it in some)]))


def example_sheet() -> str:
    """A character sheet in TOML, to fill in."""
    return (bundled.CHARACTERS / "ilse.toml").read_text("utf-8")


def example_names() -> list[str]:
    """The names of the characters that come with Oddsmith."""
    return list(bundled.example_characters().names())


def roll_buttons(rules: Rules, character: Member | None, settings: RollSettings) -> list[Button]:
    """Each roll that a character can make; or with none, those of the game master."""
    found = ogres_rules(rules)
    if character:
        return list(buttons.rolls_of(found, character.creature, settings))
    return list(buttons.luck_rolls(found, settings))


def attempt(
    character: Member, task: str, rules: Rules, faces: Faces | None, seed: int | None
) -> TaskRoll:
    """Roll a task that is written as at the table: Stealth, stealth -20, spell 3, melee on AC 7."""
    found = ogres_rules(rules)
    passed, events = rolled(partial(found.attempt, character.creature, None, task), faces, seed)
    return pools.task_roll(events, int(passed))


def _luck(
    rules: OgresRules,
    row: auditing.AuditRow,
    rule: Callable[[Dice], bool],
    roll: bool,
    faces: Faces | None,
    seed: int | None,
) -> TaskOdds | TaskRoll:
    if roll or faces is not None:
        success, events = rolled(rule, faces, seed)
        return pools.task_roll(events, int(success))
    example = SeededDice(0)
    rule(example)
    return pools.task_odds(rules, row, [event.text for event in example.events])


def ogres_rules(rules: RulesLike, options: Options = None) -> OgresRules:
    """The rules that these name, which must be for O.G.R.E.S."""
    found = registry.find_rules(rules, default="ogres")
    if not is_ogres(found):
        raise OddsmithError(
            f"This is for O.G.R.E.S., not {found.preset}."
            + hint(" Use {}.", Argument("rules", ("ogres",)))
        )
    return found.with_options(registry.settings_of(options))


def _character(rules: OgresRules, sheet: Thing) -> Character:
    members = Resolver(rules).side(sheet)
    if len(members) > 1:
        raise UnreadableError(f"{sheet} holds {len(members)} characters. Name one sheet.")
    character: Character = members[0].creature
    return character
