"""Folds the state of an env's knowledge base in DeepTutor."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.memory.notes import Note

KINDS = (kinds.KbConnected, kinds.KbSynced, kinds.KbFailed, kinds.KbDisconnected)


class KnowledgeBaseState(Frozen):
    """The registry of an env that is connected to DeepTutor."""

    connected: kinds.KbConnected
    synced: kinds.KbSynced | None = None
    synced_at: datetime | None = None
    failure: str | None = None  # of the latest build

    @property
    def name(self) -> str | None:
        return self.synced.name if self.synced else None

    @property
    def sources(self) -> tuple[kinds.KbSource, ...]:
        return self.synced.sources if self.synced else ()


def after(kb: KnowledgeBaseState | None, record: Record) -> KnowledgeBaseState | None:
    match record.data:
        case kinds.KbConnected() as decision:
            return kb.model_copy(update={"connected": decision}) if kb else KnowledgeBaseState(connected=decision)
        case kinds.KbSynced() as synced if kb:
            return kb.model_copy(update={"synced": synced, "synced_at": record.at, "failure": None})
        case kinds.KbFailed(problem=problem) if kb:
            return kb.model_copy(update={"failure": problem})
        case kinds.KbDisconnected():
            return None
    return kb


def may_be_stale(kb: KnowledgeBaseState | None, notes: Sequence[Note], media: Mapping[str, str]) -> bool:
    """Whether the sources or notes differ from those it was built from. It opens no file to find out."""
    if not kb or not kb.synced_at:
        return bool(kb and media)
    built_from = {source.name: source.sha256 for source in kb.sources if source.kind == "media"}
    return built_from != media or any(note.day > kb.synced_at.date() for note in notes[-1:])
