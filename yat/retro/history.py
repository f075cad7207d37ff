"""Reads a whole history, for the retro and `yat stats`: the warehouse's records, and those written since."""

from yat.errors import YatError
from yat.home.env.env_file import env_names, load_env
from yat.home.env.point_map import PointMap, load_map
from yat.home.paths import Home
from yat.records.record import Record
from yat.rules.cards.points import with_cards
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library
from yat.warehouse.unpublished_records import SHARED, every_record, read_tail


def all_records(home: Home) -> list[Record]:
    """The records of every env and of none, retracted ones too, in the order of the fold."""
    with Warehouse(home.warehouse).read() as connection:
        tail = read_tail(connection, home.tracker)
        stored = connection.execute("SELECT DISTINCT env FROM records").fetchall() if connection else []
        scopes = {env or SHARED for (env,) in stored} | tail.by_scope().keys()
        records = [record for scope in scopes for record in every_record(connection, tail, scope)]
    return sorted(records, key=lambda record: record.order)


def maps_in(home: Home, problems: list[str]) -> dict[str, PointMap]:
    """Each env's map, by name. An env that does not load is left out, and named in `problems`."""
    maps = {}
    for name in env_names(home):
        try:
            cards = Library(name, Warehouse(home.warehouse).read).card_points()
            maps[name] = with_cards(load_map(load_env(home, name)), cards)
        except YatError as error:
            problems += [str(error)] * (str(error) not in problems)
    return maps
