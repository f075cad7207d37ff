"""The first turn: today's plan, then one question. It calls no model."""

from yat.home.env.env_file import Env
from yat.rules.todays_plan import is_sprinting
from yat.sources.env_library import staleness
from yat.study.file_problems import typed_problems
from yat.study.learner import Learner
from yat.study.mastery import grills, next_point
from yat.study.read_along.stretch_finder import StretchFinder
from yat.text.tokens import counted, shorten
from yat.tutor.lesson import next_step
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import EventStream, terminal_only
from yat.tutor.views import project, questions

NO_QUESTION = "/"  # as the command, for a front that will send one as the first message


def run(turn: TurnContext) -> None:
    lesson, events = turn.lesson, turn.events
    learner, env = lesson.learner, lesson.env
    model = turn.dialogue.client.name if turn.dialogue else None
    with lesson.library.read():
        grills.drop_if_stale(lesson)
        resumed = lesson.asked if lesson.asked and not lesson.asked.missed else None
        lesson.open()
        unit = "" if turn.message or lesson.is_led_by_plan else lesson.unit
        title = env.spec.title
        if unit and unit != title:
            upcoming = next_point.upcoming(lesson)
            title += f" · {lesson.unit_namer([upcoming.status.point] if upcoming else [])(unit)}"
        events.say("block", f"Today's plan: {title}", env=env.name, unit=unit)
        mode = f"Tutor: {model}." if model else "No model is set up: rules pick the questions and check your answers."
        due = [f"{counted(len(lesson.due()), 'question')} to come back today."] * bool(lesson.due())
        asides = [
            *_asides(learner, env),
            *due,
            *_bookmark(turn),
            *_problem(turn),
            *questions.stale_knowledge_base(lesson),
        ]
        events.say("note", " ".join([*asides, mode]) + terminal_only(" /help lists the commands."))
        stale = staleness(learner.home, learner.clock, learner.warehouse, learner.state, env.name)
        lesson.notices[:0] = learner.problems + stale
        lesson.notices += [*lesson.briefing.problems, *typed_problems(learner.home, [env])]
        questions.warn(lesson, events)
        project.show_briefing(turn)
        if turn.message:  # the lesson was opened for this command
            if turn.message != NO_QUESTION:
                from yat.tutor.commands import table  # which loads every command

                table.run(turn)
        elif resumed:
            events.say("note", "Your last lesson stopped on this question.")
            next_step.present(turn, resumed)
        elif lesson.is_led_by_plan and not (lesson.progress.practice.grill or lesson.asked or lesson.is_reading):
            project.show_subtask(turn)
        elif not lesson.progress.practice.grill and (first := lesson.ask_first()):
            next_step.present(turn, first)
        else:
            next_step.ask_next(turn)


def _asides(learner: Learner, env: Env) -> list[str]:
    asides = ["This home holds a simulated learner's history."] * learner.state.shared.lessons.simulated
    if any(line.status == "proposed" for line in learner.state.shared.profile.lines.values()):
        asides.append("A retro has proposed a line for your profile: /profile shows it.")
    if learner.todays_env is None:
        asides.append("This is your pick, on a rest day.")
    elif learner.todays_env.name != env.name:
        asides.append(f"This is your pick; the schedule had {learner.todays_env.spec.title}.")
    if is_sprinting(env.spec, learner.clock.today()):
        asides.append(f"The sprint ends on {env.spec.sprint_ends}.")
    if env.spec.goal:
        by = f", by {env.spec.goal_date}" if env.spec.goal_date else ""
        asides.append(f"Goal: {env.spec.goal.rstrip('.')}{by}.")
    elif env.spec.goal_date and (left := (env.spec.goal_date - learner.clock.today()).days) > 0:
        ways = terminal_only(": /goal shows the plan, and /mock sets a mock exam")
        asides.append(f"Your exam is in {counted(left, 'day')}{ways}.")
    return asides


def _bookmark(turn: TurnContext) -> list[str]:
    progress = turn.lesson.progress
    mark = next(reversed(progress.read_along.bookmarks.values()), None)
    if turn.message or not mark or mark.finished or mark.spot.stem not in progress.course.sources:
        return []
    spot = StretchFinder(turn.lesson).place_of(mark)
    return [f"/read goes on from {turn.lesson.place_name(spot.location)}."]


def _problem(turn: TurnContext) -> list[str]:
    solving = turn.lesson.progress.solving
    return [f"/solve goes on with “{shorten(solving.problem, 40)}”."] if solving and turn.dialogue else []


def _choices(learner: Learner) -> dict[str, Env]:
    envs = [env for env in learner.envs if env.spec.status != "archived"]
    return {str(number): env for number, env in enumerate(envs, start=1)}


def offer_rest(learner: Learner, events: EventStream) -> None:
    events.say("block", "Today's plan: none. It is a rest day.")
    rows = [f"{number}. {env.name}: {env.spec.title}" for number, env in _choices(learner).items()]
    if rows:
        events.say("plain", "\n".join(["To study anyway, type a subject's name or number. /quit leaves.", *rows]))
    else:
        events.say("plain", "Every subject is archived. Set one's status to active in its env.toml. /quit leaves.")


def picked_env(learner: Learner, message: str) -> Env | None:
    named = (env for env in learner.envs if message.casefold() in (env.name.casefold(), env.spec.title.casefold()))
    return next(named, None) or _choices(learner).get(message)
