"""The words of a spell: `mend (level 2, heals 6, ally, 2 uses)`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oddsmith.engine.contract import Reach
from oddsmith.errors import OddsmithError, UnreadableError, located, within
from oddsmith.games.abilities.ability import Words
from oddsmith.games.abilities.condition_table import USUAL
from oddsmith.games.abilities.effects import ABILITY_WORDS, Harm, Out
from oddsmith.games.abilities.phrases import read_uses, read_uses_left, uses_in_words
from oddsmith.games.abilities.riders import ONTO, Rider, amended_rider, read_rider
from oddsmith.games.damage import AMOUNT
from oddsmith.games.ogres.character import SAVES, SPELL_LEVELS, Spell
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.vocabulary import NAME, written_name
from oddsmith.words import is_slip_for, plain_dashes, quoted, tidy

EXAMPLE = "dart (level 1, 5 damage)"
MOST_DETAILS = 12

_SPELL = re.compile(rf"{NAME} ?\(([^()]*[a-z][^()]*)\)", re.I)
_LEVEL = re.compile(r"(?:level|lvl):? ?(\d{1,9})|(\d{1,9})(?:st|nd|rd|th)[ -]level")
_OTHER_WORDS = (
    "level",
    "damage",
    "heals",
    "save",
    "until",
    "turns",
    "uses",
    "once",
    "twice",
    "blast",
)
_SHORT_FORMS = {"dmg": "damage", "stun": "stunned", "sleep": "asleep", "healing": "heals"}
_EFFECTS = "5 damage, heals 6, stunned for 2 turns, save or out, 30% burned, blast or 2 uses"


def words_of(rules: OgresRules | None) -> Words:
    """The words that a spell can use. With no rules, the conditions are the usual ones."""
    conditions = rules.conditions() if rules else USUAL
    return Words(ABILITY_WORDS, conditions, (), SAVES, ("hp", "vitality"), ("magic", "ranged"))


def has_details(piece: str) -> bool:
    """Whether it is a name, and then words in brackets."""
    return _SPELL.fullmatch(piece) is not None


def is_spell(piece: str) -> bool:
    """Whether its brackets give a level, even with a slip in that word."""
    found = _SPELL.fullmatch(piece)
    details = _details(found[3]) if found else []
    return any(_LEVEL.fullmatch(_mended(each, ["level"])) for each in details)


def read_spell(piece: str, words: Words, listed_at: int = 0) -> Spell | None:
    """None if it is prose, with no effect that is in the words of the rules or near them.

    `listed_at` is the level of the list that it is in, for a spell that gives none itself.
    """
    found = _SPELL.fullmatch(piece)
    if not found:
        return None
    name = (found[1] or found[2]).strip()
    level = uses = spent = 0
    riders: list[Rider] = []
    unknown = []
    with located(f"In {name}"):
        details = _details(found[3])
        for detail in details:
            if given := _LEVEL.fullmatch(detail):
                _refuse_if(level, "the level is given twice. Keep one.")
                level = within(int(given[1] or given[2]), 1, SPELL_LEVELS, "the level")
            elif rider := read_rider(detail, words):
                riders.append(checked(rider))
            elif riders and (amended := amended_rider(riders[-1], detail, words)):
                riders[-1] = amended
            elif limit := read_uses_left(detail):
                uses, spent = limit
            elif detail != "blast":
                _refuse_a_slip(detail, words)
                unknown.append(detail)
        if all(rider.does.follows_damage for rider in riders):
            return None
        for detail in unknown:
            _refuse_if(detail in ONTO, f"{detail} must follow the effect that it is for.")
            raise UnreadableError(f"{quoted(detail)} is no effect. Write it like {_EFFECTS}.")
        level = level or within(listed_at, 0, SPELL_LEVELS, "the level")
        _refuse_if(not level, f"there is no level. Write it like {name} (level 1, {found[3]}).")
        within(len(details), 1, MOST_DETAILS, "the number of details")
        return replace(_spell(name, level, riders, "blast" in details, uses), spent=spent)


def read_row(text: str, words: Words) -> tuple[Rider, ...] | None:
    """A backfire's effects on its caster, or None unless the whole row is in these words."""
    details = _details(tidy(text).rstrip(".!"))
    if details in (["nothing"], ["no effect"]):
        return ()
    # A bare number is more likely a page or a row of the book than damage.
    if not 0 < len(details) <= MOST_DETAILS or any(re.fullmatch(AMOUNT, d) for d in details):
        return None
    try:
        riders = [checked(rider) for each in details if (rider := read_rider(each, words))]
    except OddsmithError:
        return None
    whole = len(riders) == len(details) and not any(each.does.follows_damage for each in riders)
    return tuple(rider._replace(onto=Reach.SELF) for rider in riders) if whole else None


