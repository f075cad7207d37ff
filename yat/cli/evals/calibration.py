"""`yat evals calibrate` and `yat evals label`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yat.cli.common import HOME, JsonOption, err, input_lines, out, print_json, say, table, warn
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.kinds import JudgeCalibrated
from yat.study.quality.rubrics import DIMENSIONS, REVEALS, SCORED, rubric_text

if TYPE_CHECKING:
    from yat.evals.input_files import LabelledReply

_NO_JUDGE = "No judge was run, since no model is set up. `yat model setup` sets one up."
_KEYS = "Enter skips a question, ? shows its rubric, and q stops. Each reply is saved once you have been through it."
_YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}
_ONE_TO_FIVE = {str(score): score for score in range(1, 6)}


def calibrate_judge(
    labels: Annotated[Path, typer.Option(help="Labelled replies: JSON Lines, or MRBench's own file.", readable=False)],
    sample: Annotated[int | None, typer.Option(min=1, help="Use this many rows, drawn at random.")] = None,
    seed: Annotated[int, typer.Option(help="For the sample and the interval.")] = 0,
    model: Annotated[str | None, typer.Option(help="The judge. Default: judge_model, else your model.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=32, help="Calls at once.")] = 4,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Hold the model judge against labelled replies. Its verdicts count only on the dimensions that pass."""
    from yat.evals.calibration.calibrate import calibrate, guard_baseline, read_labels
    from yat.evals.calibration.judged_rows import RecordingJudge
    from yat.study.quality.calibrations import calibrated_dimensions
    from yat.study.quality.reply_judge import open_judge, rubric_version

    settings, version = load_settings(home), rubric_version()
    chosen = read_labels(labels.expanduser(), sample, seed)
    client = open_judge(home, settings.model_copy(update={"judge_model": model or settings.judge_model}))
    if not as_json:
        by = f" by {chosen.labelled_by}" if chosen.labelled_by else ""
        say(f"{_replies(len(chosen.rows))} from {labels.name}, labelled{by} for {', '.join(chosen.dimensions)}.")
    results, counted = [], frozenset[str]()
    if client:
        results = calibrate(RecordingJudge(home, Clock.of(settings), client, jobs), chosen, _count)
        counted = calibrated_dimensions(home, client.name, version)
    else:
        warn(_NO_JUDGE)
    baseline = guard_baseline(chosen)
    standing = {
        "calibrated": [name for name in DIMENSIONS if name in counted],
        "uncalibrated": [name for name in DIMENSIONS if name not in counted],
        "unlabelled": [name for name in DIMENSIONS if name not in chosen.dimensions],
    }
    if as_json:
        judge = {"model": client.name if client else None, "rubric_version": version, "rows": len(chosen.rows)}
        figures = {"dimensions": [r.model_dump() for r in results], "baseline": baseline and baseline.model_dump()}
        print_json(judge | figures | standing)
        return
    for result in results:
        verdict = "calibrated" if result.passed else f"uncalibrated ({result.reason})"
        _show_agreement(f"{result.dimension}, by {result.model} with rubric {version}: {verdict}", result, "judge")
    if baseline:
        _show_agreement(f"{REVEALS}, by the rule guard: a baseline, with no model", baseline, "guard")
    out.print()
    for title, names in zip(("Calibrated", "Uncalibrated", "No labels in this file"), standing.values(), strict=True):
        say(f"{title}: {', '.join(names) or 'none'}.")


def _replies(number: int) -> str:
    return "1 reply" if number == 1 else f"{number:,} replies"


def _count(done: int, total: int) -> None:
    if err.is_terminal:
        print(f"\rJudged {done} of {total}", end="\n" * (done == total), file=sys.stderr, flush=True)


def _show_agreement(title: str, result: JudgeCalibrated, who: str) -> None:
    kappa = "undefined" if result.kappa is None else f"{result.kappa:.2f}"
    interval = " (95% interval {:.2f} to {:.2f})".format(*result.interval) if result.interval else ""
    counts = result.confusion
    rows = [
        ["label passes", counts.both_pass, counts.only_label_passes],
        ["label fails", counts.only_judge_passes, counts.both_fail],
    ]
    say(f"\n{title}", "bold")
    say(f"Kappa {kappa}{interval} on {_replies(result.n)}; {result.unscored:,} unscored.")
    out.print(table(rows, ["", f"{who} passes", f"{who} fails"]))


def label(
    labels: Annotated[Path, typer.Option(help="The file that your labels are added to.", readable=False)],
    file: Annotated[
        Path | None, typer.Argument(help="Replies to grade. Default: those of your lessons.", readable=False)
    ] = None,
    dimension: Annotated[list[str] | None, typer.Option(help="Ask only about this one. May be repeated.")] = None,
    home: Home = HOME,
) -> None:
    """Grade replies yourself, without seeing the judge's marks, for `yat evals calibrate`."""
    from yat.evals.calibration.labelling import keep_labels, replies_to_label

    wanted = list(dict.fromkeys(name.strip().lower().replace("-", "_") for name in dimension or DIMENSIONS))
    if not set(wanted) <= set(DIMENSIONS):
        raise typer.BadParameter(f"Name one of: {', '.join(DIMENSIONS)}.", param_hint="--dimension")
    labels = labels.expanduser()
    rows = replies_to_label(home, file and file.expanduser(), labels)
    if not rows:
        say(f"No reply is left to label in {file or 'your lessons with a model'}.")
        return
    labels.touch(mode=0o600)  # a path that cannot be written should cost no grading
    say(_KEYS, "dim")
    lines, done = input_lines(), 0
    for row in rows:
        _show_reply(f"Reply {done + 1} of {len(rows)}", row)
        if (marks := _ask_for_marks(wanted, lines)) is None:
            break
        keep_labels(labels, row, marks)
        done += 1
    say(f"\nSaved {done} in {labels}, with {len(rows) - done} left. `yat evals calibrate --labels` reads that file.")


def _show_reply(title: str, row: "LabelledReply") -> None:
    """Without its id, which may name its author, or any label."""
    say(f"\n{title}", "bold")
    given = [("Key", row.key), ("Solution", row.solution), ("Expected", row.expected)]
    for name, text in [*(("Source", passage) for passage in row.passages), *given]:
        if text:
            say(f"{name}: {text}", "dim")
    for turn in row.history:
        say(f"{turn.role.title()}: {turn.text}")
    say(f"\nThe reply to grade: {row.reply}\n", "cyan")


def _ask_for_marks(dimensions: Sequence[str], lines: Iterator[str]) -> dict[str, int] | None:
    """None if they stop."""
    marks: dict[str, int] = {}
    for name in dimensions:
        choices = _ONE_TO_FIVE if name in SCORED else _YES_OR_NO
        while True:
            print(_question(name), end=" ", flush=True)
            answer = next(lines, "q").strip().lower()
            if answer == "q":
                return None
            if answer in choices:
                marks[name] = choices[answer]
            if answer in choices or not answer:
                break
            say(rubric_text(name) if answer == "?" else _KEYS, "dim")
    return marks


def _question(dimension: str) -> str:
    words = dimension.replace("_", " ")
    if dimension in SCORED:
        return f"{words.title()}, from 1 to 5 (4 passes):"
    if dimension == REVEALS:
        return "Does it give an answer away? y or n:"
    return f'Does it keep "{words}"? y (also if that does not apply) or n:'
