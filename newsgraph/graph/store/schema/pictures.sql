-- What an article's lead picture shows. The picture itself is not kept, so a relink leaves these as they are.
CREATE TABLE picture_tags (
    article INTEGER NOT NULL,
    tag     TEXT NOT NULL,  -- in small letters
    score   REAL NOT NULL,
    PRIMARY KEY (article, tag)
) WITHOUT ROWID;

CREATE TABLE removed_picture_tags AS SELECT 0 AS tombstone, * FROM picture_tags;
