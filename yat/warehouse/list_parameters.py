"""Passes many strings to a query as one parameter. DuckDB takes JSON far sooner than a Python list."""

import json
from collections.abc import Iterable

ONE_OF = "IN (SELECT unnest(?::JSON::VARCHAR[]))"


def listed(values: Iterable[str]) -> str:
    return json.dumps(list(values))
