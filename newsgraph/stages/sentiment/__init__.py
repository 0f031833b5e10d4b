"""How an article speaks of each entity, of the user's aspects, and as a whole."""
