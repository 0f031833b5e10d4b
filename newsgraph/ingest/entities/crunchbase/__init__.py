"""CrunchBase's exports and API replies, of every vintage."""
