"""Tells whether rules can be sure what a message is, so that no model has to be asked."""

import re

from yat.records.kinds import Question
from yat.rules.grading.mark import Ruling
from yat.rules.messages.intent import classify, is_a_guess, is_plain_plea, is_plain_question
from yat.rules.messages.plain_requests import may_be_request
from yat.text.patterns import regex
from yat.text.tokens import content_terms

_NEXT_CLAUSE = regex(
    r"[.!?;,]\s+\D|[。？，].|\n|\s(?:and|but|then|also)\s(?:i|can|could|please|why|what|how|let|give|go)\b"
)
_ANSWER_TERMS = 3  # beyond the question's own


def has_several_clauses(message: str) -> bool:
    return bool(_NEXT_CLAUSE.search(message.strip().casefold()))


def is_beyond_doubt(message: str, question: Question, ruling: Ruling, *, follows_tutor: bool) -> bool:
    """`ruling` is the rules' mark on it. After the tutor has spoken, a wrong answer may be a right one to the tutor."""
    intent = classify(message, question)
    if intent == "help":
        return is_plain_plea(message)
    if intent == "question":
        return not has_several_clauses(message) and (is_plain_question(message) or is_a_guess(message))
    if intent != "answer":
        return True
    own = set(content_terms(" ".join([question.prompt, *question.options, *question.keys])))
    added = [term for term in content_terms(message) if term.isalpha() and len(term) > 2 and term not in own]
    is_bare = len(added) <= _ANSWER_TERMS and not (added and has_several_clauses(message))
    if ruling == "correct":
        return is_bare or not has_several_clauses(message)
    is_a_name_and_number = added and re.match(r"[^\W\d]{3,}.*\d", message)  # as "page 45" is
    is_doubtful = follows_tutor or is_a_name_and_number or may_be_request(message, question)
    return ruling != "unsure" and is_bare and not is_doubtful
