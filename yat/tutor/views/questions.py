"""Shows a question, a passage, a key or search hits, and records when what was shown counts as help."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from yat.extract.document import location, parse_location, split_version
from yat.records import kinds
from yat.records.kinds import Question
from yat.records.loss_notices import take_notices
from yat.rules.drafting.passages import Passage
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.key_masking import mask
from yat.rules.knowledge_base import may_be_stale
from yat.rules.mastery import grills, question_bank
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Asked
from yat.rules.messages import topics
from yat.sources.references import Placed, with_referenced
from yat.study.cards.pictures import pictures_on
from yat.study.grading.answers import mistake_of
from yat.study.lesson import Lesson
from yat.study.mastery import question_sources
from yat.study.study import Study
from yat.text.patterns import regex
from yat.text.tables import rows_in
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import EventStream, terminal_only
from yat.tutor.views.blocks import show_blocks
from yat.warehouse.library import IndexedSource

IN_VIEW = "With the source in view, the open question counts as practice until tomorrow."
AFTER_TUTORS_HELP = "After that word with the tutor, the open question counts as practice until tomorrow."
_SEARCH_HITS = 3
_TABLE = regex(r"(?:^\| .* \|$\n?){3,}", re.MULTILINE)


def when(day: date, today: date) -> str:
    named = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days)
    return named or f"on {day.day} {day:%B}{f' {day.year}' * (day.year != today.year)}"


def grader_of(grader: str) -> str:
    named = {kinds.RULES: "graded by rules", kinds.LEARNER: "self-assessed"}
    return named.get(grader, f"graded by {grader.removeprefix(kinds.MODEL)}")


def warn(study: Study, events: EventStream) -> None:
    study.notices += take_notices(study.learner.home.tracker)
    while study.notices:
        events.emit("warning", study.notices.pop(0))


def stale_knowledge_base(lesson: Lesson) -> list[str]:
    media = {source.stem: source.sha256 for source in lesson.library.sources()} if lesson.progress.kb else {}
    is_stale = may_be_stale(lesson.progress.kb, lesson.progress.notebook.kept, media)
    return ["The knowledge base may not be up to date: `yat kb refresh` updates it."] * is_stale


def table(events: EventStream, rows: list[list[str]], *, ruled: bool = False, private: bool = False) -> None:
    events.say("table", "\n".join(" | ".join(row) for row in rows), rows=rows, ruled=ruled, private=private)


def show_passages(turn: TurnContext, question: Question, passages: Sequence[Passage], *, to_read: bool) -> None:
    """`to_read` tells the screen that a question follows, so that it may cover the passages first."""
    lesson, (page, _) = turn.lesson, passages[0].pieces[0] if passages[0].pieces else (None, None)
    assert question.citation
    source, where = lesson.library.source(question.citation.stem), lesson.address(question)
    heading = lesson.origin(question, in_full=True, is_key_shown=True)
    if page and not passages[0].has(question.evidence) and (question.label or not to_read):
        where = location(source.stem, source.paged, page.number)
        heading = lesson.place_name(where, passages[0].section, in_full=True, shown=question)
    turn.events.say("source", heading, location=where, to_read=to_read)
    placed = [block for passage in passages for block in passage.placed()]
    show_in_lesson(turn, source, with_referenced(lesson.library, source.stem, placed))
    lesson.passages_shown += passages


def show_reading(turn: TurnContext, question: Question, *, to_read: bool) -> bool:
    """Shows what stands in for a passage where a point has no source. Returns whether there is such a text."""
    status = turn.lesson.mastery.find(question.point)
    if not status or not status.point.reading:
        return False
    turn.events.say("source", f"From {turn.lesson.origin(question)}", to_read=to_read)
    turn.events.say("passage", status.point.reading)
    return True


def send_to_read(turn: TurnContext, question: Question) -> None:
    place = turn.lesson.origin(question, in_full=True)
    how = "Read it in your own copy, and close that to answer. /passage shows it here, for practice with no credit."
    turn.events.say("note", f"A new point, from {place}. {how}")


def show_in_lesson(turn: TurnContext, source: IndexedSource, blocks: Sequence[Placed]) -> None:
    show_blocks(turn.events, turn.lesson.learner.home, turn.lesson.env.name, source, blocks)


def show_question(turn: TurnContext, asked: Asked) -> None:
    question, citation = asked.question, turn.lesson.addressed(asked.question).citation
    status = turn.lesson.mastery.find(question.point)
    lost = " It has lost its source: /suspend stops asking it." * bool(status and status.lost_source)
    wording, tables = _without_tables(question)
    lines = [_lead(turn.lesson, asked) + lost, wording, *form_of(question).lines()]
    turn.events.say(
        "question",
        "\n".join(lines),
        location=turn.lesson.address(question),
        page_label=citation.page_label if citation else None,
        review=asked.review,
        purpose=asked.purpose,
        **_verbatim(question),
        **({"paper": question.paper.location} if question.paper else {}),
        **({"choices": list(question.options)} if form_of(question).buttons() else {}),
        **({"label": question.label} if question_bank.is_exercise(question) else {}),
    )
    for text in tables:
        turn.events.say("passage", text, part="table", rows=rows_in(text))
    show_figures(turn, question)
    show_card_pictures(turn, question, back=False)


def _without_tables(question: Question) -> tuple[str, list[str]]:
    """An exercise's words, and the tables in it, which are shown under it as rows."""
    if not question.label:
        return question.prompt, []
    words = re.sub(r"^```\w*\n|\n```$", "", question.prompt, flags=re.MULTILINE)
    return _TABLE.sub("", words).strip(), [found[0].strip() for found in _TABLE.finditer(words)]


