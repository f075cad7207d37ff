"""Decides whether an answer that has its key's letters is really the same answer.

Grading finds a key by its bare letters. This then goes through what was set aside (case, accents, plurals, signs and
spaces), and each difference must be one that is shown to change nothing. Any other is left to a model or the learner.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

from yat.rules.grading import letter_case
from yat.rules.grading.numbers import plain
from yat.text import dictionary, plurals
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, UNSPACED, singular, words

Match = Literal["correct", "unsure", "wrong"]

ARTICLES = frozenset(words("a an the der die das ein eine le la les el un une"))
_ENGLISH_ARTICLES = frozenset(("a", "an", "the"))
_SHORT_WORDS = STOP_WORDS | ARTICLES | {"up", "go", "ok", "pi", "de", "ja"}
_WORD = regex(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_LOOK_ALIKES = str.maketrans("’‘′“”„«»−–‐‑º", '\'\'\'"""""----°', "\u200b\u200c\u200d\u2060\u00ad")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ"
_POSSESSIVE = regex(r"(?<=\w\w)'(?=s\b)|(?<=\w\ws)'(?!\w)|(?<=\b[iI])'(?=[md]\b)")
_WRAPPED = regex(r"(?<![\w)\]'])(\*\*|\*|__?(?=[^\W_]+ )|`|\"|'|\$(?=\D))(?=\S)(.+?)(?<=\S)\1(?![\w'])")
_BRACKETED = regex(r"(?<!\S)\(([^()]*[^\W\d]{2}[^()]*)\)(?![\w(])")
_PUNCTUATION = regex(
    r"(?:[.,;?]+|(?<![\d ]):|(?:(?<=[^\W\d]{3})|(?<=\b[Nn]o))!+)(?=\s|$)"
    r"|[。，、！？¿¡…—「」]|(?<=[^\W\d]{2}) - (?=[^\W\d]{2})"
)
_INITIALS = regex(r"\b(?:[^\W\d]\.){2,}|\b(?:[^\W\d]\.){2,}[^\W\d]\b")
_CODE = regex(r"`|\w\(|>>>|==|\w\[|\b(?:Python|Java\w*|Ruby|code)\b")
_OUTPUT = regex(r"\b(?:print|output|display|return|evaluate)(?:s|e?d)?\b|\b(?:value|result) of\b")
_GRAMMAR = regex(
    r"\b(?:plural|singular|conjugat\w+|translate|spell\w*|tense|form of the verb|how do you say"
    r"|(?:in|into) (?:Spanish|French|German|Italian|Portuguese|Latin)|(?:Spanish|French|German) (?:word|verb|for))\b",
    re.IGNORECASE,
)
_LONGEST_JOIN = 3  # words that may be written as one


@dataclass(frozen=True)
class Word:
    text: str
    before: str  # the signs and spaces between it and the last word
    after: str

    @property
    def letters(self) -> str:
        return plain(self.text)

    @property
    def is_article(self) -> bool:
        return self.text.lower() in ARTICLES and not (self.before.strip() or self.after.strip())


@dataclass(frozen=True)
class Context:
    prompt: str
    key: Sequence[Word]
    is_verbatim: bool  # a program's text, in which every character counts

    @property
    def is_phrase(self) -> bool:
        return len(self.key) > 1 and any(len(word.text) > 2 for word in self.key)


def normal(text: str) -> str:
    """One way to type each sign. Ca²⁺ is Ca2+ and H₂O is H2O, but x² is x^2 and never x2."""
    text = re.sub(rf"[{_RAISED}]*[⁺⁻](?![{_RAISED}])", lambda raised: unicodedata.normalize("NFKC", raised[0]), text)
    text = re.sub(rf"⁻?[{_RAISED}]+", r"^\g<0>", text.replace("″", "''").translate(_LOOK_ALIKES))
    text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return re.sub(r"\^(?=\d?[+-](?!\w))", "", text).strip()


