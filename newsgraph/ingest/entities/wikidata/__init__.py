"""Wikidata as JSON, as RDF and as answers of its Query Service."""
