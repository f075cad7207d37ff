"""From bytes to text, or to a message that names the option to use."""

from pathlib import Path

from yat.errors import YatError


def decode(path: Path, encoding: str | None) -> str:
    try:
        text = path.read_text(encoding=encoding or "utf-8-sig")
    except UnicodeError:
        raise wrong_encoding(encoding) from None
    except LookupError:
        raise YatError(f"{encoding!r} is no known text encoding. Try utf-8, utf-16 or cp1252.") from None
    if "\0" in text:
        raise wrong_encoding(encoding)
    return text.removeprefix("\ufeff")


def wrong_encoding(encoding: str | None = None) -> YatError:
    return YatError(
        f"it is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding, "
        "as in `yat add --encoding cp1252` or `--encoding utf-16`."
    )
