import pytest

from tests.support.documents import blocks_of, outline_of
from yat.errors import NothingToRead, YatError
from yat.extract.readers import extract


@pytest.fixture
def read(tmp_path):
    def read(body, preamble=None):
        whole = f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\nNot printed."
        (tmp_path / "a.tex").write_text(body if preamble is None else whole, encoding="utf-8")
        return extract(tmp_path / "a.tex")

    return read


def texts(document):
    return [text for _, text in blocks_of(document)]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"Fr\'echet, G\"{o}del, \c{c}a, Stra\ss e, na\"\i ve", "Fréchet, Gödel, ça, Straße, naïve"),
        (r"``a''~--- 5\% \& \S 2 \textless{} b", "“a” — 5% & §2 < b"),
        ("one% a remark\n   two %\nthree\n% all of it\nfour", "onetwo three four"),
        (r"See \verb|a%b{| and \href{http://a/%20}{this}.", "See a%b{ and this."),
        (r"a\hspace*{1cm}b\vskip 2.5em plus 1pt c \textcolor{red}{d}\index{e}", "a bc d"),
        (r"a \iffalse b \ifx c\fi d \else e\fi{} \begin{comment} f \end{comment} \sout{g}", "a e"),
        (r"\newif\ifkey\keytrue \ifkey a\else b\fi", "a"),
        (r"\def\a{x}{\def\a{y}\a}\a", "yx"),
    ],
)
def test_text_is_as_it_is_printed(read, source, text):
    assert texts(read(source)) == [text]


@pytest.mark.parametrize(
    ("preamble", "source", "text"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"$x\in\R$", r"$x\in\mathbb{R}$"),
        (r"\newcommand\norm[2][2]{\|#2\|_{#1}}", r"\(\norm x+\norm[1]{y}\)", r"$\|x\|_{2}+\|y\|_{1}$"),
        (r"\def\pair#1,#2.{(#2;#1)}", r"$\pair 12,3.$", "$(3;12)$"),
        (r"\let\old\sqrt\renewcommand\sqrt[1]{\old{#1}!}", r"$\sqrt2$", r"$\sqrt{2}!$"),
        (r"\DeclareMathOperator{\tr}{tr}", r"$$\tr A$$", r"$$\operatorname{tr} A$$"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a\label{a} \ee", "$$a$$ (1)"),
        ("", r"\begin{align*}a&=b\\[2pt]&=c\\\end{align*}", r"$$\begin{aligned}a&=b \\ &=c\end{aligned}$$"),
        ("", r"$1 \text{ if $x$}$", r"$1 \text{ if }x$"),
        ("", r"\SI{3e8}{\metre\per\second}", r"$3\times 10^{8}\,\mathrm{m/s}$"),
        (r"\def\odd{\@ifstar a b}", r"$\odd$", "[formula]"),
    ],
)
def test_a_formula_stands_alone_without_the_files_macros(read, preamble, source, text):
    assert texts(read(source, preamble)) == [text]


def test_sections_theorems_and_references_have_their_printed_numbers(read):
    body = r"""\maketitle \chapter{Sets} By Theorem~\ref{t} and \eqref{e}. \section{Balls}
        \begin{defn}[Ball] The points near a centre. \end{defn}
        \begin{thm}\label{t} It is \emph{open}.\footnote{Mostly.} \begin{equation}a\label{e}\end{equation}\end{thm}
        \section*{Notes} Few. \appendix \chapter{Tables} None."""
    document = read(body, r"\title{Spaces}\newtheorem{thm}{Theorem}[section]\newtheorem{defn}[thm]{Definition}")
    assert (document.title, document.warnings) == ("Spaces", [])
    assert [title for _, title, _ in outline_of(document)] == ["1 Sets", "1.1 Balls", "Notes", "A Tables"]
    assert document.pages[1].blocks[1].text == "By Theorem 1.1.2 and (1.1)."
    assert [(block.role, block.text, block.terms) for block in document.pages[2].blocks[1:]] == [
        ("definition", "Definition 1.1.1 (Ball). The points near a centre.", ("Ball",)),
        ("prose", "Theorem 1.1.2. It is open.", ("open",)),
        ("note", "Mostly.", ()),
        ("equation", "$$a$$ (1.1)", ()),
    ]


def test_lists_have_their_printed_labels(read):
    body = r"""\begin{enumerate}\item A \begin{enumerate}\item B \item[(z)] C\end{enumerate}\item D\end{enumerate}
        \begin{enumerate}[resume,label=\Roman*)]\item E\end{enumerate} \begin{enumerate}[(i)]\item F\end{enumerate}
        \begin{itemize}\item G\end{itemize}\begin{description}\item[Wax] Fat.\end{description}"""
    assert texts(read(body)) == ["1. A", "(a) B", "(z) C", "2. D", "III) E", "(i) F", "- G", "Wax: Fat."]


def test_tables_figures_and_listings(read):
    body = r"""\begin{table}[h]\caption{Days}\begin{tabular}{|l|l|}\hline \multicolumn{2}{c}{Bee}\\
        \bf queen & $2^4$\\\hline\end{tabular}\end{table}
        \begin{figure}\begin{tikzpicture}\draw (0,0);\end{tikzpicture}\caption[Short]{A comb}\end{figure}"""
    assert blocks_of(read(body + "\\begin{lstlisting}[language=C]\n  a % b\n\\end{lstlisting}")) == [
        ("table", "Table 1: Days\n\n| Bee |  |\n| --- | --- |\n| queen | $2^4$ |"),
        ("figure", "Figure 1: A comb"),
        ("code", "  a % b"),
    ]


