"""Builds the tables that come from each env's fold together with its map and its plan, such as `points`."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import polars as pl

from yat.errors import YatError
from yat.home.env.env_file import Env, load_envs
from yat.home.env.point_map import PointMap, load_map
from yat.home.env.project_plan import load_plan
from yat.home.harness.graph_schema import load_schema
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.rules import clock_errors
from yat.rules.cards.points import with_cards
from yat.rules.grading.doubted_questions import doubted_questions
from yat.rules.mastery.mastery_map import MasteryMap
from yat.rules.progress import Progress
from yat.rules.project import subtasks
from yat.text.tokens import shorten
from yat.warehouse.connection import ONE_OF, Connection, listed
from yat.warehouse.load import graph_tables, question_outcomes
from yat.warehouse.load.bulk_insert import TEXT, empty, frame_of, insert
from yat.warehouse.load.cards import stored_card_points
from yat.warehouse.load.papers import PAPERS, stored_papers
from yat.warehouse.unpublished_records import SHARED

_EVIDENCE = """
    SELECT events.env, events.kind, min(record_id), coalesce(records.kind, $missing)
    FROM mastery_events AS events LEFT JOIN (FROM records WHERE NOT retracted) AS records ON id = record_id
    GROUP BY ALL"""


def rebuild(connection: Connection, home: Home) -> None:
    rows = connection.execute("SELECT env, progress FROM internal.progress").fetchall()
    progress = {scope: Progress.model_validate_json(state) for scope, state in rows}
    envs, today = load_envs(home)[0], Clock.of(load_settings(home)).today()
    for fold in progress.values():
        clock_errors.look_from(fold.practice, today)
    mastery_maps = _mastery_maps(connection, envs, progress)
    laid_out = graph_tables.Graph(
        mastery_maps, progress.get(SHARED) or Progress(), load_schema(), partial(_standing, connection)
    )
    frames = {table: pl.DataFrame(laid_out.rows[table], infer_schema_length=None) for table in graph_tables.TABLES}
    frames["subtasks"] = _subtasks(envs, progress)
    frames["internal.drafted_chapters"] = pl.DataFrame(list(_drafted_chapters(mastery_maps)))
    frames["internal.doubted_questions"] = pl.DataFrame(list(_doubted_questions(mastery_maps)))
    for table, frame in frames.items():
        _replace(connection, table, frame)
    for event in connection.execute(_EVIDENCE, {"missing": graph_tables.MISSING}).fetchall():
        laid_out.check_event(*event)
    _replace(connection, "internal.graph_faults", frame_of(list(laid_out.faults), {"env": TEXT, "fault": TEXT}))
    for env, mastery in sorted(mastery_maps.items()):
        question_outcomes.update(connection, env, mastery)


def _replace(connection: Connection, table: str, frame: pl.DataFrame) -> None:
    empty(connection, table)
    insert(connection, table, frame)


def _drafted_chapters(mastery_maps: dict[str, MasteryMap]) -> Iterator[dict[str, object]]:
    """Points that the learner has deleted since count too: that was their choice. A vault has many notes with none."""
    for env, mastery in mastery_maps.items():
        present = Counter((point.stem, point.unit) for point in mastery.map.points)
        course = mastery.progress.course
        notes = {
            stem for stem, source in course.sources.items() if source.file.endswith(".md") and course.is_linked(source)
        }
        for mark in (mark for mark in mastery.map.drafted if mark.source not in notes):
            points = max(len(mark.fingerprints), present[mark.source, mark.chapter])
            yield {"env": env, "stem": mark.source, "chapter": mark.chapter, "points": points}


def _doubted_questions(mastery_maps: dict[str, MasteryMap]) -> Iterator[dict[str, object]]:
    for env, mastery in mastery_maps.items():
        for question, why in doubted_questions(mastery):
            yield {"env": env, "prompt": shorten(question.prompt, 90), "why": why}


def _standing(connection: Connection, ids: Collection[str]) -> dict[str, graph_tables.CitedRecord]:
    query = f"SELECT id, kind, cites FROM records WHERE id {ONE_OF} AND NOT retracted"
    rows = connection.execute(query, [listed(ids)]).fetchall() if ids else []
    return {name: graph_tables.CitedRecord(kind, cites) for name, kind, cites in rows}


def _mastery_maps(connection: Connection, envs: list[Env], progress: dict[str, Progress]) -> dict[str, MasteryMap]:
    def rows(query: str, parameters: Sequence[object]) -> list[tuple[Any, ...]]:
        return connection.execute(query, parameters).fetchall()

    mastery_maps = {env: MasteryMap(PointMap(), state, "ladder") for env, state in progress.items() if env != SHARED}
    for env in envs:
        with suppress(YatError):  # the chat and the consolidate flow both report a broken map
            fold, printed = progress.get(env.name) or Progress(), stored_papers(rows(PAPERS, [env.name])).by_id
            whole = with_cards(load_map(env), stored_card_points(rows, env.name, fold.cards.outdated))
            mastery_maps[env.name] = MasteryMap(whole, fold, env.spec.scheduler, is_in_a_paper=printed.__contains__)
    return mastery_maps


def _subtasks(envs: list[Env], progress: dict[str, Progress]) -> pl.DataFrame:
    rows = []
    for env in (env for env in envs if env.spec.mode == "project"):
        with suppress(YatError):  # a lesson and `yat lint` report a broken plan
            plan = subtasks.plan_rows(load_plan(env).in_order(), (progress.get(env.name) or Progress()).project)
            rows += [row | {"env": env.name, "seq": seq} for seq, row in enumerate(plan, start=1)]
    return pl.DataFrame(rows, infer_schema_length=None)
