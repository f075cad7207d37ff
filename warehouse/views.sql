-- Views on the tables of schema.sql, described in docs/reference/tables.md.

-- The latest entry of each point that is still on a map, while the version that it cites is current.
CREATE VIEW question_bank AS
WITH entries AS (
    SELECT id, env, data ->> 'point' AS point, data
    FROM records
    WHERE kind = 'questions_prepared' AND NOT retracted
    QUALIFY row_number() OVER (PARTITION BY env, data ->> 'point' ORDER BY written_at DESC, id DESC) = 1
),
questions AS (
    SELECT id, env, point, 'map' AS prepared_by, unnest(json_extract(data, '$.questions[*]')) AS question FROM entries
    UNION ALL
    SELECT id, env, point, data ->> 'by', unnest(json_extract(data, '$.added[*]')) FROM entries
)
SELECT
    questions.env,
    questions.point,
    question ->> 'prompt' AS prompt,
    list_concat(question ->> '$.keys[*]', question ->> '$.ideas[*].says') AS keys,
    question ->> 'evidence' AS quote,
    question ->> '$.citation.location' AS location,
    question ->> '$.citation.page_label' AS page_label,
    prepared_by,
    id AS record_id
FROM questions
JOIN points USING (env, point)
JOIN sources ON sources.env = questions.env
    AND sources.stem = (question ->> '$.citation.stem')
    AND sources.sha256 = (question ->> '$.citation.sha256');

CREATE VIEW edges AS SELECT source, relation, target FROM internal.edges;

CREATE VIEW check_results AS
SELECT
    run,
    outcome ->> 'suite' AS suite,
    outcome ->> 'rule' AS expectation,
    coalesce(outcome ->> 'severity', 'critical') AS severity,
    (outcome ->> 'passed')::BOOLEAN AS passed,
    coalesce(outcome ->> 'detail', '') AS detail,
    checked_at
FROM (
    SELECT cites[1] AS run, written_at AS checked_at, unnest(json_extract(data, '$.checks[*]')) AS outcome
    FROM records
    WHERE kind = 'flow_finished' AND NOT retracted
);

CREATE VIEW figures AS
SELECT
    env, stem, location, label,
    CASE WHEN label IS NOT NULL OR NOT starts_with(text, '[Figure')
        THEN nullif(ltrim(substr(text, coalesce(length(label), 0) + 1), ' .:–—-'), '')
    END AS caption,
    alt, seq
FROM blocks WHERE kind = 'figure';

CREATE VIEW eval_scores AS
SELECT
    cites[1] AS run,
    data ->> 'case_id' AS case_id,
    data ->> 'tier' AS tier,
    (data ->> 'score')::DOUBLE AS score,
    data ->> 'status' AS status,
    data ->> 'detail' AS detail,
    coalesce((data ->> 'version')::INTEGER, 1) AS version,
    coalesce((data ->> 'repeat')::INTEGER, 1) AS repeat
FROM records
WHERE kind = 'eval_scored' AND NOT retracted;

-- A flow's run goes by the id that it has in flow_runs.
CREATE VIEW eval_runs AS
SELECT
    coalesce(cites[1], id) AS run,
    written_at AS graded_at,
    data ->> 'model' AS model,
    data ->> 'prompt_version' AS prompt_version,
    data ->> 'suite' AS suite,
    data ->> 'judge' AS judge,
    data ->> 'rubric_version' AS rubric_version,
    data ->> '$.calibrated[*]' AS calibrated,
    (data ->> '$.counts.passed')::INTEGER AS passed,
    (data ->> '$.counts.failed')::INTEGER AS failed,
    (data ->> '$.counts."not-run"')::INTEGER AS not_run,
    (data ->> '$.counts.unscored')::INTEGER AS unscored,
    (data ->> '$.counts.error')::INTEGER AS errors,
    (data ->> 'green')::BOOLEAN AS green,
    coalesce((data ->> 'whole')::BOOLEAN, len(cites) > 0) AS whole
FROM records
WHERE kind = 'evals_graded' AND NOT retracted;

