"""Stores each source's exercises, and gives them the answers that another source of the env has."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from yat.extract.document import BLOCK_GAP, Answer, Document, Exercise, location
from yat.warehouse.connection import Connection

FOUND = "SELECT stem, paged, found FROM internal.exercises JOIN sources USING (env, stem) WHERE env = ? ORDER BY stem"
_HAS_LOOSE_ANSWERS = "SELECT count(*) FROM internal.exercises WHERE env = ? AND has_loose_answers"


@dataclass
class SourceExercises:
    stem: str
    paged: bool
    exercises: list[Exercise]
    loose_answers: list[Answer]


def store_exercises(connection: Connection, env: str, documents: Mapping[str, Document]) -> None:
    having = {stem: one for stem, one in documents.items() if one.exercises or one.loose_answers}
    with connection.appender("internal.exercises") as rows:
        for stem, one in having.items():
            found = json.dumps([list(map(asdict, one.exercises)), list(map(asdict, one.loose_answers))])
            rows.append_row(env, stem, found, bool(one.loose_answers))
    if having and has_loose_answers(connection, env):
        join_again(connection, env)
    else:
        for stem, one in having.items():
            _publish(connection, env, SourceExercises(stem, one.paged, one.exercises, []), one.skimmed)


def has_loose_answers(connection: Connection, env: str) -> bool:
    return connection.execute(_HAS_LOOSE_ANSWERS, [env]).fetchall() != [(0,)]


def join_again(connection: Connection, env: str) -> None:
    """After a change to an env that has, or had, a key in a file of its own."""
    connection.execute("DELETE FROM exercises WHERE env = ?", [env])
    skims = connection.execute("SELECT stem FROM internal.source_files WHERE env = ? AND skimmed", [env]).fetchall()
    for source in with_other_keys(stored_exercises(connection.execute(FOUND, [env]).fetchall())):
        is_skim = (source.stem,) in skims or any(e.answer and (e.answer.stem,) in skims for e in source.exercises)
        _publish(connection, env, source, is_skim)


def stored_exercises(rows: Iterable[tuple[Any, ...]]) -> list[SourceExercises]:
    """From the rows of `FOUND`."""
    sources = []
    for stem, paged, found in rows:
        exercises, answers = json.loads(found)
        own = [
            replace(Exercise(**_with_places(one)), answer=one["answer"] and _answer(one["answer"])) for one in exercises
        ]
        sources.append(SourceExercises(stem, paged, own, list(map(_answer, answers))))
    return sources


def _with_places(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"places": list(map(tuple, fields["places"]))}


def _answer(fields: dict[str, Any]) -> Answer:
    return Answer(**_with_places(fields))


def with_other_keys(sources: list[SourceExercises]) -> list[SourceExercises]:
    """Sets the answer of each exercise that a key in another file answers."""
    for key in (source for source in sources if source.loose_answers):
        from yat.extract.textbook.choices import take_choices  # few envs have such a key
        from yat.extract.textbook.joining import joined_across

        books = {source.stem: source.exercises for source in sources if source is not key}
        for exercise, answer in joined_across(books, key.loose_answers):
            exercise.answer = replace(answer, stem=key.stem, paged=key.paged)
            take_choices(exercise)
    return sources


def _publish(connection: Connection, env: str, source: SourceExercises, is_skim: bool) -> None:
    """An answer that was not read for certain is no key, but where it is printed is still known."""
    with connection.appender("exercises") as rows:
        for seq, exercise in enumerate(source.exercises):
            answer, stem = exercise.answer, source.stem
            rows.append_row(
                *(env, stem, location(stem, source.paged, exercise.page), exercise.chapter or None),
                exercise.number or None,
                BLOCK_GAP.join(filter(None, [exercise.instructions, exercise.question])),
                exercise.choices,
                None if is_skim else exercise.key,
                *(exercise.section or None, exercise.heading or None, exercise.reliable and not is_skim),
                answer
                and location(answer.stem or stem, answer.paged if answer.stem else source.paged, answer.places[0][0]),
                seq,
            )
