"""Gathers each worked example's blocks, and cuts its working into steps that a learner can predict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from yat.extract.document import Block
from yat.extract.textbook.titles import EXAMPLE, SOLUTION
from yat.rules.drafting.passages import EXAMPLE_PARTS, PageBlock
from yat.text.formulas.readable import readable
from yat.text.patterns import regex
from yat.text.tokens import ends_sentence, sentences

_MOST_STEPS = 4
_TITLE_CHARS = 90
_ITEM = regex(r"(?:Step )?\(?(\d{1,2}|[a-h])[.):] ")
_PLAN = regex(r"strategy|approach|plan|set ?up", re.IGNORECASE)
_ORDER = regex(
    r"(?:Identify|Find|Solve|Plug|Calculate|Convert|Determine|Choose|Substitute|Apply|Use|Compute|Write|Rearrange"
    r"|Simplify|Multiply|Divide|Enter|Draw|Decide|Compare|Estimate)\b[^=]{5,140}$"
)

Step = list[PageBlock]


@dataclass(frozen=True)
class WorkedExample:
    pieces: list[PageBlock]

    @property
    def label(self) -> str:
        """As printed, unless its box has only a title."""
        label = self.pieces[0].block.label
        return label if EXAMPLE.match(label) else "Example"

    @property
    def title(self) -> str:
        """Without its subtitle, which names the case and not the method."""
        headings = [block.text for _, block in self.problem[:2] if block.kind == "heading"]
        named = [text[found.end() :] if (found := EXAMPLE.match(text)) else text for text in headings]
        title = next((title for text in named if (title := text.replace("*", "").strip(" .:").partition(": ")[0])), "")
        return title if len(title) <= _TITLE_CHARS and not ends_sentence(title) else ""

    @cached_property
    def problem(self) -> Step:
        return [piece for piece in self.pieces if piece.block.purpose == "example"]

    @property
    def working(self) -> Step:
        return [piece for piece in self.pieces if piece.block.purpose != "example"]

    @property
    def checksum(self) -> str:
        return sha256("".join(block.text for _, block in self.problem).encode()).hexdigest()[:8]

    @cached_property
    def steps(self) -> list[Step]:
        """Its closing discussion goes with the last. Of too many, the shortest neighbours are joined."""
        steps: list[Step] = []
        is_numbered = any(_ITEM.match(block.text) for _, block in self.working)
        is_discussing = False
        for piece in self.working:
            block = piece.block
            if block.kind == "heading":
                is_discussing = block.purpose == "example_result"
            if not steps or (not is_discussing and _opens_step(block, steps[-1], is_numbered=is_numbered)):
                steps.append([])
            steps[-1].append(piece)
        while len(steps) > _MOST_STEPS:
            place = min(range(len(steps) - 1), key=lambda place: _length(steps[place]) + _length(steps[place + 1]))
            steps[place : place + 2] = [steps[place] + steps[place + 1]]
        return steps

    def opens_with(self, words: str) -> bool:
        return any(" ".join(block.text.split()).startswith(words) for _, block in self.problem if block.is_text)

    def is_posed_by(self, prompt: str) -> bool:
        return prompt == text_of(self.problem)

    def cue(self, number: int) -> str:
        """What to predict before that step, counting from 1, is shown."""
        blocks = [block for _, block in self.steps[number - 1]]
        texts = [block.text for block in blocks if block.is_text and not _is_only_a_title(block)]
        marks = [found[1] for text in texts if (found := _ITEM.match(text))]
        parts = [found[1] for _, block in self.problem if (found := _ITEM.match(block.text))]
        if blocks[0].kind == "heading" and _PLAN.match(blocks[0].text) and not parts:
            return "How would you go about it?"
        if marks and set(marks) <= set(parts):
            return f"What do you get for {'part' if len(marks) == 1 else 'parts'} {', '.join(marks)}?"
        order = sentences(_ITEM.sub("", texts[0], count=1))[:1] if texts else []
        if order and _ORDER.match(order[0]):
            return f"Do this step yourself: {order[0]}"
        if len(self.steps) == 1:
            return "How would you solve it, and what do you get?"
        if number == len(self.steps):
            return "How does it end?"
        return "What is the first step?" if number == 1 else "What comes next?"


def examples_in(pieces: Sequence[PageBlock]) -> list[WorkedExample]:
    """Those that have both a problem and its working."""
    groups: list[Step] = []
    for piece in (piece for piece in pieces if piece.block.purpose in EXAMPLE_PARTS):
        if piece.block.purpose == "example" and piece.block.label and piece.block.kind not in ("figure", "table"):
            groups.append([])
        if groups:
            groups[-1].append(piece)
    return [one for one in map(WorkedExample, groups) if text_of(one.problem) and text_of(one.working)]


def text_of(pieces: Sequence[PageBlock]) -> str:
    """Their words, without titles, labels and figures."""
    texts = [
        _without_label(block.text)
        for _, block in pieces
        if block.kind not in ("heading", "figure", "note") and not _is_only_a_title(block)
    ]
    return "\n".join(filter(None, texts))


def _without_label(text: str) -> str:
    found = SOLUTION.match(text) or EXAMPLE.match(text)
    return text[found.end() :].lstrip(" .:") if found else text


def _is_only_a_title(block: Block) -> bool:
    return block.kind == "heading" or bool(SOLUTION.fullmatch(block.text))


def _opens_step(block: Block, step: Step, *, is_numbered: bool) -> bool:
    last = step[-1].block
    if _is_only_a_title(last) or block.kind not in ("heading", "prose", "list"):
        return False
    if block.kind == "heading" or _ITEM.match(block.text):
        return True
    is_plan = step[0].block.kind == "heading" and _PLAN.match(step[0].block.text)
    has_ended = last.kind == "equation" or not last.text.endswith(":")
    return not is_numbered and not is_plan and has_ended and block.text[:1].isupper()


def _length(step: Step) -> int:
    return sum(len(readable(block.text)) for _, block in step)
