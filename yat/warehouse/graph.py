"""Lays the fold out as the tables of the typed graph, and holds them to its schema."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from yat.errors import YatError
from yat.home.envs import load_envs
from yat.home.graph_schema import GraphSchema, schema_path
from yat.home.paths import Home
from yat.home.point_map import PointMap, load_map
from yat.rules.board import Board, Status
from yat.rules.state import Mistake, Note, Progress
from yat.warehouse.tail import SHARED

TABLES = ("points", "mastery_events", "mistakes", "notes", "facts", "edges")


class Node(NamedTuple):
    type: str
    id: str


class Graph:
    def __init__(self, home: Home, progress: dict[str, Progress], schema: GraphSchema, kinds: dict[str, str]) -> None:
        """`kinds` gives the kind of each record that stands."""
        self.rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._schema, self._kinds = schema, kinds
        boards = {env: Board(PointMap(), state, "ladder") for env, state in progress.items() if env != SHARED}
        for env in load_envs(home)[0]:
            with suppress(YatError):  # the chat and the consolidate flow both report a broken map
                boards[env.name] = Board(load_map(env), progress.get(env.name) or Progress(), env.spec.scheduler)
        for name, board in sorted(boards.items()):
            self._add_env(name, board)

    def _add_env(self, env: str, board: Board) -> None:
        statuses, progress = board.all(), board.progress
        for status in statuses:
            self._add_point(env, status)
        events = sorted(((e, s.point.id) for s in statuses for e in s.standing.events), key=lambda pair: pair[0].order)
        for seq, (event, point) in enumerate(events, start=1):
            self._check_evidence(f"{event.kind} event", self._schema.events[event.kind].cites, event.record)
            row = {"kind": event.kind, "day": event.day, "correct": event.correct, "self_assessed": event.self_assessed}
            self.rows["mastery_events"].append(
                {"env": env, "point": point, "seq": seq, "record_id": event.record} | row
            )
        for mistake in (*progress.closed_mistakes, *progress.mistakes.values()):
            self._add_mistake(env, board.find(mistake.question.point), mistake)
        for state, notes in (("kept", progress.notes), ("pending", progress.pending.values())):
            for note in notes:
                self._add_note(env, board.find(note.point), note, state)

    def _add_point(self, env: str, status: Status) -> None:
        point, standing = status.point, status.standing
        self.rows["points"].append(
            point.model_dump(include={"title", "unit", "kind"})
            | {"env": env, "point": point.id, "state": standing.state, "next_review": standing.next_review}
            | {"self_assessed": standing.self_assessed, "suspended": status.suspended}
        )
        node = Node("point", f"{env}/{point.id}")
        if point.unit:
            self._link(node, "part_of", Node("unit", f"unit/{env}/{point.unit}"))
        for required in status.requires:
            self._link(node, "requires", Node("point", f"{env}/{required}"))

    def _add_mistake(self, env: str, status: Status | None, mistake: Mistake) -> None:
        node, state = Node("mistake", f"mistake/{mistake.records[0]}"), "closed" if mistake.closed else "open"
        self._add_fact(node, env, status, mistake.question.prompt, state, mistake.records)
        self.rows["mistakes"].append(
            mistake.model_dump(include={"opened", "closed", "answer", "correction", "self_assessed"})
            | {"id": node.id, "env": env, "prompt": mistake.question.prompt}
            | {"point": status.point.id if status else mistake.question.point}
        )

    def _add_note(self, env: str, status: Status | None, note: Note, state: str) -> None:
        node = Node("note", f"note/{note.record}")
        self._add_fact(node, env, status, note.text, state, (note.record,))
        self.rows["notes"].append(
            note.model_dump(include={"day", "origin", "text", "self_assessed"})
            | {"id": node.id, "env": env, "point": status.point.id if status else note.point, "status": state}
        )

    def _add_fact(
        self, node: Node, env: str, about: Status | None, text: str, state: str, cites: tuple[str, ...]
    ) -> None:
        row = {"id": node.id, "env": env, "type": node.type, "text": text, "status": state, "cites": list(cites)}
        self.rows["facts"].append(row)
        for record in cites:
            self._check_evidence(node.type, self._schema.nodes[node.type].cites, record)
            self._link(node, "cites", Node("record", record))
        if about:
            self._link(node, "about", Node("point", f"{env}/{about.point.id}"))

    def _link(self, source: Node, relation: str, target: Node) -> None:
        edge = self._schema.edges.get(relation)
        if not edge or source.type not in edge.source or target.type not in edge.target:
            raise YatError(f"{schema_path()} has no edge `{relation}` from a {source.type} to a {target.type}.")
        self.rows["edges"].append({"source": source.id, "relation": relation, "target": target.id})

    def _check_evidence(self, what: str, allowed: tuple[str, ...], record: str) -> None:
        if (kind := self._kinds.get(record, "missing or retracted")) not in allowed:
            raise YatError(f"By {schema_path()}, no {what} may rest on the record {record}, which is {kind}.")
