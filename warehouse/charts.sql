-- The views that `yat web` draws, described in docs/reference/tables.md. They count and join, and restate no rule.

CREATE VIEW point_states AS
WITH days AS (SELECT env, point, day, arg_max(state, seq) AS state FROM mastery_events GROUP BY ALL),
changes AS (FROM days QUALIFY state IS DISTINCT FROM lag(state) OVER (PARTITION BY env, point ORDER BY day))
SELECT env, point, state, day AS since, lead(day) OVER (PARTITION BY env, point ORDER BY day) AS until
FROM changes;

CREATE VIEW prerequisites AS
SELECT points.env, points.point, substr(target, length(points.env) + 2) AS requires
FROM points
JOIN edges ON relation = 'requires' AND source = points.env || '/' || points.point;

CREATE VIEW mastery_by_day AS
WITH counted AS (SELECT point_states.* FROM point_states JOIN points USING (env, point) WHERE NOT suspended),
steps AS (
    SELECT env, since AS day, state, 1 AS step FROM counted
    UNION ALL
    SELECT env, until, state, -1 FROM counted WHERE until IS NOT NULL
)
SELECT
    env,
    day,
    (sum(sum(step * (state = 'introduced')::INTEGER)) OVER so_far)::INTEGER AS introduced,
    (sum(sum(step * (state = 'explained')::INTEGER)) OVER so_far)::INTEGER AS explained,
    (sum(sum(step * (state = 'recalled')::INTEGER)) OVER so_far)::INTEGER AS recalled
FROM steps
GROUP BY env, day
WINDOW so_far AS (PARTITION BY env ORDER BY day);

CREATE VIEW lesson_days AS
WITH sittings AS (SELECT env, day, count(*) AS lessons FROM lessons GROUP BY ALL),
outcomes AS (
    SELECT
        env,
        day,
        count(*) FILTER (cause IS NULL) AS unaided,
        count(*) FILTER (cause = 'helped') AS helped,
        count(*) FILTER (cause != 'helped') AS missed
    FROM question_outcomes
    GROUP BY ALL
)
SELECT
    env,
    day,
    coalesce(lessons, 0) AS lessons,
    coalesce(unaided, 0) AS unaided,
    coalesce(helped, 0) AS helped,
    coalesce(missed, 0) AS missed
FROM sittings FULL JOIN outcomes USING (env, day);

-- The bands lie around the steps of the review ladder. A second try on the same day tests no memory, and is left out.
CREATE VIEW recall_by_interval AS
WITH reviews AS (
    SELECT env, correct, day - lag(day) OVER (PARTITION BY env, point ORDER BY seq) AS gap
    FROM mastery_events
    WHERE kind IN ('explained', 'reviewed')
),
bands (from_days, to_days) AS (VALUES (1, 2), (3, 5), (6, 10), (11, 21), (22, 45), (46, NULL))
SELECT
    env,
    from_days,
    to_days,
    count(*) AS reviews,
    count(*) FILTER (correct) AS correct,
    avg(correct::INTEGER) AS rate
FROM reviews
JOIN bands ON gap BETWEEN from_days AND coalesce(to_days, gap)
WHERE correct IS NOT NULL
GROUP BY ALL;

CREATE VIEW review_load AS
SELECT env, next_review AS day, count(*) AS reviews
FROM (
    SELECT env, next_review FROM points ANTI JOIN (FROM mistakes WHERE closed IS NULL) USING (env, point) WHERE NOT suspended
    UNION ALL
    SELECT env, next_review FROM mistakes
)
WHERE next_review IS NOT NULL
GROUP BY ALL;

CREATE VIEW failure_causes AS
SELECT env, day, cause, count(*) AS attempts FROM question_outcomes WHERE cause IS NOT NULL GROUP BY ALL;

CREATE VIEW stuck_subtasks AS
SELECT env, number, week, title, status, interventions, harder_than_planned, seq
FROM subtasks
WHERE interventions > 0;

CREATE VIEW data_checks AS
SELECT suite, expectation AS rule, passed, checked_at, run
FROM check_results
QUALIFY row_number() OVER (PARTITION BY suite, rule ORDER BY checked_at DESC, run DESC, passed) = 1;

CREATE VIEW eval_quality AS
SELECT
    prompt_version,
    model,
    graded_at,
    passed,
    failed,
    not_run,
    unscored + errors AS ungraded,
    passed / nullif(passed + failed, 0) AS pass_rate,
    (SELECT avg(score) FROM eval_scores WHERE eval_scores.run = eval_runs.run AND tier = 'judge') AS judge_score,
    len(calibrated) > 0 AS calibrated
FROM eval_runs
WHERE whole
QUALIFY row_number() OVER (PARTITION BY prompt_version, model ORDER BY graded_at DESC, run DESC) = 1;

-- Retracted calls count too: they were paid for.
CREATE VIEW model_usage AS
SELECT
    date_trunc('month', day)::DATE AS month,
    data ->> 'purpose' AS purpose,
    data ->> 'model' AS model,
    coalesce((data ->> 'batch')::BOOLEAN, false) AS batch,
    count(*) AS calls,
    sum((data ->> 'input_tokens')::BIGINT)::BIGINT AS input_tokens,
    sum((data ->> 'output_tokens')::BIGINT)::BIGINT AS output_tokens,
    sum((data ->> 'cache_read_tokens')::BIGINT)::BIGINT AS cache_read_tokens,
    sum((data ->> 'cache_write_tokens')::BIGINT)::BIGINT AS cache_write_tokens
FROM records
WHERE kind = 'model_called'
GROUP BY ALL;
