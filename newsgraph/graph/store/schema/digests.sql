-- How far each digest has reported.
CREATE TABLE digests (
    name     TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,     -- of the store, when it was last written
    day      INTEGER NOT NULL      -- of the latest article then, as in `rollups`
) WITHOUT ROWID;
