CREATE TABLE statements (article INTEGER NOT NULL);

CREATE TABLE removed_statements AS SELECT 0 AS tombstone, * FROM statements;
