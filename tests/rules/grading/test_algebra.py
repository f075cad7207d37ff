import subprocess
import sys

from hypothesis import given, seed
from hypothesis import strategies as st

from tests.support.answer_tables import cases
from yat.rules.forms.keys import grade


@cases(r"""
= $2(x+1)$
correct 2x+2 | 2 + 2*x | x + x + 2 | (x+1)2 | $2x + 2$ | 2\left(x+1\right) | y = 2x+2 | it is 2x+2 | 2(x+1) = 2x+2
wrong 2x+1 | 2x | -2x-2 | 4
unsure 2y+2 | 2x+2 = 0 | not 2x+2 | twice 2x+2 | 2x+ | two x plus two | __import__('os')
partial 2x+2 or 2x+1
= $x^{2}$
correct x^2 | x*x | x² | x**2 | xx | (-x)^2 | |x|^2
wrong 2x | x^3 | -x^2 | 2^x
unsure x2 | 9^9^9^9 | 1000000! | x^(10^100)
= $\frac{\sqrt{2}}{2}$
correct sqrt(2)/2 | 1/sqrt(2) | √2/2 | 0.707 | \frac{1}{\sqrt{2}} | sin(pi/4) | cos 45° | 2^(-1/2) | sqrt(0.5)
unsure 0.7 | 0.71
wrong sqrt(2) | sqrt(3)/2 | 0.5
= $\frac{1}{2x}$
correct 1/(2x) | 0.5/x | (2x)^-1
partial 1/2x
= $|x|$
correct abs(x) | sqrt(x^2)
unsure x
= $\sin 2x$
correct 2sin(x)cos(x) | 2 sin x cos x | 2sinxcosx
wrong 2sin(x)
= $\frac{x^2-1}{x-1}$
correct x+1
= $\sqrt[3]{x}$
correct x^(1/3) | cbrt(x)
= $\ln(xy)$
correct ln x + ln y
= $e^{2x}$
correct exp(2x) | e^(2x) | (e^x)^2
partial e^2x
= $3 + 2i$
correct 2i+3
wrong 3-2i
= $a_{n} = 3 + 2^{n+1}$.
correct a_n = 2^(n+1) + 3 | 2*2^n+3 | an = 3+2^(n+1) | a(n) = 3 + 2^{n+1}
wrong 3 + 2^n+1 | a_n = 3 + 2^n
= $a_{n} = 4^{n} + (-1)^{n}$.
correct (-1)^n + 2^(2n)
wrong 4^n - 1^n | 4^n + 1
= By telescoping or iteration. $a_{n} = n^{2} + 4n - 1$.
correct n(n+4)-1
= $\binom{7}{2}\binom{7}{2}$.
correct 441 | C(7,2)^2 | (7 choose 2)(7 choose 2) | 7C2 * 7C2 | 21 x 21 = 441 | there are 441 ways
wrong 42 | C(14,4) | 440
= $P(10,5)$
correct 30,240 | 10!/5! | 10*9*8*7*6
= $y = 2x + 1$
correct y = 1 + 2x | 2x - y + 1 = 0 | y - 1 = 2x | 2y = 4x + 2 | 2x+1 = y | 2x+1
wrong y = 2x - 1 | x = 2y + 1
= $xy = 1$
correct y = 1/x
= $x^2 + y^2 = 25$
correct y^2 = 25 - x^2
unsure 25
= $x = 3$
correct 3 | x=3 | 3 = x | x = 6/2
wrong x = -3 | 4
unsure y = 3
= $x = \pm 2$
correct x = 2 or x = -2 | 2, -2 | x=-2, x=2 | +-2 | {2, -2} | x = 2, -2
wrong x = 2 | 2, 3
= $x > 2$
correct 2 < x | (2, inf) | (2,∞) | x - 2 > 0 | -x < -2 | x ∈ (2, ∞)
wrong x >= 2 | x < 2 | [2, inf)
= $[1, 3)$
correct 1 <= x < 3 | [1,3) | x >= 1 and x < 3
wrong (1, 3) | [1, 3] | [1, 4)
= $(-\infty, -1) \cup (1, \infty)$
correct x < -1 or x > 1 | (1, oo) U (-oo, -1) | |x| > 1
wrong (-1, 1)
= $(2, 5)$
correct (2,5)
wrong (5, 2)
= $\{1, 2, 3\}$
correct {3,1,2} | 1, 2, 3 | {1, 2, 6/2}
wrong {1, 2} | {1,2,3,4} | {}
= $\{\emptyset, \{a\}, \{b\}, \{a, b\}\}$
correct {{}, {a}, {b}, {b,a}}
wrong {{a}, {b}, {a,b}} | {∅, a, b, {a,b}}
= $x^2 + 2x + C$
correct (x+1)^2 + C | 2x + x^2 + c
partial x^2 + 2x
wrong x^2 + x + C
= $\ln|x| + C$
correct ln|2x| + C
unsure ln(x) + C
= $\arctan x$
correct tan^-1(x) | dy/dx = atan(x)
= $\pm 1 \pm 2$
unsure 1 | 1 +- 2 +- 3
= $2(1, 2)$
unsure 3(1, 2)
= $x=2, x=3$
correct 3 and 2 | {2,3}
unsure x1=2, x2=3
wrong 2
= $(2,3)$
correct y = 3, x = 2
? Give the prime factorization of 12.
= $2^2 \cdot 3$
correct 3*2*2
partial 12 | 4*3
? Factor $x^2 + 5x + 6$.
= $(x+2)(x+3)$
correct (x+3)(x+2) | (2+x)(3+x)
partial x^2+5x+6 | x(x+5)+6 | 1(x^2+5x+6)
? Factor 2x^2 - 8 completely.
= $2(x-2)(x+2)$
partial 2(x^2-4) | (2x-4)(x+2)
? Simplify 3x + 2 - x
= $2x+2$
correct 2+2x | 2(x+1)
partial 3x+2-x | x+x+2 | 2x+1+1
? Simplify $\sqrt{32}$.
= $4\sqrt{2}$
correct 4sqrt2 | 4*sqrt(2)
partial sqrt(32) | 2sqrt(8)
unsure 5.657
? Reduce $\frac{12}{16}$ to lowest terms.
= $\frac{3}{4}$
correct 3/4
partial 12/16 | 6/8
? Expand $(x+1)^2$.
= $x^2+2x+1$
partial (x+1)^2 | (x+1)(x+1)
? Solve $2x + 1 = 7$.
= $x = 3$
partial 2x+1=7 | 2x = 6
? Solve $2x + 1 > 7$.
= $x > 3$
partial 2x + 1 > 7 | 2x > 6
""")
def test_any_equivalent_formula_is_right(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@seed(4)
@given(st.integers(-20, 20), st.integers(-20, 20), st.integers(1, 9))
def test_a_product_equals_its_expansion_and_no_other(a, b, off):
    key = f"$(x{a:+})(x{b:+})$"
    assert grade(f"x^2{a + b:+}x{a * b:+}", [key]) == "correct"
    assert grade(f"x^2{a + b:+}x{a * b + off:+}", [key]) == "wrong"


def test_a_term_a_number_or_an_expression_loads_neither_sympy_nor_pint():
    script = """if True:
        import sys
        from yat.rules.forms.keys import grade
        assert grade("drones", ["drone"]) == grade("10^3", ["1000"]) == grade("2x+2", ["$2(x+1)$"]) == "correct"
        assert not {"sympy", "pint"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], check=True)
