-- The events of the graph, which `graph/events/` works out from the reports and the decisions. `check` does that again.

CREATE TABLE events (
    key             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL,
    type            TEXT NOT NULL,
    subject         INTEGER NOT NULL,
    signature       INTEGER NOT NULL,  -- a hash of its type, its subject and what tells it from their other events
    revision        INTEGER NOT NULL,  -- in which it appeared, or got its status
    sentences       INTEGER NOT NULL DEFAULT 0,
    stories         INTEGER NOT NULL DEFAULT 0,
    status          TEXT,              -- this and the rest are set as the transaction ends
    score           REAL,
    date            TEXT,              -- as stated, or else the day on which its status was first published
    amount          REAL,
    currency        TEXT,
    details         TEXT,              -- JSON object
    first_published TEXT,
    last_published  TEXT,
    evidence        TEXT,              -- JSON list of [article id, sentence]
    accepted        INTEGER,           -- 0 if it is rejected, and NULL if nobody has decided
    relation        TEXT,              -- this and the next of the edge that stands for the same deal
    tail            INTEGER
);
CREATE INDEX events_by_id ON events (id);
CREATE INDEX events_by_date ON events (date);
CREATE INDEX events_by_type ON events (type, date);
CREATE INDEX events_by_edge ON events (subject, tail) WHERE tail IS NOT NULL;

CREATE TABLE event_parties (
    event  INTEGER NOT NULL,
    rank   INTEGER NOT NULL,  -- the subject has 0
    role   TEXT NOT NULL,
    entity INTEGER,
    name   TEXT,              -- of one that has no entity
    type   TEXT NOT NULL,     -- this and the date are the event's
    date   TEXT,
    PRIMARY KEY (event, rank)
) WITHOUT ROWID;
CREATE INDEX event_parties_by_date ON event_parties (entity, date) WHERE entity IS NOT NULL;
CREATE INDEX event_parties_by_type ON event_parties (entity, type, date) WHERE entity IS NOT NULL;

-- The reports whose subject is linked.
CREATE TABLE event_evidence (
    article   INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    event     INTEGER,
    published TEXT NOT NULL,     -- '' if the article is undated
    repeated  INTEGER NOT NULL,  -- whether its sentence was published before
    PRIMARY KEY (article, number, event)
) WITHOUT ROWID;
CREATE INDEX event_evidence_by_date ON event_evidence (event, published);
