"""Clears up as a run begins: deletes what killed commands left and a damaged warehouse, and restores lost records."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from yat.home.paths import SCRATCH_FILES, Home
from yat.records.loss_notices import take_notices
from yat.sources.adding.files import ADD_SCRATCH
from yat.study.deeptutor.knowledge_base import STAGING
from yat.warehouse.checksum import DamagedError, discard_if_damaged, discarded
from yat.warehouse.lost_records import rescue_records

IMPORT_SCRATCH = ".import-"
_ABANDONED_AFTER_SECONDS = 12 * 3600  # a younger one may belong to a command that is still transcribing


def recover(home: Home) -> list[str]:
    """Returns a warning for each thing that the learner should know of."""
    for path in scratch_in(home):
        with suppress(FileNotFoundError):
            if time.time() - path.lstat().st_mtime > _ABANDONED_AFTER_SECONDS:
                delete(path)
    with suppress(DamagedError):
        if not discard_if_damaged(home.warehouse):
            rescue_records(home)
            return take_notices(home.tracker)
    return [f"{discarded(home.warehouse)} A nightly run builds it anew."]


def scratch_in(home: Home) -> list[Path]:
    """The temporary files and folders in the home, which a command deletes as it ends unless it is killed."""
    folders = (path for prefix in (IMPORT_SCRATCH, STAGING, ADD_SCRATCH) for path in home.root.glob(f"{prefix}*"))
    return [
        *folders,
        *home.root.rglob(SCRATCH_FILES),
        *home.warehouse.parent.glob("staging.*"),
        *(home.root / "media" / ".versions").glob(".*"),
    ]


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
