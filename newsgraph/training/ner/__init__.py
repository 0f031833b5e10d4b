"""Train the lexicon and the NER taggers."""
