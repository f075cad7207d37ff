"""Checks a Vega-Lite spec against an allow-list: one mark, drawn from rows that the spec itself holds.

Nothing on the list loads, computes or takes an expression, so the table that yat shows is all that the chart has.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from yat.errors import YatError
from yat.rules.research.diagrams import MAX_LABEL_CHARS, Diagram
from yat.text.cleaning import clean

Spec = dict[str, Any]

MAX_ROWS, MAX_FIELDS = 60, 6
_BAR_WIDTH = 24
_LARGEST = 1e100
_LOOK = {"width": 400, "config": {"axisXDiscrete": {"labelAngle": -30}}}
_SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"  # names the version for an editor; yat never fetches it

# A dictionary lists the keys allowed, and a pattern the values. Vega-Lite pastes titles and fields into expressions.
_WORDS = rf'[^"\\]{{0,{MAX_LABEL_CHARS}}}'
_FIELD = r"""[^"'`\\.\[\]]{1,40}"""
_MARKS = "bar|line|area|point|circle|square|tick|rect|arc"
_SIZE = "[1-9][0-9]{1,2}"
_CHANNEL = {
    "field": _FIELD,
    "type": _WORDS,
    "title": _WORDS,
    "sort": _WORDS,
    "stack": _WORDS,
    "scale": {"type": "linear|log|sqrt|symlog", "zero": _WORDS},
    "axis": {"title": _WORDS, "labelAngle": "-?[0-9]{1,2}", "grid": _WORDS},
    "legend": {"title": _WORDS},
}
_ALLOWED = {
    "mark": {"type": _MARKS, "point": "true|false", "color": "#[0-9a-fA-F]{6}|[a-z]{3,20}", "interpolate": _WORDS},
    "encoding": dict.fromkeys(("x", "y", "x2", "y2", "xOffset", "yOffset", "theta", "color", "size"), _CHANNEL),
    "width": _SIZE,
    "height": _SIZE,
}
_DROPPED = ("$schema", "title", "description")


def chart_spec(title: str, text: str) -> Spec:
    """The spec, rebuilt from what the allow-list permits. Vega-Lite's own schema has still to check it."""
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise YatError(f"The spec is not valid JSON: {error}") from error
    if not isinstance(given, dict) or not {"data", "mark", "encoding"} <= given.keys():
        raise YatError("The spec must be an object with data, mark and encoding.")
    spec = {key: value for key, value in given.items() if key not in (*_DROPPED, "data")}
    if isinstance(spec["mark"], str):
        spec["mark"] = {"type": spec["mark"]}
    _check(spec, _ALLOWED, "spec")
    if "type" not in spec["mark"]:
        raise YatError(f"spec.mark needs a type: one of {_MARKS.replace('|', ', ')}.")
    if not spec["encoding"] or not all("field" in channel for channel in spec["encoding"].values()):
        raise YatError("The encoding needs a channel, and each channel a field.")
    if not re.fullmatch(_WORDS, title):
        raise YatError("A chart's title may have no double quote or backslash.")
    rows = _rows(given["data"], list(dict.fromkeys(str(channel["field"]) for channel in spec["encoding"].values())))
    return {"$schema": _SCHEMA, "title": title, **_LOOK, **spec, "data": {"values": rows}}


def chart_diagram(spec: Spec) -> Diagram:
    values = spec["data"]["values"]
    titles = {channel["field"]: _title(channel) for channel in spec["encoding"].values()}
    rows = [list(titles.values()), *([str(row[field]) for field in titles] for row in values)]
    wording = [spec["title"], *_strings([spec["mark"], spec["encoding"]]), *(", ".join(row) for row in rows)]
    if bars := _bars(spec):
        rows = [[*row, bar] for row, bar in zip(rows, ["", *bars], strict=True)]
    text = "\n".join(" | ".join(row) for row in rows)
    return Diagram(json.dumps(spec, ensure_ascii=False, indent=2) + "\n", text, "\n".join(wording), rows)


def _check(value: object, allowed: Any, path: str) -> None:
    if isinstance(allowed, dict):
        if not isinstance(value, dict):
            raise YatError(f"{path} must be an object.")
        for key, inner in value.items():
            if key not in allowed:
                raise YatError(f"{path}.{key} is not allowed. {path} may have only: {', '.join(allowed)}.")
            _check(inner, allowed[key], f"{path}.{key}")
        return
    for one in value if isinstance(value, list) and path.endswith(".sort") else [value]:
        text = one if isinstance(one, str) else json.dumps(one)
        if isinstance(one, dict | list) or not text.isprintable() or not re.fullmatch(allowed, text):
            raise YatError(f"{path} must be a plain value that matches {allowed}")


def _rows(data: object, fields: list[str]) -> list[Spec]:
    """Only the fields that are drawn."""
    rows = data["values"] if isinstance(data, dict) and data.keys() == {"values"} else None
    if not isinstance(rows, list) or not 1 <= len(rows) <= MAX_ROWS or len(fields) > MAX_FIELDS:
        raise YatError(f"data may have only values: 1 to {MAX_ROWS} rows, of which {MAX_FIELDS} fields may be drawn.")
    for number, row in enumerate(rows, start=1):
        for field in fields:
            value = row.get(field) if isinstance(row, dict) else None
            if not (_is_number(value) or (isinstance(value, str) and len(value) <= MAX_LABEL_CHARS)):
                raise YatError(f"Row {number} needs {field}: a number, or text of up to {MAX_LABEL_CHARS} characters.")
    return [{field: _tidy(row[field]) for field in fields} for row in rows]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST


def _tidy(value: object) -> object:
    return " ".join(clean(value).split()) if isinstance(value, str) else value


def _title(channel: Spec) -> str:
    titles = (part.get("title") for part in (channel.get("axis", {}), channel.get("legend", {}), channel))
    return str(next(filter(None, titles), channel["field"]))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _bars(spec: Spec) -> list[str]:
    """A bar of text for each row, if length means an amount: one measure, never negative, and no scatter or range."""
    encoding = spec["encoding"]
    measures = [encoding[name] for name in ("y", "x", "theta") if encoding.get(name, {}).get("type") == "quantitative"]
    if not measures or spec["mark"]["type"] not in ("bar", "line", "area", "arc") or {"x2", "y2"} & encoding.keys():
        return []
    amounts = [row[measures[0]["field"]] for row in spec["data"]["values"]]
    if not all(map(_is_number, amounts)) or min(amounts) < 0 or not max(amounts):
        return []
    return ["█" * round(_BAR_WIDTH * amount / max(amounts)) or "▏" * bool(amount) for amount in amounts]
