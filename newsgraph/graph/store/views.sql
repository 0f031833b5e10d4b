-- The graph as readers see it. Made for each connection, so they are no part of the store's format.

-- Of an entity's profiles, the one that sorts first by these columns is its main one.
CREATE TEMP VIEW ranked AS
SELECT *, 2 * rank + (source_key != entity) AS precedence, -revision AS age FROM profiles;

-- The others fill in what it leaves out.
CREATE TEMP VIEW entities AS
SELECT
    top.entity AS key,
    ids.id,
    top.name,
    coalesce(top.type, (
        SELECT type FROM ranked WHERE entity = top.entity AND type NOT NULL ORDER BY precedence, age
    )) AS type,
    coalesce(top.description, (
        SELECT description FROM ranked WHERE entity = top.entity AND description NOT NULL ORDER BY precedence, age
    )) AS description,
    coalesce(top.popularity, (
        SELECT popularity FROM ranked WHERE entity = top.entity AND popularity NOT NULL ORDER BY precedence, age
    ), (
        SELECT 1.0 * sum(count) FROM aliases
        WHERE entity = top.entity AND origin = (SELECT key FROM origins WHERE name = 'wikipedia')
    )) AS popularity
FROM ranked AS top JOIN ids ON ids.key = top.entity
WHERE NOT EXISTS (
    SELECT 1 FROM ranked WHERE entity = top.entity
    AND (precedence, age, source_key, origin, part) < (top.precedence, top.age, top.source_key, top.origin, top.part)
);

-- Every name of every id, the same text possibly more than once.
CREATE TEMP VIEW names AS
SELECT entity, name AS text, 'name' AS kind, NULL AS count FROM profiles
UNION ALL SELECT entity, value, 'alias', NULL FROM profiles, json_each(profiles.aliases)
    WHERE profiles.aliases NOT NULL
    AND NOT EXISTS (SELECT 1 FROM blocked_aliases WHERE entity = profiles.entity AND alias = value)
UNION ALL SELECT entity, value, 'demonym', NULL FROM profiles, json_each(profiles.demonyms)
    WHERE profiles.demonyms NOT NULL
UNION ALL SELECT entity, alias, 'alias', count FROM aliases
    WHERE NOT EXISTS (SELECT 1 FROM blocked_aliases WHERE entity = aliases.entity AND alias = aliases.alias);

-- A merge can join an edge's two ends, or show that a source stated one edge twice, under two ids.
CREATE TEMP VIEW merged_edges AS
SELECT *, (head = tail AND source_head != source_tail) OR (stated_by IS NULL AND EXISTS (
    SELECT 1 FROM edges AS later INDEXED BY edges_by_head
    WHERE later.head = edges.head AND later.tail = edges.tail AND later.key > edges.key AND later.stated_by IS NULL
    AND later.type = edges.type AND later.origin = edges.origin AND later.statement = edges.statement
)) AS redundant
FROM edges;

-- The edges that were loaded or accepted, with both ends in the graph. Models learn from these alone.
CREATE TEMP VIEW trusted_relations AS
SELECT key, origin, head, type, tail, statement, status, predicate, stated_by, coalesce((
    SELECT json_patch(details, coalesce(edge.properties, '{}')) FROM source_events WHERE source_key = edge.source_tail
), properties) AS properties
FROM merged_edges AS edge
WHERE EXISTS (SELECT 1 FROM profiles WHERE entity = edge.head)
  AND EXISTS (SELECT 1 FROM profiles WHERE entity = edge.tail)
  AND NOT redundant;

-- The extracted edges that nobody has rejected, with both ends in the graph.
CREATE TEMP VIEW news_facts AS
SELECT * FROM extracted AS edge
WHERE accepted IS NOT 0
  AND EXISTS (SELECT 1 FROM profiles WHERE entity = edge.head)
  AND EXISTS (SELECT 1 FROM profiles WHERE entity = edge.tail)
  AND NOT EXISTS (SELECT 1 FROM tombstones WHERE kind = 'origin' AND id = 'extracted');

-- Those that the graph has.
CREATE TEMP VIEW news_relations AS SELECT * FROM news_facts WHERE withheld IS NULL;

-- Both kinds. An accepted edge shows once: as extracted, for as long as it has evidence.
-- SQLite joins each half by its indexes only while their columns have the same affinity, hence the casts.
CREATE TEMP VIEW relations AS
SELECT key, origin, head, type, tail, statement, status, predicate, stated_by, CAST(properties AS TEXT) AS properties
FROM trusted_relations AS edge
WHERE NOT (statement GLOB 'accepted *' AND EXISTS (
    SELECT 1 FROM news_relations AS news
    WHERE news.head IN (edge.head, edge.tail) AND news.tail IN (edge.head, edge.tail)
    AND 'accepted ' || news.relation = edge.statement AND news.accepted
    AND (news.head = edge.head OR news.type IN ('COMPETES_WITH', 'PARTNERS_WITH', 'SPOUSE_OF'))
))
UNION ALL
SELECT CAST(-key AS INTEGER), (SELECT key FROM origins WHERE name = 'extracted'), head, type, tail,
    CAST('extracted' AS TEXT), status, predicate, CAST(NULL AS INTEGER), properties
FROM news_relations;

-- The events that nobody has rejected, with their subject in the graph. A deal shares the fate of its edge.
CREATE TEMP VIEW news_events AS
SELECT * FROM events AS event
WHERE coalesce(
    accepted,
    (SELECT holds FROM edge_decisions WHERE (head, tail, relation) = (subject, event.tail, event.relation)
        ORDER BY decision DESC),
    (SELECT withheld IS NOT 'disputed' FROM extracted WHERE (head, tail, relation) = (subject, event.tail, event.relation)),
    1
  )
  AND EXISTS (SELECT 1 FROM profiles WHERE entity = event.subject)
  AND NOT EXISTS (SELECT 1 FROM tombstones WHERE kind = 'origin' AND id = 'extracted');

-- Mentions of entities that are in the graph.
CREATE TEMP VIEW links AS
SELECT article, field, start, end, type, entity, score, name_key, relevance, published,
    sentiment, entity_sentiment, tone, entity_tone
FROM mentions
WHERE entity IS NOT NULL AND EXISTS (SELECT 1 FROM profiles WHERE entity = mentions.entity);
