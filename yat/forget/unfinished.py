"""Keeps a file of what `yat forget` has decided to erase until it is done, so that a second run can finish."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, ValidationError
from pydantic_core import to_json

from yat.errors import YatError
from yat.forget.target import Target
from yat.home.paths import Home, write_whole
from yat.records.journal import sync_folder
from yat.records.kinds import Frozen
from yat.records.record import Record, parse_record

# In the file it is an object, as in the journal.
_KeptRecord = Annotated[
    Record,
    PlainValidator(lambda given: given if isinstance(given, Record) else parse_record(to_json(given))),
    PlainSerializer(Record._asdict),
]


class ErasureIntent(Frozen):
    """What is to be erased and rewritten. It holds none of the erased words."""

    target: Target
    erased: frozenset[str] = frozenset()
    lessons: frozenset[str] = frozenset()
    rewritten: dict[str, _KeptRecord] = {}  # noqa: RUF012
    bad_lines: frozenset[str] = frozenset()  # their hashes
    is_recorded: bool = False


def _path(home: Home, target: Target) -> Path:
    return home.root / f".forgetting-{sha256(target.command.encode()).hexdigest()[:12]}.json"


def unfinished(home: Home) -> dict[Target, ErasureIntent]:
    intents = []
    for path in sorted(home.root.glob(".forgetting-*.json")):
        try:
            intents.append(ErasureIntent.model_validate_json(path.read_bytes()))
        except (ValidationError, YatError):
            raise YatError(f"{path} is damaged. Delete it, and run that `yat forget` again.") from None
    return {intent.target: intent for intent in intents}


def keep_intent(home: Home, intent: ErasureIntent) -> None:
    write_whole(_path(home, intent.target), intent.model_dump_json().encode())
    sync_folder(home.root)


def drop_intent(home: Home, target: Target) -> None:
    _path(home, target).unlink(missing_ok=True)
