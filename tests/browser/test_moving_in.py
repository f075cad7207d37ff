"""A folder and a web page are added by typing where they are."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

WAX = "# Wax\n\nA *cell* is a six-sided room of wax in which one larva grows up.\n"
PAGE = "<title>Swarms</title><nav><a href='/'>Home</a></nav><main><h1>Swarms</h1><p>{}</p></main>".format(
    "A swarm is a cloud of bees that leaves with the old queen to found a new colony. " * 4
)


def add(tab, place):
    tab.open("subjects/bees/library")
    tab.main.get_by_label("Or a web address").fill(place)
    tab.press("Add")


def test_a_folder_is_linked_read_again_and_unlinked(learner, open_tab):
    note = learner.write("vault/wax.md", WAX)
    learner.write("vault/smoke.md", "Smoke calms a colony.")
    tab = open_tab()
    add(tab, "vault")
    tab.sees("the whole path of a folder")
    add(tab, f'"{note.parent}"')
    tab.sees("stays linked")
    note.unlink()
    tab.open("subjects/bees/library")
    tab.press("Read its changes now")
    tab.sees("wax is gone from your folder")
    tab.open("subjects/bees/library")
    tab.press("Stop following it")
    tab.lacks("Linked folder")
    assert learner.sql("SELECT stem FROM sources") == [("smoke",)]


def test_a_web_page_is_kept_with_its_date(learner, open_tab):
    site = learner.write("site/swarms.html", PAGE).parent
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        add(tab := open_tab(), f"http://127.0.0.1:{server.server_port}/swarms.html")
        tab.sees("Added “Swarms”")
        server.shutdown()
    tab.open("subjects/bees/library")
    tab.sees("as of 2027-03-01")
