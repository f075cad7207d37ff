"""Gathers the documents for a knowledge base: an env's sources and notebook, and its project's committed documents."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Literal

from yat.connectors.code.git_documents import committed_documents, matcher
from yat.errors import YatError
from yat.extract.document import Page, location
from yat.records.kinds import KbSource
from yat.study.project.files import files_in
from yat.study.study import Study
from yat.text.cleaning import clean, one_line
from yat.text.tokens import UNSPACED
from yat.warehouse.library import IndexedSource

MAX_BYTES = 1_000_000  # of a notebook page or a project's document
_NEVER = "pack.md"  # by convention, a whole repository packed into one file
_PAGE_MARK = re.compile(r"^\[(\S+:[ps]\d+)\]$", re.MULTILINE)


@dataclass(frozen=True)
class KbDocument:
    source: KbSource
    read: Callable[[], str]

    def vetted(self, trusted: tuple[str, ...]) -> tuple[KbSource, str]:
        """Its entry and its text; or no text, and an entry that says why. Exactly what would be sent is scanned."""
        from yat.connectors.secret_scan import first_secret

        try:
            text = self.read()
            if not text.strip():
                raise YatError("it has no text")
            if self.source.name not in trusted and (secret := first_secret(text)):
                raise YatError(f"it seems to hold a secret ({secret[0]}, {self._place(text[: secret[1]])})")
        except YatError as error:
            return self.source.model_copy(update={"left_out": str(error)}), ""
        return self.source, text

    def _place(self, before: str) -> str:
        pages = _PAGE_MARK.findall(before) if self.source.kind == "media" else []
        return f"at {pages[-1]}" if pages else f"line {len(before.splitlines()) + 1}"


def file_name(source: KbSource) -> str:
    """Unique, since DeepTutor silently keeps one of two files that share a name."""
    words = re.sub(rf"(?:\W|[{UNSPACED}])+", "-", source.name).strip("-")[-60:]
    return f"{source.kind}-{words}-{sha256(source.name.encode()).hexdigest()[:8]}.md"


def kb_documents(study: Study) -> list[KbDocument]:
    """All the documents. An unreachable repository is an error once its documents are in, so none is dropped."""
    media = [
        KbDocument(KbSource(kind="media", name=source.stem, sha256=source.sha256), partial(_pages, study, source))
        for source in study.library.sources()
        if PurePosixPath(source.file).name.lower() != _NEVER
    ]
    found, kb = [*media, *notebook_pages(study)], study.progress.kb
    try:
        found += project_documents(study)
    except YatError as error:
        if kb and any(one.kind == "project" for one in kb.sources):
            raise YatError(f"{error} The knowledge base stays as it was.") from None
        study.notices.append(str(error))
    return found


def idle_settings(study: Study, sources: Sequence[KbSource]) -> Iterator[str]:
    """What the learner wrote under [knowledge_base] that applies to nothing, and so may be a typo."""
    spec, names = study.env.spec.knowledge_base, [source.name for source in sources]
    paths = [source.name for source in sources if source.kind == "project"]
    for pattern in spec.documents if "documents" in spec.model_fields_set else ():
        if not any(map(matcher([pattern]).fullmatch, paths)):
            yield f"`documents` has {pattern!r}, which matches no committed text document."
    yield from (
        f"`no_secrets_in` has {name!r}, which is no source." for name in spec.no_secrets_in if name not in names
    )


def notebook_pages(study: Study) -> Iterator[KbDocument]:
    for name, path in files_in(study.env, "notebook").items():
        if path.suffix.lower() == ".md" and path.name.lower() != _NEVER:
            yield _written("notebook", name, path.read_bytes() if path.stat().st_size <= MAX_BYTES else None)


def project_documents(study: Study) -> list[KbDocument]:
    from yat.connectors.catalogue import CONNECTORS

    spec, git = study.env.spec, CONNECTORS.built_ins["git"]
    target = next((at for name, at in spec.project.evidence.items() if CONNECTORS.find(name) is git), None)
    try:
        patterns = spec.knowledge_base.documents
        found = committed_documents(target, study.env.folder, patterns, MAX_BYTES) if target else {}
    except YatError as error:
        raise YatError(f"The project's documents cannot be read. {error}") from None
    return [
        _written("project", path, data) for path, data in found.items() if PurePosixPath(path).name.lower() != _NEVER
    ]


def _written(kind: Literal["notebook", "project"], name: str, content: bytes | None) -> KbDocument:
    def read() -> str:
        if content is None:
            raise YatError(f"it is over {MAX_BYTES:,} bytes")
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:  # the scanner could not read it either
            raise YatError("it is not UTF-8 text")
        return clean(re.sub(r"\r\n?", "\n", text))

    return KbDocument(KbSource(kind=kind, name=one_line(name), sha256=sha256(content or b"").hexdigest()), read)


def _pages(study: Study, source: IndexedSource) -> str:
    """The text as yat read it, so that every format goes in, and each page with its location."""
    pages = study.library.pages(source.stem, range(1, source.page_count + 1))
    kept = (page for page in map(Page.without_answers, pages) if page.role == "body" and page.text.strip())
    return "\n\n".join(f"[{location(source.stem, source.paged, page.number)}]\n{page.text}" for page in kept)
