-- Views on the tables of schema.sql, described in docs/warehouse.md.

-- The latest entry of each point that is still on a map, while the version that it cites is current.
CREATE OR REPLACE VIEW question_bank AS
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

CREATE OR REPLACE VIEW eval_scores AS
SELECT
    cites[1] AS run,
    data ->> 'case_id' AS case_id,
    data ->> 'tier' AS tier,
    (data ->> 'score')::DOUBLE AS score,
    data ->> 'status' AS status,
    data ->> 'detail' AS detail
FROM records
WHERE kind = 'eval_scored' AND NOT retracted;
