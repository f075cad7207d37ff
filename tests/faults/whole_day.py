"""A learner's day, by the real commands. It prints how many it ran. The soak adds the slow ones."""

import shlex
import subprocess
import sys
from pathlib import Path

import httpx2
from selectolax.lexbor import LexborHTMLParser

from tests.faults.scale import IS_SOAK
from tests.support.books import COLONY, NOTES
from tests.support.learner import YAT
from tests.support.web import Server

_PAGE = """<html><head><link rel="stylesheet" href="http://127.0.0.1:9/a.css"></head><body><h1>Wax</h1>
<img src="http://127.0.0.1:9/comb.png"><p>Workers make <a href="http://127.0.0.1:9">wax</a> in glands.</p>"""
_DAY = """
add {textbook} {folder}/wax.html
lookup propolis
page hive:p6
mastery
run nightly
sql 'FROM points'
doctor
export {folder}/yat.zip"""
_LONG_DAY = """
today
quote notes:s2 drone
read hive
notebook compile
memory
stats
usage
lint
anki export {folder}/cards.apkg
export --parquet {folder}/tables
run retro
run evals
run due
import {folder}/yat.zip --home {folder}/copy
forget source wax --yes"""


def yat(*arguments, typed=()):
    lines = "".join(f"{line}\n" for line in typed)
    done = subprocess.run([YAT, *arguments], input=lines, capture_output=True, text=True, check=False)
    assert done.returncode == 0, (arguments, done.stdout, done.stderr)


def draw_pages(server):
    """All that links lead to from Today, with their pictures, and without a browser's own traffic."""
    waiting, found = ["./"], {"./"}
    with httpx2.Client(base_url=server.url, timeout=120, follow_redirects=True) as client:
        while waiting:
            answer = client.get(waiting.pop()).raise_for_status()
            if answer.headers["content-type"].startswith("text/html"):
                nodes = LexborHTMLParser(answer.text).css("a[href], image[href]")
                linked = {node.attributes["href"].partition("#")[0] for node in nodes} - found
                found |= linked
                waiting += linked
    assert len(found) > 20


def main(folder, textbook):
    (folder / "notes.md").write_text(NOTES)
    (folder / "wax.html").write_text(_PAGE)
    yat(
        "start",
        folder / "notes.md",
        typed=[*COLONY, "/hint", "wasp", "", "what is a swarm?", "/quiz", "/stop", "/wrap"],
    )
    commands = (_DAY + _LONG_DAY * IS_SOAK).strip().splitlines()
    for command in commands:
        yat(*(word.format(folder=folder, textbook=textbook) for word in shlex.split(command)))
    server = Server()
    try:
        draw_pages(server)
    finally:
        server.stop()
    print(len(commands) + 2)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
