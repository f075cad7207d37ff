"""Tells how a sentence uses a key: whether it states it, asks about it, or calculates with it."""

import re
from dataclasses import dataclass

from yat.rules.grading.numbers import plain
from yat.rules.guard.reply_parts import LOCATION, PAGE_LABEL, lines_and_sentences
from yat.text.tokens import STOP_WORDS, singular, words

_REACH = 200  # characters read on each side of a mention
_POINTER = re.compile(r"\b(?:step|question|part|hint|line|section|chapter|figure|table|exercise) \d+(?:\.\d+)*")
_MARKS = r"[\s$€£\"“'`(\[\\]*$"
_RESULT = re.compile(
    rf"(?:[=≈]|\b(?:equals?|(?:is|was|be|it's|that's)(?: it| the answer| called)?)(?: an?| the)?){_MARKS}"
)
_ANNOUNCED = re.compile(rf"(?:[=≈]|\b(?:answer|result|total|word|term|option|letter)(?: is| was|:)){_MARKS}")
_ASKS = re.compile(
    r"(?:^|[,;:—–-] ?|\b(?:but|so|and|or) )"
    r"(?:what|why|how|where|which|when|can|could|do|does|did|is|are|has|have|should|would|will|tell me)\b(?!n't)"
)
_OPERATOR_BEFORE = re.compile(rf"[\d)%] ?(?:[a-z]+ )?[-+×x*/÷]{_MARKS}")
_OPERATOR_AFTER = re.compile(r" ?(?:\(?[a-z]+\)? )?[-+×x*/÷] ?[$€£(]?\d")
_OPERATED_ON = re.compile(rf"\b(?:add|subtract|multipl|divid)\w*(?: the|(?: \S+){{0,4}} by)?{_MARKS}")
_REFERS_BACK = re.compile(rf"\b(?:the|those|these)(?: [a-z]+ing)?{_MARKS}")
_NEEDLESS = re.compile(r"n't|\b(?:not|no|instead|already)\b")


@dataclass(frozen=True)
class KeyMention:
    before: str
    after: str
    is_everyday: bool = False  # as in "one more try" and "the two groups"

    @classmethod
    def at(cls, sentence: str, start: int, end: int, is_everyday: bool = False) -> "KeyMention":
        return cls(sentence[max(0, start - _REACH) : start], sentence[end : end + _REACH], is_everyday)

    @property
    def noun(self) -> str:
        """What a number counts."""
        match = re.match(r"[ (-]{1,2}([^\W\d]{2,})", self.after)
        return singular(match[1]) if match and match[1] not in STOP_WORDS else ""

    @property
    def phrases(self) -> set[tuple[str, ...]]:
        """The runs of three words that it begins or is in the middle of."""
        before, after = words(self.before)[-1:], words(self.after)[:2]
        return {run for run in ((*before, "", *after[:1]), ("", *after)) if len(run) == 3}

    @property
    def refers_back(self) -> bool:
        return bool(_REFERS_BACK.search(self.before))

    @property
    def is_announced(self) -> bool:
        return bool(_ANNOUNCED.search(self.before))

    @property
    def is_result(self) -> bool:
        return self.is_announced or bool(_RESULT.search(self.before) and not words(self.after))

    @property
    def is_asked_about(self) -> bool:
        """Whether it is asked about, as in "Where did 30 come from?". "Is it 30?" gives it away instead."""
        is_question = "?" in self.after or len(self.after) == _REACH
        return is_question and bool(_ASKS.search(self.before)) and not _RESULT.search(self.before)

    @property
    def is_input(self) -> bool:
        """It is an operand of a calculation. But "no need to divide 30" says that 30 was the answer."""
        if _OPERATOR_BEFORE.search(self.before) or _OPERATOR_AFTER.match(self.after):
            return True
        return bool(_OPERATED_ON.search(self.before)) and not _NEEDLESS.search(self.before[-40:])


def spoken_sentences(text: str) -> list[str]:
    """The text's sentences, without emphasis, and without the numbers of pages, steps and the like."""
    text = LOCATION.sub("…", PAGE_LABEL.sub("page", text))
    text = re.sub(r"\\d?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text).replace("{,}", ",").replace("\\%", "%")
    text = re.sub(r"\*\*|(?<![\d )])\*|\*(?![\d $(])|(?<![^\W_])_|_(?![^\W_])", "", text)
    text = re.sub(r"(?m)^ *\d+[.)] (?=\S)", "", text)
    return [_POINTER.sub("", plain(sentence)).replace("...", " ") for sentence in lines_and_sentences(text)]
