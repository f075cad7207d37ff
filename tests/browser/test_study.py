"""A lesson with no model, and the book beside it."""

from playwright.sync_api import expect

from tests.support.books import COLONY, EXPLANATION
from tests.support.course_book import FIRST_CHAPTER


def test_a_whole_lesson_by_keyboard_earns_what_it_would_at_a_terminal_and_reaches_the_charts(reader, open_tab):
    tab = open_tab()
    keys = tab.page.keyboard

    def after(words, *pressed, typed=""):
        tab.sees(words)
        tab.settle()
        keys.type(typed)
        for key in pressed:
            keys.press(key)

    after("Start", "Enter")
    tab.sees("A drone is a male bee", tab.latest)
    assert "_____" not in tab.page.content()
    after("Cover it and ask me", "Enter")
    for clue, answer in (("_____ is a male bee", "drone"), ("is called _____", "propolis")):
        tab.sees(clue, tab.latest)
        assert answer not in tab.page.content()
        after(clue, "Enter", typed=answer)
    after("in your own words", "Enter", typed=EXPLANATION)
    after("I said all of them", "1")
    after("Cover it and ask me", "Alt+f")
    after("Keep it", "1")
    tab.sees("Lesson saved: 3 correct (1 self-assessed).")
    after("Back to Today", "Enter")
    tab.sees("Monday 1 March")
    tab.open("subjects/bees/progress/history")
    tab.sees("3 explained")
    assert list(reader.states().values())[:3] == ["explained"] * 3
    assert reader.sql("SELECT text, status FROM notes") == [(EXPLANATION, "kept")]
    assert reader.sql("SELECT closed FROM lessons") == [(True,)]


def test_hint_skip_i_was_right_drop_quiz_and_test_have_keys(reader, open_tab):
    reader.chat(*COLONY)
    tab = open_tab()
    tab.begin()

    def press(key, label):
        expect(tab.main.locator("button", has_text=label).last).to_be_attached()
        tab.page.keyboard.press(f"Alt+{key}")
        expect(tab.latest.locator(".said")).to_have_text(label)
        tab.settle()

    tab.say("swarm")
    press("r", "I was right")
    assert reader.records("gate_judged")[-1]["data"]["grader"] == "learner"
    press("q", "Quiz me")
    press("h", "Hint")
    assert len(reader.records("hint_given")) == 1
    press("s", "Skip")
    press("x", "Never ask this")
    tab.say("/stop")
    press("t", "Test me")
    tab.sees("stays shut until your test is over", tab.book)
    expect(tab.button("Hint")).to_have_count(0)


def test_a_printed_page_lies_beside_the_lesson_with_its_cited_lines_marked(learner, textbook, open_tab):
    learner.ok("add", textbook, "--env", "bees")
    tab = open_tab()
    with tab.page.expect_response("**/print") as picture:
        tab.press("Start")
    assert picture.value.ok and picture.value.headers["content-type"].startswith("image/")
    printed = tab.book.get_by_role("group", name="Page 1, as printed")
    marks = [mark.bounding_box() for mark in printed.locator(".cited").all()]
    line = printed.get_by_text("is a male bee").bounding_box()
    assert any(mark["y"] < line["y"] + line["height"] / 2 < mark["y"] + mark["height"] for mark in marks)
    left, right = sorted((printed.bounding_box(), tab.latest.bounding_box()), key=lambda box: box["x"])
    assert left["x"] + left["width"] <= right["x"]
    tab.press("Cover it and ask me")
    tab.sees("The book is covered.", tab.book)
    assert "drone" not in tab.page.content()
    tab.press("Look at the page")
    tab.link("Next page", tab.book).click()
    expect(tab.book.get_by_role("group", name="Page 2, as printed")).to_be_visible()


def test_an_epub_lies_beside_the_lesson_in_its_own_layout_with_its_figure(student, open_tab):
    tab = open_tab()
    tab.press("Start")
    own = tab.book.locator("iframe").content_frame
    expect(own.locator("mark").first).to_contain_text("The rate at which a bee covers ground")
    expect(own.get_by_role("img", name="A bee over a meadow")).to_have_js_property("naturalWidth", 90)
    tab.press("Cover it and ask me")
    expect(tab.book.locator("iframe")).to_have_count(0)


def test_no_answer_is_graded_while_its_passage_is_in_view(reader, open_tab):
    tab = open_tab()
    tab.press("Start")
    tab.box.fill("drone")
    tab.press("Send")
    assert reader.verdicts() == []
    tab.say("/goto foraging")
    tab.press("Keep it open, as practice")
    tab.sees("figure of eight", tab.book)
    tab.say("waggle dance")
    tab.sees("You had help", tab.latest)


def test_a_look_at_the_answer_costs_the_credit_wherever_it_is_taken(reader, open_tab):
    tab = open_tab()
    tab.press("Start")
    tab.sees("It has no sting.", tab.book)
    tab.press("Cover it and ask me")
    tab.sees("counts as practice", tab.book)
    assert reader.records("help_taken") == []
    tab.press("Look at the page")
    tab.sees("It has no sting.", tab.book)
    tab.say("drone")
    tab.sees("You had help", tab.latest)
    tab.say("/goto foraging")
    tab.press("Cover it and ask me")
    looks = len(reader.records("help_taken"))
    for address in ("subjects/bees/book/notes:s4", "search?q=figure+of+eight"):
        tab.open(address)
        tab.sees("A question is open in your lesson.")
        assert "waggle" not in tab.page.content() and len(reader.records("help_taken")) == looks
    tab.press("Look anyway")
    tab.sees("waggle dance")
    assert len(reader.records("help_taken")) > looks


def test_a_choice_is_made_with_a_click_or_its_digit(student, open_tab):
    tab = open_tab()
    tab.press("Start")
    tab.say("/problems 2")
    tab.press("from tree buds")
    tab.sees("Correct", tab.latest)
    expect(tab.button("as wide as two bees")).to_be_visible()
    tab.page.keyboard.press("3")
    expect(tab.latest.locator(".said")).to_contain_text("as wide as two bees")
    tab.settle()
    assert student.verdicts() == ["correct", "correct"]


def test_a_choice_can_still_be_pressed_after_a_hint(student, open_tab):
    tab = open_tab()
    tab.press("Start")
    tab.say("/problems 2")
    tab.press("Hint")
    expect(tab.latest.locator(".hint")).to_be_visible()
    tab.press("from tree buds")
    tab.sees("Correct", tab.latest)
    assert student.verdicts() == ["correct"]


def test_a_formula_is_typeset_as_it_is_typed(reader, open_tab):
    tab = open_tab()
    tab.begin()
    preview = tab.main.get_by_label("Your formula")
    tab.box.press_sequentially("sqrt(x^2+1)/2")
    expect(preview.locator("mfrac msqrt msup")).to_have_text("x2")
    tab.box.fill("drone")
    expect(preview).to_be_empty()


def test_a_test_keeps_every_screen_that_could_answer_it_shut(student, open_tab):
    student.chat(*FIRST_CHAPTER)
    tab = open_tab()
    tab.press("Start")
    tab.choose("Test me")
    for address in ("book/course:s1", "notebook", "memory", "progress/mistakes", "../../search?q=headwind"):
        tab.open(f"subjects/bees/{address}")
        tab.sees("stays shut until your test is over")
        expect(tab.button("Look anyway")).to_have_count(0)