def show_figures(turn: TurnContext, question: Question) -> None:
    """A figure that is itself the question has its caption covered."""
    lesson = turn.lesson
    figures = question_sources.figures_of(lesson.course, question) if question.label else []
    covered = [(n, replace(b, text=b.label) if b.label == question.label else b) for n, b in figures]
    _show_placed(turn, question, covered)
    if len(figures) < len(question.figures):
        turn.events.say("note", "Its figure is no longer where it was in the source. /skip passes over the question.")


def show_card_pictures(turn: TurnContext, question: Question, *, back: bool) -> None:
    stem, figures = pictures_on(turn.lesson, question, back=back)
    if figures:
        show_in_lesson(turn, turn.lesson.library.source(stem), figures)


def _show_placed(turn: TurnContext, question: Question, blocks: Sequence[Placed]) -> None:
    if blocks:
        where = next(iter((*question.figures, *question.answer_figures)), "").rpartition("#")[0]
        stem = parse_location(where or turn.lesson.address(question) or "")[0]
        show_in_lesson(turn, turn.lesson.library.source(split_version(stem)[0]), blocks)


def _verbatim(question: Question) -> dict[str, bool]:
    """Tells a screen that the dollar signs here are those of a program."""
    return {"verbatim": True} if re.search(r"^>>> .*\$", question.prompt, re.MULTILINE) else {}


def _lead(lesson: Lesson, asked: Asked) -> str:
    source, grill, mistake = lesson.origin(asked.question), lesson.progress.practice.grill, mistake_of(lesson, asked)
    label = asked.question.label.replace("Objective", "an objective") * question_bank.is_exercise(asked.question)
    # The page that teaches an exercise is not the one that it is printed on.
    if asked.question.paper:
        source = label[0].lower() + label[1:] + f", on {_without_page(source)}" * bool(asked.question.evidence)
    elif label:
        source = f"{_without_page(source)}: {label}"
    if asked.question.by and not asked.question.author:
        source += f": a question by {asked.question.by}"
    if grill and asked.grill:
        total = "" if grill.kind == "placement" else f" of {len(grill.questions)}"
        return (
            f"{grills.name_of(grill.kind).capitalize()}, {grill.asked.index(asked.record) + 1}{total}. From {source}."
        )
    if asked.review and mistake:
        day = when(mistake.day, lesson.today).replace("today", "earlier today")
        what = "one" if mistake.question.id == asked.question.id else "point"
        return f"You missed this {what} {day}. It is from {source}."
    status = lesson.mastery.find(asked.question.point)
    is_first_try = not lesson.progress.practice.tries_of(asked.question).times
    if status and _has_changed(status, is_review=asked.review):
        return f"This has changed since you learned it. From {source}."
    if asked.review:
        return f"Review, from {source}."
    if status and status.point.is_card and is_first_try:
        return f"A new card, from {source}." + terminal_only(" /show turns it over.")
    return f"From {source}." if is_first_try else f"Another try, from {source}."


