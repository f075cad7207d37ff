"""No formula, form, address or saved file breaks the web app."""

import json
import re
from urllib.parse import quote

import pytest

from tests.fuzz.mutation import ODD, damaged_bytes, damaged_text, damaged_tree
from tests.support.books import COLONY
from tests.support.web import Visitor, foreign_parts
from yat.rules.grading.algebra.preview import preview
from yat.web.app import make_app
from yat.web.display import markup
from yat.web.display.mathml import typeset

TYPED = ["sqrt(x^2+1)/2 = -3.0e-8", "|x_1| <= log_2(n!) or x = ±2", r"[1, 3) \cup \{4\}", r"\frac{a}{b} C(5, 2)"]
LATEX = [
    r"\left(\frac{a_1}{\sqrt[3]{b}}\right)^2 \text{ m/s}",
    r"\begin{array}{c|c} 1 & \hat x \\ \hline 2 & 3 \end{array}",
]
REPLIES = ["# So\n\n1. *a* `b` $x^2$\n   > c\n\n| a | b |\n|-|-|\n| $$y$$ | <b> |\n\n```python\nx = '<'\n```"]
FIELDS = {
    **{
        "q": "sticky resin",
        "in": "bees",
        "page": "1",
        "point": "drone",
        "named": "drone",
        "day": "mon",
        "mark": "a male",
    },
    **{
        "at": "notes:s3",
        "near": "notes:s3",
        "place": "3",
        "cited": "0.1",
        "text": "x^2",
        "title": "Hive",
        "stem": "notes",
    },
    **{"date": "2027-04-01", "chapter": "1", "cap": "7.5", "question": "Who?", "answer": "drone", "message": "drone"},
    **{"what": "source", "name": "notes", "type": "gap", "period": "All time", "command": "/quiz", "act": "look"},
}
_SLOW = ("/operations", "/settings/export", "/starter")


@pytest.fixture
def visitor(reader):
    reader.chat(*COLONY, "swarm")
    opened = Visitor(reader.home)
    yield opened
    opened.site.close()


def test_whatever_is_typed_has_a_preview_or_none(fuzz):
    def check(text):
        assert (latex := preview(text)) is None or foreign_parts(typeset(latex)) == []

    fuzz.texts(1500, TYPED, check)


def test_any_formula_or_reply_is_drawn_with_our_own_tags(fuzz):
    def check(text):
        assert foreign_parts(typeset(text) + markup.markdown(text)) == []

    fuzz.texts(600, [*LATEX, *REPLIES], check)


def test_any_address_or_form_gets_a_page_or_a_refusal(fuzz, visitor):
    routes = [
        (method, route.path)
        for route in make_app(visitor.site).routes
        for method in sorted({"GET", "POST"}.intersection(getattr(route, "methods", ())))
        if not (method == "POST" and route.path in _SLOW)
    ]

    def make(chance):
        def value(sound):
            return chance.choice([sound, sound, chance.choice(ODD), damaged_text(chance, [sound])[:500]])

        method, path = chance.choice(routes)
        known = {"{env}": "bees", "{where}": "notes:s3"}
        path = re.sub(r"{.*?}", lambda found: known.get(found[0]) or quote(value("1"), safe=""), path)
        return method, path[1:], {name: value(sound)[:1000] for name, sound in FIELDS.items() if chance.random() < 0.8}

    def check(request):
        method, path, fields = request
        answer = visitor.client.request(method, path, **{"data" if method == "POST" else "params": fields})
        assert not (failure := re.search(".*failed unexpectedly.*", answer.text)), failure[0]
        assert answer.status_code < 500

    fuzz(400, make, check)


@pytest.mark.parametrize("name", ["bees.lesson.json", "bees.pages.json"])
def test_a_damaged_saved_screen_or_bookmark_does_not_keep_the_learner_out(fuzz, visitor, name):
    visitor.get("subjects/bees/book/notes:s3")
    visitor.post("subjects/bees/study/start")
    assert visitor.site.lesson_in("bees").wait(30)
    visitor.site.set_lessons_aside()
    path = visitor.site.home.web_screens / name
    sound = path.read_bytes()

    def make(chance):
        is_json = chance.random() < 0.8
        return json.dumps(damaged_tree(chance, json.loads(sound))).encode() if is_json else damaged_bytes(chance, sound)

    def check(content):
        visitor.site.set_lessons_aside()
        path.write_bytes(content)
        for address in ("", "subjects/bees/book", "subjects/bees/study"):
            answer = visitor.client.get(address)
            assert not (failure := re.search(".*failed unexpectedly.*", answer.text)), failure[0]
            assert answer.status_code == 200

    fuzz(60, make, check)
