"""The one error that yat shows to a learner."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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


@contextmanager
def reporting_failure(tell: Callable[[str], object]) -> Iterator[None]:
    """For a boundary: any failure in the block is told in one line, and the caller goes on after the block."""
    try:
        yield
    except Exception as error:
        if wants_traceback(error):
            raise
        tell(describe(error))


def wants_traceback(error: Exception) -> bool:
    return bool(os.environ.get("YAT_DEBUG")) and not isinstance(error, YatError)


class NothingToRead(YatError):
    """A sound file with nothing to study in it, such as an empty note or a drawing. Among others, it is passed over."""
