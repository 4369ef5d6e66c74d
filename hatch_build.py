"""Fill numba's cache while the wheel is built, so that the first large fight does not wait."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NEEDED = re.compile(r"(filelock|loky|numba|numpy|platformdirs)\b")
CACHE = "oddsmith/lab/kernels/__pycache__"
MOST_SECONDS = 600


class Precompile(BuildHookInterface):
    """If this fails, the wheel has no machine code, and the lab compiles when it is first used."""

    def dependencies(self) -> list[str]:
        return list(filter(NEEDED.match, self.metadata.core.dependencies))

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        if version == "editable" or os.environ.get("ODDSMITH_COMPILE") == "off":
            return
        folder = Path(self._scratch.name)
        try:
            uncached = shutil.ignore_patterns("__pycache__")
            shutil.copytree(Path(self.root, "src/oddsmith"), folder / "oddsmith", ignore=uncached)
            # With no other cache in sight, all is compiled, and into this copy.
            elsewhere = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(folder)}
            subprocess.run(
                [sys.executable, "-m", "oddsmith.api.precompile"],
                cwd=folder,
                env=os.environ | elsewhere,
                check=True,
                timeout=MOST_SECONDS,
            )
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(f"The lab will compile when it is first used: {error}")
        for file in (folder / CACHE).glob("*.nb[ic]"):
            build_data["force_include"][str(file)] = f"{CACHE}/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
