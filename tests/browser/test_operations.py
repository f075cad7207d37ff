"""Runs, checks, evals and cost."""

import re

from playwright.sync_api import expect

from tests.support.web import record_troubles


def test_it_shows_what_went_wrong_and_what_was_paid(reader, open_tab):
    record_troubles(reader)
    tab = open_tab()
    tab.go("Operations")
    for words in ("The disk is full.", "killed", "torn.jsonl", "7 of 10", "10 of 10", "0.05 (-0.10 to 0.30)", "$6.01"):
        tab.sees(words)
    tab.sees("may not be up to date")


def test_a_real_nightly_run_is_started_and_shows_its_steps_durations_and_checks(reader, open_tab):
    reader.chat("wasp")
    tab = open_tab("operations")
    tab.sees("Nothing has run yet.")
    tab.sees("Everything is up to date")
    tab.press("Run it now")
    expect(tab.link("Back to Operations")).to_be_visible(timeout=240_000)
    tab.sees("1 open mistake")
    tab.follow("Back to Operations")
    step = tab.main.get_by_role("listitem").filter(has_text="Taking in the lessons")
    tab.sees("completed", step)
    expect(step).to_contain_text(re.compile(r"\d\.\d s"))
    tab.sees("passed", tab.main.get_by_role("region", name="Data checks"))
