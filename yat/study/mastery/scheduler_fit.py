"""Fits FSRS to all of a learner's reviews, and records the result in each env that uses it."""

from yat.records.kinds import SchedulerFitted
from yat.rules.mastery.outcomes import Standing
from yat.rules.scheduling import fitting
from yat.study.learner import Learner
from yat.study.study import Study


def fit_scheduler(learner: Learner) -> list[SchedulerFitted]:
    """One fit for each env that was due one. It tries again only once the reviews have grown by a quarter."""
    practices = {env.name: learner.state.envs[env.name].practice for env in learner.envs}
    envs = [env for env in learner.envs if env.spec.scheduler == "fsrs" and env.spec.status == "active"]
    tracks = (track for practice in practices.values() for track in practice.outcomes.values())
    histories = [Standing(track, "fsrs").reviews for track in tracks] if envs else []
    imported = (one for env in learner.envs for one in learner.state.envs[env.name].cards.imported.values())
    histories += [one.reviews for one in imported if one.days] if envs else []
    reviews, fits, made = len(fitting.review_days(histories)), dict[tuple[float, ...], SchedulerFitted](), []
    for env in envs:
        practice = practices[env.name]
        if fitting.is_worth_fitting(reviews, practice.fitted_on):
            current = practice.parameters
            fits[current] = fits.get(current) or fitting.fit(histories, current)
            Study(learner, env).record(fits[current])
            made.append(fits[current])
    return made
