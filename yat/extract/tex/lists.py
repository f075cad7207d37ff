"""Sets LaTeX's lists with their printed numbers, and the questions, parts, choices and solutions of problem sheets."""

import re

from yat.extract.documents.rich_text import Box, Font, Paragraph, Part, Run
from yat.extract.maths import latex
from yat.extract.tex.flow import Flow, Listed, Task
from yat.extract.tex.macros import Expander
from yat.extract.tex.tokens import SPACE, braced, tokens_of
from yat.text.numerals import roman

LABEL = Font(label=True)
_NUMBERED = ("enumerate", "compactenum", "inparaenum", "asparaenum", "tasks")
_CHOICES = ("choices", "oneparchoices", "checkboxes", "oneparcheckboxes")
# The exam class's lists, with the counter and the label of each.
_OF_EXAMS = {
    "questions": ("question", r"Question \thequestion."),
    "parts": ("partno", r"(\alph{partno})"),
    "subparts": ("subpart", r"\roman{subpart}."),
    "subsubparts": ("subsubpart", r"(\Alph{subsubpart})"),
} | dict.fromkeys(_CHOICES, ("choice", r"\Alph{choice}."))
LISTS = (*_NUMBERED, *_OF_EXAMS, "itemize", "compactitem", "description", "trivlist", "list")
_NUMERALS = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}
_SHORT_LABEL = re.compile(r"\{[^{}]*\}|\\[a-zA-Z]+|([1aAiI])")
_LONGEST_OPTIONS = 500


class Lists:
    def __init__(self, source: Expander, flow: Flow) -> None:
        self._source, self._flow = source, flow
        self._tasks: list[Task] = []

    def begin(self, environment: str) -> None:
        source, flow, name = self._source, self._flow, environment.rstrip("*")
        options = latex.joined(source.tokens.option() or ())
        if name == "list":
            source.tokens.argument(), source.tokens.argument()
        elif name == "tasks":
            source.tokens.option("(", ")")
        flow.open_block(environment)
        listed = Listed(name, flow.scope.parts)
        if name in _OF_EXAMS:
            listed.counter, label = _OF_EXAMS[name]
            listed.label, source.counts[listed.counter] = list(tokens_of(label)), 0
        elif name in _NUMBERED:
            depth = 1 + sum(outer.name in _NUMBERED for outer in flow.scope.lists)
            listed.counter = f"enum{roman(min(depth, 4))}"
            self._number(listed, options[:_LONGEST_OPTIONS] or "a)" * (name == "tasks"))
        flow.scope.lists += (listed,)

    def _number(self, listed: Listed, options: str) -> None:
        """By enumitem's keys, or by a sample label such as "(a)"."""
        counter, counts = listed.counter, self._source.counts
        keys = [option.strip() for option in re.findall(r"(?:\{[^{}]*\}|[^,])+", options)]
        named = {key.partition("=")[0].strip(): key.partition("=")[2].strip() for key in keys}
        if re.fullmatch(r"[0-9]{1,6}", named.get("start", "")):
            counts[counter] = int(named["start"]) - 1
        elif not any(key.startswith("resume") for key in named):
            counts[counter] = 0
        label = re.sub(r"(\\(?:arabic|[aA]lph|[rR]oman)) ?\*", rf"\1{{{counter}}}", named.get("label", ""))
        if not label and keys and not re.search(r"=|^[a-z*]{4,}$|^<", keys[0]):
            label = _SHORT_LABEL.sub(lambda at: rf"\{_NUMERALS[at[1]]}{{{counter}}}" if at[1] else at[0], keys[0])
        listed.label = list(tokens_of(label)) or [f"\\label{counter}"]

    def innermost(self) -> str:
        return self._flow.scope.lists[-1].name if self._flow.scope.lists else ""

    def item(self, command: str) -> None:
        source, flow, tokens = self._source, self._flow, self._source.tokens
        title = tokens.argument() if command == r"\titledquestion" else []
        tokens.option("<", ">")
        given = tokens.option()
        flow.end_paragraph()
        listed = flow.scope.lists[-1] if flow.scope.lists else Listed("itemize", flow.scope.parts)
        is_of_exam, label = listed.name in _OF_EXAMS, given or []
        if listed.counter and (given is None or is_of_exam):
            source.step(listed.counter)
            label = listed.label
        listed.mark = source.plain(label) if listed.counter or listed.name == "itemize" else ""
        is_framed = listed.name in ("questions", "trivlist", "description")
        box = Box("frame" if is_framed else "item" if label else "bullet")
        listed.parts.append(box)
        if flow.scope.lists:
            flow.scope.parts = box.parts
        outer = flow.scope.task
        if listed.name == "questions" or (label and (not outer or outer.listed is listed)):
            self.start_task(box, listed)
        if is_of_exam and given:
            points = source.plain(given)
            tokens.put([f"({points} point{'s' * (points != '1')})", SPACE])
        tokens.put([*title, ".", SPACE] if title else [])
        if command.lower() == r"\correctchoice":
            self._answer([Paragraph(runs=[Run(listed.mark.rstrip("."))])], up_to=-1)
        if listed.name == "description" and label:
            tokens.put([r"\begin", *braced(["@term"]), *label, r"\end", *braced(["@term"])])
        elif label:
            tokens.put([*braced([r"\@label"] * (listed.name == "questions") + label), SPACE, r"\@awaits"])

    def start_task(self, box: Box, listed: Listed | None) -> None:
        self._flow.scope.task = Task(box, listed)
        self._tasks.append(self._flow.scope.task)

    def begin_solution(self, environment: str) -> None:
        flow, box = self._flow, Box("frame")
        if flow.scope.task:
            self._answer([box])
            flow.open_aside(environment, box.parts)
        else:
            flow.open_block(environment, box)
            flow.write("Solution: ", LABEL)
            flow.awaits_text = True

    def _answer(self, parts: list[Part], up_to: int | None = None) -> None:
        """It is marked with the parts of its question that it is for."""
        if task := self._flow.scope.task:
            marks = [one.mark for one in self._flow.scope.lists[:up_to] if one.mark and one is not task.listed]
            task.answers.append(Box("item", [Paragraph(runs=[Run(f"{mark} ") for mark in marks]), *parts]))

    def place_answers(self) -> None:
        answered = {task.listed for task in self._tasks if task.answers}
        for task in self._tasks:
            # A list with solutions in it is one of exercises, whatever its heading says.
            is_numbered = task.listed in answered and task.listed and task.listed.mark[:1].isdigit()
            if is_numbered and task.box.parts and isinstance(first := task.box.parts[0], Paragraph):
                task.box.kind, first.runs[:0] = "frame", [Run("Question ", LABEL)]
        for task in (task for task in self._tasks if task.answers):
            answers = [part for answer in task.answers if isinstance(answer, Box) for part in _joined(answer.parts)]
            task.box.parts.append(Box("frame", _joined([Paragraph(runs=[Run("Solution: ", LABEL)]), *answers])))


def _joined(parts: list[Part]) -> list[Part]:
    """The label that they open with goes into the paragraph after it."""
    label, *rest = parts
    rest = rest[0].parts if len(rest) == 1 and isinstance(rest[0], Box) and rest[0].kind == "frame" else rest
    if isinstance(label, Paragraph) and rest and isinstance(rest[0], Paragraph) and not rest[0].purpose:
        rest[0].runs[:0] = label.runs
        return rest
    return [label, *rest] if rest else []
