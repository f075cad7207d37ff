"""Marks an answer against a term. A name that yat does not know may be right, so it is never wrong."""

import re

from yat.rules.grading.mark import CORRECT, SEVERAL, UNSURE, WRONG, Mark, best
from yat.rules.grading.negation import denials, opposed_by_prefix, reversals
from yat.rules.grading.numbers import plain
from yat.rules.grading.terms import spelling
from yat.rules.grading.terms.naming import core_of, how_named, key_words
from yat.rules.grading.terms.short_forms import SERIES, is_short_for
from yat.rules.grading.terms.variants import respelt, with_keys_greek
from yat.rules.grading.terms.vocabulary import Vocabulary, name_id
from yat.text import dictionary
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, content_terms, singular, stems, words

_SIDE_BY_SIDE = regex(
    r"\s*(?:[()/,;=]| - |\b(?:or|aka|a\.k\.a\.|i\.e\.|also (?:called|known as))(?!\w))\s*", re.IGNORECASE
)
_GLOSSED = regex(
    r"(?P<name>[^()]+?)(?: \((?P<gloss>[A-Z]{2,6}|(?:the|an?) [^()?]+ [^()?]+)\)"
    r"|,? aka (?P<aka>[^()?]+))\.?"
)
_BARE_WORDS = regex(r"[A-Za-z0-9]+(?:(?:,? |['’] ?|-)[A-Za-z0-9]+)*[.!]?")
_SIDES = {"yes": True, "true": True, "no": False, "false": False}


def mark_term(answer: str, key: str, prompt: str, vocabulary: Vocabulary) -> Mark:
    if not (f"{answer}{key}".isascii() or spelling.is_verbatim(key, prompt) or spelling.asks_for_a_form(prompt)):
        answer = with_keys_greek(answer, key, prompt)
    if spelling.match_term(answer, key, prompt, alone=True) == "correct":
        return CORRECT
    core = core_of(answer)
    if spelling.is_verbatim(key, prompt) or spelling.asks_for_a_form(prompt):
        return _mark_name(answer, key, prompt, vocabulary)
    # A name that the question itself gives is no answer to it.
    names = [key, *(name for name in vocabulary.names_of(key) if how_named(plain(prompt), plain(name), "") == "absent")]
    if other := vocabulary.other_term(core, key):
        return _mark_other_term(answer, other, key, vocabulary)
    # Other names and short forms go by bare letters, so a sign, an accent or a denial would go unseen.
    is_bare = bool(_BARE_WORDS.fullmatch(answer)) and not denials(plain(answer))
    if is_bare and len(core) > 3 and name_id(core) in map(name_id, names[1:]):
        return CORRECT
    if (glossed := _GLOSSED.fullmatch(answer)) and _is_a_gloss(glossed["gloss"] or glossed["aka"], key, vocabulary):
        return mark_term(glossed["name"], key, prompt, vocabulary)
    marks = [_mark_name(answer, name, prompt, vocabulary) for name in names]
    pieces = list(filter(words, _SIDE_BY_SIDE.split(answer)))
    if len(pieces) > 1 and all(
        best(_mark_name(p, n, prompt, vocabulary) for n in names).ruling == "correct" for p in pieces
    ):
        return CORRECT
    found = best(marks)
    if found.ruling == "correct":
        return UNSURE if _names_another(answer, names, prompt, vocabulary) else found
    if marks[0] == UNSURE and is_bare and spelling.has_english_clue(prompt):
        said = respelt(core, key, vocabulary, is_subject_term=True, is_exact=False).text
        return CORRECT if is_short_for(said, key, prompt, vocabulary) else UNSURE
    return marks[0]


def _mark_name(answer: str, name: str, prompt: str, vocabulary: Vocabulary) -> Mark:
    is_exact = spelling.is_verbatim(name, prompt) or spelling.asks_for_a_form(prompt)
    is_subject_term = spelling.has_english_clue(prompt)
    text, slips = respelt(answer, name, vocabulary, is_subject_term=is_subject_term, is_exact=is_exact)
    named = how_named(plain(text), plain(name), plain(prompt))
    found = spelling.match_term(text, name, prompt, alone=named != "named")
    if found == "correct":
        return Mark("correct", " ".join(f"“{typed}” is spelt “{word}”." for typed, word in slips))
    if named == "among others":
        return SEVERAL
    is_wrong = named == "denied" or found == "wrong" or (named == "absent" and _contrasts(core_of(text), name, prompt))
    is_turned_round = named != "denied" and plain(name) not in _SIDES and denials(plain(answer)) > denials(plain(name))
    return WRONG if is_wrong and not is_turned_round else UNSURE


def _is_a_gloss(text: str, key: str, vocabulary: Vocabulary) -> bool:
    """Whether what follows a name only abbreviates or describes it, and offers no second answer."""
    if text.isupper():
        return text.lower() == "".join(word[0] for word in words(key) if word not in STOP_WORDS)
    return not (vocabulary.other_term(core_of(text), key) or denials(plain(text)) or "or" in words(text))


def _mark_other_term(answer: str, other: str, key: str, vocabulary: Vocabulary) -> Mark:
    """A teacher may take "utility" for "total utility", so one term that holds the other proves nothing."""
    one, two = (set(content_terms(plain(term))) for term in (other, key))
    is_akin = one <= two or two <= one or vocabulary.are_near(key, other) or denials(plain(answer))
    return (
        UNSURE
        if is_akin and not _contrasts(other, key, "")
        else Mark("wrong", f"“{core_of(answer)}” is another term of this subject.")
    )


def _names_another(answer: str, names: list[str], prompt: str, vocabulary: Vocabulary) -> bool:
    """Whether a word of the question has made the key into a longer term, as "marginal" does to "utility"."""
    said, own = words(plain(answer)), [name_id(name) for name in names]
    runs = {name_id(" ".join(said[start:end])) for start in range(len(said)) for end in range(start + 2, start + 6)}
    return any(name in run and run not in own for run in runs & vocabulary.terms.keys() for name in own[:1])


def _contrasts(said: str, key: str, prompt: str) -> bool:
    """It is the key's opposite, another of its series, or another choice that the question offers."""
    given, wanted = ([singular(word) for word in key_words(plain(text))] for text in (said, key))
    if not given or not wanted:
        return False
    if len(given) == len(wanted) == 1 and {*given, *wanted} <= _SIDES.keys():
        return _SIDES[given[0]] != _SIDES[wanted[0]]
    if wanted[0] in ("non", "not") and wanted[1:] == given:
        return True
    one, other = (re.escape(plain(text)) for text in (said, key))
    if (
        re.search(rf"\b(?:{one}s?,? or (?:an? |the )?{other}|{other}s?,? or (?:an? |the )?{one})", plain(prompt))
        and "?" in prompt.partition("\n")[0]
        and "“" not in prompt
    ):
        return True
    differing = [pair for pair in zip(given, wanted, strict=False) if pair[0] != pair[1]]
    if len(given) != len(wanted) or len(differing) != 1:
        return False
    (typed, word), is_phrase = differing[0], len(wanted) > 1
    is_in_series = is_phrase and bool(SERIES.fullmatch(typed) and SERIES.fullmatch(word))
    is_opposite = opposed_by_prefix(typed, word) and (dictionary.is_word(typed) or len(typed) > len(word))
    return (
        is_in_series
        or is_opposite
        or bool(reversals({*stems([typed])}, {*stems([word])}) and not opposed_by_prefix(typed, word))
    )
