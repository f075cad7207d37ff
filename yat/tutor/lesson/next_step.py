"""Moves a lesson on: to the next question, to a grill's results, or to a good place to stop."""

from yat.records import kinds
from yat.records.kinds import Question
from yat.rules.drafting.passages import Passage
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Asked
from yat.study.drafting.question_citations import passage_of
from yat.study.lesson import Lesson
from yat.study.mastery import grills, next_point
from yat.text.tokens import shorten
from yat.tutor.lesson import read_along
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import project, questions


def ask_next(turn: TurnContext, *, reviews: bool = True, stop_grill: bool = False) -> None:
    lesson = turn.lesson
    before, lesson.closing, lesson.focus = lesson.progress.practice.last_question(), None, None
    if lesson.is_reading:
        read_along.go_on(turn)
        return
    step = grills.go_on(lesson, stop=stop_grill) if lesson.progress.practice.grill else lesson.ask_next(reviews=reviews)
    questions.warn(lesson, turn.events)
    if isinstance(step, grills.GrillResults):
        _give_results(turn, step)
    elif step:
        present(turn, step, before)
    else:
        offer_to_stop(turn)


def present(turn: TurnContext, asked: Asked, before: Asked | None = None) -> None:
    """Shows a sealed question, after its passage if the learner has never answered on that point."""
    lesson, question = turn.lesson, asked.question
    lesson.focus = None
    if asked.stage == "judging":
        ask_for_judgement(turn, asked)
        return
    status = lesson.mastery.find(question.point)
    is_retry = asked.review and status and status.mistake
    if status and not (is_retry or asked.grill or lesson.is_reading or status.standing.is_explained):
        chapter = lesson.course.step_of(status.point).chapter
        if asked.unit != lesson.unit:
            lesson.unit, number = asked.unit, chapter.number if chapter else ""
            name = lesson.unit_namer()(asked.unit) or "your own points"
            turn.events.say("block", f"Chapter {number}: {name}" if number and name == asked.unit else f"Next: {name}")
        if passage := _passage_to_read(lesson, status, question, before):
            if turn.dialogue and turn.dialogue.is_in_claude_code:  # Claude Code cannot take text off its screen
                questions.send_to_read(turn, question)
            else:
                questions.show_passage(turn, question, passage.before(question.prompt), to_read=True)
    questions.show_question(turn, asked)


def _passage_to_read(lesson: Lesson, status: PointStatus, question: Question, before: Asked | None) -> Passage | None:
    """The question's passage, or None if it has been read: for this question, for its terms, or just now."""
    form = form_of(question)
    learned = {lesson.mastery[name].point.quote for name in status.requires}
    has_read_its_terms = form.in_own_words and all(idea.says in learned for idea in form.criteria())
    if has_read_its_terms or lesson.progress.practice.tries_of(question).times:
        return None
    passage = passage_of(lesson.course, question)
    was_just_read = before and before.lesson == lesson.id and not (before.review or before.grill)
    if before and was_just_read and (not form.in_own_words or before.question.point == question.point):
        return None if passage_of(lesson.course, before.question) == passage else passage
    return passage


def ask_for_judgement(turn: TurnContext, asked: Asked) -> None:
    question, events = asked.question, turn.events
    assert asked.answer
    if not turn.said or turn.said.id != asked.answer.record:
        events.say("plain", f"{question.prompt}\nYou wrote: “{asked.answer.text}”")
    form = form_of(question)
    events.say("plain", form.say_unsure())
    questions.show_grounds(turn, question)
    asks = "Which of these did you say? Type all, none, or their numbers."
    if len(form.criteria()) == 1:
        status = turn.lesson.mastery.find(question.point)
        is_worked = form.in_own_words and status and status.point.kind == "procedure"
        asks = f"{'Does your case work the same way' if is_worked else 'Did your answer say that'}? Type y or n."
    events.say("question", f"Your call. A pass will show as self-assessed.\n{asks}", purpose="self-assessment")


def offer_to_stop(turn: TurnContext) -> None:
    lesson = turn.lesson
    if lesson.is_led_by_plan:
        project.show_subtask(turn)
        return
    if not lesson.library.sources() and not lesson.course.map.points:
        talk = " Until then, tell me what you want to work on." if turn.dialogue else ""
        text = lesson.env.no_source_yet + talk
    elif not lesson.course.map.points:
        text = "I found nothing in these sources to ask about. /lookup searches them, and /page shows a page."
    else:
        lesson.closing = "offered"
        if next_point.upcoming(lesson):
            text = "That is a lesson's worth. Press Enter to wrap up, or /next to go on."
        elif any(next_point.open_points(lesson)):
            text = (
                "That is all for today: what is left comes back on another day, or builds on something that does. "
                "Press Enter to wrap up. /learn POINT goes ahead anyway."
            )
        else:
            text = "That was the last question on your map, and no review is due. Press Enter to wrap up, or try /quiz."
    turn.events.say("plain", text)


def _give_results(turn: TurnContext, results: grills.GrillResults) -> None:
    events = turn.events
    passed = [asked for asked in results.asked if asked.graded and not asked.missed]
    own = sum(asked.graded.grader == kinds.LEARNER for asked in passed if asked.graded)
    score = f"{len(passed)} of {len(results.asked)} correct" + f", {own} of them self-assessed" * bool(own)
    events.say("block", f"{results.kind.capitalize()} over: {score}.", correct=len(passed), asked=len(results.asked))
    if results.kind in kinds.MARKED_AT_THE_END:
        for number, asked in enumerate(results.asked, start=1):
            _give_result(turn, number, asked)
    if results.kind == "placement":
        units = ", ".join(f"“{unit}”" for unit in results.tested_out)
        told = f"You tested out of {units}. Lessons pass over that, and /goto still goes there."
        events.say("plain", told if units else "No unit is tested out, and no mistake was recorded.")
    elif results.kind != "quiz" and any(asked.missed for asked in results.asked):
        events.say("note", "/correct NUMBER TEXT and /dispute NUMBER take the numbers above.")
    events.say("note", "Press Enter to go on with the lesson.")


def _give_result(turn: TurnContext, number: int, asked: Asked) -> None:
    question, graded = asked.question, asked.graded
    mark = "✗" if asked.missed else "✓" if graded else "–"
    lines = [f"{mark} {number}. {shorten(question.prompt, 200)}"]
    if graded and asked.answer:
        lines.append(f"You: {shorten(asked.answer.text, 200)} ({questions.grader_of(graded.grader)})")
    if asked.missed:
        missing = [i.says for n, i in enumerate(question.ideas) if not (graded and graded.met[n : n + 1] == (True,))]
        lines.append(f"{'Missing' if missing else 'Answer'}: {' '.join(missing or question.keys[:1])}")
        lines.append(f"See {turn.lesson.origin(question, is_key_shown=True)}.")
        turn.lesson.record(kinds.KeyShown(question_id=question.id, after_miss=True), [asked.record])
    turn.events.say("miss" if asked.missed else "correct" if graded else "plain", "\n   ".join(lines))
