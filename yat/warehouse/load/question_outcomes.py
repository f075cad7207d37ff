"""Keeps `question_outcomes`: how each question ended, and why. Only new questions are gone through."""

import json
from collections.abc import Sequence

import polars as pl

from yat.rules.mastery.mastery_map import MasteryMap
from yat.rules.retro.causes import SettledQuestion, endings
from yat.warehouse.connection import Connection
from yat.warehouse.load.bulk_insert import TEXT, TEXTS, frame_of, insert

_SETTLED = dict.fromkeys(SettledQuestion._fields, TEXT) | {"day": pl.Date(), "seq": pl.Int32(), "keys": TEXTS}
_OUTCOMES = {"record_id": TEXT, "env": TEXT, "day": pl.Date(), "point": TEXT, "cause": TEXT}


def store_settled(connection: Connection, env: str, settled: Sequence[SettledQuestion], *, is_replay: bool) -> None:
    if is_replay:
        for table in ("internal.settled", "internal.explained"):
            connection.execute(f"DELETE FROM {table} WHERE env = ?", [env])
    ((count,),) = connection.execute("SELECT count(*) FROM internal.settled WHERE env = ?", [env]).fetchall()
    frame = frame_of(settled, _SETTLED).with_row_index("place", count).with_columns(env=pl.lit(env))
    insert(connection, "internal.settled", frame)


def update(connection: Connection, env: str, mastery: MasteryMap) -> None:
    """Adds a row for each newly settled question of the env.

    All its rows are made again if the map changes which ids stand for one point, or if a day turns out to be misdated.
    """
    misdated = [(day.seq, str(day.counted)) for day in mastery.progress.practice.days if day.counted != day.written]
    aliases = json.dumps([sorted(mastery.aliases()), misdated])
    query = "SELECT coalesce(max(places), 0) FROM internal.explained WHERE env = ? AND aliases = ?"
    ((done,),) = connection.execute(query, [env, aliases]).fetchall()
    if not done:
        connection.execute("DELETE FROM question_outcomes WHERE env = ?", [env])
    query = (
        f"SELECT {', '.join(SettledQuestion._fields)} FROM internal.settled WHERE env = ? AND place >= ? ORDER BY place"
    )
    settled = [SettledQuestion(*row) for row in connection.execute(query, [env, done]).fetchall()]
    if not settled:
        return
    query = "SELECT point, keys FROM internal.settled WHERE env = ? AND place < ? GROUP BY ALL ORDER BY max(place)"
    found = endings(mastery, settled, connection.execute(query, [env, done]).fetchall())
    rows = [(one.record, env, one.day, one.point and ending.point, ending.cause) for one, ending in found]
    insert(connection, "question_outcomes", frame_of(rows, _OUTCOMES))
    connection.execute("DELETE FROM internal.explained WHERE env = ?", [env])
    connection.execute("INSERT INTO internal.explained VALUES (?, ?, ?)", [env, done + len(settled), aliases])
