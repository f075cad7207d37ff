"""`yat lookup`, `quote` and `page`."""

from typing import Annotated

import typer
from rich.text import Text

from yat.cli.common import (
    HOME,
    EnvOption,
    JsonOption,
    env_of,
    fail,
    input_lines,
    out,
    print_json,
    progress_bars,
    say,
    warn,
)
from yat.extract import quotes
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.sources.env_library import open_library, unread_scan
from yat.sources.pictures import pictures_of
from yat.sources.places import find_place, place_name
from yat.sources.shown_page import show_page
from yat.study.search import SubjectHit, libraries_of, search_all
from yat.text.cleaning import clean
from yat.text.formulas.readable import readable
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library

_PLACE = (
    "A printed page (45), a section (3.2), words of its title, a figure (Figure 3.4), "
    "or an address that `yat lookup` shows (NAME:p14)."
)


def use_this_release(home: Home) -> None:
    if Warehouse(home.warehouse).is_from_another_release():
        from yat.sources.rebuild import upgrade_warehouse

        with progress_bars("Reading your sources again for this release of yat"):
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
