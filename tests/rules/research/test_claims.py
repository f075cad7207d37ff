"""What may stand in a research report, and how it is written down."""

from datetime import date
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from yat.extract.document import Block, Page
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.rules.research.claims import (
    EXCERPT_CHARS,
    Claim,
    Draft,
    Outline,
    ReportSection,
    ResearchReport,
    SubQuestion,
    VerifiedClaim,
    excerpt,
    outlined,
    verified,
)
from yat.rules.research.report_page import literal, markdown

TEXT = "A drone is a male bee. It is not true that workers sleep all winter. They form the “winter cluster” instead."
PAGES = {"hive:p7": Page(7, "3", [Block(kind="prose", text=TEXT)])}
SOUND = {"sub_question": 1, "text": "Bees huddle.", "location": "hive:p7", "quote": 'form the "winter cluster"'}


def check(*changes, **guard_context):
    draft = Draft(claims=[Claim(**SOUND | change) for change in changes])
    return verified(
        draft,
        ResearchReport([ReportSection("Why?", "")]),
        PAGES,
        partial(violations, context=GuardContext(**guard_context)),
    )


def test_a_finding_shows_the_sources_whole_sentence_and_its_printed_page():
    (finding,) = check({"quote": "WORKERS sleep all winter"}).findings
    assert (finding.quote, finding.page_label) == ("It is not true that workers sleep all winter.", "3")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"location": "hive:p8"}, "not one of the pages"),
        ({"location": ""}, "not one of the pages"),
        ({"quote": "workers sleep all summer"}, "not at that location"),
        ({"quote": "A drone is … all winter"}, "not at that location"),
        ({"quote": "winter cluster"}, "too short"),
        ({"quote": "It is not true that"}, "too short"),
        ({"quote": "winter " * 400}, "up to 600"),
        ({"text": " "}, "needs a text"),
        ({"sub_question": 0}, "no sub-question"),
        ({"sub_question": 2}, "no sub-question"),
        ({"text": "They huddle (hive:p9)."}, "cannot be verified"),
        ({"text": "They huddle, see p. 12."}, "cannot be verified"),
        ({"text": "They huddle, see https://example.org/bees."}, "cannot be verified"),
        ({"text": "The author calls it “a warm ball”."}, "cannot be verified"),
        ({"text": "The author calls it 'a warm ball'."}, "cannot be verified"),
        ({"text": "You have spent 3 hours on this."}, "time spent"),
    ],
)
def test_a_claim_that_cannot_be_verified_is_dropped_and_the_rest_stand(change, fault):
    report = check(change, {})
    assert [finding.text for finding in report.findings] == ["Bees huddle."]
    assert len(report.unverified) == 1 and fault in report.fault and report.fault.startswith("Claim 1")


@pytest.mark.parametrize("text", ["It is the “winter cluster”.", 'A "huddle" forms.', "The bees' ball isn't cold."])
def test_a_claim_may_name_a_term_and_repeat_its_page(text):
    assert check({"text": text}).fault is None


@pytest.mark.parametrize("change", [{"text": "Drones huddle."}, {"quote": "is a male bee"}])
def test_a_key_is_held_back_from_a_claim_and_from_the_sentence_around_its_quote(change):
    report = check(change, keys=["drone"])
    assert not report.findings and len(report.held_back) == 1 and report.parts[0].has_lost_claims


def test_an_idea_cannot_be_given_in_two_halves():
    idea = "The colony survives frost because shivering muscles release heat."
    question, half = (
        ReportSection("Why does the colony survive frost?", ""),
        {"text": "Shivering muscles release heat."},
    )
    guard = partial(violations, context=GuardContext(targets=[idea]))
    assert not guard(question.question) and not guard(half["text"])
    assert verified(Draft(claims=[Claim(**SOUND | half)]), ResearchReport([question]), PAGES, guard).held_back


def test_a_sub_question_is_held_to_the_same_rules():
    asked = ["What is a drone?", "What does page 4 say?", "Who\nworks?"]
    outline = Outline(sub_questions=[SubQuestion(question=question, search="drone") for question in asked])
    report = outlined(outline, partial(violations, context=GuardContext(keys=["drone"])))
    assert [part.question for part in report.parts] == ["Who works?"]
    assert (len(report.held_back), len(report.unverified)) == (1, 1)


@pytest.mark.parametrize(("before", "after"), [(0, 900), (450, 450), (900, 0), (3, 3)])
def test_a_long_section_is_cut_around_what_was_found(before, after):
    given = excerpt("Bees hum. " * before + "The queen pipes at dawn. " + "Bees hum. " * after, "The queen pipes at…")
    assert "The queen pipes at dawn." in given and len(given) <= EXCERPT_CHARS


PIECES = ["<img src=x>", "![a](b)", "[a]", "[a]: b", "https://example.org/a_b", "a@b.org", "&lt;", "1.", "```", "word"]
MARKUP = st.lists(st.sampled_from([*PIECES, *"\\`*_<>#-=+|~! \n\t", "\n\n"]), max_size=12).map("".join)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(MARKUP.filter(str.strip))
def test_any_text_reads_in_markdown_as_it_was_written(text):
    opening, inline, _ = PARSER.parse(literal(text))
    assert opening.type == "paragraph_open" and {child.type for child in inline.children} <= {"text", "code_inline"}
    assert "".join(child.content for child in inline.children) == " ".join(text.split())
    assert not any("https://example" in child.content for child in inline.children if child.type == "text")


@given(MARKUP, MARKUP, MARKUP)
def test_no_text_becomes_html_a_link_or_an_image_in_a_report(question, claim, quote):
    report = ResearchReport([ReportSection(question, "", [VerifiedClaim(claim, "hive:p7", "3", quote)])])
    html = PARSER.render(markdown(question, report, date(2027, 3, 1), "model", ["hive@1a2b3c4d"]))
    assert "<img" not in html and "<a " not in html and "<p>— p. 3 (hive:p7)</p>" in html
