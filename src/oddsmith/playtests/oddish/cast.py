"""Who fights whom in the playtest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Reach, Side
from oddsmith.engine.fight import Member, distinct_names
from oddsmith.games.abilities.effects import Shift
from oddsmith.games.abilities.riders import Rider
from oddsmith.games.odd.creature import Creature, Move, new_move
from oddsmith.games.odd.signatures import OddRules
from oddsmith.rosters.odd import dex

EXTRA_HP = (0, 3, 6, 9, 12)
LONG = EXTRA_HP[-1]
DEX_LEVELS = (10, 30)
_LENGTHS = (("HP as listed", 0), (f"{LONG} more HP each", LONG))
_MOST_TRICKS, _PARTY = 4, 3
_SAND = new_move("sand attack", riders=(Rider(Shift("accuracy", -1)),))
_DOUBLE_TEAM = new_move("double team", riders=(Rider(Shift("evasion", 1), Reach.SELF),))

# Between them they flinch, burn, poison and drain. Few moves each keep the duels quick to solve.
_DEX_DUELS = (
    ("Pidgeotto: Gust, Quick Attack, Sand Attack", "Charmeleon: Ember, Scratch"),
    ("Sandslash: Slash, Poison Sting, Sand Attack", "Wartortle: Water Gun, Bite"),
    ("Eevee: Tackle, Bite, Sand Attack", "Gloom: Mega Drain, Poison Powder"),
)


class Match(NamedTuple):
    """A fight in which `users` have an accuracy or evasion move. They are side B, and go first."""

    name: str
    users: tuple[Creature, ...]
    foes: tuple[Creature, ...]

    def without_the_move(self) -> "Match":
        """The fight with the users' move taken away; from both sides, if they are alike."""
        users = tuple(map(_without_tricks, self.users))
        return Match(self.name, users, users if self.foes == self.users else self.foes)


class Trick(NamedTuple):
    """A creature with an accuracy or evasion move, and its foe."""

    user: Creature
    move: Move
    foe: Creature
    is_lent: bool = False

    @property
    def name(self) -> str:
        return f"{self.user.name}'s {self.move.name}"

    def with_extra_hp(self, extra: int) -> "Trick":
        return self._replace(user=_hardier(self.user, extra), foe=_hardier(self.foe, extra))

    def duel(self, extra: int) -> Match:
        user, _, foe, _ = self.with_extra_hp(extra)
        return Match(f"{user.hp} HP against {foe.hp}", (user,), (foe,))


def distinct_creatures(members: Sequence[Member]) -> list[Creature]:
    """The distinct creatures, without head counts or teams, each under a name of its own."""
    found = list(dict.fromkeys(replace(each.creature, head_count=None) for each in members))
    names = distinct_names([each.name or "Unnamed" for each in found])
    return [replace(each, name=name) for each, name in zip(found, names, strict=True)]


def tricks_of(rules: OddRules, creatures: Sequence[Creature]) -> list[Trick]:
    """The accuracy and evasion moves to try. The first lowers accuracy, and is lent if need be."""

    def lent(move: Move) -> Trick:
        owner = creatures[:2][-1]
        user = replace(owner, moves=(*owner.moves, move))
        return Trick(user, move, _foe_for(rules, owner, creatures), is_lent=True)

    # Each further move multiplies the states of a duel.
    simplest_first = sorted(creatures, key=lambda each: len(each.moves))
    owned = [(user, move) for user in simplest_first for move in filter(_is_trick, user.moves)]
    lead = [(user, move) for user, move in owned if _lowers_accuracy(move)][:1]
    chosen = list(dict.fromkeys([*lead, *owned]))[:_MOST_TRICKS]
    found = [Trick(user, move, _foe_for(rules, user, creatures)) for user, move in chosen]
    return found if lead else [lent(_SAND), *(found or [lent(_DOUBLE_TEAM)])]


def parties(tricks: Sequence[Trick], creatures: Sequence[Creature]) -> list[Match]:
    """Three who lower accuracy meet three others, in a short fight and a long one."""
    users, others = _sand_throwers(tricks), _others(tricks, creatures)
    return [Match(name, _party(users, extra), _party(others, extra)) for name, extra in _LENGTHS]


