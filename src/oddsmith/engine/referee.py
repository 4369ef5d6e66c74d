"""The turn, written plainly. It serves stories, table play and tests.

What happens is told to the dice, so rolled dice hold the story and the enumerator ignores it.
"""

from collections.abc import Iterable

from oddsmith.chance.dice import Dice
from oddsmith.engine import acts
from oddsmith.engine.contract import Blow, Clock, Effect, Reach, Shot, Side, Trigger
from oddsmith.engine.fight import Choice, Fight, Fighter, Pending, Switch
from oddsmith.engine.rules import Rules
from oddsmith.errors import IllegalMoveError

_TOLD = {
    Trigger.ENTERS: "makes its entrance",
    Trigger.TURN_STARTS: "affects each foe as its turn starts",
    Trigger.FALLS: "sets something off as it falls",
}


def open_fight(rules: Rules, fight: Fight, dice: Dice) -> Fight:
    fight = filled(rules, fight, dice)
    dice.about("The referee")
    ambushing = {it.side for it in fight.fighters if it.in_play and acts.ambushes(rules, it.parts)}
    return _begin_turn(rules, fight, acts.open_fight(rules, ambushing, dice), dice)


def step(rules: Rules, fight: Fight, choice: Choice, dice: Dice) -> Fight:
    """One creature's move. When nobody is left waiting, call `end_turn`."""
    actor, move, _ = choice
    fight = fight._replace(waiting=tuple(place for place in fight.waiting if place != actor))
    name = fight.fighters[actor].name
    dice.about(name)
    if not move.usable:
        dice.announce(f"uses {move.name}, which these rules leave to the game master")
        return fight
    if not _targets(rules, fight, choice):
        dice.announce(f"loses its {move.name}: the target is already out")
        return without_the_fallen(fight)
    harm = 0
    for _ in range(move.blows):
        for target in _targets(rules, fight, choice) if fight.fighters[actor].standing else ():
            if fight.fighters[target].standing:
                pending = _roll(rules, fight, choice, target, dice)
                harm += pending.blow.harm
                fight = _strike(rules, fight, pending, dice)
    cost = acts.pay(rules, move, fight.fighters[actor].parts, harm)
    return without_the_fallen(_land_on_itself(rules, fight, actor, cost, dice))


def switch(rules: Rules, fight: Fight, choice: Switch, dice: Dice) -> Fight:
    """Trade places with one of the bench, in place of a move. The newcomer waits a turn."""
    old, new = fight.fighters[choice.actor], fight.fighters[choice.incoming]
    if choice.incoming not in fight.bench_of(choice.actor):
        raise IllegalMoveError(f"{new.name} is not standing on {old.name}'s bench.")
    dice.about(old.name)
    dice.announce(f"goes to the bench, and {new.name} steps in")
    fight = fight.with_fighter(choice.actor, benched=True, parts=acts.withdraw(rules, old.parts))
    return without_the_fallen(fight.with_fighter(choice.incoming, benched=False))


def flee(rules: Rules, fight: Fight, actor: int, dice: Dice) -> Fight:
    """Try to get away, in place of a move."""
    fighter = fight.fighters[actor]
    dice.about(fighter.name)
    dice.announce("tries to flee")
    is_away = acts.gets_away(rules, fighter.parts, dice)
    dice.announce("gets away" if is_away else "cannot get away")
    fight = fight._replace(waiting=tuple(place for place in fight.waiting if place != actor))
    return without_the_fallen(fight.with_fighter(actor, fled=is_away))


def land(rules: Rules, fight: Fight, place: int, effects: tuple[Effect, ...], dice: Dice) -> Fight:
    """Land effects that are nobody's move, such as a trap's, and all that they set off."""
    return without_the_fallen(_land_on_itself(rules, fight, place, effects, dice))


def make_entrances(rules: Rules, fight: Fight, dice: Dice) -> Fight:
    """Set off, in listed order, whatever those in play have yet to do as they enter."""
    for place in range(len(fight.fighters)):
        fight = _trigger(rules, fight, Trigger.ENTERS, place, dice)
    return fight


