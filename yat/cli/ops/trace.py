"""`yat trace`: list a lesson's turns, or show what the model was given in one."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from yat.cli.common import HOME, JsonOption, out, print_json, say, table
from yat.cli.study.reporting import load_learner
from yat.errors import YatError
from yat.home.env.env_file import load_env
from yat.home.paths import Home
from yat.study.lesson import Lesson
from yat.study.quality import trace_reports
from yat.study.quality.trace_reports import Report
from yat.study.quality.traces import trace_files
from yat.text.tokens import shorten

_TURN_DIGITS = 4  # a lesson's id has twenty


def trace(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LESSON] [TURN]", help="Default: the latest lesson. `all` lists the lessons."),
    ] = None,
    env: Annotated[str | None, typer.Option("--env", help="Only this subject's lessons.")] = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """List a lesson's turns, or show exactly what the tutor was given in one."""
    learner, given = load_learner(context, home), list(words or ())
    number = int(given.pop()) if given and given[-1].isdecimal() and len(given[-1]) <= _TURN_DIGITS else None
    if given[1:]:
        raise typer.BadParameter("Write it as: yat trace [LESSON] [TURN]")
    paths = trace_files(learner.home, load_env(learner.home, env).name if env else None)
    if given == ["all"]:
        _list(trace_reports.lessons(paths), ["lesson", "env", "day", "turns"], as_json)
        return
    path = _lesson(paths, "".join(given))
    now = Lesson(learner, load_env(learner.home, path.parent.name), "")
    now.need_open_book("looking back")
    if number is None:
        rows = [_summary(turn) for turn in trace_reports.turns(now, path)]
        _list(rows, ["turn", "capability", "message", "calls", "marks"], as_json)
        if not as_json:
            say(f"`yat trace {path.stem} TURN` shows what one was given.", "dim")
    else:
        (print_json if as_json else _show)(trace_reports.turn(now, path, number))


def _lesson(paths: list[Path], wanted: str) -> Path:
    matches = [path for path in paths if path.stem.startswith(wanted)]
    if not matches:
        raise YatError(f"No lesson {f'{wanted!r} ' * bool(wanted)}has a trace. `yat trace all` lists those that do.")
    return matches[-1]


def _summary(turn: Report) -> Report:
    marks = [mark for outcome in turn["outcomes"] if (mark := _mark(outcome))]
    return {name: turn[name] for name in ("lesson", "env", "turn", "capability")} | {
        "message": shorten(" / ".join(turn["messages"]), 60),
        "calls": len(turn["calls"]),
        "marks": ", ".join(marks),
    }


def _mark(outcome: Report) -> str:
    match outcome["kind"]:
        case "guard_blocked":
            return f"blocked: {' '.join(outcome['rules'])}"
        case "reply_rated":
            return f"/{outcome['rating']} {outcome['reason']}".strip()
        case "reply_judged" if outcome["score"] is None:
            return "unscored"
        case "reply_judged":
            return f"judged {outcome['score']:.2f}" + " (uncalibrated)" * (not outcome["calibrated"])
        case "command_run":
            return f"ran {outcome['command']}"
    return ""


def _list(rows: list[Report], columns: list[str], as_json: bool) -> None:
    if as_json:
        print_json(rows)
    else:
        out.print(table([[row[column] for column in columns] for row in rows], columns))


def _show(turn: Report) -> None:
    say(f"Turn {turn['turn']} of lesson {turn['lesson']} in {turn['env']}, {turn['day']}: {turn['capability']}", "bold")
    if turn["masked"]:
        say("The answer to a question that is still open shows as a gap.", "yellow")
    for message in turn["messages"]:
        _part("You said", message)
    for name, text in turn["context"].items():
        _part(f"Context: {name}", text or "-")
    before: Report = {}
    for number, call in enumerate(turn["calls"], start=1):
        say(f"\nCall {number}: {call['purpose']}, {call['model']}, prompt {call['prompt_version']}", "bold")
        _show_call(call, before)
        before = call
    if turn["steps"]:
        _part("Steps", "; ".join(" + ".join(labels) or "nothing" for labels in turn["steps"]))
    for outcome in turn["outcomes"]:
        _part(_mark(outcome) or f"{outcome['model'] or 'The engine'} said", outcome.get("text", ""))


def _show_call(call: Report, before: Report) -> None:
    """Without what the call before it has just shown."""
    if call["system"] != before.get("system"):
        _part("System", call["system"])
    for tool in call["tools"] if call["tools"] != before.get("tools") else ():
        _part(f"Tool {tool['name']}", f"{tool['description']}\n{json.dumps(tool['input_schema'])}")
    shown = before.get("messages", [])
    for message in call["messages"][len(shown) if call["messages"][: len(shown)] == shown else 0 :]:
        _part(message["role"].capitalize(), "\n".join(map(_block, message["content"])))


def _block(block: dict[str, Any]) -> str:
    return block["text"] if block["type"] == "text" else json.dumps(block, ensure_ascii=False)


def _part(title: str, text: str) -> None:
    say(f"\n── {title}", "cyan")
    if text:
        say(text)
