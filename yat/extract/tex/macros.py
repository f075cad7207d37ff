"""Carries out a LaTeX file's definitions, conditions and counters, and expands its macros.

The libraries for LaTeX either leave macros unexpanded, or load the files and packages that a document names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.tex.commands import SOLUTIONS, Macro, Parameter, macro, standard_macros
from yat.extract.tex.tokens import PARAGRAPH, SPACE, Tokens, braced, is_command, tokens_of
from yat.text.numerals import item_mark

MAX_DEPTH = 100

_NUMERALS = {r"\arabic": "", r"\alph": "a", r"\Alph": "A", r"\roman": "i", r"\Roman": "I"}
_NEW_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
# A macro that uses these is a program in TeX, which only TeX can run.
_PROGRAMMING = re.compile(
    r"\\(?:\w*@\w+|csname|expandafter|futurelet|loop|if(?:num|dim|case|cat|odd|x)?|IfNoValue\w+|IfValue\w+|IfBoolean\w+)"
)
_BRACKETS = {"o": "[]", "v": "<>", "p": "()"}
_MOST_COUNTERS = 30  # that restart others, and that one restarts
_END_OF_PLAIN = "\\@@end"


class Unexpanded(str):
    """A command in the meaning that it had before the file gave it another."""

    __slots__ = ()


class Theorem(NamedTuple):
    title: tuple[str, ...]
    counter: str  # empty if it has no number


class Expander:
    def __init__(self, text: str, references: dict[str, str]) -> None:
        self.tokens = Tokens(text)
        self.theorems: dict[str, Theorem] = {}
        self.counts = Counter({"secnumdepth": 3})
        self.unknown: dict[str, None] = {}  # commands that could not be followed
        self.programs: set[str] = set()
        self.labels: dict[str, str] = {}
        self.last_number = ""  # that a \label stands for
        self.has_references = False
        self._references = references
        self._own: dict[str, Macro] = {}
        self._shadowed: list[dict[str, Macro | None]] = []  # for each open group, what its definitions replaced
        self._flags = {r"\iftrue": True, r"\iffalse": False, r"\ifprintanswers": False}
        self._inner_counters = defaultdict[str, set[str]](set)
        self._plain_depth = 0

    def take(self, *, in_formula: bool = False) -> str | None:
        """The next token that is no macro, definition or condition."""
        standard = standard_macros(in_formula=in_formula)
        while (token := self.tokens.take()) is not None and is_command(token):
            meaning = (None if isinstance(token, Unexpanded) else self._own.get(token)) or standard.get(token)
            if meaning:
                self._expand(token, meaning)
            elif not (self._defines(token) or self._counts(token) or self._branches(token, in_formula)):
                break
        return token

    def plain(self, tokens: Sequence[str]) -> str:
        """What they print, without commands or braces: a name or a number."""
        if self._plain_depth > MAX_DEPTH:
            raise too_deep()
        self._plain_depth += 1
        self.tokens.put([*tokens, _END_OF_PLAIN])
        text = "".join(self._printed())
        self._plain_depth -= 1
        return text.strip()

    def _printed(self) -> Iterator[str]:
        while (token := self.take()) not in (None, _END_OF_PLAIN):
            if token and not is_command(token) and token not in ("{", "}"):
                yield token

    def name(self) -> str:
        return self.plain(self.tokens.argument())

    def arguments(self, parameters: Sequence[Parameter]) -> list[Sequence[str]]:
        return [self._argument(parameter) for parameter in parameters]

    def _argument(self, parameter: Parameter) -> Sequence[str]:
        if parameter.kind == "m":
            return self.tokens.argument()
        if parameter.kind == "s":
            return ["*"] * self.tokens.takes("*")
        if parameter.kind == "u":
            return self.tokens.until(parameter.tokens, is_short=True)
        given = self.tokens.option(*_BRACKETS[parameter.kind])
        return parameter.tokens if given is None else given

    def _expand(self, name: str, meaning: Macro) -> None:
        """Its body is put back from the end, a piece at a time, so that the limit stops one that grows."""
        given, body, end = self.arguments(meaning.parameters), meaning.body, len(meaning.body)
        for at in reversed(range(len(body) - 1)) if "#" in body else ():
            digit = body[at + 1][:1]
            if body[at] == "#" and at and body[at - 1] == "#":  # of a definition inside this one
                self.tokens.put(body[at:end], name)
                end = at - 1
            elif body[at] == "#" and "1" <= digit <= str(len(given)) and at + 2 <= end:
                self.tokens.put([*given[int(digit) - 1], *filter(None, [body[at + 1][1:]]), *body[at + 2 : end]], name)
                end = at
        self.tokens.put(body[:end], name)

    def open_group(self) -> None:
        if len(self._shadowed) > MAX_DEPTH:
            raise too_deep()
        self._shadowed.append({})

    def close_group(self) -> None:
        for name, meaning in self._shadowed.pop().items():
            self._own.pop(name, None)
            self._own |= {name: meaning} if meaning else {}

    def is_defined(self, name: str) -> bool:
        return name in self._own

    def define(self, name: str, meaning: Macro, *, everywhere: bool = False) -> None:
        if self._shadowed and not everywhere:
            self._shadowed[-1].setdefault(name, self._own.get(name))
        self._own[name] = meaning

    def _define_as_written(self, name: str, parameters: Sequence[Parameter], body: Sequence[str], by: str) -> None:
        is_program = any(token == name or (is_command(token) and _PROGRAMMING.fullmatch(token)) for token in body)
        if is_program or any(parameter.kind not in "mosu" for parameter in parameters):
            self.programs.add(name)
        elif by != r"\providecommand" or not (name in self._own or name in standard_macros(in_formula=False)):
            self.define(name, Macro(tuple(parameters), tuple(body)), everywhere=by in (r"\gdef", r"\xdef"))

    def _defines(self, token: str) -> bool:
        tokens = self.tokens
        if token in _NEW_COMMANDS:
            tokens.takes("*")
            self._define_as_written(self._command(), self._latex_parameters(), tokens.argument(), token)
        elif token in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            name, parameters = self._command(), _tex_parameters(tokens.until(["{"], is_short=True))
            self._define_as_written(name, parameters, tokens.until(["}"]), token)
        elif token in (r"\NewDocumentCommand", r"\RenewDocumentCommand"):
            name, spelt = self._command(), re.findall(r"(\w)(?:\{([^{}]*)\})?", "".join(tokens.argument()))
            parameters = [Parameter(kind.replace("O", "o"), tuple(tokens_of(default))) for kind, default in spelt[:9]]
            self._define_as_written(name, [p for p in parameters if p.kind != "u"], tokens.argument(), token)
        elif token in (r"\newenvironment", r"\renewenvironment"):
            tokens.takes("*")
            name, parameters, opening, closing = (
                self.name(),
                self._latex_parameters(),
                tokens.argument(),
                tokens.argument(),
            )
            if name.lower() not in SOLUTIONS:  # however one is set, it must not be taken for teaching
                self._define_as_written(f"\\begin {name}", parameters, opening, token)
                self._define_as_written(f"\\end {name}", [], closing, token)
        elif token == r"\let":
            name, _, other = self._command(), tokens.takes("="), self._command()
            self.define(name, self._own.get(other) or Macro((), (Unexpanded(other),)))
        elif token == r"\DeclareMathOperator":
            tokens.takes("*")
            self.define(self._command(), Macro((), (r"\operatorname", *braced(tokens.argument()), SPACE)))
        elif token == r"\DeclarePairedDelimiter":
            name, opening, closing = self._command(), tokens.argument(), tokens.argument()
            self.define(name, Macro(tuple(map(Parameter, "som")), (*opening, "#", "3", *closing)))
        elif token == r"\newtheorem":
            self._new_theorem()
        elif token == r"\declaretheorem":
            tokens.option()
            self.new_counter(name := self.name())
            self.theorems[name] = Theorem((name.capitalize(),), "")
        else:
            return False
        return True

    def _command(self) -> str:
        return "".join(self.tokens.argument()).strip()

    def _latex_parameters(self) -> list[Parameter]:
        count = "".join(self.tokens.option() or ()).strip()
        parameters = [Parameter("m")] * (int(count) if re.fullmatch("[1-9]", count) else 0)
        if parameters and (default := self.tokens.option()) is not None:
            parameters[0] = Parameter("o", tuple(default))
        return parameters

    def _new_theorem(self) -> None:
        is_numbered, name = not self.tokens.takes("*"), self.name()
        shared, title = self.plain(self.tokens.option() or ()), tuple(self.tokens.argument())
        if not shared:
            self.new_counter(name, self.plain(self.tokens.option() or ()))
        self.theorems[name] = Theorem(title, (shared or name) * is_numbered)

    def new_counter(self, name: str, within: str = "", *, shows_outer: bool = True) -> None:
        outer = f"\\the{within}." * bool(within and shows_outer)
        self.define(f"\\the{name}", macro("", rf"{outer}\arabic{{{name}}}"), everywhere=True)
        if within and len(self._inner_counters) < _MOST_COUNTERS > len(self._inner_counters.get(within, ())):
            self._inner_counters[within].add(name)

    def step(self, counter: str) -> str:
        """Counts one on, and gives the number as it is printed."""
        self.counts[counter] += 1
        waiting, seen = [counter], {counter}
        while waiting:
            inner = self._inner_counters.get(waiting.pop(), set()) - seen
            for name in inner:
                self.counts[name] = 0
            waiting += inner
            seen |= inner
        self.last_number = self.plain([f"\\the{counter}"]) or str(self.counts[counter])
        return self.last_number

    def _counts(self, token: str) -> bool:
        tokens = self.tokens
        if token in _NUMERALS:
            tokens.put([item_mark(self.counts[self.name()], _NUMERALS[token])])
        elif token == r"\value":
            tokens.put([str(self.counts[self.name()])])
        elif token in (r"\setcounter", r"\addtocounter"):
            name, value = self.name(), self.name()
            amount = int(value) if re.fullmatch(r"-?[0-9]{1,6}", value) else -value.startswith("-")
            self.counts[name] = amount + self.counts[name] * (token == r"\addtocounter")
        elif token in (r"\stepcounter", r"\refstepcounter"):
            self.step(self.name())
        elif token == r"\newcounter":
            self.new_counter(self.name(), self.plain(tokens.option() or ()), shows_outer=False)
        elif token in (r"\numberwithin", r"\counterwithin"):
            self.new_counter(self.name(), self.name())
        elif token == r"\label":
            self.labels[self.name()] = self.last_number[:40]
        elif token in (r"\ref", r"\autoref", r"\cref", r"\Cref", r"\pageref"):
            tokens.takes("*")
            number, self.has_references = self._references.get(self.name()), True
            tokens.put([number if number and token != r"\pageref" else "??"])
        else:
            return False
        return True

    def _branches(self, token: str, in_formula: bool) -> bool:
        tokens = self.tokens
        if token == r"\newif":
            self._flags[self._command()] = False
        elif (setting := re.fullmatch(r"\\(\w+)(true|false)", token)) and f"\\if{setting[1]}" in self._flags:
            self._flags[f"\\if{setting[1]}"] = setting[2] == "true"
        elif token in (r"\toggletrue", r"\togglefalse", r"\newtoggle", r"\newboolean", r"\setboolean"):
            name = self.name()
            self._flags[f"\\if{name}"] = "true" in (self.name() if token == r"\setboolean" else token)
        elif token in (r"\ifthenelse", r"\iftoggle"):
            holds = self._holds(token, tokens.argument())
            first, second = tokens.argument(), tokens.argument()
            tokens.put(first if holds else second, token)
        elif token == r"\else":
            self._skip_branch((r"\fi",))
        elif self._is_condition(token):
            if token == r"\ifdefined":
                holds = self._command() in self._own
            else:
                holds = in_formula if token == r"\ifmmode" else self._flags.get(token, False)
                self.unknown |= {} if token in self._flags or token == r"\ifmmode" else {token: None}
            if not holds:
                self._skip_branch((r"\else", r"\fi"))
        else:
            return token == r"\fi"
        return True

    def _holds(self, command: str, test: list[str]) -> bool:
        if test[:1] == [r"\equal"]:
            self.tokens.put(test[1:])
            first, second = self.tokens.argument(), self.tokens.argument()
            return self.plain(first) == self.plain(second)
        flag = f"\\if{self.plain(test)}"
        self.unknown |= {} if flag in self._flags else {command: None}
        return self._flags.get(flag, False) != (r"\not" in test)

    def _is_condition(self, token: str) -> bool:
        """One that ends with \\fi. Those of packages take their branches as arguments."""
        is_if = is_command(token) and token.startswith(r"\if") and token != r"\iff"
        return is_if and (token in self._flags or (token not in self._own and not self.tokens.is_next("{")))

    def _skip_branch(self, ends: tuple[str, ...]) -> None:
        depth, skipped = 0, []
        while (token := self.tokens.take()) is not None:
            if not depth and token in ends:
                return
            depth += self._is_condition(token) - (token == r"\fi")
            skipped.append(token)
        self.tokens.put(skipped)  # it was no condition after all


def _tex_parameters(pattern: list[str]) -> list[Parameter]:
    """Of `\\def\\pair#1,#2.{...}`."""
    ends = [tuple(tokens_of(end)) for end in re.split("#[1-9]", "".join(pattern))[1:10]]
    return [Parameter("u", end[:9]) if set(end) - {SPACE, PARAGRAPH} else Parameter("m") for end in ends]


def too_deep() -> YatError:
    return YatError(f"it is nested over the limit of {MAX_DEPTH} levels. Check its braces, or add the PDF.")
