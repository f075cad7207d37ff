"""The retro-reflector: asks a model for a patch to the harness for each open item of the queue. It applies none."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from yat.errors import YatError
from yat.home.harness.prompts import harness_layers, harness_paths, harness_text, prompt_version
from yat.home.harness.skills import is_file_in
from yat.home.settings import load_settings
from yat.model.client import ModelClient
from yat.model.refusals import Temporary
from yat.model.request import (
    JSON_TOKENS,
    Incomplete,
    Json,
    ModelError,
    Request,
    Unusable,
    is_general,
    json_in,
    text_in,
    user_message,
)
from yat.pipeline.run_ledger import Run
from yat.records.kinds import ModelAnswered
from yat.records.record import Record
from yat.retro.files import RetroFiles, retro_files
from yat.retro.history import all_records
from yat.retro.reflector_proposals import Linter, Proposal, Reflection, write_proposal
from yat.rules.retro.improvement_queue import QueueItem, items_in
from yat.rules.retro.patches import as_shown, edited
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.model_calls.retry_limit import first_failure
from yat.text.tokens import counted, shorten
from yat.warehouse.connection import Warehouse

PURPOSE = "retro-reflector"
ITEMS_A_DAY = 5  # more than anyone reviews at once, and a bound on what a retro costs
_ATTEMPTS = 2
_EVIDENCE_RECORDS = 20
_RECORD_CHARS = 1500
_PROMPTS = ("system-prompt/", "guardrails/", "tool-guidance/", "agents/")
_PLAIN_NAME = re.compile(r"[\w./-]+", re.ASCII)  # git would want any other quoted


def draft_proposals(run: Run, lint: Linter) -> Temporary | None:
    """Returns the model's failure, if it stopped at one that may pass."""
    with retro_files(run.home) as files:
        drafted = files.handled("drafted")
        items = {item.id: item for item in items_in(files.read_queue()) if item.is_open and item.id not in drafted}
        reflector = _Reflector(run, files, lint) if items else None
        outcome = reflector.draft(list(items.values())) if reflector else "no item is waiting"
    run.report.summary.append(f"reflector: {outcome}")
    return reflector.outage if reflector else None


