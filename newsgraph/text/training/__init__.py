"""How the lexicon and the tagger are learned. Only `train` imports this."""
