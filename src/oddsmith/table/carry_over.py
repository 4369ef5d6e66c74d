"""What a party takes from one fight to the next."""

from collections import Counter
from dataclasses import replace

from oddsmith.engine.contract import Side
from oddsmith.engine.fates import the_dead
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.games.stat_lines import MARKS_NOTE, NOTED, is_from_the_table
from oddsmith.table.live import Live
from oddsmith.table.migration import set_by_age
from oddsmith.table.overrides import LONGEST_NOTE, MOST_NOTES
from oddsmith.table.records import TakenSeat
from oddsmith.table.snapshot import Snapshot
from oddsmith.words import fold, listed, one_of, quoted


def next_rules(last: Snapshot) -> Rules:
    """The rules of a party's next fight: the same as the last, but for who went first.

    It has today's defaults, even if the last was saved before there were such options.
    """
    dropped = {"first", *set_by_age(last.heading)}
    settings = {key: value for key, value in last.rules.settings.items() if key not in dropped}
    return Rules(last.rules.game, last.rules.preset, settings, name=last.rules.name)


def party_of(last: Snapshot, rest: str) -> list[Member]:
    """Side A as it comes to its next fight, casualties included."""
    rules, fight = last.rules, last.live.fight
    rest, dead = one_of(rest, rules.game.rests, "rest"), the_dead(rules, fight)
    party = []
    for place in fight.places(Side.A):
        each = fight.fighters[place]
        parts = each.parts._replace(**rules.perish(each.parts)) if place in dead else each.parts
        carried = tuple(rules.carry(parts, rest).items())
        party.append(Member(replace(each.creature, name=each.name), each.team, carried))
    return party


def survivors(last: Snapshot) -> list[Member]:
    """Side A's living, each with its wounds in its stat line, and its scars and notes beside it."""
    rules, fight = last.rules, last.live.fight
    dead, party = the_dead(rules, fight), []
    ours = [fight.fighters[place] for place in fight.places(Side.A)]
    namesakes = Counter(each.creature.name for each in ours)
    for fighter in (each for place, each in enumerate(ours) if place not in dead):
        creature = rules.written_down(fighter.creature, fighter.parts)
        notes = [note for note in creature.not_counted if not is_from_the_table(note)]
        if fighter.marks and rules.game.marks_last:
            notes.append(f"Lasting {rules.game.marks}: {fighter.marks}")
        notes += (NOTED + note for note in last.live.notes.get(fighter.name, ()))
        # A foe of the same name may have caused it to be numbered.
        name = creature.name if creature.name and namesakes[creature.name] == 1 else fighter.name
        party.append(Member(replace(creature, name=name, not_counted=tuple(notes)), fighter.team))
    return party


def names_of_the_dead(last: Snapshot) -> list[str]:
    fight = last.live.fight
    dead = (fight.fighters[place] for place in sorted(the_dead(last.rules, fight)))
    return [each.name for each in dead if each.side == Side.A]


def rested(rules: Rules, member: Member, rest: str) -> Member:
    """A kept creature after a rest, with no fight."""
    parts = rules.start(member.creature, Side.A)
    parts = parts._replace(**rules.carry(parts, one_of(rest, rules.game.rests, "rest")))
    return member._replace(creature=rules.written_down(member.creature, parts))


def with_kept_notes(live: Live) -> Live:
    """A new fight, in which the scars and notes that were kept with a creature are live again."""
    fight, notes = live.fight, dict(live.notes)
    for place, fighter in enumerate(fight.fighters):
        written = fighter.creature.not_counted
        if kept := list(filter(is_from_the_table, written)):
            noted = (note.removeprefix(NOTED) for note in kept if note.startswith(NOTED))
            notes[fighter.name] = [note[:LONGEST_NOTE] for note in noted][:MOST_NOTES]
            marks = sum(int(found[1]) for found in map(MARKS_NOTE.fullmatch, kept) if found)
            others = tuple(note for note in written if note not in kept)
            creature = replace(fighter.creature, not_counted=others)
            fight = fight.with_fighter(place, creature=creature, marks=marks)
    return live._replace(fight=fight, notes=notes)


def with_keepsakes(live: Live, last: Snapshot) -> Live:
    """A new fight, with the notes and lasting marks that its party had in the last."""
    fight, notes = live.fight, dict(live.notes)
    for place in last.live.fight.places(Side.A):
        before = last.live.fight.fighters[place]
        notes[fight.fighters[place].name] = last.live.notes.get(before.name, ())
        if last.rules.game.marks_last:
            fight = fight.with_fighter(place, marks=before.marks)
    return live._replace(fight=fight, notes=notes)


def seats_of(last: Snapshot, live: Live) -> dict[str, TakenSeat]:
    """Players keep the characters that they chose, though a namesake may have renumbered them."""
    old, new = last.live.fight, live.fight
    names = {old.fighters[at].name: new.fighters[at].name for at in old.places(Side.A)}
    return {
        device: TakenSeat(plays=plays, own_dice=seat.own_dice)
        for device, seat in last.desk.seats.items()
        if (plays := [names[name] for name in seat.plays if name in names])
    }


def doubts(live: Live, last: Snapshot) -> list[str]:
    """Warnings about a party that goes on: its fight was not over, or it has namesakes."""
    old, found = last.live.fight, []
    if old.winner is None and not last.live.is_a_scene:
        blows = ", and its pending blows never land" if old.pending else ""
        found.append(f"{quoted(last.heading.name)} is not over. The party leaves it now{blows}.")
    party = {fold(old.fighters[place].creature.name) for place in old.places(Side.A)}
    joining = live.fight.places(Side.A)[len(old.places(Side.A)) :]
    names = (live.fight.fighters[place].creature.name for place in joining)
    if twice := [name for name in dict.fromkeys(names) if fold(name) in party]:
        found.append(f"The party already had {listed(twice)}, and now has more of that name.")
    return found