def _has_changed(status: PointStatus, *, is_review: bool) -> bool:
    """Whether it was learned, here or in Anki, and has not passed its gate on the answer that it has now."""
    standing = status.standing
    if standing.is_explained or not (is_review or status.point.is_card):
        return False
    kinds = [event.kind for event in standing.events]
    if standing.is_carried_over:
        return "changed" in kinds
    return is_review or ("changed" in kinds and "explained" in kinds)


def show_key(turn: TurnContext, asked: Asked, lead: str = "", **metadata: str) -> None:
    question = asked.question
    if solution := models_solution(asked):
        turn.events.say("miss", lead + solution, **metadata)
    else:
        turn.events.say("miss", lead + form_of(question).say_answer(), **metadata, **_verbatim(question))
        show_grounds(turn, question)


def models_solution(asked: Asked) -> str:
    """What the answer was judged against, if the book prints none. It is never passed off as a key."""
    solution = asked.graded.solution if asked.graded else ""
    whose = "paper" if asked.question.paper else "book"
    return solution and f"The {whose} prints no answer. This is the model's own, which may be wrong:\n{solution}"


def show_grounds(turn: TurnContext, question: Question) -> None:
    """What the right answer rests on: its parts, or else its reason and the source's words."""
    if question.paper and not (question.keys or question.evidence):
        return
    if question.label and not question.keys:
        _show_section(turn, question)
        return
    if question.label and (parts := form_of(question).answer_parts()):
        turn.events.say("passage", _TABLE.sub("", parts[0]).strip())
        for text in (found[0].strip() for found in _TABLE.finditer(parts[0])):
            turn.events.say("passage", text, part="table", rows=rows_in(text))
        _show_placed(turn, question, question_sources.figures_named(turn.lesson.course, question.answer_figures))
        return
    if parts := form_of(question).answer_parts():
        turn.events.say(
            "source", f"From {turn.lesson.origin(question, is_key_shown=True)}:", location=turn.lesson.address(question)
        )
        for number, part in enumerate(parts, start=1):
            turn.events.say("passage", f"{number}. " * (len(parts) > 1) + part)
        return
    if question.why:
        turn.events.say("plain", question.why)
    if not form_of(question).has_a_passage:
        show_card_pictures(turn, question, back=True)
    elif question.citation:
        place, where = turn.lesson.origin(question, is_key_shown=True), turn.lesson.address(question)
        if quote := form_of(question).quote():
            turn.events.say("source", f"From {place}:", location=where)
            turn.events.say("passage", quote)
        else:
            turn.events.say("source", f"See {_without_page(place)}.", location=where)


def _without_page(place: str) -> str:
    return re.sub(r", p[.] [^,]+$", "", place)


def _show_section(turn: TurnContext, question: Question) -> None:
    """For an exercise with no answer: a problem's method, or else what its section says."""
    is_problem = not form_of(question).in_own_words and not question.options
    where = turn.lesson.origin(question, is_key_shown=True)
    turn.events.say("source", f"From {where}:", location=turn.lesson.address(question))
    method = [equations for hint in question.hints if (equations := hint.partition("\n")[2])] * is_problem
    for text in filter(
        None, [question.why, *(method or question_sources.paragraphs_for(turn.lesson.course, question))]
    ):
        turn.events.say("passage", text)
    turn.events.say(
        "note",
        "To see a similar one solved, type /example."
        if is_problem and not question.paper
        else terminal_only("/passage and /page show more of it."),
    )


