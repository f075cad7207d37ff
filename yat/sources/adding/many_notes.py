"""Reads a vault's many small notes in several processes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from yat.extract.pdf.workers import count_cores, worker_pool
from yat.extract.readers import FORMAT_OF, Watch
from yat.home.paths import Home
from yat.sources.media import SMALL_BYTES, PendingFile, Readings, read_files, size_of

FEWEST = 800  # notes, which pay for starting the processes
_TOGETHER = 100
_MOST_WORKERS = 4


def read_side_by_side(home: Home, files: Sequence[PendingFile], watch: Watch) -> Readings:
    """What `read_files` would give, in the same order."""
    notes = [file for file in files if file.folder and _is_small_note(file.path)]
    if len(notes) < FEWEST or count_cores() < 2:
        return read_files(home, files, watch, may_skim=True)
    found, advance = Readings(), watch(Path(notes[0].folder))
    advance(0, len(notes))
    with worker_pool(min(count_cores(), _MOST_WORKERS)) as pool:
        shares = [notes[start : start + _TOGETHER] for start in range(0, len(notes), _TOGETHER)]
        for number, part in enumerate(pool.map(partial(read_files, home), shares), start=1):
            found.include(part)
            advance(min(number * _TOGETHER, len(notes)), len(notes))
    places, done = {file: place for place, file in enumerate(files)}, set(notes)
    found.include(read_files(home, [file for file in files if file not in done], watch, may_skim=True))
    found.read.sort(key=lambda reading: places[reading.file])
    return found


def _is_small_note(path: Path) -> bool:
    return FORMAT_OF.get(path.suffix.lower()) in ("markdown", "text") and size_of(path) < SMALL_BYTES
