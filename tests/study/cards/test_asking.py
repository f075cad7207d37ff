"""A card is one point, and is asked as the learner wrote it."""

from pathlib import Path

import pytest

from tests.support.books import NOTES
from tests.support.cards import ANKIS_DAY, PACKAGES
from tests.support.model_server import says
from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.messages.intent import classify

WORDS = "le chien\tthe dog\nthe dog\tle chien\nla banque\tbank\nla rive\tbank\nbank\tla banque\nbank\tla rive\n"


def points(learner):
    return learner.ok("mastery", "--json").json["points"]


def test_a_card_comes_with_no_passage_and_its_back_is_in_no_hint_or_search(learner):
    learner.add_notes("osmosis\tmovement of water\nenzyme\ta protein catalyst\n", "quizlet.txt")
    assert [point["title"] for point in points(learner)] == ["osmosis", "enzyme"]
    *before, answered = learner.chat("/hint", "/hint", "/hint", "/lookup osmosis", "/passage", "movement of water")
    assert before[0].of("question").strip().endswith("\nosmosis") and not before[0].of("passage")
    assert not any("water" in turn.text or "catalyst" in turn.text for turn in before)
    assert learner.verdicts() == ["correct"] and "enzyme" in answered.of("question")
    assert learner.lookup("enzyme") and not learner.lookup("catalyst")


def test_a_chapter_is_not_named_while_it_is_the_answer(learner):
    learner.add_notes(
        "Front,Back,Topic\nWhat makes two cells of one?,mitosis,Mitosis\nA bee's glue?,propolis,Hives", "d.csv"
    )
    assert "mitosis" not in learner.chat()[0].text.lower()


def test_a_mock_exam_can_be_set_from_cards_alone(learner):
    learner.add_notes(WORDS, "words.tsv")
    assert "Mock exam, 1 of" in learner.chat("/mock")[1].of("question")


def test_only_one_card_of_a_pair_is_asked_in_a_day(learner):
    learner.add_notes(WORDS, "words.tsv")
    assert [one["prompt"] for one in learner.answer_all("next")] == ["le chien", "la banque", "la rive"]
    assert [one["prompt"] for one in learner.on(2).answer_all("next")] == ["le chien", "la banque", "la rive"]
    assert [one["prompt"] for one in learner.on(3).answer_all("next")] == ["the dog", "bank", "bank"]


def test_a_list_does_not_show_the_reverse_of_a_card_that_is_being_asked(learner):
    learner.add_notes(WORDS, "words.tsv")
    listed = learner.chat("/mastery all")[1].text
    assert "le chien" in listed and "the dog" not in listed


def test_cards_with_one_front_both_stay_and_neither_back_is_wrong(learner):
    learner.add_notes("A prime?\t3\nA prime?\t5\nTwo and two?\t4\n", "sums.tsv")
    _, other, _, own, wrong = learner.chat("5", "y", "5", "5")
    assert len(points(learner)) == 3 and "another card with this front" in other.text
    assert "✓" in own.text and "✗" in wrong.text


def test_a_term_that_a_book_defines_and_a_card_has_is_two_points(learner):
    learner.add_notes("propolis\tbee glue\ndrone\ta lazy bee\n", "words.tsv")
    learner.add_notes(NOTES)
    learner.ok("mastery", "draft")
    titles = [(point["title"], point["is_card"]) for point in points(learner)]
    assert {("propolis", True), ("propolis", False)} <= set(titles) and sum(is_card for _, is_card in titles) == 2
    assert "card-" not in (learner.home.envs / "bees/map.toml").read_text()


def test_each_picture_is_shown_with_its_own_side(learner):
    learner.set_clock(ANKIS_DAY).ok("add", PACKAGES / "school.apkg", "--env", "bees")
    turns = learner.chat("/learn Name this organ", "/learn What does a lung look like", "/show")[1:]
    shown = [[file for event in turn for file in event["metadata"].get("pictures", ())] for turn in turns]
    assert [len(files) for files in shown] == [1, 0, 1] and shown[0] != shown[2]
    assert Path(shown[0][0]).read_bytes().startswith(b"\x89PNG")


def test_a_model_may_not_give_a_back_away_and_drafts_nothing_from_a_deck(learner, model):
    learner.add_notes("Capital of Peru?\tLima\nCapital of Chad?\tN'Djamena\n", "capitals.tsv")
    model.script = [says("It is Lima, of course."), says("Which bean has its name?")]
    reply = learner.chat("why is this so hard?")[1]
    assert "bean" in reply.text and "Lima" not in reply.text and "Djamena" not in str(model.requests)
    assert len(points(learner)) == 2 and not learner.records("questions_prepared")


