"""Guess a creature's other traits: how it heals, holds its ground, and uses its attacks."""

from collections.abc import Iterator

from oddsmith.games.abilities.prose.guessing.cues import Find, cue, find, has, number_in, pattern
from oddsmith.games.abilities.prose.subject import Subject

_REGAINED = r"\b(<amount>) (?:(?:lost|points? of|of \w+) )?(?:(str)|hp|(?=<each turn>))"
_ARMOR = (
    r"(?<![\w-])(\+?[1-4]) (?:points? of |\w+ )?armor|\barmor(?::| of| is)? \(?(\+?[1-4])\b"
    r"|\b([1-4]) (?:off|from) (?:any|all|every|each) (?:\w+ )?(?:damage|blow|hit)"
)


def habits_in(text: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    """A find for each such trait that a sentence may give it."""
    yield from _recovery(text, is_likely)
    yield from _armor(text, subject, is_likely)
    if attack := subject.attack_named(text) or subject.main_attack:
        yield from _how_often(text, attack, subject, is_likely)
        yield from _how_it_wounds(text, attack, subject, is_likely)
    if has("fearless", text):
        yield find("Is it fearless?", "fearless", is_likely=is_likely)
    if has("fights on", text) and not has("fights on for a victim", text):
        yield find("Does it fight on past critical damage?", "fights on")
    if has("strikes first", text) or has("may ambush", text):
        is_always = is_likely and has("strikes first", text)
        yield find("Does it strike first?", "ambush", is_likely=is_always)
    if has("crowd", text) and not has("crowd at times", text):
        yield find("Does it fight as a detachment?", "detachment", is_likely=is_likely)


def _recovery(text: str, is_likely: bool) -> Iterator[Find]:
    if has("long after", text) and not has("each turn", text):
        return
    amount, asks = pattern(_REGAINED).search(text), "Does it heal as it fights?"
    if amount and has("heals", text) and (has("each turn", text) or "regenerates" in text):
        score = " STR" if amount[2] else ""
        yield find(asks, f"regenerates {amount[1]}{score}", is_likely=is_likely)
    elif has("rises", text) and has("has fallen", text):
        yield find("Does it rise again in the fight?", "rises once", is_likely=has("at once", text))
    elif has("regenerates", text) and not has("no regeneration", text):
        amounts = cue("amount").findall(text)[:1] or ["2", "d6"]
        yield find(asks, *(f"regenerates {each}" for each in amounts), is_likely=is_likely)


def _armor(text: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    found = pattern(_ARMOR).search(text)
    like = "3" if has("as plate", text) else "2" if has("as chain", text) else "0"
    figure = next(filter(None, found.groups())) if found else like
    armor = int(figure) + (subject.armor if figure.startswith("+") else 0)
    if armor > subject.armor and not has("armor of another", text):
        is_always = is_likely and not has("armor at times", text)
        yield find(f"Has it {armor} Armor?", f"{armor} Armor", is_likely=is_always)


def _how_often(text: str, attack: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    if has("many targets", text):
        yield find(f"Does its {attack} reach everyone?", f"{attack} (blast)", is_likely=is_likely)
    elif found := cue("many attacks").search(text):
        count = pattern(r"\b(?:<count>|thrice)\b").search(found[0])
        times = number_in(count[0]) if count else 2
        words = "attacks twice" if times == 2 else f"attacks {times} times"
        is_in_its_dice = "+d" in subject.dice[attack]
        asks = "Does it attack more than once a turn?"
        yield find(asks, words, is_likely=is_likely and not is_in_its_dice)


def _how_it_wounds(text: str, attack: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    is_named, dice = bool(subject.attack_named(text)), subject.dice[attack]
    if not dice or (has("dice", text) and not is_named):
        return
    if found := cue("past hp").search(text) or cue("other score").search(text):
        named = cue("score").search(found[0])
        score = named[0].upper() if named else "WIL" if has("stress", text) else "STR"
        words, is_plain = f"{attack} (only {dice} {score})", is_likely and has("past hp", text)
        yield find(f"Does its {attack} go straight to {score}?", words, is_likely=is_plain)
    elif has("past armor", text):
        words = f"{attack} (ignores armor)"
        yield find(f"Does its {attack} ignore Armor?", words, is_likely=is_likely)
    elif has("drains", text):
        yield find(f"Does its {attack} heal it?", f"{attack} (drain)")
    elif has("enhanced", text) and not has("enhanced for others", text):
        is_always = is_likely and not has("enhanced at times", text)
        enhanced = find(f"Is its {attack} enhanced?", f"{attack} (enhanced)", is_likely=is_always)
        yield from [enhanced] if is_named or has("its own attacks", text) else []
