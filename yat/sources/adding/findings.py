"""Counts what was found in a source, and says it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from yat.extract.cards.blocks import is_deck
from yat.extract.document import Document, Exercise
from yat.rules.drafting.chapters import Chapter
from yat.text.tables import rows_in
from yat.text.tokens import counted
from yat.warehouse.library import Library
from yat.warehouse.load.exercises import SourceExercises

_NAMED_PAGES = 5
_ANEW = "If the answers are still right, remove their file with `yat sources remove`, and add it again."


class PaperFindings(NamedTuple):
    """Of a past paper or a problem sheet, or of a file of answers."""

    is_key: bool
    matched: int  # of its questions, to a section
    by_name_only: int  # of its questions, since they need something that yat cannot show
    partners: list[str]  # the stems of its keys, or of the papers that it answers
    has_book: bool
    is_outdated: bool  # it is a key, or has one, with answers to questions that have since changed or gone
    namesake: str  # of a key that answers nothing: the paper that is named like it


class Findings(NamedTuple):
    chapters: int
    exercises: int
    answered: int  # of those exercises, by this source or another
    answers_to_others: int  # that it gives to the exercises of another source
    unjoined_answers: int
    examples: int
    figures: int
    tables: int
    unreliable: list[str]  # the label of each page with a block that was not read for certain
    skimmed: bool
    paper: PaperFindings | None = None
    teaches_for_papers: int = 0  # their questions that match one of its sections


def findings_in(library: Library, documents: Mapping[str, Document]) -> dict[str, Findings]:
    """By stem."""
    has_any = any(document.exercises or document.loose_answers for document in documents.values())
    stored = {source.stem: source for source in (library.stored_exercises() if has_any else ())}
    exercises = {stem: source.exercises for stem, source in stored.items()}
    taught = Counter(one.taught.stem for one in library.papers().by_id.values() if one.taught)
    partners = defaultdict[str, dict[str, None]](dict)
    for stem, key in ((stem, one.answer.stem) for stem, own in exercises.items() for one in own if one.answer):
        partners[stem][key] = partners[key][stem] = None
    given = Counter(one.answer.stem for own in exercises.values() for one in own if one.answer)
    outdated = {stem for stem, key in stored.items() if given[stem] < key.answered}
    chapters = library.chapters() if documents else {}
    return {
        stem: _findings(document, chapters.get(stem, []), exercises.get(stem, []), given[stem])._replace(
            paper=_of_paper(library, stem, document, list(filter(None, partners[stem])), stored, outdated),
            teaches_for_papers=taught[stem],
        )
        for stem, document in documents.items()
    }


def _of_paper(
    library: Library,
    stem: str,
    document: Document,
    partners: list[str],
    stored: Mapping[str, SourceExercises],
    outdated: set[str],
) -> PaperFindings | None:
    if not document.paper:
        return None
    from yat.extract.papers.answer_files import PaperFile  # most sources are no papers

    names = {one.stem: PaperFile(one.path, "").name for one in stored.values() if one.paper and not partners}
    alike = (other for other, name in names.items() if name and name == names.get(stem) and stored[other].exercises)
    own = [one for one in library.papers().questions if one.stem == stem]
    matched, apart = sum(bool(one.taught) for one in own), sum(not one.stands_alone for one in own)
    has_book = bool(matched) or len(library.sources()) > sum(bool(one.paper) for one in stored.values())
    is_outdated = not outdated.isdisjoint(
        [stem, *partners, *(other for other, name in names.items() if name and name == names.get(stem))]
    )
    kept = zip(document.exercises, own, strict=False)
    is_outdated |= any(printed.answer and not one.exercise.answer for printed, one in kept)
    return PaperFindings(document.paper == "answers", matched, apart, partners, has_book, is_outdated, next(alike, ""))


def _findings(document: Document, chapters: list[Chapter], own: list[Exercise], given: int) -> Findings:
    blocks = [(page, block) for page in document.pages for block in page.blocks]
    kinds = Counter(block.kind for _, block in blocks if block.label or not document.skimmed)
    units = [chapter for chapter in chapters if chapter.sections.start >= 0]
    numbers = {unit.number.partition(".")[0] for unit in units} - {""}  # in a file of one chapter, units are sections
    return Findings(
        chapters=len(numbers) if 2 * sum(bool(unit.number) for unit in units) > len(units) else len(units),
        exercises=len(own),
        answered=sum(bool(exercise.answer) for exercise in own),
        answers_to_others=given,
        unjoined_answers=document.unjoined_answers - given,
        examples=sum(block.purpose == "example" and bool(block.label) for _, block in blocks),
        figures=kinds["figure"],
        tables=kinds["table"] + kinds["caption"] - (0 if document.skimmed else _counted_twice(document)),
        unreliable=list(dict.fromkeys(page.label for page, block in blocks if not block.reliable)),
        skimmed=document.skimmed,
    )


def _counted_twice(document: Document) -> int:
    """A table that goes on under the same heads on the next page, or that stands apart from its caption."""
    blocks = [block for page in document.pages for block in page.blocks]
    return sum({first.kind, second.kind} == {"table", "caption"} for first, second in pairwise(blocks)) + sum(
        page.blocks[0].kind == "table" and rows_in(page.blocks[0].text)[:1] == rows_in(before.blocks[-1].text)[:1]
        for before, page in pairwise(page for page in document.pages if page.blocks)
    )


def _key_in_words(found: Findings, key: PaperFindings) -> list[str]:
    if not key.partners and key.is_outdated:
        return [f"Its answers were for questions that have since been changed or removed, so none is used. {_ANEW}"]
    if not key.partners and key.namesake:
        return [
            f"It has {counted(found.unjoined_answers, 'answer')}, and is named like {key.namesake}, but none is used. "
            "Its numbers, its words or its cover do not fit that paper, or another file gives other answers."
        ]
    if not key.partners:
        return [
            f"It has {counted(found.unjoined_answers, 'answer')}, but yat cannot tell for certain which questions they "
            "are for, so none is used yet. Add the paper, or name the two alike, as in sheet3 and sheet3-answers."
        ]
    left = f"{counted(found.unjoined_answers, 'answer')} could not be matched to a question for certain."
    given = f"It has the answers to {counted(found.answers_to_others, 'question')} of {' and '.join(key.partners)}."
    return [given, *[left] * (found.unjoined_answers > 0)]


def _paper_in_words(found: Findings, paper: PaperFindings) -> list[str]:
    keys = f" from {' and '.join(paper.partners)}" * bool(paper.partners)
    answers = f"{found.answered:,} with an answer{keys}" if found.answered else "with no answers"
    lines = [
        f"It is a paper of {counted(found.exercises, 'question')} ({answers}). /paper asks it, and /mock draws on it."
    ]
    if paper.matched:
        rest = f" The other {found.exercises - paper.matched:,} come after the last chapter."
        lines.append(
            f"{paper.matched:,} matched a section of your sources, and will be asked when you get there."
            + rest * (paper.matched < found.exercises)
        )
    elif paper.has_book:
        lines.append("None matched a section of your sources, so lessons ask them after the last chapter.")
    if paper.is_outdated and found.answered < found.exercises:
        lines.append(f"A question that has changed does not get its old answer, until that changes too. {_ANEW}")
    if paper.by_name_only:
        lines.append(
            f"Lessons pass over {counted(paper.by_name_only, 'question')} that may need a figure, a pencil or an "
            "earlier answer, or that could not be read for certain."
        )
    if found.unjoined_answers:
        lines.append(f"{counted(found.unjoined_answers, 'answer')} could not be matched to a question for certain.")
    return lines


def size_in_words(document: Document) -> str:
    if is_deck(document):
        return counted(len(document.cards), "card")
    return counted(len(document.pages), "page" if document.paged else "section")


def in_words(found: Findings, *, paged: bool) -> list[str]:
    """Nothing for a source, such as a short note, that has none of it."""
    if found.paper:
        return (_key_in_words if found.paper.is_key else _paper_in_words)(found, found.paper)
    exercises = counted(found.exercises, "exercise")
    if found.answered:
        exercises += f" ({found.answered:,} with the book's answer, {found.exercises - found.answered:,} without)"
    counts = [
        (found.exercises, exercises + " (with no answers)" * (not found.answered)),
        (found.answers_to_others, f"the answers to {counted(found.answers_to_others, 'exercise')} of another source"),
        (found.examples, counted(found.examples, "worked example")),
        (found.figures, counted(found.figures, "figure")),
        (found.tables, counted(found.tables, "table")),
    ]
    *first, last = [counted(found.chapters, "chapter")] * bool(found.chapters) + [
        words for count, words in counts if count
    ] or [""]
    lines = []
    if first or (last and not found.chapters) or found.chapters > 1:
        lines.append(
            f"{'A first look found' if found.skimmed else 'It has'} {', '.join(first)}{' and ' * bool(first)}{last}."
        )
    if found.teaches_for_papers:
        lines.append(f"It teaches {counted(found.teaches_for_papers, 'question')} of your papers.")
    if found.skimmed:
        lines.append("Each chapter is read closely when you reach it, and `yat run nightly` reads the rest.")
    if found.unjoined_answers:
        lines.append(f"{counted(found.unjoined_answers, 'answer')} could not be matched to an exercise for certain.")
    if found.unreliable:
        pages = ", ".join(found.unreliable[:_NAMED_PAGES]) + ", …" * (len(found.unreliable) > _NAMED_PAGES)
        where = f"{'on' if paged else 'in'} {counted(len(found.unreliable), 'page' if paged else 'section')} ({pages})"
        lines.append(f"Some formulas {where} could not be read for certain, and are never made into questions.")
    return lines
