"""`train` and `evaluate`: labelled data in, models and scores out."""
