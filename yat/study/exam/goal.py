"""Sets an exam's date, chapters and weekdays, and reports the plan up to it, which is drawn anew each time."""

from collections import Counter
from datetime import date
from typing import Any

from yat.errors import YatError
from yat.home.env.env_file import WEEKDAYS, load_env, set_keys
from yat.records import kinds
from yat.rules.drafting.chapters import Chapter, numbered
from yat.rules.exam import plan
from yat.rules.exam.scope import chapters_named
from yat.rules.mastery import reviews_due
from yat.rules.mastery.counts import owed_from
from yat.rules.mastery.outcomes import Standing, Track
from yat.rules.mastery.roadmap import RoadmapStep, step_at
from yat.rules.messages.exam_details import ExamDetails
from yat.study.exam.numbering import note_chapters
from yat.study.mastery import next_point
from yat.study.study import Study

_DRAFTED_PAGES = 500  # the points of any more are estimated, so that a plan takes seconds


def set_goal(study: Study, details: ExamDetails) -> None:
    """What is not given stays as it was."""
    study.need_present()
    day, today = details.day or study.env.spec.goal_date, study.today
    if not day or (day <= today and not details.day):
        raise YatError("Say when the exam is, as in 20 January or in 2 weeks, together with the rest.")
    if not today < day <= today + plan.LONGEST:
        raise YatError(f"The exam must be after today, {today}, and within three years. {day} is not.")
    keys: dict[str, object] = {"goal_date": day}
    if details.chapters:
        chapters_named(details.chapters, study.course.chapters)
    if details.chapters is not None or (study.env.spec.goal_date or day) < today:  # a past exam's are not this one's
        keys["goal_chapters"] = details.chapters or None
    if details.days:
        keys["cadence"] = [weekday[:3] for weekday in details.days]
    save_goal(study, keys)
    scope, here = next_point.exam_scope(study), step_at(study.course.steps, study.progress.course.place)
    if details.chapters and here and here is not scope[0] and (first := scope[0].chapter):
        where = first.source.location(first.pages[0])
        study.record(kinds.Moved(stem=first.source.stem, location=where, chapter=first.title))


def clear_goal(study: Study) -> None:
    study.need_present()
    save_goal(study, {"goal_date": None, "goal_chapters": None})


def saved_goal(study: Study) -> dict[str, object]:
    """All of env.toml that an exam sets."""
    spec = study.env.spec
    days = [weekday[:3] for weekday in spec.cadence]
    return {"goal_date": spec.goal_date, "goal_chapters": spec.goal_chapters or None, "cadence": days}


def save_goal(study: Study, keys: dict[str, object]) -> None:
    set_keys(study.env.folder, keys)
    study.env = study.course.env = load_env(study.learner.home, study.env.name)
    if "goal_chapters" in keys:
        note_chapters(study)


def steps_in_scope(study: Study) -> list[RoadmapStep]:
    """Those that the learner has not passed over."""
    steps = next_point.exam_scope(study) or study.course.steps
    return [step for step in steps if not next_point.is_passed_over(study, step)]


def draft_scope(study: Study) -> None:
    chapters, pages = list[Chapter](), 0
    for step in steps_in_scope(study):
        if step.chapter and pages < _DRAFTED_PAGES:
            pages += len(step.chapter.pages)
            chapters += [step.chapter] * (not step.drafted)
    study.course.draft(chapters)


def left_to_learn(study: Study) -> list[tuple[RoadmapStep, str]]:
    """For each point of the scope that has yet to pass its gate, its unit and its section."""
    drafted = [step for step in study.course.steps if step.drafted and step.chapter]
    usual = sum(len(step.points) for step in drafted) // max(1, len(drafted))
    return [
        (step, topic)
        for step in steps_in_scope(study)
        for topic in (
            [status.point.topic for status in reviews_due.open_among(study.mastery, step.points)]
            if step.drafted
            else [step.title] * usual
        )
    ]


def lesson_length(study: Study) -> int:
    """The new points of a lesson: the usual number, or as many more as the exam calls for."""
    spec, days = study.env.spec, _days(study)
    if not days or days[0] != study.today:
        return spec.points_per_lesson
    return plan.pace(len(left_to_learn(study)) + _passed_today(study), days, spec.points_per_lesson)


def new_left_today(study: Study) -> int:
    """Of a lesson's new points, those that the day has yet to see passed."""
    days = _days(study)
    if days and days[0] == study.today:
        return _new_by_day(study, len(left_to_learn(study)))[0]
    return max(0, study.env.spec.points_per_lesson - _passed_today(study))


def fits(study: Study) -> bool:
    points = len(left_to_learn(study))
    return sum(_new_by_day(study, points)) == points


def _new_by_day(study: Study, points: int) -> list[int]:
    days = _days(study)
    return plan.spread(points, days, study.env.spec.points_per_lesson, _passed_today(study) * (study.today in days))


def is_day_of_mock(study: Study) -> bool:
    return _days(study) == [study.today]


def _days(study: Study) -> list[date]:
    spec = study.env.spec
    return plan.study_days(study.today, spec.goal_date, spec.cadence) if spec.goal_date else []


def _passed_today(study: Study) -> int:
    scope = {point.id for step in steps_in_scope(study) for point in step.points}
    met = (status.standing for status in study.mastery.covered() if status.point.id in scope)
    standings = (standing for standing in met if not standing.is_carried_over)
    today = study.today
    return sum(one.track.tally.shown_on == today and one.reviews[0].day == today for one in standings)


def report(study: Study) -> dict[str, Any]:
    spec, today = study.env.spec, study.today
    if not spec.goal_date:
        return {"env": study.env.name, "date": None, "chapters": [], "fits": None, "days": []}
    if not study.learner.as_of:
        draft_scope(study)
    chapters = study.course.chapters
    labelled = chapters_named(spec.goal_chapters, chapters) if spec.goal_chapters else numbered(chapters)
    numbers = {chapter: int(label) if label.isdecimal() else label for label, chapter in labelled if label}
    days, waiting = _days(study), left_to_learn(study)
    new = _new_by_day(study, len(waiting))
    caps = [max(0, spec.reviews_per_day - study.progress.practice.reviews_on(day)) for day in days]
    owed = [(since, status.standing) for status in study.mastery.covered() if (since := owed_from(status))]
    owed += [(due, study.mastery[card].standing) for card, due, _ in study.mastery.carried_over]
    unlearned = Standing(Track(), spec.scheduler, study.progress.practice.parameters)
    rows, start = [], 0
    for one in plan.lay_out(days, new, owed, unlearned, caps):
        topics = list(dict.fromkeys(topic for _, topic in waiting[start : start + one.new]))
        start += one.new
        rows.append({"day": one.day, "new": one.new, "reviews": one.reviews, "topics": topics, "mock": one.is_mock})
    left_out = Counter(step.chapter for step, _ in waiting[start:])
    begun = {step.chapter for step, _ in waiting[:start]}
    every_day = plan.study_days(today, spec.goal_date, WEEKDAYS)
    return {
        "env": study.env.name,
        "date": spec.goal_date,
        "chapters": list(numbers.values()),
        "fits": not left_out,
        "days": rows,
        "weekdays": list(spec.cadence),
        "points_left": len(waiting),
        "points_over": left_out.total(),
        "drop": [numbers[chapter] for chapter in left_out if chapter in numbers and chapter not in begun],
        "first_over": waiting[start][1] if left_out else None,
        "fits_daily": len(waiting) <= plan.room_in(every_day, spec.points_per_lesson),
    }
