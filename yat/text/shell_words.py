"""Quotes a word of a command that the learner is told to type."""

import os
import shlex
import sys


def shell_word(word: str | os.PathLike[str]) -> str:
    text = os.fspath(word)
    if sys.platform == "win32":  # cmd takes no single quotes, and a path there has no double ones
        return text if all(character.isalnum() or character in "\\/:._-" for character in text) else f'"{text}"'
    return shlex.quote(text)
