"""Checks the sub-questions and claims that a model writes for a research report, and says why any were dropped."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pydantic import Field

from yat.extract.document import Page
from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase, quote
from yat.records.kinds import Frozen
from yat.rules.guard import reply_parts
from yat.rules.guard.violations import Rule, Violation
from yat.text.cleaning import one_line
from yat.text.patterns import regex
from yat.text.tokens import content_terms, shorten, words

Guard = Callable[[str], list[Violation]]

MAX_SUB_QUESTIONS = 4
MAX_CLAIMS = 16
EXCERPT_CHARS = 3000  # about a printed page
_MAX_CHARS = 600  # of a claim, a quote or a sub-question
_QUOTE_WORDS, _QUOTE_TERMS = 4, 2  # fewer are found on any page, and so show nothing
_GIVES_AWAY = ("reveals-answer", "writes-target", "summarises")
_ADDRESS = regex(r"(?:\b[a-z]{2,10}://|\bwww\.)[^\s)>\]]*[\w/]", re.IGNORECASE)
_SINGLE_QUOTED = regex(r"(?<!\w)['‘](\w.*?)['’](?!\w)")


class SubQuestion(Frozen):
    question: str = Field(min_length=1, max_length=_MAX_CHARS)
    search: str = Field(min_length=1, max_length=_MAX_CHARS)


class Outline(Frozen):
    sub_questions: list[SubQuestion] = Field(min_length=1, max_length=MAX_SUB_QUESTIONS)


class Claim(Frozen):
    sub_question: int
    text: str
    location: str = ""
    quote: str = ""


class Draft(Frozen):
    claims: list[Claim] = Field(max_length=MAX_CLAIMS)


@dataclass(frozen=True)
class VerifiedClaim:
    text: str
    location: str
    page_label: str
    quote: str  # the source's own sentences, so that a quote cannot leave out their "not"


@dataclass
class ReportSection:
    question: str
    search: str
    findings: list[VerifiedClaim] = field(default_factory=list)
    has_lost_claims: bool = False


@dataclass
class ResearchReport:
    """The faults are for the model, and may name a key. A learner is told only how many there were."""

    parts: list[ReportSection]
    unverified: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)
    blocked: list[tuple[str, Violation]] = field(default_factory=list)  # the model's words that broke a guard's rule

    @property
    def findings(self) -> list[VerifiedClaim]:
        return [finding for part in self.parts for finding in part.findings]

    @property
    def fault(self) -> str | None:
        return "\n".join([*self.unverified, *self.held_back]) or None

    def admits(self, name: str, text: str, quoted: str, page: str, guard: Guard) -> bool:
        """Whether the text may go in; if not, it notes why. The guard reads it after the report so far."""
        so_far = [line for part in self.parts for line in (part.question, *map(_said, part.findings))]
        if found := [v for v in guard("\n\n".join([*so_far, text, quoted])) if v.rule in _GIVES_AWAY]:
            self.held_back.append(f"{name}: {found[0].detail}")
        elif found := _unverified_in(text, page) + [v for v in guard(text) if v.rule == "time-spent"]:
            self.unverified.append(f"{name}: {found[0].detail}")
        self.blocked += ((text, violation) for violation in found)
        return not found


def outlined(outline: Outline, guard: Guard) -> ResearchReport:
    """A report with its sub-questions, and no findings yet."""
    report = ResearchReport([])
    for number, sub in enumerate(outline.sub_questions, start=1):
        question = one_line(sub.question)
        if question and report.admits(f"Sub-question {number}", question, "", "", guard):
            report.parts.append(ReportSection(question, sub.search))
    return report


def verified(draft: Draft, outline: ResearchReport, pages: Mapping[str, Page], guard: Guard) -> ResearchReport:
    """The report with the claims whose quotes are on `pages`. Each other claim is counted as a fault."""
    report = ResearchReport([ReportSection(part.question, part.search) for part in outline.parts])
    for number, claim in enumerate(draft.claims, start=1):
        name, text, where = f"Claim {number}", one_line(claim.text), claim.location.strip()
        if not 1 <= claim.sub_question <= len(report.parts):
            report.unverified.append(f"{name}: There is no sub-question {claim.sub_question}.")
            continue
        part = report.parts[claim.sub_question - 1]
        if fault := _fault_of_form(text, claim.quote):
            report.unverified.append(f"{name}: {fault}")
        elif invented := _invention(claim.quote, pages.get(where)):
            report.unverified.append(f"{name}: {invented.detail}")
            report.blocked.append((f"{text} “{one_line(claim.quote)}”", invented))
        else:
            page = pages[where]
            finding = VerifiedClaim(text, where, page.label, quote(page.text, claim.quote) or "")
            if report.admits(name, text, finding.quote, page.text, guard):
                part.findings.append(finding)
                continue
        part.has_lost_claims = True
    return report


def excerpt(text: str, snippet: str) -> str:
    """As much of a long page as a model is given: the part around what the search found."""
    found = find_phrase(text, snippet.rstrip("…")) if len(text) > EXCERPT_CHARS else None
    start = max(0, min(found[0] - EXCERPT_CHARS // 3, len(text) - EXCERPT_CHARS)) if found else 0
    return text[start : start + EXCERPT_CHARS]


def _said(finding: VerifiedClaim) -> str:
    return f"{finding.text}\n\n{finding.quote}"


def _fault_of_form(text: str, quoted: str) -> str | None:
    if not words(text) or max(len(text), len(quoted)) > _MAX_CHARS:
        return f"It needs a text and a quote, each of up to {_MAX_CHARS} characters."
    if len(words(quoted)) < _QUOTE_WORDS or len(set(content_terms(quoted))) < _QUOTE_TERMS:
        return "Its quote is too short to show anything."
    return None


def _invention(quoted: str, page: Page | None) -> Violation | None:
    if not page:
        return Violation("bad-citation", "Its location is not one of the pages that you were given.")
    if not find_phrase(page.text, quoted):
        return Violation("bad-quote", "Its quote is not at that location, word for word.")
    return None


def _unverified_in(text: str, page: str) -> list[Violation]:
    """What would read as a citation or a quotation must be words of the cited page. One word in quotes is a term."""
    cited = [
        match[0] for kind in (reply_parts.LOCATION, reply_parts.PAGE_LABEL, _ADDRESS) for match in kind.finditer(text)
    ]
    quoted = [m[m.lastindex or 0] for kind in (reply_parts.QUOTATION, _SINGLE_QUOTED) for m in kind.finditer(text)]
    phrases: dict[Rule, list[str]] = {"bad-citation": cited, "bad-quote": [q for q in quoted if len(words(q)) > 1]}
    return [
        Violation(rule, f"“{shorten(phrase, 80)}” cannot be verified. Leave citations and quotations out of the text.")
        for rule, among in phrases.items()
        for phrase in among
        if not find_phrase(page, phrase.strip(" .,;:!?")[:MAX_PHRASE_CHARS])
    ]
