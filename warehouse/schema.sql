-- The warehouse, described in docs/reference/tables.md. Everything here is derived.
-- Any edit to this file, the views or the code that fills them makes yat rebuild from scratch.

CREATE TABLE records (
    id VARCHAR PRIMARY KEY,
    kind VARCHAR NOT NULL,
    actor VARCHAR NOT NULL CHECK (actor IN ('learner', 'tutor', 'engine', 'flow')),
    written_at TIMESTAMP NOT NULL,
    day DATE NOT NULL,
    env VARCHAR,
    lesson VARCHAR,
    cites VARCHAR[] NOT NULL,
    data JSON NOT NULL,
    retracted BOOLEAN NOT NULL DEFAULT false,
    file VARCHAR NOT NULL,
    line INTEGER NOT NULL
);

CREATE TABLE quarantine (
    file VARCHAR NOT NULL,
    line INTEGER NOT NULL,
    reason VARCHAR NOT NULL,
    ids VARCHAR[] NOT NULL
);

CREATE TABLE sources (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL CHECK (length(sha256) = 64),
    file VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    paged BOOLEAN NOT NULL,
    page_count INTEGER NOT NULL CHECK (page_count > 0),
    warnings VARCHAR[] NOT NULL,
    PRIMARY KEY (env, stem)
);

-- `pages` and `sections` have no key of their own: DuckDB does not reclaim the deleted rows of a table with an
-- index, so each replacement of a source would grow the file. The key of `sources` admits a source once.
CREATE TABLE pages (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    location VARCHAR NOT NULL,
    page_label VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    page INTEGER NOT NULL CHECK (page > 0),
    role VARCHAR NOT NULL CHECK (role IN ('body', 'contents', 'index', 'licence', 'blank', 'scanned'))
);

CREATE TABLE sections (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    location VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    level INTEGER NOT NULL CHECK (level > 0),
    number VARCHAR NOT NULL,
    page INTEGER NOT NULL,
    seq INTEGER NOT NULL
);

-- `role` is what a block is for, or else its `kind`. `section` is a `seq` of `sections`.
CREATE TABLE blocks (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    location VARCHAR NOT NULL,
    seq INTEGER NOT NULL,
    role VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    reliable BOOLEAN NOT NULL,
    page INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    section INTEGER,
    label VARCHAR,
    alt VARCHAR,
    details VARCHAR
);

CREATE TABLE exercises (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    location VARCHAR NOT NULL,
    chapter VARCHAR,
    number VARCHAR,
    question VARCHAR NOT NULL,
    choices VARCHAR[],
    key VARCHAR,
    section VARCHAR,
    heading VARCHAR,
    reliable BOOLEAN NOT NULL,
    key_location VARCHAR,
    seq INTEGER NOT NULL,
    in_paper BOOLEAN NOT NULL,
    marks INTEGER,
    taught_at VARCHAR,
    taught_in VARCHAR
);

CREATE TABLE lessons (
    lesson VARCHAR NOT NULL,
    env VARCHAR,
    day DATE NOT NULL,
    unit VARCHAR NOT NULL,
    model VARCHAR,
    correct INTEGER NOT NULL,
    wrong INTEGER NOT NULL,
    closed BOOLEAN NOT NULL
);

CREATE TABLE attempts (
    record_id VARCHAR NOT NULL,
    env VARCHAR,
    lesson VARCHAR,
    day DATE NOT NULL,
    prompt VARCHAR,
    answer VARCHAR,
    verdict VARCHAR NOT NULL,
    grader VARCHAR NOT NULL,
    aided BOOLEAN NOT NULL,
    review BOOLEAN,
    location VARCHAR,
    sha256 VARCHAR,
    point VARCHAR,
    purpose VARCHAR
);

CREATE TABLE points (
    env VARCHAR NOT NULL,
    point VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    state VARCHAR NOT NULL CHECK (state IN ('new', 'introduced', 'explained', 'recalled')),
    next_review DATE,
    unit VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    self_assessed BOOLEAN NOT NULL,
    suspended BOOLEAN NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (env, point)
);

CREATE TABLE mastery_events (
    env VARCHAR NOT NULL,
    point VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    day DATE NOT NULL,
    seq INTEGER NOT NULL,
    correct BOOLEAN CHECK ((correct IS NOT NULL) = (kind = 'reviewed')),
    record_id VARCHAR NOT NULL,
    self_assessed BOOLEAN NOT NULL,
    state VARCHAR NOT NULL
);

CREATE TABLE question_outcomes (
    record_id VARCHAR NOT NULL,
    env VARCHAR NOT NULL,
    day DATE NOT NULL,
    point VARCHAR,
    cause VARCHAR
);

CREATE TABLE subtasks (
    env VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    seq INTEGER NOT NULL,
    number VARCHAR NOT NULL,
    week VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    done_when VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    interventions INTEGER NOT NULL,
    harder_than_planned BOOLEAN NOT NULL,
    evidence VARCHAR,
    confirmed_by VARCHAR
);

CREATE TABLE mistakes (
    id VARCHAR NOT NULL,
    env VARCHAR NOT NULL,
    point VARCHAR,
    prompt VARCHAR NOT NULL,
    answer VARCHAR NOT NULL,
    correction VARCHAR NOT NULL,
    opened DATE NOT NULL,
    closed DATE,
    self_assessed BOOLEAN NOT NULL,
    next_review DATE
);

