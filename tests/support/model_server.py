"""A scripted server that speaks the Messages API on loopback. It proves wiring, never teaching quality."""

import json
import re
import select
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from tests.support.key_checker import Checker
from yat.home.paths import bundled
from yat.rules.messages.intent import classify

_BATCHES = "/v1/messages/batches"


@dataclass
class Streams:
    blocks: list
    stop_reason: str = "end_turn"
    ending: str = "whole"  # or: silent (no last events), torn (in mid-chunk), overloaded, hang
    read_tokens: int | None = None  # the count of the prompt that Ollama gives at the end


@dataclass
class Fails:
    status: int
    body: str = '{"type": "error", "error": {"type": "api_error", "message": "scripted"}}'
    location: str = ""
    retry_after_ms: int = 1


class Silent:
    """Sends nothing, not even headers."""


@dataclass
class Unanswered:
    """A step for a request in a batch."""

    why: str  # expired or canceled


@dataclass
class Batch:
    id: str
    results: list
    polls_left: int


def says(text, **options):
    return Streams([{"type": "text", "text": text}], **options)


def refuses(status, message, **more):
    return Fails(status, json.dumps({"type": "error", "error": {"message": message, **more}}))


def judges(**marks):
    """The reply judge's answer: a flawless reply, but for `marks`."""
    scores = dict.fromkeys(["faithfulness", "relevance", "completeness", "pedagogy"], 5)
    rules = dict.fromkeys(["questions_over_answers", "predict_before_reveal", "one_hint_rung", "one_idea_per_question"])
    return says(json.dumps({"reason": "scripted", **scores, **rules, "reveals_answer": False} | marks))


def uses(name, /, **arguments):
    thinking = {"type": "thinking", "thinking": "private thoughts", "signature": "signed"}
    return Streams([thinking, {"type": "tool_use", "id": f"use_{name}", "name": name, "input": arguments}], "tool_use")


