"""Guess what a creature does to its foes: a new move, an addition to an attack, or a trigger."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsmith.games.abilities.prose.guessing.cues import (
    Find,
    cue,
    find,
    has,
    is_at_times,
    kinds_in,
    number_in,
    pattern,
)
from oddsmith.games.abilities.prose.guessing.effects import (
    HELPLESS,
    LESSER_FATES,
    Fate,
    Hurt,
    Save,
    fate_in,
    hurt_in,
    save_in,
)
from oddsmith.games.abilities.prose.subject import Subject

_NAMES = ("breath", "gaze", "cry", "song", "spit", "throw", "touch", "spores", "web", "trample")
_GRIPS = ("held", "poisoned", "burned", "stunned")
_A_FEW_WORDS = 5
_ELEMENTS = ("fire", "cold", "acid", "electric")
_LIMIT = re.compile(
    r"\b(once|twice|thrice)(?= (?:per|a|each|every) (?!round|turn)|\W*$| only| daily| before"
    r"| -|[,)])"
    r"|\b(\d|one|two|three) ?(?:x|times?)? ?(?:/ ?|per |a )(?:day|fight|combat|encounter|night)"
    r"|\b(\d|one|two|three) (?:uses?|charges?|doses?|shots?)\b|\b(?:recharg|single use|per night)"
)
_HEALING = r"\b<heals> [^.]{0,30}?\b(<amount>)(?: (<score>))?"
_TRIGGERS = {
    "when struck": "Is it harmful to strike?",
    "when struck by melee": "Is it harmful to strike?",
    "when it falls": "Does its fall harm its foes?",
    "each turn": "Does it harm those near it each turn?",
    "at the start": "Does it affect its foes as the fight starts?",
}


class _Deed(NamedTuple):
    text: str
    save: Save | None
    hurt: Hurt | None
    fate: Fate | None

    def riders(self, has_a_die: bool = False) -> list[str]:
        """Its effects in stat-line words, less any damage that the move's own die stands for."""
        save, hurt, fate = self.save, None if has_a_die else self.hurt, self.fate
        gate = f"{save.score or (fate.usual_save if fate else 'DEX')} save or " if save else ""
        if hurt and self.is_a_grip:
            return [f"{gate}{fate}, {str(hurt).removesuffix(' damage')} each turn"]
        if hurt and self.saves_against_damage:
            return [f"{gate}{hurt}"]
        return [*([str(hurt)] if hurt else []), *([f"{gate}{fate}"] if fate else [])]

    @property
    def is_a_grip(self) -> bool:
        """Whether its damage goes on for as long as its condition."""
        return bool(self.hurt and self.hurt.is_each_turn and self.fate and self.fate.name in _GRIPS)

    @property
    def saves_against_damage(self) -> bool:
        if not (self.save and self.hurt) or has("halves", self.text):
            return False
        return not self.fate or self.save.at < self.hurt.at < max(self.fate.at, self.save.at + 30)

    @property
    def has_a_die(self) -> bool:
        """Whether its damage is an attack's ordinary die."""
        is_plain = self.hurt and not self.hurt.score and "d" in self.hurt.amount
        return bool(is_plain) and not (self.saves_against_damage or self.is_a_grip)

    def variants(self) -> list["_Deed"]:
        """The deed with the save that it surely allows; and then at its worst, if that differs."""
        fate = self.fate
        needs_a_save = fate and not self.save and fate.name not in LESSER_FATES
        usual = self._replace(save=Save(0, "")) if needs_a_save else self
        if not fate or fate.lasting or self.is_a_grip:
            return [usual]
        is_deadly = fate.name in HELPLESS or (fate.name == "poisoned" and self.save)
        if not is_deadly:
            return [usual]
        gate = Save(0, self.save.score if self.save and self.save.score else fate.usual_save)
        return [usual, usual._replace(save=gate, fate=Fate(fate.at, "out"))]


