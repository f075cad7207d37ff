"""Questions on the reasons, events and claims of a text that defines nothing, such as an essay or a story."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.document import Page
from yat.home.env.point_map import WrittenIdea
from yat.rules.drafting.definitions import unbulleted
from yat.rules.drafting.main_ideas import CHATTER
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.term_questions import APPARATUS
from yat.text.patterns import regex
from yat.text.tokens import content_terms, sentences, words

_PASSAGES_TO_A_QUESTION = 3
_MOST = 12  # to a chapter
_CLAUSE = r"[^,;:\"“”()]"
_REASON = regex(r"(?P<cue>[A-Z][^;:\"“”()]{20,140}?),? (?:because|so that|in order to|, for) (?P<rest>.{15,})")
_REASON_FIRST = regex(rf"(?:Because|Since) (?P<rest>{_CLAUSE}{{15,}}), (?P<cue>[^;:\"“”()]{{20,200}})\.")
_EVENT = regex(
    r"(?:(?:But|And|So|Now),? )?(?P<when>[Ww]hen|[Aa]fter"
    rf"|[Aa]s soon as|[Ii]f) (?P<cue>{_CLAUSE}{{15,120}}), (?P<rest>.{{25,}})"
)
_CLAIM = regex(
    rf"(?P<cue>(?:The|An?|Every|All|No) {_CLAUSE}{{8,50}}?) (?:is|are|must|should|ought to|cannot|depends?) "
    r"(?P<rest>[^\d]{30,})$"
)
_SPEECH = regex(r"[\"“](?P<words>[^\"“”]{20,200}\?)[\"”][^\"“”]*$")
# Words that mean nothing once the sentence stands alone.
_LEANS = regex(
    r"\b(?:I|me|my|thou|thy|this|these|those|such|here|there|then|also|too|other|same|latter|former|above|following"
    r"|first|final|not only|thus|however|therefore|we|it has|the (?:book|question))\b"
    r"|^(?:it|its|that|but|and|so|yet|for|or)\b",
    re.IGNORECASE,
)
_SOMEONE = regex(r"^(?:his|her|their)\b|\b(?:he|she|they|them)\b", re.IGNORECASE)
_SENTENCE_CHARS, _OPENING_WORDS = 300, 4
_PAST = regex(r"\b(?:\w{3,}ed|was|were|had|came|saw|went|got|took|heard|found|said|made|began|grew|fell|awoke)\b")
_PRESENT = regex(r"^[^\"“]*\b(?:is|are|has|does|will)\b")
_ENOUGH_WORDS = 4


class Claim(NamedTuple):
    page: Page
    title: str
    ask: str
    idea: WrittenIdea
    quote: str


def claims_in(passages: Sequence[Passage]) -> list[Claim]:
    """The best of each few passages: a reason before an event, and an event before a bare claim."""
    size = max(_PASSAGES_TO_A_QUESTION, -(-len(passages) // _MOST))
    runs = (passages[start : start + size] for start in range(0, len(passages), size))
    found = ([pair for passage in run for pair in (*_statements(passage), *_replies(passage))] for run in runs)
    return [max(some, key=lambda pair: pair[0])[1] for some in found if some]


def _statements(passage: Passage) -> Iterator[tuple[float, Claim]]:
    for page, block in passage.pieces:
        parts = [" ".join(one.split()) for one in sentences(unbulleted(block.text))] if block.is_quotable else []
        for before, sentence in pairwise(["", *parts]):
            is_usable = len(sentence) <= _SENTENCE_CHARS and sentence.rstrip('"”').endswith((".", "!"))
            if not is_usable or APPARATUS.search(sentence) or CHATTER.search(sentence):
                continue
            if not (asked := _asked_of(sentence)):
                continue
            rank, about, cue, ask = asked
            if _SOMEONE.search(cue):  # the sentence before must say who
                if not _introduces(before):
                    continue
                rank, ask = rank - 1.5, f"“{before}”\n{ask}"
            yield rank, Claim(page, cue, ask, WrittenIdea(about=about, says=sentence), sentence)


def _asked_of(sentence: str) -> tuple[float, str, str, str] | None:
    """How good a question it makes, what that asks for, the words that it gives, and its wording."""
    if (found := _REASON_FIRST.match(sentence) or _REASON.match(sentence)) and _stands(found):
        cue = found["cue"][0].upper() + found["cue"][1:]
        return 4, "why", cue, f"Why, according to the text?\n“{cue}.”"
    if (found := _EVENT.match(sentence)) and _stands(found):
        is_past = _PAST.search(sentence) and not _PRESENT.search(sentence)
        about = f"what {'happened' if is_past else 'happens'}"
        has_subject = not words(found["cue"])[0].endswith("ing")  # as "after leaving Paris" has not
        is_one_tense = is_past or not re.search(r"\b(?:was|were|had)\b", found["cue"])
        if has_subject and is_one_tense and not (is_past and found["when"].lower() == "if"):
            return 3, about, found["cue"], f"{about.capitalize()} {found['when'].lower()} {found['cue']}?"
    if (found := _CLAIM.match(sentence)) and _stands(found, least=2) and not _has_a_clause(found["cue"]):
        subject = found["cue"][0].lower() + found["cue"][1:]
        return 1, "what the text claims", found["cue"], f"Say what the text claims about “{subject}”."
    return None


def _introduces(sentence: str) -> bool:
    opening = " ".join(sentence.split()[:_OPENING_WORDS])
    is_plain = sentence[:1].isupper() and sentence.endswith(".") and not re.search(r"[\"“”]", sentence)
    return is_plain and len(sentence) <= _SENTENCE_CHARS and not _SOMEONE.search(opening) and not _LEANS.search(opening)


def _replies(passage: Passage) -> Iterator[tuple[float, Claim]]:
    """A question that someone in a story asks, and the next speaker's answer."""
    for (page, block), (_, reply) in pairwise(passage.pieces):
        asked = list(_SPEECH.finditer(block.text)) if block.is_quotable and reply.is_quotable else []
        says = " ".join(sentences(reply.text)[:2])
        if asked and says.startswith(('"', "“")) and len(content_terms(says)) > 2 * _ENOUGH_WORDS and "?" not in says:
            question = asked[-1]["words"]
            if (
                question[0].isupper()
                and "this" not in words(question)
                and len(content_terms(question)) >= _ENOUGH_WORDS - 1
            ):
                ask = f"What answer is given to this question?\n“{question}”"
                yield 2, Claim(page, question, ask, WrittenIdea(about="what answer is given", says=says), question)


def _stands(found: re.Match[str], least: int = _ENOUGH_WORDS - 1) -> bool:
    if _LEANS.search(found["cue"]) or len(content_terms(found["cue"])) < least:
        return False
    is_whole = words(found["cue"])[-1] not in ("is", "was", "are", "not", "and", "but", "that", "partly", "simply")
    return is_whole and len(set(content_terms(found["rest"])) - set(content_terms(found["cue"]))) >= _ENOUGH_WORDS - 1


def _has_a_clause(subject: str) -> bool:
    return bool(re.search(r"\b(?:that|which|who|if|when|and|but|was|were|had|has|said|what|may|can)\b", subject))
