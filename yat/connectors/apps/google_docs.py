"""The `google_docs` connector: finds the sections in every tab of a document, without others' suggestions."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from pydantic import AliasPath, BaseModel, Field

from yat.connectors.base import CouldNotCheck, Findings, Query
from yat.connectors.drafts import DraftOutline, findings_of
from yat.connectors.http.api import Api, number_in
from yat.connectors.http.site import HttpResponse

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
    refusals: ClassVar = {
        400: "Google Docs cannot read that file. If it is a Word file, choose File > Save as Google Docs.",
        401: "Google Docs refused the token, which lasts about an hour. Put a new one in GOOGLE_DOCS_TOKEN.",
        403: "Google Docs refused access. Get GOOGLE_DOCS_TOKEN from an account that can open the document.",
        404: "Google Docs has no such document. Copy its address into env.toml again.",
    }

    def wait_asked(self, reply: HttpResponse, attempt: int) -> float | None:
        is_limit = reply.status == 429 or (reply.status == 403 and _RATE_LIMIT.search(reply.body))
        return number_in(reply, "retry-after", 2**attempt) if is_limit else None

    def refusal(self, reply: HttpResponse) -> CouldNotCheck:
        known = (CouldNotCheck(message) for reason, message in _REASONS.items() if reason in reply.body)
        return next(known, super().refusal(reply))


class Span(BaseModel):
    text_run: dict[str, object] = Field(default={}, alias="textRun")  # see Element
    text: str = Field(default="", validation_alias=AliasPath("textRun", "content"))


class Cell(BaseModel):
    content: "tuple[Element, ...]" = ()


class Row(BaseModel):
    cells: tuple[Cell, ...] = Field(default=(), alias="tableCells")


class Element(BaseModel):
    """A paragraph or a table. A table of contents is left unread, since it names sections that may be empty."""

    # A path through something that is no object finds nothing, so a broken reply would pass for an empty section.
    paragraph: dict[str, object] = {}
    table: dict[str, object] | None = None
    spans: tuple[Span, ...] = Field(default=(), validation_alias=AliasPath("paragraph", "elements"))
    style: str = Field(default="", validation_alias=AliasPath("paragraph", "paragraphStyle", "namedStyleType"))
    rows: tuple[Row, ...] = Field(default=(), validation_alias=AliasPath("table", "tableRows"))


class Tab(BaseModel):
    title: str = Field(default="", validation_alias=AliasPath("tabProperties", "title"))
    body: Cell = Field(validation_alias=AliasPath("documentTab", "body"))  # it has the same shape
    child_tabs: "tuple[Tab, ...]" = Field(default=(), alias="childTabs")


class Document(BaseModel):
    title: str = ""
    tabs: tuple[Tab, ...]
    revision_id: str = Field(default="", alias="revisionId")


def look(query: Query) -> Findings:
    target = _ADDRESS.fullmatch(query.target.strip()) or _ID.fullmatch(query.target.strip())
    if not target:
        raise CouldNotCheck("`google_docs` in env.toml names no document. Write the address at which you edit it.")
    with GoogleDocs() as api:
        path = f"/v1/documents/{target[1]}"
        document = api.get(Document, path, includeTabsContent="true", suggestionsViewMode="PREVIEW_WITHOUT_SUGGESTIONS")
    tabs = list(_with_children(document.tabs))
    drafts = [_draft(tab, tab.title if tabs[1:] else document.title) for tab in tabs]
    return findings_of(drafts, marker=document.revision_id)


def _with_children(tabs: Sequence[Tab]) -> Iterator[Tab]:
    for tab in tabs:
        yield tab
        yield from _with_children(tab.child_tabs)


def _draft(tab: Tab, name: str) -> DraftOutline:
    draft = DraftOutline(name)
    for element in tab.body.content:
        level = _LEVELS.get(element.style)
        if level is None:
            draft.write(_text(element))
        else:
            draft.start_section(_text(element), level)
    return draft


def _text(element: Element) -> str:
    if element.rows:
        cells = ([" ".join(" ".join(map(_text, cell.content)).split()) for cell in row.cells] for row in element.rows)
        return "\n".join(map(" | ".join, cells))
    return "".join(span.text for span in element.spans)
