"""Checks a diagram, saves it, and has it drawn if there is something to draw it with."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from yat.errors import YatError
from yat.rules.research.charts import Spec, chart_diagram, chart_spec
from yat.rules.research.diagrams import Diagram
from yat.rules.research.graphs import checked_graph
from yat.study.lesson import Lesson
from yat.study.research import saved_files
from yat.text.shell_words import shell_word
from yat.text.tokens import shorten

Format = Literal["graphviz", "vega-lite"]

DRAWING_SECONDS = 20
# In a process of its own, since nothing else can stop it.
_VL_CONVERT = (
    "import sys, vl_convert; spec = sys.stdin.buffer.read().decode(); "
    "sys.stdout.buffer.write(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode())"
)


def checked(format: Format, title: str, spec: str) -> Diagram:
    if format == "graphviz":
        return checked_graph(title, spec)
    chart = chart_spec(title, spec)
    _validate(chart)
    return chart_diagram(chart)


def save(lesson: Lesson, format: Format, title: str, diagram: Diagram, in_view: Iterable[str]) -> Path:
    origin = saved_files.origin(lesson, in_view)
    if format == "graphviz":
        suffix, text = ".dot", f"{diagram.spec}// {origin}\n"
    else:
        chart = json.loads(diagram.spec) | {"usermeta": {"origin": origin}}
        suffix, text = ".vl.json", json.dumps(chart, ensure_ascii=False, indent=2) + "\n"
    return saved_files.save(lesson, saved_files.DIAGRAMS, title, suffix, text)


def draw(format: Format, path: Path) -> Path:
    """Draws a saved spec, and returns the picture's path. The error says why there is none."""
    command = _drawing_command(format, path)
    try:
        drawn = subprocess.run(command, input=path.read_bytes(), capture_output=True, timeout=DRAWING_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise YatError(f"There is no picture: drawing it took over {DRAWING_SECONDS} seconds.") from error
    if drawn.returncode or not drawn.stdout:
        cause = shorten(drawn.stderr.decode(errors="replace")[-200:], 200) or f"exit status {drawn.returncode}"
        raise YatError(f"There is no picture: drawing it failed ({cause}).")
    picture = saved_files.picture_of(path)
    picture.write_bytes(drawn.stdout)
    return picture


def _drawing_command(format: Format, path: Path) -> list[str]:
    if format == "graphviz":
        if dot := shutil.which("dot"):
            return [dot, "-Tsvg"]
        raise YatError(f"For a picture, install Graphviz and run: dot -Tsvg -O {shell_word(path)}")
    return [sys.executable, "-P", "-c", _VL_CONVERT]


def _validate(chart: Spec) -> None:
    from jsonschema import Draft7Validator

    errors = list(Draft7Validator(_schema()).iter_errors(chart))
    for error in errors:  # the schema is full of alternatives, and only the deepest error names the wrong value
        errors += error.context or ()
    if errors:
        error = max(errors, key=lambda error: (len(error.absolute_path), error.validator == "enum"))
        path = ".".join(map(str, ["spec", *error.absolute_path]))
        raise YatError(f"{path} does not fit the Vega-Lite schema: {shorten(error.message, 300)}")


@cache
def _schema() -> dict[str, Any]:
    """Read from altair's folder, as importing altair takes seconds."""
    altair = find_spec("altair")
    assert altair and altair.origin
    whole = json.loads((Path(altair.origin).parent / "vegalite/v6/schema/vega-lite-schema.json").read_bytes())
    return {"$ref": "#/definitions/TopLevelUnitSpec", "definitions": whole["definitions"]}
