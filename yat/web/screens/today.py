"""Today: each subject's plan, and what waits for the learner. It reads the newest records, so it is never behind."""

from dataclasses import dataclass, field

from starlette.responses import Response

from yat.errors import reporting_failure
from yat.home.env.env_file import Env
from yat.rules.mastery.counts import PointCounts, point_counts
from yat.rules.mastery.grills import name_of
from yat.sources.env_library import unindexed
from yat.study.exam import goal
from yat.study.mastery import next_point, reports
from yat.study.project.plan import Project
from yat.study.study import Study
from yat.text.tokens import counted, shorten
from yat.tutor.views.reports import later_in_words
from yat.warehouse.flow_runs import failure_notices, latest_runs
from yat.web.addresses import in_subject, url
from yat.web.routes import Routes
from yat.web.screens import jobs, library
from yat.web.site import Notice
from yat.web.visit import Visit

routes = Routes()


@dataclass
class Card:
    env: Env
    is_planned: bool
    is_open: bool  # a lesson in it
    is_bare: bool = False
    steps: list[str] = field(default_factory=list)
    has_more: bool = False  # to learn, past the plan
    later: str = ""
    counts: PointCounts | None = None
    is_for_exam: bool = False  # the counts are of its chapters
    is_growing: bool = False  # its map, as further chapters are reached
    tasks: tuple[int, int] | None = None  # completed, and in all
    waiting: list[tuple[str, str]] = field(default_factory=list)  # each with its address
    problems: list[str] = field(default_factory=list)


@routes.get("/")
def today(visit: Visit) -> Response:
    learner = visit.learner
    envs = [env for env in learner.envs if env.spec.status != "archived"]
    if not envs:
        return visit.page("welcome.html", has_archive=bool(learner.envs), **library.UPLOADS)
    cards = sorted((_card(visit, env) for env in envs), key=lambda c: (not c.is_planned, c.env.spec.status != "active"))
    visit.site.last_subject = visit.site.last_subject or cards[0].env.name
    failures = failure_notices(latest_runs(visit.home, visit.warehouse, tail=learner.state.tail))
    visit.notices += [Notice(shorten(failure, 400)) for failure in failures.values()]
    if (learner.state.oldest_unpublished_lesson or visit.today) < visit.today:
        jobs.keep_up_to_date(visit)
    proposed = sum(line.status == "proposed" for line in learner.state.shared.profile.lines.values())
    return visit.page("today.html", cards=cards, proposed=proposed, is_simulated=learner.state.shared.lessons.simulated)


def _card(visit: Visit, env: Env) -> Card:
    planned = visit.learner.todays_env
    card = Card(env, bool(planned and planned.name == env.name), bool(visit.site.screen_of(env.name)))
    with reporting_failure(card.problems.append):  # one subject's broken map must not hide the others
        study = visit.study_of(env)
        _fill(card, study)
        card.problems += study.notices
        if visit.learner.state.published_at and (changed := unindexed(visit.home, study.library)):
            card.waiting.append((f"{counted(len(changed), 'changed file')} to read", url("operations")))
    return card


def _fill(card: Card, study: Study) -> None:
    report, spec, name = reports.for_screen(study, reports.plan_for_today(study)), study.env.spec, study.env.name
    card.is_bare = spec.mode != "project" and not (study.library.sources() or study.course.map.points or spec.topic)
    card.steps += [f"Finish your {name_of(report['grill'])}"] if report["grill"] else []
    if reviews := report["reviews"]:
        missed = sum(row["open_mistake"] for row in reviews)
        card.steps.append(counted(len(reviews), "review") + f", {missed} of them after a miss" * bool(missed))
    if spec.mode == "project":
        project = Project(study)
        current = project.current
        card.steps.append(f"Sub-task {current.number}: {current.task.title}" if current else "Plan your project")
        done = sum(project.work_on(planned).status == "completed" for planned in project.plan)
        card.tasks = (done, len(project.plan)) if project.plan else None
    elif report["next_point"] and (new := goal.new_left_today(study)):
        unit = f" in {report['unit']}" * bool(report["unit"])
        card.steps.append(f"Up to {counted(new, 'new point')}{unit}")
    card.steps += ["A mock exam"] * goal.is_day_of_mock(study)
    card.has_more = bool(report["next_point"])
    card.later = later_in_words(report)
    scope = next_point.exam_scope(study)
    card.counts = point_counts(study.mastery[point.id] for step in scope or study.course.steps for point in step.points)
    card.is_for_exam, card.is_growing = bool(scope), not all(step.drafted for step in scope or study.course.steps)
    if mistakes := report["open_mistakes"]:
        card.waiting.append((counted(mistakes, "open mistake"), in_subject(name, "progress", "mistakes")))
    if notes := report["pending_notes"]:
        card.waiting.append((f"{counted(notes, 'note')} to keep or drop", in_subject(name, "notebook")))


@routes.post("/starter")
def starter(visit: Visit) -> Response:
    from yat.study import subjects  # the server starts without what reads a book

    env = subjects.starter_subject(visit.home, visit.site.clock)
    visit.site.open_lesson(env.name)
    return visit.go(in_subject(env.name, "study"))
