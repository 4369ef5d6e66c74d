"""The step against the referee: the whole distribution of a turn, exactly."""

import inspect
import random
from functools import cache

import pytest
import skirmish
from helpers import lined_up

from oddsmith import registry
from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Effect, reads
from oddsmith.engine.fates import is_running
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.options import RETREATS, TARGETING
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import declare, plans_for
from oddsmith.engine.tactics.switching import make_moves, make_switches, wished
from oddsmith.errors import RuleError
from oddsmith.lab.conformance import compare_turn
from oddsmith.lab.step import aim, board, choose, flee, landing, luck, switch, turn, weigh

# In one process, so that the tests share their moments and the referee's answers.
pytestmark = pytest.mark.xdist_group("step")

# Small dice keep a turn's outcomes few enough to list.
ATTACKS = (
    "jab (d2)",
    "stab (d3)",
    "spark (d2, electric)",
    "quake (d2, blast)",
    "lunge (d2, defense -1, self)",
    "nip (d2, attack -1)",
)
TRICKS = (
    "hone (attack +2)",
    "growl (attack -1)",
    "sand (accuracy -1)",
    "dodge (evasion +1)",
    "ward (defense +1, ally)",
    "roar (attack -1, blast)",
)

ABILITIES = (
    "sting (d2, poisoned)",
    "scald (d2, 50% burned for 1 turn)",
    "spores (asleep)",
    "daze (blast, WIL save or confused)",
    "thorn (2, drain)",
    "leech (d2, blast, drain)",
    "tackle (3, recoil)",
    "clap (1 STR, critical: dead)",
    "claws (d2, critical: d2 STR)",
    "sap (9 WIL)",
    "gaze (DEX save or out, once)",
    "beam (d3, must rest)",
    "bomb (3, silver, 2 uses)",
    "potion (heals 2, once)",
    "mend (heals d2, ally)",
    "rage (d2, blast, attack +1)",
)
TRAITS = (
    "regenerates 1",
    "fights on",
    "fearless",
    "immune to mundane except silver",
    "resists melee",
    "immune to poison",
)

# What generated fights seldom come to: a new leader, a hurt ally, a blast worth its effects, and
# a status move that is left with no foe.
RARE = (
    (["9 HP, sap (9 WIL)", "9 HP, sap (9 WIL)"], ["0 HP, 2 WIL", "9 HP, 15 WIL", "9 HP, 12 WIL"]),
    (["9 HP, 3 Armor, jab (1), mend (heals 4, ally)", "9 HP, jab (1)"], "9 HP, quake (4, blast)"),
    ("9 HP, jab (1), wail (blast, WIL save or out)", ["3 HP, jab (1)", "4 HP, jab (1)"]),
    (["9 HP, doom (dead)", "9 HP, jab (d2), hone (attack +2)"], "90 HP, jab (d2)"),
)
# A plain move that shifts its user too, and whose target may have fallen before it is made.
TAUNTS = ((["9 HP, slay (9)", "9 HP, taunt (attack -1, defense +1)"], ["0 HP, 1 STR", "9 HP"]),)


