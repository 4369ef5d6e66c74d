"""What a game hands to the lab. docs/your-own-game.md gives each rule's signature."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from oddsmith.chance.dice import Dice
from oddsmith.engine.options import Option

Rule = Callable[..., Any]
F = TypeVar("F", bound=Rule)

# A game's own NamedTuple of small, finite values. The lab knows one of them: `out`.
Parts = Any
# New values for parts that the rule reads. It may also set `out`; `mark`, to have the event
# tallied without it becoming state; and `avoid`, to pass over so many of the effects after it.
Changes = Mapping[str, Hashable]
# What a rule returns if a replacement for it must not go below 0.
Amount = Annotated[int, "0 or more"]


class Side(IntEnum):
    A = 0
    B = 1

    @property
    def other(self) -> "Side":
        return Side.A if self else Side.B

    @property
    def letter(self) -> str:
        return self.name.lower()


class Reach(IntEnum):
    FOE = 0
    SELF = 1
    ALLY = 2


class Trigger(IntEnum):
    """The moments at which a creature may affect every foe in play without making a move."""

    # Any turn is about to begin. The creature's own parts must say whether it is new.
    ENTERS = 0
    TURN_STARTS = 1
    FALLS = 2


class HeadCount(NamedTuple):
    """How many of a creature come, as dice such as 2d4+1."""

    dice: int
    sides: int
    bonus: int = 0

    @property
    def most(self) -> int:
        return self.dice * self.sides + self.bonus

    def roll(self, dice: Dice) -> int:
        return dice.total(self.dice, self.sides, f"{self} for their number") + self.bonus

    def __str__(self) -> str:
        dice = f"{self.dice}d{self.sides}" if self.dice > 1 else f"d{self.sides}"
        return f"{dice}{self.bonus:+}" if self.bonus else dice


class OpenQuestion(NamedTuple):
    """Some text of a creature's that has no one plain meaning, and what is asked about it.

    `readings` are the ability words that it could come to, with the best guess first and "" for
    none. It `is_grave` if it sounds deadly, but no words could be found for it.
    """

    number: int
    text: str
    asks: str
    readings: tuple[str, ...]
    is_grave: bool = False


@dataclass(frozen=True, kw_only=True)
class Creature:
    """What a creature has in any game. A game's subclass adds its scores and moves."""

    name: str = ""
    not_counted: tuple[str, ...] = ()
    warnings: tuple[str, ...] = field(default=(), compare=False)
    # Sentences of its notes, each with the abilities that were made of it.
    readings: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    # Its scores and moves never include a guess at these. That is added as it enters a fight.
    questions: tuple[OpenQuestion, ...] = field(default=(), compare=False)
    # By its part, the full value of each score that is now lower.
    full: tuple[tuple[str, int], ...] = ()
    # What is rolled afresh for each fight: how many of it come, and its scores.
    head_count: HeadCount | None = None
    is_rolled_up: bool = False

    @property
    def is_rolled(self) -> bool:
        return self.is_rolled_up or self.head_count is not None

    def full_of(self, part: str) -> int:
        """A score when the creature is unhurt."""
        return dict(self.full).get(part) or int(getattr(self, part))

    def with_full(self, full: Mapping[str, int | None]) -> Self:
        """The creature with these full scores, where they are higher than it has now."""
        lowered = (
            (part, most) for part, most in full.items() if most and most > getattr(self, part)
        )
        return replace(self, full=tuple(sorted(lowered)))

    def out_of(self, part: str) -> str:
        """A score as a stat line has it: "6", or if it is lowered, "3/6"."""
        now, most = getattr(self, part), self.full_of(part)
        return f"{now}/{most}" if most > now else str(now)

    @property
    def is_a_crowd(self) -> bool:
        """Whether it is many who fight as one."""
        return False

    @property
    def most(self) -> int:
        """How many of it may come."""
        return self.head_count.most if self.head_count else 1

    @property
    def counted_name(self) -> str:
        return f"{self.head_count}x {self.name}".strip() if self.head_count else self.name


@dataclass(frozen=True, kw_only=True)
class Move:
    """A thing to do with a turn. The lab never picks one that is not `usable`.

    Only of an `elaborate` move does it ask the rules `available`, `pay`, `promise` and `price`.
    It is aimed and rolled once for each of its `blows`, and paid for once.
    """

    name: str
    reach: Reach = Reach.FOE
    attack: bool = True
    usable: bool = True
    elaborate: bool = False
    blows: int = 1
    # The engine sets this on the move that the rule `last_resort` gives.
    is_last_resort: bool = False


