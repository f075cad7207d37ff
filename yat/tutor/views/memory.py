"""Shows memory and the profile, the same in the chat and from a command."""

from collections.abc import Mapping, Sequence

from yat.rules.guard.key_masking import mask
from yat.rules.mastery.hidden_keys import HIDDEN
from yat.study.memory.evidence import Report
from yat.text.tokens import counted, shorten
from yat.tutor.turn.events import EventStream
from yat.tutor.views.questions import table

_LATEST = 8  # of each type of fact
_OF_MANY = ("summary", "gap", "mistake")  # their latest record does not stand for the rest
HEADINGS = {
    "mnemonic": "Your mnemonics",
    "learning": "What you worked out",
    "concept": "Concepts, as you explained them",
    "mistake": "Mistakes",
    "mastery": "Mastery",
    "note": "Notebook pages",
}


def show_memory(events: EventStream, report: Report, *, everything: bool) -> None:
    events.say("block", f"{report['title']} · Memory" + " (simulated learner)" * report["simulated"])
    groups = {"Summary": list(filter(None, [report["summary"]])), "Open gaps": report["gaps"][::-1]}
    for kind, heading in HEADINGS.items():
        if everything or kind not in ("mistake", "note"):  # the gaps and the notebook show those
            rows = [row for row in report["facts"] if row["type"] == kind]
            groups[heading] = sorted(rows, key=lambda row: row["cites"][-1])
    groups["Patterns, seen in several subjects"] = report["patterns"]
    for heading, rows in groups.items():
        shown = rows[::-1][: None if everything else _LATEST]
        if shown:
            events.say("source", heading + f", the latest {len(shown)} of {len(rows)}" * (len(shown) < len(rows)))
            table(events, [_cells(covered(row, report["hidden"])) for row in shown])
    if any(groups.values()):
        events.say("note", "`yat memory why NAME` shows all of an item's evidence, `retract NAME` takes it back.")
    else:
        events.say("plain", "Nothing yet. Memory fills from what you say in lessons.")


def covered(row: Report, hidden: Mapping[str, str]) -> Report:
    """Without the name of a term that is to be recalled, nor the learner's words on it."""
    text = row["text"]
    for title in hidden.values():
        text = text.replace(f"“{title}”", HIDDEN)
    if row["point"] not in hidden:
        return row | {"text": text}
    is_own = row["type"] not in ("mastery", "mistake", "gap")
    text = f"Your words on {HIDDEN}, covered until you have had it." if is_own else mask(text, [row["title"]])
    return row | {"text": text, "title": None, "evidence": [one | {"words": None} for one in row["evidence"]]}


def _cells(row: Report) -> list[str]:
    marks = [row["status"]] * (row["status"] in ("closed", "superseded", "retracted"))
    marks += [f"by {row['by'].removeprefix('model:')}"] * (row["by"] != "rules")
    about = f"{row['title']}: " if row["title"] and row["title"] not in row["text"] else ""
    lines = [
        about + shorten(row["text"], 700 if row["type"] == "summary" else 240) + f" ({', '.join(marks)})" * bool(marks)
    ]
    if evidence := row["evidence"]:
        words = evidence[-1]["words"]
        is_quoted = words and shorten(words, 40).rstrip("…") not in row["text"] and row["type"] not in _OF_MANY
        said = f": “{shorten(words, 100)}”" if is_quoted else ""
        lines.append(
            f"↳ {counted(len(evidence), 'record')}, {'the latest ' * (len(evidence) > 1)}on {evidence[-1]['day']}{said}"
        )
    return [row["handle"], "\n".join(lines)]


def show_item(events: EventStream, row: Report) -> None:
    events.say("block", f"{row['type'].capitalize()} {row['handle']}, {row['status']}")
    events.say("plain", row["text"])
    _evidence(events, row["evidence"])


def show_profile(events: EventStream, rows: Sequence[Report], command: str) -> None:
    if not rows:
        events.say("plain", f"Your profile is empty. A retro may propose lines, and {command} prefer TEXT states one.")
        return
    table(events, [[str(row["number"] or row["id"]), row["text"], row["status"]] for row in rows], private=True)
    waiting = "accept or reject NUMBER decides on a proposal; "
    how = waiting * any(row["status"] == "proposed" for row in rows)
    events.say("note", f"{command} {how}why NUMBER shows the evidence; delete NUMBER removes a line.")


def show_profile_evidence(events: EventStream, rows: Sequence[Report], latest: int | None = None) -> None:
    """Private, since a line may be only proposed, and its evidence from another env."""
    if not rows:
        events.say("plain", "Your profile is empty, so yat holds no view of how you learn.")
    for row in rows:
        number = f"{row['number']}. " if row["number"] else ""
        events.say("block", f"{number}{row['text']} ({row['status']})", private=True)
        shown = row["evidence"][-(latest or 0) :]
        rest = f" These are the latest; `yat profile why {row['number']}` lists all {len(row['evidence'])}."
        events.say("note", row["why"] + rest * (len(shown) < len(row["evidence"])))
        _evidence(events, shown)


def _evidence(events: EventStream, evidence: Sequence[Report]) -> None:
    for row in evidence:
        lines = [" · ".join(filter(None, (str(row["day"]), row["env"], f"record {row['record_id']}")))]
        lines += [f"  Asked: {shorten(row['question'], 150)}"] if row["question"] else []
        verdict = f" ({row['verdict']})" if row["verdict"] else ""
        lines += [f"  You: “{shorten(row['words'], 300)}”{verdict}"] if row["words"] else []
        lines += ["  You asked for the answer."] * (row["record_kind"] == "key_shown" and not row["words"])
        events.say("plain", "\n".join(lines), private=True)


def decided(row: Report) -> str:
    if row["status"] in ("accepted", "stated"):
        return f"In your profile, from your next lesson on: “{row['text']}”"
    return f"{row['status'].capitalize()}: “{row['text']}” It will not be proposed again."
