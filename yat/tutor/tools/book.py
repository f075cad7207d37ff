"""The tools by which the model reads a page or the learner's progress. The learner sees neither."""

from yat.sources.shown_page import show_page
from yat.study.exam.weak_report import weak_rows
from yat.study.mastery.chapters import chapter_rows
from yat.tutor.tools.common import as_json, with_printed_label
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn import lesson_facts
from yat.tutor.turn.context import RESULT_CHARS, Tool, ToolResult, TurnContext
from yat.tutor.turn.prompt import quoted

_PART_CHARS = RESULT_CHARS - 500
_WEAKEST = 5


class ReadPage(Arguments):
    place: str = ""
    part: int = 1


def _read_page(turn: TurnContext, given: ReadPage) -> ToolResult:
    shown = show_page(turn.lesson.library, given.place, turn.lesson.page_in_hand())
    blocks = lesson_facts.texts_of(turn.lesson, shown.source, shown.blocks)
    if shown.rest:  # a section's first page may hold no more than its heading
        following = show_page(turn.lesson.library, shown.rest)
        blocks += [(f"[{shown.rest}]", ()), *lesson_facts.texts_of(turn.lesson, shown.source, following.blocks)]
    whole = quoted("\n\n".join(text for text, _ in blocks))
    part = whole[max(0, given.part - 1) * _PART_CHARS :][:_PART_CHARS]
    about = {"location": shown.location, "page_label": shown.page.label, "parts": -(-len(whole) // _PART_CHARS)}
    pictures = tuple(file for _, files in blocks for file in files if file.stem in part)
    return ToolResult(
        f"{as_json(with_printed_label(about))}\n{part}",
        (shown.location, *filter(None, [shown.rest])),
        pictures=pictures,
    )


def _read_progress(turn: TurnContext, _: Arguments) -> ToolResult:
    chapters = [{name: value for name, value in row.items() if value} for row in chapter_rows(turn.lesson)]
    return ToolResult(as_json({"weak_topics": weak_rows(turn.lesson)[:_WEAKEST], "chapters": chapters}))


READ_PAGE = Tool("read_page", ReadPage, _read_page, when=lambda turn: bool(turn.lesson.library.sources()), rare=False)
READ_PROGRESS = Tool("read_progress", Arguments, _read_progress)
