"""Checks, abilities, spells and attacks: what to roll for each, in every mode."""

from collections.abc import Collection
from functools import lru_cache, partial

from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.loaded import after_faces
from oddsmith.engine.contract import Amount
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.words import counted

POINTS_A_PIP = 5
_KINDS = {
    "check": "Check or save",
    "ability": "Percentile ability",
    "spell": "Spell",
    "attack": "Attack",
}


@lru_cache(maxsize=16)
def classic_of(rules: OgresRules) -> OgresRules:
    """The same options in classic, for comparison. Rules replaced in Python do not apply there."""
    return type(rules)(rules.game, rules.preset, {**rules.settings, "mode": "classic"})


def ask_for(rules: OgresRules, rule: str, *numbers: int) -> Task:
    """The task that one of the rules check, ability, spell and attack makes of these numbers."""
    task: Task = getattr(rules, rule)(*numbers)
    return task._replace(asked=(rule, numbers))


def check(rules: OgresRules, bonus: int, booms: int = 1) -> Task:
    """A check or save, with every situational bonus already in the total."""
    if rules.options.mode != "pool":
        return _by_bonus(rules, bonus)
    dice = rules.bonus_dice(bonus)
    return _pool(rules, dice, booms, f"{bonus:+} is {dice_in_words(dice)}")


def ability(rules: OgresRules, percent: int, penalty: int = 0, booms: int = 1) -> Task:
    """A percentile ability. In a pool, only each full step of a penalty costs a die."""
    if rules.options.mode != "pool":
        task = _by_percent(rules, percent - penalty)
        return (
            task.noting(f"{percent}% less {penalty} is {percent - penalty}%") if penalty else task
        )
    dice, lost = rules.percent_dice(percent), dice_lost(rules, penalty)
    how = [f"{percent}% is {dice_in_words(dice)}", f"a {penalty}% penalty removes {lost}"]
    return _pool(rules, dice - lost, booms, *how[: 2 if penalty else 1])


def spell(rules: OgresRules, percent: int, level: int) -> Task:
    """The roll to cast: a Boom for each level, or outside a pool, a penalty for each above 1."""
    if rules.options.mode == "pool":
        booms = rules.options.booms_by_level.get(level, level)
        task = rules.ability(percent, 0, booms)
        return task._replace(how=(*task.how, f"level {level} needs {counted(booms, 'Boom')}"))
    lessened = rules.ability(percent, rules.options.spell_penalty * (level - 1))
    return lessened.noting(ruling="the classic penalty for spell level" if level > 1 else "")


