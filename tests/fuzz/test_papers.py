"""Any list of questions or answers, and any fetched page, gives a sound result or a message."""

import httpx2

from tests.fuzz.mutation import damaged_text
from tests.fuzz.test_sources import PAGE
from yat.connectors.http.site import HttpResponse
from yat.extract.papers.answer_files import PaperFile, answers_for
from yat.extract.papers.reader import read_by_name
from yat.extract.readers import extract
from yat.rules.papers.names import paper_named
from yat.rules.papers.questions import PaperQuestion
from yat.sources.links.pages import copy_of_page

PAPER = """# Exam 2019\n\n1. Answer all questions.\n2. Use ink.\n\n## Section A\n
**1** (a) (i) Why? [2]\n\n........\n\n1 (b) How? Q2. Which? A one B two C three D four\n\n[Turn over\n\n## Part B\n
Questions 1 and 2 use $x$.\n\nQuestion 1 (3 marks)\n\nFind x.\n\nSolution: 4\n\nQuestion 2: Who?\n\nEND OF PAPER\n
# Answers\n\n| Question | Answer | Marks |\n|-|-|-|\n| 1(a) | so | 2 |\n| 2 | B | 1 |\n\n1. B 2. C\n"""
TERSE = """# Sheet 1\n\n1. Why?\n\n   <details><summary>Reveal</summary>so</details>
2. Which?\n\n| A | x |\n|-|-|\n| B | y |\n
Answers: 1. 0.5 (accept -0.5; do not accept 2) 2. B"""
BARE = "1 12\n2 5\n3 x = 2"


def as_bytes(text):
    return text.encode(errors="replace") if isinstance(text, str) else text


def test_papers_and_their_keys(fuzz, tmp_path):
    def read(text):
        (path := tmp_path / "paper.md").write_bytes(as_bytes(text))
        paper, key = extract(path), extract(path)
        read_by_name(paper, "exam")
        read_by_name(key, "exam-answers")
        if paper.paper == "questions":
            files = [PaperFile("exam", paper.cover, paper.exercises)]
            list(answers_for(files, [PaperFile("exam-answers", key.cover, answers=key.loose_answers)]))
            for exercise in paper.exercises:
                assert PaperQuestion("exam", "", False, exercise, None, True, False).question().prompt

    fuzz(200, lambda chance: damaged_text(chance, [PAPER, TERSE, BARE]), read)


def test_names_of_papers(fuzz):
    names = ["question 3 in section B of the 2019 paper", "sheet 2 q4"]
    fuzz(200, lambda chance: damaged_text(chance, names), lambda text: paper_named(str(text), {"sheet2": "2019"}))


def test_fetched_pages(fuzz):
    def copy(page):
        reply = HttpResponse(httpx2.URL("http://a.test/"), 200, httpx2.Headers(), as_bytes(page), None, None, None)
        assert "<script" not in copy_of_page(reply, None, xhtml=False)[0]

    fuzz(200, lambda chance: damaged_text(chance, [PAGE]), copy)
