"""A scripted server that speaks the Messages API on loopback. It proves wiring, never teaching quality."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Streams:
    blocks: list
    stop_reason: str = "end_turn"
    ending: str = "whole"  # or: silent (no last events), torn (in mid-chunk), overloaded, hang


@dataclass
class Fails:
    status: int
    body: str = '{"type": "error", "error": {"type": "api_error", "message": "scripted"}}'


def says(text, **options):
    return Streams([{"type": "text", "text": text}], **options)


def uses(name, **arguments):
    thinking = {"type": "thinking", "thinking": "private thoughts", "signature": "signed"}
    return Streams([thinking, {"type": "tool_use", "id": f"use_{name}", "name": name, "input": arguments}], "tool_use")


def _events(step):
    usage = {"input_tokens": 100, "output_tokens": 1, "cache_read_input_tokens": 40}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message | {"stop_reason": None}}
    for index, block in enumerate(step.blocks):
        if block["type"] == "text":
            start = block | {"text": ""}
            deltas = [
                {"type": "text_delta", "text": block["text"][at : at + 8]} for at in range(0, len(block["text"]), 8)
            ]
        elif block["type"] == "thinking":
            start = block | {"thinking": "", "signature": ""}
            deltas = [{"type": f"{part}_delta", part: block[part]} for part in ("thinking", "signature")]
        else:
            start = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    if step.ending == "overloaded":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif step.ending == "whole":
        yield {"type": "message_delta", "delta": {"stop_reason": step.stop_reason}, "usage": {"output_tokens": 20}}
        yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        step = server.script.pop(0) if server.script else says("What makes you say so?")
        self.close_connection = True
        self.send_response(step.status if isinstance(step, Fails) else 200)
        self.send_header("Connection", "close")
        if isinstance(step, Fails):
            self.send_header("Content-Length", str(len(step.body)))
            self.send_header("retry-after-ms", "1")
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
            server.closing.wait(60)
        elif step.ending != "torn":
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.closing = [], [], threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
