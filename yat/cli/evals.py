"""`yat evals`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yat.cli.common import HomeOption, JsonOption, print_json, say

if TYPE_CHECKING:
    from yat.evals.scores import Share

app = typer.Typer(help="Measure the grader and the guard on a file of rows. No model is called.", no_args_is_help=True)

RowsArgument = Annotated[Path, typer.Argument(help="JSON Lines, a row on each line.", readable=False)]


@app.command()
def grade(file: RowsArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Grade rows of `{id, question, keys, answer, label}` by rule."""
    from yat.evals.rows import ShortAnswer, read_rows
    from yat.evals.scores import ruling_on, score_grading

    rows = read_rows(file.expanduser(), ShortAnswer)
    if as_json:
        for row in rows:
            print_json({"id": row.id, "verdict": ruling_on(row)})
    else:
        _summarise(score_grading(rows))


@app.command()
def guard(file: RowsArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Check rows of `{id, history, key, solution, reply, labels}` against the guard's rules."""
    from yat.evals.rows import TutorReply, read_rows
    from yat.evals.scores import rules_broken_by, score_guard

    rows = read_rows(file.expanduser(), TutorReply)
    if as_json:
        for row in rows:
            print_json({"id": row.id, "violations": rules_broken_by(row)})
    else:
        _summarise(score_guard(rows))


def _summarise(shares: "dict[str, Share]") -> None:
    for name, share in shares.items():
        if share.total:
            say(f"{name}: {share.count:,} of {share.total:,} ({share.count / share.total:.1%})")
