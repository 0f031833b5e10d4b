"""Read the store for the command line, the API and the pages."""
