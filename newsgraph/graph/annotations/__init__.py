"""Write what the pipeline found in an article."""
