"""The profile, which all envs share. Only the learner's own decision puts a line in force."""

from yat.errors import YatError
from yat.records import kinds
from yat.records.journal import Journal
from yat.rules import profile
from yat.rules.progress import apply
from yat.study.desk import Desk
from yat.study.evidence import Evidence, Report

MAX_PREFERENCE_CHARS = 300
_SHOWN = ("stated", "accepted", "proposed")


class Profile:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._journal = Journal(desk.home.tracker, desk.clock, "profile")

    def lines(self, *, everything: bool = False) -> list[Report]:
        """Those that can be acted on are numbered, the stated ones first."""
        shared = self.desk.state.shared
        rows: list[Report] = [
            {"id": record, "text": text, "status": "stated", "why": "You said so.", "by": "learner", "cites": [record]}
            for record, text in shared.preferences.items()
        ]
        rows += [
            {"id": line.record, "status": line.status, "cites": list(line.cites)}
            | line.proposal.model_dump(include={"text", "why", "by"})
            for line in shared.lines.values()
        ]
        numbered = [row | {"number": n} for n, row in enumerate((r for r in rows if r["status"] in _SHOWN), start=1)]
        return numbered + [row | {"number": None} for row in rows if everything and row["status"] not in _SHOWN]

    def why(self, name: str = "") -> list[Report]:
        """One line with its evidence, or with no name each that is in force or proposed."""
        rows = [self._find(name)] if name else self.lines()
        evidence = Evidence(self.desk, (record for row in rows for record in row["cites"]))
        return [row | {"evidence": evidence.of(row["cites"])} for row in rows]

    def state(self, text: str) -> bool:
        """Returns whether it was new."""
        text = " ".join(text.split())
        if not text or len(text) > MAX_PREFERENCE_CHARS:
            raise YatError(
                f"A preference is a line of {MAX_PREFERENCE_CHARS} characters at most. More fits in tutor.md."
            )
        is_new = not profile.is_stated(text, self.desk.state.shared)
        if is_new:
            self._record(kinds.PreferenceStated(text=text))
        return is_new

    def accept(self, name: str) -> Report:
        """A line that was refused can still be accepted by its id, by a learner who has thought again."""
        row = self._find(name)
        return row if row["status"] in ("stated", "accepted") else self._decide(row, "accepted")

    def refuse(self, name: str) -> Report:
        """Rejects a proposal, or deletes a line that is in force."""
        row = self._find(name)
        if row["status"] == "stated":
            self._record(kinds.Retracted(), row["id"])
            del self.desk.state.shared.preferences[row["id"]]
            return row | {"status": "deleted", "number": None}
        if row["status"] not in _SHOWN:
            return row
        return self._decide(row, "rejected" if row["status"] == "proposed" else "deleted") | {"number": None}

    def _decide(self, row: Report, decision: kinds.Decision) -> Report:
        self._record(kinds.ProfileDecided(decision=decision), row["id"])
        return row | {"status": decision}

    def _record(self, data: kinds.Data, *cites: str) -> None:
        self.desk.home.create()  # a preference needs no env, so it may be the first thing in a home
        shared = self.desk.state.shared
        apply(shared, self._journal.append(data, cites=cites, after=shared.folded_to))

    def _find(self, name: str) -> Report:
        if row := next((r for r in self.lines(everything=True) if name in (str(r["number"] or ""), r["id"])), None):
            return row
        raise YatError("Give the number of a line. /profile lists them, as does `yat profile`.")
