"""Saves the pictures that go with a block as files: a figure, or the print of what could not be read for certain."""

from collections.abc import Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath

from yat.errors import YatError
from yat.extract.document import Block, Box
from yat.extract.readers import FORMAT_OF
from yat.home.paths import Home, write_whole
from yat.sources.folders.attachments import attachment
from yat.warehouse.library import IndexedSource

_KEPT_AS_THEY_ARE = (".png", ".jpg", ".jpeg", ".gif")
_NAME_CHARS = 8


def pictures_of(home: Home, env: str, source: IndexedSource, blocks: Sequence[tuple[int, Block]]) -> list[list[Path]]:
    """The files for each block, which comes with its page's number. A picture that cannot be drawn has none."""
    copy, folder = home.version(source.sha256, source.file), home.pictures(env, source.stem)
    files: list[list[Path]] = []
    crops: dict[Path, tuple[int, Box | None]] = {}
    members: dict[Path, str] = {}
    for page, block in blocks:
        name = f"{'p' if source.paged else 's'}{page}"
        if copy.suffix == ".pdf" and (block.box or block.kind == "figure"):  # with no box, all of its page
            files.append([folder / f"{name}-{_checksum(source, block.box)}.png"])
            crops[files[-1][0]] = page, block.box
        else:
            files.append([folder / f"{name}-{_checksum(source, image)}{_suffix(image)}" for image in block.images])
            members.update(zip(files[-1], block.images, strict=True))
    try:
        _save_crops(copy, {file: crop for file, crop in crops.items() if not file.exists()})
        wanted = {file: member for file, member in members.items() if not file.exists()}
        contents = _contents(home, env, source, list(wanted.values())) if wanted else {}
        for file, member in wanted.items():
            if member in contents and (picture := _as_picture(contents[member], member)):
                write_whole(file, picture)
    except (YatError, OSError):
        return [[] for _ in blocks]
    return [[file for file in some if file.exists()] for some in files]


def _checksum(source: IndexedSource, what: object) -> str:
    return sha256(f"{source.sha256}{what}".encode()).hexdigest()[:_NAME_CHARS]


def _suffix(member: str) -> str:
    suffix = PurePosixPath(member).suffix.lower()
    return suffix if suffix in (*_KEPT_AS_THEY_ARE, ".svg") else ".png"


def _save_crops(copy: Path, crops: dict[Path, tuple[int, Box | None]]) -> None:
    if crops:
        from yat.extract.pdf.page_image import pictures_of_parts  # a lesson opens without PDFium

        for file, picture in zip(crops, pictures_of_parts(copy, list(crops.values())), strict=True):
            write_whole(file, picture)


def _contents(home: Home, env: str, source: IndexedSource, members: Sequence[str]) -> dict[str, bytes]:
    copy, beside = home.version(source.sha256, source.file), {m: attachment(home, env, source.stem, m) for m in members}
    if any(map(Path.exists, beside.values())):
        return {member: file.read_bytes() for member, file in beside.items() if file.exists()}
    if FORMAT_OF.get(copy.suffix.lower()) == "anki":
        from yat.extract.cards.anki import pictures_in

        return pictures_in(copy, members)
    if FORMAT_OF.get(copy.suffix.lower()) == "rich text":
        from yat.extract.rtf import objects

        return {name: content for name, content in objects.pictures_in(copy) if name in members}
    from yat.extract.documents.archive import open_archive

    with open_archive(copy) as archive:
        return {member: archive.read(member) for member in members if member in archive.names}


def _as_picture(content: bytes, member: str) -> bytes | None:
    """Any other format becomes a PNG, if Pillow can read it."""
    from PIL import Image

    if _suffix(member) == ".svg":
        return content
    try:
        with Image.open(BytesIO(content)) as image:
            if member.lower().endswith(_KEPT_AS_THEY_ARE):
                return content
            image.convert("RGBA").save(converted := BytesIO(), "PNG")
            return converted.getvalue()
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