def bosses(tricks: Sequence[Trick], creatures: Sequence[Creature]) -> list[Match]:
    """Three who lower accuracy meet one foe that only attacks, and has twice their total HP."""
    boss = max(_others(tricks, creatures), key=lambda each: each.hp)
    boss = replace(boss, moves=tuple(move for move in boss.moves if move.attack))
    return [
        Match(name, users, (replace(boss, hp=2 * sum(each.hp for each in users)),))
        for name, users, _ in parties(tricks, creatures)
    ]


def twins(tricks: Sequence[Trick]) -> list[Match]:
    """Fights between like sides that both have the move. The longest duels are too slow."""
    users = [_hardier(tricks[0].user, extra) for extra in EXTRA_HP[:3]]
    party = _party(_sand_throwers(tricks), LONG)
    return [
        *(Match(f"Duel, {user.hp} HP each", (user,), (user,)) for user in users),
        Match(f"Three a side, {LONG} more HP each", party, party),
    ]


def dex_duels(rules: OddRules, level: int) -> list[Match]:
    def species(line: str) -> Creature:
        name, moves = line.split(": ")
        return rules.as_played(
            dex.converted(rules, dex.species_named(name), moves.split(", "), level)
        )

    pairs = [(species(user), species(foe)) for user, foe in _DEX_DUELS]
    return [
        Match(f"Level {level}: {user.name} against {foe.name}", (user,), (foe,))
        for user, foe in pairs
    ]


def dex_parties(rules: OddRules) -> list[Match]:
    """The dex duels' six species in one fight at each level, and once with no abilities."""

    def all_six(rules: OddRules, level: int, remark: str = "") -> Match:
        duels = dex_duels(rules, level)
        users, foes = tuple(each.users[0] for each in duels), tuple(each.foes[0] for each in duels)
        return Match(f"Level {level}{remark}", users, foes)

    found = [all_six(rules, level) for level in DEX_LEVELS]
    if rules.options.abilities == "on":
        plain = rules.with_options({"abilities": "off"})
        found.append(all_six(plain, DEX_LEVELS[-1], ", no abilities"))
    return found


def _sand_throwers(tricks: Sequence[Trick]) -> list[Creature]:
    return [each.user for each in tricks if _lowers_accuracy(each.move)]


def _others(tricks: Sequence[Trick], creatures: Sequence[Creature]) -> list[Creature]:
    names = {user.name for user in _sand_throwers(tricks)}
    return [tricks[0].foe, *(each for each in creatures if each.name not in names)]


def _party(creatures: Sequence[Creature], extra: int) -> tuple[Creature, ...]:
    return tuple(_hardier(each, extra) for each in islice(cycle(dict.fromkeys(creatures)), _PARTY))


def _foe_for(rules: OddRules, user: Creature, creatures: Sequence[Creature]) -> Creature:
    """The first other creature that can hurt the user and be hurt by it; or else the first."""

    def can_hurt(actor: Creature, target: Creature) -> bool:
        pair = rules.start(actor, Side.A), rules.start(target, Side.B)
        moves = (move for move in rules.moves(actor) if move.attack and move.usable)
        return any(chances_of(rules).prospect(move, *pair).harm for move in moves)

    others = [each for each in creatures if each.name != user.name]
    others = others or [replace(_without_tricks(user), name=f"Plain {user.name}")]
    return next((foe for foe in others if can_hurt(foe, user) and can_hurt(user, foe)), others[0])


def _shifts(move: Move) -> dict[str, Reach]:
    """The stats that a move is sure to shift, and whose, unless it is more than a plain move."""
    riders = () if move.is_an_ability else move.riders
    return {rider.sure_shift.stat: rider.onto for rider in riders if rider.sure_shift}


def _lowers_accuracy(move: Move) -> bool:
    return _shifts(move).get("accuracy") == Reach.FOE


def _is_trick(move: Move) -> bool:
    evades = "evasion" in _shifts(move)
    return (evades or _lowers_accuracy(move)) and move.usable and not move.attack


def _without_tricks(creature: Creature) -> Creature:
    return replace(creature, moves=tuple(move for move in creature.moves if not _is_trick(move)))


def _hardier(creature: Creature, extra: int) -> Creature:
    return replace(creature, hp=creature.hp + extra)
