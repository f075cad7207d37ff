"""Cuts a paper's lines into numbered items, each with its set and the instructions that it shares with others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from yat.extract.document import BLOCK_GAP, Place
from yat.extract.papers.folds import folded_in
from yat.extract.papers.lines import Line
from yat.extract.papers.numbering import SET_TITLE, Label, NumberedSet
from yat.extract.papers.wording import BLANK, RUBRIC, THE_END, bare_text, marks_for, sets_a_task, without_formulas
from yat.extract.textbook.book import PART
from yat.extract.textbook.titles import SOLUTION
from yat.text.patterns import regex

_FOR_SEVERAL = regex(r"\b(?:questions|problems) (\d{1,3})(?:, \d+)* ?(?:[-–—]|to|and|through) ?(\d{1,3})\b", re.I)
_SOLVED = regex(
    r"(?:(?<=[.?!\])$] )(?:Model |Correct )?(?:Solution|Answer|Ans)"
    r"|(?:^|\s)[\[(]?(?:Solution|Answer|Ans|ANS(?:WER)?)):\s"
)
_DECIMAL_PART = regex(r" ?\. ?(?=\d)")  # what is left of "0 1 . 2"
_TRUE_OR_FALSE = regex(r"(?i)true(?: or |/)false")
_ALL = 10**6  # higher than the value of any label
_OPENING = 120  # characters, within which shared instructions name their questions


@dataclass
class Item:
    """A question, or an answer, with its label taken off."""

    label: Label
    heading: str  # of its set
    lines: list[Line]
    instructions: list[Line] = field(default_factory=list)

    @cached_property
    def halves(self) -> tuple[list[Line], list[Line]]:
        """What is asked, and what follows a word such as "Solution". Each part may have its own."""
        asked, solved, part, is_solving = list[Line](), list[Line](), "", False
        folded = folded_in(self.lines)
        cuts = {at: cut for at in range(len(self.lines)) if at not in folded and (cut := self._solution_in(at))}
        unfolded = {at for at, is_answer in folded.items() if is_answer and not folded.get(at - 1)}
        last = max([*cuts, *unfolded], default=-1)
        for at, line in enumerate(self.lines):
            if at in folded:
                said = f"{part} " * bool(part and at in unfolded and len(unfolded) > 1)
                named = SOLUTION.match(line.text)
                solved += [replace(line, text=said + line.text[named.end() if named else 0 :])] * folded[at]
                continue
            # After the solution of (a), a (b) is asked only if a solution of its own follows.
            if line.is_words and at <= last and (found := PART.match(line.text.lstrip())):
                part, is_solving = found[0].strip(), False
            if (cut := cuts.get(at)) and not (is_solving and cut.start()):
                text = line.text.lstrip()
                closing = {"[": "]", "(": ")"}.get(cut[0].strip()[0], "")
                said = f"{part} " * bool(part and len(cuts) > 1) + text[cut.end() :].rstrip().removesuffix(closing)
                asked += [replace(line, text=text[: cut.start()])] * bool(cut.start())
                solved.append(replace(line, text=said))
                is_solving = True
            else:
                (solved if is_solving else asked).append(line)
        return asked, solved

    def _solution_in(self, at: int) -> re.Match[str] | None:
        """The word that opens a solution, unless only room for the candidate's own follows it."""
        text = without_formulas(self.lines[at].text.lstrip()) if self.lines[at].is_words else ""
        if not (cut := (SOLUTION.match(text) if at else None) or _SOLVED.search(text)):
            return None
        rest, following = text[cut.end() :], self.lines[at + 1 : at + 2]
        if rest.strip():
            return cut if (said := bare_text(rest)) and not said.startswith(BLANK) else None
        return cut if following and bare_text(following[0].text) else None

    @property
    def marks(self) -> int:
        return marks_for("\n".join(line.text.strip() for line in self.halves[0] if line.is_words))


