"""Finds where an author introduces a term: by typography, by wording, or in a glossary."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from yat.extract.document import Block
from yat.text.dictionary import is_noun
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, UNSPACED, singular, words

# Words that authors stress or put before a colon, and that are no terms.
_NOT_TERMS = STOP_WORDS | frozenset(
    words("""note notes example examples exercise warning caution hint tip figure table chapter section definition
    theorem lemma proof remark corollary solution answer question step see summary todo important source author date
    adjective noun verb synonyms
    title always never must cannot every everyone everything nothing none really exactly actually just same different
    first second third last next new old many much few several both any two three here there now again however
    therefore thus today sometimes often usually once below above following result reason problem idea way thing things
    point goal purpose trick difference advantage disadvantage case another something good bad common simple better
    best useful typical possible alternative explicitly automatically implicitly using inside outside within without
    bemerkung beobachtung beispiel satz beweis aufgabe abbildung korollar nicht kein keine""")
)
_TERM = r"[^\W\d][\w+#-]*(?: [^\W\d][\w+#-]*){0,3}"
_ARTICLE = r"(?:an? |the |its |their |ein(?:e[nr]?)? |d(?:er|ie|as) )"
_NAMING = (
    r"(?:(?:\b(?:is|are|was|were|sometimes|often|also|usually|commonly|generally)|,) (?:called|termed|known as"
    r"|referred to as)|\bwe (?:\w+ )?call (?:this|these|them|it|such)(?: [\w-]+){0,4}?(?= an? | the )|\bthe term)"
)
_CUE_BEFORE = regex(
    rf"(?:\bcall(?:ed|s)?|known as|\bterm(?:ed)?|refer(?:red)? to\b.{{0,30}} as|\bcall (?:\w+ ){{1,4}}\w+|\b(?:is|are)"
    rf"(?= an? $)|\bheiß(?:t|en)\b.{{0,40}}|\bnenn(?:t|en)\b.{{0,40}}|appell?ée?s?|se llaman?) {_ARTICLE}?[“\"‘„]?$",
    re.IGNORECASE,
)
_IN_A_CLAUSE = regex(rf"\b(?:when(?:ever)?|if|because|since|of) {_ARTICLE}$", re.IGNORECASE)
_CUE_AFTER = regex(
    r"[”\"’“]?(?: \([^()]{1,40}\))?(?:,? (?:which |that )?(?:is|are|means?|states|refers? to|denotes?|consists? of"
    r"|describes|ist|sind|est|es|genannt)\b|, (?:an?|the|i\.e\.) )"
)
_NAMED = regex(
    rf"{_NAMING} {_ARTICLE}?(?:[“\"‘]({_TERM})[.,]?[”\"’]|({_TERM}?)(?=[.,;:](?!\w)| \(| because| since))", re.I
)
_SUBJECT = regex(
    rf"(?:In [\w ]{{1,30}}, )?(?:[Aa]n? ({_TERM}?) (?:is (?:an?|the|any)|consists of)"
    rf"|(?:[Tt]he |[Aa]n? )?({_TERM}?)(?: \([^()]{{1,20}}\))? (?:refers to|(?:is|are) defined as"
    r"|(?:is|are) (?:the|an?) "
    r"(?:\w+ )?(?:process|study|ability|tendency|amount|rate|measure|ratio|movement|unit|type|kind|form|set|method"
    r"|property|force|number|structure|science|branch)(?:e?s)? (?:of|by|in|at|to|that|which|where|for)))\b"
)
_HOW_CALLED = regex(r"\b(?:twice|times|repeatedly|directly|indirectly|recursively|using|instead)\b")
_WHAT_CLAUSE = regex(r"\b(?:what|whatever|how|when|whenever)(?: \w+){1,3} $")
_NAMED_UNSPACED = regex(rf"(?:称为|叫做|称作|叫作|稱為)“?([{UNSPACED}]{{2,8}})(?=[”，。（(；])")
_LETTERED = regex(r"(?<=\w{4}) [AI]\b(?!['’])")  # as in "vitamin A" and "type I error", where it is no small word
_OWNED = regex(r"\b(?!Let\b)([A-Z]\w+)(?:['’]s|(?<=s)['’])(?= )")  # as in "Hooke's law"
_SEPARATOR = r"(?:\s*:(?![=:/])|\s+[-–—]{1,2}|—)\s*"
_ENTRY_WORDS = 8  # of a term that a glossary sets in bold
_LIST_MARK = regex(r"(?:[•◦▪●*-]|\d{1,2}[.)])\s+")


class GlossaryEntry(NamedTuple):
    term: str
    meaning: str


class TermMention(NamedTuple):
    term: str
    strength: int  # 3: stressed and defined; 2: defined; 1: a stressed noun; 0: only stressed


@lru_cache(maxsize=32768)  # each chapter is held against every term that came before
def term_id(term: str) -> str:
    return "".join(map(singular, words(term)))


def unbulleted(text: str) -> str:
    mark = _LIST_MARK.match(text)
    return text[mark.end() :] if mark else text


def is_term(text: str) -> bool:
    text = _OWNED.sub(r"\1", text)
    parts = words(_LETTERED.sub(" x", text))
    if not re.fullmatch(_TERM, text) or len(text) < (2 if re.match(f"[{UNSPACED}]", text) else 3):
        return False
    inside = set(parts[1:-1]) & STOP_WORDS - {"of", "and"}
    is_vague = len(parts) == 1 and (parts[0] in _NOT_TERMS or (parts[0].endswith("ly") and not is_noun(parts[0])))
    return not (is_vague or inside or set(parts) <= _NOT_TERMS or {parts[0], parts[-1]} & STOP_WORDS)


def entry_in(block: Block, *, in_glossary: bool) -> GlossaryEntry | None:
    """ "term: meaning" and its kin. In a glossary, bold type or a capital is separator enough."""
    text = unbulleted(block.text)
    lead = re.escape(block.terms[0].rstrip(":")) if block.terms else r"(?!)"
    patterns = [rf"({lead}){_SEPARATOR}(.+)", rf"({_TERM}){_SEPARATOR}(.+)"]
    if in_glossary:
        patterns += [rf"({lead})\.?\s+(.+)", r"([a-z][a-z -]{2,30}?)\s+([A-Z][a-z]* .+)"]
    for pattern in patterns:
        match = re.fullmatch(pattern, text, re.DOTALL)
        is_entry = match and in_glossary and match[1] in block.terms and len(words(match[1])) <= _ENTRY_WORDS
        if match and (is_entry or (is_term(match[1]) and len(words(match[2])) >= 3)):
            return GlossaryEntry(match[1], " ".join(match[2].split()))
    return None


def mentions_in(sentence: str, stressed: tuple[str, ...]) -> Iterator[TermMention]:
    for term in stressed:
        term = re.sub(rf"^{_ARTICLE}", "", term, flags=re.IGNORECASE)
        found = re.search(rf"(?<![\w-]){re.escape(term)}(?![\w-]|\.\w)", sentence) if term in sentence else None
        if found and is_term(term):
            before = sentence[: found.start()]
            has_article = bool(re.search(rf"\b{_ARTICLE}$", before, re.IGNORECASE))
            opens = re.fullmatch(rf"(?:[^,]{{1,40}}, )?{_ARTICLE}?[“\"‘„]?", before, re.IGNORECASE)
            is_subject = opens or (has_article and not _IN_A_CLAUSE.search(before))
            is_denied = re.match(r"\W? (?:is|are) not\b", sentence[found.end() :], re.IGNORECASE)
            explained = _CUE_AFTER.match(sentence, found.end()) and is_subject and not is_denied
            yield TermMention(term, 3 if explained or _CUE_BEFORE.search(before[-70:]) else int(has_article))
    for match in (_NAMED.search(sentence), _SUBJECT.match(sentence), _NAMED_UNSPACED.search(sentence)):
        term = next(group for group in match.groups() if group) if match else ""
        # "is called four times" and "when it is called" say what happens to a function.
        names_nothing = match and (_HOW_CALLED.search(term) or _WHAT_CLAUSE.search(sentence, 0, match.start()))
        if is_term(term) and words(term)[0] not in _NOT_TERMS and not names_nothing:
            yield TermMention(term, 2)
