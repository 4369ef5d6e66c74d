"""One printed page for a playtest group: the rules in force, and each character's dice.

It gives no odds and compares nothing, so that it cannot tell the players what to think.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from oddsmith.engine.rules import Rules, gist_of
from oddsmith.games.abilities.condition_table import ALWAYS, Condition
from oddsmith.games.abilities.effects import Afflict
from oddsmith.games.abilities.phrases import chance_in_words, ending_in_words
from oddsmith.games.abilities.riders import Rider
from oddsmith.report.blocks import Block, Table, Text, notes
from oddsmith.report.result import Fields, Result
from oddsmith.words import listed

# Under each heading, its sentences and tables.
Sections = Mapping[str, Sequence[str | Table]]
_OURS = "*"


@dataclass(frozen=True, kw_only=True, repr=False)
class Handout(Result):
    """The `rules` and the `characters`, each as a `heading` and its `lines`."""

    rules: list[Fields]
    characters: list[Fields]

    def _page(self, title: str = "") -> str:
        from oddsmith.report.output.html import as_page

        # The warnings are for whoever prints it.
        return as_page(title or self._title, self._blocks, is_one_sheet=True)


def handout(
    rules: Rules,
    game: str,
    sections: Sections,
    characters: Sections,
    warnings: Sequence[str],
) -> Handout:
    house = list(dict.fromkeys(_house_rules(rules)))
    sections = {**sections, "House rules, which overrule the rest": house}
    sections = {heading: list(filter(None, lines)) for heading, lines in sections.items()}
    sections = {heading: lines for heading, lines in sections.items() if lines}
    blocks: list[Block] = []
    for heading, lines in (*sections.items(), *characters.items()):
        blocks.append(Text(heading, "heading"))
        blocks += (Text(line) if isinstance(line, str) else line for line in lines if line)
    has_rulings = any(_OURS in line for lines in sections.values() for line in _texts(lines))
    ruling = f"{_OURS} The designer does not say. This is Oddsmith's ruling." if has_rulings else ""
    unworded = [
        f"The house rule {name} has no docstring, so the handout cannot say what it does. Add one."
        for name, rule in rules.replaced.items()
        if not gist_of(rule) and not hasattr(rule, "added_parts")
    ]
    is_housed = rules.settings or rules.replaced
    return Handout(
        rules=[Fields(heading=key, lines=_texts(lines)) for key, lines in sections.items()],
        characters=[Fields(heading=key, lines=_texts(lines)) for key, lines in characters.items()],
        warnings=[*warnings, *unworded],
        _title=f"{game}, with house rules" if is_housed else game,
        _blocks=[*blocks, *notes(ruling)],
    )


def in_its_own_words(rules: Rules, rule: str) -> str:
    """A rule's docstring; or nothing if a house rule replaces it, since that is told apart."""
    return "" if rule in rules.replaced else gist_of(rules.originals[rule])


def star(rules: Rules, option: str) -> str:
    """The mark of a ruling of ours, unless the game's preset or a house rule sets the option."""
    is_chosen = option in {*rules.settings, *rules.game.presets.get(rules.preset, ())}
    return _OURS if rules.option(option).standing == "ours" and not is_chosen else ""


def conditions(
    table: Mapping[str, Condition], changed: Iterable[str], riders: Iterable[Rider]
) -> Iterator[str]:
    """Each condition that a house rule has `changed`, or that one of these riders gives."""
    given = {rider.does.condition for rider in riders if isinstance(rider.does, Afflict)}
    changed = set(changed)
    for name in (each for each in table if each in given | changed):
        damage, boost, loses_turn, ends, _ = table[name]
        does = [f"{damage} damage each turn"] if damage else []
        does += [f"{boost:+} boost to its attacks"] if boost else []
        if loses_turn:
            chance = "" if loses_turn == ALWAYS else f"a {chance_in_words(loses_turn)} chance that "
            does.append(f"{chance}it loses its turn")
        ending = ending_in_words(ends) if ends else "for the rest of the fight"
        whose = "" if name in changed else _OURS
        yield f"{name.capitalize()}: {listed(does) or 'no effect'}, {ending}.{whose}"


def _house_rules(rules: Rules) -> Iterator[str]:
    for name, rule in rules.replaced.items():
        if gist_of(rule):
            yield gist_of(rule)
        elif not hasattr(rule, "added_parts"):
            yield f"The rule for {name.replace('_', ' ')} is changed. Ask the game master how."
        for option in getattr(rule, "options", ()):
            yield f"{option.meaning.removesuffix('.')}: {rules.as_given(option.name)}."


def _texts(lines: Sequence[str | Table]) -> list[str]:
    def rows(table: Table) -> list[str]:
        return [" | ".join(map(str, row)) for row in (table.columns, *table.rows)]

    return [it for line in lines for it in ([line] if isinstance(line, str) else rows(line)) if it]
