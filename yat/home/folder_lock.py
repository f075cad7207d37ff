"""A lock on a folder that is either shared or exclusive. The system frees it however its process ends."""

import os
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import HANDLE
    from hashlib import sha256
    from tempfile import gettempdir

    _KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
    _FAIL_AT_ONCE, _EXCLUSIVE, _LOCK_VIOLATION = 1, 2, 33
    _Overlapped = ctypes.c_uint64 * 4  # all zero, it names the file's first byte

    def _open(folder: Path) -> int:
        """Windows locks only files, and one that is open inside the folder would keep that from being erased."""
        name = sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:16]
        return os.open(Path(gettempdir(), f"yat-{name}.lock"), os.O_RDWR | os.O_CREAT)

    def _lock(descriptor: int, *, sole: bool) -> bool:
        handle, flags = HANDLE(msvcrt.get_osfhandle(descriptor)), _FAIL_AT_ONCE | _EXCLUSIVE * sole
        is_locked = _KERNEL.LockFileEx(handle, flags, 0, 1, 0, _Overlapped())
        return bool(is_locked) or ctypes.get_last_error() != _LOCK_VIOLATION

    def _unlock(descriptor: int) -> None:
        _KERNEL.UnlockFileEx(HANDLE(msvcrt.get_osfhandle(descriptor)), 0, 1, 0, _Overlapped())

else:
    import fcntl

    def _open(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY)

    def _lock(descriptor: int, *, sole: bool) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_EX if sole else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True

    def _unlock(descriptor: int) -> None:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)


class FolderLock:
    """Where there is no folder, or the file system has no such locks, it is always free: yat must still work there."""

    def __init__(self, folder: Path) -> None:
        self.is_sole = self._is_held = False
        self._changing = threading.RLock()
        self._descriptor = _open(folder) if folder.is_dir() else None
        if self._descriptor is not None:
            weakref.finalize(self, os.close, self._descriptor)

    def take(self, *, sole: bool) -> bool:
        """Does not wait. If it is refused, a share that was held before is kept."""
        with self._changing:
            if self._descriptor is not None and not (self._is_held and self.is_sole == sole):
                was_held = self._is_held
                self.release()  # neither system turns one kind of lock into the other in a single step
                if not _lock(self._descriptor, sole=sole):
                    self._is_held = was_held and _lock(self._descriptor, sole=False)
                    return False
            self.is_sole, self._is_held = sole, True
            return True

    def release(self) -> None:
        with self._changing:
            if self._descriptor is not None and self._is_held:
                _unlock(self._descriptor)
            self.is_sole = self._is_held = False