def without_the_fallen(fight: Fight) -> Fight:
    """The fight with nobody left waiting who is out of play, or at all once a side is down."""
    waiting = () if _is_decided(fight) else fight.waiting
    return fight._replace(waiting=tuple(p for p in waiting if fight.fighters[p].in_play))


def _is_decided(fight: Fight) -> bool:
    return not all(any(it.standing for it in fight.fighters if it.side == side) for side in Side)


def end_turn(rules: Rules, fight: Fight, dice: Dice) -> Fight:
    """Land what is pending, fill empty places, and close the turn; then begin the next."""
    assert fight.clock is not None
    side = fight.clock.side
    for pending in fight.highest_blows():
        fight = _land_blow(rules, fight, pending, dice)
    if not _is_decided(fight):
        for place in fight.in_play(side):
            ending = acts.as_turn_ends(rules, fight.fighters[place].parts)
            fight = _land_on_itself(rules, fight, place, ending, dice)
    fight = filled(rules, fight._replace(pending=(), waiting=()), dice)
    for loser in (side.other, side):
        if not fight.troop(loser).standing:
            return _won(fight, loser.other, dice)
    leader = leader_of(rules, fight, side.other)
    dice.about(leader.name)
    assert fight.clock is not None
    after = acts.close(rules, fight.clock, fight.troop(side.other), leader.parts, dice)
    if isinstance(after, Side):
        return _won(fight, after, dice)
    return _begin_turn(rules, fight, after, dice)


def leader_of(rules: Rules, fight: Fight, side: Side) -> Fighter:
    standing = [each for each in fight.fighters if each.side == side and each.standing]
    if rules.has_live_nerve and standing[1:]:
        return max(standing, key=lambda each: acts.nerve(rules, each.parts))
    return max(standing, key=lambda each: each.nerve)


def _begin_turn(rules: Rules, fight: Fight, clock: Clock, dice: Dice) -> Fight:
    fight = fight._replace(clock=clock, round=fight.round + clock.new_round)
    if clock.new_round:
        dice.begin_round(fight.round)
    fight, waiting = make_entrances(rules, fight, dice), []
    for place in fight.in_play(clock.side):
        if _is_decided(fight):
            break
        starting = acts.as_turn_starts(rules, fight.fighters[place].parts)
        fight = _land_on_itself(rules, fight, place, starting, dice)
        fight = _trigger(rules, fight, Trigger.TURN_STARTS, place, dice)
        fighter, before = fight.fighters[place], fight
        if not fighter.standing or _is_decided(fight):
            continue
        dice.about(fighter.name)
        may_act, parts = acts.begin(rules, clock, fighter.parts, dice)
        if may_act and acts.keeps_turn(rules, parts, dice):
            waiting.append(place)
        if parts is not fighter.parts:
            fight = _after_falls(rules, before, fight.with_fighter(place, parts=parts), dice)
    return without_the_fallen(fight._replace(waiting=tuple(waiting)))


def _aim(rules: Rules, fight: Fight, choice: Choice, target: int) -> Shot:
    actor = fight.fighters[choice.actor]
    return acts.aim(rules, choice.move, actor.parts, fight.fighters[target].parts)


def _targets(rules: Rules, fight: Fight, choice: Choice) -> list[int]:
    if choice.move.reach == Reach.FOE and _aim(rules, fight, choice, choice.target).spreads:
        foes = fight.in_play(fight.fighters[choice.actor].side.other)
        return [foe for foe in foes if _aim(rules, fight, choice, foe).spreads]
    return [choice.target] if fight.fighters[choice.target].standing else []


def _roll(rules: Rules, fight: Fight, choice: Choice, target: int, dice: Dice) -> Pending:
    shot, foe = _aim(rules, fight, choice, target), fight.fighters[target].name
    dice.about(fight.fighters[choice.actor].name, target=foe if shot.tells_of_target else "")
    dice.acting(choice.actor, target)
    on = "" if target == choice.actor else f" on {foe}"
    dice.announce(f"uses {choice.move.name}{on}")
    return Pending(choice.actor, target, rules.roll(shot, dice))


