"""The part of the fold that is the registry of an env's knowledge base."""

from collections.abc import Mapping

from yat.records import kinds
from yat.records.record import Record
from yat.rules.progress import KnowledgeBaseState, Progress

KINDS = (kinds.KbConnected, kinds.KbSynced, kinds.KbFailed, kinds.KbDisconnected)


def apply(progress: Progress, record: Record) -> None:
    match record.data, progress.kb:
        case kinds.KbConnected() as decision, KnowledgeBaseState() as known:
            progress.kb = known.model_copy(update={"connected": decision})
        case kinds.KbConnected() as decision, None:
            progress.kb = KnowledgeBaseState(connected=decision)
        case kinds.KbSynced() as synced, KnowledgeBaseState() as known:
            progress.kb = known.model_copy(update={"synced": synced, "synced_at": record.at, "failure": None})
        case kinds.KbFailed(problem=problem), KnowledgeBaseState() as known:
            progress.kb = known.model_copy(update={"failure": problem})
        case kinds.KbDisconnected(), _:
            progress.kb = None


def may_be_stale(progress: Progress, media: Mapping[str, str]) -> bool:
    """By what a lesson already knows: each source's hash, and the notes that were kept. It opens no file."""
    kb = progress.kb
    if not kb or not kb.synced_at:
        return bool(kb and media)
    built_from = {source.name: source.sha256 for source in kb.sources if source.kind == "media"}
    return built_from != media or any(note.day > kb.synced_at.date() for note in progress.notes[-1:])
