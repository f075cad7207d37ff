"""What a learner says, and what a model replies."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydot.dot_parser import GraphParser

from tests.fuzz.mutation import SCALE, damaged_text, damaged_tree
from tests.support.books import NOTES
from tests.support.projects import MEETING
from yat.extract.document import Block, Page, location, parse_location, pinned, seconds_of, timestamp
from yat.extract.quotes import find_phrase
from yat.rules.forms.keys import grade
from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import releasable, violations
from yat.rules.messages import intent
from yat.rules.project.meetings import agreed_in, ruled_out
from yat.rules.research.charts import chart_diagram, chart_spec
from yat.rules.research.graphs import checked_graph
from yat.text.cleaning import clean
from yat.text.tokens import sentence_spans
from yat.tutor.commands.table import COMMANDS
from yat.warehouse.library import MAX_QUERY_CHARS
from yat.warehouse.search.query import parse_query

ANSWERS = ["I think it's -1,250.5 °C", "two hundred and five out of 3/4", "1½ or 10²%", "not the drone", "xs[1:] == []"]
REPLY = 'On p. 3 (notes:s1) it says "It has no sting". So 2 + 2 = 4.\n```sh\n$ git add .\n```\nUse Postgres? 5 minutes.'
CHART = {
    "data": {"values": [{"bee": "queen", "days": 16}, {"bee": "drone", "days": 24.5}]},
    "mark": {"type": "bar", "point": True},
    "encoding": {"x": {"field": "bee", "sort": ["a"]}, "y": {"field": "days", "type": "quantitative", "axis": {}}},
}
DOT = (
    'digraph { rankdir=LR; node [shape=box]; a -> {b c} [label="x \\"y\\"\\n"]; subgraph cluster_a { label=A; "d e" } }'
)
ARGUMENTS = ["1", "1 2", "drone", "s3", "notes:s3", "show drone", "why 1", "accept 1", "3 The colony", "add A", "1:05"]


def test_locations(fuzz):
    def check(text):
        parts = parse_location(text)
        assert parse_location(location(*parts)) == parts
        assert parse_location(pinned(text, "ab" * 32))[1:] == parts[1:]

    fuzz.texts(1000, ["notes:s2", " Bücher@1a2b3c4d:P14"], check)


@settings(max_examples=100 * SCALE)
@given(st.integers(0, 3_000_000), st.integers(-(10**12), 10**12), st.integers(1, 10**6))
def test_times_and_numbers_read_back(seconds, top, bottom):
    assert seconds_of(timestamp(seconds)) == seconds
    assert [number.value for number in numbers_in(plain(f"It is {top:,}/{bottom}."))] == [Fraction(top, bottom)]


def test_numbers(fuzz):
    def check(text):
        edges = [edge for number in numbers_in(plain(text)) for edge in (number.start, number.end)]
        assert edges == sorted(edges)

    fuzz.texts(1000, ANSWERS, check)


def test_an_answer_that_is_the_key_is_never_wrong(fuzz):
    def check(given):
        answer, key = (clean(text).strip()[:2000] or "wax" for text in given)
        grade(answer, [key], "Which is it?")
        assert grade(key, [key]) != "wrong"

    fuzz(500, lambda chance: (damaged_text(chance, ANSWERS), damaged_text(chance, ANSWERS)), check)


def test_intents(fuzz):
    def check(text):
        intent.classify(text, None), intent.stated_preference(text, None), intent.search_words(text)
        assert (intent.chosen_numbers(text, 3) or set()) <= {1, 2, 3}

    fuzz.texts(800, ["1, 2 and 3", "1-3", "all", "what is a drone?", "I prefer short replies", "yes"], check)


def test_search_queries_and_quotes(fuzz):
    def check(text):
        query = parse_query(text[:MAX_QUERY_CHARS], ["english"])
        assert all(0 <= place < len(query.terms) for place in query.order)
        page = clean(f"Wax is white. {text[:2000]} It melts.")
        for start, end in [*sentence_spans(page), find_phrase(page, text[:2000]) or (0, 1)]:
            assert 0 <= start < end <= len(page)

    fuzz.texts(300, ["what is a “waggle dance”?", "str.split() std::vec ==", "蜂群 是什么", "Straße ﬁn"], check)


def test_the_guard(fuzz):
    page = Page(1, "3", [Block("prose", NOTES)])
    guard_context = GuardContext(
        keys=("drone", "4"),
        targets=("xs = [x for x in ys]",),
        project=True,
        page=lambda where: page if where == "notes:s1" else None,
        near=("notes:s1",),
        labelled=lambda label: None,
        ruled_out=ruled_out(list(agreed_in(MEETING, "notes.md"))),
    )

    def check(reply):
        violations(reply, guard_context)
        assert 0 <= releasable(reply) <= len(reply)

    fuzz.texts(200, [REPLY], check)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")
def test_a_graph_that_passed_is_written_as_valid_dot(fuzz):
    def check(spec):
        diagram = checked_graph("Bees", spec)
        assert len(GraphParser.parser.parse_string(diagram.spec, parse_all=True)) == 1
        assert "\x1b" not in diagram.spec + diagram.text

    fuzz.texts(60, [DOT], check)


def test_a_chart_that_passed_passes_again_as_yat_wrote_it(fuzz):
    def check(text):
        diagram = chart_diagram(chart_spec("Bees", text))
        written = json.loads(diagram.spec.encode())
        del written["config"]
        assert chart_diagram(chart_spec("Bees", json.dumps(written))).rows == diagram.rows

    fuzz(800, lambda chance: json.dumps(damaged_tree(chance, CHART)), check)
    fuzz.texts(300, [json.dumps(CHART)], check)


def test_chat_commands(fuzz, reader):
    """Whole lessons. The learner's own check refuses any "failed unexpectedly", and every turn must end."""
    names = [name for name in COMMANDS if name not in ("quit", "wrap")]

    def lesson(chance):
        def argument():
            return chance.choice([chance.choice(ARGUMENTS), damaged_text(chance, ARGUMENTS), "²", "9" * 4400])

        lines = [f"/{name} {argument()}" for name in chance.sample(names, len(names))]
        return [line for command in lines for line in (command, *[argument()] * (chance.random() < 0.3))]

    fuzz(3, lesson, lambda lines: reader.chat(*lines))
    reader.add_notes("Publishes the warehouse.", "new.txt")
    assert reader.sql("FROM quarantine") == []
