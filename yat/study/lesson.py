"""One lesson in one env: it picks and seals the next question, and records the help that the learner takes on it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from yat.errors import YatError
from yat.extract.roles import split_number
from yat.home.env.env_file import Env
from yat.home.env.project_plan import plan_file
from yat.model.client import ModelClient
from yat.records import kinds
from yat.records.kinds import Purpose, Question
from yat.records.record import Record
from yat.rules.cards import history
from yat.rules.drafting import revisions
from yat.rules.drafting.chapters import Chapter, numbered
from yat.rules.drafting.course import deleted_in_words
from yat.rules.drafting.passages import Passage
from yat.rules.exam.mock_exam import is_set
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.answers_seen import answered_by
from yat.rules.mastery.grills import name_of
from yat.rules.mastery.hints import EXAMPLE, Hint, ladder
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Asked, Mistake
from yat.rules.mastery.roadmap import RoadmapStep
from yat.rules.project import solving
from yat.rules.read_along.stretches import Stretch
from yat.study.drafting.question_citations import with_citation
from yat.study.exam import goal, papers
from yat.study.learner import Learner
from yat.study.mastery import next_point
from yat.study.study import Study
from yat.text.tokens import content_terms

_REVIEWS_IN_A_ROW = 3  # then a new point, so that a lesson after a long break still moves forward
_FROM_PAPERS_IN_A_ROW = 2  # while there are new points too, as when a paper is added late in a course
_LATEST, _AUTHORS_SHARE = 10, 0.4  # of so many questions, below which one of the book's exercises is put in
_CLOSED_BOOK = (*kinds.MARKED_AT_THE_END, "placement")


class PlanChange(NamedTuple):
    """What it takes to undo one."""

    said: str | None  # the message that led to it
    what: str
    records: list[str]
    goal: dict[str, object] | None  # as env.toml had it before
    asked: str | None  # the record of the question that was open


class Lesson(Study):
    def __init__(self, learner: Learner, env: Env, lesson_id: str, client: ModelClient | None = None) -> None:
        self.written: list[tuple[str, type[kinds.Data]]] = []  # the id and the kind of each of its records
        self.plan_changes: list[PlanChange] = []
        super().__init__(learner, env, client, lesson_id)
        self.id = lesson_id
        self.unit = ""  # the one that the learner was last told of
        self.closing: Literal["offered", "meditating", "keeping"] | None = None
        self.focus: str | None = None  # the capability that has the floor, while any question waits
        self.problem = ""  # that /solve was last given
        self.re_explaining: Mistake | None = None
        self.told_not_saved: Mistake | str | None = None  # whose correction a request was last said not to be
        self.notes_offered: list[str] = []  # the records of the pending notes, as they were numbered on screen
        self.retold: tuple[Stretch, str] | None = None  # the latest, until it is kept
        self.points_offered = env.spec.points_per_lesson  # after which a wrap-up is offered
        self.passages_shown: list[Passage] = []
        self.slash_is_command = False  # the caller has told commands from answers already
        self.is_given_answers = False  # and answers from all else
        self.unsorted: str | None = None  # the message of which the learner was last asked whether it is an answer
        self.parked: Asked | None = None  # while another question is put in its place
        self._exam_units: set[str] = set()  # whose reviews and new points go before other reviews
        self._told: list[kinds.CourseRevised | kinds.CardsFollowed] = []
        self._neighbours = self._journal.neighbours(learner.files)
        self.numbered: list[str] | None = None  # what this window last listed: see `numbered_lists`

    @property
    def asked(self) -> Asked | None:
        return self.progress.practice.open_question()

    @property
    def sealed_question(self) -> Asked | None:
        asked = self.asked
        return asked if asked and asked.stage in ("answering", "discussing") else None

    @property
    def is_reading(self) -> bool:
        """Whether a read-along is going on."""
        return bool(self.progress.read_along.stem)

    @property
    def is_wrapping_up(self) -> bool:
        """Whether a question of the wrap-up waits for a reply."""
        return self.closing in ("meditating", "keeping")

    @property
    def is_led_by_plan(self) -> bool:
        """Whether lessons follow a project's plan. A project with sources and no plan is studied as any env is."""
        return self.env.spec.mode == "project" and (plan_file(self.env).exists() or not self.library.sources())

    @property
    def moves_by_questions(self) -> bool:
        """False while the learner works on something of their own."""
        return not self.focus and bool(self.asked or self.is_reading or not self.is_led_by_plan)

    @property
    def is_closed_book(self) -> bool:
        return bool(self.asked and self.asked.purpose in _CLOSED_BOOK and self.asked.stage == "answering")

    def record(self, data: kinds.Data, cites: Iterable[str] = (), *, shared: bool = False) -> Record:
        record = super().record(data, cites, shared=shared)
        self.written.append((record.id, type(data)))
        return record

    def catch_up(self) -> None:
        """Takes in what another window has recorded, and the time that has passed."""
        seen, self._neighbours, self._mastery = self._neighbours, self._journal.neighbours(), None
        if seen != self._neighbours:
            self.reload()

    def keep_open(self, record: str) -> bool:
        """Whether the question on screen still waits for an answer. It is sealed anew if need be.

        Another window that closed has put it away unanswered, and one that opened after that has sealed it anew.
        """
        shown, every = self.progress.practice.asked.get(record), list(self.progress.practice.asked.values())
        since = every[every.index(shown) :] if shown else []
        if not shown or any(a.stage != "answering" or a.question.id != shown.question.id for a in since):
            return False
        if not self.asked and not (shown.grill or self.progress.practice.grill or self.is_reading):
            self._seal(shown.question, shown.purpose, shown.unit, review=shown.review)
        return bool(self.asked and self.asked.question.id == shown.question.id)

    def sealed(self) -> list[str]:
        """The keys and targets that the learner has yet to produce, which nothing may show."""
        asked, grill = self.sealed_question, self.progress.practice.grill
        questions = [*([asked.question] if asked else ()), *(grill.questions[len(grill.asked) :] if grill else ())]
        results = solving.results_ahead(self.progress.solving, self.progress.lessons.learner_messages)
        return [key for question in questions for key in question.secrets] + results

    def need_question(self) -> Asked:
        if not self.asked:
            raise YatError("No question is open. /next goes on.")
        return self.asked

    def so_far(self) -> list[Asked]:
        """The questions that this lesson settled."""
        settled = (asked for asked in self.progress.practice.asked.values() if asked.is_settled)
        return [asked for asked in settled if asked.lesson == self.id or any(w.lesson == self.id for w in asked.said)]

    def page_in_hand(self) -> str | None:
        if not self.asked and (mark := self.progress.read_along.stretch_in_hand()):
            return mark.spot.location
        last = self.progress.practice.last_question()
        return self.address(last.question) if last else None

    def tell_of_revisions(self) -> None:
        untold = [revised for revised in self.progress.course.revisions if revised not in self._told]
        self.notices += revisions.in_words(untold)
        self._told += untold
        changes = [change for change in self.progress.cards.changes if change not in self._told]
        self.notices += history.in_words(changes, self.env.spec.reviews_per_day)
        self._told += changes

    def open(self) -> None:
        self.notices += deleted_in_words(
            [stem for stem, is_told in self.progress.course.deleted.items() if not is_told]
        )
        self.tell_of_revisions()
        self.notices += self.course.cards_waiting()
        if (asked := self.asked) and not asked.grill and not papers.is_as_it_was(self, asked.question):
            self.skip()
        self._told = []  # opening clears the fold's list
        step = next_point.current_step(self)
        self.unit, self.points_offered = step.title if step else "", goal.lesson_length(self)
        self.record(kinds.LessonOpened(unit=self.unit, model=self.client.name if self.client else None))

    def close(self) -> None:
        self.record(kinds.LessonClosed())

    def due(self) -> list[reviews_due.DueReview]:
        last = self.progress.practice.last_question()
        status = self.mastery.find(last.question.point) if last else None
        self._exam_units = {step.title for step in next_point.exam_scope(self)}
        return sorted(self.due_today(after_unit=status.point.unit if status else None), key=self._is_outside_exam)

    def _is_outside_exam(self, review: reviews_due.DueReview) -> bool:
        return bool(self._exam_units and review.status and review.status.point.unit not in self._exam_units)

    def new_points_left(self) -> int:
        points = {asked.question.point for asked in self.so_far() if asked.purpose == "gate" and not asked.review}
        # A paper's question that no section teaches is the only lesson that there is on it.
        untaught = [
            one
            for one in self.so_far()
            if one.question.paper and not (one.question.evidence or one.review or one.grill)
        ]
        return max(0, self.points_offered - len(points) - len(untaught))

    def has_had_enough(self) -> bool:
        return not self.new_points_left()

    def ask_next(self, *, reviews: bool = True) -> Asked | None:
        """Reviews take turns with new points. None if neither is left, or only new points past the lesson's share."""
        self.course.refresh()
        self.follow_sources()
        self.tell_of_revisions()
        parked, self.parked = self.parked, None
        if parked and self._still_asks(parked.question):
            return self._seal(
                papers.as_it_is_now(self, parked.question), parked.purpose, parked.unit, review=parked.review
            )
        due = self.due() if reviews else []
        asked_today = [asked for asked in self.progress.practice.asked.values() if asked.day == self.today]
        recent = asked_today[-_REVIEWS_IN_A_ROW:]
        needs_a_change = len(recent) == _REVIEWS_IN_A_ROW and all(asked.review for asked in recent)
        wants_new = (not due or self._is_outside_exam(due[0]) or needs_a_change) and not (
            reviews and self.has_had_enough()
        )
        from_paper = next(papers.reached(self), None) if wants_new else None
        has_had_some = len(recent) >= _FROM_PAPERS_IN_A_ROW and all(
            one.question.paper for one in recent[-_FROM_PAPERS_IN_A_ROW:]
        )
        if from_paper and from_paper.step and not has_had_some:
            return self._ask_from_paper(from_paper)
        if wants_new and reviews and (exercise := self._exercise_to_put_in()):
            return self.ask(*exercise, "check")
        if wants_new and (upcoming := next_point.upcoming(self)):
            # Its question may name what it builds on, which would give away a review of that.
            if first := next((d for d in due if d.status and d.status.point.id in upcoming.status.requires), None):
                return self._bring_back(first)
            warm_up = question_bank.warm_up(upcoming.status.point, self.progress)
            return self.ask(upcoming.status, warm_up or upcoming.gate, "check" if warm_up else "gate")
        if from_paper:
            return self._ask_from_paper(from_paper)
        return self._bring_back(due[0]) if due else None

    def _ask_from_paper(self, placed: papers.PlacedQuestion) -> Asked:
        unit = placed.step.title if placed.step else placed.question.stem
        return self._seal(papers.prepared(self, placed.question), "check", unit, review=False)

    def _exercise_to_put_in(self) -> tuple[PointStatus, Question] | None:
        """After a run of yat's own questions, an unused exercise on a point that was lately passed."""
        practice = self.progress.practice
        latest = [asked.question for asked in list(practice.asked.values())[-_LATEST:]]
        own = list(map(is_set, latest))
        if not latest or own[-1] or sum(own) >= _AUTHORS_SHARE * len(own):
            return None
        recent = dict.fromkeys(asked.question.point for asked in reversed(practice.asked.values()))
        unused = [
            (status, question.model_copy(update={"in_part": True}))
            for status in map(self.mastery.find, recent)
            if status and status.standing.is_explained and not status.suspended and not status.mistake
            if not self._exam_units or status.point.unit in self._exam_units
            for question in question_bank.unused_exercises(status.point, self.progress)
            if is_set(question) and (question.keys or status.point.kind != "procedure")
            if not papers.has_taken(self, question)
        ]
        return min(unused, key=lambda pair: not pair[1].keys, default=None)

    def ask_first(self) -> Asked | None:
        """The lesson's first question. A miss from earlier today comes back, though only another day can close it."""
        due, latest = self.due(), next(reversed(self.progress.practice.mistakes.values()), None)
        status = self.mastery.find(latest.question.point) if latest else None
        if latest and latest.day == self.today and status and not status.suspended:
            question, tries = latest.question, self.progress.practice.tries_of(latest.question)
            can_return = not form_of(question).in_own_words and self._still_asks(question)
            was_tried_once = tries.today == 1 and tries.skipped != self.today
            if can_return and was_tried_once and len(due) < self.env.spec.reviews_per_day:
                return self._seal(question, "check", status.point.unit, review=True)
        return self._bring_back(due[0]) if due and not self._is_outside_exam(due[0]) else self.ask_next()

    def _bring_back(self, due: reviews_due.DueReview) -> Asked:
        status = due.status
        if not status:
            assert due.mistake
            return self._seal(papers.as_it_is_now(self, due.mistake.question), "check", "", review=True)
        missed = due.mistake.question if due.mistake else None
        if missed and missed.in_part and form_of(missed).can_be_guessed and self._still_asks(missed):
            return self.ask(status, missed, "review", review=True)
        if not status.standing.is_explained and (gate := question_bank.gate(status.point, self.progress, self.today)):
            return self.ask(status, gate, "gate", review=True)
        return self.ask(status, question_bank.review(status.point, self.progress, self.today), "review", review=True)

    def _still_asks(self, question: Question) -> bool:
        return self.mastery.still_asks(question) and question.id not in self.progress.practice.dropped

    def learn(self, status: PointStatus) -> Asked:
        """The point's gate, whatever its prerequisites and its state."""
        gate = question_bank.gate(status.point, self.progress, self.today)
        if not gate:
            raise YatError("You have used today's tries at that point. Try it again tomorrow.")
        self.parked = None
        return self.ask(status, gate, "gate")

    def prepare(self, status: PointStatus, question: Question) -> Question:
        """The question as it is sealed: with its citation, and under the id that the point's records go by."""
        point, cited = status.point, self.progress.practice.tries_of(question).cited
        near = point.location or (cited.location if cited else "")
        placed = with_citation(self.course, point.model_copy(update={"location": near}), question)
        # Its words have left the sources, but the version that had them is kept.
        if not placed.citation and question.evidence and cited:
            placed = placed.model_copy(update={"citation": cited, "evidence": question.evidence})
        return placed.model_copy(update={"point": status.name_to_seal, "uses": self._used_by(status, question)})

    def _used_by(self, status: PointStatus, question: Question) -> tuple[str, ...]:
        """The passed points that a problem rests on: those that its own requires, and the terms that it names."""
        if status.point.kind != "procedure" and not question_bank.is_exercise(question):
            return ()
        said, unit = f" {' '.join(content_terms(question.prompt))} ", self.course.step_of(status.point).points
        facts = (p for p in unit if p.kind == "fact" and not p.is_card)
        named = [p.id for p in facts if f" {' '.join(content_terms(p.title))} " in said]
        used = (self.mastery[name] for name in dict.fromkeys([*status.requires, *named]) if name != status.point.id)
        outcomes = self.progress.practice.outcomes
        return tuple(next(n for n in one.names if n in outcomes) for one in used if one.standing.is_explained)

    def ask(self, status: PointStatus, question: Question, purpose: Purpose, *, review: bool = False) -> Asked:
        unit = self.course.step_of(status.point).title
        return self._seal(self.prepare(status, question), purpose, unit, review=review)

    def ask_alone(self, question: Question) -> Asked:
        """One that belongs to no point."""
        return self._seal(question, "check", self.unit, review=False)

    def go_back_to(self, record: str | None) -> None:
        """Asks that question again if it is still unanswered, and otherwise whatever the plan now has next."""
        self.parked = None
        now = self.progress.practice.asked.get(record or "")
        if not now or now.stage != "answering" or self.progress.practice.tries_of(now.question).day == self.today:
            self.ask_next()
        elif not (self.asked and self.asked.question.id == now.question.id):
            self._seal(now.question, now.purpose, now.unit, review=now.review)

    def park(self) -> None:
        """Has the open question come back after the next one."""
        self.closing = self.focus = None
        if self.asked and self.asked.stage == "answering" and not self.parked:
            self.parked = self.asked
            if self.asked.example:  # or it would begin again
                name, step = self.asked.example
                self.record(kinds.ExampleShown(example=name, step=step, is_last=True), [self.asked.record])

    def _seal(self, question: Question, purpose: Purpose, unit: str, *, review: bool) -> Asked:
        record = self.record(kinds.QuestionAsked(question=question, chapter=unit, review=review, purpose=purpose))
        return self.progress.practice.asked[record.id]

    def hint(self, *, example: bool = False) -> Hint | None:
        """The next rung, or straight to the parallel example. None past the last."""
        asked = self.need_question()
        self.need_open_book("hints")
        above = max(asked.rung, EXAMPLE - 1 if example else 0)
        hints = ladder(asked.question, self.origin(asked.question, in_full=True))
        hint = next((hint for hint in hints if hint.rung > above), None)
        if hint:
            self.take_rung(hint.rung)
        return hint

    def take_rung(self, rung: int) -> None:
        asked = self.need_question()
        self.record(kinds.HintGiven(question_id=asked.question.id, rung=rung), [asked.record])

    def back_up(self) -> Asked | None:
        """Past the last hint, asks about the weakest prerequisite. The open question returns after it."""
        asked = self.need_question()
        status = self.mastery.find(asked.question.point)
        required = [self.mastery[name] for name in status.requires] if status else []
        required = [other for other in required if not other.suspended]
        if not required or asked.grill or asked.missed or asked.rung > EXAMPLE or self.parked:
            return None
        weakest = min(required, key=lambda other: (not other.mistake, other.standing.next_review or self.today))
        self.take_rung(EXAMPLE + 1)
        self.parked = asked
        return self.ask(weakest, question_bank.review(weakest.point, self.progress, self.today), "check")

    def note_help(self, how: str) -> bool:
        """Records that the learner had help with the open question. Returns whether that cost it its credit."""
        asked = self.asked
        if not asked or asked.aided or asked.stage != "answering":
            return False
        self.record(kinds.HelpTaken(question_id=asked.question.id, how=how), [asked.record])
        return True

    def is_too_soon(self, asked: Asked) -> bool:
        """The day has turned since the learner had its answer in mind, but too little time has passed for a review."""
        question, status = asked.question, self.mastery.find(asked.question.point)
        if status and (status.standing.is_explained or status.mistake):
            return self.mastery.is_too_soon([question.id, *question_bank.question_ids(status.point)], self.today)
        return not form_of(question).in_own_words and self.mastery.is_too_soon([question.id], self.today)

    def need_open_book(self, what: str) -> None:
        if self.asked and self.is_closed_book:
            raise YatError(
                f"This {name_of(self.asked.purpose)} has no {what}. /skip passes over the question, and /stop ends it."
            )

    def note_seen(self, seen: Sequence[PointStatus], how: str) -> int:
        """Records that these points' answers were shown. Returns how many of today's questions lose their credit."""
        current = self.mastery.find(self.asked.question.point) if self.asked else None
        count = int(current in seen and self.note_help(how))
        fresh = {name: status.point.id for status in seen for name in self.unhelped_questions(status)}
        if fresh:
            due = {d.status.point.id for d in self.due() if d.status and d.status != current}
            count += len(due & set(fresh.values()))
            self.record(kinds.LookedUp(question_ids=tuple(fresh), how=how))
        return count

    def answered_in(self, paragraphs: Sequence[str]) -> list[PointStatus]:
        due = (due.status for due in self.due_today() if due.status)  # which may have been asked only in Anki
        met = {status.point.id: status.point for status in (*self.mastery.covered(), *due)}
        points = answered_by(paragraphs, met.values())
        return [self.mastery[point.id] for point in points]

    def show_key(self) -> Asked:
        asked = self.need_question()
        self.record(kinds.KeyShown(question_id=asked.question.id, after_miss=asked.missed), [asked.record])
        return self.progress.practice.asked[asked.record]

    def skip(self) -> None:
        if asked := self.asked:
            self.record(kinds.QuestionSkipped(question_id=asked.question.id), [asked.record])

    def go_to(self, wanted: str) -> Chapter:
        step = next_point.current_step(self)
        if wanted in ("next chapter", "next section"):
            wanted = self._after_this(step, is_section=wanted == "next section")
        chapter, page, section = self.course.find(wanted, step.chapter if step else None)
        where = chapter.source.location(page)
        self.record(kinds.Moved(stem=chapter.source.stem, location=where, chapter=chapter.title, section=section))
        self.parked = None
        return chapter

    def _after_this(self, step: RoadmapStep | None, *, is_section: bool) -> str:
        """The number of the section or the chapter after the one being studied."""
        upcoming = next_point.upcoming(self)
        if step and upcoming and is_section:
            sections = list(dict.fromkeys(split_number(point.section)[0] for point in step.points))
            if later := list(
                filter(None, sections[sections.index(split_number(upcoming.status.point.section)[0]) + 1 :])
            ):
                return later[0]
        labels = numbered(self.course.chapters)
        for (_, chapter), (label, following) in pairwise(labels):
            if step and chapter == step.chapter:
                return label or following.title
        raise YatError("That was the last one. /chapters lists them.")
