"""What an article is about, in the terms of a taxonomy."""
