"""Reads mathematics into a tree. sympy's own parsers call `eval`, and work out 9^9^9^9 as they read it."""

from yat.rules.grading.algebra.tokens import FUNCTIONS, tokens_of
from yat.rules.grading.algebra.tree import RELATIONS, Node, NotMathematicsError, joined, number
from yat.text.patterns import regex

_DEEPEST = 30
_NUMBER = regex(r"[0-9]|\.[0-9]")
_COUNTING = {"C": "binom", "c": "binom", "P": "permutations"}


def parse(text: str, variables: frozenset[str] | None = None, *, tight: bool = False) -> Node:
    """If `tight`, factors that touch belong together, as some mean by 1/2x and e^2x."""
    parser = _Parser(tokens_of(text, variables), tight)
    node = parser.statement()
    parser.expect("")
    return node


class _Parser:
    def __init__(self, tokens: list[str], tight: bool) -> None:
        self._tokens, self._tight = ["", *reversed(tokens)], tight
        self._depth = self._open_bars = 0

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._next and self._next in wanted else ""

    def expect(self, *wanted: str) -> str:
        if self._next not in wanted:
            raise NotMathematicsError
        return self._take(*wanted)

    def statement(self) -> Node:
        items, links = [self._relation()], set()
        while link := self._take(",", "or", "and"):
            links.add(self._take("or", "and") or link)
            items.append(self._relation())
        return Node("list", tuple(items), max(links)) if links else items[0]

    def _relation(self) -> Node:
        sides, signs = [self._union()], ""
        if self._take("∈"):
            return self._union()
        while sign := self._take(*RELATIONS):
            sides.append(self._union())
            signs += sign
        return Node("relation", tuple(sides), signs) if signs else sides[0]

    def _union(self) -> Node:
        parts = [self._set_or_sum()]
        while self._take("∪"):
            parts.append(self._set_or_sum())
        return joined("union", parts)

    def _set_or_sum(self) -> Node:
        if self._take("∅"):
            return Node("set")
        if not self._take("{"):
            return self._sum()
        members = () if self._next == "}" else self._items()
        self.expect("}")
        return Node("set", members)

    def _items(self) -> tuple[Node, ...]:
        self._go_deeper()
        items = [self._set_or_sum()]
        while self._take(","):
            items.append(self._set_or_sum())
        self._depth -= 1
        return tuple(items)

    def _go_deeper(self) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise NotMathematicsError

    def _sum(self) -> Node:
        terms: list[Node] = []
        while (sign := self._take("+", "-", "±")) or not terms:
            term = self._product()
            terms.append(Node(sign, (term,)) if sign in ("-", "±") else term)
        return joined("+", terms)

    def _product(self) -> Node:
        factors = [self._signed()]
        while (sign := self._take("*", "/")) or self._opens_a_factor():
            if sign == "/":
                below = self._touching() if self._tight else self._signed()
                factors = [Node("/", (joined("*", factors), below))]
            else:
                factors.append(self._signed())
        return joined("*", factors)

    def _touching(self) -> Node:
        """Factors with no sign between them, as far as the next function: the 2x of sin 2x cos x."""
        factors = [self._signed()]
        while self._opens_a_factor() and self._next not in FUNCTIONS:
            factors.append(self._signed())
        return joined("*", factors)

    def _opens_a_factor(self) -> bool:
        token = self._next
        is_bracket = token in ("(", "[", "{") or (token == "|" and not self._open_bars)
        return is_bracket or bool(_NUMBER.match(token)) or (token.isalpha() and token not in ("or", "and"))

    def _signed(self) -> Node:
        self._go_deeper()
        sign = self._take("-", "+")
        node = self._signed() if sign else self._power()
        self._depth -= 1
        return Node("-", (node,)) if sign == "-" else node

    def _power(self) -> Node:
        base = self._atom()
        for _ in range(2):
            if sign := self._take("!", "%", "°"):
                base = _after(sign, base)
        if not self._take("^"):
            return base
        is_bracketed = self._next in ("(", "{")
        return Node("^", (base, self._touching() if self._tight and not is_bracketed else self._signed()))

    def _atom(self) -> Node:
        token = self._take(self._next)
        if _NUMBER.match(token):
            if _NUMBER.match(self._next):  # "2 3" is neither 23 nor 6
                raise NotMathematicsError
            return number(token)
        if token in ("(", "[", "{"):
            items = self._items()
            closing = self.expect("}") if token == "{" else self.expect(")", "]")
            return items[0] if len(items) == 1 else Node("brackets", items, token + closing)
        if token == "|":
            self._open_bars += 1
            inside = self._sum()
            self._open_bars -= 1
            self.expect("|")
            return Node("abs", (inside,))
        if token in ("frac", "binom"):
            return Node("/" if token == "frac" else token, (self._argument(), self._argument()))
        if token in FUNCTIONS:
            return self._call(token)
        if len(token) != 1 or not (token.isalpha() or token == "∞"):
            raise NotMathematicsError
        if token in _COUNTING and self._next == "(" and (pair := self._argument()):
            is_pair = pair.kind == "brackets" and len(pair.parts) == 2
            return Node(_COUNTING[token], pair.parts) if is_pair else Node("*", (Node("symbol", text=token), pair))
        if self._next[:1] == "_" or _NUMBER.match(self._next):  # x2 may be x₂, and is seldom 2x
            token += "_" + self._take(self._next).removeprefix("_")
        return Node("symbol", text=token)

    def _argument(self) -> Node:
        self._go_deeper()
        node = self._atom()
        self._depth -= 1
        return node

    def _exponent(self) -> Node:
        return Node("-", (self._argument(),)) if self._take("-") else self._argument()

    def _call(self, name: str) -> Node:
        degree = self._argument() if name == "sqrt" and self._next == "[" else number(3 if name == "cbrt" else 2)
        base = parse(self._take(self._next)[1:]) if name == "log" and self._next[:1] == "_" else number(10)
        power = self._exponent() if self._take("^") else None
        is_root = name in ("sqrt", "cbrt")
        inside = self._argument() if self._next in ("(", "{") or (is_root and not self._tight) else self._touching()
        if power == Node("-", (number(1),)) and name in ("sin", "cos", "tan"):
            return Node(f"arc{name}", (inside,))
        call = Node("root", (inside, degree)) if is_root else Node(name, (inside, base) if name == "log" else (inside,))
        return Node("^", (call, power)) if power else call


def _after(sign: str, node: Node) -> Node:
    if sign == "!":
        return Node("factorial", (node,))
    return Node("/", (node, number(100)) if sign == "%" else (Node("*", (node, Node("symbol", text="π"))), number(180)))
