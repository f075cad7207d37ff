"""What has been on the learner's screen since the model last spoke: their messages, the engine's words, the book."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from yat.text.tokens import shorten
from yat.tutor.turn.events import Event

_FROM_A_SOURCE = ("passage", "code", "table")
_OPENING_CHARS = 100  # that are kept of an earlier question's passage
_THIS_MESSAGE = "Learner: [the message that follows this note]"


class Entry(NamedTuple):
    kind: Literal["learner", "engine", "question", "source"]
    text: str
    pictures: tuple[Path, ...] = ()


def picture_name(file: Path) -> str:
    return f"[picture {file.stem}]"


def with_picture_names(text: str, pictures: tuple[Path, ...], alt: str = "") -> str:
    return " ".join(filter(None, [*map(picture_name, pictures), text, f"(It shows: {alt})" * (alt not in text)]))


@dataclass
class ScreenLog:
    entries: list[Entry] = field(default_factory=list)
    _drawn: int = 0  # entries that are in the request under way

    def watch(self, event: Event) -> None:
        """The model's own words are in its messages already, and `private` ones are shown to no model."""
        about, text = event.metadata, event.content.strip()
        if event.type not in ("content", "error") or about.get("private") or about.get("style") == "markdown":
            return
        if (where := about.get("location")) and where not in text:
            first, gap, rest = text.partition("\n")
            text = f"{first} ({where}){gap}{rest}"
        pictures = tuple(map(Path, about.get("pictures", ())))
        if about.get("style") in _FROM_A_SOURCE:
            self.entries.append(Entry("source", with_picture_names(text, pictures, about.get("alt", "")), pictures))
        else:
            self.entries.append(Entry("question" if "review" in about else "engine", text))

    def add(self, text: str) -> None:
        self.entries += [Entry("engine", text)] * bool(text)

    def add_message(self, text: str) -> None:
        self.entries.append(Entry("learner", f"Learner: {text or '[Enter]'}"))

    def draw(self, most_chars: int) -> tuple[str, list[Path]]:
        """For the note on the learner's latest message, which is sent in a block of its own."""
        entries, self._drawn = list(self.entries), len(self.entries)
        if said := [place for place, entry in enumerate(entries) if entry.kind == "learner"]:
            entries[said[-1] : said[-1] + 1] = [Entry("learner", _THIS_MESSAGE)] * (said[-1] + 1 < len(entries))
        return _drawn(entries, most_chars)

    def draw_news(self, most_chars: int) -> tuple[str, list[Path]]:
        """What has come since the last drawing, for a tool's result."""
        news, self._drawn = self.entries[self._drawn :], len(self.entries)
        return _drawn(news, most_chars)

    def unseen(self, most_chars: int) -> str:
        return _drawn(self.entries, most_chars)[0]

    def settle(self) -> None:
        """Call it once the model has had what was drawn. After a failed call, the next note holds it again."""
        del self.entries[: self._drawn]
        self._drawn = 0


def _drawn(entries: list[Entry], most_chars: int) -> tuple[str, list[Path]]:
    """The book's text is whole only where it belongs to the latest question. The model can read the rest again."""
    questions = [(place, entry.text) for place, entry in enumerate(entries) if entry.kind == "question"]
    start = next((place for place, text in reversed(questions) if text != questions[-1][1]), 0)
    texts, was_source = [], False
    for entry in entries[:start]:
        if entry.kind != "source":
            texts.append(entry.text)
        elif not was_source:
            texts.append(shorten(entry.text, _OPENING_CHARS))
        was_source = entry.kind == "source"
    whole = "\n\n".join([*texts, *(entry.text for entry in entries[start:])])
    text = whole if len(whole) <= most_chars else "…" + whole[-most_chars:]
    return text, [file for entry in entries[start:] for file in entry.pictures if picture_name(file) in text]
