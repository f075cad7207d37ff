"""Every name here leads to a server of the test's own on loopback, or nowhere."""

import gzip
import ssl
import zipfile
from datetime import UTC, datetime, timedelta
from io import BytesIO
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.documents import blocks_of
from tests.support.services import Answer, Server
from yat.connectors.http.routes import Network, is_public
from yat.errors import YatError
from yat.extract.readers import extract
from yat.sources.links.fetching import fetch_source

HERE = ip_address("127.0.0.1")
TEXT = "<h1>Bees</h1><p>A drone is a male bee that has no sting.</p>"


def page(markup=TEXT, content_type="text/html", **headers):
    return Answer(200, markup, {"Content-Type": content_type} | headers)


def redirect(url, **headers):
    return Answer(302, "", {"Location": url} | headers)


class Names:
    """Gives each look-up of a name its next kind. Both kinds are this machine, so a broken guard reaches only it."""

    def __init__(self, **kinds):
        self.kinds, self.asked, self._public = {name: kind.split() for name, kind in kinds.items()}, [], []
        self.network = Network(self._addresses_of, lambda address: any(address is one for one in self._public))

    def _addresses_of(self, host):
        self.asked.append(host)
        kinds = self.kinds.get(host.removesuffix(".test"), ["private"] if host == str(HERE) else [])
        address = ip_address(str(HERE))
        self._public += [address] * (kinds[:1] == ["public"])
        return [address] if kinds and kinds.pop(0) else []


@pytest.fixture
def site():
    with Server() as server:
        server.at = lambda name, path="/": server.url.replace("127.0.0.1", f"{name}.test") + path
        yield server


@pytest.fixture
def fetch(site, tmp_path):
    def fetch(*answers, url=None, names=None):
        site.script = list(answers)
        return fetch_source(url or f"{site.url}/bees", tmp_path / "fetched", (names or Names()).network)

    return fetch


def test_a_page_is_kept_as_its_article_and_nothing_else_is_fetched(fetch, site):
    fetched = fetch(
        page(rf"""<title>Sheet</title><script src="{site.url}/mathjax.js"></script><link rel=stylesheet href=a.css>
        <style>.parts {{list-style: lower-alpha}}</style><div id=header><a href="/">Dr Bee</a> Always busy</div>
        <div class=row><div class=content><h1>Hives</h1><p>A cell has area $a^2$, and costs $5 or $6.</p>
        <aside><p>Wax melts.</p></aside><img src="{site.url}/comb.png" alt="A comb"><iframe src="/ad"></iframe>
        <pre>  if a &lt; b:
    go()</pre><table><tr><th>Bee<th>Job<tr><td>queen<td></table>
        <ol start=3><li>Count them.<ol class=parts><li>Drones.</ol></ol>
        <div id=comments><h2>2 comments</h2><p class=comment-body>First!</p></div></div>
        <div class=sidebar><h2>About me</h2><p>I keep bees.</p></div></div>""")
    )
    assert (fetched.name, fetched.address, len(site.requests)) == ("bees.html", f"{site.url}/bees", 1)
    assert [text for _, text in blocks_of(extract(fetched.path))] == [
        "Hives",
        r"A cell has area $a^2$, and costs \$5 or \$6.",
        "Wax melts.",
        "[Figure: A comb]",
        "  if a < b:\n    go()",
        "| Bee | Job |\n| --- | --- |\n| queen |  |",
        "3. Count them.",
        "a. Drones.",
    ]
    assert "127.0.0.1" not in fetched.path.read_text()


def test_the_same_article_gives_the_same_bytes_whatever_the_site_puts_around_it(fetch):
    def copy(day, text="no sting"):
        markup = f"""<script nonce={day}>t={day}</script><body class=build-{day}><h1 id=h{day}>Bees</h1>
        {f"<div class=ad-slot>Buy {day}</div>" * day}<p class=css-{day}>A <a href="/drone?s={day}">drone</a> is a bee
        with {text}.</p><!-- {day} --><p class=last-updated>Day {day}</p><input type=hidden value={day}>"""
        return fetch(page(markup)).path.read_bytes()

    assert copy(0) == copy(1) == copy(2) != copy(2, "a sting")


