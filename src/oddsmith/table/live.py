"""A fight at the table, and the dice that remember who owns which effect."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oddsmith.chance.dice import Attempt, Role
from oddsmith.chance.enumerator import chance_of
from oddsmith.chance.rolled import Event, Faces, TypedDice, read_faces
from oddsmith.engine.contract import Game, Side
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.errors import LimitError, RuleError, UnknownNameError, UnreadableError
from oddsmith.words import fold, listed, look_up, quoted


class Live(NamedTuple):
    """A fight, with the owner of each effect on each creature, and the notes on each, by name."""

    fight: Fight
    owners: Mapping[str, Mapping[str, str]]
    notes: Mapping[str, Sequence[str]]
    # The names of those who have left it.
    departed: Sequence[str] = ()

    @property
    def is_a_scene(self) -> bool:
        """Whether no foe has come yet, so that nobody takes turns."""
        return not self.fight.places(Side.B)

    @property
    def turn(self) -> str:
        """Tells one turn of a fight from another."""
        clock = self.fight.clock
        if clock is None or self.fight.winner is not None:
            return "over"
        return f"{self.fight.round}{clock.side.letter}"

    def place_of(self, name: str) -> int:
        """A creature's place, by its name, by first words that nobody shares, or by its trainer."""
        places = {fighter.name: place for place, fighter in enumerate(self.fight.fighters)}
        try:
            return look_up(name, places, "creature in this fight")
        except UnknownNameError:
            size = len(name.split())
            meant = [
                it for it in places if size and fold(" ".join(it.split()[:size])) == fold(name)
            ]
            fielded = (each for each in self.fight.fighters if each.in_play and each.team)
            meant = [each.name for each in fielded if fold(each.team) == fold(name)] or meant
            if not meant:
                raise
        if meant[1:]:
            raise UnknownNameError(f"{quoted(name)} could be {listed(meant[:6], 'or')}. Say which.")
        return places[meant[0]]

    @property
    def sides(self) -> dict[str, Side]:
        return {fighter.name: fighter.side for fighter in self.fight.fighters}

    def is_routed(self, fighter: Fighter) -> bool:
        return fighter.standing and self.fight.winner == fighter.side.other

    def name_of(self, name: str) -> str:
        return self.fight.fighters[self.place_of(name)].name


class DiceInput(NamedTuple):
    """Where an action's dice come from, and what owners say when reminded.

    With `then_roll`, `faces` is only the start. If they are `typed_for` one creature, no other's
    dice come from them. `invoked` answers the reminders in order; after those, `otherwise` is the
    answer, or if it is None, the action stops to ask.

    One that `holds` is saved where it stops. It also stops for a face that it lacks, and for any
    die of the creatures that throw `by_hand`. When it is taken up again, the dice that it has
    `thrown` stand, and it is played `among` those who were there.
    """

    faces: Faces | None = None
    seed: int | None = None
    then_roll: bool = False
    invoked: Sequence[bool] = ()
    otherwise: bool | None = True
    holds: bool = False
    thrown: Sequence[tuple[int, int]] = ()
    by_hand: Sequence[str] = ()
    typed_for: str | None = None
    among: Sequence[str] = ()


class QuestionError(Exception):
    """A step cannot go on until the player of the creature that it `asks` answers."""

    def __init__(self, question: Event, asks: str) -> None:
        super().__init__(str(question))
        self.question, self.asks = question, asks


class ReminderError(QuestionError):
    """An owner must say whether to invoke. Try again with these faces and the answer added."""

    def __init__(self, question: Event, owner: str, faces: list[int], events: list[Event]) -> None:
        super().__init__(question, owner)
        self.faces, self.events = faces, events


class Attempted(NamedTuple):
    """A roll that succeeded or failed, with its chance, and that under the game's baseline."""

    kind: str
    who: str
    succeeded: bool
    chance: float
    baseline: float | None


