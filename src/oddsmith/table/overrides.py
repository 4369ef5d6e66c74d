"""The game master's say: any note, who is in the fight, and whose turn it is."""

from collections.abc import Sequence

from oddsmith.engine import referee
from oddsmith.engine.answers import guesses_played
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import MOST_A_SIDE, Fight, Fighter, Pending, enlist
from oddsmith.engine.roll_line_up import turned_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import IllegalMoveError, within
from oddsmith.rosters.resolve import Resolver
from oddsmith.table.actions import Action, opened, side_named, waiting_place
from oddsmith.table.live import Live, TableDice
from oddsmith.words import fold, one_of, tidy

LONGEST_NOTE, MOST_NOTES = 500, 30


def note(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Add a condition in free text; or with no text, clear them all."""
    name, text = live.fight.fighters[live.place_of(action.who)].name, tidy(action.what)
    notes = [*live.notes.get(name, ()), text] if text else []
    within(len(text), 0, LONGEST_NOTE, "The length of a note")
    within(len(notes), 0, MOST_NOTES, "The number of notes")
    dice.note(name, f"is noted: {text}" if text else "has no more notes")
    return live._replace(notes={**live.notes, name: notes})


def unnote(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Strike out one note."""
    name = live.name_of(action.who)
    notes = list(live.notes.get(name, ()))
    notes.remove(one_of(action.what, notes, f"note on {name}"))
    dice.note(name, f"is no longer noted: {action.what}")
    return live._replace(notes={**live.notes, name: notes})


def add(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Creatures join the side named by `target`, make any entrance, and move from its next turn.

    The first foe of a scene begins the fight.
    """
    side = side_named(action.target)
    taken = set(map(fold, (*live.sides, *live.departed)))
    live = _without_the_fled(live, side, dice)
    fight = live.fight
    resolver = Resolver(rules, open_files=False)
    members = resolver.side(action.what)
    dice.warnings += guesses_played(each.creature for each in members)
    dice.warnings += resolver.warnings(members)
    for member in turned_up(rules, members, dice):
        within(len(fight.places(side)) + 1, 1, MOST_A_SIDE, "The size of a side")
        stem = member.creature.name or side.name
        numbered = [f"{stem} {n}" for n in range(2, len(taken) + 3)]
        names = numbered if fold(f"{stem} 1") in taken else [stem, *numbered]
        new = enlist(rules, member, side, next(name for name in names if fold(name) not in taken))
        taken.add(fold(new.name))
        new = new._replace(benched=no_room(rules, fight, new))
        fight = _with_fighters(fight, sorted([*fight.fighters, new], key=lambda each: each.side))
        dice.about(new.name)
        dice.announce(f"joins side {side.name}")
    fight = reopened(rules, fight, side)
    dice.follow(fight)
    if live.is_a_scene and not fight.round:
        fight = opened(rules, fight, dice)
    elif fight.winner is None:
        fight = referee.without_the_fallen(referee.make_entrances(rules, fight, dice))
    return live._replace(fight=fight)


def _without_the_fled(live: Live, side: Side, dice: TableDice) -> Live:
    """Those who were routed do not come back with a latecomer."""
    fled = [each for each in live.fight.fighters if each.side == side and live.is_routed(each)]
    for fighter in fled:
        dice.about(fighter.name)
        dice.announce("has fled, and leaves the fight")
        dice.owners.pop(fighter.name, None)
    staying = [each for each in live.fight.fighters if each not in fled]
    return live._replace(fight=_with_fighters(live.fight, staying))


def remove(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    gone = live.fight.fighters[live.place_of(action.who)]
    if len(live.fight.places(gone.side)) == 1:
        raise IllegalMoveError(f"{gone.name} is all of its side. To end the fight, put it out.")
    dice.about(gone.name)
    dice.announce("leaves the fight")
    dice.owners.pop(gone.name, None)
    fight = _with_fighters(live.fight, [each for each in live.fight.fighters if each is not gone])
    notes = {name: texts for name, texts in live.notes.items() if name != gone.name}
    return live._replace(fight=referee.without_the_fallen(fight), notes=notes)


def skip(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """One creature gives up its move; or with nobody named, all who are waiting."""
    fight = live.fight
    names = [action.who] if action.who else [fight.fighters[place].name for place in fight.waiting]
    skipped = [waiting_place(live, name) for name in names or [""]]
    for place in skipped:
        dice.about(fight.fighters[place].name)
        dice.announce("skips its move")
    waiting = tuple(place for place in fight.waiting if place not in skipped)
    return live._replace(fight=fight._replace(waiting=waiting))


def turn(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """A creature of either side moves next, before the turn goes on."""
    place = live.place_of(action.who)
    fight = live.fight
    fighter = fight.fighters[place]
    if not fighter.in_play or not fight.troop(fighter.side.other).standing:
        raise IllegalMoveError(f"{fighter.name} is not in play, or has no foe left.")
    dice.about(fighter.name)
    dice.announce("moves next")
    waiting = (place, *(other for other in fight.waiting if other != place))
    return live._replace(fight=fight._replace(waiting=waiting, winner=None))


def no_room(rules: Rules, fight: Fight, fighter: Fighter) -> bool:
    fielded = sum(
        fight.fighters[place].team == fighter.team for place in fight.in_play(fighter.side)
    )
    return bool(fighter.team) and fielded >= rules.options.active


def reopened(rules: Rules, fight: Fight, reinforced: Side) -> Fight:
    """The fight, no longer won if the side that had lost has somebody standing again."""
    if fight.winner != reinforced.other:
        return fight
    assert fight.clock is not None
    leader = referee.leader_of(rules, fight, reinforced).parts
    clock = rules.rally(fight.clock, reinforced, fight.troop(reinforced), leader)
    return fight._replace(winner=None, clock=clock)


def _with_fighters(fight: Fight, fighters: Sequence[Fighter]) -> Fight:
    """A new line-up, with those waiting and the pending blows following their creatures."""
    places = {fighter.name: place for place, fighter in enumerate(fighters)}
    moved = {old: places[f.name] for old, f in enumerate(fight.fighters) if f.name in places}
    # A blow that has been rolled still lands if its owner has left, but nobody pays for it.
    pending = tuple(
        Pending(moved[actor], moved[target], blow)
        if actor in moved
        else Pending(moved[target], moved[target], blow._replace(backlash=()))
        for actor, target, blow in fight.pending
        if target in moved
    )
    waiting = tuple(moved[place] for place in fight.waiting if place in moved)
    return fight._replace(fighters=tuple(fighters), waiting=waiting, pending=pending)
