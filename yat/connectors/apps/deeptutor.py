"""Runs DeepTutor's commands in a subprocess. yat never runs its `init`, and never writes its settings or API keys."""

import json
import os
import re
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from yat.connectors.apps.deeptutor_events import DeepTutorRun, read_run
from yat.errors import YatError
from yat.home.process_group import kill_group
from yat.home.settings import DeepTutorSettings
from yat.text.cleaning import one_line

HOME_VARIABLE = "DEEPTUTOR_HOME"
_BRIEF_SECONDS = 90  # it takes seconds just to start
_SILENCES = 10  # a run that keeps printing is stopped after this many times the longest silence
_NO_TELEMETRY = {
    "DEEPTUTOR_VERSION_CHECK_ENABLED": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
}
_PLAIN_OUTPUT = {"NO_COLOR": "1", "TTY_COMPATIBLE": "0", "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
# DeepTutor has its own interpreter and API keys.
_NOT_FOR_IT = re.compile(
    r"YAT_.*|PREFECT_.*AUTH_STRING|PYTHON(?:PATH|HOME)|ANTHROPIC_API_KEY|(?:GITHUB|GH|FIGMA|GOOGLE_DOCS)_TOKEN"
)


class Unavailable(YatError):
    """DeepTutor is switched off, not installed or not set up."""


class _CommandResult(NamedTuple):
    code: int | None  # None if it was stopped
    output: str
    complaint: str


@dataclass(frozen=True)
class DeepTutor:
    program: str
    home: Path
    settings: DeepTutorSettings

    def probe(self) -> None:
        """Raises Unavailable unless it answers. Some releases have no `--version`."""
        if self._call("--version").code == 0:
            return
        shown = self._call("config", "show")
        if shown.code != 0:
            raise Unavailable(f"`deeptutor config show` {_ending(shown)}.")
        if '"not_configured"' in shown.output:
            raise Unavailable(
                f"DeepTutor has no embedding model in {self.home}. Set it up with `deeptutor init`, and set "
                f"{HOME_VARIABLE} to the folder where you did."
            )

    def knowledge_bases(self) -> dict[str, dict[str, Any]]:
        output = self._need("kb", "list", "--format", "json")
        start = re.search(r"^\[\s*[{\]]", output, re.MULTILINE)
        try:
            return {row["name"]: row for row in json.JSONDecoder().raw_decode(output, start.start() if start else 0)[0]}
        except (ValueError, LookupError, TypeError):
            raise YatError("`deeptutor kb list` printed no list that yat can read.") from None

    def create(self, name: str, folder: Path) -> None:
        self._need("kb", "create", name, "--docs-dir", str(folder), seconds=self.settings.build_timeout_seconds)

    def delete(self, name: str) -> None:
        self._need("kb", "delete", name, "--force")

    def delete_run(self, session_id: str) -> None:
        ended = self._call("session", "delete", "--", session_id)
        if ended.code != 0 and "not found" not in ended.output:
            raise YatError(f"`deeptutor session delete` {_ending(ended)}.")

    def run(
        self, capability: str, message: str, knowledge_base: str | None, config: Mapping[str, object]
    ) -> DeepTutorRun:
        kb = ["--kb", knowledge_base] if knowledge_base else []
        configured = ["--config-json", json.dumps(config)] if config else []
        silence = self.settings.timeout_seconds
        arguments = ["run", capability, message.lstrip("- "), *kb, "--format", "json", *configured]
        ended = self._call(*arguments, seconds=silence * _SILENCES, silence=silence)
        run = read_run(ended.output)
        return run if ended.code == 0 else replace(run, fault=f"DeepTutor's run {_ending(ended, whole=False)}.")

    def _need(self, *arguments: str, seconds: float = _BRIEF_SECONDS) -> str:
        ended = self._call(*arguments, seconds=seconds)
        if ended.code != 0:
            raise YatError(f"`deeptutor {' '.join(arguments[:2])}` {_ending(ended)}.")
        return ended.output

    def _call(self, *arguments: str, seconds: float = _BRIEF_SECONDS, silence: float | None = None) -> _CommandResult:
        inherited = {name: value for name, value in os.environ.items() if not _NOT_FOR_IT.fullmatch(name)}
        # A build stays in its flow's process group, so that it ends when the flow is killed.
        has_own_group = silence is not None
        with TemporaryFile() as output, TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    [self.program, *arguments],
                    cwd=self.home,
                    env=_NO_TELEMETRY | inherited | _PLAIN_OUTPUT | {HOME_VARIABLE: str(self.home)},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=errors,
                    start_new_session=has_own_group,
                )
            except OSError as error:
                raise Unavailable(f"DeepTutor could not be started ({error.strerror}: {error.filename}).") from None
            try:
                code = _wait(process, output, seconds, silence or seconds)
            finally:
                kill_group(process.pid) if has_own_group else process.kill()
                process.wait()
            return _CommandResult(code, _text_in(output), _text_in(errors))


def is_ready(listed: Mapping[str, Mapping[str, Any]], name: str) -> bool:
    return listed.get(name, {}).get("status") == "ready"


def _wait(process: subprocess.Popen[bytes], output: IO[bytes], seconds: float, silence: float) -> int | None:
    start = heard = time.monotonic()
    size = 0
    while (now := time.monotonic()) < min(start + seconds, heard + silence):
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.1)
        if (grown := os.fstat(output.fileno()).st_size) > size:
            size, heard = grown, now
    return None


def _text_in(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _ending(ended: _CommandResult, *, whole: bool = True) -> str:
    """A run's output may hold a quiz's answers, so only its error stream is quoted."""
    if ended.code is None:
        return "hung, and was stopped"
    said = one_line((ended.output if whole else "") or ended.complaint)
    return f"ended with exit code {ended.code}" + f" ({'…' * (len(said) > 240)}{said[-240:]})" * bool(said)
