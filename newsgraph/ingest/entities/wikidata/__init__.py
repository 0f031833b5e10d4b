"""Wikidata as JSON and as answers of its Query Service. Its RDF is read in `rdf`."""
