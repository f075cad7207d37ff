"""Tells whether an answer is a term in fewer or other small words: "diminishing returns", "incidence of the tax"."""

from yat.rules.grading.numbers import plain
from yat.rules.grading.terms.naming import key_words
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text.dictionary import is_word
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, search_terms, singular, stems

SERIES = regex(r"\d+(?:st|nd|rd|th)?|[a-z]|[ivx]+|first|second|third|fourth|one|two|three|four")
# They say what sort of thing a term is. Those in one group stand for each other.
_SORTS = (
    "law principle rule",
    "theory model diagram",
    "curve line frontier",
    "force interaction",
    "system",
    "reasoning",
)
_SORT_OF = {word: place for place, group in enumerate(_SORTS) for word in group.split()}


def is_short_for(said: str, key: str, prompt: str, vocabulary: Vocabulary) -> bool:
    """Not if the question has given those very words, or if they fit another term of the subject as well."""
    given, wanted = _words(said), _words(key)
    asked = set(search_terms(prompt))
    if given in ([], wanted) or set(stems(given)) <= asked | STOP_WORDS:
        return False
    terms = vocabulary.by_term(_words)
    if len(given) == 1 and len(given[0]) > 2 and given[0] == _initials(wanted):
        alike = (term for term, other in terms.items() if _initials(other) == given[0])
        return (said.isupper() or not is_word(given[0])) and not any(vocabulary.other_term(one, key) for one in alike)
    holding = (term for term, other in terms.items() if set(given) <= set(other) and not set(wanted) < set(other))
    if any(vocabulary.other_term(term, key) for term in holding):
        return False
    is_turned = "of" in given and [*given[given.index("of") + 1 :], *given[: given.index("of")]] == wanted
    return is_turned or _differs_in_sort_alone(given, wanted) or _leaves_out_little(given, wanted, asked)


def abbreviates(short: str, name: str) -> bool:
    """As "PFK-1" does "phosphofructokinase": its letters are mostly capitals, and the name has them in order."""
    letters, rest = [letter for letter in short if letter.isalpha()], iter(name.casefold())
    is_short = " " not in short and sum(map(str.isupper, letters)) > 1 and 2 * len(letters) < len(name)
    return is_short and letters[0].casefold() == name[0].casefold() and all(one.casefold() in rest for one in letters)


def _words(text: str) -> list[str]:
    return [singular(word) for word in key_words(plain(text))]


def _initials(term: list[str]) -> str:
    return "".join(word[0] for word in term if word not in STOP_WORDS)


def _differs_in_sort_alone(given: list[str], wanted: list[str]) -> bool:
    (said, name), (keyed, key_name) = (
        ({_SORT_OF[w] for w in some if w in _SORT_OF}, [w for w in some if w not in _SORT_OF and w != "of"])
        for some in (given, wanted)
    )
    if not name or name != key_name:
        return False
    # A "cell theory" is no cell, and "normal" is no force.
    is_telling = len(name) > 1 or not is_word(name[0]) or keyed == {_SORT_OF["reasoning"]}
    return said == keyed or (is_telling and (not said or (not keyed and said == {_SORT_OF["system"]})))


def _leaves_out_little(given: list[str], wanted: list[str], asked: set[str]) -> bool:
    """Only words that the question gave, or a closing "of …"."""
    left_out = [word for word in wanted if word not in given]
    if [word for word in wanted if word in given] != given or any(map(SERIES.fullmatch, left_out)):
        return False
    is_cut_off = len(given) > 1 and wanted[: len(given) + 1] == [*given, "of"]
    return is_cut_off or set(stems([word for word in left_out if word not in STOP_WORDS])) <= asked
