-- BM25 (k1 = 1.2, b = 0.75) over the pages of one env.
-- A stop word adds a little to a page's score, and never makes it a hit by itself.
WITH corpus AS (
    SELECT count(*) AS pages, avg(length) AS mean_length
    FROM internal.layouts
    WHERE env = $env AND length > 0
),
matches AS (
    SELECT *, count(*) OVER (PARTITION BY term) AS pages_with_term, list_contains($content, term) AS is_content
    FROM internal.postings
    WHERE env = $env AND term IN (SELECT unnest($terms::VARCHAR[]))
),
weighted AS (
    SELECT *, ln(1 + (pages - pages_with_term + 0.5) / (pages_with_term + 0.5)) * if(is_content, 1, 0.3) AS weight
    FROM matches, corpus
),
ranked AS (
    SELECT
        env, stem, page,
        round(sum(weight * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / mean_length))), 4) AS score,
        map(list(term), list(weight)) AS weights
    FROM weighted
    GROUP BY env, stem, page
    HAVING bool_or(is_content)
    ORDER BY score DESC, stem, page
    LIMIT $limit
)
SELECT
    location, score, weights,
    (SELECT list(title ORDER BY seq) FROM sections WHERE env = $env AND stem = ranked.stem AND page <= ranked.page),
    page, page_label, role, text, blocks
FROM ranked
JOIN pages USING (env, stem, page)
JOIN internal.layouts USING (env, stem, page)
ORDER BY score DESC, stem, page
