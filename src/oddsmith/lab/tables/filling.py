"""Integer tables for one line-up, enumerated from the rules row by row as kernels ask."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np

from oddsmith.engine import acts, policies
from oddsmith.engine.chances import Difference, chances_of
from oddsmith.engine.contract import Blow, Clock, Effect, Move, Side, Troop
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError
from oddsmith.lab.tables import book as layout
from oddsmith.lab.tables.book import BENCHED, KIND, TOPICS, Book
from oddsmith.lab.tables.codes import Codes, OverBudgetError
from oddsmith.lab.tables.index import KEY
from oddsmith.lab.tables.rows import Key, Row, Rows

T = TypeVar("T", bound=Hashable)

ROW_BUDGET = 250_000
_FEW_BLOWS, _FEW_KINDS = 24, 12


# The effects that may land on a creature, with their chances.
Landing = tuple[tuple[tuple[Effect, ...], float], ...]


def surely(effects: tuple[Effect, ...]) -> Landing:
    return ((effects, 1.0),)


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
            return layout.A_WON - clock
        return 4 * self._seen.number(clock) + clock.side + layout.NEW_ROUND * clock.new_round


class Tables:
    def __init__(self, rules: Rules, fight: Fight) -> None:
        self.rules, self.fight = rules, fight
        self.chances = chances_of(rules)
        self.clocks = Clocks()
        self.moves = Numbered[Move]()
        self.landings = Numbered[Landing]([surely(())])
        declared = rules.declared
        aiming = declared("aim", "actor") | declared("aim", "target")
        self.codes = Codes(fight.fighters, aiming | declared("health", "me"))
        self._rows, self._spent = Rows(), 0
        self._sizes = [len(fight.places(side)) for side in Side]
        self._masks: list[int] = []
        self._starts: dict[int, set[int]] = {}
        self._masks_for = self.codes.version
        self._readers = {
            layout.BEGINNER: declared("begin", "me"),
            layout.ACTOR: declared("aim", "actor"),
            layout.TARGET: declared("aim", "target"),
            layout.LEADER: declared("close", "leader"),
            layout.HEALTHY: declared("health", "me"),
            layout.SURVIVOR: declared("left", "me"),
            layout.SCHEMER: aiming.union(*self._read_by_status_moves()),
        }

    def book(self) -> Book:
        """The tables as they stand, with an empty list of what they lack."""
        codes = self.codes
        if not self._masks or self._masks_for != codes.version:
            self._masks_for = codes.version
            self._masks = [*map(codes.mask, self._readers.values()), codes.changing]
            self._masks[layout.SCHEMER] |= KIND  # for its moves
        new = self.landings.items[len(self._masks) - layout.LANDINGS :]
        self._masks += (codes.mask(self._read_by(effects for effects, _ in each)) for each in new)
        return self._rows.book(np.array(self._masks, np.int64))

    def fill(self, books: Iterable[Book]) -> None:
        """Enumerate every row that kernels found lacking in these books."""
        wanted: dict[Key, None] = {}
        for book in books:
            lacks = book.lacks[1 : 1 + KEY * min(book.lacks[0], layout.MOST_LACKS)].tolist()
            wanted.update(dict.fromkeys(zip(lacks[::3], lacks[1::3], lacks[2::3], strict=True)))
        self._spent += sum(map(self._cost, wanted))
        if self._spent > ROW_BUDGET:
            raise OverBudgetError(f"its tables need over {ROW_BUDGET:,} rows")
        self._rows.add([(key, self._row(*key)) for key in wanted])

    def forget_rows(self) -> None:
        """Start the budget afresh. States and numbers keep their meanings."""
        self._rows, self._spent = Rows(), 0

    def fighters_at(self, states: Sequence[int]) -> tuple[Fighter, ...]:
        return tuple(
            fighter._replace(parts=self.codes.parts(state), benched=bool(state & BENCHED))
            for fighter, state in zip(self.fight.fighters, states, strict=True)
        )

    def _cost(self, key: Key) -> int:
        """A row counts once for each set of effects that it is made from."""
        number, topic = divmod(key[0], TOPICS)
        return len(self.landings.items[number]) if topic == layout.LAND else 1

    def _row(self, tag: int, x: int, y: int) -> Row:
        number, topic = divmod(tag, TOPICS)
        chances, codes = self.chances, self.codes
        me = codes.parts(x)
        match topic:
            case layout.LAND:
                return self._land_row(self.landings.items[number], x)
            case layout.BLOW:
                return self._blow_row(self.moves.items[number], x, y)
            case layout.BEGIN:
                begun = chances.beginnings(self.clocks[number], me)
                return Row([(p, codes.flips(x, change), int(may), 0) for (may, change), p in begun])
            case layout.IDLE:
                clock = self.clocks[number]
                kinds = (k.parts for k in codes.kinds if k.side == clock.side and k.standing)
                return Row(answer=all(chances.begins_idly(clock, kind) for kind in kinds))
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
            case _:
                mine, theirs = codes.kinds[x & KIND].moves, codes.kinds[y & KIND].moves
                move, above = policies.setup(chances, me, mine, codes.parts(y), theirs)
                return Row(answer=self.moves.number(move) if move else 0, worth=above)

    def _blow_row(self, move: Move, actor: int, target: int) -> Row:
        parts, number = self.codes.parts, self.landings.number
        blows, harm, spreads = self.chances.prospect(move, parts(actor), parts(target))
        # Blows that differ only in what they do to the target can be one outcome, which saves a
        # draw. But that needs landing rows of its own, which pays only for the commonest blows.
        is_common = (
            len(blows) <= _FEW_BLOWS
            and len(self.codes.kinds) <= _FEW_KINDS
            and self._is_a_start(actor, layout.ACTOR)
            and self._is_a_start(target, layout.TARGET)
        )
        alike: dict[Hashable, list[tuple[Blow, float]]] = defaultdict(list)
        for blow, chance in blows:
            alike[(blow.on_actor, blow.rank) if is_common else blow].append((blow, chance))
        outcomes = []
        for those in alike.values():
            total, (first, _) = sum(chance for _, chance in those), those[0]
            landing = tuple((blow.on_target, chance / total) for blow, chance in those)
            outcomes.append((total, number(landing), number(surely(first.on_actor)), first.rank))
        return Row(outcomes, spreads, harm)

    def _land_row(self, landing: Landing, state: int) -> Row:
        me, changes = self.codes.parts(state), defaultdict[tuple[Difference, int], float](float)
        for effects, share in landing:
            for change, chance in self.chances.landings(effects, me):
                changes[change] += share * chance
        flips = self.codes.flips
        return Row([(p, flips(state, change), marks, 0) for (change, marks), p in changes.items()])

    def _is_a_start(self, seen: int, reader: int) -> bool:
        if reader not in self._starts:
            mask, places = self._masks[reader], range(len(self.fight.fighters))
            self._starts[reader] = {self.codes.start(place) & mask for place in places}
        return seen in self._starts[reader]

    def _read_by(self, several: Iterable[tuple[Effect, ...]]) -> frozenset[str]:
        rules = {effect.rule for effects in several for effect in effects}
        return frozenset().union(*(self.rules.declared(rule, "me") for rule in rules))

    def _read_by_status_moves(self) -> Iterable[frozenset[str]]:
        """What else `policies.setup` looks at, judged by each status move used on its owner."""
        for kind in self.codes.kinds:
            if not policies.usable(kind.moves):
                raise RuleError(f"{kind.name} has no usable move; the rule moves must give one.")
            for move in policies.usable(kind.moves):
                if not move.attack:
                    for blow, _ in self.chances.prospect(move, kind.parts, kind.parts).blows:
                        yield self._read_by([blow.on_target, blow.on_actor])
