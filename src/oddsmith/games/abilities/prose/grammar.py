"""Fit a sentence to the rules in `english.grammar`.

Any English word may be a keyword in one place and narration in the next, which an LALR lexer
cannot allow. So this matcher tries every choice, and remembers what each rule did at each word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

MOST_WORDS = 60

Phrases = Mapping[str, frozenset[tuple[str, ...]]]

_TOKEN = re.compile(r"e\.g\.|vs\.|\d*d\d+\b|\d+|[^\W\d]+(?:['-][^\W\d]+)*|[^\s'\"“”]")
_NOTATION = re.compile(r"<\w+>|[][(){}|!]|(?:'[^\w\s]'|[\w.'/-])+")
_PLAIN_MARKS = str.maketrans("’–—İ", "'--i")
_SHAPES = {
    "DIE": re.compile(r"1?d(?:2|3|4|6|8|10|12|20)"),
    "NUMBER": re.compile(r"[0-9]{1,2}"),
    "WORD": re.compile(r"[^\W\d]+(?:['-][^\W\d]+)*"),
    "GERUND": re.compile(r"[a-z]{2,}ing"),
}


class Tree(NamedTuple):
    """What one rule matched: its words in lower case, and where they stand in the sentence."""

    rule: str
    words: tuple[str, ...]
    start: int
    end: int
    parts: tuple[Tree, ...]

    def each(self, *rules: str, outside: tuple[str, ...] = ()) -> Iterator[Tree]:
        """The outermost matches of these rules, but for any inside the rules `outside`."""
        for part in self.parts:
            if part.rule in rules:
                yield part
            elif part.rule not in outside:
                yield from part.each(*rules, outside=outside)

    def first(self, *rules: str, outside: tuple[str, ...] = ()) -> Tree | None:
        return next(self.each(*rules, outside=outside), None)


class _Pattern(NamedTuple):
    sort: str
    parts: tuple[_Pattern, ...] = ()
    name: str = ""
    words: frozenset[str] = frozenset()


# For each word at which a match could stop, the preferred trees that lead there.
_Ways = dict[int, tuple[Tree, ...]]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.group() for token in _tokens(text))


def parse(rule: str, sentence: str, phrases: Phrases) -> Tree | None:
    """Match a whole sentence to a rule, or None. `phrases` has each NAME, KIND and CONDITION."""
    tokens = _tokens(sentence.rstrip(".!; "))
    if not 0 < len(tokens) <= MOST_WORDS:
        return None
    whole = _Matcher(tokens, phrases).rule(rule, 0).get(len(tokens))
    return whole[0] if whole else None


def _tokens(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text.translate(_PLAIN_MARKS).lower()))


class _Matcher:
    def __init__(self, tokens: list[re.Match[str]], phrases: Phrases) -> None:
        self.tokens = tokens
        self.words = tuple(token.group() for token in tokens)
        self.phrases = phrases
        self.known: dict[tuple[str, int], _Ways] = {}

    def rule(self, name: str, at: int) -> _Ways:
        if at == len(self.words):
            return {}
        if (name, at) not in self.known:
            start = self.tokens[at].start()
            self.known[name, at] = {
                end: (Tree(name, self.words[at:end], start, self.tokens[end - 1].end(), parts),)
                for end, parts in self._inside(name, at).items()
            }
        return self.known[name, at]

    def _inside(self, name: str, at: int) -> _Ways:
        if name in _SHAPES:
            return {at + 1: ()} if _SHAPES[name].fullmatch(self.words[at]) else {}
        if name in self.phrases:
            ends = (at + len(p) for p in self.phrases[name] if self.words[at : at + len(p)] == p)
            return dict.fromkeys(sorted(ends, reverse=True), ())
        return self._match(_rules()[name], at)

    def _match(self, pattern: _Pattern, at: int) -> _Ways:
        ways: _Ways = {at: ()}
        match pattern.sort:
            case "word":
                fits = at < len(self.words) and self.words[at] in pattern.words
                return {at + 1: ()} if fits else {}
            case "rule":
                return self.rule(pattern.name, at)
            case "not":
                return {} if self._match(pattern.parts[0], at) else ways
            case "sequence":
                for part in pattern.parts:
                    if not (ways := self._then(ways, part)):
                        break
            case "choice":
                ways = {}
                for part in pattern.parts:
                    for end, trees in self._match(part, at).items():
                        ways.setdefault(end, trees)
            case "repeat":
                newest = ways
                while newest:
                    further = self._then(newest, pattern.parts[0])
                    newest = {end: trees for end, trees in further.items() if end not in ways}
                    ways = newest | ways
        return ways

    def _then(self, so_far: _Ways, pattern: _Pattern) -> _Ways:
        ways: _Ways = {}
        for at, before in so_far.items():
            for end, trees in self._match(pattern, at).items():
                ways.setdefault(end, before + trees)
        return ways


@cache
def _rules() -> dict[str, _Pattern]:
    text = Path(__file__).with_name("english.grammar").read_text("utf-8")
    _, *pieces = re.split(r"(?m)^(\w+) *=", re.sub(r"(?m)^#.*", "", text))
    return {
        name: _choice(iter(_NOTATION.findall(body)))
        for name, body in zip(pieces[::2], pieces[1::2], strict=True)
    }


def _choice(marks: Iterator[str]) -> _Pattern:
    choices: list[list[_Pattern]] = [[]]
    for mark in marks:
        if mark in ")]}":
            break
        if mark == "|":
            choices.append([])
        else:
            choices[-1].append(_item(mark, marks))
    return _all_of("choice", [_all_of("sequence", items) for items in choices])


def _all_of(sort: str, parts: list[_Pattern]) -> _Pattern:
    return parts[0] if len(parts) == 1 else _Pattern(sort, tuple(parts))


def _item(mark: str, marks: Iterator[str]) -> _Pattern:
    if mark == "(":
        return _choice(marks)
    if mark == "[":
        return _Pattern("choice", (_choice(marks), _Pattern("sequence")))
    if mark == "{":
        return _Pattern("repeat", (_choice(marks),))
    if mark == "!":
        return _Pattern("not", (_item(next(marks), marks),))
    if mark.startswith("<"):
        return _Pattern("rule", name=mark[1:-1])
    words = re.findall(r"'([^\w\s])'|([^/]+)", mark)
    return _Pattern("word", words=frozenset(quoted or bare for quoted, bare in words))
