"""A word or a name to recall, such as "ribosome". It is the form of any key that no other form fits."""

from difflib import SequenceMatcher

from yat.rules.forms.form import Ruling
from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.grading.letters import is_same, letters, unless_denied
from yat.rules.grading.negation import opposed_by_prefix
from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.grading.spelling import ARTICLES, match_term
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_leaks import reveals_term
from yat.text.tokens import STOP_WORDS, singular, stems, words

_FILLER = STOP_WORDS | frozenset(
    words("s d m think guess believe say maybe probably perhaps must called term word answer ist es ah oh um")
)
_NAMING = frozenset(words("is are was were be s called named as ist sind"))
_WAVERING = frozenset(words("and but wrong false incorrect opposite unlike instead rather"))
DESCRIPTION_WORDS = 5  # from so many words of its own, an answer may describe the term without naming it


class Term(ShortAnswer):
    name = "term"

    @staticmethod
    def fits(key: str) -> bool:
        return True

    @staticmethod
    def compare(answer: str, key: str, prompt: str) -> Ruling:
        said, wanted, asked = letters(answer), letters(key), plain(prompt)
        # A sentence that repeats the question also repeats its "not" and its "or".
        repeated = asked if len(words(said)) > len(words(wanted)) + 4 else ""
        ruling = (
            "correct"
            if is_same(said, wanted)
            else unless_denied(_grade_term(said, wanted, asked), said, wanted, repeated)
        )
        if ruling == "correct":
            return match_term(answer, key, prompt)
        return "correct" if match_term(answer, key, prompt, alone=True) == "correct" else ruling

    @staticmethod
    def reveals(reply: str, key: str, context: GuardContext) -> bool:
        is_in_a_name = "_" in reply and "_" not in key and reveals_term(reply.replace("_", " "), key, context)
        return is_in_a_name or reveals_term(reply, key, context)


def _grade_term(answer: str, key: str, prompt: str) -> Ruling:
    wanted = [word for word in words(key) if word not in ARTICLES] or words(key)
    if wanted and len(words(key)) > 1 and words(key)[-1] == "a":  # "vitamin A"
        wanted.append("a")
    given = [word for word in words(answer) if word not in ARTICLES or word in wanted]
    if not wanted or not given:
        return "wrong"
    repeated = {singular(word) for word in words(prompt)}
    if repeated >= set(map(singular, wanted)) and "or" in repeated:  # it lists options, and naming all is no answer
        repeated = set()
    own = [word for word in given if word not in _FILLER and singular(word) not in repeated]
    if span := _find(wanted, given):
        if not {n.value for n in numbers_in(key) if not n.spelled} <= {n.value for n in numbers_in(answer)}:
            return "wrong"  # words have no sign
        before, after = given[: span[0]], given[span[1] :]
        if not set(own) & {*before, *after} or _names_it(before, after, answer):
            return "correct"
        return "unsure" if _FILLER & {*before, *after} - {"and"} else "partial"
    said = [word for word in given if word not in _FILLER] or given
    if any(opposed_by_prefix(singular(a), singular(b)) for a in said for b in wanted):
        return "wrong"
    if set(stems(said)) <= set(stems(wanted)) or set(stems(wanted)) <= set(stems(said)) or _is_slip(said, wanted):
        return "partial"
    is_initials = len(wanted) > 1 and said == ["".join(word[0] for word in wanted)]
    return "unsure" if is_initials or len(own) >= DESCRIPTION_WORDS else "wrong"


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
    opens = _FILLER.issuperset(before)
    if opens and after[:1] in (["because"], ["since"]):
        return True
    if "," in answer or _WAVERING & {*before, *after}:
        return False
    return (opens and after[0] in _NAMING) if after else before[-1] in _NAMING


def _is_slip(said: list[str], wanted: list[str]) -> bool:
    """A letter off, or two in a long term. It may as well be another word, so it is never correct."""
    if any(len(word) == 1 and word not in said for word in wanted):  # "type 1" is no slip for "type 2"
        return False
    one, other = "".join(said), "".join(wanted)
    changes = [edit for edit in SequenceMatcher(None, one, other).get_opcodes() if edit[0] != "equal"]
    distance = sum(max(end - start, other_end - other_start) for _, start, end, other_start, other_end in changes)
    is_jumbled = sorted(one) == sorted(other)
    return len(other) > 3 and distance <= (2 if len(other) > 8 or is_jumbled else 1)
