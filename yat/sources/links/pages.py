"""Makes the copy of a fetched web page, or says why the page holds no article."""

import re

from selectolax.lexbor import LexborHTMLParser

from yat.connectors.http.download import SAVE_IT, without_secrets
from yat.connectors.http.site import HttpResponse, address
from yat.errors import YatError
from yat.extract.html.article_copy import article_copy
from yat.extract.html.tree import attribute, parse_html
from yat.extract.html.web_page import article_in
from yat.text.decoding import text_of

MAX_PAGE_BYTES = 20_000_000
_A_NOTICE = 600  # characters; a page with more has something to read, whatever else it asks for
_AN_APOLOGY = 1500  # one for a missing page may go on to suggest others

_NOT_FOUND = re.compile(
    r"(?:\W|oops|sorry|error|404)*(?:(?:(?:the|this|that) )?(?:(?:requested )?(?:page|file|content|document) )?"
    r"(?:you\b.{5,30} )?(?:(?:was |is )?not found|(?:can|could)(?: ?not|n?['’]t) be found|does(?: not|n['’]t) exist"
    r"|(?:is )?no longer (?:available|exists))|we (?:can|could)(?: ?not|n?['’]t) find (?:the|this|that) page.*"
    r"|seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|404(?: error)?)(?:\W|error|404)*",
    re.IGNORECASE,
)
_LOGIN_PATH = re.compile(r"\b(?:log-?[io]n|sign-?in|sso|saml2?|oauth2?|authorize|idp|cas|servicelogin)\b", re.I)
_ASKS_FOR_LOGIN = re.compile(
    r"\b(?:(?:log|sign) ?in|subscribe) to (?:continue|view|read|see|access)"
    r"|must (?:be (?:logged|signed)|log|sign) ?in\b",
    re.IGNORECASE,
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires?|needs?) javascript|javascript (?:is |must be )?(?:required|disabled|enabled)", re.I
)


def copy_of_page(reply: HttpResponse, charset: str | None, *, xhtml: bool) -> tuple[str, str]:
    """The article's markup and its title. `charset` is the one that the site names."""
    if len(reply.body) > MAX_PAGE_BYTES:
        raise YatError(f"it is over the limit of {MAX_PAGE_BYTES / 1e6:g} MB for a fetched page. {SAVE_IT}")
    try:
        text = text_of(reply.body, charset, is_markup=True)
    except YatError:
        raise YatError(f"its text is not in the encoding that the site names. {SAVE_IT}") from None
    tree = parse_html(text.encode(), xhtml=xhtml)
    article = article_in(tree)
    markup = article_copy(article) if article else ""
    body = LexborHTMLParser(markup).body
    words = " ".join(body.text().split()) if body else ""
    if len(words) < _AN_APOLOGY and _says_not_found(tree):
        raise YatError("the site says that there is no such page. Check the address in your browser.")
    if len(words) < _A_NOTICE and (cause := _why_no_article(reply, tree, words)):
        raise YatError(cause)
    return markup, article.title if article else ""


def _says_not_found(tree: LexborHTMLParser) -> bool:
    """Many a site sends its page for a wrong address as if all were well."""
    titles = [node.text() for node in (tree.css_first("title"), *tree.css("h1, h2")[:2]) if node]
    parts = (part for title in titles for part in re.split(r" [-|–—·:] ", " ".join(title.split())[:200]))
    return any(map(_NOT_FOUND.fullmatch, parts))


def _why_no_article(reply: HttpResponse, tree: LexborHTMLParser, words: str) -> str:
    """For a page with little text. Empty if that text is all that the page means to show."""
    is_bare = not re.search(r"\w\W+\w+\W+\w+\W+\w|[^\x00-\u2e7f]{8}", words)  # as in "Loading…"
    is_form = tree.css_first("input[type=password]") and not tree.css_first("article p, main p ~ p")
    if is_form or _ASKS_FOR_LOGIN.search(words) or (_LOGIN_PATH.search(reply.url.path) and tree.css_first("form")):
        return f"the page asks for a login. {SAVE_IT}"
    for meta in tree.css("meta[http-equiv=refresh i]"):
        if found := re.search(r"url\s*=\s*['\"]?([^'\"]+)", attribute(meta, "content"), re.IGNORECASE):
            target = address(found[1]) if "//" in found[1] else None
            where = without_secrets(target) if target else "another address"
            return f"the page only forwards to {where}, and yat fetches only what you type. Add that page instead."
    if _ASKS_FOR_SCRIPTS.search(words) or (is_bare and tree.css_first("script")):
        return f"the page needs JavaScript to show its text, and yat runs none. {SAVE_IT}"
    if is_bare and tree.css_first("frame, iframe, embed, object"):
        return "the page shows its text in a frame, which yat does not fetch. Add the frame's own address."
    return "" if words else f"there is no text on the page. {SAVE_IT}"
