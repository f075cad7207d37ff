"""`yat add`, `lookup`, `quote` and `page`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from yat.cli.common import (
    HOME,
    EnvOption,
    JsonOption,
    env_of,
    err,
    fail,
    input_lines,
    out,
    print_json,
    progress_bars,
    say,
    warn,
)
from yat.extract import quotes
from yat.home.env.env_file import env_names, load_env
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.sources.env_library import open_library, unread_scan
from yat.sources.new_env import env_for, env_name_for, own_envs
from yat.sources.pictures import pictures_of
from yat.sources.places import find_place, place_name
from yat.sources.shown_page import show_page
from yat.study.file_problems import typed_problems
from yat.study.search import SubjectHit, libraries_of, search_all
from yat.text.cleaning import clean
from yat.text.formulas.readable import readable
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library

FORMATS = "Files or folders: PDF, EPUB, DOCX, PPTX, HTML, Markdown, text, notebooks, SRT, VTT, audio or video."
_NAMED_FILES = 5

EncodingOption = Annotated[str | None, typer.Option(help="Of text files that are not UTF-8, such as cp1252.")]
_PLACE = (
    "A printed page (45), a section (3.2), words of its title, a figure (Figure 3.4), "
    "or an address that `yat lookup` shows (NAME:p14)."
)


def add(
    files: Annotated[list[Path], typer.Argument(help=FORMATS, readable=False)],
    env: Annotated[
        str | None, typer.Option(help="May be left out if you have only one of your own. With none, one is made.")
    ] = None,
    encoding: EncodingOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Add books, notes or recordings to a subject. Adding a file again replaces its earlier version."""
    own, first = own_envs(home), files[0].expanduser()
    if env is not None or len(own) > 1:
        name = env_of(home, env).name
    elif own:
        name = own[0]
    else:
        name = env_name_for(home, first)
    is_new = name not in env_names(home)
    if not is_new:
        load_env(home, name)  # a slip in its settings is told before anything is copied
    with env_for(home, name, first) as stems:
        rows = add_files(home, name, files, encoding, quiet_stdout=as_json)
        stems += [str(row["stem"]) for row in rows if row["stem"]]
    if stems and is_new:
        say(f"{name} is a new subject. Next: yat chat --env {name}", to=err if as_json else out)
    for problem in typed_problems(home, [load_env(home, name)] if stems or not is_new else []):
        warn(problem)
    if as_json:
        print_json(rows)
    raise typer.Exit(any(row["status"] == "failed" for row in rows))


def add_files(
    home: Home, env: str, files: Sequence[Path], encoding: str | None, *, quiet_stdout: bool
) -> list[dict[str, object]]:
    from yat.sources.findings import findings_in, in_words
    from yat.study.drafting.sources import add_sources

    with progress_bars("Indexing") as watch:
        added = add_sources(
            home, Clock.of(load_settings(home)), env, [file.expanduser() for file in files], encoding, watch
        )
    console = err if quiet_stdout else out
    rows: list[dict[str, object]] = []
    with (library := Library(env, Warehouse(home.warehouse).read)).read():
        findings = findings_in(library, {source.stem: document for source, document in added.stored})
    for source, document in added.stored:
        found = findings[source.stem]
        counts = counted(len(document.pages), "page" if document.paged else "section")
        if document.paged and document.sections:
            counts += f", {counted(len(document.sections), 'section')}"
        done = f"Replaced {source.stem} in" if source.stem in added.replaced else f"Added {source.stem} to"
        say(f"{done} the subject {env}: {counts}.", to=console)
        for line in in_words(found, paged=document.paged):
            say(line, to=console)
        for warning in document.warnings:
            warn(f"{source.file}: {warning}")
        rows.append(
            {
                "stem": source.stem,
                "status": "added",
                "error": None,
                "warnings": document.warnings,
                "found": found._asdict(),
            }
        )
    for source in added.unchanged:
        say(f"{source.stem} is unchanged.", "dim", to=console)
        rows.append({"stem": source.stem, "status": "unchanged", "error": None, "warnings": []})
    for path, source in added.copies:
        say(f"{path.name} is the same file as {source.stem}, which {env} has already.", "dim", to=console)
        rows.append({"stem": source.stem, "status": "unchanged", "error": None, "warnings": []})
    for line in added.notices:
        say(line, to=console)
    for failure in added.failures:
        fail(failure)
        rows.append({"stem": None, "status": "failed", "error": failure, "warnings": []})
    if added.skipped:
        names = ", ".join(path.name for path in added.skipped[:_NAMED_FILES])
        more = f" and {len(added.skipped) - _NAMED_FILES:,} more" * (len(added.skipped) > _NAMED_FILES)
        say(f"Passed over, as yat does not read their formats: {names}{more}.", "dim", to=err)
    return rows


