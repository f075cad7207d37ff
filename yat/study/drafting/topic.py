"""A subject with no book: the model lays out its units, and drafts each one's points as the learner gets there."""

import json
from collections.abc import Sequence
from itertools import count

from pydantic import Field

from yat.errors import YatError
from yat.home.env.env_file import Env, create_env, env_names, load_env, name_for, set_keys
from yat.home.env.point_map import Drafted, Point, PointMap, append_drafts
from yat.home.paths import Home
from yat.model.request import Deferred, ModelError, Unusable
from yat.records import kinds
from yat.rules.drafting.chapter_points import RULES_VERSION
from yat.rules.drafting.point_drafts import taken_ids
from yat.rules.mastery import reviews_due
from yat.rules.mastery.question_bank import identity
from yat.rules.mastery.roadmap import RoadmapStep
from yat.study.drafting.chapters_due import sole_drafter
from yat.study.drafting.model_points import DraftedPoint, Grounded, as_point, checked
from yat.study.mastery import next_point
from yat.study.model_calls.paid_once import paid_once
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.study import Study
from yat.text.tokens import search_terms

NEEDS_A_MODEL = (
    "A subject with no book needs a model to write its questions, and none can be used now. "
    "`yat model setup` sets one up. With a book or notes, `yat start FILE` needs none."
)
MOST_UNITS = 10
_NO_SOURCE = "(no source)"  # stands for the source in a unit's mark
_LONGEST_TOPIC = 200
_EARLIER = 30


class Syllabus(kinds.Frozen):
    units: list[str] = Field(max_length=MOST_UNITS)


class TaughtPoint(DraftedPoint):
    reading: str = Field(min_length=1)


class TaughtUnit(kinds.Frozen):
    points: list[TaughtPoint]


def as_topic(typed: str) -> str:
    topic = " ".join(typed.split())
    if not any(map(str.isalnum, topic)):
        raise YatError("Name what you want to learn, such as Spanish verbs.")
    if len(topic) > _LONGEST_TOPIC:
        raise YatError(f"Name the topic in {_LONGEST_TOPIC} characters or fewer.")
    return topic


def env_for_topic(home: Home, topic: str, name: str | None = None) -> Env:
    """The subject that teaches this topic, which is made if there is none. It calls no model."""
    names, base = env_names(home), name_for(topic)
    candidates = [name] if name else (base if number == 1 else f"{base}-{number}" for number in count(1))
    for candidate in candidates:
        spelled = next((one for one in names if one.lower() == candidate.lower()), None)
        if not spelled:
            set_keys(create_env(home, candidate, topic).folder, {"topic": topic})
            return load_env(home, candidate)
        if (env := load_env(home, spelled)).spec.topic.casefold() == topic.casefold():
            return env
    raise YatError(f"There is already a subject named {name!r}. Choose another name, or leave out --env.")


def is_blank(study: Study) -> bool:
    """Whether the subject has nothing to teach yet, so that a topic can become its own."""
    has_course = study.course.map.points or study.progress.course.sources or study.library.sources()
    return not has_course and study.env.spec.mode != "project"


def set_topic(study: Study, topic: str) -> None:
    """For a blank subject. The units that were laid out for another topic go with that."""
    study.need_present()
    has_another = study.env.spec.topic.casefold() not in ("", topic.casefold())
    _save(study, {"topic": topic} | ({"units": None} if has_another else {}))


def is_taught_without_source(study: Study) -> bool:
    """A book that is added later takes over: the points so far stay, and the model drafts no more units."""
    return bool(study.env.spec.topic) and not study.course.chapters


def units_left(study: Study) -> list[RoadmapStep]:
    marked = {mark.chapter for mark in study.course.map.drafted if mark.source == _NO_SOURCE}
    steps = study.course.steps if is_taught_without_source(study) else []
    return [s for s in steps if not (s.points or s.title in marked or next_point.is_passed_over(study, s))]


def has_more(study: Study) -> bool:
    return is_taught_without_source(study) and (not study.env.spec.units or bool(units_left(study)))


def is_next_due(study: Study) -> bool:
    """Whether the learner has come to the last unit that is drafted, so that the next will soon be needed."""
    steps = [step for step in study.course.steps if not next_point.is_passed_over(study, step)]
    statuses = ([study.mastery[point.id] for point in step.points] for step in steps)
    return has_more(study) and not any(
        any(map(reviews_due.is_open, some)) and all(one.standing.state == "new" for one in some) for some in statuses
    )


