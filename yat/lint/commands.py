"""Checks that the chat and shell commands which the harness mentions exist, with their options."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from yat.lint.problems import Problem, Text, suggestion
from yat.tutor.capabilities.catalogue import CAPABILITIES
from yat.tutor.commands.table import COMMANDS

# Not a path, a closing tag, or the middle of "and/or".
_IN_CHAT = re.compile(r"(?<![^\s(`])/[a-z]+(?![\w/-]|\.\w)")
_IN_SHELL = re.compile(r"(?<=`)(?:yat|ontology\.py|interaction-stats\.py) [^`\n]+(?=`)")


@dataclass(frozen=True)
class ShellCommand:
    """A command of the command line, described here because this package may not import `yat.cli`."""

    options: frozenset[str] = frozenset()
    words: Mapping[str, "ShellCommand"] = field(default_factory=dict)  # its subcommands or actions
    scripts: Mapping[str, "ShellCommand"] = field(default_factory=dict)  # beside yat itself, by file name


def chat_fault(command: str) -> str | None:
    known = [f"/{name}" for name in (*COMMANDS, *CAPABILITIES.built_ins)]
    return None if command in known else f"the chat has no command `{command}`.{suggestion(command, known)}"


def shell_fault(line: str, root: ShellCommand) -> str | None:
    program, *words = line.split() or [""]
    if program in root.scripts:
        root = root.scripts[program]
    elif program != "yat":
        return f"`{line}` is no command of yat's. Write it as in `yat today`."
    command, path, options, takes_word = root, program, {"--help", *root.options}, True
    for word in words:
        if word.startswith("--"):
            if (option := word.partition("=")[0]) not in options:
                return f"`{path}` has no option `{option}`.{suggestion(option, options)}"
            takes_word = False
        elif takes_word and command.words and not word.isupper():  # capitals stand for any value
            if word not in command.words:
                return f"`{path}` has no `{word}`.{suggestion(word, command.words)}"
            command, path = command.words[word], f"{path} {word}"
            options |= command.options
        else:
            takes_word = False
    return None


def check_mentions(text: Text, shell: ShellCommand) -> Iterator[Problem]:
    faults = [(found.start(), chat_fault(found[0])) for found in _IN_CHAT.finditer(text.content)]
    faults += [(found.start(), shell_fault(found[0], shell)) for found in _IN_SHELL.finditer(text.content)]
    yield from (text.problem(text.line_at(offset), fault) for offset, fault in faults if fault)
