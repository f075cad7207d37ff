"""Finds the API key, which is never written to disk."""

import os

from yat.home.settings import KEY_VARIABLE, Settings


def find_key(settings: Settings) -> str:
    """Empty if there is none. Raises YatError if it could not be fetched."""
    return os.environ.get(KEY_VARIABLE, "")