def _strike(rules: Rules, fight: Fight, pending: Pending, dice: Dice) -> Fight:
    fight = _land_on_itself(rules, fight, pending.actor, pending.blow.on_actor, dice)
    if pending.blow.rank:
        return fight._replace(pending=(*fight.pending, pending))
    return _land_blow(rules, fight, pending, dice)


def _land_blow(rules: Rules, fight: Fight, pending: Pending, dice: Dice) -> Fight:
    actor, target, blow = pending
    if not fight.fighters[target].standing:
        return fight
    after = _land(rules, fight, actor, target, blow.on_target, dice)
    if blow.backlash and after.fighters[actor].standing:
        dice.about(after.fighters[target].name)
        dice.announce(f"reacts to the blow from {after.fighters[actor].name}")
        after = _land(rules, after, target, actor, blow.backlash, dice)
    return _after_falls(rules, fight, after, dice)


def _land_on_itself(
    rules: Rules, fight: Fight, place: int, effects: tuple[Effect, ...], dice: Dice
) -> Fight:
    return _after_falls(rules, fight, _land(rules, fight, place, place, effects, dice), dice)


def _trigger(rules: Rules, fight: Fight, when: Trigger, place: int, dice: Dice) -> Fight:
    if not fight.fighters[place].in_play:
        return fight
    return _after_falls(rules, fight, _set_off(rules, fight, when, place, dice), dice)


def _after_falls(rules: Rules, before: Fight, fight: Fight, dice: Dice) -> Fight:
    """Set off the trigger of each who has gone out since `before`, and of any whom those fell."""
    done: set[int] = set()
    while (place := min(set(_fallen_since(before, fight)) - done, default=None)) is not None:
        done.add(place)
        fight = _set_off(rules, fight, Trigger.FALLS, place, dice)
    return fight


def _fallen_since(before: Fight, fight: Fight) -> Iterable[int]:
    both = () if fight is before else enumerate(zip(before.fighters, fight.fighters, strict=True))
    return (at for at, (was, now) in both if was is not now and was.standing and not now.standing)


def _set_off(rules: Rules, fight: Fight, when: Trigger, place: int, dice: Dice) -> Fight:
    owner = fight.fighters[place]
    blow = acts.triggered(rules, when, owner.parts)
    if blow == Blow():
        return fight
    foes = fight.in_play(owner.side.other) if blow.on_target else []
    if foes or when == Trigger.ENTERS:
        dice.about(owner.name)
        dice.announce(_TOLD[when])
    for foe in foes:
        fight = _land(rules, fight, place, foe, blow.on_target, dice)
    return _land(rules, fight, place, place, blow.on_actor, dice)


def _land(
    rules: Rules, fight: Fight, actor: int, target: int, effects: tuple[Effect, ...], dice: Dice
) -> Fight:
    if not effects:
        return fight
    fighter = fight.fighters[target]
    dice.about(fighter.name, fight.fighters[actor].name)
    dice.acting(actor, target)
    parts, marks = acts.land(rules, effects, fighter.parts, dice)
    return fight.with_fighter(target, parts=parts, marks=fighter.marks + marks)


def filled(rules: Rules, fight: Fight, dice: Dice) -> Fight:
    """The fight once the bench has filled any empty places."""
    for place, fighter in enumerate(fight.fighters):
        if fighter.in_reserve:
            fielded = (fight.fighters[other] for other in fight.in_play(fighter.side))
            if sum(other.team == fighter.team for other in fielded) < rules.options.active:
                fight = fight.with_fighter(place, benched=False)
                dice.about(fighter.name)
                dice.announce("steps in from the bench")
    return fight


def _won(fight: Fight, winner: Side, dice: Dice) -> Fight:
    dice.about("")
    dice.announce(f"Side {winner.name} wins")
    return fight._replace(winner=winner)
