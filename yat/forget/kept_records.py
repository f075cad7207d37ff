"""Redacts the records that stay, so that they neither cite nor repeat what is erased."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from yat.forget.erased_records import is_from
from yat.forget.erased_words import ErasedWords
from yat.forget.repeated_words import Phrases
from yat.forget.target import Target
from yat.records import kinds
from yat.records.record import Record
from yat.rules.fold import replay
from yat.rules.memory.profile import fingerprint
from yat.rules.progress import Progress

MARK = "[forgotten]"


@dataclass
class Redaction:
    target: Target
    erased: set[str]
    lessons: set[str]
    points: set[str]  # a source's
    erased_words: ErasedWords
    names: Phrases  # of the target, which a flow's report may give
    notes: Phrases
    noted: set[tuple[str | None, str]]  # the env and point of each erased note
    envs: set[str | None]  # those whose model calls could have been shown what goes
    since: Record | None  # the first that goes, of a lesson: nothing before it can repeat it

    def must_go(self, record: Record) -> bool:
        """Whether a record that cites nothing erased must be erased too, since it is made of erased words."""
        match record.data:
            case kinds.SummaryWritten(text=text) | kinds.ModelAnswered(text=text):
                return self._wording(record, by_model=True).is_in(text)
            case kinds.ProfileProposed(text=text, why=why, by=by) if by != kinds.RULES and self.target.what == "lesson":
                return self._wording(record, by_model=False).is_in(f"{text}\n{why}")
            case kinds.NoteKept(origin="hand", point=point, text=text) if (record.env, point) in self.noted:
                return not self.notes.struck_from(text).strip()
        return False

    def applied_to(self, record: Record) -> Record:
        is_in_env = self.target.what == "env" and record.env == self.target.name
        return record._replace(
            env=None if is_in_env else record.env,
            lesson=None if record.lesson in self.lessons else record.lesson,
            cites=tuple(cited for cited in record.cites if cited not in self.erased),
            data=record.data.model_copy(update=self._changes(record)),
        )

    def _changes(self, record: Record) -> dict[str, Any]:
        is_on_source = self.target.what == "source" and record.env == self.target.env
        match record.data:
            case kinds.TutorSaid(text=text, model=model):
                return {"text": self._wording(record, by_model=bool(model)).struck_from(text, MARK)}
            case kinds.GuardBlocked(text=text):
                return {"text": self._wording(record, by_model=True).struck_from(text, MARK)}
            case kinds.LearnerSaid(text=text) if is_on_source and text.startswith("/"):
                command, _, rest = text.partition(" ")
                return {"text": f"{command} {MARK}"} if self.erased_words.rephrased.is_in(rest) else {}
            case kinds.NoteKept(origin="hand", point=point, text=text) if (record.env, point) in self.noted:
                return {"text": self.notes.struck_from(text).strip()}
            case kinds.FactNoted() as fact:
                links = {name: None for name in ("same_as", "supersedes") if self._is_gone(getattr(fact, name) or "")}
                return links | {
                    "text": fact.quote if self._wording(record, by_model=True).is_in(fact.text) else fact.text
                }
            case kinds.ProfileProposed(facts=facts) as line:
                # One that stays without part of its evidence was refused, and stands only so that it stays away.
                changes = {"facts": tuple(fact for fact in facts if not self._is_gone(fact))}
                if self.erased.isdisjoint(record.cites):
                    return changes
                return changes | {"text": MARK, "why": "", "fingerprint": line.fingerprint or fingerprint(line.text)}
            case kinds.Retracted() if record.lesson in self.lessons or not self.erased.isdisjoint(record.cites):
                return {"reason": ""}
            case kinds.LessonDigested(lessons=lessons):
                return {"lessons": tuple(lesson for lesson in lessons if lesson not in self.lessons)}
            case kinds.BatchSubmitted(requests=requests):  # with no env, a reply is paid for and thrown away
                return {"requests": tuple(request.model_copy(update={"env": None}) for request in requests)}
            case kinds.FlowFinished(summary=summary, problems=problems, checks=checks):
                details = zip(checks, self._reported([check.detail for check in checks]), strict=True)
                checks = tuple(check.model_copy(update={"detail": detail}) for check, detail in details)
                return {"summary": self._reported(summary), "problems": self._reported(problems), "checks": checks}
            case kinds.LessonOpened(unit=unit) if is_on_source and self.erased_words.quoted.is_in(unit):
                return {"unit": ""}
            case kinds.GrillFinished(tested_out=units) if is_on_source:
                return {"tested_out": tuple(unit for unit in units if not self.erased_words.quoted.is_in(unit))}
            case kinds.GrillStarted(questions=questions, units=units) if is_on_source:
                stay = [
                    n for n, question in enumerate(questions) if not is_from(question, self.target.name, self.points)
                ]
                return {"questions": tuple(questions[n] for n in stay), "units": tuple(units[n] for n in stay if units)}
        return {}

    def _wording(self, record: Record, *, by_model: bool) -> Phrases:
        if self.since and record.order < self.since.order:
            return Phrases()
        if record.env not in self.envs:
            return Phrases() if self.target.what == "source" else self.erased_words.quoted
        return self.erased_words.rephrased if by_model else self.erased_words.quoted

    def _reported(self, lines: Sequence[str]) -> tuple[str, ...]:
        quoted = Phrases() if self.target.what == "env" else self.erased_words.quoted
        return tuple(MARK if self.names.is_in(line) or quoted.is_in(line) else line for line in lines)

    def _is_gone(self, item: str) -> bool:
        return not self.erased.isdisjoint(item.split("/"))


def moved_retractions(records: Sequence[Record], erased: set[str]) -> Iterator[Record]:
    """A fact is named after its first record. If that goes and others hold the fact up, its retraction must follow."""
    retractions = [r for r in records if isinstance(r.data, kinds.MemoryRetracted) and r.id in erased and r.env]
    for env in {record.env for record in retractions}:
        own = [record for record in records if record.env == env]
        before, after = _items(replay(own)), _items(replay([record for record in own if record.id not in erased]))
        for record in retractions:
            assert isinstance(record.data, kinds.MemoryRetracted)
            kind, evidence = record.data.item.partition("/")[0], set(before.get(record.data.item, ()))
            heirs = (item for item, cites in after.items() if item.startswith(f"{kind}/") and evidence & set(cites))
            if heir := next(heirs, None):
                yield record._replace(data=kinds.MemoryRetracted(item=heir), cites=after[heir][:1])


def _items(progress: Progress) -> dict[str, tuple[str, ...]]:
    mistakes = (*progress.practice.closed_mistakes, *progress.practice.mistakes.values())
    return {name: fact.cites for name, fact in progress.memory.facts.items()} | {
        f"mistake/{mistake.records[0]}": mistake.records for mistake in mistakes
    }
