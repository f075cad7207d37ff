"""Mathematics between dollar signs, or lettered parts, each of which is marked by itself."""

from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.forms.statement import Statement
from yat.rules.forms.term import Term
from yat.rules.grading.algebra.formulas import is_written_in, read_key
from yat.rules.grading.mark import CORRECT, Mark
from yat.rules.grading.printed_keys import Result, has_results, results_of
from yat.rules.grading.results import mark_results
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_mentions import without_latex
from yat.rules.guard.learner_claims import latest_statements
from yat.rules.guard.number_leaks import reveals_number
from yat.rules.guard.targets import writes_code
from yat.text.formulas.readable import readable


class Formula(ShortAnswer):
    name = "formula"

    @staticmethod
    def fits(key: str) -> bool:
        first, *others = results_of(key)
        if others:
            return True
        node = read_key(first.formula) if first.formula and has_results(key) else None
        if first.formula and not first.is_certain:
            return True
        return bool(node and not (node.kind == "symbol" and "_" in node.text))  # F₁ is a name

    @staticmethod
    def compare(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
        def mark_words(text: str, part: str) -> Mark:
            part = part.removesuffix(".")
            return (Statement if Statement.fits(part) else Term).compare(text, part, prompt, vocabulary)

        return CORRECT if is_as_printed(answer, key) else mark_results(answer, key, prompt, mark_words)

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        return any(_reveals(reply, result, context) for result in results_of(key))


def _reveals(reply: str, result: Result, context: GuardContext) -> bool:
    if result.quantities:
        return any(reveals_number(reply, one, context) for one in result.quantities)
    if not result.formula:
        return result.side is None and (Statement if Statement.fits(result.text) else Term).reveals(
            reply, result.text, context
        )
    said = [text for _, text in context.history]
    known = [*context.said_by("tutor"), latest_statements(context)]
    is_equal = is_written_in(reply, result.formula) and not any(is_written_in(text, result.formula) for text in said)
    return is_equal or writes_code(without_latex(reply), readable(f"${result.formula}$"), list(map(readable, known)))


def is_as_printed(answer: str, key: str) -> bool:
    """But for LaTeX, a full stop and the width of its spaces. A space itself counts: 1 1/2 is not 11/2."""
    said, printed = (" ".join(readable(text).split()).removesuffix(".") for text in (answer, key))
    return said == printed
