import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from tests.support.answer_tables import cases
from yat.extract.document import Block
from yat.records.kinds import Question
from yat.rules.drafting.book_vocabulary import NamingBlock, namings_in
from yat.rules.forms.choice import Choice
from yat.rules.forms.keys import grade, mark_answer
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations

GLOSSARY = """\
shortage: buyers want more than sellers offer at the going price; also called excess demand
price ceiling: the highest price that the law allows
price floor: the lowest price that the law allows
utility: the satisfaction that a good gives
marginal utility: what one more unit adds to satisfaction
gross domestic product (GDP): the worth of all that a country makes in a year
Coercive Acts: four laws that punished Boston
Intolerable Acts: the name colonists gave to the Coercive Acts
mitosis: the division that makes two like nuclei
meiosis: the division that halves the chromosomes
granum: a stack of thylakoids; plural: grana
prokaryotic cell: a cell with no nucleus
eukaryotic cell: a cell with a nucleus
position: where a thing is
displacement: a change of place
law of inertia: see Newton’s first law of motion
Newton’s first law of motion: a body keeps its velocity until a force acts"""
PROSE = [
    ("Proteins are sorted in the Golgi apparatus (also called the Golgi body), a stack of sacs.", ()),
    ("Cells make gametes, or sex cells, in the gonads.", ("gametes",)),
    ("The rough endoplasmic reticulum (RER) bears ribosomes.", ()),
    ("The values are the positions (or displacements) of the rock.", ()),
    ("Some cells have flagella, pili, or fimbriae.", ("pili",)),
]
BOOK = Vocabulary(
    lambda: namings_in(
        [
            *(NamingBlock(Block("prose", line, (line.partition(":")[0],)), True) for line in GLOSSARY.splitlines()),
            *(NamingBlock(Block("prose", text, terms), False) for text, terms in PROSE),
            NamingBlock(Block("prose", "Dark reactions, see Calvin cycle\nDNA, see also genes"), False, True),
        ]
    )
)


@cases("""
? Which term has this meaning?⏎“what the book says of it”
= shortage
correct excess demand | a shortage (excess demand) | shortage or excess demand | shortge | Shortages
wrong price floor | I think it's a price ceiling | not a shortage
unsure scarcity | Knappheit | 短缺 | too little to go round
partial shortage or surplus
= price ceiling
correct price cieling
wrong price floor
unsure ceiling | price
= utility
unsure marginal utility
= gross domestic product
correct GDP | gdp | gross domestic product (GDP)
unsure GNP
= Coercive Acts
correct the Intolerable Acts | coersive acts
= mitosis
correct mitossis | mitotis
wrong meiosis
unsure miosis | meitosis
= granum
correct grana
= Golgi apparatus
correct golgi body | golgi aparatus
= gamete
correct sex cell
= rough endoplasmic reticulum
correct RER
= displacement
unsure position
= pili
unsure fimbriae
= Calvin cycle
correct dark reactions
= DNA
unsure genes
= Newton’s first law of motion
correct law of inertia | newtons first law | Newton's 1st law of motion
wrong Newton's second law of motion
unsure law of inertia+
= catabolic
correct catabolism
= probanza de mérito
correct probanza de merito
= meiosis I
correct meiosis 1 | meiosis one
wrong meiosis II | meiosis 2
? Which term has this meaning?⏎“a cell that has no nucleus”
= prokaryotic cell
correct prokaryotic | prokaryote
wrong eukaryotic cell
unsure cell
? What does GDP stand for?
= gross domestic product
unsure GDP
""")
def test_the_book_says_what_is_the_same_and_what_is_another_term(answer, key, prompt, ruling):
    assert mark_answer(answer, [key], prompt, BOOK).ruling == ruling


