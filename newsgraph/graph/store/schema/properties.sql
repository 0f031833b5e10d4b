-- The names of the properties that came from users' own columns. Files that differ in a header's case mean one property.
CREATE TABLE property_names (
    kind     TEXT NOT NULL,  -- entities, relations or articles
    name     TEXT NOT NULL,  -- in small letters
    spelling TEXT,           -- NULL once it has had two
    PRIMARY KEY (kind, name)
) WITHOUT ROWID;

CREATE INDEX property_names_in_two_cases ON property_names (kind) WHERE spelling IS NULL;