def deeds_in(label: str, text: str, subject: Subject) -> Iterator[Find]:
    """A find for what the text says that it does, if anything. `label` is its heading, or ""."""
    whole = f"{label}: {text}" if label else text
    if healing := _healing(label, whole):
        yield healing
        return
    if has("not its deed", text) or label in subject.other_moves:
        return
    save = save_in(whole)
    # "When slain" tells of no victim's fate.
    of_others = cue("when it falls").sub(lambda found: " " * len(found[0]), whole)
    deed = _Deed(whole, save, hurt_in(whole), fate_in(of_others, save.at if save else 0))
    is_new = label and deed.hurt and not deed.hurt.is_each_turn and not has("on a hit", whole)
    attack = subject.attack_named(label) or ("" if is_new else subject.attack_named(text))
    if not attack and has("on a hit", whole):
        attack = subject.main_attack
    if not (deed.hurt or deed.fate):
        yield from _without_an_effect(label, deed, attack)
    elif deed.hurt or deed.save or _is_aimed(label, deed, attack):
        if trigger := _trigger(deed):
            yield _as_a_trigger(trigger, deed)
        elif attack:
            yield from _on_an_attack(attack, deed, subject)
        else:
            yield _as_a_move(_name(label, whole), deed, subject)


def attack_with_no_dice(text: str, subject: Subject) -> Iterator[Find]:
    """For a creature that has no attack, a find for a few words that may name one."""
    if (
        not subject.dice
        and len(text.split()) <= _A_FEW_WORDS
        and (found := cue("attack").search(text))
    ):
        yield find(f"Has it a {found[0]} to attack with?", *(f"{found[0]} (d{n})" for n in (6, 10)))


def _is_aimed(label: str, deed: _Deed, attack: str) -> bool:
    """Whether a condition with no save or damage is something that it does in a fight."""
    if deed.fate and deed.fate.name == "dead" and not has("instantly", deed.text):
        return False
    is_short = len(deed.text.split()) <= _A_FEW_WORDS
    is_named = bool(label) or any(has(name, deed.text) for name in _NAMES)
    is_stated = (is_named and has("aimed", deed.text)) or has("on a hit", deed.text)
    return is_stated or (is_short and bool(label or attack))


def _without_an_effect(label: str, deed: _Deed, attack: str) -> Iterator[Find]:
    text, save = deed.text, deed.save
    if save and len(text.split()) > 3 and not has("out of the fight", text):
        asks = f"Does a failed {save.score or 'WIL'} save against it cost a turn?"
        ways = [deed._replace(fate=Fate(save.at, it)) for it in ("stunned", "out")]
        if trigger := _trigger(deed):
            yield find(asks, *(f"{trigger}: {it.riders()[0]}" for it in ways))
        else:
            name, reach = attack or _name(label, text), "blast, " if has("everyone", text) else ""
            yield find(
                asks, *(f"{name} ({reach}{it.riders()[0]})" for it in ways), is_likely=bool(label)
            )
    elif attack and has("everyone", text):
        is_always = not is_at_times(text)
        yield find(f"Does its {attack} reach everyone?", f"{attack} (blast)", is_likely=is_always)


def _trigger(deed: _Deed) -> str:
    text = deed.text
    first = min(each.at for each in (deed.save, deed.hurt, deed.fate) if each)
    # A cause comes before its effect, or else closes the effect's own sentence.
    cause = text[:first] + text[first:].partition(". ")[0]
    if has("when it falls", cause) and not has("fall of another", cause):
        return "when it falls"
    if has("when struck", cause):
        return "when struck" if has("from afar", text) else "when struck by melee"
    is_each_turn = has("each turn", text) and not deed.is_a_grip
    is_around_it = has("aura", text) and not (has("breath", text) or _LIMIT.search(text))
    if (is_around_it and deed.hurt) or (is_each_turn and (is_around_it or has("everyone", text))):
        return "each turn"
    return "at the start" if is_around_it or has("on sight", text) else ""


