"""Writes a proposal: a patch for the harness in use, and a page on which a person can judge it."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from yat.home.harness.prompts import copy_harness, harness_folder, own_harness
from yat.home.paths import Home, bundled, is_checkout
from yat.records.kinds import Frozen, QuestionAsked
from yat.records.record import Record
from yat.retro.files import write
from yat.rules.guard.key_masking import masked
from yat.rules.retro.improvement_queue import QueueItem
from yat.rules.retro.patches import Edit, edited, patch_of
from yat.rules.retro.report_page import as_text

# Besides the guardrails themselves: the file that ranks them, and the one that follows a blocked reply.
_GUARDING = ("guardrails/", "system-prompt/system.md", "system-prompt/repair.md")
_PROSE_CHARS = 2000


class LintFault(NamedTuple):
    file: str
    line: int
    severity: str
    message: str


Linter = Callable[[Path, bool], list[LintFault]]  # takes a harness, and whether it is a learner's own


class Reflection(Frozen):
    title: str
    why: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Proposal:
    item: QueueItem
    evidence: Sequence[Record]
    reflection: Reflection


def write_proposal(home: Home, page: Path, proposal: Proposal, files: Mapping[str, str], lint: Linter) -> None:
    """`files` are the texts that the edits were made to. The patch goes beside the page."""
    reflection, ids = proposal.reflection, [record.id for record in proposal.evidence]
    parts = [f"# {as_text(reflection.title)}"]
    after = edited(files, reflection.edits)
    if guarded := [f"`{file}`" for file in after if file.startswith(_GUARDING)]:
        parts.append(f"**This touches a guardrail** ({', '.join(guarded)}). Check that it weakens no rule.")
    # The model read the questions with their keys, and those questions will be asked again.
    keys = [key for r in proposal.evidence if isinstance(r.data, QuestionAsked) for key in r.data.question.keys]
    why = as_text(masked(reflection.why, keys), _PROSE_CHARS)
    parts += ["A model drafted this, and nothing has been changed.", "## Why", why]
    parts += ["## Evidence", f"Item {proposal.item.id} of the queue: {proposal.item.text}"]
    parts.append("\n".join(f"- `{r.id}` {r.day} {r.kind}" for r in proposal.evidence) or "It cites no record.")
    if after:
        before = {file: files[file] for file in after if (harness_folder() / file).is_file()}
        diff, patch = patch_of(before, after, "harness/" * _is_for_checkout()), page.with_suffix(".patch")
        parts += ["## Patch", _fenced(diff, "diff"), "## Lint", *_lint_result(after, lint)]
        parts += ["## To apply it", *_steps(home, patch)]
        # Git skips what stands above the diff. With these ids, `yat forget` finds a patch that has lost its page.
        write(patch, f"Evidence: {' '.join(ids) or 'none'}\n\n{diff}")
    else:
        parts += ["## Patch", "None: the reflector found nothing in the harness to change."]
    write(page, "\n\n".join(parts) + "\n")


def _is_for_checkout() -> bool:
    return is_checkout() and not own_harness()


def _lint_result(after: Mapping[str, str], lint: Linter) -> Iterator[str]:
    is_own = own_harness() is not None
    with TemporaryDirectory() as scratch:
        copy = copy_harness(Path(scratch, "harness"))
        known = {(fault.file, fault.message) for fault in lint(copy, is_own)}
        for file, text in after.items():
            write(copy / file, text)
        faults = lint(copy, is_own)
    new = [fault for fault in faults if (fault.file, fault.message) not in known]
    if not faults:
        yield "`yat lint` on a patched copy: no problems."
        return
    yield f"`yat lint` on a patched copy: {len(new)} new, and {len(faults) - len(new)} that it had before."
    if any(fault.severity == "error" for fault in new):
        yield "**The patch brings an error.** Fix that before you keep it."
    yield _fenced("".join(f"{f.file}:{f.line}: {f.severity}: {f.message}\n" for f in faults), "text")


def _steps(home: Home, patch: Path) -> Iterator[str]:
    file, own = shlex.quote(str(patch)), shlex.quote(str(home.harness))
    lint = f"yat --home {shlex.quote(str(home.root))} lint"
    if _is_for_checkout():
        yield "In your checkout of yat:"
        yield _fenced(f"cd {shlex.quote(str(bundled()))}\ngit apply {file}\n{lint}\n", "sh")
        yield f"In a harness of your own, from `yat harness init`: `git apply -p2 {file}` in `{own}`."
    else:
        init = f"yat --home {shlex.quote(str(home.root))} harness init\n" * (not own_harness())
        yield "In your own harness:"
        yield _fenced(f"{init}cd {own}\ngit apply {file}\n{lint}\n", "sh")
        yield f"At the top of a checkout of yat: `git apply --directory=harness {file}`."
    yield "Read `git diff`, and commit it to keep it. To decline it, delete this page and its patch."


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}{fence}"
