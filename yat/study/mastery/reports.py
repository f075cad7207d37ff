"""An env's state as plain data: what `--json` prints, and what the screens are drawn from."""

from dataclasses import asdict
from datetime import date
from typing import Any

from yat.errors import YatError
from yat.records import kinds
from yat.records.record import Record
from yat.rules.fold import retracted_ids
from yat.rules.guard.key_masking import mask
from yat.rules.mastery import reviews_due
from yat.rules.mastery.counts import point_counts, review_days, unsuspended
from yat.rules.mastery.forecast import forecast
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.practice import Mistake
from yat.rules.memory.notes import Note
from yat.study.exam import goal
from yat.study.mastery import next_point
from yat.study.memory.notebook import Notebook
from yat.study.study import Study
from yat.text.tokens import search_terms
from yat.warehouse.unpublished_records import records_on

Report = dict[str, Any]


def _heading(study: Study) -> Report:
    return {
        "env": study.env.name,
        "title": study.env.spec.title,
        "day": study.today,
        "simulated": study.shared.lessons.simulated,
    }


def point(status: PointStatus) -> Report:
    return {
        "point": status.point.id,
        "title": status.point.title,
        "unit": status.point.unit,
        "kind": status.point.kind,
        "location": status.point.location or None,
        "requires": list(status.requires),
        "state": status.standing.state,
        "self_assessed": status.standing.self_assessed,
        "suspended": status.suspended,
        "lost_source": status.lost_source,
        "open_mistake": status.mistake is not None,
        "next_review": status.standing.next_review,
        "is_card": status.point.is_card,
        "carried_over": status.standing.is_carried_over,
        "imported_reviews": status.standing.imported.review_count if status.standing.imported else 0,
    }


def mastery(study: Study, unit: str = "") -> Report:
    """The state of every unit, or of those that match a number or words of a title."""
    upcoming, numbered = next_point.upcoming(study), list(enumerate(study.course.steps, start=1))
    steps = [(number, step) for number, step in numbered if unit.strip() in ("", "all", str(number))]
    steps = steps or [(n, step) for n, step in numbered if set(search_terms(unit)) <= set(search_terms(step.title))]
    if unit and not steps:
        raise YatError(f"No unit matches {unit!r}. Leave it out to list the units.")
    units = [
        {
            "number": number,
            "unit": step.title,
            "drafted": step.drafted,
            "done": step.done,
            "tested_out": step.title in study.progress.practice.tested_out,
            "points": [p.id for p in step.points],
        }
        for number, step in steps
    ]
    points = [point(study.mastery[p.id]) for _, step in steps for p in step.points]
    counts = point_counts(study.mastery[row["point"]] for row in points)
    return _heading(study) | {
        "scheduler": study.env.spec.scheduler,
        "counts": counts.by_state,
        "suspended": counts.suspended,
        "next_point": upcoming.status.point.id if upcoming else None,
        "units": units,
        "points": points,
        "forecast": readiness(study),
    }


def for_screen(study: Study, report: Report) -> Report:
    """A report on today or on mastery, without the titles that would give a key away."""
    name_of = study.unit_namer()
    if "units" in report:
        return report | {"units": [unit | {"unit": name_of(unit["unit"])} for unit in report["units"]]}
    if not (coming := report["next_point"]):
        return report
    title = "" if study.title_check()(coming["title"]) else coming["title"]
    return report | {"unit": name_of(report["unit"] or ""), "next_point": coming | {"title": title}}


def readiness(study: Study) -> Report | None:
    spec = study.env.spec
    if not spec.goal_date:
        return None
    steps, scope = goal.steps_in_scope(study), next_point.exam_scope(study) or study.course.steps
    statuses = unsuspended(study.mastery[point.id] for step in scope for point in step.points)
    ahead = {point.id for step in steps for point in step.points}
    passed_over = sum(reviews_due.is_open(status) and status.point.id not in ahead for status in statuses)
    sizes = [len(step.points) for step in study.course.steps if step.drafted and step.chapter]
    undrafted = sum(not step.drafted for step in steps) * sum(sizes) // max(1, len(sizes))
    standings = [status.standing for status in statuses]
    found = forecast(standings, undrafted, spec.cadence, study.today, spec.goal_date, passed_over)
    return asdict(found) | {"fits": goal.fits(study)}


def today(study: Study) -> Report:
    return plan_for_today(study) | {"forecast": readiness(study)}


def plan_for_today(study: Study) -> Report:
    upcoming, mastery, grill = next_point.upcoming(study), study.mastery, study.progress.practice.grill
    due = study.due_today()
    later = review_days(mastery, study.today, study.env.spec.reviews_per_day).values()
    return _heading(study) | {
        "rest_day": study.learner.todays_env is None,
        "unit": upcoming.step.title if upcoming else None,
        "next_point": point(upcoming.status) if upcoming else None,
        "reviews": [
            (point(d.status) if d.status else {"point": None}) | {"due": d.since, "open_mistake": bool(d.mistake)}
            for d in due
        ],
        "reviews_waiting": reviews_due.count_due(mastery, study.today) - len(due),
        "reviews_done": study.progress.practice.reviews_on(study.today),
        "next_review": min((day for day in later if day > study.today), default=None),
        "open_mistakes": len(study.progress.practice.mistakes),
        "pending_notes": len(study.progress.notebook.pending),
        "grill": grill.kind if grill and not grill.has_lapsed(study.today) else None,
    }