def words_in(text: str) -> list[Word]:
    """The text's words, each with the signs around it. The punctuation of prose is dropped."""
    text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), " ".join(normal(text).split()))
    text = re.sub(r"(?i)(?<=[a-z]{3}) ?\(([ivx]{1,4})\)", lambda state: f" {state[1].upper()} ", text)  # iron(III)
    for _ in range(2):  # as in **`len`**
        text = _WRAPPED.sub(r"\2", text)
    text = _PUNCTUATION.sub(" ", _BRACKETED.sub(r"\1", _POSSESSIVE.sub("", text)))
    gaps = _WORD.split(text)
    return [Word(word, gaps[place], gaps[place + 1]) for place, word in enumerate(_WORD.findall(text))]


def is_verbatim(key: str, prompt: str) -> bool:
    """A key in quotes or backticks is a program's text, as is the answer to what some code prints."""
    is_code, is_output = _CODE.search(prompt), _OUTPUT.search(_task(prompt))
    if key in ("True", "False", "None") and (is_code or is_output):
        return "true or false" not in prompt.lower()
    is_asked_for = is_code and is_output and "_____" not in prompt
    return bool(is_asked_for or re.fullmatch(r"(['`]).+\1", key))


def asks_for_a_form(prompt: str) -> bool:
    """Whether the question is on a word's spelling, its grammar or its translation."""
    return bool(_GRAMMAR.search(_task(prompt)))


def has_english_clue(prompt: str) -> bool:
    clue = words(prompt.rpartition("\n")[2])
    small = len(STOP_WORDS.intersection(clue) - {"a"})
    return small >= 2 or small + sum(len(word) > 4 and dictionary.is_word(word) for word in clue) > 3


def _task(prompt: str) -> str:
    """Without the book's sentence that it quotes as a clue."""
    return re.sub(r"(?m)^“.*”$", "", prompt)


def match_term(answer: str, key: str, prompt: str, *, alone: bool = False) -> Match:
    """Wherever the answer has the key's letters, they must be the key. If `alone`, it may hold nothing else."""
    whole, given = words_in(key), words_in(answer)
    wanted = [w for n, w in enumerate(whole) if not w.is_article or (n and w.text == "A")] or whole
    context = Context(prompt, wanted, is_verbatim(key, prompt))
    if context.is_verbatim:
        text = re.sub(r"^(['`])(.+)\1$", r"\2", normal(key))
        if not re.search(rf"(?<!\w){re.escape(text)}(?!\w)", normal(answer)):
            return "unsure"
    if _has_other_article(given, whole) or (len(wanted) == 1 and _is_another_form(answer, key, wanted[0])):
        return "unsure"
    kept = {word.letters for word in wanted}
    given = [word for word in given if not word.is_article or word.letters in kept]
    runs = [pairs for start in range(len(given)) for pairs in _aligned(given[start:], wanted) if pairs]
    found = {_match_run(pairs, context) for pairs in runs if not alone or sum(len(p[0]) for p in pairs) == len(given)}
    return found.pop() if len(found) == 1 else "unsure"


def match_statement(answer: str, key: str, prompt: str) -> Match:
    """The words that the two share must be spelt as one, and no sign may be lost."""
    given, wanted = words_in(answer), words_in(key)
    context = Context(prompt, wanted, is_verbatim=False)
    said, keyed = ([singular(word.letters) for word in some] for some in (given, wanted))
    pairs = [
        (given[block.a + step], wanted[block.b + step])
        for block in SequenceMatcher(None, said, keyed, autojunk=False).get_matching_blocks()
        for step in range(block.size)
    ]
    is_same = all(_is_same_word(one, other, context) and _signs(one) == _signs(other) for one, other in pairs)
    signs = ["".join(_sign(word.after) for word in some) for some in (given, wanted)]
    return "correct" if is_same and signs[0] == signs[1] else "unsure"


def _has_other_article(given: Sequence[Word], wanted: Sequence[Word]) -> bool:
    """Gender can tell two nouns apart: "der See" and "die See"."""
    said, keyed = ({word.letters for word in some if word.is_article} - _ENGLISH_ARTICLES for some in (given, wanted))
    accented = any(word.letters in keyed and not word.is_article for word in given)
    return bool(said and keyed and said != keyed) or accented


