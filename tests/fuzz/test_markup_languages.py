"""yat's own readers of RTF, LaTeX and OpenDocument give a sound document or a message."""

from io import BytesIO
from zipfile import ZipFile

from tests.fuzz.test_sources import damaged_xml, reader_of
from tests.support.documents import write_odt, write_zip

RTF = r"""{\rtf1 \ansi \ansicpg1252 \deff0 {\fonttbl {\f0 \fcharset128 Mincho;} \f1 \fcharset2 Symbol; \f2 Courier;}
{\stylesheet {\s1 \sbasedon1 heading 1;}} \pard \s1 Bees \par \pard A {\b drone} is {\super 2} \uc1 \u-945 ? \u55357 ?
\u0 ? \u-560 ? \'e9 {\f1 m} {\f2 x \line y} {\footnote \pard Note \par } {\listtext 1. \tab } \ilvl1 \li720 Why? \par
\trowd \clvmrg \cellx100 \cellx200 \intbl a \cell b \nestcell \cell \row \pard {\*\shppict {\pict \pngblip \bin2 ab }}
{\mmath {\*\moMath {\mf {\mnum {\mr \msty0 a \'01 }} {\mden {\mr 2}}}}} {\shp {\*\shpinst {\shptxt Box \par }}}
{\object {\*\objclass Equation} {\result x}} {\upr {a} {\*\ud b}} {\deleted c \par } \outlinelevel0 Exercises \par }"""
TEX = r"""\documentclass {exam} \newcommand {\n} [2] [2] { \| #2 \|_ #1 } \def \p #1 , #2 . { #2 ## #1 } \let \o \sqrt
\newtheorem {thm} {Theorem} [section] \newenvironment {e} [1] { \begin{thm} #1 } { \end{thm} } \newif \ifa
\NewDocumentCommand {\q} {s O{1} m} { #3 } \DeclareMathOperator {\t} {t} \title {Bees} \begin{document} \maketitle
\section {Hives} \label {a} \ref {a} \begin{e} {x} A \emph {drone} \footnote {male} \' e $ \n x \text { if $ y $ } $
\end{e} \p 1 , 2 . \ifa b \else c \fi \ifthenelse {\equal {a} {b}} {c} {d} \setcounter {section} {3} \appendix
\begin{align} a \\ b \tag {1} \SI {1e3} {\metre} \end{align} \[ x \] $$ y $$ \verb|x| \input x \vskip 1em

\begin{longtable} {ll} \caption {Days} \multicolumn {2} {c} {a} \\ \endfirsthead b & c \endhead \end{longtable}
\begin{figure} \includegraphics {a} \caption {Comb} \end{figure} \begin{verbatim} x \end{verbatim}
\begin{questions} \question [2] Why? \begin{parts} \part How? \begin{solution} So. \end{solution} \end{parts}
\titledquestion {T} \fillin [a] \begin{choices} \choice a \CorrectChoice b \end{choices} \end{questions}
\begin{enumerate} [label=(\alph*),start=2] \item a \item [b] \end{enumerate} \begin{description} \item [c] d
\end{description} \begin{frame} {Title} \begin{proof} [Solution] e \end{proof} \end{frame} \end{document}"""
STYLES = """<style:style style:name="B" style:family="text" style:parent-style-name="B"><style:text-properties
fo:font-weight="bold" style:text-position="sub" style:font-name="Symbol"/></style:style><text:list-style style:name="L">
<text:list-level-style-number text:level="1" style:num-format="a" text:display-levels="2" text:start-value="2"/>
</text:list-style>"""
BODY = """<text:h text:outline-level="1">Exercises</text:h>
<text:list text:style-name="L" text:continue-numbering="true">
<text:list-item text:start-value="3"><text:p>Why <text:span text:style-name="B">so</text:span><text:s text:c="2"/>?
<text:note><text:note-body><text:p>Note</text:p></text:note-body></text:note><draw:frame text:anchor-type="as-char">
<draw:object xlink:href="./O"/></draw:frame><draw:frame><draw:image xlink:href="O/content.xml"/></draw:frame></text:p>
</text:list-item></text:list><table:table><table:table-row><table:table-cell table:number-columns-spanned="2"
table:number-rows-spanned="2"><text:p>a</text:p></table:table-cell><table:table-cell/></table:table-row></table:table>"""


def shuffled(chance, text):
    """Whole commands are dropped, repeated and moved, which gets further into a reader than damaged bytes do."""
    words = text.split(" ")
    for _ in range(chance.randint(1, 8)):
        at = chance.randrange(1, len(words))
        words[at : at + chance.randrange(3)] = chance.choices(words, k=chance.randrange(3))
    return " ".join(words)


def test_rtf(fuzz, tmp_path):
    read = reader_of(tmp_path / "source.rtf")
    fuzz.texts(200, [RTF], read)
    fuzz(400, lambda chance: shuffled(chance, RTF), read)


def test_latex(fuzz, tmp_path):
    read = reader_of(tmp_path / "source.tex")
    fuzz.texts(150, [TEX], read)
    fuzz(300, lambda chance: shuffled(chance, TEX), read)


def test_open_document(fuzz, tmp_path):
    math = {"O/content.xml": '<math xmlns="urn:m"><mfrac><mi mathvariant="bold">a</mi><mn>2</mn></mfrac></math>'}
    with ZipFile(write_odt(BytesIO(), BODY, STYLES, others=math)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def damaged(chance):
        name = chance.choice([*members, "content.xml", "content.xml"])
        return write_zip(BytesIO(), members | {name: damaged_xml(chance, members[name])}).getvalue()

    fuzz(400, damaged, reader_of(tmp_path / "source.odt"))
