"""Finds the lines of a source file that do something, leaving out comments, docstrings and empty stubs."""

import json
import re
from functools import cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound

from yat.text.cleaning import one_line

_NOT_CODE = re.compile(
    r"""(?:^|/)(?:node_modules|\.?venv|site-packages|__pycache__|vendor|dist|\.ipynb_checkpoints)/
    |(?:^|/)(?:readme|licen[sc]e|changelog|todo|notes|authors|copying|\.\w+ignore|\.env(?:\.\w+)?|go\.sum)$
    |[.-]lock(?:b|\.json|\.yaml)?$|\.min\.\w+$
    |\.(?:md|mdx|markdown|rst|adoc|org|txt|text|rtf|log|map|pem|key)$
    |\.(?:csv|tsv|jsonl|parquet|pkl|npy)$
    |\.(?:png|jpe?g|gif|webp|ico|svg|pdf|docx|pptx|xlsx|zip|gz|jar|woff2?|ttf|mp[34]|db|sqlite3?|pyc)$""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE_IN_TXT = re.compile(r"(?:^|/)(?:requirements[\w-]*|CMakeLists)\.txt$")
_COMMENT_KIND = re.compile(r"Token\.(?:Comment(?!\.Preproc)|Literal\.String\.Doc)")
_ANY_COMMENT = re.compile(r"^[ \t]*(?:#|//|--|;).*", re.MULTILINE)
_EXCUSE = r"(?:(?i:not[ _]?(?:yet )?implemented|coming soon)|\b(?:TODO|501)\b)"
_FILLER = rf"(?:pass|\.\.\.|(?:todo!|unimplemented!|TODO)\(.*|(?:raise|throw|panic|return|abort|res)\b.*{_EXCUSE}.*);?"
_STUB = re.compile(
    rf"""{_FILLER}
    |(?:async\ def|def|class)\ .*:\ *{_FILLER}
    |(?!.*\.catch\(.*=>\ *\{{\}}).*(?:\)|=>)\ *\{{\ *(?:{_FILLER}\ *)?\}}[);]*""",
    re.VERBOSE,
)
# A formatter's line breaks: in a signature or a decorator, and before the first argument of any call.
_WRAPPED = re.compile(r"^( *)(?:@|def |async def ).*\(\n(?:\1 .*\n){1,50}\1\)|\(\n *", re.MULTILINE)
_OPENS_BLOCK = re.compile(r"(?:async def|def|class) .*|.*(?:\{| do)")
_LONGEST_LINE = 500  # a longer one is data, in which any two words would meet


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(_CODE_IN_TXT.sub("/", path))


def working_lines(path: str, source: str) -> list[str]:
    source = re.sub(r"\r\n?", "\n", source)
    if path.lower().endswith(".ipynb"):
        path, source = "cells.py", _code_cells(source)
    lines = (line.rstrip().expandtabs() for line in _without_comments(path, source).split("\n"))
    code = "\n".join(line for line in lines if 0 < len(line) <= _LONGEST_LINE)
    code = _WRAPPED.sub(lambda wrapped: re.sub(r"\n *", "", wrapped[0]), code)
    return [one_line(line) for line in _without_stubs(code.split("\n")) if re.search(r"\w", line)]


def _code_cells(notebook: str) -> str:
    try:
        cells = json.loads(notebook)["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    except (ValueError, LookupError, TypeError):
        return ""


def _without_comments(path: str, source: str) -> str:
    name = PurePosixPath(path)
    lexer = _lexer_for(f"any{name.suffix.lower()}" if name.suffix else name.name)
    if not lexer:
        return _ANY_COMMENT.sub("", source)
    return "".join(
        "\n" * text.count("\n") if _COMMENT_KIND.match(str(kind)) else text for kind, text in lexer.get_tokens(source)
    )


@cache
def _lexer_for(name: str) -> Lexer | None:
    try:
        return get_lexer_for_filename(name)
    except ClassNotFound:
        return None


def _without_stubs(lines: list[str]) -> list[str]:
    """Reads upwards, so that a block is known to be empty when its first line is reached, and then its decorators."""
    kept: list[str] = []
    is_above_stub = False
    for line in reversed(lines):
        code, below = line.lstrip(), kept[-1] if kept else ""
        is_above_stub = bool(
            _STUB.fullmatch(code) or _is_hollow(line, below) or (is_above_stub and code.startswith("@"))
        )
        if not is_above_stub:
            kept.append(line)
    return kept[::-1]


def _is_hollow(line: str, below: str) -> bool:
    if not _OPENS_BLOCK.fullmatch(line.lstrip()):
        return False
    if line.endswith(":"):
        return _indent(below) <= _indent(line)
    return bool(re.match(r"\s*(?:\}|end$)", below)) and _indent(below) == _indent(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
