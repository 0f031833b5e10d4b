-- What readers read, from which `recommend` works. No copy of the graph and no export has it.
CREATE TABLE reads (
    reader  TEXT NOT NULL,
    time    INTEGER NOT NULL,  -- seconds since 1970 in UTC
    article TEXT NOT NULL,     -- an id, which may not have arrived yet
    action  TEXT NOT NULL,     -- a key of reads.ACTIONS
    origin  INTEGER NOT NULL,
    PRIMARY KEY (reader, time, article, action)
) WITHOUT ROWID;
CREATE INDEX reads_by_time ON reads (time);

CREATE TABLE removed_reads AS SELECT 0 AS tombstone, * FROM reads;
