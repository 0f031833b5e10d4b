-- Authors: what was loaded about their accounts, what follows from bylines, and the interests that `authors` found.

-- Every account that a loaded row has named.
CREATE TABLE accounts (
    key     INTEGER PRIMARY KEY AUTOINCREMENT,
    handle  TEXT NOT NULL,         -- as `bylines.handle_of` gives it
    network TEXT NOT NULL,         -- '' where none was given
    written TEXT NOT NULL,
    author  INTEGER,               -- NULL while all the rows that name it are removed
    UNIQUE (handle, network)
);
CREATE INDEX accounts_by_author ON accounts (author);

-- In these four, `revision` is that of the last load that stated the row.
CREATE TABLE account_profiles (
    account  INTEGER NOT NULL,
    origin   INTEGER NOT NULL,
    owner    TEXT,                 -- the id of its author
    name     TEXT,
    bio      TEXT,
    topics   TEXT,                 -- JSON list of the interests that its author is known to have
    revision INTEGER NOT NULL,
    PRIMARY KEY (account, origin)
) WITHOUT ROWID;

CREATE TABLE follows (
    origin   INTEGER NOT NULL,
    account  INTEGER NOT NULL,
    other    INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (origin, account, other)
) WITHOUT ROWID;

-- The account is on a list of that name, which `other` keeps.
CREATE TABLE listings (
    origin   INTEGER NOT NULL,
    account  INTEGER NOT NULL,
    list     TEXT NOT NULL,
    other    INTEGER NOT NULL,     -- 0 if unknown
    revision INTEGER NOT NULL,
    PRIMARY KEY (origin, account, list, other)
) WITHOUT ROWID;

CREATE TABLE reactions (
    origin   INTEGER NOT NULL,
    account  INTEGER NOT NULL,
    article  TEXT NOT NULL,        -- an id, which may not have arrived yet; '' for a reaction to an account
    other    INTEGER NOT NULL,     -- that account, or 0
    kind     TEXT NOT NULL,
    made     TEXT NOT NULL,        -- ISO 8601, or ''
    count    INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (origin, account, article, other, kind, made)
) WITHOUT ROWID;

CREATE TABLE removed_account_profiles AS SELECT 0 AS tombstone, * FROM account_profiles;
CREATE TABLE removed_follows AS SELECT 0 AS tombstone, * FROM follows;
CREATE TABLE removed_listings AS SELECT 0 AS tombstone, * FROM listings;
CREATE TABLE removed_reactions AS SELECT 0 AS tombstone, * FROM reactions;

-- Whoever has a byline or an account. The key is a hash of the id, so one who goes and returns finds their interests.
CREATE TABLE authors (key INTEGER PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL, handle TEXT NOT NULL);
CREATE INDEX authors_by_id ON authors (id);
CREATE INDEX authors_by_name ON authors (handle);  -- which is that of the name

CREATE TABLE bylines (
    article INTEGER NOT NULL,
    author  INTEGER NOT NULL,
    handle  INTEGER NOT NULL,      -- a hash, by which an account that is loaded later finds its posts
    network TEXT NOT NULL,
    PRIMARY KEY (article, author)
) WITHOUT ROWID;
CREATE INDEX bylines_by_author ON bylines (author);
CREATE INDEX bylines_by_handle ON bylines (handle);

-- How many of an author's articles are about a subject.
CREATE TABLE beats (
    author   INTEGER NOT NULL,
    subject  INTEGER NOT NULL,     -- an entity's key, a topic's key negated, or 0 for all their articles
    articles INTEGER NOT NULL,
    PRIMARY KEY (author, subject)
) WITHOUT ROWID;
CREATE INDEX beats_by_subject ON beats (subject, articles DESC);

-- A procedure: to insert a row counts an article in (1) or out (-1), for one entity or (NULL) for every subject.
CREATE VIEW update_beats (article, sign, entity) AS SELECT 0, 0, 0 WHERE 0;
CREATE TRIGGER beat_counts INSTEAD OF INSERT ON update_beats BEGIN
    INSERT INTO beats (author, subject, articles)
    SELECT author, subject, NEW.sign FROM bylines CROSS JOIN (
        SELECT DISTINCT +entity AS subject FROM mentions
        WHERE article = NEW.article AND +entity = coalesce(NEW.entity, entity) AND coalesce(+relevance, 1) >= 0.5
        UNION ALL SELECT -topic FROM article_topics WHERE article = NEW.article AND NEW.entity IS NULL
        UNION ALL SELECT 0 WHERE NEW.entity IS NULL
    )
    WHERE article = NEW.article
    ON CONFLICT DO UPDATE SET articles = articles + excluded.articles;
END;
CREATE TRIGGER beats_drop_empty AFTER UPDATE ON beats WHEN NEW.articles = 0 BEGIN
    DELETE FROM beats WHERE author = NEW.author AND subject = NEW.subject;
END;

-- The last run of `authors`: the bags of topics that it weighed, and what it made of them.
CREATE TABLE bags (key INTEGER PRIMARY KEY, name TEXT NOT NULL, network TEXT NOT NULL, reason TEXT NOT NULL);
CREATE TABLE interests (
    author    INTEGER NOT NULL,
    topic     INTEGER NOT NULL,
    score     REAL NOT NULL,
    influence REAL NOT NULL,     -- the score, weighed by how much they write and how many follow or answer them
    reasons   TEXT NOT NULL,     -- JSON list of [bag, its percentage of the evidence, the topic's of it, its size]
    PRIMARY KEY (author, topic)
) WITHOUT ROWID;
CREATE INDEX interests_by_topic ON interests (topic, influence DESC);
