"""Tells the fragments in a note that say what something is from those that only look alike, such as "Gym - legs"."""

import re
from itertools import takewhile

from yat.extract.notes.labels import is_aspect, is_label
from yat.rules.drafting.definitions import is_term
from yat.rules.drafting.notes.other_languages import is_foreign_fragment
from yat.text.dictionary import is_noun, is_word
from yat.text.function_words import LATIN
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, UNSPACED, content_terms, ends_sentence, sentences, singular, words

# The writer's own affairs, and what they tell themselves to do.
_PERSONAL = regex(
    r"(?:^|[,.;] |\b(?:and|but|that|so|because|when|if) )I\b|\bI['’](?:m|ve|ll|d)\b|!!|\?\?|\b\d\d?:\d\d\b|https?://"
    r"|(?i:\b(?:my|me|today|tomorrow|yesterday|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|todo|tbd|tbh|dr"
    r"|(?:last|next|this) (?:week|month|term|lecture)|(?:week|slide|page|pp?\.|chapter|sheet|lecture) \d+"
    r"|the (?:exam|lecture|slides)|(?:get|copy|borrow) (?:the )?notes|missed (?:the )?(?:last|first|this|class|start)"
    r"|\d+ ?% of (?:the |your )?(?:final |overall |total )?(?:module|grade|mark|course|unit)|\d+ marks"
    r"|\d(?:\.\d\d)? ?am|(?:closed|open)[ -]book|(?:on|via) (?:moodle|blackboard|turnitin|zoom)"
    r"|(?:room|hall) [a-z]?\d+|\w@\w+\.\w+"
    r"|(?:same as|see) above|we (?:went|visited)"
    r"|(?:goes|go) here|your own words|remember to|ask (?:in|at|about|the prof)|maybe)\b|^(?:need|want|have) to\b)"
)
_DETERMINER = r"(?:the|an?|each|every|its|their|all|some)"
_ORDER = regex(rf"(?i)(\w+)(?: (?:out|over|up|through|back|and \w+))? (?:{_DETERMINER}|it|them|this)\b")
_ITEM = r"[\w'’.-]++(?: [\w'’.-]++)??"
_LIST_OF_THINGS = regex(rf"{_ITEM}, (?:{_ITEM}, ){{0,20}}{_ITEM}(?:,| and| or) (?:\w+ )?{_ITEM}")
_CLAUSE = r"that|which|who|whose|where|when|whereby|how|what|if"
_MAIN_VERB = regex(
    rf"(?:(?!\b(?:{_CLAUSE}|because|while|until|(?:before|after)(?= (?:it|they) ))\b)[^,;(])*?"
    r"\b(?:is|are|was|were|has|have|had|can|will|must|should|may|do|does|seems?"
    rf"|ist|sind|est|sont|es|son|é|são|è"
    rf"|(?<=[^\W\d] )(?!as\b|across\b|towards\b|plus\b|times\b)\w+[^s\W]s(?= {_DETERMINER} ))\b"
)
# As "an economy can" is in "of two goods an economy can produce", where "that" is left out.
_BARE_CLAUSE = regex(
    r"\b(?:of|an?|the|two|three|all) (?:[\w-]+ )??(\w+)"
    r"( (?:an?|the|each) (?:\w+ ){1,2}?(?:is|are|has|have|can|will|must|may|does)\b)"
)
_HEAD = r"(?:(?!(?:the|an?|and)\b)[^\s,]+,? )"
_THING = regex(
    rf"(?i)(?:(?:an?|the|any) {_HEAD}{{1,4}}?"
    rf"(?:of|in|for|with|by|to|from|between|below|above|before|after|such|\w+ing|\w+ed|{_CLAUSE})"
    rf"|{_HEAD}{{1,3}}?(?:of|between|(?:over|under|above|below) \d+|in which|by which"
    rf"|\w{{3,}}ed (?:in|by|to|for|as|with|from|out|inside|within|per)|{_CLAUSE})"
    rf"|(?:{_HEAD}{{4}}|{_HEAD}{{1,2}}(?:on|in|at|from|with) (?:an?|the) {_HEAD}{{1,3}}?)(?:that|which)"
    r"|when|how|where|if|whether)\b"
)
_THIRD_PERSON = regex(rf"(?i)(\w+[^\Wsui])s (?:({_DETERMINER})\b)?")
_FOREIGN = frozenset().union(*LATIN.values()) - LATIN["english"]
_LONGEST_UNSPACED = 10
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
# A day with no year is one in the writer's own calendar.
_APPOINTMENT = regex(
    rf"(?i)(?:(?:due|on|by) )*(?:(?:\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}|{MONTH} \d\d?(?:st|nd|rd|th)?\b)"
    r"(?!,? \d{3})|(?:mon|tues?|wed|thur?s?|fri)s?\b|\d\d?(?:-\d\d?)?[ap]m\b)"
)
_OF_THE_COURSE = regex(
    r"(?i)(?:(?:final|mock|next|late|group|set) )?(?:exam(?: \w+)?|midterm|final|quiz(?:zes)?|test|worth|weight(?:ing)?"
    r"|room|venue|location|office hour|coursework|assessment|assignment|essay|presentation|project|practical|placement"
    r"|field trip|attendance|participation|grading|policy|format|length|word (?:count|limit)|submi\w+|textbook|tutor"
    r"|instructor|partner|contact|e-?mail)s?"
)
_ERRAND = regex(
    r"(?i)(?:bring|buy|submit|revise|e-?mail|finish|hand in|print off|sign up|meet at|don['’]t forget) (?!about)"
)
_STOP = regex(r"(\w*\)?)[.!] +(?=[a-z])")
_BRACKETS = regex(r" ?\([^()]*\)")
_UNABBREVIATED = 5  # letters; "conc." and "temp." have fewer
_OPINION = regex(
    r"(?i)(?:(?:an?|the) )?(?:not|no|never|very|really|so|too|quite|also|just|still|more|most|less|much|due|like"
    r"|useful|good|bad|great|leading|favou?rite|interesting|difficult|confus\w+|cancell?ed|tested|examinable"
    r"|important|hard|easy|tricky|confusing|key|best|worst|next|same|different|similar|on|in|at|for|from|to|about"
    r"|\w+ly|(?:\w+ed|found|made|seen) (?:in|by|at|on|for|to))\b"
)
_ADJECTIVE = regex(r"[A-Z][a-z]{2,}(?:ed|al|ic|ous|ive|ar|ary|[ai]ble)")
_STUDYING = regex(
    r"(?i)\b(?:revis|review|cover|finish|start|skip|miss|copi|learn|stud|watch|read|add|updat|check|discuss|complet"
    r"|topic|exam|lecture|note|draft|question|stuff|material|chapter|homework|essay)"
)


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def jotted_sentences(text: str) -> list[str]:
    """Its sentences, of which some may have no capital."""
    found = []
    for sentence in sentences(text):
        start = 0
        for stop in _STOP.finditer(sentence):
            word, rest = stop[1], sentence[stop.end() :]
            is_whole = word.endswith(")") or (len(word) >= _UNABBREVIATED and is_word(word.lower()))
            if is_whole or (is_personal(rest) and len(word) > 2 and not is_personal(sentence[: stop.end()])):
                found.append(sentence[start : stop.end()].rstrip())
                start = stop.end()
        found.append(sentence[start:])
    return found