def note_if_it_helps(turn: TurnContext, texts: Sequence[str], how: str) -> None:
    """Records what was shown as help, but only if it bears on the open question."""
    asked = turn.lesson.asked
    if asked and any(topics.helps_with(text, asked.question) for text in texts) and turn.lesson.note_help(how):
        turn.events.say("note", IN_VIEW)
    note_shown(turn, texts, how)


def note_seen(turn: TurnContext, seen: Sequence[PointStatus], how: str) -> None:
    if count := turn.lesson.note_seen(seen, how):
        turn.events.say("note", answer_seen_note(count))


def answer_seen_note(count: int) -> str:
    what = "one of today's questions, so it counts" if count == 1 else f"{count} of today's questions, so they count"
    return f"That shows the answer to {what} as practice until tomorrow."


def note_shown(turn: TurnContext, paragraphs: Sequence[str], how: str) -> None:
    note_seen(turn, turn.lesson.answered_in(paragraphs), how)


def note_read(turn: TurnContext, how: str) -> None:
    """Records the source text that this turn has shown as help, since any of it may bear on the open question."""
    if turn.lesson.note_help(how):
        turn.events.say("note", IN_VIEW)
    shown = (event for event in turn.events.this_turn if event.metadata.get("style") in ("passage", "code", "table"))
    note_shown(turn, [event.content for event in shown], how)


def notice_other_topic(turn: TurnContext) -> bool:
    """Marks the turn if a question is open for credit, and the message is about something else."""
    asked = turn.lesson.asked
    is_open = asked and asked.stage == "answering" and not asked.aided
    turn.is_on_other_topic = bool(asked and is_open and topics.is_on_another_topic(turn.message, asked.question))
    return turn.is_on_other_topic


def note_models_help(turn: TurnContext, text: str, how: str = "model") -> bool:
    """Returns whether the model's `text` has cost the open question its credit."""
    asked = turn.lesson.asked
    status = turn.lesson.mastery.find(asked.question.point) if asked and asked.example else None
    if status and status.point.kind == "procedure":  # its example is the teaching that comes before any gate
        return False
    if asked and turn.finding:
        is_harmless = turn.finding == "unrelated" and not topics.helps_with(text, asked.question)
    else:
        is_harmless = bool(asked and turn.is_on_other_topic and not topics.may_hint_at(text, asked.question))
    return not is_harmless and turn.lesson.note_help(how)


def show_hits(turn: TurnContext, query: str, lead: str = "", *, is_wanted_as_help: bool = True) -> None:
    """While a question is open, its key is blanked out of what the search finds.

    Unless the learner searches for help with it, all that would help is left out, and the question keeps its credit.
    A search for the key itself is always help, since even what is left out would tell that the guess was right.
    """
    lesson, events = turn.lesson, turn.events
    lesson.need_open_book("searches")
    hits = lesson.library.lookup(query, _SEARCH_HITS)
    asked = lesson.asked if lesson.asked and lesson.asked.stage == "answering" else None
    keys = [key for key in asked.question.keys if key[0].isalpha()] if asked else []
    spared = asked.question if asked and not asked.aided and not topics.names_key(query, asked.question) else None
    if spared and is_wanted_as_help and not topics.is_on_another_topic(query, spared):
        spared = None
    snippets = [topics.without_help(hit.snippet, spared) if spared else hit.snippet for hit in hits]
    found = "Your sources have this:" if hits else "Nothing in your sources matches those words."
    if any(snippets) or not hits:
        events.say("plain", lead + found)
    for hit, snippet in zip(hits, snippets, strict=True):
        if snippet:
            name = lesson.place_name(hit.location, hit.section, in_full=True, spared=spared)
            events.say("source", f"{name} ({hit.location})", location=hit.location)
            events.say("passage", mask(snippet, keys), verbatim=True)
    if snippets != [hit.snippet for hit in hits]:
        way = "/passage shows its text, for practice with no credit."
        events.say("note", f"What would help with the open question is left out. {way}")
    if spared:
        note_shown(turn, snippets, "lookup")
    elif hits:
        note_read(turn, "lookup")
