"""The buttons that fit where a lesson stands. Each sends a message that the learner could have typed."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.grills import name_of
from yat.rules.mastery.practice import Asked
from yat.study.drafting import topic
from yat.study.grading.disputes import was_just_failed
from yat.study.lesson import Lesson
from yat.study.mastery import next_point, worked_examples
from yat.text.tokens import counted, shorten
from yat.tutor.lesson.feedback import has_example
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import Event


class Button(NamedTuple):
    label: str
    message: str
    key: str = ""  # Enter, a digit, or a letter that is pressed with Alt


class Controls(BaseModel):
    question: str | None = None  # the record of the open one
    stage: str = ""
    replies: list[Button] = []  # to what is asked
    others: list[Button] = []
    more: list[Button] = []
    choices: list[str] = []  # the open question's, while one can be pressed
    ideas: list[str] = []  # to tick
    prompt: str = ""  # in the empty box, if the learner is meant to type
    is_in_example: bool = False
    has_credit: bool = False
    closed_book: str = ""  # the name of the test that keeps the book shut
    can_see: bool = False  # a photo
    done: int = 0
    left: int = 0
    tally: str = ""


_FINISH = Button("Finish the lesson", "/wrap", "F")
_SKIP, _HINT = Button("Skip", "/skip", "S"), Button("Hint", "/hint", "H")
_CONTINUE = Button("Continue", "", "Enter")


def controls_for(turn: TurnContext, events: Sequence[Event]) -> Controls:
    lesson, asked = turn.lesson, turn.lesson.asked
    controls = Controls(question=asked.record if asked else None, stage=asked.stage if asked else "")
    controls.has_credit = bool(asked and asked.stage == "answering" and not asked.aided)
    controls.closed_book = name_of(asked.purpose) if asked and lesson.is_closed_book else ""
    controls.can_see = bool(turn.dialogue) and not lesson.is_closed_book
    _count(lesson, controls)
    if turn.waiting:  # consent has to be typed, so only the options of `ask_user` are buttons
        options = next((event.metadata["options"] for event in reversed(events) if "options" in event.metadata), ())
        controls.replies = [Button(shorten(one, 60), str(n), str(n)) for n, one in enumerate(options, 1)]
        controls.prompt = "Your reply"
        return controls
    if lesson.is_wrapping_up:
        _wrapping_up(lesson, controls)
        return controls
    if lesson.focus and (solving := lesson.progress.solving):
        controls.prompt, controls.others = "Your try at this step", [_HINT, _SKIP, Button("Put it away", "/stop", "E")]
        controls.replies = [Button("This step is done", "", "Enter")] * solving.has_tried
    elif asked and not (lesson.closing == "offered" and asked.missed):
        _on_question(turn, asked, controls)
    elif lesson.closing == "offered":
        can_go_on = next_point.upcoming(lesson) or lesson.due() or (lesson.client and topic.has_more(lesson))
        controls.replies = [
            Button("Finish the lesson", "", "Enter"),
            *[Button("Keep going", "/next", "N")] * bool(can_go_on),
        ]
    elif lesson.is_reading:
        _reading_along(lesson, controls)
    elif not lesson.moves_by_questions:
        controls.prompt = "Talk about your work"
        controls.others = [_HINT, Button("Check my work", "/check", "C"), Button("It is done", "/done")]
    elif lesson.course.map.points or topic.has_more(lesson):
        controls.replies = [_CONTINUE]
    if turn.dialogue and turn.dialogue.unanswered:
        controls.replies.insert(0, Button("Send it again", "/retry"))
    if lesson.retold and not lesson.asked:
        controls.others.append(Button("Keep my summary in the notebook", "/keep"))
    if was_just_failed(lesson):
        controls.others.insert(0, Button("I was right", "/dispute", "R"))
    _ways_out(lesson, controls)
    return controls


def _wrapping_up(lesson: Lesson, controls: Controls) -> None:
    if lesson.closing == "meditating":
        controls.prompt, controls.replies = "In your own words", [Button("Skip this", "", "Enter")]
        return
    are_several = len(lesson.notes_offered) > 1
    controls.ideas = [f"Note {number}" for number in range(1, len(lesson.notes_offered) + 1)] * are_several
    keep, drop = ("Keep all", "Drop all") if are_several else ("Keep it", "Drop it")
    controls.replies = [Button(keep, "all", "1"), Button(drop, "none", "2"), Button("Decide later", "", "Enter")]


def _on_question(turn: TurnContext, asked: Asked, controls: Controls) -> None:
    lesson, form = turn.lesson, form_of(asked.question)
    drop = Button("Never ask this", "/drop", "X")
    if asked.example:
        controls.is_in_example = True
        controls.prompt, controls.replies = "Your guess at the next step", [Button("Show the step", "", "Enter")]
        controls.others = [Button("Show all steps", "/show", "A"), Button("Go to the question", "/skip", "S")]
    elif asked.stage == "judging":
        are_several = len(form.criteria()) > 1
        yes, no = ("I said all of them", "None of them") if are_several else ("Yes, I had it", "No, I missed it")
        controls.replies, controls.others = [Button(yes, "all", "1"), Button(no, "none", "2")], [_SKIP, drop]
        controls.ideas = [f"{number}. {idea.about}" for number, idea in enumerate(form.criteria(), 1)] * are_several
    elif asked.stage == "correcting":
        controls.prompt, controls.replies, controls.others = "What you will remember", [_CONTINUE], [drop]
    else:
        controls.choices = list(asked.question.options) if form.buttons() else []
        controls.prompt = "" if controls.choices else "Your answer"
        gives_example = not (asked.grill or asked.missed) and has_example(turn, asked)
        show = Button("Show an example" if gives_example else "Show the answer", "/show", "A")
        skip = Button("Next question", "/skip", "S") if asked.missed else _SKIP
        controls.others = [*[_HINT, show] * (not lesson.is_closed_book), skip, drop]
        if not lesson.is_closed_book:
            is_worked = gives_example or worked_examples.example_near(lesson) is not None
            controls.more = [Button("Show a worked example", "/example")] * is_worked
            controls.more.append(Button("Put it another way", "/explain"))


def _reading_along(lesson: Lesson, controls: Controls) -> None:
    mark = lesson.progress.read_along.stretch_in_hand()
    skip = Button("Skip this passage", "/skip", "S")
    match mark.stage if mark else "":
        case "predicting":
            controls.prompt, controls.others = "What you expect", [skip]
            controls.replies = [Button("Read it now", "", "Enter")]
        case "reading":
            controls.replies, controls.others = [Button("I have read it", "", "Enter")], [skip]
        case "retelling":
            controls.prompt = "What it said, in your own words"
            controls.others = [Button("Show the text again", "/passage", "A"), _SKIP]
        case _:
            controls.replies = [Button("Continue", "/next", "Enter")]


def _ways_out(lesson: Lesson, controls: Controls) -> None:
    if grill := lesson.progress.practice.grill:
        controls.more.append(Button(f"End the {name_of(grill.kind)}", "/stop", "E"))
    elif lesson.is_reading:
        controls.more.append(Button("Stop reading along", "/stop", "E"))
    elif any(not one.suspended and (one.standing.is_explained or one.mistake) for one in lesson.mastery.covered()):
        controls.more += [Button("Quiz me", "/quiz", "Q"), Button("Test me", "/test", "T")]
    controls.more += [Button("List the commands", "/help"), _FINISH]


def _count(lesson: Lesson, controls: Controls) -> None:
    if grill := lesson.progress.practice.grill:
        controls.done = max(0, len(grill.asked) - 1)
        controls.left = len(grill.questions) - controls.done
        controls.tally = f"{name_of(grill.kind).capitalize()}: {counted(controls.left, 'question')} to go"
    elif lesson.moves_by_questions and not lesson.is_reading:
        is_over = lesson.closing and not lesson.asked
        reviews, new = (0, 0) if is_over else (len(lesson.due_today()), lesson.new_points_left())
        controls.done, controls.left = len(lesson.so_far()), reviews + new
        ahead = [counted(reviews, "review")] * bool(reviews) + [f"up to {new} new"] * bool(new)
        controls.tally = " · ".join([f"{controls.done} answered", *[f"{' and '.join(ahead)} to go"] * bool(ahead)])
