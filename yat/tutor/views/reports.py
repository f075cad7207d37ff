"""Shows the reports on today, mastery, mistakes and the notebook, the same in the chat and from a command."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from yat.rules.mastery import grills
from yat.rules.mastery.outcomes import STATES
from yat.study.mastery.reports import Report
from yat.text.tokens import counted, shorten
from yat.tutor.turn.events import EventStream
from yat.tutor.views.questions import grader_of, table, when


def _title(events: EventStream, report: Report, what: str) -> None:
    events.say("block", f"{report['title']} · {what}" + " (simulated learner)" * report["simulated"])


def _is_only_from_anki(row: Report) -> bool:
    return bool(row["carried_over"] and row["state"] in ("new", "introduced"))


def _name(row: Report) -> str:
    """A card's id means nothing to a learner, and its title finds it too."""
    return str(row["title"] if row["is_card"] else row["point"])


def _state(row: Report) -> str:
    marks = [row["state"], *["self-assessed"] * row["self_assessed"], *["suspended"] * row["suspended"]]
    marks += ["learned in Anki"] * _is_only_from_anki(row)
    return ", ".join([*marks, *["lost its source"] * row["lost_source"], *["open mistake"] * row["open_mistake"]])


def show_today(events: EventStream, report: Report) -> None:
    """It names no point that is due, since a fact's title is its key."""
    _title(events, report, f"{report['day']:%A} {report['day']}" + ", a rest day" * report["rest_day"])
    due, missed = len(report["reviews"]), sum(row["open_mistake"] for row in report["reviews"])
    reviews = f"{due} due" + f", {missed} of them after a miss" * bool(missed) if due else "None due"
    rows = [["Reviews", ". ".join(filter(None, [reviews, later_in_words(report)]))]]
    rows += [["Next point", next_in_words(report)]] if report["next_point"] else []
    rows += [["Open mistakes", str(report["open_mistakes"])]] * bool(report["open_mistakes"])
    rows += [["Pending notes", str(report["pending_notes"])]] * bool(report["pending_notes"])
    rows += [["Unfinished", f"your {grills.name_of(report['grill'])}"]] * bool(report["grill"])
    table(events, rows)
    _forecast(events, report["forecast"])


def later_in_words(report: Report) -> str:
    """Of the reviews that are not for today."""
    if report["reviews_waiting"]:
        return f"{report['reviews_waiting']} more will be spread over the coming days"
    return (
        f"The next is {when(report['next_review'], report['day'])}"
        if report["next_review"] and not report["reviews"]
        else ""
    )


def suspended_in_words(count: int) -> str:
    return f"Not counted: {counted(count, 'suspended point')}."


def next_in_words(report: Report) -> str:
    point = report["next_point"]
    what = "a term" if point["kind"] == "fact" else f"“{point['title']}”" if point["title"] else "an explanation"
    return ("a card" if point["is_card"] else what) + f" in {report['unit']}" * bool(report["unit"])


def _forecast(events: EventStream, forecast: Report | None) -> None:
    if forecast:
        events.say("plain", forecast_in_words(forecast))


def forecast_in_words(forecast: Report) -> str:
    own = f" ({forecast['self_assessed']} self-assessed)" * bool(forecast["self_assessed"])
    parts = [
        f"Goal date {forecast['goal_date']}: {forecast['explained']} of {forecast['points']} points explained{own}."
    ]
    if forecast["undrafted"]:
        parts.append(f"The chapters that are not drafted yet will add about {forecast['undrafted']}.")
    parts.append(
        {
            "ready": "What remains is to keep up the reviews.",
            "past": "That date has passed; `yat goal` takes a new one.",
            "too_early": "It is too early to know your pace.",
            "on_track": "At your recent pace, all of them will be by then.",
            "behind": f"At your recent pace, {forecast['explained_by_then']} will be by then.",
        }[forecast["outlook"]]
    )
    if forecast["outlook"] in ("behind", "too_early") and not forecast["fits"]:
        parts.append("It does not all fit before then, and `yat goal` says what to drop.")
    elif forecast["outlook"] in ("behind", "too_early") and forecast["needed_per_lesson"]:
        parts.append(f"Finishing takes {counted(forecast['needed_per_lesson'], 'new point')} a lesson.")
    if forecast["recall_rate"] is not None:
        parts.append(f"You got {forecast['recall_rate']:.0%} of your recent reviews.")
    return " ".join(parts)


