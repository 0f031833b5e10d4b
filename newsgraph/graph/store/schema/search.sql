-- The search index, which `graph/search/fulltext.py` keeps. All of it can be rebuilt from the articles.

-- An article as searches filter and count it. It has a row exactly while it is in the index.
CREATE TABLE search_docs (
    article      INTEGER PRIMARY KEY,
    sort_key     INTEGER NOT NULL,  -- the minute of publication (0 if unknown) times 2^32, plus the article's key
    story        INTEGER NOT NULL,
    article_tags TEXT NOT NULL,     -- tags for its sentiment, language, source, topics, events and picture: see `Tag`
    entity_tags  TEXT NOT NULL,     -- tags for the ids that it names, which a merge does not change
    entities     TEXT NOT NULL,     -- the canonical keys of those, joined by spaces
    title        TEXT,              -- this and the text with their characters set apart, in a script without spaces
    text         TEXT
);
CREATE INDEX search_docs_of_copies ON search_docs (story, sort_key) WHERE story != article;

-- What `search_docs` must hold. Searches make the same tags and sort keys in Python, and a test compares the two.
CREATE VIEW fresh_search_docs AS
SELECT
    key AS article,
    coalesce(min(2147483647, CAST(round(86400 * (
        julianday(CASE WHEN length(published) < 10 THEN substr(published || '-01-01', 1, 10) ELSE published END)
        - 1721424.5
    )) AS INTEGER) / 60), 0) << 32 | key AS sort_key,
    story,
    'x0'
        || coalesce((SELECT ' s' || (sentiment + 1) FROM article_analysis WHERE article = key), '')
        || coalesce(' l' || hex(lower(substr(language, 1, instr(replace(language, '_', '-') || '-', '-') - 1))), '')
        || coalesce(' o' || nullif(hex(lower(source)), ''), '')
        || coalesce((SELECT ' ' || group_concat('t' || topic, ' ') FROM article_topics WHERE article = key), '')
        || coalesce((SELECT replace(group_concat(DISTINCT ' e' || type), ',', '') FROM reports WHERE article = key), '')
        || coalesce((SELECT group_concat(' i' || hex(tag), '') FROM picture_tags WHERE article = key), '')
        AS article_tags,
    coalesce((
        SELECT group_concat(tags, ' ') FROM (
            SELECT 'm' || source_key
                || iif(max(coalesce(relevance, 1)) >= 0.5, ' a' || source_key, '')
                || CASE max(entity_sentiment) WHEN 1 THEN ' p' || source_key WHEN -1 THEN ' n' || source_key ELSE '' END
                AS tags
            FROM mentions WHERE article = key AND source_key NOT NULL GROUP BY source_key
        )
    ), '') || coalesce((
        SELECT replace(group_concat(DISTINCT ' q' || speaker.source_key), ',', '')
        FROM quotes CROSS JOIN mentions AS speaker
        ON (speaker.article, speaker.field, speaker.start) = (quotes.article, speaker_field, speaker_start)
        WHERE quotes.article = key
    ), '') || coalesce((
        SELECT replace(group_concat(DISTINCT ' e' || reports.type || source_key), ',', '')
        FROM report_parties CROSS JOIN mentions USING (article, field, start) CROSS JOIN reports USING (article, number)
        WHERE report_parties.article = key
    ), '') AS entity_tags,
    coalesce((SELECT replace(group_concat(DISTINCT entity), ',', ' ') FROM mentions WHERE article = key), '') AS entities
FROM articles;

-- FTS5 cannot rename its `content_rowid` without indexing everything again, so here the sort key has a second name.
CREATE VIEW searched AS
SELECT
    doc.article,
    sort_key,
    sort_key AS place,
    coalesce(doc.title, articles.title) AS title,
    coalesce(doc.text, texts.text) AS text,
    author,
    article_tags || ' ' || entity_tags AS tags
FROM search_docs AS doc CROSS JOIN articles ON key = doc.article CROSS JOIN texts ON texts.article = doc.article;

-- Every filter is a tag and every date a range of rows, so any search is one walk from the newest hit backwards.
CREATE VIRTUAL TABLE search USING fts5 (
    title, text, author, tags, content = searched, content_rowid = place, tokenize = 'unicode61 remove_diacritics 2'
);
-- One segment for each batch, and few rounds of merging them.
INSERT INTO search (search, rank) VALUES ('hashsize', 33554432), ('automerge', 8), ('crisismerge', 32), ('pgsz', 8000);

-- An id's mentions move together, so this waits for the last in each article. It is sought from the end, where it is.
CREATE TRIGGER search_docs_after_merge AFTER UPDATE OF entity ON mentions
WHEN NEW.entity IS NOT OLD.entity AND (
    SELECT 1 FROM mentions WHERE article = NEW.article AND +source_key = OLD.source_key AND +entity IS OLD.entity
    ORDER BY field DESC, start DESC) IS NULL
BEGIN
    UPDATE search_docs SET entities = (SELECT entities FROM fresh_search_docs WHERE article = NEW.article)
    WHERE article = NEW.article;
END;

-- Links pass from one id to another when the source of the first is removed.
CREATE TRIGGER search_after_source_change AFTER UPDATE OF source_key ON mentions
WHEN NEW.source_key IS NOT OLD.source_key AND NOT EXISTS (
    SELECT 1 FROM mentions WHERE article = NEW.article AND source_key = OLD.source_key AND entity = OLD.entity)
BEGIN
    INSERT INTO search (search, rowid, title, text, author, tags)
    SELECT 'delete', sort_key, title, text, author, tags FROM searched WHERE article = NEW.article;
    UPDATE search_docs SET entity_tags = (SELECT entity_tags FROM fresh_search_docs WHERE article = NEW.article)
    WHERE article = NEW.article;
    INSERT INTO search (rowid, title, text, author, tags)
    SELECT sort_key, title, text, author, tags FROM searched WHERE article = NEW.article;
END;
