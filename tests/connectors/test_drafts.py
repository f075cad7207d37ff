"""Drafts in Google Docs and in local files."""

import pytest
from pydantic import ValidationError

from tests.support import documents, pdfs
from tests.support.services import google_error, paragraph, tab, table
from yat.connectors.apps.google_docs import Element
from yat.connectors.base import CouldNotCheck, Item
from yat.connectors.placeholders import is_placeholder

REPORT = """# Costs and risks

## Method

### Survey

We asked ten shops.

## Costs

| Item | Price |
|---|---|
| Rent | 900 |

## Risks

TODO: write up the risks

<!-- flooding -->

## Outlook
"""
SECTIONS = (
    Item("Method", "We asked ten shops."),
    Item("Survey", "We asked ten shops."),
    Item("Costs", "Item | Price\nRent | 900"),
    Item("Risks", is_empty=True),
    Item("Outlook", is_empty=True),
)


@pytest.mark.parametrize("saved", [REPORT, "\ufeff" + REPORT.replace("\n", " \r\n")], ids=["clean", "windows"])
def test_a_heading_or_a_title_is_not_a_written_section(tmp_path, look, saved):
    (tmp_path / "report.md").write_bytes(saved.encode())
    findings = look("document", "report.md")
    assert (findings.summary, findings.items) == ("8 words in 5 sections, 2 of them empty.", SECTIONS)


def test_the_same_draft_in_google_docs_gives_the_same_sections(google, look):
    google.tabs = [
        tab(
            "Tab 1",
            paragraph("Costs and risks", "TITLE"),
            {"tableOfContents": {"content": [paragraph("Risks 3")]}},
            paragraph("Method", "HEADING_1"),
            paragraph("Survey", "HEADING_2"),
            paragraph("We asked ten shops."),
            paragraph("Costs", "HEADING_1"),
            paragraph("", "HEADING_1"),
            table(["Item", "Price"], ["Rent", "900"], ["", ""]),
            paragraph("Risks", "HEADING_1"),
            paragraph("[Your text]"),
            paragraph("Outlook", "HEADING_1"),
        )
    ]
    for target in ("doc-1_A", "https://docs.google.com/document/u/1/d/doc-1_A/edit?tab=t.0#heading=h.1"):
        assert look("google_docs", target).items == SECTIONS
    assert google.requests[0].query["suggestionsViewMode"] == "PREVIEW_WITHOUT_SUGGESTIONS"


def test_every_tab_is_read_however_it_is_nested(google, look):
    notes = tab("Notes", paragraph("Risks", "HEADING_1"), paragraph("Floods."))
    google.tabs = [tab("Plan", paragraph("Open in May."), children=[notes]), tab("Appendix")]
    assert look("google_docs", "doc-1_A").items == (
        Item("Plan", "Open in May."),
        Item("Notes: Risks", "Floods."),
        Item("Appendix", is_empty=True),
    )


@pytest.mark.parametrize("broken", [{"paragraph": "text"}, {"table": 3}, {"paragraph": {"elements": [{"textRun": 1}]}}])
def test_a_broken_paragraph_is_refused_and_not_read_as_empty(broken):
    with pytest.raises(ValidationError):
        Element.model_validate(broken)


def test_google_is_given_time_for_a_quota_and_its_other_reasons_name_their_fix(google, look, waits):
    google.tabs = [tab("Tab 1")]
    google.script = [google_error(429, "RESOURCE_EXHAUSTED"), google_error(403, "", "userRateLimitExceeded")]
    assert (look("google_docs", "doc-1_A").summary, waits) == ("0 words in 1 section, 1 of them empty.", [1, 2])
    for reason, fix in [("ACCESS_TOKEN_SCOPE_INSUFFICIENT", "documents.readonly"), ("SERVICE_DISABLED", "Enable it")]:
        google.script = [google_error(403, "PERMISSION_DENIED", reason)]
        with pytest.raises(CouldNotCheck, match=fix):
            look("google_docs", "doc-1_A")


def test_a_folder_gives_each_of_its_drafts_and_owns_up_to_what_it_could_not_read(tmp_path, look):
    drive = tmp_path / "drive"
    (drive / "week 2").mkdir(parents=True)
    body = documents.paragraph("Costs", "H1"), documents.paragraph("Rent is high.")
    documents.write_docx(drive / "week 2/plan.docx", *body)
    pdfs.write_pdf(drive / "essay.pdf", [[pdfs.at(72, 700, "Small shops are closing.")]])
    for name, content in [("blank.md", ""), ("old.odt", "x"), ("~$plan.docx", "x"), ("photo.png", "x"), ("a.mp3", "x")]:
        (drive / name).write_text(content)
    findings = look("document", "drive")
    assert findings.items == (
        Item("blank.md", is_empty=True),
        Item("essay.pdf", "Small shops are closing."),
        Item("week 2/plan.docx: Costs", "Rent is high."),
    )
    assert not findings.is_complete
    assert [note.partition(":")[0] for note in findings.notes] == ["old.odt was not read"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"torn", "a.docx was not read"),
        ("a.md", b"\0\x01\xff", r"Save it as UTF-8\.$"),
        ("a.md", b"word " * 500_000, "over the limit"),
        ("a.mp3", b"x", "a recording"),
    ],
    ids=["damaged", "encoding", "large", "recording"],
)
def test_a_draft_that_cannot_be_read_is_not_called_empty(tmp_path, look, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CouldNotCheck, match=cause):
        look("document", name)


def test_placeholders_are_told_from_writing_that_resembles_them():
    placeholders = [
        "TBD",
        "• todo: costs",
        "TODO add costs",
        "…",
        "[Insert chart]",
        "Write your answer here.",
        "TBD | TBD",
    ]
    writing = [
        "Todo apps are common.",
        "To do this, we asked.",
        "[1] Smith, 2020.",
        "900",
        "To-do lists help.",
        "Todo-Listen",
    ]
    assert [line for line in placeholders + writing if is_placeholder(line)] == placeholders
