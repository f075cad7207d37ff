"""Tells how a sentence uses a key: whether it states it, denies it, asks about it, or calculates with it."""

import re
from dataclasses import dataclass

from yat.rules.grading.numbers import plain
from yat.rules.guard.reply_parts import LOCATION, PAGE_LABEL, lines_and_sentences
from yat.text.formulas.readable import readable
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, singular, words

_REACH = 200  # characters read on each side of a mention
_POINTER = regex(
    r"\b(?:step|question|part|hint|line|section|chapter|figure|table|exercise|example|equation) \d+(?:\.\d+)*"
    r"(?! ?[-+×x*/÷=] ?\d)"
)
_OTHER_DELIMITERS = regex(r"\\[(\[] *((?:(?!\\[(\[)\]]).){1,400}?) *\\[)\]]")
_CLAUSE_END = regex(r"[;:—–()]|,(?!\d)|\s-\s(?![\d$€£(])|\b(?:but|because|since|although|while|whereas)\b")
_MARKS = r"[\s$€£\"“'`(\[\\]*$"
_ADVERBS = r"(?: (?:just|simply|only|actually|indeed|really|still|about|exactly))*"
_RESULT = regex(
    r"(?:[=≈]|\b(?:equals?|comes to|(?:(?<!what )is|was|be|it's|that's)(?: it| the answer| called)?)"
    rf"{_ADVERBS}(?: an?| the)?){_MARKS}"
)
_ANNOUNCED = regex(
    r"(?:[=≈]|\b(?:answer|result|total|word|term|option|letter)"
    rf"(?::| is| was| (?:should|would|must|will){_ADVERBS} be){_ADVERBS}){_MARKS}"
)
_CALLED_THE_ANSWER = regex(rf"%?(?: [a-z]+){{0,2}} (?:is|was){_ADVERBS} (?:the|your|our) (?:\w+ )?(?:answer|result)\b")
_ASKS = regex(
    r"(?:^|\b(?:but|so|and|or) )(?:which|when)\b|(?:^|[,;:—–-] ?|\b(?:but|so|and|or) )"
    r"(?:what|why|how|where|can|could|do|does|did|is|are|has|have|should|would|will|tell me)\b(?!n't)"
)
_TAKES_FOR_GRANTED = regex(r"\b(?:see|agree|notice|reali[sz]e|understand) (?:that|why)\b")
_DENIES = regex(
    r"(?:\b(?:not|never|cannot|neither|nor|rather than|instead of|eliminat\w+|forget|discard|exclude"
    r"|(?:rul|cross|strik)\w* (?:out|off))|n't)"
    rf"(?: (?:be|been|quite|really|exactly|going|to|as|in|an?|the|option|choice|either|called))*{_MARKS}"
)
_DENIED_AFTER = regex(
    r"[\"”')]* (?:(?:is|are|was|would be)(?: both| all| also)? (?:wrong|incorrect|out|ruled out)\b"
    r"|(?:is|are|was)(?: not|n't) (?:right|correct|it|the (?:\w+ )?(?:answer|one))\b"
    r"|(?:does|do|wo|will)(?: not|n't) (?:fit|work)\b|can be (?:ruled out|eliminated)\b)"
)
_SUPPOSES = regex(r"\b(?:if|whether|suppose|imagine)\b")
_OPERATOR_BEFORE = regex(rf"[\d)%] ?(?:[a-z]+ )?[-+×x*/÷]{_MARKS}")
_OPERATOR_AFTER = regex(r" ?(?:\(?[a-z]+\)? )?[-+×x*/÷] ?[$€£(]?\d")
_OPERATED_ON = regex(rf"(?<!he )(?<!they )\b(?:add|subtract|multipl|divid)\w*(?: the|(?: \S+){{0,4}} by)?{_MARKS}")
_REFERS_BACK = regex(rf"\b(?:the|those|these)(?: [a-z]+ing)?{_MARKS}")
_NEEDLESS = regex(r"n't|\b(?:not|no|instead|already)\b")


@dataclass(frozen=True)
class KeyMention:
    """What stands on each side of it, in its sentence."""

    before: str
    after: str

    @classmethod
    def at(cls, sentence: str, start: int, end: int) -> "KeyMention":
        return cls(sentence[max(0, start - _REACH) : start], sentence[end : end + _REACH])

    @property
    def clause(self) -> "KeyMention":
        return KeyMention(_CLAUSE_END.split(self.before)[-1], _CLAUSE_END.split(self.after)[0])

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
        return bool(_ANNOUNCED.search(self.before) or _CALLED_THE_ANSWER.match(self.after))

    @property
    def is_predicate(self) -> bool:
        """It follows "is", an equals sign or the like."""
        return bool(_RESULT.search(self.before))

    @property
    def is_result(self) -> bool:
        return self.is_announced or (self.is_predicate and not words(self.after))

    @property
    def is_denied(self) -> bool:
        return bool(_DENIES.search(self.before) or _DENIED_AFTER.match(self.after))

    @property
    def is_supposed(self) -> bool:
        return bool(_SUPPOSES.search(self.clause.before))

    @property
    def is_in_question(self) -> bool:
        return "?" in self.after

    @property
    def is_asked_about(self) -> bool:
        """Whether it is asked about, as in "Where did 30 come from?". "Is it 30?" gives it away instead."""
        is_question = self.is_in_question or len(self.after) == _REACH
        is_told = self.is_predicate or _TAKES_FOR_GRANTED.search(self.before)
        return is_question and bool(_ASKS.search(self.before)) and not is_told

    @property
    def is_input(self) -> bool:
        """It is an operand of a calculation. But "no need to divide 30" says that 30 was the answer."""
        if _OPERATOR_BEFORE.search(self.before) or _OPERATOR_AFTER.match(self.after):
            return True
        return bool(_OPERATED_ON.search(self.before)) and not _NEEDLESS.search(self.before[-40:])


def spoken_sentences(text: str) -> list[str]:
    """The text's sentences, without LaTeX and emphasis, and without the numbers of pages, steps and the like."""
    text = LOCATION.sub("…", PAGE_LABEL.sub("page", without_latex(text)))
    # What is left of a formula that could not be read, or had no delimiters.
    text = re.sub(r"\\d?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text).replace("{,}", ",").replace("\\%", "%")
    text = re.sub(r"\*\*|(?<![\d )])\*|\*(?![\d $(])|(?<![^\W_])_|_(?![^\W_])", "", text)
    text = re.sub(r"(?m)^ *\d+[.)] (?=\S)", "", text)
    return [_POINTER.sub("", plain(sentence)).replace("...", " ") for sentence in lines_and_sentences(text)]


def without_latex(text: str) -> str:
    r"""Models also write formulas between `\(` and `\)`, and between `\[` and `\]`."""
    return readable(_OTHER_DELIMITERS.sub(r"$\1$", text))