def items_of(lines: Sequence[Line], sets: Sequence[NumberedSet]) -> tuple[list[Item], list[Line]]:
    """The items, and the lines that are in none."""
    labels = [label for one in sets for label in one.labels]
    firsts, repeats = (
        {one.labels[0]: at for at, one in enumerate(sets, start=1)},
        {(one.line): one for one in sets[0].repeats if not one.start},
    )
    items, outside = list[Item](), list[Line]()
    before, heading, shared, until = _between(lines, None, labels[0], {}), "", list[Line](), 0
    for label, following in pairwise([*labels, None]):
        assert label
        titles = [at for at, line in enumerate(before) if SET_TITLE.match(line.text) or line.is_title]
        named = next(filter(None, (SET_TITLE.match(line.text) for line in reversed(before))), None)
        if named or (items and label in firsts):
            untitled = f"Part {firsts.get(label)}"
            title = before[titles[-1]].text if titles else untitled
            heading = f"{named[0].split()[0].capitalize()} {named[1]}" if named else title
        if titles or before or label in firsts:
            shared = [
                line for line in before[titles[-1] + 1 if titles else 0 :] if _instructs(line, bool(named or items))
            ]
            shared[:0] = [
                replace(line, text="True or false?")
                for line in before
                if line.is_title and _TRUE_OR_FALSE.search(line.text)
            ]
            several = next(filter(None, (_FOR_SEVERAL.search(line.text) for line in shared)), None)
            until = int(several[2]) if several else _ALL
        used = {id(line) for line in shared if sets_a_task(line.text) or until < _ALL} if before else set()
        outside += [line for line in before if id(line) not in used]
        own = _between(lines, label, following, repeats)
        end = _end_of(own, following, is_last_of_set=following in firsts)
        items.append(Item(label, heading, own[:end], shared if label.value <= until else []))
        before = own[end:]
    return items, outside + before


def _between(lines: Sequence[Line], first: Label | None, last: Label | None, repeats: dict[int, Label]) -> list[Line]:
    found = []
    for at in range(first.line if first else 0, last.line + 1 if last else len(lines)):
        is_first = first is not None and at == first.line
        start = first.end if first and is_first else repeats[at].end if at in repeats else 0
        text = lines[at].text[start : last.start if last and at == last.line else None]
        if found_part := _DECIMAL_PART.match(text) if at in repeats else None:
            text = f"{repeats[at].number}.{text[found_part.end() :]}"
        if is_first or text.strip("- "):
            found.append(replace(lines[at], text=text))
    return found


def _end_of(own: list[Line], following: Label | None, *, is_last_of_set: bool) -> int:
    """Where the paper or a set ends, or something starts that is for the next questions."""
    folded = folded_in(own)
    for at, line in enumerate(own[1:], start=1):
        if at in folded:
            continue
        several = _FOR_SEVERAL.search(line.text[:_OPENING]) if following else None
        is_set = SET_TITLE.match(line.text) and (line.is_title or line.text[:4].lower() != "part" or is_last_of_set)
        is_own_title = SOLUTION.match(line.text) or PART.match(line.text) or sets_a_task(line.text)
        is_heading = (
            line.block.kind == "heading" and not is_own_title and not re.match(r"Part|Fig|Table|Hint", line.text)
        )
        # A heading inside a question is followed by more of it, and one over the next questions by little.
        is_over_next = (is_heading or (line.is_title and is_last_of_set)) and (
            len(own) - at <= 2 or is_last_of_set or not following
        )
        if (
            is_set
            or is_over_next
            or THE_END.match(line.text)
            or (several and following and several[1] == following.number)
        ):
            return at
    return len(own)


def _instructs(line: Line, is_in_a_set: bool) -> bool:
    """On a cover, only a task is for the questions. Under the title of a set, so is a passage or a table."""
    if _FOR_SEVERAL.search(line.text[:_OPENING]) and not re.match(r"(?i)answer|attempt", line.text):
        return True
    if RUBRIC.search(line.text) and len(line.text) < 300:
        return False
    if (
        THE_END.match(line.text)
        or not bare_text(line.text)
        or re.match(r"(?i)\w*\s?(?:name|date)\b\W*[:_.]", line.text)
    ):
        return False
    return is_in_a_set or (sets_a_task(line.text) and line.block.kind != "list" and "__" not in line.text)


def text_of(lines: Sequence[Line]) -> str:
    """As it is asked or shown: without marks or room to write in, and whole where a page's end has cut it."""
    texts, page = list[str](), 0
    for line in lines:
        text = _shown(line)
        if (
            text
            and texts
            and line.place[0] != page
            and text[0].islower()
            and not PART.match(text)
            and texts[-1][-1].isalnum()
        ):
            texts[-1] += f" {text}"
        elif text:
            texts.append(text)
        page = line.place[0] if text else page
    return BLOCK_GAP.join(texts)


def _shown(line: Line) -> str:
    if line.is_words:
        return THE_END.sub("", bare_text(line.text)).strip()
    if line.block.kind == "code":
        return f"```\n{line.text}\n```"
    return "" if line.text.startswith("[Figure") else line.text


def places_of(lines: Sequence[Line]) -> list[Place]:
    return list(dict.fromkeys(line.place for line in lines))
