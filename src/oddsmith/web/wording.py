"""Presets, options and hints in the browser's words. An unknown option goes by its own name."""

import re
from collections.abc import Iterable

from oddsmith.api.dice.dialects import NAMES
from oddsmith.front import Front
from oddsmith.web import workers
from oddsmith.words import listed

PRESETS = {
    "oddish": "Into the Oddish",
    "odd": "Into the Odd",
    "cairn": "Cairn",
    "ogres": "O.G.R.E.S.",
}
POLICIES = {
    "best": "As well as possible",
    "tactical": "By rules of thumb",
    "damage": "For the most damage",
    "random": "At random",
}
DIALECTS = {name: name.title() for name in NAMES} | {"anydice": "AnyDice"}
STANDINGS = {"post": "From the post.", "base": "From the base game.", "ours": "Our ruling."}

_ON_OR_OFF = {"on": "Yes", "off": "No", "same": "As for both sides"}
_TARGETS = {
    "sensible": "Where it does most good",
    "random": "Anyone",
    "focus": "The weakest",
    "spread": "Each in turn",
}
_OPTIONS: dict[str, tuple[str, dict[str, str]]] = {
    "boosts": ("A boost", {"pool": "Adds a die", "step": "Steps the die", "swap": "Makes it d12"}),
    "miss": ("A tie with accuracy", {"at-or-below": "Misses", "below": "Hits"}),
    "threshold": (
        "Accuracy is rolled",
        {
            "recorded": "Once",
            "each-attack": "At each attack, the latest die",
            "whole-chain": "At each attack, every die so far",
        },
    ),
    "accuracy_chain": ("Dice for accuracy", {}),
    "evasion_chain": ("Dice for evasion", {}),
    "armor_cap": ("Most Armor", {}),
    "stage_cap": ("Most stages", {}),
    "first": (
        "Who goes first",
        {"dex": "DEX saves decide", "a": "Side A", "b": "Side B", "coin": "A coin decides"},
    ),
    "gang_up": ("Attacks on one foe", {"each": "All land", "highest": "Only the highest lands"}),
    "morale": ("Foes may flee", {}),
    "abilities": ("Abilities count", {}),
    "tags": ("Kinds of attack", {}),
    "given": ("Circumstances", {}),
    "paralysis": ("Paralysis costs", {"at-times": "One turn in four", "until-save": "Every turn"}),
    "targets": ("Whom they attack", _TARGETS),
    "targets_a": ("Whom side A attacks", _TARGETS),
    "targets_b": ("Whom side B attacks", _TARGETS),
    "retreat": (
        "Side A runs away",
        {
            "never": "Never",
            "wounded": "At the first wound",
            "first-down": "When one is down",
            "half-down": "When half are down",
        },
    ),
    "fallen": ("The losers' wounded", {"live": "Only faint", "die": "Are left to die"}),
    "active": ("A team's number in play", {}),
    "switching": ("Trainers switch", {}),
    "switching_a": ("Side A switches", {}),
    "switching_b": ("Side B switches", {}),
    "mode": ("Rolls are", {"pool": "Dice pools", "d20": "All d20", "percentile": "All percentile"}),
    "die": ("Sides of a pool's dice", {}),
    "target": ("Lowest Boom", {}),
    "bonus_per_die": ("Bonus for each die", {}),
    "percent_per_die": ("Percent for each die", {}),
    "base_dice": ("Dice in every pool", {}),
    "ac_per_die": ("AC for each die", {}),
    "ac_rounding": ("Odd AC rounds", {}),
    "flat_damage": ("Damage of one Boom", {}),
    "dice_by_bonus": ("Dice for each bonus", {}),
    "booms_by_level": ("Booms for each spell level", {}),
    "empty_pool": ("A pool of no dice", {"fail": "Fails", "one-die": "Gets one die"}),
    "backfire_on": ("A spell backfires", {"no-booms": "With no Booms", "failure": "If it fails"}),
    "backfire_minimum": ("Backfire can be row 1", {}),
    "rule_of_2": (
        "The Rule of 2",
        {"rule-of-3": "1 to 3 on a d10", "7-10": "7 to 10 on a d10", "3d10": "Any 10 on 3d10"},
    ),
    "chances": ("“x in y” uses", {"d10": "A d10", "percentile": "Percentile dice"}),
    "spell_penalty": ("Penalty for each spell level", {}),
}

# What stands on a page for an argument of the API, or for a command.
_CONTROLS = {
    "rules": "the Game menu",
    "coded": "the command line",
    "replace": "“Replace it”",
    "dialect": "“Read as”",
    "policy": "“How they play”",
    "mend": "a tick at “Look for the smallest change”",
}
_PLACES = {
    "library add": "the box on the Library page",
    "roll-up": "the Library page",
    "show": "each creature's card",
}


class Browser(Front):
    """The front of the pages: hints name their controls, and no file is ever opened."""

    opens_files = False

    def __init__(self, is_a_player: bool = False) -> None:
        self.sees_what_is_kept = not is_a_player

    def argument(self, name: str, values: tuple[object, ...]) -> str | None:
        labels = {"policy": POLICIES, "dialect": DIALECTS, "rules": PRESETS}.get(name)
        if not (labels and values):
            return _CONTROLS.get(name)
        choices = listed((f"“{labels[str(each)]}”" for each in values), "or")
        return f"{_CONTROLS[name]} set to {choices}"

    def waits_for_the_compiler(self, done: int, planned: int) -> None:
        workers.report(done, planned, is_compiling=done < planned)

    def command(self, words: str) -> str | None:
        return _PLACES.get(words)

    def setting(self, name: str, given: object, /) -> str:
        return f"“{option(name)}”" + ("" if given is None else f" to {value(name, given)}")

    def in_title(self, name: str, given: object, /) -> str:
        return setting(name, given)

    def in_a_file(self, name: str, given: object, /) -> str:
        return f"“{option(name)}” to {value(name, given)}"


class JsonApi(Browser):
    """The front of `/api`: errors as for the pages that show them, and titles as in `--json`."""

    in_title = Front.in_title


def presets(names: Iterable[str]) -> dict[str, str]:
    return {name: PRESETS.get(name, name) for name in names}


def setting(name: str, given: object) -> str:
    return f"{option(name)}: {value(name, given)}"


def option(name: str) -> str:
    return _OPTIONS[name][0] if name in _OPTIONS else re.sub("[_.]", " ", name).capitalize()


def value(name: str, given: object) -> str:
    if isinstance(given, list | tuple):
        return ", ".join(map(str, given))
    if isinstance(given, dict):
        return "your own"
    known = _ON_OR_OFF | (_OPTIONS[name][1] if name in _OPTIONS else {})
    return known.get(str(given), str(given).capitalize())
