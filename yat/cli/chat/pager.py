"""Shows a stretch a screen at a time, and then takes it away, so that its questions are answered from memory."""

import re

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.console import RenderableType

from yat.cli.chat.screen import width
from yat.cli.common import out

_LINK = re.compile(r"\x1b\]8;[^\x1b]*\x1b\\")  # which prompt_toolkit passes on only between \x01 and \x02
_OVERLAP = 2  # lines that stay from one screen to the next
_MORE = "Enter: more · b: back · q: I have read it · /: a command"
_LAST = "Enter covers the text and asks · b: back · /: a command"


def page_through(text: RenderableType) -> bool:
    """Returns False if the learner left it for a command, or to end the lesson."""
    with out.capture() as captured:
        out.print(text, width=width())
    lines, top = _LINK.sub("\x01\\g<0>\x02", captured.get()).rstrip("\n").split("\n"), 0

    def height() -> int:
        return max(_OVERLAP + 1, out.height - 3)  # tmux keeps in its history a screen that is erased whole

    def is_last() -> bool:
        return top + height() >= len(lines)

    def view() -> ANSI:
        shown = lines[top : top + height()]
        return ANSI("\n".join([*shown, "", f"\x1b[2m{_LAST if is_last() else _MORE}\x1b[0m"]))

    keys = KeyBindings()

    @keys.add(Keys.Any)
    def turn(event: KeyPressEvent) -> None:
        nonlocal top
        press, screen = event.key_sequence[0], height() - _OVERLAP
        if press.key == "q" or (press.key in (Keys.Enter, Keys.ControlJ) and is_last()):
            event.app.exit(result=True)
        elif press.key in (Keys.Enter, Keys.ControlJ, " ", Keys.PageDown, Keys.Down) and not is_last():
            top += 1 if press.key == Keys.Down else screen
        elif press.key in ("b", Keys.PageUp, Keys.Up):
            top = max(0, top - (1 if press.key == Keys.Up else screen))
        elif press.key in ("/", Keys.ControlC, Keys.ControlD):
            event.key_processor.feed(press, first=True)  # for the prompt to take up
            event.app.exit(result=False)

    layout = Layout(Window(FormattedTextControl(view, show_cursor=False), dont_extend_height=True))
    pager: Application[bool] = Application(layout, key_bindings=keys, erase_when_done=True)
    return pager.run()
