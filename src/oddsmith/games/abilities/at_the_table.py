"""What a game master sees of conditions and uses, and how they are set at the table."""

from collections.abc import Collection

from oddsmith.engine.contract import Changes, Parts
from oddsmith.engine.fight import Fighter
from oddsmith.engine.options import whole
from oddsmith.engine.saving.codec import is_same
from oddsmith.errors import IllegalMoveError, UnreadableError
from oddsmith.games.abilities.conditions import Affliction, with_conditions
from oddsmith.games.abilities.phrases import (
    MOST_TURNS,
    MOST_USES,
    Ending,
    ending_in_words,
    read_ending,
)
from oddsmith.games.abilities.signatures import AbilityRules, TableRules
from oddsmith.games.abilities.traits import RISES
from oddsmith.games.abilities.uses import Limited, uses_left
from oddsmith.games.damage import Damage
from oddsmith.words import fold, listed, quoted

_YES, _NO = ("yes", "on", "true"), ("no", "off", "false", "0")


def shown_conditions(me: Parts) -> list[dict[str, str]]:
    """The entry `conditions` of a game's `status`."""
    return [
        {"name": each.name, "ends": _what_ends(each.ends), "words": str(each)}
        for each in me.conditions
    ]


def shown_traits(me: Parts) -> list[str]:
    """The entry `traits` of a game's `status`. One who has risen cannot rise again."""
    return [str(trait) for trait in me.traits if trait != RISES or me.rises_with]


def _what_ends(ends: Ending) -> str:
    if isinstance(ends, str):
        return ends
    return ending_in_words(ends).removeprefix("for ")


def set_condition(
    rules: AbilityRules, me: Parts, stat: str, value: str, saves: Collection[str]
) -> Changes | None:
    """The changes for `play set blinded=yes` and the like, or None if the stat is no condition."""
    if fold(stat) == "hindrance":
        raise IllegalMoveError("Hindrance follows from conditions. Set one, as in blinded=yes.")
    table = rules.conditions()
    name = {fold(each): each for each in table}.get(fold(stat))
    if name is None:
        return None
    others = [each for each in me.conditions if each.name != name]
    if value.lower() in _NO:
        return with_conditions(rules, others)
    ends = table[name].ends if value.lower() in _YES else _ending(name, value, saves)
    if isinstance(ends, Damage):
        raise UnreadableError(f"Roll the {ends} for its turns, and set {name} to that number.")
    return with_conditions(rules, [*others, Affliction(name, ends, is_new=bool(ends))])


def _ending(name: str, value: str, saves: Collection[str]) -> Ending:
    for text in (value, f"{value} turns", f"{value} save"):
        if (ends := read_ending(text, saves)) is not None:
            return ends
    words = ["yes", "no", "a number of turns", *(save.split()[0] for save in saves), "fight"]
    raise UnreadableError(f"Set {name} to {listed(words, 'or')}, not {quoted(value)}.")


def count_uses(rules: AbilityRules, move: Limited, me: Parts) -> tuple[int, int]:
    """A move's uses left, and its limit."""
    return (uses_left(move, me), move.uses) if _limit(move) else (0, 0)


def _limit(move: object) -> int:
    """A game may have kinds of move that are never limited."""
    return getattr(move, "uses", 0)


def set_uses(rules: AbilityRules, move: Limited, me: Parts, value: str) -> Changes:
    """The game master says how many uses of a limited move are left."""
    left = whole(value, 0, move.uses, f"The uses of {move.name}")
    spent = {**dict(me.spent), move.name: move.uses - left}
    return {"spent": tuple(sorted((name, times) for name, times in spent.items() if times))}


def impossible_part(
    rules: TableRules, fighter: Fighter, excused: Collection[str] = ()
) -> str | None:
    """A part that neither its stat line, play nor `play set` could have given a fighter, if any."""
    fresh = rules.start(fighter.creature, fighter.side)
    for name, value in fighter.parts._asdict().items():
        is_excused = name in (*excused, "conditions", "hindrance", "spent") or type(value) is bool
        has_risen = name == "rises_with" and value == ()
        if is_excused or has_risen or is_same(value, getattr(fresh, name)):
            continue
        if (
            type(value) is not int
            or rules.override(fighter.parts, name, str(value)).get(name) != value
        ):
            return str(name)
    return _impossible_ability(rules, fighter)


def _impossible_ability(rules: TableRules, fighter: Fighter) -> str | None:
    me = fighter.parts
    known = rules.conditions()
    if not all(_can_be_given(rules, each, known, me) for each in me.conditions):
        return "conditions"
    for part, value in with_conditions(rules, {a.name: a for a in me.conditions}.values()).items():
        if getattr(me, part) != value:
            return part
    if not all(_can_be_spent(fighter, entry) for entry in me.spent):
        return "spent"
    return None if me.spent == tuple(sorted(dict(me.spent).items())) else "spent"


def _can_be_spent(fighter: Fighter, entry: object) -> bool:
    """A party may carry uses of a move that the rules of this fight do not count."""
    match entry:
        case (str(name), int(times)) if 0 < times <= MOST_USES:
            is_counted = any(move.name == name and times <= _limit(move) for move in fighter.moves)
            return is_counted or any(name in note for note in fighter.creature.not_counted)
    return False


def _can_be_given(rules: TableRules, value: object, known: Collection[str], me: Parts) -> bool:
    """The game's own `override` knows which saves it has."""
    if not isinstance(value, Affliction) or value.name not in known:
        return False
    name, ends, is_new, _ = value
    if type(ends) is int:
        return 0 <= ends <= MOST_TURNS and isinstance(is_new, bool)
    cured = me._replace(conditions=())
    given = rules.override(cured, name, str(ends)).get("conditions")
    return given == (Affliction(name, ends, True),) and isinstance(is_new, bool)
