"""The pages around the lesson, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support import projects
from tests.support.books import COLONY, EXPLANATION, NOTES
from tests.support.maps import facts
from tests.support.nights import run_jobs
from tests.support.publishing import publish
from tests.support.retros import retro
from tests.support.runs import kill_run, record_run
from yat.home.settings import Clock
from yat.records import kinds
from yat.records.journal import Journal
from yat.retro.profile_proposals import propose_profile

PAGES = ("Today", "Lesson", "Map", "History", "Library", "Notebook and profile", "Operations")
HOSTILE = '<img src="http://127.0.0.1:9/a.png" onerror="window.ran=1"> ![b](http://127.0.0.1:9/b.png) **c**'


def test_a_browser_without_the_token_is_refused(reader, open_tab, browser):
    root = open_tab().server.root
    with browser.new_context() as stranger:
        page = stranger.new_page()
        for address in (root, f"{root}history?token=guess"):
            assert page.goto(address).status == 403
            assert "needs its token" in page.content() and "bees" not in page.content()


def test_every_page_of_an_empty_home_says_what_to_do_and_writes_nothing(open_tab, tmp_path):
    tab = open_tab()
    steps = (
        "Add a book",
        "Try the starter",
        "first lesson",
        "After your first",
        "Add a book",
        "keep your words here",
        "yat run",
    )
    for name, step in zip(PAGES, steps, strict=True):
        tab.go(name)
        tab.sees(step)
    assert not (tmp_path / "home").exists()
    tab.go("Today")
    tab.press("Try the starter lesson")
    tab.sees("Today's plan: Base rates")


def test_a_new_publish_appears_unasked_and_the_open_app_blocks_neither_a_run_nor_forgetting(reader, open_tab):
    tab = open_tab()
    tab.go("History")
    tab.sees("No lesson is in the charts yet.")
    reader.chat(*COLONY)
    record_run(reader.home, "ingest", post=True)
    publish(reader)
    tab.sees("3 explained")
    reader.ok("forget", "env", "bees", "--yes")
    tab.sees("No lesson is in the charts yet.")


def test_today_is_never_behind_and_says_when_the_charts_are(reader, open_tab):
    reader.edit_env('title = "Bees"\ngoal_date = 2027-04-01')
    reader.chat("drone", "wasp")
    reader.on(2)
    tab = open_tab()
    for words in (
        "Tuesday 2 March",
        "Coming up: 2 reviews",
        "You said “wasp”",
        "Goal date 2027-04-01",
        "The charts are not up to date yet",
    ):
        tab.sees(words)
    assert "propolis" not in tab.page.content()
    tab.press("Update now")
    tab.sees("Everything is up to date")
    assert reader.sql("SELECT count(*) FROM attempts") == [(2,)]


@pytest.mark.usefixtures("terms_asked_one_way")
def test_the_map_replays_a_day_and_a_click_shows_a_points_records(reader, open_tab):
    reader.chat(*COLONY)
    reader.on(2).chat("drone", "propolis")
    publish(reader)
    tab = open_tab(timezone_id="America/Los_Angeles")
    tab.go("Map")
    tab.page.get_by_label("drone: recalled").first.click()
    tab.sees("reviewed: correct")
    tab.sees("“drone”")
    tab.page.get_by_role("slider").press("ArrowLeft")
    expect(tab.page.get_by_label("drone: explained")).to_have_count(2)
    expect(tab.main).not_to_contain_text("reviewed: correct")
    tab.go("History")
    tab.page.locator(".mark-rect path").nth(28).hover()  # the calendar begins with February
    expect(tab.page.locator("#vg-tooltip-element")).to_contain_text("Mon 1 Mar 2027")


def test_the_map_does_not_name_a_term_that_is_due(reader, open_tab):
    reader.chat("drone")
    publish(reader)
    reader.on(2)
    tab = open_tab()
    tab.go("Map")
    tab.page.get_by_label("(a term to recall): explained").first.click()
    tab.sees("would answer a question that is coming")
    assert "drone" not in tab.page.content()


def test_in_a_lesson_a_note_or_a_search_that_answers_another_review_makes_it_practice(reader, open_tab):
    reader.chat(*COLONY)
    reader.on(2)
    tab = open_tab()
    tab.go("Notebook and profile")
    tab.sees("Show this note")
    assert EXPLANATION not in tab.main.inner_text()
    tab.go("Today")
    tab.press("Start the lesson")
    tab.sees("what “drone” means")
    tab.go("Library")
    tab.page.get_by_placeholder("Search your sources").fill("sticky resin")
    tab.page.keyboard.press("Enter")
    tab.press("Look anyway")
    tab.sees("That shows the answer to 2 of today's questions")
    tab.go("Lesson")
    tab.press("Skip")
    tab.sees("what “propolis” means", tab.latest)
    tab.say("a glue from trees that closes gaps")
    tab.press("Yes")
    tab.sees("Correct", tab.latest)
    assert "recalled" not in reader.states().values()


def test_today_shows_a_projects_plan_and_leads_to_reviews_in_another_env(reader, open_tab):
    reader.chat("drone")
    reader.ok("env", "new", "shop", "--project")
    reader.write("home/envs/shop/plan.toml", projects.PLAN)
    reader.on(2)
    tab = open_tab()
    tab.sees("in the plan")
    tab.press("1 more in bees")
    tab.sees("Coming up: 1 review")


def test_a_profile_line_is_accepted_on_its_evidence_and_then_deleted(learner, open_tab):
    learner.write_map(facts(30))
    for day in (1, 2):
        learner.on(day).chat("/hint", "/skip", "give me a hint", "/skip")
    run_jobs(learner.home, propose_profile)
    tab = open_tab()
    tab.press("Look at 1 proposed profile line")
    tab.sees("“give me a hint”")
    steps = (
        ("Accept", "Accepted.", "accepted"),
        ("Delete", "Accepted.", "accepted"),
        ("for good", "no lines", "deleted"),
    )
    for button, then, status in steps:
        tab.press(button)
        tab.sees(then)
        assert [line["status"] for line in learner.ok("profile", "all", "--json").json] == [status]


@pytest.mark.parametrize(("button", "pages"), [("Keep", 1), ("Drop", 0)])
def test_a_pending_note_is_settled_and_an_open_lesson_does_not_offer_it_again(reader, open_tab, button, pages):
    reader.chat(*COLONY)
    tab = open_tab()
    tab.press("Start the lesson")
    tab.sees("Cover it and ask me")
    tab.go("Notebook and profile")
    tab.press(button)
    tab.sees("your note on “The colony”")
    tab.go("Lesson")
    tab.say("/wrap")
    tab.sees("Lesson saved.")
    notebook = reader.ok("notebook", "--json").json
    assert (len(notebook["pages"]), notebook["pending"]) == (pages, [])


def test_a_bad_upload_is_named_and_the_others_are_kept(reader, open_tab):
    tab = open_tab()
    tab.go("Library")
    tab.upload(reader.write("up/wax.md", "# Wax\n\nWax is made by young workers."), reader.write("up/bad.pdf", "junk"))
    tab.sees("Added wax to the subject bees")
    tab.sees("Could not read bad.pdf")
    tab.upload(reader.write("up/wax.md", "# Wax\n\nWax melts when it is warm."))
    tab.sees("Replaced wax in the subject bees")
    assert reader.lookup("melts") == ["wax:s1"] and "wax:s1" not in reader.lookup("young")
    assert reader.sql("SELECT stem FROM sources ORDER BY 1") == [("notes",), ("wax",)]


def test_operations_shows_what_went_wrong_and_what_was_paid(reader, open_tab):
    journal = Journal(reader.home.tracker, Clock(), "test")
    call = {"purpose": "chat", "model": "m", "prompt_version": "v", "status": "ok", "latency_ms": 1}
    journal.append(kinds.ModelCalled(**call, input_tokens=2_000_000, output_tokens=1_000), env="bees")
    for version, failed in (("aaaa1111", 0), ("bbbb2222", 3)):
        counts = {"passed": 10 - failed, "failed": failed, "not-run": 2, "unscored": 0, "error": 0}
        graded = {"prompt_version": version, "suite": "s", "counts": counts, "green": not failed, "whole": True}
        journal.append(kinds.EvalsGraded(model="m", **graded))
    confusion = dict.fromkeys(kinds.Confusion.model_fields, 10)
    calibrated = {"model": "m", "rubric_version": "r", "dimension": "pedagogy", "labels": "l.jsonl", "passed": False}
    journal.append(
        kinds.JudgeCalibrated(kappa=0.05, interval=(-0.1, 0.3), n=40, unscored=0, confusion=confusion, **calibrated)
    )
    journal.append(kinds.KbConnected(), env="bees")
    reader.write("home/config.toml", "[budget.prices.m]\ninput = 3\noutput = 10")
    reader.write("home/tracker/torn.jsonl", '{"v": 1, "id')
    record_run(reader.home, "ingest", "The disk is full.")
    publish(reader)
    kill_run(reader.home, "retro")
    tab = open_tab()
    tab.go("Operations")
    for words in ("The disk is full.", "killed", "torn.jsonl", "7 of 10", "10 of 10", "0.05 (-0.10 to 0.30)", "$6.01"):
        tab.sees(words)
    tab.sees("may not be up to date")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stays_text_on_every_page_and_fits_a_narrow_window(learner, open_tab, scheme):
    learner.edit_env(f"title = '{HOSTILE}'\ngoal = '{HOSTILE}'")
    learner.add_notes(NOTES.replace("The colony", f"`{HOSTILE}`").replace("It has no sting.", f"`{HOSTILE}`"))
    for day in (1, 2):
        learner.on(day).chat("<img src=x>", "n", HOSTILE, f"/prefer {HOSTILE}")
    retro(learner)
    learner.ok("env", "new", "other", "--title", HOSTILE)
    tab = open_tab(viewport={"width": 380, "height": 800}, color_scheme=scheme)
    tab.page.get_by_role("combobox").click()
    tab.page.get_by_role("option", name="(bees)").click()
    tab.sees("You said “<img src=x>”")
    tab.sees(HOSTILE)
    for path in ("map", "history", "library", "notebook", "operations", "lesson"):
        tab.page.goto(tab.server.root + path)
        tab.settle()
        assert tab.main.locator("img").count() == 0 and tab.page.evaluate("window.ran") is None
        assert tab.main.evaluate("main => main.scrollWidth <= main.clientWidth"), path
        assert "failed unexpectedly" not in tab.main.inner_text()


def test_today_map_and_history_give_one_count_even_before_a_publish(reader, open_tab):
    reader.chat(*COLONY)
    publish(reader)
    reader.ok("mastery", "suspend", "propolis")
    tab = open_tab()
    tab.sees("2 of 4 on the map")
    for page in ("Today", "Map", "History"):
        tab.go(page)
        tab.sees("2 explained")
