"""Reads a file into a Document. A new format needs a row in `_FORMATS`, and a case in `_read` that calls its reader."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from yat.errors import NothingToRead, YatError
from yat.extract.document import Document
from yat.extract.roles import assign_roles
from yat.text.decoding import decode

OnProgress = Callable[[int, int], None]  # pages read and pages in all, or seconds of a recording
Watch = Callable[[Path], OnProgress]  # gives the progress bar of a file
Format = Literal[
    "pdf",
    "markdown",
    "text",
    "epub",
    "word",
    "open document",
    "rich text",
    "latex",
    "slides",
    "web page",
    "notebook",
    "captions",
    "recording",
    "anki",
    "two columns",
]

# The extensions of each format, and its limit in megabytes.
_FORMATS: dict[Format, tuple[str, int]] = {
    "pdf": (".pdf", 1000),
    "markdown": (".md .markdown", 50),
    "text": (".txt .text", 50),
    "epub": (".epub", 1000),
    "word": (".docx", 1000),
    "open document": (".odt", 1000),
    "rich text": (".rtf", 500),
    "latex": (".tex", 10),
    "slides": (".pptx", 1000),
    "web page": (".html .htm .xhtml", 100),
    "notebook": (".ipynb", 200),
    "captions": (".srt .vtt", 20),
    "anki": (".apkg .colpkg", 10_000),
    "two columns": (".csv .tsv", 50),
    "recording": (
        ".mp3 .m4a .m4b .aac .wav .flac .ogg .oga .opus .aiff .wma .mp4 .m4v .mov .mkv .webm .avi .mpg .wmv",
        10_000,
    ),
}
FORMAT_OF = {suffix: name for name, (suffixes, _) in _FORMATS.items() for suffix in suffixes.split()}
# For help texts and errors. It reads on from "yat reads".
FORMATS_READ = (
    "PDF, EPUB, DOCX, ODT, RTF, PPTX, HTML, Markdown, LaTeX (.tex), plain text (.txt), notebooks (.ipynb), "
    "flashcards (.apkg, .csv, .tsv), captions (.srt, .vtt), audio and video"
)

_SAVE_AS = {
    **dict.fromkeys((".doc", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".pps", ".ppsx", ".odp"), ".pptx"),
    **dict.fromkeys((".mhtml", ".mht", ".webarchive"), ".html"),
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a new file that has a password


def unwatched(_: Path) -> OnProgress:
    return lambda done, total: None


def is_supported(path: Path) -> bool:
    return path.suffix.lower() in FORMAT_OF


def extract(
    path: Path,
    encoding: str | None = None,
    on_progress: OnProgress | None = None,
    cache: Path | None = None,
    *,
    may_skim: bool = False,
) -> Document:
    """Reads a file of any supported format. A YatError's message is meant to follow the file's name.

    `cache` is a file for this source alone. It keeps what a model heard or saw, so that a second reading needs none.
    With `may_skim`, a long PDF is read only well enough to be searched, and `read_closely` does the rest.
    """
    from yat.extract.textbook.structure import find_structure  # its patterns would slow the start of every command

    check_readable(path)
    document = _read(path, encoding, on_progress or unwatched(path), cache, may_skim=may_skim)
    assign_roles(document)
    if all(page.role == "blank" for page in document.pages):
        raise _if_empty(path)("it is empty: there is no text in it. Check that it was saved in full.")
    find_structure(document)
    return document


def _read(path: Path, encoding: str | None, on_progress: OnProgress, cache: Path | None, *, may_skim: bool) -> Document:
    """Each reader is imported here, since together their libraries would slow the start of every command."""
    match FORMAT_OF[path.suffix.lower()]:
        case "pdf":
            from yat.extract.pdf.reader import read_pdf

            return read_pdf(path, on_progress, cache, may_skim=may_skim)
        case "markdown" | "text" as name:
            from yat.extract.notes.markdown_and_text import read_text

            text = decode(path, encoding)
            if name == "text":
                from yat.extract.cards.two_columns import cards_in_text

                if deck := cards_in_text(text):
                    return deck
            return read_text(text, markdown=name == "markdown")
        case "anki":
            from yat.extract.cards.anki import read_package

            return read_package(path)
        case "two columns":
            from yat.extract.cards.two_columns import read_two_columns

            return read_two_columns(decode(path, encoding))
        case "epub":
            from yat.extract.epub.reader import read_epub

            return read_epub(path)
        case "word":
            from yat.extract.documents.word import read_word

            return read_word(path)
        case "open document":
            from yat.extract.documents.open_document import read_open_document

            return read_open_document(path)
        case "rich text":
            from yat.extract.rtf.reader import read_rtf

            return read_rtf(path)
        case "latex":
            from yat.extract.tex.reader import read_tex

            return read_tex(decode(path, encoding))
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


def check_readable(path: Path) -> None:
    """Raises YatError for a file that can be refused without being read, by its name, size or first bytes."""
    if path.is_dir():
        raise YatError("it is a folder. Name the files in it.")
    if not path.is_file():
        raise YatError("there is no such file. Check the path.")
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise YatError(f"yat does not read {suffix} files. Open it and save it as {_SAVE_AS[suffix]} or as PDF.")
    if suffix not in FORMAT_OF:
        raise YatError(f"yat reads {FORMATS_READ}. Export it as one of those.")
    limit = _FORMATS[FORMAT_OF[suffix]][1]
    if path.stat().st_size == 0:
        raise _if_empty(path)("it is empty. Check that it was saved or downloaded in full.")
    if path.stat().st_size > limit * 1_000_000:
        raise YatError(f"it is over the limit of {limit:,} MB for its format. Split it.")
    _check_name_fits(path, FORMAT_OF[suffix])


def _if_empty(path: Path) -> type[YatError]:
    """A note may well be empty. A book that is has been cut short."""
    return NothingToRead if FORMAT_OF[path.suffix.lower()] in ("markdown", "text") else YatError


def _check_name_fits(path: Path, named: Format) -> None:
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"%PDF-") and named != "pdf":
        raise YatError("it is a PDF under another name. Rename it to end in .pdf.")
    if start.startswith(b"PK\x03\x04") and named not in ("epub", "word", "open document", "slides", "anki"):
        raise YatError("it is a zip archive under another name, perhaps a .docx, .pptx or .epub. Rename or unpack it.")
    if start.startswith(rb"{\rtf") and named != "rich text":
        raise YatError("it is an RTF file under another name. Rename it to end in .rtf.")
    if start.startswith(_OLD_OFFICE):
        raise YatError(
            "it is protected by a password, or is in the old .doc or .ppt format. "
            "Open it and save it as .docx or .pptx with no password."
        )
