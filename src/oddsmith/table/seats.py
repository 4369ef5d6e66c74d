"""Who is at a table, and what each of them may see and do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from oddsmith.engine.contract import Side
from oddsmith.errors import IllegalMoveError, NotAllowedError
from oddsmith.table.actions import Action
from oddsmith.table.live import Live
from oddsmith.table.records import Desk, Question, Step, TakenSeat
from oddsmith.table.story import Told

_PLAYERS_ACTIONS = ("move", "switch", "flee", "skip", "test")


@dataclass(frozen=True)
class Seat:
    """The game master, or with a `device`, one player. It is "" for one who keeps no cookie."""

    live: Live
    desk: Desk
    device: str | None = None

    @property
    def is_game_master(self) -> bool:
        return self.device is None

    @cached_property
    def sides(self) -> dict[str, Side]:
        """Each creature's side. It is asked for with every card and every line of the story."""
        return self.live.sides

    @property
    def taken(self) -> TakenSeat:
        return self.desk.seats.get(self.device or "", TakenSeat(plays=[]))

    @property
    def plays(self) -> list[str]:
        """The creatures that it has chosen, of those now in the fight."""
        return [name for name in self.taken.plays if name in self.sides]

    @property
    def is_of_the_party(self) -> bool:
        """Whether it plays side A. So does one who has not chosen, unless players may be foes."""
        if self.plays:
            return any(self.sides[name] == Side.A for name in self.plays)
        return self.is_game_master or not self.desk.shown.has_rivals

    @property
    def title(self) -> str:
        """How the story names it, as in "undone by Ada's player"."""
        if self.is_game_master:
            return "the game master"
        return f"{self.taken.plays[0]}'s player" if self.taken.plays else "a player"

    def sees(self, side: Side, name: str) -> bool:
        """Whether it may be sent a creature's numbers, traits and moves."""
        is_open = name in self.desk.shown.creatures or name in self.taken.plays
        return is_open or self.reads_notes(side)

    @property
    def sees_everyone(self) -> bool:
        return all(self.sees(side, name) for name, side in self.sides.items())

    def reads_notes(self, side: Side) -> bool:
        """Whether it may be sent the notes on a side. No player gets those on side B."""
        return self.is_game_master or (side == Side.A and self.is_of_the_party)

    def hears(self, lines: Iterable[Told]) -> list[Told]:
        """As much of the story as it may be sent."""
        if self.is_game_master:
            return list(lines)
        heard = (line.heard(self.sees, self.is_of_the_party) for line in lines)
        return [line for line in heard if line]

    def hears_asked(self, asked: Question) -> str:
        """A question in words that it may be sent, which never name a hidden creature's die."""
        is_secret = asked.wants_a_die and not self.sees(
            self.sides.get(asked.asks, Side.B), asked.asks
        )
        heard = [] if is_secret else self.hears([asked.text])
        usual = "A die is to be thrown." if asked.wants_a_die else "Invoke it?"
        return str(heard[0]) if heard else usual

    def holder_of(self, name: str) -> str | None:
        """The device of the player who has chosen a creature, if any has."""
        return next((it for it, seat in self.desk.seats.items() if name in seat.plays), None)

    def may_choose(self, name: str) -> bool:
        is_for_players = self.sides.get(name) == Side.A or name in self.desk.shown.offered
        return is_for_players and self.holder_of(name) in (None, self.device)

    def moves(self, name: str) -> bool:
        """Whether it may move a creature: its own, or one of the party that nobody has chosen."""
        if self.is_game_master or name in self.plays:
            return True
        is_a_comrade = self.is_of_the_party and self.sides.get(name) == Side.A
        return is_a_comrade and not self.holder_of(name)

    def made(self, step: Step | Question) -> bool:
        return self.is_game_master or step.by in (self.device, "")

    def check_moves(self, name: str, what: str) -> None:
        if not self.moves(name):
            whose = f"{name}'s player" if self.holder_of(name) else "the game master"
            raise NotAllowedError(f"Only {whose} can {what}.")

    def check_action(self, action: Action) -> None:
        if action.kind not in _PLAYERS_ACTIONS or not action.who:
            self.check_is_game_master("do that. A player can move, switch, flee, skip and roll")
        else:
            name = self.live.name_of(action.who)
            self.check_moves(name, f"move or roll for {name}")

    def check_is_game_master(self, what: str) -> None:
        if not self.is_game_master:
            raise NotAllowedError(f"Only the game master can {what}.")

    def check_made(self, step: Step | Question, what: str) -> None:
        if not self.made(step):
            maker = Seat(self.live, self.desk, step.by)
            whose = maker.title if maker.is_game_master or maker.plays else "the player who made it"
            raise NotAllowedError(f"Only {whose} can {what}.")

    def check_sees_odds(self) -> None:
        if not self.sees_everyone:
            self.check_is_game_master("see the odds while any numbers are hidden")

    def choose(self, name: str, is_taken: bool) -> None:
        """Take a creature and the rest of its team, or give them up."""
        if not self.device:
            raise IllegalMoveError("Only a player whose browser keeps cookies takes a seat.")
        name, taken, sides = self.live.name_of(name), self.taken, self.sides
        if self.holder_of(name) not in (None, self.device):
            raise NotAllowedError(f"Another player has {name}. The game master can free that seat.")
        if not self.may_choose(name):
            raise NotAllowedError(f"Only the game master can give {name} to a player.")
        team = list(filter(self.may_choose, self.team_of(name)))
        left = [each for each in self.plays if each not in team and sides[each] == sides[name]]
        # Otherwise a trainer could look at the other's team, and put it back unseen.
        if self.desk.shown.has_rivals and not (is_taken or left):
            raise NotAllowedError(
                f"Players are foes here, so only the game master can free {name}."
            )
        taken.plays = _with(taken.plays, team, is_taken)
        self.desk.seats[self.device] = taken

    def throw_own_dice(self, by_hand: bool) -> None:
        """Be asked for the dice of its creatures, on anybody's move; or have them rolled."""
        if not self.plays:
            raise IllegalMoveError("First choose whom you play.")
        self.taken.own_dice = by_hand

    def show(self, name: str, is_shown: bool) -> None:
        """Let players see a creature's numbers, or with no name each foe's; or hide them again."""
        self.check_is_game_master("show or hide numbers")
        shown = self.desk.shown
        names = [self.live.name_of(name)] if name else self.foes if is_shown else shown.creatures
        shown.creatures = _with(shown.creatures, names, is_shown)

    @property
    def foes(self) -> list[str]:
        """The creatures that are some player's foes."""
        both = self.desk.shown.has_rivals
        return [name for name, side in self.sides.items() if both or side == Side.B]

    def offer(self, name: str, is_offered: bool) -> None:
        """Let a player choose a creature of side B and its team; or free any creature's seat."""
        self.check_is_game_master("give a creature to a player, or free a seat")
        names, shown = self.team_of(name), self.desk.shown
        if self.sides[names[0]] == Side.B:
            shown.offered = _with(shown.offered, names, is_offered)
            shown.has_rivals |= is_offered
        for seat in () if is_offered else self.desk.seats.values():
            seat.plays = _with(seat.plays, names, False)

    def team_of(self, name: str) -> list[str]:
        fighters = self.live.fight.fighters
        one = fighters[self.live.place_of(name)]
        mates = (it for it in fighters if one.team and (it.side, it.team) == (one.side, one.team))
        return [each.name for each in mates] or [one.name]


def _with(those: Sequence[str], names: Sequence[str], are_in: bool) -> list[str]:
    others = [name for name in those if name not in names]
    return [*others, *names] if are_in else others


def by_hand(desk: Desk) -> list[str]:
    """The creatures whose players throw their own dice."""
    return [name for seat in desk.seats.values() if seat.own_dice for name in seat.plays]
