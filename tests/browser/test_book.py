"""Reading freely: the contents, a page, what is selected on it, its exercises, and search."""

from playwright.sync_api import expect

from tests.support.books import COLONY
from tests.support.textbooks import write_flight_epub

_SELECT = """(element, words) => {
  const texts = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.data.includes(words));
  const [node, at] = [texts.currentNode, texts.currentNode.data.indexOf(words)];
  element.ownerDocument.getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""


def test_the_contents_show_progress_and_reading_resumes_where_it_stopped(learner, textbook, open_tab):
    learner.ok("add", textbook, "--env", "bees")
    learner.chat("drone")
    tab = open_tab()
    tab.go("Book")
    tab.sees("1 of 2 passed")
    tab.follow("Start reading")
    expect(tab.main.get_by_role("group", name="Page 1, as printed")).to_be_visible()
    with tab.page.expect_navigation():
        tab.page.keyboard.press("ArrowRight")
    expect(tab.main.get_by_role("group", name="Page 2, as printed")).to_be_visible()
    tab.fill("Go to a page", "99")
    tab.page.keyboard.press("Enter")
    tab.sees("There is no page or section “99”")
    tab.fill("Go to a page", "3")
    tab.page.keyboard.press("Enter")
    expect(tab.main.get_by_role("group", name="Page 3, as printed")).to_be_visible()
    tab.go("Book")
    tab.follow("Resume reading")
    tab.press("Plain text")
    expect(tab.main.get_by_role("cell", name="Dark amber")).to_be_visible()
    tab.press("Study from here")
    tab.sees("nectar", tab.latest)


def test_a_chapter_is_left_out_brought_back_and_studied(reader, open_tab):
    tab = open_tab("subjects/bees/book")
    tab.unfold("Swarming")
    tab.press("Leave it out: Swarming")
    tab.sees("left out of lessons")
    tab.unfold("Swarming")
    tab.press("Bring it back: Swarming")
    tab.unfold("Swarming")
    tab.press("Study: Swarming")
    tab.sees("cloud of bees", tab.latest)


def test_a_term_selected_on_a_printed_page_becomes_a_card_that_a_lesson_asks(learner, textbook, open_tab):
    learner.ok("add", textbook, "--env", "bees")
    tab = open_tab("subjects/bees/book/hive:p6")
    tab.main.get_by_role("group", name="as printed").evaluate(_SELECT, "polle")
    tab.press("Make a card of this")
    assert "in return for carrying _____" in tab.dialog.get_by_label("Question").input_value()
    expect(tab.dialog.get_by_label("Answer")).to_have_value("pollen")
    tab.press("Save the card")
    tab.sees("The card is made.")
    assert "carrying _____" in "".join(turn.text for turn in learner.on(2).chat("/goto honey", *["/skip"] * 3))


def test_words_selected_in_an_epub_go_to_the_tutor_with_the_question(learner, model, open_tab):
    learner.ok("add", write_flight_epub(learner.folder / "flight.epub"), "--env", "bees")
    tab = open_tab("subjects/bees/book/flight:s2")
    own = tab.main.locator("iframe").content_frame
    expect(own.locator("math mfrac")).to_be_visible()
    tab.settle()
    own.locator("body").evaluate(_SELECT, "covers ground")
    tab.press("Ask about this")
    tab.sees("covers ground", tab.dialog)
    tab.fill("Your question", "Why not the air?", tab.dialog)
    tab.press("Ask", tab.dialog)
    tab.sees("What makes you say so?")
    assert "Why not the air?" in (sent := str(model.turns[0]["messages"])) and "“covers ground” (flight:s2)" in sent
    assert learner.verdicts() == []


def test_an_exercise_is_tried_from_its_page(student, open_tab):
    tab = open_tab("subjects/bees/book/course:s2")
    while not tab.button("Try exercise 2").count():
        tab.follow("Next section")
    tab.press("Try exercise 2")
    tab.sees("A scout flies 450 metres", tab.latest)
    tab.say("5 m/s")
    assert student.verdicts() == ["correct"]


def test_a_selection_is_looked_up_in_one_subject_and_then_in_all(reader, textbook, open_tab):
    reader.chat(*COLONY)
    reader.ok("env", "new", "hive")
    reader.ok("add", textbook, "--env", "hive")
    tab = open_tab("subjects/bees/book/notes:s3")
    tab.main.get_by_role("article").evaluate(_SELECT, "sticky resin")
    tab.press("Look this up")
    tab.press("Search", tab.dialog)
    tab.sees("Search your books")
    tab.sees("Keeping bees")
    expect(tab.link("The Hive")).to_have_count(0)
    tab.main.get_by_label("Where to search").select_option(label="All subjects")
    tab.press("Search")
    tab.follow("The Hive")
    expect(tab.main.get_by_role("group", name="Page 2, as printed").locator(".cited").first).to_be_visible()
