"""Marks one parsed formula against another, by what each is: an expression, a list, a set or a condition."""

from collections.abc import Sequence
from fractions import Fraction

from yat.rules.grading.algebra.conditions import same_condition
from yat.rules.grading.algebra.tasks import COPIED, sets_a_form
from yat.rules.grading.algebra.tree import Node, joined, number
from yat.rules.grading.algebra.values import Sameness, as_fraction, sameness, value_of
from yat.rules.grading.mark import CORRECT, SEVERAL, UNSURE, WRONG, Mark, worst
from yat.rules.grading.order import order_asked

_MARKS: dict[Sameness, Mark] = {"same": CORRECT, "different": WRONG, "unknown": UNSURE}
_CONSTANT = Node("symbol", text="C")
_MOST_MEMBERS = 40
_FEWEST_DIGITS = 3  # of a decimal that stands for an exact value
_NEARLY = Fraction(1, 50)


def mark_tree(given: Node, wanted: Node, prompt: str) -> Mark:
    given, wanted = _with_values_listed(given), _with_values_listed(wanted)
    if wanted.kind == "brackets" and _is_a_point(given):
        given = Node("brackets", tuple(part.parts[-1] for part in sorted(given.parts)), "()")  # x = 2, y = 3
    if given.is_expression and wanted.is_expression:
        return _mark_expression(given, wanted, prompt)
    if given.kind == wanted.kind == "brackets" and len(given.parts) == len(wanted.parts):
        mark = worst(mark_tree(*pair, prompt) for pair in zip(given.parts, wanted.parts, strict=True))
        return (
            Mark("wrong", "Look at which ends are included.") if mark == CORRECT and given.text != wanted.text else mark
        )
    (said, said_name), (keyed, keyed_name) = _members(given), _members(wanted)
    if said is not None and keyed is not None:
        if wanted.is_expression and given.kind == "list":
            return SEVERAL if any(mark_tree(one, wanted, prompt) == CORRECT for one in said) else UNSURE
        if said_name and keyed_name and said_name != keyed_name:
            return UNSURE
        is_free = wanted.kind == "set" or bool(keyed_name) or wanted.text == "or" or order_asked(prompt) == "any"
        in_order = len(said) == len(keyed) and all(
            mark_tree(*pair, prompt) == CORRECT for pair in zip(said, keyed, strict=True)
        )
        mark = CORRECT if in_order else _mark_members(said, keyed, prompt)
        if mark == CORRECT and not (in_order or is_free):
            return Mark("wrong", "Look at the order.") if order_asked(prompt) == "fixed" else UNSURE
        is_unbraced = wanted.kind == "set" and given.is_expression
        return UNSURE if is_unbraced and mark == CORRECT and "solution" not in prompt else mark
    if given.kind == wanted.kind == "list" and all(
        part.kind == "relation" and part.text == "=" for part in (*given.parts, *wanted.parts)
    ):
        is_named_alike = given.variables == wanted.variables  # x = 9, y = 3
        return _mark_members(given.parts, wanted.parts, prompt) if is_named_alike else UNSURE
    if given.is_expression or wanted.is_expression:
        return UNSURE
    mark = _MARKS[same_condition(given, wanted)]
    return (
        COPIED
        if mark == CORRECT and _is_unsolved(given) and not _is_unsolved(wanted) and "solve" in prompt.lower()
        else mark
    )


def _with_values_listed(node: Node) -> Node:
    """x = ±2 is x = 2 or x = -2."""
    if sum(one.kind == "±" for one in node.walk()) != 1:
        return node
    return Node("list", (_with_sign(node, "+"), _with_sign(node, "-")), "or")


def _with_sign(node: Node, sign: str) -> Node:
    parts = tuple(_with_sign(part, sign) for part in node.parts)
    return node._replace(kind=sign if node.kind == "±" else node.kind, parts=parts)


def _is_a_point(node: Node) -> bool:
    named = sorted(part.parts[0].text for part in node.parts if part.kind == "relation" and part.text == "=")
    return node.kind == "list" and named == ["x", "y", "z"][: max(2, len(node.parts))]


def _is_unsolved(node: Node) -> bool:
    return any(
        side.variables and side.kind != "symbol" for one in node.walk() if one.kind == "relation" for side in one.parts
    )