def show_practice(events: EventStream, report: Report, name_of: Callable[[str], str]) -> None:
    show_today(events, report)
    if question := report["question"]:
        origin = name_of(question["location"]) if question["location"] else "your map"
        events.say("question", f"Open, from {origin}.\n{question['prompt']}")
    events.say("note", "`yat practice next` puts a question, and `yat practice answer TEXT` answers it.")


def show_mastery(
    events: EventStream, report: Report, *, listed: bool, how_to_list: str, hidden: Collection[str] = ()
) -> None:
    """A row for each unit, or if `listed`, for each point."""
    _title(events, report, f"mastery on {report['day']}")
    by_id = {row["point"]: row for row in report["points"]}
    if not listed:
        prepared = [unit for unit in report["units"] if unit["drafted"]]
        rows = [_unit_row(unit, [by_id[name] for name in unit["points"]]) for unit in prepared]
        table(events, [["", "unit", *STATES], *rows], ruled=True)
        notes = ["* Of which self-assessed."] * any(row["self_assessed"] for row in report["points"])
        if from_anki := sum(_is_only_from_anki(row) and not row["suspended"] for row in report["points"]):
            notes.append(f"Learned in Anki, and still to be passed here: {counted(from_anki, 'card')}.")
        if suspended := sum(row["suspended"] for row in report["points"]):
            notes.append(suspended_in_words(suspended))
        if later := len(report["units"]) - len(prepared):
            notes.append(f"Not drafted yet: {counted(later, 'unit')}.")
        notes.append(f"{how_to_list} lists the points of a unit, by its number or title, or of `all`.")
        events.say("note", " ".join(notes))
        _forecast(events, report["forecast"])
        return
    for unit in report["units"]:
        rows = [
            [
                ("(a term for today)" if name in hidden else _name(row)) + " ◂" * (name == report["next_point"]),
                "card" if row["is_card"] else row["kind"],
                _state(row),
                "" if row["suspended"] else str(row["next_review"] or ""),
            ]
            for name in unit["points"]
            if (row := by_id[name])
        ]
        events.say("source", unit["unit"] + ": no points yet" * (not rows))
        if rows:
            table(events, [["point", "kind", "state", "next review"], *rows], ruled=True)


def _unit_row(unit: Report, points: list[Report]) -> list[str]:
    points = [row for row in points if not row["suspended"]]
    counts = Counter(row["state"] for row in points)
    own = Counter(row["state"] for row in points if row["self_assessed"])
    mark = " (tested out)" if unit["tested_out"] else " (done)" if unit["done"] else ""
    figures = [str(counts[state] or "·") + f" ({own[state]}*)" * bool(own[state]) for state in STATES]
    return [str(unit["number"]), unit["unit"] + mark, *figures]


def show_why(events: EventStream, report: Report) -> None:
    events.say("block", f"{report['title']} ({report['kind']}): {_state(report)}")
    lines = []
    for row, what in story(report):
        by = f", {grader_of(row['grader'])}" if row["grader"] else ""
        lines.append(f"{row['day']}  {what}{by}  [{row['record_id']}]")
        if row["words"] and what != "recalled":
            lines.append(f"  “{shorten(row['words'], 300)}”")
            lines += [f"  The model quoted: “{shorten(quote, 300)}”" for quote in row["quotes"] if quote]
    events.say("plain", "\n".join(lines) or "No question on it has been put yet.")
    if count := report["imported_reviews"]:
        events.say(
            "plain", f"Imported from Anki: {counted(count, 'review')}. They set when it is asked, and pass no gate."
        )
    if report["next_review"] and not report["suspended"]:
        events.say("plain", f"Next review: due on {report['next_review']}.")
    if report["practised"]:
        events.say("plain", f"Exercises counted for it in part on {', '.join(map(str, report['practised']))}.")
    if report["waits_for"]:
        events.say("plain", f"It builds on {', '.join(report['waits_for'])}, which you have yet to explain.")


