"""A live fight as one seat sees it. A player is sent only what `table/seats.py` allows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from oddsmith.engine import acts
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Move
from oddsmith.engine.fates import the_dead
from oddsmith.engine.fight import Fighter
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.switching import may_resort
from oddsmith.report.blocks import Block, Table, Text, notes
from oddsmith.report.result import Fields, Result
from oddsmith.table.records import Question
from oddsmith.table.seats import Seat
from oddsmith.table.set_stats import fresh_parts
from oddsmith.table.snapshot import Snapshot
from oddsmith.table.story import Told
from oddsmith.words import fold, label, listed

# A game lists its main scores first. Those after them are shown only when they are not 0.
ALWAYS_SHOWN = 2
# Entries of `status` whose items each speak for themselves.
_LISTS = ("conditions", "traits")
_OWN_FIELDS = ("name", "side", "state", "benched", "team", "marked", "moves", "notes", "summary")


@dataclass(frozen=True, kw_only=True, repr=False)
class Scene(Result):
    """The fight now. `events` tells what the last step did."""

    name: str
    key: str
    winner: str | None
    round: int
    turn: str | None
    waiting: list[str]
    creatures: list[Fields]
    pending: list[str]
    events: list[str]
    headline: str
    rules: str
    revision: int
    steps: int
    identity: str
    turn_id: str
    questions: list[Fields]
    undo: str | None
    redo: str | None
    notice: str | None
    veiled: bool
    next_fight: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class SavedFights(Result):
    """The saved fights, and by key, why any others cannot be opened."""

    fights: list[Fields]
    unopened: dict[str, str]


def scene(
    snapshot: Snapshot, warnings: Sequence[str] = (), tell: bool = True, device: str | None = None
) -> Scene:
    """The fight now, for the game master or a player's device. It can `tell` the last step."""
    fight, seat, last = snapshot.live.fight, snapshot.seat(device), snapshot.latest[-1]
    assert fight.clock is not None
    dead = the_dead(snapshot.rules, fight)
    creatures = [
        _creature(snapshot, seat, fighter, _state(snapshot, fighter, place in dead))
        for place, fighter in enumerate(fight.fighters)
    ]
    pending = [
        # A blow whose owner has left the fight is stored as its target's own.
        ("a parting" if actor == target else f"{fight.fighters[actor].name}'s")
        + f" {blow.rank} on {fight.fighters[target].name}"
        for actor, target, blow in fight.pending
    ]
    rows = [
        (each.side.upper(), each.name, ", ".join([*each.summary, *each.notes]))
        for each in creatures
    ]
    desk = snapshot.desk
    events, notice = _heard(seat, last.events), " ".join(_heard(seat, desk.notice))
    questions = [_question(seat, asked) for asked in desk.questions]
    blocks: list[Block] = [Text(event) for event in events if tell]
    blocks += [Text(notice)] if notice else []
    blocks += [Table(("", "", ""), rows), Text(headline(snapshot), "lead")]
    if pending:
        blocks.append(Text(f"Pending until the turn ends: {listed(pending)}."))
    blocks += (Text(f"Waiting for an answer: {asked.text}") for asked in questions)
    for place in () if snapshot.live.is_a_scene else fight.waiting[:6]:
        mover = creatures[place]
        choices = [move.words for move in mover.moves if move.available]
        blocks.append(Text(f"- {mover.name}: {listed(choices, 'or') or 'no move is left'}"))
    return Scene(
        name=snapshot.heading.name,
        key=fold(snapshot.heading.name),
        winner=None if fight.winner is None else fight.winner.letter,
        round=fight.round,
        turn=fight.clock.side.letter if fight.winner is None else None,
        waiting=[fight.fighters[place].name for place in fight.waiting],
        creatures=creatures,
        pending=pending,
        events=events,
        headline=headline(snapshot),
        rules=snapshot.rules.title,
        revision=snapshot.revision,
        steps=snapshot.steps,
        identity=snapshot.identity,
        turn_id=snapshot.live.turn,
        questions=questions,
        undo=_heard(seat, [last.gist()])[0] if snapshot.steps > 1 else None,
        redo=_heard(seat, [snapshot.redone.gist()])[0] if snapshot.redone else None,
        notice=notice or None,
        veiled=not set(seat.foes) <= set(desk.shown.creatures),
        next_fight=desk.next_fight or None,
        warnings=[*warnings, *snapshot.warnings],
        _blocks=blocks,
    )


