"""What holds on every screen, empty and full: axe-core finds nothing serious, it fits a phone, and text stays text."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.books import COLONY, NOTES
from tests.support.course_book import write_course_epub
from tests.support.model_server import says
from tests.support.retros import retro
from tests.support.web import PHONE, record_troubles

AXE = Path(__file__).parents[2] / ".peers/axe/node_modules/axe-core/axe.min.js"
HOSTILE = '<img src="/a.png" onerror="window.ran=1"> ![b](/b.png) **c**'
THUMB = 44  # pixels
_DESK = {"width": 1280, "height": 800}

_ANYWHERE = ("", "library", "search", "profile", "retros", "settings", "settings/model", "operations", "nowhere")
_OF_A_SUBJECT = ("study", "book", "plan", "progress", "progress/mistakes", "progress/map", "progress/history")
_OF_A_SUBJECT += ("notebook", "memory", "library")
_WITH_A_HISTORY = (
    *("search?q=bee", "settings/model?service=anthropic", "settings/erase?what=lesson"),
    *("settings/erase/confirm?what=env&name=bees", "subjects/bees/book/notes:s3", "subjects/hive/plan"),
    *("subjects/hive/book/hive:p4", "subjects/course/book/course:s2"),
)
# A book's own frame runs no script, so axe-core cannot be put in it.
_AXE = """async rules => {
  const { violations } = await axe.run({ iframes: false, resultTypes: ["violations"], preload: false, ...rules });
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`));
}"""
# As in WCAG, a button that is a word in a sentence is exempt.
_TOO_SMALL = """least => [...document.querySelectorAll("button:not(p button), a.button, summary, select")]
  .filter(one => one.checkVisibility())
  .map(one => [one.ariaLabel ?? one.innerText, one.getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < least - 0.5)
  .map(([name, box]) => `“${name}” is ${Math.round(box.width)} by ${Math.round(box.height)}`)"""
_TOO_WIDE = """width => [document.documentElement, ...document.querySelectorAll("main, #log, .leaf")]
  .filter(one => one.scrollWidth > Math.min(width, one.clientWidth) + 1)
  .map(one => `${one.id || one.className || one.tagName} is ${one.scrollWidth} wide`)"""


@pytest.fixture
def veteran(learner, textbook):
    """With three subjects and some days of history. Wherever they could, they and their book have put markup."""
    learner.edit_env(f"title = '{HOSTILE}'\ngoal = '{HOSTILE}'\ngoal_date = 2027-04-01")
    learner.add_notes(NOTES.replace("The colony", f"`{HOSTILE}`").replace("It has no sting.", f"`{HOSTILE}`"))
    for name, book in (("hive", textbook), ("course", write_course_epub(learner.folder / "course.epub"))):
        learner.ok("env", "new", name)
        learner.ok("add", book, "--env", name)
    learner.chat(*COLONY[:2], f"{COLONY[2]} {HOSTILE}", "all", "<img src=x>", "n", HOSTILE, f"/prefer {HOSTILE}")
    learner.on(2).chat("<img src=x>", "n", "/skip", "/notebook keep all")
    learner.chat("groundspeed", "headwind", env="course")
    retro(learner)
    record_troubles(learner)
    return learner


def empty_screens(tab):
    for address in _ANYWHERE:
        tab.open(address)
        yield f"{address or 'first run'}, with no subject"
    tab.open("library")
    tab.fill("Name of the subject", "Bees")
    tab.press("Make the subject")
    for address in ("", *(f"subjects/bees/{one}" for one in _OF_A_SUBJECT)):
        tab.open(address)
        yield f"{address or 'today'}, with no book"


def full_screens(tab, learner):
    ((question,),) = learner.sql("SELECT min(id) FROM records WHERE kind = 'question_asked'")
    own = (f"subjects/bees/{one}" for one in (*_OF_A_SUBJECT, f"questions/{question}"))
    for address in (*_ANYWHERE, *own, *_WITH_A_HISTORY):
        assert tab.open(address).status == (404 if address == "nowhere" else 200), address
        tab.main.evaluate("main => main.querySelectorAll('details:not(.menu)').forEach(one => one.open = true)")
        yield address or "today"
    tab.press("Make a card")
    yield "a card"
    tab.open("subjects/bees/memory")
    tab.follow("See the evidence")
    yield "what is remembered"
    tab.open("subjects/hive/library")
    tab.upload(learner.write("wax.md", "# Wax\n\nWax melts."), learner.write("bad.pdf", "junk"))
    tab.press("Add")
    tab.sees("Here is what yat found")
    yield "what was found"
    tab.press("Start studying")
    yield "a passage"
    tab.say("propolis")
    yield "a miss"
    tab.open("subjects/course/study")
    tab.press("Start the lesson")
    yield "a worked example"
    tab.say("/problems 2")
    tab.unfold("More")
    yield "a choice, and the menu"
    tab.open("subjects/course/book/course:s3")
    yield "a covered page"
    tab.go("Study")
    tab.say("/quit")
    yield "the end of a lesson"


def barriers(tab):
    """Only colours differ in the dark."""
    found = []
    for scheme, rules in (("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {})):
        tab.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        expect(tab.page.locator("html[data-is-dark]")).to_have_count(int(scheme == "dark"))
        found += [f"{scheme}: {problem}" for problem in tab.page.evaluate(_AXE, rules)]
    return found


def misfits(tab):
    return [*tab.page.evaluate(_TOO_SMALL, THUMB), *tab.page.evaluate(_TOO_WIDE, PHONE["viewport"]["width"])]


def faults_of(tab, screens):
    """Each once, with the first screen that has it."""
    assert AXE.exists(), "This needs axe-core, which `make test-browser` installs."
    found = {}
    for screen in screens:
        tab.page.evaluate(AXE.read_text("utf-8") + "; null")
        problems = misfits(tab)
        tab.page.set_viewport_size(_DESK)
        problems += barriers(tab)
        tab.page.set_viewport_size(PHONE["viewport"])
        if tab.page.locator("img[onerror], img[src=x]").count() or tab.page.evaluate("window.ran"):
            problems.append("markup got in")
        found = dict.fromkeys(problems, screen) | found
    return "\n".join(f"{screen}: {problem}" for problem, screen in found.items())


def test_every_empty_screen(open_tab):
    tab = open_tab(**PHONE)
    assert faults_of(tab, empty_screens(tab)) == ""


def test_every_full_screen(veteran, open_tab):
    tab = open_tab(**PHONE)
    tab.sees(HOSTILE)
    assert faults_of(tab, full_screens(tab, veteran)) == ""


def test_the_checks_find_a_screen_that_is_at_fault(open_tab):
    tab = open_tab(**PHONE)
    tab.main.evaluate("main => main.innerHTML = '<button></button><p>Dim</p>'")
    tab.button("").evaluate("one => one.style.cssText = 'all: unset; display: block; width: 900px; height: 9px'")
    tab.main.get_by_text("Dim").evaluate("one => one.style.color = '#333'")
    found = faults_of(tab, ["spoiled"])
    assert all(words in found for words in ("light: button-name", "dark: color-contrast", "900 by 9", "wide")), found


def test_on_a_phone_the_result_of_each_tap_is_in_view(reader, model, open_tab):
    def tap(name, result):
        tab.button(name).tap()
        tab.settle()
        expect(result).to_be_in_viewport()

    model.script = [says("A wide one: $$" + " + ".join("abcdefghijklmnopqrstuvwxyz") + "$$\n\nWhat do you see?")]
    tab = open_tab(**PHONE)
    tap("Start", tab.latest.get_by_text("is a male bee"))
    tap("Cover it and ask me", tab.latest.get_by_text("_____ is a male bee"))
    tab.box.fill("why is that?")
    tap("Send", tab.latest.get_by_text("What do you see?"))
    assert misfits(tab) == []
    tap("Book", tab.book.get_by_text("The book is covered."))
    tap("Look at the page", tab.book.get_by_text("It has no sting."))
    assert misfits(tab) == []
    tap("Back to the lesson", tab.box)
    tab.box.fill("drone")
    tap("Send", tab.latest.get_by_text("Correct"))
    expect(tab.latest.get_by_text("is called _____")).to_be_in_viewport()
    tab.go("Settings")
    tab.fill("Monthly cap", "5")
    tap("Save the cap", tab.main.get_by_text("The cap is $5.00"))
