"""From files to rows and values. What a row means is for other packages."""
