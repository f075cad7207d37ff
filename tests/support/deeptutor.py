"""Puts a stand-in `deeptutor` on the PATH, and tells what it was given."""

import json
import os
import sys
from pathlib import Path

_PROGRAM = Path(__file__).with_name("deeptutor_program.py")


class StandIn:
    def __init__(self, folder, monkeypatch):
        self.home, self.program = folder / "deeptutor-home", folder / "bin" / "deeptutor"
        self.home.mkdir()
        self.program.parent.mkdir()
        self.program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{_PROGRAM}" "$@"\n')
        self.program.chmod(0o755)
        self.script()
        monkeypatch.setenv("PATH", f"{self.program.parent}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("DEEPTUTOR_HOME", str(self.home))

    def script(self, **behaviour):
        (self.home / "script.json").write_text(json.dumps(behaviour))

    def bases(self):
        return {path.name: {f.name: f.read_text() for f in path.iterdir()} for path in self.home.glob("bases/*")}

    def text(self):
        return "\n".join(text for files in self.bases().values() for text in files.values())

    def calls(self, *start):
        log = self.home / "calls.jsonl"
        calls = map(json.loads, log.read_text().splitlines() if log.exists() else ())
        return [call for call in calls if call["words"][: len(start)] == list(start)]
