"""Reads a LaTeX file into the blocks that its printed pages would give."""

import re

from yat.errors import NothingToRead
from yat.extract.document import Document
from yat.extract.documents.rich_text import Box, Cell, Font, Paragraph, Picture, Run, Table, document_of
from yat.extract.maths.marks import UNREADABLE
from yat.extract.tex import commands
from yat.extract.tex.characters import ACCENTS, LIGATURES, character_of
from yat.extract.tex.commands import Macro, Parameter, macro
from yat.extract.tex.flow import Flow
from yat.extract.tex.formulas import DISPLAYS, read_formula
from yat.extract.tex.lists import LABEL, LISTS, Lists
from yat.extract.tex.macros import Expander, Theorem
from yat.extract.tex.tokens import PARAGRAPH, SPACE, Listing, Verbatim, braced, is_command
from yat.text.cleaning import clean, one_line

_RANKS = {name: rank for rank, name in enumerate(("part", "chapter", "section", "subsection", "subsubsection"), -1)}
_FONTS: dict[str, dict[str, bool]] = {
    **{name: {"bold": True} for name in (r"\bfseries", r"\bf")},
    **{name: {"italic": True} for name in (r"\itshape", r"\it", r"\slshape", r"\sl", r"\em")},
    **{name: {"monospace": True} for name in (r"\ttfamily", r"\tt")},
    **{name: {"bold": False, "italic": False, "monospace": False} for name in (r"\normalfont", r"\rm")},
    **{f"\\@{name}": {name: True} for name in ("label", "raised", "lowered")},
    r"\upshape": {"italic": False},
    r"\mdseries": {"bold": False},
    r"\rmfamily": {"monospace": False},
}
_ITEMS = (r"\item", r"\task", r"\choice", r"\CorrectChoice", r"\correctchoice")
_ITEMS_OF = {"questions": (r"\question", r"\titledquestion", r"\bonusquestion"), "parts": (r"\part", r"\bonuspart")}
_OTHER_FILES = (r"\input", r"\include", r"\subfile", r"\lstinputlisting", r"\verbatiminput", r"\includepdf", r"\import")
_TAKES_LENGTH = re.compile(r"\\(?:[hv]skip|kern|\w*(?:indent|skip|sep|margin|width|height))")
_AMOUNT = r"[-+]? ?(?:[\d.,]+ ?(?:pt|em|ex|cm|mm|in|bp|pc|fil+)|[\d.]*\\[a-z]*(?:sep|skip|indent|width|margin)) ?"
_LENGTH = re.compile(rf" ?=? ?{_AMOUNT}(?:(?:plus|minus) ?{_AMOUNT})*")
_FILE_NAME = re.compile(r"[\w./-]+")
_BEGINS = re.compile(r"^[^%\n]{0,2000}?\\begin ?\{document\}", re.MULTILINE)
_NAMED = 5  # files or commands in a warning


def read_tex(text: str) -> Document:
    reader = _Reader(text := clean(text), {})
    if reader.source.has_references and reader.source.labels:  # as in LaTeX, the second run knows their numbers
        reader = _Reader(text, reader.source.labels)
    document = document_of(reader.flow.parts)
    for block in (block for page in document.pages for block in page.blocks):
        block.alt = ""  # a figure's text says that its picture was not read, which describes nothing
    if reader.other_files:
        names = _some(reader.other_files)
        document.warnings.append(
            f"it takes in other files, which were not read: {names}. Add them too, or add the PDF."
        )
    if not any(page.blocks for page in document.pages):
        raise NothingToRead(" ".join(["it has no text of its own.", *(f"I{line[1:]}" for line in document.warnings)]))
    if reader.source.unknown:
        names = _some(reader.source.unknown)
        document.warnings.append(f"it has commands that yat cannot follow: {names}. If text is missing, add the PDF.")
    return document


def _some(names: dict[str, None]) -> str:
    more = f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
    return ", ".join(one_line(name)[:80] for name in list(names)[:_NAMED]) + more


