"""Turns the folds into rows of the memory graph's tables, and notes what the graph's schema does not allow."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from yat.home.harness.graph_schema import GraphSchema, schema_path
from yat.records.kinds import AnswerGraded, GateJudged, LearnerSaid
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.outcomes import states_after
from yat.rules.mastery.practice import Mistake
from yat.rules.memory.items import MemoryItem, facts_of, gaps_of, patterns, summary_of
from yat.rules.memory.notes import Note
from yat.rules.progress import Progress

TABLES = (
    *("points", "mastery_events", "mistakes", "notes", "facts", "summaries", "gaps", "profile_lines"),
    "internal.edges",
)
MISSING = "missing or retracted"
_VERDICTS = (AnswerGraded.kind, GateJudged.kind)


class CitedRecord(NamedTuple):
    kind: str
    cites: list[str]


class Node(NamedTuple):
    type: str
    id: str


class _Remembered(NamedTuple):
    facts: list[MemoryItem]
    gaps: list[MemoryItem]
    summaries: list[MemoryItem]

    @classmethod
    def of(cls, env: str, mastery: MasteryMap) -> "_Remembered":
        summary = summary_of(env, mastery)
        return cls(facts_of(mastery), gaps_of(mastery), [summary] if summary else [])


class Graph:
    def __init__(
        self,
        mastery_maps: dict[str, MasteryMap],
        shared: Progress,
        schema: GraphSchema,
        look_up: Callable[[Collection[str]], dict[str, CitedRecord]],
    ) -> None:
        """`look_up` gives the kind and the citations of each named record that is not retracted."""
        self.rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.faults: dict[tuple[str | None, str], None] = {}  # by env, for the checks
        self._schema = schema
        self._env: str | None = None  # whose rows are being made
        remembered = {env: _Remembered.of(env, mastery) for env, mastery in mastery_maps.items()}
        found = patterns({name: mastery.progress for name, mastery in mastery_maps.items()}, shared)
        items = [*found, *(item for of_env in remembered.values() for some in of_env for item in some)]
        evidence = [*(item.cites for item in items), *(line.cites for line in shared.profile.lines.values())]
        records = look_up({name for cites in evidence for name in cites})
        judged = {name for record in records.values() if record.kind in _VERDICTS for name in record.cites}
        self._records = records | look_up(judged)
        for env, mastery in sorted(mastery_maps.items()):
            self._env = env
            self._add_env(env, mastery)
            self._add_memory(env, remembered[env])
        self._env = None
        for pattern in found:
            self._add_fact(None, pattern)
        self._add_profile(shared)

    def check_event(self, env: str, kind: str, record: str, record_kind: str) -> None:
        self._env = env
        self._check_evidence(f"{kind} event", self._schema.events[kind].cites, record, record_kind)

    def _add_env(self, env: str, mastery: MasteryMap) -> None:
        statuses, progress = mastery.all(), mastery.progress
        for seq, status in enumerate(statuses, start=1):
            self._add_point(env, seq, status)
        events = [
            (event, status.point.id, state)
            for status in statuses
            for event, state in zip(status.standing.events, states_after(status.standing.events), strict=True)
        ]
        for seq, (event, point, state) in enumerate(sorted(events, key=lambda each: each[0].seq), start=1):
            row = {"kind": event.kind, "day": event.day, "correct": event.correct, "self_assessed": event.self_assessed}
            self.rows["mastery_events"].append(
                {"env": env, "point": point, "seq": seq, "record_id": event.record, "state": state} | row
            )
        for mistake in (*progress.practice.closed_mistakes, *progress.practice.mistakes.values()):
            self._add_mistake(env, mastery.find(mistake.question.point), mistake)
        for fate, notes in (("kept", progress.notebook.kept), ("pending", progress.notebook.pending.values())):
            for note in notes:
                self._add_note(env, mastery.find(note.point), note, fate)

    def _add_memory(self, env: str, remembered: _Remembered) -> None:
        for fact in remembered.facts:
            self._add_fact(env, fact)
        for gap in remembered.gaps:
            self.rows["gaps"].append(self._row(env, gap) | {"point": gap.point})
        for summary in remembered.summaries:
            self.rows["summaries"].append(self._row(env, summary) | {"written_by": summary.by})

    def _add_point(self, env: str, seq: int, status: PointStatus) -> None:
        point, standing = status.point, status.standing
        self.rows["points"].append(
            point.model_dump(include={"title", "unit", "kind"})
            | {"env": env, "point": point.id, "state": standing.state, "next_review": standing.next_review}
            | {"self_assessed": standing.self_assessed, "suspended": status.suspended, "seq": seq}
        )
        node = Node("point", f"{env}/{point.id}")
        if point.unit:
            self._link(node, "part_of", Node("unit", f"unit/{env}/{point.unit}"))
        for required in status.requires:
            self._link(node, "requires", Node("point", f"{env}/{required}"))

    def _add_mistake(self, env: str, status: PointStatus | None, mistake: Mistake) -> None:
        is_asked_again = not mistake.closed and (not status.suspended if status else not mistake.question.point)
        self.rows["mistakes"].append(
            mistake.model_dump(include={"opened", "closed", "answer", "correction", "self_assessed"})
            | {"id": f"mistake/{mistake.records[0]}", "env": env, "prompt": mistake.question.prompt}
            | {"point": status.point.id if status else mistake.question.point}
            | {"next_review": mistake.returns_on if is_asked_again else None}
        )

    def _add_note(self, env: str, status: PointStatus | None, note: Note, state: str) -> None:
        self.rows["notes"].append(
            note.model_dump(include={"day", "origin", "text", "self_assessed"})
            | {"id": f"note/{note.record}", "env": env, "point": status.point.id if status else note.point}
            | {"status": state}
        )

    def _add_fact(self, env: str | None, fact: MemoryItem) -> None:
        node, row = Node(fact.type, fact.id), self._row(env, fact)
        if not row["cites"]:
            return
        self.rows["facts"].append(row | {"type": fact.type, "status": fact.status, "written_by": fact.by})
        self._link_evidence(node, row["cites"])
        if fact.point:
            self._link(node, "about", Node("point", f"{env}/{fact.point}"))
        if fact.superseded_by:
            self._link(Node(fact.superseded_by.partition("/")[0], fact.superseded_by), "supersedes", node)

    def _add_profile(self, shared: Progress) -> None:
        rows = self.rows["profile_lines"]
        rows += [
            {"id": name, "text": text, "status": "stated", "cites": [name]}
            for name, text in shared.profile.preferences.items()
        ]
        for line in shared.profile.lines.values():
            rows.append(
                {"id": line.record, "text": line.proposal.text, "status": line.status, "cites": list(line.cites)}
            )
            evidence = [name for name in line.cites if name in self._records]
            self._link_evidence(Node("profile_line", line.record), evidence)

    def _row(self, env: str | None, item: MemoryItem) -> dict[str, Any]:
        """A verdict is cited together with the words that it judged. A retracted record is no evidence."""
        standing = [name for name in item.cites if name in self._records]
        verdicts = [self._records[name] for name in standing if self._records[name].kind in _VERDICTS]
        judged = [cited for verdict in verdicts for cited in verdict.cites if cited in self._records]
        words = [name for name in judged if self._records[name].kind == LearnerSaid.kind]
        return {"id": item.id, "env": env, "text": item.text, "cites": list(dict.fromkeys(standing + words))}

    def _link_evidence(self, node: Node, records: list[str]) -> None:
        if node.type not in self._schema.nodes:
            self._fault(f"the type of node `{node.type}`, which {schema_path()} lacks")
            return
        for record in records:
            self._check_evidence(node.type, self._schema.nodes[node.type].cites, record, self._records[record].kind)
            self._link(node, "cites", Node("record", record))

    def _link(self, source: Node, relation: str, target: Node) -> None:
        edge = self._schema.edges.get(relation)
        if not edge or source.type not in edge.source or target.type not in edge.target:
            self._fault(f"the edge `{relation}` from a {source.type} to a {target.type}, which {schema_path()} lacks")
        row = {"env": self._env, "source": source.id, "relation": relation, "target": target.id}
        self.rows["internal.edges"].append(row)

    def _check_evidence(self, what: str, allowed: tuple[str, ...], record: str, kind: str) -> None:
        if kind not in allowed:
            self._fault(f"the record {record}, which is {kind}, and on which no {what} may rest")

    def _fault(self, fault: str) -> None:
        self.faults[self._env, fault] = None
