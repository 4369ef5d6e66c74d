"""Shut-outs, in which an attack can never hit again, and the smallest change that ends them."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from oddsmith.chance.enumerator import chance_of, outcomes
from oddsmith.engine import acts
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Side
from oddsmith.games.abilities.effects import Shift
from oddsmith.games.abilities.riders import Rider, effects_of
from oddsmith.games.damage import Damage, die
from oddsmith.games.odd.creature import Creature, Parts, new_move
from oddsmith.games.odd.rules.accuracy import chain_of
from oddsmith.games.odd.rules.boosts import SIZES
from oddsmith.games.odd.rules.one_attack import OneAttack
from oddsmith.games.odd.signatures import OddRules
from oddsmith.playtests.oddish.cast import Match
from oddsmith.playtests.oddish.matches import READINGS, TIES, Arena, FightOdds, Figure, mean
from oddsmith.studies.search import Miss, Search, by_number_changed

# What having the move must add to its user's chance: one fight in twenty.
WORTH_USING = 0.05
_CHAINS, _CAPS = ("accuracy_chain", "evasion_chain"), (3, 4, 6, 8)


class HitChances(NamedTuple):
    """An attack's chance of being shut out for good, and its chance to hit, all told."""

    shut_out: Fraction
    hit: Fraction


def hindered(rules: OddRules, damage: Damage, steps: int, effect: str = "accuracy") -> HitChances:
    """An attack's chances after `steps` of lowered accuracy, or of its target's evasion."""
    fresh, attack = rules.start(Creature(hp=1), Side.A), new_move("attack", damage)
    is_accuracy = effect == "accuracy"
    shifting = effects_of([Rider(Shift(effect, -steps if is_accuracy else steps))])

    def can_hit(shifted: Parts) -> bool:
        pair = (shifted, fresh) if is_accuracy else (fresh, shifted)
        return any(blow.on_target for blow, _ in chances_of(rules).prospect(attack, *pair).blows)

    after = outcomes(lambda dice: acts.land(rules, shifting, fresh, dice)[0])
    one = OneAttack(damage, accuracy=steps) if is_accuracy else OneAttack(damage, evasion=steps)
    return HitChances(
        sum((chance for parts, chance in after.items() if not can_hit(parts)), Fraction()),
        chance_of(lambda dice: one.roll(rules, dice)[0]),
    )


def at_worst(rules: OddRules, damage: Damage) -> HitChances:
    """An attack's highest chance of a shut-out, and lowest to hit, at any step of either chain."""
    found = [
        hindered(rules, damage, steps + 1, effect)
        for effect in ("accuracy", "evasion")
        for steps in range(len(chain_of(rules, effect)))
    ]
    return HitChances(
        max((each.shut_out for each in found), default=Fraction(0)),
        min((each.hit for each in found), default=Fraction(1)),
    )


def weakest_attack(rules: OddRules, creatures: Iterable[Creature]) -> Damage:
    """The damage with the lowest top roll, once penalties have shrunk the dice all they can."""
    moves = (move for each in creatures for move in rules.moves(each) if move.usable)
    rolled = dict.fromkeys(move.damage for move in moves if move.damage)
    shrunk = [rules.boosted(damage, -len(SIZES)).damage for damage in rolled]
    return min([*rolled, *shrunk], key=lambda damage: damage.highest, default=die(SIZES[0]))


class Edit(NamedTuple):
    """A change to one rule of the post."""

    words: str
    options: dict[str, object]


class Played(NamedTuple):
    """A change's effect, as means over the duels. `worth` is what the move adds to its user.

    `moved` is how far the user's share of wins is from that under the rules in force.
    """

    worth: Figure
    moved: Figure
    stalemate: Figure
    fights: list[FightOdds]


class Candidate(NamedTuple):
    """One change to the rules. `played` is None if it leaves shut-outs."""

    edits: tuple[Edit, ...]
    weakest: HitChances
    played: Played | None

    @property
    def options(self) -> dict[str, object]:
        return _options(self.edits)

    @property
    def qualifies(self) -> bool:
        if self.weakest.shut_out or not self.played:
            return False
        return self.played.worth.value - self.played.worth.margin >= WORTH_USING


