"""What a creature brings to a fight, and what it has left."""

from oddsmith.engine.contract import Side, reads
from oddsmith.games.odd.creature import UNARMED, Creature, Move, Parts
from oddsmith.games.odd.signatures import OddRules


def start(rules: OddRules, creature: Creature, side: Side) -> Parts:
    """A creature's parts as a fight begins."""
    return Parts(
        hp=creature.hp,
        strength=creature.strength,
        dex=creature.dex,
        wil=creature.wil,
        armor=creature.armor,
        types=creature.types,
        detachment=creature.detachment,
        player=side == Side.A,
        full_strength=creature.strength,
    )


def moves(rules: OddRules, creature: Creature) -> tuple[Move, ...]:
    """A creature with no usable attack is unarmed."""
    armed = any(move.attack and move.usable for move in creature.moves)
    return creature.moves if armed else (*creature.moves, UNARMED)


@reads(me="hp strength")
def health(rules: OddRules, me: Parts) -> float:
    """Roughly the harm that would put it out. Any wound may do so, so STR counts for a third."""
    return me.hp + me.strength / 3


@reads(me="hp strength full_strength")
def left(rules: OddRules, me: Parts) -> dict[str, float]:
    """What a winner has left."""
    return {"hp": me.hp, "str": me.strength, "wounded": me.strength < me.full_strength}
