"""`yat learn` and /learn: by DeepTutor where that works, and else by yat from the same sources."""

import json

import pytest

from tests.support.model_server import says
from tests.support.nights import consolidate
from tests.support.shared_setup import shared_setup
from yat.connectors.apps.deeptutor_events import read_run

PAIRS = [
    {"question": "Which resin seals cracks in the hive?", "correct_answer": "propolis", "explanation": "From buds."},
    {"question": "Who leaves with a swarm?", "correct_answer": "B", "options": {"A": "a wasp", "B": "the old queen"}},
    {"question": "What is a drone called, if not a drone?", "correct_answer": "drone"},
    {"question": "This one has no answer."},
    {"question": "[Generation failed] Wax", "correct_answer": "N/A"},
    {"question": "Where do bees live?", "correct_answer": "hive"},
]


@pytest.fixture
@shared_setup
def grounded(reader, deeptutor):
    reader.ok("kb", "connect")


def learned(learner, *words):
    report = learner.ok("learn", *words, "--json").json
    return report["learned"], "".join(event["content"] for event in report["events"])


@pytest.mark.parametrize(("mode", "capability"), [("explain", "chat"), ("deep", "deep_research")])
def test_the_answer_is_the_result_and_the_record_keeps_the_run(grounded, deeptutor, mode, capability):
    record, text = learned(grounded, "waggle", "dance", "--mode", mode)
    assert "Bees keep house." in text
    assert "Let me search" not in text
    assert deeptutor.calls("run")[0]["words"][1] == capability
    consolidate(grounded)
    row = ("waggle dance", mode, "deeptutor", "run-1", ["notes"])
    assert grounded.sql("SELECT concept, mode, tool, session_id, sources FROM concepts_studied") == [row]
    assert record["record_id"] in grounded.records("tutor_said")[0]["cites"]
    assert not grounded.verdicts()


def test_config_maps_a_mode_to_a_capability(grounded, deeptutor):
    grounded.write("home/config.toml", '[deeptutor.modes]\nexplain = "deep_solve"')
    assert learned(grounded, "swarm")[0]["capability"] == deeptutor.calls("run")[0]["words"][1] == "deep_solve"


def test_a_quiz_is_sealed_and_goes_through_the_grill(grounded, deeptutor):
    deeptutor.script(pairs=PAIRS, answer="Answers: propolis, the old queen")
    report = grounded.ok("learn", "the hive", "--mode", "quiz", "--json")
    assert "propolis" not in report.out
    assert "4 of its questions were broken" in report.out
    questions = grounded.records("grill_started")[0]["data"]["questions"]
    assert [question["keys"] for question in questions] == [["propolis"], ["the old queen"]]
    assert questions[0]["citation"]["stem"] == "notes"
    assert grounded.ok("practice", "answer", "propolis", "--json").json["verdict"] == "correct"
    assert grounded.ok("practice", "answer", "a", "--json").json["verdict"] == "wrong"
    assert len(grounded.ok("practice", "mistakes", "--json").json) == 1
    consolidate(grounded)
    assert grounded.sql("SELECT DISTINCT purpose FROM attempts") == [("quiz",)]


def test_deeptutors_words_pass_the_guard(grounded, deeptutor):
    deeptutor.script(answer="Colonies have castes.\n\nThe male bee is the drone.")
    turn = grounded.chat("/learn castes of bees --mode explain")[1]
    assert "Colonies have castes." in turn.text
    assert "drone" not in turn.text
    assert "held back a paragraph here: it would give away your open question" in turn.text


@pytest.mark.parametrize(
    ("trouble", "told", "mode"),
    [
        ("fails", "The model refused", "explain"),
        ("ungrounded", "drew on nothing", "explain"),
        ("ungrounded", "drew on nothing", "quiz"),
        ("hangs", "hung", "deep"),
        ("absent", "not installed", "quiz"),
        ("off", "switched off", "deep"),
    ],
)
def test_yat_teaches_it_when_deeptutor_cannot(grounded, deeptutor, trouble, told, mode):
    deeptutor.script(run=trouble, pairs=PAIRS)
    settings = {"hangs": "timeout_seconds = 0.5", "absent": 'command = "no-such-tutor"', "off": "enabled = false"}
    grounded.write("home/config.toml", f"[deeptutor]\n{settings.get(trouble, '')}")
    record, text = learned(grounded, "waggle dance", "--mode", mode)
    assert (record["tool"], record["sources"]) == ("harness-native", ["notes"])
    assert told in record["fallback"]
    assert f"{record['fallback']} yat teaches it from your sources." in text
    assert "Keeping bees, Foraging" in text
    assert "Bees keep house" not in text
    assert bool(grounded.records("grill_started")) == (mode == "quiz")


