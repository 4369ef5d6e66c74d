"""What a labelled ability does: a move of its own, or an addition to the creature's attacks."""

import re
from typing import NamedTuple

from oddsmith.games.abilities.prose import context, effects
from oddsmith.games.abilities.prose.grammar import Tree
from oddsmith.games.abilities.prose.splitting import Labelled, single_sentences
from oddsmith.games.abilities.prose.subject import Subject

_CRITICAL = re.compile(r"(?:on )?(?:a )?crit(?:ical)?(?: damage| dmg)?")
_HAS_A_VICTIM = re.compile(r"\b(?:any|every|all\b|those|each|attackers)", re.I)
_TRIGGERS = {"struck": "when struck", "falls": "when it falls", "aura": "each turn"}


class Ability(NamedTuple):
    word: str
    left: list[str]


def is_critical(label: str) -> bool:
    return _CRITICAL.fullmatch(label) is not None


def read_ability(ability: Labelled, subject: Subject) -> Ability | None:
    said = single_sentences(ability.body)
    if not said:
        return None
    if is_critical(ability.label):
        attack = subject.attacks.get(ability.remark.lower(), "")
        if ability.remark and not attack:
            return None
        return _critical("critical", said, attack, subject)
    if not ability.remark:
        attack = subject.attacks.get(ability.label, "")
        # "Venom: On critical damage..." is about any attack, but "Axe: ..." is about the axe.
        if critical := _critical("on_critical_hit", said, attack, subject):
            return critical
        if (
            not said[1:]
            and not context.is_passing(ability.label)
            and (found := read_unlabelled(said[0], subject))
        ):
            return found
    return _move(ability, said, subject) if context.names_a_move(ability.label) else None


def read_unlabelled(sentence: str, subject: Subject) -> Ability | None:
    """What a sentence by itself says of a critical, a trigger, or how far an attack reaches."""
    if sentence.lower().startswith("on ") and (
        found := _critical("on_critical_hit", [sentence], "", subject)
    ):
        return found
    tree = subject.parse("unlabelled", sentence) if _HAS_A_VICTIM.search(sentence) else None
    if tree is None:
        return None
    said = tree.parts[0]
    if named := said.first("ATTACK"):
        return Ability(f"{subject.attack_named(' '.join(named.words))} (blast)", [])
    effect = effects.effect_of(said, said.first("lasting"), subject)
    trigger = _TRIGGERS[said.rule] + (" by melee" if said.first("up_close") else "")
    return Ability(f"{trigger}: {effect}", []) if effect else None


def _critical(rule: str, said: list[str], attack: str, subject: Subject) -> Ability | None:
    tree = subject.parse(rule, said[0])
    if tree is None or any(map(context.limits, said[1:])):
        return None
    if effects.is_blast(tree) or context.is_wide(said[0]):
        return None
    effect = "dead" if tree.first("dead", "kills") else effects.direct_damage(tree)
    if not effect:
        return None
    word = f"critical: {effects.gate(tree)}{effect}"
    return Ability(f"{attack} ({word})" if attack else word, _left(tree, said[0]) + said[1:])


def _move(ability: Labelled, said: list[str], subject: Subject) -> Ability | None:
    opening = said[0] if len(said) > 1 and not subject.parse("move", said[0]) else ""
    if opening and not (context.names_a_deed(ability.label) and subject.parse("story", opening)):
        return None
    sentence, *later = said[1:] if opening else said
    tree = subject.parse("move", sentence)
    if tree is None:
        return None
    left = [*filter(None, [opening]), *_left(tree, sentence)]
    parsed = [tree]
    for text in filter(None, [ability.remark, *later]):
        if sequel := subject.parse("sequel", text):
            parsed.append(sequel)
        elif text == ability.remark or context.limits_a_move(text):
            return None
        else:
            left.append(text)
    limits = [limit for part in parsed for limit in part.each("limit")]
    endings = [ending for part in parsed for ending in part.each("lasting", "ending")]
    if (
        len(limits) > 1
        or len(endings) > 1
        or any(effects.count(each) == 0 for each in limits + endings)
    ):
        return None

    attack = subject.attacks.get(ability.label.removesuffix(" attack"))
    blast = effects.is_blast(tree)
    effect = effects.effect_of(tree, endings[0] if endings else None, subject)
    if not effect or (not blast and context.is_wide(f"{opening} {sentence}")):
        return None
    if attack:
        # Its stat line already gives its damage and reach, which the prose may only repeat.
        repeats = tree.first("damage", "loss") and not (effects.gate(tree) or tree.first("extra"))
        if repeats or blast or limits or (effects.rolls_damage(tree) and not effects.gate(tree)):
            return None
        return Ability(f"{attack} ({effect})", left)
    if tree.first("extra", "on_hit") or not _is_aimed_at_foes(tree, ability.label):
        return None
    reach = ["blast"] if blast else []
    words = [*reach, effect] if effects.gate(tree) else [effect, *reach]
    words += effects.kinds_of(tree, ability.label, subject) + [
        effects.uses(limit) for limit in limits
    ]
    return Ability(f"{ability.label} ({', '.join(words)})", left)


def _is_aimed_at_foes(tree: Tree, label: str) -> bool:
    """Whether foes make the save. In "Cowardly: WIL save or flee", the creature itself does."""
    unclear = (("they",), ("the", "creature"))
    named = any(victim.words not in unclear for victim in tree.each("victim"))
    told = not {"target", "victim"}.isdisjoint(tree.words)
    return named or told or effects.is_blast(tree) or context.names_a_deed(label)


def _left(tree: Tree, sentence: str) -> list[str]:
    parts = [
        (part.rule, sentence[part.start : part.end]) for part in tree.each("story", "left_aside")
    ]
    return [text for rule, text in parts if rule != "story" or context.tells_of_more(text)]