def draft_ahead(study: Study, *, everything: bool = False, unasked: bool = False) -> list[dict[str, str]]:
    """As the drafting of chapters does: a failure becomes a notice, and a flow pays for it only once."""
    assert study.client
    done = list[dict[str, str]]()
    while has_more(study) and (everything or not done) and (not unasked or is_next_due(study)):
        titles = [step.title for step in units_left(study)[:1]]
        attempt = identity("topic", study.env.spec.topic, *titles, study.client.name)
        if unasked and attempt in study.progress.model_calls.replies:
            break
        try:
            unit = draft_next_unit(study)
        except Deferred:
            break
        except ModelError as error:
            study.notices.append(f"The next unit of “{study.env.spec.topic}” was not drafted. {error}")
            if gives_up(study, error, attempt):
                study.record(kinds.ModelAnswered(purpose="topic-unit", key=attempt, text=""))
            break
        done.append({"unit": unit, "by": study.client.name})
    return done


def draft_next_unit(study: Study) -> str:
    """Lays out the units if there are none, and drafts the first that has no points. Returns its title."""
    if not study.client:
        raise YatError(NEEDS_A_MODEL)
    if not study.env.spec.units:
        with sole_drafter(study):
            _lay_out(study)
    if not (left := units_left(study)):
        return study.env.spec.topic
    with sole_drafter(study):
        if any(step.title == left[0].title for step in units_left(study)):  # another drafter may have been at it
            _draft_unit(study, left[0].title)
    return left[0].title


def _save(study: Study, keys: dict[str, object]) -> None:
    set_keys(study.env.folder, keys)
    study.env = load_env(study.learner.home, study.env.name)
    study.course.follow_env(study.env)


def _lay_out(study: Study) -> None:
    task = {"topic": study.env.spec.topic, "goal": study.env.spec.goal or ""}

    def ask() -> Syllabus:
        return structured(study, "topic", task, Syllabus, lambda _: None, identity=json.dumps(task))

    titles = (" ".join(title.split()) for title in paid_once(study, "topic", task, Syllabus, ask).units)
    units = {
        tuple(terms): title for title in titles if (terms := search_terms(title))
    }  # as the roadmap tells them apart
    if not units:
        raise Unusable(f"The model found nothing to teach in “{task['topic']}”. Name it in other words with /teach.")
    _save(study, {"units": list(units.values())})


def _draft_unit(study: Study, title: str) -> None:
    assert study.client
    spec, by = study.env.spec, study.client.name
    wanted = {"topic": spec.topic, "goal": spec.goal or "", "units": [one.title for one in spec.units], "unit": title}
    task = wanted | {"earlier_points": [point.title for point in study.course.map.points[-_EARLIER:]]}
    # A draft of which nothing held is not used again, or the learner could never get past it.
    failed = f"failed:{identity(json.dumps(wanted), by)}"
    name = json.dumps([wanted, study.progress.model_calls.replies.get(failed, "")])

    def fault_in(draft: TaughtUnit) -> str | None:
        return None if any(point.has_a_gate for point in draft.points) else "no point has a gate"

    def ask() -> TaughtUnit:
        return structured(study, "topic-unit", task, TaughtUnit, fault_in, identity=name)

    drafted = paid_once(study, "topic-unit", name, TaughtUnit, ask).points
    grounded = [Grounded(point.model_copy(update={"quote": ""}), reading=point.reading) for point in drafted]
    kept = [(point, one.reading) for point, one in zip(checked(study, grounded), grounded, strict=True) if point]
    if not kept:
        study.record(kinds.ModelAnswered(purpose="topic-unit", key=failed, text=identity(name)))
        raise Unusable(f"Nothing that the model wrote on “{title}” passed its check.")

    def drafts(current: PointMap) -> list[tuple[Drafted, Sequence[Point]]]:
        points, taken = list(current.points), taken_ids(current.points)
        for one, reading in kept:
            points.append(as_point(one, points, taken, unit=title, by=by, reading=reading))
        return [(Drafted(source=_NO_SOURCE, chapter=title, by=by, rules=RULES_VERSION), points[len(current.points) :])]

    append_drafts(study.env, drafts)
    study.course.refresh()
