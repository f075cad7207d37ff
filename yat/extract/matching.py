"""Finds a stored text in the book's own, by letters and digits alone.

Hyphens, ligatures, quotes and spacing may differ, and either side may have some words that the other lacks.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from yat.text.formulas.spans import UNREAD, pieces_of
from yat.text.formulas.symbols import FUNCTIONS, symbols

_SEED = 20  # letters; so many in a row seldom agree by chance
_SEEDS, _PLACES = 12, 60  # how many are looked for, and how many places of each are tried
_FAR, _NEAR = 2000, 12  # letters that may be passed over to reach a whole seed, or anything shorter
_WHOLE = 0.85  # of a text's letters
_EDGE = 120  # letters that a running head may put between the text and the edge of its page

_WORD = re.compile(r"[^\W_]{1,12}")  # cut short for scripts that have no spaces
_ADDED = re.compile(rf"(\A(?:\d{{1,4}}|[a-zA-Z]|[ivxIVX]{{1,6}})\. |\[Figure(?:: .*)?\]|{re.escape(UNREAD)})")
_COMMAND = re.compile(r"\\begin\{array\}\{\w*\}|\\(?:begin|end|hspace)\{[^}]*\}|\\[A-Za-z]+")
_PUNCTUATION = re.compile(r"[^\w\s]*")


class Word(NamedTuple):
    letters: str
    is_sure: bool = True  # to be printed just so, which a formula or a list's number is not


class Match(NamedTuple):
    word: int  # its place among the words
    start: int  # in the letters that were searched
    end: int


def letters_of(text: str) -> str:
    return "".join(map(_fold, text))


@cache
def _fold(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).casefold() if character.isalnum() else ""
    return "".join(filter(str.isalnum, parts))


def places_of_letters(text: str) -> list[int]:
    """Where in the text each of `letters_of(text)` came from."""
    return [place for place, character in enumerate(text) for _ in _fold(character)]


def words_of(stored: str) -> list[Word]:
    words = []
    for place, part in enumerate(_ADDED.split(stored)):
        if place % 2:
            words += [] if part.startswith("[") else [Word(letters_of(part), False)]
            continue
        for piece in pieces_of(part):
            if isinstance(piece, str):
                words += [Word(letters_of(word)) for word in _WORD.findall(piece)]
            else:
                words.append(Word(letters_of(_COMMAND.sub(_as_printed, piece[0])), False))
    return [word for word in words if word.letters]


def _as_printed(command: re.Match[str]) -> str:
    return command[0][1:] if command[0][1:] in FUNCTIONS else symbols().get(command[0], "")


def align(words: Sequence[Word], letters: str, after: int = 0) -> list[Match]:
    """The words that are found, in order, where most of them are. Of equal places, the first from `after` wins."""
    backwards = [Word(word.letters[::-1], word.is_sure) for word in reversed(words)]
    reversed_letters, size = letters[::-1], len(letters)
    tried: set[tuple[int, int]] = set()
    chains: list[list[Match]] = []
    for first, start in _starts(words, letters):
        if (first, start) not in tried:
            before = _follow(backwards, len(words) - first, reversed_letters, size - start)
            chain = [Match(len(words) - 1 - word, size - right, size - left) for word, left, right in before][::-1]
            chains.append(chain := chain + list(_follow(words, first, letters, start)))
            tried.update(match[:2] for match in chain)

    def merit(chain: list[Match]) -> tuple[float, bool]:
        found = sum(match.end - match.start for match in chain)
        return found - (chain[-1].end - chain[0].start - found) / 100, chain[0].start >= after

    return max(chains, key=merit, default=[])


def share_found(words: Sequence[Word], matches: Sequence[Match]) -> float:
    """Formulas count only where there is nothing else."""
    counted = {place for place, word in enumerate(words) if word.is_sure} or set(range(len(words)))
    found = sum(match.end - match.start for match in matches if match.word in counted)
    return found / max(1, sum(len(words[place].letters) for place in counted))


def _starts(words: Sequence[Word], letters: str) -> Iterator[tuple[int, int]]:
    """A word, and a place where it may stand. Short seeds are tried only if no long one is there."""
    seeds = [_seed(words, place) for place in range(len(words))]
    ranked = sorted(range(len(words)), key=lambda place: (not words[place].is_sure, -len(seeds[place])))
    whole = [place for place, seed in enumerate(seeds) if len(seed) >= _SEED]
    for places in (whole[:: len(whole) // _SEEDS + 1] + whole[-1:], ranked[:_SEEDS]):
        starts = [(place, start) for place in places for start in islice(_every(seeds[place], letters), _PLACES)]
        if starts:
            yield from starts
            return


def _every(seed: str, letters: str) -> Iterator[int]:
    start = -1
    while (start := letters.find(seed, start + 1)) >= 0:
        yield start


def _seed(words: Sequence[Word], first: int) -> str:
    """This word and the next few, up to any formula."""
    seed = words[first].letters
    for word in words[first + 1 : first + _SEED] if words[first].is_sure else ():
        if len(seed) >= _SEED or not word.is_sure:
            break
        seed += word.letters
    return seed


def _follow(words: Sequence[Word], first: int, letters: str, end: int) -> Iterator[Match]:
    missed = 0  # letters since the last match, for which the book may have as many others
    for place in range(first, len(words)):
        word, start = words[place], end
        here = letters[end : end + len(word.letters)]
        # A formula's scripts and fractions may be drawn in any order.
        if missed or not (here == word.letters or (not word.is_sure and sorted(here) == sorted(word.letters))):
            seed = _seed(words, place)
            reach = _FAR if len(seed) >= _SEED and word.is_sure else missed + _NEAR * (len(seed) > 3)
            start = letters.find(seed, end, end + min(reach, _FAR if len(seed) > 3 else 4 * _NEAR) + len(seed))
        if start < 0:
            missed += len(word.letters)
            if missed > _FAR:
                return
        else:
            missed, end = 0, start + len(word.letters)
            yield Match(place, start, end)


def cited_spans(text: str, cited: Sequence[str]) -> list[tuple[int, int]]:
    """The stretches of a page's text that the cited texts cover, in order and apart from each other."""
    letters, places = letters_of(text), places_of_letters(text)
    spans, after = [], 0
    for words in map(words_of, cited):
        matches = align(words, letters, after)
        if share_found(words, matches) < _WHOLE:
            matches = _part_on_page(words, matches, len(letters))
        stretches = _stretches(words, matches)
        if sum(end - start for start, end in stretches) < min(_SEED, sum(len(word.letters) for word in words) / 2):
            continue  # only the "and" between two formulas
        for start, end in stretches:
            left, right, after = places[start], places[end - 1] + 1, end
            is_in_word = any(sign.isascii() and sign.isalpha() for sign in text[:left][-1:] + text[right : right + 1])
            if not (is_in_word and end - start < _NEAR):
                spans.append(with_punctuation(text, left, right))
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def with_punctuation(text: str, start: int, end: int) -> tuple[int, int]:
    """Takes in the quotes, brackets and stops that touch the span."""
    before, after = _PUNCTUATION.match(text[:start][::-1]), _PUNCTUATION.match(text, end)
    opening = len(before[0]) if before else 0
    closes_last_word = text[: start - opening][-1:].isalnum()
    return start - (0 if closes_last_word else opening), after.end() if after else end


