"""The one error that yat shows to a learner."""

import os


class YatError(Exception):
    """A failure whose message names the cause and the fix."""


def describe(error: Exception) -> str:
    """One line on any failure, for the boundaries that report them."""
    if isinstance(error, YatError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror}. Check the path, its permissions and the free disk space."
    return f"yat failed unexpectedly ({type(error).__name__}: {error}). Set YAT_DEBUG=1 for the traceback."


def wants_traceback(error: Exception) -> bool:
    return bool(os.environ.get("YAT_DEBUG")) and not isinstance(error, YatError)
