"""From a file to a Document, by its extension."""

from collections.abc import Callable
from pathlib import Path

from yat.errors import YatError
from yat.reading.document import Document
from yat.reading.roles import assign_roles
from yat.reading.text import read_text

OnProgress = Callable[[int, int], None]  # pages read, and pages in all

_MARKDOWN = (".md", ".markdown")
_MEGABYTES = {".pdf": 1000, ".txt": 50, ".text": 50} | dict.fromkeys(_MARKDOWN, 50)


def is_supported(path: Path) -> bool:
    return path.suffix.lower() in _MEGABYTES


def check_readable(path: Path) -> None:
    """Refuses what can be refused without reading the file."""
    if path.is_dir():
        raise YatError("it is a folder. Name the files in it.")
    if not path.is_file():
        raise YatError("there is no such file. Check the path.")
    limit = _MEGABYTES.get(path.suffix.lower())
    if limit is None:
        raise YatError("yat reads PDF (.pdf), Markdown (.md) and plain text (.txt). Export it as one of those.")
    if path.stat().st_size == 0:
        raise YatError("it is empty. Check that it was saved or downloaded in full.")
    if path.stat().st_size > limit * 1_000_000:
        raise YatError(f"it is over the limit of {limit} MB for its format. Split it.")


def extract(
    path: Path, encoding: str | None = None, on_progress: OnProgress | None = None, cache: Path | None = None
) -> Document:
    """Raises YatError with a cause and a fix that read on from the file's name."""
    check_readable(path)
    if path.suffix.lower() == ".pdf":
        from yat.reading.pdf import read_pdf  # PDFium is not worth loading for a text file

        document = read_pdf(path, on_progress or (lambda done, total: None), cache)
    else:
        document = read_text(_decode(path, encoding), markdown=path.suffix.lower() in _MARKDOWN)
    assign_roles(document)
    if all(page.role == "blank" for page in document.pages):
        raise YatError("it is empty: there is no text in it. Check that it was saved in full.")
    return document


def _decode(path: Path, encoding: str | None) -> str:
    wrong_encoding = YatError(
        f"it is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding, "
        "as in `yat add --encoding cp1252` or `--encoding utf-16`."
    )
    try:
        text = path.read_text(encoding=encoding or "utf-8-sig")
    except UnicodeError:
        raise wrong_encoding from None
    except LookupError:
        raise YatError(f"{encoding!r} is no known text encoding. Try utf-8, utf-16 or cp1252.") from None
    if "\0" in text:
        raise wrong_encoding
    return text
