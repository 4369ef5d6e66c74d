"""Saved fights, for both fronts."""

from collections.abc import Callable
from dataclasses import replace

from oddsmith.engine.chances import chances_of
from oddsmith.engine.fates import is_running
from oddsmith.engine.fight import Fight, Fighter, Member
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import advised, plans_for
from oddsmith.engine.tactics.switching import wished
from oddsmith.errors import IllegalMoveError, OddsmithError
from oddsmith.lab.judge import Judge, Method
from oddsmith.lab.tally import Basis
from oddsmith.registry import RulesLike
from oddsmith.report import scenes
from oddsmith.report.blocks import Text
from oddsmith.report.fights import verdicts
from oddsmith.report.fights.verdicts import Verdict
from oddsmith.rosters.formats import own_toml
from oddsmith.rosters.resolve import Resolver, Things
from oddsmith.table import carry_over, journal
from oddsmith.table.actions import NO_FOE_YET
from oddsmith.table.seats import Seat
from oddsmith.table.snapshot import look, playable


def party(fight: str, rest: str = "none") -> list[Member]:
    """Side A of a saved fight, wounds and all, as a side for another. Rest `short` or a `week`."""
    return carry_over.party_of(look(fight), rest)


def rules_after(fight: str, named: RulesLike) -> RulesLike:
    """The next fight keeps the last one's rules unless others are named, but not who went first."""
    last = playable(look(fight), named if isinstance(named, Rules) else None)
    return named or carry_over.next_rules(last)


def saved_fights() -> scenes.SavedFights:
    snapshots, unopened = [], {}
    for key in journal.keys():  # noqa: SIM118
        try:
            snapshots.append(look(key))
        except OddsmithError as error:
            unopened[key] = str(error)
    return scenes.saved_fights(snapshots, unopened)


def arrivals(fight: str, things: Things, roster: Things | None) -> tuple[str, list[str]]:
    """Creatures to add to a saved fight, as text since files may be gone later; and warnings."""
    resolver = Resolver(look(fight).rules, roster)
    members = resolver.side(things)
    text = own_toml.as_toml(resolver.rules, {"creatures": members}, name_rules=False)
    return text, resolver.warnings(members)


def odds_from_here(
    name: str,
    coded: Rules | None = None,
    *,
    policy: str | None = None,
    fights: int | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    device: str | None = None,
) -> Verdict:
    """Who wins a saved fight from where it stands, and the best move for whoever is next."""
    method = Method((policy, policy), fights, seed, progress=progress)
    snapshot = playable(look(name), coded)
    fight, seat = snapshot.live.fight, snapshot.seat(device)
    seat.check_sees_odds()
    if snapshot.live.is_a_scene:
        raise IllegalMoveError(NO_FOE_YET)
    if fight.winner is not None:
        raise IllegalMoveError(f"The fight is over: side {fight.winner.name} won.")
    assert fight.clock is not None
    if any(fight.fighters[place].side != fight.clock.side for place in fight.waiting):
        raise IllegalMoveError("Somebody is moving out of turn. Ask again after that move.")
    noted = tuple(_with_its_notes(seat, fighter) for fighter in fight.fighters)
    verdict = verdicts.verdict(Judge(snapshot.rules, fight._replace(fighters=noted), method), [])
    mover = fight.fighters[fight.waiting[0]].name
    plan = plans_for(snapshot.rules, ["tactical"] * 2)[fight.clock.side]
    if is_running(snapshot.rules, fight, plan.retreat):
        best, advice = "flee", f"By the plan of retreat, {mover} should flee now."
    elif verdict.openings and verdict.openings[0].basis != Basis.TACTICAL:
        best = verdict.openings[0].best
        advice = f"{mover}'s {verdict.openings[0].basis} move is {best}."
    elif incoming := _newcomer(snapshot.rules, fight):
        best = f"switch to {incoming}"
        advice = f"The tactical policy, a rule of thumb, has {mover} {best}."
    else:
        best, target = _suggestion(snapshot.rules, fight)
        advice = f"The tactical policy, a rule of thumb, has {mover} use {best}{target}."
    return replace(verdict, best_move=best, _blocks=[Text(advice, "lead"), *verdict._blocks])


def _with_its_notes(seat: Seat, fighter: Fighter) -> Fighter:
    """A verdict lists what it did not count: the creature's notes, if this seat may read them."""
    notes = (*fighter.creature.not_counted, *seat.live.notes.get(fighter.name, ()))
    allowed = notes if seat.reads_notes(fighter.side) else ()
    return fighter._replace(creature=replace(fighter.creature, not_counted=allowed))


def _newcomer(rules: Rules, fight: Fight) -> str | None:
    actor = fight.waiting[0]
    plan = plans_for(rules, ["tactical"] * 2)[fight.fighters[actor].side]
    wish = wished(chances_of(rules), fight, plan, actor)
    return fight.fighters[wish.switch.incoming].name if wish else None


def _suggestion(rules: Rules, fight: Fight) -> tuple[str, str]:
    choices = advised(chances_of(rules), fight)
    if not choices:
        return "skip", ""
    actor, move, target = choices[0]
    return move.name, "" if target == actor else f" on {fight.fighters[target].name}"