@pytest.mark.parametrize(
    ("word", "encoding", "header", "meta"),
    [
        ("“café”", "cp1252", "; charset=ISO-8859-1", ""),
        ("пчела", "koi8-r", "; charset=koi8-r", '<meta charset="windows-1252">'),
        ("蜜蜂", "shift_jis", "", '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">'),
        ("пчела", "cp1251", "; charset=nonsense", '<meta charset="windows-1251">'),
        ("café", "utf-8", "; charset=ISO-8859-1", ""),
        ("café", "utf-16", "", ""),
        ("café", "cp1252", "", ""),
    ],
)
def test_a_page_is_read_in_the_encoding_that_its_header_or_its_markup_names(fetch, word, encoding, header, meta):
    fetched = fetch(page(f"{meta}<p>We say {word} for it.".encode(encoding), f"text/html{header}"))
    assert extract(fetched.path).pages[0].text == f"We say {word} for it."


def archive(member):
    with zipfile.ZipFile(content := BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo(member), "x")
    return content.getvalue()


@pytest.mark.parametrize(
    ("path", "answer", "name"),
    [
        ("/notes.html", page(b"%PDF-1.7 x"), "notes.pdf"),
        ("/pdf/1706.03762", page(b"%PDF-1.7 x", "application/pdf"), "1706.03762.pdf"),
        ("/notes.pdf", page(), "notes.html"),
        ("/notes", page(f"<!DOCTYPE html>{TEXT}", ""), "notes.html"),
        ("/week%201", page(archive("word/document.xml"), "application/zip"), "week-1.docx"),
        ("/notes.md", page("# Bees", "text/plain"), "notes.md"),
        ("/view.php?id=3", page(f"<title>Bees: 1</title>{TEXT}"), "Bees-1.html"),
        ("/get", page(b"%PDF-1.7", **{"Content-Disposition": 'attachment; filename="../../con.exe"'}), "page-con.pdf"),
    ],
)
def test_a_format_is_known_by_the_content_and_not_by_the_address(fetch, site, tmp_path, path, answer, name):
    assert fetch(answer, url=site.url + path).path == tmp_path / "fetched" / name


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([Answer(404)], "not found"),
        ([Answer(401)], "needs a login"),
        ([redirect("/login"), page("<form>Name <input> Password <input type=password></form>")], "asks for a login"),
        ([page("<div id=root>Loading…</div><script src=app.js></script>")], "needs JavaScript"),
        ([page('<meta http-equiv=refresh content="0; url=/next">')], "only forwards"),
        ([page("<title>Page not found | Uni</title><h1>Oops</h1><p>Try the search.</p>")], "no such page"),
        ([page("<h1>Sorry, we can’t find that page</h1><h2>Popular</h2><p>Our courses.</p>")], "no such page"),
        ([page("<frameset><frame src=a></frameset>")], "frame"),
        ([page(b"\x89PNG\0", "image/png")], "image/png"),
        ([page("")], "empty"),
        ([redirect("/again")] * 12, "redirects without end"),
        ([redirect("ftp://127.0.0.1/notes")], "not http or https"),
        ([page(gzip.compress(b" " * 3_000_000), **{"Content-Encoding": "gzip"})], "limit of 1 MB"),
        ([Answer(200, "x", {"Content-Length": 10**12}, ending="drip")], "limit of 1 MB"),
        ([Answer(200, TEXT, ending="cut")], "could not be reached"),
    ],
)
def test_what_cannot_be_had_is_refused_with_its_cause(fetch, monkeypatch, tmp_path, answers, cause):
    monkeypatch.setattr("yat.connectors.http.download.MAX_BYTES", 1_000_000)
    with pytest.raises(YatError, match=cause):
        fetch(*answers)
    assert not (tmp_path / "fetched").exists()


def test_a_slow_drip_ends_at_the_time_limit(fetch, monkeypatch):
    monkeypatch.setattr("yat.connectors.http.download.SECONDS", 0.3)
    with pytest.raises(YatError, match=r"within 0\.3 s"):
        fetch(Answer(200, TEXT, ending="drip"))


