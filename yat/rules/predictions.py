"""Turns a source's `>>>` sessions into problems: the learner predicts the last output. Nothing is ever run."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yat.home.point_map import WrittenQuestion
from yat.reading.document import Page
from yat.reading.tokens import sentences
from yat.rules.passages import Passage

_STEP = re.compile(r"^>>> ?(.*(?:\n\.\.\..*)*)((?:\n(?!>>>).*)*)", re.MULTILINE)
_UNFORESEEABLE = {"input", "open", "dir", "help", "id", "hash", "random", "time", "os", "re", "string"}
_UNGRADABLE = re.compile(r"\.\d{5}|\d\.0$")  # nobody predicts so many digits, and the rules take 32 for 32.0
_OUTPUT_CHARS = 50
_LEAD_WORDS = 10
_HINT = "Take it a line at a time. What is each name or expression worth before the last line runs?"


class Problem(NamedTuple):
    page: Page
    question: WrittenQuestion


def problems_in(passages: Sequence[Passage]) -> Iterator[Problem]:
    """Each is tied to the sentence that leads up to its listing."""
    seen = set()
    for passage in passages:
        for (page, before), (_, listing) in zip(passage.pieces, passage.pieces[1:], strict=False):
            found = before.kind == "prose" and listing.kind == "code" and _prediction(listing.text)
            # A session that is shown twice is being contrasted, as with an older version of the language.
            if found and found[0] not in seen:
                session, output = found
                seen.add(session)
                if not _UNGRADABLE.search(output) and not _divides_the_old_way(session, output):
                    lead = " ".join(sentences(before.text)[-1].split()[:_LEAD_WORDS])
                    keys = (output, *re.findall(r"^<(?:class|type) '(\w+)'>$", output))
                    ask = f"Predict the output of the last line.\n{session}"
                    yield Problem(page, WrittenQuestion(ask=ask, answers=keys, quote=lead, hints=(_HINT,)))


def _divides_the_old_way(session: str, output: str) -> bool:
    """Books that began with Python 2 still show whole quotients here and there."""
    return output.isdecimal() and bool(re.search(r"[^/]/[^/]", session.splitlines()[-1]))


def _prediction(listing: str) -> tuple[str, str] | None:
    """The longest start of the session that can be worked out from itself, and the output that ends it."""
    known, found = set(dir(builtins)) - _UNFORESEEABLE, None
    for step in _STEP.finditer(listing) if listing.startswith(">>>") else ():
        output, shown = step[2].strip(), listing[: step.end(1)]
        if not _stands_on(known, re.sub(r"\n\.\.\. ?", "\n", step[1])) or "Error" in output:
            break
        is_short = 0 < len(output) <= _OUTPUT_CHARS and "\n" not in output and output != "…"
        # An output that stands in the listing would only be copied.
        if is_short and not re.search(rf"(?<![\w.]){re.escape(output.strip(chr(39)))}(?![\w.])", shown, re.I):
            found = shown, output
    return found


def _stands_on(known: set[str], code: str) -> bool:
    """Does the code use only names that are `known`? Those that it binds are added."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.alias)} - _UNFORESEEABLE
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    changed = {
        node.target.id for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
    }
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)} | changed
    may_use = known | bound if "\n" in code else known  # "x = x + 1" needs an earlier x, and a loop binds its own
    stands = used <= may_use
    known |= bound
    return stands