def story(report: Report) -> list[tuple[Report, str]]:
    """The records behind a point, the oldest first, each with what it came to."""
    rows = [(row, _event(row)) for row in report["events"]]
    for row in report["other_verdicts"]:
        reason = "retracted" if row["retracted"] else "with help" if row["aided"] else "no change of state"
        rows.append((row, f"{row['verdict']}, {reason}" if row["words"] else "you asked for the answer"))
    return sorted(rows, key=lambda pair: (pair[0]["day"], pair[0]["record_id"]))


def _event(row: Report) -> str:
    if row["kind"] == "changed":
        return "the source changed its answer"
    return str(row["kind"]) + {True: ": correct", False: ": missed", None: ""}[row["correct"]]


def show_mistakes(
    events: EventStream, rows: Sequence[Report], name_of: Callable[[str], str], hidden: Collection[str] = ()
) -> None:
    if not rows:
        events.say("plain", "No mistake is open.")
    for row in rows:
        closed = f"Closed on {row['closed']}{' (self-assessed)' * row['self_assessed']}."
        label = f"{row['number']}." if row["number"] else closed
        answer = row["answer_without_key" if row["point"] in hidden else "answer"]
        said = f"You said: “{shorten(answer, 200)}”" if answer else "You asked for the answer"
        origin = f"{row['last_missed']}, {name_of(row['location'])}" if row["location"] else row["last_missed"]
        lines = [f"{label} {shorten(row['question'], 200)}", f"{said} ({origin})"]
        correction = "covered until you have tried it today" if row["point"] in hidden else row["correction"]
        lines += [f"Your correction: {correction}"] * bool(row["correction"])
        events.say("plain", "\n   ".join(lines))


def show_drafted(events: EventStream, rows: Sequence[Report]) -> None:
    lines = [f"Drafted “{row['unit']}”, by {'the outline' if row['by'] == 'outline' else row['by']}." for row in rows]
    events.say(
        "plain",
        "\n".join(lines) or "Nothing new was drafted. The coming chapters have their questions.",
    )


def show_notebook(events: EventStream, report: Report) -> None:
    _title(events, report, "notebook")
    rows = [[row["point"], str(len(row["versions"])), str(row["versions"][-1]["day"])] for row in report["pages"]]
    rows += [
        [row["point"], "pending" + ", self-assessed" * row["self_assessed"], str(row["day"])]
        for row in report["pending"]
    ]
    if rows:
        table(events, [["point", "versions", "latest"], *rows], ruled=True)
    else:
        events.say("plain", "It is empty. When you explain a point well in a lesson, you can keep your words here.")
    events.say("note", f"The pages are in {report['folder']}")


def show_note(events: EventStream, report: Report) -> None:
    events.say("block", report["title"])
    if questions := report.get("questions"):
        events.say("plain", report["text"])
        events.say("question", "\n".join(["Questions on your note. Any change is yours to write.", *questions]))
        return
    for version in report["versions"]:
        origin = version["origin"] + " (self-assessed)" * version["self_assessed"]
        events.say("source", f"{version['day']} · {origin} [{version['record_id']}]")
        events.say("plain", version["text"])
    if report["text"] and report["text"] != report["versions"][-1]["text"]:
        events.say("source", "Your note as it stands")
        events.say("plain", report["text"])
    events.say("note", report["path"] or "It has no page.")


def show_compiled(events: EventStream, report: Report) -> None:
    written, gaps = counted(report["written"], "point"), counted(report["gaps"], "gap")
    events.say("plain", f"Wrote {report['path']}: {written} in your words, and {gaps} left open.")
