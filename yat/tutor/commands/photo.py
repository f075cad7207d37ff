"""/photo, which shows the model a picture of the learner's own working. It is neither graded nor stored."""

import re
from pathlib import Path
from urllib.parse import unquote

from yat.errors import YatError
from yat.model.images import PHOTO_PIXELS, image_block
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext

MAX_PHOTO_BYTES = 30_000_000
# As a terminal writes a file that is dragged into it: bare, in quotation marks, with escapes, or as an address.
_NAMED = re.compile(
    r"""(?:& )?["'“]?(?P<path>[^\n]{1,1000}?\.(?:png|jpe?g|gif|webp|bmp|tiff?|hei[cf]))["'”]?(?:\s.*)?""",
    re.IGNORECASE | re.DOTALL,
)


def file_named(text: str) -> Path | None:
    """The picture's file that the text opens with, if there is such a file."""
    if not (named := _NAMED.fullmatch(text)):
        return None
    written = named["path"]
    for spelling in (written, re.sub(r"\\(.)", r"\1", written), unquote(written.removeprefix("file://"))):
        try:
            if (path := Path(spelling).expanduser()).is_file():
                return path
        except (OSError, RuntimeError):  # a name that is too long, or a ~ of nobody's
            continue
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
