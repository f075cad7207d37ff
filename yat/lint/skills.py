"""Checks each skill: its manifest, what that names, and its references."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from yat.home.harness import skills
from yat.lint.commands import ShellCommand, chat_fault, check_mentions, shell_fault
from yat.lint.examples import check_example
from yat.lint.line_numbers import yaml_lines
from yat.lint.problems import Problem, Text, read, suggestion
from yat.lint.tables import Table, check_shape
from yat.tutor.capabilities.catalogue import built_in_tools

_URL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)


def check_skills(harness: Path, shell: ShellCommand, beneath: Path | None = None) -> Iterator[Problem]:
    """`beneath` is the harness that fills this one's gaps."""
    layers = filter(None, [harness, beneath])
    parts = [path.relative_to(layer).as_posix() for layer in layers for path in layer.rglob("*")]
    for folder in sorted(path for path in harness.glob("skills/[!.]*") if path.is_dir()):
        yield from _check_skill(folder, parts, shell)


def _check_skill(folder: Path, parts: list[str], shell: ShellCommand) -> Iterator[Problem]:
    main, references = folder / "SKILL.md", sorted(folder.glob("references/*.md"))
    linked: set[Path] = set()
    for path in (main, *references):
        text = read(path)
        if isinstance(text, Problem):
            yield text
            continue
        if not skills.is_file_in(path, folder.parent):
            yield text.problem(1, "this is a link that leads out of skills/, so it is never loaded.")
        if (size := path.stat().st_size) > skills.MAX_FILE_BYTES:
            yield text.problem(
                1, f"this is {size:,} bytes, and at most {skills.MAX_FILE_BYTES:,} are loaded. Split it."
            )
        if path == main:
            try:
                values, front, body = skills.split_manifest(text.content, path)
            except skills.BadManifest as error:
                yield text.problem(error.line, error.cause)
            else:
                yield from _check_manifest(Table(Text(path, front, 2), values, yaml_lines(front)), text, parts, shell)
                text = Text(path, body, text.line_at(len(text.content) - len(body)))
        yield from _check_prose(text, linked)
        yield from check_mentions(text, shell)
    for path in references:
        if path not in linked:
            yield Problem(path, 1, "warning", "nothing in this skill links here, so a model will not find it.")


def _check_manifest(table: Table, whole: Text, parts: list[str], shell: ShellCommand) -> Iterator[Problem]:
    yield from check_shape(table, skills.Manifest)
    name, description, folder = table.word("name"), table.word("description"), whole.file.parent.name
    if name and name != folder:
        yield table.problem(("name",), f"the name is `{name}`, but its folder is `{folder}`. They must be the same.")
    if description and description != skills.description_in(whole.content):
        yield table.problem(("description",), "write the description on one line, with no comment or escape in it.")
    faults = [(key, chat_fault(command)) for key, command in table.words("api", "chat")]
    faults += [(key, shell_fault(command, shell)) for key, command in table.words("api", "cli")]
    for key, tool in table.words("api", "tools"):
        if tool not in built_in_tools():
            faults.append((key, f"there is no tool `{tool}`.{suggestion(tool, built_in_tools())}"))
    for key, part in table.words("requires"):
        if part not in parts:
            faults.append((key, f"it requires `{part}`, which is not in the harness.{suggestion(part, parts)}"))
    yield from (table.problem(key, fault) for key, fault in faults if fault)


def _check_prose(text: Text, linked: set[Path]) -> Iterator[Problem]:
    """Adds the files that it links to to `linked`."""
    for block in MarkdownIt().parse(text.content):
        if block.type == "fence":
            yield from check_example(text, block)
        for line, address in _links(block):
            file = unquote(address.partition("#")[0])
            if file and not _URL.match(file):
                linked.add(target := Path(os.path.normpath(text.file.parent / file)))
                if not target.is_file():
                    yield text.problem(line, f"it links to `{address}`, and there is no such file.")


def _links(block: Token) -> Iterator[tuple[int, str]]:
    line = block.map[0] + 1 if block.map else 1
    for token in block.children or ():
        line += token.type in ("softbreak", "hardbreak")
        if token.type == "link_open":
            yield line, str(token.attrs["href"])
