"""The parts of the cost benchmark that its figures rest on: the simulated cache, and telling requests apart."""

import base64
import json
import runpy
from io import BytesIO

import pytest
from PIL import Image

from yat.home.paths import bundled

CACHE, SCRIPT = (
    runpy.run_path(str(bundled() / "evals" / "benchmarks" / f"{name}.py")) for name in ("prompt_cache", "lesson_script")
)
MARK = {"cache_control": {"type": "ephemeral"}}


def request(*texts, system="s" * 8000, model="claude-sonnet-5-6"):
    blocks = [{"type": "text", "text": text} for text in texts]
    messages = [{"role": "user", "content": [*blocks[:-1], blocks[-1] | MARK]}]
    return {"model": model, "system": [{"type": "text", "text": system} | MARK], "messages": messages}


@pytest.mark.parametrize(
    ("second", "seconds", "billed"),
    [
        (request("a" * 400, "b" * 40), 60, (0, 2100, 10)),
        (request("b" * 400), 60, (0, 2000, 100)),
        (request("a" * 400, *["bbbb"] * 30), 60, (0, 2000, 130)),
        (request("a" * 400), 301, (0, 0, 2100)),
        (request("a" * 400, model="claude-haiku-5-5"), 60, (0, 0, 2100)),
        (request("a" * 400, system="s" * 400), 60, (200, 0, 0)),
    ],
    ids=["appended", "rewritten", "out of reach", "expired", "another model", "too short"],
)
def test_only_an_unchanged_recent_prefix_is_read_from_the_cache(second, seconds, billed):
    cache = CACHE["PromptCache"]()
    assert cache.bill(request("a" * 400), 0) == (0, 0, 2100)
    assert cache.bill(second, seconds) == billed


def test_an_image_counts_by_its_pixels_even_in_a_tools_result():
    Image.new("L", (750, 200)).save(file := BytesIO(), "PNG")
    image = {"type": "image", "source": {"type": "base64", "data": base64.b64encode(file.getvalue()).decode()}}
    assert CACHE["tokens_in"]({"type": "tool_result", "content": [image, {"type": "text", "text": "four"}]}) == 201


@pytest.mark.parametrize(
    ("task", "part", "answers"),
    [
        ({"asked": "Which?", "message": "a law"}, "lesson", [{"kind": "answer"}]),
        ({"question": "Which?", "key": "law", "reply": "Look again."}, "lesson", [{"finding": "helps"}]),
        ({"chapter": "One"}, "drafting", []),
        ({"novel": 1}, None, []),
    ],
)
def test_a_request_is_known_by_the_keys_of_its_json(task, part, answers):
    sent, during = request(json.dumps(task), model="claude-haiku-5-5"), SCRIPT["Message"]("a law", "rightly")
    _, found, blocks = SCRIPT["respond"](sent, during, 1)
    assert (found, [json.loads(block["text"]) for block in blocks]) == (part, answers)
