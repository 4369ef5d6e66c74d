"""The creatures of a live fight, as one seat sees them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fighter
from oddsmith.report import scenes
from oddsmith.report.result import Fields
from oddsmith.table.seats import Seat
from oddsmith.table.set_stats import fresh_parts
from oddsmith.table.snapshot import Snapshot
from oddsmith.words import fold, label

# In a larger fight only so many show their moves, as each has a list of every foe.
_A_CROWD, _MOST_ARMED = 30, 12


class Score(NamedTuple):
    """A number on a card. `full` is 0 for one that has no full value, such as a stage."""

    name: str
    now: int
    full: int


class Card(NamedTuple):
    """One creature's card. It is `in_hand` if the seat has its buttons, and `armed` with its moves.

    For the game master, it says whether players see it, may choose it, and have chosen it.
    """

    key: str
    creature: Fields
    is_waiting: bool
    chips: Sequence[str]
    scores: Sequence[Score] = ()
    in_hand: bool = False
    armed: bool = False
    checks: Mapping[str, str] = {}
    line: str = ""
    bench: Sequence[str] = ()
    is_shown: bool = False
    is_offered: bool = False
    is_taken: bool = False
    has_fled: bool = False


def groups(snapshot: Snapshot, seat: Seat, creatures: Sequence[Fields]) -> dict[str, list[Card]]:
    """The cards of each side: the seat's own first, then the rest of its side, then the other."""
    fight, plays = snapshot.live.fight, seat.plays
    places = [at for at, it in enumerate(fight.fighters) if seat.is_game_master or it.name in plays]
    if len(places) > _A_CROWD:
        places = [at for at in fight.waiting if at in places][:_MOST_ARMED]
    cards = [_card(snapshot, seat, at, each, at in places) for at, each in enumerate(creatures)]
    cards.sort(key=lambda card: card.creature.name not in plays)
    first = Side.B if plays and not seat.is_of_the_party else Side.A
    return {
        side.letter: [card for card in cards if card.creature.side == side.letter]
        for side in (first, first.other)
    }


def _card(snapshot: Snapshot, seat: Seat, place: int, creature: Fields, armed: bool) -> Card:
    fight, game, shown = snapshot.live.fight, snapshot.rules.game, snapshot.desk.shown
    fighter = fight.fighters[place]
    card = Card(fold(fighter.name), creature, place in fight.waiting, creature.summary)
    if not seat.sees(fighter.side, fighter.name):
        return card
    notes = fighter.creature.not_counted if seat.reads_notes(fighter.side) else ()
    return card._replace(
        chips=scenes.remarks(snapshot, fighter),
        scores=list(_scores(snapshot, fighter)),
        in_hand=seat.is_game_master or fighter.name in seat.plays,
        armed=armed,
        checks=game.checks(fighter.creature),
        line=". ".join([game.write(fighter.creature), *notes]),
        bench=[fight.fighters[other].name for other in fight.bench_of(place)],
        has_fled=fighter.fled,
        is_shown=fighter.name in shown.creatures,
        is_offered=fighter.name in shown.offered,
        is_taken=seat.holder_of(fighter.name) is not None,
    )


def _scores(snapshot: Snapshot, fighter: Fighter) -> Iterator[Score]:
    rules = snapshot.rules
    fresh = rules.status(fresh_parts(rules, fighter))
    for number, (name, now) in enumerate(scenes.status_of(rules, fighter).items()):
        full = fresh.get(name)
        if type(now) is int and (now or full or number < scenes.ALWAYS_SHOWN):
            yield Score(label(name), now, max(full, 0) if isinstance(full, int) else 0)
