"""Today: each subject's plan, and one click to start it."""

from tests.support import projects


def test_it_shows_each_subjects_plan_from_the_newest_records_and_starts_one_with_a_click(reader, open_tab):
    reader.edit_env('title = "Bees"\ngoal_date = 2027-04-01')
    reader.chat("drone", "wasp")
    reader.ok("env", "new", "shop", "--project", "--title", "Shop")
    reader.write("home/envs/shop/plan.toml", projects.PLAN)
    reader.ok("env", "new", "bare", "--title", "Bare")
    reader.on(2)
    tab = open_tab()
    bees, shop, bare = (tab.main.get_by_role("region", name=name) for name in ("Bees", "Shop", "Bare"))
    tab.sees("Tuesday 2 March")
    for words in ("Exam in 30 days", "2 reviews", "1 open mistake"):
        tab.sees(words, bees)
    tab.sees("Sub-task 1", shop)
    tab.sees("Add a book", bare)
    assert "propolis" not in tab.page.content()
    tab.press("Start", bees)
    tab.sees("You missed this one yesterday", tab.latest)
    tab.go("Today")
    tab.sees("Continue", bees)


def test_two_subjects_have_lessons_open_at_once_and_a_reload_stays_in_its_own(reader, textbook, open_tab):
    reader.ok("env", "new", "hive")
    reader.ok("add", textbook, "--env", "hive")
    tabs = {name: open_tab(f"subjects/{name}/study") for name in ("bees", "hive")}
    for name, tab in tabs.items():
        tab.begin()
        tab.box.fill(f"half of {name}")
    for name, tab in tabs.items():
        tab.page.reload()
        assert f"/subjects/{name}/" in tab.page.url and tab.box.input_value() == f"half of {name}"
        tab.say("drone")
    assert [record["env"] for record in reader.records("gate_judged")] == ["bees", "hive"]
