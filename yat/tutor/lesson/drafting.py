"""A lesson's part in drafting: it has the chapter in hand drafted behind it, and waits only for a topic's unit."""

from yat.home.settings import Settings, load_settings
from yat.model.request import ModelError
from yat.rules.drafting.chapters import Chapter
from yat.study.drafting import chapters_due, topic
from yat.study.drafting.background import BackgroundDraft
from yat.study.drafting.estimate import first_estimate
from yat.study.lesson import Lesson
from yat.study.mastery import next_point
from yat.tutor.turn.context import TurnContext


class DraftingBehind:
    """Follows the lesson from turn to turn. It drafts one chapter at a time, and none after a failure."""

    def __init__(self, settings: Settings, api_key: str) -> None:
        self._settings, self._api_key = settings, api_key
        self._job: BackgroundDraft | None = None
        self._tried: set[object] = set()
        self._has_failed = False

    def after_turn(self, turn: TurnContext) -> None:
        lesson = turn.lesson
        if self._job and not self._job.is_running:
            problem, self._job = self._job.problem, None
            if problem:
                self._has_failed = True
                turn.events.say("note", problem)
        if self._job or self._has_failed or turn.ends_lesson or not lesson.client or lesson.is_led_by_plan:
            return
        chapter = _chapter_in_hand(lesson)
        unit = (
            [step.title for step in topic.units_left(lesson)[:1]] if lesson.asked and topic.is_next_due(lesson) else []
        )
        if (wanted := chapter or "".join(unit)) and wanted not in self._tried:
            self._tried.add(wanted)
            tell_of_cost(turn, self._settings, chapter)
            self._job = BackgroundDraft(lesson.learner.home, self._settings, self._api_key, lesson.env.name, chapter)

    def stop(self) -> None:
        if self._job:
            self._job.stop()


def _chapter_in_hand(lesson: Lesson) -> Chapter | None:
    """If it awaits the model. A review or a quiz may be of any chapter, and says nothing of where the learner is."""
    asked = lesson.asked
    status = lesson.mastery.find(asked.question.point) if asked and not (asked.review or asked.grill) else None
    if status:
        steps = [lesson.course.step_of(status.point)]
    else:  # rules may have found nothing at all to ask
        steps = [] if lesson.course.map.points else lesson.course.steps[:1]
    return next((step.chapter for step in steps if chapters_due.awaits_model(lesson, step)), None)


def tell_of_cost(turn: TurnContext, settings: Settings | None = None, chapter: Chapter | None = None) -> None:
    if estimate := first_estimate(turn.lesson, settings or load_settings(turn.lesson.learner.home), chapter):
        turn.events.say("note", estimate)


def draft_needed_unit(turn: TurnContext) -> bool:
    """In a subject with no book, drafts the next unit if there is nothing new to ask. Returns whether it did."""
    lesson = turn.lesson
    if not lesson.client or not topic.has_more(lesson) or lesson.has_had_enough() or next_point.upcoming(lesson):
        return False
    tell_of_cost(turn)
    turn.events.say("note", "The model is writing and checking the next unit. No source stands behind it.")
    turn.events.emit("thinking")
    try:
        topic.draft_next_unit(lesson)
    except ModelError as error:
        turn.events.emit("warning", str(error))
        return False
    return True
