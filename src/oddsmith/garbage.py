"""How often our own processes look for garbage."""

import gc


def collect_rarely() -> None:
    """Our work makes few cycles, and looking for them would take a tenth of its time."""
    gc.set_threshold(200_000, 20, 20)
