"""Tells a download's format by its first bytes and its content type. The ending of its name only settles a tie."""

import re
import zipfile
from io import BytesIO

from yat.errors import YatError

_BY_START = {
    rb"\s*%PDF-": ".pdf",
    rb"\{\\rtf": ".rtf",
    rb"\xd0\xcf\x11\xe0": ".doc",
    rb"(?:\xef\xbb\xbf)?WEBVTT": ".vtt",
    rb"ID3[\x02-\x04]": ".mp3",
    rb"fLaC": ".flac",
    rb"OggS\0": ".ogg",
    rb"RIFF....WAVE": ".wav",
    rb"RIFF....AVI ": ".avi",
    rb"\0...ftypM4[AB]": ".m4a",
    rb"\0...ftyp(?!avi|hei|mif)": ".mp4",
    rb"\x1a\x45\xdf\xa3": ".mkv",
}
_BY_MEMBER = {
    "META-INF/container.xml": ".epub",
    "word/document.xml": ".docx",
    "ppt/presentation.xml": ".pptx",
    "xl/workbook.xml": ".xlsx",
    **dict.fromkeys(("collection.anki2", "collection.anki21", "collection.anki21b"), ".apkg"),
}
_OPEN_DOCUMENT = {b"text": ".odt", b"presentation": ".odp", b"spreadsheet": ".ods"}
_BY_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".xhtml",
    **dict.fromkeys(("text/markdown", "text/x-markdown"), ".md"),
    **dict.fromkeys(("text/x-tex", "application/x-tex", "application/x-latex"), ".tex"),
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "application/x-subrip": ".srt",
    "application/x-ipynb+json": ".ipynb",
    "audio/mpeg": ".mp3",
    "audio/aac": ".aac",
    **dict.fromkeys(("audio/aiff", "audio/x-aiff"), ".aiff"),
    "audio/x-ms-wma": ".wma",
    "video/x-ms-wmv": ".wmv",
    "video/mpeg": ".mpg",
    "video/quicktime": ".mov",
}
_BY_TEXT = {
    rb"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b": ".html",
    rb'(?s)\{\s*"(?:cells|metadata|nbformat)"': ".ipynb",
    rb"(?:%[^\n]*\n\s*)*+\\documentclass": ".tex",
    rb"\d+\s+\d\d:\d\d:\d\d,\d+ -->": ".srt",
}
TEXT_SUFFIXES = (".txt", ".md", ".markdown", ".tex", ".csv", ".tsv", ".srt", ".vtt", ".ipynb")
_UNTYPED = re.compile(r"|text/plain|.*(?:octet-stream|download|unknown|binary)|application/(?:json|pdf)")


def suffix_of(content: bytes, content_type: str, named: str) -> str:
    """`named` is the ending of the name that the site gives it. Raises YatError for what is in no known format."""
    start, kind = content[:4096], content_type.partition(";")[0].strip().lower()
    if start.startswith(b"PK\x03\x04"):
        return _archive_suffix(content)
    if suffix := next((suffix for mark, suffix in _BY_START.items() if re.match(mark, start, re.DOTALL)), ""):
        return suffix
    if re.search(rb"%PDF-\d", start[:1024]) and kind == "application/pdf":  # a careless script printed something first
        return ".pdf"
    if kind in _BY_TYPE:
        return _BY_TYPE[kind]
    is_text = b"\0" not in start or start[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    if is_text and (suffix := next((suffix for mark, suffix in _BY_TEXT.items() if re.match(mark, text)), "")):
        return suffix
    if is_text and _UNTYPED.fullmatch(kind) and not kind.endswith(("json", "pdf")):
        return named if named in (*TEXT_SUFFIXES, ".html") else ".txt"
    if kind == "application/pdf":
        raise YatError("the site calls it a PDF, but it is none. Check it in your browser.")
    what = f"of the type {kind}" if re.fullmatch(r"[a-z]+/[\w.+-]{1,80}", kind) else "of no known type"
    raise YatError(f"it is a file {what}, which yat does not read. Give the address of a page or a document.")


def _archive_suffix(content: bytes) -> str:
    if found := re.match(
        rb"(?s).{30}mimetypeapplication/vnd\.oasis\.opendocument\.(text|presentation|spreadsheet)", content
    ):
        return _OPEN_DOCUMENT[found[1]]
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            names = set(archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise YatError("it is a damaged archive. Check it in your browser.") from None
    if {"content.xml", "META-INF/manifest.xml"} <= names:
        return ".odt"
    return next((suffix for member, suffix in _BY_MEMBER.items() if member in names), ".zip")
