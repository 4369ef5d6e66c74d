"""The public names for writing a house rule or a whole game."""

from collections.abc import Sequence

from oddsmith.chance.dice import Dice
from oddsmith.engine.acts import owed_by_the_fallen
from oddsmith.engine.any_rules import AnyRules as Rules
from oddsmith.engine.contract import (
    IF_FELLED,
    Blow,
    Changes,
    Clock,
    Column,
    Creature,
    Effect,
    Game,
    Move,
    OpenQuestion,
    Reach,
    Shot,
    Side,
    Trigger,
    Troop,
    reads,
)
from oddsmith.engine.options import Option
from oddsmith.games.abilities.ability import Ability, Help, Use, Victim, Words
from oddsmith.games.abilities.conditions import by_chance
from oddsmith.games.abilities.riders import Rider, effects_of, help_for, read_rider, worth_of
from oddsmith.house import HouseRules

__all__ = [
    "IF_FELLED",
    "Ability",
    "Blow",
    "Changes",
    "Clock",
    "Column",
    "Creature",
    "Dice",
    "Effect",
    "Game",
    "Help",
    "HouseRules",
    "Move",
    "OpenQuestion",
    "Option",
    "Reach",
    "Rider",
    "Rules",
    "Shot",
    "Side",
    "Trigger",
    "Troop",
    "Use",
    "Victim",
    "Words",
    "by_chance",
    "check_game",
    "effects_of",
    "help_for",
    "owed_by_the_fallen",
    "read_rider",
    "reads",
    "worth_of",
]


def check_game(game: Game | Rules, stat_lines: Sequence[str] = (), fights: int = 300) -> None:
    """Run the conformance suite on these creatures, or the starters, under each preset.

    It raises an OddsmithError at the first check that fails.
    """
    from oddsmith.lab.conformance import check_rules

    for rules in (
        [game] if isinstance(game, Rules) else [Rules(game, name) for name in game.preset_names]
    ):
        check_rules(rules, stat_lines or rules.game.starters, fights)
