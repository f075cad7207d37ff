from decimal import Decimal

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from tests.support.answer_tables import cases
from yat.rules.forms.keys import grade, mark_answer
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY


@cases(r"""
= 1500 m
correct 1.5 km | 1,500 m | 1500m | 1.5e3 m | 1.5×10^3 m | 1.5 x 10^3 meters | 1,5 km | 150000 cm | 1 500 metres
correct about 1.5 kilometres | d = 1500 m | 1.5 km (1500 m) | 1.5 km or 1500 m | 300 * 5 = 1500 m | 1500 m, I think
wrong 15 km | 150 m | 1500 km | 2000 m | 25 s
partial 1500 | 1500 s | -1500 m | 1500 m or 2000 m | 1500 m/s
unsure 1.5 | 1520 m | not 1500 m | more than 1500 m | 1500 zorks | half of 1500 m | far
= 30.0 km/h
correct 8.33 m/s | 30 kph | 30 km per hour | 30 kilometres an hour | 30km/hr | 18.6 mph | 8.3 m s^-1 | 30 KM/H
wrong 30 m/s | 30 mph | 108 km/h
= 64.3 m
correct 64.29 m | 64,3 m | 64 m | 211 ft
unsure 64.8 m | 60 m | 65 m
correct 15 x 4.286 = 64.29 so about 64.3 metres | d = 64.29, so 64.3 m
wrong 6.43 m | 46.3 m | 64.29, so 64.3 km
= $4.29\text{ m/s}^{2}$
correct 4.29 m/s^2 | 4.29 m/s2 | 4.286 m/s² | 4.3 m/s/s | 4.29 meters per second squared | a = 30/7 = 4.29 m/s^2
partial 4.29 m/s | -4.29 m/s^2
= $3.00 \times 10^{8}$ m/s
correct 3.0e8 m/s | 3×10^8 m/s | 3*10**8 m/s | 3 × 10⁸ m/s | 300,000 km/s | 300 million m/s | 3E8 m/s
wrong 3e7 m/s | 3e-8 m/s
= 1000
correct 10^3 | 1,000 | 1e3 | one thousand | 1000.0 | 10³ | 1 thousand | 2000/2
wrong 1001 | 10^4 | -1000 | 999
unsure 1.000 | 500 + 500 | 9^9^9^9
= $1,500,000
correct $1.5 million | 1.5 million dollars | $1.5m | 1500000 | 1,500,000$
wrong $1.5 billion | $150,000
unsure €1.5 million
= 25%
correct 0.25 | 1/4 | 25 percent | a quarter | 25 %
partial 25
wrong 2.5% | 75% | 0.25%
= 1/3
correct 0.333 | 33.3% | 2/6 | one third
unsure 0.3
= 1.5
correct 1½ | 1 1/2 | 3/2 | 1,5
= 4.18 J/(g·°C)
correct 4.18 J/g/°C | 4180 J/(kg K) | 4.18 J/g°C
= 9.8 m/s²
correct 9.8 ms^-2 | 9.8 N/kg
= 90°
correct pi/2 | 90 degrees | 90 deg | 1.571 rad | 90º
wrong 45° | 90 rad
= 100 °C
correct 373.15 K | 212 °F | 100 degrees Celsius | 100 celsius | 100°C
wrong -100 °C | 100 K | 100 °F
= 265 N
correct 265 newtons | 265 n | 0.265 kN | 265 kg m/s^2
partial 265 kg | 265 J
= 12 m/s north
correct 12 m/s north | 12 m/s N | 43.2 km/h due north | 12 m/s to the north | 12 m/s northward
partial 12 m/s
wrong 12 m/s south | 12 m/s east | 15 m/s north
= $7.34\text{ km}$, $63.5º$ south of east
correct 7.34 km at 63.5 degrees south of east | 7340 m, 63.5° S of E | 7.34 km, 26.5° east of south
wrong 7.34 km, 63.5° north of east | 7.34 km, 63.5° east of south
unsure 7.34 km
= -1 km
correct 1 km west
unsure 1 km east
= -70.0 m/s (downward)
correct -70 m/s | 70 m/s downward | 70 m/s down
partial 70 m/s
= $80 \pm 3\text{ beats/min}$
correct 80 +/- 3 beats/min | 80±3 beats per minute
wrong 80 ± 5 beats/min
unsure 80 beats/min
= $59\text{ to }61\text{ km/h}$
correct 59-61 km/h | 59 km/h to 61 km/h | between 59 and 61 km/h
= $T_{1} = 736\text{ N}$⏎$T_{2} = 194\text{ N}$
correct T1 = 736 N, T2 = 194 N | T2=194N T1=736N | 736 N and 194 N
wrong T1 = 194 N, T2 = 736 N
unsure 194 N, 736 N
= x-component 4.41 m/s⏎y-component 5.07 m/s
correct vx = 4.41 m/s, vy = 5.07 m/s | 5.07 m/s in y, 4.41 m/s in x
wrong vx = 5.07 m/s, vy = 4.41 m/s | vy = 4.41 m/s, vx = 5.07 m/s
= 38.9 m/s (about 87 miles per hour)
correct 38.9 m/s | 140 km/h | 87 mph
= Sample answer: $2 \times 10^{9}$ heartbeats
correct 2 billion | about 2e9 heartbeats
unsure 3 billion
= 4.23 m. No, the owl is not lucky; he misses the nest.
correct No, 4.23 m | 4.23 m, no
wrong Yes, 4.23 m
unsure 4.23 m
= $7 + 3 \cdot (4 + 3) = 28$.
correct 28 | 7+21 | 28 ways
wrong 27
= 95 theses
correct ninety-five theses
unsure 95
= 1.5 h
correct an hour and a half | 90 min
wrong half an hour
= 25 °C
correct 77 F | 25 C
? Convert 2.5 km to meters.
= 2500 m
partial 2.5 km | 250000 cm
correct 2.5e3 m | 2500
? Write 0.00045 in scientific notation.
= 4.5 × 10^-4
correct 4.5e-4
partial 0.00045 | 45e-5
? Write 0.75 as a percent.
= 75%
partial 0.75
correct 75
? What is its deceleration?
= -2.68 m/s^2
correct 2.68 m/s2
? Is it an increase or a decrease, and how large?
= 25% decrease
unsure 25% increase
= 2
unsure 2 thirds
? How fast is that in meters per second?
= 27.8 m/s
correct 27.8
? Give the area to three significant figures.
= 4.50 m^2
unsure 4.5 m^2 | 4.502 m^2
? What is 7 × 8?
= 56
partial 7*8
unsure 7 × 8
? How many edges does G have?
= G has 13 edges, since we need $7 - e + 8 = 2$.
correct 13 | 13 edges
unsure 12
? How many colors do you need? Can it be planar?
= 7 colors. Thus $K_{7}$ is not planar.
unsure 7
""")
def test_a_quantity_is_equal_in_any_unit_and_notation(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
= (a) 7 m (b) 7 m (c) +7 m
correct 7 m, 7 m, 7 m | c) 7 m a) 7 m b) 7 m
correct a) 7m b) 7m c) +7m | (a) 7 m; (b) 700 cm; (c) 7 m | a 7 m b 7 m c 7 m | A. 7 m B. 7 m C. 7 m
partial (a) 7 m (b) 7 m | a) 7 m b) 7 m c) -7 m | 7, 7, 7
wrong (a) 7 m (b) 9 m (c) 7 m
unsure 7 m
= (a) 305 m⏎(b) 262 m, -29.2 m/s⏎(c) 8.91 s
correct 305 m, 262 m, -29.2 m/s, 8.91 s | a) 305 m b) -29.2 m/s and 262 m c) 8.9 s
wrong a) 262 m b) 305 m, -29.2 m/s c) 8.91 s
= (a) Yes.⏎(b) No.⏎(c) $\binom{10}{3}$.
correct yes, no, 120 | a) yes b) no c) C(10,3)
wrong yes, yes, 120
= (a) 0.70 m/s faster⏎(b) Second runner wins⏎(c) 4.17 m
correct a) 0.7 m/s b) the second runner wins c) 4.17 m
unsure a) 0.7 m/s slower b) second runner wins c) 4.17 m
wrong a) 0.7 m/s b) first runner wins c) 4.17 m
= (a) 34.⏎(b) 103.⏎(c) 8.
correct 34 103 8 | 34,103,8 | 34, 103 and 8
wrong 103, 34, 8
""")
def test_a_key_with_parts_is_marked_part_by_part(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
= 4.29 $m/s^{2}$
correct 30/7 m/s^2 | 4.3 m/s2 | 429 cm/s^2
partial 4.29 | 4.29 m/s
wrong 30/8 m/s^2
= $1.2 \times 10^{3}$ $kg \cdot m^{2}$
correct 1200 kg m^2
= − 2.68 $m/s^{2}$
correct -2.68 m/s^2
partial 2.68 m/s^2
= 4 $x^{2}$
unsure 4 | 5
""")
def test_a_unit_that_is_set_as_a_formula_is_still_a_unit(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
? A ball is punted at a 45.0º angle, and travels 60.0 m in $3.5 \times 10^{0}$ s. What is its initial speed?
= 24.2 m/s
correct sqrt(60*9.8) m/s | v = √(60 × 9.8) m/s | $\sqrt{60 \cdot 9.8}$ m/s | (60*9.8)^0.5 m/s | 3.6*sqrt(588) km/h
correct sqrt(60*9.8/sin(90°)) m/s | about 2 x 12.1 m/s | 2,420/10^2 m/s | (30 - 5.8)m/s | 7.7pi m/s
partial sqrt(60*9.8) | sqrt(60*9.8) m | -sqrt(60*9.8) m/s | sqrt(588) m/s or 30 m/s
wrong 60*9.8 m/s | sqrt(60/9.8) m/s | sqrt(60*9.8) km/h
unsure sqrt(60*g) m/s | sqrt(-588) m/s | 2*12.1/0 m/s | 9^9^9^9 m/s | sqrt(588 m/s | not sqrt(588) m/s
unsure 30-5.8 m/s | 12.1(2) m/s | 48.4*sin(30) m/s | 1/2(48.4) m/s | 2*12.1 m/s + 3 m/s | 2*12,1 m/s | 2*12.1 t m/s
= (a) 24.2 m/s (b) 57.4 m
correct (a) sqrt(60*9.8) m/s (b) 60 - 1.5*1.75 m | sqrt(60*9.8) m/s, 57.4 m
wrong (a) sqrt(60*9.8) m/s (b) 50 m
= 5.00 km, 53.1° north of east
correct sqrt(3^2+4^2) km, 53.1° north of east
= 12 m^2
? What is 3 m × 4 m?
unsure 3*4 m^2 | 2*6 m^2
? Evaluate the area.
unsure 3*4 m^2
? What is 15% of 80 m^2?
unsure 0.15*80 m^2
? The area is $\sqrt{144}$ square meters. How much is that?
unsure sqrt(144) m^2
? Give the area to two significant figures.
unsure 3*4 m^2
""")
def test_arithmetic_before_a_unit_is_worked_out_unless_it_is_the_task(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
? A ball would travel 60.0 m. (a) What is its speed? (b) A gust slows it. What distance does the ball travel?
= (a) 24.2 m/s⏎(b) The ball travels a total of 57.4 m with the brief gust of wind.
correct (a) sqrt(60*9.8) m/s (b) 57.4 m
wrong (a) sqrt(60*9.8) m/s (b) 50 m | (a) quite fast (b) 50 m
unsure (a) 24.2 m/s (b) 57.9 m | (a) 24.2 m/s (b) 2.6 m less
= (a) 24.2 m/s (b) The ball lands 2.6 m short of the line.
unsure (a) 24.2 m/s (b) 57.4 m
= (a) 24.2 m/s (b) The ball travels roughly 50 m in the wind.
unsure (a) 24.2 m/s (b) 57.4 m
= (a) 24.2 m/s (b) The ball fails to travel the whole 60.0 m.
unsure (a) 24.2 m/s (b) 50 m
= Sample answer: (a) 24.2 m/s (b) The ball travels a total of 57.4 m.
unsure (a) 24.2 m/s (b) 50 m
? (a) What is its speed? (b) Describe its flight.
= (a) 24.2 m/s (b) The ball rises to a height of 15 m.
unsure (a) 24.2 m/s (b) 60 m
""")
def test_a_part_that_is_keyed_in_a_sentence_is_wrong_only_against_the_measure_asked(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
= 0.799 m
correct 0.8 m | 80 cm
partial 0.8
wrong 1 m | 0.7 m
= 0.78 m
unsure 0.8 m
= 0.999
unsure 1
= 799
wrong 800
? Give the distance to three significant figures.
= 0.799 m
unsure 0.8 m
""")
def test_one_digit_passes_for_a_measurement_that_it_all_but_equals(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
? (a) What is her displacement? (b) What distance does she ride?
= (a) The rider’s displacement is $\Delta x = x_{f} - x_{0} = -1$ km. (We take west to be negative.)⏎(b) 5 km
correct (a) 1 km west (b) 5 km | (a) -1 km (b) 5 km
partial (a) 1 km (b) 5 km
wrong (a) 5 km west (b) 5 km
unsure (a) 1 km east (b) 5 km
? What is her displacement?
= −1 km. (We take west to be positive.)
correct 1 km east
unsure 1 km west
= 1 km. (We take east to be positive.)
correct 1 km east
unsure 1 km west
? The positive direction is downward. What is its velocity?
= −3.0 m/s
correct 3 m/s up
unsure 3 m/s down
""")
def test_a_direction_stands_for_the_sign_that_the_key_gives_it(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@pytest.mark.parametrize(
    ("answer", "key", "said"),
    [
        ("-4 m/s", "4 m/s", "sign"),
        ("40 m", "4 m", "power of ten"),
        ("4 kg", "4 N", "another kind of quantity"),
        ("4", "4 m", "unit is missing"),
        ("4 m", "4 m east", "direction is missing"),
        ("a) 7 m b) 300 s", "(a) 7 m (b) 30 s", "(a) Right. (b) It is off by a power of ten."),
    ],
)
def test_it_says_what_is_off(answer, key, said):
    assert said in mark_answer(answer, [key], "", NO_VOCABULARY).note


SCALED = [("m", "km", 3), ("g", "kg", 3), ("N", "kN", 3), ("cm", "m", 2), ("cm^2", "m^2", 4), ("ms", "s", 3)]


@seed(2)
@given(st.decimals(1, 9999, places=2), st.sampled_from(SCALED))
def test_another_unit_changes_nothing_but_the_same_digits_in_it_are_wrong(value, units):
    small, large, power = units
    assert grade(f"{value.scaleb(-power):f} {large}", [f"{value} {small}"]) == "correct"
    assert grade(f"{value} {large}", [f"{value} {small}"]) == "wrong"


@seed(3)
@given(st.lists(st.decimals(1, 9999, places=2), min_size=2, max_size=4), st.sampled_from(["m", "kg", "m/s", "N"]))
def test_every_part_must_be_right(values, unit):
    def written(numbers, mark="({})"):
        return " ".join(f"{mark.format(letter)} {n} {unit}" for letter, n in zip("abcd", numbers, strict=False))

    assert grade(written(values, "{})"), [written(values)]) == "correct"
    assert grade(written([*values[:-1], Decimal(3) * values[-1]]), [written(values)]) == "wrong"