def _is_another_form(answer: str, key: str, word: Word) -> bool:
    """Of a key of one word: "its" for "it's", or "vitamin D" for "vitamin"."""
    answer, key = normal(answer), normal(key).lower()
    is_lettered = re.search(rf"(?i:{re.escape(word.text)}) [A-HJ-Z](?!\w| \w)", answer)
    forms = re.findall(r"\w+'(?:s\b)?", answer.lower() if "'" not in key else "")
    has_apostrophe = any(form.replace("'", "") == word.letters for form in forms if f"'{form}" not in answer.lower())
    return bool(is_lettered or has_apostrophe or (_POSSESSIVE.search(key) and key not in answer.lower()))


_Pair = tuple[Sequence[Word], Sequence[Word]]


def _aligned(given: Sequence[Word], wanted: Sequence[Word]) -> Iterator[list[_Pair]]:
    """The way, if there is one, in which `given` opens with the letters of `wanted`, a word or a few at a time."""
    if not wanted:
        yield []
        return
    joins = range(2, _LONGEST_JOIN + 1)
    for said, keyed in ((1, 1), *((n, 1) for n in joins), *((1, n) for n in joins)):
        one, other = _joined(given[:said]).letters, _joined(wanted[:keyed]).letters
        if said <= len(given) and keyed <= len(wanted) and (one == other or plurals.relation(one, other)):
            yield from ([(given[:said], wanted[:keyed]), *rest] for rest in _aligned(given[said:], wanted[keyed:]))
            return


def _joined(some: Sequence[Word]) -> Word:
    return Word("".join(word.text for word in some), some[0].before, some[-1].after) if some else Word("", "", "")


def _match_run(pairs: Sequence[_Pair], context: Context) -> Match:
    joined = [(_joined(one), _joined(other)) for one, other in pairs]
    signs = [(_sign(one.after), _sign(other.after)) for one, other in joined[:-1]]
    (first, wanted_first), (last, wanted_last) = joined[0], joined[-1]
    signs += [(first.before.strip(), wanted_first.before.strip()), (last.after.strip(), wanted_last.after.strip())]
    if any(one != other and set(one + other) <= set("+-#") and one and other for one, other in signs):
        return "wrong"
    is_same = all(one == other or (one, other) == ("()", "") for one, other in signs[-1:])  # len() names len
    is_same &= all(one == other for one, other in signs[:-1]) and not _is_hyphenated_apart(joined)
    is_same &= all(_is_compound(some) for pair in pairs for some in pair if len(some) > 1)
    return "correct" if is_same and all(_is_same_word(one, other, context) for one, other in joined) else "unsure"


def _sign(gap: str) -> str:
    """What stands between two words. A hyphen only joins them."""
    return "" if gap == "-" else gap.strip()


def _signs(word: Word) -> tuple[str, str]:
    return _sign(word.before), _sign(word.after)


def _is_hyphenated_apart(pairs: Sequence[tuple[Word, Word]]) -> bool:
    """Between two symbols, as in n-1, a hyphen is a minus."""
    is_prose = any(len(other.text) > 2 and other.text.isalpha() for _, other in pairs)
    return not is_prose and any((one.after == "-") != (other.after == "-") for one, other in pairs[:-1])


def _is_compound(parts: Sequence[Word]) -> bool:
    """May they be written as one? Nouns may ("hash table"), as may a prefix, unlike "any one" and "re-sign"."""
    if any(_sign(part.after) for part in parts[:-1]):
        return False
    first, *rest = (part.letters for part in parts)
    if len(rest) == 1 and first.isalpha() and rest[0].isdigit():  # "B 12"
        return True
    if first in STOP_WORDS | {"re", "every", "may", "some", "now"} or any(w in STOP_WORDS or len(w) < 3 for w in rest):
        return False
    return parts[0].after == "-" or len(first) > 2


