"""The scripted server's part in checking keys. It takes no step of the main script."""

import json
from contextlib import suppress


def task_in(request):
    return json.loads(request["messages"][0]["content"][0]["text"])


class Checker:
    """It agrees with each key that the server has drafted, and with each statement, unless a test says otherwise."""

    def __init__(self):
        self.requests, self.script = [], []
        self.solutions = {}  # by the question's words: an answer, or a dict with a `working` too
        self.false_statements = set()

    def is_asked(self, request):
        return any(
            f'\\"title\\": \\"{name}\\"' in json.dumps(request.get("system")) for name in ("Solutions", "Findings")
        )

    def note_keys(self, blocks):
        for block in blocks:
            with suppress(ValueError):
                self._note(block.get("input") or json.loads(block.get("text", "")))

    def _note(self, value):
        if isinstance(value, dict):
            if isinstance(value.get("ask"), str) and isinstance(value.get("answers"), list) and value["answers"]:
                self.solutions.setdefault(value["ask"], value["answers"][0])
            value = list(value.values())
        for inner in value if isinstance(value, list) else ():
            self._note(inner)

    def answer(self, request, says):
        self.requests.append(request)
        if self.script:
            return self.script.pop(0)
        items = [item for group in task_in(request)["groups"] for item in group["items"]]
        if "says" in items[0]:
            findings = [{"n": item["n"], "holds": item["says"] not in self.false_statements} for item in items]
            return says(json.dumps({"findings": findings}))
        found = [(item["n"], self.solutions.get(item["ask"], "")) for item in items]
        solutions = [{"n": n} | (one if isinstance(one, dict) else {"answer": one}) for n, one in found]
        return says(json.dumps({"solutions": solutions}))
