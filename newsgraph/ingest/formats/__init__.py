"""From bytes to rows: archives, delimited text, JSON, XML and Parquet. What a row means is for other packages."""
