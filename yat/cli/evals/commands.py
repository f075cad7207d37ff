"""`yat evals`: its commands, and those that score the grader, the guard, lookup and reading on labelled rows."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yat.cli.chat import claude_code
from yat.cli.common import HomeOption, JsonOption, env_of, home_of, out, print_json, say, table, warn
from yat.cli.evals import calibration, harvest, regression_check
from yat.errors import YatError
from yat.extract.extras import pip_install

if TYPE_CHECKING:
    from yat.evals.scores import Share

app = typer.Typer(
    help="Know when the tutor got worse: golden cases, the judge, and labelled rows.", no_args_is_help=True
)
for command in (regression_check.run, harvest.harvest, harvest.accept):
    app.command()(command)
app.command("calibrate")(calibration.calibrate_judge)
app.command()(calibration.label)
app.command()(claude_code.build)

RowsArgument = Annotated[Path, typer.Argument(help="JSON Lines, a row on each line.", readable=False)]


@app.command()
def grade(
    context: typer.Context,
    file: RowsArgument,
    env: Annotated[str | None, typer.Option(help="The subject whose books supply synonyms and other terms.")] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Grade rows of `{id, question, keys, answer, label}` by rule."""
    from yat.evals.input_files import ShortAnswer, read_rows
    from yat.evals.scores import ruling_on, score_grading
    from yat.rules.grading.terms.vocabulary import NO_VOCABULARY
    from yat.study.learner import Learner
    from yat.study.study import Study

    rows, vocabulary = read_rows(file.expanduser(), ShortAnswer), NO_VOCABULARY
    if env is not None:
        found = home_of(context, home)
        vocabulary = Study(Learner.load(found), env_of(found, env)).course.vocabulary
    rulings = [ruling_on(row, vocabulary) for row in rows]
    if as_json:
        for row, ruling in zip(rows, rulings, strict=True):
            print_json({"id": row.id, "verdict": ruling})
    else:
        _summarise(score_grading(rows, rulings))


@app.command()
def guard(file: RowsArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Check rows of `{id, history, key, solution, reply, labels}` against the guard's rules."""
    from yat.evals.input_files import TutorReply, read_rows
    from yat.evals.scores import rules_broken_by, score_guard

    rows = read_rows(file.expanduser(), TutorReply)
    if as_json:
        for row in rows:
            print_json({"id": row.id, "violations": rules_broken_by(row)})
    else:
        _summarise(score_guard(rows))


@app.command()
def lookup(
    folder: Annotated[
        Path, typer.Argument(help="Holds NAME.queries.jsonl files and their sources.", readable=False)
    ] = Path(),
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score lookup on rows of `{query, relevant}` by nDCG@10, beside bm25s."""
    from yat.evals.lookup.baseline import is_installed
    from yat.evals.lookup.query_sets import read_sets
    from yat.evals.lookup.scoring import evaluate

    sets = read_sets(folder.expanduser())
    if not is_installed():
        warn(f"bm25s is missing, so there is no baseline. Get it: {pip_install('bm25s')}")
    results = [evaluate(queries) for queries in sets]
    if as_json:
        print_json([asdict(result) for result in results])
        return
    rows = []
    for result in results:
        sides = (result.yat, result.bm25s)
        scores = [f"{side.ndcg:.3f}" if side else "-" for side in sides]
        times = [f"{side.median_ms:.1f}" if side else "-" for side in sides]
        rows.append([result.name, f"{result.queries:,}", *scores, *times])
    out.print(table(rows, ["set", "queries", "yat nDCG@10", "bm25s", "yat median ms", "bm25s"]))


@app.command()
def book(
    file: Annotated[Path, typer.Argument(help="A textbook, in any format that yat reads.", readable=False)],
    truth: RowsArgument,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read a book, and score its exercises and keys against rows of `{chapter, number, question, key}`."""
    from yat.evals.book import score_book
    from yat.evals.input_files import PrintedExercise, read_rows
    from yat.evals.scores import Share
    from yat.extract.readers import extract

    listed = read_rows(truth.expanduser(), PrintedExercise)
    try:
        read = extract(file.expanduser()).exercises
    except YatError as error:
        raise YatError(f"Could not read {file}: {error}") from None
    score, faults = score_book(read, listed)
    if as_json:
        print_json(score._asdict())
        return
    for fault in faults:
        say(fault, "dim")
    _summarise(
        {
            "Exercises found": Share(score.found, score.exercises),
            "Answers joined": Share(score.joined, score.answers),
            "Of those, wrong": Share(score.wrong, score.joined),
        }
    )
    say(f"Exercises read that are not in the list: {len(read) - score.found:,}")


def _summarise(shares: "dict[str, Share]") -> None:
    for name, share in shares.items():
        if share.total:
            say(f"{name}: {share.count:,} of {share.total:,} ({share.count / share.total:.1%})")
