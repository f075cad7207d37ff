"""Drafts a section's procedures and objectives, and gives each of its exercises to the point that it tests."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from yat.extract.roles import split_number
from yat.home.env.point_map import Point, PointKind, WrittenIdea, WrittenQuestion
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.passages import Passage, is_topic, opening_of
from yat.rules.drafting.point_drafts import PointDraft
from yat.rules.drafting.textbook import exercises
from yat.rules.drafting.textbook.hints import hints_for
from yat.rules.drafting.textbook.matching import Matcher, signs_in, subject_of
from yat.rules.drafting.textbook.sections import BookSection
from yat.rules.drafting.textbook.worked_examples import WorkedExample, text_of
from yat.rules.guard.key_masking import has_key
from yat.text.patterns import regex
from yat.text.tokens import content_terms, shorten

OBJECTIVE = "Objective"
_PROCEDURES = 3  # to a section
_TAUGHT = 0.75  # the share of a question's words that its passages hold, if they are to stand in for an answer
_AIMED_AT = 0.6  # the same for an objective, which its section sets out to teach
_CHECKABLE = 0.55  # below which they cannot tell the learner whether an answer is right
_TOUCHED = 0.4  # of an objective's words, in an exercise that belongs to it
_ON_ITS_SUBJECT = 0.5  # of an objective's words, in an exercise that can be its gate
_ALIKE = 0.12
_TITLE_CHARS = 100
_DEFINES = regex(r"(?:Define|Describe|Identify) (?!and)")
# Its answer is spread over more passages than a question is shown with.
_SPANS_A_SECTION = regex(r"\bthe (?:major|main|various|different|three|four|five|six) (?:\w+ )?\w+s\b")
_A_SKILL = regex(
    r"(?:Calculate|Compute|Solve|Perform|Determine|Derive|Convert|Find|Apply|Use|Make|Evaluate \w+ (?:expr|func)"
    r"|Simplify|Factor|Add|Subtract|Multiply|Divide|Prove|Estimate|Write|Graph|Construct)\b"
)
_A_TASK = regex(
    r"(?:Describe|Explain|Define|Discuss|Identify|List|Compare|Contrast|Distinguish|Differentiate|Evaluate|Assess"
    r"|Analy[sz]e|State|Name|Summari[sz]e|Outline|Trace|Give|Understand|Recogni[sz]e)\b",
    re.IGNORECASE,
)


class Rank(NamedTuple):
    """Sorts a concept's exercises, the best gate first."""

    is_off_the_point: bool
    has_no_answer: bool
    is_hardly_taught: bool


_WITH_AN_ANSWER = Rank(is_off_the_point=False, has_no_answer=False, is_hardly_taught=False)


