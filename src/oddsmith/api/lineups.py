"""A side as cards, each a text with a head count and added abilities: read, shown and written."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from oddsmith.api.reading import Encounter, told_meetings
from oddsmith.engine.answers import with_guesses
from oddsmith.engine.contract import Column, Creature
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import (
    OddsmithError,
    OtherGameError,
    UnknownNameError,
    UnreadableError,
    blamed,
    within,
)
from oddsmith.games.stat_lines import hide
from oddsmith.report.fights.omissions import weighty_notes
from oddsmith.report.result import Fields
from oddsmith.report.rooms import room_fields
from oddsmith.rosters.counts import rolled_times, times
from oddsmith.rosters.formats import own_toml
from oddsmith.rosters.resolve import Resolver, as_own_team
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.names import with_additions, with_head_count
from oddsmith.rosters.written import NO_TEAM, TEAM, runs
from oddsmith.words import quoted, so_many

Adventure = Roster | None


class Card(NamedTuple):
    """Text about creatures, how many (a number or dice), and `more` abilities to add to them."""

    text: str
    heads: str = "1"
    more: str = ""


class Understood(NamedTuple):
    """How one creature was read, in words to show beside what was typed."""

    name: str
    scores: Sequence[str]
    rest: Sequence[str]
    counted: Sequence[str]
    guessed: Sequence[str]
    not_counted: Sequence[str]
    warnings: Sequence[str]


class CardReader(Resolver):
    """Reads cards under one set of rules, and gathers warnings about all that it has read.

    A name means the creature of the `adventure`, if that has one.
    """

    def __init__(self, rules: Rules, as_written: bool = False, adventure: Adventure = None) -> None:
        super().__init__(rules, as_written=as_written)
        self.adventure = adventure

    def card(self, card: Card, as_foes: bool = False) -> list[Member]:
        """Its creatures. Read `as_foes`, a whole encounter gives only its side B."""
        sides = self.encounter(card.text) if as_foes else None
        members = sides[1] if sides else self.side(card.text)
        if more := card.more.strip():
            first, others = with_additions(more)
            members = self.added_to(members, [first, *others])
        count = card.heads.strip().lower().removesuffix("x") or "1"
        if rolled := rolled_times(f"{count}x one")[0]:
            return with_head_count(members, rolled)
        if not re.fullmatch(r"[0-9]{1,3}", count) or not 1 <= int(count) <= MOST_A_SIDE:
            raise UnreadableError(f"How many? Give 1 to {MOST_A_SIDE}, or dice such as d6.")
        return _together([members] * int(count))

    def sides(
        self, a: str, b: str, party: list[Member] | None, may_lack_foes: bool = False
    ) -> Encounter:
        """Two sides from a text each, with any `party` first. An encounter in either gives both."""
        with blamed("a"):
            carried = self.side(party or [])
        for field, text, other in (("a", a, b), ("b", b, a)):
            with blamed(field):
                both = self.encounter(text)
            if both:
                if other.strip():
                    self.warn(f"The encounter gives both sides, so {quoted(other)} is not used.")
                ours, theirs = both
                break
        else:
            with blamed("a"):
                ours = self.side(a) if a.strip() or not party else []
            with blamed("b"):
                theirs = self.side(b) if b.strip() or not may_lack_foes else []
        ours = carried + ours
        return Encounter(self.rules, ours, theirs, self.warnings([*ours, *theirs]))

    def split_fights(self, text: str) -> list[Card]:
        """A card for each line, if each is some foes by itself; or else one for all of it."""
        self.card(Card(text), as_foes=True)
        lines = [Card(line.strip()) for line in text.splitlines() if line.strip()]
        with suppress(OddsmithError):
            apart = [member for line in lines for member in self.card(line, as_foes=True)]
            if apart == self.card(Card(text), as_foes=True):
                return lines
        return [Card(text)]

    def split(self, text: str) -> list[Card]:
        """A card for each creature or team in the text, with its head count."""
        members = self.side(text)
        if any(each.creature.is_rolled_up for each in members):
            return [Card(text)]
        if "\n" not in text and len({each.creature for each in members}) == 1:
            count, name, _ = times(text)
            rolled, one = rolled_times(name)
            return [Card(one, str(rolled)) if rolled and count == 1 else Card(name, str(count))]
        cards = []
        for team, together in groupby(members, lambda member: member.team):
            if team:
                cards.append(Card(written(self.rules, list(together))))
            else:
                counted = runs(list(together))
                cards += (Card(written(self.rules, [one]), str(count)) for one, count in counted)
        return cards


def read_adventure(rules: Rules, text: str) -> Adventure:
    """The creatures of an adventure, for a `CardReader`; or None if it has none."""
    resolver = Resolver(rules, as_written=True)
    with suppress(OtherGameError, UnknownNameError):
        return resolver.adventure_in(text)[1] if text.strip() else None
    return None


def rooms_of(rules: Rules, adventure: Adventure) -> list[Fields]:
    """Who is met where, as `show` gives it, each with the question that corrects it."""
    if not adventure:
        return []
    return [room_fields(rules, *each) for each in told_meetings(Resolver(rules), adventure)]


def one_side(groups: Sequence[list[Member]]) -> list[Member]:
    """The creatures of several cards together, if they are not too many for a side."""
    side = _together(groups)
    within(sum(each.creature.most for each in side), 0, MOST_A_SIDE, "The size of a side")
    return side


def _together(groups: Sequence[list[Member]]) -> list[Member]:
    side: list[Member] = []
    for group in groups:
        side += as_own_team(group, side)
    return side


def written(rules: Rules, members: Sequence[Member]) -> str:
    """Text that reads back as these creatures: stat lines if those do, or else our own TOML."""
    lines, last_team = [], ""
    for (creature, team, *_), count in runs(members):
        if team != last_team:
            lines.append(TEAM + team if team else NO_TEAM)
        last_team = team
        name = so_many(count, creature.counted_name)
        notes = (f"- {note}" for note in creature.not_counted)
        lines.append("\n".join([f"{name}: {rules.game.write(creature)}", *notes]))
    with suppress(OddsmithError):
        if Resolver(rules, as_written=True).side("\n\n".join(lines)) == list(members):
            return "\n\n".join(lines)
    text = own_toml.as_toml(rules, {"creatures": members}, name_rules=False)
    return text[text.find("[[") :] if members else ""


def scores_and_rest(rules: Rules, creature: Creature) -> tuple[dict[Column, str], list[str]]:
    """A stat line taken apart: the number of each score, and its other pieces."""
    scores, rest = {}, list(_pieces(rules, creature))
    for column in (each for each in rules.game.columns if each.number):
        pattern = re.escape(column.template).replace(r"\{\}", r"([-+]?\d+(?:/\d+)?)")
        if found := next(filter(None, (re.fullmatch(pattern, each) for each in rest)), None):
            scores[column] = found[1]
            rest.remove(found[0])
    return scores, rest


def _pieces(rules: Rules, creature: Creature) -> Iterator[str]:
    """The pieces of its stat line. A comma within a trigger does not end one."""
    line, start = rules.game.write(creature), 0
    shown = hide(line)
    for ability in sorted(rules.game.abilities(creature), key=len, reverse=True):
        shown = shown.replace(ability, "_" * len(ability))
    for comma in re.finditer(r", |$", shown):
        yield line[start : comma.start()]
        start = comma.end()


def understood(rules: Rules, members: Sequence[Member]) -> Iterator[Understood]:
    """How each was read, once for all its copies. Any notes that are still unread are read."""
    read = Resolver(rules).with_notes_read(members)
    for creature, copies in groupby(member.creature for member in read):
        (scores, rest), count = scores_and_rest(rules, creature), len(list(copies))
        shown = [column.template.format(number) for column, number in scores.items()]
        warnings = [*creature.warnings, *rules.warnings(with_guesses(rules, creature))]
        guesses = {it.text: it.readings[0] for it in creature.questions if it.readings[0]}
        yield Understood(
            so_many(count, creature.counted_name),
            ["Scores rolled for each fight"] if creature.is_rolled_up else shown,
            rest,
            rules.game.abilities(creature) if rules.counts_abilities(creature) else (),
            list(guesses.values()),
            [note.rstrip(".") for note in weighty_notes(rules, creature) if note not in guesses],
            [f"It {warning.rstrip('.')}." for warning in warnings],
        )
