"""What the commands and environments of LaTeX and its usual packages mean, in terms of the few that the reader knows.

Arguments are spelt as in xparse: m is mandatory, o optional and s a star. Here v is a slide's <overlay>, and p is
(in brackets). A name with an @ is the reader's own.
"""

from functools import cache
from typing import NamedTuple

from yat.extract.tex.tokens import tokens_of


class Parameter(NamedTuple):
    kind: str  # as above, or "u" for one that runs until some tokens
    tokens: tuple[str, ...] = ()  # those, or its default


class Macro(NamedTuple):
    parameters: tuple[Parameter, ...]
    body: tuple[str, ...]


def macro(arguments: str, body: str) -> Macro:
    return Macro(tuple(map(Parameter, arguments)), tuple(tokens_of(body)))


# Each row has the arguments, what stands for them, and the commands.
_ANYWHERE = (
    ("", "", "relax protect xspace allowbreak nobreak displaybreak qedhere ignorespaces unskip global long"),
    ("m", "", "phantom hphantom vphantom"),
    ("om", "", "color index todo marginpar"),
    ("omm", "{#3}", "textcolor colorbox"),
)
_IN_TEXT = (
    ("vm", r"{\em #2}", "emph"),
    ("vm", r"{\itshape #2}", "textit textsl"),
    ("vm", r"{\bfseries #2}", "textbf alert structure"),
    ("m", r"{\ttfamily #1}", "texttt path"),
    ("m", r"{\upshape #1}", "textup textnormal"),
    ("m", r"{\@raised #1}", "textsuperscript"),
    ("m", r"{\@lowered #1}", "textsubscript"),
    ("m", "{#1}", "text textrm textsf textsc textmd underline uline ul hl mbox hbox fbox ce uppercase MakeUppercase"),
    ("m", r"\par #1\par", "centerline uplevel fullwidth framesubtitle"),
    ("vm", "{#2}", "only uncover visible"),
    ("oom", "{#3}", "makebox framebox"),
    ("om", "{#2}", "hyperref"),
    ("om", r"\begin{@box}#2\end{@box}", "makecell thead shortstack"),
    ("ooomm", r"\begin{@box}#5\end{@box}", "parbox"),
    ("omomom", r"\begin{@box}#6\end{@box}", "multirow"),
    ("omm", "{#3}", "foreignlanguage hypertarget hyperlink rotatebox href"),
    ("moom", "{#4}", "raisebox scalebox"),
    ("smmm", "{#4}", "resizebox fcolorbox"),
    ("mm", "{#1}", "texorpdfstring"),
    ("sm", "“#2”", "enquote"),
    ("m", "$#1$", "ensuremath"),
    ("om", r"\begin{@note}#2\end{@note}", "footnote footnotetext endnote"),
    ("soom", "[#4]", "cite citep citet parencite textcite autocite"),
    ("m", r"(\ref{#1})", "eqref"),
    ("om", r"\par[#2] ", "bibitem"),
    ("sm", r"\\ #2\\", "intertext"),
    ("", r"\@title\@author\@date", "maketitle titlepage"),
    ("o", r"\\", "newline linebreak"),
    ("", "\\ ", "quad qquad enspace enskip hfill hfil space nobreakspace and , ; : >"),
    ("sm", "\\ ", "hspace"),
    ("", "____", "hrulefill dotfill"),
    ("", "…", "ldots dots"),
    ("", "LaTeX", "LaTeX LaTeXe"),
    ("", "TeX", "TeX"),
    ("o", r"\par", "newpage clearpage cleardoublepage pagebreak"),
    ("", r"\par", "bigskip medskip smallskip vfill"),
    ("sm", "", "vspace enlargethispage"),
    ("o", "", "toprule midrule bottomrule addlinespace footnotemark nopagebreak printbibliography pause twocolumn"),
    ("o", "", "gradetable pointtable lstlistoflistings"),
    ("opm", "", "cmidrule cline"),
    ("omm", "", "rule setlength addtolength fontsize markboth setbeamercolor setbeamertemplate"),
    ("om", "", "documentclass usepackage rowcolor cellcolor captionsetup setlist fancyhead fancyfoot lhead chead"),
    ("om", "", "rhead lfoot cfoot rfoot institute subtitle note address email"),
    ("m", "", "sout st thanks pagestyle thispagestyle pagenumbering bibliography bibliographystyle nocite noalign"),
    ("m", "", "selectlanguage hypersetup lstset tikzset geometry graphicspath theoremstyle linespread markright"),
    ("m", "", "fillwithlines fillwithdottedlines makeemptybox newlength hyphenation setstretch pgfplotsset column"),
    ("mmm", "", "addcontentsline definecolor header footer"),
    ("om", "", "fontfamily fontseries fontshape typeout newgeometry needspace newsavebox keywords subjclass urladdr"),
    ("omm", "", "pdfbookmark settowidth"),
    ("", "", "newblock raggedbottom fussy restoregeometry obeylines justifying"),
    ("v", "", "onslide"),
    ("", "", "- / ! @ noindent indent centering raggedright raggedleft arraybackslash leavevmode strut null today"),
    ("", "", "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge selectfont sffamily scshape"),
    ("", "", "sf sc hline hrule endhead endfoot endlastfoot tableofcontents listoffigures listoftables"),
    ("", "", "makeatletter makeatother printindex phantomsection qed sloppy frenchspacing onecolumn tightlist"),
    ("", "", "singlespacing onehalfspacing doublespacing printanswers noprintanswers addpoints noaddpoints"),
    ("", "", "droppoints droptotalpoints displaystyle boldmath columnbreak linewidth textwidth columnwidth"),
    ("", r"\setcounter{secnumdepth}{-1}", "frontmatter backmatter"),
    ("", r"\setcounter{secnumdepth}{2}", "mainmatter"),
    ("", r"\item", "subpart subsubpart"),
)
_UNITS = (
    "metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol newton=N joule=J watt=W pascal=Pa volt=V"
    r" hertz=Hz coulomb=C farad=F tesla=T litre=L liter=L minute=min hour=h radian=rad electronvolt=eV ohm=\Omega"
    r" nano=n micro=\mu milli=m centi=c kilo=k mega=M giga=G per=/ squared=^2 cubed=^3 percent=\% degree=^\circ"
    r" celsius=^\circ{}C degreeCelsius=^\circ{}C"
)
_QUANTITIES = {"SI": ("omm", r"\@number{#2}\,\@unit{#3}"), "si": ("om", r"\@unit{#2}"), "num": ("om", r"\@number{#2}")}
_QUANTITIES |= {"unit": _QUANTITIES["si"], "ang": ("om", r"#2^\circ")}
_COUNTERS = {
    "thepart": r"\Roman{part}",
    "thesubsection": r"\thesection.\arabic{subsection}",
    "thesubsubsection": r"\thesubsection.\arabic{subsubsection}",
    "theenumii": r"\alph{enumii}",
    "theenumiii": r"\roman{enumiii}",
    "theenumiv": r"\Alph{enumiv}",
    "labelenumi": r"\theenumi.",
    "labelenumii": r"(\theenumii)",
    "labelenumiii": r"\theenumiii.",
    "labelenumiv": r"\theenumiv.",
    "figurename": "Figure",
    "tablename": "Table",
    "proofname": "Proof",
} | {f"the{name}": rf"\arabic{{{name}}}" for name in "chapter section figure table equation enumi question".split()}  # noqa: SIM905