def _heard(seat: Seat, lines: Iterable[Told]) -> list[str]:
    return [str(line) for line in seat.hears(lines)]


def _question(seat: Seat, asked: Question) -> Fields:
    return Fields(
        id=asked.id,
        text=seat.hears_asked(asked),
        asks=asked.asks,
        wants_a_die=asked.wants_a_die,
        events=_heard(seat, asked.events),
        mover=asked.action.get("who"),
        may_answer=seat.moves(asked.asks),
        may_call_off=seat.made(asked),
    )


def headline(snapshot: Snapshot) -> str:
    fight = snapshot.live.fight
    if snapshot.live.is_a_scene:
        return "A scene with no foe yet: anyone may roll."
    if fight.winner is not None:
        losers = (fight.fighters[place] for place in fight.places(fight.winner.other))
        routed = any(each.standing or each.fled for each in losers)
        how = f": side {fight.winner.other.name} fled" if routed else ""
        return f"Side {fight.winner.name} won, in round {fight.round}{how}."
    names = [fight.fighters[place].name for place in fight.waiting]
    movers = names if len(names) < 6 else [*names[:4], "others"]
    return f"Round {fight.round}: {listed(movers)} to move."


def log(snapshot: Snapshot, device: str | None = None) -> str:
    """The whole fight, in Markdown that also reads well as plain text."""
    seat = snapshot.seat(device)
    lines = [f"# {snapshot.heading.name}", "", f"Rules: {snapshot.rules.title}.", ""]
    for fighter in snapshot.live.fight.fighters:
        is_seen = seat.sees(fighter.side, fighter.name)
        stats = f": {snapshot.rules.game.write(fighter.creature)}" if is_seen else ""
        lines.append(f"- Side {fighter.side.name}, {fighter.name}{stats}")
    for line in seat.hears(
        line for step in snapshot.latest for line in (*step.asides, *step.events)
    ):
        lines += ["", f"## {line}", ""] if line.kind == "round" else [f"- {line}"]
    return "\n".join([*lines, "", headline(snapshot), ""])


def saved_fights(snapshots: Sequence[Snapshot], unopened: dict[str, str]) -> SavedFights:
    fights = [
        Fields(name=each.heading.name, created=each.heading.created, headline=headline(each))
        for each in sorted(snapshots, key=lambda each: each.heading.created, reverse=True)
    ]
    rows = [(each.name, each.created[:10], each.headline) for each in fights]
    blocks = [Table(("Fight", "Begun", "Now"), rows)] if rows else notes("No fight is saved.")
    return SavedFights(
        fights=fights, unopened=unopened, warnings=list(unopened.values()), _blocks=blocks
    )


def _creature(snapshot: Snapshot, seat: Seat, fighter: Fighter, state: str) -> Fields:
    rules, live = snapshot.rules, snapshot.live
    if not seat.sees(fighter.side, fighter.name):
        return _hidden_creature(snapshot, seat, fighter, state)
    owners = live.owners.get(fighter.name, {})
    status = status_of(rules, fighter)
    moves = [_move(rules, fighter, move) for move in _on_offer(snapshot, fighter)]
    fields = {
        key: Fields(value, owner=owners.get(key)) if isinstance(value, dict) else value
        for key, value in status.items()
    }
    if isinstance(conditions := fields.setdefault("conditions", []), list):
        fields["conditions"] = [Fields(c) if isinstance(c, dict) else c for c in conditions]
    return Fields(
        {
            "name": fighter.name,
            "side": fighter.side.letter,
            # The JSON has this field in every game: its first score, whatever it is called.
            "hp": next(iter(fields.values()), None),
        },
        **fields,
        out=bool(fighter.parts.out),
        state=state,
        benched=fighter.benched,
        team=fighter.team or None,
        marked=bool(fighter.marks),
        moves=moves,
        notes=list(live.notes.get(fighter.name, ())) if seat.reads_notes(fighter.side) else [],
        summary=[
            *dict.fromkeys(["out", state] if fighter.parts.out else {state} - {"in play"}),
            *_summary(rules, fighter, status, owners),
            *(move.words for move in moves if move.uses),
        ],
    )


