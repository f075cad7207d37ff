"""A Google document as it stands: every tab, without the suggestions that others have made."""

import re
from collections.abc import Iterator, Sequence
from types import MappingProxyType

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from yat.connectors.base import CouldNotCheck, Findings, Query
from yat.connectors.drafts import Draft, findings_of
from yat.connectors.http.api import Api, number_in
from yat.connectors.http.site import Reply

_ADDRESS = re.compile(r"(?:https?://)?docs\.google\.com/document/(?:u/\d+/)?d/(?!e/)([\w-]+).*", re.A | re.I)
_ID = re.compile(r"([\w-]+)", re.ASCII)
_LEVELS = {"TITLE": 0} | {f"HEADING_{level}": level for level in range(1, 7)}
_RATE_LIMIT = re.compile(rb"(?i)rate_?limit_?exceeded")
_SCOPE = "https://www.googleapis.com/auth/documents.readonly"
_REASONS = {
    b"ACCESS_TOKEN_SCOPE_INSUFFICIENT": f"GOOGLE_DOCS_TOKEN may not read documents. Get one with the scope {_SCOPE}.",
    b"SERVICE_DISABLED": "The Google Docs API is off in the project that issued the token. Enable it there.",
}


class GoogleDocs(Api):
    name = "Google Docs"
    url = "https://docs.googleapis.com"
    url_variable = "YAT_GOOGLE_DOCS_URL"
    token_variables = ("GOOGLE_DOCS_TOKEN",)
    refusals = MappingProxyType(
        {
            400: "Google Docs cannot read that file. If it is a Word file, choose File > Save as Google Docs.",
            401: "Google Docs refused the token, which lasts about an hour. Put a new one in GOOGLE_DOCS_TOKEN.",
            403: "Google Docs refused access. Get GOOGLE_DOCS_TOKEN from an account that can open the document.",
            404: "Google Docs has no such document. Copy its address into env.toml again.",
        }
    )

    def wait_asked(self, reply: Reply, attempt: int) -> float | None:
        is_limit = reply.status == 429 or (reply.status == 403 and _RATE_LIMIT.search(reply.body))
        return number_in(reply, "retry-after", 2**attempt) if is_limit else None

    def refusal(self, reply: Reply) -> CouldNotCheck:
        known = (CouldNotCheck(message) for reason, message in _REASONS.items() if reason in reply.body)
        return next(known, super().refusal(reply))


class Resource(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class TextRun(Resource):
    content: str = ""


class Span(Resource):
    text_run: TextRun = TextRun()


class Style(Resource):
    named_style_type: str = ""


class Paragraph(Resource):
    elements: tuple[Span, ...] = ()
    paragraph_style: Style = Style()


class Body(Resource):
    """Of a tab, or of a table's cell."""

    content: "tuple[Element, ...]" = ()


class Row(Resource):
    table_cells: tuple[Body, ...] = ()


class Table(Resource):
    table_rows: tuple[Row, ...] = ()


class Element(Resource):
    """A table of contents is one too, and is left unread: it names sections that may be empty."""

    paragraph: Paragraph = Paragraph()
    table: Table | None = None


class TabContent(Resource):
    body: Body


class Titled(Resource):
    title: str = ""


class Tab(Resource):
    tab_properties: Titled = Titled()
    document_tab: TabContent
    child_tabs: "tuple[Tab, ...]" = ()


class Document(Titled):
    tabs: tuple[Tab, ...]
    revision_id: str = ""


def look(query: Query) -> Findings:
    target = _ADDRESS.fullmatch(query.target.strip()) or _ID.fullmatch(query.target.strip())
    if not target:
        raise CouldNotCheck("`google_docs` in env.toml names no document. Write the address at which you edit it.")
    with GoogleDocs() as api:
        path = f"/v1/documents/{target[1]}"
        document = api.get(Document, path, includeTabsContent="true", suggestionsViewMode="PREVIEW_WITHOUT_SUGGESTIONS")
    tabs = list(_with_children(document.tabs))
    drafts = [_draft(tab, tab.tab_properties.title if tabs[1:] else document.title) for tab in tabs]
    return findings_of(drafts, marker=document.revision_id)


def _with_children(tabs: Sequence[Tab]) -> Iterator[Tab]:
    for tab in tabs:
        yield tab
        yield from _with_children(tab.child_tabs)


def _draft(tab: Tab, name: str) -> Draft:
    draft = Draft(name)
    for element in tab.document_tab.body.content:
        level = _LEVELS.get(element.paragraph.paragraph_style.named_style_type)
        if level is None:
            draft.write(_text(element))
        else:
            draft.start_section(_text(element), level)
    return draft


def _text(element: Element) -> str:
    if element.table:
        return "\n".join(" | ".join(map(_cell_text, row.table_cells)) for row in element.table.table_rows)
    return "".join(span.text_run.content for span in element.paragraph.elements)


def _cell_text(cell: Body) -> str:
    return " ".join(" ".join(map(_text, cell.content)).split())
