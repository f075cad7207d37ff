"""Tells whether an answer names a term, alone or in a sentence, by its bare letters.

For it to be correct, `spelling` must also find it to be the term as written.
"""

import re
from typing import Literal

from yat.rules.grading.negation import denials
from yat.rules.grading.terms.spelling import ARTICLES
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, singular, words

Named = Literal["named", "denied", "among others", "mentioned", "absent"]

FILLER = STOP_WORDS | frozenset(
    words(
        "s d m think guess believe say maybe probably perhaps must called known term word answer ist es ah oh um thats"
    )
)
_NAMING = frozenset(words("is are was were be s called named as ist sind"))
_WAVERING = frozenset(words("and but wrong false incorrect opposite unlike instead rather"))
_ALTERNATIVES = frozenset(words("or oder"))
_OPENS_WITH_DENIAL = regex(r"(?:it'?s |it is |it )?(?:not|never|isn'?t)\b|non\b")


def how_named(answer: str, key: str, prompt: str) -> Named:
    """All three are `plain`. Words of the question may be repeated freely."""
    wanted = key_words(key)
    given = [
        word
        for word in words(answer.replace("'s ", "s ") if "'s " in key else answer)
        if word not in ARTICLES or word in wanted
    ]
    if not wanted or not (span := _find(wanted, given)):
        return "absent"
    # A sentence that repeats the question also repeats its "not" and its "or".
    echoed = prompt if len(given) > len(wanted) + 3 else ""
    if denials(answer) > denials(key) + denials(echoed):
        if key == "no" and answer.startswith("no,"):
            return "named"
        is_plain = (
            _OPENS_WITH_DENIAL.match(answer)
            and "," not in answer
            and FILLER | {"isn", "isnt", "t", "never", "non"} >= {*given[: span[0]], *given[span[1] :]}
        )
        return "denied" if is_plain else "mentioned"
    if (set(given) - set(words(f"{key} {echoed}"))) & _ALTERNATIVES:
        return "among others"
    repeated = {singular(word) for word in words(prompt)}
    if repeated >= set(map(singular, wanted)) and "or" in repeated:  # it lists options, and naming all is no answer
        repeated = set()
    before, after = given[: span[0]], given[span[1] :]
    own = [word for word in (*before, *after) if word not in FILLER and singular(word) not in repeated]
    return "named" if not own or _names_it(before, after, answer) else "mentioned"


def key_words(key: str) -> list[str]:
    every = words(key.replace("'s ", "s "))
    wanted = [word for word in every if word not in ARTICLES] or every
    return wanted + ["a"] * (len(every) > 1 and every[-1] == "a" and wanted != every)  # "vitamin A"


def core_of(answer: str) -> str:
    """Without the words around a name: "queen" of "I think it is the queen"."""
    found = list(re.finditer(r"[^\W_]+(?:(?<=\w{3})['’](?!re|ve|ll)\w{2,})?", answer))
    kept = [
        word
        for word in found
        if word[0].lower() not in FILLER or (word is found[-1] and (len(word[0]) == 1 or word[0] == "one"))
    ]
    return answer[kept[0].start() : kept[-1].end()] if kept else answer.strip(" .!")


def _find(wanted: list[str], given: list[str]) -> tuple[int, int] | None:
    """Joined, so that "hash table", "hash-table" and "hashtable" are one answer."""
    joined, forms = "".join(map(singular, wanted)), list(map(singular, given))
    for start in range(len(given)):
        for end in range(start + 1, min(len(given), start + len(wanted) + 1) + 1):
            if "".join(forms[start:end]) == joined:
                return start, end
    return None


def _names_it(before: list[str], after: list[str], answer: str) -> bool:
    """As in "the bee that mates is the drone", "a drone is the male" and "drone, because it mates"."""
    opens = FILLER.issuperset(before)
    if opens and after[:1] in (["because"], ["since"]):
        return True
    if "," in answer or _WAVERING & {*before, *after}:
        return False
    return (opens and after[0] in _NAMING) if after else before[-1] in _NAMING
