"""Integer tables for one line-up, enumerated from the rules row by row as kernels ask."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from oddsmith.engine import acts, policies
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Clock, Effect, Move, Side, Troop
from oddsmith.engine.fight import Fight
from oddsmith.engine.options import TARGETING
from oddsmith.engine.policies import Plans, Strategy
from oddsmith.engine.referee import highest_blows
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError
from oddsmith.lab.kernels.running import Array
from oddsmith.lab.step.choose import Cast
from oddsmith.lab.tables import book as layout
from oddsmith.lab.tables.book import BENCHED, KIND, TABLES, Book
from oddsmith.lab.tables.codes import Codes, OverBudgetError
from oddsmith.lab.tables.rows import Row, Rows

T = TypeVar("T", bound=Hashable)

TABLE_BUDGET = 250_000
_IDLY = [((True, ()), 1.0)]


class Numbered(Generic[T]):
    def __init__(self, first: Iterable[T] = ()) -> None:
        self.items = list(first)
        self._numbers = {item: number for number, item in enumerate(self.items)}

    def number(self, item: T) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


class Clocks:
    """Clocks and winners, numbered as the book lays down."""

    def __init__(self) -> None:
        self._seen = Numbered[Clock]()

    def __getitem__(self, number: int) -> Clock:
        return self._seen.items[number // 4]

    def number(self, clock: Clock | Side) -> int:
        if isinstance(clock, Side):
            return -1 - clock
        return 4 * self._seen.number(clock) + clock.side + layout.NEW_ROUND * clock.new_round


class Tables:
    def __init__(self, rules: Rules, fight: Fight) -> None:
        self.rules, self.fight = rules, fight
        self.chances = chances_of(rules)
        self.codes = Codes(fight.fighters)
        self.strategy: Strategy | None = None
        self._rows = Rows()
        self.clocks = Clocks()
        self._moves = Numbered[Move]()
        self._landings = Numbered[tuple[Effect, ...]]([()])
        self._sizes = [len(fight.places(side)) for side in Side]
        self._masks: list[int] = []
        self._masks_for = 0
        declared = rules.declared
        aiming = declared("aim", "actor") | declared("aim", "target")
        self._readers = [
            declared("begin", "me"),
            declared("aim", "actor"),
            declared("aim", "target"),
            declared("close", "leader"),
            declared("health", "me"),
            aiming.union(*self._read_by_status_moves()),
            declared("left", "me"),
        ]

    def book(self) -> Book:
        """The tables as they stand, with an empty list of what they lack."""
        if self._masks_for != self.codes.bits_used:
            self._masks_for, self._masks = self.codes.bits_used, []
        while len(self._readers) < layout.LANDINGS + len(self._landings.items):
            effects = self._landings.items[len(self._readers) - layout.LANDINGS]
            self._readers.append(self._read_by(effects))
        self._masks += map(self.codes.mask, self._readers[len(self._masks) :])
        return self._rows.book(_ints(self._masks))

    def fill(self, books: Iterable[Book]) -> None:
        """Enumerate every row that kernels found lacking in these books."""
        wanted: dict[tuple[int, int, int], None] = {}
        for book in books:
            lacks = book.lacks[1 : 1 + 3 * min(book.lacks[0], layout.MOST_LACKS)].tolist()
            wanted.update(dict.fromkeys(zip(lacks[::3], lacks[1::3], lacks[2::3], strict=True)))
        if len(self._rows) + len(wanted) > TABLE_BUDGET:
            raise OverBudgetError(f"its tables need over {TABLE_BUDGET:,} rows")
        self._rows.add([(key, self._row(*key)) for key in wanted])

    def cast(self, plans: Plans) -> Cast:
        fight, size = self.fight, len(self.fight.fighters)
        menus: list[int] = []
        moves: list[int] = []
        for fighter in fight.fighters:
            for menu in (policies.attacks(fighter.moves), policies.usable(fighter.moves)):
                menus.append(len(moves))
                moves += map(self._moves.number, menu)
            menus.append(len(moves))
        ranks, landings = [0] * size, [0] * size
        for _, target, blow in highest_blows(fight):
            ranks[target], landings[target] = blow.rank, self._landings.number(blow.on_target)
        teams = Numbered[object]()
        benched = [fighter.benched for fighter in fight.fighters]
        return Cast(
            states=_ints(self.codes.starts) + BENCHED * _ints(benched),
            first_b=self._sizes[Side.A],
            teams=_ints([teams.number((each.side, each.team)) for each in fight.fighters]),
            active=self.rules.options.active * any(benched),
            leaders=_ints(fight.by_nerve(Side.A) + fight.by_nerve(Side.B)),
            menus=_ints(menus),
            moves=_ints(moves),
            reaches=_ints([move.reach for move in self._moves.items]),
            policies=_ints([policies.POLICIES.index(plan.policy) for plan in plans]),
            targeting=_ints([TARGETING.index(plan.targets) for plan in plans]),
            clock=-1 if fight.clock is None else self.clocks.number(fight.clock),
            waiting=_ints([place in fight.waiting for place in range(size)]),
            pending_ranks=_ints(ranks),
            pending_landings=_ints(landings),
        )

    def fight_at(self, clock: int, states: Sequence[int]) -> Fight:
        fighters = tuple(
            fighter._replace(parts=self.codes.parts(state), benched=bool(state & BENCHED))
            for fighter, state in zip(self.fight.fighters, states, strict=True)
        )
        return Fight(fighters, self.clocks[clock])

    def _row(self, tag: int, x: int, y: int) -> Row:
        number, table = divmod(tag, TABLES)
        chances, codes = self.chances, self.codes
        me = codes.parts(x)
        match table:
            case layout.LAND:
                landings = chances.landings(self._landings.items[number], me)
                return Row(
                    [(p, codes.flips(x, change), marks, 0) for (change, marks), p in landings]
                )
            case layout.BLOW:
                blows, harm, spreads = chances.prospect(
                    self._moves.items[number], me, codes.parts(y)
                )
                landing = self._landings.number
                outcomes = [
                    (p, landing(b.on_target), landing(b.on_actor), b.rank) for b, p in blows
                ]
                return Row(outcomes, spreads, harm)
            case layout.BEGIN:
                begun = chances.beginnings(self.clocks[number], me)
                return Row([(p, int(may), codes.flips(x, change), 0) for (may, change), p in begun])
            case layout.IDLE:
                clock = self.clocks[number]
                kinds = (kind.parts for kind in codes.kinds if kind.side == clock.side)
                return Row(flag=all(chances.beginnings(clock, kind) == _IDLY for kind in kinds))
            case layout.CLOSE:
                clock = self.clocks[number]
                closings = chances.closings(clock, Troop(self._sizes[clock.side.other], y), me)
                return Row([(p, self.clocks.number(after), 0, 0) for after, p in closings])
            case layout.OPEN:
                return Row(
                    [(p, self.clocks.number(clock), 0, 0) for clock, p in chances.openings()]
                )
            case layout.HEALTH:
                return Row(worth=acts.health(self.rules, me))
            case layout.SETUP:
                mine, theirs = codes.kinds[x & KIND].moves, codes.kinds[y & KIND].moves
                move, above = policies.setup(chances, me, mine, codes.parts(y), theirs)
                return Row(flag=self._moves.number(move) if move else 0, worth=above)
            case _:
                assert self.strategy is not None
                return Row(flag=self._moves.number(self.strategy(self.fight_at(number, (x, y)))))

    def _read_by(self, effects: Iterable[Effect]) -> frozenset[str]:
        return frozenset().union(*(self.rules.declared(effect.rule, "me") for effect in effects))

    def _read_by_status_moves(self) -> Iterable[frozenset[str]]:
        """What else `policies.setup` looks at, judged by each status move used on its owner."""
        for kind in self.codes.kinds:
            if not policies.usable(kind.moves):
                raise RuleError(f"{kind.name} has no usable move; the rule moves must give one.")
            for move in policies.usable(kind.moves):
                if not move.attack:
                    for blow, _ in self.chances.prospect(move, kind.parts, kind.parts).blows:
                        yield self._read_by(blow.on_target + blow.on_actor)


def _ints(values: Sequence[Any]) -> Array:
    return np.array(values, dtype=np.int64)
