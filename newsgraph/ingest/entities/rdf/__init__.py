"""RDF in any syntax and vocabulary."""
