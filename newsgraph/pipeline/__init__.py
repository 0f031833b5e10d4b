"""Run NER, linking and the later stages over batches of articles, on one core or many."""
