"""`yat add`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from yat.cli.common import HOME, JsonOption, env_of, err, fail, out, print_json, progress_bars, say, warn
from yat.extract.readers import FORMATS_READ, OnProgress, Watch
from yat.home.env.env_file import env_like, env_names, load_env
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.sources.adding.new_env import env_for, env_name_for, own_envs
from yat.sources.links.fetching import is_address
from yat.study.file_problems import typed_problems
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library

if TYPE_CHECKING:
    from yat.sources.adding.findings import Findings
    from yat.sources.adding.report import Added

FORMATS = f"Files, folders, .zip archives or web addresses. yat reads {FORMATS_READ}."
_LONG = 100  # files
EncodingOption = Annotated[str | None, typer.Option(help="Of a text file that yat has misread, such as cp1252.")]


def add(
    files: Annotated[list[str], typer.Argument(help=FORMATS)],
    env: Annotated[
        str | None,
        typer.Option(help="A new name makes a subject. It may be left out if you have one of your own, or none."),
    ] = None,
    encoding: EncodingOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Add books, notes, cards or web pages to a subject. A folder stays linked, and the nightly run follows it."""
    own, places = own_envs(home), as_places(files)
    if env is not None and env not in env_names(home) and not env_like(home, env):
        name = env
    elif env is not None or len(own) > 1:
        name = env_of(home, env).name
    elif own:
        name = own[0]
    else:
        name = env_name_for(home, places[0])
    is_new = name not in env_names(home)
    if not is_new:
        load_env(home, name)  # a slip in its settings is told before anything is copied
    with env_for(home, name, places[0], is_named=env is not None) as stems:
        rows = add_files(home, name, places, encoding, quiet_stdout=as_json)
        stems += [str(row["stem"]) for row in rows if row["status"] in ("added", "unchanged")]
    if stems and is_new:
        say(f"{name} is a new subject. Next: yat chat --env {name}", to=err if as_json else out)
    for problem in typed_problems(home, [load_env(home, name)] if stems or not is_new else []):
        warn(problem)
    if as_json:
        print_json(rows)
    raise typer.Exit(any(row["status"] == "failed" for row in rows))


def as_places(typed: Sequence[str]) -> list[Path | str]:
    """An address stays a string."""
    return [text if is_address(text) else Path(text).expanduser() for text in typed]


def add_files(
    home: Home, env: str, places: Sequence[Path | str], encoding: str | None, *, quiet_stdout: bool
) -> list[dict[str, object]]:
    from yat.sources.adding.findings import findings_in
    from yat.study.drafting.sources import add_sources

    console = err if quiet_stdout else out
    with progress_bars("Indexing") as watch:
        added = add_sources(home, Clock.of(load_settings(home)), env, places, encoding, partial(_announcing, watch))
    with (library := Library(env, Warehouse(home.warehouse).read)).read():
        findings = findings_in(library, {source.stem: document for source, document in added.stored})
    _tell(added, env, findings, console)
    rows: list[dict[str, object]] = [
        _row(source.stem, "added") | {"warnings": document.warnings, "found": findings[source.stem]._asdict()}
        for source, document in added.stored
    ]
    rows += [_row(source.stem, "unchanged") for source in (*added.unchanged, *(same for _, same in added.copies))]
    rows += [_row(source.stem, "removed") for source in added.deleted]
    return rows + [_row(None, "failed") | {"error": failure} for failure in added.failures]


def _announcing(watch: Watch, path: Path) -> OnProgress:
    """With no terminal there is no bar, and a large folder must not seem to hang."""

    def advance(done: int, total: int) -> None:
        if not done and total >= _LONG and path.is_dir() and not err.is_terminal:
            say(f"Reading {total:,} files in {path}…", to=err)
        watch(path)(done, total)

    return advance


def _row(stem: str | None, status: str) -> dict[str, object]:
    return {"stem": stem, "status": status, "error": None, "warnings": []}


def _tell(added: "Added", env: str, findings: dict[str, "Findings"], console: Console) -> None:
    from yat.sources.adding.findings import in_words, size_in_words

    for source, document in added.worth_telling():
        counts = size_in_words(document)
        if document.paged and document.sections:
            counts += f", {counted(len(document.sections), 'section')}"
        done = f"Replaced {source.stem} in" if source.stem in added.replaced else f"Added {source.stem} to"
        say(f"{done} the subject {env}: {counts}.", to=console)
        for line in in_words(findings[source.stem], paged=document.paged):
            say(line, to=console)
    for source, document in added.stored:
        warn(*(f"{source.file}: {warning}" for warning in document.warnings))
    if added.is_many or added.deleted or added.renamed:
        say(f"In the subject {env}: {added.in_brief()}.", to=console)
    else:
        for source in added.unchanged:
            say(f"{source.stem} is unchanged.", "dim", to=console)
        for name, source in added.copies:
            say(f"{name} is the same file as {source.stem}, which {env} has already.", "dim", to=console)
    for line in added.notices + added.links():
        say(line, to=console)
    for failure in added.failures:
        fail(failure)
    for line in added.asides():
        say(line, "dim", to=err)
