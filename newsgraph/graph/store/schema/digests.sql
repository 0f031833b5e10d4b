-- When each digest was last written.
CREATE TABLE digests (
    name     TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,     -- of the store
    day      INTEGER NOT NULL      -- of the latest article then, as in `rollups`
) WITHOUT ROWID;

-- From when a digest follows each entity. It owes all that has arrived since, and what was news then.
CREATE TABLE digest_starts (
    digest   TEXT NOT NULL,
    entity   INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    article  INTEGER NOT NULL,     -- the last key then
    since    TEXT,                 -- the day from which an earlier article was news. NULL if all those count as told
    PRIMARY KEY (digest, entity)
) WITHOUT ROWID;

-- What each digest has listed: the key of a story, or an event or an edge with its status.
CREATE TABLE digest_items (digest TEXT NOT NULL, item NOT NULL, PRIMARY KEY (digest, item)) WITHOUT ROWID;
