"""Characters, tokens, sentences, languages and words."""
