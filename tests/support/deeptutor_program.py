"""Stands in for the `deeptutor` program, which takes seconds to start. tests/peers holds the real one to the same."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

HOME = Path(os.environ["DEEPTUTOR_HOME"])
SCRIPT = json.loads((HOME / "script.json").read_text())
BASES = HOME / "bases"


def option(name):
    return sys.argv[sys.argv.index(name) + 1] if name in sys.argv else None


def emit(kind, content="", **metadata):
    print(json.dumps({"type": kind, "content": content, "metadata": metadata, "session_id": "run-1"}), flush=True)


def run():
    print('INFO a log line, and then a torn event\n{"type": "cont')
    emit("content", "Let me search the knowledge base.")
    if SCRIPT.get("run") == "hangs":
        time.sleep(60)
    if SCRIPT.get("run") == "fails":
        emit("error", "The model refused.")
        return emit("done", status="failed")
    files = sorted((BASES / (option("--kb") or "none")).glob("*")) if SCRIPT.get("run") != "ungrounded" else []
    emit("sources", sources=[{"type": "rag", "title": file.name} for file in files])
    results = [{"qa_pair": pair} for pair in SCRIPT.get("pairs", ())]
    emit("result", response=SCRIPT.get("answer", "Bees keep house."), summary={"results": results})
    return emit("done", status="completed")


def main(*words):
    with (HOME / "calls.jsonl").open("a") as calls:
        print(json.dumps({"words": words, "environment": dict(os.environ)}), file=calls)
    match words:
        case ["--version"]:
            sys.exit(2)
        case ["kb", "list", *_]:
            status = {path: "error" if (path / "broken").exists() else "ready" for path in BASES.glob("*")}
            rows = [{"name": p.name, "status": s, "documents": len(list(p.glob("*.md")))} for p, s in status.items()]
            print(json.dumps(rows, indent=2))
        case ["kb", "create", name, "--docs-dir", folder]:
            shutil.copytree(folder, BASES / name)
            if SCRIPT.get("build") == "drops one":
                next((BASES / name).iterdir()).unlink()
            elif SCRIPT.get("build"):
                (BASES / name / "broken").touch()
            sys.exit("Embedding failed." if SCRIPT.get("build") == "fails" else 0)
        case ["kb", "delete", name, "--force"]:
            shutil.rmtree(BASES / name)
        case ["run", *_]:
            run()
        case ["config", "show"] | ["session", "delete", *_]:
            print("{}")
        case _:
            sys.exit(f"yat must not run: {words}")


main(*sys.argv[1:])
