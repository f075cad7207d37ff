"""A program that takes lessons. It looks at the open question and its key, and acts only by typing messages."""

from collections.abc import Callable, Iterator
from random import Random

from yat.evals.simulation.learner_memory import Memory
from yat.home.edited_files import Typed
from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Asked
from yat.study.lesson import Lesson

HINT_HABIT = 0.35  # the share of questions on which it asks for a hint before trying

_ASKS_FOR_A_HINT = ("/hint", "/hint", "hint please", "give me a hint")
_HINT_RESCUES = 0.5  # of the answers that it would have missed
_WRITES_A_CORRECTION = 0.8
_KEEPS_A_NOTE = 0.7
_TAKES_A_GRILL = 0.15
_GRILLS = ("/quiz 4", "/quiz 5", "/test 6", "/assignment 2")
_POINTS_BEFORE_A_GRILL = 8
_MOST_NEW_POINTS = 6  # in one lesson, however far behind its plan it is


class Phrases(Typed):
    slips: tuple[str, ...]  # a wrong answer to each of the point's questions
    explains: tuple[str, ...] = ()  # a sentence for each of its ideas
    correction: str


class Script(Typed):
    points: dict[str, Phrases]


class SimulatedLearner:
    def __init__(self, script: Script, chance: Random, hint_habit: float) -> None:
        self._script, self._chance, self._hint_habit = script, chance, hint_habit
        self._memory = Memory()
        self._self_assessments: dict[str, str] = {}  # by the question's record: what it will honestly own up to

    def usual_lesson(self, lesson: Lesson, *, aim: int, limit: int) -> Iterator[str]:
        """It goes on until it has tried `aim` points in all, and stops at a new one once it has tried `limit`."""
        aim = min(aim, limit, len(self._memory) + _MOST_NEW_POINTS)
        yield from self._work_until(lesson, limit, lambda: len(self._memory) >= aim)
        if len(self._memory) >= _POINTS_BEFORE_A_GRILL and not lesson.asked and self._happens(_TAKES_A_GRILL):
            yield self._chance.choice(_GRILLS)
            yield from self._work(lesson, limit)
        yield from self._wrap_up(lesson)

    def last_lesson(self, lesson: Lesson) -> Iterator[str]:
        """It passes one more gate and looks at the point after, so that it leaves a point in each early state."""
        limit = len(self._script.points)
        yield from self._work_until(lesson, limit, lambda: any(a.is_gate and a.earned for a in lesson.so_far()))
        yield "/next"
        yield from self._wrap_up(lesson)

    def _work_until(self, lesson: Lesson, limit: int, is_content: Callable[[], bool]) -> Iterator[str]:
        yield from self._work(lesson, limit)
        while not lesson.asked and not is_content():
            yield "/next"
            if not lesson.asked:  # the tutor has no more for today
                return
            yield from self._work(lesson, limit)

    def _work(self, lesson: Lesson, limit: int) -> Iterator[str]:
        while asked := lesson.asked:
            if asked.stage == "judging":
                yield self._self_assessments.pop(asked.record)
            elif asked.missed and lesson.closing:  # it wrote no correction, and the tutor has nothing more to ask
                return
            elif asked.missed:
                yield self._correction(asked.question)
            elif asked.question.point in self._memory or len(self._memory) < limit:
                yield from self._answer(lesson, asked)
            else:
                return

    def _answer(self, lesson: Lesson, asked: Asked) -> Iterator[str]:
        question, point = asked.question, asked.question.point or ""
        recalled = is_right = self._happens(self._memory.chance(point, lesson.today))
        if not asked.grill and not asked.said and self._happens(self._hint_habit):
            yield self._chance.choice(_ASKS_FOR_A_HINT)
            is_right = recalled or self._happens(_HINT_RESCUES)
        self._memory.practise(point, lesson.today, recalled=recalled)
        phrases = self._script.points[point]
        if not form_of(question).in_own_words:
            prompts = [written.ask for written in lesson.mastery[point].point.questions]
            self._self_assessments[asked.record] = "y" if is_right else "n"
            yield question.keys[0] if is_right else phrases.slips[prompts.index(question.prompt)]
        elif is_right:
            self._self_assessments[asked.record] = "all"
            yield " ".join(phrases.explains)
        elif len(phrases.explains) > 1:
            remembered = self._chance.randrange(len(phrases.explains))
            self._self_assessments[asked.record] = str(remembered + 1)
            yield phrases.explains[remembered]
        else:
            yield "/skip" if asked.grill else "/show"

    def _correction(self, question: Question) -> str:
        return self._script.points[question.point or ""].correction if self._happens(_WRITES_A_CORRECTION) else ""

    def _wrap_up(self, lesson: Lesson) -> Iterator[str]:
        yield "/wrap"
        if lesson.closing == "meditating" and lesson.re_explaining:
            yield "" if lesson.re_explaining.correction else self._correction(lesson.re_explaining.question)
        if lesson.closing == "keeping":
            numbers = range(1, len(lesson.progress.notebook.pending) + 1)
            yield " ".join(str(number) for number in numbers if self._happens(_KEEPS_A_NOTE)) or "none"

    def _happens(self, probability: float) -> bool:
        return self._chance.random() < probability
