"""Recognises a file that is only questions, or only their answers, and reads them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

from yat.extract.document import Answer, Document, Exercise
from yat.extract.papers.items import Item, items_of, places_of, text_of
from yat.extract.papers.lines import Line, lines_of
from yat.extract.papers.numbering import SET_TITLE, numberings
from yat.extract.papers.pairing import paired
from yat.extract.papers.terse_keys import one_to_a_line, with_key_apart
from yat.extract.papers.wording import (
    ANSWERS,
    OTHER_LIST,
    PAPER,
    RUBRIC,
    asks,
    is_rubric,
    sets_a_task,
    with_options_marked,
    without_marking,
)
from yat.extract.roles import split_number
from yat.extract.textbook.choices import is_bare_letter, lettered, take_all_choices, take_choices
from yat.extract.textbook.titles import topic_of
from yat.text.patterns import regex

MAX_CHARS = 500_000  # anything longer is a book
_TITLE_CHARS = 100
_CHARS_TO_A_RULE = 200  # instructions name the paper or its marks at least this often
_TITLE_LINES = 12
_COVER_CHARS = 3000  # an exam's cover may also have a page of data
_NAMED_ANSWER = regex(r"(?i)(?:solution|answer)s? (?:(?:to|for) \w+ ?)?\d")
_OF_THE_CANDIDATE = regex(
    r"(?i)\b(?:your|all|with|and|write|circle) (?:the |correct )*(?:answ|sol)|answer sheet provided|submit"
)
_HAS_A_NUMBER = regex(r"(?:^|\s)\W{0,2}[A-Za-z]{0,8}\d|(?i:^(?:question|problem) one)")
_ANSWERS_BY_NAME = regex(r"(?<![a-z])(?:ms|ans|answer|soln?s?|markscheme)(?![a-z])|(?<=[\d ])key$|^key$")
_PLACE_IN_BOOK = regex(r"(?i)\b(?:chapter|unit|kapitel|lesson) \w|^(?:section |exercises? )?\d+\.\d")
_NO_STEP = regex(r"[\d$=]|\b(?:Compare|Define|Derive|Describe|Discuss|Explain|Name|Outline|Prove|Show that|State)\b")
_A_MIXTURE = regex(r"(?i)\b(?:aqueous|buffer|standard|stock|ideal|\w*saturated|\w*tonic|and|of|possible) solutions")
_OF_CHEMISTRY = regex(
    r"(?!(?:worked|model|sample|suggested|full|brief|selected|my) )[a-z ]*\bsolutions?\b[a-z ]*", re.I
)


def read_as_paper(document: Document, name: str = "") -> bool:
    """Returns whether it is a paper or a file of answers. If not, the document is left as it was.

    `name` is the file's, which may be all that tells a list of answers from any other list.
    """
    blocks = [block for page in document.pages for block in page.blocks]
    if (
        document.skimmed
        or sum(len(block.text) for block in blocks) > MAX_CHARS
        or any(b.kind == "card" for b in blocks)
    ):
        return False
    if not any(_HAS_A_NUMBER.search(block.text) for block in blocks):
        return False
    lines = lines_of(document)
    name = words_of_name(name)
    return _read_answers(document, lines, name) or _read_questions(document, lines, name)


def words_of_name(name: str) -> str:
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])|(?<=[A-Z])(?=\d|[A-Z][a-z])", " ", PurePosixPath(name).name
    )
    return re.sub(r"[\W_]+", " ", spaced).strip().lower()


def read_by_name(document: Document, name: str) -> None:
    """Looks again at a file that has been read, if its name says that it is a paper or the answers to one."""
    said, title = words_of_name(name), next((b.text for page in document.pages[:1] for b in page.blocks), "")
    if document.loose_answers or (document.paper and not _names_answers(said)):
        return
    if PAPER.search(said) or _names_answers(said) or ANSWERS.search(title[:_TITLE_CHARS]):
        read_as_paper(document, name)


def _names_answers(name: str) -> bool:
    has_both = re.search(r"\b(?:with|without|no|questions and|q and) (?:answ|sol)", name)
    return bool(ANSWERS.search(name) or _ANSWERS_BY_NAME.search(name)) and not has_both


def _best_items(lines: Sequence[Line]) -> tuple[list[Item], list[Line]]:
    """By the style of label that is outermost, of those that account for most of the text."""
    readings = [items_of(lines, sets) for sets in numberings(lines)]

    def merit(reading: tuple[list[Item], list[Line]]) -> tuple[float, bool, int]:
        items = reading[0]
        sizes = [sum(len(line.text) for line in item.lines) for item in items]
        # A stray list swallows all that follows it into its last item.
        usual = max(sizes[:-1], default=0) * 3 + 200 * (len(items) > 1 or items[0].label.is_named)
        size = sum(sizes[:-1]) + min(sizes[-1], usual) + 10 * len(items)
        return size * (1.5 if items[0].label.is_named else 1), len(items) > 1, -items[0].label.line

    real = [one for one in readings if 2 * sum(is_rubric(item.lines[0].text) for item in one[0]) <= len(one[0])]
    if any(len(items) > 1 and items[0].label.is_named for items, _ in real):  # "2 Limits" stands over "Question 3"
        real = [one for one in real if not _are_sections(one[0])]
    return max(real, key=merit, default=([], list(lines)))


def _title_lines(lines: Sequence[Line], first: Item) -> list[str]:
    """The short lines at the head that are no sentences. Plain text may have run them into the next."""
    cover = [line.text for line in lines[: min(first.label.line + bool(first.label.start), _TITLE_LINES)]]
    cover[first.label.line :] = [text[: first.label.start] for text in cover[first.label.line :]]
    return [text.strip() for at, text in enumerate(cover) if len(text) <= _TITLE_CHARS and (not at or text[-1] != ".")]


def _prose_in(outside: Sequence[Line]) -> int:
    """The size of the sentences that are neither questions nor instructions, and so may well be there to teach."""
    texts = [line.text for line in outside if not line.is_title and not SET_TITLE.match(line.text)]
    sentences = (text for text in texts if len(text) > 80 or text.endswith("."))
    return sum(len(text) for text in sentences if len(RUBRIC.findall(text)) <= len(text) // _CHARS_TO_A_RULE)


def _read_answers(document: Document, lines: Sequence[Line], name: str) -> bool:
    is_titled = any(ANSWERS.search(line.text) or _NAMED_ANSWER.match(line.text) for line in lines[:_TITLE_LINES])
    if not (is_titled or _names_answers(name) or all(len(line.text) < _TITLE_CHARS for line in lines)):
        return False
    if is_titled or _names_answers(name):
        lines = one_to_a_line(lines)
    items, outside = _best_items(lines)
    answers = [answer for item in items if (answer := _answer_in_key(item))]
    if not answers or len(answers) < 2 - (items[0].label.is_named or _names_answers(name)) or _are_sections(items):
        return False
    titles, first = _title_lines(lines, items[0]), items[0].label
    said = [text for text in titles if ANSWERS.search(text) and not _OF_THE_CANDIDATE.search(text)]
    said += [name] * _names_answers(name)
    are_letters = len(answers) > 3 and all(is_bare_letter(answer.text) for answer in answers)
    prose, size = _prose_in(outside), sum(len(answer.text) for answer in answers)
    is_sure = are_letters or _NAMED_ANSWER.match(lines[first.line].text, first.start) or any(map(_says_answers, said))
    # "Buffer solutions" are chemistry, but "Kinematics solutions" with nothing to introduce them may be a key.
    endings = [text.lower() for text in said if text.lower().endswith("solutions") and not _A_MIXTURE.search(text)]
    is_likely = not prose and (endings if name else "solutions" in endings)
    if not (is_sure or (is_likely and not all(asks(answer.text) for answer in answers))):
        return False
    if prose > (size + _COVER_CHARS if any("mark" in text.lower() for text in said) else size / 10 + 150):
        return False
    if not name and any(_PLACE_IN_BOOK.search(line.text[:_TITLE_CHARS]) for line in outside):
        return False  # a book's key, which says where each answer belongs
    _mark(document, [], [line for item in items for line in item.lines])
    document.exercises, document.loose_answers, document.unjoined_answers = [], answers, len(answers)
    document.paper, document.cover = "answers", "\n".join(titles)
    return True


def _says_answers(title: str) -> bool:
    return not _OF_CHEMISTRY.fullmatch(re.sub(r"^[\d. ]+", "", title)) or bool(PAPER.search(title))


def _are_sections(items: Sequence[Item]) -> bool:
    """Numbered headings that name a topic, and neither ask anything nor give marks."""
    firsts = [item.lines[0] for item in items if not (item.label.is_named or item.marks)]
    topics = [
        one for one in firsts if one.block.kind == "heading" and len(one.text) > 4 and not sets_a_task(one.text.strip())
    ]
    return 2 * len(topics) > len(items)


def _is_end_of_chapter(outside: Sequence[Line]) -> bool:
    """A book's "Exercises" under a numbered heading, which are that chapter's own."""
    headings = [line.text for line in outside if line.block.kind == "heading"]
    return any(split_number(one)[0] and topic_of(next_one) == "exercises" for one, next_one in pairwise(headings))


def _read_questions(document: Document, lines: Sequence[Line], name: str) -> bool:
    lines = with_key_apart(lines)
    key_at = next((at for at in range(2, len(lines)) if _opens_key(lines, at)), len(lines))
    items, outside = _best_items(lines[:key_at])
    exercises = [exercise for item in items if (exercise := _exercise(item))]
    if not exercises or _is_end_of_chapter(outside):
        return False
    titles, (in_key, after_key) = _title_lines(lines, items[0]), _best_items(one_to_a_line(lines[key_at + 1 :]))
    if not _is_paper(exercises, items, [*outside, *after_key], [*titles, name]):
        return False
    key = [answer for item in in_key if (answer := _answer_in_key(item))]
    pairs = paired(exercises, key)
    for exercise, answer in pairs:
        exercise.answer = exercise.answer or answer
    take_all_choices(exercises)
    for exercise in exercises:
        take_choices(exercise, is_likely=_has_options(exercise))
    asked = [line for item in items for line in (*item.instructions, *item.halves[0])]
    _mark(document, asked, [*(line for item in items for line in item.halves[1]), *lines[key_at:]])
    document.exercises, document.loose_answers, document.unjoined_answers = exercises, [], len(key) - len(pairs)
    document.paper, document.cover = "questions", "\n".join(titles)
    return True


def _opens_key(lines: Sequence[Line], at: int) -> bool:
    """A title such as "Answers", with numbers under it."""
    text = lines[at].text
    is_folded = lines[at].block.look.is_fold_title
    is_named = (
        re.search(r"(?i)\b(?:answers|solutions|key)\b", text) if is_folded else topic_of(text.rstrip(":")) == "answers"
    )
    if len(text) > 60 or text.endswith(".") or not is_named or _NAMED_ANSWER.match(text):
        return False
    return any(re.match(r"\W*(?:[A-Za-z]+ ?)?[A-D]?\d", line.text) for line in lines[at + 1 : at + 4])


def _is_paper(exercises: Sequence[Exercise], items: Sequence[Item], outside: Sequence[Line], titles: list[str]) -> bool:
    """The more it says that it is one, the less its questions have to show."""
    count, is_titled = len(exercises), any(map(PAPER.search, titles))
    has_marks = 2 * sum(bool(one.marks) for one in exercises) >= count
    is_named = items[0].label.is_named
    if not has_marks and (
        any(OTHER_LIST.search(line.text[:200]) for line in outside[:_TITLE_LINES]) or OTHER_LIST.search(titles[-1])
    ):
        return False
    if _are_sections(items) and not (is_titled and all(asks(one.question) for one in exercises)):
        return False
    if count < 2 and not (is_titled and (has_marks or is_named)):
        return False
    sizes = [len(one.question) for one in exercises]
    cues = is_titled + has_marks + is_named + any(RUBRIC.search(line.text) and not line.is_title for line in outside)
    is_exam = has_marks and cues > 1
    has_own_title = any(PAPER.search(text) and not topic_of(text) for text in titles)
    if _prose_in(outside) > (sum(sizes) + _COVER_CHARS if is_exam else sum(sizes) / 4 if has_own_title else 0):
        return False
    if cues < 2 and sizes[-1] > 3 * max(sizes[:-1], default=0) + 600:
        return False
    asking = [one for one in exercises if one.marks or asks(one.question, anywhere=cues > 0) or _is_terse_task(one)]
    if cues:
        return len(asking) >= count * (0.4 if cues > 1 else 0.6)
    # Steps are commands too, so with nothing else to go by some must be true questions, or most be unlike any step.
    has_questions = any(re.search(r"[?？]|___", one.question) for one in asking)
    stand_alone = 2 * sum(bool(_NO_STEP.search(one.question)) for one in asking) > count
    return len(asking) >= 0.7 * count and (has_questions or (stand_alone and len(asking) == count > 2))


def _has_options(exercise: Exercise) -> bool:
    """Lettered items that ask nothing themselves, under one question about one thing."""
    stem, items = lettered(exercise.question)
    is_one_question = stem.endswith("?") and not re.search(r"(?i)\b(?:each|following|these|for|if|when)\b[^.]*$", stem)
    return len(items) > 3 and (is_one_question or "___" in stem) and not any(map(sets_a_task, items))


def _is_terse_task(exercise: Exercise) -> bool:
    """As "3x + 1 = 7" is under "Solve for x"."""
    return sets_a_task(exercise.instructions) and bool(
        re.search(r"[=$+^]", exercise.question)
        or len(exercise.question) < 40
        or exercise.instructions.endswith("false?")
    )


def _exercise(item: Item) -> Exercise | None:
    asked, solved = item.halves
    if not (question := with_options_marked(text_of(asked).lstrip(".:–— \n"))):
        return None
    every = [*item.instructions, *asked]
    return Exercise(
        number=item.label.number,
        question=question,
        places=places_of(every),
        heading=item.heading,
        instructions=text_of(item.instructions),
        reliable=all(line.block.reliable for line in every),
        page=item.lines[0].place[0],
        answer=_answer(item, solved),
        marks=item.marks,
    )


def _answer_in_key(item: Item) -> Answer | None:
    asked, solved = item.halves
    question = text_of(asked)
    if not solved:
        return _answer(item, asked)
    answer = _answer(item, solved)
    return answer and replace(answer, repeats=question)


def _answer(item: Item, lines: Sequence[Line]) -> Answer | None:
    if not (text := without_marking(text_of(lines))):
        return None
    is_read = all(line.block.reliable or line.block.kind == "figure" for line in lines)
    return Answer(item.label.number, text, places_of(lines), heading=item.heading, reliable=is_read)


def _mark(document: Document, asked: Sequence[Line], answering: Sequence[Line]) -> None:
    """Nothing in it is there to be taught. Its dotted lines may have passed for a table of contents."""
    for page in document.pages:
        page.role = "body" if page.role in ("contents", "index", "licence") else page.role
        for block in page.blocks:
            block.purpose = "furniture"
    for line in asked:
        line.block.purpose = "exercise"
    for line in answering:
        line.block.purpose = "answer"
