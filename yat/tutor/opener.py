"""The first turn: today's block, then one question. It calls no model."""

from yat.home.envs import Env
from yat.rules.block import is_sprinting
from yat.study.desk import Desk
from yat.tutor import voice
from yat.tutor.context import TurnContext
from yat.tutor.events import EventStream


def run(turn: TurnContext) -> None:
    lesson, events = turn.lesson, turn.events
    desk, env = lesson.desk, lesson.env
    model = turn.dialogue.client.name if turn.dialogue else None
    with lesson.library.read():
        unit = lesson.open(model)
        title = env.spec.title + (f" · {unit}" if unit and unit != env.spec.title else "")
        events.say("block", f"Today's block: {title}", env=env.name, unit=unit)
        mode = f"Tutor: {model}." if model else "No model is set up: rules pick the questions and check your answers."
        events.say("note", " ".join([*_asides(desk, env), mode, "/help lists the commands."]))
        for notice in desk.problems + lesson.notices:
            events.emit("warning", notice)
        voice.ask_next(turn)


def _asides(desk: Desk, env: Env) -> list[str]:
    asides = []
    if desk.block is None:
        asides.append("This is your pick, on a rest day.")
    elif desk.block.name != env.name:
        asides.append(f"This is your pick; the schedule had {desk.block.spec.title}.")
    if is_sprinting(env.spec, desk.clock.today()):
        asides.append(f"The sprint ends on {env.spec.sprint_ends}.")
    if env.spec.goal:
        by = f", by {env.spec.goal_date}" if env.spec.goal_date else ""
        asides.append(f"Goal: {env.spec.goal.rstrip('.')}{by}.")
    return asides


def _choices(desk: Desk) -> dict[str, Env]:
    envs = [env for env in desk.envs if env.spec.status != "archived"]
    return {str(number): env for number, env in enumerate(envs, start=1)}


def offer_rest(desk: Desk, events: EventStream) -> None:
    events.say("block", "Today's block: none. It is a rest day.")
    rows = [f"{number}. {env.name}: {env.spec.title}" for number, env in _choices(desk).items()]
    if rows:
        events.say("plain", "\n".join(["To study anyway, type an env's name or number. /quit leaves.", *rows]))
    else:
        events.say("plain", "Every env is archived. Set one's status to active in its env.toml. /quit leaves.")


def picked_env(desk: Desk, message: str) -> Env | None:
    named = (env for env in desk.envs if message.casefold() in (env.name.casefold(), env.spec.title.casefold()))
    return next(named, None) or _choices(desk).get(message)
