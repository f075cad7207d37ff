"""Reads and writes the reports, the queue and the proposals in memory/retros/, and removes erased records from them."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from yat.errors import YatError
from yat.home.paths import Home, write_whole
from yat.records.scan import read_journal
from yat.retro.history import maps_in
from yat.rules.retro.findings import look_back, spans_held
from yat.rules.retro.improvement_queue import items_in, without_items
from yat.rules.retro.report_page import retro_page

_REPORTS = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].md"
_OWN_NOTES = "## Your notes"


class RetroFiles:
    def __init__(self, home: Home) -> None:
        self.folder = home.retros
        self.queue = self.folder / "improvement-queue.md"
        self.proposals = self.folder / "proposals"
        self._handled = self.folder / "handled.txt"

    def report(self, day: date) -> Path:
        return self.folder / f"{day}.md"

    def reports(self) -> list[Path]:
        """The oldest first."""
        return sorted(self.folder.glob(_REPORTS))

    def read_queue(self) -> str:
        text = _read(self.queue)
        if "\0" in text:
            raise YatError(f"{self.queue} is not UTF-8 text. Save the file as UTF-8.")
        return text

    def handled(self, step: str) -> set[str]:
        """The items that were `queued` or `drafted`. It is how a deleted item or proposal stays deleted."""
        return {name for name, _, done in (line.partition(" ") for line in self._lines()) if done == step}

    def mark(self, step: str, items: Iterable[str]) -> None:
        if added := [f"{name} {step}" for name in items]:
            write(self._handled, "".join(f"{line}\n" for line in [*self._lines(), *added]))

    def unmark(self, items: set[str]) -> None:
        write(self._handled, "".join(f"{line}\n" for line in self._lines() if line.partition(" ")[0] not in items))

    def _lines(self) -> list[str]:
        return _read(self._handled).splitlines()


@contextmanager
def retro_files(home: Home) -> Iterator[RetroFiles]:
    """Under a lock, so that two runs neither add an item twice nor pay for it twice."""
    home.retros.mkdir(parents=True, exist_ok=True)
    with FileLock(home.retros / ".lock"):
        yield RetroFiles(home)


def write(path: Path, text: str) -> None:
    write_whole(path, text.encode(errors="surrogateescape"))


def write_report(path: Path, page: str, erased_ids: Collection[str] = ()) -> None:
    """Writes a report, and keeps at its end the lines that the learner added or changed. An empty one is deleted."""
    ledger = path.with_name(f".{path.stem}.lines")  # the checksums of the lines that yat wrote
    old, written = _parts(_read(path)), set(_read(ledger).split())
    own = [line for line in old if written and _checksum(line) not in written]
    own = [line for line in own if line != _OWN_NOTES and not _cites(line, set(erased_ids))]
    if not (page or own):
        path.unlink(missing_ok=True)
        ledger.unlink(missing_ok=True)
        return
    checksums = [_checksum(line) for line in (*_parts(page), "")]
    write(ledger, "\n".join([*written, *checksums]))  # both, in case the next write is the last
    write(path, page + "".join(f"\n{part}\n" for part in (_OWN_NOTES, *own)) * bool(own))
    write(ledger, "\n".join(checksums))


def _parts(page: str) -> list[str]:
    """Its paragraphs, items and rows. An item that an editor has wrapped still goes with the record that it names."""
    return [part.strip() for part in re.split(r"\n\s*\n|\n(?=[-|#])", page) if part.strip()]


def _checksum(line: str) -> str:
    return sha256(" ".join(line.split()).encode(errors="surrogateescape")).hexdigest()[:8]


def _read(path: Path) -> str:
    """With its line endings, its BOM and any stray bytes, so that it can be written back as it was."""
    return path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""


def scrub(home: Home, erased_ids: set[str]) -> None:
    """Removes every mention of these records from the retro's files. They must already be out of the journal."""
    if not erased_ids or not home.retros.is_dir():
        return
    with retro_files(home) as files:
        _rewrite_reports(home, files, erased_ids)
        dropped = _drop_items(files, erased_ids)
        for page in sorted(files.proposals.glob("*.md")):
            if page.stem.rpartition("-")[2] in dropped or _cites(_read(page), erased_ids):
                page.with_suffix(".patch").unlink(missing_ok=True)
                page.unlink()
        for patch in sorted(files.proposals.glob("*.patch")):  # its page may have been deleted
            if _cites(_read(patch), erased_ids):
                patch.unlink()
        for scratch in sorted(files.folder.rglob(".*.part")):  # of a run that was killed
            scratch.unlink()
        if dropped:
            files.unmark(dropped)


def _rewrite_reports(home: Home, files: RetroFiles, erased_ids: set[str]) -> None:
    # From the journal alone, since the warehouse may still hold what was erased.
    records = [record for record in read_journal(home.tracker) if record.id not in erased_ids]
    spans, maps = {files.report(span.last_day): span for span in spans_held(records)}, maps_in(home, [])
    for report in files.reports():
        page = retro_page(look_back(records, maps, spans[report])) if report in spans else ""
        write_report(report, page, erased_ids)


def _drop_items(files: RetroFiles, erased_ids: set[str]) -> set[str]:
    queue = _read(files.queue)
    dropped = {item.id for item in items_in(queue) if not erased_ids.isdisjoint(item.evidence)}
    # An item may have been edited out of its shape.
    lines = without_items(queue, dropped).splitlines(keepends=True)
    if (kept := "".join(line for line in lines if not _cites(line, erased_ids))) != queue:
        write(files.queue, kept)
    return dropped


def _cites(text: str, ids: set[str]) -> bool:
    return not ids.isdisjoint(re.findall(r"[\w-]+", text))
