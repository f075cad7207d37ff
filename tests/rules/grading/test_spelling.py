"""Folding case, accents, plurals, signs or spaces never merges two answers, and never fails an ordinary one."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from yat.records.kinds import Question
from yat.rules.forms.choice import Choice, option_named
from yat.rules.forms.keys import grade

TWO_ANSWERS = """
B- ~ B+; Na- ~ Na+; Na ~ Na+; B ~ B+; AB- ~ AB+; Rh- ~ Rh+; Cl ~ Cl-; Ca+ ~ Ca2+; Ca2 ~ Ca2+; Fe2+ ~ Fe3+; Ca²⁻ ~ Ca²⁺
C ~ C++; C# ~ C++; C ~ C#; F ~ F#; B ~ B♭; x ~ x'; f'(x) ~ f''(x); f(x) ~ f'(x); x ~ -x; n ~ n!; 5 ~ 5!; 5 ~ -5; 5 ~ ±5
O(n!) ~ O(n); O(n2) ~ O(n²); o(n) ~ O(n); x2 ~ x²; n-1 ~ n 1; a/b ~ a b; a-b ~ ab; A ~ A*; p ~ ¬p; p ~ ~p; x ~ x̄
5' end ~ 3' end; 5 ~ 5i; 2 ~ 2x; 2 ~ 2π; 2 ~ √2; $5 ~ €5; env ~ .env; etc ~ /etc; PATH ~ $PATH; init ~ __init__
NET ~ .NET; args ~ *args; i ~ i++; i++ ~ i--; < ~ <=; = ~ ==; . ~ ..; is ~ is not; in ~ not in; A ∪ B ~ A ∩ B
5 MW ~ 5 mW; 5 mM ~ 5 mm; 8 Mb ~ 8 MB; 5 m ~ 5 M; 3 ms ~ 3 mS; 5 m ~ 5 m/s; 5 m ~ 5 m²; 5 m/s ~ 5 m s; 5 m ~ 5 ms
9.8 m/s ~ 9.8 m/s^2; 5 N ~ 5 N m; 2 cal ~ 2 Cal; 2 mg ~ 2 Mg; 4 Gb ~ 4 GB; 3 meV ~ 3 MeV; 1 nm ~ 1 Nm
CO ~ Co; NO ~ No; mM ~ mm; Mb ~ MB; pH ~ Ph; pH ~ PH; g ~ G; Aa ~ AA; Aa ~ aa; AaBb ~ aabb; MHz ~ mHz; CO2 ~ Co2
CoCl2 ~ COCl2; SnO ~ SNO; σ ~ Σ; toString ~ tostring; my_var ~ MY_VAR; genotype Tt ~ genotype tt; CO atom ~ Co atom
news ~ new; goods ~ good; physics ~ physic; means ~ mean; arms ~ arm; glasses ~ glass; economics ~ economic
hablas ~ habla; parles ~ parle; HTTPS ~ HTTP; AIDS ~ aid; species ~ specie; John Adams ~ John Adam; customs ~ custom
habló ~ hablo; ano ~ año; si ~ sí; schon ~ schön; el ~ él; ou ~ où; Mutter ~ Mütter; résumé ~ resume; Maße ~ Masse
está bien ~ esta bien; мой ~ мои; mā ~ mǎ; der See ~ die See; le livre ~ la livre; à ~ a
a part ~ apart; any one ~ anyone; every day ~ everyday; re-sign ~ resign; may be ~ maybe; in to ~ into
no where ~ nowhere; now here ~ nowhere; cd . ~ cd ..; 5 k ~ 5 K
['ab', 'c'] ~ ['A B', 'c']; ['a'] ~ ['A']; [1] ~ [1.0]; [1] ~ [True]; 'a b' ~ 'ab'; 'cat' ~ 'cats'; 'a  b' ~ 'a b'
ls -l ~ ls -L; ls -l ~ ls - l; git branch -d x ~ git branch -D x; rm -r /tmp ~ rm -r / tmp; x = 'a b' ~ x = 'ab'
X = 1 ~ x = 1; x + +y ~ x++y; F = ma ~ f = ma; `True` ~ `true`; git add a.txt ~ git add a txt
Na+ flows into the cell when it fires. ~ Na- flows into the cell when it fires.
Ella habló con su madre ayer. ~ Ella hablo con su madre ayer.
The gas CO binds to the blood tightly. ~ The gas Co binds to the blood tightly.
3' ~ 3; its ~ it's; dogs ~ dog's; US ~ us; vitamin D ~ vitamin
"""
ONE_ANSWER = """
Mitochondria ~ mitochondria; mitochondria. ~ Mitochondria; the CPU ~ CPU; cpu ~ CPU; CPUs ~ CPU; ribosomes ~ ribosome
ribosome ~ Ribosomes; OSMOSIS! ~ osmosis; "osmosis" ~ osmosis; **osmosis** ~ osmosis; it's osmosis ~ osmosis
dna ~ DNA; mrna ~ mRNA; nacl ~ NaCl; h2o ~ H₂O; Ca2+ ~ Ca²⁺; na+ ~ Na+; Na+. ~ Na+; it is B+ ~ B+; c++ ~ C++
O(n). ~ O(n)
vitamin a ~ vitamin A; t cells ~ T cell; X-ray ~ x ray; world war ii ~ World War II; ph scale ~ pH scale; US ~ U.S.
newtons first law ~ Newton’s first law; Rene Descartes ~ René Descartes; Año ~ año; SCHÖN ~ schön; See ~ der See
nonvolatile ~ non-volatile; data base ~ database; public goods ~ public good; viruses ~ virus; ions ~ ion; Yes ~ yes
No ~ no; true ~ True; len() ~ len; javascript ~ JavaScript; 5 Kg ~ 5 kg; 5 ml ~ 5 mL; 20 hz ~ 20 Hz; 100 °c ~ 100 °C
40 Metres. ~ 40 metres; 1 second ~ 1 seconds; 5 m/s. ~ 5 m/s; it is 5 mW ~ 5 mW; 5kg ~ 5; x = 5 ~ 5; −5 ~ -5; 5. ~ 5
x=-1 ~ x = -1; print("a b") ~ print('a b'); ['A B','c'] ~ ['A B', 'c']; {2, 1} ~ {1, 2}
select * from t ~ SELECT * FROM t
No! ~ no; 9 : 3 ~ 9:3; 'cells' ~ cells; element ~ elements
x + 1. ~ x+1; gross domestic product GDP ~ gross domestic product (GDP); tcp/ip ~ TCP/IP
"""


def pairs(text):
    return [tuple(pair.split(" ~ ")) for line in text.strip().splitlines() for pair in line.split("; ")]


@pytest.mark.parametrize(("one", "other"), pairs(TWO_ANSWERS))
def test_neither_of_two_answers_passes_for_the_other(one, other):
    assert grade(one, [one]) == grade(other, [other]) == "correct"
    assert grade(one, [other]) != "correct"
    assert grade(other, [one]) != "correct"


@pytest.mark.parametrize(("answer", "key"), pairs(ONE_ANSWER))
def test_an_ordinary_way_to_type_the_key_is_correct(answer, key):
    assert grade(answer, [key]) == "correct"


@pytest.mark.parametrize(("answer", "key"), [("B-", "B+"), ("Na-", "Na+"), ("['ab', 'c']", "['A B', 'c']")])
def test_another_sign_or_value_is_surely_wrong(answer, key):
    assert grade(answer, [key]) == "wrong"


@pytest.mark.parametrize(
    ("answer", "key", "prompt", "verdict"),
    [
        ("true", "True", "What does print(1 < 2) show?", "unsure"),
        ("true", "True", "True or false: `x` returns a list.", "correct"),
        ("hello", "HELLO", "What does 'hello'.upper() return?", "unsure"),
        ("2", "2.0", "What does `4 / 2` evaluate to?", "unsure"),
        ("cat", "cats", "What is the plural of cat?", "unsure"),
        ("run", "runs", "Put run into the sentence: she … fast", "unsure"),
        ("tuples", "tuple", "Which term has this meaning?\n“An immutable sequence of elements.”", "correct"),
        ("hablas", "habla", "Which word fills the gap?\n“Ella _____ a su madre.”", "unsure"),
        ("b", "B", "Which is a gas? a) iron b) neon", "correct"),
    ],
)
def test_the_question_says_what_counts(answer, key, prompt, verdict):
    assert grade(answer, [key], prompt) == verdict


def test_options_that_differ_by_a_sign_or_a_capital_stay_apart():
    options = ["B+", "B-", "Co", "CO", "The liver"]
    assert [option_named(text, options) for text in ("B-", "CO", "co", "B", "liver")] == [
        "B-", "CO", None, None, "The liver",
    ]  # fmt: skip


@seed(1)
@given(st.from_regex(r"[A-Z][a-z]?[0-9]?", fullmatch=True), st.lists(st.sampled_from("+-#'!*"), max_size=2), st.data())
def test_a_symbol_keeps_its_signs(symbol, signs, data):
    others = data.draw(st.lists(st.sampled_from("+-#'!*"), max_size=2).filter(lambda some: some != signs))
    assert grade(symbol + "".join(others), [symbol + "".join(signs)]) != "correct"


def test_a_choice_is_the_option_that_was_typed():
    question = Question(id="q", prompt="?", keys=("B+",), citation=None, evidence="", options=("B+", "B-", "2", "1"))
    assert [Choice(question).chosen(text) for text in ("B-", "B+", "b", "1", "d)")] == ["B-", "B+", "B-", "1", "1"]


@pytest.mark.parametrize(
    ("prompt", "key", "answer", "ruling"),
    [
        ("Who was the second president of the US?", "Adams", "Adam", "unsure"),
        ("Which term fills the gap?\n“The _____ are the range in the west.”", "Andes", "Ande", "unsure"),
        ("Which term fills the gap?\n“_____ are the coils in a nucleus.”", "Nucleosomes", "nucleosome", "correct"),
        ("Which version of Python added the match statement?", "3.10", "3.1", "unsure"),
        ("What is 6.20 divided by 2?", "3.10", "3.1", "correct"),
        ("Write six as a 4-bit pattern.", "0110", "110", "unsure"),
        ("Write six as a 4-bit pattern.", "0110", "it is 0110", "correct"),
    ],
)
def test_a_name_or_a_label_must_be_written_as_it_is(prompt, key, answer, ruling):
    assert grade(answer, [key], prompt) == ruling