class _Reflector:
    def __init__(self, run: Run, files: RetroFiles, lint: Linter) -> None:
        self._run, self._files, self._lint = run, files, lint
        self.outage: Temporary | None = None
        self._records = {record.id: record for record in all_records(run.home)}
        answers = [(r.day, r.data) for r in self._records.values() if isinstance(r.data, ModelAnswered)]
        self._paid = {answer.key: answer.text for _, answer in answers if answer.purpose == PURPOSE}
        self._answered = {answer.key for _, answer in answers}
        self._allowance = ITEMS_A_DAY - sum(day == run.clock.today() and a.purpose == PURPOSE for day, a in answers)

    def draft(self, items: Sequence[QueueItem]) -> str:
        run = self._run
        learner = Learner(run.home, run.clock, Warehouse(run.home.warehouse))
        client = open_model(learner, load_settings(run.home), run.report.warnings)
        if not client:
            return f"drafting was skipped, since there is no model; {counted(len(items), 'item')} waiting"
        chosen = [item for item in items if _key(item) in self._paid]
        chosen += [item for item in items if item not in chosen][: max(0, self._allowance)]
        pages: list[Path | None] = []
        for item in chosen:
            try:
                pages.append(self._draft(client, item))
            except ModelError as error:
                run.report.warnings.append(f"{error} The reflector goes on from there at the next retro.")
                if is_general(error):
                    self.outage = error if isinstance(error, Temporary) else None
                    break
        written, waiting = sum(map(bool, pages)), len(items) - len(pages)
        outcome = counted(written, "proposal") + f" in {self._files.proposals}" * bool(written)
        return outcome + f"; {counted(waiting, 'item')} left for a later retro" * bool(waiting)

    def _draft(self, client: ModelClient, item: QueueItem) -> Path | None:
        evidence, texts = self._evidence(item), dict(_editable(item))
        fault = None
        if (reply := self._paid.get(_key(item))) is None:
            try:
                reply = self._ask(client, _task(item, evidence, texts), texts)
            except (Unusable, Incomplete) as error:
                if not isinstance(error, Unusable) and (note := first_failure(_key(item))).key not in self._answered:
                    self._run.journal.append(note)
                    raise
                reply, fault = "", str(error).rstrip(".")
            # Even one that is of no use, so that the item is not paid for again.
            answer = ModelAnswered(purpose=PURPOSE, key=_key(item), text=reply)
            self._run.journal.append(answer, cites=[record.id for record in evidence])
        page = None
        if fault := fault or _fault_in(reply, texts):
            warning = f"The reflector's reply on item {item.id} could not be used ({fault}). To try again, add it anew."
            self._run.report.warnings.append(warning)
        else:
            page = self._files.proposals / f"{self._run.clock.today()}-{item.id}.md"
            proposal = Proposal(item, evidence, Reflection.model_validate_json(reply))
            write_proposal(self._run.home, page, proposal, texts, self._lint)
        self._files.mark("drafted", [item.id])
        return page

    def _evidence(self, item: QueueItem) -> list[Record]:
        """With what they cite in turn: a verdict means little without its question and its answer."""
        named = [self._records[name] for name in item.evidence if name in self._records]
        ids = dict.fromkeys(name for record in named for name in (*record.cites[:2], record.id))
        return [self._records[name] for name in ids if name in self._records][-_EVIDENCE_RECORDS:]

    def _ask(self, client: ModelClient, task: Json, texts: Mapping[str, str]) -> str:
        """The last reply, usable or not. The calls belong to no env, so they are traced in the run."""
        system = harness_text("agents/retro-reflector.md", schema=json.dumps(Reflection.model_json_schema()))
        messages = [user_message(json.dumps(task, ensure_ascii=False))]
        for _ in range(_ATTEMPTS):
            request = Request(PURPOSE, prompt_version(), system, messages, [], max_tokens=JSON_TOKENS, one_off=True)
            blocks = client.stream(request, lambda text: None, self._run.journal.append)
            reply = json_in(text_in(blocks))
            if not (fault := _fault_in(reply, texts)):
                break
            repair = user_message(harness_text("agents/repair.md", fault=fault))
            messages += [{"role": "assistant", "content": blocks}, repair]
        return reply


def _key(item: QueueItem) -> str:
    """Not by prompt version: applying one proposal changes that, and must not reopen the others."""
    return f"{PURPOSE}:{item.id}"


def _editable(item: QueueItem) -> Iterator[tuple[str, str]]:
    """The prompts, and the skills that the item names. The reflector does not rewrite its own instructions."""
    words = set(re.findall(r"[\w-]+", item.text.lower()))
    for name, path in harness_paths().items():
        is_wanted = name.startswith(_PROMPTS) or (name.startswith("skills/") and name.split("/")[1] in words)
        is_inside = not path.is_symlink() and any(is_file_in(path, layer) for layer in harness_layers())
        if is_wanted and is_inside and _PLAIN_NAME.fullmatch(name) and name != f"agents/{PURPOSE}.md":
            with suppress(UnicodeDecodeError):  # `yat lint` names such a file
                yield name, path.read_bytes().decode()


def _task(item: QueueItem, evidence: Sequence[Record], texts: Mapping[str, str]) -> Json:
    return {
        "files": {name: as_shown(text) for name, text in texts.items()},
        "item": item.text.encode(errors="replace").decode(),
        "evidence": [
            {"id": r.id, "kind": r.kind, "cites": r.cites, "data": shorten(r.data.model_dump_json(), _RECORD_CHARS)}
            for r in evidence
        ],
    }


def _fault_in(reply: str, texts: Mapping[str, str]) -> str | None:
    try:
        reflection = Reflection.model_validate_json(reply)
        edited(texts, reflection.edits)
    except ValidationError as error:
        return f"{'.'.join(map(str, error.errors()[0]['loc']))} {error.errors()[0]['msg']}".strip()
    except YatError as error:
        return str(error)
    return None if reflection.title.strip() and reflection.why.strip() else "`title` and `why` must not be empty"
