"""/research in a lesson, against a scripted model. The first question, whose key is "drone", is open throughout."""

import json

import pytest

from tests.support.model_server import Fails, says
from yat.study.research.saved_files import files_from_lessons, files_from_source

DANCE = {"question": "How is food reported?", "search": "forager flowers"}
MALES = {"question": "Who does no work?", "search": "male bee"}
TAXES = {"question": "Any tariffs?", "search": "tariff"}
SOUND = {
    "sub_question": 1,
    "text": "By running a pattern.",
    "location": "notes:s4",
    "quote": "running a figure of eight",
}
INVENTED = SOUND | {"text": "They sing.", "quote": "foragers sing about the flowers"}


def outline(*sub_questions):
    return says(json.dumps({"sub_questions": sub_questions}))


def claims(*written):
    return says(json.dumps({"claims": written}))


def reports(learner):
    return sorted((learner.home.envs / "bees").glob("reports/*"))


def calls(learner):
    return [
        call["data"]["purpose"]
        for call in learner.records("model_called")
        if call["data"]["purpose"].startswith("research")
    ]


@pytest.mark.parametrize(("asked", "help_taken"), [("How do bees talk?", []), ("Which male mates?", ["research"])])
def test_a_report_is_practice_only_for_a_question_that_it_bears_on(reader, model, asked, help_taken):
    model.script = [outline(DANCE), claims(SOUND)]
    model.reply_check.usual = lambda task: {"finding": "helps" if help_taken else "unrelated"}
    reader.chat(f"/research {asked}")
    assert [record["data"]["how"] for record in reader.records("help_taken")] == help_taken


def test_a_report_is_shown_and_saved_and_the_question_comes_back(reader, model):
    model.script = [outline(DANCE, TAXES), claims(SOUND)]
    opener, turn, answer = reader.chat("/research How do bees talk?", "drone")
    assert "By running a pattern." in turn.text and turn.of("source").strip() == "Keeping bees, Foraging"
    assert turn.cited("source") == ["notes:s4"]
    assert turn.of("passage").startswith("A forager tells the others")
    assert "Any tariffs?\n\nUnanswered: nothing that was found" in turn.text
    assert turn.of("question") == opener.of("question") and "Correct" in answer.text
    assert list(dict.fromkeys(event["metadata"]["stage"] for event in turn)) == [
        "decompose",
        "search",
        "write",
        "report",
    ]
    (path,) = reports(reader)
    assert path.name == "2027-03-01-how-do-bees-talk.md" and "> — notes:s4" in path.read_text()
    assert turn[-1]["metadata"].items() >= {"report": str(path), "claims": 1, "dropped": 0, "unanswered": 1}.items()
    said = [record["data"] for record in reader.records("tutor_said") if "a pattern" in record["data"]["text"]]
    assert len(said) == 1 and said[0]["model"]


def test_a_page_is_cited_by_its_printed_number(learner, model, textbook):
    learner.ok("add", textbook, "--env", "bees")
    hit = learner.ok("lookup", "keeper lifts each frame", "--env", "bees", "--json").json[0]
    claim = SOUND | {"location": hit["location"], "quote": "The keeper lifts each frame in turn"}
    model.script = [outline(DANCE | {"search": "keeper lifts each frame"}), claims(claim)]
    cited = f"p. {hit['page_label']} ({hit['location']})"
    assert not hit["location"].endswith(f"p{hit['page_label']}")
    assert f", p. {hit['page_label']}\n" in learner.chat("/research inspection")[1].of("source")
    assert cited in reports(learner)[0].read_text()


@pytest.mark.parametrize(
    ("second", "dropped"), [(claims(SOUND), 0), (claims(SOUND, INVENTED), 1), (says("Sorry."), 1)], ids=str
)
def test_the_model_has_one_repair_and_what_still_fails_is_counted(reader, model, second, dropped):
    model.script = [outline(DANCE), claims(SOUND, INVENTED), second]
    turn = reader.chat("/research How do bees talk?")[1]
    assert "Claim 2: Its quote is not at that location" in json.dumps(model.requests[2]["messages"][-1])
    assert calls(reader) == ["research-outline", "research-report", "research-report"]
    for text in (turn.text, reports(reader)[0].read_text()):
        assert "By running" in text and "They sing" not in text and ("1 dropped" in text) == bool(dropped)


