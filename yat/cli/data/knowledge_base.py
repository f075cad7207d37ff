"""`yat kb`: connect an env to a DeepTutor knowledge base, refresh it, and disconnect it."""

from typing import Annotated, Any

import typer

from yat.cli.common import HOME, JsonOption, progress_bars
from yat.cli.study.reporting import EnvOption, open_study, saying, show
from yat.home.paths import Home
from yat.study.study import Study
from yat.tutor.turn.events import EventStream
from yat.tutor.views import questions

app = typer.Typer(help="Let DeepTutor teach from a subject's books, through a knowledge base.", no_args_is_help=True)


@app.command()
def connect(
    context: typer.Context,
    later: Annotated[bool, typer.Option("--later", help="Leave the first build to the nightly run.")] = False,
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Connect a subject to DeepTutor. Its media, notebook and project documents then go to DeepTutor's models."""
    from yat.connectors.apps.deeptutor import Unavailable
    from yat.study.deeptutor import knowledge_base

    study = open_study(context, home, env)
    knowledge_base.connect(study)
    try:
        if not later:
            study = _refreshed(context, home, env, force=False)
    except Unavailable as error:
        study.notices.append(f"{error} Until `yat kb refresh` succeeds, yat teaches by itself.")
    show(study, knowledge_base.status(study), _show_status, as_json)


@app.command()
def refresh(
    context: typer.Context,
    force: Annotated[bool, typer.Option("--force", help="Build it even if no source has changed.")] = False,
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Bring the knowledge base up to date now, as the nightly run does."""
    from yat.study.deeptutor import knowledge_base

    open_study(context, home, env)  # a wrong home or env is told before the lock is waited for
    study = _refreshed(context, home, env, force=force)
    show(study, knowledge_base.status(study), _show_status, as_json)


def _refreshed(context: typer.Context, home: Home, env: str | None, *, force: bool) -> Study:
    from yat.pipeline.run_ledger import one_run_at_a_time
    from yat.sources.env_library import unindexed
    from yat.study.deeptutor import knowledge_base

    with progress_bars("Bringing the knowledge base up to date"), one_run_at_a_time(home):
        study = open_study(context, home, env)  # a flow may have built one meanwhile
        knowledge_base.refresh(study, force=force)
    if unread := unindexed(home, study.library):
        study.notices.append(
            f"yat has not read the change to {', '.join(unread[:3])} yet: `yat run nightly` does both."
        )
    return study


@app.command()
def status(context: typer.Context, env: EnvOption = None, home: Home = HOME, as_json: JsonOption = False) -> None:
    """Show the knowledge base's name and sources, and what has changed since it was built."""
    from yat.study.deeptutor import knowledge_base

    study = open_study(context, home, env)
    show(study, knowledge_base.status(study), _show_status, as_json)


@app.command()
def disconnect(context: typer.Context, env: EnvOption = None, home: Home = HOME, as_json: JsonOption = False) -> None:
    """Stop using DeepTutor for a subject, and delete its knowledge base there."""
    from yat.pipeline.run_ledger import one_run_at_a_time
    from yat.study.deeptutor import knowledge_base

    with one_run_at_a_time(open_study(context, home, env).learner.home):
        study = open_study(context, home, env)
        knowledge_base.disconnect(study)
    deleted = "" if study.notices else ", and its knowledge base is deleted"
    show(study, knowledge_base.status(study), saying(f"{study.env.name} is disconnected{deleted}."), as_json)


def _show_status(events: EventStream, report: dict[str, Any]) -> None:
    env, changed = report["env"], report["changed"]
    if not report["provider"]:
        events.say("plain", f"{env} is not connected to DeepTutor. `yat kb connect` connects it.")
    elif not report["synced_at"]:
        events.say("plain", f"{env} is connected. `yat kb refresh` or the nightly run builds its knowledge base.")
        if changed:
            events.say("note", f"After a scan for secrets, these go to DeepTutor's providers: {', '.join(changed)}.")
    else:
        held = f"is taught from {report['name']}" if report["name"] else "has no source to put in a knowledge base"
        events.say("plain", f"{env} {held}, as of {report['synced_at'][:16].replace('T', ' ')}.")
        if rows := report["sources"]:
            questions.table(events, [["✗" if row["left_out"] else "✓", row["name"], row["left_out"]] for row in rows])
        if any("secret" in row["left_out"] for row in rows):
            events.say(
                "note", "If a secret is only a sample, name its file in env.toml: [knowledge_base] no_secrets_in."
            )
        stale = f"Added, changed or removed since: {', '.join(changed)}. `yat kb refresh` builds it anew."
        if changed or not report["failed"]:
            events.say("note", stale if changed else "It is up to date.")
    if report["failed"]:
        events.say("plain", f"The last build failed. {report['failed']}")
