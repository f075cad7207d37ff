"""Draws a lesson's events in the browser, as cli/chat/screen.py does at a terminal."""

import json
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import Any

import streamlit as st

from yat.text.formulas.readable import readable
from yat.tutor.turn.events import Event
from yat.web.display import blocks, markup, parts
from yat.web.display.markup import Html, tag
from yat.web.lesson_thread import Exchange

_QUOTED = ("passage", "code")
_COVERED = Event("content", "The passage is covered.", "", 0, 0, {"style": "note"})


def in_view(exchange: Exchange) -> list[Event]:
    """A passage and its question are never sent to the browser together, unless the learner chose so."""
    events = list(exchange.events)
    if not (heading := exchange.passage) or exchange.is_kept:
        return events
    start = events.index(heading)
    end = start + 1 + len(list(takewhile(lambda event: event.metadata.get("style") in _QUOTED, events[start + 1 :])))
    return [*events[:start], _COVERED, *events[end:]] if exchange.is_covered else events[:end]


def draw(exchange: Exchange) -> None:
    said = tag("div.said", exchange.said) if exchange.said else None
    pieces: list[Html | None] = [said]
    for style, run in groupby(filter(_is_shown, in_view(exchange)), key=_style_of):
        events = list(run)
        if style == "diagram":
            parts.show(*pieces)
            pieces = []
            for event in events:
                _draw_diagram(event)
        else:
            pieces += _written(style, events)
    if any(pieces):
        parts.show(*pieces)


def _is_shown(event: Event) -> bool:
    return event.type in ("content", "warning", "error", "tool_call") and not event.metadata.get("at_terminal")


def _style_of(event: Event) -> str:
    if "diagram" in event.metadata:
        return "diagram"
    style = str(event.metadata.get("style", event.type))
    return "quoted" if style in _QUOTED and "command" not in event.metadata else style


def _written(style: str, events: Sequence[Event]) -> list[Html]:
    if style == "markdown":
        return [tag("div.reply", markup.markdown("".join(event.content for event in events)))]
    if style == "quoted":
        return [tag("blockquote", *map(_paragraph, events))]
    return [] if style == "tool_call" else [_paragraph(event) for event in events]  # a call only parts two replies


def _paragraph(event: Event) -> Html:
    words, style = event.content.rstrip(), event.metadata.get("style")
    match style:
        case None:
            return tag("p.notice.attention", markup.sentence(words), role="alert")
        case "block":
            return tag("h2", words)
        case "code":
            return markup.code(words)
        case "table":
            rows = event.metadata["rows"]
            return markup.table(rows[1:], rows[0]) if event.metadata["ruled"] else markup.table(rows)
        case "question":
            lead, _, task = words.partition("\n")
            return tag("div.question", tag("p.quiet", readable(lead)) if task else None, _prose(task or lead, event))
        case "note":
            return tag("p.quiet", markup.sentence(words))
        case "passage" if event.metadata.get("part", "page") != "page":
            return blocks.block(event)
        case "source" | "passage" if style == "source" or "part" in event.metadata:
            return tag("p.source", readable(words))
        case "correct" | "miss":
            return tag(f"div.notice.{'good' if style == 'correct' else 'attention'}", _prose(words, event))
    return _prose(words, event)


def _prose(words: str, event: Event) -> Html:
    return tag("div.prose", words if event.metadata.get("verbatim") else markup.with_maths(words))


def _draw_diagram(event: Event) -> None:
    """Its spec has passed the allow-list of `/visualize`."""
    diagram: dict[str, Any] = event.metadata["diagram"]
    if diagram["format"] == "graphviz":
        st.graphviz_chart(diagram["spec"], alt=diagram["title"])
    else:
        chart = {name: value for name, value in json.loads(diagram["spec"]).items() if name not in ("title", "width")}
        st.vega_lite_chart(chart, width="stretch", alt=diagram["title"])
    with st.expander("As text"):
        parts.show(_paragraph(event))
