"""An env's state, and the one way to change it: `Study.record` appends a record to the journal and folds it in."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cached_property

from yat.errors import YatError, describe
from yat.home.env.env_file import Env
from yat.home.env.point_map import Point, rename_point
from yat.model.client import ModelClient
from yat.records import kinds
from yat.records.journal import Journal
from yat.records.kinds import Data, Question
from yat.records.record import Record
from yat.rules.drafting.definitions import term_id
from yat.rules.fold import apply
from yat.rules.mastery import question_bank, reviews_due
from yat.rules.mastery.hidden_keys import gives_away, is_named_by_its_key
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.practice import Tries
from yat.rules.messages.topics import helps_with
from yat.sources import places
from yat.sources.env_library import open_library
from yat.sources.media import media_files
from yat.study.cards.changed_embeds import changed_embeds
from yat.study.cards.following import follow_cards
from yat.study.drafting.course import Course
from yat.study.drafting.question_citations import cited_now
from yat.study.drafting.source_changes import follow_sources
from yat.study.exam.changed_keys import changed_keys
from yat.study.learner import Learner
from yat.study.project.files import Briefing, read_briefing

_CLOCK_SLACK = timedelta(minutes=1)


class Study:
    def __init__(
        self, learner: Learner, env: Env, client: ModelClient | None = None, lesson: str | None = None
    ) -> None:
        self.learner, self.env, self.client = learner, env, client
        self.progress, self.shared = learner.state.envs[env.name], learner.state.shared
        self.library, self.notices = open_library(learner.home, learner.warehouse, env.name)
        self.course = Course(env, self.library, list(self.progress.course.sources))
        self.course.leave_out(self.progress.cards.outdated)
        self._journal = Journal(learner.home.tracker, learner.clock, "lesson" if lesson else "study", lesson)
        self._mastery: MasteryMap | None = None
        self.told: set[str] = set()  # the notices that are given only once
        self.card_changes: list[kinds.CardsFollowed] = []  # that it has recorded
        self.revised = [] if learner.as_of else self.follow_sources()  # as it opened

    @property
    def today(self) -> date:
        return self.learner.as_of or self.learner.clock.today()

    @property
    def mastery(self) -> MasteryMap:
        exam = day if (day := self.env.spec.goal_date) and day > self.today else None
        if not self._mastery or self._mastery.map is not self.course.map or self._mastery.exam != exam:
            now = None if self.learner.as_of else self.learner.clock.now()
            library, scheduler = self.library, self.env.spec.scheduler
            self._mastery = MasteryMap(
                self.course.map, self.progress, scheduler, now, lambda name: name in library.papers().by_id, exam
            )
        return self._mastery

    def reuse_mastery_of(self, other: "Study") -> None:
        """Saves working out each point's status again, if the other has seen the same records and the same map."""
        if other.progress is self.progress and other._mastery and not (self.revised or self.card_changes):
            self._mastery = other._mastery.at(self.learner.clock.now())

    @cached_property
    def briefing(self) -> Briefing:
        """A project's enrolment and agreements, read once a lesson."""
        return read_briefing(self.env) if self.env.spec.mode == "project" else Briefing()

    def follow_sources(self, *, seek_lost: bool = False) -> list[kinds.CourseRevised]:
        """Revises the map where its sources changed. If that fails, study goes on with the map as it is."""
        try:
            self.card_changes += follow_cards(self.course, self.progress, self.learner.clock, self.record)
            rekeyed = changed_keys(self.library, self.progress.practice)
            if embedding := self.course.cards.embedding:
                rekeyed += changed_embeds(embedding, self.mastery)
            for revised in rekeyed:
                self.record(revised)
            return rekeyed + follow_sources(self.course, self.progress, self.record, seek_lost=seek_lost)
        except (YatError, OSError) as error:
            problem = f"The map of {self.env.name} could not follow its sources. {describe(error)}"
            self.notices += [problem] * (problem not in self.notices)
            return []

    def due_today(self, after_unit: str | None = None) -> list[reviews_due.DueReview]:
        return reviews_due.due_today(self.mastery, self.today, self.env.spec.reviews_per_day, after_unit)

    def coming(self) -> list[PointStatus]:
        """The points that are about to be asked, whose answers a list leaves out."""
        asked, grill = self.progress.practice.open_question(), self.progress.practice.grill
        questions = [*([asked.question] if asked else []), *(grill.questions if grill else ())]
        due = self.due_today()
        return list(filter(None, [*(self.mastery.find(q.point) for q in questions), *(d.status for d in due)]))

    def unhelped_questions(self, status: PointStatus) -> list[str]:
        """Those that a look at the point's answer would make practice. One that is new today is read first anyway."""
        if not (status.standing.is_explained or (status.mistake and status.mistake.day < self.today)):
            return []
        tries = self.progress.practice.tries
        return [n for n in question_bank.question_ids(status.point) if tries.get(n, Tries()).helped != self.today]

    def addressed(self, question: Question) -> Question:
        """The question with a citation that opens today. It is for showing: a record keeps the original."""
        return question.model_copy(update={"citation": cited_now(self.course, question)})

    def address(self, question: Question) -> str | None:
        """The location that opens what it cites."""
        citation = cited_now(self.course, question)
        return citation.location if citation else None

    def place_name(
        self,
        where: str,
        heading: str = "",
        *,
        in_full: bool = False,
        shown: Question | None = None,
        spared: Question | None = None,
    ) -> str:
        """As a screen cites it, with no title that gives away a key.

        The key of `shown` is on the screen anyway. A title that would so much as help with `spared` is left out too.
        """
        is_telling = self.title_check(shown)

        def is_secret(title: str) -> bool:
            return is_telling(title) or bool(spared and helps_with(title, spared))

        return places.place_name(self.library, where, heading, in_full=in_full, is_secret=is_secret)

    def title_check(self, shown: Question | None = None, coming: Sequence[Point] = ()) -> Callable[[str], bool]:
        """A test of whether a title gives away a key that is sealed, due, or that of a point that is `coming`."""
        asked, grill = self.progress.practice.open_question(), self.progress.practice.grill
        sealed = [asked.question] if asked and asked.stage in ("answering", "discussing") else []
        sealed += [question for question in (grill.questions if grill else ()) if question not in sealed]
        points = [*coming, *(due.status.point for due in self.due_today() if due.status)]
        points = [point for point in points if not (shown and shown.point == point.id)]
        terms = [point.title for point in points if is_named_by_its_key(point)]
        terms += [key for point in points if point.is_card for one in point.questions for key in one.answers]
        sealed = [question for question in sealed if not (shown and shown.id == question.id)]
        return lambda title: gives_away(title, sealed, terms)

    def unit_namer(self, coming: Sequence[Point] = ()) -> Callable[[str], str]:
        """Gives a unit's title for a screen, or only its number while the title would give a key away."""
        is_telling = self.title_check(coming=coming)

        def name(title: str) -> str:
            if not is_telling(title):
                return title
            steps = enumerate(self.course.steps, start=1)
            place, step = next(((place, step) for place, step in steps if step.title == title), (0, None))
            if step and step.chapter and step.chapter.number:
                return f"Chapter {step.chapter.number}"
            return f"Unit {place}" if step else "A unit"

        return name

    def origin(self, question: Question, *, in_full: bool = False, is_key_shown: bool = False) -> str:
        """Where a question is from, as a screen says it."""
        citation = cited_now(self.course, question)
        if not citation:
            return question.author or "your map"
        shown = question if is_key_shown else None
        return self.place_name(citation.location, citation.section, in_full=in_full, shown=shown)

    def need_present(self) -> None:
        if self.learner.as_of:
            raise YatError("--as-of only looks at a day. Leave it out to change something.")

    def record(self, data: Data, cites: Iterable[str] = (), *, shared: bool = False) -> Record:
        self.need_present()
        progress = self.shared if shared else self.progress
        now = self.learner.clock.now()
        if isinstance(data, kinds.LearnerSaid) and progress.folded_to and progress.folded_to[0] - now > _CLOCK_SLACK:
            data = data.model_copy(update={"clock": now})
        record = self._journal.append(
            data, env=None if shared else self.env.name, cites=cites, after=progress.folded_to
        )
        apply(progress, record)
        self._mastery = None
        return record

    def trace(self, call: kinds.ModelCalled) -> None:
        self.record(call)

    def retract(self, records: Iterable[str], reason: str = "") -> None:
        self.record(kinds.Retracted(reason=reason), records)
        self.reload()

    def reload(self) -> None:
        """Takes in what other processes have recorded."""
        state = self.learner.reload()
        self.progress, self.shared = state.envs[self.env.name], state.shared
        self._mastery = None

    def outlive_warehouse(self) -> bool:
        """Turns to the files if the warehouse has gone since the library was opened. Returns whether it did."""
        with self.library.read() as connection:
            if connection or not media_files(self.learner.home, self.env.name):
                return False
        self.library, failures = open_library(self.learner.home, self.learner.warehouse, self.env.name)
        self.course = Course(self.env, self.library, list(self.progress.course.sources))
        self.course.leave_out(self.progress.cards.outdated)
        self.notices += failures
        return True

    def points_named(self, wanted: str) -> list[Point]:
        """By its id, an earlier id, its title, or words of its title."""
        if status := self.mastery.find(wanted.strip()):
            return [status.point]
        key, points = term_id(wanted), self.course.map.points
        matches = [point for point in points if key in (term_id(point.id), term_id(point.title))]
        # Two cards may differ only in an article or a plural.
        matches = [point for point in matches if point.title == wanted.strip()] or matches
        return matches or [point for point in points if key and key in term_id(point.title)]

    def point(self, wanted: str) -> PointStatus:
        points, matches = self.course.map.without_cards, self.points_named(wanted)
        if len(matches) == 1:
            return self.mastery[matches[0].id]
        names = [point.name for point in matches[:8]]
        # Cards may share a front, and their backs are not to be shown.
        told_apart = [f"{p.id} ({p.name} in {p.stem})" if names.count(p.name) > 1 else p.name for p in matches[:8]]
        near = told_apart or get_close_matches(wanted, [point.id for point in points])
        choices = f"Did you mean {', '.join(near)}?" if near else "`yat mastery` lists them."
        raise YatError(f"{'Several points match' if matches else 'No point matches'} {wanted!r}. {choices}")

    def suspend(self, status: PointStatus, *, suspended: bool = True) -> None:
        for name in [status.point.id] if suspended else status.names:
            if suspended != (name in self.progress.practice.suspended):
                self.record(kinds.PointSuspended(point=name, suspended=suspended))
        if not suspended and self.mastery[status.point.id].suspended:
            raise YatError(
                "That point's source was removed, its chapter left out, or its key disputed. "
                "`yat add`, /include or /fix brings it back."
            )

    def rename(self, status: PointStatus, new_id: str, title: str) -> PointStatus:
        self.need_present()
        if status.point.is_card:
            raise YatError("That is a flashcard, which is named by its front. Change that in its source.")
        if not re.fullmatch(r"[\w+#][\w+#.-]{0,79}", new_id.strip()):
            raise YatError("An id is one word of up to 80 letters, digits and hyphens, as in hash-table.")
        rename_point(self.env, status.point.id, new_id.strip(), title.strip())
        self.course.refresh()
        return self.mastery[new_id.strip()]
