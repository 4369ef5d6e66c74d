"""A rider is an ability on a move, with whom it lands on and any chance or save before it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from oddsmith.engine.contract import IF_FELLED, AbilityHelp, Effect, Reach
from oddsmith.games.abilities.ability import Ability, Help, Use, Victim, Words
from oddsmith.games.abilities.effects import ABILITY_WORDS, Afflict, Harm, Recoil, Sap, Shift
from oddsmith.games.abilities.phrases import CHANCE, Chance, chance_in_words, read_chance, read_save
from oddsmith.games.damage import Damage

_SPELLINGS = {
    "paralysed": "paralyzed",
    "defence": "defense",
    "will save": "wil save",
    "armour": "armor",
}
_RIDER = re.compile(
    rf"(?P<critical>critical(?: damage)?: ?)?"
    rf"(?:(?P<chance>{CHANCE}) |(?P<save>(?:\w+ )?save) or )?(?P<ability>.+)"
)
# The words that say whom the rider before them lands on.
ONTO = {"self": Reach.SELF, "user": Reach.SELF, "foe": Reach.FOE, "ally": Reach.ALLY}
_PLAIN_USE = Use()


class Rider(NamedTuple):
    """An ability on a move. A `save` avoids it, and a `critical` one needs its target to fall."""

    does: Ability
    onto: Reach = Reach.FOE
    save: str = ""
    chance: Chance | None = None
    critical: bool = False

    @property
    def deals_damage(self) -> bool:
        return self.does.damage is not None and self.onto == Reach.FOE and not self.critical

    @property
    def sure_damage(self) -> Damage | None:
        """Its amount, if it is only damage to a foe's health, with no chance or save."""
        return (
            self.does.amount if isinstance(self.does, Harm) and self == Rider(self.does) else None
        )

    @property
    def sure_shift(self) -> Shift | None:
        """Its change of stage, if that is what it does, with no chance or save."""
        is_sure = self == Rider(self.does, self.onto)
        return self.does if isinstance(self.does, Shift) and is_sure else None

    @property
    def likelihood(self) -> float:
        return self.chance[0] / self.chance[1] if self.chance else 1.0

    @property
    def mean_damage(self) -> float:
        """The damage that it deals a foe on average, if a save passes half of the time."""
        amount = self.does.damage.mean if self.does.damage and self.deals_damage else 0
        return amount * self.likelihood * (0.5 if self.save else 1)

    @property
    def in_words(self) -> str:
        """As a stat line has it: with whom it lands on, where that is not the usual."""
        aim = "" if self.onto == self.does.usual_reach else f", {self.onto.name.lower()}"
        return "must rest" if self == MUST_REST else f"{self}{aim}"

    def __str__(self) -> str:
        words = ["critical:"] if self.critical else []
        if self.chance:
            words.append(chance_in_words(self.chance))
        if self.save:
            words.append(f"{self.save} or")
        return " ".join([*words, str(self.does)])


MUST_REST = Rider(Afflict("stunned"), Reach.SELF)


def read_rider(text: str, words: Words) -> Rider | None:
    """A text such as "30% burned" as a rider, or None if it names no ability."""
    text = text.lower()
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    if text == "must rest" and Afflict in words.abilities:
        return MUST_REST
    if not (found := _RIDER.fullmatch(text)):
        return None
    does = next(
        filter(None, (each.read(found["ability"], words) for each in words.abilities)), None
    )
    save = read_save(found["save"], words.saves) if found["save"] else ""
    if does is None or save is None:
        return None
    chance = read_chance(found["chance"]) if found["chance"] else None
    return Rider(does, does.usual_reach, save, chance, bool(found["critical"]))


def amended_rider(rider: Rider, text: str, words: Words) -> Rider | None:
    """A rider with the detail that follows it, such as `self` or `d4 each turn`, if it is one."""
    text = text.lower()
    if text in ONTO:
        return rider._replace(onto=ONTO[text])
    found = re.fullmatch(r"(.+) (?:each|every|per|a) (?:turn|round)", text)
    hurt = found and (Harm.read(found[1], words) or Sap.read(found[1], words))
    if not (hurt and isinstance(rider.does, Afflict)):
        return None
    return rider._replace(does=replace(rider.does, each_turn=hurt))


def effects_of(riders: Iterable[Rider], use: Use = _PLAIN_USE) -> tuple[Effect, ...]:
    """The effects that land these riders, each after its chance or save.

    They come as written, except that drain and then recoil are first, and what is critical last.
    """
    effects: list[Effect] = []
    for rider in sorted(riders, key=_order):
        if (effect := rider.does.effect(use, rider.onto)) is None:
            continue
        if rider.critical and IF_FELLED not in effects:
            effects.append(IF_FELLED)
        if rider.chance:
            effects.append(Effect("by_chance", rider.chance))
        if rider.save:
            effects.append(Effect("save_against", rider.save))
        effects.append(effect)
    return tuple(effects)


def _order(rider: Rider) -> tuple[bool, bool, bool]:
    return rider.critical, not rider.does.follows_damage, isinstance(rider.does, Recoil)


def worth_of(riders: Iterable[Rider], victim: Victim, use: Use = _PLAIN_USE) -> float:
    """Roughly the harm that these riders do a creature, given their chances and its saves."""
    harm = 0.0
    for rider in riders:
        if not rider.critical:
            lands = rider.likelihood * (1 - victim.passes(rider.save) if rider.save else 1)
            harm += lands * rider.does.worth(victim, use, rider.onto)
    return harm


# The help of each word, and of the phrases that can go with any of them.
RIDER_HELP = (
    *(each.help for each in ABILITY_WORDS),
    Help(
        "Damage on each of the bearer's turns, with no Armor, in place of that condition's own",
        odd=["coil (d6, DEX save or held, d4 each turn)", "latch (held, 1 STR each turn)"],
        ogres=["snare (level 2, save or held, 2 each turn)"],
    ),
    Help(
        "A pass avoids the one effect after it",
        odd=["wail (blast, WIL save or out)", "breath (DEX save or d12 STR)"],
    ),
    Help(
        "A chance of the one effect that follows: a d100 at or under 30, or a 1 on a d6",
        odd=["scald (d10, 30% burned)", "bash (d6, 1 in 6 stunned)"],
        ogres=["flare (level 1, 30% blinded)"],
    ),
    Help(
        "Happens when this move puts the target out by its STR save. It decides whether the "
        "target dies",
        odd=["claws (d8, critical: d6 STR)", "critical: dead"],
    ),
    Help("The user is stunned", odd=["beam (d12, must rest)"]),
    Help(
        "Limited. A short rest does not restore uses; a week does",
        odd=["bomb (d10, once)", "dart (d6, 3 uses)"],
        ogres=["bolt (level 2, 8 damage, once)"],
    ),
)


def help_for(game: str, helps: Iterable[Help]) -> tuple[AbilityHelp, ...]:
    """The help lines of those words that a game has, for its `Game.ability_help`."""
    return tuple(AbilityHelp(it.examples[game], it.meaning) for it in helps if game in it.examples)
