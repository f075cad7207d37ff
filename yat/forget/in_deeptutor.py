"""Erases what DeepTutor holds of a target. It cannot remove one document, so a whole knowledge base is deleted."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from yat.errors import YatError
from yat.home.paths import Home
from yat.records import kinds
from yat.records.record import Record
from yat.study.deeptutor.knowledge_base import delete_all, open_deeptutor


class DeepTutorData(NamedTuple):
    env: str
    connected: kinds.KbConnected
    knowledge_bases: list[str]  # every one that there has been, the latest last
    runs: list[str]


def syncs_in(records: Sequence[Record], envs: Collection[str | None]) -> set[str]:
    """With the failed builds, whose messages may name a source."""
    return {r.id for r in records if r.env in envs and isinstance(r.data, kinds.KbSynced | kinds.KbFailed)}


def deeptutor_data_of(records: Sequence[Record], erased: Collection[str]) -> list[DeepTutorData]:
    decisions = {r.env: r.data for r in records if r.env and isinstance(r.data, kinds.KbConnected)}
    held = []
    for env, connected in decisions.items():
        gone = [record.data for record in records if record.env == env and record.id in erased]
        names = [data.name for data in gone if isinstance(data, kinds.KbSynced) and data.name]
        runs = [data.session_id for data in gone if isinstance(data, kinds.ConceptStudied) and data.session_id]
        held += [DeepTutorData(env, connected, names, runs)] * bool(names or runs)
    return held


def erase_in_deeptutor(home: Home, held: DeepTutorData) -> list[str]:
    """Returns warnings. Nothing here may keep the rest from being erased."""
    warnings = delete_all(home, held.env, held.connected, held.knowledge_bases) if held.knowledge_bases else []
    left = list(held.runs)
    try:
        while left:
            open_deeptutor(home, held.connected, to_erase=True).delete_run(left[-1])
            left.pop()
    except YatError as error:
        warnings.append(f"{error} Run `deeptutor session delete` on each of: {', '.join(left)}")
    return warnings
