"""Pokémon Showdown teams: exported, packed or JSON. Each team is one trainer with a bench.

The formats are those of `sim/teams.ts` in Showdown, and `battle-teams.ts` in its client.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.errors import UnreadableError
from oddsmith.games.odd.dex.abilities import ITEM, ability_named
from oddsmith.games.odd.dex.conversion import MOST_LEVEL
from oddsmith.games.odd.dex.facts import mega_of
from oddsmith.games.odd.signatures import OddRules
from oddsmith.rosters.counts import times
from oddsmith.rosters.odd import dex
from oddsmith.rosters.roster import Caution, Gravity, Roster
from oddsmith.rosters.text.blocks import Block
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.toml_text import LOST_LINE_BREAKS
from oddsmith.words import fold, quoted, tidy

IGNORED = "These rules ignore a paste's natures, EVs, IVs and Tera types."

_TEAM = re.compile(r"===\s*+(?:\[[^\]]*+\])?([^=]*+)===")
_MOVE = re.compile(r"[-~–•*] ?(?![-*~])(.*)")
_SURE_DETAIL = r"(?:ability|trait|[eid]vs|tera type) ?:.*|\w+ nature(?! [(@]).*|(?:\[.*\] ?)?@ .*"
_DETAIL = re.compile(
    rf"{_SURE_DETAIL}|\[[^\[\]]*\]|shiny|gigantamax|(?:level|shiny|happiness|friendship|gigantamax"
    r"|dynamax level|pok[eé]ball|hidden power|nature|item|gender|moves) ?:.*",
    re.I,
)
_PACKED_FIELDS = 12
_LONGEST_SET = 40


class _Set(NamedTuple):
    """`moves` come with their places. The rest are as typed, or empty."""

    nickname: str
    species: str
    moves: Sequence[tuple[str, str]]
    level: str
    hidden_power: str
    ability: str
    item: str


class Pastes:
    def __init__(self, lines: Sequence[Line], source: str, rules: OddRules, title: str) -> None:
        self._source, self._rules = source, rules
        self._lines = lines
        self._texts = [tidy(line.raw[:300]) for line in lines]
        self._title = self._team = title
        self._teams: Counter[str] = Counter()
        self._last_end: int | None = None
        # Whether the team has a header, and nothing but species under it so far.
        self._is_a_list = False

    def read(self, at: int) -> Block | None:
        roster = Roster(self._source)
        if header := _TEAM.fullmatch(self._texts[at]):
            self._team, self._last_end = self._new_team(header[1]), at + 1
            self._is_a_list = True
            return Block(at + 1)
        if self._lines[at].raw.count("|") >= _PACKED_FIELDS - 1 and self._packed(at, roster):
            return Block(at + 1, [roster])
        return Block(self._exported(at, roster), [roster]) if self._starts_a_set(at) else None

    def read_json(self, sets: Sequence[object], place: str, roster: Roster) -> None:
        team = self._new_team(self._title)
        for number, each in enumerate(sets, 1):
            fields = each if isinstance(each, dict) else {}
            nickname, moves = str(fields.get("name") or ""), fields.get("moves") or []
            with roster.row(f"{place}, set {number}", nickname, team):
                if not isinstance(moves, list):
                    raise UnreadableError("Its moves must be a list.")
                species = str(fields.get("species") or nickname)
                facts = (
                    str(fields.get(key) or "") for key in ("level", "hpType", "ability", "item")
                )
                placed = [(place, str(move)) for move in moves]
                self._add(roster, _Set(nickname, species, placed, *facts), team)

    def _new_team(self, title: str, lead: str = "") -> str:
        """A team's own name. One with no title is called after its first member."""
        name = title.strip().rpartition("/")[2] or (f"{lead}'s team" if lead else "Untitled")
        self._teams[fold(name)] += 1
        return f"{name} ({self._teams[fold(name)]})" if self._teams[fold(name)] > 1 else name

    def _packed(self, at: int, roster: Roster) -> bool:
        """`nickname|species|item|ability|moves|...]`, after a backup's `format]team name|`."""
        line, title = self._lines[at], self._title
        text = line.raw.strip().strip("`")
        if backup := re.match(r"[\w-]*+\]([^|]*+)\|", text):
            title, text = backup[1], text[backup.end() :]
        sets = [each.split("|") for each in text.split("]") if each]
        if (
            not sets
            or len(sets[0]) != _PACKED_FIELDS
            or not dex.find_species(sets[0][1] or sets[0][0])
        ):
            return False
        team = self._new_team(title, sets[0][0])
        for number, fields in enumerate(sets, 1):
            with roster.row(f"{line.place}, set {number}", fields[0], team):
                if len(fields) != _PACKED_FIELDS:
                    raise UnreadableError("The packed team is cut short. Copy all of it.")
                moves = [(line.place, move) for move in fields[4].split(",")]
                power = "".join(fields[11].split(",")[1:2])
                species = fields[1] or fields[0]
                one = _Set(fields[0], species, moves, fields[10], power, fields[3], fields[2])
                self._add(roster, one, team)
        return True

    def _starts_a_set(self, at: int) -> bool:
        """A species alone is only a name. A set has more: an item, a detail, or a move."""
        text, below = self._texts[at], self._below(at)
        nickname, species = _names(times(text).name)
        move = _MOVE.fullmatch(below)
        if _DETAIL.fullmatch(text) or self._rules.game.is_stat_line(self._lines[at].text):
            return False
        in_a_team = self._last_end is not None and self._is_blank(self._last_end, at)
        if " @ " not in text and self._heads_a_stat_line(at):
            return False
        if not (" @ " in text or move or _DETAIL.fullmatch(below) or text.endswith(")")):
            is_bare = in_a_team and text[-1:].isalpha() and dex.find_species(text)
            return bool(is_bare) and (self._is_a_list or self._comes_before_a_set(at))
        if not dex.find_species(species):
            in_a_team = in_a_team or self._comes_before_a_set(at)
            marked = " @ " in text or in_a_team or re.match(r"[EI]Vs:", self._below(at + 1))
            has_more = re.fullmatch(_SURE_DETAIL, below, re.I) or (move and _is_move(move[1]))
            return bool(marked and has_more) and not _MOVE.fullmatch(text)
        if _MOVE.fullmatch(text) and not (" @ " in text or nickname != species):
            return False
        if " @ " in text or _DETAIL.fullmatch(below) or (move and self._has_a_move(at)):
            return True
        decorated = nickname != species or re.search(r"\([MF]\)$", text)
        return bool(decorated) and (not below or bool(dex.find_species(_names(below)[1])))

    def _heads_a_stat_line(self, at: int) -> bool:
        """A monster may share a species' name, and have a level."""
        below = self._lines[at + 1 : at + 3]
        has_only_a_level = len(below) == 2 and below[0].text.lower().startswith("level")
        return self._lines[at].kind == Kind.HEADING or (
            has_only_a_level and self._rules.game.is_stat_line(below[1].text)
        )

    def _comes_before_a_set(self, at: int) -> bool:
        """Whether this line, with any moves, is set apart from a species that has moves."""
        ahead = range(at + 1, min(at + 9, len(self._texts)))
        after = next((each for each in ahead if not _MOVE.fullmatch(self._texts[each])), at)
        if self._texts[after] or after + 1 >= len(self._texts):
            return False
        return bool(dex.find_species(_names(self._texts[after + 1])[1])) and self._has_a_move(
            after + 1
        )

    def _has_a_move(self, at: int) -> bool:
        moves = map(_MOVE.fullmatch, self._texts[at + 1 : at + 9])
        return any(move and _is_move(move[1]) for move in moves)

    def _exported(self, at: int, roster: Roster) -> int:
        count, first, _ = times(self._texts[at])
        nickname, species = _names(first)
        moves: list[tuple[str, str]] = []
        item = first.rpartition("@")[2] if re.search(r"@[^()@]*$", first) else ""
        facts = {"level": "", "hidden power": "", "ability": "", "item": item.strip()}
        end = at + 1
        for index in range(end, min(at + _LONGEST_SET, len(self._lines))):
            text, place = self._texts[index], self._lines[index].place
            move, touches = _MOVE.fullmatch(text), index == end
            if not text:
                continue
            if self._starts_a_set(index):
                break
            if move and (_is_move(move[1]) or (touches and self._is_meant_as_a_move(index))):
                moves.append((place, move[1]))
            elif listed := re.fullmatch(r"moves ?: ?(.+)", text, re.I):
                moves += ((place, each) for each in re.split(r", ?(?!000)| / ", listed[1]))
            elif fact := re.fullmatch(
                r"(level|hidden power|ability|trait|item) ?: ?(.*)", text, re.I
            ):
                facts[fact[1].lower().replace("trait", "ability")] = fact[2]
            elif both := re.fullmatch(r"(?:\[([^\[\]]*)\])? ?(?:@ (.*))?", text):
                facts["ability"] = both[1] or facts["ability"]
                facts["item"] = both[2] or facts["item"]
            elif not _DETAIL.fullmatch(text):
                if not (touches and self._goes_on_below(index)):
                    break
                roster.warn(Gravity.ASSUMED, place, f"{quoted(text)} is no part of a set we know.")
            end = index + 1
        self._team = self._team or self._new_team("", nickname)
        with roster.row(self._lines[at].place, nickname, self._team):
            if re.search(r" (?:Ability|EVs): ", first):
                raise UnreadableError(f"This looks like a team. {LOST_LINE_BREAKS}")
            one = _Set(nickname, species, moves, *facts.values())
            self._add(roster, one, self._team, count)
        self._last_end, self._is_a_list = end, self._is_a_list and end == at + 1
        return end

    def _is_meant_as_a_move(self, at: int) -> bool:
        text = self._lines[at].text
        return times(text).name == text and not self._rules.game.is_stat_line(text)

    def _goes_on_below(self, at: int) -> bool:
        below = self._texts[at + 1] if at + 1 < len(self._texts) else ""
        move = _MOVE.fullmatch(below)
        goes_on = _DETAIL.fullmatch(below) or (move and _is_move(move[1]))
        return bool(goes_on) and not self._rules.game.is_stat_line(self._lines[at].text)

    def _below(self, at: int) -> str:
        return next(filter(None, self._texts[at + 1 : at + 3]), "")

    def _is_blank(self, start: int, end: int) -> bool:
        return end - start < _LONGEST_SET and not any(self._texts[start:end])

    def _add(self, roster: Roster, one: _Set, team: str, count: int = 1) -> None:
        """A move that is mistyped does not hide the others."""
        nickname, species, moves, level, hidden_power, ability, item = one
        found = named = dex.species_named(species)
        known, notes = [], []
        for place, text in moves:
            first, *others = _choices(text)
            notes += [f"{other}: only the first choice counts" for other in others]
            with roster.row(place, nickname, team):
                known += [dex.move_named(first).name] if first else []
        if hidden_power and "Hidden Power" in known:
            known[known.index("Hidden Power")] += f" {hidden_power}"
        if level and not re.fullmatch(r"[0-9]{1,9}", level):
            raise UnreadableError(f"Its level must be a number, not {quoted(level)}.")
        known_ability = ability_named(_choices(ability)[0]) or ""
        if mega := mega_of(found, item) if item else None:
            found, known_ability = mega, ""
        elif fold(item) not in ("", "none", "noitem"):
            notes.append(ITEM + item)
        # A packed team may give an ability by its slot: 0, 1, H or S.
        if ability and not (known_ability or mega or fold(ability) in ("0", "noability")):
            text = f"The ability {quoted(ability)} is unknown, so {found.name} has {found.ability}."
            roster.warn(Gravity.ASSUMED, "", text)
        at_level = int(level) if level else MOST_LEVEL
        creature = dex.converted(self._rules, found, known, at_level, known_ability)
        name = found.name if fold(nickname or species) == fold(named.name) else nickname or species
        roster.add(creature, name, notes, team, count)
        roster.cautions.append(Caution(Gravity.ASIDE, IGNORED))


def _choices(move: str) -> list[str]:
    return re.split(r" ?/ ?", re.sub(r"(?<=^return) ?\d+$", "", move, flags=re.I))


def _is_move(text: str) -> bool:
    return dex.find_move(_choices(text)[0]) is not None


def _names(line: str) -> tuple[str, str]:
    """The name and the species in `Nickname (Species) (M) @ Item`."""
    text = line.rpartition(" @ ")[0] or re.sub(r"@[^()@]*$", "", line)
    text = re.sub(r"\([MFmf]\)$", "", text.strip()).strip()
    if text.endswith(")") and "(" in text:
        nickname, _, species = text[:-1].rpartition("(")
        return nickname.strip() or species, species.strip()
    return text, text