TRIGGERS = (
    "when struck: 1",
    "when struck: d2 STR",
    "when struck by melee: 50% stunned",
    "when struck by slashing or blunt: out",
    "when struck: attack +1",
    "when it falls: 2",
    "when it falls: dead",
    "when it falls: WIL save or out",
    "when it falls: stunned",
    "each turn: 1",
    "each turn: 1 in 2 poisoned",
    "each turn: heals 1",
    "at the start: attack -1",
    "at the start: 1 STR",
    "at the start: stunned for d2 turns",
    "rises once",
    "attacks twice",
    "ambush",
    "regenerates 1 STR",
    "if dusk: when struck: 2",
    "if dawn: each turn: dead",
    "resists piercing",
    "immune to poison",
)
GRIPS = (
    "sword (d2)",
    "club (2)",
    "bow (3, once)",
    "quake (1, blast)",
    "bite (1, armor -1)",
    "coil (1, held, d2 each turn)",
    "latch (DEX save or held, 1 STR each turn)",
    "trip (1, weakened)",
    "tackle (3, recoil)",
    "spells: sleep",
)
OGRES_TRIGGERS = (
    "when struck: 1 damage",
    "when struck by magic: out",
    "when struck by melee: save or stunned",
    "when struck: heals 1",
    "when it falls: 2 damage",
    "when it falls: save or out",
    "each turn: 1 damage",
    "at the start: weakened",
    "at the start: 50% 1 damage",
    "rises once",
    "attacks twice",
    "ambush",
    "regenerates 1",
    "if dusk: when struck: 2 damage",
)
SPELLS = (
    "dart (level 1, 2 damage, once)",
    "flare (level 1, 1 damage, blast)",
    "snare (level 1, held, 1 each turn)",
    "daze (level 1, stunned for d2 turns)",
)
PUFF, WALL = "0 HP, 1 STR, jab (1), when it falls: 1", "9 HP, jab (1)"
# What generated triggers seldom come to, each with its `gang_up`.
TANGLES = (
    # A chain of bursts that goes to and fro, and leaves nobody.
    ("each", [PUFF, "1 HP, 1 STR, jab (1), when it falls: 9"], [PUFF, "5 HP, 1 STR, jab (1)"]),
    # Two fall at once, and only the second has a burst.
    ("each", [PUFF, WALL], [PUFF, "0 HP, 1 STR, jab (1)", PUFF, WALL]),
    # The user falls to its first blow's backlash, with a use to spend and a blow to go.
    ("each", [WALL, "9 HP, bomb (3, once), attacks twice"], [f"{WALL}, when struck: out"]),
    # A burst as the turn starts fells one who had been about to act.
    ("each", ["0 HP, 1 STR, jab (1)", f"{WALL}, each turn: 1"], [PUFF, WALL]),
    # An aura wins the fight before the next creature's turn can start.
    ("each", [f"{WALL}, each turn: dead", f"{WALL}, each turn: attack +1"], [WALL]),
    # Only the second, higher blow is answered.
    ("highest", [WALL, "9 HP, axe (2)"], [f"{WALL}, when struck: 1"]),
    # One target's burst fells another, on whom a blow was pending.
    ("highest", [PUFF, "9 HP, quake (1, blast)"], [PUFF, "0 HP, 1 STR, when struck: 3", WALL]),
    # Recoil fells one who bursts.
    ("each", [WALL, "0 HP, 1 STR, tackle (6, recoil), when it falls: 1"], ["20 HP, jab (1)"]),
    # A wound as the turn starts fells one who bursts.
    ("each", [PUFF, WALL], [f"{WALL}, at the start: poisoned"]),
)


# Under house rules that wound as a turn begins and as it ends.
WITHERING = (
    ([WALL, PUFF], [WALL]),
    (["1 HP, 1 STR, jab (1), when it falls: stunned", WALL], [WALL, "0 HP, 1 STR"]),
    (["1 HP, 1 STR, jab (1), when it falls: dead", WALL], [WALL]),
    ([f"{WALL}, each turn: dead"], [WALL]),
)


@reads(me="hp")
def withers_first(rules, clock, me, dice):
    return True, {"hp": me.hp - 1} if me.hp else {"out": True}


def withers_last(rules, me):
    return (Effect("wound", 1),)


def able_line(luck):
    scores = f"{luck.choice([0, 1, 2, 6])} HP, {luck.randint(1, 4)} STR, {luck.randint(5, 15)} DEX"
    moves = luck.sample(ABILITIES, luck.randint(1, 2)) + luck.sample(ATTACKS + TRICKS, 1)
    traits = luck.sample(TRAITS, luck.randint(0, 1))
    return ", ".join([scores, f"{luck.choice([0, 5, 12, 15])} WIL", *moves, *traits])


def odd_line(luck):
    scores = f"{luck.choice([0, 1, 2, 9])} HP, {luck.randint(1, 3)} STR, {luck.randint(5, 15)} DEX"
    extras = luck.choice([[], [], ["1 Armor"], ["water type"], ["ground type"], ["detachment"]])
    moves = luck.sample(ATTACKS, luck.randint(1, 2)) + luck.sample(TRICKS, luck.randint(0, 1))
    return ", ".join([scores, f"{luck.randint(3, 17)} WIL", *extras, *moves])