def test_yats_own_model_is_given_the_same_sources(reader, model):
    model.script = [says("What would a forager need to tell the others?")]
    record, text = learned(reader, "waggle dance")
    assert record["tool"] == "harness-native"
    assert "What would a forager need" in text
    assert "figure of eight" in json.dumps(model.requests[0])


def test_scope_names_a_source_an_epic_or_a_unit(builder, deeptutor):
    builder.add_notes()
    builder.repo.commit({"epics/cart/epic.md": "A swarm of orders.", "epics/mail/epic.md": "A swarm of letters."})
    for scope, seen, unseen in [("cart", "orders", "letters"), ("notes", "old queen", "orders")]:
        text = learned(builder, "swarm", "--scope", scope)[1]
        assert seen in text
        assert unseen not in text
    assert "nothing on “swarm” in Foraging" in learned(builder, "swarm", "--scope", "foraging")[1]
    assert "Try: cart" in builder.run("learn", "swarm", "--scope", "carts").err
    builder.ok("kb", "connect")
    assert learned(builder, "swarm", "--scope", "cart")[0]["scope"] == "cart"
    assert "comes up in cart" in deeptutor.calls("run")[0]["words"][2]


def test_a_point_named_with_no_option_still_takes_its_gate(grounded, deeptutor):
    assert "sticky resin" in grounded.chat("/learn propolis")[1].of("question")
    assert not deeptutor.calls("run")


@pytest.mark.parametrize("typed", ["/learn swarm --mode fast", "/learn --mode quiz", f"/learn {'x' * 400}"])
def test_a_bad_request_records_nothing(grounded, typed):
    assert grounded.chat(typed)[1].of("error")
    assert not grounded.records("concept_studied")


def test_a_concept_stays_text(grounded, deeptutor):
    concept = "$(touch x); `git push --force` $within"
    assert learned(grounded, concept)[0]["concept"] == concept
    assert concept in deeptutor.calls("run")[0]["words"][2]


def test_events_are_read_as_deeptutor_prints_them():
    events = [
        {"type": "tool_result", "metadata": {"tool": "rag", "tool_metadata": {"sources": [{"title": "a.md"}]}}},
        {"type": "a type to come", "metadata": None, "session_id": "s"},
        {"type": "result", "metadata": {"response": "Write items[a🅱c].", "summary": []}},
    ]
    run = read_run("\n".join(["[1, 2]", "{", *(json.dumps(event, ensure_ascii=False) for event in events)]))
    assert (run.text, run.files, run.session_id, run.fault) == ("Write items[a:b:c].", ("a.md",), "s", "")
    assert read_run('{"type": "content", "content": "Half an ans"}').fault


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("no", "correct"), ("No, they do not", "correct"), ("F", "correct"), ("b", "correct"), ("yes", "wrong")],
)
def test_true_or_false_takes_what_people_type(grounded, deeptutor, typed, verdict):
    deeptutor.script(pairs=[{"question": "True or false: drones sting.", "correct_answer": "false"}])
    assert "b) False" in grounded.chat("/learn stings --mode quiz", typed)[1].of("question")
    assert grounded.verdicts() == [verdict]


def test_one_answer_does_not_show_the_next(grounded, deeptutor):
    first = {"question": "Who lays?", "correct_answer": "A", "options": {"A": "She", "B": "a"}}
    deeptutor.script(pairs=[first | {"explanation": "She also keeps propolis."}, PAIRS[0]])
    answered = grounded.chat("/learn duties --mode quiz", "a")[2]
    assert "She also keeps" in answered.text
    assert "propolis" not in answered.text


def test_yats_own_quiz_neither_asks_for_the_name_just_typed_nor_rests_on_a_stray_word(reader):
    assert "nothing on" in learned(reader, "quantum cloud computing", "--mode", "quiz")[1]
    assert "own words" in learned(reader, "propolis", "--mode", "quiz")[1]


def test_an_answer_on_what_the_sources_lack_is_not_said_to_draw_on_them(grounded):
    text = learned(grounded, "photosynthesis")[1]
    assert "may not come from them" in text
    assert "has not checked its claims" in text