@cases("""
= ATP
correct adenosine triphosphate
unsure ADP
= plasma membrane
correct cell membrane
unsure cell wall
= citric acid cycle
correct Krebs cycle | the krebs cycle
= stomata
correct stoma
unsure stroma
= vertex
correct vertices
= labor
correct labour
= specialization
correct specialisation
= hemoglobin
correct haemoglobin
= Ninety-Five Theses
correct 95 theses | the 95 Theses | ninety five theses
unsure 96 theses
= kilogram
correct kg | kilogramme
= absorption
correct absorbtion
wrong adsorption
= propanol
unsure propanal
= Austria
unsure Australia
= iron(III) chloride
correct iron (iii) chloride
wrong iron(II) chloride
= Henry VIII
correct Henry the 8th | henry the eighth
wrong Henry VII
= aerobic
wrong anaerobic
= yes
wrong no
? Is speed a vector or a scalar?
= scalar
wrong vector
? How do you spell the word for getting a thing?
= receive
unsure recieve
? Name the three particles of an atom.
= protons, neutrons and electrons
correct electrons, protons, neutrons | neutron proton electron | protons, electrons & nuetrons
partial protons and neutrons
unsure protons, neutrons, photons
? Put the phases in order.
= prophase, metaphase, anaphase, telophase
correct prophase -> metaphase -> anaphase -> telophase
wrong metaphase, prophase, anaphase, telophase
? Which planet is the largest, and which is the smallest?
= Jupiter and Mercury
unsure Mercury and Jupiter
""")
def test_with_no_book_a_variant_is_right_and_an_unknown_word_is_unsure(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


@cases(r"""
= H2O
correct H₂O | h2o | OH2 | HOH | $\mathrm{H_2O}$ | H2O(l)
wrong H2O2 | CO2
unsure ice
= $\text{Ca(OH)}_{2}$
correct Ca(OH)2 | CaO2H2
wrong CaOH2
= CO2
wrong CO
partial Co2
= SO₄²⁻
correct SO4^2- | SO4 2- | SO42- | SO4^-2
wrong SO4^- | SO4 | SO3^2-
= C2H5OH
unsure CH3OCH3
= $\ce{2H2 + O2 -> 2H2O}$
correct O2 + 2H2 → 2H2O | 2H2+O2=2H2O
wrong H2 + O2 -> H2O | 2H2O -> 2H2 + O2
unsure 4H2 + 2O2 -> 4H2O
""")
def test_a_substance_is_its_atoms_and_its_charge(answer, key, prompt, ruling):
    assert grade(answer, [key], prompt) == ruling


def test_a_slip_is_shown_corrected():
    assert mark_answer("mitocondria", ["mitochondria"], "", BOOK).note == "“mitocondria” is spelt “mitochondria”."


@seed(5)
@given(st.from_regex(r"[a-z]{3,12}( [a-z]{3,12})?", fullmatch=True))
def test_no_unknown_word_is_wrong(answer):
    assert mark_answer(answer, ["shortage"], "", BOOK).ruling != "wrong" or BOOK.other_term(answer, "shortage")


OPTIONS = ("a gene", "the citric acid cycle", "to gain the release of their king", "both b and c")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        *((text, 1) for text in ("B", "(b)", "I think it's b", "the answer is B.", "b) citric acid cycle", "2")),
        *(
            (text, 1)
            for text in ("B - the citric acid cycle", "citric acid cycle (b)", "Krebs cycle", "citirc acid cycle")
        ),
        *((text, 0) for text in ("a", "a gene", "genes", "a. a gene")),
        *((text, 2) for text in ("release of their king", "c, to gain the release", "c because he was held")),
        *((text, None) for text in ("a or b", "c) citric acid cycle", "not a gene", "king", "e", "wasp")),
    ],
)
def test_a_choice_is_named_by_its_letter_its_words_or_both(text, place):
    question = Question(id="q", prompt="?", keys=OPTIONS[1:2], citation=None, evidence="", options=OPTIONS)
    assert Choice(question).chosen(text) == (None if place is None else OPTIONS[place])


@cases("""
? Which term has this meaning?⏎“what the book says of it”
= law of diminishing returns
correct diminishing returns | principle of diminishing returns
unsure returns | increasing returns
= tax incidence
correct incidence of the tax
= free-body diagram
correct FBD | free body model
= encomienda
correct encomienda system
= cell
unsure cell theory
= normal force
unsure normal
= tobacco
correct tobbaco
= diminishing marginal utility
unsure marginal utility
? Is that claim positive or normative?
= It says what should be, so it is normative.
correct normative
wrong positive
""")
def test_a_shorter_name_is_right_if_it_can_mean_nothing_else(answer, key, prompt, ruling):
    assert mark_answer(answer, [key], prompt, BOOK).ruling == ruling


@pytest.mark.parametrize(
    ("key", "reply", "harmless"),
    [
        ("shortage", "Economists call that excess demand.", "What do buyers do when they cannot get it?"),
        ("specialization", "Think of specialisation.", "Think of what each worker does."),
        ("1500 m", "So she runs 1.5 km.", "Is 1.5 hours a fair time?"),
        ("(a) 7.5 m (b) 90 s", "Part b takes 1.5 minutes.", "Start with part a."),
        ("$2(x+1)$", "You should get 2x + 2.", "What is 2 times x?"),
        ("Ca(OH)2", "It is Ca(OH)₂.", "It has calcium in it."),
    ],
)
def test_the_guard_sees_a_key_under_any_name_that_the_grader_takes(key, reply, harmless):
    context = GuardContext(keys=[key], vocabulary=BOOK)
    assert [violation.rule for violation in violations(reply, context)] == ["reveals-answer"]
    assert violations(harmless, context) == []


@cases("""
? Which term has this meaning?⏎“what the book says of it”
= Punnett square
correct punnet square | Punnett square (a grid of crosses)
= electron transport chain
correct electron transport chain (ETC)
unsure electron transport chain (ATP)
= Koran
correct Qur'an
= mitosis
unsure mitosis (meiosis) | mitosis aka meiosis
""")
def test_a_name_may_come_with_a_gloss_but_not_with_a_second_answer(answer, key, prompt, ruling):
    assert mark_answer(answer, [key], prompt, BOOK).ruling == ruling
