"""Lessons in a real Chromium. The model, where there is one, is a script."""

import json

from PIL import Image
from playwright.sync_api import expect

from tests.support.books import EXPLANATION
from tests.support.model_server import says, uses

HOSTILE = '<img src="http://127.0.0.1:9/a.png" onerror="window.ran=1"> ![b](http://127.0.0.1:9/b.png) :red[c] :smile:'


def test_from_an_empty_home_to_a_cited_page_of_an_uploaded_book(open_tab, textbook):
    tab = open_tab()
    tab.press("Add a book")
    tab.upload(textbook)
    tab.sees("Added hive to the subject hive: 9 pages.")
    tab.go("Today")
    tab.sees("The Hive")
    tab.begin()
    tab.say("wasp")
    tab.sees("The answer is: drone.")
    tab.press(", p. 1")
    beside = tab.page.locator(".st-key-source_page")
    picture = beside.get_by_role("img", name="Page 1, as printed")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    chat = tab.latest.bounding_box()
    assert picture.bounding_box()["x"] > chat["x"] + chat["width"]
    tab.press("Next")
    tab.sees(", p. 2", beside)


def test_a_lesson_by_keyboard_earns_what_it_would_at_a_terminal_and_reaches_the_charts(reader, open_tab):
    tab = open_tab()
    tab.press("Start the lesson")
    tab.sees("A drone is a male bee", tab.latest)
    tab.sees("Cover it and ask me", tab.latest)
    expect(tab.page.get_by_test_id("stChatInputTextArea")).to_be_focused()
    assert "fills the gap" not in tab.page.content()
    tab.page.keyboard.press("Enter")
    for clue, answer in (("_____ is a male bee", "drone"), ("is called _____", "propolis")):
        tab.sees(clue, tab.latest)
        assert answer not in tab.page.content()
        tab.page.keyboard.type(answer)
        tab.page.keyboard.press("Enter")
    tab.sees("in your own words", tab.latest)
    tab.page.reload()
    tab.sees("in your own words", tab.latest)
    tab.say(EXPLANATION)
    tab.press("All")
    tab.sees("Gate passed", tab.latest)
    tab.say("/wrap")
    tab.press("Keep")
    tab.sees("Lesson saved: 3 correct (1 self-assessed).")
    tab.go("History")
    tab.sees("3 explained")
    assert list(reader.states().values())[:3] == ["explained"] * 3
    assert reader.sql("SELECT text, status FROM notes") == [(EXPLANATION, "kept")]
    assert reader.sql("SELECT closed FROM lessons") == [(True,)]


def test_no_answer_is_graded_while_its_passage_is_in_view(reader, open_tab):
    tab = open_tab()
    tab.press("Start the lesson")
    tab.sees("A drone is a male bee", tab.latest)
    box = tab.page.get_by_test_id("stChatInputTextArea")
    box.press_sequentially("dr")
    tab.sees("The passage is covered.")
    expect(box).to_have_value("dr")
    tab.say("/goto foraging")
    tab.sees("Cover it and ask me", tab.latest)
    tab.page.evaluate("window.addEventListener('click', (event) => event.isTrusted || event.stopPropagation(), true)")
    tab.say("pasted too fast")
    tab.sees("The passage is covered.", tab.latest)
    expect(box).to_have_value("pasted too fast")
    assert reader.verdicts() == []


def test_an_option_is_chosen_with_a_click(learner, open_tab):
    choice = '{ ask = "Which is it?", answers = ["blue"], options = ["red", "blue"] }'
    idea = '{ about = "its colour", says = "Air scatters blue light." }'
    learner.write_map(f'[[points]]\nid = "sky"\ntitle = "Sky"\nideas = [{idea}]\nquestions = [{choice}]')
    tab = open_tab()
    tab.press("Start the lesson")
    tab.press("b)")
    tab.sees("Correct", tab.latest)


def test_a_look_at_the_answer_costs_the_credit_wherever_it_is_taken(reader, open_tab):
    tab = open_tab()
    tab.press("Start the lesson")
    tab.press("Keeping bees, The colony")
    tab.sees("It has no sting.", tab.page.locator(".st-key-source_page"))
    tab.press("Cover it and ask me")
    expect(tab.page.locator(".st-key-source_page")).to_have_count(0)
    assert reader.records("help_taken") == []
    tab.press("Keeping bees, The colony")
    tab.sees("the open question counts as practice")
    tab.say("drone")
    tab.sees("You had help", tab.latest)
    tab.go("Library")
    tab.page.get_by_placeholder("Search your sources").fill("sticky resin")
    tab.page.keyboard.press("Enter")
    tab.sees("A question is open in your lesson.")
    assert "propolis" not in tab.page.content() and len(reader.records("help_taken")) == 1
    tab.press("Look anyway")
    tab.sees("is called propolis")
    assert len(reader.records("help_taken")) == 2


