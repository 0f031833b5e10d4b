"""Score the topics of authors."""
