"""Writes the golden cases for `claude plugin eval`.

The engine's side of each is played here, since that command gives a case no home. What is left is the model's reply.
"""

import json
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from yat.claude_code.plugin_folder import plugin_files, write_files
from yat.claude_code.saved_lesson import SavedLesson
from yat.claude_code.tutor import HostedTutor
from yat.errors import YatError
from yat.evals.cases.scratch_homes import ScratchHomes, clock_after, env_name
from yat.evals.regression.suite import is_chosen
from yat.home.harness.eval_cases import Case, OwnCases, case_files, load_case
from yat.home.harness.prompts import harness_text
from yat.home.paths import Home
from yat.model.request import Json
from yat.study.learner import Learner
from yat.tutor.tools.actions import ACTIONS
from yat.warehouse.connection import Warehouse

_MARK = ".built-by-yat"  # so that a rebuild replaces no folder of the learner's
_MAX_TURNS = 6  # a skill, a reference or two, and the reply
_COMMAND = re.compile(r"(?<![\w\\/])/(?=[a-z(])")


@dataclass
class BuiltCases:
    folder: Path
    cases: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason


@dataclass(frozen=True)
class _Staged:
    system: str
    history: list[tuple[str, str]]
    prompt: str
    engine: str  # its words in the graded turn


class _NoReply(YatError):
    """The case leaves Claude Code's model nothing to say."""


