"""Sources and subjects, the model, spending, export and erasure."""

from zipfile import ZipFile

from playwright.sync_api import expect

from tests.support.model_server import refuses
from yat.home.services import ANTHROPIC
from yat.home.settings import load_settings


def files_holding(learner, words):
    return [
        path.name for path in learner.home.root.rglob("*") if path.is_file() and words.encode() in path.read_bytes()
    ]


def test_a_source_is_added_beside_a_bad_one_and_renamed_replaced_and_removed(reader, open_tab):
    tab = open_tab("subjects/bees/library")
    tab.upload(reader.write("up/wax.md", "# Wax\n\nWax is made by young workers."), reader.write("up/bad.pdf", "junk"))
    tab.press("Add")
    tab.sees("Added “Wax”")
    tab.sees("Could not read bad.pdf")
    source = tab.main.get_by_role("region").filter(has_text="wax.md")

    def manage():
        tab.open("subjects/bees/library")
        tab.unfold("Rename, replace or remove", source)

    manage()
    tab.fill("Its name", "All about wax", source)
    tab.press("Rename", source)
    tab.sees("All about wax", source)
    manage()
    source.get_by_label("A new version").set_input_files(reader.write("up/v2.md", "# Wax\n\nWax melts when warm."))
    tab.press("Replace", source)
    tab.sees("Replaced “All about wax”")
    assert reader.lookup("melts") == ["wax:s1"] and "wax:s1" not in reader.lookup("young")
    manage()
    source.get_by_text("Remove it…").click()
    tab.press("Remove from this subject", source)
    expect(source).to_have_count(0)
    assert reader.sql("SELECT stem FROM sources") == [("notes",)]


def test_a_subject_is_made_renamed_archived_and_brought_back(reader, open_tab):
    tab = open_tab()
    tab.go("Library")
    tab.fill("Name of the subject", "Wasps")
    tab.press("Make the subject")
    tab.fill("Name of the subject", "Hornets")
    tab.press("Rename the subject")
    tab.press("Archive it")
    tab.go("Today")
    tab.lacks("Hornets")
    tab.go("Library")
    tab.follow("Hornets")
    tab.press("Study it again")
    tab.go("Today")
    tab.sees("Hornets")


def test_a_model_is_set_up_for_the_open_lesson_and_its_api_key_is_written_nowhere(reader, model, open_tab, monkeypatch):
    for name in ("YAT_PROVIDER", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name)
    api_key = "made-up-for-this-test"
    model.endpoints["/v1/models"] = refuses(401, "invalid x-api-key")
    tab = open_tab()
    tab.begin()
    tab.go("Settings")
    tab.follow("Set up a model")
    tab.follow(ANTHROPIC.title)
    tab.fill("API key", "wrong")
    tab.press("List its models")
    expect(tab.main.get_by_role("alert")).to_contain_text("key")
    model.endpoints["/v1/models"] = {"data": [{"id": "claude-scripted"}], "has_more": False}
    tab.fill("API key", api_key)
    tab.press("List its models")
    tab.press("Try it and save")
    tab.sees("claude-scripted answered")
    tab.go("Study")
    tab.say("why is that?")
    tab.sees("What makes you say so?", tab.latest)
    assert api_key in str(model.headers[-1]) and files_holding(reader, api_key) == []
    assert api_key not in str(tab.context.storage_state())
    tab.go("Settings")
    tab.press("Go without")
    assert load_settings(reader.home).provider == "none"


def test_the_cap_and_the_theme_are_kept_and_an_export_opens_in_another_home(reader, open_tab):
    reader.chat("drone")
    tab = open_tab()
    tab.press("Start")
    tab.go("Settings")
    tab.fill("Monthly cap", "7.5")
    tab.press("Save the cap")
    tab.sees("The cap is $7.50 a month.")
    colour = "getComputedStyle(document.body).color"
    light = tab.page.evaluate(colour)
    tab.main.get_by_role("radio", name="Dark").check()
    tab.page.reload()
    assert tab.page.evaluate(colour) != light
    with tab.page.expect_download() as download:
        tab.press("Export everything")
    download.value.save_as(archive := reader.folder / "all.zip")
    with ZipFile(archive) as opened:
        token = reader.home.web_token.read_bytes()
        assert not [name for name in opened.namelist() if ".web" in name or token in opened.read(name)]
    reader.ok("import", archive, "--home", copy := reader.folder / "copy")
    assert reader.ok("sql", "SELECT verdict FROM attempts", "--json", "--home", copy).json == [{"verdict": "correct"}]
    assert load_settings(reader.home).budget.monthly_cap == 7.5


def test_an_erased_lesson_is_in_no_file_not_even_the_saved_screen(reader, open_tab):
    tab = open_tab()
    tab.begin()
    tab.say("quibbleton")
    assert "bees.lesson.json" in files_holding(reader, "quibbleton")
    tab.go("Settings")
    tab.follow("a lesson")
    tab.follow("1 Mar 2027")
    tab.main.get_by_label("cannot be undone").check()
    tab.press("Erase it")
    tab.sees("It is erased.")
    tab.go("Study")
    tab.sees("Start the lesson")
    assert tab.server.stop() == "" and files_holding(reader, "quibbleton") == []


def test_an_erased_subject_leaves_nothing_of_its_book_or_of_what_was_half_typed(reader, open_tab):
    tab = open_tab("subjects/bees/book/notes:s3")
    tab.go("Today")
    tab.begin()
    tab.box.fill("quibbleton")
    tab.open("subjects/bees/library")
    tab.follow("Erase the subject")
    tab.main.get_by_label("cannot be undone").check()
    tab.press("Erase it")
    tab.sees("It is erased.")
    tab.go("Today")
    tab.sees("Bring a book")
    assert files_holding(reader, "male bee") == [] and list(reader.home.web_screens.glob("bees*")) == []
    assert "quibbleton" not in str(tab.context.storage_state())
