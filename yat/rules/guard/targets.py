"""Tells whether a model's reply writes the sentence or the code that the learner is meant to produce."""

import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from yat.rules.grading.numbers import plain
from yat.rules.guard.reply_parts import FENCE, INLINE_CODE, blanked, lines_and_sentences
from yat.text.patterns import regex
from yat.text.tokens import content_terms

_TOKEN = regex(r"\w+|[-+*/%=!<>]=|[^\w\s`]")
_STATEMENT = regex(r"\s*(?:(?:def|class|for|while|if) .*[:{]$|[\w.\[\]]+ ?[-+*/]?= ?\S+$|[\w.]+ = |return \S+$)")
_NOT_A_PROGRAM = frozenset({"sh", "bash", "shell", "console", "output"})
_MOST = 0.7  # of a sentence's words, and of those that the question did not supply
_TELLING_LINE = 5  # tokens; `else:` or `return x` gives no program away
_TELLING_SHAPE = 8  # tokens, from which a line is the same line under other names


def states_idea(reply: str, sentence: str, given: Sequence[str]) -> bool:
    """Whether two sentences in a row hold most of the words of `sentence`. Those in `given` are no secret."""
    wanted = set(content_terms(plain(sentence)))
    new = wanted - set(content_terms(plain(" ".join(given))))
    if not new:  # then only the order of the words is left to give away
        whole = " ".join(content_terms(plain(sentence)))
        said, *earlier = (" ".join(content_terms(plain(text))) for text in (reply, *given))
        return bool(whole) and whole in said and not any(whole in text for text in earlier)
    parts = [set(content_terms(plain(part))) for part in lines_and_sentences(reply)]
    return any(
        len((one | other) & wanted) >= _MOST * len(wanted) and len((one | other) & new) >= _MOST * len(new)
        for one, other in pairwise([set(), *parts])
    )


def writes_code(reply: str, code: str, given: Sequence[str]) -> bool:
    """Whether the reply has the code or a telling line of it, however spaced, that none of `given` shows."""
    said, shown = _tokens(reply), _tokens("\n".join(given))
    lines = [tokens for tokens in map(_tokens, code.splitlines()) if len(tokens) >= _TELLING_LINE]
    return any(_holds(said, piece) and not _holds(shown, piece) for piece in (_tokens(code), *lines) if piece)


def new_code(reply: str, given: Sequence[str]) -> str | None:
    """The first line of a program that none of `given` shows. Names, short calls and shell commands are none."""
    shown = f" {' '.join(_tokens(chr(10).join(given)))} "
    return next((line.strip() for line in _code_lines(reply) if f" {' '.join(_tokens(line))} " not in shown), None)


def _code_lines(reply: str) -> Iterator[str]:
    for fence in FENCE.finditer(reply):
        if (fence["language"] or "").strip().lower() not in _NOT_A_PROGRAM:
            lines = (line for line in fence["code"].splitlines() if not line.lstrip().startswith(("#", "//")))
            yield from (line for line in lines if len(_tokens(line)) > 1 and re.search(r"\w", line))
    prose = blanked(FENCE, reply)
    yield from (span["code"] for span in INLINE_CODE.finditer(prose) if len(_tokens(span["code"])) >= _TELLING_SHAPE)
    yield from (line for line in prose.splitlines() if _STATEMENT.match(line))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace('"', "'"))


def _holds(tokens: list[str], piece: list[str]) -> bool:
    if f" {' '.join(piece)} " in f" {' '.join(tokens)} ":
        return True
    if len(piece) < _TELLING_SHAPE:
        return False
    return any(_is_renamed(piece, tokens, start) for start in range(len(tokens) - len(piece) + 1))


def _is_renamed(piece: list[str], tokens: list[str], start: int) -> bool:
    """Variables may have other names. Keywords, attributes and the functions called may not."""
    names: dict[str, str] = {}
    for place, token in enumerate(piece):
        other = tokens[start + place]
        is_fixed = (
            keyword.iskeyword(token) or piece[place - 1 : place] == ["."] or piece[place + 1 : place + 2] == ["("]
        )
        if token.isidentifier() and other.isidentifier() and not is_fixed:
            token = names.setdefault(token, other)
        if token != other:
            return False
    return True
