-- An event as one sentence of an article reports it.
CREATE TABLE reports (
    article  INTEGER NOT NULL,
    number   INTEGER NOT NULL,
    type     TEXT NOT NULL,      -- one of records.EVENT_TYPES
    status   TEXT NOT NULL,
    score    REAL NOT NULL,
    field    INTEGER NOT NULL,   -- this and the next two are the span of its sentence
    start    INTEGER NOT NULL,
    end      INTEGER NOT NULL,
    amount   REAL,
    currency TEXT,
    date     TEXT,
    details  TEXT,               -- JSON object
    sentence INTEGER NOT NULL,   -- this and the excerpt as in `statements`
    excerpt  TEXT NOT NULL,
    PRIMARY KEY (article, number)
);

-- Each is the field and start of a mention, which may have no entity.
CREATE TABLE report_parties (
    article INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    rank    INTEGER NOT NULL,    -- the subject has 0
    role    TEXT NOT NULL,
    field   INTEGER NOT NULL,
    start   INTEGER NOT NULL,
    name    TEXT NOT NULL,       -- the fullest that the article has for it
    PRIMARY KEY (article, number, rank)
) WITHOUT ROWID;

CREATE TABLE removed_reports AS SELECT 0 AS tombstone, * FROM reports;
CREATE TABLE removed_report_parties AS SELECT 0 AS tombstone, * FROM report_parties;
