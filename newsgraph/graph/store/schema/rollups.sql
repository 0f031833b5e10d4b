-- The daily rollups that charts read, which `graph/search/rollups.py` keeps. They can be rebuilt from the articles.
CREATE TABLE rollups (
    entity   INTEGER NOT NULL,     -- 0 for all articles
    day      INTEGER NOT NULL,     -- as Python's `date.toordinal`; 0 for the undated
    articles INTEGER NOT NULL,
    stories  INTEGER NOT NULL,     -- those that are no copy of an earlier one
    mentions INTEGER NOT NULL,
    negative INTEGER NOT NULL,     -- articles, by their sentiment towards the entity
    neutral  INTEGER NOT NULL,
    positive INTEGER NOT NULL,
    toned    INTEGER NOT NULL DEFAULT 0,  -- articles that have a tone
    tone_sum INTEGER NOT NULL DEFAULT 0,  -- in thousandths, so that it does not depend on the order of adding
    PRIMARY KEY (entity, day)
) WITHOUT ROWID;

-- A procedure: to insert a row counts an indexed article in (1) or out (-1), for one entity or (NULL) for all.
CREATE VIEW update_rollups (article, sign, entity) AS SELECT 0, 0, 0 WHERE 0;
CREATE TRIGGER rollup_counts INSTEAD OF INSERT ON update_rollups BEGIN
    INSERT INTO rollups (entity, day, articles, stories, mentions, negative, neutral, positive, toned, tone_sum)
    SELECT
        entity, (sort_key >> 32) / 1440, NEW.sign, NEW.sign * (story = article), NEW.sign * named,
        NEW.sign * (sentiment IS -1), NEW.sign * (sentiment IS 0), NEW.sign * (sentiment IS 1),
        NEW.sign * (tone NOT NULL), NEW.sign * coalesce(round(1000 * tone), 0)
    FROM search_docs CROSS JOIN (
        SELECT entity, count(*) AS named, max(entity_sentiment) AS sentiment, max(entity_tone) AS tone FROM mentions
        WHERE article = NEW.article AND +entity = coalesce(NEW.entity, entity) GROUP BY +entity
        UNION ALL
        SELECT 0, 0, max(sentiment), max(tone) FROM article_analysis WHERE article = NEW.article
    )
    WHERE article = NEW.article AND (entity OR NEW.entity IS NULL)
    ON CONFLICT DO UPDATE SET
        articles = articles + excluded.articles, stories = stories + excluded.stories,
        mentions = mentions + excluded.mentions, negative = negative + excluded.negative,
        neutral = neutral + excluded.neutral, positive = positive + excluded.positive,
        toned = toned + excluded.toned, tone_sum = tone_sum + excluded.tone_sum;
END;

CREATE TRIGGER rollups_drop_empty AFTER UPDATE ON rollups WHEN NEW.articles = 0 BEGIN
    DELETE FROM rollups WHERE entity = NEW.entity AND day = NEW.day;
END;

-- A merge, or its undoing, moves a mention to another entity. Its article is counted out before and in again after.
CREATE TRIGGER counts_before_merge BEFORE UPDATE OF entity ON mentions WHEN NEW.entity != OLD.entity BEGIN
    INSERT INTO update_rollups (sign, article, entity) VALUES (-1, OLD.article, OLD.entity), (-1, OLD.article, NEW.entity);
    INSERT INTO update_beats (sign, article, entity) VALUES (-1, OLD.article, OLD.entity), (-1, OLD.article, NEW.entity);
END;
CREATE TRIGGER counts_after_merge AFTER UPDATE OF entity ON mentions WHEN NEW.entity != OLD.entity BEGIN
    INSERT INTO update_rollups (sign, article, entity) VALUES (1, OLD.article, OLD.entity), (1, OLD.article, NEW.entity);
    INSERT INTO update_beats (sign, article, entity) VALUES (1, OLD.article, OLD.entity), (1, OLD.article, NEW.entity);
END;
