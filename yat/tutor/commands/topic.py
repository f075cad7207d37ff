"""/teach: a course on a topic for which the learner has no book."""

from yat.errors import YatError
from yat.study.drafting.topic import NEEDS_A_MODEL, as_topic, env_for_topic, is_blank, set_topic
from yat.tutor.lesson import next_step
from yat.tutor.turn.context import TurnContext


def teach(turn: TurnContext, topic: str) -> None:
    """A subject that has nothing yet takes the topic, and asks its first question. Any other is left as it is."""
    lesson, topic = turn.lesson, as_topic(topic)
    if not lesson.client:
        raise YatError(NEEDS_A_MODEL)
    if is_blank(lesson):
        set_topic(lesson, topic)
        next_step.ask_next(turn)
    elif topic.casefold() == lesson.env.spec.topic.casefold():
        turn.events.say("plain", f"“{topic}” is this very subject. /mastery shows where you stand.")
    else:
        env = env_for_topic(lesson.learner.home, topic)
        turn.events.say(
            "plain",
            f"“{topic}” has a subject of its own, which the model will write with no source behind it. To begin, "
            f"end this lesson with /quit, and run `yat chat --env {env.name}` or pick it in the web app.",
        )