class TableDice(TypedDice):
    """The dice of one step at the table. Those who are `automatic` invoke without being asked."""

    def __init__(self, game: Game, live: Live, dice_input: DiceInput) -> None:
        super().__init__(read_faces(dice_input.faces or ()), dice_input.seed)
        self.rolls_on = dice_input.faces is None or dice_input.then_roll
        self._game, self._dice_input, self._standing = game, dice_input, list(dice_input.thrown)
        self.follow(live.fight)
        self._roles = {"actor": "", "target": ""}
        self.owners = {name: dict(effects) for name, effects in live.owners.items()}
        self.automatic: set[str] = set()
        self.thrown: list[tuple[int, int]] = []
        self.invoked: list[bool] = []
        self.warnings: list[str] = []
        self.among, self.first_target = dice_input.among, ""
        self.attempts: list[Attempted] = []
        self.counts: Counter[tuple[str, str]] = Counter()
        self.of_unknown_chance = 0

    @property
    def spare(self) -> list[int]:
        return self._typed[len(self.faces) :]

    def follow(self, fight: Fight) -> None:
        """Take up a line-up, whose places are new once anybody has joined or left."""
        self._names = [fighter.name for fighter in fight.fighters]

    def note(self, name: str, text: str) -> None:
        self.events.append(Event(name, text, concerns=(name,), kind="note"))

    def attempted(
        self, kind: str, succeeded: bool, again: Attempt, baseline: Attempt | None = None
    ) -> None:
        try:
            chance = float(chance_of(again))
            otherwise = float(chance_of(baseline)) if baseline else None
        except (LimitError, RuleError):  # a house rule may be fit to roll, and not to enumerate
            self.of_unknown_chance += 1
        else:
            self.attempts.append(Attempted(kind, self._thrower, succeeded, chance, otherwise))

    def count(self, what: str, detail: str = "", amount: int = 1) -> None:
        self.counts[what, detail] += amount

    def next_face(self, sides: int, why: str) -> int:
        given, used = self._dice_input, len(self.faces)
        # Drawing even for a given face keeps a seed's later dice the same after a reminder.
        drawn = self._source.randrange(sides) + 1
        if earlier := next((die for die in self._standing if die[0] == sides), None):
            self._standing.remove(earlier)
            self._typed.insert(used, earlier[1])
        elif self.spare and given.typed_for in (None, self._thrower):
            if given.holds and not 1 <= self.spare[0] <= sides:
                wanted = f"{self._thrower} {self._asking_for(sides, why).public}"
                raise UnreadableError(f"A d{sides} cannot show {self.spare[0]}. {wanted}")
        elif given.holds and (self._thrower in given.by_hand or not self.rolls_on):
            raise QuestionError(self._asking_for(sides, why), self._thrower)
        elif self.rolls_on:
            self._typed.insert(used, drawn)
        self.thrown.append((sides, super().next_face(sides, why)))
        return self.thrown[-1][1]

    def _asking_for(self, sides: int, why: str) -> Event:
        told = sum(len(event.faces) for event in self.events)
        wanted = f"needs a d{sides}"
        if self._throw[1] > 1:
            wanted += ", throw {} of {}".format(*self._throw)
        if self.faces[told:]:
            wanted += f", after {listed(self.faces[told:])}"
        reason = "" if why in ("", "dice", f"d{sides}") else f" ({why})"
        concerns = self._concerns(self._thrower)
        return Event(self._thrower, f"{wanted}{reason}.", (), concerns, f"{wanted}.")

    def finish(self) -> None:
        if not self._dice_input.holds:
            super().finish()
        elif self.spare:
            self.warnings.append(f"These dice were not needed: {listed(self.spare[:10])}.")

    def face(self, faces: Sequence[int], why: str = "") -> int:
        return faces[self.roll(len(faces), why) - 1]

    def acting(self, actor: int, target: int) -> None:
        self._roles = {"actor": self._names[actor], "target": self._names[target]}
        self.first_target = self.first_target or self._names[target]

    def claim(self, effect: str) -> None:
        self.owners.setdefault(self._roles["target"], {})[effect] = self._roles["actor"]

    def invoke(self, effect: str, on: Role) -> bool:
        bearer = self._roles[on]
        owner = self.owners.get(bearer, {}).get(effect, "The game master")
        reminder = f"{owner} can {self._game.word_invocation(effect, bearer)}"
        answers = [*self._dice_input.invoked[len(self.invoked) :], self._dice_input.otherwise]
        answers = [True] if owner in self.automatic else answers
        if answers[0] is None:
            asked = Event("", f"{reminder}.", public=f"{reminder}.")
            raise ReminderError(asked, owner, self.faces, self.events)
        self.invoked.append(answers[0])
        reminder += ", and does" if answers[0] else ", and does not"
        self.events.append(Event("", reminder, public=reminder))
        return answers[0]
