"""The game master sets a stat, changes one, or says how many uses a move has left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsmith.engine import acts, referee
from oddsmith.engine.contract import Effect, Move, Parts, Trigger
from oddsmith.engine.fight import Fighter
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import IllegalMoveError, OddsmithError, UnreadableError
from oddsmith.games.damage import read_damage
from oddsmith.table.actions import Action
from oddsmith.table.live import Live, TableDice
from oddsmith.table.overrides import no_room, reopened
from oddsmith.words import fold, label, plain_dashes, quoted

MOST_CHANGE = 10_000
_SETTING = re.compile(r"([^\W\d]+)(?: ?([-+]=) ?|( ?=+ ?| +|(?=[-+]\d)))([^\s,=]+)[\s,]*")
_USES = re.compile(r"([^=]{1,200}?)([-+]?=) *([^\s,=]+)[\s,]*")


class _Setting(NamedTuple):
    """`sign` is `=`, `+=` or `-=`; or empty if none was written."""

    stat: str | Move
    sign: str
    value: str


def set_stats(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    place = live.place_of(action.who)
    fighter = live.fight.fighters[place]
    parts, fled = fighter.parts, fighter.fled
    dice.about(fighter.name)
    for stat, sign, value in list(_settings(rules, fighter, action.what)):
        if isinstance(stat, Move):
            if sign != "=":
                value = str(max(0, rules.count_uses(stat, parts)[0] + _change(sign, value)))
            parts = parts._replace(**rules.set_uses(stat, parts, value))
            dice.say(f"has the uses of {stat.name} set to {value}")
            continue
        if not sign and value[0] in "+-" and not _can_be_negative(rules, parts, stat):
            sign, value = f"{value[0]}=", value[1:]
        if sign in ("+=", "-="):
            old = _number(rules, parts, stat)
            new = old + _change(sign, value)
            new = new if _can_be_negative(rules, parts, stat) else max(0, new)
            verb, value = "gains" if new > old else "loses", str(new)
            dice.say(f"{verb} {abs(new - old)} {label(stat)}: it is now {new}")
        elif fold(stat) != "out":
            dice.say(f"has {stat} set to {value}")
        parts = parts._replace(**rules.override(parts, stat, value))
        fled = fled and not (parts.out or fold(stat) == "out")
    if parts.out != fighter.parts.out or not dice.events:
        dice.announce("is out of the fight" if parts.out else "is back in the fight")
    if parts.out and acts.health(rules, parts) > acts.health(rules, fighter.parts):
        dice.warnings.append(f"{fighter.name} is still out. To bring them back, set out=no.")
    if fighter.standing and parts.out and acts.triggered(rules, Trigger.FALLS, parts).on_target:
        dice.warnings.append(
            f"What {fighter.name} does when it falls is not set off by a change of stats."
        )
    fight = live.fight.with_fighter(place, parts=parts, nerve=rules.nerve(parts), fled=fled)
    if not fighter.standing and fight.fighters[place].standing:
        fight = fight.with_fighter(place, benched=no_room(rules, live.fight, fighter))
        fight = reopened(rules, fight, fighter.side)
    return live._replace(fight=referee.without_the_fallen(fight))


def hurt(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Deal a wound past any armor, with all that follows from it. The amount may be dice."""
    place = live.place_of(action.who)
    fighter = live.fight.fighters[place]
    if not rules.game.wound:
        stat = next(iter(rules.status(fighter.parts)))
        return set_stats(rules, live, action._replace(what=f"{stat}-={action.what}"), dice)
    if not fighter.standing:
        raise IllegalMoveError(f"{fighter.name} is out of the fight. Change its stats with set.")
    dice.about(fighter.name)
    is_dice = "d" in action.what.lower()
    amount = read_damage(action.what).roll(dice) if is_dice else _change("+=", action.what)
    wound = Effect(rules.game.wound, amount)
    return live._replace(fight=referee.land(rules, live.fight, place, (wound,), dice))


def heal(rules: Rules, live: Live, action: Action, dice: TableDice) -> Live:
    """Add to a creature's first score, but not past what it has when it is fresh."""
    fighter = live.fight.fighters[live.place_of(action.who)]
    stat, now = next(iter(rules.status(fighter.parts).items()))
    full = rules.status(fresh_parts(rules, fighter))[stat]
    lost = full - now if isinstance(full, int) and isinstance(now, int) else 0
    if lost <= 0:
        raise OddsmithError(f"{fighter.name} has lost no {label(stat)}.")
    amount = min(_change("+=", action.what), lost)
    return set_stats(rules, live, action._replace(what=f"{stat}+={amount}"), dice)


def fresh_parts(rules: Rules, fighter: Fighter) -> Parts:
    """A fighter's parts when unhurt. A part called full_X says what X is then."""
    fresh = rules.start(fighter.creature, fighter.side)
    fulls = {
        name.removeprefix("full_"): value
        for name, value in fighter.parts._asdict().items()
        if name.startswith("full_") and name.removeprefix("full_") in fresh._fields
    }
    return fresh._replace(**fulls)


def _change(sign: str, value: str) -> int:
    amount = whole(value, 0, MOST_CHANGE, "The change")
    return amount if sign == "+=" else -amount


def _can_be_negative(rules: Rules, parts: Parts, stat: str) -> bool:
    try:
        rules.override(parts, stat, "-1")
    except OddsmithError:
        return False
    return True


def _number(rules: Rules, parts: Parts, stat: str) -> int:
    """Only the game knows which part a stat's name stands for, so see which one it sets."""
    for name, value in rules.override(parts, stat, "1").items():
        if type(value) is int and type(getattr(parts, name)) is int and value == 1:
            return int(getattr(parts, name))
    raise UnreadableError(f"{quoted(stat)} is no number, so it can only be set, with =.")


def _settings(rules: Rules, fighter: Fighter, text: str) -> Iterator[_Setting]:
    """`MOVE uses=1` tells a move from a stat."""
    status = rules.status(fighter.parts)
    stats = {fold(name) for name in (*status, *fighter.parts._fields)}
    limited = [move for move in fighter.moves if rules.count_uses(move, fighter.parts)[1]]
    moves = {fold(move.name): move for move in limited if fold(move.name) not in stats}
    moves |= {fold(f"{move.name} uses"): move for move in limited}
    rest = " ".join(plain_dashes(text).split())
    while True:
        found = _USES.match(rest)
        if found and fold(found[1]) in moves and found[3].lstrip("+-").isdecimal():
            yield _Setting(moves[fold(found[1])], found[2], found[3])
        elif found := _SETTING.match(rest):
            yield _Setting(found[1], found[2] or ("=" if "=" in found[3] else ""), found[4])
        else:
            sample = rules.game.sample_setting or f"{next(iter(status), 'stat')}=3"
            raise UnreadableError(f"{quoted(text)} sets nothing. Write it like {sample}.")
        if not (rest := rest[found.end() :]):
            return
