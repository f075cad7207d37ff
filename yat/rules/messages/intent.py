"""Tells whether a learner's message is an answer to grade, or a question, remark or call for help, which is no miss."""

import re
from typing import Literal

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.flashcard import Flashcard
from yat.rules.forms.keys import grade
from yat.rules.forms.short_answer import without_hedge
from yat.rules.messages.requests import is_order
from yat.text.patterns import regex
from yat.text.tokens import content_terms, lowered

Intent = Literal["answer", "question", "help", "remark", "go_on"]

_EXPLANATION_WORDS = 8
_PREFERENCE_CHARS = 200
_GUESS = regex(r"^(?:is (?:it|that|the answer)|could it be|would it be|maybe)\s+", re.IGNORECASE)
_LEAD_IN = r"(?:(?:hm+|u[mh]+|er+|ok(?:ay)?|so|but|and|wait|sorry|well|please|honestly|hey|hi|actually)\W+)*"
_QUESTION = regex(
    _LEAD_IN
    + r"(?:what|whats|why|how(?! (?:many|much|fast|far|long) (?:\w+ )?(?:it|something|an?) [^?]*$)|where|who|which"
    r"|define|describe|tell me|show me|look up|search for|remind me"
    r"|when (?:is|are|do|does|did|should|would|can)|(?:can|could|would|will|do|did) (?:you|i|we)|should i"
    r"|(?:is|are|does|isn't|doesn't) (?:it|that|this|there|they|these|a|an|the)|i (?:wonder|have a question)"
    r"|explain \w+|was (?:ist|sind|bedeutet)|warum|wie)\b"
)
_CLAUSE = regex(
    r"(?:what|how|where|who) (?!(?:is|are|was|were|do|does|did|can|could|should|would|will|about|if|exactly|come)\b)"
    r"(?!(?:\w+ ){1,2}(?:is|are|do|does|did|should|can)\b)\w+(?: \w+){2}"
)
_HELP = regex(
    r"\b(?:i ?dk|dunno|no (?:idea|clue)|(?:do not|don'?t|didn'?t|can'?t|cannot|can not) (?:really |quite |even )?"
    r"(?:know|remember|recall|understand|get|follow|see|think|do|figure|work)|i(?:'?m| am) (?:\w+ )?"
    r"(?:stuck|lost|confused|unsure|not sure)|i (?:forg[eo]t|give up|need|want|have forgotten)|help me|give me"
    r"|(?:a|another|any|more|some) (?:hints?|clues?|help|nudge)|just tell|(?:makes no|doesn'?t make) sense"
    r"|too hard|keine ahnung|weiß (?:es )?nicht)\b|不知道"
    rf"|^{_LEAD_IN}(?:help|hint|clue|stuck|lost|confused|unsure|not sure|forgot|pass|explain|hilfe|\?+)"
    r"(?:\W+please)?\W*$"
)
_GO_ON = regex(r"(?:ok(?:ay)?\W+)?(?:next(?: one| question)?|go on|continue|move on)?(?:\W+please)?[.!]*")
_REMARK = regex(
    r"(?:(?:ok(?:ay)?|yes|yeah|no|nope|sure|ready|done|got it|read it|i see|thanks|thank you|cool|great|oh|ah"
    r"|hi|hello|hey|good morning|hm+|let'?s (?:go|start|begin))\b\W*)+"
)
_YES = regex(r"(?:y|yes|yep|yeah)(?:,? (?:please|go ahead|(?:do|run) it|it(?:'?s| is)(?: done| completed?)?))?")
_ABOUT_ME = regex(
    r"^\W*(?:\w+\W+)?(?:why|how|what)\b.{0,40}\b(?:think|say|know|believe|assume|remember)\b.{0,40}\babout me\b"
    r"|^\W*why\b.{0,40}\bmy profile\b",
    re.IGNORECASE,
)
_PREFERENCE = regex(
    r"^(?:please,? )?(?:remember|note|keep in mind)(?: that|:|,)? (I (?:\w+ )?(?:prefer|like|learn|want|need|hate)\b.+)"
    r"|^(I (?:\w+ )?(?:prefer|learn (?:best|better))\b.+|from now on\b.{8,})",
    re.IGNORECASE,
)
_ASKING = regex(
    r"\b(?:what's|whats|mean(?:s|ing)?|explain|define|describe|tell|show|please|exactly|look up|search for|remind"
    r"|(?:don'?t|do not) (?:understand|get|know)|wonder|wait|sorry|hm+)\b|[?？]",
    re.IGNORECASE,
)


