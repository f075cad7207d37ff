"""Searches one subject's books, or those of all."""

import re
from functools import partial

from markupsafe import Markup
from starlette.responses import Response

from yat.home.env.env_file import load_envs
from yat.sources.env_library import open_library
from yat.sources.places import place_name
from yat.study.search import search_all
from yat.text.tokens import content_terms
from yat.web.display import markup
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.visit import Visit

routes = Routes()
_HITS = 12


@routes.get("/search")
def search(visit: Visit) -> Response:
    query, only = visit.given("q"), visit.given("in")
    envs = {env.name: env for env in load_envs(visit.home)[0] if only in ("", env.name)}
    libraries = [open_library(visit.home, visit.warehouse, name)[0] for name in envs] if query else []
    found, covers = search_all(libraries, query, _HITS), {}
    for name in {library.env for library, _ in found if visit.site.screen_of(library.env)}:
        snippets = [hit.snippet for library, hit in found if library.env == name]
        if cover := looks.over_text(visit, snippets, visit.study_of(envs[name])):
            covers[name] = cover
    hits = [
        {"env": envs[library.env], "name": place_name(library, hit.location, hit.section, in_full=True), "hit": hit}
        | {"snippet": markup.with_maths(hit.snippet, partial(_marking, set(content_terms(query))))}
        for library, hit in found
        if library.env not in covers
    ]
    visit.site.last_subject = only if only in envs else visit.site.last_subject
    return visit.page("book/search.html", query=query, only=only, hits=hits, covers=list(covers.values()))


def _marking(terms: set[str], words: str) -> Markup:
    pieces = re.split(r"(\w+)", words)
    return markup.join(markup.tag("mark", one) if terms.intersection(content_terms(one)) else one for one in pieces)
