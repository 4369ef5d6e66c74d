"""Each thing that a move can do besides its damage, declared once. All of it is our ruling."""

import re
from dataclasses import dataclass
from math import ceil
from typing import Self

from oddsmith.engine.contract import Effect, Reach
from oddsmith.errors import within
from oddsmith.games.abilities.ability import Ability, Help, Use, Victim, Words
from oddsmith.games.abilities.condition_table import OTHER_NAMES
from oddsmith.games.abilities.conditions import Affliction
from oddsmith.games.abilities.phrases import Ending, ending_in_words, read_ending
from oddsmith.games.damage import AMOUNT, Damage, read_amount

_MOST_TURNS_AHEAD = 4
# The shares of a blow that a boost adds to it, and that a stage is worth over a fight.
_A_BOOST, _A_STAGE = 0.25, 0.3
# Any wound may put a creature out, so a point of a score counts for less than one of health.
_A_POINT = 1 / 3


@dataclass(frozen=True)
class Harm(Ability):
    amount: Damage

    help = Help(
        "Damage that boosts and accuracy do not change. Armor counts",
        odd=["thorn (2)", "ram (25 damage)", "spit (DEX save or d8 damage)"],
        ogres=["dart (level 1, 5 damage)"],
    )

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        found = re.fullmatch(rf"({AMOUNT})(?: (?:{'|'.join(words.health)}))?(?: damage)?", text)
        return cls(read_amount(found[1])) if found else None

    def __str__(self) -> str:
        return f"{self.amount} damage"

    def effect(self, use: Use, onto: Reach) -> Effect:
        return Effect(use.strike, self.amount)

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        return self.amount.mean

    @property
    def damage(self) -> Damage:
        return self.amount


@dataclass(frozen=True)
class Sap(Ability):
    score: str
    amount: Damage

    help = Help(
        "Direct damage, past HP and Armor. It is never boosted and cannot miss. Lost STR calls "
        "for the usual save",
        odd=["clap (4 STR)", "leech (d4 WIL)"],
    )

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        found = re.fullmatch(rf"({AMOUNT}) (\w+)(?: damage)?", text)
        if not found or found[2].upper() not in words.scores:
            return None
        return cls(found[2].upper(), read_amount(found[1]))

    def __str__(self) -> str:
        return f"{self.amount} {self.score}"

    def effect(self, use: Use, onto: Reach) -> Effect:
        return Effect("sap", (self.score, self.amount))

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        (now, _), loss = victim.scores[self.score], self.amount.mean
        if self.score == "STR" and victim.stands:
            stands = victim.stands(round(now - loss)) if loss < now else 0
            return loss * _A_POINT + (1 - stands) * victim.life
        return victim.life * min(1, loss / max(1, now))

    @property
    def damage(self) -> Damage:
        return self.amount


@dataclass(frozen=True)
class Afflict(Ability):
    """`ends` and its damage `each_turn` are None where the table of conditions decides."""

    condition: str
    ends: Ending | None = None
    each_turn: Harm | Sap | None = None

    help = Help(
        "A condition, perhaps with its own ending",
        odd=[
            "sting (d6, poisoned)",
            "spores (asleep for 2 turns)",
            "song (charmed until WIL save)",
            "bash (d6, stunned for d4 turns)",
        ],
        ogres=["hold (level 2, stunned for 2 turns)"],
    )

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        found = re.fullmatch(r"(\w+)(?: (?:for|until) (.+))?", text)
        if not found:
            return None
        name = found[1] if found[1] in words.conditions else OTHER_NAMES.get(found[1], "")
        ends = read_ending(found[2], words.saves) if found[2] else None
        return (
            cls(name, ends)
            if name in words.conditions and (ends is not None or not found[2])
            else None
        )

    def __str__(self) -> str:
        ending = "" if self.ends is None else f" {ending_in_words(self.ends)}"
        hurt = self.each_turn.amount if isinstance(self.each_turn, Harm) else self.each_turn
        return self.condition + ending + (f", {hurt} each turn" if hurt else "")

    def ending(self, use: Use) -> Ending:
        return use.conditions[self.condition].ends if self.ends is None else self.ends

    def effect(self, use: Use, onto: Reach) -> Effect:
        ends = self.ending(use)
        is_new = bool(ends) and onto != Reach.FOE
        return Effect("afflict", Affliction(self.condition, ends, is_new, self.grip))

    @property
    def grip(self) -> Effect | None:
        """What lands on each of the bearer's turns, with no Armor, if the move says."""
        return self.each_turn.effect(Use(strike="pierce"), Reach.FOE) if self.each_turn else None

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        if self.condition not in victim.conditions:
            return self._worth_if_new(victim, use, onto)
        # Or it would always find somebody fresh to hinder, and never use the time that it gains.
        return -self._worth_if_new(victim, use, onto) if use.only_hinders else 0.0

    def _worth_if_new(self, victim: Victim, use: Use, onto: Reach) -> float:
        condition, ends = use.conditions[self.condition], self.ending(use)
        if isinstance(ends, str):
            turns = 1 / victim.passes(ends)
        else:
            turns = ends.mean if isinstance(ends, Damage) else ends or _MOST_TURNS_AHEAD
        if onto == Reach.FOE:
            turns = min(turns, max(1, victim.life / victim.usual_blow))
        lost = condition.loses_turn[0] / condition.loses_turn[1] if condition.loses_turn else 0
        a_blow = (victim.menace + victim.usual_blow) / 2
        hurt = self.each_turn.amount.mean if self.each_turn else condition.damage
        a_turn = hurt + (lost - _A_BOOST * condition.boost) * a_blow
        return min(turns, _MOST_TURNS_AHEAD) * a_turn


