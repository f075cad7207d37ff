"""From an empty home to a first question."""

from playwright.sync_api import expect

from tests.support.books import NOTES

_DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "notes.md"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_book_is_added_and_named_and_its_first_question_is_answered(open_tab, textbook):
    tab = open_tab()
    tab.upload(textbook)
    tab.sees("hive.pdf")
    tab.fill("Name of the subject", "Beekeeping")
    tab.press("Read it")
    tab.sees("Added “The Hive”: 9 pages.")
    expect(tab.main.get_by_role("list", name="Chapters")).to_contain_text("Honey")
    expect(tab.link("Set up a model")).to_be_visible()
    tab.begin()
    tab.say("drone")
    tab.sees("Correct", tab.latest)
    tab.sees("Beekeeping", tab.page.get_by_role("banner"))


def test_a_file_dropped_anywhere_on_the_page_is_taken_and_gives_the_subject_its_title(open_tab):
    tab = open_tab()
    tab.page.evaluate(_DROP, NOTES)
    tab.sees("notes.md")
    tab.press("Read it")
    tab.sees("Here is what yat found")
    tab.go("Today")
    expect(tab.main.get_by_role("heading", name="Keeping bees")).to_be_visible()


def test_an_unreadable_first_book_is_named_and_the_starter_needs_none(open_tab, tmp_path):
    (junk := tmp_path / "bad.pdf").write_text("junk")
    tab = open_tab()
    tab.press("Read it")
    tab.sees("Choose a file first.")
    tab.upload(junk)
    tab.press("Read it")
    tab.sees("Could not read bad.pdf")
    tab.go("Today")
    tab.press("starter lesson")
    tab.sees("Base rates")