def test_a_models_reply_has_mathematics_code_diagrams_and_questions_and_runs_nothing(reader, model, open_tab):
    chart = {
        "data": {"values": [{"hive": "old", "frames": 8}, {"hive": "new", "frames": 3}]},
        "mark": "bar",
        "encoding": {"x": {"field": "hive", "type": "nominal"}, "y": {"field": "frames", "type": "quantitative"}},
    }
    model.script = [
        says(
            "Take $a<b_1$ and\n\n$$\\frac{x}{y}$$\n\n```python\nv = [a -> b]\n```\n\n"
            f"{HOSTILE} and $x$.\n\nSee notes:s4."
        ),
        uses("ask_user", question="Which hive?", options=["Old", "New"]),
        says("What lives in it?"),
        uses("save_diagram", format="graphviz", title="A life", spec='digraph { queen -> egg [label="lays"] }'),
        uses("save_diagram", format="vega-lite", title="Frames", spec=json.dumps(chart)),
        says("Follow the arrow."),
    ]
    tab = open_tab()
    tab.begin()
    tab.say(f"why {HOSTILE}?")
    expect(tab.latest.locator(".katex")).to_have_count(3)
    expect(tab.latest.locator(".katex-display .mfrac")).to_have_count(1)
    tab.sees("v = [a -> b]", tab.latest.get_by_test_id("stCode"))
    tab.sees(HOSTILE, tab.latest.locator(".said"))
    tab.sees(HOSTILE, tab.latest.locator(".reply"))
    assert tab.main.locator("img").count() == 0 and tab.page.evaluate("window.ran") is None
    tab.press("Keeping bees, Foraging")
    tab.sees("figure of eight", tab.page.locator(".st-key-source_page"))
    tab.say("why, then?")
    tab.press("2. New")
    tab.sees("What lives in it?", tab.latest)
    assert model.turns[-1]["messages"][-1]["content"][0]["content"] == "New"
    tab.say("/visualize a bee's life")
    tab.sees("lays", tab.latest.get_by_test_id("stGraphVizChart"))
    expect(tab.latest.locator(".mark-rect path")).to_have_count(2)


def test_a_reply_shows_as_it_streams_and_a_message_sent_meanwhile_is_not_lost(reader, model, open_tab):
    reader.write("home/config.toml", "check_replies = false")  # or, with a key open, it would come whole
    model.script = [says("Think of the hive. Who lives there? And wh", ending="hang")]
    tab = open_tab()
    tab.begin()
    tab.say("why is that?")
    expect(tab.latest).to_contain_text("Think of the hive.")
    expect(tab.page.get_by_role("button", name="Stop")).to_be_visible()
    box = tab.page.get_by_test_id("stChatInputTextArea")
    box.fill("drone")
    box.press("Enter")
    expect(tab.latest).to_contain_text("The tutor is still answering.")
    expect(box).to_have_value("drone")
    model.closing.set()
    tab.sees("What makes you say so?", tab.latest)
    assert reader.verdicts() == []


def test_a_photo_goes_to_the_model_with_its_message(reader, model, open_tab):
    Image.new("RGB", (300, 200), "white").save(photo := reader.folder / "working.png")
    tab = open_tab()
    tab.begin()
    tab.settle()
    tab.page.get_by_test_id("stChatInput").locator("input[type=file]").set_input_files(photo)
    expect(tab.page.get_by_test_id("stChatInputSubmitButton")).to_be_enabled()
    tab.say("is this right")
    tab.sees("What makes you say so?", tab.latest)
    assert [block["type"] for block in model.turns[0]["messages"][0]["content"]] == ["text", "image", "text"]
    assert reader.verdicts() == []


def test_a_tab_that_is_behind_answers_nothing_and_ctrl_c_closes_the_lesson(reader, open_tab):
    first, second = open_tab(), open_tab()
    first.begin()
    second.go("Lesson")
    second.sees("Hint", second.latest)
    first.say("drone")
    first.sees("Correct")
    second.say("drone")
    second.sees("moved on in another tab")
    assert first.server.stop() == "" and first.server.process.returncode == 0
    assert reader.verdicts() == ["correct"] and len(reader.records("lesson_closed")) == 1
    said = "getComputedStyle(document.querySelector('[role=dialog] > div'), '::after').content"
    first.page.get_by_role("dialog").wait_for()
    assert "yat has stopped" in first.page.evaluate(said)


def test_one_click_says_that_a_missed_answer_was_right(reader, open_tab):
    tab = open_tab()
    tab.begin()
    tab.say("wasp")
    tab.press("I was right")
    tab.sees("now counts as correct")
    assert reader.records("gate_judged")[-1]["data"]["grader"] == "learner"