def test_an_exams_questions_get_their_parts_choices_and_solutions(read):
    body = r"""\begin{questions}
        \question Let $f(x)=x^3$. \begin{parts}
          \part Find $f(2)$. \begin{solution}[1in] 8 \end{solution}
          \part Find $f(3)$. \begin{solution} 27 \end{solution} \end{parts}
        \question Which is prime? \begin{choices}\choice 4 \CorrectChoice 5 \choice 6\end{choices}
        \question A male bee is a \fillin[drone].
        \question Why? \ifprintanswers Because. \fi \end{questions}"""
    assert [(one.number, one.question, one.choices, one.key) for one in read(body, r"\printanswers").exercises] == [
        ("1", "Let $f(x)=x^3$.\n\n(a) Find $f(2)$.\n\n(b) Find $f(3)$.", None, "(a) 8\n\n(b) 27"),
        ("2", "Which is prime?", ["4", "5", "6"], "B"),
        ("3", "A male bee is a ____.", None, "drone"),
        ("4", "Why?", None, None),
    ]


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{enumerate}\item Add 2 and 2. \begin{solution}4\end{solution} \item Name a prime.\end{enumerate}",
        r"\begin{ex}Add 2 and 2.\end{ex} \begin{proof}[Solution]4\end{proof} \begin{ex}Name a prime.\end{ex}",
        r"\begin{problem}Add 2 and 2.\begin{answer}4\end{answer}\end{problem}\begin{problem}Name a prime.\end{problem}",
        r"\begin{own}{1}Add 2 and 2.\end{own}\begin{solution}4\end{solution}\begin{own}{2}Name a prime.\end{own}",
    ],
)
def test_a_solution_is_a_key_however_the_sheet_sets_it(read, body):
    preamble = r"""\newtheorem{ex}{Exercise} \newenvironment{solution}{\color{blue}}{}
        \newenvironment{own}[1]{\begin{trivlist}\item[\hskip\labelsep{\bfseries Problem #1.}]}{\end{trivlist}}"""
    found = [(one.number, one.question, one.key) for one in read(rf"\section{{Sums}}{body}", preamble).exercises]
    assert found == [("1", "Add 2 and 2.", "4"), ("2", "Name a prime.", None)]


def test_no_other_file_is_read_and_what_is_missing_is_named(read, tmp_path):
    (tmp_path / "other.tex").write_text("Secret.")
    document = read("\\input{other}\\input other.tex\n\nThe \\Queen{} lays.\n\nBees \\key{fly}.", r"\input{macros}")
    assert [(block.text, block.reliable) for block in document.pages[0].blocks] == [
        ("The [formula] lays.", False),
        ("Bees fly.", True),
    ]
    assert "not read: macros, other, other.tex." in document.warnings[0]
    assert r"\Queen, \key" in document.warnings[1]
    with pytest.raises(NothingToRead, match="not read: one"):
        read(r"\include{one}", "")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\def\a{\b}\def\b{\a}\a", "expand past the limit"),
        (r"\def\a#1{\b{#1#1#1#1}}\def\b#1{\a{#1#1}}$\a x$", "expand past the limit"),
        (r"\def\a{\arabic{\b}}\def\b{\a}\a", "nested over the limit"),
        ("{" * 10_000, "nested over the limit"),
        (r"\begin{itemize}\item" * 10_000, "nested over the limit"),
        (r"Bees \emph{fly.", "never closed"),
    ],
    ids=range(6),
)
def test_what_would_never_end_is_refused(read, source, cause):
    with pytest.raises(YatError, match=cause):
        read(source)


def test_an_exercise_whose_picture_was_not_read_is_not_asked(learner):
    tasks = (r"Find 6 times 7.", r"Find this radius. \includegraphics{a}", r"Find the radius in Figure~\ref{f}.")
    text = r"\section{Balls} A \emph{ball} is the set of points near a centre."
    text += r"\begin{figure}\includegraphics{b}\caption{A ball}\label{f}\end{figure}"
    text += "".join(
        rf"\begin{{exercise}}{task}\begin{{solution}}$42$\end{{solution}}\end{{exercise}}" for task in tasks
    )
    learner.add_notes(text, "balls.tex")
    learner.chat()
    drafted = next(learner.home.root.glob("envs/*/map.toml")).read_text(encoding="utf-8")
    assert "6 times 7" in drafted and "radius" not in drafted


def test_the_numbered_sections_of_a_sheet_are_not_its_questions(read):
    def section(title, *sums):
        tasks = (
            rf"\begin{{problem}}Find ${a}+{a}$.\begin{{solution}}{2 * a}\end{{solution}}\end{{problem}}" for a in sums
        )
        return rf"\section{{{title}}} Sums come first, since all the rest builds on them. {''.join(tasks)}"

    document = read(rf"\maketitle{section('Small sums', 1, 2)}{section('Large sums', 30, 40)}", r"\title{Sheet 3}")
    assert [(one.number, one.key) for one in document.exercises] == [("1", "2"), ("2", "4"), ("3", "60"), ("4", "80")]
