-- The revision up to which each digest has reported, by a hash of whom it is about.
CREATE TABLE digests (subject INTEGER PRIMARY KEY, revision INTEGER NOT NULL);