def without_asides(text: str) -> str:
    """Up to the first sentence after its opening one that is on the writer's own affairs, and with no such brackets."""
    first, *rest = jotted_sentences(_BRACKETS.sub(lambda found: "" if is_personal(found[0]) else found[0], text)) or [
        ""
    ]
    return " ".join([first, *takewhile(lambda one: not is_personal(one), rest)]) if is_personal(text) else text


def says_what_it_is(rest: str) -> bool:
    """Whether the words after "X is" name a kind of thing, where they might give an opinion or a place."""
    opens = re.match(r"(?i)(?:an?|the|any|when|where|how|what) ", rest)
    has_a_noun = any(is_noun(singular(word)) or not is_word(word) for word in words(rest))
    return len(content_terms(rest)) > 1 and bool(opens or has_a_noun) and not _OPINION.match(rest)


def is_noun_phrase(text: str) -> bool:
    """A bare one, such as "Programmed cell death"."""
    first, *rest = text.removesuffix(".").split() or [""]
    is_bare = 2 <= len(rest) <= 3 and all(word.isalpha() and word.islower() for word in rest)
    is_named = is_bare and STOP_WORDS.isdisjoint(rest) and all(map(is_noun, rest[-2:]))
    return bool(is_named and _ADJECTIVE.fullmatch(first)) and not (_STUDYING.search(text) or is_personal(text))


