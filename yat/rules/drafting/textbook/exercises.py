"""Turns an exercise or a worked example into a question, unless it could not be answered as yat would show it."""

import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import takewhile

from yat.extract.document import Block, Exercise
from yat.extract.textbook.captions import label_in, label_key, references_in
from yat.extract.textbook.choices import is_bare_letter, letter_of, lettered
from yat.home.env.point_map import WrittenQuestion
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.passages import PageBlock
from yat.rules.drafting.textbook.worked_examples import WorkedExample, text_of
from yat.rules.grading.printed_keys import has_results, results_of
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex

_LONGEST = 1500  # characters of a question
_LONGEST_SOLUTION = 1500
_OPENING = 30  # characters of a solution, which tell whether it is a drawing
_LONG, _MANY_PARTS = 420, 4
_MOST_OPTIONS = 9
_OTHER = r"(?:exercise|problem|question|example)s?"
_NEEDS_ANOTHER = regex(
    rf"\b(?:previous|preceding|last|above|earlier|prior) (?:\w+ )?(?:{_OTHER}|one\b)|\b{_OTHER} (?:above|#?\d)"
    r"|\b(?:above|previous) (?:program|code|function|proof)\b|\b(?:program|code) above\b|https?:"
    r"|\b(?:as (?:before|above)|the same (?:data|situation|information)|this time|(?:data|information) above)\b"
    r"|^(?:Now|Repeat|Redo|Rewrite your|Continu\w+|Return(?:ing)? to|In the example)\b|\bnow\?|\bagain[.,]"
    rf"|\b(?:in|from|of) (?:the|an) earlier\b|\bearlier section|\bRepeat the\b|\b{_OTHER} (?:prior|before|back)\b",
    re.IGNORECASE,
)
_NEEDS_A_PICTURE = regex(
    r"\b(?:(?:figure|graph|diagram|picture|map|table|chart|image|photo|illustration|video|animation)s?"
    r" (?:below|above|shown|at (?:the )?(?:left|right))"
    r"|(?:shown|pictured|drawn|illustrated|depicted) (?:below|above|here)"
    r"|(?:following|accompanying|this) (?:figure|graph|diagram|picture|map|table|chart|image|video|animation)s?)\b",
    re.IGNORECASE,
)
# A task for paper, a laboratory or a library, which cannot be typed as an answer.
_NOT_TYPED = regex(
    r"(?:^|[.?):,] |\n|\band |\bthen )(?:draw|sketch|plot|graph|locate|watch|visit|download|run|type|move|obtain"
    r"|interview|research|construct your own)\b(?! (?:of|is|theory)\b)|\b(?:on|with|using) a (?:graph|diagram|map)\b",
    re.IGNORECASE,
)
_ASKS = regex(r"\?|(?:^|[.,] |\n)(?:Find|Calculate|Determine|Prove|Show|Solve|Describe|Compute|Express|Give)\b")
_TO_WORK_OUT = regex(
    r"\b(?:calculate|compute|convert|solve|simplify|evaluate|estimate|approximate|prove|derive|factor|find|determine"
    r"|show that|how (?:many|much|long|far|fast|high)|what (?:is|was|are|will)|write a program)\b",
    re.IGNORECASE,
)
_RUNS_ON = regex(r"[.?]\n\d{1,3} [A-Z][a-z]+ ")  # into the next exercise, whose number was not taken for one
_FOOTNOTE = regex(r"\n(?:[¹²³⁴-⁹]+|\$\{\}\^\{\d+\}(?:\\text\{|\$))[A-Z][^\n]*")
_EMPTY_PART = regex(r"(?:^|\n)\(?[a-h][.)] *(?:\n|$)")


def from_exercise(exercise: Exercise, text: ChapterText) -> WrittenQuestion | None:
    question, key, pieces = as_printed(exercise, text), key_of(exercise), text.at(exercise.places)
    if not (question and exercise.reliable and _stands_alone(question.ask, key, pieces, text)):
        return None
    if not question.options and _lacks_its_data(exercise, key, pieces, text):
        return None
    return None if _EMPTY_PART.search(key) and not question.answer_figures else question


def as_printed(exercise: Exercise, text: ChapterText) -> WrittenQuestion | None:
    """Even if it needs its page, an earlier exercise or a pencil."""
    ask, key, pieces, answer = words_of(exercise), key_of(exercise), text.at(exercise.places), exercise.answer
    options, letter = tuple(exercise.choices or ()), letter_of(key)
    if not ask or len(options) > _MOST_OPTIONS:
        return None
    answers, why = (key,) * bool(key), ""
    if options:
        is_known = letter is not None and letter < len(options) and len(set(options)) == len(options)
        answers, why = ((options[letter or 0],), key * (not is_bare_letter(key))) if is_known else ((), key)
    drawn = figures_in(text.at(answer.places), text) if answer and key and not answer.stem else ()
    page = f" (p. {pieces[-1].page.label})" if text.chapter.source.paged else ""
    return WrittenQuestion(
        ask=ask,
        answers=answers,
        options=options,
        why=why,
        label=f"Exercise {exercise.number}".strip() + page,
        figures=figures_in(pieces, text),
        answer_figures=drawn,
    )


