"""A scripted model and word-hash embeddings for DeepTutor, on loopback. It proves wiring, and never teaching."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DIMENSION = 256
ANSWER = "A colony seals its home against draughts."
QUESTIONS = [
    ("Workers gather a resin from buds to seal cracks in the hive, called ____.", "propolis"),
    ("A colony that is cold will ____ together.", "cluster"),
]


def _embedded(text):
    vector = [0.001] * DIMENSION
    for word in re.findall(r"[a-z]{4,}", text.lower()):
        vector[zlib.crc32(word.encode()) % DIMENSION] += 1
    return vector


def _reply(request, query):
    """Its text and its tool calls, by the stage that DeepTutor's system prompt is for."""
    messages = request["messages"]
    system = str(messages[0]["content"])
    if "You are the Quiz Planner" in system:
        count = int(re.search(r"exactly (\d+)", system)[1])
        plan = [{"question_id": f"q_{n + 1}", "topic": f"t{n}", "question_type": "fill_in_blank"} for n in range(count)]
        return "``PLAN``\n" + json.dumps({"analysis": "Bees.", "templates": plan}), []
    if number := re.search(r"quiz question \(#(\d+)", system):
        question, key = QUESTIONS[(int(number[1]) - 1) % len(QUESTIONS)]
        pair = {"question_type": "fill_in_blank", "question": question, "correct_answer": key, "explanation": "So."}
        return "``FINISH``\n" + json.dumps(pair), []
    if "``OUTLINE``" in system:
        section = {"id": "S1", "title": "Sealing", "intent": "How.", "block_ids": ["block_1"]}
        return "``OUTLINE``\n" + json.dumps({"title": "The hive", "sections": [section]}), []
    for label in ("INTRO", "SECTION", "CONCLUSION"):
        if f"``{label}``" in system:
            return f"``{label}``\n## 1. {label.title()}\n\n{ANSWER} It does so every autumn, before the cold comes.", []
    is_labelled = "``FINISH``" in system
    base = re.search(r"yat-[\w-]+-[0-9a-f]{20}", json.dumps(request))
    has_searched = any(message["role"] == "tool" for message in messages)
    if base and not has_searched and any(tool["function"]["name"] == "rag" for tool in request.get("tools", ())):
        function = {"name": "rag", "arguments": json.dumps({"query": query, "kb_name": base[0]})}
        return "``TOOL``\n" * is_labelled, [{"index": 0, "id": "call_1", "type": "function", "function": function}]
    return "``FINISH``\n" * is_labelled + ANSWER, []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        kind = "embeddings" if self.path.endswith("/embeddings") else "chat"
        if server.refuses == kind:
            return self._send(400, {"error": {"message": "Refused.", "type": "invalid_request_error"}})
        if kind == "embeddings":
            texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
            data = [{"object": "embedding", "index": n, "embedding": _embedded(text)} for n, text in enumerate(texts)]
            return self._send(200, {"object": "list", "data": data, "model": "e", "usage": {"total_tokens": 1}})
        server.requests.append(request)
        text, calls = _reply(request, server.query)
        message = {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})
        head, reason = {"id": "c", "created": 0, "model": "m"}, "tool_calls" if calls else "stop"
        if not request.get("stream"):
            return self._send(200, head | {"choices": [{"index": 0, "message": message, "finish_reason": reason}]})
        choices = [{"index": 0, "delta": message}, {"index": 0, "delta": {}, "finish_reason": reason}]
        chunks = [*(json.dumps(head | {"choices": [choice]}) for choice in choices), "[DONE]"]
        return self._send(200, "".join(f"data: {chunk}\n\n" for chunk in chunks))

    def _send(self, status, body):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if isinstance(body, str) else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class OpenAiServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.query, self.refuses = [], "resin that seals cracks in the hive", None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
