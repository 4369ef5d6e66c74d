"""The playtest of Into the Oddish: every figure, before any is put in words."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from oddsmith.engine.fight import Member
from oddsmith.games.damage import die
from oddsmith.games.odd.creature import Creature
from oddsmith.games.odd.rules.boosts import SIZES
from oddsmith.games.odd.signatures import OddRules
from oddsmith.playtests.oddish import cast
from oddsmith.playtests.oddish.cast import DEX_LEVELS, EXTRA_HP, Trick
from oddsmith.playtests.oddish.designs import Designs, compare_designs
from oddsmith.playtests.oddish.matches import READINGS, TIES, Arena, Compared, FightOdds, Trial
from oddsmith.playtests.oddish.search import (
    ChangesTried,
    HitChances,
    hindered,
    search,
    weakest_attack,
)
from oddsmith.studies.sweep import Running


class Playtest(NamedTuple):
    """Every figure of the playtest. `duels` and `ties` are for the `lead` accuracy move.

    `creatures` are the roster's and the dex's. `dex_duels` has a list for each level.
    `hindered` is by reading and by damage die, with an entry for each step of the accuracy chain.
    """

    rules: OddRules
    creatures: list[Creature]
    designs: Designs
    lead: Trick
    trials: list[list[Trial]]
    duels: list[Compared]
    ties: dict[tuple[str, str], FightOdds]
    parties: list[Compared]
    bosses: list[Compared]
    dex_duels: list[list[Compared]]
    dex_parties: list[Compared]
    twins: list[Compared]
    hindered: dict[str, dict[int, list[HitChances]]]
    search: ChangesTried


def playtest(rules: OddRules, members: Sequence[Member], running: Running) -> Playtest:
    creatures = cast.distinct_creatures(members)
    designs = compare_designs(rules, creatures, running)
    arena, tricks = Arena(rules, running.progress), cast.tricks_of(rules, creatures)
    lead = tricks[0]
    duels = [lead.duel(extra) for extra in EXTRA_HP]
    parties, bosses = cast.parties(tricks, creatures), cast.bosses(tricks, creatures)
    low, high = (cast.dex_duels(rules, level) for level in DEX_LEVELS)
    dex_parties, twins = cast.dex_parties(rules), cast.twins(tricks)
    ties = list(product(READINGS, TIES))
    matches = sum(map(len, (duels, parties, bosses, twins, low, high, dex_parties)))
    arena.expect(len(tricks) * len(EXTRA_HP) + matches * (len(READINGS) + 1) + len(ties))
    everyone = [*creatures, *(each for match in high for each in (*match.users, *match.foes))]
    return Playtest(
        rules=rules,
        creatures=everyone,
        designs=designs,
        lead=lead,
        trials=[[arena.trial(trick.with_extra_hp(n)) for n in EXTRA_HP] for trick in tricks],
        duels=[*map(arena.compare, duels)],
        ties={(when, tie): arena.fight(duels[-1], threshold=when, miss=tie) for when, tie in ties},
        parties=[*map(arena.compare, parties)],
        bosses=[*map(arena.compare, bosses)],
        dex_duels=[[*map(arena.compare, level)] for level in (low, high)],
        dex_parties=[*map(arena.compare, dex_parties)],
        twins=[*map(arena.compare, twins)],
        hindered={when: _by_die(arena.changed(threshold=when)) for when in READINGS},
        search=search(arena, [duels[-1], *high], weakest_attack(rules, everyone)),
    )


def _by_die(rules: OddRules) -> dict[int, list[HitChances]]:
    steps = range(1, len(rules.options.accuracy_chain) + 1)
    return {sides: [hindered(rules, die(sides), step) for step in steps] for sides in SIZES}