def team_line(luck):
    """Types and Armor make some matches poor and some hopeless."""
    guard = luck.choice(["ground type", "ghost type", "flying type", "1 Armor", "2 Armor"])
    attack = luck.choice(["d2, electric", "d2, normal", "d2, ground", "3, normal", "1", "4, once"])
    extra = luck.choice(
        ["", "", ", growl (attack -1)", ", sting (poisoned)", ", nip (1, attack -1)"]
    )
    return f"{luck.choice([1, 4, 9])} HP, {luck.randint(1, 3)} STR, {guard}, hit ({attack}){extra}"


def ogres_line(luck):
    second = luck.choice(["", f", claw (attack +{luck.randint(0, 5)}, damage +1)"])
    scores = f"{luck.randint(1, 5)} Vitality, AC {luck.randint(-2, 4)}"
    return f"{scores}, attack +{luck.randint(0, 4)}{second}"


def triggered_line(luck):
    scores = f"{luck.choice([0, 1, 3, 6])} HP, {luck.choice([1, 1, 1, 3])} STR"
    others = f"{luck.choice([0, 0, 1])} Armor, {luck.choice([0, 8, 12])} WIL, jab (1)"
    return ", ".join([scores, others, *luck.sample(TRIGGERS, 2), luck.choice(GRIPS)])


def ogres_triggered_line(luck):
    scores = f"{luck.randint(1, 4)} Vitality, AC {luck.randint(-2, 2)}, attack +2, saves +2"
    spells = luck.choice([[], ["casting 30%", luck.choice(SPELLS)]])
    return ", ".join([scores, *spells, *luck.sample(OGRES_TRIGGERS, 2)])


def aiming_line(luck):
    """Flat damage keeps a turn's outcomes few, so that sides can be larger."""
    guard = luck.choice(["ghost type", "normal type", "1 Armor", "detachment", "ghost type"])
    attack = luck.choice(["1, normal", "2, normal", "3, ghost", "4", "1, blast", "2, ghost, once"])
    extra = luck.choice(
        [
            "",
            "",
            ", struggles",
            ", struggles",
            ", gaze (out, once)",
            ", jab (1, normal)",
            ", hex (stunned)",
        ]
    )
    return f"{luck.choice([1, 3, 5, 9])} HP, 1 STR, {guard}, hit ({attack}){extra}"


def skirmish_line(luck):
    tricks = luck.choice(["", ", venom", ", salve", ", venom, salve"])
    return f"{luck.randint(1, 4)} life, guard {luck.randint(3, 12)}, d2{tricks}"


GAMES = {
    "odd": (registry.preset("oddish").game, odd_line),
    "able": (registry.preset("oddish").game, able_line),
    "teams": (registry.preset("oddish").game, team_line),
    "aiming": (registry.preset("oddish").game, aiming_line),
    "flight": (registry.preset("oddish").game, triggered_line),
    "ogres flight": (registry.preset("ogres").game, ogres_line),
    "ogres": (registry.preset("ogres").game, ogres_line),
    "skirmish": (skirmish.GAME, skirmish_line),
    "triggers": (registry.preset("oddish").game, triggered_line),
    "ogres triggers": (registry.preset("ogres").game, ogres_triggered_line),
}
FIGHTS = {"odd": 120, "able": 120, "teams": 80, "ogres": 25, "skirmish": 40}
FIGHTS |= {"triggers": 120, "ogres triggers": 30, "aiming": 150, "flight": 80, "ogres flight": 20}


