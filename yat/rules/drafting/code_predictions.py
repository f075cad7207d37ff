"""Turns a source's Python listings into problems: the learner predicts the output that it prints. Nothing is run."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from yat.extract.document import Page
from yat.home.env.point_map import WrittenQuestion
from yat.rules.drafting.passages import PageBlock, Passage
from yat.text.patterns import regex
from yat.text.tokens import content_terms, sentences, words

_STEP = regex(r"^>>> ?(.*(?:\n\.\.\..*)*)((?:\n(?!>>>).*)*)", re.MULTILINE)
_UNFORESEEABLE = frozenset(words("input open dir help id hash random time os string urllib socket sqlite3"))
_UNGRADABLE = regex(r"\.\d{5}|\d\.0$")  # nobody predicts so many digits, and the rules take 32 for 32.0
_OUTPUT_CHARS = 50
_SCRIPT_LINES = 18
_LEAD_WORDS, _LEAD_TERMS = 10, 4
_ONLY_POINTS = regex(r"\b(?:example|following|here|as follows|like this)\b", re.IGNORECASE)
_ANNOUNCES_OUTPUT = regex(r"\b(?:outputs?|prints?|produces?)\b[^.]*:$")
_SPOKEN = {"str": "string", "int": "integer", "bool": "boolean", "dict": "dictionary"}
_HINT = "Take it a line at a time. What is each name or expression worth before the last line runs?"


class CodeProblem(NamedTuple):
    page: Page
    question: WrittenQuestion


def problems_in(passages: Sequence[Passage]) -> Iterator[CodeProblem]:
    """A problem for each listing whose output can be predicted, tied to a sentence that leads up to it."""
    seen: set[str] = set()
    pieces = [piece for passage in passages for piece in passage.pieces]
    for place, ((page, before), listing) in enumerate(pairwise(pieces)):
        if not before.is_text or listing.block.kind != "code":
            continue
        session = _prediction(listing.block.text)
        found = session or _script(listing, pieces[place + 2 :])
        # A listing that is shown twice is being contrasted, as with an older version of the language.
        if found and found[0] not in seen and (session or found[1] not in seen):
            code, output = found
            seen |= {code, output}
            if not _UNGRADABLE.search(output) and not _divides_the_old_way(code, output):
                task = "Predict the output of the last line." if session else "Predict the last line that this prints."
                question = WrittenQuestion(
                    ask=f"{task}\n{code}", answers=_keys(output), quote=_lead(before.text), hints=(_HINT,)
                )
                yield CodeProblem(page, question)


def example_in(passages: Sequence[Passage], problems: Sequence[CodeProblem]) -> str:
    """A listing to show as a worked example. It is none of the problems, and shows none of their keys."""
    for listing in (block.text for passage in passages for _, block in passage.pieces if block.kind == "code"):
        steps = list(_STEP.finditer(listing)) if listing.startswith(">>>") and "Error" not in listing else []
        gives_away = any(
            problem.question.ask.splitlines()[-1] in listing or _appears_in(problem.question.answers[0], listing)
            for problem in problems
        )
        known = _foreseeable()
        if steps and steps[-1][2].strip() and not gives_away and all(_uses_only(known, _code(step)) for step in steps):
            return listing
    return ""


def _keys(output: str) -> tuple[str, ...]:
    kinds = re.findall(r"^<(?:class|type) '(\w+)'>$", output)
    return (output, *kinds, *(_SPOKEN[kind] for kind in kinds if kind in _SPOKEN))


def _lead(paragraph: str) -> str:
    """The opening words of the paragraph's last sentence of substance, which is shown after a miss."""
    parts = sentences(paragraph)
    telling = [part for part in parts if len(content_terms(part)) >= _LEAD_TERMS and not _ONLY_POINTS.search(part)]
    return " ".join((telling or parts)[-1].split()[:_LEAD_WORDS])


def _appears_in(output: str, code: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(output.strip(chr(39)))}(?![\w.])", code, re.IGNORECASE))


def _script(listing: PageBlock, after: Sequence[PageBlock]) -> tuple[str, str] | None:
    """A program that needs nothing but itself, and the last line of the output that the text goes on to show."""
    code = re.sub(r"\n+# Code: .*", "", _whole(listing)).strip()
    runs = [list(run) for _, run in islice(groupby(after, key=lambda piece: piece.block.kind), 2)]
    if [run[0].block.kind.replace("list", "prose") for run in runs] != [
        "prose",
        "code",
    ] or not _ANNOUNCES_OUTPUT.search(runs[0][-1].block.text):
        return None
    printed = "\n".join(map(_whole, runs[1]))  # it may run over a page break
    output = printed.splitlines()[-1].strip()
    fits = code.count("\n") < _SCRIPT_LINES and "print(" in code and len(output) <= _OUTPUT_CHARS
    is_whole = _uses_only(_foreseeable(), code) and "..." not in printed and ">>>" not in printed
    is_wrapped = any(output.count(opening) != output.count(closing) for opening, closing in ("[]", "()", "{}"))
    return (
        (code, output)
        if fits and not is_wrapped and is_whole and "print(" not in printed and not _appears_in(output, code)
        else None
    )


def _whole(piece: PageBlock) -> str:
    """The listing in full, since a passage cuts a long one short."""
    start = piece.block.text.removesuffix("…").rstrip()
    return next((block.text for block in piece.page.blocks if block.text.startswith(start)), piece.block.text)


def _divides_the_old_way(session: str, output: str) -> bool:
    """Books that began with Python 2 still show whole quotients here and there."""
    return output.isdecimal() and bool(re.search(r"[^/]/[^/]", session.splitlines()[-1]))


def _prediction(listing: str) -> tuple[str, str] | None:
    """The longest start of the session that can be worked out from itself, and the output that ends it."""
    known, found = _foreseeable(), None
    for step in _STEP.finditer(listing) if listing.startswith(">>>") else ():
        output, shown = step[2].strip(), listing[: step.end(1)]
        if not _uses_only(known, _code(step)) or "Error" in output:
            break
        is_short = 0 < len(output) <= _OUTPUT_CHARS and "\n" not in output and output != "…"
        # An output that stands in the listing would only be copied.
        if is_short and not _appears_in(output, shown):
            found = shown, output
    return found


def _foreseeable() -> set[str]:
    return set(dir(builtins)) - _UNFORESEEABLE


def _code(step: re.Match[str]) -> str:
    return re.sub(r"\n\.\.\. ?", "\n", step[1])


def _uses_only(known: set[str], code: str) -> bool:
    """Whether the code uses only names that are `known`. Those that it binds are added."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about the book's code, as on "\S" in a string
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {
        node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias)
    } - _UNFORESEEABLE
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    changed = {
        node.target.id for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
    }
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)} | changed
    may_use = known | bound if "\n" in code else known  # "x = x + 1" needs an earlier x, and a loop binds its own
    stands = used <= may_use
    known |= bound
    return stands