@pytest.mark.parametrize(
    "url", ["file:///notes.md", "ftp://a.test/x", "http://", "http://a.test:99999/", "http://a b/"]
)
def test_only_a_sound_web_address_is_fetched(fetch, url):
    with pytest.raises(YatError, match="not an address"):
        fetch(url=url)


def test_a_password_or_a_token_is_sent_to_its_own_site_and_never_kept_or_shown(fetch, site):
    typed = site.url.replace("//", "//ann:hunter2@") + "/bees?week=2&access_token=hunter2#top"
    fetched = fetch(redirect(site.at("cdn")), page(), url=typed, names=Names(cdn="public"))
    assert fetched.address == f"{site.url}/bees?week=2"
    assert ["Authorization" in request.headers for request in site.requests] == [True, False]
    with pytest.raises(YatError) as refusal:
        fetch(Answer(401), url=typed)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("typed", ["public", "private"])
def test_no_site_leads_to_a_private_host_that_was_not_typed(fetch, site, typed):
    for target in (site.at("printer"), site.url):
        site.requests.clear()
        with pytest.raises(YatError, match="private address"):
            fetch(redirect(target), page(), url=site.at("blog"), names=Names(blog=typed, printer="private"))
        assert len(site.requests) == 1


def test_a_private_host_may_redirect_within_itself_but_not_to_another_port_or_by_way_of_a_public_one(fetch, site):
    assert fetch(redirect("/moved", **{"Set-Cookie": "seen=1"}), page()).name == "bees.html"
    assert site.requests[-1].headers["Cookie"] == "seen=1"
    with Server() as other, pytest.raises(YatError, match="private address"):
        fetch(redirect(other.url))
    with pytest.raises(YatError, match="private address"):
        fetch(redirect(site.at("blog")), redirect(site.url), page(), names=Names(blog="public"))
    assert not other.requests


def test_a_name_is_looked_up_once_and_the_connection_goes_where_it_pointed(fetch, site):
    names = Names(blog="public private")
    fetch(redirect("/moved"), page(), url=site.at("blog"), names=names)
    assert names.asked == ["blog.test"]
    assert site.requests[-1].headers["Host"].startswith("blog.test:")


def test_a_proxy_carries_public_requests_alone_and_is_given_only_checked_addresses(fetch, site, monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        fetch(page())
        assert not proxy.requests
        for target, cause in (("printer", "private address"), ("unknown", "was not found")):
            proxy.script = [redirect(site.at(target)), page()]
            with pytest.raises(YatError, match=cause):
                fetch(url=site.at("blog"), names=Names(printer="private"))
        assert len(proxy.requests) == 2


def test_addresses_of_a_machine_or_its_own_network_are_not_public_in_any_spelling():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 224.0.0.1 ::1 :: fe80::1 fd00::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert not any(is_public(ip_address(text)) for text in f"{private} {wrapped}".split())
    assert all(is_public(ip_address(text)) for text in ("11.1.2.3", "2a00::1", "64:ff9b::11.1.2.3"))


def test_a_certificate_must_be_trusted_and_be_for_the_name_that_was_typed(tmp_path, monkeypatch):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=a"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("blog.test")]), False)
    pem, file = serialization.Encoding.PEM, tmp_path / "site.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + certificate.sign(key, hashes.SHA256()).public_bytes(pem))
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    serving.load_cert_chain(file)
    monkeypatch.setattr("yat.connectors.http.site._certificates", lambda: trusting)
    server = Server()
    server._http.socket = serving.wrap_socket(server._http.socket, server_side=True)
    server.answer = lambda _: page()

    def fetch(name):
        url = server.url.replace("http://127.0.0.1", f"https://{name}.test")
        return fetch_source(url, tmp_path, Names(**{name: "public"}).network)

    with server:
        with pytest.raises(YatError, match=r"certificate that cannot be trusted \(self.signed"):
            fetch("blog")
        trusting.load_verify_locations(file)
        assert fetch("blog").name == "blog.test.html"
        with pytest.raises(YatError, match="mismatch"):
            fetch("other")
