"""From a file to a Document, by its extension."""

from collections.abc import Callable
from pathlib import Path

from yat.errors import YatError
from yat.extract.document import Document
from yat.extract.formats import FORMAT_OF, check_readable
from yat.extract.roles import assign_roles
from yat.text.decoding import decode

__all__ = ["OnProgress", "check_readable", "extract", "is_supported"]

OnProgress = Callable[[int, int], None]  # pages read and pages in all, or seconds of a recording


def unwatched(_: Path) -> OnProgress:
    return lambda done, total: None


def is_supported(path: Path) -> bool:
    return path.suffix.lower() in FORMAT_OF


def extract(
    path: Path, encoding: str | None = None, on_progress: OnProgress | None = None, cache: Path | None = None
) -> Document:
    """Raises YatError with a cause and a fix that read on from the file's name.

    `cache` is a file for this source alone. It keeps what a model heard or saw, so that a second reading needs none.
    """
    check_readable(path)
    document = _read(path, encoding, on_progress or unwatched(path), cache)
    assign_roles(document)
    if all(page.role == "blank" for page in document.pages):
        raise YatError("it is empty: there is no text in it. Check that it was saved in full.")
    return document


def _read(path: Path, encoding: str | None, on_progress: OnProgress, cache: Path | None) -> Document:
    """Each reader is imported here, since together their libraries would slow the start of every command."""
    match FORMAT_OF[path.suffix.lower()]:
        case "pdf":
            from yat.extract.pdf.reader import read_pdf

            return read_pdf(path, on_progress, cache)
        case "markdown" | "text" as name:
            from yat.extract.documents.markdown_and_text import read_text

            return read_text(decode(path, encoding), markdown=name == "markdown")
        case "epub":
            from yat.extract.documents.epub import read_epub

            return read_epub(path)
        case "word":
            from yat.extract.documents.word import read_word

            return read_word(path)
        case "slides":
            from yat.extract.documents.slides import read_slides

            return read_slides(path)
        case "web page":
            from yat.extract.html.web_page import read_web_page

            return read_web_page(path, encoding)
        case "notebook":
            from yat.extract.documents.jupyter import read_notebook

            return read_notebook(decode(path, encoding))
        case "captions":
            from yat.extract.documents.captions import read_captions

            return read_captions(decode(path, encoding))
        case "recording":
            from yat.extract.documents.speech import read_recording

            return read_recording(path, on_progress, cache)
