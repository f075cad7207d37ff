"""Planning for an exam."""

from playwright.sync_api import expect


def test_an_exam_is_set_with_its_chapters_and_weekdays_and_fills_the_calendar(student, open_tab):
    tab = open_tab()
    tab.follow("Set an exam date")
    tab.fill("The day of your exam", "2027-03-19")
    for chapter in ("Comb", "Winter"):
        tab.main.get_by_role("checkbox", name=chapter).check()
    for day in ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"):
        tab.main.get_by_role("checkbox", name=day).uncheck()
    tab.press("Make my plan")
    tab.sees("Choose at least one day")
    expect(tab.main.get_by_label("The day of your exam")).to_have_value("2027-03-19")
    for day in ("Mon", "Wed"):
        tab.main.get_by_role("checkbox", name=day).check()
    tab.press("Make my plan")
    tab.sees("Your exam is in 18 days")
    calendar = tab.main.get_by_role("table")
    expect(calendar.get_by_role("cell", name="19 Exam")).to_be_visible()
    first_week = calendar.get_by_role("row").nth(1).get_by_role("cell")
    tab.sees("new", first_week.nth(0))
    expect(first_week.nth(1)).to_have_text("2")
    tab.go("Today")
    tab.press("Start")
    tab.sees("propolis", tab.latest)
    tab.go("Plan")
    tab.unfold("Change the date")
    tab.press("Remove this exam")
    tab.sees("Plan for an exam")


def test_a_mock_exam_is_marked_at_its_end(student, open_tab):
    tab = open_tab("subjects/bees/plan")
    tab.main.get_by_label("Its length").select_option("5")
    tab.press("Take a mock exam")
    for left in range(5, 0, -1):
        tab.sees(f"{left} question")
        tab.lacks("Correct")
        asked = student.records("question_asked")[-1]["data"]["question"]
        tab.press(asked["keys"][0]) if asked.get("options") else tab.say(asked["keys"][0])
    tab.sees("5 of 5", tab.latest)