class AuthorPoints:
    def __init__(self, text: ChapterText, sections: Sequence[BookSection]) -> None:
        self._text, self._sections = text, sections
        self._matcher = Matcher(text.passages)
        self._passage_of = {(page.number, block.text[:40]): p for p in text.passages for page, block in p.pieces}
        self._subjects: dict[PointDraft, set[str]] = {}

    def draft(self, section: BookSection, others: Sequence[PointDraft]) -> list[PointDraft]:
        """The new points. `others` are the terms and other points that its exercises may go to instead."""
        whole = [section] if section.title or len(self._sections) == 1 else self._sections
        teaching = [passage for part in whole for passage in part.teaching]
        if not teaching:
            return []
        asked = [question for one in section.exercises if (question := exercises.from_exercise(one, self._text))]
        has_examples = any(part.examples for part in whole)
        has_skills = has_examples or any(_A_SKILL.match(task) for part in whole for task in part.objectives)
        problems = [q for q in asked if exercises.is_worked_out(q)]
        if has_examples and 2 * len(problems) > len(asked) and not any(part.objectives for part in whole):
            problems = [question for question in asked if not question.options]  # as in a book of mathematics
        elif not has_skills and 2 * len(problems) <= len(asked):
            problems = [question for question in problems if "```" in question.ask]
        taught = [draft for draft in others if draft.point.kind == "procedure"]
        procedures = self._procedures(section, problems, taught, teaching)
        in_words = [question for question in asked if question not in problems]
        return procedures + self._concepts(section, in_words, [*others, *procedures], teaching)

    def _procedures(
        self,
        section: BookSection,
        problems: list[WrittenQuestion],
        taught: list[PointDraft],
        teaching: Sequence[Passage],
    ) -> list[PointDraft]:
        """One for each worked example that the most problems are like. The other examples become problems too."""
        shown = {draft: one for one in section.examples if (draft := self._from_example(one, section))}
        spare = {draft: exercises.from_example(example, self._text) for draft, example in shown.items()}
        drafts = list(shown)
        if not drafts and not taught and problems:
            drafts = self._from_text(section, problems, teaching)
        drafts = list({frozenset(subject_of(one.point.title)): one for one in reversed(drafts)}.values())
        drafts.sort(key=lambda one: list(shown).index(one) if shown else 0)
        while len(drafts) > 1:
            liked = [self._method_for(problem, drafts) for problem in problems if problem.answers]
            least = min(reversed(drafts), key=liked.count)
            if least in liked and len(drafts) <= _PROCEDURES:
                break
            drafts.remove(least)
        extra = [question for draft, question in spare.items() if question and draft not in drafts]
        for problem in [*problems, *extra]:
            self._method_for(problem, taught + drafts).exercises.append(problem)
        for draft in drafts:
            draft.exercises.sort(key=partial(self._as_gate_of, draft))
            if not (draft in shown and shown[draft].title):  # so its exercises may need anything in the section
                draft.after = teaching[-1]
            if not draft.exercises and (own := spare.get(draft)):  # its only problem, which must not be worked first
                _, quote = self._matcher.sentence_for(self._subjects[draft], self._before(draft.passage, teaching))
                draft.point = draft.point.model_copy(update={"quote": quote, "hints": ()})
                draft.exercises.append(own)
        return [draft for draft in drafts if draft.exercises]

    def _method_for(self, problem: WrittenQuestion, drafts: Sequence[PointDraft]) -> PointDraft:
        """A problem that is like none of them goes to the last, by when all that it could need has been shown."""
        wanted = _wanted(problem) | signs_in(problem.ask + "".join(problem.answers))
        best = max(drafts, key=lambda draft: self._closeness(wanted, draft))
        return best if self._closeness(wanted, best) >= _ALIKE else drafts[-1]

    def _as_gate_of(self, draft: PointDraft, problem: WrittenQuestion) -> tuple[bool, bool, bool, bool]:
        """Sorts first the problems that have an answer, are not long, and are most like the example."""
        no_answer, is_long, is_unchecked = exercises.effort(problem)
        is_unlike = self._closeness(_wanted(problem) | signs_in(problem.ask), draft) < _ALIKE
        return no_answer, is_long, is_unlike, is_unchecked

    def _before(self, passage: Passage, teaching: Sequence[Passage]) -> Passage:
        earlier = {id(one) for one in takewhile(lambda one: one is not passage, self._text.passages)}
        return next((one for one in reversed(teaching) if id(one) in earlier), teaching[0])

    def _from_example(self, example: WorkedExample, section: BookSection) -> PointDraft | None:
        first = next((piece for piece in example.problem if piece.block.is_quotable and text_of([piece])), None)
        passage = first and self._passage_of.get((first.page.number, first.block.text[:40]))
        if not first or not passage:
            return None
        about = f"{example.title} {text_of(example.problem)}"
        title = example.title or f"Problems on {self._heading_over(example) or self._name_of(section)}"
        draft = self._new(
            title, "procedure", section, passage, (first.page.number, opening_of(first.block.text)), about
        )
        draft.point = draft.point.model_copy(update={"hints": hints_for(example, section)})
        self._subjects[draft] = subject_of(f"{title} {text_of(example.pieces)}") | signs_in(text_of(example.pieces))
        return draft

    def _heading_over(self, example: WorkedExample) -> str:
        earlier = takewhile(lambda piece: piece.block is not example.pieces[0].block, self._text.pieces)
        headings = [block.text for _, block in earlier if block.kind == "heading" and not block.purpose]
        return next((split_number(text)[1] for text in reversed(headings) if text[-1:].isalnum()), "")

    def _from_text(
        self, section: BookSection, problems: Sequence[WrittenQuestion], teaching: Sequence[Passage]
    ) -> list[PointDraft]:
        """For a section that sets problems and works none."""
        title = next(filter(_A_SKILL.match, section.objectives), f"Problems on {self._name_of(section)}")
        wanted = subject_of(title) | subject_of(min(problems, key=exercises.effort).ask)
        with_equations = [p for p in teaching if any(block.kind == "equation" for _, block in p.pieces)]
        passage = (self._matcher.reading_for(wanted, with_equations or teaching)[0] or teaching)[0]
        draft = self._new(title, "procedure", section, passage, self._matcher.sentence_for(wanted, passage), title)
        draft.point = draft.point.model_copy(update={"hints": hints_for(None, section)})
        return [draft]

    def _concepts(
        self,
        section: BookSection,
        asked: Sequence[WrittenQuestion],
        others: Sequence[PointDraft],
        teaching: Sequence[Passage],
    ) -> list[PointDraft]:
        """One for each objective that the text answers, and for a subsection that only exercises ask about."""
        terms = [draft for draft in others if draft.point.kind == "fact"]
        own = {
            draft: task
            for task in section.objectives
            if (draft := self._from_objective(task, section, teaching, terms))
        }
        drafts, ranks = list(own), dict[WrittenQuestion, Rank]()
        for question in asked:
            question, reading, share = self._with_reading(question, teaching)
            if not reading or (not question.answers and not self._can_be_checked(question, reading, share)):
                continue
            same = next((one for one, task in own.items() if subject_of(task) == subject_of(question.ask)), None)
            draft = (
                same
                or _term_tested(question, terms, alone=True)
                or self._objective_tested(question, list(own), reading[0])
            )
            is_sure = bool(question.answers) or share >= _TAUGHT
            if not (draft := draft or _term_tested(question, terms, alone=False)):
                near = drafts + [one for one in others if one.point.kind == "concept" and not section.title]
                name = split_number(reading[0].section)[1] if is_topic(reading[0].section) else self._name_of(section)
                named = [one for one in near if one.point.title == name]
                if not named and (not near or (is_sure and not own)):
                    at = self._matcher.sentence_for(_wanted(question), reading[0])
                    drafts += (
                        named := [self._new(name or self._name_of(section), "concept", section, reading[0], at, "")]
                    )
                draft = max(named or near, key=lambda one: self._closeness(_wanted(question), one))
            fits = draft not in own or self._matcher.share(subject_of(own[draft]), _wanted(question)) >= _ON_ITS_SUBJECT
            ranks[question] = Rank(not (is_sure and fits), not question.answers, not is_sure)
            draft.exercises.append(question)
            draft.exercises.sort(key=lambda one: ranks.get(one, _WITH_AN_ANSWER))
        return [draft for draft in drafts if self._give_gate(draft, own.get(draft, ""), teaching, ranks)]

    def _can_be_checked(self, question: WrittenQuestion, reading: Sequence[Passage], share: float) -> bool:
        """A choice's passage must be about what it asks, and not only about its options."""
        held = {term for passage in reading for term in passage.terms}
        return (self._matcher.share(subject_of(question.ask), held) if question.options else share) >= _CHECKABLE

    def _from_objective(
        self, task: str, section: BookSection, teaching: Sequence[Passage], terms: Sequence[PointDraft]
    ) -> PointDraft | None:
        wanted, defined = subject_of(task), {stem for draft in terms for stem in content_terms(draft.point.title)}
        is_a_term_again = _DEFINES.match(task) and wanted <= defined
        states_its_answer = task.split()[1:2] == ["that"]  # "Understand that …"
        if is_a_term_again or states_its_answer or not _A_TASK.match(task) or not exercises.is_typed(task):
            return None
        if not (reading := self._matcher.reading_for(wanted, teaching)[0]):
            return None
        return self._new(task, "concept", section, reading[0], self._matcher.sentence_for(wanted, reading[0]), task)

    def _objective_tested(
        self, question: WrittenQuestion, objectives: Sequence[PointDraft], passage: Passage
    ) -> PointDraft | None:
        wanted = _wanted(question)
        near = [
            draft
            for draft in objectives
            if self._matcher.share(subject_of(draft.point.title), wanted) >= _TOUCHED
            or (passage.section == draft.passage.section and is_topic(passage.section))
        ]
        return max(near, key=lambda draft: self._closeness(wanted, draft), default=None)

    def _give_gate(
        self, draft: PointDraft, task: str, teaching: Sequence[Passage], ranks: dict[WrittenQuestion, Rank]
    ) -> bool:
        """Adds the objective itself as a question, if the text answers it. Returns whether it is worth a point."""
        if (
            task
            and not _SPANS_A_SECTION.search(task)
            and all(subject_of(task) != subject_of(one.ask) or one.options for one in draft.exercises)
        ):
            ask = re.sub("^(?:Understand|Recogni[sz]e)", "Explain", task[0].upper() + task[1:]) + "."
            question, reading, share = self._with_reading(WrittenQuestion(ask=ask, label=OBJECTIVE), teaching)
            if reading and (share >= _AIMED_AT or (draft.exercises and all(one.options for one in draft.exercises))):
                draft.exercises.insert(sum(not ranks[one].is_off_the_point for one in draft.exercises), question)
        gate = next((one for one in draft.exercises if not (one.options and one.answers)), None)
        if not gate:
            ideas = (WrittenIdea(about="its main point", says=draft.point.quote),)
            draft.point = draft.point.model_copy(update={"ideas": ideas})
        first = [one for one in draft.exercises if one is gate or one.options]
        needed = [quote for one in first for quote in (one.quote, *one.more_quotes)]
        last = (p for p in reversed(teaching) if is_topic(p.section) and any(map(p.has, needed)))
        draft.after = next(last, None)
        return bool(draft.exercises)

    def _with_reading(
        self, question: WrittenQuestion, teaching: Sequence[Passage]
    ) -> tuple[WrittenQuestion, list[Passage], float]:
        """The question with the passages that teach its answer, and the share of its words that they hold."""
        wanted = _wanted(question)
        if question.options and (key := subject_of("".join(question.answers))):
            teaching = [p for p in teaching if self._matcher.share(key, p.terms) > 1 / 2] or teaching
            stating = [p for p in teaching if any(has_key(text, question.answers) for _, text, _ in p.sentences)]
            teaching = stating or teaching
        reading, share = self._matcher.reading_for(wanted, teaching)
        reading = reading[:1] if question.options and question.answers else reading
        for name in sorted(_named_in(question)):  # each person or item of a list that it asks about
            if reading and not any(name in passage.terms for passage in reading):
                reading += self._matcher.reading_for(wanted, [p for p in teaching if name in p.terms])[0][:1]
        quotes = [self._matcher.sentence_for(wanted, passage)[1] for passage in reading]
        update = {"quote": "".join(quotes[:1]), "more_quotes": tuple(map(opening_of, quotes[1:]))}
        return question.model_copy(update=update), reading, share

    def _closeness(self, wanted: set[str], draft: PointDraft) -> float:
        title = subject_of(draft.point.title) - {"problem"}
        subject = self._subjects.get(draft) or title | draft.passage.terms
        return self._matcher.likeness(wanted, subject) + 0.5 * self._matcher.share(title, wanted)

    def _name_of(self, section: BookSection) -> str:
        return split_number(section.title)[1] or self._text.chapter.title

    def _new(
        self, title: str, kind: PointKind, section: BookSection, passage: Passage, at: tuple[int, str], about: str
    ) -> PointDraft:
        chapter, (page, quote) = self._text.chapter, at
        point = Point(
            id="-",
            title=shorten(title, _TITLE_CHARS),
            unit=chapter.title,
            section=section.title,
            kind=kind,
            location=chapter.source.location(page),
            quote=quote,
        )
        return PointDraft(point, passage, about)


def _wanted(question: WrittenQuestion) -> set[str]:
    return subject_of(" ".join([question.ask, *(question.answers or question.options)]))


def _named_in(question: WrittenQuestion) -> set[str]:
    """The stems of the names or the items of a list that it joins with "and"."""
    joined = re.findall(r"(?:(\w+), )?(\w+),? and (?:[A-Z]\w+ (?=[A-Z]))?(\w+)", question.ask)
    return subject_of(" ".join(word for three in joined if three[0] or three[2].istitle() for word in three))


def _term_tested(question: WrittenQuestion, terms: Sequence[PointDraft], *, alone: bool) -> PointDraft | None:
    """The term that is its answer, or that it asks about. With `alone`, it asks about little else."""
    key, asked = term_id("".join(question.answers)), subject_of(question.ask)
    named = [draft for draft in terms if key == term_id(draft.point.title)]
    for draft in reversed(terms):  # the latest, so that it has no term that is yet to come
        own = set(content_terms(draft.point.title))
        named += [draft] * (own <= asked and (not alone or len(asked - own) <= 1))
    return next(iter(named), None)
