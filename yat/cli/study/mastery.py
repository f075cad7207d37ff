"""`yat today` and `yat mastery`."""

from functools import partial
from typing import Annotated, Literal

import typer

from yat.cli.common import ACTION, HOME, JsonOption, print_json, say, warn
from yat.cli.study.reporting import (
    AsOfOption,
    EnvOption,
    WordsArgument,
    env_on,
    load_learner,
    needs,
    open_study,
    saying,
    show,
    show_standing,
)
from yat.home.env.point_map import map_path
from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.rules.mastery.counts import point_counts
from yat.rules.mastery.hidden_keys import hidden_terms, without_sealed_keys
from yat.study.drafting.chapter_points import draft_ahead
from yat.study.drafting.estimate import first_estimate
from yat.study.mastery import reports
from yat.study.study import Study
from yat.tutor.views.reports import show_drafted, show_mastery, show_today, show_why


def today(
    context: typer.Context,
    env: EnvOption = None,
    as_of: AsOfOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See today's plan, the reviews that are due, and whether you are on track for your goal."""
    learner = load_learner(context, home, as_of)
    if learner.choose(env) or len(learner.envs) == 1:
        study = Study(learner, env_on(learner, env))
        show_standing(study, reports.today(study), show_today, as_json)
    elif as_json:
        print_json({"env": None, "day": as_of or learner.clock.today(), "rest_day": True})
    else:
        say("It is a rest day. `yat today --env ENV` shows a subject anyway.")


Action = Literal["show", "why", "draft", "suspend", "unsuspend", "rename"]


def mastery(
    context: typer.Context,
    action: Annotated[Action, ACTION] = "show",
    words: WordsArgument = None,
    env: EnvOption = None,
    as_of: AsOfOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See what you know so far, and what is left to learn.

    - `show [UNIT]`: the units, or the points of one, or of `all`
    - `why POINT`: the records behind its state
    - `draft [all]`: draft the points of the coming chapters, or of all
    - `suspend POINT`, `unsuspend POINT`: stop asking it, or start again
    - `rename POINT NEW_ID [TITLE]`: it keeps its history
    """
    study = open_study(context, home, env, as_of, with_model=action == "draft")
    if action == "draft":
        study.need_present()
        everything = needs(words, "mastery draft [all]", at_least=0, at_most=1) == ["all"]
        if estimate := first_estimate(study, load_settings(home)):
            (warn if as_json else say)(estimate)
        drafted = draft_ahead(study, everything=everything)
        show(study, drafted, show_drafted, as_json)
        raise typer.Exit(bool(study.notices))
    if not as_of and load_settings(home).provider == "none":  # a model is left the chapters ahead to draft
        before = point_counts(study.mastery.all()).total
        if draft_ahead(study) and before and (after := point_counts(study.mastery.all()).total) != before:
            study.notices.append(
                f"The coming chapters were drafted, so the map has grown from {before} to {after} points."
            )
    if action == "show":
        unit = " ".join(words or ())
        hidden = hidden_terms(study.mastery, study.today)
        view = partial(show_mastery, listed=bool(unit), how_to_list="`yat mastery show UNIT`", hidden=hidden)
        show_standing(study, reports.mastery(study, unit), view, as_json)
    elif action == "rename":
        old, new, *title = needs(words, "mastery rename POINT NEW_ID [TITLE]", at_least=2)
        renamed = study.rename(study.point(old), new, " ".join(title))
        show(study, reports.point(renamed), saying(f"Renamed in {map_path(study.env)}, with its history."), as_json)
    else:
        status = study.point(" ".join(needs(words, f"mastery {action} POINT")))
        if action == "why":
            report = reports.why(study, status)
            show(study, report if as_json else without_sealed_keys(report, [study.progress]), show_why, as_json)
        else:
            study.suspend(status, suspended=action == "suspend")
            told = f"“{status.point.title}” is {'suspended' if action == 'suspend' else 'on your map'}."
            show(study, reports.point(study.mastery[status.point.id]), saying(told), as_json)
