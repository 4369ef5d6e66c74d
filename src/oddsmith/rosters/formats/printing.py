"""Write creatures as stat blocks, for a page or as Markdown in the manner of Cairn's bestiary."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.games.ogres.signatures import is_ogres
from oddsmith.games.ogres.text import printed_sheet
from oddsmith.rosters.counts import times
from oddsmith.rosters.written import NO_TEAM, TEAM, runs

FORMAT = 1
MARK = re.compile(r"Oddsmith stat blocks for (.{1,80}?), format (\d{1,9})")
NO_NAME = "(no name)"
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&~#|$]|^[-+=](?!\d)|%(?=%)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_NOTES_LABEL = re.compile(r"([A-Z][\w'’ -]{0,30}(?<=[^\W_])): (.+)")

Kind = Literal["mark", "team", "name", "scores", "note"]


class Piece(NamedTuple):
    """A line of a block. `scores` and a `note` may have a label, which is printed in bold."""

    kind: Kind
    text: str
    label: str = ""
    line: int = 0


class StatBlock(NamedTuple):
    """One creature to print. `team` is a heading above it, and empty unless the team changes."""

    team: str
    name: str
    scores: list[Piece]
    notes: list[Piece]


def mark(rules: Rules) -> str:
    return f"Oddsmith stat blocks for {rules.game.name}, format {FORMAT}"


def stat_blocks(members: Sequence[Member], rules: Rules) -> list[StatBlock]:
    blocks, last_team = [], ""
    for (creature, team, *_), count in runs(members):
        name = creature.name or NO_NAME
        name = f"{creature.head_count}x {name}" if creature.head_count else name
        if count > 1 or times(name).name != name:
            name = f"{count}x {name}"
        lines = printed_sheet.labelled(creature) if is_ogres(rules) else []
        scores = [Piece("scores", text, label) for label, text in lines]
        blocks.append(
            StatBlock(
                "" if team == last_team else TEAM + team if team else NO_TEAM,
                name,
                scores or [Piece("scores", rules.game.write(creature))],
                [_note(note) for note in creature.not_counted],
            )
        )
        last_team = team
    return blocks


def _note(text: str) -> Piece:
    found = _NOTES_LABEL.fullmatch(text)
    return Piece("note", found[2], found[1]) if found else Piece("note", text)


def as_markdown(blocks: Sequence[StatBlock], rules: Rules) -> str:
    paragraphs = [f"<!-- {mark(rules)} -->"]
    for team, name, scores, notes in blocks:
        paragraphs += [f"# {escaped(team)}"] if team else []
        paragraphs.append(f"## {escaped(name)}")
        paragraphs += (escaped(each.text) for each in scores if not each.label)
        bullets = [_bullet(each) for each in (*scores, *notes) if each.label or each.kind == "note"]
        paragraphs += ["\n".join(bullets)] if bullets else []
    return "\n\n".join(paragraphs) + "\n"


def _bullet(piece: Piece) -> str:
    label = escaped(piece.label)
    bold = f"**{label}:** " if piece.kind == "scores" else f"**{label}**: "
    return f"- {bold if label else ''}{escaped(piece.text)}"


def escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _PUNCTUATION.sub(r"\\\g<0>", text))
