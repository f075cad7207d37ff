"""How long a run is, and its seed. YAT_SOAK=1 asks for the long one, and YAT_SEED for other faults."""

import os

IS_SOAK = os.environ.get("YAT_SOAK") == "1"
SEED = os.environ.get("YAT_SEED") or "1"


def size(quick, soak):
    return soak if IS_SOAK else quick
