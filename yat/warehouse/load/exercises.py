"""Stores each source's exercises, and gives them the answers that another source of the env has."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from yat.extract.document import BLOCK_GAP, Answer, Arrival, Document, Exercise, PaperKind, location
from yat.extract.roles import split_number
from yat.records.kinds import SourceAdded
from yat.rules.papers.matching import Taught, matched
from yat.warehouse.connection import Connection
from yat.warehouse.load.section_texts import teaching_sections

FOUND = """SELECT stem, paged, found, placed FROM internal.exercises JOIN sources USING (env, stem)
           WHERE env = ? ORDER BY stem"""
_DEPENDENT = "SELECT bool_or(has_loose_answers), bool_or(is_paper) FROM internal.exercises WHERE env = ?"
_Answered = tuple[tuple[str, ...], ...]


@dataclass
class SourceExercises:
    stem: str
    paged: bool
    exercises: list[Exercise]
    loose_answers: list[Answer]
    paper: PaperKind | None = None
    path: str = ""  # as the learner has it: its folder, and its name with no ending
    cover: str = ""
    with_figures: list[int] = field(default_factory=list)  # the places in `exercises` of a paper's that have one
    checksum: str = ""
    taught: list[Taught | None] = field(default_factory=list)  # for each question of a paper
    answered: int = 0  # how many of its loose answers have ever been given to a paper's questions


def store_exercises(
    connection: Connection,
    env: str,
    sources: Sequence[tuple[SourceAdded, Document]],
    arrivals: Mapping[str, Arrival],
    *,
    has_lost_key: bool = False,
) -> None:
    """To be called after any change to the env's sources, with those that were read. `arrivals` is by stem."""
    having = [(source, one) for source, one in sources if one.exercises or one.loose_answers]
    with connection.appender("internal.exercises") as rows:
        for source, one in having:
            about = [one.paper, _path_of(source), one.cover, _with_figures(one) if one.paper else [], source.sha256]
            found = json.dumps([list(map(asdict, one.exercises)), list(map(asdict, one.loose_answers)), *about])
            kinds = bool(one.loose_answers), one.paper == "questions"
            rows.append_row(env, source.stem, found, *kinds, json.dumps(source.answered), None)
    [(has_keys, has_papers)] = connection.execute(_DEPENDENT, [env]).fetchall()
    if has_papers or has_lost_key or (has_keys and having):
        _join_again(connection, env, arrivals)
    elif having:
        own = [(SourceExercises(s.stem, one.paged, one.exercises, []), one.skimmed) for s, one in having]
        _publish(connection, env, own)


def _path_of(source: SourceAdded) -> str:
    given = PurePosixPath((source.origin or source.file).replace("\\", "/"))
    return f"{given.parent.name}/{source.name or (source.stem if '://' in (source.origin or '') else given.stem)}"


def _with_figures(paper: Document) -> list[int]:
    figures = {
        (page.number, at) for page in paper.pages for at, block in enumerate(page.blocks) if block.kind == "figure"
    }
    return [at for at, exercise in enumerate(paper.exercises) if not figures.isdisjoint(exercise.places)]


def has_loose_answers(connection: Connection, env: str) -> bool:
    return bool(connection.execute(_DEPENDENT, [env]).fetchall()[0][0])


def answered_by_keys(connection: Connection, env: str) -> dict[str, _Answered]:
    """By stem, what the record of each key or paper should say of the questions that it has answered."""
    query = """SELECT stem, answered FROM internal.exercises
               WHERE env = ? AND (has_loose_answers OR is_paper) ORDER BY stem"""
    return {stem: tuple(map(tuple, json.loads(some))) for stem, some in connection.execute(query, [env]).fetchall()}


def _join_again(connection: Connection, env: str, arrivals: Mapping[str, Arrival]) -> None:
    """After a change to an env that has a paper, or that has or had a key in a file of its own."""
    sources = stored_exercises((*row[:3], None) for row in connection.execute(FOUND, [env]).fetchall())
    keys, answered = [source for source in sources if source.loose_answers], answered_by_keys(connection, env)
    if papers := [source for source in sources if source.paper == "questions"]:
        answered = _answer_papers(papers, keys, answered, arrivals)
        places = iter(matched([one for paper in papers for one in paper.exercises], teaching_sections(connection, env)))
        for paper in papers:
            paper.taught = [next(places) for _ in paper.exercises]
    placed = {one.stem: json.dumps([list(map(asdict, one.exercises)), one.taught]) for one in papers}
    for key in keys:
        key.answered = len(answered[key.stem])
        placed[key.stem] = str(key.answered)
    for column, values in (("placed", placed), ("answered", {stem: json.dumps(one) for stem, one in answered.items()})):
        connection.execute(
            f"""UPDATE internal.exercises SET {column} = ($2::VARCHAR[])[list_position($3::VARCHAR[], stem)]
                WHERE env = $1 AND (is_paper OR has_loose_answers)""",
            [env, list(values.values()), list(values)],
        )
    connection.execute("DELETE FROM exercises WHERE env = ?", [env])
    query = "SELECT stem FROM internal.source_files WHERE env = ? AND skimmed"
    skims = {stem for (stem,) in connection.execute(query, [env]).fetchall()}

    def is_skim(source: SourceExercises) -> bool:
        return source.stem in skims or any(one.answer and one.answer.stem in skims for one in source.exercises)

    _publish(connection, env, [(source, is_skim(source)) for source in with_other_keys(sources)])


