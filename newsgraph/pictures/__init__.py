"""Tags for pictures. It needs the `images` extra."""
