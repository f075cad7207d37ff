"""Shows a source's blocks, with their tables as rows and their figures as files."""

from collections.abc import Sequence

from yat.home.paths import Home
from yat.sources.pictures import pictures_of
from yat.sources.references import Placed
from yat.text.tables import rows_in
from yat.tutor.turn.events import EventStream
from yat.warehouse.library import IndexedSource


def show_blocks(
    events: EventStream,
    home: Home,
    env: str,
    source: IndexedSource,
    blocks: Sequence[Placed],
    *,
    with_pictures: bool = True,
) -> None:
    pictures = pictures_of(home, env, source, blocks) if with_pictures else [[]] * len(blocks)
    for (_, block), files in zip(blocks, pictures, strict=True):
        more: dict[str, object] = {"pictures": list(map(str, files))} if files else {}
        text, rows = block.text, rows_in(block.text) if block.kind == "table" else []
        if len(rows) > 2 and len(rows[0]) > 1 and not any(rows[0][1:]):  # a title across all of its columns
            text, rows = f"{rows[0][0]}\n{text}", rows[1:]
        more |= {"rows": rows} if rows else {}
        more |= {"alt": block.alt} if block.alt else {}
        more |= {"private": True} if block.purpose == "answer" else {}  # which no model is shown
        events.say("code" if block.kind == "code" else "passage", text, part=block.kind, **more)
