"""What `tune` may change about a creature of the Odd family."""

from collections.abc import Iterator
from dataclasses import replace

from oddsmith.engine.contract import ROUND_AMOUNTS, Knob
from oddsmith.games.abilities.traits import Is, Trait
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.rules.boosts import SIZES
from oddsmith.games.odd.signatures import OddRules

_MOST_ATTACKS, _SCORES = 3, range(3, 19)


def knobs(creature: Creature, rules: OddRules) -> Iterator[Knob]:
    """Its HP, the die of its main attack, its Armor, its WIL and its number of attacks."""
    yield Knob("HP", creature.hp, ROUND_AMOUNTS, "{} HP", lambda it, hp: replace(it, hp=hp))
    if main := _main_attack(creature):
        yield Knob("die", main[1], SIZES, f"{main[0]} at d{{}}", _with_die)
    armors = range(rules.options.armor_cap + 1)
    yield Knob("Armor", creature.armor, armors, "{} Armor", lambda it, n: replace(it, armor=n))
    # With no WIL it is mindless, which is its nature and no dial.
    if creature.wil:
        yield Knob("WIL", creature.wil, _SCORES, "{} WIL", lambda it, wil: replace(it, wil=wil))
    if rules.has_abilities_on:
        now = max((each.times for each in creature.traits if not each.circumstance), default=1)
        yield Knob("attacks", now, range(1, _MOST_ATTACKS + 1), "{} attacks", _with_attacks)


def _main_attack(creature: Creature) -> tuple[str, int] | None:
    """The name and the largest die of its strongest attack that has no limit on its uses."""
    steady = [
        (move.damage.mean, move.name, max(sides for _, sides in move.damage.throws))
        for move in creature.moves
        if move.damage and move.damage.throws and not (move.uses or move.circumstance)
    ]
    return max(steady, key=lambda each: each[0])[1:] if steady else None


def _with_die(creature: Creature, sides: int) -> Creature:
    name, old = _main_attack(creature) or ("", 0)
    moves = (
        replace(move, damage=move.damage.resized({old: sides}))
        if move.damage and move.name == name
        else move
        for move in creature.moves
    )
    return replace(creature, moves=tuple(moves))


def _with_attacks(creature: Creature, times: int) -> Creature:
    others = [each for each in creature.traits if each.being != Is.QUICK or each.circumstance]
    quick = [Trait(Is.QUICK, times=times)] if times > 1 else []
    return replace(creature, traits=(*others, *quick))
