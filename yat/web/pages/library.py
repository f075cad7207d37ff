"""The Library page: adding files, searching them, and where the learner is in each."""

from functools import partial

import streamlit as st

from yat.sources.env_library import unindexed, unread_scan
from yat.sources.new_env import own_envs
from yat.study.drafting.uploads import Upload, add_uploads
from yat.study.read_along import source_reports
from yat.text.tokens import counted
from yat.web import answers_seen, navigation
from yat.web.display import markup, parts, source_page
from yat.web.display.markup import tag
from yat.web.page_context import PageContext

_PAGE, _UPLOADS = "library_page", "uploads"
_HITS, _SOURCES_IN_VIEW = 8, 12
_FORMATS = "PDF, EPUB, Word, slides, web pages, Markdown, text, notebooks, captions, audio or video."
_NOT_UTF_8 = "Text that is not UTF-8"
_ENCODINGS = ("utf-8", "cp1252", "utf-16", "cp1251", "gb18030", "shift_jis")


def draw(visit: PageContext) -> None:
    parts.title("Library")
    rows = source_reports.sources(visit.study) if visit.env else []
    if rows:
        _search(visit)
    with st.grid(2, min_column_width=340):
        _sources(visit, rows)
        _upload(visit)


def _search(visit: PageContext) -> None:
    study = visit.study
    query = st.text_input(
        "Search", placeholder="Search your sources", icon=":material/search:", label_visibility="collapsed"
    ).strip()
    if not query:
        return
    with parts.reporting():
        if not answers_seen.may_look(visit.site, study.env.name, "your sources"):
            return
        search = study.env.name, query

        def open_page(where: str) -> None:
            st.session_state[_PAGE] = search, source_page.open_page(visit.site.home, library, where)

        library, (opened_from, opened) = study.library, st.session_state.get(_PAGE, (None, None))
        hits = library.lookup(query, _HITS)
        in_view = [hit.snippet for hit in hits] + (opened.paragraphs if opened_from == search else [])
        with st.container():
            for cost in answers_seen.note_found(visit.site, study.env.name, in_view):
                parts.notice(cost)
        with st.container(key="results", horizontal=True, gap="large"):
            with st.container(key="hits"):
                if not hits:
                    parts.empty("Nothing matches.", "Lookup goes by words, so try those that the book would use.")
                for hit in hits:
                    with st.container(gap=None):
                        st.button(
                            markup.label(study.place_name(hit.location, hit.section, in_full=True)),
                            key=f"cite-{hit.location}",
                            on_click=parts.action(partial(open_page, hit.location)),
                            icon=":material/menu_book:",
                            type="tertiary",
                        )
                        parts.show(tag("div.prose", hit.snippet))
            if opened_from == search:
                source_page.draw(opened, open_page, lambda: st.session_state.pop(_PAGE))


def _sources(visit: PageContext, rows: list[source_reports.Report]) -> None:
    with parts.section("Sources"):
        if not rows:
            parts.empty("There is none yet.", "Add a book, your notes or a lecture, and yat asks you about it.")
        if not visit.env:
            return
        study = visit.study
        for notice in study.notices:
            parts.notice(notice)
        if visit.learner.state.published_at and (changed := unindexed(visit.site.home, study.library)):
            parts.notice(f"Changed in media/, and not yet read: {', '.join(changed[:8])}. `yat run ingest` reads them.")
        warnings = {row["stem"]: row["warnings"] for row in visit.rows("FROM sources WHERE env = $env")}
        start = 0
        if len(rows) > _SOURCES_IN_VIEW:
            start = (st.pagination(-(-len(rows) // _SOURCES_IN_VIEW)) - 1) * _SOURCES_IN_VIEW
        for row in rows[start : start + _SOURCES_IN_VIEW]:
            _source(visit, row, warnings.get(row["stem"], []))


def _source(visit: PageContext, row: source_reports.Report, warnings: list[str]) -> None:
    stem, _, size, position = source_reports.in_words(visit.study, row)
    place = f"read up to {position}" if position else "not read along yet"
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.show(tag("strong", row["title"]), tag("p.quiet", f"{stem} · {size} · {place}"))
        words = "Read on" if row["position"] else "Read along"
        navigation.lesson_button(
            words, visit.site, visit.study.env.name, f"/read {stem}", key=f"read-{stem}", size="small"
        )
    for warning in [f"{row['file']}: {warning}" for warning in warnings] or [unread_scan()] * bool(row["unread_scans"]):
        parts.notice(warning)


def _upload(visit: PageContext) -> None:
    with parts.section("Add files", _FORMATS):
        round_ = st.session_state.setdefault(_UPLOADS, 0)  # a new key empties the uploader
        files = st.file_uploader(
            "Files", accept_multiple_files=True, key=f"files-{round_}", label_visibility="collapsed"
        )
        if not files:
            parts.quiet("A file with the name of an earlier upload replaces it. Its old version is kept.")
            return
        here = visit.env.name if visit.env else None
        if here:
            places = {here: parts.name_of(visit.study.env), None: "A new subject, named after the first file"}
            is_starter = here not in own_envs(visit.site.home)
            here = st.selectbox("Add to", places, index=int(is_starter), format_func=places.__getitem__)
        with st.expander(_NOT_UTF_8):
            encoding = st.selectbox("Encoding", _ENCODINGS, accept_new_options=True)
        if st.button(f"Add {counted(len(files), 'file')}", type="primary"):
            uploads = [Upload(file.name, file.getvalue()) for file in files]
            with st.spinner("Reading and indexing. A long book takes a minute."):
                _add(visit, here, uploads, None if encoding == _ENCODINGS[0] else encoding)
            st.rerun()


def _add(visit: PageContext, env: str | None, uploads: list[Upload], encoding: str | None) -> None:
    """It draws nothing, since Streamlit may stop a page wherever it draws."""
    site, before = visit.site, bool(env and visit.study.progress.course.sources)
    env, added = add_uploads(site.home, site.clock, env, uploads, encoding)
    for source, document in added.stored:
        size = counted(len(document.pages), "page" if document.paged else "section")
        done = f"Replaced {source.stem} in" if source.stem in added.replaced else f"Added {source.stem} to"
        parts.tell_next(f"{done} the subject {env}: {size}." + " Its first lesson is on Today." * (not before), "good")
    for source in added.unchanged:
        parts.tell_next(f"{source.stem} is unchanged.", "plain")
    for path, source in added.copies:
        parts.tell_next(f"{path.name} is the same file as {source.stem}, which the subject {env} has already.", "plain")
    for line in added.notices:
        parts.tell_next(line, "plain")
    for failure in added.failures:
        parts.tell_next(failure + f" Here, choose it under “{_NOT_UTF_8}”." * ("--encoding" in failure))
    if added.stored or added.unchanged or added.copies:
        navigation.choose_env(env)
    st.session_state[_UPLOADS] += 1
