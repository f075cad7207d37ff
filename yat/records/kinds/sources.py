"""Sources, and reading along in them."""

from typing import Literal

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


class SourceRemoved(Data):
    """Its versions stay in media/.versions/."""

    kind = "source_removed"
    stem: str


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
