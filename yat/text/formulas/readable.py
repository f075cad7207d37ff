"""Writes LaTeX as Unicode on one line: ½at², (v − v₀)/a. A formula that it does not know stays as it was written.

The libraries for this drop brackets, and so turn ½at² into 1/2at^2.
"""

import re
import unicodedata
from functools import lru_cache

from yat.text.formulas.spans import FORMULA, latex_of, pieces_of
from yat.text.formulas.symbols import ACCENTS, FUNCTIONS, LOWERED, RAISED, symbols
from yat.text.patterns import regex

_TOKEN = regex(r"\\(?:begin|end)\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SPACES = {*r"\, \; \: \> \quad \qquad ~ \enspace \thinspace".split(), "\\ "}  # noqa: SIM905
_UNSEEN = regex(
    r"\\(?:!|left|right|middle|[bB]igg?[lrm]?|(?:display|text|script)style|(?:no)?limits|nonumber|hline|rm|it|bf)"
)
_WORDS = regex(r"\\(?:text(?:rm|it|bf|sf|tt|normal|up)?|mbox|hbox)")
_TYPEFACE = regex(r"\\(?:math(?:rm|it|bf|sf|tt|op|bin|rel)|operatorname|boldsymbol|bm|boxed|underline)")
_ACCENTS = {f"\\{wide}{name}": mark for name, (mark, _) in ACCENTS.items() for wide in ("", "wide")}
_ACCENTS |= {r"\overline": "\u0304", r"\overrightarrow": "\u20d7"}
_GRIDS = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "Bmatrix": "{}", "Vmatrix": "‖‖", "cases": "{}"}
_VULGAR = {unicodedata.normalize("NFKD", sign).replace("⁄", "/"): sign for sign in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_MARKS = "".join([*RAISED.values(), *LOWERED.values(), *(mark for mark, _ in ACCENTS.values()), "′!"])
_ONE_TERM = regex(rf"(?:\d[\d.]*|[Δ∂d]?[^\W\d_](?:_[a-zA-Z]+)?|\([^()]*\))[{_MARKS}]*|√\w")
_PRODUCT = regex(rf"(?:[\w.{_MARKS}]|\([^()]*\))++")
_APART = regex(r"[-\n−+=<>≤≥≠≈±∓→⇒,;:.]")  # a sign beside which a fraction needs no brackets
_BRACED_STEPS = regex(r"^\\left\.\s*(\\begin\{.*\\end\{\w+\})\s*\\right\\\}$")  # a brace that only gathers them
_DEEPEST = 40


class _UnknownLatexError(Exception):
    pass


class _Loose(str):
    """A fraction, a root or a script in words, which would swallow a factor that stood next to it."""

    __slots__ = ()


def readable(text: str) -> str:
    """Markdown text with its formulas in Unicode."""
    if "$" not in text:
        return text
    return "".join(
        piece if isinstance(piece, str) else in_unicode(latex_of(piece)) or piece[0] for piece in pieces_of(text)
    )


def readable_lines(text: str) -> str:
    """As `readable`, but working that stands by itself keeps a line for each step."""
    found = FORMULA.fullmatch(text.rstrip())
    return (found and _in_lines(latex_of(found))) or readable(text)


def in_unicode(latex: str) -> str | None:
    lines = _in_lines(latex)
    return lines and lines.replace("\n", "; ")


@lru_cache(maxsize=4096)
def _in_lines(latex: str) -> str | None:
    try:
        lines = _Reader(_BRACED_STEPS.sub(r"\1", latex)).row("", 0).split("\n")
    except _UnknownLatexError:
        return None
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


class _Reader:
    def __init__(self, latex: str) -> None:
        self._tokens = _TOKEN.findall(latex)[::-1]
        self._column_gap = " "

    def row(self, end: str, depth: int) -> str:
        terms: list[str] = []
        while (token := self._next()) != end:
            if token in ("^", "_"):
                script = _script(self._argument(depth), raised=token == "^")
                last = terms[-1] if terms else ""
                is_power = token == "^" and last[:1].isalnum() and last[0] not in _MARKS and last[-1] in RAISED.values()
                if is_power or (isinstance(last, _Loose) and last[0] not in "^_"):
                    terms[-1] = f"({terms[-1]})"
                terms.append(script)
            elif token == r"\frac" and self._tokens[-2:] == ["+", "{"] and "".join(terms[-2:]).rstrip(" ")[-1:] == "\n":
                terms.append(f"{self._argument(depth)}\n────\n{self._argument(depth)}")  # the rule of a sum in columns
            elif token in (r"\over", r"\choose"):
                return _stacked(token, _joined(terms), self.row(end, depth + 1))
            else:
                terms.append(self._term(token, depth))
        return _joined(terms)

    def _next(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def _skip_space(self) -> None:
        if self._tokens and self._tokens[-1].isspace():
            self._tokens.pop()

    def _argument(self, depth: int) -> str:
        self._skip_space()
        term = self._term(self._next(), depth + 1)
        return term if isinstance(term, _Loose) else term.strip()

    def _term(self, token: str, depth: int) -> str:
        if not token or token == "}" or depth > _DEEPEST:
            raise _UnknownLatexError
        if token == "{":
            return self.row("}", depth + 1)
        if token.isspace() or token in _SPACES:
            return " "
        if token[0] != "\\":
            return {"-": "−", "'": "′", "&": self._column_gap}.get(token, token)
        if token == "\\\\":
            return "\n"
        if token[1:] in FUNCTIONS:
            return f"{token[1:]} " if self._tokens[-1:] and self._tokens[-1][0] == "\\" else token[1:]
        if _UNSEEN.fullmatch(token):
            if token in (r"\left", r"\right") and self._tokens[-1:] == ["."]:
                self._next()
            return ""
        if token.startswith(r"\begin{"):
            return self._grid(token[7:-1], depth)
        return self._command(token, depth) if token[1:].isalpha() else {r"\|": "‖"}.get(token, token[1:])

    def _command(self, name: str, depth: int) -> str:
        if name in (r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\binom", r"\dbinom", r"\tbinom"):
            return _stacked(name, self._argument(depth), self._argument(depth))
        if name == r"\sqrt":
            degree = self.row("]", depth + 1) if self._tokens[-1:] == ["["] and self._next() else ""
            root = _Loose if _ONE_TERM.fullmatch(body := self._argument(depth)) and body[0] != "(" else str
            return root(f"{_script(degree, raised=True) if degree else ''}√{_bracketed(body, _ONE_TERM)}")
        if _WORDS.fullmatch(name):
            return self._words()
        if _TYPEFACE.fullmatch(name):
            body = self._argument(depth)
            return symbols().get(f"{name}{{{body}}}", body) if name == r"\mathbf" and body.isalpha() else body
        if name in (r"\mathbb", r"\mathcal", r"\mathfrak", r"\mathscr"):
            return "".join(symbols().get(f"{name}{{{letter}}}", letter) for letter in self._argument(depth))
        if name in _ACCENTS:
            return _accented(self._argument(depth), name)
        if name in (r"\not", r"\cancel"):
            return unicodedata.normalize("NFC", "".join(f"{sign}\u0338" for sign in self._argument(depth)))
        if name in (r"\overset", r"\stackrel", r"\underset"):
            note = self._argument(depth)
            return self._argument(depth) + _script(note, raised=name != r"\underset")
        if name in (r"\underbrace", r"\overbrace"):
            body = self._argument(depth)
            is_named = self._tokens[-1:] in (["_"], ["^"]) and self._next()
            return f"[{self._argument(depth)}: {body}]" if is_named else f"({body})"
        if name in (r"\pmod", r"\tag"):
            return f" ({'mod ' * name.endswith('mod')}{self._argument(depth)})"
        if name in (r"\phantom", r"\label", r"\hspace"):
            return " " * bool(self._argument(depth))
        if (symbol := {r"\bmod": " mod ", r"\mod": " mod "}.get(name) or symbols().get(name)) is None:
            raise _UnknownLatexError
        if unicodedata.category(symbol[0])[0] == "M":  # an accent of which only the mark is known
            raise _UnknownLatexError
        following = self._tokens[-2] if len(self._tokens) > 1 else ""
        if (symbol.isalpha() or symbol in "∂∇¬∀∃⟨⌊⌈") and (following.isalnum() or following[:1] in "(/"):
            self._skip_space()  # which only ends the command's name
        return symbol

    def _words(self) -> str:
        self._skip_space()
        if self._next() != "{":
            raise _UnknownLatexError
        words, depth = "", 1
        while token := self._next():
            depth += {"{": 1, "}": -1}.get(token, 0)
            if not depth:
                return words
            if token == "$" or (token[0] == "\\" and token[1:].isalpha()):
                raise _UnknownLatexError
            is_space = token in _SPACES or token.isspace()
            words += "" if token in "{}" else " " if is_space else token.removeprefix("\\")
        raise _UnknownLatexError

    def _grid(self, name: str, depth: int) -> str:
        if name in ("array", "alignedat"):
            self._argument(depth)
        is_matrix = name.endswith("matrix") or name in ("array", "cases")
        outer, self._column_gap = self._column_gap, ", " if is_matrix else " "
        body = self.row(f"\\end{{{name}}}", depth + 1).strip()
        body = re.sub(r" +([,;])", r"\1", body.replace("\n", "; ") if is_matrix else body)
        self._column_gap = outer
        brackets = _GRIDS.get(name, "")
        return f"{brackets[:1]}{body}{brackets[1:]}"


def _joined(terms: list[str]) -> str:
    seen = [place for place, term in enumerate(terms) if term.strip(" ")]
    for order, place in enumerate(seen):
        if isinstance(term := terms[place], _Loose):
            before = terms[seen[order - 1]].rstrip(" ")[-1] if order else "("
            after = terms[seen[order + 1]].lstrip(" ")[0] if order + 1 < len(seen) else ")"
            is_followed = not _APART.match(after) and after not in ")]}"
            if term[0] in "^_":
                is_touched = is_followed and not terms[place + 1][:1].isspace() and after not in "^_/" + _MARKS
                terms[place] = f"{term[0]}({term[1:]})" if is_touched else term
            elif before in "0123456789" and (parts := re.fullmatch("([0-9]+)/([0-9]+)", term)):  # a mixed number
                terms[place] = f"{_script(parts[1], raised=True)}⁄{_script(parts[2], raised=False)}"
            elif "/" not in term:
                terms[place] = term.replace("√", "√(", 1) + ")" if is_followed and after != "/" else term
            elif is_followed or not (_APART.match(before) or before in "([{"):
                terms[place] = f"({term})"
    return terms[seen[0]] if len(seen) == len(terms) == 1 else "".join(terms)


def _bracketed(text: str, whole: re.Pattern[str]) -> str:
    return text if whole.fullmatch(text := text.strip()) else f"({text})"


def _stacked(command: str, above: str, below: str) -> str:
    if command.endswith(("binom", "choose")):
        return f"({_bracketed(above, _PRODUCT)} choose {_bracketed(below, _PRODUCT)})"
    return _VULGAR.get(f"{above}/{below}") or _Loose(f"{_bracketed(above, _PRODUCT)}/{_bracketed(below, _ONE_TERM)}")


def _script(text: str, *, raised: bool) -> str:
    small, tight = RAISED if raised else LOWERED, text.replace(" ", "")
    if raised and (not tight.strip("′∘°*†") or not tight):
        return tight.replace("∘", "°")
    # Few fonts have every small letter, and a word in them is hard to read.
    if all(sign in small for sign in tight) and not re.search(r"[a-z]{3}", tight):
        return "".join(map(small.__getitem__, tight))
    mark = "^" if raised else "_"
    return _Loose(mark + tight) if len(text) == 1 or (text.isalnum() and not raised) else f"{mark}({text})"


def _accented(body: str, command: str) -> str:
    if len(body) == 1:
        return body + _ACCENTS[command]
    if command == r"\overline" and body.isalnum():
        return "".join(f"{sign}\u0305" for sign in body)
    return f"{command[1:].removeprefix('wide').replace('overrightarrow', 'vec')}({body})"
