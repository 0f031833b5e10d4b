"""Who said what: direct quotations and their speakers."""