CREATE VIEW judge_calibrations AS
SELECT
    id AS record_id,
    written_at AS calibrated_at,
    data ->> 'model' AS model,
    data ->> 'rubric_version' AS rubric_version,
    data ->> 'dimension' AS dimension,
    (data ->> 'kappa')::DOUBLE AS kappa,
    (data ->> '$.interval[0]')::DOUBLE AS kappa_low,
    (data ->> '$.interval[1]')::DOUBLE AS kappa_high,
    (data ->> 'n')::INTEGER AS n,
    (data ->> 'unscored')::INTEGER AS unscored,
    (data ->> 'passed')::BOOLEAN AS passed,
    data ->> 'labels' AS labels,
    data ->> 'labelled_by' AS labelled_by
FROM records
WHERE kind = 'judge_calibrated' AND NOT retracted;

-- Each reply that was judged or rated, with the latest of either, and the prompt version of the call that wrote it.
-- Most replies are neither. Average the scores WHERE sampled: the others were judged for being rated bad.
CREATE VIEW reply_scores AS
WITH verdicts AS (
    SELECT cites[1] AS reply, kind, data
    FROM records
    WHERE kind IN ('reply_judged', 'reply_rated') AND NOT retracted
    QUALIFY row_number() OVER (PARTITION BY cites[1], kind ORDER BY written_at DESC, id DESC) = 1
),
replies AS (
    SELECT id, env, lesson, day, data ->> 'model' AS model
    FROM records
    WHERE id IN (SELECT reply FROM verdicts) AND NOT retracted
),
calls AS (SELECT record_id, lesson, prompt_version FROM model_calls WHERE purpose = 'chat')
SELECT
    replies.id AS record_id,
    env,
    replies.lesson,
    day,
    model,
    CASE WHEN model IS NOT NULL THEN prompt_version END AS prompt_version,
    judged.data ->> 'model' AS judge,
    judged.data ->> 'rubric_version' AS rubric_version,
    (judged.data ->> 'score')::DOUBLE AS score,
    judged.data ->> '$.failed[*]' AS failed,
    judged.data ->> '$.calibrated[*]' AS calibrated,
    rated.data ->> 'rating' AS rating,
    judged.reply IS NOT NULL AND coalesce((judged.data ->> 'sampled')::BOOLEAN, true) AS sampled
FROM replies
ASOF LEFT JOIN calls ON calls.lesson = replies.lesson AND replies.id > calls.record_id
LEFT JOIN (FROM verdicts WHERE kind = 'reply_judged') AS judged ON judged.reply = replies.id
LEFT JOIN (FROM verdicts WHERE kind = 'reply_rated') AS rated ON rated.reply = replies.id;

-- The registry: each env that is connected to DeepTutor, with its latest sync since it was connected.
CREATE VIEW knowledge_bases AS
WITH steps AS (
    SELECT *, count(*) FILTER (kind = 'kb_disconnected') OVER (PARTITION BY env ORDER BY written_at DESC, id DESC) AS later
    FROM records
    WHERE kind IN ('kb_connected', 'kb_disconnected', 'kb_synced') AND NOT retracted
),
latest AS (
    FROM steps WHERE later = 0
    QUALIFY row_number() OVER (PARTITION BY env, kind ORDER BY written_at DESC, id DESC) = 1
)
SELECT
    env,
    connected.data ->> 'provider' AS provider,
    synced.data ->> 'name' AS name,
    synced.written_at AS synced_at,
    from_json(synced.data -> 'sources', '[{"kind": "TEXT", "name": "TEXT", "sha256": "TEXT", "left_out": "TEXT"}]') AS sources
FROM (FROM latest WHERE kind = 'kb_connected') AS connected
LEFT JOIN (FROM latest WHERE kind = 'kb_synced') AS synced USING (env);

CREATE VIEW concepts_studied AS
SELECT
    id AS record_id,
    env,
    lesson,
    day,
    data ->> 'concept' AS concept,
    data ->> 'mode' AS mode,
    data ->> 'scope' AS scope,
    data ->> 'tool' AS tool,
    data ->> 'session_id' AS session_id,
    data ->> 'knowledge_base' AS knowledge_base,
    data ->> '$.sources[*]' AS sources,
    data ->> 'fallback' AS fallback
FROM records
WHERE kind = 'concept_studied' AND NOT retracted;