def _as_a_trigger(trigger: str, deed: _Deed) -> Find:
    if deed.hurt:
        deed = deed._replace(hurt=deed.hurt._replace(is_each_turn=False))
    words = ", ".join(f"{trigger}: {rider}" for rider in deed.variants()[0].riders())
    return find(_TRIGGERS[trigger], words, is_likely=bool(deed.hurt or deed.save))


def _on_an_attack(attack: str, deed: _Deed, subject: Subject) -> Iterator[Find]:
    hurt, text, die = deed.hurt, deed.text, []
    if hurt and hurt.is_each_turn and not deed.fate:
        deed = deed._replace(fate=Fate(hurt.at, "held" if deed.save else "poisoned"))
    if hurt and deed.has_a_die and has("extra", text):
        die = [f"100% {hurt}"]
    elif hurt and deed.has_a_die and _sides(hurt.amount) > _sides(subject.dice[attack]):
        die = [hurt.amount]
    reach = ["blast"] if has("whole attack", text) else []
    ways = [[*die, *each.riders(deed.has_a_die), *reach] for each in deed.variants()]
    is_stated = deed.save or hurt or has("on a hit", text) or len(text.split()) > 3
    if ways[0]:
        readings = (f"{attack} ({', '.join(details)})" for details in ways)
        is_likely = bool(is_stated) and not has("needs luck", text)
        yield find(f"Does its {attack} do more than wound?", *readings, is_likely=is_likely)


def _sides(dice: str) -> int:
    return max(map(int, re.findall(r"d(\d+)", dice)), default=0)


def _as_a_move(name: str, deed: _Deed, subject: Subject) -> Find:
    hurt, text, limit = deed.hurt, deed.text, _LIMIT.search(deed.text)
    first = [hurt.amount] if hurt and deed.has_a_die else []
    first += ["blast"] if has("everyone", text) else []
    last = [kind for kind in kinds_in(text, subject) if hurt and kind in _ELEMENTS][:1]
    last += ["ignores armor"] if deed.has_a_die and has("past armor", text) else []
    if limit:
        times = number_in(limit[1] or limit[2] or limit[3] or "1")
        last.append("once" if times == 1 else f"{times} uses")
    ways = [[*first, *each.riders(deed.has_a_die), *last] for each in deed.variants()]
    ways += [[*ways[0], "once"]] if "blast" in first and not limit else []
    is_idle = has("long after", text) and not (limit or deed.fate or "blast" in first)
    is_a_scrap = not (hurt or deed.save or "blast" in first) and len(text.split()) <= _A_FEW_WORDS
    return find(
        f"Can it use its {name} in a fight?",
        *(f'"{name}" ({", ".join(details)})' for details in ways),
        is_likely=not (is_idle or is_a_scrap or has("needs luck", text)),
    )


def _healing(label: str, text: str) -> Find | None:
    found, is_for_an_ally = pattern(_HEALING).search(text), has("for an ally", text)
    if not found or has("each turn", text) or not (is_for_an_ally or has("potion", text)):
        return None
    words = f"heals {found[1]} {(found[2] or '').upper()}".strip()
    name = _name(label, text) if label else "healing"
    reading = f'"{name}" ({words}{", ally" if is_for_an_ally else ""}, once)'
    # A potion in a list of gear may be loot.
    return find("Does it heal in a fight?", reading, is_likely=len(text.split()) > _A_FEW_WORDS)


def _name(label: str, text: str) -> str:
    words = re.findall(r"\b(?!attack\b|spell\b)[a-z]+", label.replace("'", ""))
    if 0 < len(words) <= 5 and not has("no name", label):
        return " ".join(words)
    named = [(found.start(), name) for name in _NAMES if (found := cue(name).search(text))]
    return min(named)[1] if named else "special attack"
