"""What a sentence says that a creature is immune to, resists or keeps doing."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from oddsmith.games.abilities.prose.grammar import Tree
from oddsmith.games.abilities.prose.subject import Subject

_VERBS = {"immune": "immune to", "only": "only hurt by", "resists": "resists", "weak": "weak to"}
_SPARED = {"asleep": "sleep", "charmed": "charm"}
# No move is one of these, so "only hurt by magic or exorcism" is true without it.
_NOT_MOVES = frozenset({"rites", "rituals", "ritual", "prayer", "prayers", "exorcism"})
_SAID_ONE_WAY = ("fights_on", "fearless", "rises_once", "attacks_twice", "ambush", "detachment")
_BROAD = frozenset({"mundane", "all"})


class StatedTrait(NamedTuple):
    """A trait that a sentence states. `verb` is "" if it says only that these kinds do harm."""

    verb: str
    kinds: tuple[str, ...] = ()
    but: tuple[str, ...] = ()

    @property
    def harmful(self) -> tuple[str, ...]:
        return self.kinds if self.verb in ("", "only hurt by") else self.but

    def written(self) -> str:
        """In stat-line words."""
        if not self.verb:
            return ""
        kinds, but = list(self.kinds), list(self.but)
        if "mundane" in kinds:
            but = [kind for kind in but if kind != "magic"]
        exceptions = f"except {_either(but)}" if but else ""
        return " ".join(filter(None, [self.verb, _either(kinds), exceptions]))


class Traits(NamedTuple):
    found: list[StatedTrait]
    left: list[Tree]


def read_traits(sentence: str, subject: Subject) -> Traits | None:
    tree = subject.parse("traits", sentence)
    if tree is None:
        return None
    traits = Traits([], list(tree.each("portrait", "left_more", "left_harm")))
    for clause in tree.each("trait"):
        read = _clause(clause.parts[0], subject)
        # The clauses of one sentence qualify each other, so none counts without the others.
        if read is None:
            return None
        traits.found.extend(read.found)
        traits.left.extend(read.left)
    return traits if traits.found else None


def _clause(clause: Tree, subject: Subject) -> Traits | None:
    if amount := clause.rule == "regenerates" and clause.first("amount"):
        size = amount.words[0].replace("1d", "d")
        is_plain = len(amount.words) == 1 and size.strip("0")
        score = " STR" if clause.first("strength") else ""
        return Traits([StatedTrait(f"regenerates {size}{score}")], []) if is_plain else None
    if clause.rule in _SAID_ONE_WAY:
        return Traits([StatedTrait(clause.rule.replace("_", " "))], [])

    items = list(clause.each("threat", "state", outside=("except",)))
    excepted = [item for part in clause.each("except") for item in part.each("threat")]
    kinds = [kind for item in items if (kind := _kind(item, subject))]
    but = tuple(kind for item in excepted if (kind := _kind(item, subject)))
    but += tuple(kind for item in items for kind in _ways_past(item, subject))
    others = [item for item in items if not _kind(item, subject)]
    unknown_exceptions = [item for item in excepted if not _kind(item, subject)]
    ways_in = unknown_exceptions + (others if clause.rule == "only" else [])
    if any(item.words[-1] not in _NOT_MOVES for item in ways_in):
        return None
    if any(_qualifies_a_kind(item, subject) for item in others):
        return None
    if _may_be_its_own(clause, kinds, subject):
        return None

    verb = _VERBS.get(clause.rule, "")
    traits = Traits([], unknown_exceptions)
    broad = tuple(kind for kind in kinds if kind in _BROAD and verb != "only hurt by")
    narrow = tuple(kind for kind in kinds if kind not in broad)
    if broad:
        traits.found.append(StatedTrait(verb, broad, but))
    if narrow:
        traits.found.append(StatedTrait(verb, narrow, () if broad else but))
    for item in others:
        spared = _spared(item, subject) if clause.rule == "immune" else ""
        if spared:
            traits.found.append(StatedTrait(spared))
        if not spared or item.first("left_mind"):
            traits.left.append(item)
    return traits


def _ways_past(item: Tree, subject: Subject) -> list[str]:
    """The kinds that a threat such as "non-silver weapons" leaves out."""
    denied = (re.sub(r"^(?:non-?|un)", "", each.words[0]) for each in item.each("non"))
    sorts = [subject.parse("sort", word) for word in denied]
    sorts += (each.first("sort") for each in item.each("way_in"))
    return [kind for sort in sorts if sort and (kind := subject.kind(sort))]


def _kind(item: Tree, subject: Subject) -> str:
    if item.first("lacking"):
        return "mundane"
    if sort := item.first("sort"):
        return subject.kind(sort)
    return "all" if item.first("all") else ""


def _spared(item: Tree, subject: Subject) -> str:
    if item.first("fear"):
        return "fearless"
    state = item if item.rule == "state" else item.first("state")
    if state:
        named = state.parts[0]
        condition = " ".join(named.words) if named.rule == "CONDITION" else named.rule
    else:
        condition = "charmed" if item.first("left_mind") else ""
    if condition not in subject.conditions:
        return ""
    return f"immune to {_SPARED.get(condition, condition)}"


def _qualifies_a_kind(item: Tree, subject: Subject) -> bool:
    """Whether an unknown item may narrow a known one, as in "fire and cold spells"."""
    unknown = item.first("left_item")
    if unknown is None or len(unknown.words) == 1:
        return False
    return any(subject.parse("sort", noun.words[0]) for noun in unknown.each("noun"))


def _may_be_its_own(clause: Tree, kinds: list[str], subject: Subject) -> bool:
    """Whether the attacks may be the creature's own, as in "Melee attacks are impaired"."""
    opening = clause.parts[0].parts[0] if clause.first("left_harm") else clause.parts[0]
    if opening.rule != "threats" or opening.start != clause.start:
        return False
    if clause.first("against", "it"):
        return False
    own = subject.own_words if clause.rule in ("weak", "harms") else frozenset()
    return any(kind in ("all", "melee", "ranged") or kind in own for kind in kinds)


def _either(kinds: Iterable[str]) -> str:
    return " or ".join(dict.fromkeys(kinds))
