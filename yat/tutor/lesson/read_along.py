"""Shows each step of a read-along: predict, read, answer, retell. It shows the source, and sums nothing up."""

from itertools import groupby

from yat.rules.read_along.stretches import Stretch
from yat.sources.references import with_referenced
from yat.study.read_along.steps import ReadAlong
from yat.text.page_spans import is_page_span
from yat.text.tokens import shorten
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import questions

TASKS = {
    "predicting": "what do you expect it to say?",
    "retelling": "What did it say? Put it in your own words, as you would for a friend.",
}
_TITLES = 4
_QUOTE_CHARS = 300


def go_on(turn: TurnContext) -> None:
    """Says the step that the bookmark is at, or takes the next one if that is done."""
    reader, events = ReadAlong(turn.lesson), turn.events
    stretch = reader.stretch()
    if stretch and reader.mark.stage == "answering":
        if asked := reader.ask(stretch):
            questions.show_question(turn, asked)
            return
        reader.advance("told" if reader.mark.has_explanation else "retelling")
        if reader.mark.has_explanation:
            recall_prediction(turn)
    if not stretch or reader.mark.stage == "told":
        stem = reader.mark.spot.stem
        if not (stretch := reader.read_on(stretch)):
            turn.lesson.closing = "offered"
            events.say(
                "plain",
                f"That was the end of {stem}." + terminal_only(" Press Enter to wrap up, or /next for a lesson."),
            )
            return
    if reader.mark.stage == "predicting":
        _ask_for_prediction(turn, stretch)
    elif reader.mark.stage == "reading":
        show(turn, stretch)
    else:
        lead = f"From {_where(turn, stretch)}. Saved, and not graded." + terminal_only(" /skip passes over it.")
        events.say(
            "question", f"{lead}\n{TASKS['retelling']}", purpose="retelling", location=stretch.start.spot.location
        )


def show(turn: TurnContext, stretch: Stretch, *, to_read: bool = True) -> None:
    """Shows a stretch. `alone` tells the screen that no question follows until an empty message asks for one."""
    events, page = turn.events, stretch.start.page
    heading = _where(turn, stretch) + " · Play it, or read its words here." * (stretch.is_timed and to_read)
    events.say("source", heading, location=stretch.start.spot.location, to_read=to_read, alone=to_read)
    source = turn.lesson.library.source(stretch.start.spot.stem)
    for number, on_page in groupby(stretch.paragraphs, key=lambda paragraph: paragraph.page.number):
        paragraphs = list(on_page)
        if number != page.number and (stretch.is_timed or source.paged):
            label = paragraphs[0].page.label
            events.say("passage", label if stretch.is_timed else f"p. {label}", part="page")
        questions.show_in_lesson(turn, source, [(number, paragraph.block) for paragraph in paragraphs])
    own = [(paragraph.page.number, paragraph.block) for paragraph in stretch.paragraphs]
    questions.show_in_lesson(turn, source, with_referenced(turn.lesson.library, source.stem, own)[len(own) :])
    if to_read:
        questions.note_shown(turn, stretch.texts, "reading")
        done = "watched or read it" if stretch.is_timed else "read it, here or in your own copy"
        events.say("note", f"When you have {done}, press Enter for its questions.")


def recall_prediction(turn: TurnContext) -> None:
    if prediction := ReadAlong(turn.lesson).mark.prediction:
        said = shorten(prediction, _QUOTE_CHARS)
        turn.events.say("plain", f"Beforehand you expected: “{said}” Notice where it turned out otherwise.")


def _ask_for_prediction(turn: TurnContext, stretch: Stretch) -> None:
    titles = stretch.titles or [stretch.title]
    coming = " · ".join(titles[:_TITLES]) + " · …" * (len(titles) > _TITLES)
    span = f", {stretch.span}" * (stretch.is_timed or stretch.start.chapter.source.paged)
    turn.events.say("block", f"{'Watch' if stretch.is_timed else 'Read'} along: {coming}{span}")
    lines = [
        "Not graded."
        + terminal_only(" Enter skips it, /skip passes over this passage, and /stop goes back to the lesson."),
        *[f"Near its start: “{stretch.cue}”"] * bool(stretch.cue),
        f"Before you {'play' if stretch.is_timed else 'read'} it: {TASKS['predicting']}",
    ]
    turn.events.say("question", "\n".join(lines), purpose="prediction", location=stretch.start.spot.location)


def _where(turn: TurnContext, stretch: Stretch) -> str:
    """The name of its first page, with all of its pages or minutes in place of the first."""
    start = stretch.start
    name = turn.lesson.place_name(start.spot.location, stretch.title)
    if stretch.is_timed or is_page_span(start.page.label):
        return name.removesuffix(start.page.label) + stretch.span
    return name.removesuffix(f"p. {start.page.label}") + stretch.span if start.chapter.source.paged else name
