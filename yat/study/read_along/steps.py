"""A read-along: the learner predicts, reads a stretch, answers on it, and says it in their own words."""

from typing import Literal

from yat.errors import YatError
from yat.home.env.point_map import Point
from yat.records import kinds
from yat.rules.grading.own_words import is_copied, says_something
from yat.rules.mastery.practice import Asked
from yat.rules.read_along import stretch_questions
from yat.rules.read_along.bookmarks import Bookmark
from yat.rules.read_along.stretches import Stretch
from yat.study.lesson import Lesson
from yat.study.mastery import grills
from yat.study.memory.notebook import Notebook
from yat.study.read_along.stretch_finder import StretchFinder
from yat.text.tokens import shorten

_TITLE_CHARS = 120


class ReadAlong:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self._finder = lesson, StretchFinder(lesson)

    @property
    def mark(self) -> Bookmark:
        mark = self.lesson.progress.read_along.stretch_in_hand()
        assert mark
        return mark

    def begin(self, wanted: str) -> None:
        grills.need_none_open(self.lesson)
        self._open(self._finder.find(wanted))

    def stretch(self) -> Stretch | None:
        """The stretch being read. None if its source has lost the text from there on."""
        return self._finder.at(self.mark.spot)

    def predict(self, text: str) -> None:
        self.lesson.record(kinds.Predicted(text=text), [self.mark.record])

    def advance(self, to: Literal["answering", "retelling", "told"]) -> None:
        self.lesson.record(kinds.StretchAdvanced(to=to), [self.mark.record])

    def ask(self, stretch: Stretch) -> Asked | None:
        """Seals the next question on the stretch. None once it has had its questions."""
        lesson, course, mark = self.lesson, self.lesson.course, self.mark
        here = [lesson.mastery[point.id] for point in self._finder.points_in(stretch)]
        pick = stretch_questions.short_question(stretch, here, lesson.mastery, mark, lesson.today)
        if not pick and not mark.has_explanation:
            if concept := stretch_questions.concept_for(stretch, [s.point for s in here], course.map.points):
                course.add_points(concept)
                here.append(lesson.mastery[concept.id])
            pick = stretch_questions.explanation(stretch, here, lesson.mastery, mark, lesson.today)
        if not pick:
            return None
        question = lesson.prepare(pick.status, pick.question) if pick.status else pick.question
        unit = course.step_of(pick.status.point).title if pick.status else stretch.start.chapter.title
        asked = kinds.QuestionAsked(question=question, chapter=unit, purpose=pick.purpose)
        return lesson.progress.practice.asked[lesson.record(asked, [mark.record]).id]

    def retell(self, stretch: Stretch, text: str) -> Literal["kept", "copied", "thin"]:
        if is_copied(text, [*stretch.texts, *self.lesson.progress.lessons.model_replies]):
            return "copied"
        if not says_something(text, ""):
            return "thin"
        self.lesson.record(kinds.Retold(text=text), [self.mark.record])
        self.lesson.retold = stretch, text
        return "kept"

    def keep_retelling(self, title: str) -> Point:
        """Saves the last retelling as a notebook page on a new point, whose gate a later lesson asks."""
        lesson = self.lesson
        if not lesson.retold:
            raise YatError("/keep takes the retelling that you have just written in a read-along. There is none.")
        stretch, text = lesson.retold
        title = shorten(title, _TITLE_CHARS)
        point = stretch_questions.point_for_retelling(stretch, text, title, lesson.course.map.points)
        if not point:
            raise YatError("That passage has no sentence for a point to rest on, so its retelling has no page.")
        lesson.course.add_points(point)
        Notebook(lesson).revise(lesson.mastery[point.id], text)
        lesson.retold = None
        return point

    def read_on(self, stretch: Stretch | None) -> Stretch | None:
        """Opens the next stretch. None at the end of the source."""
        following = stretch and stretch.following and self._finder.at(stretch.following.spot)
        if following:
            self._open(following)
        else:
            self.stop(finished=True)
        return following or None

    def stop(self, *, finished: bool = False) -> None:
        self.lesson.record(kinds.ReadingStopped(finished=finished), [self.mark.record])

    def _open(self, stretch: Stretch) -> None:
        self.lesson.record(kinds.StretchOpened(spot=stretch.start.spot, title=stretch.title, span=stretch.span))
