"""What a move can do besides wound: to its target, and then once to its user."""

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Changes, Effect, reads
from oddsmith.games.abilities.ability import Use
from oddsmith.games.abilities.conditions import suffer
from oddsmith.games.abilities.riders import MUST_REST, Rider, effects_of
from oddsmith.games.abilities.uses import spending
from oddsmith.games.damage import Damage
from oddsmith.games.odd.creature import SCORES, Move, Parts
from oddsmith.games.odd.rules.wounds import ALL_THE_REST, roll_save, with_strength_lost
from oddsmith.games.odd.signatures import OddRules


def use_of(rules: OddRules, move: Move, harm: float = 0) -> Use:
    strike = "pierce" if move.ignores_armor else "strike"
    return Use(rules.conditions(), harm, strike, only_hinders=move.blast and not move.attack)


@reads(me="types traits")
def pay(rules: OddRules, move: Move, me: Parts, harm: int) -> tuple[Effect, ...]:
    """The use spent, drain and recoil, and the move's other effects on its user."""
    own = (rider for rider in move.riders if rider.onto != move.reach)
    felt = (rider for rider in own if rider == MUST_REST or not rules.is_spared(rider, me))
    return (*spending(move), *effects_of(felt, use_of(rules, move, harm)))


@reads(through=["wound"])
def fester(rules: OddRules, me: Parts, condition: str, dice: Dice) -> Changes:
    """A condition's damage is a wound with no Armor."""
    suffer(rules, me, condition, dice)
    return rules.wound(me, rules.conditions()[condition].damage, dice)


@reads(me="armor", through=["wound"])
def strike(rules: OddRules, me: Parts, amount: Damage, dice: Dice) -> Changes:
    """Damage that follows a save or a chance. Armor counts, and boosts do not."""
    return rules.wound(me, rules.after_armor(dice.by_actor(amount.roll), me.armor), dice)


@reads(through=["wound"])
def pierce(rules: OddRules, me: Parts, amount: Damage, dice: Dice) -> Changes:
    """Damage that follows a save or a chance, from a move that ignores Armor."""
    return rules.wound(me, dice.by_actor(amount.roll), dice)


@reads(me="hp strength dex wil traits spared out rises_with")
def sap(rules: OddRules, me: Parts, loss: tuple[str, Damage], dice: Dice) -> Changes:
    """Direct damage. Loss of STR calls for the usual save, and DEX or WIL at 0 puts it out."""
    score, amount = loss[0], dice.by_actor(loss[1].roll)
    before = getattr(me, SCORES[score])
    after = max(0, before - amount)
    dice.say(f"loses {amount} {score}: {after} left", "is hurt")
    if after == before or (me.out and after):
        return {SCORES[score]: after}
    if score == "STR":
        return with_strength_lost(rules, me, after, dice)
    if after or me.out:
        return {SCORES[score]: after}
    return {SCORES[score]: 0, **rules.put_out(me, None, dice)}


@reads(me="hp full_hp")
def heal(rules: OddRules, me: Parts, amount: Damage, dice: Dice) -> Changes:
    """Healing restores HP, never past the creature's full HP."""
    hp = max(me.hp, min(me.hp + dice.by_actor(amount.roll), me.full_hp))
    dice.say(f"regains {hp - me.hp} HP: now {hp}" if hp > me.hp else "has no HP to regain")
    return {"hp": hp}


@reads(me="strength dex wil full_strength full_dex full_wil")
def restore(rules: OddRules, me: Parts, gain: tuple[str, Damage], dice: Dice) -> Changes:
    """Healing of a score, never past its full value."""
    score, part = gain[0], SCORES[gain[0]]
    before = getattr(me, part)
    after = max(before, min(before + dice.by_actor(gain[1].roll), getattr(me, f"full_{part}")))
    dice.say(f"regains {after - before} {score}: now {after}")
    return {part: after}


@reads(me="armor armor_lost")
def dent(rules: OddRules, me: Parts, by: int, dice: Dice) -> Changes:
    """Armor falls for the fight, from as much as counts, to 0 at least."""
    armor = max(0, min(me.armor, rules.options.armor_cap) - by)
    dice.say(f"is now at {armor} Armor", "has its Armor damaged")
    return {"armor": armor, "armor_lost": me.armor_lost + me.armor - armor}


@reads(me="types traits")
def unless_spared(rules: OddRules, me: Parts, rider: Rider, dice: Dice) -> Changes:
    """Pass over the effects of a trigger that the creature is proof against."""
    if not rules.is_spared(rider, me):
        return {}
    dice.say(f"is proof against '{rider}'")
    return {"avoid": len(effects_of([rider], Use(rules.conditions())))}


@reads(me="spared")
def put_out(rules: OddRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """Put a creature out of the fight, alive."""
    dice.announce("is out of the fight, alive")
    return {"out": True, "spared": True}


@reads(me="strength")
def kill(rules: OddRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """Kill a creature outright, which leaves it at 0 STR."""
    dice.announce("is dead")
    return {"strength": 0, "out": True}


@reads(me="spared strength")
def if_felled(rules: OddRules, me: Parts, amount: None, dice: Dice) -> Changes:
    """What is critical reaches one who failed a STR save. The dead are past it."""
    if me.spared or not me.strength:
        return {"avoid": ALL_THE_REST}
    dice.announce("takes critical damage")
    return {}


@reads(me="strength")
def counts_as_dead(rules: OddRules, me: Parts) -> bool:
    """Only 0 STR is death. The others who are out may yet be saved."""
    return not me.strength


@reads(me="strength dex wil")
def save_against(rules: OddRules, me: Parts, save: str, dice: Dice) -> Changes:
    """Roll a save against the next effect, which a pass avoids."""
    return {"avoid": int(_saves(rules, me, save, dice))}


@reads(me="strength dex wil")
def save_to_end(rules: OddRules, me: Parts, save: str, dice: Dice) -> Changes:
    """Roll a save to end a condition. The next effect, which ends it, needs a pass."""
    return {"avoid": int(not _saves(rules, me, save, dice))}


def score_for(me: Parts, save: str) -> int:
    score: int = getattr(me, SCORES[save.removesuffix(" save")])
    return score


def _saves(rules: OddRules, me: Parts, save: str, dice: Dice) -> bool:
    passes = roll_save(rules, score_for(me, save), save, dice)
    dice.announce("passes" if passes else "fails")
    return passes
