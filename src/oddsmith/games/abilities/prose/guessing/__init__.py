"""The loose reader: guess at what the grammar cannot read, from a few cues such as a save.

Whatever it makes of a text is only ever a question, so it errs toward finding something. The
English that it looks for is all in `english.cues`.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from oddsmith.games.abilities.prose.guessing.cues import Find, cue, find, has, is_at_times, plainer
from oddsmith.games.abilities.prose.guessing.deeds import attack_with_no_dice, deeds_in
from oddsmith.games.abilities.prose.guessing.defences import defences_in, hints_of_defences
from oddsmith.games.abilities.prose.guessing.habits import habits_in
from oddsmith.games.abilities.prose.splitting import labelled, sentences, single_sentences
from oddsmith.games.abilities.prose.subject import Subject

# Past this, a note is a passage of the adventure, and its end is not searched.
_LONGEST = 600
_MOST_READINGS = 4
# One of several abilities in a list, each with its dice or its save in brackets.
_IN_A_LIST = re.compile(r"(?<=[:,;]) [\w' -]{1,30} \((?=[^()]*(?:d\d|[Ss]ave))[^()]*\)")


class Guess(NamedTuple):
    """Some sentences, a question on them, and its readings: the best first, and "" for none."""

    text: str
    asks: str
    readings: tuple[str, ...]


def guesses(note: str, subject: Subject) -> Iterator[Guess]:
    """A guess for each part of a note that might change a fight, and for each that sounds grave."""
    for text in _passages(note):
        if finds := list(dict.fromkeys(_finds(text[:_LONGEST], subject))):
            yield Guess(text, finds[0].asks, _combined(finds))
        elif sounds_grave(text):
            yield Guess(text, "", ("",))


def sounds_grave(text: str) -> bool:
    """Whether a text speaks of immunity, instant death or damage, other than after a critical."""
    text = plainer(text[:_LONGEST])
    return has("grave", text) and not (has("critical", text) or has("not its deed", text))


def may_matter(note: str, subject: Subject) -> list[str]:
    """The parts of a note that could change a fight. The rest is flavour or aftermath."""
    guessed = {each.text for each in guesses(note, subject)}

    def is_beyond_our_words(text: str) -> bool:
        text = plainer(text[:_LONGEST])
        is_aside = has("critical", text) or has("row of a table", text)
        return has("beyond our words", text) and not is_aside

    return [text for text in _passages(note) if text in guessed or is_beyond_our_words(text)]


def _passages(note: str) -> Iterator[str]:
    """A note's first sentences together, as one may limit another; then each labelled ability."""
    texts = sentences(note)
    unlabelled = list(takewhile(lambda text: not labelled(text), texts))
    for passage in filter(None, [" ".join(unlabelled), *texts[len(unlabelled) :]]):
        listed = [it.strip() for it in _IN_A_LIST.findall(passage[:_LONGEST])]
        yield from listed if listed[1:] else [passage]


def _finds(passage: str, subject: Subject) -> list[Find]:
    label, text = _label_and_body(passage)
    if cue("flavour label").fullmatch(label) or has("when several", text):
        return []
    if has("not its own", plainer(passage)):
        return []
    first, *others = single_sentences(text) or [""]
    said = [f"{label}: {first}" if label else first, *others]
    in_the_fight = list(takewhile(lambda sentence: not has("critical", sentence), said))
    finds, rest = _aftermath(" ".join(said[len(in_the_fight) :]), subject), []
    for before, sentence in zip(["", *said], in_the_fight, strict=False):
        if not has("only talk", sentence):
            is_likely = not (before.startswith("can ") or has("phase", label))
            traits = defences_in(sentence, text, subject, is_likely)
            traits += habits_in(sentence, subject, is_likely and not is_at_times(sentence))
            # Of two sentences on one ward, the second names what gets through it.
            said_again = {each.asks for each in traits}
            finds = [*(each for each in finds if each.asks not in said_again), *traits]
            rest += [sentence] if not traits or has("deed too", sentence) else []
    whole = " ".join(rest)
    if rest and not (has("spell list", whole) and not has("dice", whole)):
        finds += deeds_in(label, whole.removeprefix(f"{label}: "), subject)
    # A trait may be told in two sentences, neither of which is enough.
    last_resorts = (
        habits_in(whole, subject, is_likely=not is_at_times(whole)),
        _spells(label, whole, subject),
        hints_of_defences(whole, subject),
        attack_with_no_dice(whole, subject),
    )
    return finds or next(filter(None, map(list, last_resorts)), [])


def _label_and_body(passage: str) -> tuple[str, str]:
    found = labelled(passage)
    if not found:
        return "", plainer(passage)
    if found.label in ("spell", "special", "ability", "attack") and labelled(found.body):
        return _label_and_body(found.body)
    remark = f" ({found.remark})" if found.remark else ""
    return plainer(found.label), plainer(found.body + remark)


def _aftermath(text: str, subject: Subject) -> list[Find]:
    """What a critical does to one who is out already raises no doubt, unless it kills."""
    if not (subject.main_attack and has("kills", text)) or has("kills later", text):
        return []
    asks = "Does its critical damage kill?"
    return [find(asks, "critical: dead", is_likely=not has("perhaps", text))]


def _spells(label: str, text: str, subject: Subject) -> Iterator[Find]:
    if not has("casts", text) or has("casts nothing", text):
        return
    names = [name for name in subject.spells if re.search(rf"\b{re.escape(name)}\b(?!-)", text)]
    names = [name for name in names if not any(name != it and name in it for it in names)]
    unknown = " ".join(re.findall(r"[a-z]+", text)[1:5])
    if new := [name for name in names if name not in subject.other_moves | subject.described]:
        moves = ", ".join(subject.spells[name] for name in new)
        at_will = [moves.replace(", once)", ")")] if has("at will", text) else []
        yield find("Does it cast these in a fight?", *at_will, moves)
    elif label == "spell" and unknown and unknown not in subject.described:
        readings = (f'"{unknown}" ({it}, once)' for it in ("d8", "WIL save or stunned"))
        yield find(f"Is its spell {unknown} any use in a fight?", *readings, is_likely=False)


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
