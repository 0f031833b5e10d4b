-- The daily rollups that charts read, which `graph/tallies.py` keeps. They can be rebuilt from the articles.
CREATE TABLE tallies (
    entity   INTEGER NOT NULL,     -- 0 for all articles
    day      INTEGER NOT NULL,     -- as Python's `date.toordinal`; 0 for the undated
    articles INTEGER NOT NULL,
    stories  INTEGER NOT NULL,     -- those that are no copy of an earlier one
    mentions INTEGER NOT NULL,
    negative INTEGER NOT NULL,     -- articles, by their sentiment towards the entity
    neutral  INTEGER NOT NULL,
    positive INTEGER NOT NULL,
    PRIMARY KEY (entity, day)
) WITHOUT ROWID;

-- A procedure: to insert a row counts an article that has a card in (1) or out (-1), for one entity or (NULL) for all.
CREATE VIEW tally (article, sign, entity) AS SELECT 0, 0, 0 WHERE 0;
CREATE TRIGGER tally_counts INSTEAD OF INSERT ON tally BEGIN
    INSERT INTO tallies
    SELECT
        entity, (place >> 32) / 1440, NEW.sign, NEW.sign * (story = article), NEW.sign * named,
        NEW.sign * (tone IS -1), NEW.sign * (tone IS 0), NEW.sign * (tone IS 1)
    FROM cards CROSS JOIN (
        SELECT entity, count(*) AS named, max(tone) AS tone FROM mentions
        WHERE article = NEW.article AND +entity = coalesce(NEW.entity, entity) GROUP BY +entity
        UNION ALL
        SELECT 0, 0, (SELECT sentiment FROM gists WHERE article = NEW.article) WHERE NEW.entity IS NULL
    )
    WHERE article = NEW.article
    ON CONFLICT DO UPDATE SET
        articles = articles + excluded.articles, stories = stories + excluded.stories,
        mentions = mentions + excluded.mentions, negative = negative + excluded.negative,
        neutral = neutral + excluded.neutral, positive = positive + excluded.positive;
END;

CREATE TRIGGER tallies_drop_empty AFTER UPDATE ON tallies WHEN NEW.articles = 0 BEGIN
    DELETE FROM tallies WHERE entity = NEW.entity AND day = NEW.day;
END;

-- A merge, or its undoing, files a mention under another entity.
CREATE TRIGGER tallies_before_merge BEFORE UPDATE OF entity ON mentions WHEN NEW.entity != OLD.entity BEGIN
    INSERT INTO tally VALUES (OLD.article, -1, OLD.entity), (OLD.article, -1, NEW.entity);
END;
CREATE TRIGGER tallies_after_merge AFTER UPDATE OF entity ON mentions WHEN NEW.entity != OLD.entity BEGIN
    INSERT INTO tally VALUES (OLD.article, 1, OLD.entity), (OLD.article, 1, NEW.entity);
END;
