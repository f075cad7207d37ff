"""Tells the learner what drafting will cost, once for each subject, before the first of it is paid for."""

from yat.home.settings import Settings
from yat.model.request import tokens_in
from yat.records import kinds
from yat.rules import spending
from yat.rules.drafting.by_model.gaps import is_authored, keys_wanted, passages_to_draft
from yat.rules.drafting.chapters import Chapter
from yat.study.drafting import chapters_due, topic
from yat.study.study import Study

_TOLD = "estimate:drafting"  # among the replies, as the other notes on what has been paid for are
# Tokens in and out, checks included. A model that thinks at length writes more.
_A_POINT, _A_QUESTION = (1000, 0), (100, 130)  # that is added to one of the author's points
_A_TOKEN_OF_TEXT = (2.0, 0.4)  # from which points are drafted
_INSTRUCTIONS = 1300  # of a call and its check
_A_UNIT = (3500, 2500)  # of a subject with no book


def first_estimate(study: Study, settings: Settings, chapter: Chapter | None = None, *, in_a_run: bool = False) -> str:
    """Empty if it has been given, or if nothing is to be paid for. The `chapter` is by default the next that is due."""
    key = _TOLD + ":run" * in_a_run  # a run's report may never be read, so a lesson says it once more
    if not study.client or not {_TOLD, key}.isdisjoint(study.progress.model_calls.replies):
        return ""
    if topic.has_more(study):
        units = len(topic.units_left(study)) or topic.MOST_UNITS
        one, whole = _priced(_A_UNIT, 1, settings), _priced(_A_UNIT, units, settings)
        told = f"The model writes and checks each unit as you get there: {one} for one, and {whole} for {units}."
        how = 'To have it write a unit only when a lesson needs it, set drafting = "manual" in config.toml.'
    elif chapter := chapter or next(iter(chapters_due.for_model(study) or _all_due(study)), None):
        tokens = _tokens_for(study, chapter)
        # Reading every chapter would hold up the lesson, so the rest are taken to be like this one.
        share = max(1, sum(len(one.pages) for one in _all_due(study)) / len(chapter.pages))
        told = (
            f"The model adds checked questions to each chapter as you get there: {_priced(tokens, 1, settings)} "
            f"for this one, and for all your chapters {_priced(tokens, share, settings)} or up to twice that."
        )
        how = 'To turn that off, set drafting = "manual" in config.toml.'
    else:
        return ""
    study.record(kinds.ModelAnswered(purpose="estimate", key=key, text=""))
    cap = settings.budget.monthly_cap
    limit = "" if cap is None else f" It stops at your monthly cap of {spending.dollars(cap)}."
    return f"{told}{limit} {how}"


def _all_due(study: Study) -> list[Chapter]:
    return chapters_due.for_model(study, everything=True)


def _tokens_for(study: Study, chapter: Chapter) -> tuple[float, float]:
    study.course.draft([chapter])
    text, points = study.course.text_of(chapter), next(s.points for s in study.course.steps if s.chapter == chapter)
    wanted = [count for point in points if (count := keys_wanted(point))] if is_authored(text) else []
    size = tokens_in([passage.text for passage in passages_to_draft(text, points)])
    read, written = (
        len(wanted) * _A_POINT[way] + sum(wanted) * _A_QUESTION[way] + size * _A_TOKEN_OF_TEXT[way] for way in (0, 1)
    )
    return read + _INSTRUCTIONS * (bool(wanted) + bool(size)), written


def _priced(tokens: tuple[float, float], times: float, settings: Settings) -> str:
    read, written = (round(count * times) for count in tokens)
    cost = spending.cost(
        spending.ModelUsage("", settings.billed_name(settings.model), False, 1, read, written), settings.budget
    )
    price = "at no price that yat knows" if cost is None else spending.dollars(max(0.01, round(cost, 2)) if cost else 0)
    return f"about {max(1000, int(float(f'{read + written:.2g}'))):,} tokens ({price})"
