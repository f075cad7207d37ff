"""Reads a text file, or raises an error that says how to name its encoding."""

import re
from pathlib import Path

from yat.errors import YatError


def decode(path: Path, encoding: str | None) -> str:
    """The file's text. `encoding` is used only if it is not UTF-8, since one option covers a whole folder."""
    try:
        text = path.read_text(encoding=encoding if encoding and not _is_utf_8(path) else "utf-8-sig")
    except UnicodeError:
        raise wrong_encoding(encoding) from None
    except LookupError:
        raise YatError(f"{encoding!r} is no known text encoding. Try utf-8, utf-16 or cp1252.") from None
    if "\0" in text:
        raise wrong_encoding(encoding)
    return text.removeprefix("\ufeff")


def _is_utf_8(path: Path) -> bool:
    """Whether the file is really UTF-8. UTF-16 and ISO-2022 would pass for it, but for their NULs and escapes."""
    try:
        return not re.search(r"\0|\x1b[$(]", path.read_text(encoding="utf-8"))
    except UnicodeError:
        return False


def wrong_encoding(encoding: str | None = None) -> YatError:
    return YatError(
        f"it is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding, "
        "as in `yat add --encoding cp1252` or `--encoding utf-16`."
    )
