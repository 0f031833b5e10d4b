-- The analysis of an article as a whole. A sentiment is -1, 0 or 1, and a tone anything between.
CREATE TABLE article_analysis (
    article   INTEGER PRIMARY KEY,
    sentiment INTEGER,
    phrases   TEXT,                -- JSON list
    summary   TEXT,                -- JSON list of [start, end] in the text
    tone      REAL
);

CREATE TABLE aspects (
    article   INTEGER NOT NULL,
    field     INTEGER NOT NULL,
    start     INTEGER NOT NULL,
    end       INTEGER NOT NULL,
    aspect    TEXT NOT NULL,
    sentiment INTEGER NOT NULL,
    PRIMARY KEY (article, field, start, aspect)
) WITHOUT ROWID;

-- What a stage without a table of its own found, and `null` for any stage that has no model for the language.
CREATE TABLE stage_results (article INTEGER NOT NULL, stage TEXT NOT NULL, result TEXT NOT NULL, PRIMARY KEY (article, stage));

CREATE TABLE removed_stage_results AS SELECT 0 AS tombstone, * FROM stage_results;
CREATE TABLE removed_article_analysis AS SELECT 0 AS tombstone, * FROM article_analysis;
CREATE TABLE removed_aspects AS SELECT 0 AS tombstone, * FROM aspects;
