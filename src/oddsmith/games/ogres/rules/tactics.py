"""Rules of thumb for what spells are worth, counted in harm. Only `tactical` heeds them."""

from collections.abc import Iterable
from functools import lru_cache

from oddsmith.chance.enumerator import chance_of
from oddsmith.engine.contract import Reach, reads
from oddsmith.games.abilities.ability import Use, Victim
from oddsmith.games.abilities.riders import Rider, worth_of
from oddsmith.games.abilities.uses import A_USE
from oddsmith.games.ogres.character import Character, Parts, Spell
from oddsmith.games.ogres.rules.backfires import chances_of_rows, counted_rows
from oddsmith.games.ogres.rules.casting import chances_of_casting, later_harm, on_caster, on_target
from oddsmith.games.ogres.rules.effects import use_of
from oddsmith.games.ogres.signatures import OgresRules

_USUAL_HIT = 3.5
# About half of all attacks and spells come off.
_USUAL_SUCCESS = 0.5

_READS = "vitality full_vitality saves conditions menace"


def menace_of(creature: Character) -> int:
    hits = [each.times * max(1, _USUAL_HIT + each.damage) for each in creature.attacks]
    hits += [each.damage.mean for each in creature.spells if each.damage]
    return round(_USUAL_SUCCESS * max(hits))


@reads(target=_READS)
def promise(rules: OgresRules, move: Spell, target: Parts) -> float:
    """What a spell's other effects on its target are worth, given its chance to work."""
    works, _ = chances_of_casting(rules, move.percent, move.level)
    use = use_of(rules)._replace(only_hinders=move.blast and not move.attack)
    harm = works * _harm_to(rules, on_target(move), target, use)
    # The mean of all its damage is in the move's harm already.
    return harm - later_harm(rules, move) if move.reach == Reach.FOE else -harm


@reads(me=_READS)
def price(rules: OgresRules, move: Spell, me: Parts) -> float:
    """What a spell costs its caster, backfires included. It is below 0 if it helps."""
    works, backfires = chances_of_casting(rules, move.percent, move.level)
    blow = move.damage.mean if move.damage else 0
    own = _harm_to(rules, on_caster(move), me, use_of(rules, blow))
    backfire = sum(
        chances_of_rows(rules).get(row, 0) * _harm_to(rules, riders, me, use_of(rules))
        for row, riders in counted_rows(rules).items()
    )
    return works * own + backfires * backfire + (A_USE if move.uses else 0)


def _harm_to(rules: OgresRules, riders: Iterable[Rider], me: Parts, use: Use) -> float:
    victim = Victim(
        life=me.vitality,
        lost=max(0, me.full_vitality - me.vitality),
        menace=me.menace,
        usual_blow=_USUAL_SUCCESS * _USUAL_HIT,
        conditions=[each.name for each in me.conditions],
        passes=lambda save: _passes(rules, me.saves),
    )
    return worth_of(riders, victim, use)


@lru_cache(maxsize=1024)
def _passes(rules: OgresRules, bonus: int) -> float:
    return max(float(chance_of(lambda dice: rules.save(bonus, dice))), 0.01)