CREATE TABLE notes (
    id VARCHAR NOT NULL,
    env VARCHAR NOT NULL,
    point VARCHAR NOT NULL,
    day DATE NOT NULL,
    origin VARCHAR NOT NULL CHECK (origin IN ('gate', 'revision', 'hand', 'spelling')),
    status VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    self_assessed BOOLEAN NOT NULL
);

CREATE TABLE facts (
    id VARCHAR PRIMARY KEY,
    env VARCHAR,
    type VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    cites VARCHAR[] NOT NULL CHECK (len(cites) > 0),
    written_by VARCHAR NOT NULL
);

CREATE TABLE summaries (
    id VARCHAR NOT NULL,
    env VARCHAR PRIMARY KEY,
    text VARCHAR NOT NULL,
    cites VARCHAR[] NOT NULL,
    written_by VARCHAR NOT NULL
);

CREATE TABLE gaps (
    id VARCHAR NOT NULL,
    env VARCHAR NOT NULL,
    point VARCHAR,
    text VARCHAR NOT NULL,
    cites VARCHAR[] NOT NULL
);

CREATE TABLE profile_lines (
    id VARCHAR PRIMARY KEY,
    text VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    cites VARCHAR[] NOT NULL
);

CREATE TABLE flow_runs (
    run VARCHAR NOT NULL,
    flow VARCHAR NOT NULL,
    started_at TIMESTAMP NOT NULL,
    finished_at TIMESTAMP,
    status VARCHAR NOT NULL CHECK (status IN ('completed', 'failed', 'unfinished')),
    summary VARCHAR[],
    problems VARCHAR[]
);

CREATE TABLE model_calls (
    record_id VARCHAR NOT NULL,
    env VARCHAR,
    lesson VARCHAR,
    day DATE NOT NULL,
    purpose VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    prompt_version VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    latency_ms BIGINT NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    cache_read_tokens BIGINT NOT NULL,
    cache_write_tokens BIGINT NOT NULL
);

-- yat's own working tables, which may change in any release.
CREATE SCHEMA internal;

-- `edition` is new with each publish, and tells a reader that the search index in its memory is out of date.
CREATE TABLE internal.build (format VARCHAR NOT NULL, published_at TIMESTAMP, edition VARCHAR);

CREATE TABLE internal.bookmarks (
    file VARCHAR NOT NULL,
    byte_offset BIGINT NOT NULL,
    modified_ns BIGINT NOT NULL,
    sha256 VARCHAR NOT NULL
);

CREATE TABLE internal.edges (env VARCHAR, source VARCHAR NOT NULL, relation VARCHAR NOT NULL, target VARCHAR NOT NULL);

-- The fold of each env up to the bookmarks. Records of no env are under ''.
CREATE TABLE internal.progress (env VARCHAR NOT NULL, progress VARCHAR NOT NULL USING COMPRESSION uncompressed);

-- How the fold settled each question, in its order, so that finding a cause needs no replay.
CREATE TABLE internal.settled (
    env VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    record VARCHAR NOT NULL,
    day DATE NOT NULL,
    seq INTEGER NOT NULL,
    question VARCHAR NOT NULL,
    point VARCHAR,
    keys VARCHAR[] NOT NULL,
    how VARCHAR NOT NULL,
    wrong_answer VARCHAR NOT NULL
);

-- How many of those are in question_outcomes, and which ids then stood for one point.
CREATE TABLE internal.explained (env VARCHAR NOT NULL, places INTEGER NOT NULL, aliases VARCHAR NOT NULL);

CREATE TABLE internal.source_files (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    size BIGINT NOT NULL,
    modified_ns BIGINT NOT NULL,
    text_checksum VARCHAR NOT NULL,
    skimmed BOOLEAN NOT NULL,
    fetched DATE
);

-- What yat/rules/drafting/chapters.py makes of each outline, so that a lesson need not read those of a whole library.
CREATE TABLE internal.chapters (env VARCHAR NOT NULL, stem VARCHAR NOT NULL, chapters JSON NOT NULL);

-- What was found in each source, before any key from another source is joined to it.
CREATE TABLE internal.exercises (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    found JSON NOT NULL,
    has_loose_answers BOOLEAN NOT NULL,
    is_paper BOOLEAN NOT NULL,
    -- For a key, the questions that it has answered, which its record keeps.
    answered JSON,
    -- For a paper, its answers from other files and where each question is taught. For a key, how many were taken.
    placed JSON
);

-- Each source's search index (yat/warehouse/search/segments.py), in parts of a few kilobytes.
CREATE TABLE internal.segments (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL USING COMPRESSION uncompressed
);

-- What the suites of checks read, beside the published tables.
CREATE TABLE internal.graph_faults (env VARCHAR, fault VARCHAR NOT NULL);
CREATE TABLE internal.drafted_chapters (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    chapter VARCHAR NOT NULL,
    points INTEGER NOT NULL
);
CREATE TABLE internal.doubted_questions (env VARCHAR NOT NULL, prompt VARCHAR NOT NULL, why VARCHAR NOT NULL);

-- As of the last run of a flow, and of the one before it.
CREATE TABLE internal.row_counts (env VARCHAR, kept_in VARCHAR NOT NULL, rows BIGINT NOT NULL, rows_before BIGINT);
CREATE TABLE internal.exercise_keys (
    env VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    exercise VARCHAR NOT NULL,
    has_key BOOLEAN NOT NULL,
    had_key BOOLEAN
);

-- The envs whose progress tables are as an earlier publish left them, and so cannot be added to.
CREATE TABLE internal.held_back (env VARCHAR NOT NULL);