def _is_same_word(given: Word, wanted: Word, context: Context) -> bool:
    if given.text == wanted.text:
        return True
    if context.is_verbatim:
        return False
    if given.letters != wanted.letters:
        if not _is_same_noun(given.text, wanted.text, context):
            return False
        stem = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(given.letters, wanted.letters, strict=False))))
        given, wanted = replace(given, text=given.text[:stem]), replace(wanted, text=wanted.text[:stem])
    if given.text.lower() != wanted.text.lower():
        return given.text.lower() == wanted.letters and _is_in_a_name(wanted, context)
    return given.text == wanted.text or _is_same_in_any_case(given.text, wanted, context)


def _is_in_a_name(word: Word, context: Context) -> bool:
    """The rest of a name says who is meant, so "Rene Descartes" needs no accent. A word on its own does."""
    capitals = [other for other in context.key if other.text.istitle() and not other.is_article]
    return word.text.istitle() and len(word.text) > 3 and len(capitals) > 1 and len(context.key) < 6


def _is_same_noun(given: str, wanted: str, context: Context) -> bool:
    """Is it one noun, in the singular and the plural, where its number is not what was asked?"""
    asked = words(_task(context.prompt))
    is_from_question = given.lower() in asked and wanted.lower() not in asked and "or" not in asked
    if asks_for_a_form(context.prompt) or (is_from_question and not context.is_phrase):
        return False
    short, long = sorted((given, wanted), key=len)
    if wanted.removesuffix("s").isupper():  # "CPUs" is a plural, and "HTTPS" is not
        return len(short) > 2 and long == f"{short.upper()}s"
    if long.isupper() and not context.is_phrase:  # "AIDS"
        return False
    is_named_thing = context.is_phrase and has_english_clue(context.prompt)  # the Navigation Acts
    if (plurals.is_name(wanted) and not is_named_thing) or (len(short) < 3 and not context.is_phrase):
        return False
    match plurals.relation(given, wanted):
        case "plural":
            return True
        case "own word":  # "public goods" are each a public good, but "nuclear physics" is no physic
            return (
                context.is_phrase and dictionary.is_noun(short.lower()) and not long.lower().endswith(("ics", "news"))
            )
        case "unknown":  # a book's own term, if the book is in English
            opens_a_sentence = re.search(r"(?:^|[“.!?] ?)_____", context.prompt.rpartition("\n")[2])
            heads_its_meaning = context.prompt.startswith("Which term has") and given == long
            may_be_a_name = wanted.istitle() and (context.is_phrase or not (opens_a_sentence or heads_its_meaning))
            return not may_be_a_name and has_english_clue(context.prompt)
    return False


def _is_same_in_any_case(given: str, wanted: Word, context: Context) -> bool:
    """A word is the same in any case. A symbol is not, though a charge, a digit or a word beside it can name it."""
    key = wanted.text
    if (
        letter_case.is_cased(key)
        or (letter_case.is_cased(given) and not given.islower() and not given.isupper())
        or (letter_case.is_unit(given) and letter_case.is_unit(key) and len(key) > 2)
    ):
        return False
    signs = "".join(sign for sign in _signs(wanted) if sign not in ("/", "&"))
    if key.isalpha() and len(key) > 2:
        is_in_a_path = bool(re.search(r"[./]", wanted.before + wanted.after))
        is_habit = given.islower() or given.istitle() or given.isupper() or len(key) > 4
        is_formula = not (key.islower() or key.istitle() or key.isupper()) and len(key) < 5
        return given.islower() if is_in_a_path else is_habit and not (is_formula and given.isupper())
    if key.lower() in _SHORT_WORDS and len(key) == 2 and not signs and not key.isupper():
        return (key.islower() or given.islower()) and (context.is_phrase or not given.isupper() or key == "ok")
    if context.is_phrase and not signs and len(key) == 1:  # "X-ray", "vitamin c"
        return not re.search(r"\b(?:allele|gene|variable)\b", " ".join(word.letters for word in context.key))
    is_option = len(key) == 1 and re.search(rf"(?<!\w){key}[.)] ", context.prompt, re.IGNORECASE)
    is_plain = not key.isalpha() or re.fullmatch(r"[+#-]+", signs) or (context.is_phrase and not signs)
    return bool(is_option or (is_plain and given.islower()))