def generated(name, seed):
    luck, (game, line) = random.Random(seed), GAMES[name]
    chosen = (each for each in game.options if each.choices and each.name != "fallen")
    options = {each.name: luck.choice(each.choices) for each in chosen}
    options |= {f"targets_{side}": luck.choice(TARGETING[1:]) for side in "ab"}
    if seed % 4 == 3 and name in ("odd", "able", "ogres", "skirmish"):
        options["targets_a"] = "sensible"
    options |= {"abilities": "on"} if name in ("able", "teams") else {}
    if name.endswith("flight"):
        options |= {"abilities": "on", "retreat": luck.choice(RETREATS[1:])}
    if name == "aiming":
        options |= {"abilities": "on", "targets_a": "sensible", "targets_b": "sensible"}
    if name == "teams":
        options |= {"active": luck.choice([1, 1, 2]), "switching_b": luck.choice(["same", "off"])}
    if game.name == "odd":
        options |= {"accuracy_chain": [2, 2], "evasion_chain": [2], "boosts": "pool"}
    if name.endswith("triggers"):
        options |= {"abilities": "on", "given": ["dusk"]}
        if luck.random() < 0.7:
            del options["first"]  # or no ambush would count
    rules = Rules(game, game.name, options)

    if name == "triggers" and seed < len(TANGLES):
        gang_up, a, b = TANGLES[seed]
        rules = Rules(game, "odd", {"first": "a", "gang_up": gang_up, "targets": "focus"})
        return rules, lined_up(rules, a, b), plans_for(rules, ["random"] * 2)

    if name == "triggers" and seed < len(TANGLES) + len(WITHERING):
        house = {"begin": withers_first, "as_turn_ends": withers_last}
        rules = Rules(game, "odd", {"first": "a"}, house)
        fight = lined_up(rules, *WITHERING[seed - len(TANGLES)])
        return rules, fight, plans_for(rules, ["random"] * 2)

    if name == "flight" and not seed:
        rules = Rules(game, "odd", {"first": "a", "retreat": "wounded"})
        fight = lined_up(rules, [WALL, WALL], WALL).with_fighter(0, fled=True)
        return rules, fight, plans_for(rules, ["random"] * 2)

    if name == "able" and seed < len(RARE):
        rules = Rules(game, "cairn", {"first": "a", "gang_up": "each", "targets": "random"})
        return rules, lined_up(rules, *RARE[seed]), plans_for(rules, ["tactical"] * 2)

    if name == "odd" and seed < len(TAUNTS):
        rules = Rules(game, "oddish", {"first": "a"})
        return rules, lined_up(rules, *TAUNTS[seed]), plans_for(rules, ["random"] * 2)

    def side():
        if name == "teams":
            teams = luck.choice(["xxx", "xxxx", "xxyy"])
            return [Member(game.read(line(luck), rules), team) for team in teams]
        if name == "aiming":
            return [Member(game.read(line(luck), rules)) for _ in range(luck.randint(1, 5))]
        team = luck.choice(["", "", "team"])
        return [Member(game.read(line(luck), rules), team) for _ in range(luck.randint(1, 3))]

    policies = [luck.choice(["damage", "random", "tactical"]) for _ in "ab"]
    return rules, line_up(rules, side(), side()), plans_for(rules, policies)


@cache
def moments(name):
    """Fights as they stand before they open, as turns begin, and in the middle of turns."""
    found = []
    for seed in range(FIGHTS[name]):
        rules, fight, plans = generated(name, seed)
        found.append((rules, fight, plans))
        dice = SeededDice(seed)
        fight = referee.open_fight(rules, fight, dice)
        while fight.winner is None and fight.round <= 3:
            chances, plan = chances_of(rules), plans[fight.clock.side]
            if is_running(rules, fight, plan.retreat):
                found += [(rules, fight, plans)] if fight.waiting else []
                fight = referee.end_turn(rules, make_moves(chances, fight, plan, dice), dice)
                continue
            before, fight = fight, make_switches(chances, fight, plan, dice)
            if fight != before and len(before.waiting) <= 2:
                found.append((rules, before, plans))
            for choice in declare(chances, fight, plan, dice.pick):
                if choice.actor in fight.waiting:
                    if len(fight.waiting) <= 2:
                        found.append((rules, fight, plans))
                    fight = referee.step(rules, fight, choice, dice)
            fight = referee.end_turn(rules, fight, dice)
    return found


REFEREED = {}


@pytest.fixture(autouse=True)
def referee_is_asked_once(monkeypatch):
    """Only the step is ever broken, so the referee's answer for a moment never changes."""

    def remembered(next_turn):
        # `moments` keeps these objects alive, so their ids stay theirs.
        moment = tuple(map(id, next_turn.args))
        if moment not in REFEREED:
            REFEREED[moment] = outcomes(next_turn)
        return REFEREED[moment]

    monkeypatch.setattr("oddsmith.lab.conformance.outcomes", remembered)


@pytest.mark.parametrize("game", GAMES)
def test_a_turn_has_the_referees_distribution(game):
    counts = [len(compare_turn(*moment)) for moment in moments(game)]
    assert len(counts) > 3 * FIGHTS[game]
    assert max(counts) > 10


