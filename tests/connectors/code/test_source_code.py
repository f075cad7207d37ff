import difflib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.connectors.code.github import patched
from yat.connectors.code.source_code import working_lines

CELLS = [{"cell_type": "markdown", "source": ["orders"]}, {"cell_type": "code", "source": ["# orders\n", "x = 1"]}]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", '"""Orders.\n\nAll orders.\n"""\nx = 1  # orders\n'),
        ("A.PY", "\ufeff# orders\r\nx = 1\r\n"),
        ("a.js", "/*\norders\n*/\nx = 1 // orders\n"),
        ("a.sql", "-- orders\nx = 1\n"),
        ("a.html", "<!--\norders\n-->\nx = 1\n"),
        ("a.unknown", "# orders\n// orders\nx = 1\n"),
        ("a.ipynb", json.dumps({"cells": CELLS})),
        ("a.py", '@app.get("/orders")\n@cached\ndef orders():\n    pass  # soon\n\nx = 1\n'),
        ("a.py", 'x = 1\nclass Orders:\n    def all(self):\n        """Soon."""\n        raise NotImplementedError\n'),
        ("a.py", '@app.get("/orders")\ndef orders(): ...\nx = 1\n'),
        ("a.py", '@app.get("/orders")\ndef orders():\n    return "TODO", 501\nx = 1\n'),
        ("a.py", '@app.get("/orders")\ndef orders():\n    return {"error": "Not implemented"}, 501\nx = 1\n'),
        ("a.py", '@app.post(\n    "/orders",\n)\nasync def orders(\n    order: Order,\n) -> Order:\n    ...\nx = 1\n'),
        ("a.js", "app.get('/orders', (req, res) => {\n  // TODO\n});\nx = 1\n"),
        ("a.js", "app.get('/orders', (req, res) => {\n  res.status(501).send('Not implemented');\n});\nx = 1\n"),
        ("a.js", "app.get('/orders', () => {});\nx = 1\n"),
        ("a.ts", "function orders() {\n  throw new Error('Not implemented');\n}\nx = 1\n"),
        ("a.rs", "fn orders() {\n    todo!()\n}\nx = 1\n"),
        ("a.rb", "get '/orders' do\n  # TODO\nend\nx = 1\n"),
    ],
)
def test_comments_and_stubs_are_not_work(path, source):
    assert [line for line in working_lines(path, source) if line != "end"] == ["x = 1"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", '@app.get("/todo")\ndef todo():\n    return render("todo")'),
        ("a.py", 'def get(id):\n    raise NotFound("No such todo")'),
        ("a.py", 'def status():\n    return "todo"'),
        ("a.py", 'url = "http://shop/#orders"\nquery = """\nSELECT * FROM orders"""'),
        ("a.py", "class OrderMissing(Exception):\n    code = 404"),
        ("a.js", "app.get('/orders', (req, res) => {\n  res.json(orders); });"),
        ("a.js", "fetch('/orders').then(show).catch(() => {});"),
        ("a.css", "#orders { color: red }"),
        ("a.yml", "orders:\n- one"),
        ("a.c", "#define ORDERS 3"),
    ],
)
def test_code_that_only_resembles_them_is_kept(path, source):
    assert working_lines(path, source) == [line.strip() for line in source.splitlines()]


versions = st.lists(st.sampled_from(["a", "b", "", "+c", "-d", "@@ -1 +1 @@", "\\"]), max_size=20)


@given(versions, versions, st.integers(0, 3))
def test_a_patch_leads_from_either_version_to_the_other(old, new, context):
    patch = "\n".join(list(difflib.unified_diff(old, new, n=context, lineterm=""))[2:])
    before, now = ("".join(f"{line}\n" for line in lines) for lines in (old, new))
    assert (patched(before, patch), patched(now, patch, backwards=True)) == (now, before)
