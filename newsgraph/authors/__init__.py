"""What each author is interested in, from all that is known of them, in the manner of Klout's LASTA."""
