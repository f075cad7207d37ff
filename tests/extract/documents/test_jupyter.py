import json

from tests.support.documents import blocks_of, outline_of
from yat.extract.readers import extract


def read(folder, *cells):
    path = folder / "book.ipynb"
    path.write_text(json.dumps({"nbformat": 4, "cells": cells}))
    return extract(path)


def test_cells_and_saved_text_outputs_are_read_and_nothing_is_run(tmp_path):
    code = f"# no heading\nopen({str(tmp_path / 'ran')!r}, 'w')"
    outputs = [
        {"output_type": "stream", "text": ["10%\r100%\n", "\x1b[32mdone\x1b[0m\n"]},
        {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo=", "text/plain": ["<Figure>"]}},
        {"output_type": "execute_result", "data": {"text/plain": ["[1,\n", " 2]"], "text/html": "<b>1</b>"}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'bee'", "traceback": ["\x1b[31m---"]},
    ]
    document = read(
        tmp_path,
        {"cell_type": "markdown", "source": ["# Bees\n", "See ![a hive](data:image/png;base64,iVBORw0KGgo=)."]},
        {"cell_type": "code", "source": code, "outputs": outputs},
        {"cell_type": "markdown", "source": "<h2>Wasps</h2>"},
    )
    assert blocks_of(document)[1:-1] == [
        ("prose", "See a hive."),
        ("code", code),
        ("code", "100%\ndone"),
        ("code", "[1,\n 2]"),
        ("code", "KeyError: 'bee'"),
    ]
    assert outline_of(document) == [(1, "Bees", 1), (2, "Wasps", 2)]
    assert not (tmp_path / "ran").exists()


def test_a_long_log_is_cut_short(tmp_path):
    cell = {"cell_type": "code", "source": "train()", "outputs": [{"text": "epoch\n" * 5000}]}
    assert blocks_of(read(tmp_path, cell))[1] == ("code", "epoch\n" * 40 + "…")
