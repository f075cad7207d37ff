"""/photo, which shows the model a picture of the learner's own working. It is neither graded nor stored."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from yat.errors import YatError
from yat.model.images import PHOTO_PIXELS, image_block
from yat.text.patterns import regex
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext

MAX_PHOTO_BYTES = 30_000_000
_LONGEST = 600  # characters of a message that names a picture; more is a paste, which may name any file
_START = regex(r"""(?:^|(?<=[\s"'“(]))\S""")
_END = regex(r"\.(?:png|jpe?g|gif|webp|bmp|tiff?|hei[cf])\b", re.IGNORECASE)


def file_named(text: str, *, by_whole_path: bool = False) -> Path | None:
    """The picture that the text names, as a terminal writes a dragged file: bare, quoted, escaped or as an address."""
    if len(text) > _LONGEST or "\n" in text or not (end := _END.search(text)):
        return None
    for written in (text[start.start() : end.end()] for start in _START.finditer(text, 0, end.start())):
        for spelling in (written, re.sub(r"\\(.)", r"\1", written), unquote(written.removeprefix("file://"))):
            with suppress(OSError, RuntimeError):  # a name that is too long, or a ~ of nobody's
                path = Path(spelling).expanduser()
                if (path.is_absolute() or not by_whole_path) and path.is_file():
                    return path
    return None


def photo(turn: TurnContext, argument: str) -> None:
    """A front that has the picture itself puts it in `turn.attachment`."""
    if not turn.dialogue or turn.dialogue.is_in_claude_code:
        raise YatError("Only a model in yat's own chat can read a photo. Type your working instead.")
    turn.lesson.need_open_book("tutor")
    if not turn.dialogue.client.abilities().vision:
        raise YatError(teaching.CANNOT_SEE)
    content = turn.attachment
    if content is None:
        if not (path := file_named(argument)):
            raise YatError("yat finds no such picture. Give a JPEG or PNG file, as in /photo ~/working.jpg")
        with path.open("rb") as file:
            content = file.read(MAX_PHOTO_BYTES + 1)
    if len(content) > MAX_PHOTO_BYTES:
        raise YatError(f"That picture is over the limit of {MAX_PHOTO_BYTES // 1_000_000} MB.")
    turn.photo = image_block(content, PHOTO_PIXELS)
    teaching.talk(turn, "photo", turn.lesson.asked)
