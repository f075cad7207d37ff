"""Shows the chapters, the plan up to an exam, a mock exam's score and the weak topics."""

from collections.abc import Callable, Sequence

from yat.extract.roles import split_number
from yat.home.env.env_file import WEEKDAYS
from yat.rules.exam.mock_exam import SectionScore
from yat.study.mastery.reports import Report
from yat.text.numerals import ranges_of
from yat.text.tokens import counted, shorten
from yat.tutor.turn.events import EventStream
from yat.tutor.views.questions import table

IsTelling = Callable[[str], bool]  # of a title that would give a key away

_SHOWN_DAYS = 21


def show_chapters(events: EventStream, rows: Sequence[Report], name_of: Callable[[str], str]) -> None:
    several = len({row["source"] for row in rows}) > 1

    def progress(row: Report) -> str:
        if row["omitted"] or row["known"]:
            return "left out" if row["omitted"] else "known"
        passed = "not begun" if row["points"] is None else f"{row['passed']} of {row['points']} passed"
        return f"{passed}, in the exam" if row["in_exam"] else passed

    table(
        events,
        [
            [row["chapter"], name_of(row["title"]) + " ◂" * row["current"], *[row["source"]] * several, progress(row)]
            for row in rows
        ],
    )
    events.say(
        "note",
        "/goto takes a number, words of a title, or a page such as p110. /known checks that you know a chapter, "
        "/omit leaves one out, and /terms adds the rest of its glossary.",
    )


def show_plan(events: EventStream, report: Report, is_telling: IsTelling, *, in_chat: bool = False) -> None:
    if not report["date"]:
        how = "/goal 20 January, chapters 3-5" if in_chat else "yat goal --date 2027-06-15 --chapters 3-5"
        events.say("plain", f"No exam is set. Set one like this: {how}")
        return
    days, scope = report["days"], chapters_in_words(report["chapters"]) if report["chapters"] else "your map"
    events.say("block", f"Exam on {report['date']:%A} {report['date'].day} {report['date']:%B %Y}, on {scope}")
    if not days:
        events.say("plain", "No day to study on is left before it.")
        return
    rows = [
        [f"{day['day']:%a} {day['day'].day} {day['day']:%b}", str(day["new"] or "·"), str(day["reviews"] or "·"), what]
        for day in days
        for what in [", ".join(filter(None, [span_of(day["topics"], is_telling), "mock exam" * day["mock"]]))]
    ]
    if len(rows) > _SHOWN_DAYS + 2:
        rows[_SHOWN_DAYS:-1] = [["…", "", "", counted(len(rows) - _SHOWN_DAYS - 1, "more day")]]
    table(events, [["day", "new", "reviews", ""], *rows], ruled=True)
    events.say("plain", _verdict(report, is_telling))
    events.say("note", "Lessons follow this plan, and it is drawn anew each day. /mock starts a mock exam at any time.")


def _verdict(report: Report, is_telling: IsTelling) -> str:
    left = counted(report["points_left"], "point")
    if report["fits"]:
        return f"It fits, with {left} to learn." if report["points_left"] else "No point of it is left to learn."
    start = topic_name(report["first_over"], is_telling)
    whole = f", with all of {chapters_in_words(report['drop'])}" * bool(report["drop"])
    lines = [
        f"It does not fit: {report['points_over']} of the {left} to learn are left over.",
        f"To make it fit, drop everything from {start} on{whole}. /omit drops a chapter, and /known passes over one.",
    ]
    if report["fits_daily"] and len(report["weekdays"]) < len(WEEKDAYS):
        lines.append("It would all fit if you studied every day.")
    return " ".join(lines)


def chapters_in_words(numbers: Sequence[int | str]) -> str:
    runs = ranges_of(sorted(number for number in numbers if isinstance(number, int)))
    parts = [f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return f"chapter{'s' * (len(numbers) > 1)} {', '.join([*parts, *(n for n in numbers if isinstance(n, str))])}"


def span_of(topics: Sequence[str], is_telling: IsTelling) -> str:
    topics = [topic for topic in topics if split_number(topic)[0]] or topics
    ends = [
        split_number(topic)[0] or shorten(topic_name(topic, is_telling), 30) for topic in (*topics[:1], *topics[-1:])
    ]
    return " to ".join(dict.fromkeys(ends))


def topic_name(topic: str, is_telling: IsTelling) -> str:
    number = split_number(topic)[0]
    return (f"section {number}" if number else "a section") if is_telling(topic) else topic or "your own points"


def show_scores(events: EventStream, scores: Sequence[SectionScore], unstudied: Sequence[str]) -> None:
    """`unstudied` are the sections in which no point has been passed."""
    rows = [
        [one.section, f"{one.correct} of {one.asked}", "not learned yet" * (one.section in unstudied)] for one in scores
    ]
    table(events, [["section", "correct", ""], *rows], ruled=True)
    lost = sorted((one for one in scores if one.correct < one.asked), key=lambda one: one.correct / one.asked)
    steps = []
    if studied := [one.section for one in lost if one.section not in unstudied]:
        steps.append(f"Practise {studied[0]}: /problems {split_number(studied[0])[0] or studied[0]}, or /quiz weak.")
    if new := [one.section for one in scores if one in lost and one.section in unstudied]:
        steps.append(f"Learn {new[0]}: /goto {split_number(new[0])[0] or new[0]}.")
    events.say(
        "plain", "\n".join(["What to do next:", *steps] if steps else ["Keep up the reviews. /mock sets another."])
    )


def show_weak_topics(events: EventStream, rows: Sequence[Report], is_telling: IsTelling) -> None:
    if not rows:
        events.say("plain", "Nothing stands out as weak yet. /mock tests the whole of an exam's chapters.")
        return
    events.say("block", "Your weakest topics")
    for number, row in enumerate(rows, start=1):
        tally = f"{row['misses']} missed and {row['passes']} passed lately, {len(row['mistakes'])} still open"
        lines = [f"{number}. {topic_name(row['topic'], is_telling)}: {tally}."]
        for mistake in row["mistakes"][-2:]:
            said = f"You said: “{shorten(mistake['answer'], 60)}”" if mistake["answer"] else "You asked for the answer."
            lines += [f"{mistake['day']}: {shorten(mistake['question'], 110)}", f"  {said}"]
        events.say("plain", "\n   ".join(lines))
    events.say("note", "/quiz weak starts practice on them.")
