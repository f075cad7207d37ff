"""The Record type, which wraps the data of every kind with its id, time, env and citations, and its parser."""

from collections.abc import Callable
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime
from typing import Any, NamedTuple, get_args

from pydantic_core import SchemaValidator, ValidationError, to_json
from pydantic_core import core_schema as schema

from yat.errors import YatError
from yat.records.kinds import KINDS, Actor, Data

VERSION = 1


class Record(NamedTuple):
    """A tuple, since a replay reads its fields six times as fast as a model's. `new_record` checks them."""

    v: int
    id: str
    kind: str
    actor: Actor
    at: datetime  # in UTC
    day: date
    env: str | None
    lesson: str | None
    cites: tuple[str, ...]
    data: Data

    @property
    def order(self) -> tuple[datetime, str]:
        """Records are folded in this order."""
        return self.at, self.id

    def as_line(self) -> bytes:
        """As the journal holds it, without the line's end."""
        return to_json(self._asdict())


_FIELDS: dict[str, schema.CoreSchema] = {  # in the order of Record's
    "v": schema.int_schema(ge=1, le=VERSION),
    "id": schema.str_schema(min_length=1),
    "kind": schema.literal_schema(list(KINDS)),
    "actor": schema.literal_schema(list(get_args(Actor))),
    "at": schema.datetime_schema(tz_constraint="aware"),
    "day": schema.date_schema(),
    "env": schema.nullable_schema(schema.str_schema()),
    "lesson": schema.nullable_schema(schema.str_schema()),
    "cites": schema.tuple_variable_schema(schema.str_schema()),
    "data": schema.any_schema(),
}
_ENVELOPE = SchemaValidator(schema.typed_dict_schema({key: schema.typed_dict_field(of) for key, of in _FIELDS.items()}))


def parse_record(line: bytes | str) -> Record:
    """Raises YatError with the reason if the line is no record."""
    return _checked(_ENVELOPE.validate_json, line)


def new_record(**fields: Any) -> Record:
    return _checked(_ENVELOPE.validate_python, fields)


def _checked(read: Callable[[Any], dict[str, Any]], given: object) -> Record:
    try:
        fields = read(given)
    except ValidationError as error:
        raise YatError(_reason(error)) from None
    if not MINYEAR < fields["at"].year < MAXYEAR:
        raise YatError("at: the year is out of range")
    fields["at"] = fields["at"].astimezone(UTC)
    try:
        fields["data"] = KINDS[fields["kind"]].__pydantic_validator__.validate_python(fields["data"])
    except ValidationError as error:
        raise YatError(_reason(error, "data")) from None
    return tuple.__new__(Record, fields.values())


def _reason(error: ValidationError, *within: str) -> str:
    details: Any = error.errors()[:1]
    (first,) = ValidationError.from_exception_data("", details, input_type="json").errors()  # "array", not "tuple"
    key, given, cause = ".".join(map(str, (*within, *first["loc"]))), first["input"], first["msg"]
    match key, first["type"], given:
        case "v", "less_than_equal", _:
            cause = f"format {given} comes from a newer yat; upgrade to read it"
        case "kind", "literal_error", str():
            cause = f"{given!r} is unknown; a newer yat may have written it"
        case "kind", "literal_error", _:
            cause = "Input should be a valid string"
    return f"{key}: {cause}" if key else cause