def _answer_papers(
    papers: Sequence[SourceExercises],
    keys: Sequence[SourceExercises],
    answered: Mapping[str, _Answered],
    arrivals: Mapping[str, Arrival],
) -> dict[str, _Answered]:
    """Returns what each key and each paper has answered by now."""
    from yat.extract.papers.answer_files import PaperFile, answers_for  # a lesson opens without their patterns
    from yat.extract.papers.memory import Joined, outdated_in
    from yat.extract.textbook.choices import take_choices

    def file_of(one: SourceExercises) -> PaperFile:
        past = [Joined(*joined) for joined in answered.get(one.stem, ())]
        return PaperFile(
            one.path, one.cover, one.exercises, one.loose_answers, one.checksum, arrivals.get(one.stem), past
        )

    own: dict[str, _Answered] = {}
    for paper in papers:
        outdated, past = outdated_in(file_of(paper).past, paper.exercises, paper.checksum)
        own[paper.stem] = tuple(past)
        for exercise in outdated:
            exercise.answer = None
    files = {file_of(key): key for key in keys}
    for file, pairs in answers_for(list(map(file_of, papers)), list(files)):
        key = files[file]
        for exercise, answer in pairs:
            exercise.answer = exercise.answer or replace(answer, stem=key.stem, paged=key.paged)
            take_choices(exercise)
    return own | {key.stem: tuple(file.past) for file, key in files.items()}


def stored_exercises(rows: Iterable[tuple[Any, ...]]) -> list[SourceExercises]:
    """From the rows of `FOUND`."""
    sources = []
    for stem, paged, found, placed in rows:
        exercises, answers, *about = json.loads(found)
        answered = int(placed) if placed and placed.isdecimal() else 0
        exercises, taught = json.loads(placed) if placed and not placed.isdecimal() else (exercises, [])
        own = [
            replace(Exercise(**_with_places(one)), answer=one["answer"] and _answer(one["answer"])) for one in exercises
        ]
        source = SourceExercises(stem, paged, own, list(map(_answer, answers)), *about)
        source.taught, source.answered = [one and Taught(*one) for one in taught], answered
        sources.append(source)
    return sources


def _with_places(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"places": list(map(tuple, fields["places"]))}


def _answer(fields: dict[str, Any]) -> Answer:
    return Answer(**_with_places(fields))


def with_other_keys(sources: list[SourceExercises]) -> list[SourceExercises]:
    """Sets the answer of each exercise of a book that a key in another file answers."""
    books = {source.stem: source.exercises for source in sources if not source.paper}
    has_papers = any(source.paper == "questions" for source in sources)
    for key in (source for source in sources if source.loose_answers and not source.answered):
        from yat.extract.papers.answer_files import PaperFile  # few envs have such a key
        from yat.extract.textbook.choices import take_choices
        from yat.extract.textbook.joining import joined_across

        others = {stem: exercises for stem, exercises in books.items() if stem != key.stem}
        may_be = bool(key.paper) and (has_papers or PaperFile(key.path, key.cover).names_a_paper)
        for exercise, answer in joined_across(others, key.loose_answers, may_be_a_papers=may_be):
            exercise.answer = replace(answer, stem=key.stem, paged=key.paged)
            take_choices(exercise)
    return sources


def _publish(connection: Connection, env: str, sources: Iterable[tuple[SourceExercises, bool]]) -> None:
    """Each with whether it is a skim. An answer that was not read for certain is no key, but its place is known."""
    with connection.appender("exercises") as rows:
        for source, is_skim in sources:
            for seq, exercise in enumerate(source.exercises):
                answer, stem, taught = exercise.answer, source.stem, source.taught[seq] if source.taught else None
                chapter = taught.chapter_number or taught.chapter if taught else exercise.chapter
                section = split_number(taught.section)[0] if taught else exercise.section
                rows.append_row(
                    *(env, stem, location(stem, source.paged, exercise.page), chapter or None),
                    exercise.number or None,
                    BLOCK_GAP.join(filter(None, [exercise.instructions, exercise.question])),
                    exercise.choices,
                    None if is_skim else exercise.key,
                    *(section or None, exercise.heading or None, exercise.reliable and not is_skim),
                    answer
                    and location(
                        answer.stem or stem, answer.paged if answer.stem else source.paged, answer.places[0][0]
                    ),
                    *(seq, bool(source.paper), exercise.marks or None),
                    taught and location(taught.stem, taught.paged, taught.page),
                    taught and (taught.section or taught.chapter),
                )
