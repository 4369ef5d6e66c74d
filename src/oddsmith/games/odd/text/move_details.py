"""What stands in a move's brackets: `d8, silver, 30% burned, critical: dead, once`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from oddsmith.errors import UnreadableError
from oddsmith.games.abilities.ability import Words
from oddsmith.games.abilities.effects import ABILITY_WORDS
from oddsmith.games.abilities.phrases import read_uses_left, uses_in_words
from oddsmith.games.abilities.riders import Rider, amended_rider, read_rider
from oddsmith.games.damage import DAMAGE, Damage, read_damage
from oddsmith.games.odd.creature import SAVES, SCORES, Move, new_move
from oddsmith.games.odd.dex.facts import is_a_dex_move
from oddsmith.games.odd.rules.kinds import tags_of
from oddsmith.games.odd.signatures import OddRules
from oddsmith.words import is_slip_for, quoted

ROLLED = re.compile(
    rf"(?:(\d+) ?x ?)?({DAMAGE})(?: ?x ?(\d+))?(?![\w.%])\s*(?:damage|dmg)?(.*)", re.I
)
# A larger number by itself is more likely a slip, a price or a page.
MOST_BARE_DAMAGE = 20

_FLAGS = {
    "blast": ("blast", True),
    "ignores armor": ("ignores_armor", True),
    "enhanced": ("enhanced", True),
    "impaired": ("impaired", True),
    "unusable": ("usable", False),
}
# In "STR save, poisoned", we cannot tell what the save guards against, so neither is counted.
_A_LOOSE_GUARD = re.compile(r"(?:\w+ )?saves?|\d+ ?%|\d+ in \d+|(?:if|unless|when|on a) .*", re.I)
_A_RANGE = re.compile(r"^(?:\d\S* (?:\w+ )?|long )?range(?::? \d.*)?$")
_NO_SLIPS = (
    "charged",
    "buried",
    "burner",
    "slivers",
    "flashing",
    "smashing",
    "splashing",
    "slashed",
    "blurt",
    "range",
)


def words_of(rules: OddRules) -> Words:
    kinds = (*rules.options.type_chart, *tags_of(rules))
    return Words(ABILITY_WORDS, rules.conditions(), SCORES, SAVES, kinds=kinds)


class Details:
    """A move, as its details are read one by one. `extras` are those that are no rule."""

    def __init__(self, name: str, copies: int, rules: OddRules) -> None:
        self._name, self._copies, self._rules = name, copies, rules
        self._words = words_of(rules)
        self._damage: Damage | None = None
        self._type, self._flat, self._uses, self._spent = "", 0, 0, 0
        self._tags: list[str] = []
        self._flags: dict[str, bool] = {}
        self._riders: list[Rider] = []
        self.extras: list[str] = []

    def move(self) -> Move | None:
        """The move that was read, or None if its details do nothing."""
        if any(_A_LOOSE_GUARD.fullmatch(extra) for extra in self.extras):
            self._leave_out_riders()
        if not (self._damage or self._flat or self._riders or "usable" in self._flags):
            return None
        move = new_move(
            self._name,
            self._damage,
            self._type,
            riders=tuple(self._riders),
            tags=tuple(dict.fromkeys(self._tags)),
            flat=self._flat,
            is_from_the_dex=bool(self._type) and is_a_dex_move(self._name, self._type),
            uses=self._uses if self._damage else self._uses * self._copies,
            **self._flags,
        )
        return replace(move, spent=self._spent) if self._spent else move

    def read(self, detail: str) -> None:
        if self._riders and (amended := amended_rider(self._riders[-1], detail, self._words)):
            self._riders[-1] = amended
            return
        rider = read_rider(detail, self._words)
        amount = rider.sure_damage if rider else None
        if not (self._damage or self._flat) and (amount or not rider):
            if rolled := ROLLED.fullmatch(detail):
                self._take_damage(rolled)
                detail = rolled[4].strip()
                rider = read_rider(detail, self._words)
            elif amount and (amount.bonus <= MOST_BARE_DAMAGE or not detail.isdecimal()):
                self._flat = amount.bonus
                return
        if rider and not rider.sure_damage:
            self._riders.append(rider)
        elif detail and not self._take_word(_plain(detail)):
            self._check_for_slips(_plain(detail))
            self.extras.append(detail)

    def _leave_out_riders(self) -> None:
        guarded = [r for r in self._riders if not (r.sure_shift or r.does.follows_damage)]
        self.extras += map(str, guarded)
        self._riders = [rider for rider in self._riders if rider not in guarded]

    def _take_damage(self, rolled: re.Match[str]) -> None:
        times = int(rolled[1] or rolled[3] or self._copies)
        if len(read_damage(rolled[2]).throws) == times:
            times = 1  # "2 x claws (d6+d6)" says it twice
        self._damage = read_damage(rolled[2], times)

    def _take_word(self, word: str) -> bool:
        if word in _FLAGS:
            self._flags.update([_FLAGS[word]])
        elif word.startswith("ignores armor and "):
            self._flags.update([_FLAGS["ignores armor"]])
            self.extras.append(f"ignores {word.partition(' and ')[2].upper()}")
        elif word in self._rules.options.type_chart and not self._type:
            self._type = word
        elif word in tags_of(self._rules):
            self._tags.append(word)
        elif uses := read_uses_left(word):
            self._uses, self._spent = uses
        else:
            return False
        return True

    def _check_for_slips(self, detail: str) -> None:
        if not self._damage and re.fullmatch(r"\d*d(?:[\d.]\S*|[^a-z\s]*|[a-z]?)", detail):
            raise UnreadableError(
                f"{quoted(detail)} in {self._name} is not a die. Write it like d8."
            )
        known = [*self._words.conditions, *tags_of(self._rules), "recoil", "critical", "heals"]
        for word in re.findall(r"[a-z]{5,}", detail):
            for right in () if word in (*known, *_NO_SLIPS, "health") else known:
                if word[:2] == right[:2] and is_slip_for(word, right) and word != f"{right}s":
                    raise UnreadableError(
                        f"In {self._name}, {quoted(word)} is no word of the rules. "
                        f"Did you mean {quoted(detail.replace(word, right))}?"
                    )


def _plain(detail: str) -> str:
    word = detail.lower().replace("armour", "armor")
    word = _A_RANGE.sub("ranged", word.replace("bludgeoning", "blunt"))
    return word.replace("ignore ", "ignores ").replace("ignoring ", "ignores ")


def details_of(move: Move) -> Iterator[str]:
    if move.flat:
        yield str(move.flat) if move.flat <= MOST_BARE_DAMAGE else f"{move.flat} damage"
    yield from (str(detail) for detail in (move.damage, move.type, *move.tags) if detail)
    flags = [word for word, (flag, value) in _FLAGS.items() if getattr(move, flag) == value]
    riders = [rider.in_words for rider in move.riders]
    # "attack -1, blast" reads well, but in "poisoned, blast" the blast would seem an afterthought.
    yield from riders + flags if all(rider.sure_shift for rider in move.riders) else flags + riders
    if move.uses:
        yield uses_in_words(move.uses, move.spent)
