"""Moves a lesson on: to the next question, to a grill's results, or to a good place to stop."""

from yat.records import kinds
from yat.records.kinds import Question
from yat.rules.drafting.passages import Passage
from yat.rules.exam import mock_exam
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.counts import score_of
from yat.rules.mastery.grills import name_of
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Asked
from yat.rules.memory.cards import is_own_card
from yat.study.drafting import topic
from yat.study.drafting.question_citations import passage_of
from yat.study.exam import goal, papers
from yat.study.grading import answers, disputes
from yat.study.lesson import Lesson
from yat.study.mastery import grills, next_point, question_sources, worked_examples
from yat.text.tokens import shorten
from yat.tutor.lesson import drafting, read_along, worked_example
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import project, questions
from yat.tutor.views.exam import show_scores
from yat.tutor.views.scores import score_parts


def ask_next(turn: TurnContext, *, reviews: bool = True, stop_grill: bool = False) -> None:
    lesson = turn.lesson
    if turn.has_more_to_do and not lesson.progress.practice.grill:
        return
    before, lesson.closing, lesson.focus = lesson.progress.practice.last_question(), None, None
    if lesson.is_reading:
        read_along.go_on(turn)
        return
    step = grills.go_on(lesson, stop=stop_grill) if lesson.progress.practice.grill else lesson.ask_next(reviews=reviews)
    if not step and drafting.draft_needed_unit(turn):
        step = lesson.ask_next(reviews=reviews)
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
    if asked.example:
        worked_example.resume(turn)
        return
    status, passages = lesson.mastery.find(question.point), list[Passage]()
    is_retry = asked.review and status and status.mistake and not question.label
    if status and not (is_retry or asked.grill or lesson.is_reading):
        if not status.standing.is_explained:
            _name_the_unit(turn, asked, status)
            found = worked_examples.example_of(lesson, status.point)
            if found and found.name not in lesson.progress.practice.examples_seen:
                worked_example.begin(turn, asked, found)
                return
        if status.point.reading:
            if not status.standing.track.tally.is_answered:
                questions.show_reading(turn, question, to_read=True)
        elif question.label:
            passages = _reading_for_exercise(lesson, status, question)
        elif status.point.is_card or is_own_card(status.point):
            pass  # its page has only its answer, or the learner has read it already
        elif not status.standing.is_explained and (passage := _passage_to_read(lesson, status, question, before)):
            passages = [passage.before(question.prompt)]
    if passages and turn.dialogue and turn.dialogue.is_in_claude_code:  # which cannot take text off its screen
        questions.send_to_read(turn, question)
    elif passages:
        questions.show_passages(turn, question, passages, to_read=True)
    questions.show_question(turn, asked)


def _name_the_unit(turn: TurnContext, asked: Asked, status: PointStatus) -> None:
    lesson, chapter = turn.lesson, turn.lesson.course.step_of(status.point).chapter
    if asked.unit != lesson.unit and not (asked.review or is_own_card(status.point)):
        lesson.unit, number = asked.unit, chapter.number if chapter else ""
        name = lesson.unit_namer()(asked.unit) or "your own points"
        turn.events.say("block", f"Chapter {number}: {name}" if number and name == asked.unit else f"Next: {name}")


def _reading_for_exercise(lesson: Lesson, status: PointStatus, question: Question) -> list[Passage]:
    """The passages that a new exercise rests on, but for those that have been read."""
    is_known = status.standing.is_explained
    if lesson.progress.practice.tries_of(question).times or (is_known and not question.in_part):
        return []
    own = question.model_copy(update={"evidence": status.point.anchor})
    read = [*lesson.passages_shown, *[passage_of(lesson.course, own)] * is_known]
    return [
        one for one in question_sources.reading_for(lesson.course, question) if one not in read and not one.is_example
    ]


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
    asks = "Which of these did you say?" + terminal_only(" Type all, none, or their numbers.")
    if len(form.criteria()) == 1:
        status = turn.lesson.mastery.find(question.point)
        is_worked = form.in_own_words and status and status.point.kind == "procedure"
        asks = "Does your case work the same way" if is_worked else "Did your answer say that"
        asks = f"{'Was your answer right' if question.label else asks}?" + terminal_only(" Type y or n.")
    events.say("question", f"Your call. A pass will show as self-assessed.\n{asks}", purpose="self-assessment")


