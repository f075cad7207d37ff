"""Lists, states, accepts and deletes the lines of the profile, which all envs share. Only the learner decides."""

from yat.errors import YatError
from yat.records import kinds
from yat.records.journal import Journal
from yat.rules.fold import apply
from yat.rules.memory import profile
from yat.rules.memory.preferences import says_all_of
from yat.study.learner import Learner
from yat.study.memory.evidence import Evidence, Report
from yat.warehouse.unpublished_records import records_with

MAX_PREFERENCE_CHARS = 300
_IN_FORCE = ("stated", "accepted")
_SHOWN = (*_IN_FORCE, "proposed")


class Profile:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self._journal = Journal(learner.home.tracker, learner.clock, "profile")

    def lines(self, *, everything: bool = False) -> list[Report]:
        """The profile's lines. Each that can be acted on has a number, which never comes to mean another line."""
        shared = self.learner.state.shared
        rows: list[Report] = [
            {"id": record, "text": text, "status": "stated", "why": "You said so.", "by": "learner", "cites": [record]}
            for record, text in shared.profile.preferences.items()
        ]
        rows += [
            {"id": line.record, "status": line.status, "cites": list(line.cites)}
            | line.proposal.model_dump(include={"text", "why", "by"})
            for line in shared.profile.lines.values()
        ]
        numbers = self._numbers() if rows else {}
        numbered = [row | {"number": numbers.get(row["id"])} for row in rows if row["status"] in _SHOWN]
        return sorted(numbered, key=lambda row: row["number"] or 0) + [
            row | {"number": None} for row in rows if everything and row["status"] not in _SHOWN
        ]

    def why(self, name: str = "") -> list[Report]:
        """One line with its evidence, or with no name each that is in force or proposed."""
        rows = [self._find(name)] if name else self.lines()
        evidence = Evidence(self.learner, (record for row in rows for record in row["cites"]))
        return [row | {"evidence": evidence.of(row["cites"])} for row in rows]

    def state(self, text: str) -> bool:
        """Saves a preference, in place of any that says the same with less detail. Returns whether it was new."""
        _need_one_line(text := " ".join(text.split()))
        lines = self.learner.state.shared.profile
        is_new = not profile.is_stated(text, lines)
        if is_new:
            lesser = [name for name, line in lines.preferences.items() if says_all_of(text, line)]
            self._record(kinds.PreferenceStated(text=text))
            for name in lesser:
                self._retract(name)
        return is_new

    def reword(self, name: str, text: str) -> None:
        """The learner's words take the line's place."""
        row = self._find(name)
        _need_one_line(text)
        if text.split() != row["text"].split():
            self.delete(name)
            self.state(text)

    def accept(self, name: str, seen: str | None = None) -> Report:
        """Puts a line in force. `seen` is its status on screen. A refused line can be accepted, but only by its id."""
        row = self._find(name)
        if row["status"] in _IN_FORCE:
            return row
        if seen and row["status"] != seen:
            raise YatError(f"That line has been {row['status']} since you saw it, so it stays out: “{row['text']}”")
        return self._decide(row, "accepted")

    def reject(self, name: str) -> Report:
        """Rejects a proposal. A line in force is left alone, since the learner cannot have seen that it is."""
        row = self._find(name)
        if row["status"] in _IN_FORCE:
            raise YatError(
                f"That line is no proposal: you have {row['status']} it, so it stays. “{row['text']}” "
                f"`yat profile delete {row['number']}` removes it."
            )
        return self.delete(name)

    def delete(self, name: str) -> Report:
        row = self._find(name)
        if row["status"] == "stated":
            self._retract(row["id"])
            return row | {"status": "deleted", "number": None}
        if row["status"] not in _SHOWN:
            return row
        return self._decide(row, "rejected" if row["status"] == "proposed" else "deleted") | {"number": None}

    def _retract(self, preference: str) -> None:
        self._record(kinds.Retracted(), preference)
        del self.learner.state.shared.profile.preferences[preference]

    def _numbers(self) -> dict[str, int]:
        """By the order in which the lines were made. The fold has lost those that were retracted."""
        made = (kinds.PreferenceStated.kind, kinds.ProfileProposed.kind)
        with self.learner.warehouse.read() as connection:
            records = records_with(connection, self.learner.read_tail(connection), "kind", made)
        return {record.id: number for number, record in enumerate(records, start=1)}

    def _decide(self, row: Report, decision: kinds.Decision) -> Report:
        self._record(kinds.ProfileDecided(decision=decision), row["id"])
        return row | {"status": decision}

    def _record(self, data: kinds.Data, *cites: str) -> None:
        self.learner.home.create()  # a preference needs no env, so it may be the first thing in a home
        shared = self.learner.state.shared
        apply(shared, self._journal.append(data, cites=cites, after=shared.folded_to))

    def _find(self, name: str) -> Report:
        if row := next((r for r in self.lines(everything=True) if name in (str(r["number"] or ""), r["id"])), None):
            return row
        if name in map(str, self._numbers().values()):
            raise YatError(f"Line {name} has been rejected or deleted. `yat profile all` lists such lines.")
        if name in self._numbers():
            raise YatError("That line has been deleted already.")
        raise YatError("Give the number of a line. /profile lists them, as does `yat profile`.")


def _need_one_line(text: str) -> None:
    if not 0 < len(" ".join(text.split())) <= MAX_PREFERENCE_CHARS:
        raise YatError(f"A preference is a line of {MAX_PREFERENCE_CHARS} characters at most. More fits in tutor.md.")
