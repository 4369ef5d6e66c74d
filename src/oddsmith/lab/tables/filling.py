"""Integer tables for one line-up, enumerated from the rules row by row as kernels ask."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from oddsmith.engine import acts
from oddsmith.engine.acts import Effects
from oddsmith.engine.chances import Difference, altered, chances_of
from oddsmith.engine.contract import Blow, Clock, Move, Parts, Side, Trigger, Troop
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics import policies
from oddsmith.engine.views import Watched
from oddsmith.errors import RuleError
from oddsmith.lab.tables import book as layout
from oddsmith.lab.tables.book import AWAY, BENCHED, DEAD, DYING, FLED, KIND, OUT, TOPICS, Book
from oddsmith.lab.tables.codes import Codes, OverBudgetError
from oddsmith.lab.tables.index import KEY
from oddsmith.lab.tables.rows import Key, Row, Rows

T = TypeVar("T", bound=Hashable)

ROW_BUDGET = 250_000
_SHARED_BITS = 22
_FEW_BLOWS, _FEW_KINDS = 24, 12


class Landing(NamedTuple):
    """The effects that may land on a creature, with their chances.

    A row lands only the first effect, so that its key has only that one's parts. Each outcome
    names the landing that is left, which is on the `fallen` if the creature has just gone out.
    """

    ways: tuple[tuple[Effects, float], ...]
    fallen: bool = False


def surely(effects: Effects, fallen: bool = False) -> Landing:
    if len(effects) > layout.MOST_EFFECTS:
        raise OverBudgetError(f"over {layout.MOST_EFFECTS} effects land at once")
    return Landing(((effects, 1.0),), fallen and bool(effects))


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
    def __init__(self, rules: Rules, fight: Fight, shared_bits: int = _SHARED_BITS) -> None:
        self.rules, self.fight, self.shared_bits = rules, fight, shared_bits
        self.chances = chances_of(rules)
        self.clocks = Clocks()
        self.moves = Numbered[Move]()
        self.landings = Numbered[Landing]([surely(())])
        declared = rules.declared
        aiming = declared("aim", "actor") | declared("aim", "target")
        self.codes = Codes(fight.fighters, aiming | declared("health", "me"), shared_bits)
        self._rows, self._spent = Rows(), 0
        self._versions = Numbered[tuple[Rules, int, int]]()
        self._version = self._version_in_force()
        # How many fights have been sampled from these tables.
        self.played = 0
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
            layout.STARTER: declared("as_turn_starts", "me"),
            layout.KEEPER: declared("keeps_turn", "me"),
            layout.ENDER: declared("as_turn_ends", "me"),
            layout.USER: declared("available", "me"),
            layout.PAYER: declared("pay", "me"),
            layout.PRICED: declared("price", "me"),
            layout.NERVY: declared("nerve", "me") if rules.has_live_nerve else frozenset(),
            layout.WITHDRAWN: frozenset(fight.fighters[0].parts._fields),
            layout.TRIGGERER: declared("triggered", "me"),
            layout.WOUNDABLE: declared("is_wounded", "me"),
            layout.FLEER: declared("gets_away", "me"),
        }
        # For each move, the parts that `promise` has read of a target; and those in the last keys.
        self._promised = defaultdict[int, frozenset[str]](frozenset)
        self._keyed_by: dict[int, frozenset[str]] = {}
        self._fates: dict[str, int] = {}
        starts = [kind.parts for kind in self.codes.kinds]
        self._starts_with_upkeep = any(map(self.chances.needs_upkeep, starts))
        self._starts_with_triggers = any(map(self.chances.has_triggers, starts))

    def turn_to(self, rules: Rules, whole: Fight, fight: Fight) -> None:
        """Go on with another version of the fight, for which all rows but the closing ones serve.

        It may have other numbers of the same kinds, and the rules' `without_routs`. `fight` is the
        `whole` line-up less any moves that are left unused.
        """
        if rules is not self.rules or fight is not self.fight:
            self.rules, self.fight, self.chances = rules, fight, chances_of(rules)
            self._version = self._version_in_force()
            self.codes.line_up(whole.fighters)

    def book(self) -> Book:
        """The tables as they stand, with an empty list of what they lack."""
        codes = self.codes
        if not self._masks or self._masks_for != codes.version:
            self._masks_for = codes.version
            self._masks = [*map(codes.mask, self._readers.values()), codes.changing]
            self._masks[layout.SCHEMER] |= KIND  # for its moves
            self._masks += self._has_upkeep(), self._has_triggers(), 0, 0
        new = self.landings.items[len(self._masks) - layout.LANDINGS :]
        self._masks += (codes.mask(self._read_by(way[:1] for way, _ in each.ways)) for each in new)
        self._masks[layout.PROMISES_AT] = len(self._masks)
        self._masks[layout.VERSION] = self._version
        promised = [
            codes.mask(parts) if (parts := self._promised.get(at)) else 0
            for at in range(len(self.moves.items))
        ]
        return self._rows.book(np.array(self._masks + promised, np.int64))

    def fill(self, books: Iterable[Book]) -> None:
        """Enumerate every row that kernels found lacking in these books."""
        wanted: dict[Key, None] = {}
        for book in books:
            places = book.lacks[1:].reshape(-1, KEY)
            wanted.update(dict.fromkeys(map(tuple, places[places[:, 0] != 0].tolist())))
        if not wanted:
            return
        self._spent += sum(map(self._cost, wanted))
        if self._spent > ROW_BUDGET:
            raise OverBudgetError(f"its tables need over {ROW_BUDGET:,} rows")
        self._keyed_by = dict(self._promised)
        rows = ((key, self._row(*key)) for key in wanted)
        self._rows.add([(key, row) for key, row in rows if row is not None])

    def forget_rows(self) -> None:
        """Drop all rows, to start the budget afresh. States and numbers keep their meanings."""
        self._rows, self._spent = Rows(), 0

    def fighters_at(self, states: Sequence[int]) -> tuple[Fighter, ...]:
        return tuple(
            fighter._replace(
                parts=self.parts_at(state), benched=bool(state & BENCHED), fled=bool(state & FLED)
            )
            for fighter, state in zip(self.fight.fighters, states, strict=True)
            if not state & AWAY
        )

    def parts_at(self, state: int) -> Parts:
        """One who has fled is out only in the tables."""
        return self.codes.parts(state & ~OUT if state & FLED else state)

    def number_of(self, effects: Effects) -> int:
        """The number of the landing in which these effects are sure."""
        return self.landings.number(surely(effects)) if effects else 0

    def _version_in_force(self) -> int:
        a, b = (len(self.fight.places(side)) for side in Side)
        return self._versions.number((self.rules, a, b))

    def _cost(self, key: Key) -> int:
        """What a row takes from the budget: 1 for each set of effects that it is made from."""
        number, topic = divmod(key[0], TOPICS)
        return len(self.landings.items[number].ways) if topic == layout.LAND else 1

    def _row(self, tag: int, x: int, y: int) -> Row | None:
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
                flips = partial(self._flips, x, me, rule="begin")
                return Row([(p, flips(change), int(may), 0) for (may, change), p in begun])
            case layout.IDLE:
                clock = self.clocks[number]
                kinds = (k.parts for k in codes.kinds if k.side == clock.side)
                kinds = (parts for parts in kinds if not parts.out)
                return Row(answer=all(chances.begins_idly(clock, kind) for kind in kinds))
            case layout.CLOSE:
                clock = self.clocks[number]
                rest, standing = divmod(y, 1 << layout.STANDING_BITS)
                away = rest % (1 << layout.STANDING_BITS)
                troop = Troop(len(self.fight.places(clock.side.other)) - away, standing)
                closings = chances.closings(clock, troop, me)
                return Row([(p, self.clocks.number(after), 0, 0) for after, p in closings])
            case layout.OPEN:
                openings = chances.openings([side for side in Side if number >> side & 1])
                return Row([(p, self.clocks.number(clock), 0, 0) for clock, p in openings])
            case layout.TRIGGER:
                on_foes, on_itself, *_ = acts.triggered(self.rules, Trigger(number), me)
                return Row([(1.0, self.number_of(on_foes), self.number_of(on_itself), 0)])
            case layout.HEALTH:
                return Row(worth=acts.health(self.rules, me))
            case layout.STARTING:
                return self._landing(acts.as_turn_starts(self.rules, me))
            case layout.KEEP:
                return Row([(p, int(not keeps), 0, 0) for keeps, p in chances.keepings(me)])
            case layout.WOUND:
                return Row(answer=acts.is_wounded(self.rules, me))
            case layout.FLEE:
                return Row([(p, int(is_away), 0, 0) for is_away, p in chances.escapes(me)])
            case layout.ENDING:
                return self._landing(acts.as_turn_ends(self.rules, me))
            case layout.AVAILABLE:
                return Row(answer=not acts.available(self.rules, self.moves.items[number], me))
            case layout.PAY:
                cost = acts.pay(self.rules, self.moves.items[number], me, y)
                return Row(answer=self.landings.number(surely(cost, me.out)))
            case layout.PROMISE:
                return self._promise_row(number, me)
            case layout.PRICE:
                return Row(worth=acts.price(self.rules, self.moves.items[number], me))
            case layout.NERVE:
                return Row(worth=acts.nerve(self.rules, me))
            case layout.WITHDRAW:
                return Row(answer=self._flips(x, me, chances.withdrawal(me), "withdraw"))
            case _:
                mine, theirs = codes.kinds[x & KIND].moves, codes.kinds[y & KIND].moves
                move, above = policies.setup(chances, me, mine, codes.parts(y), theirs)
                return Row(answer=self.moves.number(move) if move else 0, worth=above)

    def _promise_row(self, move: int, me: Parts) -> Row | None:
        """None if the rule read a part that the key left out, which later keys will have.

        A move reads few of the parts that `promise` declares, and with rolled scores, a key of all
        of them would be new in every fight.
        """
        view, its = self.rules.view("promise", "target", me), self.moves.items[move]
        target = Watched(view)
        # A house rule may use its view as a tuple, which cannot be watched.
        worth = float(self.rules.promise(its, view if self.rules.replaced else target))
        read = set(view._fields) if self.rules.replaced else target.names_read
        self._promised[move] |= read
        return Row(worth=worth) if read <= self._keyed_by.get(move, set()) else None

    def _blow_row(self, move: Move, actor: int, target: int) -> Row:
        parts, number = self.codes.parts, self.landings.number
        blows, harm, spreads, competes = self.chances.prospect(move, parts(actor), parts(target))
        # Blows that differ only in what they do to the target can be one outcome, which saves a
        # draw. But that needs landing rows of its own, which pays only for the commonest blows.
        is_common = (
            len(blows) <= _FEW_BLOWS
            and len(self.codes.kinds) <= _FEW_KINDS
            and self._is_a_start(actor, layout.ACTOR)
            and self._is_a_start(target, layout.TARGET)
        )
        alike: dict[tuple[int, int, Effects], list[tuple[Blow, float]]] = defaultdict(list)
        for blow, chance in blows:
            harm_paid_for = blow.harm if move.elaborate else 0
            rank = blow.rank | harm_paid_for << layout.RANK_BITS
            backlash = self.number_of(blow.backlash)
            on_actor = self.number_of(blow.on_actor) | backlash << layout.LANDING_BITS
            alike[on_actor, rank, () if is_common else blow.on_target].append((blow, chance))
        outcomes = []
        for (on_actor, rank, _), those in alike.items():
            total = sum(chance for _, chance in those)
            landing = Landing(tuple((blow.on_target, chance / total) for blow, chance in those))
            outcomes.append((total, number(landing), on_actor, rank))
        return Row(outcomes, spreads, harm, competes)

    def _land_row(self, landing: Landing, state: int) -> Row:
        me, outcomes = self.codes.parts(state), defaultdict[tuple[int, int, int], float](float)
        me = me._replace(out=True) if landing.fallen else me
        for effects, share in landing.ways:
            if not acts.still_due(effects, me.out, me.out):
                outcomes[0, 0, 0] += share
                continue
            for (change, marks, avoided), chance in self.chances.landings(effects[0], me):
                flips = self._flips(state, me, change, effects[0].rule)
                rest = effects[1 + avoided :]
                if rest:
                    is_out = landing.fallen != bool(flips & OUT)
                    rest = acts.still_due(rest, landing.fallen, is_out)
                following = self.landings.number(surely(rest, is_out)) if rest else 0
                outcomes[flips, marks, following] += share * chance
        return Row([(chance, *outcome) for outcome, chance in outcomes.items()])

    def _flips(self, state: int, me: Parts, change: Difference, rule: str) -> int:
        flips = self.codes.flips(state, change)
        if (flips & OUT or me.out) and (flags := self._fates_in_sight(rule)):
            after = altered(me, change)
            for flag, holds in ((DEAD, acts.is_dead), (DYING, acts.is_dying)):
                if flags & flag and holds(self.rules, after) != holds(self.rules, me):
                    flips |= flag
        return flips

    def _fates_in_sight(self, rule: str) -> int:
        """The flags that a rule can change, since it declares all the parts that decide them."""
        if rule not in self._fates:
            declared = partial(self.rules.declared, role="me")
            deciders = {DEAD: "counts_as_dead", DYING: "is_dying"}
            seen = (flag for flag, its in deciders.items() if declared(its) <= declared(rule))
            self._fates[rule] = sum(seen)
        return self._fates[rule]

    def _landing(self, effects: Effects) -> Row:
        return Row(answer=self.number_of(effects))

    def _has_upkeep(self) -> bool:
        readers = (layout.STARTER, layout.KEEPER, layout.ENDER, layout.TRIGGERER)
        may_change = any(self._masks[reader] & self.codes.changing for reader in readers)
        return may_change or self._starts_with_upkeep

    def _has_triggers(self) -> bool:
        may_change = self._masks[layout.TRIGGERER] & self.codes.changing
        return bool(may_change) or self._starts_with_triggers

    def _is_a_start(self, seen: int, reader: int) -> bool:
        if reader not in self._starts:
            mask, places = self._masks[reader], range(len(self.fight.fighters))
            self._starts[reader] = {self.codes.start(place) & mask for place in places}
        return seen in self._starts[reader]

    def _read_by(self, several: Iterable[Effects]) -> frozenset[str]:
        rules = {effect.rule for effects in several for effect in effects}
        return frozenset().union(*(self.rules.declared(rule, "me") for rule in rules))

    def _read_by_status_moves(self) -> Iterable[frozenset[str]]:
        """What else `policies.setup` looks at, judged by each status move used on its owner."""
        for kind in self.codes.kinds:
            if not policies.usable(kind.moves):
                raise RuleError(f"{kind.name} has no usable move; the rule moves must give one.")
            for move in policies.plain_tricks(kind.moves):
                for blow, _ in self.chances.prospect(move, kind.parts, kind.parts).blows:
                    yield self._read_by([blow.on_target, blow.on_actor])
