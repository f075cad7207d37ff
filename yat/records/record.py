"""The Record type, which wraps the data of every kind with its id, time, env and citations, and its parser."""

from datetime import MAXYEAR, MINYEAR, UTC, date, datetime
from typing import Any

from pydantic import AwareDatetime, Field, SerializeAsAny, ValidationError, ValidationInfo, field_validator

from yat.errors import YatError
from yat.records.kinds import KINDS, Actor, Data, Frozen

VERSION = 1


class Record(Frozen):
    v: int = Field(ge=1)
    id: str = Field(min_length=1)
    kind: str
    actor: Actor
    at: AwareDatetime
    day: date
    env: str | None
    lesson: str | None
    cites: tuple[str, ...]
    data: SerializeAsAny[Data]

    @field_validator("v")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version > VERSION:
            raise ValueError(f"format {version} comes from a newer yat; upgrade to read it")
        return version

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"{kind!r} is unknown; a newer yat may have written it")
        return kind

    @field_validator("at")
    @classmethod
    def _in_utc(cls, at: datetime) -> datetime:
        if not MINYEAR < at.year < MAXYEAR:
            raise ValueError("the year is out of range")
        return at.astimezone(UTC)

    @field_validator("data", mode="before")
    @classmethod
    def _of_its_kind(cls, data: Any, info: ValidationInfo) -> Any:
        return KINDS[kind].__pydantic_validator__.validate_python(data) if (kind := info.data.get("kind")) else data

    @property
    def order(self) -> tuple[datetime, str]:
        """Records are folded in this order."""
        return self.at, self.id


def parse_record(line: bytes | str) -> Record:
    try:
        record: Record = Record.__pydantic_validator__.validate_json(line)  # the methods' wrappers add a tenth
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise YatError(f"{key}: {cause}" if key else cause) from None
    return record
