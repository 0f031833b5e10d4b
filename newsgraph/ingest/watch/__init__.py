"""`watch`: follow folders, feeds and sitemaps."""
