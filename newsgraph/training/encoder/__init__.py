"""Train the encoder: a large teacher labels the names in plain text, and the small model learns from that."""