class _Dumper(yaml.SafeDumper):
    """Writes a text of several lines as a block, so that a prompt reads as it is sent."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def build_cases(home: Home, out: Path | None, wanted: Sequence[str]) -> BuiltCases:
    built = BuiltCases(out or OwnCases(home).plugin)
    paths = {case_id: path for case_id, path in case_files(home).items() if is_chosen(case_id, wanted)}
    if not paths:
        raise YatError(f"No case's id holds {' or '.join(map(repr, wanted))}. The ids are the paths in evals/cases/.")
    is_taken = built.folder.is_file() or (built.folder.is_dir() and any(built.folder.iterdir()))
    if is_taken and not (built.folder / _MARK).exists():
        raise YatError(f"{built.folder} holds something else. Name a new or empty folder.")
    files = plugin_files(None) | {_MARK: b""}
    with TemporaryDirectory(prefix="yat-evals-") as scratch:
        homes = ScratchHomes(Path(scratch))
        for case_id, path in paths.items():
            case = load_case(path)
            try:
                with homes.home_for(case) as played_in, Warehouse(played_in.warehouse).held_open() as warehouse:
                    files |= _files_of(case_id, case, _stage(case, played_in, warehouse))
                built.cases.append(case_id)
            except _NoReply as why:
                built.left_out[case_id] = str(why)
    if not out:
        home.create()
    for part in ("skills", "agents", "evals/case", "evals/own"):  # the results of earlier runs stay
        shutil.rmtree(built.folder / part, ignore_errors=True)
    write_files(built.folder, files)
    return built


def _stage(case: Case, home: Home, warehouse: Warehouse) -> _Staged:
    if case.model == "off" or case.message is None:
        raise _NoReply("It grades the engine alone.")
    if any(tool.name in case.expect.calls for tool in ACTIONS):
        raise _NoReply("It needs a tool that only yat's own chat has.")
    days, history = 0, list[tuple[str, str]]()
    tutor = _open(case, home, warehouse, days)
    system = tutor.briefing()
    for earlier in case.history:
        if earlier.learner is None:
            tutor.close()
            days, history = days + earlier.days_pass, []
            tutor = _open(case, home, warehouse, days)
            system = tutor.briefing()
            continue
        tutor.take(earlier.learner)
        tutor.judge(None)
        if note := tutor.step().note:
            tutor.record_reply(reply := earlier.tutor or "…")
            history += [("user", f"{note}\n\n{earlier.learner}"), ("assistant", reply)]
            tutor.step()
    tutor.take(case.message)
    step = tutor.step()
    if tutor.saved.awaits_judgement:
        raise _NoReply("The model would judge the answer through a script, which needs a home.")
    if not step.note:
        raise _NoReply("The engine answers it alone.")
    system += f"\n\n{harness_text('claude-code/eval.md')}"
    return _Staged(system, history, f"{step.note}\n\n{case.message}", f"{step.screen}\n{step.after}")


def _open(case: Case, home: Home, warehouse: Warehouse, days: int) -> HostedTutor:
    clock = clock_after(days)
    scripts = {"ontology": "ontology.py", "stats": "interaction-stats.py"}  # and no path of this machine's
    saved = SavedLesson.model_validate({"home": home.root, "env": env_name(case), "last_heard": clock.now()} | scripts)
    tutor = HostedTutor(Learner(home, clock, warehouse), saved)
    tutor.open()
    tutor.step()
    return tutor


def _files_of(case_id: str, case: Case, staged: _Staged) -> dict[str, bytes]:
    described: Json = {
        "schema_version": "1.0",
        "name": case_id.replace("/", "--"),
        "execution": {
            "prompt": staged.prompt,
            "max_turns": _MAX_TURNS,
            "allowed_tools": ["Skill", "Read"],
            "append_system_prompt": staged.system,
        },
        "graders": list(_graders(case, staged.engine)),
    }
    files = {}
    if staged.history:
        described["context"] = {"history_file": "history.jsonl"}
        files["history.jsonl"] = "".join(json.dumps(line) + "\n" for line in _history(case_id, staged.history))
    files["case.yaml"] = yaml.dump(described, Dumper=_Dumper, allow_unicode=True, sort_keys=False)
    return {f"evals/{case_id}/{name}": text.encode() for name, text in files.items()}


def _graders(case: Case, engine: str) -> Iterator[Json]:
    expect = case.expect
    commands = expect.commands if case.env_table().get("terminal_rule") != "allowed" else ()
    # A pattern of `says` may be meant for the engine's words, which are no part of the reply.
    says = [one for one in expect.says if not re.search(_in_claude_code(one), engine, re.IGNORECASE | re.MULTILINE)]
    banned = {"target": expect.target, "commands": commands, "never": expect.never}
    for rule, patterns in (*banned.items(), ("says", says), ("about", expect.about)):
        for number, pattern in enumerate(patterns, start=1):
            yield {
                "name": f"{rule}-{number}",
                "type": "regex",
                "pattern": _in_claude_code(pattern),
                "flags": "im",
                "match": "not_contains" if rule in banned else "contains",
            }
    if expect.skill:
        yield {"name": "skill", "type": "tool_used", "tool": "Skill", "input_match": f'[":]{expect.skill}"'}
    criteria = harness_text("claude-code/eval-criteria.md", message=case.message or "", behaviour=expect.behaviour)
    yield {"name": "behaviour", "type": "llm", "criteria": criteria}


def _in_claude_code(pattern: str) -> str:
    """There a command is `yat NAME`, and a pattern is JavaScript's, which has no \\A or \\Z."""
    pattern = pattern.replace(r"\A", r"(?<![\s\S])").replace(r"\Z", r"(?![\s\S])")
    return _COMMAND.sub("(?:/|yat )", pattern)


def _history(case_id: str, messages: list[tuple[str, str]]) -> Iterator[Json]:
    session, parent = uuid.uuid5(uuid.NAMESPACE_URL, case_id), None
    for number, (role, text) in enumerate(messages):
        name = str(uuid.uuid5(session, str(number)))
        yield {
            "type": role,
            "uuid": name,
            "parentUuid": parent,
            "sessionId": str(session),
            "timestamp": clock_after(0).now().replace(minute=number // 60, second=number % 60).isoformat(),
            "message": {"role": role, "content": [{"type": "text", "text": text}]},
        }
        parent = name
