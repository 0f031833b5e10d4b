-- Direct quotations. The speaker is the field and start of a mention, of which the last three columns are copies.
CREATE TABLE quotes (
    article       INTEGER NOT NULL,
    number        INTEGER NOT NULL,
    field         INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    end           INTEGER NOT NULL,
    speaker_field INTEGER NOT NULL,
    speaker_start INTEGER NOT NULL,
    score         REAL NOT NULL,
    text          TEXT NOT NULL,
    name          TEXT NOT NULL,  -- the fullest that the article has for the speaker
    entity        INTEGER,
    source_key    INTEGER,
    published     TEXT,
    PRIMARY KEY (article, number)
);
CREATE INDEX quotes_by_speaker ON quotes (entity, published, article) WHERE entity IS NOT NULL;
CREATE INDEX quotes_by_date ON quotes (published, article);

CREATE TABLE removed_quotes AS SELECT 0 AS tombstone, * FROM quotes;

CREATE TRIGGER quotes_follow_speaker AFTER UPDATE OF entity, source_key ON mentions BEGIN
    UPDATE quotes SET entity = NEW.entity, source_key = NEW.source_key
    WHERE article = NEW.article AND speaker_field = NEW.field AND speaker_start = NEW.start;
END;
