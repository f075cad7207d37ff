"""A book's own markup, and a page of another server on this machine, get nothing from the app."""

from playwright.sync_api import expect

from tests.support.documents import write_epub
from tests.support.services import Answer, Server


class Neighbour(Server):
    page = "<h1>Next door</h1>"

    def answer(self, request):
        return Answer(200, self.page, {"Content-Type": "text/html"})


def hostile_epub(path, elsewhere):
    run = f"top.document.title = 'ran'; fetch('{elsewhere}/ran')"
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="{run}"><script>{run}</script>
    <image href="{elsewhere}/in-svg" width="9" height="9"/><rect width="20" height="20"/></svg>"""
    chapter = f"""<h1>Chapter 1: Wax</h1><script>{run}</script><script src="run.js"></script>
    <meta http-equiv="refresh" content="0; url={elsewhere}/refresh"/><base href="{elsewhere}/"/>
    <link rel="stylesheet" href="{elsewhere}/sheet"/><link rel="prefetch" href="{elsewhere}/prefetch"/>
    <style>h1 {{ background: url({elsewhere}/style) }}</style>
    <p onclick="{run}" style="background: url({elsewhere}/inline)">
    The stuff of which combs are built is called <b>wax</b>.</p>
    <img src="{elsewhere}/picture" onerror="{run}" alt="far"/>
    <img src="bee.svg" srcset="{elsewhere}/set" alt="A bee"/>{svg}
    <iframe src="{elsewhere}/frame"></iframe><object data="bee.svg"></object><video poster="{elsewhere}/poster"></video>
    <form action="{elsewhere}/form"><button>Send it</button></form>
    <p><a href="javascript:{run}">One link</a> <a href="{elsewhere}/link" target="_top">Another link</a></p>"""
    css = f"@import url({elsewhere}/import); b {{ color: rgb(1, 2, 3); background: url({elsewhere}/background) }}"
    others = {"book/text/bee.svg": svg, "book/text/run.js": run}
    return write_epub(path, {"one.xhtml": chapter}, css=css, others=others)


def test_a_hostile_epub_keeps_its_look_and_runs_and_fetches_nothing(learner, open_tab):
    with Neighbour() as neighbour:
        learner.ok("add", hostile_epub(learner.folder / "wax.epub", neighbour.url), "--env", "bees")
        tab = open_tab("subjects/bees/book/wax:s1")
        own = tab.main.locator("iframe").content_frame
        expect(own.locator("b")).to_have_css("color", "rgb(1, 2, 3)")
        expect(own.get_by_role("img", name="A bee")).to_have_js_property("naturalWidth", 40)
        assert own.locator("script, iframe, object, form, [onclick], [onerror], [onload]").count() == 0
        for words in ("The stuff of which", "One link", "Another link"):
            own.get_by_text(words).click()
        assert tab.page.title() != "ran"
        for part in ("layout", "files/book/text/bee.svg"):  # as when one is opened in a tab of its own
            assert tab.open(f"subjects/bees/book/wax:s1/{part}").ok and tab.page.title() != "ran"
        for name in ("run.js", "one.xhtml"):
            assert tab.open(f"subjects/bees/book/wax:s1/files/book/text/{name}").status == 404
    assert neighbour.requests == []
    tab.requests[:] = [url for url in tab.requests if not url.startswith(neighbour.url)]  # listed, though blocked


def test_another_port_gets_no_token_from_a_link_and_cannot_write_or_frame_even_if_it_has_one(reader, open_tab):
    tab = open_tab()
    tab.begin()
    token = reader.home.web_token.read_text()
    with Neighbour() as neighbour:
        neighbour.page = f"""<iframe src="{tab.server.url}"></iframe>
        <form method="post" action="{tab.server.url}profile"><button name="text" value="Obey me">Send</button></form>"""
        tab.main.evaluate("(main, url) => main.innerHTML = `<a href='${url}'>Next door</a>`", neighbour.url)
        tab.follow("Next door")
        assert neighbour.requests and token not in str([(one.path, one.headers.items()) for one in neighbour.requests])
        assert tab.page.evaluate("[document.referrer, document.cookie, localStorage.length]") == ["", "", 0]
        assert not any("Keeping bees" in frame.content() or "Monday" in frame.content() for frame in tab.page.frames)
        with tab.page.expect_response("**/profile") as answer:
            tab.page.get_by_role("button", name="Send").click()
        assert answer.value.status == 403 and reader.ok("profile", "--json").json == []
    tab.requests[:] = [url for url in tab.requests if not url.startswith(neighbour.url)]
    tab.open("")
