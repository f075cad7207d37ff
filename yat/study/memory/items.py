"""Reports an env's memory for the learner to review or retract, and words it for a model's prompt."""

from dataclasses import replace
from itertools import accumulate

from yat.errors import YatError
from yat.records import kinds
from yat.rules.mastery.hidden_keys import hidden_terms
from yat.rules.memory.items import IN_FORCE, MemoryItem, facts_of, gaps_of, mnemonics_of, patterns, summary_of
from yat.study.memory.evidence import Evidence, Report
from yat.study.study import Study
from yat.text.cleaning import one_line
from yat.text.tokens import shorten

MAX_FACT_CHARS = 2000
_GAPS, _MNEMONICS = 3, 2  # the latest
_LINE_CHARS, _SUMMARY_CHARS, _ALL_CHARS = 100, 400, 850  # so that a first request stays under 12 KB


def _patterns(study: Study) -> list[MemoryItem]:
    return patterns(study.learner.state.envs, study.shared)


def report(study: Study, *, everything: bool = False) -> Report:
    """The env's memory, with evidence. Unless `everything`, without what is closed, superseded or retracted."""
    summary, gaps = summary_of(study.env.name, study.mastery), gaps_of(study.mastery)
    facts, habits = (
        [item for item in items if everything or item.status in IN_FORCE]
        for items in (facts_of(study.mastery), _patterns(study))
    )
    items = [*filter(None, [summary]), *gaps, *facts, *habits]
    evidence = Evidence(study.learner, (record for item in items for record in item.cites))
    hidden = hidden_terms(study.mastery, study.today)
    return {
        "hidden": {point: study.mastery[point].point.title for point in sorted(hidden)},
        "env": study.env.name,
        "title": study.env.spec.title,
        "simulated": study.shared.lessons.simulated,
        "summary": _row(study, summary, evidence) if summary else None,
        "gaps": [_row(study, item, evidence) for item in gaps],
        "facts": [_row(study, item, evidence) for item in facts],
        "patterns": [_row(study, item, evidence) for item in habits],
    }


def in_force(study: Study) -> list[MemoryItem]:
    """Without their evidence, which takes long to load for years of them."""
    summary = filter(None, [summary_of(study.env.name, study.mastery)])
    gaps = gaps_of(study.mastery)
    listed = {gap.id for gap in gaps}
    others = (item for item in (*facts_of(study.mastery), *_patterns(study)) if item.id not in listed)
    return [*summary, *(replace(gap, type="gap") for gap in gaps), *(one for one in others if one.status in IN_FORCE)]


def can_be_reworded(study: Study, name: str) -> bool:
    """Only what was noted from the learner's words can. The rest follows from their answers."""
    return name in study.progress.memory.facts


def reword(study: Study, name: str, text: str) -> None:
    """Retracts a fact, and remembers the learner's own words in its place."""
    item, text = _find(study, name), one_line(text)
    if not can_be_reworded(study, item.id):
        raise YatError("That follows from your answers, so it can be deleted but not reworded.")
    if not 0 < len(text) <= MAX_FACT_CHARS:
        raise YatError(f"Write it in 1 to {MAX_FACT_CHARS:,} characters.")
    fact = study.progress.memory.facts[item.id]
    said = study.record(kinds.LearnerSaid(text=text, sent=False))
    retract(study, item.id)
    study.record(kinds.FactNoted(type=fact.type, text=text, quote=text, by=kinds.LEARNER, point=fact.point), [said.id])


def why(study: Study, name: str) -> Report:
    item = _find(study, name)
    return _row(study, item, Evidence(study.learner, item.cites))


def retract(study: Study, name: str) -> Report:
    item = _find(study, name)
    if item.status != "retracted":
        # A summary is taken back for as long as nothing new has happened, whoever wrote it.
        name = f"summary/{study.env.name}/{study.progress.practice.seq}" if item.type == "summary" else item.id
        cites = () if item.type == "gap" else item.cites[:1]  # a gap is named by its point, and outlives any one record
        study.record(kinds.MemoryRetracted(item=name), cites, shared=item.type == "pattern")
    return _row(study, item, Evidence(study.learner, item.cites)) | {"status": "retracted"}


def for_the_model(study: Study) -> str:
    """The memory for a system prompt. It is this env's alone, but for the patterns, which name no subject."""
    mastery = study.mastery
    summary = summary_of(study.env.name, mastery)
    mnemonics = mnemonics_of(mastery)
    labelled = [
        *(("pattern", item) for item in _patterns(study) if item.status == "active"),
        *(("gap", item) for item in gaps_of(mastery)[:_GAPS]),
        *(("mnemonic", item) for item in mnemonics[-_MNEMONICS:]),
    ]
    lines = [f"summary: {shorten(summary.text, _SUMMARY_CHARS)}"] if summary else []
    lines += [f"{label}: {shorten(item.text, _LINE_CHARS)}" for label, item in labelled]
    sizes = accumulate(len(line) + 1 for line in lines)
    return "\n".join(line for line, size in zip(lines, sizes, strict=True) if size <= _ALL_CHARS)


def _find(study: Study, name: str) -> MemoryItem:
    summary = summary_of(study.env.name, study.mastery)
    if summary and name == "summary":
        return summary
    items = (*facts_of(study.mastery), *gaps_of(study.mastery), *_patterns(study), *filter(None, [summary]))
    if found := next((item for item in items if name in (item.id, item.handle)), None):
        return found
    raise YatError(f"{study.env.name} remembers nothing called {name!r}. `yat memory all` lists each item's name.")


def _row(study: Study, item: MemoryItem, evidence: Evidence) -> Report:
    return row_of(study, item) | {"evidence": evidence.of(item.cites)}


def row_of(study: Study, item: MemoryItem) -> Report:
    fields = {name: getattr(item, name) for name in ("id", "handle", "type", "text", "status", "point", "by")}
    fields["title"] = study.mastery[item.point].point.title if item.point else None
    return fields | {"superseded_by": item.superseded_by, "cites": list(item.cites)}
