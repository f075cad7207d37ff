"""Asks review questions on one notebook page, and compiles all the pages into one book."""

from hashlib import sha256
from pathlib import Path

from pydantic import Field

from yat.errors import YatError
from yat.home.paths import replacing
from yat.model.request import ModelError
from yat.records.kinds import Frozen, Question
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.rules.mastery import question_bank
from yat.rules.mastery.hidden_keys import HIDDEN, hidden_terms
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.memory import notebook_pages
from yat.study.drafting.question_citations import with_citation
from yat.study.memory.notebook import Notebook
from yat.study.model_calls.structured import structured
from yat.text.tokens import content_terms, sentences

_MARK = "<!-- Compiled by yat, which replaces this file each time. Edit the pages in notebook/."


class Review(Frozen):
    questions: list[str] = Field(min_length=1, max_length=4)


def review(notebook: Notebook, status: PointStatus) -> list[str]:
    """Questions only: whatever changes on the page, the learner writes."""
    study, note = notebook.study, notebook.need_latest(status)
    gate = with_citation(study.course, status.point, question_bank.explanation(status.point))

    def fault_in(reply: Review) -> str | None:
        if not all(sentence.endswith(("?", "？")) for text in reply.questions for sentence in sentences(text) or [""]):
            return "a sentence is not a question"
        found = violations("\n".join(reply.questions), GuardContext(targets=form_of(gate).targets()))
        return found[0].rule if found else None

    if study.client:
        task = {"point": status.point.title, "ideas": [idea.model_dump() for idea in gate.ideas], "note": note.text}
        try:
            return structured(study, "notebook-review", task, Review, fault_in).questions
        except ModelError as error:
            study.notices.append(f"{error} These questions come from rules.")
    return _by_rules(notebook, status, gate, note.text)


def _by_rules(notebook: Notebook, status: PointStatus, gate: Question, text: str) -> list[str]:
    said = set(content_terms(text))
    faint = [idea for idea in gate.ideas if len(said & set(content_terms(idea.says))) < 2]
    required = [notebook.study.mastery[name].point.title for name in status.requires]
    return [
        *(f"Where does your note cover {idea.about}?" for idea in faint),
        *(f"How does this rest on “{title}”?" for title in required if not said & set(content_terms(title))),
        "What is the smallest example of it, and would a reader find one in your note?",
        "When does it not hold, or what is it easily mistaken for?",
    ]


def compile_book(notebook: Notebook, target: Path | None) -> dict[str, object]:
    """Writes the notes as one file, in roadmap order. A point with no note is marked as a gap."""
    study = notebook.study
    if study.learner.as_of and not target:
        raise YatError("A book of an earlier day needs a file of its own. Name one with --out.")
    target = target or study.env.folder / "book.md"
    if target.exists() and not target.read_bytes().startswith(_MARK.encode()):
        raise YatError(f"{target} exists, and yat did not write it. Move it, or name another file with --out.")
    if target.exists() and _is_edited(target.read_text(encoding="utf-8", errors="replace")):
        raise YatError(f"You have edited {target} since yat wrote it. Move it, or name another file with --out.")
    if notebook.folder.resolve() in target.resolve().parents:
        raise YatError(f"The book cannot go among the pages in {notebook.folder}. Name another file with --out.")
    parts, written, gaps = [f"# {notebook_pages.one_line(study.env.spec.title)}"], 0, 0
    hidden = hidden_terms(study.mastery, study.today)
    for step in study.course.steps:
        parts.append(f"## {notebook_pages.one_line(step.title) or 'Other points'}")
        parts += ["*Gap: not studied yet.*"] * (not step.points)
        for point in step.points:
            status = study.mastery[point.id]
            is_hidden = point.id in hidden and not notebook.latest(status)
            parts.append(f"### {HIDDEN if is_hidden else notebook_pages.one_line(point.title)}")
            state = status.standing.state + ", self-assessed" * status.standing.self_assessed
            if note := notebook.latest(status):
                text = notebook_pages.as_markdown(note.text, headings=note.origin == "hand")
                parts += [text, f"*{note.day} · {state}*"]
                written += 1
            else:
                parts.append(f"*Gap: nothing in your words yet ({state}).*")
                gaps += 1
    with replacing(target) as scratch:
        text = "\n\n".join(parts)
        scratch.write_text(f"{_MARK} {_checksum(text)} -->\n\n{text}\n", encoding="utf-8")
    return {"path": str(target), "written": written, "gaps": gaps}


def _checksum(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def _is_edited(book: str) -> bool:
    """Whether the text no longer matches its checksum. A book with no checksum counts as unedited."""
    mark, _, text = book.removeprefix(_MARK).partition("-->")
    return mark.strip() not in ("", _checksum(text))
