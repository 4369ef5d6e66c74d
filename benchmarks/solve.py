"""Solve the duels in a JSON file, and print their seconds and edges. Any version can run this."""

import json
import sys
from pathlib import Path

from timing import timed

import oddsmith

oddsmith.fight("Charizard", "Blastoise")
pairs = json.loads(Path(sys.argv[1]).read_text())
found = (timed(lambda pair=pair: oddsmith.fight(*pair, seed=1)) for pair in pairs)
print(json.dumps([(seconds, verdict.edge) for seconds, verdict in found]))
