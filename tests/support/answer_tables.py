"""Reads the tables of answers in the grader's tests."""

import pytest


def cases(table):
    """`? question` and `= key` hold until the next. Any other line is a ruling, and answers with ` | ` between them."""
    found, prompt, key = [], "", ""
    for line in filter(None, map(str.strip, table.splitlines())):
        mark, _, text = line.partition(" ")
        if mark == "?":
            prompt = text.replace("⏎", "\n")
        elif mark == "=":
            key = text.replace("⏎", "\n")
        else:
            found += [(answer, key, prompt, mark) for answer in text.split(" | ")]
    return pytest.mark.parametrize(("answer", "key", "prompt", "ruling"), found)
