"""A creature's lasting traits and triggers, each declared once. All of it is our ruling."""

from collections.abc import Collection
from enum import Enum
from typing import TYPE_CHECKING, Literal, NamedTuple

from oddsmith.games.abilities.ability import Help
from oddsmith.games.damage import Damage

if TYPE_CHECKING:
    from oddsmith.games.abilities.riders import Rider

BROAD_KINDS = ("mundane", "melee", "all")


class Is(Enum):
    """Each trait: its words, what follows them, its help line, and its examples in each game.

    Its effect is in whichever rule asks for it. Saved fights hold these names.
    """

    IMMUNE = (
        "immune to",
        "kinds",
        "The move does nothing to it, other effects included, and no die is rolled",
        ("immune to fire", "immune to mundane except silver", "only hurt by fire or magic"),
    )
    RESISTANT = (
        "resists",
        "kinds",
        "-1 boost to a damage die, for each trait that matches. That is Cairn's impaired",
        ("resists melee", "resists slashing or piercing"),
    )
    WEAK = ("weak to", "kinds", "+1 boost, for each trait that matches", ("weak to silver",))
    REGENERATING = (
        "regenerates",
        "an amount",
        "It regains that much health, or of that score, as its turn starts",
        ("regenerates 2", "regenerates d4", "regenerates 2 STR"),
        ("regenerates 2",),
    )
    TIRELESS = (
        "fights on",
        "nothing",
        "It never saves against critical damage, so wounds put it out only at 0 STR",
        ("fights on",),
    )
    FEARLESS = (
        "fearless",
        "nothing",
        "Its side makes no morale save while it stands. One that fell due is made when it falls",
        ("fearless",),
    )
    RISING = (
        "rises once",
        "nothing",
        "The first time that wounds would put it out, it stands instead, with full health and STR",
        ("rises once",),
        ("rises once",),
    )
    QUICK = (
        "attacks",
        "times",
        "Its chosen attack is made that often at the same target, as separate blows",
        ("attacks twice", "attacks 3 times"),
    )
    AMBUSHING = (
        "ambush",
        "nothing",
        "Its side moves first, with no DEX saves, unless both sides have it or first is set",
        ("ambush",),
        ("ambush",),
    )
    STRUGGLING = (
        "struggles",
        "nothing",
        "If it can damage no foe in play, and cannot switch to one that can, it may use Struggle: "
        "d4 with no type, and recoil. Every species of the dex has this",
        ("struggles",),
    )
    STRUCK = (
        "when struck",
        "an effect",
        "Lands on the attacker after a damage die or flat damage hits, even one that Armor stops "
        "or that puts it out",
        ("when struck: d4", "when struck by melee: 30% paralyzed"),
        ("when struck: 2 damage", "when struck by melee: save or stunned"),
    )
    FALLING = (
        "when it falls",
        "an effect",
        "Lands once on each foe in play when it goes out, but not when it flees",
        ("when it falls: WIL save or out",),
        ("when it falls: save or 4 damage",),
    )
    RADIATING = (
        "each turn",
        "an effect",
        "Lands on each foe in play as its turn starts, even a turn that it then loses",
        ("each turn: 1 STR",),
        ("each turn: 1 damage",),
    )
    ENTERING = (
        "at the start",
        "an effect",
        "Lands once on each foe in play, before the first turn for which it is in play",
        ("at the start: attack -1",),
        ("at the start: save or stunned",),
    )
    # It follows from 0 WIL, and is never written.
    MINDLESS = ("mindless", None, "", ())

    def __init__(
        self,
        words: str,
        takes: Literal["kinds", "an amount", "times", "an effect", "nothing"] | None,
        meaning: str,
        in_odd: tuple[str, ...],
        in_ogres: tuple[str, ...] = (),
    ) -> None:
        self.words, self.takes = words, takes
        examples = {"odd": in_odd, "ogres": in_ogres}
        self.help = Help(meaning, **{game: some for game, some in examples.items() if some})


class Trait(NamedTuple):
    """One trait of a creature. With a `circumstance`, it holds only where that is given."""

    being: Is
    kinds: tuple[str, ...] = ()
    excepted: tuple[str, ...] = ()
    amount: Damage | None = None
    score: str = ""
    times: int = 1
    rider: "Rider | None" = None
    circumstance: str = ""

    def covers(self, kinds: Collection[str]) -> bool:
        named = any(kind in kinds for kind in self.kinds)
        return named and not any(kind in kinds for kind in self.excepted)

    @property
    def regenerates(self) -> bool:
        return self.being == Is.REGENERATING

    @property
    def wards_off_weapons(self) -> bool:
        """Whether it is an immunity or a resistance to ordinary weapons."""
        return self.being in (Is.IMMUNE, Is.RESISTANT) and self.covers({"mundane", "all"})

    def __str__(self) -> str:
        return in_circumstance(self.circumstance, self._in_words())

    def _in_words(self) -> str:
        words, kinds, excepted = self.being.words, *map(" or ".join, (self.kinds, self.excepted))
        if (self.being, self.kinds) == (Is.IMMUNE, ("all",)) and excepted:
            return f"only hurt by {excepted}"
        kinds += f" except {excepted}" if excepted else ""
        if self.rider:
            by = f" by {kinds}" if kinds not in ("", "all") else ""
            return f"{words}{by}: {self.rider.in_words}"
        if self.being.takes == "times":
            return f"{words} twice" if self.times == 2 else f"{words} {self.times} times"
        return " ".join(filter(None, [words, kinds or str(self.amount or ""), self.score]))


def in_circumstance(circumstance: str, words: str) -> str:
    """A trait or a move as a stat line has it, after any circumstance that it needs."""
    return f"if {circumstance}: {words}" if circumstance else words


FIGHTS_ON, FEARLESS, MINDLESS = Trait(Is.TIRELESS), Trait(Is.FEARLESS), Trait(Is.MINDLESS)
RISES, AMBUSH, STRUGGLES = Trait(Is.RISING), Trait(Is.AMBUSHING), Trait(Is.STRUGGLING)

TRAIT_HELP = (
    *(each.help for each in Is if each.takes),
    Help(
        "A trait or move that holds only where that word is given. Until then it is a question",
        odd=["if sunlight: weak to all", "if mounted: lance (d10)"],
        ogres=["if moonlight: regenerates 2"],
    ),
)
