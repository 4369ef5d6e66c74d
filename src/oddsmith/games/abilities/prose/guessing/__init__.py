"""The loose reader: guess at what the grammar cannot read, from a few anchors such as a save.

Whatever it makes of a text is only ever a question, so it errs toward finding something.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from oddsmith.games.abilities.prose.guessing.anchors import (
    DICE,
    LONG_AFTER,
    Find,
    any_of,
    find,
    has,
    is_at_times,
    plainer,
)
from oddsmith.games.abilities.prose.guessing.deeds import deeds_in
from oddsmith.games.abilities.prose.guessing.defences import defences_in
from oddsmith.games.abilities.prose.guessing.habits import habits_in
from oddsmith.games.abilities.prose.splitting import labelled, sentences, single_sentences
from oddsmith.games.abilities.prose.subject import Subject

# Past this, a note is a passage of the adventure, and its end is not searched.
_LONGEST = 600
_MOST_READINGS = 4

_FLAVOUR_LABELS = r"""
    appearance looks description habitat diet wants? treasure loot items? personality motivations?
    goals? quotes? voice quirks? secrets? knows rumou?rs? inspiration pockets? drops? harvest\w* d\d+
"""
_CRITICAL = r"""
    ^(?:on\s)?(?:an?\s)?crit\w* (?:on|with|upon|after|deal\w*|caus\w+|inflict\w+)\s(?:an?\s)?crit\w*
    crit\w*(?:\sdamage)?(?=:)
"""
_KILLS = r"""
    dies? dead death kill\w+ slain devour\w+ crushed decapitat\w+ behead\w+ corpse torn\s(?:apart|in)
"""
_GRAVE = rf"""
    invulnerab\w+ cannot\sbe\s(?:harmed|hurt|damaged|wounded) instant(?:ly)?\s(?:death|kill\w+|dies?|slain)
    (?:dies?|kill\w+|slain)\s(?:instantly|outright) (?:deals?|dealing|inflicts?)\s{DICE}
"""
# What may change a fight, though no word of ours says it.
_NO_WORDS_FOR = r"""
    summons? conjures? splits? divides? teleports? possess(?:es)? reinforcements animates? reflects?
    detachment flies fly steals? hirelings unusable
