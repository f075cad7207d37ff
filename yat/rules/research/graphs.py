"""Checks a Graphviz spec against an allow-list, and writes it anew from what passed."""

import html
import re
from typing import Any

from yat.errors import YatError
from yat.rules.research.diagrams import MAX_LABEL_CHARS, Diagram
from yat.rules.research.graph_text import Edge, graph_text
from yat.text.cleaning import clean
from yat.text.patterns import regex

Attributes = dict[str, str]
Parsed = Any  # pydot's dictionary of a graph or a statement

MAX_NODES, MAX_EDGES = 40, 80
_MAX_DEPTH = 3  # of braces
_MAX_WORK = 1000  # names and values; pydot takes milliseconds over each, and twice as long with each level of braces
_COLOUR = "#[0-9a-f]{6}|[a-z]{3,20}[0-9]{0,3}"
_STYLE = "solid|dashed|dotted|bold|filled|rounded"
_ARROW = "normal|none|empty|open|vee|dot|odot|diamond|odiamond|tee"
_ALLOWED = {
    "shape": "box|rect|rectangle|square|ellipse|oval|circle|doublecircle|diamond|hexagon|parallelogram|cylinder"
    "|note|folder|point|plain|plaintext|none",
    "style": f"(?:{_STYLE})(?:, ?(?:{_STYLE}))*",
    "rankdir": "TB|LR|BT|RL",
    "rank": "same|min|max|source|sink",
    "dir": "forward|back|both|none",
    "constraint": "true|false",
    **dict.fromkeys(("arrowhead", "arrowtail"), _ARROW),
    **dict.fromkeys(("color", "fillcolor", "fontcolor"), _COLOUR),
}
# Harmless, and so common that refusing them would cost a call.
_DROPPED = regex("font(?:name|size)|width|height|margin|pad|(?:node|rank)sep|penwidth|splines|bgcolor|labelloc")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = regex(rf"{_QUOTED}|/\*.*?\*/|(?://|#)[^\n]*|[\w.]+|[<\[{{}}]", re.DOTALL)


def checked_graph(title: str, spec: str) -> Diagram:
    graph = _parsed(spec)
    walk = _Walk(is_directed=graph["type"] == "digraph")
    walk.read(graph, {}, {"dir": "forward" if walk.is_directed else "none"}, depth=1)
    if not walk.labels:
        raise YatError("The graph has no nodes.")
    head = [f"{graph['type']} {{", f'  graph [label={_quoted(title)}, labelloc="t", fontname="sans-serif", pad="0.2"]']
    fonts = [f'  {kind} [fontname="sans-serif"]' for kind in ("node", "edge")]
    text = graph_text(walk.labels, walk.edges, walk.groups)
    wording = "\n".join([title, text, *dict.fromkeys(walk.wording)])
    return Diagram("\n".join([*head, *fonts, *walk.lines, "}\n"]), text, wording, None, walk.labels, walk.edges)


def _parsed(spec: str) -> Parsed:
    # pydot's own entry points print a syntax error to stdout, and ignore what follows the graph.
    from pydot.dot_parser import GraphParser
    from pyparsing import ParseBaseException

    _need_simple(spec)
    try:
        graphs = GraphParser.parser.parse_string(spec, parse_all=True)
    except ParseBaseException as error:
        raise YatError(f"The spec is not valid DOT at line {error.lineno}, column {error.column}.") from error
    except (TypeError, AttributeError) as error:  # an attribute that is named like one of pydot's own arguments
        raise YatError(f"An attribute is not allowed. Use only: label, {', '.join(_ALLOWED)}.") from error
    if len(graphs) > 1:
        raise YatError("Give one graph.")
    return graphs[0].obj_dict


def _need_simple(spec: str) -> None:
    depth = work = 0
    for token in _TOKEN.findall(spec):
        if token == "<":
            raise YatError("HTML labels and `<` outside quotes are not allowed. Put plain text in double quotes.")
        depth += (token == "{") - (token == "}")
        work += 2 ** max(0, depth - 1)
        if depth > _MAX_DEPTH:
            raise YatError(f"Braces may be nested {_MAX_DEPTH} deep at most.")
        if work > _MAX_WORK:
            raise YatError("The spec is too large. Use fewer statements, attributes and subgraphs.")