class _Reader:
    def __init__(self, text: str, references: dict[str, str]) -> None:
        self.source = source = Expander(text, references)
        self.flow, self.other_files = Flow(source), dict[str, None]()
        self._tokens, self._lists = source.tokens, Lists(source, self.flow)
        self._top = "chapter" if re.search(r"\\chapter\b", text) else "section"
        self._is_over = False
        for inner, outer in (("subsection", "section"), ("subsubsection", "subsection")):
            source.new_counter(inner, outer)
        for name in ("section", "figure", "table", "equation") if self._top == "chapter" else ():
            source.new_counter(name, "chapter")
        for name in ("title", "author", "date"):
            source.define(f"\\@{name}", macro("", ""))
        if _BEGINS.search(text):
            self._read_preamble()
        while not self._is_over and (token := source.take()) is not None:
            self._set(token)
        self._lists.place_answers()

    def _read_preamble(self) -> None:
        """Only its definitions count."""
        while (token := self.source.take()) is not None:
            if token == "{":
                self._tokens.until(["}"])
            elif token in (r"\title", r"\author", r"\date", *_OTHER_FILES):
                self._command(token)
            elif token == r"\begin" and self.source.name() == "document":
                break
        self.source.unknown.clear()

    def _set(self, token: str) -> None:
        flow = self.flow
        if isinstance(token, Listing):
            flow.end_paragraph()
            flow.scope.parts.append(Box("frame", [Paragraph("code", [Run(token)])]))
        elif isinstance(token, Verbatim):
            flow.write(token, flow.font._replace(monospace="://" not in token))
        elif is_command(token):
            self._command(token)
        elif token == "{":
            flow.open()
        elif token == "}":
            flow.close()
        elif token == "$":
            self._dollars()
        elif token == "&" and flow.scope.table:
            self._start_cell(flow.scope.table)
        else:
            flow.write(SPACE if token == "~" else token if flow.font.monospace else LIGATURES.get(token, token))

    def _dollars(self) -> None:
        if display := self._tokens.peek() == "$":
            self._tokens.take()
        self._formula("$", display=display)
        if display and self._tokens.peek() == "$":
            self._tokens.take()

    def _formula(self, closing: str, *, display: bool) -> None:
        flow = self.flow
        is_apart = display and not flow.scope.purpose
        if is_apart and not flow.awaits_text:
            flow.end_paragraph()
        flow.write(read_formula(self.source, closing, display=is_apart), flow.font._replace(monospace=False))
        if is_apart:
            flow.end_paragraph()

    def _command(self, command: str) -> None:
        source, flow, tokens, name = self.source, self.flow, self._tokens, command[1:]
        if command in _FONTS:
            flow.font = flow.font._replace(**_FONTS[command])
        elif command == PARAGRAPH:
            if not flow.awaits_text:
                flow.end_paragraph()
        elif command in (r"\begin", r"\end"):
            self._begin_or_end(command, source.name())
        elif command in _ITEMS or command in _ITEMS_OF.get(self._lists.innermost(), ()):
            self._lists.item(command)
        elif name in _RANKS or name in ("paragraph", "subparagraph", "frametitle"):
            self._heading(name)
        elif command in (r"\(", r"\["):
            self._formula(r"\)" if name == "(" else r"\]", display=name == "[")
        elif command in (r"\\", r"\tabularnewline"):
            self._break_line()
        elif command in ACCENTS:
            flow.write(character_of(command, "".join(tokens.argument())))
        elif command in _OTHER_FILES:
            tokens.option()
            path = source.name() if tokens.is_next("{") else tokens.skip(_FILE_NAME)
            self.other_files[path + (source.name() if name == "import" else "")] = None
        elif not self._sets_part(name):
            self._unlisted(command)

    def _sets_part(self, name: str) -> bool:
        source, flow, tokens = self.source, self.flow, self._tokens
        match name:
            case "title" | "author" | "date":
                tokens.option()
                body = _within("@title" if name == "title" else "@byline", tokens.argument())
                source.define(f"\\@{name}", Macro((), tuple(body)), everywhere=True)
            case "caption" | "captionof":
                kind = source.name() if name == "captionof" else flow.scope.caption_of
                number = "" if tokens.takes("*") or not kind else source.step(kind)
                label = [f"\\{kind}name", SPACE, number, ":", SPACE] if number else []
                tokens.option()
                tokens.put(_within("@caption" if kind else "@box", label + tokens.argument()))
            case "includegraphics":
                file = source.plain(source.arguments([*map(Parameter, "som")])[2])
                self._figure(f"{file}, a file that was not read")
            case "multicolumn":
                count, _, content = source.name(), tokens.argument(), tokens.argument()
                if flow.scope.table and re.fullmatch("[0-9]{1,2}", count):
                    flow.scope.table.rows[-1][-1].columns = int(count)
                tokens.put(braced(content))
            case "fillin" | "answerline":
                answer, _ = tokens.option(), tokens.option()
                tokens.put(["____"] * (name == "fillin") + (_within("solution", ["{", "}", *answer]) if answer else []))
            case "appendix":
                source.counts[self._top] = 0
                source.define(f"\\the{self._top}", macro("", rf"\Alph{{{self._top}}}"), everywhere=True)
            case "begingroup" | "bgroup":
                flow.open()
            case "endgroup" | "egroup":
                flow.close()
            case "endfirsthead":  # what follows is that head again, for later pages
                tokens.until([r"\endhead"], is_short=True)
            case "@awaits":
                flow.awaits_text = True
            case "endinput" | "bye":
                self._is_over = True
            case _:
                return False
        return True

    def _unlisted(self, command: str) -> None:
        """What is in its braces is set as text. With none, it may have stood for a word, so its sentence has a gap."""
        if character := character_of(command):
            self.flow.write(character)
        elif _TAKES_LENGTH.fullmatch(command):
            self._tokens.skip(_LENGTH)
        else:
            self.source.unknown[command] = None
            self._tokens.takes("*")
            has_argument = self._tokens.peek() == "[" and self._tokens.option() is not None
            if has_argument or self._tokens.peek() == "{":
                first = self._tokens.argument() if self._tokens.peek() == "{" else []
                self._tokens.put(braced(first) + [SPACE] * (self._tokens.peek() == "{"), command)
                if first or has_argument:
                    return
            if self.flow.in_mid_sentence() or (self._tokens.peek() or "").lstrip("\\")[:1].islower():
                self.flow.write(f"{UNREADABLE} ")

    def _figure(self, alt: str) -> None:
        self.flow.current().asides.append(Box("frame", [Paragraph(runs=[Picture("", alt)])]))

    def _heading(self, name: str) -> None:
        source, tokens = self.source, self._tokens
        is_starred, _, _, title = tokens.takes("*"), tokens.option("<", ">"), tokens.option(), tokens.argument()
        if name not in _RANKS and name != "frametitle":
            tokens.put([PARAGRAPH, *braced([r"\@label", *title]), SPACE, r"\@awaits"])
            return
        rank = _RANKS.get(name, _RANKS["subsubsection"])
        if name in _RANKS and not is_starred and rank <= source.counts["secnumdepth"]:
            title = ["Part " * (name == "part") + source.step(name), SPACE, *title]
        self.flow.scope.task = None
        tokens.put(_within(f"@h{max(1, rank - _RANKS[self._top] + 1)}", title))

    def _break_line(self) -> None:
        if self._tokens.peek() == "*":
            self._tokens.take()
        if self._tokens.peek() == "[":
            self._tokens.option()
        if table := self.flow.scope.table:
            table.rows.append([])
            self._start_cell(table)
        elif self.flow.paragraph and not self.flow.awaits_text:
            self.flow.write("\n")

    def _start_cell(self, table: Table) -> None:
        self.flow.end_paragraph()
        table.rows[-1].append(cell := Cell())
        self.flow.scope.parts, self.flow.font = cell.parts, Font()

    def _begin_or_end(self, command: str, name: str) -> None:
        if self.source.is_defined(own := f"{command} {name}"):
            if command == r"\begin":
                self.flow.open(f"{name} of the file's own")
            self._tokens.put([own] if command == r"\begin" else [own, command, *braced([f"{name} of the file's own"])])
        elif command == r"\begin":
            self._begin(name)
        else:
            self.flow.close(name)
            self._is_over = name == "document"

    def _begin(self, environment: str) -> None:
        source, flow, name = self.source, self.flow, environment.rstrip("*")
        spelt = commands.TABLES.get(environment) or commands.FLOATS.get(name) or commands.LAYOUTS.get(name, "")
        source.arguments([*map(Parameter, spelt)])
        if name in DISPLAYS or name == "math":
            self._formula(environment, display=name != "math")
        elif name in LISTS:
            self._lists.begin(environment)
        elif name.lower() in commands.SOLUTIONS or name in commands.SOLUTIONS_WITH_SPACE:
            self._tokens.argument() if name == "solutionbox" else self._tokens.option()
            self._lists.begin_solution(environment)
        elif environment in source.theorems or name in commands.STATEMENTS or name == "proof":
            self._statement(environment)
        elif environment in commands.TABLES:
            flow.open_block(environment)
            flow.scope.parts.append(table := Table([[]]))
            flow.scope.table, flow.scope.caption_of = table, "table" if name == "longtable" else flow.scope.caption_of
            self._start_cell(table)
        elif name in commands.DRAWINGS:
            self._tokens.skip_environment(environment)
            self._figure("a drawing that was not read")
        elif name == "@note":
            flow.current().asides.append(note := Box("note"))
            flow.open_aside(name, note.parts)
        elif name == "@caption" and (outer := flow.scope.table):
            flow.open_aside(name, outer.caption)
            flow.scope.purpose = "caption"
        elif name == "@box":
            flow.open(name)
            flow.scope.table = None
        elif name.startswith("@"):
            flow.open_block(name, purpose=name[1:])
        else:
            self._box(environment)

    def _box(self, environment: str) -> None:
        name, tokens = environment.rstrip("*"), self._tokens
        self.flow.open_block(environment, Box("frame"), "code" * (name == "alltt"))
        if name in commands.FLOATS or name.startswith("sub"):
            self.flow.scope.caption_of = "" if name.startswith("sub") else "table" if "table" in name else "figure"
        elif name == "frame" or name.endswith("block"):
            tokens.option("<", ">"), tokens.option()
            title = tokens.argument() if tokens.is_next("{") else []
            tokens.put([r"\frametitle" if name == "frame" else r"\textbf", *braced(title), PARAGRAPH] if title else [])
        elif tokens.peek() == "[":
            tokens.option()

    def _statement(self, environment: str) -> None:
        """A theorem, a definition, an exercise or a proof, which opens with its title in bold."""
        source, flow, name = self.source, self.flow, environment.rstrip("*")
        self._tokens.option("<", ">")
        note = self._tokens.option()
        if name == "proof":
            if source.plain(note or ()).lower().rstrip(".:") in commands.SOLUTIONS:
                self._lists.begin_solution(environment)
                return
            theorem, note = Theorem(tuple(note or [r"\proofname"]), ""), None
        else:
            usual = commands.STATEMENTS.get(name, "")
            # A wrong number would mislead, but an exercise has to have one.
            theorem = source.theorems.get(environment) or Theorem((usual,), name * (usual in commands.TASKS))
        title = source.plain(theorem.title)
        number = [SPACE, source.step(theorem.counter)] if theorem.counter else []
        flow.open_block(environment, box := Box("frame"))
        if title in commands.TASKS:
            self._lists.start_task(box, None)
        # A definition is named for its term.
        named = [SPACE, "(", *braced([r"\em"] * title.startswith("Defin") + note), ")"] if note else []
        flow.font = Font()
        flow.write(title, LABEL)
        self._tokens.put([*braced([r"\@label", *number]), *named, *braced([r"\@label", "."]), SPACE, r"\@awaits"])


def _within(environment: str, tokens: list[str]) -> list[str]:
    return [r"\begin", *braced([environment]), *tokens, r"\end", *braced([environment])]