"""
# A sentence that gives a trait may also give a deed.
_A_DEED_TOO = rf"save\sor (?:anyone|everyone|attackers?|targets?|victims?)\s.*\b{DICE}"
# How it fights in numbers is no question about one of it.
_WHEN_SEVERAL = r"(?:\d|two|three|four|five|six)\sor\smore\s.*detachment"
_CASTS = r"casts? casting spells? spellbooks? scrolls? knows"


class Guess(NamedTuple):
    """Some sentences, a question on them, and its readings: the best first, and "" for none."""

    text: str
    asks: str
    readings: tuple[str, ...]


def guesses(note: str, subject: Subject) -> Iterator[Guess]:
    """A guess for each part of a note that might change a fight, and for each that sounds grave."""
    for text in _passages(note):
        finds = list(dict.fromkeys(_finds(text[:_LONGEST], subject)))
        if finds:
            yield Guess(text, finds[0].asks, _combined(finds))
        elif sounds_grave(text):
            yield Guess(text, "What does this do in a fight?", ("",))


def sounds_grave(text: str) -> bool:
    """Whether a text speaks of immunity, instant death or damage, other than after a critical."""
    text = plainer(text[:_LONGEST])
    return has(_GRAVE, text) and not has(_CRITICAL, text) and not has(r"to\s(?:it|them)", text)


def may_matter(note: str, subject: Subject) -> list[str]:
    """The parts of a note that could change a fight. The rest is flavour or aftermath."""
    guessed = {each.text for each in guesses(note, subject)}

    def is_beyond_our_words(text: str) -> bool:
        text = plainer(text[:_LONGEST])
        return has(_NO_WORDS_FOR, text) and not has(_CRITICAL, text)

    return [text for text in _passages(note) if text in guessed or is_beyond_our_words(text)]


def _passages(note: str) -> Iterator[str]:
    """Each labelled ability of a note; and its other sentences together, as one may limit another."""
    texts = sentences(note)
    unlabelled = list(takewhile(lambda text: not labelled(text), texts))
    yield from filter(None, [" ".join(unlabelled), *texts[len(unlabelled) :]])


def _finds(passage: str, subject: Subject) -> Iterator[Find]:
    label, text = _label_and_body(passage)
    if any_of(_FLAVOUR_LABELS).fullmatch(label) or has(_WHEN_SEVERAL, text):
        return
    first, *others = single_sentences(text) or [""]
    said = [f"{label}: {first}" if label else first, *others]
    in_the_fight = list(takewhile(lambda sentence: not has(_CRITICAL, sentence), said))
    aftermath = " ".join(said[len(in_the_fight) :])
    if (
        has(_KILLS, aftermath)
        and not has(rf"{LONG_AFTER} until", aftermath)
        and subject.main_attack
    ):
        is_sure = not has("if", aftermath)
        yield find("Does its critical damage kill?", "critical: dead", is_likely=is_sure)
    rest, has_traits = [], False
    for before, sentence in zip(["", *said], in_the_fight, strict=False):
        is_likely = not (before.startswith("can ") or _is_a_phase(label))
        traits = [
            *defences_in(sentence, subject, is_likely),
            *habits_in(sentence, subject, is_likely and not is_at_times(sentence)),
        ]
        yield from traits
        has_traits |= bool(traits)
        rest += [sentence] if not traits or has(_A_DEED_TOO, sentence) else []
    body = " ".join(rest).removeprefix(f"{label}: ")
    deeds = list(deeds_in(label, body, subject)) if rest else []
    yield from deeds or ([] if has_traits else _spells(label, body, subject))


def _is_a_phase(label: str) -> bool:
    return has(r"forms? stance mode phase curl\w* rage\w* enraged shell burrow\w*", label)


def _label_and_body(passage: str) -> tuple[str, str]:
    found = labelled(passage)
    if not found:
        return "", plainer(passage)
    if found.label in ("spell", "special", "ability", "attack") and labelled(found.body):
        return _label_and_body(found.body)
    return plainer(found.label), plainer(
        f"{found.body} ({found.remark})" if found.remark else found.body
    )


def _spells(label: str, text: str, subject: Subject) -> Iterator[Find]:
    if not has(_CASTS, f"{label} {text}") or has(
        r"immun\w+ resist\w+ prizes? trade\w* against", text
    ):
        return
    names = [name for name in subject.spells if re.search(rf"\b{re.escape(name)}\b(?!-)", text)]
    names = [name for name in names if not any(name != it and name in it for it in names)]
    if new := [name for name in names if name not in subject.other_moves | subject.described]:
        moves = ", ".join(subject.spells[name] for name in new)
        at_will = [moves.replace(", once)", ")")] if has(r"at\swill", text) else []
        yield find("Does it cast these in a fight?", *at_will, moves)
    elif label == "spell" and text not in subject.described:
        name = _spell_name(text)
        readings = f"{name} (d8, once)", f"{name} (WIL save or stunned, once)"
        yield find(f"What does its {name} do in a fight?", *readings, is_likely=False)


def _spell_name(text: str) -> str:
    return " ".join(re.findall(r"[a-z]+", text)[:3]) or "spell"


def _combined(finds: list[Find]) -> tuple[str, ...]:
    """The best guesses together; then with one changed at a time; and ignoring them all."""
    best = [each.readings[0] for each in finds]
    others = (
        [*best[:at], other, *best[at + 1 :]]
        for at, each in enumerate(finds)
        for other in each.readings[1:]
    )
    readings = list(dict.fromkeys(", ".join(filter(None, it)) for it in (best, *others)))
    kept = [each for each in readings if each][: _MOST_READINGS - 1]
    return (*kept, "") if readings[0] else ("", *kept)