def offer_to_stop(turn: TurnContext) -> None:
    lesson = turn.lesson
    if lesson.is_led_by_plan:
        project.show_subtask(turn)
        return
    if topic.has_more(lesson) and not lesson.course.map.points:
        text = (
            "There is nothing to ask yet." + terminal_only(" Press Enter to try again.")
            if lesson.client
            else topic.NEEDS_A_MODEL
        )
    elif not lesson.library.sources() and not lesson.course.map.points:
        talk = (
            " Or name a topic, as in “teach me Spanish verbs”, and the model writes a course on it."
            if turn.dialogue
            else ""
        )
        text = lesson.env.no_source_yet + talk
    elif not lesson.course.map.points and not lesson.library.papers().covers:
        text = "I found nothing in these sources to ask about."
        text += terminal_only(" /lookup searches them, and /page shows a page.")
    else:
        lesson.closing = "offered"
        if goal.is_day_of_mock(lesson):
            text = "This is your last day before the exam. Type /mock for a mock exam"
            text += terminal_only(", or press Enter to wrap up") + "."
        elif next_point.upcoming(lesson) or any(papers.reached(lesson)) or (lesson.client and topic.has_more(lesson)):
            text = "That is a lesson's worth." + terminal_only(" Press Enter to wrap up, or /next to go on.")
        elif topic.has_more(lesson):
            text = "The next unit needs a model to write it, and this lesson has none." + terminal_only(
                " Press Enter to wrap up."
            )
        elif any(next_point.open_points(lesson)):
            text = (
                "That is all for today: what is left comes back on another day, or builds on something that does."
                + terminal_only(" Press Enter to wrap up. /learn POINT goes ahead anyway.")
            )
        elif not lesson.course.map.points:
            text = "That was the last question of your papers, and no review is due."
            text += terminal_only(" Press Enter to wrap up, or try /mock or /paper.")
        else:
            text = "That was the last question on your map, and no review is due."
            text += terminal_only(" Press Enter to wrap up, or try /quiz.")
    turn.events.say("plain", text)


def _give_results(turn: TurnContext, results: grills.GrillResults) -> None:
    events = turn.events
    score, total = score_of(results.asked), len(results.asked)
    said = ", ".join(score_parts(score, out_of=total))
    events.say("block", f"{name_of(results.kind).capitalize()} over: {said}.", correct=score.correct, asked=total)
    if results.kind in kinds.MARKED_AT_THE_END:
        for number, asked in enumerate(results.asked, start=1):
            _give_result(turn, number, asked)
    if results.kind == "exam":
        studied = {status.point.topic for status in turn.lesson.mastery.covered() if status.standing.is_explained}
        studied |= {one.unit for one in results.asked if one.question.paper and not one.question.evidence}  # no section
        scores = mock_exam.scores(results.asked)
        show_scores(events, scores, [one.section for one in scores if one.section not in studied])
    if results.kind == "placement":
        units = ", ".join(f"“{unit}”" for unit in results.tested_out)
        told = f"You tested out of {units}. Lessons pass over that, and /goto still goes there."
        events.say("plain", told if units else "No unit is tested out, and no mistake was recorded.")
    elif results.kind != "quiz" and any(asked.missed for asked in results.asked):
        events.say("note", terminal_only("/correct NUMBER TEXT and /dispute NUMBER take the numbers above."))
    events.say("note", terminal_only("Press Enter to go on with the lesson."))


def _give_result(turn: TurnContext, number: int, asked: Asked) -> None:
    question, graded = asked.question, asked.graded
    mark = "✗" if asked.missed else "✓" if graded else "–"
    lines = [f"{mark} {number}. {shorten(question.prompt, 200)}"]
    if graded and asked.answer:
        partly = "partly right, " * (asked.missed and answers.is_partly_right(turn.lesson, asked))
        lines.append(f"You: {shorten(asked.answer.text, 200)} ({partly}{questions.grader_of(graded.grader)})")
    if asked.missed:
        missing = [i.says for n, i in enumerate(question.ideas) if not (graded and graded.met[n : n + 1] == (True,))]
        said = " ".join(missing) or form_of(question).answer() or "yat has none."
        answer = f"{'Missing' if missing else 'Answer'}: {said}"
        lines.append(questions.models_solution(asked) or answer)
        lines.append(f"See {turn.lesson.origin(question, is_key_shown=True)}.")
        turn.lesson.record(kinds.KeyShown(question_id=question.id, after_miss=True), [asked.record])
    can_dispute = asked.missed and graded and graded.grader != kinds.LEARNER and not disputes.is_too_short(asked)
    way_on = {"dispute": number} if can_dispute else {}
    turn.events.say("miss" if asked.missed else "correct" if graded else "plain", "\n   ".join(lines), **way_on)