class _Walk:
    """Goes through the statements in order. Nodes get new names, so only their labels carry the model's words."""

    def __init__(self, *, is_directed: bool) -> None:
        self.is_directed = is_directed
        self.labels: dict[str, str] = {}
        self.edges: list[Edge] = []
        self.groups: list[tuple[str, list[str]]] = []
        self.lines: list[str] = []
        self.wording: list[str] = []
        self._names: dict[str, str] = {}

    def read(self, graph: Parsed, for_nodes: Attributes, for_edges: Attributes, depth: int) -> list[str]:
        """Returns the nodes that it names."""
        own, members = self._checked(graph["attributes"]), []
        statements = [one for kind in ("nodes", "edges", "subgraphs") for some in graph[kind].values() for one in some]
        for statement in sorted(statements, key=lambda statement: statement["sequence"]):
            if statement["type"] == "edge":
                tails, heads = (self._ends(end, for_nodes, for_edges, depth) for end in statement["points"])
                self._join(tails, heads, for_edges | self._checked(statement["attributes"]), depth)
                members += tails + heads
            elif statement["type"] != "node":
                members += self._ends(statement, for_nodes, for_edges, depth)
            elif (name := statement["name"].lower()) == "graph":
                own |= self._checked(statement["attributes"])
            elif name == "node":
                for_nodes = for_nodes | self._checked(statement["attributes"])
            elif name == "edge":
                for_edges = for_edges | self._checked(statement["attributes"])
            else:
                members.append(self._node(statement["name"], for_nodes, self._checked(statement["attributes"]), depth))
        members = list(dict.fromkeys(members))
        if depth == 1:
            own.pop("label", None)  # the title takes its place
        elif own.get("label"):
            self.groups.append((own["label"], members))
        self._write(depth, "graph", own if depth == 1 else {"label": ""} | own)
        return members

    def _ends(self, end: Parsed, for_nodes: Attributes, for_edges: Attributes, depth: int) -> list[str]:
        if isinstance(end, str):
            return [self._node(end, for_nodes, {}, depth)]
        name = f"cluster_{len(self.lines)} " if _text(end["name"]).startswith("cluster") else ""
        self.lines.append(f"{'  ' * depth}subgraph {name}{{")
        members = self.read(end, for_nodes, for_edges, depth + 1)
        self.lines.append(f"{'  ' * depth}}}")
        return members

    def _node(self, given: str, defaults: Attributes, attributes: Attributes, depth: int) -> str:
        if ":" in re.sub(_QUOTED, "", given):
            raise YatError("Ports are not allowed. Put a name that has a colon in double quotes.")
        known = _text(given)
        if known not in self._names:
            if len(self._names) == MAX_NODES:
                raise YatError(f"The limit is {MAX_NODES} nodes.")
            self._names[known] = f"n{len(self._names) + 1}"
            attributes = {"label": known} | defaults | attributes
        name = self._names[known]
        if "label" in attributes:
            self.labels[name] = attributes["label"]
            self.wording.append(" ".join(attributes["label"].split()))
        if attributes or depth > 1:
            self.lines.append(f"{'  ' * depth}{name}{_listed(attributes)}")
        return name

    def _join(self, tails: list[str], heads: list[str], attributes: Attributes, depth: int) -> None:
        if len(self.edges) + len(tails) * len(heads) > MAX_EDGES:
            raise YatError(f"The limit is {MAX_EDGES} edges.")
        operator, usual = ("->", "forward") if self.is_directed else ("--", "none")
        written = {name: value for name, value in attributes.items() if (name, value) != ("dir", usual)}
        for tail in tails:
            for head in heads:
                self.edges.append(Edge(tail, head, attributes.get("label", ""), attributes["dir"]))
                self.lines.append(f"{'  ' * depth}{tail} {operator} {head}{_listed(written)}")

    def _write(self, depth: int, kind: str, attributes: Attributes) -> None:
        if attributes:
            self.lines.append(f"{'  ' * depth}{kind}{_listed(attributes)}")

    def _checked(self, given: dict[str, str | None]) -> Attributes:
        attributes = {_text(name): _text(value or "") for name, value in given.items() if not _DROPPED.fullmatch(name)}
        for name, value in attributes.items():
            if name != "label" and name not in _ALLOWED:
                raise YatError(f"The attribute {name} is not allowed. Use only: label, {', '.join(_ALLOWED)}.")
            if name != "label" and not re.fullmatch(_ALLOWED[name], value, re.IGNORECASE):
                raise YatError(f"{name} must match {_ALLOWED[name]}")
            if name not in ("label", "rankdir"):
                attributes[name] = value.lower()
        self.wording += (" ".join(value.split()) for value in attributes.values())
        return attributes


def _text(token: str) -> str:
    """A name or a value as Graphviz would show it."""
    if token.startswith('"'):
        token = re.sub(r'\\([nlr"\\])', lambda match: "\n" if match[1] in "nlr" else match[1], token[1:-1])
    text = clean(re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), token)).strip()
    if len(text) > MAX_LABEL_CHARS:
        raise YatError(f"The limit for a name or a label is {MAX_LABEL_CHARS} characters.")
    return text


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n") + '"'


def _listed(attributes: Attributes) -> str:
    return f" [{', '.join(f'{name}={_quoted(value)}' for name, value in attributes.items())}]" if attributes else ""
