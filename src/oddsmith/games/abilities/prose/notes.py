"""Read all of a creature's notes, each sentence in the light of its neighbours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.games.abilities.prose import context
from oddsmith.games.abilities.prose.moves import is_critical, read_ability, read_unlabelled
from oddsmith.games.abilities.prose.splitting import Labelled, labelled, sentences, single_sentences
from oddsmith.games.abilities.prose.subject import Reading, Subject
from oddsmith.games.abilities.prose.traits import StatedTrait, read_traits

# Every trait in the grammar has one of these, so most flavour is never parsed.
_TRAIT_CUE = re.compile(
    r"immun|imperv|vulnerab|suscept|harm|hurt|affect|injur|wound|burn|resist|weak|impaired|enhanced"
    r"|damage|effect|useless|absorbed|nothing|normally|ignore|can(?:no|.)t|never|morale|fearless"
    r"|fight|flee|retreat|\bhp\b|\bhit p|\bnot\b|heal"
    r"|through|\bstr\b|\brises?\b|first|attacks|twice|initiative|detachment",
    re.IGNORECASE,
)
# Not a bare "and" or comma, which may be inside a list.
_BETWEEN_CLAUSES = re.compile(
    r"; |, (?:and |so )?(?=(?:it|its|he|she|they|can|cannot|never|is|are|has|takes?|immune)\b)"
    r"| and (?=(?:it|its|can|cannot|never|is|takes?|immune)\b)",
    re.IGNORECASE,
)
_TRAIT_LABEL = re.compile(r"immun(?:e|ity|ities)|resistances?|weakness(?:es)?|vulnerabilit\w+")
_LABEL_MEANS = {"imm": "immune to", "res": "resists", "wea": "weak to", "vul": "weak to"}


class _Draft(NamedTuple):
    text: str
    traits: Sequence[StatedTrait] = ()
    move: str = ""
    left: Sequence[str] = ()


def read_notes(notes: Sequence[str], subject: Subject) -> list[Reading]:
    """For each sentence of the notes, the stat-line words made of it and what is left over."""
    drafts = [_read_note(note, subject) for note in notes]
    readings: list[Reading] = []
    for note, of_note in zip(notes, drafts, strict=True):
        read = [_finish(draft) for draft in of_note]
        readings += read if any(each.words or each.harmful for each in read) else [_unread(note)]
    return readings


def _unread(text: str) -> Reading:
    return Reading(text, (), text)


def _finish(draft: _Draft) -> Reading:
    written = [draft.move, *(trait.written() for trait in draft.traits)]
    words = tuple(dict.fromkeys(filter(None, written)))
    harmful = tuple(kind for trait in draft.traits for kind in trait.harmful)
    return Reading(draft.text, words, _joined(draft.left) if words else draft.text, harmful)


def _joined(pieces: Sequence[str]) -> str:
    tidy = [piece.lstrip(", ") for piece in pieces]
    return "".join(p + (" " if p.endswith((".", "!", "?")) else "; ") for p in tidy).rstrip("; ")


def _read_note(note: str, subject: Subject) -> list[_Draft]:
    texts = sentences(note)
    drafts = []
    for before, text, after in _with_neighbours(texts):
        ability = labelled(text)
        if ability:
            drafts.append(_read_labelled(text, ability, subject))
        elif found := read_unlabelled(text, subject):
            is_led_up_to = bool(before) and not found.word.startswith("critical")
            is_sure = not (context.limits(after) or is_led_up_to)
            drafts.append(_Draft(text, (), found.word, found.left) if is_sure else _Draft(text))
        else:
            drafts.append(_read_sentence(before, text, after, subject))
    return drafts


def _is_total(traits: Sequence[StatedTrait]) -> bool:
    """Whether traits guard against everything, which is more often a trick, like curling up."""
    return any("all" in trait.kinds for trait in traits)


def _with_neighbours(texts: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(["", *texts], texts, [*texts[1:], ""], strict=False))


def _read_sentence(before: str, text: str, after: str, subject: Subject) -> _Draft:
    if not _TRAIT_CUE.search(text) or context.sets_a_scene(before) or context.takes_back(after):
        return _Draft(text)
    traits = read_traits(text, subject)
    if traits is None:
        return _read_clauses(text, subject)
    if _is_total(traits.found) and before.lower().startswith("can "):
        return _Draft(text)
    spans = sorted((part.start, part.end) for part in traits.left)
    return _Draft(text, traits.found, left=[text[start:end] for start, end in spans])


def _read_clauses(text: str, subject: Subject) -> _Draft:
    """A sentence's plain clauses, provided that none of its others could qualify them."""
    clauses = _BETWEEN_CLAUSES.split(text)
    read = [read_traits(clause, subject) if clauses[1:] else None for clause in clauses]
    left = [
        clause for clause, traits in zip(clauses, read, strict=True) if not traits or traits.left
    ]
    found = [trait for traits in read if traits and not traits.left for trait in traits.found]
    if not found or _is_total(found) or any(map(context.may_qualify, left)):
        return _Draft(text)
    return _Draft(text, found, left=left)


def _read_labelled(text: str, ability: Labelled, subject: Subject) -> _Draft:
    if move := read_ability(ability, subject):
        return _Draft(text, move=move.word, left=move.left)
    label = ability.label
    if (
        ability.remark
        or is_critical(label)
        or label in subject.attacks
        or context.is_passing(label)
    ):
        return _Draft(text)
    said = single_sentences(ability.body)
    parts = [_read_sentence(*each, subject) for each in _with_neighbours(said)]
    if len(said) == 1 and not parts[0].traits and _TRAIT_LABEL.fullmatch(label):
        parts = [_read_sentence("", f"{_LABEL_MEANS[label[:3]]} {said[0]}", "", subject)]
    if any(context.limits(part.text) for part in parts if not part.traits):
        return _Draft(text)
    traits = [trait for part in parts for trait in part.traits]
    if _is_total(traits) and not context.is_innate(label):
        return _Draft(text)
    left = [piece for part in parts for piece in (part.left if part.traits else [part.text])]
    return _Draft(text, traits, left=left)
