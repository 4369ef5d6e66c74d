"""The four moves that a player would have kept for a species by a given level."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from math import sqrt
from typing import NamedTuple

from oddsmith.chance.enumerator import outcomes
from oddsmith.engine.contract import Reach
from oddsmith.games.abilities.effects import Afflict, Heal, Recoil, Shift
from oddsmith.games.abilities.riders import MUST_REST, Rider
from oddsmith.games.damage import Damage
from oddsmith.games.odd.creature import Move
from oddsmith.games.odd.dex.facts import DexMove, Species
from oddsmith.games.odd.dex.species import as_used_by, move_of
from oddsmith.games.odd.signatures import OddRules

MOVES_IN_A_SET = 4

# What a status move's effects are worth, beside a point of healing.
_A_CONDITION = {"asleep": 6.0, "burned": 4.0, "paralyzed": 3.5, "poisoned": 3.0, "confused": 2.0}
_A_STAGE = {"attack": 2.0, "defense": 0.8, "accuracy": 0.7, "evasion": 0.6}
# Beside a set's mean damage: the worth of its two best status moves, and of an attack's effects.
_BEST_STATUS, _SECOND_STATUS, _AN_EFFECT = 0.5, 0.1, 0.5
# A player keeps an attack if, without it, some type would take less than this share of the damage.
_LEAST_KEPT = 0.88
_USUAL_ARMOR = 1


class Candidate(NamedTuple):
    move: Move
    worth: float


class _Known(NamedTuple):
    """A move, with its worth if it is a status move, and otherwise its damage to each type."""

    name: str
    status: float
    damage: tuple[float, ...]


def kept(rules: OddRules, species: Species, learned: Sequence[DexMove], level: int) -> list[str]:
    """Learn these moves in order. One is forgotten only for a better set that has no new gap."""
    moves: list[_Known] = []
    for move, worth in candidates(rules, species, dict.fromkeys(learned), level):
        new = _known(rules, species, move, worth)
        if len(moves) < MOVES_IN_A_SET:
            moves.append(new)
            continue
        swaps = ([*moves[:at], *moves[at + 1 :], new] for at in range(len(moves)))
        least = [_LEAST_KEPT * each for each in _best_damage(moves)]
        sound = (some for some in swaps if all(map(float.__ge__, _best_damage(some), least)))
        moves = max([moves, *sound], key=_set_worth)
    return [each.name for each in sorted(moves, key=lambda each: (-sum(each.damage), -each.status))]


def _best_damage(moves: Sequence[_Known]) -> list[float]:
    return [max(each) for each in zip(*(move.damage for move in moves), strict=True)]


def _set_worth(moves: Sequence[_Known]) -> tuple[float, float]:
    best, (*_, second, first) = _best_damage(moves), sorted(each.status for each in moves)
    spare = sum(each.status + sum(each.damage) / len(best) for each in moves)
    return sum(best) / len(best) + _BEST_STATUS * first + _SECOND_STATUS * second, spare


def _known(rules: OddRules, species: Species, move: Move, worth: float) -> _Known:
    chart = rules.options.type_chart
    if not move.attack:
        return _Known(move.name, worth, (0.0,) * len(chart))
    effects = _AN_EFFECT * max(0.0, _as_a_status(move))

    def against(name: str) -> float:
        if move.type in chart[name].immune:
            return 0.0
        weakness = (move.type in chart[name].weak) - (move.type in chart[name].resists)
        boost = (move.type in species.types) + weakness
        damage = _mean(rules, move.damage, boost) if move.damage else move.flat
        return (damage + effects) * _after_drawbacks(move)

    return _Known(move.name, 0.0, tuple(map(against, chart)))


@lru_cache(maxsize=256)
def _mean(rules: OddRules, damage: Damage, boost: int) -> float:
    rolls = outcomes(partial(rules.roll_damage, rules.boosted(damage, boost), ""))
    return float(sum(p * rules.after_armor(roll, _USUAL_ARMOR) for roll, p in rolls.items()))


def candidates(
    rules: OddRules, species: Species, moves: Iterable[DexMove], level: int | None = None
) -> list[Candidate]:
    """Those of these moves that are any use to a species, each with a rough worth."""
    found = []
    for entry in moves:
        move, _ = move_of(rules, as_used_by(species, entry), level)
        if move.usable and not entry.has_a_lost_drawback:
            worth = _as_an_attack(species, entry, move) if move.attack else _as_a_status(move)
            found.append(Candidate(move, worth * 0.8 if entry.lost else worth))
    return [each for each in found if each.worth > 0]


def _as_an_attack(species: Species, entry: DexMove, move: Move) -> float:
    """Its mean damage, less for each drawback, and for drawing on the species' weaker side."""
    # Among moves with one die, the power breaks the tie.
    worth = (move.damage.mean if move.damage else move.flat) + min(entry.power, 100) / 100
    stat = species.attack if entry.category == "physical" else species.special_attack
    worth *= sqrt(stat / max(species.attack, species.special_attack))
    return worth / 2 if entry.category == "status" else worth * _after_drawbacks(move)


def _after_drawbacks(move: Move) -> float:
    if MUST_REST in move.riders or move.uses:
        return 0.5
    harms_its_user = any(each.does == Recoil() or _worth(each) < 0 for each in move.riders)
    return 0.8 if harms_its_user else 1.0


def _as_a_status(move: Move) -> float:
    return sum(map(_worth, move.riders))


def _worth(rider: Rider) -> float:
    """What a rider adds to a move, in the eyes of a player who picks a set."""
    does, good = rider.does, 0.0
    if isinstance(does, Shift):
        good = _A_STAGE[does.stat] * does.by
    elif isinstance(does, Heal):
        good = does.amount.mean
    elif isinstance(does, Afflict):
        good = -_A_CONDITION.get(does.condition, 0)
    # What helps only an ally is no use to one who fights alone, and a foe's loss is worth less.
    share = {Reach.SELF: 1.0, Reach.ALLY: 0.0, Reach.FOE: -0.75}[rider.onto]
    return good * share * rider.likelihood
