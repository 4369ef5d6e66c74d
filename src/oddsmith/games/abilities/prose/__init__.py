"""Translate the abilities that published monsters state in sentences into stat-line words.

There are two readers. The strict one has only the English in `english.grammar`, and what it reads
is counted as plain. The loose one, in `guessing/`, proposes readings for whatever that hands back.
"""

from oddsmith.games.abilities.prose.guessing import guesses, may_matter, sounds_grave
from oddsmith.games.abilities.prose.notes import read_notes
from oddsmith.games.abilities.prose.splitting import sentences
from oddsmith.games.abilities.prose.subject import Reading, Subject, Vocabulary

__all__ = [
    "Reading",
    "Subject",
    "Vocabulary",
    "guesses",
    "may_matter",
    "read_notes",
    "sentences",
    "sounds_grave",
]
