"""How an ability word is declared. The words themselves are in `effects.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from oddsmith.engine.contract import Effect, Reach
from oddsmith.games.abilities.condition_table import Condition
from oddsmith.games.damage import Damage


class Words(NamedTuple):
    """What a game's moves and traits can name. A save is like "STR save", and a kind like fire."""

    abilities: Sequence[type["Ability"]]
    conditions: Collection[str] = ()
    scores: Collection[str] = ()
    saves: Collection[str] = ()
    health: Collection[str] = ("hp",)
    kinds: Collection[str] = ()


class Use(NamedTuple):
    """One use of a move, as far as its abilities depend on it.

    `harm` is the damage that the move dealt. `strike` names the rule that lands its further
    damage, and `wound` the rule that lands a number with no Armor. It `only_hinders` if it
    reaches every foe and damages none.
    """

    conditions: Mapping[str, Condition] = {}
    harm: float = 0
    strike: str = "strike"
    wound: str = "wound"
    only_hinders: bool = False


class Victim(NamedTuple):
    """A creature that an ability may land on, as the rules of thumb size it up.

    `life` is the harm that would put it out, `lost` the health that it could regain, and `menace`
    its own usual blow. `scores` has each score's present and full value. `passes` gives its chance
    at a named save, and `stands` its chance to stay up at a lower STR, if it must save for that.
    """

    life: float
    lost: int = 0
    menace: int = 0
    usual_blow: float = 3.5
    overkill: float = 0
    conditions: Collection[str] = ()
    scores: Mapping[str, tuple[int, int]] = {}
    passes: Callable[[str], float] = lambda save: 0.5
    stands: Callable[[int], float] | None = None
    armor: int = 0


class Help:
    """What a word does, and examples of it under the name of each game that has it."""

    def __init__(self, meaning: str, **examples: Sequence[str]) -> None:
        self.meaning, self.examples = meaning, examples


@dataclass(frozen=True)
class Ability(ABC):
    """One thing that a move can do besides its damage. Extend this to declare a new word.

    Set `word` if it is always written one way; otherwise replace `read` and `__str__`.
    """

    help: ClassVar[Help]
    word: ClassVar[str] = ""
    # Whether it comes of the damage that the move deals, as drain does.
    follows_damage: ClassVar[bool] = False

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        """The ability that a lower-case text names, or None if it is not this word."""
        return cls() if text == cls.word else None

    def __str__(self) -> str:
        return self.word

    @abstractmethod
    def effect(self, use: Use, onto: Reach) -> Effect | None:
        """The game's rule that lands it, with its amount; or None if there is nothing to land."""

    @abstractmethod
    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        """Roughly the harm that it does, for the policy `tactical`. It is below 0 if it helps."""

    @property
    def usual_reach(self) -> Reach:
        """Whom it lands on when the move does not say."""
        return Reach.SELF if self.follows_damage else Reach.FOE

    @property
    def damage(self) -> Damage | None:
        """The damage that it deals, if any. A move with some is an attack."""
        return None