def use_this_release(home: Home) -> None:
    if Warehouse(home.warehouse).is_from_another_release():
        from yat.sources.rebuild import upgrade_warehouse

        upgrade_warehouse(home, Clock.of(load_settings(home)))


def _library(home: Home, env: str | None) -> Library:
    use_this_release(home)
    library, failures = open_library(home, Warehouse(home.warehouse), env_of(home, env).name)
    warn(*failures)
    return library


def lookup(
    query: Annotated[str, typer.Argument(help="Words to look for, or - for a query on each line of stdin.")],
    env: EnvOption = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most pages to list.")] = 5,
    in_all: Annotated[bool, typer.Option("--all", help="Search every subject.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Search your books and notes."""
    warehouse = Warehouse(home.warehouse)
    libraries = libraries_of(home, warehouse) if in_all else [_library(home, env)]
    with warehouse.read() if in_all else libraries[0].read():
        for one in input_lines() if query == "-" else [query]:
            if in_all:
                found = search_all(libraries, one, limit)
            else:
                found = [SubjectHit(libraries[0], hit) for hit in libraries[0].lookup(one, limit)]
            if as_json:
                print_json([vars(hit) | ({"env": library.env} if in_all else {}) for library, hit in found])
            else:
                _print_hits(found, with_env=in_all)


def _print_hits(found: list[SubjectHit], *, with_env: bool) -> None:
    for library, hit in found:
        name = f"{library.env}: " * with_env + place_name(library, hit.location, hit.section, in_full=True)
        line = Text.assemble((clean(readable(name)), "cyan"), (f" ({hit.location})", "dim"))
        out.print(line, soft_wrap=not out.is_terminal)
        say(f"{hit.snippet}\n")
    if found:
        say(f"To read one in full: yat page {found[0].hit.location} --env {found[0].library.env}", "dim")
    else:
        say("Nothing matches.")


def quote(
    place: Annotated[str, typer.Argument(help=_PLACE)],
    phrase: Annotated[str, typer.Argument(help="The words to check.")],
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Check that a phrase is really on a page, and print the sentences that hold it."""
    library = _library(home, env)
    where = find_place(library, place)
    _, found = library.locate(where)
    text = quotes.quote(found.reliable_part().text, phrase)
    if as_json:
        print_json({"found": text is not None, "text": text or ""})
    elif text:
        say(readable(text))
    if text is None:
        fail(f"That phrase is not in {place_name(library, where, in_full=True)}. `yat lookup` finds where words occur.")
        raise typer.Exit(1)


def page(
    place: Annotated[list[str], typer.Argument(help=f"{_PLACE} A source's name may come first.")],
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Show a page or a section, with its tables and figures."""
    library = _library(home, env)
    shown = show_page(library, " ".join(place))
    if shown.page.role == "scanned":
        warn(unread_scan())
    if as_json:
        files = pictures_of(home, library.env, shown.source, shown.blocks)
        fields = {"location": shown.location, "page_label": shown.page.label, "text": shown.page.text}
        print_json(fields | {"tables": shown.tables, "pictures": [file for some in files for file in some]})
        return
    from yat.cli.chat.screen import print_blocks
    from yat.tutor.turn.events import EventStream
    from yat.tutor.views.blocks import show_blocks

    say(readable(place_name(library, shown.location, in_full=True)), "cyan")
    show_blocks(events := EventStream(""), home, library.env, shown.source, shown.blocks)
    print_blocks(events.this_turn)
    if shown.rest:
        say(f"\nThe section goes on: yat page {shown.rest} --env {library.env}", "dim")
