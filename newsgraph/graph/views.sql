-- The graph as readers see it. Made for each connection, so they are no part of the store's format.

-- The profile written last leads; older ones fill in what it leaves out.
CREATE TEMP VIEW entities AS
SELECT
    lead.entity AS key,
    ids.id,
    lead.name,
    coalesce(lead.type, (
        SELECT type FROM profiles WHERE entity = lead.entity AND type NOT NULL ORDER BY revision DESC
    )) AS type,
    coalesce(lead.description, (
        SELECT description FROM profiles WHERE entity = lead.entity AND description NOT NULL ORDER BY revision DESC
    )) AS description,
    coalesce(lead.popularity, (
        SELECT popularity FROM profiles WHERE entity = lead.entity AND popularity NOT NULL ORDER BY revision DESC
    )) AS popularity
FROM profiles AS lead JOIN ids ON ids.key = lead.entity
WHERE NOT EXISTS (SELECT 1 FROM profiles WHERE entity = lead.entity AND revision > lead.revision);

-- Every name of every id, the same text possibly more than once.
CREATE TEMP VIEW names AS
SELECT entity, name AS text, 'name' AS kind, NULL AS count FROM profiles
UNION ALL SELECT entity, value, 'alias', NULL FROM profiles, json_each(profiles.aliases)
UNION ALL SELECT entity, value, 'demonym', NULL FROM profiles, json_each(profiles.demonyms)
UNION ALL SELECT entity, alias, 'alias', count FROM aliases;

-- Edges with both ends in the graph.
CREATE TEMP VIEW relations AS
SELECT * FROM edges
WHERE EXISTS (SELECT 1 FROM profiles WHERE entity = edges.head)
  AND EXISTS (SELECT 1 FROM profiles WHERE entity = edges.tail);

-- Mentions of entities that are in the graph.
CREATE TEMP VIEW links AS
SELECT * FROM mentions
WHERE entity IS NOT NULL AND EXISTS (SELECT 1 FROM profiles WHERE entity = mentions.entity);
