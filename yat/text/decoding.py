"""Turns the bytes of a text file into text. chardet says which encoding they are in."""

from io import BytesIO, TextIOWrapper
from pathlib import Path

from yat.errors import YatError

# These show in the bytes themselves, so they hold even where an option names another encoding for a whole folder.
_EVIDENT = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "iso2022_jp_2", "iso2022_kr")
# What Windows calls ANSI, by region, and EUC-JP. Each further one would cost accuracy on short texts.
_LIKELY = (
    *(f"cp{page}" for page in (874, 932, 949, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257)),
    *("gb18030", "big5hkscs", "euc_jis_2004"),
)


def decode(path: Path, encoding: str | None) -> str:
    """The file's text. `encoding` is for a file that is not Unicode, and saves the guess."""
    return text_of(path.read_bytes(), encoding)


def text_of(content: bytes, encoding: str | None = None, *, is_markup: bool = False) -> str:
    """With Unix line ends. Markup may declare any encoding for itself. An error reads on from the file's name."""
    import chardet

    found = chardet.detect(
        content + b"\n" * 4,  # or a last accented letter would pass for UTF-8 that was cut short
        max_bytes=len(content) + 4,
        include_encodings=_EVIDENT if encoding else None if is_markup else _EVIDENT + _LIKELY,
        exclude_encodings=("utf-7", "hz"),  # plain ASCII can pass for these
        no_match_encoding=None,
        prefer_superset=True,
        compat_names=False,
    )
    try:
        text = TextIOWrapper(BytesIO(content), found["encoding"] or encoding or "utf-8").read()
    except UnicodeError:
        raise _not_text(encoding) from None
    except LookupError:
        raise YatError(f"{encoding!r} is no known text encoding. Try utf-8, utf-16 or cp1252.") from None
    if "\0" in text:
        raise _not_text(encoding)
    return text.removeprefix("\ufeff")


def _not_text(encoding: str | None) -> YatError:
    cause = f"it is not {encoding} text" if encoding else "it is not text, or is damaged"
    return YatError(f"{cause}. If an editor shows it as text, save it as UTF-8, or name its encoding with --encoding.")