def _on_offer(snapshot: Snapshot, fighter: Fighter) -> Sequence[Move]:
    """A fighter's moves. Its last resort is among them only while it may be used."""
    if not fighter.moves[-1].is_last_resort:
        return fighter.moves
    fight, place = snapshot.live.fight, snapshot.live.place_of(fighter.name)
    is_open = place in fight.waiting and may_resort(chances_of(snapshot.rules), fight, place)
    return fighter.moves if is_open else fighter.moves[:-1]


def _hidden_creature(snapshot: Snapshot, seat: Seat, fighter: Fighter, state: str) -> Fields:
    """Only what anybody at the table could see of it, and the effects that the seat's side owns."""
    rules, live = snapshot.rules, snapshot.live
    status = rules.status(fighter.parts)
    is_hurt = acts.health(rules, fighter.parts) < acts.health(rules, fresh_parts(rules, fighter))
    conditions = status.get("conditions")
    named = (
        [it["name"] for it in conditions if isinstance(it, dict) and "name" in it]
        if isinstance(conditions, list)
        else []
    )
    owned = (
        rules.game.word_part(key, details, owner)
        for key, owner in live.owners.get(fighter.name, {}).items()
        if owner in live.sides and seat.sees(live.sides[owner], owner)
        if isinstance(details := status.get(key), dict)
    )
    return Fields(
        name=fighter.name,
        side=fighter.side.letter,
        hidden=True,
        out=bool(fighter.parts.out),
        state=state,
        benched=fighter.benched,
        team=fighter.team or None,
        moves=[],
        notes=[],
        summary=[*(["hurt"] if is_hurt and fighter.standing else []), *named, *filter(None, owned)],
    )


def _state(snapshot: Snapshot, fighter: Fighter, is_dead: bool) -> str:
    if fighter.fled or snapshot.live.is_routed(fighter):
        return "fled"
    if fighter.standing:
        return "on the bench" if fighter.benched else "in play"
    return "dead" if is_dead else snapshot.rules.game.word_out(fighter.parts)


def remarks(snapshot: Snapshot, fighter: Fighter) -> list[str]:
    """A fighter's conditions, traits and effects in words, without its scores and uses."""
    status = {
        key: it for key, it in status_of(snapshot.rules, fighter).items() if type(it) is not int
    }
    return list(
        _summary(snapshot.rules, fighter, status, snapshot.live.owners.get(fighter.name, {}))
    )


def status_of(rules: Rules, fighter: Fighter) -> dict[str, object]:
    """The game's own entries, and then any parts that a house rule added."""
    status = dict(rules.status(fighter.parts))
    usual = rules.originals["start"](rules, fighter.creature, fighter.side)._fields
    for name, value in fighter.parts._asdict().items():
        if name not in (*usual, *status, *_OWN_FIELDS):
            is_plain = value is None or type(value) in (bool, int, float, str)
            status[name] = value if is_plain else _in_words(value)
    return status


def _in_words(value: object) -> str:
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, frozenset):
        return ", ".join(sorted(map(_in_words, value)))
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return ", ".join(map(_in_words, value))
    return str(value)


def _move(rules: Rules, fighter: Fighter, move: Move) -> Fields:
    left, limit = rules.count_uses(move, fighter.parts)
    uses = f"{left} of {limit} left" if left else "spent"
    return Fields(
        name=move.name,
        reach=move.reach.name.lower(),
        uses=limit or None,
        uses_left=left if limit else None,
        available=acts.available(rules, move, fighter.parts),
        details=rules.game.word_move(move),
        words=f"{move.name} ({uses})" if limit else move.name,
    )


def _summary(
    rules: Rules, fighter: Fighter, status: Mapping[str, object], owners: Mapping[str, str]
) -> Iterator[str]:
    game = rules.game
    fresh = rules.status(rules.start(fighter.creature, fighter.side))
    for key, value in status.items():
        if isinstance(value, dict):
            if words := game.word_part(key, value, owners.get(key)):
                yield words
        elif key in _LISTS and isinstance(value, list):
            yield from (str(e.get("words", e) if isinstance(e, dict) else e) for e in value)
        elif key in game.shown_if_changed:
            if value != fresh.get(key):
                yield f"{label(key)} {value}"
        elif value is True:
            yield key.replace("_", " ")
        elif value or key in list(fresh)[:ALWAYS_SHOWN]:
            yield f"{label(key)} {value}"
    if fighter.marks:
        yield game.marked