def test_a_key_that_was_fixed_in_a_lesson_stands_until_its_card_is_deleted(learner):
    learner.add_notes("drone\tfemale bee\nskep\tstraw hive\n", "words.tsv")
    learner.chat("/fix key male bee")
    learner.on(2).chat("/learn drone", "male bee")
    assert learner.verdicts() == ["correct"] and len(points(learner)) == 2
    learner.add_notes("skep\tstraw hive\ncomb\twax cells\n", "words.tsv")
    assert [point["title"] for point in points(learner)] == ["skep", "comb"]


@pytest.mark.parametrize(
    ("back", "answer", "ruling"),
    [
        ("1066", "1067", "wrong"),
        ("$2x$", "2*x", "correct"),
        ("1939-1945", "1939–45", "unsure"),
        ("to run", "run", "correct"),
        ("der Hund", "Hund", "unsure"),
        ("big, large", "big", "unsure"),
        ("It rises, since warm air is less dense than cold air.", "It does not sink", "unsure"),
        ("[Picture]", "[Picture]", "unsure"),
        ("Where is the station?", "where's the station?", "unsure"),
        ("I don't know", "I don't know", "correct"),
        ("No, it has two strands", "no", "unsure"),
    ],
)
def test_any_try_at_a_back_is_an_answer_and_only_a_plain_error_is_wrong(back, answer, ruling):
    question = Question(id="q", prompt="front", keys=(back,), citation=None, evidence="", form="card")
    assert (classify(answer, question), form_of(question).grade(answer)) == ("answer", ruling)


CODONS = "• UAA\n• UAG\n• UGA"


@pytest.mark.parametrize(
    ("front", "back", "answer", "ruling"),
    [
        ("Chromosomes in a human cell", "46", "23 pairs", "unsure"),
        ("Chromosomes in a human cell", "46", "46 pairs", "unsure"),
        ("Chromosomes in a human cell", "23 pairs", "46", "unsure"),
        ("Chromosomes in a human cell", "46", "forty chromosomes", "wrong"),
        ("Life of a red cell", "120 days", "90", "wrong"),
        ("Site of the light reactions", "Thylakoid", "thylakoids", "correct"),
        ("Which term has this meaning?\n“flat sac that holds chlorophyll”", "Thylakoid", "thylakoids", "correct"),
        ("The protocol of the web", "HTTP", "HTTPS", "unsure"),
        ("the dog", "perro", "perros", "unsure"),
        ("le chien", "dog", "dogs", "unsure"),
        ("Slowest enzyme", "Phosphofructokinase (PFK-1)", "PFK-1", "correct"),
        ("Slowest enzyme", "Phosphofructokinase (PFK-1)", "phosphofructokinase", "correct"),
        ("Slowest enzyme", "Phosphofructokinase (PFK-1)", "PFK-2", "unsure"),
        ("The ion in rust", "Iron (III)", "iron", "unsure"),
        ("la banque", "bank (money)", "money", "unsure"),
        ("Receptor of the bronchi", "$\\beta_2$", "beta 2", "correct"),
        ("Receptor of the bronchi", "$\\beta_2$", "beta 1", "unsure"),
        ("A coil in a protein", "α-helix", "Alpha helix", "correct"),
        ("A coil in a protein", "alpha helix", "α helix", "correct"),
        ("A coil in a protein", "α-helix", "beta helix", "unsure"),
        ("Shear wave speed", "$\\sqrt{\\mu/\\rho}$", "sqrt(mu/rho)", "correct"),
        ("Shear wave speed", "$\\sqrt{\\mu/\\rho}$", "sqrt(rho/mu)", "wrong"),
        ("Pressure at depth", "$P=\\rho g h$", "rho*g*h", "correct"),
        ("Momentum at the start", "$p = m u$", "mu", "correct"),
        ("alpha", "α", "alpha", "unsure"),
        ("α", "alpha", "α", "unsure"),
        ("Therapeutic index", "TI = 400/20 = 20", "20", "correct"),
        ("Therapeutic index", "TI = 400/20 = 20", "40", "wrong"),
        ("Drugs with zero-order kinetics", "- Ethanol\n- Aspirin", "aspirin, ethanol", "correct"),
        ("Stop codons", CODONS, "UGA, UAA and UAG", "correct"),
        ("Stop codons", CODONS, "UGA, UAA", "unsure"),
        ("Stop codons", CODONS, "UGA, UAA, UAG, AUG", "unsure"),
        ("Life of a fly", "1. egg\n2. larva\n3. pupa", "egg, larva, pupa", "correct"),
        ("Life of a fly", "1. egg\n2. larva\n3. pupa", "egg, pupa, larva", "unsure"),
        ("Stages of a fly", "• egg\n• larva\n• pupa", "egg, pupa, larva", "unsure"),
    ],
)
def test_a_back_may_be_put_another_way(front, back, answer, ruling):
    question = Question(id="q", prompt=front, keys=(back,), citation=None, evidence="", form="card")
    assert form_of(question).grade(answer) == ruling
