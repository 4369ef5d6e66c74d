"""A spell as a move: the roll, what lands on its targets, and what it costs its caster."""

from functools import lru_cache

from oddsmith.chance.dice import Dice
from oddsmith.chance.enumerator import outcomes
from oddsmith.engine.acts import owed_by_the_fallen
from oddsmith.engine.contract import Blow, Changes, Effect, Reach, reads
from oddsmith.games.abilities.riders import Rider, effects_of
from oddsmith.games.abilities.uses import spending
from oddsmith.games.ogres.character import Casting, Parts, Spell
from oddsmith.games.ogres.rolls import SpellShot, Task
from oddsmith.games.ogres.rules.effects import use_of
from oddsmith.games.ogres.rules.tasks import try_task
from oddsmith.games.ogres.signatures import OgresRules


def task_to_cast(rules: OgresRules, spell: Spell) -> Task:
    in_classic = max(0, spell.percent - spell.rounded_off), spell.level
    return rules.spell(spell.percent, spell.level)._replace(asked=("spell", in_classic))


def cast(rules: OgresRules, task: Task, dice: Dice) -> tuple[int, Casting]:
    """One spell roll: the Booms rolled, and what they come to."""
    booms = try_task(rules, task, dice)
    return booms, Casting(task.succeeds(booms), bool(rules.backfires(task, booms)))


@lru_cache(maxsize=1024)
def chances_of_casting(rules: OgresRules, percent: int, level: int) -> tuple[float, float]:
    """The chance that a spell works, and the chance that it backfires."""
    task = rules.spell(percent, level)
    ways = outcomes(lambda dice: cast(rules, task, dice)[1]).items()
    works = sum(chance for casting, chance in ways if casting.works)
    return float(works), float(sum(chance for casting, chance in ways if casting.backfires))


def on_target(spell: Spell) -> list[Rider]:
    return [rider for rider in spell.riders if rider.onto != Reach.SELF]


def on_caster(spell: Spell) -> list[Rider]:
    return [rider for rider in spell.riders if rider.onto == Reach.SELF]


def later_harm(rules: OgresRules, spell: Spell) -> float:
    """The mean of the damage that waits on a save or a chance."""
    harm = sum(rider.mean_damage for rider in spell.riders)
    return harm and harm * chances_of_casting(rules, spell.percent, spell.level)[0]


def aim_spell(rules: OgresRules, spell: Spell, caster: Parts, when_struck: Blow) -> SpellShot:
    return SpellShot(
        spreads=spell.blast,
        tells_of_target=False,
        later_harm=later_harm(rules, spell),
        task=task_to_cast(rules, spell),
        rolled=caster.casting,
        damage=spell.damage,
        on_target=effects_of(on_target(spell), use_of(rules)),
        when_struck=when_struck,
    )


def roll_spell(rules: OgresRules, shot: SpellShot, dice: Dice) -> Blow:
    """Cast a spell at one target. There is no roll to hit, and no Boom or bonus adds damage."""
    casting = shot.rolled or dice.settle(lambda dice: cast(rules, shot.task, dice)[1])
    noted = () if shot.rolled else (Effect("note_casting", casting),)
    if not casting.works:
        dice.announce("has failed to cast it" if shot.rolled else "fails to cast it")
        return Blow(on_actor=noted)
    if not shot.rolled:
        dice.announce("casts it")
    harm = shot.damage.roll(dice) if shot.damage else 0
    if not harm:
        return Blow(shot.on_target, noted)
    on_target = (Effect("hurt", harm), *shot.on_target, *shot.when_struck.on_target)
    return Blow(on_target, noted, harm, backlash=shot.when_struck.backlash)


@owed_by_the_fallen
@reads(me="casting")
def note_casting(rules: OgresRules, me: Parts, casting: Casting | None, dice: Dice) -> Changes:
    """Keep a spell's roll for the rest of the move, or forget it."""
    return {"casting": casting}


@reads(me="casting")
def pay(rules: OgresRules, move: Spell, me: Parts, harm: int) -> tuple[Effect, ...]:
    """What a spell costs its caster: a use, any backfire, and if it worked, its own effects."""
    effects = [Effect("note_casting", None), *spending(move)]
    if me.casting and me.casting.works:
        effects += effects_of(on_caster(move), use_of(rules, harm))
    if me.casting and me.casting.backfires:
        effects.append(Effect("suffer_backfire", None))
    return tuple(effects)
