"""From rows and documents to articles: a reader for each format that `link` takes."""