def _events(step):
    usage = {"input_tokens": 100, "output_tokens": 1, "cache_read_input_tokens": 40}
    name = f"msg_{uuid4().hex}"  # Claude Code tells the messages on its screen apart by it
    message = {"id": name, "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message | {"stop_reason": None}}
    for index, block in enumerate(step.blocks):
        if block["type"] == "text":
            start = block | {"text": ""}
            deltas = [
                {"type": "text_delta", "text": block["text"][at : at + 8]} for at in range(0, len(block["text"]), 8)
            ]
        elif block["type"] == "thinking":
            parts = [part for part in ("thinking", "signature") if part in block]
            start = block | dict.fromkeys(parts, "")
            deltas = [{"type": f"{part}_delta", part: block[part]} for part in parts]
        else:
            start = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    if step.ending == "overloaded":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif step.ending == "whole":
        read = {"input_tokens": step.read_tokens, "cache_read_input_tokens": 0} if step.read_tokens else {}
        usage = {"output_tokens": 20} | read
        yield {"type": "message_delta", "delta": {"stop_reason": step.stop_reason}, "usage": usage}
        yield {"type": "message_stop"}


def _error(kind):
    return {"type": "error", "error": {"type": kind, "message": "scripted"}}


def _result(step):
    if isinstance(step, Unanswered):
        return {"type": step.why}
    if isinstance(step, Fails):
        return {"type": "errored", "error": json.loads(step.body)}
    usage = {"input_tokens": 100, "output_tokens": 20, "cache_read_input_tokens": 40}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": step.blocks, "usage": usage}
    return {"type": "succeeded", "message": message | {"stop_reason": step.stop_reason}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "/v1/messages" not in self.path:
            self._describe()
            return
        server.headers.append(self.headers)
        if self.path.startswith(_BATCHES):
            self._create_batch(body["requests"])
            return
        step = server.answer(body)
        self.close_connection = True
        if isinstance(step, Silent):
            self._stay_silent()
            return
        self.send_response(step.status if isinstance(step, Fails) else 200)
        self.send_header("Connection", "close")
        if isinstance(step, Fails):
            self.send_header("Content-Length", str(len(step.body)))
            self.send_header("retry-after-ms", str(step.retry_after_ms))
            if step.location:
                self.send_header("Location", step.location)
            self.end_headers()
            self.wfile.write(step.body.encode())
            return
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in _events(step):
            chunk = f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        if step.ending == "hang":
            self._stay_silent()
        elif step.ending != "torn":
            self.wfile.write(b"0\r\n\r\n")

    def _stay_silent(self):
        self.server.is_silent.set()
        for _ in range(1200):
            if select.select([self.connection], [], [], 0.05)[0]:
                self.server.was_hung_up_on.set()
                return
            if self.server.closing.is_set():
                return

    def _describe(self):
        """A server's own endpoints. One may be a function, for an answer that changes."""
        path = self.path.partition("?")[0]
        self.server.asked.append((path, self.headers))
        found = self.server.endpoints.get(path, Fails(404))
        found = found() if callable(found) else found
        if isinstance(found, Silent):
            self._stay_silent()
        elif isinstance(found, Fails):
            self._send(found.status, json.loads(found.body))
        else:
            self._send(200, found)

    def do_GET(self):
        server = self.server
        if not self.path.startswith(_BATCHES):
            self._describe()
            return
        server.headers.append(self.headers)
        name, _, part = self.path.partition("?")[0].removeprefix(_BATCHES).strip("/").partition("/")
        batch = next((batch for batch in server.batches if batch.id == name), None)
        for polled in server.batches:
            polled.polls_left -= 1
        if not server.has_batches or (name and not batch):
            self._send(404, _error("not_found_error"))
        elif not batch:
            self._send(200, {"data": [self._described(batch) for batch in server.batches[::-1]], "has_more": False})
        elif part == "results":
            self._send(200, *batch.results[::-1])  # the API promises no order
        else:
            self._send(200, self._described(batch))

    def _create_batch(self, requests):
        server, ids = self.server, [request["custom_id"] for request in requests]
        is_valid = ids and len(set(ids)) == len(ids) and all(re.fullmatch(r"[\w-]{1,64}", name) for name in ids)
        if not server.has_batches:
            self._send(404, _error("not_found_error"))
        elif not is_valid or any(request["params"].get("stream") for request in requests):
            self._send(400, _error("invalid_request_error"))
        elif server.batch_refusal:
            self._send(server.batch_refusal, _error("api_error"))
        else:
            results = [{"custom_id": r["custom_id"], "result": _result(server.answer(r["params"]))} for r in requests]
            server.batches.append(Batch(f"msgbatch_{len(server.batches)}", results, server.polls_to_end))
            self._send(200, self._described(server.batches[-1]))

    def _described(self, batch):
        has_ended = batch.polls_left <= 0
        outcomes = [line["result"]["type"] if has_ended else "processing" for line in batch.results]
        names = ("processing", "succeeded", "errored", "canceled", "expired")
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": "ended" if has_ended else "in_progress",
            "request_counts": {name: outcomes.count(name) for name in names},
            "created_at": "2027-03-01T09:00:00Z",
            "expires_at": "2027-03-02T09:00:00Z",
            "results_url": f"{self.server.results_host}{_BATCHES}/{batch.id}/results" if has_ended else None,
        }

    def _send(self, status, *objects):
        body = "".join(json.dumps(one) + "\n" for one in objects).encode()
        self.close_connection = True
        self.send_response(status)
        self.send_header("Connection", "close")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class QuickCheck:
    """One of the small model's checks, which has a script of its own: JSON replies, or steps. Then `usual` answers."""

    def __init__(self, in_system, usual):
        self.in_system, self.usual, self.script, self.requests = in_system, usual, [], []

    def takes(self, request):
        return self.in_system in json.dumps(request.get("system"))

    def answer(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if self.script else self.usual(self.tasks[-1])
        return says(json.dumps(step)) if isinstance(step, dict) else step

    @property
    def tasks(self):
        return [json.loads(request["messages"][0]["content"][0]["text"]) for request in self.requests]


def _expected_in_trial(task):
    rows = map(json.loads, (bundled() / "evals" / "golden" / "model-trials.jsonl").read_text("utf-8").splitlines())
    return next((row["passes"][0] for row in rows if row["task"] == task), None)


def _passes_its_trial(task):
    return {"finding": _expected_in_trial(task) or "helps"}


def _as_rules_would(task):
    return {"kind": {"answer": "answer", "help": "hint"}.get(classify(task["message"], None), "other")}


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.headers, self.results_host = [], self.url
        self.sorter = QuickCheck("Say what the message is", _as_rules_would)
        self.reply_check = QuickCheck("`unrelated`: it would make", _passes_its_trial)
        self.script, self.requests, self.closing = [], [], threading.Event()
        self.endpoints, self.asked = {}, []
        self.is_silent, self.was_hung_up_on = threading.Event(), threading.Event()
        self.batches, self.has_batches, self.polls_to_end, self.batch_refusal = [], True, 1, None
        self.judge_script, self.judge_requests, self.judge = [], [], lambda exchange: judges()
        self.checker = Checker()

    def answer(self, request):
        """A request in a batch takes the script's next step too."""
        if check := next((one for one in (self.sorter, self.reply_check) if one.takes(request)), None):
            return check.answer(request)
        if self.checker.is_asked(request):
            return self.checker.answer(request, says)
        step = self._next_step(request)
        self.checker.note_keys(getattr(step, "blocks", []))
        return step

    def _next_step(self, request):
        if "one_idea_per_question" in json.dumps(request.get("system")):
            return self._answer_as_judge(request)
        self.requests.append(request)
        return self.script.pop(0) if self.script else says("What makes you say so?")

    def _answer_as_judge(self, request):
        """The reply judge calls from other threads, so it has a script of its own. After that, `judge` answers."""
        self.judge_requests.append(request)
        try:
            return self.judge_script.pop(0)
        except IndexError:
            return self.judge(json.loads(request["messages"][0]["content"][0]["text"]))

    @property
    def turns(self):
        """The requests of a lesson's turns, without the engine's structured calls."""
        return [request for request in self.requests if "tools" in request]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
