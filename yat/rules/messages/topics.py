"""Tells whether a message is about the open question, and whether a text would help with it."""

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.key_masking import GAP, has_key
from yat.rules.messages.intent import search_words
from yat.text.tokens import content_terms, search_terms, sentences, words

# With these a learner points at the question without naming its subject, as in "what does it start with?".
_POINTING = frozenset(
    search_terms(
        "it this that these those they them here answer question hint clue gap blank letter word term spell rhyme "
        "option passage sentence right correct wrong close guess"
    )
)
_SHARE_OF_A_CLUE = 0.5


def names_key(text: str, question: Question) -> bool:
    """Whether the text holds a key, or a word of one."""
    terms, keys = set(content_terms(text)), form_of(question).telling_keys() if question.label else question.keys
    return has_key(text, keys) or any(terms.intersection(content_terms(key)) for key in keys)


def is_on_another_topic(message: str, question: Question) -> bool:
    """Whether the message has a subject of its own, which is mostly not the question's."""
    terms = set(content_terms(search_words(message)))
    if names_key(message, question) or _POINTING.intersection(search_terms(message)) or not words(message):
        return False
    shared = terms & set().union(*_clues(question))
    return len(shared) < len(terms) and 2 * len(shared) <= len(terms)


def helps_with(text: str, question: Question) -> bool:
    """Whether a source's words hold the key, or much of what the question says or wants."""
    terms = set(content_terms(text))
    holds_clue = any(len(clue & terms) >= max(2, _SHARE_OF_A_CLUE * len(clue)) for clue in _clues(question))
    return holds_clue or has_key(text, question.keys)


def may_hint_at(reply: str, question: Question) -> bool:
    """Whether a model's reply may be a hint. It knows the question, so two of its words in a sentence count."""
    subject = set().union(*_clues(question))
    return any(
        helps_with(sentence, question) or len(subject.intersection(content_terms(sentence))) > 1
        for sentence in sentences(reply)
    )


def without_help(text: str, question: Question) -> str:
    parts = sentences(text)
    kept = [part for part in parts if not helps_with(part, question)]
    return text if kept == parts else " … ".join(kept)


def _clues(question: Question) -> list[set[str]]:
    form = form_of(question)
    return [
        set(content_terms(text)) - {GAP} for text in (question.evidence, question.why, *form.targets(), form.clue())
    ]