def _members(node: Node) -> tuple[Sequence[Node] | None, str]:
    """The values that it lists, and the variable that they are values of. None if it is no list."""
    if node.kind == "set":
        return node.parts, ""
    items = node.parts if node.kind == "list" else (node,)
    named = [item for item in items if item.kind == "relation"]
    names = {item.parts[0].text if item.text == "=" and not item.parts[1].variables else "" for item in named}
    if "" in names or len(names) > 1 or not (node.is_expression or node.kind in ("list", "relation")):
        return None, ""
    return [item.parts[1] if item in named else item for item in items], "".join(names)


def _mark_members(said: Sequence[Node], keyed: Sequence[Node], prompt: str) -> Mark:
    if max(len(said), len(keyed)) > _MOST_MEMBERS:
        return UNSURE
    table = [[_mark_member(one, other, prompt) for other in keyed] for one in said]
    lines = [*table, *([row[place] for row in table] for place in range(len(keyed)))]
    if all("correct" in line for line in lines):
        return CORRECT
    if not any(set(line) <= {"wrong"} for line in lines):
        return UNSURE
    return Mark("wrong", "Something is missing." * bool(table and all("correct" in row for row in table)))


def _mark_member(one: Node, other: Node, prompt: str) -> str:
    is_other_kind = (one.kind == "set") != (other.kind == "set")
    is_other_letter = one.kind == other.kind == "symbol" and one.text.lower() != other.text.lower()
    is_other_variable = one.kind == other.kind == "relation" and one.variables != other.variables
    return "wrong" if is_other_kind or is_other_letter or is_other_variable else mark_tree(one, other, prompt).ruling


def _mark_expression(given: Node, wanted: Node, prompt: str) -> Mark:
    if _CONSTANT in wanted.parts and wanted.kind == "+" and len(wanted.variables) > 1:
        return _mark_integral(given, wanted)
    found = sameness(given, wanted)
    if found != "different":
        return _MARKS[found]
    if not given.variables <= wanted.variables:  # another letter for the same thing, perhaps
        return UNSURE
    if not wanted.variables and (rounded := _mark_rounded(given, wanted, prompt)):
        return rounded
    if any(node.kind == "log" for side in (given, wanted) for node in side.walk()):  # whose base is a matter of habit
        return UNSURE
    return Mark("wrong", "Look at the sign.") if sameness(Node("-", (given,)), wanted) == "same" else WRONG


def _mark_integral(given: Node, wanted: Node) -> Mark:
    """Two that end in + C are the same if they differ by a constant."""
    own = [part for part in given.parts if part.kind == "symbol" and part.text in "CcKk"] if given.kind == "+" else []
    said = joined("+", [part for part in given.parts if part not in own] or [number(0)]) if own else given
    keyed = joined("+", [part for part in wanted.parts if part != _CONSTANT])
    if not said.variables <= keyed.variables:
        return UNSURE
    found = _MARKS[sameness(said, keyed, up_to_a_constant=True)]
    return Mark("partial", "The constant of integration is missing.") if found == CORRECT and not own else found


def _mark_rounded(given: Node, wanted: Node, prompt: str) -> Mark | None:
    """A decimal that is near the exact value is not wrong, and is right if it has enough of its digits."""
    one, other = (None if (value := value_of(node)) is None else as_fraction(value) for node in (given, wanted))
    decimals = [
        node.text
        for side in (given, wanted)
        for node in side.walk()
        if node.kind == "number" and not node.text.isdigit()
    ]
    if one is None or other is None or abs(one - other) > _NEARLY * abs(other):
        return None
    if not decimals:
        return None if other.denominator == 1 else UNSURE
    mantissa, _, power = decimals[0].lower().partition("e")
    half = Fraction(10) ** (int(power or 0) - len(mantissa.partition(".")[2])) / 2
    is_enough = len(mantissa.replace(".", "").lstrip("0")) >= _FEWEST_DIGITS and len(list(given.walk())) <= 2
    is_exact_asked = sets_a_form(prompt) or "exact" in prompt.lower()
    return CORRECT if is_enough and abs(one - other) <= half and not is_exact_asked else UNSURE