def test_in_a_crowd_step_and_referee_look_at_the_same_few_foes(monkeypatch):
    monkeypatch.setattr("oddsmith.engine.tactics.targeting._MOST_PAIRS", 2)
    monkeypatch.setattr("oddsmith.engine.tactics.targeting._FEWEST_SEEN", 2)
    monkeypatch.setattr("oddsmith.lab.conformance.outcomes", outcomes)
    rules = registry.find_rules("oddish", {"first": "a"})
    foes = [f"{hp} HP, 1 STR, jab (1)" for hp in (5, 2, 7, 3, 9)]
    fight = referee.open_fight(rules, lined_up(rules, [WALL] * 2, foes), SeededDice(1))
    assert 1 < len(compare_turn(rules, fight, plans_for(rules, ["damage"] * 2))) < 15


def test_generated_trainers_switch_both_by_force_and_by_choice():
    wishes = [
        wished(chances_of(rules), fight, plans[fight.clock.side], actor)
        for rules, fight, plans in moments("teams")
        for actor in fight.waiting
    ]
    forced = [wish.is_forced for wish in wishes if wish]
    assert min(forced.count(True), forced.count(False)) >= 10


BREAKS = {
    "effects on the actor never land": (turn._strike, "if on_actor:", "if False:"),
    "the worst WIL leads": (turn.close, "range(high - 1, low - 1, -1)", "range(low, high)"),
    "morale miscounts": (turn.close, "troop = standing |", "troop = high - low |"),
    "the wrong side wins": (turn.close, "B_WON if side else A_WON", "A_WON"),
    "the last blow lands, not the highest": (turn._strike, "rank > board.ranks[target]", "True"),
    "pending blows never land": (turn._strike, "board.sums[PENDING] = 1", "pass"),
    "blows from before are forgotten": (turn.resume, "cast.pending_ranks[place]", "0"),
    "a fallen target is struck": (turn._act, "elif not board.states[target] & OUT:", "else:"),
    "a blast spares its last foe": (turn._act, "range(foes)", "range(foes - 1)"),
    "a blast reaches those it should not": (turn._act, "cells[row + SPREADS] and not", "not"),
    "scars are not counted": (landing._land_even_if_out, "board.marks[place] +=", "_ ="),
    "a failed DEX save is ignored": (turn.begin, "cells[outcome + MAY_ACT] != 0", "True"),
    "poison does nothing": (turn.begin, "cells[outcome + CHANGE]", "0"),
    "the whole bench steps in": (turn.fill_places, "fielded[teams[place]] += 1", "pass"),
    "the bench is in play": (board.in_play, "& ABSENT", "& OUT"),
    "the fallen are not counted": (board.change, "-= flips & OUT != 0", "-= 0"),
    "a stale row is used": (board.recalled_blow_row, "if not is_row", "if not row and not is_row"),
    "focus picks the last of the weakest": (choose._weakest, "health < least", "health <= least"),
    "spread does not spread": (choose.declare, "attackers += 1", "pass"),
    "an ally's help goes to its user": (choose.declare, "== ALLY else", "== ALLY and False else"),
    "a tie goes to the last attack": (choose._most_harmful, "harm > most", "harm >= most"),
    "a blast is judged by one foe": (choose._against, "if not cells[row + SPREADS]", "if True"),
    "tactics never attack": (choose._tactics, " and pick(luck, 1 + SETUPS_PER_ATTACK)", ""),
    "choices are not shared out": (luck.pick, "luck.chance[0] /= count", "pass"),
}  # fmt: skip
ABILITY_BREAKS = {
    "only the first effect lands": (
        landing._land_even_if_out, "book.rows.cells[outcome + NEXT_LANDING]", "0"
    ),
    "nothing happens as a turn starts": (turn.begin, "if book.masks[UPKEEP] and", "if False and"),
    "no turn is lost": (turn.begin, "may_act and book.masks[UPKEEP]", "False"),
    "nothing happens as a turn ends": (turn.close, "if book.masks[UPKEEP] and", "if False and"),
    "saves go on after the fight": (turn.close, " and not is_decided(board):", ":"),
    "nerve is frozen": (turn.close, "and standing > 1", "and False"),
    "play goes on when a side is gone": (turn.move, "break", "pass"),
    "nothing is paid": (turn._act, "and struck:", "and False:"),
    "a lost move is paid for": (turn._act, " and struck:", ":"),
    "drain counts one target": (turn._act, " " * 16 + "harm +=", " " * 16 + "harm ="),
    "uses never run out": (weigh.is_closed, "if not cast.is_elaborate[move]", "if True"),
    "tactics keep to an immune foe": (choose._tactics, " and worth > 0", ""),
    "tactics ignore the price": (choose._worthiest, "if worth - price > most", "if worth > most"),
    "only the healer is healed": (choose._worthiest, "and reach == ALLY", "and False"),
    "a blast's effects are ignored": (choose._against, " if with_promise else 0.0", " * 0"),
}  # fmt: skip
SWITCH_BREAKS = {
    "stages are kept on the bench": (switch.make_switches, "book.rows.cells[row + FLIPS] | ", ""),
    "nobody steps in": (switch.make_switches, "change(cast, board, incoming, BENCHED)", "pass"),
    "a switch is free": (switch.make_switches, "return staying", "return actors"),
    "every policy weighs a switch": (switch._incoming, "cast.policies[side] != TACTICAL", "False"),
    "any bench will do": (switch._incoming, " and cast.teams[place] == cast.teams[actor]", ""),
    "the last one comes in": (switch._incoming, "least = place, toll", "least = place, least"),
    "a frail one comes in": (switch._incoming, "risk * MARGIN <= own_risk", "True"),
    "a trainer never stays": (switch._incoming, "pick(luck, 1 + SWITCHES_PER_STAY)", "True"),
    "the hopeless may stay": (switch._incoming, "(is_forced or pick", "(pick"),
    "the lost turn is not counted": (switch._outlook, " + turns_lost)", ")"),
}  # fmt: skip
follow_up = landing.land_and_follow_up
TRIGGER_BREAKS = {
    "nobody ambushes": (turn.open_fight, "if cast.has_ambush else", "if False else"),
    "the bench ambushes": (turn.open_fight, " and not board.states[place] & ABSENT", ""),
    "the wrong side ambushes": (turn.open_fight, "place >= cast.first_b", "place < cast.first_b"),
    "one ambush hides the other": (turn.open_fight, "ambushing |=", "ambushing ="),
    "an earlier backlash is forgotten": (turn.resume, "cast.pending_backlashes[place]", "0"),
    "an earlier striker is forgotten": (turn.resume, "cast.pending_strikers[place]", "0"),
    "nobody makes an entrance": (turn.begin, "cast.size if has_triggers", "0 if has_triggers"),
    "only A makes an entrance": (turn.begin, "range(cast.size if", "range(cast.first_b if"),
    "there are no auras": (turn.begin, "TURN_STARTS, place", "ENTERS, place"),
    "turns start after the fight": (turn.begin, " and not is_decided(board):", ":"),
    "saves to act go on after the fight": (turn.begin, " or is_decided(board)", ""),
    "a fall as a turn begins sets nothing off": (turn.begin, "land_and_follow_up(", "land("),
    "the fallen keep their turn": (turn._without_the_fallen, "not board.states[place] & OUT", "1"),
    "the winners still move": (turn._without_the_fallen, "0 if is_decided(board) else ", ""),
    "there is one blow": (turn._act, "range(cast.blows[chosen])", "range(1)"),
    "the fallen strike again": (turn._act, "break", "pass"),
    "the fallen owe nothing": (turn._act, "break", "return"),
    "a pending blow loses its backlash": (turn._strike, "= backlash, actor", "= 0, actor"),
    "the wrong one pays": (turn._strike, "= backlash, actor", "= backlash, target"),
    "a backlash lands as a cost": (turn._strike, "& ((1 << LANDING_BITS) - 1)", ">> LANDING_BITS"),
    "the fallen strike back": (turn._land_blow, "if not board.states[target] & OUT", "if True"),
    "a backlash needs a trigger": (turn._land_blow, "backlash | book.masks", "book.masks"),
    "a burst needs a backlash": (turn._land_blow, " | book.masks[TRIGGERS]", ""),
    "effects land on the fallen": (landing.land, "if not board.states[place] & OUT", "if True"),
    "bursts do not chain": (follow_up, "while book.masks", "if book.masks"),
    "one burst comes again": (follow_up, "board.has_fallen[fallen] = 1", "pass"),
    "the last to fall bursts first": (follow_up, "range(cast.size)", "range(cast.size)[::-1]"),
    "upkeep sets no burst off": (landing.land_what_is_due, "land_and_follow_up(", "land("),
    "the fallen pay in full": (landing.pay, " | board.states[place] & OUT", ""),
    "the fallen pay nothing": (landing.pay, "_land_even_if_out(", "land("),
    "recoil sets no burst off": (landing.pay, "if book.masks[TRIGGERS]", "if False"),
    "the bench has triggers": (landing.trigger, "& ABSENT", "& OUT"),
    "a trigger sets no burst off": (landing.trigger, "land_and_follow_up(", "land("),
    "triggers land on friends": (landing._set_off, "place < cast.first_b", "place >= cast.first_b"),
    "triggers reach the bench": (landing._set_off, "& ABSENT", "& OUT"),
    "a trigger spares its owner": (landing._set_off, "cells[blow + ON_ACTOR]", "0"),
    "those who were out burst": (board.set_up, "fallen[place] = state & OUT", "fallen[place] = 0"),
}  # fmt: skip
AIMING_BREAKS = {
    "threats are all alike": (aim.size_up, "total / sampled", "1.0"),
    "a blast threatens only one": (weigh.best_blow, "harm *= crowd if", "harm *= 1 if"),
    "pending blows are overlooked": (aim.size_up, "cast.pending_harms[foe]", "0"),
    "effects are worth nothing": (weigh.blow_worth, "if with_promise and", "if False and"),
    "blows never compete": (aim.best_foe, "harm, competes) - declared", "harm, False) - declared"),
    "a tie goes to the last foe": (aim.best_foe, "worth > most", "worth >= most"),
    "nothing declared is noted": (choose.declare, "and i + 1 < actors", "and False"),
    "a declared blast is noted on one": (aim.note_declared, "foes if spreads else 1", "1"),
    "a hindered foe is as grave": (aim.note_declared, "else IF_HINDERED", "else 1"),
    "anybody may struggle": (weigh.is_closed, "not board.sums[IS_HELPLESS]", "False"),
    "nobody may struggle": (choose._is_helpless, "unharmed == foes", "False"),
    "one untouched foe is cause to struggle": (choose._is_helpless, "== foes", "> 0"),
}  # fmt: skip
fleeing = flee.flee_if_planned
FLIGHT_BREAKS = {
    "nobody counts as down": (fleeing, "(OUT | FLED | AWAY) == OUT", "(OUT | AWAY) == OUT and 0"),
    "one who has fled is no cause": (fleeing, "wounded += state & FLED != 0", "pass"),
    "0 HP is no cause": (fleeing, "if not state & OUT:", "if False:"),
    "everyone gets away": (fleeing, "row) + IS_AWAY]", "row) + IS_AWAY] or 1"),
    "flight is a fall": (fleeing, "board.sums[UNFALLEN] -= 1", "board.has_fallen[actor] = 0"),
    "those who stay also attack": (fleeing, "return 0", "return actors"),
}  # fmt: skip
CORPUS_FOR = {
    **dict.fromkeys(FLIGHT_BREAKS, "flight"),
    **dict.fromkeys(AIMING_BREAKS, "aiming"),
    **dict.fromkeys(BREAKS, "odd"),
    **dict.fromkeys(ABILITY_BREAKS, "able"),
    **dict.fromkeys(SWITCH_BREAKS, "teams"),
    **dict.fromkeys(TRIGGER_BREAKS, "triggers"),
    "poison does nothing": "skirmish",
}
EVERY_BREAK = BREAKS | ABILITY_BREAKS | SWITCH_BREAKS | TRIGGER_BREAKS | AIMING_BREAKS
EVERY_BREAK |= FLIGHT_BREAKS


@pytest.mark.parametrize("fault", EVERY_BREAK)
def test_a_broken_step_is_caught(fault, monkeypatch):
    function, old, new = EVERY_BREAK[fault]
    source = inspect.getsource(function).partition("\n")[2]
    assert source.count(old) == 1
    names = dict(function.__globals__)
    exec(source.replace(old, new), names)
    monkeypatch.setattr(function, "__code__", names[function.__name__].__code__)
    with pytest.raises(RuleError, match="The referee gives"):
        for moment in moments(CORPUS_FOR[fault]):
            compare_turn(*moment)
