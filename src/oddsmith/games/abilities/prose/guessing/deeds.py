"""Guess what a creature does to its foes: a new move, an addition to an attack, or a trigger."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsmith.games.abilities.prose.guessing.anchors import (
    AMOUNT,
    EACH_TURN,
    LONG_AFTER,
    SCORE,
    Find,
    any_of,
    find,
    has,
    is_at_times,
    kinds_in,
    number_in,
)
from oddsmith.games.abilities.prose.guessing.effects import (
    Fate,
    Hurt,
    Save,
    fate_in,
    hurt_in,
    save_in,
)
from oddsmith.games.abilities.prose.subject import Subject

_IT = r"(?:it|him|her|them|one|the\s\w+)"
_HITS = r"(?:strik|hit|attack|touch|wound|damag|cut|grappl|land)\w*"
_WHEN_STRUCK = rf"""
    (?:anyone|anybody|those|whoever|any\s\w+|characters?|pcs?|creatures?|weapons?|you)\s(?:(?:who|that)\s)?
    |{_HITS}\s(?:{_IT}|in\smelee|with|a\s\w+\s(?:on|against))
    (?:when(?:ever)?|if|each\stime|every\stime)\s(?:{_IT}\sis\s|it's\s)?
    |(?:struck|hit|wounded|damaged|cut|punctured|pierced|injured)(?!\sby\s(?:its|the|this))
    (?:striking|hitting|touching|wounding|cutting)\s{_IT} attackers? ^(?:hit|strike|cut)\s{_IT}
    (?:attacks?|hits?|blows?)\s(?:against|on)\s{_IT}
""".replace("\n    |", "")
_WHEN_IT_FALLS = r"""
    (?:when|if|once|as)\s(?:(?:it|he|she|they|one|the\s\w+)\s)?(?:is\s|are\s)?
    |(?:killed|slain|destroyed|dies|defeated|falls|dropped|broken|shattered|reduced\sto\s0|goes\sdown)
    (?:up)?on\s(?:its\s)?(?:death|dying|defeat) death\s(?:throes|burst) at\s0\sstr ^kill(?:ing)?\s(?:it|one)
""".replace("\n    |", "")
_ON_SIGHT = r"""
    (?:on|upon|at|first)\s(?:\w+\s)?(?:sight\w*|see\w*|meeting|encounter\w*) (?:who|that)\ssees? seeing
    start\sof\s(?:\w+\s)?(?:combat|fight|battle|encounter) initiative (?:combat|fight)\s(?:begins|starts)
    presence visage appearance
"""
_AURA = r"aura stench stink\w* reek\w* miasma radiat\w+ emanat\w+ fumes"
_ON_A_HIT = r"""
    on\s(?:a\s|each\s|every\s)?(?:successful\s)?hit (?:when|if|once|after)\s(?:it|he|she|they)\s(?:hits?|deals?)
    (?:anyone|anybody|those|targets?|victims?|creatures?|characters?)\s(?:it\s|who\s(?:is|are)\s)?
    |(?:hits?|struck|bitten|stung|wounded|damaged|touched|clawed|scratched|cut)
    (?:a|each|every|any)\shit its\sattacks
""".replace("\n    |", "")
_EVERYONE = r"""
    blast cone radius cloud everyone everybody each\s(?:pc|character|creature|target|foe|enemy) earshot
    all(?=\s(?:\w+\s)?(?:in|within|who|near\w*|pcs|characters|creatures|targets|foes|enemies|must|take|make|\w+\ssave))
    (?:anyone|those|anything)\s(?:who\s|that\s)?(?:in|within|near\w*|caught|hear\w*|see\w*|adjacent|close)
    nearby (?:in\sa|\d+'?)\s(?:\w+\s)?line area whole\s(?:party|room|group) the\sparty targets\smust
"""
_DEEDS = {
    "breath": r"breath\w* exhales?",
    "gaze": r"gaze\w* stare\w* glare\w* eyes?",
    "cry": r"scream\w* screech\w* shriek\w* wail\w* howl\w* roar\w* keen\w*",
    "song": r"songs? sings? singing lullaby music",
    "spit": r"spits? sprays? vomits? spews? squirts?",
    "throw": r"throws? hurls? lobs? flings?",
    "touch": r"touch(?:es)? kiss(?:es)?",
    "spores": r"spores?",
    "web": r"webs?",
    "charge": r"charges?(?!\W*$) tramples?",
    "spell": r"casts? spell wand",
}
_VICTIMS = (
    r"targets? victims? prey foes? opponents? anyone those someone a\s(?:creature|pc|character)"
)
# The damage or the save is the creature's own, or another's altogether.
_NOT_ITS_DEED = r"""
    ^(?:it\s|he\s|she\s)?(?:takes|suffers|loses) (?:it|he|she)\s(?:takes|suffers|loses|must) morale
    leaders? accompanied summons? worth if\seaten (?:against|to)\s(?:it|them)(?=\W*$) impaired\s\(d4
    your\s(?:\w+\s)?(?:damage|attack) magic\sused caster\smust
"""
_OUT_OF_THE_FIGHT = rf"{LONG_AFTER} disease\w* infect\w+ deprived after\w* first notice spot"
_NEEDS_NO_SAVE = ("armor -1", "poisoned", "burned")
_LIMIT = re.compile(
    r"\b(once|twice|thrice)(?= (?:per|a|each|every) (?!round|turn)|\W*$| only|[,)])"
    r"|\b(\d|one|two|three) ?(?:x|times?)? ?(?:/ ?|per |a )(?:day|fight|combat|encounter|battle|night)"
    r"|\b(\d|one|two|three) (?:uses?|charges?|doses?|shots?)\b|\b(?:recharg|single use)"
)


class _Deed(NamedTuple):
    text: str
    save: Save | None
    hurt: Hurt | None
    fate: Fate | None

    def riders(self, has_a_die: bool = False) -> list[str]:
        """Its effects in stat-line words, less any damage that the move's own die stands for."""
        save, hurt, fate = self.save, None if has_a_die else self.hurt, self.fate
        gate = f"{save.score or (fate.usual_save if fate else 'DEX')} save or " if save else ""
        if hurt and hurt.is_each_turn and fate and fate.name in ("held", "poisoned", "burned"):
            return [f"{gate}{fate}, {str(hurt).removesuffix(' damage')} each turn"]
        if hurt and self.saves_against_damage:
            return [f"{gate}{hurt}"]
        return [*([str(hurt)] if hurt else []), *([f"{gate}{fate}"] if fate else [])]

    @property
    def saves_against_damage(self) -> bool:
        if not (self.save and self.hurt) or has(r"half halve[sd]?", self.text):
            return False
        return not self.fate or self.save.at < self.hurt.at < max(self.fate.at, self.save.at + 30)


def deeds_in(label: str, text: str, subject: Subject) -> Iterator[Find]:
    """A find for what the text says that it does, if anything. `label` is its heading, or ""."""
    whole = f"{label}: {text}" if label else text
    if healing := _healing(label, whole):
        yield healing
        return
    save = save_in(whole)
    deed = _Deed(whole, save, hurt_in(whole), fate_in(whole, save.at if save else 0))
    attack = subject.attack_named(label) or (
        subject.attack_named(text) if not _is_new(label, deed) else ""
    )
    if has(_NOT_ITS_DEED, text) or label in subject.other_moves:
        return
    if not (deed.hurt or deed.fate):
        yield from _without_an_effect(label, deed, attack)
    elif not (deed.hurt or deed.save or _is_aimed(label, deed, attack)):
        return
    elif trigger := _trigger(deed):
        yield _as_a_trigger(trigger, deed)
    elif attack or (has(_ON_A_HIT, whole) and subject.main_attack):
        yield from _on_an_attack(attack or subject.main_attack, deed, subject)
    else:
        yield _as_a_move(_name(label, whole), deed, subject)


def _is_new(label: str, deed: _Deed) -> bool:
    """Whether it is a move of its own, even if it mentions one of the creature's attacks."""
    return bool(
        label and deed.hurt and not deed.hurt.is_each_turn and not has(_ON_A_HIT, deed.text)
    )


def _is_aimed(label: str, deed: _Deed, attack: str) -> bool:
    """Whether a condition with no save or damage is something that it does in a fight."""
    assert deed.fate is not None
    if deed.fate.name == "dead" and not has(r"instant\w* outright", deed.text):
        return False
    is_short = len(deed.text.split()) <= 5
    is_named = bool(label) and (has(rf"{_VICTIMS} blast enemies", deed.text) or is_short)
    is_a_power = any(has(it, deed.text) for it in _DEEDS.values()) and has(_VICTIMS, deed.text)
    return bool(is_named or is_a_power or has(_ON_A_HIT, deed.text) or (attack and is_short))


def _without_an_effect(label: str, deed: _Deed, attack: str) -> Iterator[Find]:
    if attack and has(_EVERYONE, deed.text):
        words = f"{attack} (blast)"
        yield find(
            f"Does its {attack} reach everyone?", words, is_likely=not is_at_times(deed.text)
        )
    elif deed.save and len(deed.text.split()) > 3 and not has(_OUT_OF_THE_FIGHT, deed.text):
        name = attack or _name(label, deed.text)
        reach = "blast, " if has(_EVERYONE, deed.text) else ""
        words = f"{name} ({reach}{deed.save.score or 'WIL'} save or stunned)"
        yield find(f"Does a failed save against its {name} cost a turn?", words, is_likely=False)


def _trigger(deed: _Deed) -> str:
    text = deed.text
    first = min(each.at for each in (deed.save, deed.hurt, deed.fate) if each)
    # A cause comes before its effect, or else closes the effect's own sentence.
    cause = text[:first] + text[first:].partition(". ")[0]
    if has(_WHEN_IT_FALLS, cause) and not has(r"until victims? targets?\sis", cause):
        return "when it falls"
    if has(_WHEN_STRUCK, cause):
        return "when struck" if has(r"ranged any\sweapon", text) else "when struck by melee"
    is_a_grip = deed.fate and deed.fate.name in ("held", "poisoned", "burned")
    each_turn = re.search(rf"(?<!once ){EACH_TURN}(?! to )", text) and not (is_a_grip and deed.hurt)
    is_around_it = has(_AURA, text) and not has(_DEEDS["breath"], text) and not _LIMIT.search(text)
    if (is_around_it and deed.hurt) or (each_turn and (is_around_it or has(_EVERYONE, text))):
        return "each turn"
    return "at the start" if is_around_it or has(_ON_SIGHT, text) else ""


def _as_a_trigger(trigger: str, deed: _Deed) -> Find:
    asks = {
        "when it falls": "Does its fall harm the party?",
        "each turn": "Does it harm those near it each turn?",
        "at the start": "Does it affect the party as the fight starts?",
    }.get(trigger, "Is it harmful to strike?")
    riders = deed.riders() if deed.hurt is None or not deed.hurt.is_each_turn else _at_once(deed)
    words = ", ".join(f"{trigger}: {rider}" for rider in riders)
    return find(asks, words, is_likely=bool(deed.hurt or deed.save))


def _at_once(deed: _Deed) -> list[str]:
    assert deed.hurt is not None
    return deed._replace(hurt=deed.hurt._replace(is_each_turn=False)).riders()


def _on_an_attack(attack: str, deed: _Deed, subject: Subject) -> Iterator[Find]:
    hurt, asks = deed.hurt, f"Does its {attack} do more than wound?"
    if hurt and hurt.is_each_turn and not deed.fate:
        deed = deed._replace(fate=Fate(hurt.at, "poisoned", "", "STR"))
    repeats = hurt and not (hurt.score or hurt.is_each_turn or deed.saves_against_damage)
    riders = deed.riders(has_a_die=bool(repeats))
    if hurt and repeats and hurt.amount != subject.dice[attack] and "d" in hurt.amount:
        more = has(r"extra additional another also further plus", deed.text)
        is_larger = int(re.findall(r"d(\d+)", hurt.amount)[0]) > int(
            next(iter(re.findall(r"d(\d+)", subject.dice[attack])), 0)
        )
        riders[:0] = [f"100% {hurt}"] if more else [hurt.amount] if is_larger else []
    riders += ["blast"] if has(r"blast cone everyone", deed.text) else []
    if not riders:
        return
    readings = [f"{attack} ({', '.join(riders)})"]
    if deed.fate and not deed.save and deed.fate.name not in _NEEDS_NO_SAVE:
        saved = deed._replace(save=Save(0, deed.fate.usual_save)).riders(bool(repeats))
        readings = [f"{attack} ({', '.join(saved)})"]
    is_stated = deed.save or hurt or has(_ON_A_HIT, deed.text) or len(deed.text.split()) > 3
    yield find(asks, *readings, is_likely=bool(is_stated) and not _needs_luck(deed.text))


def _as_a_move(name: str, deed: _Deed, subject: Subject) -> Find:
    hurt, text = deed.hurt, deed.text
    has_a_die = bool(
        hurt and not hurt.score and "d" in hurt.amount and not deed.saves_against_damage
    )
    has_a_die = has_a_die and not (hurt and hurt.is_each_turn and deed.fate)
    if deed.fate and not deed.save and (not hurt or deed.fate.name not in _NEEDS_NO_SAVE):
        deed = deed._replace(save=Save(0, deed.fate.usual_save))
    details = [hurt.amount] if hurt and has_a_die else []
    details += ["blast"] if has(_EVERYONE, text) else []
    details += deed.riders(has_a_die)
    elements = [it for it in kinds_in(text, subject) if it in ("fire", "cold", "acid", "electric")]
    details += elements[:1] if hurt else []
    details += ["ignores armor"] if has_a_die and has(r"ignor\w+\s(?:\w+\s)?armor", text) else []
    if limit := _LIMIT.search(text):
        times = number_in(limit[1] or limit[2] or limit[3] or "1")
        details.append("once" if times == 1 else f"{times} uses")
    readings = [f"{name} ({', '.join(details)})"]
    if not limit and "blast" in details:
        readings.append(f"{name} ({', '.join(details)}, once)")
    is_idle = has(LONG_AFTER, text) and not (limit or deed.fate or has(_EVERYONE, text))
    return find(
        f"Can it use its {name} in a fight?",
        *readings,
        is_likely=not (is_idle or _needs_luck(text)),
    )


def _needs_luck(text: str) -> bool:
    return has(
        r"max\w* both rolls?\s(?:a\s)?\d surpris\w+ sleeping helpless unaware if\sflee\w*", text
    )


def _healing(label: str, text: str) -> Find | None:
    found = re.search(
        rf"\b(?:heal|restor|cur|mend)\w* (?:[\w']+ ){{0,4}}({AMOUNT})(?: ({SCORE}))?", text
    )
    if (
        not found
        or re.search(EACH_TURN, text)
        or not has(r"all(?:y|ies) touch\w* another target", text)
    ):
        return None
    words = f"heals {found[1]} {(found[2] or '').upper()}".strip()
    return find("Does it heal its side?", f"{_name(label, text)} ({words}, ally, once)")


def _name(label: str, text: str) -> str:
    words = [it for it in re.findall(r"[a-z]+", label.replace("'", "")) if it not in ("attack", "spell")]
    if 0 < len(words) <= 5 and not has(r"special notes? abilit\w+ attacks if when on tactics?", label):
        return " ".join(words)
    named = [
        (found.start(), name) for name, it in _DEEDS.items() if (found := any_of(it).search(text))
    ]
    return min(named)[1] if named else "special attack"