@dataclass(frozen=True, kw_only=True)
class Shot:
    """A move aimed at a target, before any die is rolled.

    If the shot at the chosen target `spreads`, so does the move: to every foe in play whose own
    shot spreads. `later_harm` is the mean of any harm that is rolled only as its effects land.
    Unless it `tells_of_target`, a player is told their whole roll even against a hidden foe.
    """

    spreads: bool = False
    later_harm: float = 0.0
    tells_of_target: bool = True


class Effect(NamedTuple):
    """The name of the rule that lands it, and how much of it there is."""

    rule: str
    amount: Hashable


# The effects after this one land only on a creature that those before it have put out.
IF_FELLED = Effect("if_felled", None)


class Blow(NamedTuple):
    """What a shot came to. At rank 0 it lands at once; otherwise only a target's highest does.

    Its `backlash` lands on the actor straight after the blow has landed on its target.
    """

    on_target: tuple[Effect, ...] = ()
    on_actor: tuple[Effect, ...] = ()
    harm: int = 0
    rank: int = 0
    backlash: tuple[Effect, ...] = ()


class Clock(NamedTuple):
    """Whose turn it is, whether it begins a round, and whatever the game must remember."""

    side: Side
    new_round: bool = True
    memory: tuple[Hashable, ...] = ()

    @staticmethod
    def start(first: str, dice: Dice) -> "Clock":
        """The first turn, by the `first` option: side A's unless it says `b` or `coin`."""
        if first == "coin":
            return Clock(Side(dice.roll(2, "who goes first, 1 for A and 2 for B") - 1))
        return Clock(Side.B if first == "b" else Side.A)

    def passed(self) -> "Clock":
        return Clock(self.side.other, not self.new_round, self.memory)


class Troop(NamedTuple):
    """How many a side has, bench included, and how many of those still stand."""

    size: int
    standing: int


class Column(NamedTuple):
    """A spreadsheet's column: its headers, with | between, and how a cell enters a stat line.

    A `number` cell must be a whole number, or if `optional`, may be a dash.
    """

    headers: str
    template: str
    number: bool = False
    optional: bool = False


# Amounts of health that look at home in a stat block.
ROUND_AMOUNTS = (*range(1, 17), 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 60, 70, 80)


class Knob(NamedTuple):
    """A number about a creature that `tune` may change, to any of the `values`.

    `turn` gives the creature with a new value, and `words` is a template such as "{} HP".
    """

    name: str
    now: int
    values: Sequence[int]
    words: str
    turn: Callable[[Any, int], Any]


class AbilityHelp(NamedTuple):
    """An ability word as the manual and the browser offer it: lines to copy, and what it does."""

    examples: Sequence[str]
    meaning: str


def reads(*, through: Sequence[str] = (), **parts: str) -> Callable[[F], F]:
    """Declare the parts that a rule reads, as in `@reads(me="hp strength")`.

    `through` names the rules that it passes its creatures on to; their reads count as its own.
    """

    def declare(rule: F) -> F:
        rule.__dict__["reads"] = {role: frozenset(names.split()) for role, names in parts.items()}
        rule.__dict__["through"] = tuple(through)
        return rule

    return declare


def plain_part(name: str, details: Mapping[str, object], owner: str | None) -> str:
    """An effect on a creature in words, as in "poison (turns 2, Adder's)"; "" if it is all 0."""
    shown = [f"{key} {value}" for key, value in details.items() if value]
    if not shown:
        return ""
    if owner:
        shown.append(f"{owner}'s")
    return f"{name} ({', '.join(shown)})"


def plain_invocation(effect: str, bearer: str) -> str:
    return f"invoke the {effect} effect on {bearer}"


