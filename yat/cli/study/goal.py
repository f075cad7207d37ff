"""`yat goal`."""

from functools import partial
from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption
from yat.cli.study.reporting import EnvOption, open_study, show
from yat.home.env.env_file import weekday_named
from yat.home.paths import Home
from yat.rules.messages.exam_details import ExamDetails, date_in, weekdays_in
from yat.study.exam import goal as exam
from yat.tutor.views.exam import show_plan


def goal(
    context: typer.Context,
    date: Annotated[str | None, typer.Option(metavar="DAY", help="The exam's, as 2027-06-15 or '15 June'.")] = None,
    chapters: Annotated[str | None, typer.Option(metavar="LIST", help="As 3-5, as 1,2,7, or all.")] = None,
    days: Annotated[str | None, typer.Option(metavar="LIST", help="To study on, as mon,wed,fri.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the exam's date and chapters.")] = False,
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Set an exam, or see the plan up to it: what to learn and review on each day."""
    study = open_study(context, home, env)
    details = ExamDetails(
        None if date is None else date_in(date, study.today),
        "" if chapters and chapters.casefold() == "all" else chapters,
        None if days is None else _weekdays(days),
    )
    if clear and any(details):
        raise typer.BadParameter("It takes no other option.", param_hint="--clear")
    if clear:
        exam.clear_goal(study)
    elif details != ExamDetails():
        exam.set_goal(study, details)
    show(study, exam.report(study), partial(show_plan, is_telling=study.title_check()), as_json)


def _weekdays(typed: str) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(d for part in typed.split(",") for d in weekdays_in(part) or [weekday_named(part)]))
    except ValueError:
        raise typer.BadParameter(
            f"{typed!r} is no list of weekdays. Write it as mon,wed,fri.", param_hint="--days"
        ) from None
