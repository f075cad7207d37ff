"""The `document` connector: finds the sections of a draft in a local file, or in a folder of files."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from yat.connectors.base import CouldNotCheck, Findings, Query, existing
from yat.connectors.drafts import DraftOutline, findings_of
from yat.connectors.limits import Deadline
from yat.errors import YatError, describe
from yat.extract.document import Document
from yat.extract.readers import FORMAT_OF, extract
from yat.text.cleaning import one_line
from yat.text.tables import caption_in, rows_in

MAX_FILES = 50
MAX_TEXT_BYTES = 2_000_000
# Mostly pictures, so size says little of the time they take.
_PACKED = ("pdf", "word", "open document", "rich text", "slides", "epub", "notebook")
_UNREADABLE_DRAFTS = (".doc", ".pages", ".ppt", ".odp", ".gdoc")


def look(query: Query) -> Findings:
    path, deadline = existing(query.target, query.folder), Deadline("The reading of the draft")
    files = list(islice(_files_in(path, deadline), MAX_FILES + 1)) if path.is_dir() else [path]
    drafts, unread = [], []
    for file in files[:MAX_FILES]:
        name = one_line(file.name if file == path else file.relative_to(path).as_posix())
        try:
            document = _read(file, deadline)
        except (YatError, OSError) as error:
            unread.append(f"{name} was not read: {describe(error)}")
        else:
            drafts.append(_draft(name, document))
            unread += [f"{name}: {warning}" for warning in document.warnings]
    if unread and not drafts:
        raise CouldNotCheck(unread[0])
    if len(files) > MAX_FILES:
        unread.append(f"Only the first {MAX_FILES} files were read.")
    return findings_of(drafts, unread)


def _files_in(folder: Path, deadline: Deadline) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise CouldNotCheck(describe(error))

    for parent, folders, names in os.walk(folder, onerror=refuse):
        deadline.check()
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            suffix = Path(name).suffix.lower()
            is_draft = FORMAT_OF.get(suffix, "recording") != "recording" or suffix in _UNREADABLE_DRAFTS
            if is_draft and not name.startswith((".", "~$")):  # Word keeps a ~$ file beside an open one
                yield Path(parent, name)


def _read(file: Path, deadline: Deadline) -> Document:
    kind = FORMAT_OF.get(file.suffix.lower())
    if kind == "recording":
        raise YatError("it is a recording. Name a written draft.")
    if kind and kind not in _PACKED and file.stat().st_size > MAX_TEXT_BYTES:
        raise YatError(f"it is over the limit of {MAX_TEXT_BYTES / 1e6:g} MB of text. Split it.")
    try:
        # The check on progress ends a PDF's workers once nobody waits for them.
        return deadline.wait_for(lambda: extract(file, on_progress=lambda done, total: deadline.check()))
    except YatError as error:
        if str(error).startswith("it is empty"):  # which is a finding
            return Document(paged=False, pages=[])
        if "--encoding" in str(error):  # an option that only `yat add` has
            raise YatError("it is not text, or is damaged. Save it as UTF-8.") from None
        raise


def _draft(name: str, document: Document) -> DraftOutline:
    draft, current = DraftOutline(name), -1
    for block in (block for page in document.pages if page.role != "contents" for block in page.blocks):
        opens_section, current = block.section != current, block.section
        if opens_section:
            draft.start_section(document.sections[current].title, document.sections[current].level)
        if block.kind == "table":
            draft.write("\n".join(filter(None, [caption_in(block.text), *map(" | ".join, rows_in(block.text))])))
        elif block.kind != "figure" and not (block.kind == "heading" and (opens_section or not block.look.lead)):
            draft.write(block.text)
    return draft
