"""The notebook: a Markdown page per point, in the learner's words alone. yat only ever appends to a page."""

import os
import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from yat.errors import YatError
from yat.home.edited_files import UnknownKey, line_ending, read_text
from yat.records import kinds
from yat.records.kinds import Origin
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.point_drafts import free_id
from yat.rules.grading.own_words import beyond_spelling
from yat.rules.mastery import question_bank
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.memory import notebook_pages
from yat.rules.memory.notes import Note
from yat.study.drafting.question_citations import with_citation
from yat.study.grading.copied_words import is_from_elsewhere
from yat.study.study import Study
from yat.text.cleaning import clean
from yat.text.tokens import whole_words

MAX_NOTE_CHARS = 20_000
_LINE_WORDS = 15  # a rule that is this short has hardly another wording
MAX_PAGE_BYTES = 1_000_000


class Notebook:
    def __init__(self, study: Study) -> None:
        """Picks up what was edited by hand since it was last opened."""
        self.study, self.folder = study, study.env.folder / "notebook"
        self.paths: dict[str, Path] = {}  # by point
        self._on_page: dict[str, list[str]] = {}
        for path in [] if study.learner.as_of else sorted(self.folder.rglob("*.md")):
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(self.folder).parts):
                try:
                    self._pick_up(path)
                except YatError as error:
                    study.notices.append(f"{error} Until then, yat leaves that page alone.")

    def _pick_up(self, path: Path) -> None:
        if path.stat().st_size > MAX_PAGE_BYTES:
            raise YatError(f"{path} is over the limit of {MAX_PAGE_BYTES:,} bytes for a page. Shorten it.")
        page, mastery = clean(read_text(path)), self.study.mastery
        named = (mastery[p.id] for p in mastery.map.points if term_id(path.stem) in (term_id(p.id), term_id(p.title)))
        status = mastery.find(name) if (name := notebook_pages.point_of(page)) else next(named, None)
        if not status:
            self._check_for_typo(path, page, name)
            return
        self.paths.setdefault(status.point.id, path)
        texts = notebook_pages.bodies(page)
        # A second page on the point is a copy, and yat appends to the first.
        self._on_page[status.point.id] = [*texts, *self._on_page.get(status.point.id, [])]
        last = "".join(self._on_page[status.point.id][-1:])
        for text in texts:
            if not any(notebook_pages.is_same(text, notebook_pages.body(note)) for note in self.versions(status)):
                self.study.record(kinds.NoteKept(point=status.point.id, origin="hand", text=text, earlier=text != last))

    def _check_for_typo(self, path: Path, page: str, name: str | None) -> None:
        """Raises if a page seems meant for a point and misnames it. The learner's other pages are left alone."""
        if name and all(note.point != name for note in self.study.progress.notebook.kept):
            near = get_close_matches(name, [point.id for point in self.study.mastery.map.points], n=1)
            fix = f"Did you mean {near[0]!r}?" if near else "Correct it."
            raise YatError(f"{path}: `point` is {name!r}, which is no point's id. {fix}")
        if not name and (slips := get_close_matches("point", notebook_pages.keys_of(page), n=1, cutoff=0.8)):
            raise YatError(f"{path}: {UnknownKey(slips[0], ['point'])}")

    def versions(self, status: PointStatus) -> list[Note]:
        return [note for note in self.study.progress.notebook.kept if note.point in status.names]

    def latest(self, status: PointStatus) -> Note | None:
        """The page's last version, whichever was edited last. The records hold on to one whose page is lost."""
        versions = self.versions(status)
        if status.point.id in self.paths:
            last = self._on_page[status.point.id][-1:]
            versions = [n for n in versions if any(notebook_pages.is_same(t, notebook_pages.body(n)) for t in last)]
        else:
            versions = [note for note in versions if not note.earlier] or versions
        return versions[-1] if versions else None

    def need_latest(self, status: PointStatus) -> Note:
        if not (note := self.latest(status)):
            raise YatError(
                f"“{status.point.title}” has no note yet. Explain it in a lesson and keep your words, or write one."
            )
        return note

    def pending(self) -> list[tuple[PointStatus, Note]]:
        notes = self.study.progress.notebook.pending.values()
        return [(status, note) for note in notes if (status := self.study.mastery.find(note.point))]

    def settle(self, status: PointStatus, *, keep: bool, seen: str | None = None) -> None:
        """Keeps or drops the point's pending explanation. `seen` is the record of the one that was shown."""
        notes = [note for other, note in self.pending() if other.point.id == status.point.id]
        if not notes:
            raise YatError(f"No explanation of “{status.point.title}” is pending.")
        if seen and not (notes := [note for note in notes if note.record == seen]):
            raise YatError(f"You have explained “{status.point.title}” anew since. Look at that one, and then decide.")
        for note in notes:
            if keep:
                self._append(status, "gate", note.text, note.record)
            else:
                self.study.record(kinds.NoteDropped(), [note.record])

    def add(self, status: PointStatus, text: str) -> None:
        """A new version of the point's note, with the text after what it said so far."""
        latest = self.latest(status)
        if len((text := clean(text).strip()).split()) > _LINE_WORDS or len(text) > MAX_NOTE_CHARS:
            self._need_own_words(status, text)
        self._append(status, "revision", f"{latest.text}\n\n{text}" if latest else text)

    def revise(self, status: PointStatus, text: str) -> None:
        self._need_own_words(status, text := clean(text).strip())
        self._append(status, "revision", text)

    def _need_own_words(self, status: PointStatus, text: str) -> None:
        study = self.study
        if not 0 < len(text) <= MAX_NOTE_CHARS:
            raise YatError(f"A revision is the whole note anew, in 1 to {MAX_NOTE_CHARS:,} characters.")
        if is_from_elsewhere(
            study, with_citation(study.course, status.point, question_bank.explanation(status.point)), text
        ):
            raise YatError("Those are the source's words, or the tutor's. The notebook takes only your own.")

    def respell(self, status: PointStatus, wrong: str, right: str) -> None:
        note = self.need_latest(status)
        text = note.text
        for match in reversed(list(whole_words(re.escape(wrong), text)) if wrong else []):
            text = text[: match.start()] + clean(right) + text[match.end() :]
        if text == note.text:
            raise YatError(f"That changes nothing: your note on “{status.point.title}” has no “{wrong}” to fix.")
        if reason := beyond_spelling(note.text, text):
            raise YatError(f"That is no spelling fix: {reason}. Make it a revision.")
        self._append(status, "spelling", text, note.record)

    def _append(self, status: PointStatus, origin: Origin, text: str, *cites: str) -> None:
        point = status.point
        path = self.paths.get(point.id) or self._new_page(status)
        self.study.record(kinds.NoteKept(point=point.id, origin=origin, text=text), cites)
        note = self.study.progress.notebook.kept[-1]
        self.folder.mkdir(exist_ok=True)
        _add_to(path, ("" if path.exists() else self._header(status)) + notebook_pages.section(note))
        self.paths[point.id] = path
        self._on_page.setdefault(point.id, []).append(notebook_pages.body(note))

    def _new_page(self, status: PointStatus) -> Path:
        taken = {path.stem.casefold() for path in self.folder.glob("*.md")}
        return self.folder / f"{free_id(status.point.id.replace('#', '-sharp'), taken)}.md"

    def _header(self, status: PointStatus) -> str:
        point, mastery = status.point, self.study.mastery
        links = [
            f"[[{self.paths[name].stem}]]" if name in self.paths else notebook_pages.one_line(mastery[name].point.title)
            for name in status.requires
        ]
        facts = {
            "Unit": notebook_pages.one_line(point.unit),
            "Source": notebook_pages.one_line(point.location),
            "Builds on": ", ".join(links),
        }
        lines = [f"{name}: {value}" for name, value in facts.items() if value]
        return notebook_pages.header(point.id, point.title, lines)


def _add_to(path: Path, text: str) -> None:
    """Appends in the page's own line endings, all or nothing: half a note would be picked up as a hand edit."""
    before = path.read_bytes() if path.exists() else None
    try:
        with path.open("a", encoding="utf-8", newline=line_ending(before or b"")) as file:
            file.write("\n" * (before is not None and not before.endswith(b"\n")) + text)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            path.unlink() if before is None else os.truncate(path, len(before))
        raise
