"""Picks the one or two sentences that an explanation of a section should hold, by counting words."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from yat.home.env.point_map import WrittenIdea
from yat.rules.drafting.passages import EXAMPLE_PARTS, Passage
from yat.rules.drafting.term_questions import APPARATUS, whole_sentences
from yat.text.patterns import regex
from yat.text.tokens import content_terms

_ENOUGH_PROSE = 300  # characters, besides the definitions that are already asked as facts
_TERMS = range(6, 24)  # in a sentence that says one thing
_RUNNER_UP = 0.8  # of the best score, for a second idea
_EXPLAINS = regex(
    r"\b(?:because|so that|means|allows?|lets|in order to|whenever|always|never|must|unlike|instead of|depends?"
    r"|difference|advantage|purpose|reason|useful|used to|causes?|therefore)\b"
)
# A sentence on the book itself, or on one listing in it, teaches nothing that holds in general.
_IN_PASSING = regex(
    r"\b(?:I|[Mm]y|[Ll]et['’]s|[Ww]e (?:will|have|saw|see|could|now)|[Yy]ou will|[Hh]ere|example|[Tt]his|[Tt]hese|our"
    r"|above|below|following|previous|earlier|later|next|now|book|again|so far|author|once|turns? out)\b"
    r"|\d{2}|>>>|\w\.py\b"
    r"|^(?:So|But|And|Then|Also|However|Instead|Otherwise|Finally|First|Similarly|Second|Third|Another|Or|There)\b"
    r"|^(?:When )?[Ww]e\b|\byou were\b|\b(?:might|probably|easiest|much like)\b"
    r"|^(?:Now|Note|Other|In a sense|In the real world|Once)\b|\b(?:we|install)\b"
    r"|\b[Tt]he (?:first|second|third|last) (?:\w+ )?(?:program|part|line|method)s?\b"
    # Nor does an opinion.
    r"|\b(?:very|excellent|powerful|elegant|clever|amusement|[Cc]areless|unique|particularly|fun|beautiful)\b"
)
_CONDITION = regex(r"(When(?:ever)?|If) ([^,“”]{12,90}), (?:\w+ ){4}")
_SUBJECT = regex(
    r"(?!(?:It|They|That|One|In|For|To|As|At|On|By|With|Since|Because|Before|After|While|Although|Even|What|All)\b)"
    r"([^,“”()]{8,70}?) (?:is|are|was|were|can|cannot|will|must|may|has|have|does|do|means|allows?|lets)\b"
)
# Speech, and writing that is like it, has many sentences that say nothing by themselves.
CHATTER = regex(
    r"\b(?:I|[Uu][mh]|[Oo]h|okay|OK|gonna|wanna|blah|yeah|hey|boom|oops|whoa|you know|sort of|kind of|right\?|, like"
    r"|you're like|here|going to|let's|we'll)\b"
)


def main_ideas(
    title: str, section: Sequence[Passage], chapter: Sequence[Passage], asked: Sequence[str]
) -> tuple[int, tuple[WrittenIdea, ...]] | None:
    """The page number and the main sentences of a section. They come from one passage, so one screen shows them."""
    prose = [
        (passage, page, block)
        for passage in section
        for page, block in passage.pieces
        if block.is_quotable and block.purpose not in EXAMPLE_PARTS  # which are about one case
    ]
    if sum(len(block.text) for _, _, block in prose) - sum(map(len, asked)) < _ENOUGH_PROSE:
        return None
    weights = _weights(title, [block.text for _, _, block in prose], chapter)
    scored = [
        (_score(sentence, weights) / (1 + 0.15 * section.index(passage)), place, order, sentence)
        for place, (passage, _, block) in enumerate(prose)
        for order, (context, sentence) in enumerate(whole_sentences(block.text))
        if context == sentence and _stands_alone(sentence) and not any(sentence in other for other in asked)
        if _cue(sentence) and _is_clear(_cue(sentence), title)
        if (_EXPLAINS.search(sentence) or set(content_terms(title)) & set(content_terms(sentence)))
    ]
    if not scored:
        return None
    best = max(scored)
    others = [
        item
        for item in scored
        if prose[item[1]][0] is prose[best[1]][0] and item[0] >= _RUNNER_UP * best[0] and item[3] != best[3]
    ]
    chosen = sorted([best, *sorted(others)[-1:]], key=lambda item: item[1:3])
    page = prose[chosen[0][1]][1]
    said = {_cue(sentence): sentence for _, place, _, sentence in chosen if prose[place][1] is page}
    return page.number, tuple(WrittenIdea(about=about, says=sentence) for about, sentence in said.items())


def _weights(title: str, texts: list[str], chapter: Sequence[Passage]) -> dict[str, float]:
    """A word counts for more the more this section uses it and the rest of the chapter does not."""
    here = Counter(term for text in texts for term in content_terms(text))
    everywhere = Counter(term for passage in chapter for term in passage.terms)
    in_title = set(content_terms(title))
    return {
        term: math.log1p(count) * math.log1p(len(chapter) / everywhere.get(term, 1)) * (3 if term in in_title else 1)
        for term, count in here.items()
    }


def _stands_alone(sentence: str) -> bool:
    is_statement = sentence.endswith((".", "。")) and not sentence[0].islower() and sentence[0].isalpha()
    is_general = not APPARATUS.search(sentence) and not _IN_PASSING.search(sentence) and not CHATTER.search(sentence)
    return is_statement and is_general and len(content_terms(sentence)) in _TERMS


def _is_clear(cue: str, title: str) -> bool:
    """It says more than the title, with no undefined symbol, no footnote's mark, and no clause cut short or run on."""
    is_garbled = re.search(r"[$\d⁰¹²³⁴-⁹]|\b[b-z]\b|\bif (?:from|so|not)\b|\band if\b|\bshows?\b", cue)
    return not is_garbled and not set(content_terms(cue)) <= set(content_terms(f"{title} says happens"))


def _score(sentence: str, weights: dict[str, float]) -> float:
    terms = sorted(set(content_terms(sentence)))
    return (
        sum(weights.get(term, 0) for term in terms)
        / math.pow(len(terms), 0.7)
        * (1.3 if _EXPLAINS.search(sentence) else 1)
    )


def _cue(sentence: str) -> str:
    """Words that say which idea is wanted without giving it away, or "" if the sentence offers none."""
    if condition := _CONDITION.match(sentence):
        return f"what happens {condition[1].lower()} {condition[2]}"
    subject = _SUBJECT.match(sentence)
    if (
        subject
        and len(content_terms(subject[1])) > 1
        and not re.search(r"\b(?:you|that|which|if|when)\b", subject[1], re.I)
    ):
        return f"what it says of “{subject[1]}”"
    return ""
