"""Which specs pass, how they read in a terminal, and how they are drawn."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yat.errors import YatError
from yat.study.research import diagrams

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")

ROWS = [{"caste": "Queen", "days": 16, "unused": "x"}, {"caste": "Worker", "days": 24}]
X, Y = {"field": "caste", "type": "nominal"}, {"field": "days", "type": "quantitative", "title": "Days"}
CHART = {"mark": "bar", "data": {"values": ROWS}, "encoding": {"x": X, "y": Y}}


def graph(spec):
    return diagrams.checked("graphviz", "Bees", spec)


def chart(**changes):
    return diagrams.checked("vega-lite", "Bees", json.dumps(CHART | changes))


def on_x(**more):
    return {"encoding": {"x": X | more, "y": Y}}


def test_a_tree_is_indented_with_its_edge_labels_and_clusters():
    spec = """digraph { node [shape=box, fontsize=9]; q [label="The\\nqueen"]; q -> egg [label="lays"]
              subgraph cluster_0 { label="Brood"; egg -> {worker male} } q -> swarm [dir=both] }"""
    assert graph(spec).text.splitlines() == [
        "The queen",
        "├─ lays ─→ egg",
        "│   ├─→ worker",
        "│   └─→ male",
        "└←→ swarm",
        "",
        "Brood: egg, worker, male",
    ]


def test_a_cycle_is_listed_node_by_node():
    assert graph("graph { a -- b -- a; c }").text.splitlines() == ["a", "└── b", "b", "└── a", "c"]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=1, max_size=9))
def test_every_edge_is_shown_once_and_the_saved_spec_is_the_same_graph(edges):
    diagram = graph("digraph {" + "".join(f"v{a} -> v{b} [label=e{n}];" for n, (a, b) in enumerate(edges)) + "}")
    assert all(diagram.text.count(f" e{n} ─→ v{b}") == 1 for n, (_, b) in enumerate(edges))
    assert graph(diagram.spec).text == diagram.text


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        *((f'digraph {{ a [{name}="x"] }}', "not allowed") for name in ("image", "shapefile", "href", "URL", "name")),
        ('digraph { a ["image"="x.png"] }', "not allowed"),
        ('digraph { stylesheet="x.css"; a }', "not allowed"),
        ('digraph { edge [URL="x"]; a }', "not allowed"),
        ('digraph { a -> { b [image="x.png"] } }', "not allowed"),
        ('digraph { subgraph s { graph [fontpath="x"] a } }', "not allowed"),
        ("digraph { a [shape=epsf] }", "shape must match"),
        ('digraph { a [color="url(x)"] }', "color must match"),
        ("digraph { a [label=<<b>x</b>>] }", "HTML"),
        ("digraph { a:left -> b }", "Ports"),
        ("digraph {\n a -> }", "line 2"),
        ("digraph { a } and more", "not valid DOT"),
        ("digraph { a } digraph { b }", "one graph"),
        ("digraph { }", "no nodes"),
        (f"digraph {{ {'x' * 121} }}", "120 characters"),
        (f"digraph {{ {' '.join(f'v{n}' for n in range(41))} }}", "40 nodes"),
        ("digraph { {a b c d e f g h i} -> {a b c d e f g h i} }", "80 edges"),
        ('digraph { "}}" { /* } */ { { a } } } }', "nested"),
        (f"digraph {{ {'a;' * 3000} }}", "too large"),
    ],
    ids=lambda value: value[:40],
)
def test_a_graph_is_refused_with_the_cause_and_prints_nothing(spec, cause, capsys):
    with pytest.raises(YatError, match=cause):
        graph(spec)
    assert capsys.readouterr().out == ""


def test_a_graphs_words_are_either_given_to_the_guard_or_left_out():
    diagram = graph('digraph hidden { /* hidden */ hidden [label="&#113;ueen", fontname=hidden, color="sec" + "ret"] }')
    assert "hidden" not in diagram.spec and {"queen", "secret"} <= set(diagram.wording.split())


def test_a_chart_is_a_table_with_bars_and_keeps_only_what_is_drawn():
    diagram = chart(description="unused")
    assert diagram.rows == [["caste", "Days", ""], ["Queen", "16", "█" * 16], ["Worker", "24", "█" * 24]]
    assert "unused" not in diagram.spec
    assert "Larva" in chart(**on_x(sort=["Larva"])).wording


@pytest.mark.parametrize("changes", [{"mark": "point"}, {"data": {"values": [{"caste": "a", "days": -1}]}}])
def test_there_are_no_bars_where_length_would_mislead(changes):
    assert chart(**changes).rows[0] == ["caste", "Days"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"data": {"url": "bees.csv"}}, "only values"),
        ({"data": {"values": ROWS, "url": "bees.csv"}}, "only values"),
        ({"data": {"values": ROWS * 31}}, "60 rows"),
        ({"data": {"values": [{"caste": "a"}]}}, "Row 1 needs days"),
        ({"data": {"values": [{"caste": "a", "days": float("nan")}]}}, "Row 1 needs days"),
        ({"transform": [{"calculate": "1", "as": "b"}]}, "transform is not allowed"),
        ({"params": [{"name": "a", "expr": "1"}]}, "params is not allowed"),
        ({"config": {}}, "config is not allowed"),
        ({"mark": "image"}, "mark.type"),
        ({"mark": {"type": "bar", "href": "x"}}, "href is not allowed"),
        ({"mark": {"type": "bar", "color": {"expr": "1"}}}, "plain value"),
        ({"mark": {"type": "bar", "color": "url(x)"}}, "mark.color"),
        ({"encoding": {"href": X}}, "href is not allowed"),
        ({"encoding": {"color": X | {"scale": None}}}, "must be an object"),
        ({"encoding": {"x": {"type": "nominal"}}}, "each channel a field"),
        ({"width": 100000}, "width"),
        (on_x(axis={"labelExpr": "1"}), "labelExpr is not allowed"),
        (on_x(condition={"test": "1"}), "condition is not allowed"),
        (on_x(sort=[{"expr": "1"}]), "plain value"),
        (on_x(title='\\"+1+"'), "title"),
        (on_x(type="nominl"), "x.type does not fit the Vega-Lite schema: 'nominl' is not one of"),
    ],
)
def test_a_chart_is_refused_with_the_cause(changes, cause):
    with pytest.raises(YatError, match=cause):
        chart(**changes)


@pytest.mark.parametrize("spec", ["", "[]", "{}", "[" * 7000], ids=len)
def test_what_is_no_chart_is_refused(spec):
    with pytest.raises(YatError, match="The spec"):
        diagrams.checked("vega-lite", "Bees", spec)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_a_label_as_it_was_shown(tmp_path):
    (tmp_path / "a.dot").write_text(graph(r'digraph { a [label="x<y & \\N \"z\" \\"] }').spec)
    assert r"x&lt;y &amp; \N &quot;z&quot; \<" in diagrams.draw("graphviz", tmp_path / "a.dot").read_text()


def test_a_chart_is_drawn(tmp_path):
    (tmp_path / "a.vl.json").write_text(chart().spec)
    assert diagrams.draw("vega-lite", tmp_path / "a.vl.json") == tmp_path / "a.svg"
    assert ">Worker</text>" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("script", "seconds", "cause"),
    [(None, 20, "install Graphviz"), ("echo broken >&2; exit 1", 20, "broken"), ("while :; do :; done", 0.1, "took")],
)
def test_a_picture_that_cannot_be_drawn_is_explained(script, seconds, cause, tmp_path, monkeypatch):
    if script:
        (tmp_path / "dot").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "dot").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(diagrams, "DRAWING_SECONDS", seconds)
    (tmp_path / "a.dot").write_text("digraph { a }")
    with pytest.raises(YatError, match=cause):
        diagrams.draw("graphviz", tmp_path / "a.dot")
    assert not (tmp_path / "a.svg").exists()
