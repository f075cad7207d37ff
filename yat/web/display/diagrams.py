"""Shows a diagram of `/visualize`: its saved picture, or a graph that needs no other program to draw it."""

from pathlib import Path

from markupsafe import Markup

from yat.study.research.saved_files import picture_of
from yat.tutor.turn.events import Event
from yat.web.addresses import in_subject
from yat.web.display import graphs, markup
from yat.web.display.markup import tag
from yat.web.display.templates import render


def figure(env: str, event: Event) -> Markup:
    diagram, rows = event.metadata["diagram"], event.metadata.get("rows")
    as_text = markup.table(rows[1:], rows[0]) if rows else markup.code(event.content)
    if (picture := picture_of(Path(diagram["path"]))).exists():
        drawn = tag("img", src=in_subject(env, "diagrams", picture.name), alt=diagram["title"])
    elif diagram.get("nodes"):
        edges = {(tail, head): (label, direction) for tail, head, label, direction in diagram["edges"]}
        graph = graphs.laid_out(diagram["nodes"], list(edges))
        drawn = Markup(render("study/diagram.html", graph=graph, edges=edges, title=diagram["title"]))
    else:
        return as_text
    return markup.join([tag("figure.diagram", drawn), tag("details", tag("summary", "As text"), as_text)])