class Meant(NamedTuple):
    """One of a fighter's moves, with any target and circumstances that a player named for it."""

    move: Move
    target: str = ""
    circumstances: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """Named rules, options and presets, and how creatures are read and written."""

    name: str
    rules: Sequence[Rule]
    # A stat line and the rules in force, to a creature; and back, without name or notes.
    read: Callable[[str, Any], Any]
    write: Callable[[Any], str]
    options: Sequence[Option] = ()
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    # Whether a line of a document is meant as a stat line, even a faulty one.
    is_stat_line: Callable[[str], bool] = lambda line: any(map(str.isdigit, line))
    # A creature's fields for `show --json`.
    describe: Callable[[Any, Any], Mapping[str, object]] = lambda creature, rules: {}
    # What a creature has beyond plain moves, in the words of its stat line.
    abilities: Callable[[Any], Sequence[str]] = lambda creature: ()
    ability_help: Sequence[AbilityHelp] = ()
    # For `abilities = off`: a creature with those moved to what is not counted.
    without_abilities: Callable[[Any], Any] = lambda creature: creature
    # A creature with more abilities, given in those words.
    add_abilities: Callable[[Any, str, Any], Any] | None = None
    # A creature whose moves of these names deal this damage, given as in a stat line.
    with_damage: Callable[[Any, Sequence[str], str, Any], Any] | None = None
    # What `tune` may change about a creature under these rules, besides how many there are.
    knobs: Callable[[Any, Any], Iterable[Knob]] = lambda creature, rules: ()
    # A creature with whatever its notes plainly say, and with questions on the rest.
    read_notes: Callable[[Any, Any], Any] = lambda creature, rules: creature
    # The circumstances that a creature's abilities wait on, for the option `given`.
    depends_on: Callable[[Any], Collection[str]] = lambda creature: ()
    # Those sentences of a note that could change a fight. The others are flavour.
    may_matter: Callable[[str], Sequence[str]] = lambda note: [note]
    columns: Sequence[Column] = ()
    starters: Sequence[str] = ()
    # The rule that takes an amount of damage, past any armor, for `play hurt`.
    wound: str = ""
    # What a marked creature is called.
    marked: str = "marked"
    # What a game master may declare about one move, such as "impaired".
    circumstances: Sequence[str] = ()
    # The rests that `carry` takes.
    rests: Sequence[str] = ("none", "short", "week")
    # How the table words an entry of `status` that is a dict. An empty text hides it.
    word_part: Callable[[str, Mapping[str, Any], str | None], str] = plain_part
    # The entries of `status` that the table shows only once they have changed.
    shown_if_changed: Sequence[str] = ()
    # What an effect's owner is reminded that they can do.
    word_invocation: Callable[[str, str], str] = plain_invocation
    # What a game master might type for `play set`, if not the first entry of `status`.
    sample_setting: str = ""
    # What marks are called where they are counted.
    marks: str = "marks"
    # What the rules in force leave out of a creature that was read whole.
    left_out: Callable[[Any, Any], Sequence[str]] = lambda creature, rules: ()
    # Whether marks go on with a party to its next fight.
    marks_last: bool = False
    # For a creature's card: what a move does, and how one who is out but not dead is called.
    word_move: Callable[[Any], str] = lambda move: ""
    word_out: Callable[[Any], str] = lambda parts: "out"
    # The rolls on its card: what to ask of the rule `attempt`, with a label for each.
    checks: Callable[[Any], Mapping[str, str]] = lambda creature: {}
    # The move that a roll asked for at the table amounts to, such as a spell; None if it is only
    # a roll. It is given the fighter, the roll's words, whether it may move now, and the dice.
    move_meant: Callable[[Any, str, bool, Dice], Meant | None] = lambda who, task, may, dice: None
    # For imports: a part of a fighter that no play could have led to, if any. It is also given
    # each stat and number that the game master has typed for `play set`.
    impossible_part: Callable[[Any, Any, Collection[tuple[str, int]]], str | None] = (
        lambda rules, fighter, typed: None
    )
    # Whether a number, such as +2, is a circumstance of a move or a check.
    takes_bonuses: bool = False
    # Stat lines of new characters, whose scores the rule `roll_up` replaces.
    recruits: Sequence[str] = ()
    # The options under which no side flees.
    without_routs: Mapping[str, object] = field(default_factory=dict)
    # For a playtest's results: the title of each thing that rules tell `dice.count`, and the name
    # of any rules that rolls are compared with.
    counts: Mapping[str, str] = field(default_factory=dict)
    baseline: str = ""

    @property
    def preset_names(self) -> list[str]:
        return list(self.presets) or [self.name]
