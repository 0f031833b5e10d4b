-- The events of the graph, which `graph/events/` works out from the reports and the decisions. `check` does that again.

CREATE TABLE events (
    key             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL,     -- unique as a transaction ends
    type            TEXT NOT NULL,
    subject         INTEGER NOT NULL,
    qualifier       TEXT NOT NULL,     -- what, besides time, tells it from its subject's others of that type
    sentences       INTEGER NOT NULL DEFAULT 0,
    stories         INTEGER NOT NULL DEFAULT 0,
    revision        INTEGER,           -- in which it appeared, or got its status. From here on, set as the transaction ends
    status          TEXT,
    score           REAL,
    date            TEXT,              -- as stated, or else the day on which its status was first published
    amount          REAL,
    currency        TEXT,
    details         TEXT,              -- JSON object
    first_published TEXT,
    last_published  TEXT,
    evidence        TEXT,              -- JSON list of [article id, sentence]
    accepted        INTEGER,           -- 0 if it is rejected, and NULL if nobody has decided
    relation        TEXT,              -- this and the next of the edge that would stand for the same deal
    tail            INTEGER
);
CREATE INDEX events_by_id ON events (id);
CREATE INDEX events_by_date ON events (date);
CREATE INDEX events_by_type ON events (type, date);
CREATE INDEX events_by_status ON events (status, date);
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

-- The reports of one day that nothing tells apart. These are grouped into events, so many reports cost no more than one.
CREATE TABLE report_days (
    key       INTEGER PRIMARY KEY,
    subject   INTEGER NOT NULL,
    type      TEXT NOT NULL,
    day       INTEGER NOT NULL,  -- as in `rollups`
    stated    TEXT NOT NULL,     -- their own qualifier
    amount    REAL NOT NULL,     -- to two figures; 0 for none
    qualifier TEXT NOT NULL,     -- their own, or that of the fuller reports which they join
    event     INTEGER,
    reports   INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX report_days_by_day ON report_days (subject, type, day, stated, amount);
CREATE INDEX report_days_by_qualifier ON report_days (subject, type, qualifier, day);
CREATE INDEX report_days_left_empty ON report_days (key) WHERE reports = 0;

-- The reports whose subject is linked. One that names two targets, say, is evidence of two events.
CREATE TABLE event_evidence (
    article     INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    part        INTEGER NOT NULL,  -- which of those events
    report_day  INTEGER NOT NULL,
    sentence    INTEGER NOT NULL,
    article_id  TEXT NOT NULL,
    story       INTEGER NOT NULL,
    published   TEXT NOT NULL,     -- '' if the article is undated
    status      TEXT NOT NULL,
    has_amount  INTEGER NOT NULL,
    has_date    INTEGER NOT NULL,
    has_details INTEGER NOT NULL,
    parties     TEXT NOT NULL,     -- JSON list of [role, entity, name, linked], as `party_counts` has them
    event       INTEGER NOT NULL,
    repeated    INTEGER NOT NULL DEFAULT 1,  -- 0 for the first report of its sentence
    PRIMARY KEY (article, number, part)
) WITHOUT ROWID;
CREATE INDEX event_evidence_by_day ON event_evidence (report_day);
CREATE INDEX event_evidence_by_date ON event_evidence (event, published);
CREATE INDEX event_evidence_by_sentence ON event_evidence (event, sentence, repeated, published = '', published, article_id);
CREATE INDEX event_evidence_by_story ON event_evidence (event, story) WHERE NOT repeated;
CREATE INDEX event_evidence_by_status ON event_evidence (event, status, published, sentence) WHERE NOT repeated;
CREATE INDEX event_evidence_of_amount ON event_evidence (event, published, sentence) WHERE NOT repeated AND has_amount;
CREATE INDEX event_evidence_of_date ON event_evidence (event, status, published, sentence) WHERE NOT repeated AND has_date;
CREATE INDEX event_evidence_of_details ON event_evidence (event, published, sentence) WHERE NOT repeated AND has_details;

-- How many of an event's reports name each party so.
CREATE TABLE party_counts (
    event   INTEGER NOT NULL,
    role    TEXT NOT NULL,
    entity  INTEGER NOT NULL,  -- 0 without a sure link
    name    TEXT NOT NULL,     -- the entity's if it is linked, or else as written. '' for the subject
    linked  INTEGER NOT NULL,  -- whether the entity is in the graph
    reports INTEGER NOT NULL,
    PRIMARY KEY (event, role, entity, name, linked)
) WITHOUT ROWID;
CREATE INDEX party_counts_by_entity ON party_counts (entity, linked, name) WHERE entity != 0;

-- Running counts, so that no write has to count an event's evidence.
CREATE TRIGGER event_evidence_comes AFTER INSERT ON event_evidence BEGIN
    UPDATE events SET sentences = sentences + 1 WHERE key = NEW.event;
    UPDATE report_days SET reports = reports + 1 WHERE key = NEW.report_day;
    INSERT INTO party_counts (event, role, entity, name, linked, reports)
    SELECT NEW.event, json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),
        json_extract(value, '$[3]'), 1
    FROM json_each(NEW.parties) WHERE true ON CONFLICT DO UPDATE SET reports = reports + 1;
END;
CREATE TRIGGER event_evidence_goes AFTER DELETE ON event_evidence BEGIN
    UPDATE events SET sentences = sentences - 1, stories = stories - (NOT OLD.repeated AND NOT EXISTS (
        SELECT 1 FROM event_evidence INDEXED BY event_evidence_by_story
        WHERE event = OLD.event AND story = OLD.story AND NOT repeated
    )) WHERE key = OLD.event;
    UPDATE report_days SET reports = reports - 1 WHERE key = OLD.report_day;
    UPDATE party_counts SET reports = reports - 1 WHERE event = OLD.event AND (role, entity, name, linked) IN (
        SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),
            json_extract(value, '$[3]')
        FROM json_each(OLD.parties)
    );
END;
CREATE TRIGGER party_goes AFTER UPDATE ON party_counts WHEN NEW.reports = 0 BEGIN
    DELETE FROM party_counts
    WHERE (event, role, entity, name, linked) = (NEW.event, NEW.role, NEW.entity, NEW.name, NEW.linked);
END;
CREATE TRIGGER event_story_changes AFTER UPDATE OF repeated ON event_evidence WHEN NOT EXISTS (
    SELECT 1 FROM event_evidence INDEXED BY event_evidence_by_story
    WHERE event = NEW.event AND story = NEW.story AND NOT repeated AND sentence != NEW.sentence
) BEGIN
    UPDATE events SET stories = stories + OLD.repeated - NEW.repeated WHERE key = NEW.event;
END;

-- The decisions on events, by the canonical key of the subject. Each holds for the events with a report in its days.
CREATE TABLE event_decisions (
    subject   INTEGER NOT NULL,
    type      TEXT NOT NULL,
    qualifier TEXT NOT NULL,
    decision  INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day  INTEGER NOT NULL,
    holds     INTEGER NOT NULL,
    PRIMARY KEY (subject, type, qualifier, decision)
) WITHOUT ROWID;
