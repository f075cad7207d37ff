"""Records of adding and removing sources, and of reading along in them."""

from datetime import date
from typing import Literal

from pydantic import Field

from yat.records.kinds.base import Data, Frozen


class Spot(Frozen):
    """Where a stretch begins."""

    stem: str
    sha256: str
    location: str
    page_label: str
    block: int  # on that page, from 0
    opening: str  # the block's first words, by which it is found in a new edition


class SourceAdded(Data):
    kind = "source_added"
    stem: str
    file: str  # its name in media/<env>/
    sha256: str
    origin: str | None = None  # where `yat add` copied it from
    encoding: str | None = None
    title: str | None = None  # that the learner gave it, in place of its own
    name: str | None = None  # of the note or page that it is, which stands in if it has no title
    in_folder: bool = False  # it came with a folder, so it may be one note of many
    fetched: date | None = None  # if its origin is an address
    answered: tuple[tuple[str, ...], ...] = ()  # of a paper or its key: checksums of each answer and of its question


class SourceRemoved(Data):
    """Its versions stay in media/.versions/."""

    kind = "source_removed"
    stem: str
    deleted: bool = False  # in its linked folder, so it leaves the reviews too


class FolderLinked(Data):
    """The sources whose origin is in this folder follow it. An archive is followed only when it is added again."""

    kind = "folder_linked"
    actor = "learner"
    path: str
    linked: bool = True


class FilesLeftOut(Data):
    """The linked folders may still hold these. They are not named, since they may have been erased."""

    kind = "files_left_out"
    actor = "learner"
    checksums: tuple[str, ...]  # of a path, or of a file's own checksum


class ExamChaptersNamed(Data):
    """The chapters that an exam's list stood for, where their numbers are only their places among the sources."""

    kind = "exam_chapters_named"
    listed: str  # as `goal_chapters` has it
    chapters: tuple[str, ...]  # a checksum for each


class CourseRevised(Data):
    """The map has followed a change to a source. Each list holds ids, as the points had them before."""

    kind = "course_revised"
    stem: str
    reworded: tuple[str, ...] = ()
    relearn: tuple[str, ...] = ()  # their answer is another, so their gates open again
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()  # never begun, and their text is gone
    lost: tuple[str, ...] = ()  # begun, and their text is gone
    set_aside: tuple[str, ...] = ()  # the lost ones that are no longer asked
    restored: tuple[str, ...] = ()  # their text is back
    kept: tuple[str, ...] = ()  # as the learner edited them, though their text is gone
    rekeyed: tuple[str, ...] = ()  # a paper's questions that were tried under another answer
    earlier_ids: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    is_same_text: bool = False  # only the rules that draft from it have changed


class StretchOpened(Data):
    """A read-along comes to a stretch, or takes one up again. The other steps, and its questions, cite this."""

    kind = "stretch_opened"
    spot: Spot
    title: str
    span: str


class Predicted(Data):
    kind = "predicted"
    actor = "learner"
    text: str  # empty if they had no guess


class StretchAdvanced(Data):
    kind = "stretch_advanced"
    to: Literal["answering", "retelling", "told"]


class Retold(Data):
    """The learner's own words on a stretch that had no gate to explain."""

    kind = "retold"
    actor = "learner"
    text: str


class ReadingStopped(Data):
    kind = "reading_stopped"
    finished: bool = False  # at the end of the source
