"""Downloads the one address that a learner typed, and says why if the site does not give it."""

import re
from base64 import b64encode
from urllib.parse import unquote_plus

import httpx2

from yat.connectors.http.routes import Network
from yat.connectors.http.site import HttpResponse, Site, address, is_safe_for_tokens
from yat.connectors.limits import Deadline
from yat.errors import YatError

SECONDS = 120
MAX_BYTES = 200_000_000
MAX_REDIRECTS = 10  # a DOI takes five or more
SAVE_IT = "Open it in your browser, save it as a web page or a PDF, and add that file."

_SECRET_OR_TRACKING = re.compile(
    r".*(?:token|secret|passw(?:or)?d|signature|credential|api[-_]?key|access[-_]?key|sess(?:ion)?[-_]?(?:id|key))"
    r"|auth\w*(?<!author)(?<!authors)|key|rlkey|resourcekey|sig|pwd?|pass|jwt|sid|session|ticket|verifier|hmac"
    r"|x-(?:amz|goog)-.*|utm_\w+|fbclid|gclid",
    re.IGNORECASE,
)


def typed_address(text: str) -> httpx2.URL:
    url = address(text)
    if not url or (url.port or 0) > 65535 or re.search(r"[%\s]", url.host):
        raise YatError("That is not an address that yat can fetch. It must start with https:// or http:// and a name.")
    return url.copy_with(fragment=None)


def without_secrets(url: httpx2.URL) -> str:
    """The address as it may be stored and shown: with no password, token or tracking code."""
    pairs = url.query.decode("ascii").split("&")
    kept = "&".join(pair for pair in pairs if not _SECRET_OR_TRACKING.fullmatch(unquote_plus(pair.partition("=")[0])))
    path = re.sub(r"(?i);jsessionid=[^/]*", "", url.raw_path.decode("ascii").partition("?")[0])
    return f"{url.scheme}://{url.netloc.decode('ascii')}{path}{'?' * bool(kept)}{kept}"


def download(url: httpx2.URL, network: Network) -> HttpResponse:
    login = b64encode(f"{url.username}:{url.password}".encode()).decode()
    credentials = {"Authorization": f"Basic {login}"} if url.userinfo else {}
    deadline = Deadline(url.host, SECONDS)
    site = Site(
        url.host, url, credentials, deadline, MAX_BYTES, may_leave=True, max_redirects=MAX_REDIRECTS, network=network
    )
    with site:
        reply = site.get(url, {"Accept": "text/html, application/pdf, */*;q=0.8"})
    if reply.status not in (200, 203):
        raise YatError(f"{url.host} {_refusal(url, reply)}")
    return reply


def _refusal(url: httpx2.URL, reply: HttpResponse) -> str:
    status = f"(HTTP {reply.status})"
    if reply.status == 401 and url.userinfo:
        if not is_safe_for_tokens(url):
            return f"needs a login {status}, and yat sends a password only over https. {SAVE_IT}"
        return f"did not accept the login in the address {status}. Check the name and the password."
    match reply.status:
        case 401 | 402:
            return f"needs a login for that page {status}. {SAVE_IT}"
        case 403 | 451:
            return f"refused access {status}: the page needs a login, or is closed to programs. {SAVE_IT}"
        case 404 | 410:
            return f"has no such page: it was not found {status}. Check the address."
        case 407 | 511:
            return f"cannot be reached until you log in to your network or proxy {status}."
        case 429:
            return f"has had too many requests {status}. Try again later."
    return f"failed {status}. Try again later." if reply.status >= 500 else f"gave no page {status}. Check the address."
