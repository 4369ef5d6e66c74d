"""The Odd family's rules and characters in words. Each line comes from trying or quoting a rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oddsmith.chance.enumerator import outcomes
from oddsmith.engine import acts
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Member
from oddsmith.engine.options import entries_of
from oddsmith.games.abilities.effects import Shift
from oddsmith.games.damage import die
from oddsmith.games.odd.creature import SCORES, Creature, Move, Parts, new_move
from oddsmith.games.odd.rules.accuracy import chain_of
from oddsmith.games.odd.rules.boosts import SIZES
from oddsmith.games.odd.signatures import OddRules
from oddsmith.playtests.handout import Sections, conditions, in_its_own_words, star
from oddsmith.playtests.oddish.cast import distinct_creatures
from oddsmith.report.blocks import Table
from oddsmith.words import counted, listed

NAMES = {"oddish": "Into the Oddish", "odd": "Into the Odd", "cairn": "Cairn"}
_BOOSTS = (-2, -1, 1, 2, 3)
_HINDERING = {"accuracy": "lower a foe's accuracy", "evasion": "raise your own evasion"}
_LEVELS = range(2, 101)


def rules_in_words(rules: OddRules, members: Sequence[Member]) -> Sections:
    riders = [rider for each in members for move in each.creature.moves for rider in move.riders]
    has_shifts = any(isinstance(rider.does, Shift) for rider in riders)
    is_oddish = rules.preset == "oddish" or has_shifts or any(it.creature.types for it in members)
    changed = [*rules.options.conditions, *(["paralyzed"] if "paralysis" in rules.settings else [])]
    boosts: list[str | Table] = [*_boosts(rules, members, is_oddish)]
    return {
        "Turns": [*_turns(rules, members)],
        "Attacks": [*_attacks(rules, members)],
        "Boosts": [*boosts, _boosted_dice(rules)],
        "Accuracy and evasion": [*_accuracy(rules)] if is_oddish else [],
        "Wounds and saves": [*_wounds(rules)],
        "Conditions": [*conditions(rules.conditions(), changed, riders)],
    }


def characters_in_words(rules: OddRules, members: Sequence[Member]) -> Sections:
    return {each.name: [*_character(rules, each)] for each in distinct_creatures(members)}


def _plain(rules: OddRules) -> Parts:
    return rules.start(Creature(name="", hp=1), Side.A)


def _turns(rules: OddRules, members: Sequence[Member]) -> Iterator[str]:
    clock, *others = outcomes(rules.open_fight)
    first = "The party goes first" if clock.side == Side.A else "The foes go first"
    may_act = outcomes(lambda dice: acts.begin(rules, clock, _plain(rules), dice)[0])
    if others:
        first = "A coin decides which side goes first"
    elif False in may_act and "begin" not in rules.replaced:
        first += ", but each needs a DEX save to act in that turn"
    yield f"{first}. Then the sides take turns, and each creature makes one move."
    if any(each.team for each in members):
        yield f"A team fights {rules.options.active} at a time, and a switch costs a move.*"
    if rules.options.morale == "on":
        yield in_its_own_words(rules, "close")


def _attacks(rules: OddRules, members: Sequence[Member]) -> Iterator[str]:
    yield in_its_own_words(rules, "roll")
    if "after_armor" not in rules.replaced:
        yield f"Armor comes off the roll, up to {1000 - rules.after_armor(1000, 1000)}."
    lands = "only the highest roll lands" if rules.options.gang_up == "highest" else "each lands"
    yield f"If several attack one target in a turn, {lands}.{star(rules, 'gang_up')}"
    if any(each.creature.detachment for each in members):
        yield (
            "A detachment attacks individuals enhanced and with blast. They attack it impaired, "
            "unless they have blast."
        )


def _boosts(rules: OddRules, members: Sequence[Member], is_oddish: bool) -> Iterator[str]:
    plain, move = _plain(rules), new_move("", die(6))
    cases = [
        (replace(move, enhanced=True), plain, plain),
        (replace(move, impaired=True), plain, plain),
    ]
    if is_oddish:
        for name, defenses in rules.options.type_chart.items():
            typed = plain._replace(types=(name,))
            cases.append((replace(move, type=name), typed, plain))
            cases += ((replace(move, type=it), plain, typed) for it in defenses.weak)
            cases += ((replace(move, type=it), plain, typed) for it in defenses.resists)
        cases += (move, plain._replace(attack=1), plain), (move, plain, plain._replace(defense=1))
    reasons = dict(reason for case in cases for reason in rules.boosts(*case))
    sizes = ", ".join(f"{reason} {size:+}" for reason, size in reasons.items())
    yield f"Add up an attack's boosts: {sizes}. A plus and a minus cancel.*"
    if is_oddish:
        cap = rules.options.stage_cap
        yield f"Each stage counts, up to {cap} either way.{star(rules, 'stage_cap')}"
    if any(each.creature.level for each in members):
        low = plain._replace(level=1)
        leads = (at - 1 for at in _LEVELS if rules.boosts(move, low._replace(level=at), low))
        if lead := next(leads, 0):
            yield f"Each {lead} levels above the target is +1, and as many below it is -1.*"
    for name in entries_of(rules.as_given("type_chart")):
        yield f"The {name} type is {_defenses(rules, (name.lower(),)) or 'plain'}."


def _boosted_dice(rules: OddRules) -> Table:
    pools = {boost: [rules.boosted(die(sides), boost) for sides in SIZES] for boost in _BOOSTS}
    if all(len(set(row)) == 1 for row in pools.values()):
        return Table(
            ("Boost", "Any die becomes"), [(f"{n:+}", str(it[0])) for n, it in pools.items()]
        )
    if all(it.damage == die(n) for row in pools.values() for it, n in zip(row, SIZES, strict=True)):
        rows = [(f"{boost:+}", str(rules.boosted(die(6), boost))) for boost in _BOOSTS]
        return Table(("Boost", "A d6 becomes, and other dice likewise"), rows)
    return Table(
        ("Boost", *(f"d{sides}" for sides in SIZES)),
        [(f"{boost:+}", *map(str, row)) for boost, row in pools.items()],
    )


def _accuracy(rules: OddRules) -> Iterator[str]:
    chains = {effect: chain_of(rules, effect) for effect in _HINDERING}
    if not any(chains.values()):
        return
    for effect, chain in chains.items():
        if chain:
            dice = ", ".join(f"d{sides}" for sides in chain)
            yield f"Each time that you {_HINDERING[effect]}, take the next of {dice}."
    longest = max(chains, key=lambda effect: len(chains[effect]))
    hindered = _plain(rules)._replace(
        accuracy_steps=len(chains["accuracy"]), evasion_steps=len(chains["evasion"])
    )
    afresh = [it for it in rules.thresholds(hindered, hindered) if it.die and it.effect == longest]
    if not afresh:
        when = "Roll that die at once, and record the highest result so far."
    elif afresh[1:]:
        when = "At each attack, roll all the dice taken so far, and use the highest result."
    else:
        when = "At each attack, roll only the latest die for the result."
    yield when + star(rules, "threshold")
    misses = {roll for roll in range(1, 13) if rules.misses(roll, 6)}
    if misses in (set(range(1, 6)), set(range(1, 7))):
        yield (
            f"A damage roll {'at or below' if 6 in misses else 'below'} the result misses"
            f"{star(rules, 'miss')}, but only if the effect's owner remembers to invoke it."
        )


def _wounds(rules: OddRules) -> Iterator[str]:
    yield in_its_own_words(rules, "wound")
    yield in_its_own_words(rules, "save")
    if rules.options.scars == "on":
        yield in_its_own_words(rules, "scar")
        yield "; ".join(f"{row}: {text}" for row, text in rules.options.scar_table.items())
    fate = "die, unless one who flees carries them off" if rules.is_deadly else "have only fainted"
    yield f"When a side loses, those who were put out by a wound {fate}.*"
    yield in_its_own_words(rules, "gets_away")


def _character(rules: OddRules, creature: Creature) -> Iterator[str | Table]:
    me = rules.start(creature, Side.A)
    scores = [f"{creature.hp} HP", *([f"{creature.armor} Armor"] if creature.armor else [])]
    scores += (f"{getattr(creature, part)} {score}" for score, part in SCORES.items())
    scores += [f"level {creature.level}"] if creature.level else []
    scores += ["detachment"] if creature.detachment else []
    yield ", ".join([*scores, *map(str, creature.traits)]) + "."
    if creature.types:
        defenses = _defenses(rules, creature.types)
        yield f"{'/'.join(creature.types).capitalize()} type{defenses and ': '}{defenses}."
    for move in rules.moves(creature):
        yield f"- {_move(rules, move, me)}"


def _move(rules: OddRules, move: Move, me: Parts) -> str:
    details = rules.game.word_move(move) if move.usable else "left to the game master"
    uses = f", {counted(move.uses, 'use')} until a week's rest" if move.uses else ""
    shot = rules.aim(move, me, _plain(rules)._replace(detachment=me.detachment))
    dice = f" With {shot.why}, roll {shot.pool}." if shot.boosts else ""
    return f"{move.name[:1].upper()}{move.name[1:]}: {details}{uses}.{dice}"


def _defenses(rules: OddRules, types: tuple[str, ...]) -> str:
    plain = _plain(rules)
    target, found = plain._replace(types=types), dict[str, list[str]]()
    for name in rules.options.type_chart:
        move = new_move("", die(6), type=name)
        boost = sum(size for _, size in rules.boosts(move, plain, target))
        if rules.is_immune(move, target):
            found.setdefault("immune to", []).append(name)
        elif boost:
            found.setdefault(f"{boost:+} from", []).append(name)
    return "; ".join(f"{how} {listed(names)}" for how, names in sorted(found.items()))
