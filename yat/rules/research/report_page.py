"""Words a research report, for the screen and as Markdown in which no text can become HTML, a link or an image."""

import re
from collections.abc import Sequence
from datetime import date

from yat.extract.document import cite
from yat.rules.research.claims import ReportSection, ResearchReport
from yat.text.patterns import regex

CAVEAT = (
    "A model wrote the claims. yat found each quote at its location, but whether a claim follows is yours to judge."
)

# Viewers turn a bare address into a link even if it is escaped, but never one that is set as code.
_ADDRESS_OR_MARKUP = regex(
    r"(?P<address>(?:\w{1,64}://|www\.|\w[\w.+-]{0,63}@\w)[^\s`<>]*)|[\\`*_\[\]<>&#|~$]|%(?=%)|=(?==)|^[-+=]|(?P<number>^\d+)[.)]",
    re.IGNORECASE,
)


def literal(text: str) -> str:
    """One line of Markdown that shows as this text."""

    def escaped(match: re.Match[str]) -> str:
        return f"`{match[0]}`" if match["address"] else f"{match['number'] or ''}\\{match[0][-1]}"

    return _ADDRESS_OR_MARKUP.sub(escaped, " ".join(text.split()))


def why_unanswered(part: ReportSection) -> str:
    if part.has_lost_claims:
        return "Unanswered: no claim on this passed the checks."
    return "Unanswered: nothing that was found in your sources answers this."


def tally(report: ResearchReport) -> str:
    """One line that counts the claims kept, and the claims or sub-questions left out."""
    kept = len(report.findings)
    counts = [f"{kept} claim{'s' * (kept != 1)} with a verified quote."]
    if report.unverified:
        counts.append(f"{len(report.unverified)} dropped as unverified.")
    if report.held_back:
        counts.append(f"{len(report.held_back)} held back, to leave you what is yours to work out.")
    return " ".join(counts)


def markdown(question: str, report: ResearchReport, day: date, model: str, versions: Sequence[str]) -> str:
    blocks = [f"# {literal(question)}", literal(f"Researched on {day} with {model}. {CAVEAT}")]
    for part in report.parts:
        blocks.append(f"## {literal(part.question)}")
        for finding in part.findings:
            source = literal(cite(finding.location, finding.page_label))
            blocks += [literal(finding.text), f"{_block_quote(finding.quote)}\n>\n> — {source}"]
        blocks += [why_unanswered(part)] * (not part.findings)
    quoted = ", ".join(f"`{version}`" for version in versions)
    return "\n\n".join([*blocks, "---", tally(report), f"Versions quoted: {quoted}"]) + "\n"


def _block_quote(text: str) -> str:
    """A listing or a table keeps its lines, as indented code."""
    paragraphs = [paragraph.splitlines() for paragraph in text.split("\n\n") if paragraph.strip()]
    return "\n>\n".join(
        f"> {literal(lines[0])}" if len(lines) == 1 else "\n".join(f">     {line}" for line in lines)
        for lines in paragraphs
    )
