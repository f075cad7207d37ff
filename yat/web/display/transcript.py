"""Draws a lesson's events, as cli/chat/screen.py does at a terminal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from markupsafe import Markup

from yat.rules.forms.choice import lettered_options
from yat.rules.guard.reply_parts import LOCATION
from yat.sources.env_library import CHARTS_BEHIND
from yat.text.formulas.readable import readable
from yat.tutor.turn.events import Event
from yat.web.addresses import in_subject
from yat.web.display import blocks, diagrams, markup
from yat.web.display.markup import tag
from yat.web.lessons.screen import QUOTED, Exchange

_COVERED = Event("content", "The passage is covered.", "", 0, 0, {"style": "covered"})
# The commands that the engine's sentences name, as buttons. Any other is shown as it is typed.
_LABELS = {
    **{
        "/undo": "Undo",
        "/explain": "Put it another way",
        "/undrop": "Undo",
        "/undispute": "Withdraw it",
        "/retry": "Send it again",
    },
    **{"/dispute": "I was right", "/dispute key": "The key is wrong", "/next": "Go on", "/skip": "Skip"},
    **{
        "/hint": "Hint",
        "/show": "Show",
        "/passage": "Show the passage",
        "/page": "Show the page",
        "/example": "Worked example",
    },
    **{"/quiz": "Quiz", "/quiz weak": "Practise weak topics", "/mock": "Mock exam", "/stop": "Stop"},
    **{"/goal": "Plan", "/read": "Read along", "/help": "Help", "/chapters": "Chapters", "/wrap": "Finish"},
    **{"/goto N": "Go to N", "/problems N": "Exercises of N", "/include N": "Include chapter N"},
}
_COMMAND = re.compile(r"([Tt]ype )?(?<![\w/])(/[a-z]+(?: weak| key)?)(?: (\d+(?:\.\d+)*))?(?![\w/]| [A-Z]{3}| p?\d)")


@dataclass
class Transcript:
    env: str
    exchange: Exchange
    number: int
    is_live: bool  # so its commands can be pressed
    open_choices: Sequence[str] = ()

    def draw(self) -> Markup:
        said = tag("p.said", markup.with_maths(self.exchange.said)) if self.exchange.said else None
        shown = (event for event in self._in_view() if _is_shown(event))
        runs = (self._written(style, list(events)) for style, events in groupby(shown, key=_style_of))
        return markup.join([said, *(piece for run in runs for piece in run), self._choices_again()])

    def _choices_again(self) -> Markup | None:
        """After a hint or a reply, the question is further up, where nothing can be pressed."""
        has_question = any(event.metadata.get("style") == "question" for event in self.exchange.events)
        return None if has_question or self.exchange.is_being_read else self._choices(self.open_choices)

    def _in_view(self) -> list[Event]:
        """A passage and its question are never sent to the browser together, unless the learner chose so."""
        exchange, events = self.exchange, list(self.exchange.events)
        if not (heading := exchange.passage) or exchange.is_kept:
            return events
        start = events.index(heading)
        end = start + 1 + len(exchange.quoted_after(heading))
        after = events[end:] * (not heading.metadata.get("alone"))
        return [*events[:start], _COVERED, *after] if exchange.is_covered else events[:end]

    def _written(self, style: str, events: list[Event]) -> Iterator[Markup]:
        if style == "markdown":
            yield tag("div.reply", markup.markdown("".join(event.content for event in events), self._with_citations))
        elif style == "quoted":
            yield tag("blockquote.book-text", *map(self._paragraph, events))
        elif style != "tool_call":  # which only parts two replies
            yield from map(self._paragraph, events)

    def _paragraph(self, event: Event) -> Markup:
        words, about = _words_of(event), event.metadata
        if "diagram" in about:
            return diagrams.figure(self.env, event)
        match style := about.get("style"):
            case None:
                return tag("p.notice.warning", markup.sentence(words, self._with_commands), role="alert")
            case "block":
                return tag("h2", readable(words))
            case "code":
                return markup.code(words)
            case "table":
                rows = [[markup.with_maths(str(cell)) for cell in row] for row in about["rows"]]
                return markup.table(rows[1:], rows[0]) if about["ruled"] else markup.table(rows)
            case "question":
                return self._question(event)
            case "note" | "covered":
                return tag(f"p.quiet.{style}", markup.sentence(words, self._with_commands))
            case "passage" if about.get("part", "page") != "page":
                files = (Path(file) for file in about.get("pictures", ()))
                return blocks.block(event, [in_subject(self.env, "pictures", f.parent.name, f.name) for f in files])
            case "source" | "passage" if style == "source" or "part" in about:
                return tag("p.source", self._linked(event, readable(words.replace(f" ({about.get('location')})", ""))))
            case "passage":
                return tag("p.prose", self._prose(words, event))
            case "correct" | "miss":
                can_dispute = self.is_live and "dispute" in about
                right = self._button("I was right", f"/dispute {about['dispute']}") if can_dispute else None
                return tag(f"p.verdict.{style}", self._prose(words, event), right and " ", right)
        return tag("p.prose.hint" if "rung" in about else "p.prose", self._prose(words, event))

    def _question(self, event: Event) -> Markup:
        choices = event.metadata.get("choices", [])
        words = _words_of(event).removesuffix("\n".join(lettered_options(choices)).rstrip())
        lead, _, task = words.strip().partition("\n")
        has_page = "review" in event.metadata
        lead_line = self._linked(event, readable(lead)) if has_page else self._with_commands(readable(lead))
        asked = tag("p.prose", self._prose((task or lead).strip(), event, has_commands=False))
        return tag("div.question", tag("p.source", lead_line) if task else None, asked, self._choices(choices))

    def _choices(self, choices: Sequence[str]) -> Markup | None:
        return tag("ol.choices", *(self._choice(n, one) for n, one in enumerate(choices))) if choices else None

    def _choice(self, place: int, option: str) -> Markup:
        letter = chr(ord("a") + place)
        parts = tag("span.letter", letter), tag("span", markup.with_maths(option))
        if not self.open_choices:
            return tag("li", tag("div.choice", *parts))
        key = tag("kbd", place + 1, aria_hidden="true")
        button = {
            "form": "say",
            "name": "press",
            "value": letter,
            "data_key": place + 1,
            "aria_keyshortcuts": place + 1,
        }
        return tag("li", tag("button.choice", *parts, key, data_said=f"{letter}) {option}", **button))

    def _prose(self, words: str, event: Event, *, has_commands: bool = True) -> Markup:
        if event.metadata.get("verbatim"):
            return markup.text(words)
        is_engines = has_commands and event.metadata.get("style") == "plain"
        return markup.with_maths(words, self._with_commands if is_engines else markup.text)

    def _linked(self, event: Event, words: str) -> Markup:
        if not (where := event.metadata.get("location")):
            return markup.text(words)
        return self._link(where, words, f"{self.number}.{self.exchange.events.index(event)}")

    def _link(self, where: str, words: str, cited: str = "") -> Markup:
        beside = in_subject(self.env, "study", "book", at=where, cited=cited)
        return tag("a.citation", words, href=in_subject(self.env, "book", where), data_beside=beside)

    def _with_citations(self, words: str) -> Markup:
        names, parts, end = self.exchange.citations, [], 0
        for found in LOCATION.finditer(words):
            if found[0] in names:
                parts += [words[end : found.start()], self._link(found[0], readable(names[found[0]]))]
                end = found.end()
        return markup.join([*parts, words[end:]])

    def _button(self, label: str, message: str) -> Markup:
        return tag("button.inline", label, form="say", name="press", value=message) if self.is_live else tag("b", label)

    def _with_commands(self, words: str) -> Markup:
        parts: list[object] = []
        end = 0
        for found in _COMMAND.finditer(words):
            typing, command, number = found.groups()
            if label := _LABELS.get(f"{command} N" if number else command):
                label, message = label.replace(" N", f" {number}"), f"{command} {number or ''}".strip()
                verb = {"Type ": "Choose ", "type ": "choose "}.get(typing)
                parts += [words[end : found.start()], verb, self._button(label, message)]
                end = found.end()
        return markup.join([*parts, words[end:]])


def _words_of(event: Event) -> str:
    return str(event.metadata.get("beside_buttons", event.content)).rstrip()


def _is_shown(event: Event) -> bool:
    is_for_terminal = "at_terminal" in event.metadata or event.metadata.get("beside_buttons") == ""
    is_for_terminal |= event.type == "warning" and event.content.startswith(CHARTS_BEHIND)  # they update themselves
    return event.type in ("content", "warning", "error", "tool_call") and not is_for_terminal


def _style_of(event: Event) -> str:
    style = str(event.metadata.get("style", event.type))
    return "quoted" if style in QUOTED and not {"command", "diagram"} & event.metadata.keys() else style
