"""Rules of thumb for what abilities are worth, counted in harm. Only `tactical` heeds them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from oddsmith.chance.enumerator import chance_of
from oddsmith.engine.contract import Reach, reads
from oddsmith.games.abilities.ability import Victim
from oddsmith.games.abilities.riders import worth_of
from oddsmith.games.abilities.traits import FIGHTS_ON
from oddsmith.games.abilities.uses import A_USE
from oddsmith.games.odd.creature import SCORES, Move, Parts
from oddsmith.games.odd.rules.effects import score_for, use_of
from oddsmith.games.odd.signatures import OddRules

_USUAL_BLOW = 3.5

_READS = (
    "hp strength dex wil full_hp full_strength full_dex full_wil types traits conditions menace"
    " armor"
)


@reads(target=_READS)
def promise(rules: OddRules, move: Move, target: Parts) -> float:
    """What a move's other effects on its target are worth."""
    if rules.is_immune(move, target):
        return 0.0
    harm = _harm_to(rules, move, target, on_user=False)
    # The mean of direct damage is in the move's harm already.
    return harm - later_harm(rules, move, target) if move.reach == Reach.FOE else -harm


@reads(me=_READS)
def price(rules: OddRules, move: Move, me: Parts) -> float:
    """What a move costs its user. It is below 0 if it helps."""
    return _harm_to(rules, move, me, on_user=True) + (A_USE if move.uses else 0)


def later_harm(rules: OddRules, move: Move, target: Parts) -> float:
    """The mean of the damage that a move's riders deal this target."""
    return sum(rider.mean_damage for rider in move.riders if not rules.is_spared(rider, target))


def _harm_to(rules: OddRules, move: Move, me: Parts, on_user: bool) -> float:
    aimed = (rider for rider in move.riders if (rider.onto != move.reach) == on_user)
    felt = [rider for rider in aimed if not rules.is_spared(rider, me)]
    blow = move.damage.mean if move.damage else move.flat
    return worth_of(felt, _victim(rules, me), use_of(rules, move, blow)) if felt else 0.0


class _Scores(Mapping[str, tuple[int, int]]):
    """Each is read only when it is asked for, since the lab has a row for each mix that is read."""

    def __init__(self, me: Parts) -> None:
        self._me = me

    def __getitem__(self, name: str) -> tuple[int, int]:
        return getattr(self._me, SCORES[name]), getattr(self._me, f"full_{SCORES[name]}")

    def __iter__(self) -> Iterator[str]:
        return iter(SCORES)

    def __len__(self) -> int:
        return len(SCORES)


def _victim(rules: OddRules, me: Parts) -> Victim:
    return Victim(
        life=me.hp + me.strength / 3,
        lost=max(0, me.full_hp - me.hp),
        menace=me.menace,
        usual_blow=_USUAL_BLOW,
        # The blow that fells a creature is mostly more than it needs.
        overkill=_USUAL_BLOW,
        conditions=[each.name for each in me.conditions],
        scores=_Scores(me),
        passes=lambda save: _passes(rules, score_for(me, save)),
        stands=None if FIGHTS_ON in me.traits else lambda strength: _passes(rules, strength),
        armor=me.armor,
    )


@lru_cache(maxsize=1024)
def _passes(rules: OddRules, score: int) -> float:
    return max(float(chance_of(lambda dice: rules.save(score, "", dice))), 0.01)