@dataclass(frozen=True)
class Shift(Ability):
    stat: str
    by: int

    help = Help(
        "Moves an attack or defense stage, lowers accuracy, or raises evasion",
        odd=["growl (attack -1)", "harden (defense +1)", "sand (accuracy -1)"],
    )

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        found = re.fullmatch(r"(attack|defense|accuracy|evasion) ?([-+]) ?(\d{1,3})", text)
        if not found or (found[1], found[2]) in (("accuracy", "+"), ("evasion", "-")):
            return None
        size = within(int(found[3]), 1, 40, f"The size of '{text}'")
        return cls(found[1], size if found[2] == "+" else -size)

    def __str__(self) -> str:
        return f"{self.stat} {self.by:+}"

    def effect(self, use: Use, onto: Reach) -> Effect:
        if self.stat == "accuracy":
            return Effect("lower_accuracy", -self.by)
        return Effect("raise_evasion" if self.stat == "evasion" else f"shift_{self.stat}", self.by)

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        return -_A_STAGE * victim.usual_blow * self.by

    @property
    def usual_reach(self) -> Reach:
        return Reach.SELF if self.by > 0 else Reach.FOE


@dataclass(frozen=True)
class Dent(Ability):
    by: int

    help = Help(
        "After the damage, the target's Armor falls for the fight, to 0 at least",
        odd=["bite (d6, armor -1)"],
    )

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        found = re.fullmatch(r"armor ?- ?(\d{1,3})", text)
        return cls(within(int(found[1]), 1, 100, f"The size of '{text}'")) if found else None

    def __str__(self) -> str:
        return f"armor -{self.by}"

    def effect(self, use: Use, onto: Reach) -> Effect:
        return Effect("dent", self.by)

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        blows_to_come = min(_MOST_TURNS_AHEAD, victim.life / victim.usual_blow)
        return min(self.by, victim.armor) * blows_to_come


class Out(Ability):
    word = "out"
    help = Help(
        "The target is out of the fight, alive. It is a casualty for morale",
        odd=["gaze (out)"],
        ogres=["banish (level 3, save or out)"],
    )

    def effect(self, use: Use, onto: Reach) -> Effect:
        return Effect("put_out", None)

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        return victim.life + victim.overkill


class Dead(Out):
    word = "dead"
    help = Help(
        "The target is dead",
        odd=["doom (dead)"],
    )

    def effect(self, use: Use, onto: Reach) -> Effect:
        return Effect("kill", None)


@dataclass(frozen=True)
class Heal(Ability):
    """With no `score`, it heals HP or Vitality."""

    amount: Damage
    score: str = ""

    help = Help(
        "Restores health or a score, never past its full value. An ally is any of the side who "
        "stands, itself included",
        odd=["potion (heals d6)", "mend (heals d4 STR, ally)"],
        ogres=["mend (level 2, heals 6, ally)"],
    )

    @classmethod
    def read(cls, text: str, words: Words) -> Self | None:
        if not (found := re.fullmatch(rf"heals? ({AMOUNT})(?: (\w+))?", text)):
            return None
        score = "" if found[2] in (None, *words.health) else found[2].upper()
        return cls(read_amount(found[1]), score) if not score or score in words.scores else None

    def __str__(self) -> str:
        return f"heals {self.amount} {self.score}".strip()

    def effect(self, use: Use, onto: Reach) -> Effect:
        if self.score:
            return Effect("restore", (self.score, self.amount))
        return Effect("heal", self.amount)

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        if not self.score:
            return -min(self.amount.mean, victim.lost)
        now, full = victim.scores[self.score]
        return -min(self.amount.mean, max(0, full - now)) * _A_POINT

    @property
    def usual_reach(self) -> Reach:
        return Reach.SELF


class Drain(Ability):
    word, follows_damage = "drain", True
    help = Help(
        "The user regains half the damage after Armor, rounded up, over all its targets",
        odd=["bite (d6, drain)"],
        ogres=["leech (level 2, 4 damage, drain)"],
    )

    def effect(self, use: Use, onto: Reach) -> Effect | None:
        return Effect("heal", Damage((), ceil(use.harm / 2))) if use.harm else None

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        return -min(use.harm / 2, victim.lost)


class Recoil(Ability):
    word, follows_damage = "recoil", True
    help = Help(
        "The user is wounded for a third of that damage, rounded down, with no Armor",
        odd=["tackle (d12, recoil)"],
        ogres=["blaze (level 2, 9 damage, recoil)"],
    )

    def effect(self, use: Use, onto: Reach) -> Effect | None:
        return Effect(use.wound, int(use.harm) // 3) if use.harm >= 3 else None

    def worth(self, victim: Victim, use: Use, onto: Reach) -> float:
        return use.harm / 3


ABILITY_WORDS = (Harm, Sap, Afflict, Shift, Dent, Out, Dead, Heal, Drain, Recoil)