def write_spell(spell: Spell) -> str:
    details = [f"level {spell.level}"]
    details += [f"{spell.damage} damage"] if spell.damage else []
    details += (rider.in_words for rider in spell.riders)
    details += ["blast"] if spell.blast else []
    details += [uses_in_words(spell.uses, spell.spent)] if spell.uses else []
    return f"{written_name(spell.name)} ({', '.join(details)})"


def _details(text: str) -> list[str]:
    details = (each.strip() for each in re.split(r"[,;]", plain_dashes(text).lower()))
    return [each for each in details if each]


def checked(rider: Rider) -> Rider:
    """The rider, unless this game has no such effect."""
    _refuse_if(rider.critical, "O.G.R.E.S. has no critical damage. Leave out 'critical:'.")
    _refuse_if(
        "ogres" not in rider.does.help.examples,
        f"O.G.R.E.S. has no '{rider.does}'. Write it like {_EFFECTS}.",
    )
    return rider


def _spell(name: str, level: int, riders: list[Rider], blast: bool, uses: int) -> Spell:
    reached = {rider.onto for rider in riders} - {Reach.SELF}
    _refuse_if(len(reached) > 1, "effects reach both a foe and an ally. Make it two spells.")
    reach = min(reached, default=Reach.SELF)
    hurts = (each for each in riders if isinstance(each.does, Harm | Out))
    _refuse_if(
        any(each.onto == Reach.ALLY for each in hurts),
        "an ally would be hurt. Put ally straight after the effect that it is for.",
    )
    _refuse_if(blast and reach != Reach.FOE, "blast needs an effect on a foe.")
    sure = next((each for each in riders if each.sure_damage), None)
    for each in riders:
        _refuse_if(
            each.does.follows_damage and not (sure and each.onto == Reach.SELF),
            f"{each.does} needs damage with no save or chance, and lands on the caster.",
        )
    attack = any(rider.deals_damage for rider in riders)
    if sure:
        riders.remove(sure)
    return Spell(
        name=name,
        level=level,
        reach=reach,
        attack=attack,
        damage=sure.sure_damage if sure else None,
        riders=tuple(riders),
        blast=blast,
        uses=uses,
    )


def _refuse_a_slip(detail: str, words: Words) -> None:
    costs = (each.word for each in words.abilities if each.follows_damage)
    mended = _mended(detail, [*words.conditions, *_OTHER_WORDS, *costs, *ONTO])
    # A named save, a kind of damage, and turns with no "for".
    plainer = re.sub(r"\b(?!until)\w+ (?=save\b)|(?<=\d )[a-z]+ (?=damage)", "", mended)
    plainer = re.sub(r"(?<!for) (?=\d+ (?:turn|round))", " for ", plainer)
    for near in (mended, plainer):
        is_word = near in ("blast", *ONTO) or _LEVEL.fullmatch(near) or read_uses(near)
        if near != detail and (is_word or read_rider(near, words)):
            raise UnreadableError(f"{quoted(detail)} is not understood. Did you mean '{near}'?")


def _mended(detail: str, known: Sequence[str]) -> str:
    def nearest(found: re.Match[str]) -> str:
        word = found[0]
        if word in (*known, "out", "for", "turn", "use", "lvl") or word in _SHORT_FORMS:
            return _SHORT_FORMS.get(word, word)
        near = (each for each in known if is_slip_for(word, each) or each == f"{word}ed")
        return next(near, word)

    return re.sub(r"[a-z]{3,}", nearest, detail)


def _refuse_if(is_wrong: object, message: str) -> None:
    if is_wrong:
        raise UnreadableError(message)
