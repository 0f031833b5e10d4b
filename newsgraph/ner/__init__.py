"""Named entity recognition: find the names in text, and their types."""