def practice(study: Study) -> Report:
    return today(study) | {"question": open_question(study), "mistakes": mistakes(study)}


def open_question(study: Study) -> Report | None:
    """The open question, without its point, since a fact's title is its key."""
    asked = study.progress.practice.open_question()
    if not asked:
        return None
    question = asked.question
    return {
        "prompt": question.prompt,
        "options": list(question.options),
        "ideas": [idea.about for idea in question.ideas],
        "location": study.address(question),
        "purpose": asked.purpose,
        "stage": "predicting" if asked.example else asked.stage,
        "label": question.label or None,
        "record_id": asked.record,
    }


def why(study: Study, status: PointStatus) -> Report:
    """Each event with the question and the learner's words behind it, and the verdicts that were taken back."""
    with study.learner.warehouse.read() as connection:
        every = records_on(connection, study.learner.read_tail(connection), study.env.name, status.names)
    records = {record.id: record for record in every if record.day <= (study.learner.as_of or date.max)}
    events = [
        {"kind": event.kind, "correct": event.correct, "self_assessed": event.self_assessed}
        | _evidence(records[event.record], records)
        | {"day": event.day}
        for event in status.standing.events
    ]
    retracted = retracted_ids(records.values())
    counted = {event.record for event in status.standing.events}
    verdicts = [
        evidence | verdict | {"retracted": record.id in retracted}
        for record in records.values()
        if record.id not in counted and (verdict := _verdict(record))
        if (evidence := _evidence(record, records))["asked_as"] in status.names
    ]
    unmet = reviews_due.unmet(study.mastery, status, ()) if reviews_due.is_open(status) else []
    return point(status) | {
        "scheduler": study.env.spec.scheduler,
        "practised": list(status.standing.track.tally.practised),
        "waits_for": [other.point.id for other in unmet],
        "events": events,
        "other_verdicts": verdicts,
    }


def _verdict(record: Record) -> Report | None:
    if isinstance(record.data, kinds.AnswerGraded):
        return {"verdict": record.data.verdict, "aided": record.data.aided}
    is_given_up = isinstance(record.data, kinds.KeyShown) and not record.data.after_miss
    return {"verdict": "wrong", "aided": False} if is_given_up else None


def _evidence(record: Record, records: dict[str, Record]) -> Report:
    chain = [record.data, *(records[cited].data for cited in record.cites if cited in records)]
    question = next((data.question for data in chain if isinstance(data, kinds.QuestionAsked)), None)
    graded = record.data if isinstance(record.data, kinds.AnswerGraded) else None
    return {
        "day": record.day,
        "record_id": record.id,
        "record_kind": record.kind,
        "cites": list(record.cites),
        "asked_as": question.point if question else None,
        "question": question.prompt if question else None,
        "words": next((data.text for data in chain if isinstance(data, kinds.LearnerSaid)), None),
        "grader": graded.grader if graded else None,
        "quotes": list(graded.quotes) if graded else [],
    }


def mistakes(study: Study, *, closed_too: bool = False) -> list[Report]:
    """The open ones are numbered, for /correct and /dispute."""
    practice = study.progress.practice
    rows = [mistake_row(study, m) | {"number": n} for n, m in enumerate(practice.mistakes.values(), start=1)]
    return rows + [mistake_row(study, m) | {"number": None} for m in practice.closed_mistakes if closed_too]


def mistake_row(study: Study, mistake: Mistake) -> Report:
    status = study.mastery.find(mistake.question.point)
    return {
        "point": status.point.id if status else mistake.question.point,
        "question": mistake.question.prompt,
        "location": study.address(mistake.question),
        "answer": mistake.answer,
        "answer_without_key": mask(mistake.answer, [key for key in mistake.question.keys if key.strip()]),
        "correction": mistake.correction,
        "status": "closed" if mistake.closed else "open",
        "opened": mistake.opened,
        "last_missed": mistake.day,
        "closed": mistake.closed,
        "self_assessed": mistake.self_assessed,
        "cites": list(mistake.records),
    }


def notebook(book: Notebook) -> Report:
    statuses = [book.study.mastery[p.id] for step in book.study.course.steps for p in step.points]
    return _heading(book.study) | {
        "folder": str(book.folder),
        "pages": [page(book, status) for status in statuses if book.versions(status)],
        "pending": [
            {"point": status.point.id, "title": status.point.title} | _note(note) for status, note in book.pending()
        ],
    }


def page(book: Notebook, status: PointStatus) -> Report:
    latest, path = book.latest(status), book.paths.get(status.point.id)
    return {
        "point": status.point.id,
        "title": status.point.title,
        "path": str(path) if path else None,
        "text": latest.text if latest else None,
        "versions": [_note(note) for note in book.versions(status)],
    }


def _note(note: Note) -> Report:
    return note.model_dump(include={"day", "origin", "text", "self_assessed"}) | {"record_id": note.record}
