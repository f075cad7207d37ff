"""The /commands that fetch something from the book for the open question: an example, a figure or other words."""

from yat.errors import YatError
from yat.rules.guard.key_masking import mask
from yat.sources.places import place_name
from yat.sources.shown_page import show_page
from yat.study.mastery import question_sources, worked_examples
from yat.study.search import libraries_of, search_all
from yat.tutor.lesson import feedback, worked_example
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions

_HITS = 5


def example(turn: TurnContext, wanted: str) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    lesson.need_open_book("examples")
    if found := worked_examples.example_near(lesson, wanted):
        status = lesson.mastery.find(asked.question.point) if asked else None
        is_help = asked and not asked.example and status and status.point.kind == "procedure"
        if is_help and lesson.note_help("example"):
            turn.events.say("note", questions.IN_VIEW)
        worked_example.begin(turn, asked if asked and asked.stage == "answering" else None, found)
        if asked and asked.stage == "answering" and not is_help:
            questions.note_if_it_helps(turn, [block.text for _, block in found.example.pieces], "example")
    elif asked and not asked.grill and not asked.missed and feedback.has_example(turn, asked):
        feedback.show(turn, "")
    else:
        turn.events.say("plain", "This chapter has no worked example. /explain shows other words on the same thing.")


def figure(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    asked = lesson.asked or lesson.progress.practice.last_question()
    if asked and not wanted and question_sources.figures_of(lesson.course, asked.question):
        questions.show_figures(turn, asked.question)
        return
    lesson.need_open_book("other figures")
    if wanted:
        shown = show_page(lesson.library, wanted if wanted[0].isalpha() else f"Figure {wanted}", lesson.page_in_hand())
        source, blocks = shown.source, shown.blocks
    elif asked and asked.question.citation and (blocks := question_sources.figures_near(lesson.course, asked.question)):
        source = lesson.library.source(asked.question.citation.stem)
        turn.events.say("note", "This question has no figure of its own. This is the nearest to its passage.")
    else:
        raise YatError("There is no figure near this question. /figure 3.4 shows one by its number.")
    questions.show_in_lesson(turn, source, blocks)
    questions.note_if_it_helps(turn, [f"{block.text} {block.alt}" for _, block in blocks], "page")


def explain(turn: TurnContext, _: str) -> None:
    lesson = turn.lesson
    lesson.need_open_book("explanations")
    if not (asked := lesson.asked or lesson.progress.practice.last_question()):
        raise YatError("No question has been asked yet. /learn CONCEPT shows what your sources say on something.")
    if turn.dialogue:
        teaching.talk(turn, "ungraded" if lesson.sealed_question else "free", lesson.asked)
    elif passage := question_sources.other_passage(lesson.course, asked.question, lesson.passages_shown):
        turn.events.say("plain", "With no model I have no words of my own, but the book also puts it this way.")
        questions.show_passages(turn, asked.question, [passage], to_read=False)
        questions.note_read(turn, "passage")
    else:
        turn.events.say("plain", "The book says it nowhere else. /passage shows it again, and /hint takes it in steps.")


def lookup(turn: TurnContext, argument: str) -> None:
    words = [word for word in argument.split() if word != "--all"]
    if not words:
        raise YatError("Say what to look for, as in /lookup hash table.")
    if "--all" not in argument.split():
        questions.show_hits(turn, argument)
        return
    lesson = turn.lesson
    lesson.need_open_book("searches")
    found = search_all(libraries_of(lesson.learner.home, lesson.learner.warehouse), " ".join(words), _HITS)
    turn.events.say("plain", "Your subjects have this:" if found else "Nothing in your subjects matches those words.")
    for library, hit in found:
        name = place_name(library, hit.location, hit.section, in_full=True, is_secret=lesson.title_check())
        turn.events.say("source", f"{library.env}: {name} ({hit.location})")
        turn.events.say("passage", mask(hit.snippet, lesson.sealed()), verbatim=True)
    questions.note_if_it_helps(turn, [hit.snippet for _, hit in found], "lookup")
