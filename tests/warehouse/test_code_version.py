"""A warehouse holds what the rules made of the records, so it must not outlive a change to those rules."""

import json
import os
import shutil
import subprocess
import sys

from yat.home.paths import bundled


def test_a_fold_stored_under_other_rules_is_not_used(reader, tmp_path):
    reader.chat("drone")
    reader.add_notes("Publishes the lesson.", "more.txt")
    assert reader.point("drone")["next_review"] == "2027-03-02"

    release = tmp_path / "release"
    for folder in ("yat", "warehouse", "harness"):
        shutil.copytree(bundled() / folder, release / folder, ignore=shutil.ignore_patterns("__pycache__"))
    rules = release / "yat/rules/scheduling/intervals.py"
    rules.write_text(rules.read_text().replace("LADDER = (1, ", "LADDER = (2, "))
    command = [sys.executable, "-m", "yat", "mastery", "why", "drone", "--json"]
    printed = subprocess.run(command, cwd=release, env=os.environ, capture_output=True, check=True).stdout
    assert json.loads(printed)["next_review"] == "2027-03-03"
