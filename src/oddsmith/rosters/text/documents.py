"""Blocks in a format of their own: TOML, JSON, and typed O.G.R.E.S. sheets."""

import json
import re
from collections.abc import Sequence
from itertools import accumulate

from oddsmith.engine.rules import Rules
from oddsmith.errors import OtherGameError, UnreadableError
from oddsmith.games.odd.signatures import is_odd
from oddsmith.games.ogres.signatures import OgresRules, is_ogres
from oddsmith.rosters.counts import times
from oddsmith.rosters.formats import own_toml
from oddsmith.rosters.odd.showdown import Pastes
from oddsmith.rosters.ogres.sheet_lines import sheet_length
from oddsmith.rosters.ogres.typed_sheets import read_typed_sheet
from oddsmith.rosters.roster import Gravity, Roster
from oddsmith.rosters.text.blocks import Block
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.toml_text import parse_toml
from oddsmith.words import fold, quoted

_JSON = re.compile(r'\s*+(?:\[\s*+){0,9}+\{\s*+["}\']')
_KEY = re.compile(r'\s*+(?!sep=)([\w"“][\w"“” .\'/-]{0,40}?)\s*+=(?!=)')
_TABLE = re.compile(r'\s*+\[\[?([\w." ]{1,60})\]\]?\s*+(?:#.*)?')
_STRING_OR_COMMENT = re.compile(r"\"(?:[^\"\\]|\\.)*+\"?|'[^']*+'?|#.*")
_MEANT_FOR_TOML = re.compile(r"\s*+[^\W\d][\w ]{0,40}(?:: *+\S++| [-+]?\d++%?)\s*+")
# Markdown would pair the asterisks that mark tiers in `STR 16 (+2)*, DEX 13 (+1)**`.
_STARRED = re.compile(r"\w[^*]*+(?<=[\d)])\*")
_TELLING_KEYS = {"name", "vitality", "format", "rules", "extends", "options", *own_toml.LISTS}