def says_what_is_done(term: str, text: str) -> bool:
    """As "Writing changes to a log before applying them" does of "Journaling". "Boiling water kills…" is a sentence."""
    gerund = re.match(rf"(?i)\w{{3,}}(?<!th)(?<!dur)ing (?=({_DETERMINER} |one )?)", text)
    if not (gerund and (gerund[1] or term.endswith(("ing", "ion")))) or _STUDYING.match(text):
        return False
    return may_be_meaning(text) and len(content_terms(text)) > 4 and not _MAIN_VERB.match(text.lower())


def is_subject(name: str) -> bool:
    """Whether a title, or the words before a colon, may name something to learn."""
    plain = re.sub(r"^(?i:the) |['’]s\b| (?:to|in|by)(?= )| \d+$| ?\([^()]*\)$", "", name)
    if re.search(f"[{UNSPACED}]", name) and len(name) > _LONGEST_UNSPACED:
        return False
    is_short_name = len(plain) == 2 and plain.isalpha() and (plain.isupper() or plain.lower() not in STOP_WORDS)
    is_numbered = name.rpartition(" ")[2].isdigit() and len(plain.split()) > 1  # as "Linear algebra week 2" is
    is_named = is_term(plain) or is_short_name
    return is_named and not (is_numbered or is_label(name) or is_personal(name) or is_label(plain))


def is_arrangement(label: str, text: str) -> bool:
    """As "Essay: 2,000 words" is. Such a word may be a term too, and then has a meaning as a dictionary puts it."""
    is_defined = re.match(r"(?i)(?:an?|the) ", text) and reads_as_meaning(text)
    return bool(_OF_THE_COURSE.fullmatch(label)) and not is_defined


def is_on_an_aspect(label: str, text: str) -> bool:
    """As "Mechanism: blocks ACE" is, which says nothing of what a mechanism is. "Function: a rule that…" does."""
    return is_aspect(label) and not (re.match(r"(?i)an? ", text) and reads_as_meaning(text))


def may_be_meaning(text: str, fewest_words: int = 3) -> bool:
    """It is no remark, appointment, order, name or list of things."""
    if _APPOINTMENT.match(text) or _ERRAND.match(text) or text.startswith("Q:") or "::" in text:
        return False
    order = _ORDER.match(text)
    is_order = (
        order and _is_english(text) and order[1].lower() not in STOP_WORDS and not order[1].endswith(("s", "ing"))
    )
    is_name = all(word[0].isupper() for word in re.sub(r"\(.*", "", text).split()) and text.isascii()
    return len(words(re.sub(r"\(.*?\)", "", text))) >= fewest_words and not (
        is_order or is_name or is_personal(text) or text.endswith("?") or _LIST_OF_THINGS.fullmatch(text)
    )


def reads_as_meaning(text: str) -> bool:
    """As a dictionary would put it: it names a kind of thing or says what one does, and is no sentence by itself."""
    if not may_be_meaning(text) or len(content_terms(text)) < 3 or text.endswith(":"):
        return False
    if verb := _THIRD_PERSON.match(text):
        root = verb[1].lower()
        if verb[2] or (is_word(root + "s") and not (is_noun(root) or is_noun(root[:-1]) or is_noun(root + "s"))):
            return True
    # The verbs of other languages are not known, so there a full stop is mostly taken for the sign of a sentence.
    if not _is_english(text) and is_foreign_fragment(text):
        return not _MAIN_VERB.match(text.lower())
    is_fragment = bool(_THING.match(text)) if _is_english(text) else not (ends_sentence(text) or "是" in text)
    return is_fragment and not _MAIN_VERB.match(_BARE_CLAUSE.sub(_without_clause, text.lower()))


def _without_clause(found: re.Match[str]) -> str:
    """Only after a noun. In "the curve shows the price is high", what looks like a plural is the verb."""
    head, opening = found[1], found[0].removesuffix(found[2])
    may_be_verb = head.endswith(("ing", "ed")) or (
        head != singular(head) and opening.startswith(("a ", "an ", "the ")) and len(opening.split()) > 2
    )
    return opening if is_noun(singular(head)) and head not in STOP_WORDS and not may_be_verb else found[0]


def _is_english(text: str) -> bool:
    found = words(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in found if not (word.isascii() and is_noun(word)))
    return foreign <= sum(word in STOP_WORDS for word in found)
