"""A creature with one thing about it changed: a score, its damage, or an ability."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from oddsmith.engine.contract import Column, Creature, Side
from oddsmith.engine.fight import Member
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.rosters.text.names import with_additions
from oddsmith.words import fold, quoted

WITHOUT = "none"


def with_score(rules: Rules, member: Member, column: Column, value: object) -> Member:
    """The member with a new score, which also replaces any that it carried from a fight."""
    creature = _with_score(rules, member.creature, column, value)
    if not member.carried:
        return member._replace(creature=creature)
    one, two = (rules.start(_with_score(rules, creature, column, n), Side.A) for n in (1, 2))
    kept = (each for each in member.carried if getattr(one, each[0]) == getattr(two, each[0]))
    return member._replace(creature=creature, carried=tuple(kept))


def _with_score(rules: Rules, creature: Creature, column: Column, value: object) -> Creature:
    new = column.template.format(whole(value, -1000, 100_000, column.headers.partition("|")[0]))
    old = r"(?<![\w+-])" + re.escape(column.template).replace(r"\{\}", r"[-+]?\d+")
    line, found = re.subn(old, new, rules.game.write(creature), count=1)
    if line.startswith("-"):  # the minus would pass for a bullet
        line = f"It: {line}"
    return _reread(rules, creature, line if found else f"{line}, {new}")


def with_damage(rules: Rules, creature: Creature, move: str, damage: str) -> Creature:
    """The creature with new damage for the move of that name, or with no name for every attack."""
    assert rules.game.with_damage is not None
    known = rules.moves(creature)
    moves = [each.name for each in known if (each.name == move if move else each.attack)]
    return rules.game.with_damage(creature, moves, damage, rules) if moves else creature


def with_only(rules: Rules, creature: Creature, abilities: Sequence[str], kept: str) -> Creature:
    """The creature with just one of these abilities. Each may be several, with + between."""
    if not rules.game.add_abilities:
        raise UnreadableError(f"Creatures of {rules.preset} cannot be given abilities.")
    has = list(pieces(rules.game.write(creature)))
    # One that it has may be named in full, or by the name before its brackets.
    own = {fold(name): piece for piece in has for name in (piece.partition("(")[0], piece)}
    wanted = _abilities_in(kept)
    unwanted = {own.get(fold(each)) for text in abilities for each in _abilities_in(text)}
    unwanted -= {own.get(fold(each)) for each in wanted}
    if not unwanted.isdisjoint(has):
        creature = _reread(rules, creature, ", ".join(each for each in has if each not in unwanted))
    for new in (each for each in wanted if fold(each) not in own):
        creature = rules.game.add_abilities(creature, new, rules)
    return creature


def pieces(text: str) -> Iterator[str]:
    """Split text at the commas that are outside brackets and quotation marks."""
    start = depth = 0
    for mark in re.finditer(r'"[^"]*"|[][(){},]', text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and not depth:
            yield text[start : mark.start()].strip()
            start = mark.end()
    if depth:
        raise UnreadableError(f"The brackets in {quoted(text)} do not match. Close each one.")
    yield text[start:].strip()


def _abilities_in(text: str) -> list[str]:
    if fold(text) == WITHOUT:
        return []
    first, others = with_additions(text)
    return [each for each in (first, *others) if each]


def _reread(rules: Rules, old: Creature, line: str) -> Creature:
    """The same creature with another stat line."""
    if old.is_rolled_up:
        raise UnreadableError("A random party's scores cannot be varied. Roll one up first.")
    new: Creature = rules.game.read(line, rules)
    noted = replace(new, not_counted=old.not_counted, questions=old.questions)
    return replace(noted, name=old.name, head_count=old.head_count)