def test_a_true_quote_from_a_page_that_was_not_found_does_not_stand(reader, model):
    elsewhere = SOUND | {"location": "notes:s5", "quote": "leaves with the old queen"}
    model.script = [outline(DANCE), claims(elsewhere), claims(elsewhere)]
    turn = reader.chat("/research How do bees talk?")[1]
    assert "no claim on this passed" in turn.text and not reports(reader)


def test_the_open_questions_key_is_in_no_event_and_no_file(reader, model):
    asks = outline(DANCE, MALES, MALES | {"question": "What is a drone?"})
    in_quote = {"sub_question": 2, "text": "The males.", "location": "notes:s3", "quote": "only work is to mate"}
    writes = claims(SOUND, in_quote, SOUND | {"text": "Not the drones."})
    model.script = [asks, asks, writes, writes]
    turn = reader.chat("/research Who works?")[1]
    assert "3 held back" in turn.text
    assert "drone" not in (json.dumps(turn) + reports(reader)[0].read_text()).lower()


def test_no_hits_means_no_writing_call(reader, model):
    model.script, model.reply_check.script = [outline(TAXES)], [{"finding": "unrelated"}]
    turn = reader.chat("/research Is honey taxed?")[1]
    assert "Unanswered" in turn.text and calls(reader) == ["research-outline"] and not reports(reader)


@pytest.mark.parametrize("script", [[Fails(400)], [outline(DANCE), says("A drone."), says("A drone!")]])
def test_a_failed_model_ends_the_turn_and_costs_the_learner_nothing(reader, model, script):
    model.script = script
    turn = reader.chat("/research How do bees talk?")[1]
    assert "No report was written" in turn.of("error") and "drone" not in json.dumps(turn) and turn.of("question")
    assert not reader.records("help_taken")


def test_a_report_never_replaces_another_and_is_found_by_its_source_and_its_lesson(reader, model):
    model.script = [outline(DANCE), claims(SOUND)] * 2
    turn = reader.chat(*["/research ../How do bees talk?"] * 2)[1]
    folder, saved = reader.home.envs / "bees", reports(reader)
    assert len(saved) == 2
    saved[0].write_bytes(b"\xef\xbb\xbf" + saved[0].read_bytes().replace(b"\n", b"\r\n") + b"My own thoughts.")
    assert files_from_source(folder, "notes") == files_from_lessons(folder, {turn[0]["lesson"]}) == saved
    assert files_from_source(folder, "note") == files_from_lessons(folder, {"other"}) == []


def test_what_cannot_be_researched_is_refused_with_no_call(learner, model):
    turns = learner.chat("/research", f"/research {'why ' * 200}", "/research bees")
    assert all(
        cause in turn.of("error") for cause, turn in zip(("Say what", "500", "no source"), turns[1:], strict=True)
    )
    assert not calls(learner)


@pytest.mark.parametrize("command", ["/research bees", "/visualize bees"])
def test_it_needs_a_model_and_an_open_book(reader, command, request):
    assert "needs a model" in reader.chat(command)[1].of("error")
    request.getfixturevalue("model")
    assert "This placement has no" in reader.chat("/placement", command)[2].of("error")
    assert not {"chat", "research-outline"} & set(calls(reader))


def test_with_no_deeptutor_learning_in_depth_is_a_report(reader, model):
    model.script = [outline(DANCE), claims(SOUND)]
    assert "By running a pattern." in reader.ok("learn", "waggle dance", "--mode", "deep").out
    assert len(reports(reader)) == 1
    assert reader.records("concept_studied")[0]["id"] in reader.records("tutor_said")[0]["cites"]
