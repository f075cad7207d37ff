"""The real DeepTutor, from `make test-peers`, with a scripted model."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.peers.openai_server import ANSWER, DIMENSION, OpenAiServer
from tests.support.books import write_textbook
from tests.support.learner import YAT

PEER = Path(__file__).parents[2] / ".peers" / "deeptutor"


def deeptutor(*words):
    ended = subprocess.run(["deeptutor", *words], capture_output=True, text=True, cwd=os.environ["DEEPTUTOR_HOME"])
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Sets DeepTutor up as its user would."""
    home, programs = tmp_path / "deeptutor", tmp_path / "bin"
    home.mkdir()
    programs.mkdir()
    (programs / "deeptutor").symlink_to(PEER / "bin" / "deeptutor")
    variables = {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "DEEPTUTOR_HOME": str(home),
        "DUMMY_KEY": "dummy",
        "DEEPTUTOR_VERSION_CHECK_ENABLED": "false",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "HF_HUB_OFFLINE": "1",
        "TIKTOKEN_CACHE_DIR": str(next(PEER.glob("lib/*/site-packages/llama_index/core/_static/tiktoken_cache"))),
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with OpenAiServer() as server:
        custom = {"provider": "custom", "api_key_env": "DUMMY_KEY"}
        setup = {
            "llm": custom | {"model": "m", "base_url": server.url},
            "embedding": custom | {"model": "e", "base_url": f"{server.url}/embeddings", "dimension": DIMENSION},
            "search": {"provider": "none"},
        }
        (home / "setup.json").write_text(json.dumps(setup))
        deeptutor("init", "--non-interactive")
        deeptutor("config", "apply", "setup.json")
        yield server


def nightly():
    return subprocess.run([YAT, "run", "nightly"], capture_output=True, text=True)


def bases():
    return {row["name"]: row["status"] for row in json.loads(deeptutor("kb", "list", "--format", "json"))}


def learn(learner, *words):
    report = learner.ok("learn", *words, "--json").json
    return report["learned"], "".join(event["content"] for event in report["events"])


def retrieved(learner, server, query):
    """All that DeepTutor gave its model."""
    server.query, server.requests = query, []
    assert learn(learner, "the keeper's diary")[0]["fallback"] == ""
    return json.dumps(server.requests)


def test_nightly_builds_it_from_a_pdf_and_replaces_a_changed_file(learner, server):
    write_textbook(learner.home.media("bees") / "hive.pdf")
    learner.write("home/media/bees/diary.md", "# Diary\n\nThe apiary gate is painted vermilion.")
    learner.ok("kb", "connect", "--later")
    assert "built from 2 sources" in nightly().stdout
    [(first,)] = learner.sql("SELECT name FROM knowledge_bases")
    assert bases() == {first: "ready"}
    assert "vermilion" in retrieved(learner, server, "apiary gate painted")

    learner.write("home/media/bees/diary.md", "# Diary\n\nThe apiary gate is painted turquoise.")
    server.refuses = "embeddings"
    failed = nightly()
    assert (failed.returncode, bases()) == (1, {first: "ready"}), failed.stdout + failed.stderr
    server.refuses = None
    assert nightly().returncode == 0
    [(second,)] = learner.sql("SELECT name FROM knowledge_bases")
    assert bases() == {second: "ready"} != {first: "ready"}
    given = retrieved(learner, server, "apiary gate painted vermilion")
    assert "painted turquoise" in given
    assert "is painted vermilion" not in given

    assert learner.ok("forget", "source", "diary", "--yes", "--json").json["warnings"] == []
    assert bases() == {}


def test_it_answers_all_three_modes_and_a_failed_run_is_noticed(learner, server, textbook):
    learner.ok("add", textbook, "--env", "bees")
    learner.ok("kb", "connect")
    for mode in ("explain", "deep"):
        record, text = learn(learner, "sealing the hive", "--mode", mode)
        assert (record["tool"], record["fallback"], record["sources"]) == ("deeptutor", "", ["hive"])
        assert ANSWER in text
    assert record["session_id"] in deeptutor("session", "show", record["session_id"])
    assert "[hive:p" in json.dumps(server.requests)

    server.refuses = "chat"
    record, text = learn(learner, "queen")
    assert (record["tool"], bool(record["session_id"])) == ("harness-native", True)
    assert "run failed" in text

    server.refuses = None
    record, text = learn(learner, "sealing the hive", "--mode", "quiz")
    assert (record["tool"], record["fallback"]) == ("deeptutor", "")
    assert "propolis" not in text
    assert learner.ok("practice", "answer", "propolis", "--json").json["verdict"] == "correct"
    assert learner.ok("practice", "answer", "cluster", "--json").json["verdict"] == "correct"
    assert learner.records("grill_finished")
