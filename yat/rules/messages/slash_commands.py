"""Tells whether a message that begins with a slash is a command, perhaps mistyped, or an answer such as /etc."""

from collections.abc import Collection
from difflib import get_close_matches

from yat.records.kinds import Question
from yat.text.patterns import regex

_SLASHED = regex(r"/([a-zA-Z]+|\?)(?:\s|$)")  # "/usr/bin", "//" and "/" are never commands
_SLIPPED = regex(r"(?:/+ ?|\\)([a-zA-Z]{3,})[\d.,;!?/]*")  # "/hint." and "\hint"
_PATH = regex(r"(?<![\w/<:])/[a-zA-Z]+")
_NEAR = 0.75  # "/hnit" is as near to "/hint", and no common folder is to any command
_PROSE_WORDS = 4


def command_in(message: str, names: Collection[str], question: Question | None) -> str | None:
    """The word of a command, known or not. `question` is the one that waits for an answer.

    Whether "/var" is an answer does not depend on whether it is the right one, or it could be tried for free.
    """
    slashed = _SLASHED.match(message)
    if not (found := slashed or _SLIPPED.fullmatch(message)):
        return None
    word, keys = found[1].lower(), [key.lower() for key in question.keys] if question else []
    if message.lower().rstrip(".") in keys:
        return None
    texts = [question.prompt, question.evidence, *question.secrets, *question.options] if question else []
    paths = {path[1:].lower() for text in texts for path in _PATH.findall(text)}
    if word in names:
        return word
    if word in paths or word in keys:
        return None
    if get_close_matches(word, names, n=1, cutoff=_NEAR):
        return word
    is_prose = len(message.split()) >= _PROSE_WORDS and not keys
    return word if slashed and not (paths or is_prose) else None
