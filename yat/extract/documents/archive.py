"""Opens the zip archive that an EPUB or an office document is, within size limits and never unpacked to disk."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from lxml import etree

from yat.errors import YatError

MAX_UNPACKED_MB = 2000
MAX_TEXT_MB = 200
MAX_MEMBER_MB = 50  # of markup, which takes many times its size in memory once parsed
MAX_MEMBERS = 50_000
_MAX_RATIO, _RATIO_FROM_MB = 200, 5  # real markup packs to a tenth or a fiftieth
_MARKUP = (".xml", ".rels", ".html", ".xhtml", ".htm", ".opf", ".ncx")
_MAIN_FILES = {
    "content.xml": ".odt",
    "META-INF/container.xml": ".epub",
    "word/document.xml": ".docx",
    "ppt/presentation.xml": ".pptx",
}
_ENCRYPTED = 0x1

Element = etree._Element


class Archive:
    def __init__(self, zip_file: ZipFile) -> None:
        self._zip = zip_file
        self.names = dict.fromkeys(filter(None, zip_file.namelist()))
        self._bytes_read = 0

    def read(self, name: str) -> bytes:
        member = self._zip.getinfo(name)
        self._bytes_read += member.file_size
        _check_text_size(member.file_size, member.compress_size, self._bytes_read)
        with self._zip.open(member) as file:
            return file.read(member.file_size + 1)  # a bounded read, in case the stated size is a lie

    def xml(self, name: str) -> Element:
        root = parse_xml(self.read(name))
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():
            raise YatError("its XML declares entities, which can unpack without limit. Export it again.")
        return root


def parse_xml(markup: bytes) -> Element:
    return etree.fromstring(markup, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Also reports damage that shows only while the caller reads."""
    try:
        with ZipFile(path) as zip_file:
            _check(zip_file, path.suffix.lower())
            yield Archive(zip_file)
    except (
        BadZipFile,
        EOFError,
        KeyError,
        LZMAError,
        NotImplementedError,
        OSError,
        UnicodeError,
        etree.XMLSyntaxError,
        zlib.error,
    ) as error:
        raise damaged(path) from error


def damaged(path: Path) -> YatError:
    return YatError(f"it is damaged, or is no {path.suffix[1:].upper()} file. Download or export it again.")


def _check(zip_file: ZipFile, suffix: str) -> None:
    members = zip_file.infolist()
    if len(members) > MAX_MEMBERS:
        raise YatError(f"it holds more than the limit of {MAX_MEMBERS:,} files. Split it.")
    if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 1_000_000:
        raise YatError(f"it unpacks to more than the limit of {MAX_UNPACKED_MB:,} MB. Split it.")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise YatError("it is protected by a password. Save a copy without one, and add that.")
    markup = [member for member in members if member.filename.lower().endswith(_MARKUP)]
    total = sum(member.file_size for member in markup)
    for member in markup:
        _check_text_size(member.file_size, member.compress_size, total)
    kinds = [_MAIN_FILES[member.filename] for member in members if member.filename in _MAIN_FILES]
    if kinds and suffix not in kinds:
        raise YatError(
            f"its content is {kinds[0][1:].upper()}, not {suffix[1:].upper()}. Rename it to end in {kinds[0]}."
        )


def _check_text_size(size: int, packed: int, total: int) -> None:
    if size > MAX_MEMBER_MB * 1_000_000 or total > MAX_TEXT_MB * 1_000_000:
        raise YatError(
            f"its text unpacks past the limit of {MAX_MEMBER_MB} MB a file and {MAX_TEXT_MB} MB in all. Split it."
        )
    if size > max(_RATIO_FROM_MB * 1_000_000, _MAX_RATIO * packed):
        raise YatError(f"its text unpacks to more than the limit of {_MAX_RATIO} times its size. Export it again.")
