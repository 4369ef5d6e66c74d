"""Signs that the text around a clause changes what it means.

These only ever stop a reading, or keep words from being counted, so each errs toward yes.
"""

import re
from functools import cache

_LIMITS = r"""
    only once twice times? uses? usable charges? recharg\w+ unless except instead saves? chance per
    daily requires? needs? must immune unaffected negat\w+ nullif\w+ avoid\w* prevent\w* halves half
    ignores? (?:this|the)\s(?:effect|ability|power) \d\s?in\s?\d \d-in-\d
"""
_CIRCUMSTANCES = r"""
    if when whenever while until after before upon during cannot can't can may not no never rounds?
    turns? minutes? hours? days? every lasts? ends? wakes? breaks? then again
"""
_WIDE = r"""
    cone radius line area sphere cloud burst explo\w+ all anyone everyone targets victims those
    (?:two|three)(?!\s(?:round|turn|time)) several multiple around group groups
"""
_NOT_A_MOVE = r"""
    aura stench presence skin hide blood body spines thorns trap lair death dying killed slain
    special notes? tactics? abilit\w+ weakness\w* reaction passive treasure loot items? gear spells?
    spellbooks? wants? if when while on upon after at in against hit miss fail\w* success
    self-destruct explo\w+ critical crit ambush surprise first retaliat\w+ counter\w* damage form
    armor hp str dex wil
"""
_DEEDS = r"""
    breath gaze glare stare scream screech shriek wail howl roar song spit spray blast bolt ray beam
    touch kiss bite sting slam stomp charge spores? gas
"""
_INNATE = r"""
    skin hide scales body incorporeal ethereal spectral ghostly intangible insubstantial invisible
    elusive tiny swarm amorphous armou?red tough nimble displace\w+ resistan\w+ immun\w+ invuln\w+
"""
_PASSING = r"""
    if when while on upon after at in up during forms? spells? stance mode phase rage enraged frenzy
    potion scroll ring wand ritual blessing ward shield day night summon\w* \w+ing(?!\s\w)
"""
_SOMEONE_ELSE = r"""
    ^if ^when ^while ^once ^during ^at ^in targets? ally allies wearer wielder bearer summons?
    grants? creates? raises? transforms? becomes? turns?\sinto can\sturn a\s(?:foe|enemy|creature)
"""
_TAKES_BACK = r"""
    ^this ^such ^these ^that ^unless ^except ^but ^however ^otherwise
    ^only(?!\s(?:when\stheir|\w+ed))
    (?:this|the|its|their)\s(?:effect|ability|immunity|resistance|protection|regeneration) lasts?
    caster
"""
_QUALIFIES = r"""
    if when\w* while until unless except but however though although only during after before once
    form can may might in at under instead then them victims? targets? all(?:y|ies) says? claims?
    believes? thinks? rumou?r\w* makes? grants? gives? leaves? becomes? turns? who whoever anyone
"""
_MORE = r"""
    paraly\w+ devour\w* swallow\w* drown\w* permanent\w* deprived impaired stun\w* blind\w* limb
    infect\w* curs\w+ sever\w* grab\w* grappl\w+ drag\w* prone armor trampled steal\w* heals?
"""


def limits(sentence: str) -> bool:
    """Whether a later sentence of an ability may say when it applies."""
    return _has(_LIMITS, sentence)


def limits_a_move(sentence: str) -> bool:
    return limits(sentence) or _has(_CIRCUMSTANCES, sentence)


def is_wide(sentence: str) -> bool:
    """Whether a sentence hints at more than one target."""
    return _has(_WIDE, sentence)


def names_a_move(label: str) -> bool:
    """Whether a label could be something that the creature spends its turn on."""
    return not _has(_NOT_A_MOVE, label)


def names_a_deed(label: str) -> bool:
    """Whether a label is surely a move, whatever the narration after it says."""
    return _has(_DEEDS, label)


def is_passing(label: str) -> bool:
    """Whether a label names a state that comes and goes, such as "Mist Form"."""
    return _has(_PASSING, label)


def is_innate(label: str) -> bool:
    """Whether a label names what the creature always is, such as "Stone Skin"."""
    return _has(_INNATE, label)


def sets_a_scene(sentence: str) -> bool:
    """Whether the next sentence may be about someone else, or some other time."""
    return _has(_SOMEONE_ELSE, sentence)


def takes_back(sentence: str) -> bool:
    """Whether a sentence may qualify the one before it, as "Unless..." does."""
    return _has(_TAKES_BACK, sentence)


def may_qualify(clause: str) -> bool:
    """Whether a clause may limit the others of its sentence, or turn them to someone else."""
    return _has(_QUALIFIES, clause)


def tells_of_more(story: str) -> bool:
    """Whether narration holds an effect besides the damage that follows it."""
    return _has(_MORE, story)


def _has(words: str, text: str) -> bool:
    return _any_of(words).search(text) is not None


@cache
def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)