def _part_on_page(words: Sequence[Word], matches: list[Match], size: int) -> list[Match]:
    """The start of a text that runs on to the next page, or the end of one from the page before."""
    if not matches:
        return []
    first, last = matches[0], matches[-1]
    found = sum(match.end - match.start for match in matches)
    opens, closes = (not any(word.is_sure for word in rest) for rest in (words[: first.word], words[last.word + 1 :]))
    is_at_edge = (opens and size - last.end < _EDGE) or (closes and first.start < _EDGE)
    is_long = found >= (_SEED if is_at_edge else 4 * _SEED if opens or closes else 10 * _SEED)
    inner = [match._replace(word=match.word - first.word) for match in matches]
    return matches if is_long and share_found(words[first.word : last.word + 1], inner) >= _WHOLE else []


def _stretches(words: Sequence[Word], matches: Sequence[Match]) -> list[tuple[int, int]]:
    """A gap is covered if the text has something there, such as a formula, and not if a figure interrupts it."""
    offsets = [0, *accumulate(len(word.letters) for word in words)]
    stretches: list[tuple[int, int]] = []
    following = 0
    for word, start, end in matches:
        if stretches and start - stretches[-1][1] <= _NEAR + 2 * (offsets[word] - offsets[following]):
            start = stretches.pop()[0]
        stretches.append((start, end))
        following = word + 1
    return stretches
