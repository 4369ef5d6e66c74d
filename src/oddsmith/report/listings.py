"""Creatures as they were understood or found in the dex, and the options in force."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from oddsmith.engine.answers import with_guesses
from oddsmith.engine.contract import Creature
from oddsmith.engine.fight import Member
from oddsmith.engine.options import Option
from oddsmith.engine.rules import Rules, gist_of
from oddsmith.front import Argument, hint
from oddsmith.report.blocks import Block, Table, Text, notes
from oddsmith.report.fights.omissions import weighty_notes
from oddsmith.report.fights.questions import IGNORE_IT, question_fields
from oddsmith.report.result import Fields, Result
from oddsmith.rosters.roster import Unused
from oddsmith.rosters.written import (
    COUNTED_AS,
    FLAVOUR,
    IN_DOUBT,
    NO_TEAM,
    NOT_COUNTED,
    QUESTION,
    TEAM,
)
from oddsmith.words import so_many

STANDINGS = (
    "Standing: post, the designer's post says so; base, the base game says so; ours, nobody says "
    "or the sources conflict, so it is Oddsmith's ruling; house, a coded house rule declares it."
)


@dataclass(frozen=True, kw_only=True, repr=False)
class Creatures(Result):
    """Exactly what was understood, an adventure's rooms, and each line that no creature uses."""

    creatures: list[Fields]
    rooms: list[Fields] = field(default_factory=list)
    unused: list[Fields] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True, repr=False)
class Rulebook(Result):
    """Every option with its value, default, meaning and standing; the rules; and ability words."""

    name: str
    options: list[Fields]
    rules: list[Fields]
    abilities: list[Fields]


def creatures(
    members: Sequence[Member], rules: Rules, warnings: list[str], unused: Sequence[Unused] = ()
) -> Creatures:
    blocks: list[Block] = []
    described, team = [], ""
    for (creature, its_team, *_), copies in groupby(members):
        line, count = rules.game.write(creature), len(list(copies))
        if its_team != team:
            team = its_team
            blocks.append(Text(TEAM + team if team else NO_TEAM, "heading"))
        named = f"{creature.counted_name}: {line}" if creature.counted_name else line
        blocks.append(Text(so_many(count, named), "exact"))
        blocks += (Text(f"  - {remark}", "exact") for remark in _remarks(creature, rules))
        played = with_guesses(rules, creature)
        fields = {key: _nested(value) for key, value in rules.game.describe(played, rules).items()}
        is_on = rules.counts_abilities(played)
        fields |= {
            "team": team or None,
            "line": rules.game.write(played),
            "head_count": creature.head_count and str(creature.head_count),
            "abilities": list(rules.game.abilities(played)) if is_on else [],
            "readings": [Fields(text=text, counted_as=words) for text, words in creature.readings],
            "not_counted": list(creature.not_counted),
            "may_matter": weighty_notes(rules, creature),
            "questions": [question_fields(rules, creature, it) for it in creature.questions],
        }
        described += count * [Fields(name=creature.name, **fields)]
    lines = [Fields(each._asdict()) for each in unused]
    return Creatures(creatures=described, unused=lines, warnings=warnings, _blocks=blocks)


def _remarks(creature: Creature, rules: Rules) -> Iterator[str]:
    if creature.is_rolled_up:
        yield "Its scores are rolled afresh for each fight."
    for text, words in creature.readings:
        yield f'{COUNTED_AS}{words}: "{text}"'
    weighty = weighty_notes(rules, creature)
    for note in creature.not_counted:
        is_asked = any(each.text in note for each in creature.questions)
        is_weighty = any(text in note for text in weighty)
        yield (IN_DOUBT if is_asked else NOT_COUNTED if is_weighty else FLAVOUR) + note
    for fields in (question_fields(rules, creature, each) for each in creature.questions):
        first, *others = (f"{it.letter}) {it.words or IGNORE_IT}" for it in fields.readings)
        choices = "; ".join([f"{first}, our guess", *others])
        yield f"{QUESTION}{fields.id}: {fields.asks} {choices}"


def _nested(value: object) -> object:
    if isinstance(value, list):
        return [Fields(item) if isinstance(item, dict) else item for item in value]
    return value


def rulebook(rules: Rules, presets: Sequence[str]) -> Rulebook:
    usual = rules.game.presets.get(rules.preset, {})
    options = [
        Fields(
            name=name,
            value=rules.as_given(name),
            default=usual.get(name, option.default),
            choices=list(option.choices),
            meaning=option.meaning,
            standing=option.standing,
        )
        for name, option in rules.known_options.items()
    ]
    named = [
        Fields(
            name=name,
            takes=list(inspect.signature(rule).parameters),
            meaning=gist_of(rule),
        )
        for name, rule in sorted(rules.originals.items())
    ]
    way = hint(" Change one with {}.", Argument("options"))
    blocks: list[Block] = [Text(f"The options of {rules.title}.{way}", "lead")]
    for each in options:
        default = f", default {_shown(each.default)}" if each.value != each.default else ""
        blocks += [
            Text(f"{each.name} = {_shown(each.value)}  ({each.standing}{default})", "heading"),
            Text(each.meaning + allowed(rules.known_options[each.name])),
        ]
    words = [
        Fields(examples=list(it.examples), meaning=it.meaning) for it in rules.game.ability_help
    ]
    if words:
        rows = [(", ".join(each.examples), each.meaning) for each in words]
        blocks += [
            Text("Abilities, as a stat line has them", "heading"),
            Table(("Write", "Effect"), rows),
        ]
    blocks += notes(
        STANDINGS,
        f"Presets{hint(' for {}', Argument('rules'))}: {', '.join(presets)}.",
        hint("For the rules that Python can replace, add {}.", Argument("code")),
    )
    return Rulebook(name=rules.title, options=options, rules=named, abilities=words, _blocks=blocks)


def replaceable(book: Rulebook) -> Rulebook:
    """The same rulebook, printed for somebody who is writing a rule."""
    blocks: list[Block] = [Text(f"The rules of {book.name} that Python can replace.", "lead")]
    for rule in book.rules:
        blocks += [Text(f"{rule.name}({', '.join(rule.takes)})", "heading"), Text(rule.meaning)]
    return replace(book, _blocks=blocks)


def allowed(option: Option) -> str:
    if option.choices:
        return f" Choices: {', '.join(option.choices)}."
    if option.read:
        return f" For example: {option.example}"
    return " From {} to {}.".format(*option.span)


def _shown(value: object) -> str:
    return "unset" if value in ({}, []) else str(value)


@dataclass(frozen=True, kw_only=True, repr=False)
class DexEntries(Result):
    """The first species and moves that match, as converted, and how many match in all."""

    creatures: list[Fields]
    moves: list[Fields]
    matches: int


def dex_entries(
    members: Sequence[Member], moves: Sequence[tuple[str, str, str]], rules: Rules, matches: int
) -> DexEntries:
    species = creatures(members, rules, []).creatures
    blocks: list[Block] = [Text("Species", "heading")] if species else []
    blocks += (Text(f"- {each.name}: {each.line}") for each in species)
    if moves:
        blocks.append(Text("Moves", "heading"))
    blocks += (Text(f"- {line}") for _, line, _ in moves)
    more = matches - len(species) - len(moves)
    way = hint("; {} lists them", Argument("limit", (None,)))
    blocks += notes(f"{more:,} more match{way}." if more else "", "The conversion is ours.")
    found = [Fields(name=name, line=line, not_counted=note or None) for name, line, note in moves]
    return DexEntries(creatures=species, moves=found, matches=matches, _blocks=blocks)
