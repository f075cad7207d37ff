"""Does a reply give a key away?

A key that nobody has said may not appear at all. One that the learner or the question has said may be asked about,
or used as an input, but never stated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from yat.reading.tokens import STOP_WORDS, UNSPACED, singular, stems, words
from yat.rules.grading import is_code, is_statement
from yat.rules.markup import LOCATION, PAGE_LABEL, lines_and_sentences
from yat.rules.numbers import Number, numbers_in, plain, quantity
from yat.rules.scene import Scene
from yat.rules.targets import states_idea, writes_code

_REACH = 200  # characters read on each side of a mention
_POINTER = re.compile(
    r"\b(?:step|question|part|hint|line|section|chapter|figure|table|exercise) \d+(?:\.\d+)*|^ *\d+[.)] (?=\S)",
    re.MULTILINE,
)
_MARKS = r"[\s$€£\"“'`(\[\\]*$"
_RESULT = re.compile(
    rf"(?:[=≈]|\b(?:equals?|(?:is|was|be|it's|that's)(?: it| the answer| called)?)(?: an?| the)?){_MARKS}"
)
_ANNOUNCED = re.compile(rf"(?:[=≈]|\b(?:answer|result|total|word|term|option|letter)(?: is| was|:)){_MARKS}")
_ASKS = re.compile(
    r"(?:^|[,;:—–-] ?|\b(?:but|so|and|or) )"
    r"(?:what|why|how|where|which|when|can|could|do|does|did|is|are|should|would|will|tell me)\b(?!n't)"
)
_OPERATOR_BEFORE = re.compile(rf"[\d)%] ?(?:[a-z]+ )?[-+×x*/÷]{_MARKS}")
_OPERATOR_AFTER = re.compile(r" ?(?:\(?[a-z]+\)? )?[-+×x*/÷] ?[$€£(]?\d")
_OPERATED_ON = re.compile(rf"\b(?:add|subtract|multipl|divid)\w*(?: the| by)?{_MARKS}")
_NEEDLESS = re.compile(r"n't|\b(?:not|no|instead|already)\b")
_CONFIRMS = re.compile(r"\b(?:yes|right|correct|exactly|indeed|got it|well done|spot on)\b")
_LETTER_RUN = re.compile(r"(?<![\w'])\w(?:(?:\W{1,4}|,? (?:then|and) )\w(?![\w']))+")


@dataclass(frozen=True)
class _Mention:
    before: str
    after: str

    @classmethod
    def at(cls, sentence: str, start: int, end: int) -> "_Mention":
        return cls(sentence[max(0, start - _REACH) : start], sentence[end : end + _REACH])

    @property
    def noun(self) -> str:
        """What a number counts."""
        match = re.match(r"[ (-]{1,2}([^\W\d]{2,})", self.after)
        return singular(match[1]) if match and match[1] not in STOP_WORDS else ""

    @property
    def is_asked_about(self) -> bool:
        """ "Where did 30 come from?" asks. "Is it 30?" and "She has 30, do you see?" tell."""
        is_question = "?" in self.after or len(self.after) == _REACH
        return is_question and bool(_ASKS.search(self.before)) and not _RESULT.search(self.before)

    @property
    def is_input(self) -> bool:
        """ "No need to divide 30" says that 30 was the answer."""
        if _OPERATOR_BEFORE.search(self.before) or _OPERATOR_AFTER.match(self.after):
            return True
        return bool(_OPERATED_ON.search(self.before)) and not _NEEDLESS.search(self.before[-40:])


def reveals(reply: str, key: str, scene: Scene) -> bool:
    if is_code(key):
        return writes_code(reply, key, given=scene.said_by("tutor"))
    if is_statement(key):
        return states_idea(reply, key, given=scene.said_by("tutor"))
    if amount := quantity(plain(key)):
        return _reveals_number(reply, amount[0], scene)
    return reveals_term(reply, key, scene)


def _sentences(text: str) -> list[str]:
    """Without emphasis, and without the numbers that only point somewhere."""
    text = LOCATION.sub("…", PAGE_LABEL.sub("page", text))
    text = re.sub(r"\\d?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text).replace("{,}", ",").replace("\\%", "%")
    text = re.sub(r"\*\*|(?<![\d )])\*|\*(?![\d $(])|(?<![^\W_])_|_(?![^\W_])", "", text)
    return [_POINTER.sub("", plain(sentence)).replace("...", " ") for sentence in lines_and_sentences(text)]


def _number_mentions(text: str, key: Number) -> Iterator[_Mention]:
    for sentence in _sentences(text):
        # "8 out of 10" says 8 as well as 0.8.
        apart = re.sub(r" (?:out of|in) ", lambda match: match[0].upper(), sentence)
        for number in sorted({*numbers_in(sentence), *numbers_in(apart)}, key=lambda number: number.start):
            mention = _Mention.at(sentence, number.start, number.end)
            if number.value != key.value and number.face != key.face:
                continue
            # "One more try" and "the two groups" are everyday words.
            if number.spelled and number.face <= 2:
                if _ANNOUNCED.search(mention.before) or (_RESULT.search(mention.before) and not words(mention.after)):
                    yield mention
            elif not re.match(r"(?:st|nd|rd|th)\b", mention.after):
                yield mention


def _reveals_number(reply: str, key: Number, scene: Scene) -> bool:
    mentions = list(_number_mentions(reply, key))
    if not mentions:
        return False
    if not any(True for _, text in scene.history for _ in _number_mentions(text, key)):
        return True
    others = _other_things_counted(key, scene)
    return any(
        _ANNOUNCED.search(mention.before) or not (mention.noun in others or mention.is_input or mention.is_asked_about)
        for mention in mentions
    )


def _other_things_counted(key: Number, scene: Scene) -> set[str]:
    """The answer may be 6 plums in a problem that also has 6 pears."""
    worked = [mention for mention in _number_mentions(scene.solution, key) if mention.before or mention.after]
    given = [mention for text in scene.said_by("tutor") for mention in _number_mentions(text, key)]
    told = " ".join(scene.said_by("tutor")).casefold()
    sought = {
        singular(word) for asked in re.findall(r"how (?:many|much) (\w+(?: \w+)?)", told) for word in words(asked)
    }
    return {mention.noun for mention in given + worked[:-1]} - {m.noun for m in worked[-1:]} - sought - {""}


def reveals_term(reply: str, key: str, scene: Scene) -> bool:
    term = re.sub(r"^(?:an?|the) ", "", plain(key))
    parts = words(term)
    if not parts:
        return False
    if len(parts) == 1 and (term in STOP_WORDS or term in ("yes", "true", "false") or re.fullmatch("[a-z]", term)):
        return _points_at(reply, term)
    spelled = ("".join(word for word in words(run) if len(word) == 1) for run in _LETTER_RUN.findall(plain(reply)))
    if len(letters := "".join(parts)) > 2 and any(letters in run or letters[::-1] in run for run in spelled):
        return True
    asked = [sentence for text in scene.said_by("tutor") for sentence in _sentences(text)]
    # The question may use a relative of the key: "What compiles a program?"
    relatives = {word for sentence in asked for word in words(sentence) if singular(word) != singular(term)}
    mentions = list(_term_mentions(_sentences(reply), term, relatives))
    if not mentions:
        return False
    offered = {_neighbours(mention) for mention in _term_mentions(asked, term, relatives)}
    guessed = any(True for text in scene.said_by("learner") for _ in _term_mentions(_sentences(text), term, set()))
    may_ask = guessed and not _CONFIRMS.search(plain(reply))
    return not all(_neighbours(mention) in offered or (may_ask and mention.is_asked_about) for mention in mentions)


def _neighbours(mention: _Mention) -> tuple[str, ...]:
    """The same neighbours mean that the question is being repeated, options and all."""
    return (*words(mention.before)[-1:], "", *words(mention.after)[:1])


def _term_mentions(sentences: list[str], term: str, relatives: set[str]) -> Iterator[_Mention]:
    parts = words(term)
    joined = {"".join(stems(parts)), *stems(["".join(parts)]), singular("".join(parts))}
    for sentence in sentences:
        if re.search(f"[{UNSPACED}]", term):
            yield from (_Mention.at(sentence, *match.span()) for match in re.finditer(re.escape(term), sentence))
            continue
        found = list(re.finditer(rf"[^\W{UNSPACED}]+(?:\+\+|#(?!\w))?", sentence))
        written = [match[0] for match in found]
        stemmed = stems(written)
        for start, first in enumerate(written):
            if first[0] != parts[0][0]:
                continue
            for end in range(start + 1, min(len(found), start + len(parts) + 1) + 1):
                forms = {"".join(stemmed[start:end]), singular("".join(written[start:end]))}
                if forms & joined and not (end - start == len(parts) == 1 and first in relatives):
                    yield _Mention.at(sentence, found[start].start(), found[end - 1].end())


def _points_at(reply: str, word: str) -> bool:
    """No reply can avoid "for", "no" or "a", so such a key counts only where it is named."""
    word = re.escape(word)
    named = (
        rf"[`*\"“']{word}[.,]?[`*\"”']|\b{word}[ -](?:loop|statement|keyword|operator|clause)\b"
        rf"|\b(?:answer|keyword|word|option|choice|letter)(?: is| was|:) \(?{word}\b(?! \w)"
        rf"|\b(?:option|it's|it is) \(?{word}\b(?! ?[\w'])|(?:^|[.!?] ){word}(?:[.,!]| is (?:right|correct))"
    )
    in_code = any(re.search(rf"\b{word}\b", code) for code in re.findall(r"`([^`]+)`", reply.casefold()))
    return in_code or bool(re.search(named, plain(reply), re.MULTILINE))