def words_of(exercise: Exercise) -> str:
    return _FOOTNOTE.sub("", _compact(f"{exercise.instructions}\n{exercise.question}"))


def key_of(exercise: Exercise) -> str:
    key = _compact(exercise.key or "")
    repeats_label = label_in(key) and label_in(key) == label_in(words_of(exercise))
    return key.removeprefix(label_in(key)).lstrip(" .:") if repeats_label else key


def from_example(example: WorkedExample, text: ChapterText) -> WrittenQuestion | None:
    """Its problem, to be solved before its working is seen."""
    ask, solution = text_of(example.problem), text_of(example.working)
    is_sound = all(block.reliable for _, block in example.pieces) and len(solution) <= _LONGEST_SOLUTION
    is_set = _ASKS.search(ask) and is_typed(solution[:_OPENING])
    if not is_sound or not is_set or not _stands_alone(ask, "", example.problem, text):
        return None
    page = f" (p. {example.pieces[0].page.label})" if text.chapter.source.paged else ""
    return WrittenQuestion(
        ask=ask,
        answers=(solution,),
        label=example.label + page,
        figures=figures_in(example.problem, text),
        answer_figures=figures_in(example.working, text),
    )


def is_worked_out(question: WrittenQuestion) -> bool:
    """Whether it is a problem to solve, and not a question to answer in words."""
    if question.options:
        return False
    has_mathematics = bool(FORMULA.search(question.ask) or "```" in question.ask)
    has_data = has_mathematics or bool(
        re.search(r"\d", re.sub(r"(?:Figure|Table) [\d.]+|\b1\d{3}s?\b", "", question.ask))
    )
    key = "".join(question.answers)
    is_keyed_so = bool(has_results(key) or FORMULA.search(key) or key.startswith("Sample answer"))
    is_set_so = has_data and _TO_WORK_OUT.search(question.ask) and not re.search(r"\b(?:Explain|Why)\b", question.ask)
    return is_keyed_so or bool(is_set_so or re.search(r"\b(?:[Cc]alculate|[Cc]ompute|Write a program)\b", question.ask))


def effort(question: WrittenQuestion) -> tuple[bool, bool, bool]:
    """Sorts first the problems that have an answer, are not long, and can be checked by rules."""
    is_long = len(readable(question.ask)) > _LONG or len(lettered(question.ask)[1]) > _MANY_PARTS
    return not question.answers, is_long, not has_results("".join(question.answers))


def figure_checksum(block: Block) -> str:
    place = [round(edge) for edge in block.box or ()]
    return sha256(f"{block.text}{block.images}{place}".encode()).hexdigest()[:8]


def figures_in(pieces: Sequence[PageBlock], text: ChapterText) -> tuple[str, ...]:
    where = text.chapter.source.location
    return tuple(f"{where(page.number)}#{figure_checksum(block)}" for page, block in pieces if block.kind == "figure")


def is_typed(task: str) -> bool:
    return not _NOT_TYPED.search(task)


def _lacks_its_data(exercise: Exercise, key: str, pieces: Sequence[PageBlock], text: ChapterText) -> bool:
    """It gives no number, and so leans on the exercises before it, or on a table elsewhere in the book."""
    if re.search(r"\d|\$", exercise.question) or any(block.kind in ("figure", "table") for _, block in pieces):
        return False
    before = takewhile(lambda other: other is not exercise, text.exercises)
    shared = [
        other for other in before if other.instructions == exercise.instructions and re.search(r"\d", other.question)
    ]
    units = [one.tail for result in results_of(key) for one in result.quantities if "/" in one.tail]
    is_measured = has_results(key) and "Sample" not in key and units
    return bool(is_measured or (shared and not key and re.search(r"\d", exercise.instructions)))


def _stands_alone(ask: str, key: str, pieces: Sequence[PageBlock], text: ChapterText) -> bool:
    named = references_in(ask)
    has_its_own = any(block.kind in ("figure", "table") for _, block in pieces)
    if not 0 < len(ask) <= _LONGEST or not is_typed(ask) or _NEEDS_ANOTHER.search(ask) or _RUNS_ON.search(ask):
        return False
    if not text.chapter.source.paged and _lacks_a_picture(named, pieces, text):  # in a PDF, the page is shown
        return False
    if any(label not in text.labels for label in named) or (
        _NEEDS_A_PICTURE.search(ask) and not (has_its_own or named)
    ):
        return False
    return bool(has_its_own or not ask.endswith((":", ",")) or len(key) == 1 or "___" in ask or not key)


def _lacks_a_picture(named: Sequence[str], pieces: Sequence[PageBlock], text: ChapterText) -> bool:
    """One of its figures has neither a picture nor a description, as where that is in another file."""
    meant = [piece for piece in (text.pieces if named else ()) if label_key(piece.block.label) in named]
    return any(block.kind == "figure" and not (block.has_picture or block.alt) for _, block in (*pieces, *meant))


def _compact(text: str) -> str:
    """Without blank lines, but for those of a listing."""
    parts = text.strip().split("```")
    return "```".join(part if place % 2 else re.sub(r"\n\s*\n", "\n", part) for place, part in enumerate(parts))
