"""Train the linker and the relevance model."""
