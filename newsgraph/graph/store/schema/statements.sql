-- The relations that articles state. An end is the field and start of a mention, which may have no entity yet.
CREATE TABLE statements (
    article    INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    relation   TEXT NOT NULL,      -- one of records.RELATIONS, or a user's own predicate
    head_field INTEGER NOT NULL,
    head_start INTEGER NOT NULL,
    tail_field INTEGER NOT NULL,
    tail_start INTEGER NOT NULL,
    status     TEXT NOT NULL,
    score      REAL NOT NULL,
    field      INTEGER NOT NULL,   -- this and the next two are the span of its sentence
    start      INTEGER NOT NULL,
    end        INTEGER NOT NULL,
    amount     REAL,
    currency   TEXT,
    date       TEXT,
    sentence   INTEGER NOT NULL,   -- a hash, the same wherever the sentence is repeated
    excerpt    TEXT NOT NULL,      -- the sentence, or a part of a very long one
    PRIMARY KEY (article, number)
);

CREATE TABLE removed_statements AS SELECT 0 AS tombstone, * FROM statements;

-- The rest is worked out from the statements and the decisions, and `check` does that again.

-- One edge for each fact. They are not among `edges`, which is all that linking sees.
CREATE TABLE extracted (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    head       INTEGER NOT NULL,
    tail       INTEGER NOT NULL,
    relation   TEXT NOT NULL,
    type       TEXT NOT NULL,
    predicate  TEXT,
    revision   INTEGER NOT NULL,  -- in which it appeared, or got its status
    sentences  INTEGER NOT NULL DEFAULT 0,
    stories    INTEGER NOT NULL DEFAULT 0,
    status     TEXT,              -- this and the rest are set as the transaction ends
    score      REAL,
    since      TEXT,              -- when its status was first published
    accepted   INTEGER,           -- 0 if it is rejected, and NULL if nobody has decided
    properties TEXT,              -- JSON object
    withheld   TEXT               -- why it is not in the graph: disputed, or its event is cancelled or rejected
);
CREATE UNIQUE INDEX extracted_by_head ON extracted (head, tail, relation);
CREATE INDEX extracted_by_tail ON extracted (tail);

-- The statements whose two ends are linked.
CREATE TABLE evidence (
    article   INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    edge      INTEGER NOT NULL,
    sentence  INTEGER NOT NULL,
    published TEXT NOT NULL,       -- '' if the article is undated
    PRIMARY KEY (article, number)
) WITHOUT ROWID;
CREATE INDEX evidence_by_date ON evidence (edge, published);
CREATE INDEX evidence_by_sentence ON evidence (edge, sentence, published = '', published);

-- Of the evidence with one sentence, the first to be published. The others only repeat it.
CREATE TABLE first_reports (
    edge       INTEGER NOT NULL,
    sentence   INTEGER NOT NULL,
    article    INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    story      INTEGER NOT NULL,
    published  TEXT NOT NULL,
    status     TEXT NOT NULL,
    has_amount INTEGER NOT NULL,
    has_date   INTEGER NOT NULL,
    PRIMARY KEY (edge, sentence)
) WITHOUT ROWID;
CREATE INDEX first_reports_by_story ON first_reports (edge, story);
CREATE INDEX first_reports_by_status ON first_reports (edge, status, published);
CREATE INDEX first_reports_of_amounts ON first_reports (edge, published) WHERE has_amount;
CREATE INDEX first_reports_of_dates ON first_reports (edge, published) WHERE has_date;

-- Running counts, so that no write has to count a fact's evidence.
CREATE TRIGGER evidence_comes AFTER INSERT ON evidence
BEGIN UPDATE extracted SET sentences = sentences + 1 WHERE key = new.edge; END;
CREATE TRIGGER evidence_goes AFTER DELETE ON evidence
BEGIN UPDATE extracted SET sentences = sentences - 1 WHERE key = old.edge; END;
CREATE TRIGGER story_comes BEFORE INSERT ON first_reports
WHEN NOT EXISTS (SELECT 1 FROM first_reports WHERE edge = new.edge AND story = new.story)
BEGIN UPDATE extracted SET stories = stories + 1 WHERE key = new.edge; END;
CREATE TRIGGER story_goes AFTER DELETE ON first_reports
WHEN NOT EXISTS (SELECT 1 FROM first_reports WHERE edge = old.edge AND story = old.story)
BEGIN UPDATE extracted SET stories = stories - 1 WHERE key = old.edge; END;

-- The entities, besides its ends, on whose loaded edges it rests whether an edge is disputed.
CREATE TABLE consulted (edge INTEGER NOT NULL, entity INTEGER NOT NULL, PRIMARY KEY (edge, entity)) WITHOUT ROWID;
CREATE INDEX consulted_by_entity ON consulted (entity);

-- The decisions on edges that stand, with canonical keys and source keys as in `edges`.
CREATE TABLE edge_decisions (
    decision    INTEGER PRIMARY KEY,
    head        INTEGER NOT NULL,
    tail        INTEGER NOT NULL,
    relation    TEXT NOT NULL,
    source_head INTEGER NOT NULL,
    source_tail INTEGER NOT NULL,
    status      TEXT NOT NULL,
    holds       INTEGER NOT NULL
);
CREATE INDEX edge_decisions_by_head ON edge_decisions (head, tail, relation);
CREATE INDEX edge_decisions_by_tail ON edge_decisions (tail);
