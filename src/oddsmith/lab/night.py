"""Play encounters in order, with the party taking its wounds from each to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsmith.engine import acts
from oddsmith.engine.contract import Side
from oddsmith.engine.fates import fate_of_parts
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.simulator.sampler import batches
from oddsmith.lab.simulator.starts import Endings, Seat, Starts, Variants, rolled_starts
from oddsmith.lab.simulator.totals import ESCAPED, ROUTED, STALEMATE, UNFINISHED
from oddsmith.lab.tables.book import A_WON, B_WON, DEAD, FLED, OUT


@dataclass
class EncounterTotals:
    """Of all the nights, how many reached an encounter, and what came of it."""

    reached: int = 0
    cleared: int = 0
    lost: int = 0
    stalemate: int = 0
    unfinished: int = 0
    routed: int = 0
    fallen: int = 0
    marks: int = 0
    # It was cleared, and nobody has gone down all night.
    nobody_lost: int = 0
    # These are of the whole night so far, as in `Cost`.
    somebody_dies: int = 0
    all_die: int = 0
    deaths: int = 0
    escaped: int = 0


class Night:
    """A party's encounters in order. `down`, `dead` and `marks` are totals for each member."""

    def __init__(
        self,
        rules: Rules,
        party: Sequence[Member],
        encounters: Sequence[Sequence[Member]],
        rest: str,
        method: Method,
    ) -> None:
        self.rules, self.rest, self._method = rules, rest, method
        self.seed = method.settled_seed()
        self.judges = [
            Judge(rules, line_up(rules, party, foes), replace(method, seed=seed, solves=False))
            for seed, foes in enumerate(encounters, self.seed * len(encounters))
        ]
        fight = self.judges[0].fight
        self.party = [fight.fighters[place] for place in fight.places(Side.A)]
        self.stops = [EncounterTotals() for _ in encounters]
        self.nights = self.somebody_down = 0
        self.came, self.down, self.dead, self.marks = np.zeros((4, len(self.party)), np.int64)

    def play(self) -> None:
        """Play nights until each encounter's chance to be cleared is within the margin."""

        def doubt() -> tuple[int, float]:
            shares = (stop.cleared / self.nights for stop in self.stops)
            return self.nights, min(shares, key=lambda share: abs(share - 0.5))

        method = self._method
        for first, count, _ in batches(doubt, method.fights, method.margin, method.progress):
            self._play_some(first, count)

    def _play_some(self, first: int, count: int) -> None:
        size = len(self.party)
        opening = rolled_starts(self.rules, self.judges[0].fight, self.judges[0].seed, first, count)
        count, comes = len(opening.comes), opening.comes[:, :size]
        unhurt = [opening.seats.get(place) or self._unhurt(place, count) for place in range(size)]
        at_first = np.array([fighter.standing for fighter in self.party]) & comes
        was_dead = np.array([acts.is_dead(self.rules, each.parts) for each in self.party]) & comes
        standing, dead, escaped = at_first.copy(), was_dead.copy(), 0
        nights, starts = np.arange(count), opening
        for number, judge in enumerate(self.judges, 1):
            endings, stop, before = (
                judge.follow(first, starts),
                self.stops[number - 1],
                standing.sum(),
            )
            fates = endings.fates[:, :size]
            standing[nights] &= fates & (OUT | FLED) != OUT
            dead[nights] |= comes[nights] & (fates & DEAD != 0)
            self.marks += endings.marks[:, :size].sum(axis=0)
            _count(stop, endings, int(before - standing.sum()), size)
            escaped += int(endings.totals[ESCAPED])
            won = endings.ends == A_WON
            nights = nights[won]
            stop.nobody_lost += int((standing == at_first)[nights].all(axis=1).sum())
            deaths, is_wiped_out = (dead & ~was_dead).sum(axis=1), (dead == comes).all(axis=1)
            # If no party goes on, the cost so far is also that of every later encounter.
            for each in [stop] if len(nights) else self.stops[number - 1 :]:
                each.somebody_dies += int((deaths > 0).sum())
                each.all_die += int(is_wiped_out.sum())
                each.deaths += int(deaths.sum())
                each.escaped += escaped
            if number == len(self.judges) or not len(nights):
                break
            following = self.judges[number]
            starts = rolled_starts(self.rules, following.fight, following.seed, first, count, size)
            starts = starts.only(nights)
            starts.comes[:, :size] = comes[nights]
            wounded = {
                place: self._rested(seat, nights, endings, endings.states[won, place])
                for place, seat in enumerate(unhurt)
            }
            starts = Starts(starts.comes, {**starts.seats, **wounded})
        self.nights += count
        self.somebody_down += int((standing != at_first).any(axis=1).sum())
        self.came += comes.sum(axis=0)
        self.down += (comes & ~standing).sum(axis=0)
        self.dead += (comes & dead).sum(axis=0)

    def _unhurt(self, place: int, count: int) -> Seat:
        parts = self.rules.start(self.party[place].creature, Side.A)
        return Seat(Variants([parts]), np.zeros(count, np.int64))

    def _rested(self, unhurt: Seat, nights: Array, endings: Endings, states: Array) -> Seat:
        """One member's start for each next fight, after resting. The fallen get no rest."""
        pairs = np.column_stack((unhurt.picks[nights], states))
        distinct, which = np.unique(pairs, axis=0, return_inverse=True)
        rested = []
        for pick, state in distinct.tolist():
            left = endings.parts(state)
            carried = self.rules.carry(left, "none" if left.out else self.rest)
            rested.append(unhurt.variants.parts[pick]._replace(**carried))
        return Seat(
            Variants(rested, [fate_of_parts(self.rules, each) for each in rested]), which.ravel()
        )


def _count(stop: EncounterTotals, endings: Endings, fallen: int, size: int) -> None:
    totals = endings.totals.tolist()
    stop.reached += len(endings.ends)
    stop.cleared += totals[-A_WON]
    stop.lost += totals[-B_WON]
    stop.stalemate += totals[-STALEMATE]
    stop.unfinished += totals[-UNFINISHED]
    stop.routed += totals[ROUTED]
    stop.fallen += fallen
    stop.marks += int(endings.marks[:, :size].sum())
