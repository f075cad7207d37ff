"""Draws a picture in a terminal that can, by kitty's protocol or iTerm2's."""

import os
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Literal

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import ControlType, Segment

MOST_ROWS = 14
_PIXELS_PER_ROW, _PIXELS_PER_COLUMN = 30, 15  # at which print in a crop is about as large as the terminal's own
_CHUNK = 4096  # the most that kitty takes at once


def protocol() -> Literal["kitty", "iterm"] | None:
    """Under tmux or screen, which pass on neither, there is none."""
    term, program = os.environ.get("TERM", ""), os.environ.get("TERM_PROGRAM", "")
    if "TMUX" in os.environ or term.startswith(("screen", "tmux")):
        return None
    return (
        "kitty"
        if term in ("xterm-kitty", "xterm-ghostty")
        else "iterm"
        if program in ("iTerm.app", "WezTerm")
        else None
    )


class InlinePicture:
    def __init__(self, path: Path) -> None:
        self.path = path

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from PIL import Image

        try:
            with Image.open(self.path) as image:
                paper = Image.new("RGBA", image.size, "white")  # black ink on nothing would vanish on a dark screen
                paper.alpha_composite(image.convert("RGBA"))
        except (OSError, ValueError, Image.DecompressionBombError):  # its file is still named
            return
        paper.thumbnail((options.max_width * _PIXELS_PER_COLUMN, MOST_ROWS * _PIXELS_PER_ROW))
        paper.convert("RGB").save(png := BytesIO(), "PNG")
        rows, data = max(1, round(paper.height / _PIXELS_PER_ROW)), b64encode(png.getvalue()).decode()
        if protocol() == "iterm":
            codes = f"\x1b]1337;File=inline=1;height={rows};size={png.tell()}:{data}\a"
        else:
            chunks = [data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK)]
            codes = "".join(
                f"\x1b_G{f'a=T,f=100,q=2,r={rows},' * (not place)}m={int(place + 1 < len(chunks))};{chunk}\x1b\\"
                for place, chunk in enumerate(chunks)
            )
        yield from (Segment(codes, None, [(ControlType.HOME,)]), Segment.line())  # as a control, it has no width