class ChangesTried(NamedTuple):
    """What the search `tried`: no change first, and then the smallest changes."""

    duels: Sequence[Match]
    weakest: Damage
    tried: list[Candidate]

    @property
    def best(self) -> Candidate | None:
        return next((each for each in self.tried if each.qualifies), None)


def search(arena: Arena, duels: Sequence[Match], weakest: Damage) -> ChangesTried:
    """Try no change, then every change to one rule, to two and to three, until one qualifies."""
    tried: dict[tuple[str, ...], Candidate] = {}
    edits = _edits(arena.rules)
    by_words = {edit.words: edit for some in edits for edit in some}

    def judge(changes: Sequence[tuple[str, ...]], look: int) -> Iterator[Miss]:
        for change in changes:
            made = tuple(by_words[words] for words in change)
            worst, played = at_worst(arena.changed(**_options(made)), weakest), None
            if not (made and worst.shut_out):
                arena.expect(3 * len(duels))
                played = _played(arena, duels, made)
            tried[change] = Candidate(made, worst, played)
            yield Miss(float(not tried[change].qualifies))

    Search(judge).smallest(by_number_changed([[edit.words for edit in some] for some in edits]))
    return ChangesTried(duels, weakest, sorted(tried.values(), key=_size))


def _size(candidate: Candidate) -> tuple[int, float]:
    """A sort key for changes, rounded so that a solver's last digits cannot decide a tie."""
    return len(candidate.edits), round(candidate.played.moved.value, 6) if candidate.played else 1


def _played(arena: Arena, duels: Sequence[Match], edits: Sequence[Edit]) -> Played:
    options = _options(edits)
    fights = [arena.fight(match, **options) for match in duels]
    without = [arena.fight(match.without_the_move(), **options) for match in duels]
    before = [arena.fight(match) for match in duels]
    moves = [now.share.less(was.share) for now, was in zip(fights, before, strict=True)]
    return Played(
        worth=mean([a.share.less(b.share) for a, b in zip(fights, without, strict=True)]),
        moved=mean([Figure(abs(value), margin) for value, margin in moves]) if edits else Figure(0),
        stalemate=mean([each.stalemate for each in fights]),
        fights=[*fights, *without],
    )


def _options(edits: Sequence[Edit]) -> dict[str, object]:
    return {name: value for edit in edits for name, value in edit.options.items()}


def _edits(rules: OddRules) -> list[list[Edit]]:
    """For each of three rules, the ways in which it could differ from the one in force."""
    ties = ("make a tie miss", "let a tie hit")
    readings = (
        "roll each die once and record the result",
        "roll the latest die at each attack",
        "roll the whole chain at each attack",
    )
    found = (
        [Edit(words, {"miss": each}) for words, each in zip(ties, TIES, strict=True)],
        [Edit(words, {"threshold": each}) for words, each in zip(readings, READINGS, strict=True)],
        _edits_of_the_dice(rules),
    )
    return [_real_changes(rules, edits) for edits in found]


def _edits_of_the_dice(rules: OddRules) -> list[Edit]:
    """The changes to the dice of both chains, since the post has evasion work as accuracy does."""
    chains: dict[str, tuple[int, ...]] = {name: getattr(rules.options, name) for name in _CHAINS}
    posts = {name: rules.option(name).value_of(rules.option(name).default) for name in _CHAINS}
    return [
        Edit("go back to the post's dice", {**posts}),
        *(
            Edit(
                f"use no die above a d{cap} in a chain",
                {name: tuple(min(sides, cap) for sides in chain) for name, chain in chains.items()},
            )
            for cap in _CAPS
        ),
        *(
            Edit(f"allow only {words}", {name: chain[:steps] for name, chain in chains.items()})
            for steps, words in enumerate(("one step", "two steps", "three steps"), 1)
        ),
        Edit(
            "skip the first die of a chain",
            {name: (*chain[1:], *chain[-1:]) for name, chain in chains.items()},
        ),
    ]


def _real_changes(rules: OddRules, edits: Sequence[Edit]) -> list[Edit]:
    found: list[Edit] = []
    for words, options in edits:
        news = {name: new for name, new in options.items() if getattr(rules.options, name) != new}
        if news and all(news != each.options for each in found):
            found.append(Edit(words, news))
    return found
