-- The topics that an article or an author has had. A row stays when they go, unseen.
CREATE TABLE topics (
    key      INTEGER PRIMARY KEY AUTOINCREMENT,
    id       TEXT NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    parent   TEXT,                 -- an id
    root     TEXT NOT NULL,        -- the name of the top topic above it
    revision INTEGER NOT NULL DEFAULT 0,
    articles INTEGER NOT NULL DEFAULT 0
);

-- An article that has a topic also has its parents.
CREATE TABLE article_topics (
    article INTEGER NOT NULL,
    topic   INTEGER NOT NULL,
    score   REAL NOT NULL,
    rank    INTEGER,               -- its position in the record, which rounded scores do not tell
    PRIMARY KEY (article, topic)
) WITHOUT ROWID;

CREATE TABLE removed_article_topics AS SELECT 0 AS tombstone, * FROM article_topics;
