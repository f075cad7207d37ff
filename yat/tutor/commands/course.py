"""The /commands by which the learner steers the course: its chapters, and single questions."""

import re

from yat.errors import YatError
from yat.home.env.point_map import map_path
from yat.rules.grading.doubted_questions import doubted_numbered
from yat.study.exam import practice_sets
from yat.study.mastery import chapters, grills, next_point, plan_changes, question_edits
from yat.text.patterns import regex
from yat.text.tokens import counted, shorten
from yat.tutor.lesson import next_step
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions
from yat.tutor.views.exam import show_chapters

_FIX = regex(r"(?:(last|[0-9]{1,4}) +)?(key|answer|question|wording):? +(.+)", re.IGNORECASE | re.DOTALL)


def list_chapters(turn: TurnContext, _: str) -> None:
    lesson = turn.lesson
    lesson.course.refresh()
    if not lesson.course.chapters:
        only_papers = lesson.library.papers().covers and "This subject has no chapters. /paper lists its papers."
        raise YatError(only_papers or lesson.env.no_source_yet)
    show_chapters(turn.events, chapters.chapter_rows(lesson), lesson.unit_namer())


def goto(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    if not wanted:
        list_chapters(turn, "")
        return
    lesson.course.refresh()
    grills.need_none_open(lesson)
    with plan_changes.undoable(lesson, "the move"):
        chapter = lesson.go_to(wanted)
    place = lesson.progress.course.place
    section = next((one.number for one in chapter.source.sections if place and one.title == place.section), "")
    where = f"section {section}" if section else f"chapter {chapter.number}" if chapter.number else "that unit"
    turn.events.say("note", f"The lesson has moved to {where}. /undo goes back.")
    if (chapter.source.stem, chapter.title) in lesson.progress.practice.omitted:
        turn.events.say("plain", f"You left “{chapter.title}” out, so we go on. /include brings a chapter back.")
    elif (upcoming := next_point.upcoming(lesson)) and upcoming.step.chapter != chapter:
        turn.events.say(
            "plain", f"Nothing new is left from there in “{chapter.title}”, so we go on. /quiz revisits it."
        )
    next_step.ask_next(turn, reviews=False)


def known(turn: TurnContext, wanted: str) -> None:
    check = practice_sets.start_check_of_chapter(turn.lesson, wanted)
    name, size = turn.lesson.unit_namer()(check.units[0]), counted(len(check.questions), "question")
    turn.events.say("block", f"A check on {name}: {size}")
    rules = "Pass them all, and lessons pass over the chapter. A miss ends the check, and is no mistake."
    turn.events.say("note", f"{rules} To be rid of a single question, /stop this and /drop it.")
    next_step.ask_next(turn)


def omit(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    grills.need_none_open(lesson)
    with plan_changes.undoable(lesson, "leaving that chapter out"):
        chapter = chapters.omit(lesson, wanted)
        status = lesson.mastery.find(lesson.asked.question.point) if lesson.asked else None
        if is_in_it := status and status.suspended:
            lesson.skip()
    name = chapter.number or chapter.title
    turn.events.say("plain", f"“{chapter.title}” is left out of lessons and reviews. /include {name} brings it back.")
    if is_in_it:
        next_step.ask_next(turn)


def include(turn: TurnContext, wanted: str) -> None:
    if not wanted:
        raise YatError("Name the chapter to bring back, as in /include 4. /chapters lists them.")
    turn.events.say("plain", f"“{chapters.omit(turn.lesson, wanted, omitted=False).title}” is part of your course.")


def terms(turn: TurnContext, wanted: str) -> None:
    chapter, count = chapters.add_further_terms(turn.lesson, wanted)
    added = f"Added {counted(count, 'more term')} to the end of" if count else "Your map has every term of"
    turn.events.say("plain", f"{added} “{turn.lesson.unit_namer()(chapter.title)}”.")


def drop(turn: TurnContext, which: str) -> None:
    lesson = turn.lesson
    if which.casefold() not in ("", "last"):
        raise YatError("/drop drops the open question, and /drop last the one before. /omit leaves out a chapter.")
    was_open, asked = lesson.asked, question_edits.question_meant(lesson, last=bool(which))
    with plan_changes.undoable(lesson, "the drop"):
        gone = "That point is suspended with it. " * question_edits.drop(lesson, asked)
    turn.events.say("plain", f"Dropped for good: {shorten(asked.question.prompt, 90)}\n{gone}/undrop brings it back.")
    if was_open and not lesson.asked:
        next_step.ask_next(turn)


def undrop(turn: TurnContext, _: str) -> None:
    question_edits.undrop(turn.lesson)
    turn.events.say("plain", "The question that you dropped last will be asked again.")


def undo(turn: TurnContext, _: str) -> None:
    lesson, was_open = turn.lesson, turn.lesson.asked
    changes, day = plan_changes.undo(lesson), lesson.env.spec.goal_date
    exam = f" Your exam is {questions.when(day, lesson.today)}." if day else " No exam is set."
    what = " and ".join(change.what for change in changes)
    turn.events.say("plain", f"Undone: {what}." + exam * any(change.goal for change in changes))
    if lesson.asked and not (was_open and was_open.record == lesson.asked.record):
        next_step.present(turn, lesson.asked)


def fix(turn: TurnContext, argument: str) -> None:
    lesson = turn.lesson
    if not (found := _FIX.fullmatch(argument.strip())):
        raise YatError(
            "Write /fix key TEXT or /fix question TEXT, or /drop to be rid of it. For the question before this one, "
            "put last after the command."
        )
    was_open, which = lesson.asked, (found[1] or "").strip()
    asked = None if which.isdecimal() else question_edits.question_meant(lesson, last=bool(which))
    question = asked.question if asked else doubted_numbered(lesson.mastery, int(which))
    is_key, text = found[2].casefold() in ("key", "answer"), found[3].strip()
    question_edits.fix(lesson, question, key=text if is_key else "", wording="" if is_key else text)
    what = f"The key of “{shorten(question.prompt, 70)}”" if is_key else "Its wording"
    miss = " If your answer was right, /dispute takes the miss back." * bool(is_key and asked and asked.missed)
    turn.events.say("plain", f"{what} is changed to “{shorten(text, 70)}” in {map_path(lesson.env)}.{miss}")
    if was_open and not lesson.asked:
        next_step.ask_next(turn)


def write(turn: TurnContext, argument: str) -> None:
    wording, _, key = (part.strip() for part in argument.rpartition("::"))
    if not wording or not key:
        raise YatError("Write the question, two colons and its answer: /write What does ATP store? :: energy")
    point = question_edits.write(turn.lesson, wording, key)
    turn.events.say("plain", f"Added to your map as {point.id}. It is asked from tomorrow on.")
