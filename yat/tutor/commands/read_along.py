"""The /commands of a read-along."""

from yat.errors import YatError
from yat.rules.read_along.bookmarks import Bookmark
from yat.study.read_along import source_reports
from yat.study.read_along.steps import ReadAlong
from yat.tutor.lesson import next_step, read_along
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions


def read(turn: TurnContext, wanted: str) -> None:
    ReadAlong(turn.lesson).begin(wanted)
    next_step.ask_next(turn)


def keep(turn: TurnContext, title: str) -> None:
    point = ReadAlong(turn.lesson).keep_retelling(title)
    turn.events.say("plain", f"Kept as “{point.title}”. A lesson will ask you to explain it.")
    if turn.lesson.is_reading and not turn.lesson.asked:
        next_step.ask_next(turn)


def sources(turn: TurnContext, _: str) -> None:
    rows = [source_reports.in_words(turn.lesson, row) for row in source_reports.sources(turn.lesson)]
    if not rows:
        raise YatError(turn.lesson.env.no_source_yet)
    questions.table(turn.events, [list(source_reports.HEADER), *rows], ruled=True)
    turn.events.say("note", "/read SOURCE reads along in one.")


def passage(turn: TurnContext) -> None:
    reader = ReadAlong(turn.lesson)
    stretch = reader.stretch()
    if reader.mark.stage == "predicting":
        reader.predict("")
    if stretch and reader.mark.stage != "reading":
        read_along.show(turn, stretch, to_read=False)
        questions.note_read(turn, "passage")
        if reader.mark.stage == "retelling":
            next_step.ask_next(turn)
    else:
        next_step.ask_next(turn)


def go_on(turn: TurnContext, mark: Bookmark) -> None:
    reader = ReadAlong(turn.lesson)
    if mark.stage == "predicting":
        reader.predict("")
    elif mark.stage != "answering":
        reader.advance("answering" if mark.stage == "reading" else "told")
    next_step.ask_next(turn)


def skip(turn: TurnContext) -> None:
    ReadAlong(turn.lesson).advance("told")
    next_step.ask_next(turn)


def stop(turn: TurnContext, _: str) -> None:
    reader = ReadAlong(turn.lesson)
    spot = reader.mark.spot
    reader.stop()
    turn.events.say("plain", f"Your place is kept: /read goes on from {turn.lesson.place_name(spot.location)}.")
    next_step.ask_next(turn)
