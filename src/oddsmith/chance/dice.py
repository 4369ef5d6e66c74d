"""The questions that a rule may put to its dice."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Literal, TypeVar

T = TypeVar("T", bound=Hashable)
Throw = int | Callable[["Dice"], int]
Attempt = Callable[["Dice"], bool]
Role = Literal["actor", "target"]


class Dice(ABC):
    """A rule's only source of chance. The kind passed in decides if it is rolled or enumerated.

    Ask the coarsest question that will do: `highest(9, 6)` has six outcomes, where nine calls
    of `roll(6)` have ten million.
    """

    @abstractmethod
    def roll(self, sides: int, why: str = "") -> int:
        """The face of one die, from 1 to `sides`."""

    @abstractmethod
    def between(self, sides: int, low: int, high: int, why: str = "") -> bool:
        """Whether one die shows a face from `low` to `high`."""

    @abstractmethod
    def repeat(
        self, times: int, throw: Callable[["Dice"], T], combine: Callable[[T, T], T], why: str = ""
    ) -> T:
        """Make a throw at least once, combining the results from left to right."""

    def face(self, faces: Sequence[int], why: str = "") -> int:
        """Roll one die that has these numbers on it."""
        return faces[self.roll(len(faces), why) - 1]

    def highest(self, times: int, throw: Throw, why: str = "") -> int:
        """The highest of several throws. A throw is a die's sides, or a function of dice."""
        return self.repeat(times, _as_function(throw), max, why)

    def lowest(self, times: int, throw: Throw, why: str = "") -> int:
        return self.repeat(times, _as_function(throw), min, why)

    def total(self, times: int, throw: Throw, why: str = "") -> int:
        return int(self.repeat(times, _as_function(throw), operator.add, why)) if times > 0 else 0

    def top(self, keep: int, times: int, throw: Throw, why: str = "") -> tuple[int, ...]:
        """The `keep` highest of several throws, highest first."""
        once = _as_function(throw)

        def best(kept: tuple[int, ...], new: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted(kept + new, reverse=True)[:keep])

        def alone(dice: Dice) -> tuple[int, ...]:
            return (once(dice),)

        return self.repeat(times, alone, best, why)

    def settle(self, throw: Callable[["Dice"], T]) -> T:
        """Return `throw(dice)`. For exact odds, its equal results are merged before going on."""
        return throw(self)

    def pick(self, count: int) -> int:
        """One of `count` equal choices, from 0: a simulated player's whim, not a die."""
        return self.roll(count) - 1

    def invoke(self, effect: str, on: Role) -> bool:
        """Whether the owner of an effect uses it now. The lab assumes that nobody forgets."""
        return True

    def claim(self, effect: str) -> None:  # noqa: B027
        """Make the creature that is acting the owner of an effect on its target."""

    def attempt(self, kind: str, throw: Attempt, baseline: Attempt | None = None) -> bool:
        """Just `throw(dice)`, for a roll that succeeds or fails. A live table counts it."""
        succeeded = bool(throw(self))
        self.attempted(kind, succeeded, throw, baseline)
        return succeeded

    def attempted(  # noqa: B027
        self, kind: str, succeeded: bool, again: Attempt, baseline: Attempt | None = None
    ) -> None:
        """Count a roll that has been made, for a playtest's results.

        `again` is the same roll, which gives its chance; and `baseline` is that roll under the
        rules that the game is compared with.
        """

    def count(self, what: str, detail: str = "", amount: int = 1) -> None:  # noqa: B027
        """Count one of a game's `counts`, such as a miss, for a playtest's results."""

    def say(self, text: str, public: str = "") -> None:  # noqa: B027
        """Tell the story. The text follows the name of the creature concerned.

        At a shared table, players who may not see that creature's numbers are told only `public`.
        """

    def announce(self, text: str) -> None:
        """Tell the story to everyone, since this gives no secret away."""
        self.say(text, text)

    def begin_round(self, number: int) -> None:  # noqa: B027
        """Mark the start of a round in the story."""

    def about(self, subject: str, actor: str = "", target: str = "") -> None:  # noqa: B027
        """Name the creature that comes next in the story, any that acts on it, and any target."""

    def rolled_by(self, role: Role) -> None:  # noqa: B027
        """Say, for the story, who throws the next dice of an effect. Usually its target does."""

    def by_actor(self, throw: Callable[["Dice"], T]) -> T:
        """Just `throw(dice)`, but thrown by the creature whose move this is an effect of."""
        self.rolled_by("actor")
        result = throw(self)
        self.rolled_by("target")
        return result

    def acting(self, actor: int, target: int) -> None:  # noqa: B027
        """Give the places in the fight of the two that `invoke` and `claim` refer to."""


def _as_function(throw: Throw) -> Callable[[Dice], int]:
    return throw if callable(throw) else lambda dice: dice.roll(throw)
