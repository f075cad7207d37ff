"""What an add has done, and the lines that say so."""

from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError
from yat.extract.cards.blocks import is_deck
from yat.extract.document import Document
from yat.records.kinds import SourceAdded
from yat.text.tokens import counted, some_of

_FEW = 10


@dataclass
class Added:
    stored: list[tuple[SourceAdded, Document]] = field(default_factory=list)
    replaced: set[str] = field(default_factory=set)  # the stems of those that took an earlier version's place
    relinked: set[str] = field(default_factory=set)  # of those that were read again only to join their folder
    renamed: set[str] = field(default_factory=set)  # and of those whose files have another name or place
    unchanged: list[SourceAdded] = field(default_factory=list)
    copies: list[tuple[str, SourceAdded]] = field(default_factory=list)  # a file's name, and the source that it repeats
    deleted: list[SourceAdded] = field(default_factory=list)  # in their folder
    failures: list[str] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # found in a folder, in formats that yat does not read
    empty: list[Path] = field(default_factory=list)
    left_out: int = 0  # of a folder, since the learner had removed them
    linked: list[str] = field(default_factory=list)  # the folders that nightly follows from now on
    notices: list[str] = field(default_factory=list)  # of edits that were displaced, and of changes to the course

    @property
    def is_many(self) -> bool:
        return len(self.stored) + len(self.unchanged) + len(self.copies) > _FEW or bool(self.relinked)

    def worth_telling(self) -> list[tuple[SourceAdded, Document]]:
        """Among many notes, only the books, papers and decks each get their own lines."""
        same = (self.renamed | self.relinked) - self.replaced
        read = [(source, document) for source, document in self.stored if source.stem not in same]
        large = [one for one in read if one[1].paged or one[1].exercises or one[1].paper or is_deck(one[1])]
        return large[: 2 * _FEW] if self.is_many else read

    def in_brief(self) -> str:
        """As in "2 files added, 1 renamed"."""
        read = {source.stem for source, _ in self.stored}
        counts = {
            "added": len(read - self.replaced - self.renamed - self.relinked),
            "changed": len(self.replaced - self.renamed),
            "renamed or moved": len(self.renamed),
            "deleted": len(self.deleted),
            "unchanged": sum(source.stem not in self.renamed for source in self.unchanged) + len(self.relinked),
            "the same as another": len(self.copies),
        }
        told = [(n, what) for what, n in counts.items() if n]
        return ", ".join(
            f"{n:,} {what}" if place else f"{counted(n, 'file')} {what}" for place, (n, what) in enumerate(told)
        )

    def links(self) -> list[str]:
        return [
            f"{path} stays linked: the nightly run follows what you write, rename and delete there."
            for path in self.linked
        ]

    def asides(self) -> list[str]:
        """A line for each kind of file that was passed over."""
        kinds = {"yat does not read their formats": self.skipped, "they have nothing to study": self.empty}
        lines = [f"Passed over, as {why}: {some_of([p.name for p in paths])}." for why, paths in kinds.items() if paths]
        removed = f"Passed over {counted(self.left_out, 'file')} that you had removed. Name one to add it again."
        return lines + [removed] * bool(self.left_out)

    def or_raise(self) -> "Added":
        if self.failures:
            raise YatError(" ".join(self.failures))
        return self