def attack(rules: OgresRules, bonus: int, ac: int) -> Task:
    """The roll to hit. AC descends: a pool adds half of it in dice, and other modes all of it."""
    if rules.options.mode != "pool":
        added = f"{bonus:+} against AC {ac} is {bonus + ac:+}"
        return _by_bonus(rules, bonus + ac).noting(
            added, ruling="the classic attack and its damage"
        )
    dice, step = rules.bonus_dice(bonus), rules.options.ac_per_die
    extra = -(-ac // step) if rules.options.ac_rounding == "up" else ac // step
    how = f"AC {ac} {'removes' if extra < 0 else 'adds'} {abs(extra)}"
    task = _pool(rules, dice + extra, 1, f"{bonus:+} is {dice_in_words(dice)}", how)
    return task.noting(ruling=f"rounding AC {rules.options.ac_rounding}" if ac % step else "")


def bonus_dice(rules: OgresRules, bonus: int) -> int:
    """One die for every +2 or part of it, unless `dice_by_bonus` says otherwise."""
    by_bonus = rules.options.dice_by_bonus
    if listed := [entry for entry in by_bonus if entry <= bonus]:
        return by_bonus[max(listed)]
    return max(0, -(-bonus // rules.options.bonus_per_die))


def percent_dice(rules: OgresRules, percent: int) -> int:
    """One die for every 10% or part of it."""
    return -(-percent // rules.options.percent_per_die)


def dice_lost(rules: OgresRules, penalty: int) -> int:
    """One die for each full 10% of a percentile penalty."""
    return penalty // rules.options.percent_per_die


def booms(rules: OgresRules, pool: int, why: str, dice: Dice) -> Amount:
    """Roll a pool, and count its Booms."""
    sides, target = rules.options.die, rules.options.target
    return dice.total(pool, lambda dice: int(dice.between(sides, target, sides)), why)


def roll_task(rules: OgresRules, task: Task, dice: Dice) -> Amount:
    """The Booms rolled. Outside a pool, a success counts as one."""
    why = "; ".join(task.how)
    if task.kind == "pool":
        return int(rules.booms(task.number, f"{task.number}d{rules.options.die}: {why}", dice))
    if task.kind == "d20":
        return int(dice.between(20, 20 - task.number, 20, why))
    return int(dice.between(100, 1, task.number, why))


def try_task(rules: OgresRules, task: Task, dice: Dice) -> Amount:
    """Roll a task by the rule in force, and count it. Gives the Booms."""
    rolled = rules.roll_task(task, dice)
    if task.asked:
        rule, numbers = task.asked

        def in_classic(dice: Dice) -> bool:
            return _succeeds(classic_of(rules), ask_for(classic_of(rules), rule, *numbers), dice)

        again = partial(_succeeds, rules, task)
        dice.attempted(_KINDS[rule], task.succeeds(rolled), again, in_classic)
    return rolled


def _succeeds(rules: OgresRules, task: Task, dice: Dice) -> bool:
    return task.succeeds(rules.roll_task(task, dice))


def damage(rules: OgresRules, booms: int, bonus: int, dice: Dice) -> Amount:
    """A hit deals a flat 3 and 1 for each further Boom, or outside a pool a d6; and the bonus."""
    if not booms:
        return 0
    if rules.options.mode == "pool":
        return max(1, rules.options.flat_damage + booms - 1 + bonus)
    return max(1, dice.roll(6, "damage") + bonus)


def strike(rules: OgresRules, task: Task, bonus: int, dice: Dice) -> tuple[int, int]:
    """One attack: the Booms rolled, and the damage that they deal."""
    rolled = try_task(rules, task, dice)
    return rolled, int(rules.damage(rolled, bonus, dice))


def damage_in_words(rules: OgresRules, booms: int, bonus: int) -> str:
    """A hit's damage as one number, or as a range if it is rolled for."""
    return range_in_words(outcomes(lambda dice: rules.damage(booms, bonus, dice)))


def damage_as_a_die(rules: OgresRules, bonus: int) -> str | None:
    """A hit's damage written like d6+2, or None if it is not one die and the bonus."""

    def hit(dice: Dice) -> int:
        return rules.damage(1, bonus, dice)

    sides, (least, *_) = after_faces(hit)
    plain = all(
        after_faces(hit, [face]) == (0, (max(least, face + bonus),)) for face in range(1, sides + 1)
    )
    if not sides or not plain or least > max(1, 1 + bonus):
        return None
    return f"d{sides}{bonus:+}" if bonus else f"d{sides}"


def range_in_words(numbers: Collection[int]) -> str:
    return " to ".join(map(str, sorted({min(numbers), max(numbers)})))


def dice_in_words(dice: int) -> str:
    return counted(dice, "die", "dice") if dice else "no dice"


def _pool(rules: OgresRules, dice: int, booms: int, *how: str) -> Task:
    if base := rules.options.base_dice:
        dice, how = dice + base, (*how, f"every pool gets {base} more")
    if dice > 0:
        return Task("pool", dice, booms, how)
    mercy = rules.options.empty_pool == "one-die"
    fate = "an empty pool gets one die" if mercy else "an empty pool always fails"
    return Task("pool", int(mercy), booms, (*how, fate), (fate,))


def _by_bonus(rules: OgresRules, bonus: int) -> Task:
    if rules.options.mode != "percentile":
        return Task("d20", bonus, how=(f"d20{bonus:+} needs 20",))
    percent = POINTS_A_PIP * (bonus + 1)
    return _by_percent(rules, percent).noting(f"{bonus:+} is {percent}%", ruling="5 points a pip")


def _by_percent(rules: OgresRules, percent: int) -> Task:
    if rules.options.mode != "d20":
        return Task("d100", percent, how=(f"d100 needs {percent} or under",))
    bonus = percent // POINTS_A_PIP - 1
    return _by_bonus(rules, bonus).noting(f"{percent}% is {bonus:+}", ruling="5 points a pip")