def classify(text: str, question: Question | None) -> Intent:
    intent = _by_wording(text, question)
    # The back of a card may be "Where is the station?" or "thank you", and then so is any try at it.
    if intent != "answer" and question and question.form == Flashcard.name and text.strip():
        return "answer" if is_key(text, question) or _by_wording(question.keys[0], None) == intent else intent
    return intent


def _by_wording(text: str, question: Question | None) -> Intent:
    said = lowered(without_hedge(text))
    has_question_mark = bool(re.search(r"[?？](?:\s|$)|^¿", said))
    # "help", "next" and "while" are all terms in some book.
    if question and not has_question_mark and len(said.split()) <= 3 and is_key(text, question):
        return "answer"
    if question and not has_question_mark and form_of(question).is_surely_an_answer(text):
        return "answer"
    # An explanation may well open with "When you" or hold "I need".
    is_open_ended = question and form_of(question).takes_sentences()
    if is_open_ended and len(said.split()) >= _EXPLANATION_WORDS and not said.endswith(("?", "？")):
        return "help" if _HELP.match(said) else "answer"
    if question and is_open_ended and not has_question_mark and _is_a_meaning(said, question):
        return "answer"
    if _GO_ON.fullmatch(said):
        return "go_on"
    if len(said) < 60 and not has_question_mark and _REMARK.fullmatch(said):
        is_yes_or_no = question and not {"yes", "no"}.isdisjoint(key.casefold() for key in question.keys)
        return "answer" if is_yes_or_no and said.startswith(("yes", "no")) else "remark"
    asks = has_question_mark or _QUESTION.match(said) or (question and is_order(said) and not is_key(text, question))
    if _HELP.search(said):
        return "question" if re.search(r"\b(?:what|why|how|understand) \w+ \w+", said) else "help"
    return "question" if asks else "answer"


def _is_a_meaning(said: str, question: Question) -> bool:
    """As "what firms offer at any price" is: it opens as a question would, and has words that only the answer has."""
    sealed = " ".join([*question.keys, *(idea.says for idea in question.ideas)])
    own = set(content_terms(said)) & set(content_terms(sealed)) - set(content_terms(question.prompt))
    return bool(own and _CLAUSE.match(said)) and not _HELP.search(said)


def asks_about_profile(text: str) -> bool:
    return bool(_ABOUT_ME.search(text))


def stated_preference(text: str, question: Question | None) -> str | None:
    """The preference that it states, or None. While an explanation is wanted, it takes "remember that"."""
    match = _PREFERENCE.fullmatch(" ".join(text.split())) if len(text) <= _PREFERENCE_CHARS else None
    if not match or text.endswith("?") or (question and is_key(text, question)):
        return None
    return match[1] or (None if question and form_of(question).in_own_words else match[2])


def is_plain_question(text: str) -> bool:
    """Whether it both opens and ends as a question. A prediction may do either."""
    return text.endswith(("?", "？")) and bool(_QUESTION.match(text.casefold()) or text.endswith("？"))


def is_plain_plea(text: str) -> bool:
    """Whether it calls for help and says nothing else, as "no idea" does and "give me something harder" does not."""
    rest, count = _HELP.subn(" ", lowered(text))
    return bool(count) and set(content_terms(rest)) <= set(content_terms("sorry please really one answer question"))


def is_key(text: str, question: Question) -> bool:
    return grade(text, question.keys) == "correct"


def is_a_guess(text: str) -> bool:
    """An answer put as a question, such as "is it a list?"."""
    bare = _GUESS.sub("", text).rstrip("?？ ")
    return 0 < len(bare.split()) <= 3 and search_words(bare) == bare and not _QUESTION.match(bare.casefold())


def is_yes(text: str) -> bool:
    """Whether it is a yes and nothing more. "Yes, but not yet" and an empty line are no consent."""
    return bool(_YES.fullmatch(text.strip().replace("’", "'").casefold().rstrip(".!")))


def chosen_numbers(text: str, count: int) -> set[int] | None:
    """The numbers that "all", "none", "yes", "no" or a list picks out of `count`. None for anything else."""
    said = text.strip().casefold().rstrip(".!")
    if said in ("y", "yes", "yep", "yeah", "all", "both"):
        return set(range(1, count + 1))
    if said in ("n", "no", "nope", "none", "neither", "0"):
        return set()
    parts = re.split(r"(?:[\s,;&+]|and)+", said.removeprefix("only ").removeprefix("just "))
    return set(map(int, parts)) if set(parts) <= set(map(str, range(1, count + 1))) else None


def search_words(text: str) -> str:
    """A question without the words that only make it one."""
    return " ".join(_ASKING.sub(" ", text.replace("’", "'")).split())[:500]
