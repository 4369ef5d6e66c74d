"""What a creature brings to a fight, and what it has left."""

from dataclasses import replace

from oddsmith.engine.contract import Side, reads
from oddsmith.games.abilities.traits import FEARLESS, MINDLESS, RISES, STRUGGLES
from oddsmith.games.abilities.triggers import has_an_entrance, traits_in_force
from oddsmith.games.abilities.uses import spent_by
from oddsmith.games.odd.creature import STRUGGLE, UNARMED, Creature, Move, Parts
from oddsmith.games.odd.signatures import OddRules


def start(rules: OddRules, creature: Creature, side: Side) -> Parts:
    """A creature's parts as a fight begins."""
    is_mindless = not creature.full_of("wil") and rules.has_abilities_on
    lasting = [each for each in creature.traits if each != STRUGGLES]
    traits, known = traits_in_force(lasting, rules.options.given), _in_force(rules, creature)
    is_sapped = any(
        part in ("dex", "wil") and not getattr(creature, part) for part, _ in creature.full
    )
    blows = (move.blows * (move.damage.highest if move.damage else 2 * move.flat) for move in known)
    return Parts(
        hp=creature.hp,
        strength=creature.strength,
        dex=creature.dex,
        wil=creature.wil,
        armor=creature.armor,
        types=creature.types,
        detachment=creature.detachment,
        player=side == Side.A,
        full_strength=creature.full_of("strength"),
        full_hp=creature.full_of("hp"),
        full_dex=creature.full_of("dex"),
        full_wil=creature.full_of("wil"),
        traits=(*traits, FEARLESS, MINDLESS) if is_mindless else traits,
        menace=max([4, *blows]) // 2,
        spent=spent_by(known),
        out=is_sapped,
        spared=is_sapped,
        rises_with=(creature.full_of("hp"), creature.full_of("strength"))
        if RISES in traits
        else (),
        has_entered=not has_an_entrance(traits),
        level=creature.level,
    )


def moves(rules: OddRules, creature: Creature) -> tuple[Move, ...]:
    """A creature's moves, with the unarmed attack if it has no unlimited attack on HP."""
    return _in_force(rules, creature)


def last_resort(rules: OddRules, creature: Creature) -> Move | None:
    """A creature from the dex that can damage no foe may struggle."""
    return STRUGGLE if STRUGGLES in creature.traits else None


def _in_force(rules: OddRules, creature: Creature) -> tuple[Move, ...]:
    """A move for a given circumstance takes the place of any usual one of its name."""
    given = rules.options.given
    special = {move.name for move in creature.moves if move.circumstance in given}
    known = [
        move
        for move in creature.moves
        if (move.circumstance in given if move.circumstance else move.name not in special)
    ]
    if not any((move.damage or move.flat) and move.usable and not move.uses for move in known):
        known.append(UNARMED)
    blows = max((trait.times for trait in traits_in_force(creature.traits, given)), default=1)
    return tuple(replace(it, blows=blows) if it.attack and blows > 1 else it for it in known)


@reads(me="hp strength")
def health(rules: OddRules, me: Parts) -> float:
    """Roughly the harm that would put it out. Any wound may do so, so STR counts for a third."""
    return me.hp + me.strength / 3


@reads(me="hp strength full_strength")
def left(rules: OddRules, me: Parts) -> dict[str, float]:
    """What a winner has left."""
    return {"hp": me.hp, "str": me.strength, "wounded": me.strength < me.full_strength}
