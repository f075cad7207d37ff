"""The learner's side of a lesson at a terminal: line editing, history, and covering a passage."""

import math
from typing import Literal

from prompt_toolkit import ANSI, Application, PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.text import Text

from yat.cli.chat.pager import page_through
from yat.cli.chat.pictures import MOST_ROWS
from yat.cli.chat.screen import Screen, draw, width
from yat.cli.common import out, say
from yat.study.grading.disputes import was_just_failed
from yat.study.grading.slow_graders import load_ahead
from yat.tutor.turn.orchestrator import Orchestrator

_COVER = "Enter covers the passage and asks. Space keeps it, for practice with no credit."
_READ_ON = "Enter shows the next passage."
_VERDICT_ROWS = 3
_I_WAS_RIGHT = "Ctrl-R: I was right"


class _Commands(Completer):
    def get_completions(self, document: Document, complete_event: CompleteEvent) -> list[Completion]:
        from yat.tutor.turn.routing import typed_names  # the opener does not wait for the commands

        typed = document.text_before_cursor
        names = typed_names() if typed.startswith("/") else []
        return [Completion(f"/{name}", -len(typed)) for name in names if f"/{name}".startswith(typed)]


def converse(tutor: Orchestrator, screen: Screen) -> None:
    progress = tutor.lesson.progress if tutor.lesson else None
    session: PromptSession[str] = PromptSession(
        [("bold", "> ")],
        history=InMemoryHistory(progress.lessons.learner_messages if progress else []),
        multiline=True,
        prompt_continuation="  ",
        key_bindings=_editing_keys(tutor),
        placeholder=lambda: [("italic dim", _I_WAS_RIGHT)] if _was_just_failed(tutor) else [],
        completer=_Commands(),
        complete_while_typing=False,
        reserve_space_for_menu=0,
    )
    while not tutor.ended:
        try:
            if tutor.lesson:
                load_ahead(tutor.lesson)
            if read_passage(tutor, screen):
                tutor.send("")
                continue
            message = session.prompt()
        except EOFError:
            return
        except KeyboardInterrupt:
            draft = session.default_buffer.text
            if not draft.strip():
                return
            tutor.keep_draft(draft)
            session.history.append_string(draft)
            session.default_buffer.reset()
            say("Not sent, and not lost: ↑ brings it back. Ctrl-C again ends the lesson.\n", "dim")
            continue
        session.default_buffer.reset()
        out.print()
        tutor.send(message)
        if tutor.last_turn and tutor.last_turn.waiting:
            _drop_typed_ahead(session)


def _drop_typed_ahead(session: PromptSession[str]) -> None:
    """A "yes" that was typed before the question appeared is no consent to it."""
    clear_typeahead(session.input)
    with session.input.raw_mode():
        while session.input.read_keys():
            pass
        session.input.flush_keys()


def read_passage(tutor: Orchestrator, screen: Screen) -> bool:
    """Lets the learner read a waiting passage. Returns whether a stretch was finished, so its questions are due."""
    if screen.passage and screen.passage[0].metadata.get("alone"):
        if page_through(draw(screen.passage, folded=True)):
            screen.drop()
            return True
        screen.flush(with_passage=False)
    elif screen.passage:
        fate = _cover(screen)
        if fate == "kept" and tutor.lesson:
            tutor.lesson.note_help("passage")
        screen.flush(with_passage=fate != "covered")
    return False


def _was_just_failed(tutor: Orchestrator) -> bool:
    return bool(tutor.lesson and was_just_failed(tutor.lesson))


def _editing_keys(tutor: Orchestrator) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("c-r", filter=Condition(lambda: _was_just_failed(tutor) and not get_app().current_buffer.text))
    def dispute(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("/dispute")
        event.current_buffer.validate_and_handle()

    @keys.add("enter")
    @keys.add("c-j")  # what Enter becomes when it is typed while a turn is still running
    def send(event: KeyPressEvent) -> None:
        event.current_buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys


def _cover(screen: Screen) -> Literal["covered", "kept"]:
    """Shows the passage until a key is pressed. An answer copied from the screen would teach nothing."""
    with out.capture() as captured:
        out.print(draw(screen.passage), Text(_COVER, "dim"), width=width(), crop=False)
    view = captured.get().rstrip("\n")
    rows = sum(max(1, math.ceil(Text.from_ansi(line).cell_len / out.width)) for line in view.split("\n"))
    pictures = sum(len(event.metadata.get("pictures", ())) for event in screen.passage)
    fits_verdict = rows + _VERDICT_ROWS < out.height
    if (pictures or not fits_verdict) and screen.has_more_to_read:  # which the passage is about to hide
        _wait_for_key(_READ_ON)
    if rows >= out.height or (screen.verdict and not fits_verdict):
        page_through(draw(screen.verdict + screen.passage, folded=True))
        return "covered"
    if not pictures:
        return _wait_for_key(view)
    # Only a screen of its own can be wiped of a picture, and of a long name that has wrapped.
    with out.screen(hide_cursor=False):
        inline = rows + _VERDICT_ROWS + pictures * MOST_ROWS < out.height
        out.print(draw(screen.verdict + screen.passage, inline=inline), width=width(), crop=False)
        return _wait_for_key(_COVER)


def _wait_for_key(view: str) -> Literal["covered", "kept"]:
    keys = KeyBindings()

    @keys.add(Keys.Any)
    def decide(event: KeyPressEvent) -> None:
        press = event.key_sequence[0]
        if press.key not in (Keys.Enter, Keys.ControlJ, " "):
            event.key_processor.feed(press, first=True)  # the start of a message, which the prompt takes up
        event.app.exit(result=press.key == " ")

    layout = Layout(Window(FormattedTextControl(ANSI(view), show_cursor=False), dont_extend_height=True))
    reader: Application[bool] = Application(layout, key_bindings=keys, erase_when_done=True)
    return "kept" if reader.run() else "covered"
