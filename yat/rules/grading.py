"""Grades a short answer against its keys. `partial` means close enough to deserve a second try."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from fractions import Fraction

from yat.reading.tokens import STOP_WORDS, singular, stems, words
from yat.records.kinds import Verdict

_ARTICLES = frozenset(words("a an the der die das ein eine le la les el un une"))
_FILLER = STOP_WORDS | frozenset(
    words("s d m think guess believe say maybe probably perhaps must called term word answer ist es ah oh um")
)
_NEGATIONS = frozenset(words("not no never non neither nor without isn aren wasn isnt nicht kein keine"))
_ALTERNATIVES = frozenset(words("or oder"))
_HEDGE = re.compile(r"^[\w'’ ]{0,12}(?:not sure|n['’]?t know|idk|no idea)\W+(?:but|maybe|perhaps)\b", re.IGNORECASE)
_TYPO = 0.8  # similarity from which a word may be a slip of the fingers; it may as well be another word
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30}"
_NUMBER = re.compile(rf"(?<![\w.])(-?(?:{_DIGITS}))(?:\s*(?:/|in|out of)\s*({_DIGITS}))?(\s*(?:%|per ?cent))?")
_SMALL_NUMBERS = words("zero one two three four five six seven eight nine ten eleven twelve")
_BEST_FIRST: tuple[Verdict, ...] = ("correct", "partial", "wrong")


def grade(answer: str, keys: Sequence[str], prompt: str = "") -> Verdict:
    """Words of the `prompt` may be repeated freely, so that a full sentence is as good as the bare term."""
    answer = _plain(without_hedge(answer))
    verdicts = (_grade_one(answer, _plain(key), _plain(prompt)) for key in keys)
    return min(verdicts, key=_BEST_FIRST.index, default="wrong")


def without_hedge(answer: str) -> str:
    """Whoever says "not sure, but maybe X" has answered X."""
    return _HEDGE.sub("", answer)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.replace("−", "-").replace("⁄", "/")).casefold().strip()
    return re.sub("[\u0300-\u036f]", "", text)


def _grade_one(answer: str, key: str, prompt: str) -> Verdict:
    if answer.rstrip(".!") == key:
        return "correct"
    doubts = set(words(answer)) - set(words(key))
    if _NUMBER.fullmatch(key):
        verdict = _grade_number(answer, key)
    else:
        verdict = _grade_words(answer, key, prompt)
        doubts -= set(words(prompt)) if len(words(answer)) > len(words(key)) + 4 else set()
    if doubts & _NEGATIONS:
        return "partial" if verdict == "correct" and not re.match(r"(it'?s |it is )?(not|never) ", answer) else "wrong"
    return "partial" if verdict == "correct" and doubts & _ALTERNATIVES else verdict


def _grade_number(answer: str, key: str) -> Verdict:
    answer = re.sub(r"\bhalf\b", "1/2", answer)
    if not re.search(r"\d", answer):
        answer = re.sub(
            r"[a-z]+", lambda m: str(_SMALL_NUMBERS.index(m[0])) if m[0] in _SMALL_NUMBERS else m[0], answer
        )
    # Working may be shown: what follows the last "=" is the answer.
    given = [_value(match) for match in _NUMBER.finditer(answer.rpartition("=")[2])]
    (wanted,) = (_value(match) for match in _NUMBER.finditer(key))
    if wanted is None:
        return "wrong"
    if wanted in given:
        return "correct" if len(set(given)) == 1 else "partial"
    rounded = any(value is not None and abs(value - wanted) <= abs(wanted) / 50 and value % 1 for value in given)
    lost_percent = key.endswith("%") and wanted * 100 in given
    in_passing = any(re.fullmatch(_DIGITS, n) and _fraction(n) == wanted for n in re.findall(r"-?[\d.,]*\d", answer))
    return "partial" if rounded or lost_percent or in_passing else "wrong"


def _fraction(digits: str) -> Fraction:
    return Fraction(digits.replace(",", ""))


def _value(match: re.Match[str]) -> Fraction | None:
    denominator = _fraction(match[2] or "1") * (100 if match[3] else 1)
    return _fraction(match[1]) / denominator if denominator else None


def _grade_words(answer: str, key: str, prompt: str) -> Verdict:
    wanted = [word for word in words(key) if word not in _ARTICLES] or words(key)
    given = [word for word in words(answer) if word not in _ARTICLES or word in wanted]
    if not wanted or not given:
        return "wrong"
    wanted_forms, given_forms = list(map(singular, wanted)), list(map(singular, given))
    repeated = {singular(word) for word in words(prompt)}
    if repeated >= set(wanted_forms) and "or" in repeated:  # it lists options, and naming them all is no answer
        repeated = set()
    for start in range(len(given)):
        for end in range(start + 1, min(len(given), start + len(wanted) + 1) + 1):
            # Joined, so that "hash table", "hash-table" and "hashtable" are one answer.
            if "".join(given_forms[start:end]) == "".join(wanted_forms):
                others = [word for word in given[:start] + given[end:] if word not in _FILLER]
                return "partial" if any(singular(word) not in repeated for word in others) else "correct"
    said = [word for word in given if word not in _FILLER] or given
    if set(stems(said)) <= set(stems(wanted)) or set(stems(wanted)) <= set(stems(said)):
        return "partial"
    is_slip = SequenceMatcher(None, "".join(said)[:200], "".join(wanted)).ratio() >= _TYPO
    return "partial" if is_slip else "wrong"