# The arguments of environments that only lay out their content.
LAYOUTS = {
    **dict.fromkeys(("minipage", "subfigure", "subtable", "column", "adjustbox"), "ooom"),
    **dict.fromkeys(("multicols", "spacing", "otherlanguage", "thebibliography"), "m"),
    **dict.fromkeys(("columns", "tcolorbox", "mdframed"), "o"),
}
TABLES = {"tabular": "om", "longtable": "om", "tabularx": "mom", "tabulary": "mom", "tabular*": "mom", "tblr": "om"}
FLOATS = {"figure": "o", "table": "o", "wrapfigure": "omom", "wraptable": "omom", "marginfigure": "o"}
DRAWINGS = ("tikzpicture", "picture", "pspicture", "circuitikz", "tikzcd", "asy", "forest")
SOLUTIONS = ("solution", "answer", "sol", "soln", "solutions", "answers")
SOLUTIONS_WITH_SPACE = ("solutionorbox", "solutionorlines", "solutionordottedlines", "solutionorgrid", "solutionbox")
TASKS = ("Exercise", "Problem", "Question")
# For a file whose \newtheorem lines are elsewhere.
STATEMENTS = {
    name: title
    for title, names in {
        "Theorem": "theorem thm",
        "Lemma": "lemma lem",
        "Proposition": "proposition prop",
        "Corollary": "corollary cor",
        "Definition": "definition defn dfn",
        "Example": "example",
        "Remark": "remark rem",
        "Exercise": "exercise",
        "Problem": "problem prob",
        "Question": "question",
    }.items()
    for name in names.split()
}


@cache
def standard_macros(*, in_formula: bool) -> dict[str, Macro]:
    rows = _ANYWHERE if in_formula else _ANYWHERE + _IN_TEXT
    found = {name: macro(arguments, body) for arguments, body, names in rows for name in names.split()}
    for name, (arguments, body) in _QUANTITIES.items():
        found[name] = macro(arguments, body if in_formula else f"${body}$")
    if in_formula:
        found |= {"ensuremath": macro("m", "{#1}"), "intertext": macro("m", r"\text{#1}\\")}
        found |= {"eqref": macro("m", r"(\ref{#1})"), "hspace": macro("sm", "\\ "), "vspace": macro("sm", "")}
    else:
        found |= {name: macro("", body) for name, body in _COUNTERS.items()} | {"qty": found["SI"]}
    return {f"\\{name}": meaning for name, meaning in found.items()}


@cache
def unit_signs() -> dict[str, str]:
    """By siunitx's commands."""
    return {f"\\{name}": sign for name, _, sign in (unit.partition("=") for unit in _UNITS.split())}