class Documents:
    def __init__(
        self, lines: Sequence[Line], source: str, rules: Rules, pastes: Pastes | None
    ) -> None:
        self._lines, self._source, self._rules, self._pastes = lines, source, rules, pastes
        self._texts = [line.raw if _STARRED.match(line.raw) else line.text for line in lines]
        self._whole = "\n".join(line.raw for line in lines)
        self._offsets = [0, *accumulate(len(line.raw) + 1 for line in lines)]
        self._no_toml_before = 0

    def read(self, at: int) -> Block | None:
        roster = Roster(self._source)
        end = self._json(at, roster) or self._typed_sheet(at, roster) or self._toml(at, roster)
        return Block(end, [roster]) if end else None

    def _typed_sheet(self, at: int, roster: Roster) -> int:
        if not (length := sheet_length(self._texts, at)):
            return 0
        if self._lines[at + length - 1].kind == Kind.HEADING and length > 1:
            length -= 1  # it heads what follows
        with roster.row("", self._texts[at]):
            texts, first = self._texts[at : at + length], self._lines[at].origin
            character = read_typed_sheet(texts, first, self._ogres(at))
            count, name, _ = times(character.name)
            roster.add(character, name, count=count)
        return at + length

    def _ogres(self, at: int) -> OgresRules:
        if not is_ogres(self._rules):
            raise OtherGameError(
                f"{self._source}, {self._lines[at].place}: This looks like an O.G.R.E.S. sheet, "
                f"and the rules are {self._rules.preset}. Choose the rules ogres for it."
            )
        return self._rules

    def _toml(self, at: int, roster: Roster) -> int:
        end, keys = self._toml_extent(at) if at >= self._no_toml_before else (at, set())
        if keys.isdisjoint(_TELLING_KEYS):
            self._no_toml_before = max(end, self._no_toml_before)
            return 0
        text = self._whole[self._offsets[at] : self._offsets[end]]
        with roster.row(""):
            document = parse_toml(text, self._source, self._lines[at].origin)
            if own_toml.is_ours(document):
                roster.include(own_toml.read_own(document, self._source, self._rules))
                if document.keys() & {"rules", "options", "a", "b"}:
                    lost = "Its rules, and the names in its sides, count only if it stands alone."
                    roster.warn(Gravity.DOUBT, self._lines[at].place, lost)
            elif document.keys() & {"extends", "options"}:
                raise OtherGameError(f"{self._source} holds house rules, not creatures.")
            else:
                from oddsmith.rosters.ogres.toml_sheets import read_sheet

                roster.add(read_sheet(text, self._source, self._lines[at].origin, self._ogres(at)))
        return end

    def _toml_extent(self, at: int) -> tuple[int, set[str]]:
        """Where a TOML document ends, and its keys. Repeating its first key begins the next."""
        end, depth, in_string = at, 0, False
        keys: list[str] = []
        for index in range(at, len(self._lines)):
            raw = self._lines[index].raw
            found = None if depth or in_string else _KEY.match(raw) or _TABLE.fullmatch(raw)
            if found:
                if keys[:1] == [fold(found[1])] and not raw.lstrip().startswith("["):
                    break
                keys.append(fold(found[1]))
            elif not keys:
                break
            elif not (depth or in_string):
                if raw.strip()[:1] in ("", "#"):
                    continue
                is_a_typo = index == end and _MEANT_FOR_TOML.fullmatch(raw)
                if not is_a_typo or sheet_length(self._texts, index):
                    break
            in_string ^= (raw.count('"""') + raw.count("'''")) % 2 == 1
            bare = "" if in_string else _STRING_OR_COMMENT.sub("", raw)
            depth = max(0, depth + bare.count("[") - bare.count("]"))
            end = index + 1
        return end, set(keys)

    def _json(self, at: int, roster: Roster) -> int:
        start = self._offsets[at]
        if not _JSON.match(self._whole, start):
            return 0
        start += len(self._lines[at].raw) - len(self._lines[at].raw.lstrip())
        # After a fault there is no telling where it ends, so it takes all that might be JSON.
        stop, place = 0, self._lines[at].place
        with roster.row(place):
            try:
                document, stop = json.JSONDecoder().raw_decode(self._whole, start)
            except (ValueError, RecursionError) as error:
                raise UnreadableError(f"It is not valid JSON: {error}. Export it again.") from None
            self._read_json(document, place, roster)
        stop = stop or max(self._whole.rfind("}"), start) + 1
        end = at + self._whole.count("\n", start, stop) + 1
        if rest := self._whole[stop : self._offsets[end]].strip(" \t\n,;]"):
            roster.warn(
                Gravity.DOUBT,
                self._lines[end - 1].place or "line 1",
                f"{quoted(rest)}, after the JSON, is not used.",
            )
        return end

    def _read_json(self, document: object, place: str, roster: Roster) -> None:
        from oddsmith.rosters.odd import foundry, kettlewright

        if not (self._pastes and is_odd(self._rules)):
            raise OtherGameError(f"No JSON export is for {self._rules.preset}.")
        entries = document if isinstance(document, list) else [document]
        if all(isinstance(each, dict) and each.keys() & {"species", "moves"} for each in entries):
            self._pastes.read_json(entries, place, roster)
            return
        for number, entry in enumerate(entries, 1):
            with roster.row(f"{place}, entry {number}" if entries[1:2] else place):
                if isinstance(entry, list) and entry and isinstance(entry[0], dict):
                    self._read_json(entry, place, roster)
                elif foundry.is_actor(entry):
                    roster.add(foundry.read_actor(entry, self._rules))
                elif kettlewright.is_character(entry):
                    roster.add(kettlewright.read_character(entry, self._rules))
                else:
                    raise OtherGameError(
                        "It is JSON, but no Kettlewright character, Foundry actor or Showdown team."
                    )
