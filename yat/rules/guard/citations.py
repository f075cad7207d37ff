"""Finds the citations and quotes in a model's reply that are not really in the learner's sources."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from yat.extract.document import Page
from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.rules.guard import reply_parts
from yat.rules.guard.context import GuardContext
from yat.text.page_spans import spans_page
from yat.text.patterns import regex
from yat.text.tokens import UNSPACED, shorten, words

Pages = Callable[[str], Page | None]

_QUOTE_WORDS = 4  # fewer, in quotation marks, are a term or a manner of speaking
_OMISSION = regex(r"\.\.\.|…|_{2,}|\[[^\[\]]{0,40}\]")
_ATTRIBUTED = regex(r"\b(?:book|text|source|author|passage|page|chapter|section|notes)\b", re.IGNORECASE)
_INVENTED = regex(r"\b(?:yourself|like|such as|example|imagine|suppose|string|try|prints?)\b", re.IGNORECASE)
_REPORTED = regex(r"\b(?:says|said|states?|writes|wrote|reads|puts it|according to|quot\w+)\b", re.IGNORECASE)
# A sentence that is shown as a specimen of the language: by what leads up to it, or by what is said of it.
_SPECIMEN = regex(
    r"\b(?:sentence|phrase|take|consider|compare|translate|look at|say|in|with|versus|vs)\W*$"
    r"|\b(?:translate|compare)\b",
    re.IGNORECASE,
)
_GLOSSED = regex(r"[\W_]{1,4}(?:means?|translates?|literally|is literally|in English)\b", re.IGNORECASE)
_PAIRED = regex(r"[ ,]*[(\[]?`?")  # between the two halves of "p. 110 (py4e:p122)"


@dataclass(frozen=True)
class _Citation:
    start: int
    page: Page | None
    problem: str = ""


def bad_citations(reply: str, context: GuardContext, pages: Pages) -> list[str]:
    return [citation.problem for citation in _citations(reply, context, pages) if citation.problem]


def bad_quotes(reply: str, context: GuardContext, pages: Pages) -> Iterator[str]:
    quotes = [(start, quote) for start, quote in _quotes(reply) if len(words(quote)) >= _QUOTE_WORDS]
    if not quotes:
        return
    starts = reply_parts.sentence_starts(reply)
    cited: dict[int, list[str]] = {}
    for citation in _citations(reply, context, pages):
        if citation.page:
            cited.setdefault(reply_parts.sentence_at(starts, citation.start), []).append(citation.page.text)
    in_view = [page.text for page in map(pages, context.near) if page]
    in_view += {text for texts in cited.values() for text in texts}
    for start, quote in quotes:
        sentence = reply_parts.sentence_at(starts, start)
        lead = reply[max(starts[sentence], start - 200) : start]
        if sentence in cited:
            texts = cited[sentence] + (context.said_by("learner") if "you" in words(lead) else [])
        elif _ATTRIBUTED.search(lead) or (in_view and not _is_an_example(reply, start, quote, lead)):
            texts = in_view + [text for _, text in context.history]
        else:
            continue
        if not any(_is_in(text, quote) for text in set(texts)):
            where = "on the page that it cites" if sentence in cited else "on the pages in view"
            yield f"The quote “{shorten(quote, 120)}” is not {where}."


def _is_an_example(reply: str, start: int, quote: str, lead: str) -> bool:
    """Whether the quote is the tutor's own example, which it does not pass off as a source's words."""
    if _INVENTED.search(lead):
        return True
    if not words(lead) and (before := reply[:start].rstrip()).endswith(":"):  # it is set on a line of its own
        lead = before[-200:].rpartition("\n")[2]
    after = reply[start + len(quote) + 1 :].partition("\n")[0]
    rest = re.match(r"[^.!?]*[.!?]?", after)
    around = lead + (rest[0] if rest else "")
    if _ATTRIBUTED.search(around) or _REPORTED.search(around):
        return False
    return bool(_SPECIMEN.search(lead) or _INVENTED.search(lead) or _GLOSSED.match(after) or around.endswith("?"))


def _citations(reply: str, context: GuardContext, pages: Pages) -> Iterator[_Citation]:
    # A location may be set as code, but `text[a:p1]` is none.
    prose = reply_parts.INLINE_CODE.sub(
        lambda span: span[0] if reply_parts.LOCATION.fullmatch(span["code"]) else " " * len(span[0]),
        reply_parts.blanked(reply_parts.FENCE, reply),
    )
    located = {}
    for match in reply_parts.LOCATION.finditer(prose):
        # Scripts without spaces run straight into the stem.
        page = pages(match[0]) or pages(re.sub(f"^.*[{UNSPACED}](?=.+:)", "", match[0]))
        located[match.start()] = page
        yield _Citation(match.start(), page, "" if page else f"There is no {match[0]} in the sources.")
    spoken = {match[0].casefold() for _, text in context.history for match in reply_parts.PAGE_LABEL.finditer(text)}
    for match in reply_parts.PAGE_LABEL.finditer(prose):
        gap = _PAIRED.match(prose, match.end())
        if gap and gap.end() in located:
            page = located[gap.end()]
            if (
                page
                and page.label not in (match["label"], match["last"])
                and not spans_page(page.label, match["label"])
            ):
                yield _Citation(match.start(), None, f"The location after “{match[0]}” is printed as {page.label}.")
        elif context.labelled:
            for label in filter(None, (match["label"], match["last"])):
                if where := context.labelled(label):
                    yield _Citation(match.start(), pages(where))
                elif match[0].casefold() not in spoken:  # a word problem may have pages of its own
                    yield _Citation(match.start(), None, f"There is no page {label} in the sources.")


def _quotes(reply: str) -> Iterator[tuple[int, str]]:
    prose = reply_parts.without_code(reply)
    for match in reply_parts.QUOTATION.finditer(prose):
        start, end = match.span(match.lastindex or 0)
        if end < match.end():  # it is closed
            yield match.start(), reply[start:end]
    for match in reply_parts.BLOCK_QUOTE.finditer(prose):
        if not reply_parts.QUOTATION.search(match[0]):
            text = re.sub(r"(?m)^ *> ?", "", reply[match.start() : match.end()])
            yield match.start(), reply_parts.PAGE_LABEL.sub("…", reply_parts.LOCATION.sub("…", text))


def _is_in(text: str, quote: str) -> bool:
    """A quote may leave words out, add emphasis, and end in the punctuation of the sentence around it."""
    for part in _OMISSION.split(quote):
        phrase = part.strip(" \n.,;:!?()—–-。，")[:MAX_PHRASE_CHARS]
        if not words(phrase):
            continue
        found = find_phrase(text, phrase) or find_phrase(text, phrase.replace("*", ""))
        if not found:
            return False
        text = text[found[1] :]
    return True
