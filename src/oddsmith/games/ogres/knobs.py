"""What `tune` may change about a creature of O.G.R.E.S."""

from collections.abc import Iterator
from dataclasses import replace

from oddsmith.engine.contract import ROUND_AMOUNTS, Knob
from oddsmith.games.ogres.character import Character
from oddsmith.games.ogres.signatures import OgresRules

_ARMOR_CLASSES, _BONUSES, _DAMAGE, _ATTACKS = range(-3, 10), range(15), range(7), range(1, 5)


def knobs(character: Character, rules: OgresRules) -> Iterator[Knob]:
    """Its Vitality and AC, and the bonus, damage and number of its first attack."""
    vitality, ac = character.vitality, character.ac
    yield Knob(
        "Vitality", vitality, ROUND_AMOUNTS, "{} Vitality", lambda it, n: replace(it, vitality=n)
    )
    yield Knob("AC", ac, _ARMOR_CLASSES, "AC {}", lambda it, n: replace(it, ac=n))
    for main in character.attacks[:1]:
        yield Knob("attack", main.bonus, _BONUSES, "attack {:+}", _with_bonus)
        yield Knob("damage", main.damage, _DAMAGE, "damage {:+}", _with_damage)
        yield Knob("attacks", main.times, _ATTACKS, "{} attacks", _with_attacks)


def _with_bonus(character: Character, bonus: int) -> Character:
    """Any other attacks move by as much as the first."""
    by = bonus - character.attacks[0].bonus
    attacks = (replace(each, bonus=each.bonus + by) for each in character.attacks)
    return replace(character, attacks=tuple(attacks))


def _with_damage(character: Character, damage: int) -> Character:
    by = damage - character.attacks[0].damage
    attacks = (replace(each, damage=each.damage + by) for each in character.attacks)
    return replace(character, attacks=tuple(attacks))


def _with_attacks(character: Character, times: int) -> Character:
    return replace(character, attacks=tuple(replace(it, times=times) for it in character.attacks))
