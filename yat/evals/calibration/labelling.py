"""For `yat evals label`: lists the replies that a person has yet to label, and saves each label."""

import os
from pathlib import Path

from yat.evals.calibration.mrbench import read_replies
from yat.evals.input_files import JudgeLabels, LabelledReply, read_rows
from yat.home.edited_files import read_text
from yat.home.paths import Home
from yat.study.quality.exchanges import past_exchanges

_BY = "a user, with yat evals label"


def replies_to_label(home: Home, source: Path | None, labels: Path) -> list[LabelledReply]:
    """From `source`, or else from the home's lessons, newest first. Those that `labels` holds are done."""
    has_rows = labels.exists() and read_text(labels).strip()
    labelled = read_rows(labels, LabelledReply) if has_rows else []
    done, ids = {row.exchange for row in labelled}, {row.id for row in labelled}
    if source:
        rows = read_replies(source)
    else:
        past = [{"id": record.id, **exchange.as_task()} for record, exchange in past_exchanges(home)]
        rows = [LabelledReply.model_validate(row) for row in reversed(past) if row["id"] not in ids]
    return list({row.exchange: row for row in rows if row.exchange not in done}.values())


def keep_labels(labels: Path, row: LabelledReply, marks: dict[str, int]) -> None:
    """Appends a person's marks to the file, and syncs it. Any labels that the row came with are dropped."""
    mine = row.model_copy(update={"labels": JudgeLabels.model_validate(marks), "labelled_by": _BY})
    is_open_ended = labels.exists() and labels.read_bytes()[-1:] not in (b"", b"\n")
    with labels.open("ab") as file:
        file.write(b"\n" * is_open_ended + mine.model_dump_json(exclude_defaults=True).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
